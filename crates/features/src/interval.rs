//! Linear trends with intervals that allow for persistence.

use crate::axis::TimeAxis;
use crate::least_squares::{Line, difference, dot, largest, mean};
use crate::student;

/// A linear trend through one value a year, with a 95% interval.
///
/// With r the lag-1 correlation of the n residuals, r' = (n r + 2) / (n - 4) is kept within 0 to
/// 0.95, and max(3, n (1 - r') / (1 + r')) - 2 degrees of freedom go into both the variance and
/// Student's t. That covers 90 to 98% on red noise. It does not allow for multidecadal swings.
///
/// ```
/// use isoclime_features::{TimeAxis, Trend};
///
/// let series: Vec<f64> = (0..40).map(|year| 0.02 * year as f64 + 0.1 * (year % 2) as f64).collect();
/// let trend = Trend::of_annual_means(TimeAxis::new(1971, 1, 1, 40)?, &series).unwrap();
/// assert!(trend.low < 0.2 && 0.2 < trend.high && trend.is_significant());
/// # Ok::<(), isoclime_features::FeatureError>(())
/// ```
#[derive(Debug, Clone, Copy, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Trend {
    /// The change in ten years.
    pub per_decade: f64,
    /// The lower end of the interval.
    pub low: f64,
    /// The upper end of the interval.
    pub high: f64,
    /// The number of years behind it.
    pub years: usize,
}

impl Trend {
    /// A trend of fewer years than this says little about climate.
    pub const CLIMATE_YEARS: usize = 30;

    /// The trend of the means of complete calendar years, if there are three or more.
    ///
    /// ```
    /// use isoclime_features::{TimeAxis, Trend};
    ///
    /// // Only the first half of each year warms.
    /// let axis = TimeAxis::new(2001, 1, 2, 8)?;
    /// let series = [0.0, 5.0, 1.0, 5.0, 2.0, 5.0, 3.0, 5.0];
    /// assert!((Trend::of_annual_means(axis, &series).unwrap().per_decade - 5.0).abs() < 1e-12);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn of_annual_means(axis: TimeAxis, series: &[f64]) -> Option<Self> {
        Self::fit(annual_means(axis, series))
    }

    /// The trend of one step (month) of the year, counted from 1, if it has three or more values.
    ///
    /// ```
    /// use isoclime_features::{TimeAxis, Trend};
    ///
    /// // Only the first half of each year warms.
    /// let axis = TimeAxis::new(2001, 1, 2, 8)?;
    /// let series = [0.0, 5.0, 1.0, 5.0, 2.0, 5.0, 3.0, 5.0];
    /// assert!((Trend::of_step(axis, &series, 1).unwrap().per_decade - 10.0).abs() < 1e-12);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn of_step(axis: TimeAxis, series: &[f64], step: usize) -> Option<Self> {
        let step = step.checked_sub(1).filter(|&step| step < axis.period())?;
        Self::fit(axis.positions_of(step).filter_map(|i| series.get(i).copied()))
    }

    /// The trend of `first` minus `second`. Weather that both share cancels, so the interval is
    /// much tighter than either one's own.
    ///
    /// ```
    /// use isoclime_features::{TimeAxis, Trend};
    ///
    /// let axis = TimeAxis::new(2001, 1, 1, 4)?;
    /// let faster = Trend::of_difference(axis, &[3.0, -1.0, 6.0, 3.0], &[3.0, -2.0, 4.0, 0.0]).unwrap();
    /// assert!((faster.per_decade - 10.0).abs() < 1e-12 && faster.is_significant());
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn of_difference(axis: TimeAxis, first: &[f64], second: &[f64]) -> Option<Self> {
        Self::of_annual_means(axis, &difference(first, second))
    }

    /// Whether the interval leaves out 0.
    pub fn is_significant(&self) -> bool {
        self.low > 0.0 || self.high < 0.0
    }

    /// The same trend in a unit that is this many times smaller.
    #[doc(hidden)]
    #[must_use]
    pub fn times(self, factor: f64) -> Self {
        let [per_decade, low, high] =
            [self.per_decade, self.low, self.high].map(|own| own * factor);
        Self { per_decade, low, high, ..self }
    }

    /// The same trend with an interval that reaches at least this far to each side.
    pub(crate) fn reaching(self, reach: f64) -> Self {
        let low = self.low.min(self.per_decade - reach);
        Self { low, high: self.high.max(self.per_decade + reach), ..self }
    }

    fn fit(by_year: impl Iterator<Item = f64>) -> Option<Self> {
        let (times, values) = known_years(by_year);
        Some(Self::with_freedom(&times, &values)?.0)
    }

    /// The trend through some years, and its degrees of freedom.
    pub(crate) fn with_freedom(times: &[f64], values: &[f64]) -> Option<(Self, f64)> {
        if times.len() < 3 {
            return None;
        }
        let n = times.len() as f64;
        let unit = largest(values).max(f64::MIN_POSITIVE);
        let values: Vec<f64> = values.iter().map(|value| value / unit).collect();
        let line = Line::fit(times, &values);
        let residuals = line.residuals(times, &values);
        let squares = dot(&residuals, &residuals);

        let r = persistence(times, &residuals);
        let unbiased = if n > 4.0 { ((n * r + 2.0) / (n - 4.0)).clamp(0.0, 0.95) } else { 0.95 };
        let freedom = (n * (1.0 - unbiased) / (1.0 + unbiased)).max(3.0) - 2.0;
        let reach = student::critical(freedom) * (squares / freedom / line.leverage).sqrt();
        let [per_decade, low, high] =
            [0.0, -reach, reach].map(|shift| 10.0 * (line.slope + shift) * unit);
        Some((Self { per_decade, low, high, years: times.len() }, freedom))
    }
}

/// The mean of each calendar year of the axis; NaN unless it is complete.
pub(crate) fn annual_means(axis: TimeAxis, series: &[f64]) -> impl Iterator<Item = f64> {
    axis.years().map(move |year| match series.get(year) {
        Some(&[value]) if axis.period() == 1 => value,
        Some(values) if values.len() == axis.period() => mean(values),
        _ => f64::NAN,
    })
}

/// The positions and the values of the years that have one.
pub(crate) fn known_years(by_year: impl Iterator<Item = f64>) -> (Vec<f64>, Vec<f64>) {
    let most = by_year.size_hint().0;
    let mut known = (Vec::with_capacity(most), Vec::with_capacity(most));
    let finite = by_year.enumerate().filter(|(_, value)| value.is_finite());
    known.extend(finite.map(|(year, value)| (year as f64, value)));
    known
}

/// The correlation of residuals in years that follow one another.
pub(crate) fn persistence(times: &[f64], residuals: &[f64]) -> f64 {
    let adjacent = (1..times.len()).filter(|&i| times[i] == times[i - 1] + 1.0);
    let (sum, pairs) = adjacent
        .fold((0.0, 0_u32), |(sum, pairs), i| (sum + residuals[i] * residuals[i - 1], pairs + 1));
    let squares = dot(residuals, residuals).max(f64::MIN_POSITIVE);
    sum / squares * (times.len() - 1) as f64 / f64::from(pairs.max(1))
}
