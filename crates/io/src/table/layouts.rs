//! From a sheet in any layout to dated values for each series and variable.

use std::collections::HashMap;
use std::sync::Arc;

use rayon::prelude::*;

use super::coordinates::place_of;
use super::header::Kind;
use super::names::{Role, has_role, key, split_unit};
use super::sheet::{Sheet, in_order};
use super::splitting::Format;
use super::timing::Timing;
use crate::Variable;
use crate::calendar::Moment;
use crate::error::{Result, ambiguous, content, listing};
use crate::reader::Reader;

pub(super) const BY_COLUMN: &str = "a table with a series a column";

/// A moment and the line that it came from, which is 0 where a whole record has one line.
pub(super) type Stamp = (Moment, u32);

/// Some values of one variable of one series.
pub(super) struct Record {
    pub(super) station: Station,
    pub(super) variable: Variable,
    pub(super) stamps: Arc<[Stamp]>,
    pub(super) values: Vec<f64>,
    pub(super) line: u32,
}

#[derive(Clone)]
pub(super) struct Station {
    pub(super) id: String,
    pub(super) name: String,
    pub(super) place: [f64; 2],
}

fn variable(heading: &str) -> Variable {
    let (name, unit) = split_unit(heading);
    Variable::new(name).with_unit(unit)
}

/// The column that tells series apart, if there is one.
pub(super) fn id_column(reader: &Reader, sheet: &Sheet) -> Result<Option<usize>> {
    reader.id_column.as_ref().map_or(Ok(sheet.role(Role::Id).or(sheet.role(Role::Name))), |name| {
        sheet.column(name).map(Some)
    })
}

struct Layout<'a> {
    reader: &'a Reader,
    sheet: &'a Sheet,
    id: Option<usize>,
    /// The columns of name, longitude, latitude and variable.
    roles: [Option<usize>; 4],
}

