//! One series described in full.

use crate::analysis::{Analysis, Components};
use crate::axis::TimeAxis;
use crate::feature::Feature;
use crate::interval::Trend;
use crate::least_squares::difference;
use crate::normals::normals;
use crate::recipe::Recipe;

/// A series with its parts, features, normals and trends, from
/// [`Extractor::profile`](crate::Extractor::profile).
///
/// ```
/// use isoclime_features::{Extractor, TimeAxis};
///
/// // Thirty years that peak in July, and warm by 0.3 a decade.
/// let season = |t: f64| -8.0 * (t * std::f64::consts::TAU / 12.0).cos();
/// let series: Vec<f64> = (0..360).map(f64::from).map(|t| 12.0 + t / 400.0 + season(t)).collect();
/// let profile = Extractor::new().profile(TimeAxis::new(1991, 1, 12, 360)?, &series, 0)?;
/// assert!(profile.trend.is_some_and(|trend| trend.years == 30 && trend.is_significant()));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug, Clone, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct Profile {
    /// The time axis.
    pub axis: TimeAxis,
    /// The series, with NaN in its gaps.
    #[cfg_attr(feature = "serde", serde(with = "crate::missing"))]
    pub series: Vec<f64>,
    /// Its trend, season and residual.
    pub components: Components,
    /// Its features, as in a row of [`Features`](crate::Features), but never of square roots.
    pub features: Vec<f64>,
    /// The mean of each step of the year, January first.
    #[cfg_attr(feature = "serde", serde(with = "crate::missing"))]
    pub normals: Vec<f64>,
    /// The trend of the annual means, if three years are complete.
    pub trend: Option<Trend>,
    /// The trend of each step of the year.
    pub step_trends: Vec<Option<Trend>>,
    /// For a group of stations, how far their scatter alone makes each interval reach: that of the
    /// year, and then those of its steps.
    pub(crate) scatter: Vec<f64>,
}

impl Profile {
    pub(crate) fn new(recipe: Recipe, axis: TimeAxis, series: &[f64], analysis: &Analysis) -> Self {
        let values = analysis.description.values;
        Self {
            axis,
            series: series.to_vec(),
            components: analysis.components(axis.len()),
            features: Feature::of(recipe, axis.period()).map(|feature| values[feature]).collect(),
            normals: normals(axis, series),
            trend: Trend::of_annual_means(axis, series),
            step_trends: (1..=axis.period())
                .map(|step| Trend::of_step(axis, series, step))
                .collect(),
            scatter: Vec::new(),
        }
    }

    pub(crate) fn widen(&mut self, scatter: Vec<f64>) {
        let trends = std::iter::once(&mut self.trend).chain(&mut self.step_trends);
        for (trend, &reach) in trends.zip(&scatter) {
            *trend = trend.map(|trend| trend.reaching(reach));
        }
        self.scatter = scatter;
    }

