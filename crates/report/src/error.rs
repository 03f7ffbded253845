use isoclime::cluster::ClusterError;
use isoclime::features::FeatureError;
use isoclime::ssa::SsaError;
use isoclime::validity::ValidityError;
use isoclime_plot::PlotError;

/// Why a report could not be made.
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
