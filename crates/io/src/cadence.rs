//! How often a record has values.

use std::collections::BTreeSet;
use std::fmt;

use crate::calendar::{Calendar, DAY, HOUR, Moment};

/// The usual spacing is judged from about this many.
const SAMPLE: usize = 128;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Cadence {
    Seconds(i64),
    /// This many in each month, whatever its length: pentads, dekads, or a mean for each hour.
    PerMonth(i64),
    Months(i64),
}

impl Cadence {
    pub(crate) const DAILY: Self = Self::Seconds(DAY);
    pub(crate) const MONTHLY: Self = Self::Months(1);
    pub(crate) const ANNUAL: Self = Self::Months(12);

    /// From different moments in order; `None` if there is only one.
    pub(crate) fn of(calendar: Calendar, moments: &[Moment]) -> Option<Self> {
        let pairs = moments.windows(2).step_by((moments.len() / SAMPLE) | 1);
        let spacing = |pair: &[Moment]| calendar.seconds(pair[1]) - calendar.seconds(pair[0]);
        let mut spacings: Vec<i64> = pairs.map(spacing).filter(|&spacing| spacing > 0).collect();
        // Absent rows only lengthen spacings, so a low quantile is the true one.
        let low = spacings.len().checked_sub(1)? / 4;
        let usual = *spacings.select_nth_unstable(low).1;
        Some(if usual >= 27 * DAY {
            Self::of_months(moments)
        } else if usual > DAY + 4 * HOUR {
            Self::of_days(moments, usual)
        } else if usual >= DAY - 4 * HOUR {
            Self::DAILY
        } else {
            Self::of_hours(moments, usual)
        })
    }

    fn of_months(moments: &[Moment]) -> Self {
        if moments.len() > 2 && moments.is_sorted_by(|a, b| a.year < b.year) {
            return Self::ANNUAL;
        }
        let divides_all = |count: &i64| {
            moments.iter().all(|moment| (moment.months() - moments[0].months()) % count == 0)
        };
        Self::Months([12, 6, 4, 3, 2].into_iter().find(divides_all).unwrap_or(1))
    }

    fn of_days(moments: &[Moment], usual: i64) -> Self {
        let count = (30.0 * DAY as f64 / usual as f64).round() as i64;
        let days: BTreeSet<u8> = moments.iter().map(|moment| moment.day).collect();
        // The date of a month's last part may vary with the month's length.
        let repeats_monthly = [2, 3, 6].contains(&count) && days.len() as i64 <= count + 3;
        if repeats_monthly { Self::PerMonth(count) } else { Self::Seconds(usual) }
    }

    fn of_hours(moments: &[Moment], usual: i64) -> Self {
        let times: BTreeSet<i32> = moments.iter().map(|moment| moment.second).collect();
        let count = times.len() as i64;
        let comes_again = moments.len() > times.len();
        if comes_again && moments.iter().all(|moment| moment.day == moments[0].day) {
            Self::PerMonth(count)
        } else if comes_again && count * usual < DAY {
            // Observers come at fixed hours, such as 7, 14 and 21, and not through the night.
            Self::Seconds(DAY / count)
        } else {
            Self::Seconds(usual)
        }
    }

    /// The moment that stands for all those that are the same date at this cadence.
    pub(crate) fn date_of(self, moment: Moment) -> Moment {
        match self {
            Self::Months(1) => Moment::new(moment.year, moment.month, 1),
            Self::Months(count) => Moment::of_months(moment.months().div_euclid(count) * count),
            Self::Seconds(DAY..) => Moment { second: 0, ..moment },
            Self::Seconds(_) | Self::PerMonth(_) => moment,
        }
    }

    /// The length of the step that holds a moment.
    pub(crate) fn seconds_at(self, calendar: Calendar, moment: Moment) -> f64 {
        match self {
            Self::Seconds(seconds) => seconds as f64,
            Self::Months(count) => {
                (calendar.days_in(self.date_of(moment).months(), count) * DAY) as f64
            }
            Self::PerMonth(count) => {
                let month = calendar.days_in(moment.months(), 1) * DAY;
                // Pentads and dekads are of whole days, and the last takes what is left.
                let before_last = (count - 1) * 30 * DAY / count;
                let is_last = i64::from(moment.day) * DAY > before_last;
                match (30 % count, is_last) {
                    (0, true) => (month - before_last) as f64,
                    (0, false) => (30 * DAY / count) as f64,
                    _ => month as f64 / count as f64,
                }
            }
        }
    }
}

impl fmt::Display for Cadence {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::MONTHLY => f.write_str("monthly"),
            Self::ANNUAL => f.write_str("annual"),
            Self::Months(months) => write!(f, "every {months} months"),
            Self::PerMonth(count) => write!(f, "{count} times a month"),
            Self::DAILY => f.write_str("daily"),
            Self::Seconds(HOUR) => f.write_str("hourly"),
            Self::Seconds(seconds @ DAY..) => {
                write!(f, "every {} days", seconds as f64 / DAY as f64)
            }
            Self::Seconds(seconds) => write!(f, "every {} hours", seconds as f64 / HOUR as f64),
        }
    }
}
