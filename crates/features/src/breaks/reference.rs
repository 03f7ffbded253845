//! What a station's neighbours say it should have measured.

use faer::ColRef;
use rayon::prelude::*;

use super::FEWEST_YEARS;
use super::step::Step;
use crate::least_squares::{dot, largest};

const FEWEST: usize = 3;
const MOST: usize = 10;
/// A neighbour weighs its squared correlation, or this squared if that is less.
const FAINTEST: f64 = 0.1;

/// A step is at least this many times its echo.
const ECHO: f64 = 1.2;

/// The neighbours of one station.
pub(super) struct Reference(Vec<Neighbor>);

struct Neighbor {
    row: usize,
    weight: f64,
    /// What brings its amounts to the size of the station's.
    factor: f64,
}

/// A station's changes from year to year, in which a step is only one value.
struct Changes {
    /// 0 where there is none, and with a sum of squares of 1.
    values: Vec<f64>,
    /// 1 in a year that has a value, and otherwise 0.
    present: Vec<f64>,
    mean: f64,
}

impl Changes {
    fn of(annual: &[f64]) -> Self {
        let known = |value: f64| if value.is_nan() { 0.0 } else { value };
        let mut values: Vec<f64> = annual.windows(2).map(|two| known(two[1] - two[0])).collect();
        let norm = ColRef::from_slice(&values).norm_l2().max(f64::MIN_POSITIVE);
        for value in &mut values {
            *value /= norm;
        }
        let present: Vec<f64> = annual.iter().map(|value| f64::from(!value.is_nan())).collect();
        let mean = annual.iter().copied().map(known).sum::<f64>() / dot(&present, &present);
        Self { values, present, mean }
    }
}

impl Reference {
    /// For each row, the best of its `candidates`, if there are enough.
    pub(super) fn of_all(
        rows: &[&[f64]],
        candidates: &[Vec<usize>],
        is_amount: bool,
    ) -> Vec<Option<Self>> {
        let changes: Vec<Changes> = rows.par_iter().map(|annual| Changes::of(annual)).collect();
        let choose = |(own, candidates): (&Changes, &Vec<usize>)| {
            let neighbor = |&row: &usize| {
                let other = &changes[row];
                // Gaps count as no correlation, which favours neighbours that cover the station.
                let weight = dot(&own.values, &other.values).max(FAINTEST).powi(2);
                let factor = if is_amount { own.mean / other.mean } else { 1.0 };
                let overlaps = dot(&own.present, &other.present) >= FEWEST_YEARS as f64;
                (overlaps && factor.is_normal()).then_some(Neighbor { row, weight, factor })
            };
            let mut best: Vec<Neighbor> = candidates.iter().filter_map(neighbor).collect();
            best.sort_by(|a, b| b.weight.total_cmp(&a.weight));
            best.truncate(MOST);
            best.shrink_to_fit();
            (best.len() >= FEWEST).then_some(Self(best))
        };
        changes.par_iter().zip(candidates).map(choose).collect()
    }

    pub(super) fn rows(&self) -> impl Iterator<Item = usize> {
        self.0.iter().map(|own| own.row)
    }

    /// Whether a step only mirrors a larger one that was `found` in a neighbour, and not yet
    /// `taken_off`. Among few neighbours such an echo is as clear as the step itself.
    pub(super) fn echoes(&self, step: Step, found: &[Vec<Step>], taken_off: &[Vec<Step>]) -> bool {
        let is_then = |other: &Step| other.position.abs_diff(step.position) <= 2;
        self.0.iter().any(|own| {
            let is_cause =
                |other: &Step| is_then(other) && -own.factor * other.size / step.size > ECHO;
            found[own.row].iter().any(is_cause) && !taken_off[own.row].iter().any(is_then)
        })
    }

    /// The station less its neighbours without their `steps`, in each year; NaN where either lacks.
    pub(super) fn difference(&self, own: &[f64], rows: &[&[f64]], steps: &[Vec<Step>]) -> Vec<f64> {
        let mut sums = vec![0.0; own.len()];
        let mut weights = vec![0.0; own.len()];
        let mut pair = vec![0.0; own.len()];
        for &Neighbor { row, weight, factor } in &self.0 {
            for (pair, (own, other)) in pair.iter_mut().zip(own.iter().zip(rows[row])) {
                *pair = own - factor * other;
            }
            for &Step { position, size } in &steps[row] {
                pair[position..].iter_mut().for_each(|pair| *pair += factor * size);
            }
            let known = pair.iter().filter(|pair| !pair.is_nan());
            let mean = known.clone().sum::<f64>() / known.count() as f64;
            for ((sum, weights), pair) in sums.iter_mut().zip(&mut weights).zip(&pair) {
                *sum += if pair.is_nan() { 0.0 } else { weight * (pair - mean) };
                *weights += if pair.is_nan() { 0.0 } else { weight };
            }
        }
        // Stations that differ by a constant leave only rounding, which must not be tested.
        let rounding = 1e-6 * largest(own);
        for (sum, weight) in sums.iter_mut().zip(weights) {
            *sum /= weight;
        }
        if !sums.iter().any(|sum| sum.abs() > rounding) {
            sums.clear();
        }
        sums
    }
}
