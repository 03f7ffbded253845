//! Finds climate zones in weather records, and says how far to trust them.
//!
//! ```
//! use isoclime::prelude::*;
//!
//! // Twenty stations of forty years: even ones on a mild coast, odd ones inland and warming.
//! let mut values = Vec::new();
//! for station in 0..20 {
//!     let (level, swing, warming) = [(14.0, 4.0, 0.0), (17.0, 9.0, 0.3)][station % 2];
//!     values.extend((0..480).map(|month| {
//!         let (t, weather) = (month as f64, ((station * 480 + month) as f64).powi(2).sin());
//!         level + warming * t / 120.0 - swing * (t * std::f64::consts::TAU / 12.0).cos() + weather
//!     }));
//! }
//!
//! let series = SeriesSet::monthly(1971, 1, &values, 20)?; // NaN would mark a missing month
//! let zones = Zoning::new().fit(&series)?; // chooses k; `.k(3)` would fix it
//!
//! assert_eq!(zones.k(), 2);
//! assert_eq!(zones.labels()[..4], [0, 1, 0, 1]);
//! let warmest = zones.iter().last().unwrap();
//! assert!((warmest.trend_per_decade() - 0.3).abs() < 0.02);
//! assert_eq!(zones.half_record_agreement(), Some(1.0));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! This crate only gathers five others, each of which is useful alone:
//!
//! | crate | job |
//! | --- | --- |
//! | [`ssa`] | singular spectrum analysis: trend, cycles, forecasts, gaps |
//! | [`features`] | series with their ids, sites and units; the table of features; trends and breaks |
//! | [`cluster`] | k-means, k-medoids, linkages, maps and mixtures, under any metric |
//! | [`validity`] | indices, choosing k, comparing methods |
//! | [`zones`] | from features to zones, step by step; a model to store and apply; trust; shifts through time |
//!
//! None reads a file or prints. `isoclime-io` reads NetCDF and tables, `isoclime-plot` draws, and
//! `isoclime-report` writes pages. The cargo feature `serde` stores settings and results, and
//! `ndarray` converts that library's matrices.

pub use isoclime_cluster as cluster;
pub use isoclime_features as features;
pub use isoclime_ssa as ssa;
pub use isoclime_validity as validity;
pub use isoclime_zones as zones;

pub use isoclime_zones::{
    FeatureWeights, Shifting, Shifts, Stage, Zone, ZoneFit, ZoneModel, Zones, Zoning, ZoningError,
    group_by_w_correlation,
};

/// The names that most programs need.
pub mod prelude {
    pub use isoclime_cluster::{
        Agglomerative, CenterMetric, Chebyshev, Cityblock, Clusterer, Correlation, Cosine,
        Covariance, Euclidean, GaussianMixture, HkMeans, KMeans, KMedoids, Method, Metric,
        MetricName, Minkowski, Partition, Pca, Points, Precomputed, Scaling, Som, SomKMeans,
        SquaredEuclidean, StandardizedEuclidean,
    };
    pub use isoclime_features::{
        Extractor, Features, Persistence, Recipe, SeriesSet, SeriesSource, Sites, TimeAxis, Trend,
        Trending, Trends, Variable,
    };
    pub use isoclime_ssa::{Continuation, Periodogram, Sequential, Ssa};
    pub use isoclime_validity::{
        Comparison, Contingency, Gap, GapChoice, GapRule, Hopkins, Index, KSelection, Scorer,
        adjusted_rand_index, calinski_harabasz, connectivity, davies_bouldin, dunn, silhouette,
    };
    pub use isoclime_zones::{
        FeatureWeights, Shifting, Shifts, Zone, ZoneFit, ZoneModel, Zones, Zoning,
    };
}
