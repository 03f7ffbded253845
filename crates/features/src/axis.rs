//! The time axis that all series of a source share.

use std::{fmt, ops::Range};

use crate::error::{Result, require_setting};

/// Evenly spaced steps, a whole number of them to a year.
///
/// "Year" stands for any cycle: hourly data with a daily cycle has period 24, and its years are
/// days.
///
/// ```
/// let axis = isoclime_features::TimeAxis::new(1931, 11, 12, 14)?;
/// assert_eq!(axis.date(2), (1932, 1));
/// assert_eq!(axis.to_string(), "1931-11 to 1932-12");
/// # Ok::<(), isoclime_features::FeatureError>(())
/// ```
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
pub struct TimeAxis {
    year: i32,
    /// The steps of the first year that come before the first value.
    pub(crate) offset: usize,
    period: usize,
    len: usize,
}

impl TimeAxis {
    /// `len` steps from `step` of `year`, with `period` steps to a year. Steps count from 1, as
    /// months do.
    ///
    /// # Errors
    /// If `period` is outside 1 to 100,000, `step` is outside 1 to `period`, or `len` is outside
    /// 1 to a billion.
    pub fn new(year: i32, step: usize, period: usize, len: usize) -> Result<Self> {
        require_setting(
            (1..=100_000).contains(&period),
            "the period",
            period as f64,
            "from 1 to 100,000",
        )?;
        require_setting(
            (1..=period).contains(&step),
            "the first step",
            step as f64,
            "from 1 to the period",
        )?;
        require_setting(
            (1..=1_000_000_000).contains(&len),
            "the length",
            len as f64,
            "from 1 to a billion",
        )?;
        require_setting(
            year.unsigned_abs() <= 1_000_000_000,
            "the year",
            year.into(),
            "within a billion of 0",
        )?;
        Ok(Self { year, offset: step - 1, period, len })
    }

    /// The number of steps to a year, w.
    pub fn period(&self) -> usize {
        self.period
    }

    /// The number of steps, which is never 0.
    #[allow(clippy::len_without_is_empty)]
    pub fn len(&self) -> usize {
        self.len
    }

    /// The year of a position, and its step in that year, counted from 1.
    pub fn date(&self, index: usize) -> (i32, usize) {
        let steps = self.offset + index;
        (self.year + (steps / self.period) as i32, steps % self.period + 1)
    }

    /// A position as text: `1931-01` for months, `1931` for years, and otherwise `1931:7`.
    pub fn label(&self, index: usize) -> String {
        match (self.date(index), self.period) {
            ((year, _), 1) => format!("{year:04}"),
            ((year, month), 12) => format!("{year:04}-{month:02}"),
            ((year, step), _) => format!("{year:04}:{step}"),
        }
    }

    /// The middle of a step, in years: 1931.04 for January 1931.
    pub fn decimal_year(&self, index: usize) -> f64 {
        f64::from(self.year) + ((self.offset + index) as f64 + 0.5) / self.period as f64
    }

    /// How many steps lie before a date, which may be outside the axis.
    pub(crate) fn steps_before(&self, (year, step): (i32, usize)) -> usize {
        let steps = (i64::from(year) - i64::from(self.year)) * self.period as i64 + step as i64 - 1;
        (steps - self.offset as i64).clamp(0, self.len as i64) as usize
    }

    /// The positions of each calendar year. The first and the last may be partial.
    pub(crate) fn years(&self) -> impl ExactSizeIterator<Item = Range<usize>> + use<> {
        let Self { offset, period, len, .. } = *self;
        (0..(offset + len).div_ceil(period))
            .map(move |y| (y * period).saturating_sub(offset)..((y + 1) * period - offset).min(len))
    }

    /// The positions that fall on one step of the year, counted from 0.
    pub(crate) fn positions_of(
        &self,
        step: usize,
    ) -> impl ExactSizeIterator<Item = usize> + Clone + use<> {
        ((step + self.period - self.offset) % self.period..self.len).step_by(self.period)
    }

    /// The part at some positions, which must not be empty.
    pub(crate) fn slice(&self, span: Range<usize>) -> Self {
        let (year, step) = self.date(span.start);
        Self { year, offset: step - 1, period: self.period, len: span.len() }
    }

    /// The fewest steps that can be analysed: three years, and more than the order of the AR fit.
    pub(crate) fn shortest(&self) -> usize {
        (3 * self.period).max(4)
    }
}

impl fmt::Display for TimeAxis {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} to {}", self.label(0), self.label(self.len - 1))
    }
}
