//! Which columns hold time, and the moments that they give.

use std::collections::HashSet;

use rayon::prelude::*;

use super::cells::Row;
use super::dates::{self, checked, parse_time_of_day};
use super::header::Kind;
use super::names::{Role, month_named};
use super::sheet::{Sheet, in_order};
use crate::calendar::Moment;
use crate::error::{Result, content, quoted};
use crate::reader::Reader;

pub(super) enum Timing {
    /// Each of these columns is a date, and each row a series.
    Header(Vec<usize>),
    /// Each row is a year, with these columns for its months.
    YearByMonths(usize, Vec<usize>),
    /// A column of dates, and perhaps one of times.
    Date(usize, Option<usize>),
    /// Columns of year, month, day and hour, as far as they go. With none, each row is the next year.
    Parts(Vec<usize>),
}

impl Timing {
    pub(super) fn of(reader: &Reader, sheet: &Sheet, id: Option<usize>) -> Result<Self> {
        let columns = || 0..sheet.header.len();
        // Agencies also have a "day" for the day of a monthly extreme, and an "hour" likewise. Such
        // a column is part of the date only if it follows the others, or rows repeat without it.
        let finer = |role: Role, coarser: &[usize]| {
            let named: Vec<usize> = columns()
                .filter(|&column| {
                    role.rank(&sheet.keys[column]).is_some() && !coarser.contains(&column)
                })
                .collect();
            let beside = named.iter().find(|&&column| {
                coarser.iter().any(|&other| column.abs_diff(other) == 1)
                    && sheet.kind(column) != Kind::Empty
            });
            beside.or_else(|| named.first().filter(|_| rows_repeat(sheet, id, coarser))).copied()
        };
        let with_time = |date: usize| Self::Date(date, finer(Role::Hour, &[date]));
        if let Some(name) = &reader.time_column {
            return sheet.column(name).map(with_time);
        }
        let holds_dates = |column: &usize| {
            sheet
                .cells
                .rows()
                .take(20)
                .filter(|row| dates::parse(row.get(*column)).is_some())
                .count()
                * 2
                > sheet.cells.len().min(20)
        };
        let named_date = sheet
            .role(Role::Date)
            .filter(holds_dates)
            .or(sheet.role(Role::Month).filter(holds_dates));
        let year = sheet.role(Role::Year);
        let months = month_columns(sheet);
        match (year, sheet.role(Role::Month), named_date) {
            (_, _, Some(date)) => return Ok(with_time(date)),
            (Some(year), Some(month), _) => {
                let mut parts = vec![year, month];
                for role in [Role::Day, Role::Hour] {
                    let Some(column) = finer(role, &parts) else { break };
                    parts.push(column);
                }
                return Ok(Self::Parts(parts));
            }
            _ => {}
        }
        if let Some((year, months)) = year.or(Some(0).filter(holds_dates)).zip(months) {
            return Ok(Self::YearByMonths(year, months));
        }
        let dated: Vec<usize> =
            columns().filter(|&column| dates::parse(&sheet.header[column]).is_some()).collect();
        let down = columns().take(8).find(|&column| sheet.kind(column) == Kind::Date);
        // Station numbers look like years, so a column of dates outranks a header of those.
        let are_years = dated.iter().all(|&column| sheet.header[column].len() == 4);
        match (year, down.or(sheet.role(Role::Date))) {
            _ if dated.len() >= 3
                && !(are_years
                    && (year.is_some() || down.or(sheet.role(Role::Date)).is_some())) =>
            {
                Ok(Self::Header(dated))
            }
            (_, Some(date)) if !reader.undated || holds_dates(&date) => Ok(with_time(date)),
            (Some(year), _) => Ok(Self::Parts(vec![year])),
            _ if reader.undated => Ok(Self::Parts(Vec::new())),
            _ => Err(content(
                &sheet.file,
                "no dates were found, in a column or in the header; name their column with --time-column",
            )),
        }
    }

    pub(super) fn columns(&self) -> Vec<usize> {
        match self {
            Self::Header(columns) | Self::Parts(columns) => columns.clone(),
            Self::YearByMonths(year, months) => [&[*year], &months[..]].concat(),
            Self::Date(date, time) => [*date].into_iter().chain(*time).collect(),
        }
    }

