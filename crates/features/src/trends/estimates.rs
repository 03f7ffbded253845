//! The three views of one series' trend: least squares, Sen's slope and Mann-Kendall.

use std::f64::consts::{FRAC_PI_2, SQRT_2};

use statrs::function::erf::erfc;

use super::pairs::Pairs;
use crate::interval::Trend;
use crate::student;

/// The normal distribution's 97.5% point.
const CRITICAL: f64 = 1.959_963_984_540_054;

pub(super) struct Estimates {
    pub(super) least_squares: Trend,
    pub(super) sen: Trend,
    pub(super) z: f64,
    pub(super) p: f64,
}

impl Estimates {
    /// `None` under three years.
    pub(super) fn of(times: &[f64], values: &[f64], pairs: &mut Pairs) -> Option<Self> {
        let (least_squares, freedom) = Trend::with_freedom(times, values)?;
        let Trend { per_decade, low, high, years } = least_squares;
        pairs.fill(times, values, 0.1 * per_decade, 0.5 * (high - low));

        let ties = if pairs.has_ties() { tie_correction(values) } else { 0.0 };
        let deviation = ((variance_term(years) - ties) / 18.0).sqrt();
        let excess = pairs.score().signum() * (pairs.score().abs() - 1.0).max(0.0);
        let z = if excess == 0.0 { 0.0 } else { excess / deviation };
        let tau = excess / pairs.len() as f64;
        let p = p_with_persistence(z, tau, freedom, years);
        Some(Self { least_squares, sen: sen(pairs, deviation, years), z, p })
    }
}

/// Eighteen times the variance of Kendall's S among this many values without ties.
fn variance_term(count: usize) -> f64 {
    let count = count as f64;
    count * (count - 1.0) * (2.0 * count + 5.0)
}

fn tie_correction(values: &[f64]) -> f64 {
    let mut sorted = values.to_vec();
    sorted.sort_unstable_by(f64::total_cmp);
    sorted.chunk_by(|a, b| a == b).map(|tied| variance_term(tied.len())).sum()
}

/// The median slope, between the ranks of Sen (1968), equation 2.6.
fn sen(pairs: &mut Pairs, deviation: f64, years: usize) -> Trend {
    let count = pairs.len();
    let rank = |side: f64| (0.5 * (count as f64 + side * CRITICAL * deviation)).round_ties_even();
    let lowest = (rank(-1.0) as usize).saturating_sub(1).min((count - 1) / 2);
    let highest = (rank(1.0) as usize).clamp(count / 2, count - 1);
    let [low, below, above, high] =
        pairs.at_ranks([lowest, (count - 1) / 2, count / 2, highest]).map(|slope| 10.0 * slope);
    Trend { per_decade: below.midpoint(above), low, high, years }
}

/// Persistence is measured about the line, so it must be set against the scatter about the line.
/// z has the trend in its own scatter, which tan(πτ/2) takes out again.
fn p_with_persistence(z: f64, tau: f64, freedom: f64, years: usize) -> f64 {
    if z == 0.0 {
        return 1.0;
    }
    let angle = FRAC_PI_2 * tau;
    let t = z * angle.tan() / angle * (freedom / (years as f64 - 2.0)).sqrt();
    let plain = erfc(z.abs() / SQRT_2);
    student::two_sided(t, freedom).max(plain)
}
