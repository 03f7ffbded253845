//! Dates as people write them.

use crate::calendar::{Calendar, Moment};
use crate::spelling::month_named;

/// Which comes first in 03/04/2005.
///
/// ```
/// use isoclime::prelude::*;
/// use isoclime_io::{DateOrder, Reader};
///
/// # let folder = tempfile::tempdir()?;
/// # let path = folder.path().join("stations.csv");
/// std::fs::write(&path, "date,tmax\n01/02/2001,3\n01/03/2001,5\n")?;
/// let data = Reader::new().date_order(DateOrder::DayFirst).read(&[path])?;
/// assert_eq!(data.axis().to_string(), "2001-02 to 2001-03");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum DateOrder {
    /// The 3rd of April.
    DayFirst,
    /// March the 4th.
    MonthFirst,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Date {
    Sure(Moment),
    /// Read with the day first, and with the month first. At least one of them exists.
    Either(Option<Moment>, Option<Moment>),
    /// Such as `Jan-31`, which has no century.
    ShortYear,
}

/// Models' 360-day years reach tables too, so 30 February passes.
pub(crate) fn checked(year: u32, month: u32, day: u32) -> Option<Moment> {
    let moment = Moment::new(
        i32::try_from(year).ok().filter(|&year| year < 100_000)?,
        month.try_into().ok()?,
        day.try_into().ok()?,
    );
    (Calendar::Gregorian.has(moment) || (month == 2 && day <= 30 && day > 0)).then_some(moment)
}

/// The whole months in a decimal number of years. Counted in days, 1 March comes two days before
/// the second twelfth of the year ends.
pub(crate) fn months_in_years(years: f64) -> f64 {
    (12.0 * years + 0.1).floor()
}

/// Seconds from midnight in a text such as `6:30`, `06:30:00.0Z` or `6:30 PM`, less its zone's
/// offset. An empty text is midnight.
pub(crate) fn parse_time_of_day(text: &str) -> Option<i32> {
    let clock = |text: &str| {
        let text = text.trim().split('.').next().unwrap_or("");
        let fields: Vec<&str> =
            if (3..=4).contains(&text.len()) && text.is_ascii() && !text.contains(':') {
                vec![&text[..text.len() - 2], &text[text.len() - 2..]]
            } else {
                text.split(':').collect()
            };
        let field = |i: usize, most: u8| {
            fields.get(i).map_or(Some(0), |field| {
                field.parse::<u8>().ok().filter(|&value| value <= most).map(i32::from)
            })
        };
        if text.is_empty() {
            Some(0)
        } else {
            Some(3600 * field(0, 24)? + 60 * field(1, 59)? + field(2, 60)?)
                .filter(|_| fields.len() <= 3)
        }
    };
    let text = text.trim().to_ascii_lowercase();
    if let Some(time) = text.strip_suffix("am").or(text.strip_suffix("pm")) {
        return Some(clock(time)? % 43_200 + if text.ends_with("pm") { 43_200 } else { 0 });
    }
    let text = text.trim_end_matches("utc").trim_end_matches("gmt").trim_end_matches('z');
    // UDUNITS lets an offset go without its plus.
    if let Some((time, offset)) = text.trim().split_once(' ').filter(|_| !text.contains(['+', '-']))
    {
        return Some(clock(time)? - clock(offset)?);
    }
    match text.find(['+', '-']) {
        Some(at) => Some(
            clock(&text[..at])?
                - clock(&text[at + 1..])? * if text[at..].starts_with('-') { -1 } else { 1 },
        ),
        None => clock(text),
    }
}

pub(crate) fn parse(text: &str) -> Option<Date> {
    // The time starts with the digits before the first colon.
    let (date, second) = match text.find(':') {
        Some(colon) => {
            let date = text[..colon].trim_end_matches(|c: char| c.is_ascii_digit());
            (date.strip_suffix([' ', 'T', 't'])?, parse_time_of_day(&text[date.len()..])?)
        }
        None => (text, 0),
    };
    let at = |moment: Moment| Moment { second: moment.second + second, ..moment };
    Some(match parse_day(date)? {
        Date::Sure(moment) => Date::Sure(at(moment)),
        Date::Either(first, second) => Date::Either(first.map(at), second.map(at)),
        Date::ShortYear => Date::ShortYear,
    })
}

/// A run of digits with its length, or a month's name.
#[derive(Clone, Copy)]
enum Field {
    Digits(u32, usize),
    Month(u32),
}

