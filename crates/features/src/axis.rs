//! The time axis that all series of a source share.

use std::fmt;
use std::ops::{Range, RangeInclusive};

use crate::error::{FeatureError, Result, require_setting};
use crate::seasonal::Months;
use crate::units::DAYS_A_YEAR;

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
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(into = "Stored", try_from = "Stored"))]
pub struct TimeAxis {
    year: i32,
    /// The steps of the first year that come before the first value.
    pub(crate) offset: usize,
    period: usize,
    len: usize,
    /// Where the steps are only some months of each year: a bit for each, January's the lowest.
    some_months: Option<u16>,
    /// Where each step is a year's value for some months: those.
    season: Option<Months>,
}

const DAYS_THROUGH: [usize; 13] = [0, 31, 59, 90, 120, 151, 181, 212, 243, 273, 304, 334, 365];

fn months_in(bits: u16) -> impl Iterator<Item = usize> {
    (1..=12).filter(move |month| bits & (1 << (month - 1)) != 0)
}

impl TimeAxis {
    /// `len` steps from `step` of `year`, with `period` steps to a year. Steps count from 1, as
    /// months do.
    ///
    /// ```
    /// use isoclime_features::TimeAxis;
    ///
    /// assert_eq!(TimeAxis::new(1991, 1, 1, 30)?.to_string(), "1991 to 2020");
    /// assert!(TimeAxis::new(1991, 13, 12, 30).is_err());
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// If `period` is outside 1 to 100,000, `step` is outside 1 to `period`, or `len` is outside
    /// 1 to a billion.
    pub fn new(year: i32, step: usize, period: usize, len: usize) -> Result<Self> {
        let valid = (1..=100_000).contains(&period);
        require_setting(valid, "the period", period as f64, "from 1 to 100,000")?;
        let valid = (1..=period).contains(&step);
        require_setting(valid, "the first step", step as f64, "from 1 to the period")?;
        let valid = (1..=1_000_000_000).contains(&len);
        require_setting(valid, "the length", len as f64, "from 1 to a billion")?;
        let valid = year.unsigned_abs() <= 1_000_000_000;
        require_setting(valid, "the year", year.into(), "within a billion of 0")?;
        Ok(Self { year, offset: step - 1, period, len, some_months: None, season: None })
    }

    /// `len` steps from `month` of `year`, in a record that holds the same `months` of every year
    /// and no others, as that of a monsoon does. Its period is the number of those months.
    ///
    /// ```
    /// let monsoon = isoclime_features::TimeAxis::of_months(1991, 8, &[6, 7, 8, 9], 3)?;
    /// assert_eq!((monsoon.period(), monsoon.to_string().as_str()), (4, "1991-08 to 1992-06"));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// If one of `months` is outside 1 to 12, `month` is not among them, or as [`new`](Self::new).
    pub fn of_months(year: i32, month: usize, months: &[usize], len: usize) -> Result<Self> {
        let mut bits = 0_u16;
        for &month in months {
            require_setting((1..=12).contains(&month), "a month", month as f64, "from 1 to 12")?;
            bits |= 1 << (month - 1);
        }
        let valid = months.contains(&month);
        require_setting(valid, "the first month", month as f64, "one of the months")?;
        let step = months_in(bits).take_while(|&own| own <= month).count();
        let period = months_in(bits).count();
        let some_months = (period < 12).then_some(bits);
        Ok(Self { some_months, ..Self::new(year, step, period, len)? })
    }

    /// `len` years from `year`, each with one value that stands for some months, as a
    /// [`Seasonal`](crate::Seasonal) source has.
    ///
    /// ```
    /// use isoclime_features::{Months, TimeAxis};
    ///
    /// let summers = TimeAxis::of_season(1991, Months::new(6, 8)?, 30)?;
    /// assert_eq!(summers.to_string(), "1991 to 2020 (Jun to Aug)");
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// As [`new`](Self::new).
    pub fn of_season(year: i32, months: Months, len: usize) -> Result<Self> {
        Ok(Self { season: Some(months), ..Self::new(year, 1, 1, len)? })
    }

    /// The months that each value stands for, on an axis [of a season](Self::of_season).
    pub fn season(&self) -> Option<Months> {
        self.season
    }

    /// False if it holds only some months of each year, or a value for some.
    #[doc(hidden)]
    pub fn is_of_whole_years(&self) -> bool {
        !self.has_some_months() && self.season.is_none_or(|months| months.iter().len() == 12)
    }

