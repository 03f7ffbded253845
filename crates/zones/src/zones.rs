//! Zones with their climates, and how far to trust them.

use std::ops::ControlFlow;

use isoclime_cluster::Points;
use isoclime_features::{Break, Covariation, Features, SeriesSource, Signal, Trend};
use isoclime_validity::{KChoice, Stability};

use crate::classification::Classification;
use crate::error::Result;
use crate::fit::ZoneFit;
use crate::model::ZoneModel;
use crate::placing::Placed;
use crate::progress::{Stage, report, silent};
use crate::zone::Zone;

/// Zones with their climates, the evidence for them, and what was left out: a [`ZoneFit`] after its
/// further steps. Zones count from 0, the coldest.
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
/// let means: Vec<f64> = zones.iter().map(|zone| zone.profile().mean().round()).collect();
/// assert_eq!(means, [10.0, 19.0]);
/// assert_eq!(zones.half_record_agreement(), Some(1.0));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug, Clone)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
pub struct Zones {
    pub(crate) fit: ZoneFit,
    pub(crate) zones: Vec<Zone>,
    pub(crate) placed: Vec<Placed>,
    pub(crate) agreement: Option<f64>,
    pub(crate) stability: Option<Stability>,
    pub(crate) classifications: Vec<Classification>,
    pub(crate) breaks: Vec<Break>,
    pub(crate) covariation: Option<Covariation>,
}

/// How much faster a variable rises in one zone than in a zone before it.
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
/// let difference = zones.trend_differences().next().unwrap();
/// assert!((difference.zone, difference.minus) == (1, 0) && difference.trend.low > 0.0);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug, Clone, Copy, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct TrendDifference {
    /// The later zone.
    pub zone: usize,
    /// The zone whose prototype is taken from its own.
    pub minus: usize,
    /// The trend of that difference.
    pub trend: Trend,
}

impl ZoneFit {
    /// Adds the [profiles](Self::profiles), the [placed](Self::place) series, the [breaks](Break), the
    /// [agreement](Self::measure_agreement), and the
    /// [stability](Self::measure_stability) if the zoning [asked for it](crate::Zoning::stability).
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
    /// assert_eq!(fit.describe(&stations)?.half_record_agreement(), Some(1.0));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// As those four.
    pub fn describe(self, source: &dyn SeriesSource) -> Result<Zones> {
        self.describe_with_progress(source, silent)
    }

    /// As [`describe`](Self::describe), with the `progress` of
    /// [`Zoning::fit_with_progress`](crate::Zoning::fit_with_progress).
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
    /// let impatient = |stage, _done, _total| match stage {
    ///     isoclime_zones::Stage::Halves => std::ops::ControlFlow::Break(()),
    ///     _ => std::ops::ControlFlow::Continue(()),
    /// };
    /// let fit = Zoning::new().k(2).fit_features(&Extractor::new().extract(&stations)?)?;
    /// assert!(fit.describe_with_progress(&stations, impatient).is_err());
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// As [`describe`](Self::describe), or if `progress` breaks.
    pub fn describe_with_progress(
        self,
        source: &dyn SeriesSource,
        progress: impl Fn(Stage, usize, usize) -> ControlFlow<()> + Sync,
    ) -> Result<Zones> {
        report(&progress, Stage::Prototypes, 0, 1)?;
        let zones = self.profiles(source)?;
        let placed = self.place(source)?;
        let mut breaks = Break::find(&self.usable(source)?)?;
        for found in &mut breaks {
            found.series = self.features.series_numbers()[found.series];
        }
        let covariation =
            self.features.modes().map(|_| Covariation::of(&self.features, source, &self.labels));
        let covariation = covariation.transpose()?;
        report(&progress, Stage::Halves, 0, 1)?;
        let agreement = self.measure_agreement(source)?;
        let stability = match self.zoning.replicates {
            0 => None,
            replicates => Some(self.resample(source, replicates, &progress)?),
        };
        Ok(Zones {
            fit: self,
            zones,
            placed,
            agreement,
            stability,
            classifications: Vec::new(),
            breaks,
            covariation,
        })
    }
}

