use isoclime_cluster::ClusterError;

/// Why a clustering could not be judged.
///
/// ```
/// use isoclime_cluster::{Euclidean, Points};
/// use isoclime_validity::{ValidityError, dunn};
///
/// let points = Points::from_rows(&[0.0, 2.0, 10.0], 1)?;
/// let error = dunn(&points, &[0, 0, 0], Euclidean).unwrap_err();
/// assert!(matches!(error, ValidityError::Undefined { .. }));
/// assert_eq!(error.to_string(), "Dunn's index is undefined for a single cluster");
/// # Ok::<(), isoclime_validity::ValidityError>(())
/// ```
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message explains its fields")]
pub enum ValidityError {
    /// There is not one label for each row.
    #[error("expected {expected} labels, but got {found}")]
    Labels { found: usize, expected: usize },
    /// The index has no value for this clustering.
    #[error("{index} is undefined {reason}")]
    Undefined { index: &'static str, reason: &'static str },
    /// A setting is outside its range.
    #[error("{name} is {value}, but must be {expected}")]
    Setting { name: &'static str, value: usize, expected: &'static str },
    /// The progress callback asked to stop.
    #[error("cancelled")]
    Cancelled,
    /// The points, the metric or the clusterer failed.
    #[error(transparent)]
    Cluster(#[from] ClusterError),
}

pub(crate) type Result<T> = std::result::Result<T, ValidityError>;

pub(crate) fn require_labels(found: usize, expected: usize) -> Result<()> {
    if found == expected { Ok(()) } else { Err(ValidityError::Labels { found, expected }) }
}

pub(crate) fn require_defined(
    defined: bool,
    index: &'static str,
    reason: &'static str,
) -> Result<()> {
    if defined { Ok(()) } else { Err(ValidityError::Undefined { index, reason }) }
}

pub(crate) fn require_setting(
    valid: bool,
    name: &'static str,
    value: usize,
    expected: &'static str,
) -> Result<()> {
    if valid { Ok(()) } else { Err(ValidityError::Setting { name, value, expected }) }
}

/// Turns an undefined index into `None`, so that it does not end a sweep.
pub(crate) fn if_defined<T>(result: Result<T>) -> Result<Option<T>> {
    match result {
        Err(ValidityError::Undefined { .. }) => Ok(None),
        other => other.map(Some),
    }
}

/// The values of a range of k, cut to the number of rows.
pub(crate) fn checked_ks(ks: &std::ops::RangeInclusive<usize>, len: usize) -> Result<Vec<usize>> {
    require_setting(
        *ks.start() >= 1 && !ks.is_empty(),
        "the least k",
        *ks.start(),
        "from 1 to the greatest k",
    )?;
    if *ks.start() > len {
        return Err(ClusterError::K { k: *ks.start(), len }.into());
    }
    Ok((*ks.start()..=len.min(*ks.end())).collect())
}
