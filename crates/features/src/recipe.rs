//! The ways to describe a series.

use std::{fmt, str::FromStr};

use crate::anomalies::has_no_weather;
use crate::axis::TimeAxis;
use crate::error::{FeatureError, Result};
use crate::exclusion::is_constant;

/// How a series is split into trend, season and residual.
///
/// `Standard` and `Paper` take the trend with a window of one year, and the season with a window of the most whole
/// years in half the record. Annual data has a straight line for its trend, and no season.
///
/// ```
/// use isoclime_features::Recipe;
///
/// assert_eq!("paper".parse::<Recipe>()?, Recipe::Paper);
/// assert_eq!(Recipe::default().to_string(), "standard");
/// # Ok::<(), isoclime_features::FeatureError>(())
/// ```
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(rename_all = "snake_case"))]
#[non_exhaustive]
pub enum Recipe {
    /// The paper's method, made independent of the unit. The trend uses a constant vector in place
    /// of eigenvector 1. The season is the annual and the half-year pair among the four leading
    /// eigentriples; a harmonic without one, and both in a record under six years, is fitted by
    /// least squares. It adds the features `c3` and `c4`, takes square roots of amounts, and
    /// discards [wild values](crate::Extractor#wild-values).
    #[default]
    Standard,
    /// The paper to the letter: the trend is eigentriple 1, and the season is eigentriples 1 to 4
    /// of the rest. This fails where the mean is near zero or the half-year wave is weak, which
    /// [`Details::assumptions_hold`](crate::Details::assumptions_hold) reports.
    Paper,
    /// The state of the climate alone, without trend and persistence: `mu` is the mean of the
    /// normals, and `c1` to `c4` are their two waves. It needs no SSA and fills no gap. Amounts,
    /// wild values and [profiles](crate::Extractor::profile) are as in `Standard`.
    Normals,
    /// Not the climate, but its ups and downs: which series have the same warm, cold, wet and dry
    /// times. Each loses its normals and its linear trend and is standardised, with 0 in its gaps.
    /// The columns `pc1`, `pc2`, … are its correlations with the [modes](crate::Modes) of all
    /// series, so that two rows lie √(2 - 2r) apart if the series correlate by r. Several variables
    /// count equally. Amounts keep their scale unless [asked](crate::Extractor::root_amounts).
    ///
    /// Unlike other features, these depend on all series. With n series of t values, and s the
    /// smaller of the two and at most 6,000, the time is O(n t s). Memory is O(t s) beside the table.
    Anomalies,
}

impl Recipe {
    /// Whether a series varies too little for this recipe to describe it.
    pub(crate) fn finds_flat(self, axis: TimeAxis, series: &[f64]) -> bool {
        match self {
            Self::Paper => is_constant(series),
            Self::Anomalies => has_no_weather(axis, series),
            Self::Standard | Self::Normals => false,
        }
    }
}

impl FromStr for Recipe {
    type Err = FeatureError;

    fn from_str(text: &str) -> Result<Self> {
        let known = [Self::Standard, Self::Paper, Self::Normals, Self::Anomalies]
            .into_iter()
            .find(|recipe| recipe.to_string().eq_ignore_ascii_case(text));
        known.ok_or_else(|| FeatureError::UnknownRecipe { name: text.to_owned() })
    }
}

impl fmt::Display for Recipe {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Standard => "standard",
            Self::Paper => "paper",
            Self::Normals => "normals",
            Self::Anomalies => "anomalies",
        })
    }
}
