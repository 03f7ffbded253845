//! How a series was treated on the way to its features.

/// How one harmonic of the season was found.
///
/// ```
/// use isoclime_features::{Extractor, Route, SeriesSet};
///
/// // Four years are too few for SSA to tell a harmonic from its neighbours.
/// let values: Vec<f64> = (0..48).map(|month| f64::from(month % 12)).collect();
/// let features = Extractor::new().extract(&SeriesSet::monthly(2001, 1, &values, 1)?)?;
/// assert_eq!(features.details(0)[0].routes, [Route::LeastSquares; 2]);
/// # Ok::<(), isoclime_features::FeatureError>(())
/// ```
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(rename_all = "snake_case"))]
#[non_exhaustive]
pub enum Route {
    /// As a pair among the four leading eigentriples.
    Eigentriples,
    /// By a sine and a cosine, because it had no such pair.
    LeastSquares,
    /// It had no such pair, and [`Recipe::Paper`](crate::Recipe::Paper) took the four all the same.
    Missed,
    /// The period is too short to have this harmonic.
    Absent,
}

impl Route {
    /// A short name, in snake case.
    pub fn name(self) -> &'static str {
        match self {
            Self::Eigentriples => "eigentriples",
            Self::LeastSquares => "least_squares",
            Self::Missed => "missed",
            Self::Absent => "absent",
        }
    }
}

/// How one variable of one series was treated.
///
/// ```
/// use isoclime_features::{Extractor, SeriesSet};
///
/// let mut values: Vec<f64> = (0..120).map(|month| f64::from(month % 12)).collect();
/// (values[0], values[50]) = (f64::NAN, f64::NAN);
/// let features = Extractor::new().start(2001, 1).extract(&SeriesSet::monthly(2001, 1, &values, 1)?)?;
/// let details = features.details(0)[0];
/// assert_eq!((details.first, details.last, details.filled), (1, 119, 1));
/// # Ok::<(), isoclime_features::FeatureError>(())
/// ```
#[derive(Debug, Clone, Copy, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Details {
    /// The position of its first value on the [axis](crate::Features::axis).
    pub first: usize,
    /// The position of its last value.
    pub last: usize,
    /// The number of gaps between those, which were filled.
    pub filled: usize,
    /// The number of its values that were [wild](crate::Extractor#wild-values), and so became gaps.
    pub wild: usize,
    /// The mean of its normals, in the unit of the series.
    pub mean: f64,
    /// The standard deviation of its residual, in the unit of its features.
    pub weather: f64,
    /// How the annual and the half-year wave were found.
    pub routes: [Route; 2],
    /// False if eigentriple 1 was taken for the trend, but is not nearly constant.
    pub smooth_trend: bool,
    /// False if the filled values or the solver had not settled at their iteration limit.
    pub converged: bool,
}

impl Details {
    /// False if [`Recipe::Paper`](crate::Recipe::Paper) took eigentriples that are not the trend
    /// or not the season, so that the features do not mean what they should.
    pub fn assumptions_hold(&self) -> bool {
        self.smooth_trend && !self.routes.contains(&Route::Missed)
    }
}