    /// The calendar years of the first step and the last.
    pub fn year_range(&self) -> RangeInclusive<i32> {
        self.year..=self.date(self.len - 1).0
    }

    /// The days and the months that a step of the year lasts, counted from 0.
    pub(crate) fn length_of_step(&self, step: usize) -> (f64, f64) {
        let days_in = |month: usize| {
            let leap = if month == 2 { DAYS_A_YEAR.fract() } else { 0.0 };
            (DAYS_THROUGH[month] - DAYS_THROUGH[month - 1]) as f64 + leap
        };
        let period = self.period as f64;
        match (self.season, self.months()) {
            (Some(season), _) => (season.iter().map(days_in).sum(), season.iter().len() as f64),
            (None, Some(months)) => (days_in(months[step]), 1.0),
            _ if [360, 365].contains(&self.period) => (1.0, 12.0 / period),
            _ => (DAYS_A_YEAR / period, 12.0 / period),
        }
    }

    /// The month of each step of the year, from 1, if the steps are months.
    ///
    /// ```
    /// use isoclime_features::TimeAxis;
    ///
    /// assert_eq!(TimeAxis::of_months(1991, 12, &[12, 1, 2], 90)?.months(), Some(vec![1, 2, 12]));
    /// assert_eq!(TimeAxis::new(1991, 1, 4, 120)?.months(), None);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn months(&self) -> Option<Vec<usize>> {
        let bits = self.some_months.or((self.period == 12).then_some(u16::MAX))?;
        Some(months_in(bits).collect())
    }

    /// Whether the steps are only some months of each year.
    pub(crate) fn has_some_months(&self) -> bool {
        self.some_months.is_some()
    }

    /// A position's year, its part of that year, and the number of such parts in a whole year.
    fn part_of_year(&self, index: usize) -> (i32, usize, usize) {
        let (year, step) = self.date(index);
        match self.some_months.and_then(|bits| months_in(bits).nth(step - 1)) {
            Some(month) => (year, month, 12),
            None => (year, step, self.period),
        }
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
    ///
    /// ```
    /// let axis = isoclime_features::TimeAxis::new(1931, 3, 4, 8)?;
    /// assert_eq!(axis.date(2), (1932, 1));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn date(&self, index: usize) -> (i32, usize) {
        let steps = self.offset + index;
        (self.year + (steps / self.period) as i32, steps % self.period + 1)
    }

    /// A position as text: `1931-01` for months, `1931` for years, and otherwise `1931:7`.
    ///
    /// ```
    /// let axis = isoclime_features::TimeAxis::new(1931, 3, 4, 8)?;
    /// assert_eq!(axis.label(1), "1931:4");
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn label(&self, index: usize) -> String {
        match self.part_of_year(index) {
            (year, _, 1) => format!("{year:04}"),
            (year, month, 12) => format!("{year:04}-{month:02}"),
            (year, step, _) => format!("{year:04}:{step}"),
        }
    }

    /// The middle of a step, in years: 1931.04 for January 1931.
    pub fn decimal_year(&self, index: usize) -> f64 {
        let (year, part, parts) = self.part_of_year(index);
        f64::from(year) + (part as f64 - 0.5) / parts as f64
    }

    /// The time t of a position, which is 1 at the first step of the first year.
    pub(crate) fn time(&self, position: usize) -> usize {
        self.offset + position + 1
    }

    /// The steps of a year, counted from 1, that a month from 1 to 12 falls in.
    pub(crate) fn steps_of_month(&self, month: usize) -> Range<usize> {
        // A period that starts or ends inside a season, or on its far side, does not hold it.
        if let Some([first, last]) = self.season.map(<[usize; 2]>::from) {
            let first = if first > last { 1 } else { first };
            return 1 + usize::from(month > first)..1 + usize::from(month >= last);
        }
        if let Some(bits) = self.some_months {
            let steps_before = |month: usize| months_in(bits).filter(|&own| own < month).count();
            return steps_before(month) + 1..steps_before(month + 1) + 1;
        }
        if self.period == 365 {
            return DAYS_THROUGH[month - 1] + 1..DAYS_THROUGH[month] + 1;
        }
        let first = (month - 1) * self.period / 12 + 1;
        first..(month * self.period / 12).max(first) + 1
    }

    /// Whether this axis has the steps of another, and starts and ends no further in.
    ///
    /// ```
    /// use isoclime_features::TimeAxis;
    ///
    /// let (century, decade) = (TimeAxis::new(1901, 1, 1, 100)?, TimeAxis::new(1991, 1, 1, 10)?);
    /// assert!(century.covers(decade) && !decade.covers(century));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn covers(&self, other: Self) -> bool {
        let end = |axis: &Self| axis.date(axis.len - 1);
        self.has_steps_of(other) && self.date(0) <= other.date(0) && end(self) >= end(&other)
    }

    fn has_steps_of(&self, other: Self) -> bool {
        self.period == other.period
            && self.some_months == other.some_months
            && self.season == other.season
    }

    /// The part that this axis shares with another of the same steps, if there is any.
    ///
    /// ```
    /// use isoclime_features::TimeAxis;
    ///
    /// let shared = TimeAxis::new(1961, 1, 1, 30)?.overlap(TimeAxis::new(1981, 1, 1, 30)?);
    /// assert_eq!(shared.unwrap().to_string(), "1981 to 1990");
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn overlap(&self, other: Self) -> Option<Self> {
        let (first_year, first_step) = other.date(0);
        let (last_year, last_step) = other.date(other.len - 1);
        let span =
            self.steps_before(first_year, first_step)..self.steps_before(last_year, last_step + 1);
        (self.has_steps_of(other) && !span.is_empty()).then(|| self.slice(span))
    }

    /// The positions from the start of one month of a year to the end of another, with their axis.
    #[doc(hidden)]
    pub fn between(&self, first: (i32, usize), last: (i32, usize)) -> Result<(Range<usize>, Self)> {
        for (_, month) in [first, last] {
            require_setting((1..=12).contains(&month), "the month", month as f64, "from 1 to 12")?;
        }
        let start = self.steps_before(first.0, self.steps_of_month(first.1).start);
        let span = start..self.steps_before(last.0, self.steps_of_month(last.1).end);
        if span.is_empty() {
            return Err(FeatureError::EmptySpan { span: self.to_string() });
        }
        Ok((span.clone(), self.slice(span)))
    }

    /// The positions that lie in some calendar years.
    #[doc(hidden)]
    pub fn positions_in(&self, years: &RangeInclusive<i32>) -> Range<usize> {
        self.steps_before(*years.start(), 1)..self.steps_before(*years.end(), self.period + 1)
    }

    /// How many steps lie before a date, which may be outside the axis.
    pub(crate) fn steps_before(&self, year: i32, step: usize) -> usize {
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
        Self { year, offset: step - 1, len: span.len(), ..*self }
    }

    /// The fewest steps that can be analysed: three years, and more than the order of the AR fit.
    pub(crate) fn shortest(&self) -> usize {
        (3 * self.period).max(4)
    }

    /// Checks that `len` steps of this axis can be analysed.
    pub(crate) fn require_enough(&self, len: usize) -> Result<()> {
        if len >= self.shortest() {
            return Ok(());
        }
        Err(FeatureError::TooShort { span: self.to_string(), len, needed: self.shortest() })
    }
}

