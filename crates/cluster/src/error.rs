/// Why points could not be clustered. Rows and columns count from 0.
///
/// ```
/// use isoclime_cluster::{ClusterError, KMeans, Points};
///
/// let points = Points::from_rows(&[1.0, 1.0, 5.0], 1)?;
/// let error = KMeans::new(3).fit(&points).unwrap_err();
/// assert_eq!(error, ClusterError::TooFewDistinct { k: 3, distinct: 2 });
/// assert_eq!(error.to_string(), "k is 3, but the number of distinct rows is 2");
/// # Ok::<(), isoclime_cluster::ClusterError>(())
/// ```
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message explains its fields")]
pub enum ClusterError {
    /// The values do not make one or more whole rows.
    #[error("{len} values do not make rows of {dimension}")]
    Shape { len: usize, dimension: usize },
    /// A slice or a set of points does not have the size that the call needs.
    #[error("expected {expected} {what}, but got {found}")]
    Mismatch { what: &'static str, found: usize, expected: usize },
    /// A value is NaN or infinite.
    #[error("row {row}, column {column} is {value}; remove the row or fill the value")]
    NotFinite { row: usize, column: usize, value: f64 },
    /// A row cannot be used, for the reason given.
    #[error("row {row} {reason}")]
    Row { row: usize, reason: &'static str },
    /// A metric or a precomputed matrix gave something that is no distance.
    #[error("the distance between rows {first} and {second} is {value}, but must be {expected}")]
    Distance { first: usize, second: usize, value: f64, expected: &'static str },
    /// k is 0 or above the number of rows.
    #[error("k is {k}, but must be from 1 to the number of rows, {len}")]
    K { k: usize, len: usize },
    /// Exactly k clusters would have to part rows that the metric cannot tell apart.
    #[error("k is {k}, but the number of distinct rows is {distinct}")]
    TooFewDistinct { k: usize, distinct: usize },
    /// No column varies, so scaling leaves nothing.
    #[error("every column is constant, so the rows cannot be told apart")]
    Constant,
    /// A setting is outside its range.
    #[error("{name} is {value}, but must be {expected}")]
    Setting { name: &'static str, value: f64, expected: &'static str },
    /// A name does not parse.
    #[error("unknown {what} {name:?}; choose from {choices}")]
    UnknownName { what: &'static str, name: String, choices: String },
    /// The method cannot honour the metric.
    #[error("{method} cannot use the {metric} distance; it takes {accepted}")]
    UnsupportedMetric { method: String, metric: String, accepted: &'static str },
    /// The method may need a matrix of all pairs, and there are too many rows for one.
    #[error(
        "this linkage may need the distances of all pairs, and {len} rows are above its limit of \
         {limit}; raise the limit, or use ward, single, centroid, median, hkmeans, kmeans or \
         kmedoids, which need no such matrix"
    )]
    TooManyPoints { len: usize, limit: usize },
    /// A mixture component lost its points or its volume.
    #[error(
        "the mixture component around row {row} collapsed; lower k, raise the regularisation or \
         use a simpler covariance"
    )]
    Collapsed { row: usize },
    /// A dense factorisation gave up.
    #[error("the factorisation of a {rows} x {columns} matrix did not converge")]
    Factorization { rows: usize, columns: usize },
    /// For errors of your own [`Clusterer`](crate::Clusterer).
    #[error("{0}")]
    Other(String),
}

impl ClusterError {
    pub(crate) fn too_far(row: usize) -> Self {
        Self::Row { row, reason: "is too far from the fitted data to measure" }
    }
}

pub(crate) type Result<T> = std::result::Result<T, ClusterError>;

pub(crate) fn require_count(what: &'static str, found: usize, expected: usize) -> Result<()> {
    if found == expected { Ok(()) } else { Err(ClusterError::Mismatch { what, found, expected }) }
}

pub(crate) fn require_setting(
    valid: bool,
    name: &'static str,
    value: f64,
    expected: &'static str,
) -> Result<()> {
    if valid { Ok(()) } else { Err(ClusterError::Setting { name, value, expected }) }
}

pub(crate) fn require_positive(name: &'static str, value: usize) -> Result<()> {
    require_setting(value > 0, name, value as f64, "at least 1")
}

pub(crate) fn require_k(k: usize, len: usize) -> Result<()> {
    if (1..=len).contains(&k) { Ok(()) } else { Err(ClusterError::K { k, len }) }
}
