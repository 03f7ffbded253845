//! CF time coordinates.

use netcdf_reader::NcVariable;

use super::file::{File, text};
use crate::calendar::{Calendar, DAY, Moment};
use crate::error::{Result, content, quoted};
use crate::table::parse_time_of_day;

/// Dates are kept within this many years of year 0.
const FARTHEST_YEAR: f64 = 1e7;

#[derive(Debug, Clone, Copy, PartialEq)]
enum Units {
    Seconds(f64, Moment),
    Months(f64, Moment),
    /// The value spells the date, as `19310115.5`.
    Digits,
}

fn parse_units(units: &str, calendar: Calendar) -> Option<Units> {
    let units = units.to_lowercase();
    let Some((unit, origin)) = units.split_once(" since ") else {
        return match units.trim() {
            "day as %y%m%d.%f" => Some(Units::Digits),
            "year" | "years" | "years ad" | "year as %y.%f" => {
                Some(Units::Months(12.0, Moment::new(0, 1, 1)))
            }
            _ => None,
        };
    };
    let (date, clock) = origin.trim().split_once([' ', 't']).unwrap_or((origin.trim(), ""));
    let (sign, date) = date.strip_prefix('-').map_or((1, date), |rest| (-1, rest));
    let mut fields = date.trim_end_matches('z').split('-').map(str::parse::<u32>);
    let year =
        i32::try_from(fields.next()?.ok()?).ok().filter(|&year| f64::from(year) < FARTHEST_YEAR)?;
    let mut next = || u8::try_from(fields.next().unwrap_or(Ok(1)).ok()?).ok();
    let origin =
        Moment { second: parse_time_of_day(clock)?, ..Moment::new(sign * year, next()?, next()?) };
    calendar.has(origin).then_some(())?;
    Some(match unit.trim().trim_end_matches('s') {
        "nanosecond" => Units::Seconds(1e-9, origin),
        "microsecond" => Units::Seconds(1e-6, origin),
        "millisecond" => Units::Seconds(1e-3, origin),
        "second" | "sec" | "" => Units::Seconds(1.0, origin),
        "minute" | "min" => Units::Seconds(60.0, origin),
        "hour" | "hr" | "h" => Units::Seconds(3600.0, origin),
        "day" | "d" => Units::Seconds(DAY as f64, origin),
        "week" => Units::Seconds(7.0 * DAY as f64, origin),
        "common_year" => Units::Seconds(365.0 * DAY as f64, origin),
        // Writers mean calendar months and years, whatever the standard says of their length.
        "month" => Units::Months(1.0, origin),
        "year" | "yr" => Units::Months(12.0, origin),
        _ => return None,
    })
}

fn decode(units: Units, calendar: Calendar, value: f64) -> Option<Moment> {
    let within = |count: f64, per_year: f64| {
        (count.abs() < FARTHEST_YEAR * per_year).then_some(count as i64)
    };
    match units {
        Units::Seconds(unit, origin) => {
            Some(calendar.moment(calendar.seconds(origin) + within((value * unit).round(), 3.2e7)?))
        }
        Units::Months(unit, origin) => {
            Some(Moment::of_months(origin.months() + within((value * unit + 0.01).floor(), 12.0)?))
        }
        Units::Digits => {
            let digits = within(value.floor(), 1e4)?;
            let day = Moment::new(
                (digits / 10_000) as i32,
                (digits / 100 % 100) as u8,
                (digits % 100).max(1) as u8,
            );
            calendar
                .has(day)
                .then_some(Moment { second: (value.fract() * DAY as f64).round() as i32, ..day })
        }
    }
}

pub(super) fn is_time(variable: &NcVariable) -> bool {
    let named = ["time", "year"].contains(&variable.name.to_lowercase().as_str());
    named
        || text(variable, "axis") == "T"
        || text(variable, "units").to_lowercase().contains(" since ")
}