impl fmt::Display for TimeAxis {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} to {}", self.label(0), self.label(self.len - 1))?;
        self.season.map_or(Ok(()), |months| write!(f, " ({months})"))
    }
}

/// The arguments of [`TimeAxis::new`].
#[cfg(feature = "serde")]
#[derive(serde::Serialize, serde::Deserialize)]
struct Stored {
    year: i32,
    step: usize,
    period: usize,
    len: usize,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    months: Option<Vec<usize>>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    season: Option<Months>,
}

#[cfg(feature = "serde")]
impl From<TimeAxis> for Stored {
    fn from(TimeAxis { year, offset, period, len, some_months, season }: TimeAxis) -> Self {
        let months = some_months.map(|bits| months_in(bits).collect());
        Self { year, step: offset + 1, period, len, months, season }
    }
}

#[cfg(feature = "serde")]
impl TryFrom<Stored> for TimeAxis {
    type Error = FeatureError;

    fn try_from(Stored { year, step, period, len, months, season }: Stored) -> Result<Self> {
        let even = Self::new(year, step, period, len)?;
        if let Some(season) = season {
            let valid = period == 1 && months.is_none();
            require_setting(valid, "the period", period as f64, "1 where the steps are seasons")?;
            return Self::of_season(year, season, len);
        }
        let Some(months) = months else { return Ok(even) };
        let valid = months.len() == period && months.is_sorted_by(|a, b| a < b);
        require_setting(valid, "the period", period as f64, "the number of months, in order")?;
        Self::of_months(year, months[step - 1], &months, len)
    }
}
