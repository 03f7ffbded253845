//! From dated values to the steps of a time axis.

use std::ops::Range;

use isoclime::features::TimeAxis;

use crate::cadence::Cadence;
use crate::calendar::{Calendar, Moment};
use crate::error::{Result, content};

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

/// Numbers the steps of the result, from the start of year 0.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Binning {
    pub(crate) calendar: Calendar,
    pub(crate) cadence: Cadence,
}

impl Binning {
    /// Months, unless `step` says otherwise or the data is coarser.
    pub(crate) fn new(
        calendar: Calendar,
        coarsest: Cadence,
        step: Option<Step>,
        place: &str,
    ) -> Result<Self> {
        let cadence = match step {
            Some(Step::Day) => Cadence::DAILY,
            Some(Step::Month) => Cadence::MONTHLY,
            Some(Step::Year) => Cadence::ANNUAL,
            None => coarsest.max(Cadence::MONTHLY),
        };
        if coarsest > cadence {
            return Err(content(
                place,
                format!("the data is {coarsest}, and cannot be made {cadence}"),
            ));
        }
        Ok(Self { calendar, cadence })
    }

    fn days(self) -> Calendar {
        if self.calendar == Calendar::Days360 { Calendar::Days360 } else { Calendar::NoLeap }
    }

    fn period(self) -> i64 {
        match self.cadence {
            Cadence::Months(months) => 12 / months,
            _ => self.days().days_in(0, 12),
        }
    }

    /// `None` for a dropped 29 February.
    #[inline]
    pub(crate) fn bin(self, moment: Moment) -> Option<i64> {
        match self.cadence {
            Cadence::MONTHLY => Some(moment.months()),
            Cadence::Months(months) => Some(moment.months().div_euclid(months)),
            _ => self.days().has(moment).then(|| self.days().day_number(moment)),
        }
    }

    /// The bins from the first of some to the last.
    pub(crate) fn span(bins: impl Iterator<Item = i64> + Clone) -> Range<i64> {
        bins.clone().min().unwrap_or(0)..bins.max().map_or(0, |last| last + 1)
    }

    pub(crate) fn axis(self, bins: &Range<i64>, place: &str) -> Result<TimeAxis> {
        let len = bins.end - bins.start;
        if len > MOST_STEPS {
            let problem = format!("the dates span {len} steps, above the limit of {MOST_STEPS}");
            return Err(content(place, problem));
        }
        let period = self.period();
        let year = bins.start.div_euclid(period) as i32;
        let step = bins.start.rem_euclid(period) as usize + 1;
        TimeAxis::new(year, step, period as usize, len.max(0) as usize)
            .map_err(|_| content(place, "there are no dated values"))
    }
}