macro_rules! as_in_the_fit {
    ($($name:ident -> $result:ty),* $(,)?) => {$(
        #[doc = concat!("As [`ZoneFit::", stringify!($name), "`].")]
        pub fn $name(&self) -> $result {
            self.fit.$name()
        }
    )*};
}

impl Zones {
    /// A zone whose [stability](Self::stability) is above this is firm.
    pub const FIRM: f64 = 0.85;

    as_in_the_fit! {
        model -> &ZoneModel,
        k -> usize,
        labels -> &[usize],
        labels_by_series -> Vec<Option<usize>>,
        features -> &Features,
        points -> &Points<'static>,
        feature_weights -> &[f64],
        constant_features -> Vec<usize>,
        signals -> &[Signal],
        feature_shares -> Vec<f64>,
        exceeds_noise -> bool,
        are_distinct -> bool,
        hopkins -> f64,
        k_choice -> Option<&KChoice>,
        seed -> u64,
    }

    /// What came from the features alone.
    pub fn fit(&self) -> &ZoneFit {
        &self.fit
    }

    /// The zones in order.
    pub fn iter(&self) -> std::slice::Iter<'_, Zone> {
        self.zones.iter()
    }

    /// One zone.
    pub fn get(&self, zone: usize) -> Option<&Zone> {
        self.zones.get(zone)
    }

    /// The series that were too short to fit on and were [placed](ZoneFit::place) afterwards, by
    /// their numbers. They count in no size, prototype or label.
    pub fn placed(&self) -> &[Placed] {
        &self.placed
    }

    /// The correlations within and between zones of [anomalies](isoclime_features::Recipe::Anomalies).
    pub fn covariation(&self) -> Option<&Covariation> {
        self.covariation.as_ref()
    }

    /// The steps in the fitted stations within the period. The trends are not adjusted for them.
    pub fn breaks(&self) -> &[Break] {
        &self.breaks
    }

    /// The zone of every series of the source, fitted or [placed](Self::placed).
    pub fn labels_with_placed(&self) -> Vec<Option<usize>> {
        let mut labels = self.labels_by_series();
        for placed in &self.placed {
            labels[placed.series] = Some(placed.zone);
        }
        labels
    }

    /// What [`ZoneFit::measure_agreement`] found. [`Agreement`](crate::Agreement) says how to read it.
    pub fn half_record_agreement(&self) -> Option<f64> {
        self.agreement
    }

    /// Each zone's stability and each series' confidence, if they were
    /// [asked for](crate::Zoning::stability).
    pub fn stability(&self) -> Option<&Stability> {
        self.stability.as_ref()
    }

    /// Each zone's [trend against](Zone::trend_difference) each zone before it.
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
    /// assert_eq!(Zoning::new().k(4).fit(&stations)?.trend_differences().count(), 6);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn trend_differences(&self) -> impl Iterator<Item = TrendDifference> {
        self.trend_differences_in(0)
    }

    /// As [`trend_differences`](Self::trend_differences), in any variable, counted from 0.
    pub fn trend_differences_in(&self, variable: usize) -> impl Iterator<Item = TrendDifference> {
        let profile = move |zone: usize| self.zones[zone].profiles.get(variable);
        let pairs = (0..self.k()).flat_map(|zone| (0..zone).map(move |minus| (zone, minus)));
        pairs.filter_map(move |(zone, minus)| {
            let trend = profile(zone)?.trend_difference(profile(minus)?, None)?;
            Some(TrendDifference { zone, minus, trend })
        })
    }

    /// The zone of each of some new series, or `None` if it has no analogue or cannot be used: the
    /// short form of [`ZoneModel::assign`] over its default period.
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
    /// assert_eq!(zones.predict(&stations)?, zones.labels_by_series());
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// As [`ZoneModel::assign`].
    pub fn predict(&self, source: &dyn SeriesSource) -> Result<Vec<Option<usize>>> {
        Ok(self.model().assign(source, ..)?.zones_by_series())
    }
}

impl<'a> IntoIterator for &'a Zones {
    type Item = &'a Zone;
    type IntoIter = std::slice::Iter<'a, Zone>;

    fn into_iter(self) -> Self::IntoIter {
        self.iter()
    }
}
