//! The climate of each zone.

use isoclime_features::{Profile, SeriesSource, Trend, prototypes};
use isoclime_validity::Dispersion;

use crate::error::Result;
use crate::fit::ZoneFit;

/// One zone.
///
/// ```
/// # use isoclime_features::{Extractor, SeriesSet};
/// # use isoclime_zones::Zoning;
/// # let month = |i: usize| {
/// #     let (warm, t) = ((i / 240 % 2) as f64, (i % 240) as f64);
/// #     let weather = 0.3 * ((i * i) as f64).sin();
/// #     10.0 + warm * (8.0 + t / 200.0) + 7.0 * (t * 0.5236).sin() + weather
/// # };
/// # let values: Vec<f64> = (0..6 * 240).map(month).collect();
/// # let stations = SeriesSet::monthly(2001, 1, &values, 6)?;
/// // Six `stations`, 2001 to 2020. The odd ones are 8 degrees warmer and gain 0.6 a decade.
/// let zones = Zoning::new().k(2).fit(&stations)?;
/// let warm = zones.get(1).unwrap();
/// assert!(warm.size() == 3 && (warm.trend_per_decade() - 0.6).abs() < 0.05);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug, Clone, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
pub struct Zone {
    pub(crate) size: usize,
    pub(crate) share: f64,
    pub(crate) representative: usize,
    pub(crate) profiles: Vec<Profile>,
}

impl ZoneFit {
    /// Each zone with its [prototypes](prototypes), from the source of the features. For stations,
    /// each trend's interval is the wider of that from the years and that from the scatter between
    /// the stations' own trends.
    ///
    /// ```
    /// # use isoclime_features::{Extractor, SeriesSet};
    /// # use isoclime_zones::Zoning;
    /// # let month = |i: usize| {
    /// #     let (warm, t) = ((i / 240 % 2) as f64, (i % 240) as f64);
    /// #     let weather = 0.3 * ((i * i) as f64).sin();
    /// #     10.0 + warm * (8.0 + t / 200.0) + 7.0 * (t * 0.5236).sin() + weather
    /// # };
    /// # let values: Vec<f64> = (0..6 * 240).map(month).collect();
    /// # let stations = SeriesSet::monthly(2001, 1, &values, 6)?;
    /// // Six `stations`, 2001 to 2020. The odd ones are 8 degrees warmer and gain 0.6 a decade.
    /// let fit = Zoning::new().k(2).fit_features(&Extractor::new().extract(&stations)?)?;
    /// assert!((fit.profiles(&stations)?[0].profile().mean() - 10.0).abs() < 0.05);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// If the source is not that of the features, or fails.
    pub fn profiles(&self, source: &dyn SeriesSource) -> Result<Vec<Zone>> {
        let usable = self.usable(source)?;
        self.require_same_values(&usable)?;
        let axis = usable.axis();
        let is_amount = |&variable: &usize| {
            let described = self.features.variables().get(variable);
            described.map_or_else(|| source.variable(variable).amount, |own| own.amount)
        };
        let amounts: Vec<usize> = (0..source.variable_count()).filter(is_amount).collect();
        let extractor = self.features.extractor().non_negative(&amounts);
        let prototypes = prototypes(&usable, &self.labels, self.points.weights())?;
        let by_zone = prototypes.values().chunks(usable.variable_count() * axis.len());
        let representatives = Dispersion::new(&self.points, &self.labels)?.representatives();

        let profile = |(variable, series)| extractor.profile(axis, series, variable);
        let of_zone =
            |values| <[f64]>::chunks(values, axis.len()).enumerate().map(profile).collect();
        let mut profiles = by_zone.map(of_zone).collect::<std::result::Result<Vec<_>, _>>()?;
        Profile::count_scatter(&mut profiles, &usable, &self.labels)?;

        let mut zones = Vec::with_capacity(self.k());
        let centers = self.model.centers();
        for ((profiles, center), row) in profiles.into_iter().zip(centers).zip(representatives) {
            let representative = self.features.series_numbers()[row];
            zones.push(Zone { size: center.size, share: center.share, representative, profiles });
        }
        Ok(zones)
    }
}

impl Zone {
    /// The number of its series.
    pub fn size(&self) -> usize {
        self.size
    }

    /// Its share of the area where cells weigh by area, and otherwise of the series.
    pub fn share(&self) -> f64 {
        self.share
    }

    /// The source's number for the series nearest the zone's centre.
    pub fn representative(&self) -> usize {
        self.representative
    }

    /// Its prototype for the first variable, with features, normals and trends.
    pub fn profile(&self) -> &Profile {
        &self.profiles[0]
    }

    /// Its prototype for each variable.
    pub fn profiles(&self) -> &[Profile] {
        &self.profiles
    }

    /// The first variable's change in ten years. [`Profile::trend`] has the interval.
    pub fn trend_per_decade(&self) -> f64 {
        self.profile().trend_per_decade()
    }

    /// How much faster its first variable rises than in `other`, if three years are complete in both.
    /// [`Profile::trend_difference`] does the same for any variable and month.
    ///
    /// ```
    /// # use isoclime_features::{Extractor, SeriesSet};
    /// # use isoclime_zones::Zoning;
    /// # let month = |i: usize| {
    /// #     let (warm, t) = ((i / 240 % 2) as f64, (i % 240) as f64);
    /// #     let weather = 0.3 * ((i * i) as f64).sin();
    /// #     10.0 + warm * (8.0 + t / 200.0) + 7.0 * (t * 0.5236).sin() + weather
    /// # };
    /// # let values: Vec<f64> = (0..6 * 240).map(month).collect();
    /// # let stations = SeriesSet::monthly(2001, 1, &values, 6)?;
    /// // Six `stations`, 2001 to 2020. The odd ones are 8 degrees warmer and gain 0.6 a decade.
    /// let zones = Zoning::new().k(2).fit(&stations)?;
    /// let faster = zones.get(1).unwrap().trend_difference(zones.get(0).unwrap()).unwrap();
    /// assert!(faster.is_significant() && (faster.per_decade - 0.6).abs() < 0.05);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn trend_difference(&self, other: &Self) -> Option<Trend> {
        self.profile().trend_difference(other.profile(), None)
    }
}
