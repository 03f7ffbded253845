//! The units of CF time coordinates.

use crate::calendar::{Calendar, DAY, HOUR, Moment};
use crate::dates::{months_in_years, parse_time_of_day};
use crate::spelling::is_among;

/// Dates are kept within this many years of year 0.
const FARTHEST_YEAR: f64 = 1e7;

const SECONDS: [(f64, &str); 9] = [
    (1e-9, "ns nanosecond"),
    (1e-6, "us microsecond"),
    (1e-3, "ms msec millisecond"),
    (1.0, "s sec second"),
    (60.0, "min minute"),
    (HOUR as f64, "h hr hour"),
    (DAY as f64, "d day"),
    (7.0 * DAY as f64, "week"),
    (365.0 * DAY as f64, "common_year"),
];

#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Units {
    Seconds(f64, Moment),
    // Writers mean calendar months and years, whatever the standard says of their length.
    Months(Moment),
    Years(Moment),
    /// The value spells the day, as `19310115.5`.
    DayDigits,
    /// The value spells the month, as `193101.5`.
    MonthDigits,
}

impl Units {
    pub(super) fn parse(units: &str, calendar: Calendar) -> Option<Self> {
        let units = units.trim().to_lowercase();
        let mut links = [" since ", " after ", " from "].into_iter();
        let Some((unit, origin)) = links.find_map(|link| units.split_once(link)) else {
            return match units.replace(['.', ' ', '_'], "").as_str() {
                "dayas%y%m%d%f" | "yyyymmdd" => Some(Self::DayDigits),
                "monthas%y%m%f" | "yyyymm" => Some(Self::MonthDigits),
                "year" | "years" | "yr" | "yearad" | "yearsad" | "yearce" | "yearsce"
                | "decimalyear" | "decimalyears" | "yearas%y%f" | "yyyy" => {
                    Some(Self::Years(Moment::new(0, 1, 1)))
                }
                _ => None,
            };
        };
        let origin = parse_origin(origin.trim()).filter(|&origin| calendar.has(origin))?;
        let unit = unit.trim();
        let is_it = |names: &str| {
            is_among(unit, names) || unit.strip_suffix('s').is_some_and(|one| is_among(one, names))
        };
        match SECONDS.iter().find(|(_, names)| is_it(names)) {
            Some(&(seconds, _)) => Some(Self::Seconds(seconds, origin)),
            None if is_it("month calendar_month") => Some(Self::Months(origin)),
            None if is_it("year yr calendar_year") => Some(Self::Years(origin)),
            None => None,
        }
    }

    /// `precision` is the gap between neighbouring numbers of the size of the value.
    pub(super) fn decode(self, calendar: Calendar, value: f64, precision: f64) -> Option<Moment> {
        let within = |count: f64, per_year: f64| {
            (count.abs() < FARTHEST_YEAR * per_year).then_some(count as i64)
        };
        let month = |origin: Moment, count: f64| {
            Some(Moment::of_months(origin.months() + within(count.floor(), 12.0)?))
        };
        match self {
            Self::Seconds(unit, origin) => {
                // Single precision holds the hours of this century only to some minutes.
                let mut ticks = [1.0, 60.0, 300.0, 900.0, 3600.0].into_iter();
                let tick = ticks.find(|&tick| tick > precision * unit).unwrap_or(1.0);
                let seconds = within((value * unit / tick).round() * tick, 3.2e7)?;
                Some(calendar.moment(calendar.seconds(origin) + seconds))
            }
            Self::Months(origin) => month(origin, value + 0.01),
            Self::Years(origin) => month(origin, months_in_years(value)),
            Self::MonthDigits => Self::DayDigits.decode(calendar, 100.0 * value.floor(), 0.0),
            Self::DayDigits => {
                let digits = within(value.floor(), 1e4).filter(|&digits| digits >= 0)?;
                let [month, day] =
                    [digits / 100 % 100, (digits % 100).max(1)].map(|part| part as u8);
                let day = Moment::new((digits / 10_000) as i32, month, day);
                let second = (value.fract() * DAY as f64).round() as i32;
                calendar.has(day).then_some(Moment { second, ..day })
            }
        }
    }
}

/// `1950-1-1`, `19500101` or `1950`, with or without a time.
fn parse_origin(text: &str) -> Option<Moment> {
    let (date, clock) = text.split_once([' ', 't', '_']).unwrap_or((text, ""));
    let (sign, date) = date.strip_prefix('-').map_or((1, date), |rest| (-1, rest));
    let date = date.trim_end_matches('z');
    let fields: Vec<&str> = if date.len() == 8 && date.bytes().all(|byte| byte.is_ascii_digit()) {
        vec![&date[..4], &date[4..6], &date[6..]]
    } else {
        date.split(['-', '/']).collect()
    };
    let year = fields[0].parse::<u32>().ok().filter(|&year| f64::from(year) < FARTHEST_YEAR)?;
    let part = |i: usize| fields.get(i).map_or(Some(1), |field| field.parse::<u8>().ok());
    let day = Moment::new(sign * year as i32, part(1)?, part(2)?);
    (fields.len() <= 3).then_some(Moment { second: parse_time_of_day(clock)?, ..day })
}

/// For the fuzzer: whatever decodes must be a date of its calendar.
#[cfg(any(test, fuzzing))]
pub fn check_time_units(units: &str, calendar: &str, value: f64) {
    let Some(calendar) = Calendar::from_name(calendar) else { return };
    let decoded =
        Units::parse(units, calendar).and_then(|own| own.decode(calendar, value, value / 8e6));
    assert!(decoded.is_none_or(|moment| calendar.has(moment)), "{decoded:?}");
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    fn date(units: &str, calendar: &str, value: f64) -> Option<String> {
        let calendar = Calendar::from_name(calendar)?;
        Some(Units::parse(units, calendar)?.decode(calendar, value, 0.0)?.to_string())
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
            ("month as %Y%m.%f", "standard", 193_102.51, "1931-02-01"),
            ("seconds since 1991-01-01 00:00:00 0:00", "", 86_400.0, "1991-01-02"),
            ("ms since 1991-01-01", "", 3.6e6, "1991-01-01 01:00"),
            ("days since 19910101", "360", 30.0, "1991-02-01"),
            ("year A.D.", "", 1991.0 + 59.0 / 365.0, "1991-03-01"),
            ("years", "", 1991.958, "1991-12-01"),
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
            check_time_units(&units, "standard", value);
        }
    }
}
