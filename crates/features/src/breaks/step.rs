//! The steps in a series.

use super::FEWEST_YEARS;
use crate::interval::{known_years, persistence};
use crate::least_squares::{Line, dot, largest, mean};

/// The years that a step needs on each side.
const MARGIN: usize = 3;
const MOST_STEPS: usize = 4;
/// In white noise of any length the largest squared t exceeds 10 one time in twenty. The rest is
/// room for the error in the persistence.
const CRITICAL: f64 = 11.0;
/// Each step must beat a line by this many variances. A drift at the edge of a region would
/// otherwise pass for a step, and taking that off would make steps in the stations behind it.
const LEAD: f64 = 6.0;
/// More persistence than this is taken for further steps, which must not hide the largest.
const MOST_PERSISTENCE: f64 = 0.5;

#[derive(Clone, Copy, PartialEq)]
pub(super) struct Step {
    /// The first position at the new level.
    pub(super) position: usize,
    pub(super) size: f64,
}

/// Some steps that are each needed, and together fit clearly better than a line.
#[derive(Clone)]
pub(super) struct Staircase {
    pub(super) steps: Vec<Step>,
    /// By how many times it passes the weaker of those two tests.
    pub(super) strength: f64,
}

/// The staircases that pass, from the fewest steps to the most. One step alone would miss a few
/// years that lie too high.
pub(super) fn staircases(by_year: &[f64]) -> Vec<Staircase> {
    let (times, mut values) = known_years(by_year.iter().copied());
    if times.len() < FEWEST_YEARS {
        return Vec::new();
    }
    let unit = largest(&values).max(f64::MIN_POSITIVE);
    values.iter_mut().for_each(|value| *value /= unit);
    let count = times.len() as f64;
    let line = Line::fit(&times, &values);
    let about_line = line.residuals(&times, &values);
    let left_by_line = dot(&about_line, &about_line);
    let mut left_before = left_by_line + line.slope.powi(2) * line.leverage;

    let mut bounds = vec![0, values.len()];
    let mut accepted = Vec::new();
    let mut residuals = values.clone();
    for steps in 1..=MOST_STEPS.min(times.len() / (2 * MARGIN)) {
        let Some(split) = best_split(&values, &bounds) else { break };
        bounds.insert(bounds.partition_point(|&bound| bound < split), split);
        // An earlier bound was drawn toward the steps that had none yet.
        for i in (1..=steps).filter(|_| steps > 1) {
            bounds[i] = best_split(&values, &[bounds[i - 1], bounds[i + 1]]).unwrap_or(bounds[i]);
        }
        let levels: Vec<f64> =
            bounds.windows(2).map(|ends| mean(&values[ends[0]..ends[1]])).collect();
        for (ends, level) in bounds.windows(2).zip(&levels) {
            (ends[0]..ends[1]).for_each(|i| residuals[i] = values[i] - level);
        }
        let left = dot(&residuals, &residuals);
        let gain = std::mem::replace(&mut left_before, left) - left;
        // Each level that is fitted takes some persistence with it.
        let fitted = levels.len() as f64;
        let r = (persistence(&times, &residuals) + fitted / count).clamp(0.0, MOST_PERSISTENCE);
        let variance = left / (count - fitted) * (1.0 + r) / (1.0 - r);
        // A further step is the best of more choices, and is judged by a variance that it lowered.
        let critical = if steps == 1 { CRITICAL } else { 2.0 * CRITICAL };
        let lead = (left_by_line - left) / (steps as f64 * LEAD);
        let strength = (gain / critical).min(lead) / variance.max(f64::EPSILON);
        if strength > 1.0 {
            let step = |(&split, two): (&usize, &[f64])| Step {
                position: times[split] as usize,
                size: unit * (two[1] - two[0]),
            };
            let steps = bounds[1..].iter().zip(levels.windows(2)).map(step).collect();
            accepted.push(Staircase { steps, strength });
        }
    }
    accepted
}

/// The further bound that explains most.
fn best_split(values: &[f64], bounds: &[usize]) -> Option<usize> {
    let mut best = (0, 0.0);
    for ends in bounds.windows(2).filter(|ends| ends[1] - ends[0] >= 2 * MARGIN) {
        let part = &values[ends[0]..ends[1]];
        let count = part.len() as f64;
        let level = mean(part);
        let mut sum = 0.0;
        for (before, value) in (1..).zip(&part[..part.len() - MARGIN]) {
            sum += value - level;
            let gain = sum * sum * count / (before as f64 * (count - before as f64));
            if before >= MARGIN && gain > best.1 {
                best = (ends[0] + before, gain);
            }
        }
    }
    (best.1 > 0.0).then_some(best.0)
}
