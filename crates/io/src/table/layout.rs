//! What each column of a table is. This plain value is all that reading the rows needs.

use super::across::Heading;
use super::coordinates::{place_in_prose, place_of};
use super::header::Source;
use super::kinds::Kind;
use super::labels::Labels;
use super::names::{Role, key, names_a_variable, names_values};
use super::sheet::Sheet;
use super::timing::Timing;
use crate::Variable;
use crate::description::Description;
use crate::error::{Result, ambiguous, content, listing, no_such_variable, several_variables};
use crate::reader::Reader;
use crate::spelling::split_unit;

pub(super) struct Layout {
    pub(super) labels: Labels,
    pub(super) timing: Timing,
    /// The columns of values.
    pub(super) columns: Vec<usize>,
    /// One for each of those; or one for all, if the header carries part of the date.
    pub(super) lanes: Vec<Lane>,
    /// The station of a table that does not say.
    pub(super) station: Station,
}

/// What the header says about some values. The labels of each row say the rest.
#[derive(Clone, Default)]
pub(super) struct Lane {
    pub(super) station: Option<Station>,
    pub(super) variable: Option<Variable>,
}

#[derive(Clone)]
pub(super) struct Station {
    pub(super) id: String,
    pub(super) name: String,
    pub(super) place: [f64; 2],
}

/// `unit` is for a heading without one in brackets.
pub(super) fn variable(heading: &str, unit: &str) -> Variable {
    let (name, own) = split_unit(heading);
    Variable::new(name).with_unit(if own.is_empty() { unit } else { own })
}

impl Layout {
    pub(super) fn of(reader: &Reader, sheet: &Sheet) -> Result<Self> {
        let mut labels = Labels::named(reader, sheet)?;
        let timing = Timing::of(reader, sheet, &labels.columns())?;
        labels.complete(reader, sheet, &timing);
        let station = Station {
            id: sheet.stem.clone(),
            name: String::new(),
            place: place_in_prose(&sheet.header.prose),
        };
        let mut layout = Self { labels, timing, columns: Vec::new(), lanes: Vec::new(), station };
        if layout.timing.across.is_empty() {
            layout.choose_columns(reader, sheet)?;
        } else {
            layout.columns = layout.timing.across.iter().map(|&(column, _)| column).collect();
            let variable = layout
                .labels
                .element
                .is_none()
                .then(|| unnamed_variable(reader, sheet))
                .transpose()?;
            layout.lanes.push(Lane { station: None, variable });
        }
        Ok(layout)
    }

    fn choose_columns(&mut self, reader: &Reader, sheet: &Sheet) -> Result<()> {
        let claimed = [self.labels.columns(), self.timing.columns_down()].concat();
        let is_free = |&column: &usize| {
            !claimed.contains(&column)
                && sheet.may_be_measured(column)
                && !sheet.counts_years(column)
                && !sheet.spells_dates(column)
        };
        let free: Vec<usize> = (0..sheet.keys.len()).filter(is_free).collect();
        // A column that is empty in the head of a long file may fill later.
        let may_hold_numbers = |&column: &usize| match sheet.kind(column) {
            Kind::Empty => !sheet.is_all_in_sample && self.labels.element.is_none(),
            kind => kind == Kind::Number,
        };
        let measured: Vec<usize> = free.iter().copied().filter(may_hold_numbers).collect();
        let names = || measured.iter().map(|&column| &sheet.names()[column]);
        if measured.is_empty() && (reader.variables.is_empty() || self.labels.element.is_some()) {
            let problem = "no column holds numbers to read; if the values have units or flags attached, take those off";
            return Err(content(&sheet.file, problem));
        }

        if self.labels.element.is_some() {
            let named = measured.iter().find(|&&column| names_values(&sheet.keys[column]));
            let Some(&column) = named.or(measured.first().filter(|_| measured.len() == 1)) else {
                let problem = format!(
                    "each row names its variable, and its value could be in {}",
                    listing(names())
                );
                return Err(ambiguous(
                    &sheet.file,
                    problem,
                    "call that column value, in the file or with --names",
                ));
            };
            self.columns.push(column);
            self.lanes.push(Lane::default());
            return Ok(());
        }

        for name in &reader.variables {
            self.columns.extend(sheet.find(name)?);
        }
        if self.columns.is_empty() {
            let has_no_stations = self.labels.id.is_empty() && self.labels.place.is_none();
            let is_one_variable =
                reader.variables.is_empty() || named_by_file(reader, sheet).is_some();
            if measured.len() > 1 && has_no_stations && is_one_variable {
                return self.take_places(reader, sheet, free);
            }
            if let Some(name) = reader.variables.first() {
                return Err(no_such_variable(&sheet.file, name, names()));
            }
            if measured.len() > 1 {
                return Err(several_variables(&sheet.file, names()));
            }
            self.columns = measured;
        }
        for &column in &self.columns {
            let mut variable = variable(&sheet.names()[column], sheet.header.unit(column));
            if let Some(name) = reader.name.as_ref().filter(|_| reader.variables.is_empty()) {
                variable.name.clone_from(name);
            }
            self.lanes.push(Lane { station: None, variable: Some(variable) });
        }
        Ok(())
    }

