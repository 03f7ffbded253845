//! The dates of a table's rows. Each different one is read once, when all of them are known.

use super::across::Heading;
use super::interner::{Entry, cells_of};
use super::sheet::Sheet;
use super::timing::{Part, Timing};
use crate::calendar::{Calendar, DAY, Moment};
use crate::dates::{self, Date, DateOrder, checked, parse_time_of_day};
use crate::error::{IoError, Result, ambiguous, content, quoted};
use crate::reader::Reader;
use crate::spelling::{is_among, key, month_named};

/// In a column of months or years, these stand for a summary of several.
const SUMMARIES: &str = "annual ann year yearly total totals sum mean average avg normal max min anual \
    annuel jahr meteorologicalyear djf mam jja son decjanfeb maraprmay junjulaug sepoctnov winter \
    spring summer autumn fall";

/// The date of each entry; `None` for one that sums up others.
pub(super) fn read(
    reader: &Reader,
    sheet: &Sheet,
    timing: &Timing,
    entries: &[Entry],
) -> Result<Vec<Option<Moment>>> {
    let mut moments = vec![Some(Moment::new(2000, 1, 1)); entries.len()];
    for (i, &(column, part)) in timing.down.iter().enumerate() {
        let cell = |entry: usize| cells_of(&entries[entry].text).nth(i).unwrap_or("");
        let place = |entry: usize| sheet.place(entries[entry].line, column);
        if part == Part::Date {
            let parse = |entry: usize| {
                let problem = || {
                    format!(
                        "{} is not a date; write dates like 2005-04-03, 2005-04 or 2005",
                        quoted(cell(entry))
                    )
                };
                dates::parse(cell(entry)).ok_or_else(|| content(place(entry), problem()))
            };
            let found = (0..entries.len()).map(parse).collect::<Result<Vec<Date>>>()?;
            moments = settle_order(reader, &found, |entry| (place(entry), cell(entry)))?
                .into_iter()
                .map(Some)
                .collect();
            continue;
        }
        if part == Part::Year {
            require_centuries((0..entries.len()).map(cell), place)?;
        }
        for (entry, slot) in moments.iter_mut().enumerate() {
            let Some(moment) = *slot else { continue };
            let is_summary = || is_among(&key(cell(entry)), SUMMARIES);
            if (part == Part::Month && cell(entry) == "13")
                || (cell(entry).starts_with(char::is_alphabetic) && is_summary())
            {
                *slot = None;
                continue;
            }
            let problem = || format!("{} is not a {}", quoted(cell(entry)), part.name());
            *slot = Some(
                with_part(moment, part, cell(entry))
                    .ok_or_else(|| content(place(entry), problem()))?,
            );
        }
    }
    if let Some((_, Heading::Day(_))) = timing.across.first() {
        // The date of such a row only names its month.
        for moment in moments.iter_mut().flatten() {
            moment.day = 1;
        }
    }
    Ok(moments)
}

fn whole(cell: &str) -> Option<u32> {
    let as_float = || {
        cell.replace(',', ".")
            .parse::<f64>()
            .ok()
            .filter(|own| own.fract() == 0.0 && (0.0..1e9).contains(own))
    };
    cell.parse().ok().or_else(|| as_float().map(|value| value as u32))
}

/// A day that its month lacks passes here, since a table may have a cell for it.
fn with_part(moment: Moment, part: Part, cell: &str) -> Option<Moment> {
    let up_to = |most: u32| whole(cell).filter(|value| (1..=most).contains(value));
    Some(match part {
        // A row of months across may be of 1990/91.
        Part::Year => checked(whole(cell).or_else(|| first_of_two_years(cell))?, 1, 1)?,
        Part::DecimalYear => {
            let year = cell.parse::<f64>().ok().filter(|year| (0.0..1e5).contains(year))?;
            Moment::of_months(dates::months_in_years(year) as i64)
        }
        Part::Month => Moment {
            month: up_to(12).map(|month| month as u8).or_else(|| month_named(cell))?,
            ..moment
        },
        Part::Day => Moment { day: up_to(31)? as u8, ..moment },
        Part::DaysOfMonth(days) => {
            Moment { day: (1 + (up_to(30 / days)? - 1) * days) as u8, ..moment }
        }
        Part::DayOfYear => day_of_year(moment.year, up_to(366)?),
        Part::Time => Moment { second: moment.second + parse_time_of_day(cell)?, ..moment },
        Part::Minute => Moment {
            second: moment.second + 60 * whole(cell).filter(|&own| own < 60)? as i32,
            ..moment
        },
        Part::Date => moment,
    })
}

