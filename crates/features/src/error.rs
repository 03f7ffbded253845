use isoclime_ssa::SsaError;

use crate::seasonal::Months;

/// Any error of a [`SeriesSource`](crate::SeriesSource).
pub type SourceError = Box<dyn std::error::Error + Send + Sync>;

/// Why series could not be described. Series count from 0.
///
/// ```
/// use isoclime_features::{Extractor, FeatureError, SeriesSet};
///
/// let one_year = SeriesSet::monthly(2001, 1, &[1.0; 12], 1)?;
/// let error = Extractor::new().extract(&one_year).unwrap_err();
/// assert!(matches!(error, FeatureError::TooShort { len: 12, needed: 36, .. }));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message explains its fields")]
pub enum FeatureError {
    /// The values do not make whole series.
    #[error("{values} values do not make {series} series of equal length")]
    Shape { values: usize, series: usize },
    /// A slice does not have the length that the call needs.
    #[error("expected {expected} {what}, but got {found}")]
    Mismatch { what: &'static str, found: usize, expected: usize },
    /// A value is infinite. NaN, which marks a missing value, is fine.
    #[error(
        "series {series} is {value} at {time}; mark a missing value as missing, not as infinite"
    )]
    Infinite { series: usize, time: String, value: f64 },
    /// The analysis period is under three years.
    #[error("the record is too short: {span} has {len} steps, and at least {needed} are needed")]
    TooShort { span: String, len: usize, needed: usize },
    /// The start and end leave nothing of the record.
    #[error(
        "no step of the record, {span}, lies between the start and the end that were asked for"
    )]
    EmptySpan { span: String },
    /// A setting is outside its range.
    #[error("{name} is {value}, but must be {expected}")]
    Setting { name: &'static str, value: f64, expected: &'static str },
    /// A name does not parse.
    #[error("unknown recipe {name:?}; choose from standard, paper, normals, anomalies")]
    UnknownRecipe { name: String },
    /// The job needs coordinates that are not there.
    #[error("series {series} has no coordinates, which are needed to {purpose}")]
    NoCoordinates { series: usize, purpose: &'static str },
    /// The series is missing throughout.
    #[error("series {series} has no values")]
    NoValues { series: usize },
    /// A table would have two columns of one name.
    #[error(
        "two columns would be called {name:?}; give each column and variable a name of its own"
    )]
    ColumnTwice { name: String },
    /// A value or its error does not belong in a table.
    #[error(
        "row {row} of the column {column:?} is {value} with an error of {error}, but both must be \
         finite, and the error not negative"
    )]
    Cell { column: String, row: usize, value: f64, error: f64 },
    /// Tables do not describe their series alike.
    #[error("the tables cannot be joined: {reason}")]
    Unjoinable { reason: String },
    /// A source is not the one that a table describes.
    #[error(
        "series {series} is {found:?} in the source, but {expected:?} in the table of features"
    )]
    OtherSeries { series: usize, found: String, expected: String },
    /// A source measures something other than a table describes.
    #[error("the source measures {found}, but the table describes {expected}")]
    OtherVariable { found: String, expected: String },
    /// Two units neither convert nor agree.
    #[error("{variable} is in {found}, which cannot be converted to {expected}")]
    OtherUnit { variable: String, found: String, expected: String },
    /// Totals are needed of an amount that may be a mean.
    #[error(
        "totals of {variable} are needed, and its values are not known to be such; give their unit \
         as a rate, such as mm/day or mm/month"
    )]
    NoTotal { variable: String },
    /// Köppen classes were asked of something else than a mean temperature.
    #[error("Köppen classes need the mean temperature first, and {variable} is not that")]
    NoMeanTemperature { variable: String },
    /// Temperatures cannot be in the unit that they were taken to have.
    #[error("most series of {variable} have normals outside -80 to 50 °C; state its true unit")]
    NotCelsius { variable: String },
    /// A season cannot be taken from a source.
    #[error("the record, {span}, does not hold the months {months} in steps of a month or a day")]
    NoSeason { months: Months, span: String },
    /// A source does not cover the period that a table describes.
    #[error("the source spans {found}, but the table of features is of {expected}")]
    OtherPeriod { found: String, expected: String },
    /// Anomalies can be compared only in the same years.
    #[error("the series give {found}, but can only be correlated with the zones over {expected}")]
    OtherYears { found: String, expected: String },
    /// The eigenvalue solver failed.
    #[error("the principal components of the anomalies did not converge")]
    NoModes,
    /// The progress callback asked to stop.
    #[error("cancelled")]
    Cancelled,
    /// The source failed to read.
    #[error(transparent)]
    Source(SourceError),
    /// A decomposition failed.
    #[error(transparent)]
    Ssa(#[from] SsaError),
}

pub(crate) type Result<T> = std::result::Result<T, FeatureError>;

/// Unwraps an error of this crate that travelled through a source.
impl From<SourceError> for FeatureError {
    fn from(error: SourceError) -> Self {
        error.downcast().map_or_else(Self::Source, |own| *own)
    }
}

pub(crate) fn require_count(what: &'static str, found: usize, expected: usize) -> Result<()> {
    if found == expected { Ok(()) } else { Err(FeatureError::Mismatch { what, found, expected }) }
}

pub(crate) fn require_setting(
    valid: bool,
    name: &'static str,
    value: f64,
    expected: &'static str,
) -> Result<()> {
    if valid { Ok(()) } else { Err(FeatureError::Setting { name, value, expected }) }
}

pub(crate) fn require_series(series: usize, count: usize) -> Result<()> {
    require_setting(series < count, "a series number", series as f64, "below the number of series")
}

pub(crate) fn require_weights(weights: &[f64], expected: usize) -> Result<()> {
    require_count("weights", weights.len(), expected)?;
    for &weight in weights {
        require_setting(
            weight.is_normal() && weight > 0.0,
            "a weight",
            weight,
            "a positive number",
        )?;
    }
    Ok(())
}
