/// Why a series could not be analysed. Positions count from 0.
///
/// ```
/// use isoclime_ssa::{Ssa, SsaError};
///
/// let error = Ssa::new(9).decompose(&[1.0; 5]).unwrap_err();
/// assert_eq!(error, SsaError::Window { window: 9, len: 5 });
/// ```
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message explains its fields")]
pub enum SsaError {
    /// A value is NaN or infinite.
    #[error("the value at position {position} is {value}; fill or remove it first")]
    NotFinite { position: usize, value: f64 },
    /// The series has too few values for the job.
    #[error("the series has {len} values, and at least {needed} are needed")]
    TooShort { len: usize, needed: usize },
    /// The window is outside `2..len`.
    #[error("a window of {window} does not fit {len} values: it must be above 1 and below {len}")]
    Window { window: usize, len: usize },
    /// The rank is 0, or above the [number of eigentriples](crate::Ssa::max_rank).
    #[error(
        "rank {rank} is outside 1 to {limit}, the number of eigentriples that this window gives"
    )]
    Rank { rank: usize, limit: usize },
    /// A group names an eigentriple that was not computed.
    #[error("eigentriple {index} (counted from 0) was not computed: the rank is {rank}")]
    Eigentriple { index: usize, rank: usize },
    /// A slice does not have the length that the call needs.
    #[error("expected {expected} values, but got {found}")]
    Length { found: usize, expected: usize },
    /// A setting is outside its range.
    #[error("{name} is {value}, but must be {expected}")]
    Setting { name: &'static str, value: f64, expected: &'static str },
    /// The solver would need more memory than it allows itself.
    #[error(
        "the decomposition would hold {values} numbers, above the limit of {limit}; lower the rank or the window"
    )]
    TooLarge { values: usize, limit: usize },
    /// The singular values do not fit in an `f64`.
    #[error("values as large as {largest:e} overflow the decomposition; rescale the series")]
    Overflow { largest: f64 },
    /// The group has no recurrence.
    #[error(
        "these eigentriples leave the next value free, so they have no recurrence; take fewer, or a longer window"
    )]
    Vertical,
    /// The variant was asked of several channels.
    #[error("Toeplitz and centred SSA take a single channel")]
    SingleChannel,
    /// A dense factorisation gave up.
    #[error("the factorisation of a {rows} x {columns} matrix did not converge")]
    Factorization { rows: usize, columns: usize },
}

pub(crate) type Result<T> = std::result::Result<T, SsaError>;

pub(crate) fn require_finite(series: &[f64]) -> Result<()> {
    // The fold has no early exit, so it vectorises; the search runs only on bad input.
    if series.iter().fold(true, |finite, value| finite & value.is_finite()) {
        return Ok(());
    }
    let position = series.iter().take_while(|value| value.is_finite()).count();
    Err(SsaError::NotFinite { position, value: series[position] })
}

pub(crate) fn require_len(found: usize, expected: usize) -> Result<()> {
    if found == expected { Ok(()) } else { Err(SsaError::Length { found, expected }) }
}

pub(crate) fn require_at_least(len: usize, needed: usize) -> Result<()> {
    if len >= needed { Ok(()) } else { Err(SsaError::TooShort { len, needed }) }
}

pub(crate) fn require_setting(
    valid: bool,
    name: &'static str,
    value: f64,
    expected: &'static str,
) -> Result<()> {
    if valid { Ok(()) } else { Err(SsaError::Setting { name, value, expected }) }
}
