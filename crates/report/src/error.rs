use isoclime::cluster::ClusterError;
use isoclime::features::FeatureError;
use isoclime::ssa::SsaError;
use isoclime::validity::ValidityError;
use isoclime_plot::PlotError;

/// Why a report could not be made.
///
/// ```
/// # use isoclime::prelude::*;
/// # let weather = |i: usize| 5.0 * (i as f64 * 0.5236).sin() + ((i * i) as f64).sin();
/// # let month = |i: usize| [0.0, 1.0, 8.0, 9.0][i / 120] + weather(i);
/// # let mut values: Vec<f64> = (0..4 * 120).map(month).collect();
/// # values[50] = f64::NAN;
/// # let sites = Sites::grid(&[40.0, 41.0], &[-4.0, -3.0])?;
/// # let grid = SeriesSet::monthly(2001, 1, &values, 4)?.with_sites(sites.clone())?;
/// // `grid` has four cells from 2001 to 2010, and one gap.
/// let zones = Zoning::new().k(2).fit(&grid)?;
/// let other = SeriesSet::monthly(2001, 1, &[0.0; 120], 1)?;
/// let error = isoclime_report::Report::zones(&zones, &other).unwrap_err();
/// assert_eq!(error.to_string(), "expected 4 series, but got 1");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum ReportError {
    /// The result is not of this source, or a series could not be described.
    #[error(transparent)]
    Feature(#[from] FeatureError),
    /// A figure could not be drawn.
    #[error(transparent)]
    Plot(#[from] PlotError),
    /// A tree could not be built.
    #[error(transparent)]
    Cluster(#[from] ClusterError),
    /// The groups are not of the rows that were compared.
    #[error(transparent)]
    Validity(#[from] ValidityError),
    /// A spectrum could not be computed.
    #[error(transparent)]
    Ssa(#[from] SsaError),
}

pub(crate) type Result<T> = std::result::Result<T, ReportError>;