/// The calendar, and the moment of each step: the middle of its bounds if it has any, because some
/// models stamp a month with the first instant of the next.
pub(super) fn moments(file: &File<'_>, time: &NcVariable) -> Result<(Calendar, Vec<Moment>)> {
    let (name, units) = (text(time, "calendar"), text(time, "units"));
    let calendar =
        if name.is_empty() { Some(Calendar::Standard) } else { Calendar::from_name(&name) };
    let calendar = calendar.ok_or_else(|| {
        content(
            file.place(time),
            format!("the calendar {} is not one of the CF calendars", quoted(&name)),
        )
    })?;
    let parsed = parse_units(if units.is_empty() { &time.name } else { &units }, calendar);
    let parsed = parsed.ok_or_else(|| {
        content(
            file.place(time),
            format!("its units are {}, and must be like \"days since 1950-01-01\"", quoted(&units)),
        )
    })?;

    let mut values = file.numbers(time)?;
    if let Some(bounds) = file
        .variable(&text(time, "bounds"))
        .filter(|bounds| bounds.shape() == [values.len() as u64, 2] && parsed != Units::Digits)
    {
        let bounds = file.numbers(bounds)?;
        let pairs = bounds.as_chunks::<2>().0;
        // Bounds that do not hold their times were left behind when the units changed.
        if pairs.iter().zip(&values).all(|([a, b], value)| (a.min(*b)..=a.max(*b)).contains(value))
        {
            values = pairs.iter().map(|[a, b]| a.midpoint(*b)).collect();
        }
    }
    let decode = |(step, &value): (usize, &f64)| {
        decode(parsed, calendar, value).ok_or_else(|| {
            content(file.place(time), format!("step {step} is {value}, which is no date"))
        })
    };
    Ok((calendar, values.iter().enumerate().map(decode).collect::<Result<_>>()?))
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    fn date(units: &str, calendar: &str, value: f64) -> Option<String> {
        let calendar = Calendar::from_name(calendar)?;
        Some(decode(parse_units(units, calendar)?, calendar, value)?.to_string())
    }

    #[test]
    fn units_as_they_are_written() {
        for (units, calendar, value, expected) in [
            ("hours since 1-1-1 00:00:0.0", "standard", 17_067_072.0, "1948-01-01"),
            ("days since 1949-12-1 00:00:00", "365_day", 90.5, "1950-03-01 12:00"),
            ("days since 1859-12-01", "360_day", 89.0, "1860-02-30"),
            ("seconds since 1970-01-01T00:00:00Z", "gregorian", 1e9, "2001-09-09 01:46"),
            ("Hours since 2000-01-01 06:00 +06:00", "julian", 0.0, "2000-01-01"),
            ("months since 1960-01-01", "360_day", 13.5, "1961-02-01"),
            ("months since 1960-01-15", "standard", -1.0, "1959-12-01"),
            ("years since 850-01-01", "noleap", 3.0, "0853-01-01"),
            ("day as %Y%m%d.%f", "proleptic_gregorian", 19_310_115.5, "1931-01-15 12:00"),
        ] {
            assert_eq!(date(units, calendar, value).as_deref(), Some(expected), "{units}");
        }
        assert_eq!(date("days since 2001-02-29", "standard", 0.0), None);
        assert_eq!(date("days since 2001-01-01", "lunar", 0.0), None);
    }

    proptest! {
        #![proptest_config(isoclime_test_support::seeded(2000))]

        #[test]
        fn any_units_and_value_give_a_real_date_or_none(units in "(days|months|s) since -?[0-9]{1,9}(-[0-9]{1,3}){0,2}[ T0-9:+.-]{0,12}", value: f64) {
            if let Some(moment) = parse_units(&units, Calendar::Standard).and_then(|units| decode(units, Calendar::Standard, value)) {
                prop_assert!(Calendar::Standard.has(moment));
            }
        }
    }
}