    /// How much faster it rises than `other`, over the year or in one `step` of it, counted from 1.
    /// Weather that both share cancels. Between zones of stations the interval is also as wide as
    /// the scatter between their stations demands.
    ///
    /// ```
    /// use isoclime_features::{Extractor, TimeAxis};
    ///
    /// let axis = TimeAxis::new(1991, 1, 12, 360)?;
    /// let steady: Vec<f64> = (0..360).map(|t| f64::from(t * t).sin()).collect();
    /// let warming: Vec<f64> = steady.iter().zip(0..).map(|(own, t)| own + f64::from(t) / 400.0).collect();
    /// let [steady, warming] = [steady, warming].map(|own| Extractor::new().profile(axis, &own, 0));
    /// let in_july = warming?.trend_difference(&steady?, Some(7)).unwrap();
    /// assert!(in_july.is_significant() && (in_july.per_decade - 0.3).abs() < 1e-9);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn trend_difference(&self, other: &Self, step: Option<usize>) -> Option<Trend> {
        let in_time = match step {
            Some(step) => {
                Trend::of_step(self.axis, &difference(&self.series, &other.series), step)?
            }
            None => Trend::of_difference(self.axis, &self.series, &other.series)?,
        };
        let reach = |own: &Self| own.scatter.get(step.unwrap_or(0)).copied().unwrap_or(0.0);
        Some(in_time.reaching(reach(self).hypot(reach(other))))
    }

    /// One of the features by name, such as `"c1"`, if this period has it.
    ///
    /// ```
    /// # use isoclime_features::{Extractor, TimeAxis};
    /// # let season = |t: f64| -8.0 * (t * std::f64::consts::TAU / 12.0).cos();
    /// # let series: Vec<f64> = (0..360).map(f64::from).map(|t| 12.0 + t / 400.0 + season(t)).collect();
    /// # let profile = Extractor::new().profile(TimeAxis::new(1991, 1, 12, 360)?, &series, 0)?;
    /// // `profile` is of 12 degrees, a swing of 8 that peaks in July, and 0.3 more a decade.
    /// assert!((profile.feature("beta").unwrap() * 120.0 - 0.3).abs() < 0.01);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn feature(&self, name: &str) -> Option<f64> {
        self.named_features().find(|(own, _)| *own == name).map(|(_, value)| value)
    }

    /// The features with their names.
    pub fn named_features(&self) -> impl Iterator<Item = (&'static str, f64)> {
        Feature::of(Recipe::Standard, self.axis.period())
            .map(Feature::name)
            .zip(self.features.iter().copied())
    }

    /// The mean of the normals.
    ///
    /// ```
    /// # use isoclime_features::{Extractor, TimeAxis};
    /// # let season = |t: f64| -8.0 * (t * std::f64::consts::TAU / 12.0).cos();
    /// # let series: Vec<f64> = (0..360).map(f64::from).map(|t| 12.0 + t / 400.0 + season(t)).collect();
    /// # let profile = Extractor::new().profile(TimeAxis::new(1991, 1, 12, 360)?, &series, 0)?;
    /// // `profile` is of 12 degrees, a swing of 8 that peaks in July, and 0.3 more a decade.
    /// assert!((profile.mean() - 12.45).abs() < 0.01);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn mean(&self) -> f64 {
        self.normals.iter().map(|normal| normal / self.normals.len() as f64).sum()
    }

    /// The highest normal minus the lowest.
    ///
    /// ```
    /// # use isoclime_features::{Extractor, TimeAxis};
    /// # let season = |t: f64| -8.0 * (t * std::f64::consts::TAU / 12.0).cos();
    /// # let series: Vec<f64> = (0..360).map(f64::from).map(|t| 12.0 + t / 400.0 + season(t)).collect();
    /// # let profile = Extractor::new().profile(TimeAxis::new(1991, 1, 12, 360)?, &series, 0)?;
    /// // `profile` is of 12 degrees, a swing of 8 that peaks in July, and 0.3 more a decade.
    /// assert!((profile.annual_range() - 16.0).abs() < 0.02);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn annual_range(&self) -> f64 {
        self.highest_normal() - self.normals.iter().copied().fold(f64::INFINITY, f64::min)
    }

    fn highest_normal(&self) -> f64 {
        self.normals.iter().copied().fold(f64::NEG_INFINITY, f64::max)
    }

    /// The step (month) with the highest normal, counted from 1.
    ///
    /// ```
    /// # use isoclime_features::{Extractor, TimeAxis};
    /// # let season = |t: f64| -8.0 * (t * std::f64::consts::TAU / 12.0).cos();
    /// # let series: Vec<f64> = (0..360).map(f64::from).map(|t| 12.0 + t / 400.0 + season(t)).collect();
    /// # let profile = Extractor::new().profile(TimeAxis::new(1991, 1, 12, 360)?, &series, 0)?;
    /// // `profile` is of 12 degrees, a swing of 8 that peaks in July, and 0.3 more a decade.
    /// assert_eq!(profile.peak_step(), 7);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn peak_step(&self) -> usize {
        let highest = self.highest_normal();
        1 + self.normals.iter().position(|&normal| normal == highest).unwrap_or(0)
    }

    /// The change in ten years: that of [`trend`](Self::trend), or failing that ten years of `beta`.
    ///
    /// ```
    /// # use isoclime_features::{Extractor, TimeAxis};
    /// # let season = |t: f64| -8.0 * (t * std::f64::consts::TAU / 12.0).cos();
    /// # let series: Vec<f64> = (0..360).map(f64::from).map(|t| 12.0 + t / 400.0 + season(t)).collect();
    /// # let profile = Extractor::new().profile(TimeAxis::new(1991, 1, 12, 360)?, &series, 0)?;
    /// // `profile` is of 12 degrees, a swing of 8 that peaks in July, and 0.3 more a decade.
    /// assert!((profile.trend_per_decade() - 0.3).abs() < 1e-9);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn trend_per_decade(&self) -> f64 {
        let beta = self.feature(Feature::Beta.name()).unwrap_or(f64::NAN);
        self.trend.map_or(beta * 10.0 * self.axis.period() as f64, |trend| trend.per_decade)
    }
}
