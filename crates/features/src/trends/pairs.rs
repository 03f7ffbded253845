//! The slopes between all pairs of years, from which Sen's slope and Mann-Kendall both follow.

use pulp::{Arch, Simd};

/// The slopes are first counted into buckets, so that only a few need ordering.
const BUCKETS: usize = 256;

/// Room for the slopes of one series after another.
#[derive(Default)]
pub(super) struct Pairs {
    slopes: Vec<f64>,
    buckets: Vec<u8>,
    chosen: Vec<f64>,
    rising: usize,
    falling: usize,
}

impl Pairs {
    /// Takes the slopes of a series. The results do not depend on `guess` and `spread`, but come
    /// fastest if the middle slopes lie within that spread of the guess.
    pub(super) fn fill(&mut self, times: &[f64], values: &[f64], guess: f64, spread: f64) {
        let count = times.len() * (times.len() - 1) / 2;
        self.slopes.resize(count, 0.0);
        self.buckets.resize(count, 0);
        let per_slope = (0.5 * BUCKETS as f64 / spread).min(f64::MAX);
        fill_slopes(times, values, &mut self.slopes);
        (self.rising, self.falling) = classify(&self.slopes, guess, per_slope, &mut self.buckets);
    }

    pub(super) fn len(&self) -> usize {
        self.slopes.len()
    }

    /// Kendall's S: the pairs that rise less those that fall.
    pub(super) fn score(&self) -> f64 {
        self.rising as f64 - self.falling as f64
    }

    pub(super) fn has_ties(&self) -> bool {
        self.rising + self.falling < self.len()
    }

    /// The slopes at some rising ranks, counted from 0.
    pub(super) fn at_ranks<const N: usize>(&mut self, ranks: [usize; N]) -> [f64; N] {
        let mut counts = [0_u32; BUCKETS];
        for &bucket in &self.buckets {
            counts[usize::from(bucket)] += 1;
        }
        let mut bucket = 0;
        let mut below = 0;
        let mut gathered = None;
        ranks.map(|rank| {
            while below + counts[bucket] as usize <= rank {
                below += counts[bucket] as usize;
                bucket += 1;
            }
            if gathered.replace(bucket) != Some(bucket) {
                gather(&self.slopes, &self.buckets, bucket as u8, &mut self.chosen);
            }
            *self.chosen.select_nth_unstable_by(rank - below, f64::total_cmp).1
        })
    }
}

#[pulp::with_simd(fill_slopes = Arch::new())]
#[inline(always)]
fn fill_slopes_with<'a, S: Simd>(
    _simd: S,
    times: &'a [f64],
    values: &'a [f64],
    out: &'a mut [f64],
) {
    let mut rest = out;
    for first in 0..times.len() {
        let time = times[first];
        let value = values[first];
        let later = times[first + 1..].iter().zip(&values[first + 1..]);
        let (row, after) = rest.split_at_mut(later.len());
        for (slope, (later_time, later_value)) in row.iter_mut().zip(later) {
            *slope = (later_value - value) / (later_time - time);
        }
        rest = after;
    }
}

/// Gives each slope a bucket, which never falls as the slope rises, and counts the slopes above
/// and below 0.
#[pulp::with_simd(classify = Arch::new())]
#[inline(always)]
#[allow(clippy::manual_clamp, reason = "`clamp` would keep the NaN of an infinite slope times 0")]
fn classify_with<'a, S: Simd>(
    _simd: S,
    slopes: &'a [f64],
    guess: f64,
    per_slope: f64,
    buckets: &'a mut [u8],
) -> (usize, usize) {
    // Adding this leaves a small whole number in the lowest bits, which vectorises as a cast does not.
    const TO_LOWEST_BITS: f64 = (1_u64 << 52) as f64 + (BUCKETS / 2) as f64;
    let (mut rising, mut falling) = (0, 0);
    for (bucket, &slope) in buckets.iter_mut().zip(slopes) {
        let offset = ((slope - guess) * per_slope).max(-128.0).min(127.0);
        *bucket = (offset + TO_LOWEST_BITS).to_bits() as u8;
        rising += usize::from(slope > 0.0);
        falling += usize::from(slope < 0.0);
    }
    (rising, falling)
}

/// Puts the slopes of one bucket into `chosen`.
fn gather(slopes: &[f64], buckets: &[u8], bucket: u8, chosen: &mut Vec<f64>) {
    chosen.clear();
    chosen.extend(memchr::memchr_iter(bucket, buckets).map(|position| slopes[position]));
}