    /// Each column is a series.
    fn take_places(
        &mut self,
        reader: &Reader,
        sheet: &Sheet,
        mut columns: Vec<usize>,
    ) -> Result<()> {
        // Numbers among words are a station with a mark of its own for gaps, which must be named.
        let has_numbers =
            |column: usize| sheet.cells(column).any(|cell| Kind::of(cell) == Kind::Number);
        columns.retain(|&column| sheet.kind(column) == Kind::Empty || has_numbers(column));
        let variable = unnamed_variable(reader, sheet)?;
        let [lons, lats, names] =
            [Role::Longitude, Role::Latitude, Role::Name].map(|role| sheet.header.row_of(role));
        for &column in &columns {
            let place = match lons.zip(lats) {
                Some((lons, lats)) => place_of(
                    sheet,
                    [lons, lats].map(|row| (row.get(column), row.line, column)),
                    None,
                )?,
                None => [f64::NAN; 2],
            };
            let name = names.map_or("", |row| row.get(column)).to_owned();
            let station = Station { id: sheet.names()[column].clone(), name, place };
            self.lanes.push(Lane { station: Some(station), variable: Some(variable.clone()) });
        }
        self.columns = columns;
        Ok(())
    }

    /// The headings that were taken as places.
    pub(super) fn places(&self) -> impl Iterator<Item = &str> + Clone {
        self.lanes.iter().filter_map(|lane| Some(lane.station.as_ref()?.id.as_str()))
    }

    pub(super) fn has_variables_for_places(&self) -> bool {
        self.places().any(names_a_variable)
    }

    pub(super) fn kind(&self) -> &'static str {
        match self.timing.across.first() {
            Some(_) if self.timing.down.is_empty() => "a table with a series a row",
            Some((_, Heading::Month(..))) if self.timing.down.len() == 1 => {
                "a table with a year a row"
            }
            Some((_, Heading::Month(..))) => "a table with months across",
            Some((_, Heading::DayOfYear(_))) => "a table with a year a row",
            Some((_, Heading::Day(_))) => "a table with a month a row",
            Some(_) => "a table with years across",
            None if self.places().next().is_some() => "a table with a series a column",
            None => "a table with an observation a row",
        }
    }

    pub(super) fn describe(&self, sheet: &Sheet) -> Description {
        let name = |column: usize| sheet.names()[column].as_str();
        let names = |columns: &[usize]| listing(columns.iter().map(|&column| name(column)));
        let mut description = Description::new(&sheet.file);
        description.add("format", &sheet.format);
        description.add(
            "header",
            match sheet.header.source {
                Source::Line(line) => {
                    format!("line {line}; the data starts on line {}", sheet.header.first_data_line)
                }
                Source::Given if sheet.format.names().is_some() => String::new(),
                _ => format!(
                    "not from the file; the data starts on line {}",
                    sheet.header.first_data_line
                ),
            },
        );
        let Labels { id, name: own_name, place, element, unit } = &self.labels;
        description.add(
            "id",
            match &id[..] {
                [] if self.places().next().is_some() => "each heading".to_owned(),
                [] if place.is_some() => "the place".to_owned(),
                [] => "the file's name".to_owned(),
                columns => names(columns),
            },
        );
        description.add("name", names(own_name.as_slice()));
        description.add("place", names(place.as_slice().as_flattened()));
        description.add("variable", names(element.as_slice()));
        description.add("unit", names(unit.as_slice()));
        let down = self
            .timing
            .down
            .iter()
            .map(|&(column, part)| format!("the {} in {}", part.name(), name(column)));
        let across = self
            .timing
            .across
            .first()
            .map(|(_, heading)| format!("{} in the header", heading.name()));
        description.add("dates", listing(down.chain(across)));
        description.add(
            "values",
            match self.columns[..] {
                [first, _, _, _, .., last] => format!(
                    "{} columns, from {} to {}",
                    self.columns.len(),
                    name(first),
                    name(last)
                ),
                _ => names(&self.columns),
            },
        );
        let mut used =
            [self.labels.columns(), self.timing.columns_down(), self.columns.clone()].concat();
        used.sort_unstable();
        let is_unused =
            |column: &usize| used.binary_search(column).is_err() && !name(*column).is_empty();
        description.add("unused", listing((0..sheet.keys.len()).filter(is_unused).map(name)));
        description
    }
}

/// The variable asked for that is a word of the file's name.
fn named_by_file<'a>(reader: &'a Reader, sheet: &Sheet) -> Option<&'a String> {
    let is_word =
        |name: &&String| sheet.stem.split(['_', '-', ' ', '.']).any(|word| key(word) == key(name));
    reader.variables.iter().find(is_word)
}

/// The variable of a table that does not name it.
fn unnamed_variable(reader: &Reader, sheet: &Sheet) -> Result<Variable> {
    let name = match &reader.variables[..] {
        [] => Some(reader.name.as_deref().unwrap_or("value")),
        [only] => Some(only.as_str()),
        _ => named_by_file(reader, sheet).map(String::as_str),
    };
    let remedy = "put it in the file's name, or in a column called variable";
    let name = name.ok_or_else(|| {
        ambiguous(&sheet.file, "the table does not say which variable it holds", remedy)
    })?;
    Ok(variable(name, ""))
}
