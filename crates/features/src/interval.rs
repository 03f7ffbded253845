//! Linear trends with intervals that allow for persistence.

use statrs::distribution::{ContinuousCDF, StudentsT};

use crate::axis::TimeAxis;
use crate::least_squares::{Line, difference, dot, mean};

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
        let annual_mean = |year| match series.get(year) {
            Some::<&[f64]>(values) if values.len() == axis.period() => mean(values),
            _ => f64::NAN,
        };
        Self::fit(axis.years().map(annual_mean))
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

    fn fit(by_year: impl Iterator<Item = f64>) -> Option<Self> {
        let known = by_year.enumerate().filter(|(_, value)| value.is_finite());
        let (times, mut values): (Vec<f64>, Vec<f64>) =
            known.map(|(year, value)| (year as f64, value)).unzip();
        if times.len() < 3 {
            return None;
        }
        let n = times.len() as f64;
        let unit = values.iter().fold(f64::MIN_POSITIVE, |largest, value| value.abs().max(largest));
        for value in &mut values {
            *value /= unit;
        }
        let line = Line::fit(&times, &values);
        let residuals = line.residuals(&times, &values);
        let squares = dot(&residuals, &residuals).max(f64::MIN_POSITIVE);

        let adjacent: Vec<f64> = (1..times.len())
            .filter(|&i| times[i] == times[i - 1] + 1.0)
            .map(|i| residuals[i] * residuals[i - 1])
            .collect();
        let r = adjacent.iter().sum::<f64>() / squares * (n - 1.0) / adjacent.len().max(1) as f64;
        let unbiased = if n > 4.0 { ((n * r + 2.0) / (n - 4.0)).clamp(0.0, 0.95) } else { 0.95 };
        let freedom = (n * (1.0 - unbiased) / (1.0 + unbiased)).max(3.0) - 2.0;
        let reach = StudentsT::new(0.0, 1.0, freedom).ok()?.inverse_cdf(0.975)
            * (squares / freedom / line.leverage).sqrt();
        let [per_decade, low, high] =
            [0.0, -reach, reach].map(|shift| 10.0 * (line.slope + shift) * unit);
        Some(Self { per_decade, low, high, years: times.len() })
    }
}
