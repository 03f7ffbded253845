//! The part of the date that the header carries: whole dates, years, months or days.

use super::header::Source;
use super::kinds::Kind;
use super::names::names_a_variable;
use super::numbers::{self, Reading};
use super::row_dates::{day_of_year, first_of_two_years, settle_order};
use super::sheet::Sheet;
use crate::calendar::{Calendar, Moment};
use crate::dates::{self, Date};
use crate::error::{Result, ambiguous, content, quoted};
use crate::marks::Marks;
use crate::reader::Reader;
use crate::spelling::{is_among, month_named, split_unit};

/// What one heading adds to the date of a row.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Heading {
    Date(Moment),
    Year(i32),
    /// With the years from the row's, since a year of water or of crops spans two.
    Month(u8, i32),
    Day(u8),
    /// A year whose rows are days of the year, and the reverse.
    YearOfDays(i32),
    DayOfYear(u32),
}

impl Heading {
    #[inline]
    pub(super) fn with(self, row: Moment) -> Moment {
        match self {
            Self::Date(moment) => moment,
            Self::Year(year) => Moment { year, ..row },
            Self::Month(month, years) => Moment { year: row.year + years, month, ..row },
            Self::Day(day) => Moment { day, ..row },
            Self::YearOfDays(year) => {
                let [day, first] = [row, Moment::new(row.year, 1, 1)]
                    .map(|own| Calendar::Gregorian.day_number(own));
                day_of_year(year, (day - first + 1) as u32)
            }
            Self::DayOfYear(day) => day_of_year(row.year, day),
        }
    }

    pub(super) fn name(self) -> &'static str {
        match self {
            Self::Date(_) => "dates",
            Self::Year(_) | Self::YearOfDays(_) => "years",
            Self::Month(..) => "months",
            Self::Day(_) | Self::DayOfYear(_) => "days",
        }
    }
}

/// Columns with their headings.
pub(super) type Across = Vec<(usize, Heading)>;

/// The World Bank writes `1991 [YR1991]`.
fn heading_date(sheet: &Sheet, column: usize) -> Option<Date> {
    let date = dates::parse(split_unit(&sheet.names()[column]).0);
    date.filter(|_| sheet.header.source != Source::None)
}

/// The columns that are headed by a date or a year, if there are three or more.
pub(super) fn dated_columns(sheet: &Sheet) -> Vec<usize> {
    let columns: Vec<usize> =
        (0..sheet.keys.len()).filter(|&column| heading_date(sheet, column).is_some()).collect();
    if columns.len() >= 3 { columns } else { Vec::new() }
}

pub(super) fn are_years(sheet: &Sheet, columns: &[usize]) -> bool {
    columns
        .iter()
        .all(|&column| sheet.keys[column].trim_start_matches(char::is_alphabetic).len() == 4)
}

pub(super) fn dates(reader: &Reader, sheet: &Sheet, columns: &[usize]) -> Result<Across> {
    let line = sheet.header.rows.rows().next().map_or(0, |row| row.line);
    let between = columns[0]..columns[columns.len() - 1];
    let is_mistyped = |column: &usize| {
        sheet.names()[*column].starts_with(|c: char| c.is_ascii_digit())
            && sheet.keys[*column].bytes().all(|byte| byte.is_ascii_digit())
            && columns.binary_search(column).is_err()
            && sheet.kind(*column) == Kind::Number
    };
    if let Some(column) = between.into_iter().find(is_mistyped) {
        let problem = format!(
            "{} is not a date, as the headings beside it are",
            quoted(&sheet.names()[column])
        );
        return Err(content(sheet.place(line, column), problem));
    }
    let found: Vec<Date> =
        columns.iter().filter_map(|&column| heading_date(sheet, column)).collect();
    let moments = settle_order(reader, &found, |i| {
        (sheet.place(line, columns[i]), &sheet.names()[columns[i]])
    })?;
    let are_years = are_years(sheet, columns);
    let heading =
        |moment: Moment| if are_years { Heading::Year(moment.year) } else { Heading::Date(moment) };
    Ok(columns.iter().copied().zip(moments.into_iter().map(heading)).collect())
}

/// Each run of headings that have the same words and then count from 1, as `Rain01`, `Rain02` do.
fn numbered(sheet: &Sheet) -> Vec<(&str, Vec<usize>)> {
    let mut runs: Vec<(&str, Vec<usize>)> = Vec::new();
    for (column, key) in
        sheet.keys.iter().enumerate().filter(|_| sheet.header.source != Source::None)
    {
        // pandas writes a heading of 1 as 1.0.
        let key = if sheet.names()[column].ends_with(".0") { &key[..key.len() - 1] } else { key };
        let words = key.trim_end_matches(|c: char| c.is_ascii_digit());
        let Ok(number) = key[words.len()..].parse::<usize>() else { continue };
        match runs.iter().position(|(own, columns)| *own == words && columns.len() + 1 == number) {
            Some(run) => runs[run].1.push(column),
            // A header of thousands of stations has no such runs worth keeping.
            None if number == 1 && runs.len() < 20 => runs.push((words, vec![column])),
            None => {}
        }
    }
    runs
}

