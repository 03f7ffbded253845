//! One Gaussian of a mixture.

use nalgebra::{DMatrix, DVector};

#[derive(Debug, Clone)]
pub(crate) struct Component {
    pub(crate) weight: f64,
    pub(crate) mean: DVector<f64>,
    pub(crate) covariance: DMatrix<f64>,
    /// The inverse of the covariance's Cholesky factor: its lower triangle row after row, or only
    /// its diagonal.
    pub(crate) whitening: Vec<f64>,
    /// The log of the weight times the density at the mean.
    pub(crate) log_peak: f64,
}

impl Component {
    /// `None` if the covariance is singular to working precision. `floors` are the variances,
    /// one for each column, that count as nothing.
    pub(super) fn new(
        weight: f64,
        mean: DVector<f64>,
        covariance: DMatrix<f64>,
        full: bool,
        floors: &[f64],
    ) -> Option<Self> {
        let dimension = mean.len();
        let (pivots, whitening): (Vec<f64>, Vec<f64>) = if full {
            let factor = covariance.clone().cholesky()?.unpack();
            let inverse =
                &factor.solve_lower_triangular(&DMatrix::identity(dimension, dimension))?;
            let triangle = (0..dimension).flat_map(|i| (0..=i).map(move |j| inverse[(i, j)]));
            (factor.diagonal().iter().copied().collect(), triangle.collect())
        } else {
            covariance
                .diagonal()
                .iter()
                .map(|variance| (variance.sqrt(), variance.sqrt().recip()))
                .unzip()
        };
        let solid =
            (0..dimension).all(|j| pivots[j].powi(2) > floors[j].max(1e-14 * covariance[(j, j)]));
        let log_volume: f64 =
            pivots.iter().map(|pivot| pivot.ln() + 0.5 * std::f64::consts::TAU.ln()).sum();
        (solid && weight > 0.0).then(|| Self {
            weight,
            mean,
            covariance,
            whitening,
            log_peak: weight.ln() - log_volume,
        })
    }
}