/// The records of a sheet, and its layout in words.
pub(super) fn records(reader: &Reader, sheet: &Sheet) -> Result<(Vec<Record>, &'static str)> {
    let id = id_column(reader, sheet)?;
    let timing = Timing::of(reader, sheet, id)?;
    let (moments, timed) = (timing.moments(sheet)?, timing.columns());
    let roles =
        [Role::Name, Role::Longitude, Role::Latitude, Role::Variable].map(|role| sheet.role(role));
    let mut layout = Layout { reader, sheet, id, roles };
    let unclaimed = || {
        (0..sheet.header.len())
            .filter(|column| !timed.contains(column) && !has_role(&sheet.keys[*column]))
    };
    if let Timing::Header(columns) = &timing {
        layout.id = id.or_else(|| {
            unclaimed().find(|&column| column == 0 || sheet.kind(column) == Kind::Text)
        });
        return Ok((layout.series_by_row(columns, &moments)?, "a table with a series a row"));
    }
    // Dates that come again and again belong to several series, and a column of text says which.
    if id.is_none() && roles[1].is_none() && repeats(&moments) {
        layout.id = unclaimed().find(|&column| sheet.kind(column) == Kind::Text);
    }
    let groups = layout.groups()?;
    if let Timing::YearByMonths(_, months) = &timing {
        let by_month = |rows: &Vec<usize>| {
            let cells = || {
                rows.iter().flat_map(|&index| {
                    months.iter().zip(1..).map(move |(&column, month)| (index, column, month))
                })
            };
            let stamps = cells()
                .map(|(index, _, month)| {
                    (Moment { month, ..moments[index] }, sheet.cells.row(index).line)
                })
                .collect();
            let values = cells()
                .map(|(index, column, _)| sheet.number(sheet.cells.row(index), column))
                .collect::<Result<_>>()?;
            Ok(Record {
                station: layout.station(rows[0])?,
                variable: layout.variable_of(rows[0])?,
                stamps,
                values,
                line: 0,
            })
        };
        return Ok((in_order(groups.par_iter().map(by_month))?, "a table with a year a row"));
    }

    let stamps = |rows: &[usize]| -> Arc<[Stamp]> {
        rows.iter().map(|&index| (moments[index], sheet.cells.row(index).line)).collect()
    };
    let is_value_column = |column: &usize| !timed.contains(column) && Some(*column) != layout.id;
    let measured = || sheet.measurements().into_iter().filter(is_value_column).collect::<Vec<_>>();
    let asked: Vec<usize> = reader
        .variables
        .iter()
        .map(|name| sheet.find(name))
        .collect::<Result<Vec<_>>>()?
        .into_iter()
        .flatten()
        .collect();
    let columns = if asked.is_empty() || roles[3].is_some() { measured() } else { asked.clone() };
    let is_one_station = layout.id.is_none() && roles[1].is_none() && roles[3].is_none();
    if is_one_station && reader.variables.is_empty() && columns.len() > 1 {
        // A place may be called Mes or Tag, but its values are not the whole numbers of a date.
        let has_fractions =
            |column: usize| {
                sheet.cells.rows().take(200).any(|row| {
                    sheet.number(row, column).is_ok_and(|value| value.fract().abs() > 0.0)
                })
            };
        let is_series = |&column: &usize| {
            !has_role(&sheet.keys[column])
                || (has_fractions(column) && sheet.role(Role::Other) != Some(column))
        };
        let holds_numbers =
            |&column: &usize| !sheet.header[column].is_empty() && sheet.kind(column) != Kind::Text;
        let columns: Vec<usize> = (0..sheet.header.len())
            .filter(is_value_column)
            .filter(holds_numbers)
            .filter(is_series)
            .collect();
        let (stamps, variable) = (stamps(&groups[0]), layout.variable_of(0)?);
        let by_column = |&column: &usize| {
            let station = Station {
                id: sheet.header[column].clone(),
                name: String::new(),
                place: [f64::NAN; 2],
            };
            Ok(Record {
                station,
                variable: variable.clone(),
                stamps: stamps.clone(),
                values: sheet.column_numbers(column)?,
                line: 0,
            })
        };
        return Ok((in_order(columns.par_iter().map(by_column))?, BY_COLUMN));
    }
    let names = || listing(measured().into_iter().map(|column| &sheet.header[column]));
    match (&reader.variables[..], columns.len()) {
        ([name, ..], _) if asked.is_empty() && roles[3].is_none() => {
            return Err(content(
                &sheet.file,
                format!("there is no variable {name}; choose from {} with --var", names()),
            ));
        }
        (_, 0) => {
            return Err(content(
                &sheet.file,
                "no column holds numbers; if the values have units or flags attached, take those off",
            ));
        }
        (_, 2..) if asked.is_empty() => {
            return Err(ambiguous(
                &sheet.file,
                format!("there are several variables: {}", names()),
                "choose with --var",
            ));
        }
        _ => {}
    }
    let values =
        columns.iter().map(|&column| sheet.column_numbers(column)).collect::<Result<Vec<_>>>()?;
    let of_group = |rows: &Vec<usize>| {
        let (station, stamps) = (layout.station(rows[0])?, stamps(rows));
        let record = |(&column, values): (&usize, &Vec<f64>)| {
            let variable = if roles[3].is_some() {
                layout.variable_of(rows[0])?
            } else {
                variable(&sheet.header[column])
            };
            Ok(Record {
                station: station.clone(),
                variable,
                stamps: stamps.clone(),
                values: rows.iter().map(|&index| values[index]).collect(),
                line: 0,
            })
        };
        columns.iter().zip(&values).map(record).collect::<Result<Vec<_>>>()
    };
    Ok((
        in_order(groups.par_iter().map(of_group))?.into_iter().flatten().collect(),
        "a table with an observation a row",
    ))
}

fn repeats(moments: &[Moment]) -> bool {
    let mut distinct = moments.to_vec();
    distinct.par_sort_unstable();
    distinct.dedup();
    4 * distinct.len() < 3 * moments.len()
}