/// Day 366 of a year that has none is 32 December, which no calendar has.
pub(super) fn day_of_year(year: i32, day: u32) -> Moment {
    let calendar = Calendar::Gregorian;
    let moment =
        calendar.moment(calendar.seconds(Moment::new(year, 1, 1)) + i64::from(day - 1) * DAY);
    if moment.year == year { moment } else { Moment::new(year, 12, 32) }
}

pub(super) fn first_of_two_years(cell: &str) -> Option<u32> {
    let (first, second) = cell.split_once(['-', '/'])?;
    let year = whole(first).filter(|_| first.len() == 4)?;
    (whole(second)? % 100 == (year + 1) % 100).then_some(year)
}

/// Only a model's years, which count from 0 or 1, may have two digits.
fn require_centuries<'a>(
    mut years: impl Iterator<Item = &'a str> + Clone,
    place: impl Fn(usize) -> String,
) -> Result<()> {
    let counts_from_start = years.clone().next().is_some_and(|first| ["0", "1"].contains(&first));
    match years.position(|year| year.len() == 2 && whole(year).is_some()) {
        Some(entry) if !counts_from_start => {
            Err(content(place(entry), "the year has no century; write years with four digits"))
        }
        _ => Ok(()),
    }
}

/// Chooses between day first and month first. `cell(i)` gives the place and text of each date.
pub(super) fn settle_order<'a>(
    reader: &Reader,
    dates: &[Date],
    cell: impl Fn(usize) -> (String, &'a str),
) -> Result<Vec<Moment>> {
    let shown = dates.iter().find_map(|date| match date {
        Date::Either(_, None) => Some(DateOrder::DayFirst),
        Date::Either(None, _) => Some(DateOrder::MonthFirst),
        _ => None,
    });
    let order = reader.date_order.or(shown).or_else(|| regular_order(dates));
    let refuse = |i: usize, problem: &str| -> IoError {
        let (place, text) = cell(i);
        content(place, format!("{} {problem}", quoted(text)))
    };
    let settle = |(i, &date): (usize, &Date)| match (date, order) {
        (Date::Sure(moment), _)
        | (Date::Either(Some(moment), _), Some(DateOrder::DayFirst))
        | (Date::Either(_, Some(moment)), Some(DateOrder::MonthFirst)) => Ok(moment),
        (Date::Either(Some(first), second), None) if second == Some(first) => Ok(first),
        (Date::ShortYear, _) => Err(refuse(i, "has no century; write years with four digits")),
        (_, Some(_)) => Err(refuse(
            i,
            "has its day and month the other way round from the rest, or from --dates",
        )),
        (_, None) => {
            let (place, text) = cell(i);
            let problem = format!(
                "{text} could have its day or its month first, and no day above 12 shows which"
            );
            Err(ambiguous(
                place,
                problem,
                "say which with --dates day-first or --dates month-first",
            ))
        }
    };
    dates.iter().enumerate().map(settle).collect()
}

/// Over several years, a number that never changes is the day. The other way, the record would hold
/// only the first days of one month.
fn regular_order(dates: &[Date]) -> Option<DateOrder> {
    let mut day_first = dates.iter().filter_map(|date| match date {
        Date::Either(moment, _) => *moment,
        _ => None,
    });
    let first = day_first.next()?;
    if day_first.clone().all(|own| own.year == first.year) {
        None
    } else if day_first.clone().all(|own| own.day == first.day) {
        Some(DateOrder::DayFirst)
    } else {
        day_first.all(|own| own.month == first.month).then_some(DateOrder::MonthFirst)
    }
}
