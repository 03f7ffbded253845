//! The calendars of the CF conventions, and moments in them.

use std::fmt;

pub(crate) const HOUR: i64 = 3600;
pub(crate) const DAY: i64 = 24 * HOUR;
const BEFORE_MONTH: [i64; 13] = [0, 31, 59, 90, 120, 151, 181, 212, 243, 273, 304, 334, 365];

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Calendar {
    /// Julian until 4 October 1582, and Gregorian from the next day, the 15th.
    Standard,
    Gregorian,
    Julian,
    NoLeap,
    AllLeap,
    Days360,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Moment {
    pub(crate) year: i32,
    pub(crate) month: u8,
    pub(crate) day: u8,
    /// From midnight. With a zone's offset taken off, it may lie outside the day.
    pub(crate) second: i32,
}

impl Moment {
    pub(crate) const fn new(year: i32, month: u8, day: u8) -> Self {
        Self { year, month, day, second: 0 }
    }

    /// Months since January of year 0.
    pub(crate) fn months(self) -> i64 {
        i64::from(self.year) * 12 + i64::from(self.month) - 1
    }

    pub(crate) fn of_months(months: i64) -> Self {
        Self::new(months.div_euclid(12) as i32, months.rem_euclid(12) as u8 + 1, 1)
    }
}

impl fmt::Display for Moment {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:04}-{:02}-{:02}", self.year, self.month, self.day)?;
        let minutes = self.second.rem_euclid(DAY as i32) / 60;
        if minutes > 0 { write!(f, " {:02}:{:02}", minutes / 60, minutes % 60) } else { Ok(()) }
    }
}

const REFORM: Moment = Moment::new(1582, 10, 15);

impl Calendar {
    pub(crate) fn from_name(name: &str) -> Option<Self> {
        Some(match name.trim().to_lowercase().as_str() {
            "" | "standard" | "gregorian" | "mixed" => Self::Standard,
            "proleptic_gregorian" | "utc" | "tai" => Self::Gregorian,
            "julian" => Self::Julian,
            "noleap" | "no_leap" | "365_day" | "365_days" | "365" => Self::NoLeap,
            "all_leap" | "366_day" | "366_days" | "366" => Self::AllLeap,
            "360_day" | "360_days" | "360" => Self::Days360,
            _ => return None,
        })
    }

    /// Whether the two have the same days in the times of instruments.
    pub(crate) fn agrees_with(self, other: Self) -> bool {
        self == other
            || [self, other].iter().all(|own| matches!(own, Self::Standard | Self::Gregorian))
    }

    /// Days before a year, counted so that Julian and Gregorian days share their numbers.
    fn before_year(self, year: i64) -> i64 {
        let multiples = |of: i64| (year + of - 1).div_euclid(of);
        match self {
            Self::Standard | Self::Gregorian => {
                365 * year + multiples(4) - multiples(100) + multiples(400)
            }
            Self::Julian => 365 * year + multiples(4) - 2,
            Self::NoLeap => 365 * year,
            Self::AllLeap => 366 * year,
            Self::Days360 => 360 * year,
        }
    }

    pub(crate) fn day_number(self, moment: Moment) -> i64 {
        let rules = if self == Self::Standard && moment < REFORM { Self::Julian } else { self };
        let year = i64::from(moment.year);
        let month = usize::from(moment.month) - 1;
        let start = rules.before_year(year);
        let before_month = match rules {
            Self::Days360 => 30 * month as i64,
            _ if month < 2 => BEFORE_MONTH[month],
            _ => BEFORE_MONTH[month] + rules.before_year(year + 1) - start - 365,
        };
        start + before_month + i64::from(moment.day) - 1
    }

    pub(crate) fn seconds(self, moment: Moment) -> i64 {
        self.day_number(moment) * DAY + i64::from(moment.second)
    }

    pub(crate) fn moment(self, seconds: i64) -> Moment {
        let day = seconds.div_euclid(DAY);
        let rules = if self == Self::Standard && day < self.day_number(REFORM) {
            Self::Julian
        } else {
            self
        };
        let rules = if rules == Self::Standard { Self::Gregorian } else { rules };
        let start = |months: i64| rules.day_number(Moment::of_months(months));
        let mut months = (day * 4800).div_euclid(rules.before_year(400) - rules.before_year(0)) + 1;
        while start(months) > day {
            months -= 1;
        }
        Moment {
            day: (day - start(months) + 1) as u8,
            second: seconds.rem_euclid(DAY) as i32,
            ..Moment::of_months(months)
        }
    }

    /// The number of days in `count` months from month number `months` on.
    pub(crate) fn days_in(self, months: i64, count: i64) -> i64 {
        self.day_number(Moment::of_months(months + count))
            - self.day_number(Moment::of_months(months))
    }

    pub(crate) fn has(self, moment: Moment) -> bool {
        let rules = if self == Self::Standard && moment.year == 1582 { Self::Julian } else { self };
        (1..=12).contains(&moment.month)
            && moment.day >= 1
            && (moment.day <= 28 || i64::from(moment.day) <= rules.days_in(moment.months(), 1))
    }
}

#[cfg(test)]
mod tests {
    use super::{Calendar::*, *};

    #[test]
    fn counting_days_agrees_with_turning_the_pages() {
        type IsLeap = fn(i32) -> bool;
        let gregorian: IsLeap = |year| year % 4 == 0 && (year % 100 != 0 || year % 400 == 0);
        let standard: IsLeap =
            |year| year % 4 == 0 && (year < 1582 || year % 100 != 0 || year % 400 == 0);
        let rules: [(Calendar, IsLeap); 6] = [
            (Standard, standard),
            (Gregorian, gregorian),
            (Julian, |year| year % 4 == 0),
            (NoLeap, |_| false),
            (AllLeap, |_| true),
            (Days360, |_| false),
        ];
        for (calendar, is_leap) in rules {
            let mut number = calendar.day_number(Moment::new(-401, 1, 1));
            for (year, month) in
                (-401..2401).flat_map(|year| (1..=12).map(move |month| (year, month)))
            {
                let lengths =
                    [31, 28 + u8::from(is_leap(year)), 31, 30, 31, 30, 31, 31, 30, 31, 30, 31];
                let days = if calendar == Days360 { 30 } else { lengths[usize::from(month) - 1] };
                assert!(!calendar.has(Moment::new(year, month, days + 1)));
                for day in (1..=days).filter(|day| {
                    !(calendar == Standard && (year, month) == (1582, 10) && (5..15).contains(day))
                }) {
                    let moment = Moment { second: 7, ..Moment::new(year, month, day) };
                    assert!(calendar.has(moment));
                    assert_eq!(
                        (calendar.day_number(moment), calendar.moment(number * DAY + 7)),
                        (number, moment),
                        "{calendar:?}"
                    );
                    number += 1;
                }
            }
        }
    }
}