impl Layout<'_> {
    fn station(&self, index: usize) -> Result<Station> {
        let (row, [name, lon, lat, _]) = (self.sheet.cells.row(index), self.roles);
        let place = lon
            .zip(lat)
            .map_or(Ok([f64::NAN; 2]), |(lon, lat)| place_of(self.sheet, row, [lon, lat]))?;
        let id = match self.id {
            Some(column) if row.get(column).is_empty() => {
                return Err(content(self.sheet.place(row.line, column), "the id is empty"));
            }
            Some(column) => row.get(column).to_owned(),
            None if place[0].is_nan() => self.sheet.stem.clone(),
            None => format!("{}E {}N", place[0], place[1]),
        };
        Ok(Station {
            id,
            name: name.filter(|_| name != self.id).map_or("", |column| row.get(column)).to_owned(),
            place,
        })
    }

    /// The variable of a row in a layout whose columns are not variables.
    fn variable_of(&self, index: usize) -> Result<Variable> {
        match (self.roles[3], &self.reader.variables[..]) {
            (Some(column), _) => Ok(variable(self.sheet.cells.row(index).get(column))),
            (None, []) => Ok(variable("value")),
            (None, [only]) => Ok(variable(only)),
            (None, several) => {
                let named = several.iter().find(|name| {
                    self.sheet.stem.split(['_', '-', ' ', '.']).any(|word| key(word) == key(name))
                });
                let remedy = "put it in the file's name, or in a column called variable";
                named.map(|name| variable(name)).ok_or_else(|| {
                    ambiguous(
                        &self.sheet.file,
                        "the table does not say which variable it holds",
                        remedy,
                    )
                })
            }
        }
    }

    fn is_wanted(&self, index: usize) -> bool {
        let asked = |column: usize| {
            self.reader
                .variables
                .iter()
                .any(|name| key(name) == key(self.sheet.cells.row(index).get(column)))
        };
        self.reader.variables.is_empty() || self.roles[3].is_none_or(asked)
    }

    /// The rows of each series and variable, in order of first appearance.
    fn groups(&self) -> Result<Vec<Vec<usize>>> {
        let [_, lon, lat, variable] = self.roles;
        let columns =
            if self.id.is_some() { [self.id, variable, None] } else { [lon, lat, variable] };
        let (mut numbers, mut groups, mut latest) =
            (HashMap::new(), Vec::<Vec<usize>>::new(), None);
        for (index, row) in self.sheet.cells.rows().enumerate() {
            let identity = columns.map(|column| column.map(|column| row.get(column)));
            // In a workbook, only the first of some merged cells holds their id.
            let is_merged = self.sheet.format == Format::Workbook
                && self.id.is_some()
                && identity[0].is_some_and(str::is_empty);
            let identity = latest
                .filter(|_| is_merged)
                .map_or(identity, |(above, _): ([Option<&str>; 3], usize)| {
                    [above[0], identity[1], identity[2]]
                });
            let number = match latest {
                Some((known, number)) if known == identity => number,
                _ => *numbers.entry(identity).or_insert(groups.len()),
            };
            groups.resize_with(groups.len().max(number + 1), Vec::new);
            groups[number].push(index);
            latest = Some((identity, number));
        }
        groups.retain(|rows| self.is_wanted(rows[0]));
        Ok(groups)
    }

    fn series_by_row(&self, columns: &[usize], moments: &[Moment]) -> Result<Vec<Record>> {
        let (sheet, stamps): (_, Arc<[Stamp]>) =
            (self.sheet, moments.iter().map(|&moment| (moment, 0)).collect());
        let record = |&index: &usize| {
            let (row, mut station, mut values) =
                (sheet.cells.row(index), self.station(index)?, Vec::with_capacity(columns.len()));
            if self.id.is_none() && station.place[0].is_nan() && sheet.cells.len() > 1 {
                station.id = (index + 1).to_string();
            }
            for &column in columns {
                values.push(sheet.number(row, column)?);
            }
            Ok(Record {
                station,
                variable: self.variable_of(index)?,
                stamps: stamps.clone(),
                values,
                line: row.line,
            })
        };
        in_order(
            (0..sheet.cells.len())
                .filter(|&index| self.is_wanted(index))
                .collect::<Vec<_>>()
                .par_iter()
                .map(record),
        )
    }
}
