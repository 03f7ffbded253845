use isoclime_cluster::ClusterError;
use isoclime_features::{Exclusion, FeatureError};
use isoclime_validity::ValidityError;

/// Why series could not be zoned.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message explains its fields")]
pub enum ZoningError {
    /// Under two series can be used.
    #[error(
        "zones need at least 2 usable series, and {span} has {usable} of {total}{}",
        .example.map(|reason| format!("; the first left out {reason}, so try another period or a lower minimum coverage")).unwrap_or_default()
    )]
    TooFewSeries { usable: usize, total: usize, span: String, example: Option<Exclusion> },
    /// k is 0 or above the number of usable series.
    #[error("k is {k}, but must be from 1 to the number of usable series, {usable}")]
    K { k: usize, usable: usize },
    /// The series cannot be told apart.
    #[error("the series are the same in every feature that has a weight, so there are no zones")]
    AllAlike,
    /// The weights of the features are not usable.
    #[error("expected {expected} feature weights, finite and not negative, but got {found:?}")]
    FeatureWeights { expected: usize, found: Vec<f64> },
    /// New series are not of the kind that was zoned.
    #[error("the zones were fitted to series with {expected} {what}, and these have {found}")]
    Incompatible { what: &'static str, found: usize, expected: usize },
    /// The progress callback asked to stop.
    #[error("cancelled")]
    Cancelled,
    /// Reading or describing the series failed.
    #[error(transparent)]
    Feature(FeatureError),
    /// Clustering failed.
    #[error(transparent)]
    Cluster(ClusterError),
    /// Scoring failed.
    #[error(transparent)]
    Validity(ValidityError),
}

pub(crate) type Result<T> = std::result::Result<T, ZoningError>;

impl From<FeatureError> for ZoningError {
    fn from(error: FeatureError) -> Self {
        if matches!(error, FeatureError::Cancelled) {
            Self::Cancelled
        } else {
            Self::Feature(error)
        }
    }
}

impl From<ClusterError> for ZoningError {
    fn from(error: ClusterError) -> Self {
        if error == ClusterError::Constant { Self::AllAlike } else { Self::Cluster(error) }
    }
}

impl From<ValidityError> for ZoningError {
    fn from(error: ValidityError) -> Self {
        match error {
            ValidityError::Cancelled => Self::Cancelled,
            ValidityError::Cluster(error) => error.into(),
            error => Self::Validity(error),
        }
    }
}
