//! Student's t, fast enough to use for every cell of a grid.

use std::f64::consts::PI;
use std::sync::LazyLock;

use statrs::distribution::{ContinuousCDF, StudentsT};

const NODES: usize = 24;

fn distribution(freedom: f64) -> StudentsT {
    StudentsT::new(0.0, 1.0, freedom).expect("there is a degree of freedom")
}

/// The 97.5% point, for 1 or more degrees of freedom.
///
/// Inverting the distribution takes longer than all the rest of a trend. The point's logarithm is
/// smooth in 1 / freedom, so a Chebyshev series gives it to nine digits.
pub(crate) fn critical(freedom: f64) -> f64 {
    static COEFFICIENTS: LazyLock<[f64; NODES]> = LazyLock::new(|| {
        let angles: [f64; NODES] = std::array::from_fn(|i| PI * (i as f64 + 0.5) / NODES as f64);
        let exact = angles.map(|at| distribution(2.0 / (1.0 + at.cos())).inverse_cdf(0.975).ln());
        std::array::from_fn(|order| {
            let terms = angles.iter().zip(exact).map(|(at, own)| own * (order as f64 * at).cos());
            terms.sum::<f64>() * 2.0 / NODES as f64
        })
    });
    let x = 2.0 / freedom - 1.0;
    let clenshaw = |(next, after), coefficient: &f64| (coefficient + 2.0 * x * next - after, next);
    let (next, after) = COEFFICIENTS[1..].iter().rfold((0.0, 0.0), clenshaw);
    (0.5 * COEFFICIENTS[0] + x * next - after).exp()
}

/// The chance of a value further from 0 than `t`.
pub(crate) fn two_sided(t: f64, freedom: f64) -> f64 {
    2.0 * distribution(freedom).sf(t.abs())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_series_gives_the_inverse_of_the_distribution() {
        for freedom in (0..90).map(|power| 1.1_f64.powi(power)) {
            let exact = distribution(freedom).inverse_cdf(0.975);
            assert!((critical(freedom) / exact - 1.0).abs() < 1e-9, "{freedom}");
        }
    }
}
