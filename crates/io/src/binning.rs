//! From dated values to the steps of a time axis.

use std::ops::Range;

use isoclime::features::TimeAxis;

use crate::calendar::{Calendar, DAY, Moment};
use crate::error::{IoError, Result, ambiguous, content};

const MEAN_MONTH: f64 = 30.436_875 * DAY as f64;
/// The most steps that an axis may have.
const MOST_STEPS: i64 = 10_000_000;

/// The step of the series that are read.
///
/// ```
/// use isoclime_io::{Reader, Step};
///
/// # let folder = tempfile::tempdir()?;
/// # let path = folder.path().join("stations.csv");
/// std::fs::write(&path, "date,tmax\n2001-01-01,3\n2001-01-02,5\n2001-01-03,4\n")?;
/// assert_eq!(Reader::new().step(Step::Day).read(&[path])?.series(0)?, [3.0, 5.0, 4.0]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Step {
    /// Days, with 29 February dropped: 365 to a year, or 360 in such a calendar.
    Day,
    /// Months.
    Month,
    /// Calendar years.
    Year,
}

/// What to do with different values for one date.
///
/// ```
/// use isoclime_io::{Duplicates, Reader};
///
/// # let folder = tempfile::tempdir()?;
/// # let path = folder.path().join("stations.csv");
/// std::fs::write(&path, "date,tmax\n2001-01,3\n2001-02,5\n2001-02,7\n")?;
/// assert!(Reader::new().read(&[&path]).is_err());
/// assert_eq!(Reader::new().duplicates(Duplicates::Last).read(&[path])?.series(0)?, [3.0, 7.0]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Duplicates {
    /// Stop with an error.
    #[default]
    Refuse,
    /// Keep the one that was read first.
    First,
    /// Keep the one that was read last.
    Last,
    /// Take their mean.
    Mean,
}

pub(crate) fn duplicate_error(place: String, moment: Moment, other: String) -> IoError {
    ambiguous(
        place,
        format!("a second value for {moment}, after that at {other}"),
        "if they are of different places, days or variables, a column must say so (--id-column, --time-column, --var); if they truly repeat, choose with --duplicates first, last or mean",
    )
}

/// How often a series has values.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Cadence {
    Seconds(i64),
    Months(i64),
}

impl Cadence {
    /// From moments in order: the usual spacing, or `None` if there is only one.
    pub(crate) fn of(
        calendar: Calendar,
        moments: impl Iterator<Item = Moment> + Clone,
    ) -> Option<Self> {
        let seconds = moments.clone().map(|moment| calendar.seconds(moment));
        let mut spacings: Vec<i64> = seconds
            .clone()
            .zip(seconds.skip(1))
            .map(|(a, b)| b - a)
            .filter(|&spacing| spacing > 0)
            .collect();
        // Absent rows only lengthen spacings, so a low quantile is the true one.
        let low = spacings.len().checked_sub(1)? / 4;
        let usual = *spacings.select_nth_unstable(low).1;
        if usual < 27 * DAY {
            return Some(Self::Seconds(usual));
        }
        let months = moments.map(Moment::months);
        let divides_all = |count: &i64| {
            months.clone().zip(months.clone().skip(1)).all(|(a, b)| (b - a) % count == 0)
        };
        Some(Self::Months([12, 6, 4, 3, 2].into_iter().find(divides_all).unwrap_or(1)))
    }

    /// The moment that stands for all those that are the same date at this cadence.
    pub(crate) fn date_of(self, moment: Moment) -> Moment {
        if matches!(self, Self::Months(_)) {
            Moment::new(moment.year, moment.month, 1)
        } else {
            moment
        }
    }

    fn seconds(self) -> f64 {
        match self {
            Self::Seconds(seconds) => seconds as f64,
            Self::Months(months) => months as f64 * MEAN_MONTH,
        }
    }

    pub(crate) fn describe(self) -> String {
        match self {
            Self::Months(1) => "monthly".into(),
            Self::Months(12) => "annual".into(),
            Self::Months(months) => format!("every {months} months"),
            Self::Seconds(DAY) => "daily".into(),
            Self::Seconds(3600) => "hourly".into(),
            Self::Seconds(seconds) if seconds > DAY => {
                format!("every {} days", seconds as f64 / DAY as f64)
            }
            Self::Seconds(seconds) => format!("every {} hours", seconds as f64 / 3600.0),
        }
    }
}