/// Whether a column has years like 1990/91.
pub(super) fn names_two_years(sheet: &Sheet, column: usize) -> bool {
    sheet.mostly(column, |cell| first_of_two_years(cell).is_some())
}

pub(super) fn spans_two_years(sheet: &Sheet, column: usize) -> bool {
    is_among(&sheet.keys[column], "startyear endyear wateryear wy")
        || names_two_years(sheet, column)
}

/// All twelve months, by name or number, or three or more of a season by name.
pub(super) fn months(sheet: &Sheet, year: usize) -> Result<Option<Across>> {
    let mut found: Vec<(usize, u8)> = Vec::new();
    for (column, name) in sheet.names().iter().enumerate().take(100) {
        let month = month_named(name).filter(|month| found.iter().all(|(_, own)| own != month));
        found.extend(month.map(|month| (column, month)));
    }
    let numerals = ["i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix", "x", "xi", "xii"];
    if let Some(first) = sheet.keys.windows(12).position(|keys| keys == numerals) {
        found = (first..).zip(1..=12).collect();
    }
    let is_in_order = found.windows(2).all(|pair| pair[1].1 == pair[0].1 % 12 + 1);
    if (10..12).contains(&found.len()) {
        let problem =
            format!("only {} headings are known as months, so others may be mistyped", found.len());
        return Err(ambiguous(
            &sheet.file,
            problem,
            "give all twelve with --names, as in year,1..12",
        ));
    }
    if found.len() < 12 && !(found.len() >= 3 && is_in_order) {
        let are_months = |(words, columns): &(&str, Vec<usize>)| {
            columns.len() == 12
                && (words.is_empty()
                    || is_among(words, "m x mo mon month mes value")
                    || names_a_variable(words))
        };
        let columns = numbered(sheet).into_iter().find(are_months).map(|(_, columns)| columns);
        return Ok(columns.map(|own| {
            own.into_iter().zip((1..).map(|month| Heading::Month(month, 0))).collect()
        }));
    }

    let is_month = |key: &&String| month_named(key).is_some();
    if sheet.keys.iter().take(100).filter(is_month).count() >= 2 * found.len() {
        let remedy = "give names with --names to the columns of one, and leave the others' empty";
        return Err(ambiguous(
            &sheet.file,
            "the header has each month twice, so there are two variables",
            remedy,
        ));
    }

    let first = found[0].1;
    let wraps = is_in_order && found[found.len() - 1].1 < first;
    let years_of_first = match sheet.keys[year].as_str() {
        _ if !wraps || names_two_years(sheet, year) => 0,
        "startyear" => 0,
        "endyear" | "wateryear" | "wy" => -1,
        _ => {
            return Err(ambiguous(
                &sheet.file,
                format!(
                    "each row runs from {} into the next year, and its year could be either",
                    sheet.names()[found[0].0]
                ),
                "call that column start_year or end_year, in the file or with --names",
            ));
        }
    };
    let heading =
        |month: u8| Heading::Month(month, years_of_first + i32::from(wraps && month < first));
    Ok(Some(found.into_iter().map(|(column, month)| (column, heading(month))).collect()))
}

/// The days of a month. Thirty-one stations could be numbered so too, but would have values on the
/// last day of every month, where five months in twelve have none.
pub(super) fn days(reader: &Reader, sheet: &Sheet) -> Option<Across> {
    let lacks_value = |cell: &str| match numbers::read(cell) {
        Reading::Number(value, _) => value == 0.0 || !Marks::of(&[value]).0.is_empty(),
        Reading::Either(..) => false,
        _ => true,
    };
    let are_days = |(words, columns): &(&str, Vec<usize>)| {
        let Some(&last) = columns.get(30).filter(|_| columns.len() == 31) else { return false };
        let lacking = |column: usize| {
            let cells = sheet.sample.rows().map(|row| row.get(column));
            cells
                .filter(|&cell| lacks_value(cell) || reader.missing.iter().any(|mark| mark == cell))
                .count()
        };
        let is_named_so = is_among(words, "day dia jour tag giorno");
        sheet.kind(columns[0]) != Kind::Text
            && (is_named_so
                || sheet.format.names().is_some()
                || 3 * lacking(last) >= sheet.sample.len())
    };
    let (_, columns) = numbered(sheet).into_iter().find(are_days)?;
    Some(columns.into_iter().zip((1..=31).map(Heading::Day)).collect())
}

pub(super) fn days_of_year(sheet: &Sheet) -> Option<Across> {
    let are_days = |(words, columns): &(&str, Vec<usize>)| {
        (365..=366).contains(&columns.len()) && (words.is_empty() || is_among(words, "d x day doy"))
    };
    let (_, columns) = numbered(sheet).into_iter().find(are_days)?;
    Some(columns.into_iter().zip((1..).map(Heading::DayOfYear)).collect())
}