fn parse_day(text: &str) -> Option<Date> {
    use Field::{Digits, Month};
    // R puts an X before a column name that starts with a digit, ArcGIS an F, and FAO a Y.
    let digits = text.strip_prefix(['X', 'x', 'F', 'Y', 'y']);
    let text = digits.filter(|rest| rest.starts_with(|c: char| c.is_ascii_digit())).unwrap_or(text);
    if text.len() >= 6 && text.bytes().all(|byte| byte.is_ascii_digit()) {
        return parse_run(text).map(Date::Sure);
    }
    let mut fields = [Month(0); 3];
    let mut count = 0;
    // 1931M01 is how statistics offices write a month.
    let monthly = text.len() <= 7
        && text.as_bytes().get(4) == Some(&b'M')
        && text.as_bytes()[0].is_ascii_digit();
    for word in text
        .split(|c: char| "-/._, –".contains(c) || (monthly && c == 'M'))
        .filter(|word| !word.is_empty())
    {
        let number = word.parse().ok().filter(|_| !word.starts_with('+'));
        *fields.get_mut(count)? = number.map_or_else(
            || Some(Month(month_named(word)?.into())),
            |value| Some(Digits(value, word.len())),
        )?;
        count += 1;
    }
    text.starts_with(char::is_alphanumeric).then_some(())?;
    let sure = |year, month, day| checked(year, month, day).map(Date::Sure);
    match fields[..count] {
        [Digits(year, 4)] if text.len() == 4 => sure(year, 1, 1),
        // 1931.1 could be January, October or a tenth into the year.
        [Digits(_, 4), Digits(_, 1)] | [Digits(_, 1..=2), Digits(_, 4)]
            if text.contains(['.', ',']) && text.len() < 7 =>
        {
            None
        }
        [Digits(year, 4), Digits(month, 1..=2) | Month(month)]
        | [Digits(month, 1..=2) | Month(month), Digits(year, 4)] => sure(year, month, 1),
        [Digits(year, 4), Digits(month, 1..=2) | Month(month), Digits(day, 1..=2)]
        | [Digits(day, 1..=2), Month(month), Digits(year, 4)]
        | [Month(month), Digits(day, 1..=2), Digits(year, 4)] => sure(year, month, day),
        [Digits(day, 1..=2), Digits(month, 1..=2), Digits(year, 4)] if text.contains('.') => {
            sure(year, month, day)
        }
        [Digits(a, 1..=2), Digits(b, 1..=2), Digits(year, 4)] => {
            match (checked(year, b, a), checked(year, a, b)) {
                (None, None) => None,
                (first, second) => Some(Date::Either(first, second)),
            }
        }
        [Digits(_, 1..=2), Digits(_, 1..=2) | Month(_), Digits(_, 2)]
        | [Month(_), Digits(_, 2)] => Some(Date::ShortYear),
        _ => None,
    }
}

/// `YYYYMM`, with the day, hour and minute as far as they go.
fn parse_run(digits: &str) -> Option<Moment> {
    let pair = |at: usize, absent: u32| {
        digits.get(at..at + 2).map_or(Some(absent), |pair| pair.parse().ok())
    };
    let (hour, minute) =
        (pair(8, 0).filter(|&hour| hour <= 24)?, pair(10, 0).filter(|&minute| minute < 60)?);
    let day = checked(digits[..4].parse().ok()?, pair(4, 1)?, pair(6, 1)?)
        .filter(|_| [6, 8, 10, 12].contains(&digits.len()))?;
    Some(Moment { second: (3600 * hour + 60 * minute) as i32, ..day })
}

/// For the fuzzer: whatever parses must be a date of some calendar.
#[cfg(any(test, fuzzing))]
pub fn check_date(text: &str) {
    let moments = match parse(text) {
        Some(Date::Sure(moment)) => [Some(moment), None],
        Some(Date::Either(first, second)) => [first, second],
        _ => [None; 2],
    };
    for moment in moments.into_iter().flatten() {
        assert!(Calendar::AllLeap.has(moment) || Calendar::Days360.has(moment), "{moment:?}");
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    #[test]
    fn what_is_no_date() {
        for text in [
            "",
            "12",
            "19311",
            "1931-13",
            "2001-04-31",
            "1931.1",
            "1931.042",
            "12.5",
            "3.1416",
            "-1931",
            "13/13/2005",
            "tmax",
            "12:30",
            "2001-01-01 25:00",
        ] {
            assert_eq!(parse(text), None, "{text}");
        }
        assert_eq!(["Jan-31", "01/02/31"].map(parse), [Some(Date::ShortYear); 2]);
    }

    proptest! {
        #![proptest_config(isoclime_test_support::seeded(2000))]

        #[test]
        fn every_style_reads_back(y in 1000_u32..9999, m in 1_u32..=12, d in 1_u32..=28, hour in 0_i32..24) {
            let name = ["Jan", "february", "MAR", "abr", "Mai", "juin", "Jul", "Août", "Sept", "Okt", "nov", "Dec"][m as usize - 1];
            let (day, month) = (checked(y, m, d).unwrap(), checked(y, m, 1).unwrap());
            for text in [format!("{y}-{m:02}-{d:02}"), format!("{y}/{m}/{d}"), format!("{y}{m:02}{d:02}"), format!("{d}.{m}.{y}"), format!("{d} {name} {y}"), format!("{name} {d}, {y}")] {
                prop_assert_eq!(parse(&text), Some(Date::Sure(day)), "{}", text);
            }
            for text in [format!("{y}-{m:02}"), format!("{m}/{y}"), format!("{y}{m:02}"), format!("X{y}.{m:02}"), format!("{y}M{m:02}"), format!("{name}-{y}")] {
                prop_assert_eq!(parse(&text), Some(Date::Sure(month)), "{}", text);
            }
            let timed = Moment { second: 3600 * hour, ..day };
            for text in [format!("{y}-{m}-{d}T{hour:02}:00:00Z"), format!("{y}-{m}-{d} {}:00 {}", (hour + 11) % 12 + 1, if hour < 12 { "AM" } else { "PM" }), format!("{y}{m:02}{d:02}{hour:02}")] {
                prop_assert_eq!(parse(&text), Some(Date::Sure(timed)), "{}", text);
            }
            prop_assert_eq!(parse(&format!("{d}/{m}/{y}")), Some(Date::Either(Some(day), checked(y, d, m))));
        }

        #[test]
        fn any_text_gives_a_real_date_or_none(text in "[0-9XMTé:/. +–-]{0,22}") {
            check_date(&text);
        }
    }
}
