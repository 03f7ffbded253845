//! The largest step in a series.

use super::FEWEST_YEARS;
use crate::interval::{known_years, persistence};
use crate::least_squares::{Line, dot, mean};

/// The years that a step needs on each side.
const MARGIN: usize = 3;
/// In white noise of any length the largest squared t exceeds 10 one time in twenty. The rest is
/// room for the error in the persistence.
const CRITICAL: f64 = 11.0;
/// It must beat a line by this many variances. A drift at the edge of a region would otherwise pass
/// for a step, and taking that off would make steps in the stations behind it.
const LEAD: f64 = 6.0;
/// More persistence than this is taken for further steps, which must not hide the largest.
const MOST_PERSISTENCE: f64 = 0.5;

#[derive(Clone, Copy)]
pub(super) struct Step {
    /// The first position at the new level.
    pub(super) position: usize,
    pub(super) size: f64,
    /// Above 1 if it passes both tests, against noise and against a line.
    pub(super) strength: f64,
}

impl Step {
    /// The step that fits best, unless a line fits better or the years are too few.
    pub(super) fn largest(by_year: &[f64]) -> Option<Self> {
        let (times, mut values) = known_years(by_year.iter().copied());
        if times.len() < FEWEST_YEARS {
            return None;
        }
        let count = times.len() as f64;
        let level = mean(&values);
        let (mut split, mut explained) = (0, 0.0);
        let mut sum = 0.0;
        for (before, value) in (1..).zip(&values[..values.len() - MARGIN]) {
            sum += value - level;
            let squares = sum * sum * count / (before as f64 * (count - before as f64));
            if before >= MARGIN && squares > explained {
                (split, explained) = (before, squares);
            }
        }
        let line = Line::fit(&times, &values);
        let lead = explained - line.slope.powi(2) * line.leverage;
        if lead <= 0.0 {
            return None;
        }

        let (before, after) = values.split_at_mut(split);
        let size = take_off_mean(after) - take_off_mean(before);
        let r = (persistence(&times, &values) + 2.0 / count).clamp(0.0, MOST_PERSISTENCE);
        let variance = dot(&values, &values) / (count - 2.0) * (1.0 + r) / (1.0 - r);
        let strength = (explained / CRITICAL).min(lead / LEAD) / variance;
        Some(Self { position: times[split] as usize, size, strength })
    }
}

fn take_off_mean(values: &mut [f64]) -> f64 {
    let level = mean(values);
    values.iter_mut().for_each(|value| *value -= level);
    level
}
