//! Values that cannot be weather: typos, and marks for a missing value that nobody declared.

use std::ops::RangeInclusive;

use crate::axis::TimeAxis;

/// The rest of a series, against which a value is judged, holds at least this share of its values.
const REST: f64 = 0.6;
/// The range of fewer values says too little.
const FEWEST_VALUES: usize = 30;
const MARKS: [f64; 8] = [-99.0, -99.9, -99.99, 99.99, 999.0, 999.9, 9999.0, 9999.9];
/// A mark could be real if another value reaches this share of it.
const NEAR_A_MARK: f64 = 0.6;
const MARKS_OF_AMOUNTS: [f64; 3] = [-9.0, -9.9, -9.99];

/// Makes each mark for a missing value a gap, and counts them.
pub(crate) fn discard_marks(series: &mut [f64], is_amount: bool) -> usize {
    let is_mark = |value: f64| {
        let mut marks = MARKS.iter().chain(MARKS_OF_AMOUNTS.iter().filter(|_| is_amount));
        // Files hold them in single precision too.
        marks.any(|mark| (value - mark).abs() < 1e-7 * mark.abs())
    };
    let mut count = 0;
    while let Some(mark) = ends(series).into_iter().find(|&end| stands_alone(end, series, is_mark))
    {
        count += series
            .iter_mut()
            .filter(|value| **value == mark)
            .map(|value| *value = f64::NAN)
            .count();
    }
    count
}

/// Makes each wild value of a series a gap, and counts them.
pub(crate) fn discard_wild(series: &mut [f64], axis: TimeAxis, is_amount: bool) -> usize {
    let mut count = discard_marks(series, is_amount);
    if is_amount {
        return count;
    }
    let Some(tame) = has_an_empty_stretch(series).then(|| tame_range(series)).flatten() else {
        return count;
    };
    for step in 0..axis.period() {
        let present = axis.positions_of(step).filter(|&i| !series[i].is_nan());
        let wild: Vec<usize> = present.clone().filter(|&i| !tame.contains(&series[i])).collect();
        // What one month does in most years is its season.
        if 2 * wild.len() <= present.count() {
            count += wild.len();
            for position in wild {
                series[position] = f64::NAN;
            }
        }
    }
    count
}

/// The lowest and the highest value.
fn ends(series: &[f64]) -> [f64; 2] {
    let widen = |[low, high]: [f64; 2], &value: &f64| {
        [if value < low { value } else { low }, if value > high { value } else { high }]
    };
    series.iter().fold([f64::INFINITY, f64::NEG_INFINITY], widen)
}

/// Whether `end` is a mark that no real value comes near.
fn stands_alone(end: f64, series: &[f64], is_mark: impl Fn(f64) -> bool) -> bool {
    is_mark(end)
        && series.iter().filter(|&value| value / end > NEAR_A_MARK).all(|&value| is_mark(value))
}

/// Whether a sixteenth of the range holds no value. That is seldom so, and saves sorting.
fn has_an_empty_stretch(series: &[f64]) -> bool {
    let [low, high] = ends(series);
    let per_stretch = 8.0 / (0.5 * high - 0.5 * low);
    let stretch = |value: &f64| (((value - low) * per_stretch) as u32).min(15);
    series.iter().fold(0_u16, |seen, value| seen | 1 << stretch(value)) != u16::MAX
}

/// Grows a range from the median, until the next value on each side lies further outside it than
/// it is wide.
fn tame_range(series: &[f64]) -> Option<RangeInclusive<f64>> {
    let mut sorted: Vec<f64> = series.iter().copied().filter(|value| !value.is_nan()).collect();
    if sorted.len() <= FEWEST_VALUES {
        return None;
    }
    sorted.sort_unstable_by(f64::total_cmp);
    let fewest = FEWEST_VALUES.max((REST * sorted.len() as f64) as usize);
    let mut first = sorted.len() / 2;
    let mut last = first;
    while last - first + 1 < sorted.len() {
        let below = first.checked_sub(1).map_or(f64::INFINITY, |next| sorted[first] - sorted[next]);
        let above = sorted.get(last + 1).map_or(f64::INFINITY, |next| next - sorted[last]);
        if last - first + 1 >= fewest && below.min(above) > sorted[last] - sorted[first] {
            break;
        }
        if first > 0 && below <= above { first -= 1 } else { last += 1 }
    }

    // A series that keeps near one end of its range, as rain and snow do, has real extremes beyond
    // the other.
    let low = sorted[first];
    let high = sorted[last];
    let median = sorted[first.midpoint(last)];
    let has_a_long_tail_at = |end: f64| (median - end).abs() >= 0.75 * (high - low);
    let from = if has_a_long_tail_at(low) { f64::NEG_INFINITY } else { low };
    let to = if has_a_long_tail_at(high) { f64::INFINITY } else { high };
    Some(from..=to)
}