/// Numbers the steps of the result, from the start of year 0.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Binning {
    calendar: Calendar,
    bin: Cadence,
}

impl Binning {
    /// Months, unless `step` says otherwise or the data is coarser.
    pub(crate) fn new(
        calendar: Calendar,
        coarsest: Cadence,
        step: Option<Step>,
        place: &str,
    ) -> Result<Self> {
        let bin = match step {
            Some(Step::Day) => Cadence::Seconds(DAY),
            Some(Step::Month) => Cadence::Months(1),
            Some(Step::Year) => Cadence::Months(12),
            None => coarsest.max(Cadence::Months(1)),
        };
        if coarsest > bin {
            return Err(content(
                place,
                format!(
                    "the data is {}, and cannot be made {}",
                    coarsest.describe(),
                    bin.describe()
                ),
            ));
        }
        Ok(Self { calendar, bin })
    }

    fn days(self) -> Calendar {
        if self.calendar == Calendar::Days360 { Calendar::Days360 } else { Calendar::NoLeap }
    }

    fn period(self) -> i64 {
        match self.bin {
            Cadence::Months(months) => 12 / months,
            Cadence::Seconds(_) => self.days().days_in(0, 12),
        }
    }

    /// `None` for a dropped 29 February.
    pub(crate) fn bin(self, moment: Moment) -> Option<i64> {
        match self.bin {
            Cadence::Months(months) => Some(moment.months().div_euclid(months)),
            Cadence::Seconds(_) => self.days().has(moment).then(|| self.days().day_number(moment)),
        }
    }

    pub(crate) fn changes(self, cadence: Cadence) -> bool {
        cadence != self.bin
    }

    /// The share of its values that a step needs, and that in words. A year that lacks a season
    /// would have the wrong mean.
    fn share_needed(self, sum: bool) -> (f64, &'static str) {
        match (sum, self.bin) {
            (true, _) => (1.0, "sums, which need every value"),
            (false, Cadence::Months(12)) => (0.98, "means, which need 98% of their values"),
            (false, _) => (2.0 / 3.0, "means, which need two thirds of their values"),
        }
    }

    /// How many values a step needs.
    pub(crate) fn needed(self, bin: i64, cadence: Cadence, sum: bool) -> f64 {
        let expected = match (self.bin, cadence) {
            (Cadence::Months(months), Cadence::Seconds(seconds)) => {
                (self.calendar.days_in(bin * months, months) * DAY) as f64 / seconds as f64
            }
            _ => self.bin.seconds() / cadence.seconds(),
        };
        let whole = (expected + 1e-9).floor().max(1.0);
        (self.share_needed(sum).0 * whole - 1e-9).ceil()
    }

    pub(crate) fn axis(self, bins: Range<i64>, place: &str) -> Result<TimeAxis> {
        let (period, len) = (self.period(), bins.end - bins.start);
        if len > MOST_STEPS {
            return Err(content(
                place,
                format!("the dates span {len} steps, above the limit of {MOST_STEPS}"),
            ));
        }
        TimeAxis::new(
            bins.start.div_euclid(period) as i32,
            bins.start.rem_euclid(period) as usize + 1,
            period as usize,
            len.max(0) as usize,
        )
        .map_err(|_| content(place, "there are no dated values"))
    }

    /// Says what was done to data of this cadence, if anything was.
    pub(crate) fn note(self, cadence: Cadence, variable: &str, sum: bool) -> Option<String> {
        let how = self.share_needed(sum).1;
        self.changes(cadence).then(|| {
            format!(
                "{variable} is {}, and was made into {} {how}",
                cadence.describe(),
                self.bin.describe()
            )
        })
    }
}

/// The value of a step from the total and the count of its values.
#[inline]
pub(crate) fn combine(total: f64, count: f64, needed: f64, sum: bool) -> f64 {
    match (count >= needed - 1e-3, sum) {
        (false, _) => f64::NAN,
        (true, true) => total,
        (true, false) => total / count,
    }
}