    /// The moment of each dated column, or else of each row.
    pub(super) fn moments(&self, sheet: &Sheet) -> Result<Vec<Moment>> {
        let rows = (0..sheet.cells.len())
            .into_par_iter()
            .with_min_len(4096)
            .map(|index| sheet.cells.row(index));
        match self {
            Self::Header(columns) => sheet.dates(columns.len(), |i| {
                (&sheet.header[columns[i]], sheet.cells.row(0).line.saturating_sub(1), columns[i])
            }),
            Self::YearByMonths(year, _) => {
                in_order(rows.map(|row| from_parts(sheet, row, &[*year])))
            }
            Self::Parts(parts) if parts.is_empty() => {
                Ok((1..=sheet.cells.len() as i32).map(|year| Moment::new(year, 1, 1)).collect())
            }
            Self::Parts(parts) => in_order(rows.map(|row| from_parts(sheet, row, parts))),
            Self::Date(date, time) => {
                let mut moments = sheet.dates(sheet.cells.len(), |i| {
                    (sheet.cells.row(i).get(*date), sheet.cells.row(i).line, *date)
                })?;
                for (moment, (row, time)) in moments
                    .iter_mut()
                    .zip(sheet.cells.rows().flat_map(|row| time.map(|time| (row, time))))
                {
                    moment.second += time_of_day(sheet, row, time)?;
                }
                Ok(moments)
            }
        }
    }
}

fn rows_repeat(sheet: &Sheet, id: Option<usize>, columns: &[usize]) -> bool {
    let rows = sheet.cells.rows().take(100_000);
    let distinct: HashSet<[&str; 4]> = rows
        .clone()
        .map(|row| {
            [id, columns.first().copied(), columns.get(1).copied(), columns.get(2).copied()]
                .map(|column| column.map_or("", |column| row.get(column)))
        })
        .collect();
    3 * distinct.len() < 2 * rows.len()
}

/// The columns of January to December, by name or by number.
fn month_columns(sheet: &Sheet) -> Option<Vec<usize>> {
    let numbered = |key: &str| {
        key.trim_start_matches(['m', 'x']).parse().ok().filter(|_| sheet.header.len() <= 24)
    };
    let months: Vec<Option<u8>> =
        sheet.keys.iter().take(100).map(|key| month_named(key).or_else(|| numbered(key))).collect();
    (1..=12).map(|month| months.iter().position(|&found| found == Some(month))).collect()
}

fn time_of_day(sheet: &Sheet, row: Row<'_>, column: usize) -> Result<i32> {
    parse_time_of_day(row.get(column)).ok_or_else(|| {
        content(
            sheet.place(row.line, column),
            format!("{} is not a time of day", quoted(row.get(column))),
        )
    })
}

fn from_parts(sheet: &Sheet, row: Row<'_>, parts: &[usize]) -> Result<Moment> {
    let part = |i: usize| {
        let Some(&column) = parts.get(i) else { return Ok(1) };
        let cell = row.get(column);
        let whole = cell.parse::<u32>().ok().or_else(|| {
            sheet
                .number(row, column)
                .ok()
                .filter(|value| value.fract() == 0.0 && *value >= 0.0)
                .map(|value| value as u32)
        });
        let value = whole.or_else(|| month_named(cell).filter(|_| i == 1).map(u32::from));
        value.ok_or_else(|| {
            content(
                sheet.place(row.line, column),
                format!("{} is not a {}", quoted(cell), ["year", "month", "day"][i]),
            )
        })
    };
    let (year, month, day) = (part(0)?, part(1)?, part(2)?);
    let date = checked(year, month, day).ok_or_else(|| {
        content(
            sheet.place(row.line, parts[0]),
            format!("{year}-{month:02}-{day:02} is not a date"),
        )
    })?;
    Ok(Moment {
        second: parts.get(3).map_or(Ok(0), |&hour| time_of_day(sheet, row, hour))?,
        ..date
    })
}
