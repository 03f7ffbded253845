//! The settings of a zoning.

use std::sync::Arc;

use isoclime_cluster::{Clusterer, Method};
use isoclime_features::{Extractor, Recipe};
use isoclime_validity::KSelection;

use crate::weights::FeatureWeights;

/// Finds zones of like climate.
///
/// 1. The [`Extractor`] describes each series by its features.
/// 2. [Strays](isoclime_features::Features::without_strays) are left out. Each feature is
///    standardised and given its [weight](FeatureWeights), with the level at mid-period for `mu`.
///    Cells of a grid weigh by their area.
/// 3. The series are clustered, by the best k-means of 21 starts unless you say otherwise. Unless
///    you fix k, it is the largest up to 20 whose zones are [distinct](crate::ZoneFit::are_distinct),
///    or else the smallest up to 10 that explains 80% of the variance. The zones are numbered from
///    the lowest mean of the first variable to the highest.
/// 4. Each zone gets a [prototype](isoclime_features::prototypes), and series that were too
///    short to fit on are [placed](crate::ZoneFit::place).
/// 5. Each half of the record is zoned on its own, to see whether the zones come back.
///
/// [`fit`](Self::fit) takes all five steps, and [`fit_features`](Self::fit_features) only 2 and 3.
/// [`Recipe::Paper`] keeps strays, clusters `mu` itself by hkmeans without weights, takes the vote
/// of a [`KSelection`] for k, and places nothing. [`Recipe::Anomalies`] finds regions whose years go
/// up and down together, whatever their climate; it also keeps strays and places nothing.
///
/// ```
/// use isoclime_features::SeriesSet;
/// use isoclime_zones::Zoning;
///
/// // Twenty years at six stations. The odd ones are 8 degrees warmer, and gain 0.6 a decade.
/// let month = |i: usize| {
///     let (warm, t) = ((i / 240 % 2) as f64, (i % 240) as f64);
///     10.0 + warm * (8.0 + t / 200.0) + 7.0 * (t * 0.5236).sin() + 0.3 * ((i * i) as f64).sin()
/// };
/// let values: Vec<f64> = (0..6 * 240).map(month).collect();
/// let stations = SeriesSet::monthly(2001, 1, &values, 6)?;
///
/// let zones = Zoning::new().k(2).fit(&stations)?;
/// assert_eq!(zones.labels(), [0, 1, 0, 1, 0, 1]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug, Clone, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[must_use]
pub struct Zoning {
    pub(crate) extractor: Extractor,
    pub(crate) recipe: Option<Recipe>,
    pub(crate) weights: Option<FeatureWeights>,
    pub(crate) method: Option<MethodChoice>,
    pub(crate) contiguous: bool,
    pub(crate) k: Option<usize>,
    pub(crate) selection: Option<KSelection>,
    pub(crate) replicates: usize,
    pub(crate) seed: u64,
}

#[derive(Debug, Clone)]
pub(crate) enum MethodChoice {
    Named(Method),
    Own(Arc<dyn Clusterer>),
}

impl Zoning {
    /// The default settings.
    pub fn new() -> Self {
        Self::default()
    }

    /// Fixes the number of zones.
    pub fn k(mut self, k: usize) -> Self {
        self.k = Some(k);
        self
    }

    /// The range to choose k from if it is not fixed, and the settings of the evidence for it.
    pub fn selection(mut self, selection: KSelection) -> Self {
        self.selection = Some(selection);
        self
    }

    /// The settings of the features: the period, the coverage and so on. A [`recipe`](Self::recipe)
    /// given here overrides its own, in whichever order they come.
    pub fn extractor(mut self, extractor: Extractor) -> Self {
        self.extractor = extractor;
        self
    }

    /// The recipe, which also sets the default weights of features and of series.
    pub fn recipe(mut self, recipe: Recipe) -> Self {
        self.recipe = Some(recipe);
        self
    }

    /// Overrides the recipe's weights of the features.
    pub fn feature_weights(mut self, weights: FeatureWeights) -> Self {
        self.weights = Some(weights);
        self
    }

    /// A built-in clustering method, with its default settings and this zoning's seed.
    pub fn method(mut self, method: Method) -> Self {
        self.method = Some(MethodChoice::Named(method));
        self
    }

    /// Any clustering method. Its own k is ignored. Unlike one that is [named](Self::method), it
    /// keeps these settings from being stored; the [model](crate::ZoneModel) always can be.
    pub fn clusterer(mut self, clusterer: impl Clusterer + 'static) -> Self {
        self.method = Some(MethodChoice::Own(Arc::new(clusterer)));
        self
    }

    /// Makes each zone one connected piece, by Ward's linkage among
    /// [neighbours](isoclime_features::Sites::neighbors) in place of the method. The series must
    /// have sites.
    pub fn contiguous(mut self, contiguous: bool) -> Self {
        self.contiguous = contiguous;
        self
    }

    /// Measures [stability](crate::Zones::stability) on this many resampled records, each of which
    /// takes about as long as the zoning itself. 50 is enough; the default is none.
    pub fn stability(mut self, replicates: usize) -> Self {
        self.replicates = replicates;
        self
    }

    /// The seed of a named method, the samples, Hopkins and the resampling, and of a
    /// [selection](Self::selection) that has none of its own. The default is 0.
    pub fn seed(mut self, seed: u64) -> Self {
        self.seed = seed;
        self
    }
}
