//! The two ways to train a map.

use pulp::{Arch, Simd};

use super::Som;
use super::lattice::Neighborhood;
use crate::blocks::Blocks;
use crate::kernel::{Norm, measure};
use crate::kmeans::{Job, Means};
use crate::lanes::{ArgMin, LANES, Lanes, Wide};
use crate::sampling::{draw, generator};
use crate::seeding::spread_rows;

/// How a [`Som`] learns.
///
/// ```
/// use isoclime_cluster::{Points, Som, Training};
///
/// let points = Points::from_vec((0..100).map(f64::from).collect(), 1)?;
/// let map = Som::new(5, 1).training(Training::Sequential).fit(&points)?;
/// assert!(map.quantization_error() < 6.0);
/// # Ok::<(), isoclime_cluster::ClusterError>(())
/// ```
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(rename_all = "snake_case"))]
#[non_exhaustive]
pub enum Training {
    /// Each epoch assigns all rows, then sets each unit to the mean of its neighbourhood's rows.
    #[default]
    Batch,
    /// Rows come one at a time, in random order and in proportion to their weights, and each pulls
    /// its unit's neighbourhood toward itself. The rate falls linearly from 0.05 to 0.01.
    Sequential,
}

/// The trained codes, row after row, in the job's coordinates.
pub(super) fn train(som: &Som, job: &Job<'_>) -> Vec<f64> {
    let (units, blocks) = (som.map.len(), &job.space.blocks);
    let mut random = generator(som.seed, 0);
    let start = blocks.gather(spread_rows(&job.space, &job.weights, units, &mut random));
    let progress =
        |epoch: usize| if som.epochs > 1 { epoch as f64 / (som.epochs - 1) as f64 } else { 1.0 };
    let (wide, narrow) = som.radius;
    let neighborhood =
        |epoch: usize| som.map.neighborhood(wide * (narrow / wide).powf(progress(epoch)));
    match som.training {
        Training::Batch => {
            let (mut codes, mut means) = (start, Means::new(blocks, &job.weights, units));
            for epoch in 0..som.epochs {
                means.reassign(&codes);
                smooth(&means, &neighborhood(epoch), &mut codes);
            }
            codes
        }
        Training::Sequential => {
            let mut codes = Blocks::from_rows(&start, blocks.dimension);
            for epoch in 0..som.epochs {
                let rows = draw(job.points, blocks.len, &mut random);
                present(
                    blocks,
                    &rows,
                    &neighborhood(epoch),
                    0.05 - 0.04 * progress(epoch),
                    &mut codes,
                );
            }
            codes.gather(0..units)
        }
    }
}

/// Sets each code to the mean of the rows around its unit. One with none nearby stays.
#[pulp::with_simd(smooth = Arch::new())]
#[inline(always)]
fn smooth_with<'a, S: Simd>(
    simd: S,
    means: &'a Means<'a>,
    neighborhood: &'a Neighborhood,
    codes: &'a mut [f64],
) {
    let (dimension, tally) = (means.blocks.dimension, &means.tally);
    let mut totals = vec![Lanes::ZERO; means.k().div_ceil(LANES) * (dimension + 1)];
    for (unit, sums) in
        tally.sums.chunks(dimension).enumerate().filter(|&(unit, _)| tally.counts[unit] > 0)
    {
        for (totals, (across, down)) in
            totals.chunks_mut(dimension + 1).zip(neighborhood.around(unit))
        {
            let pull = Wide::load(simd, across) * Wide::load(simd, down);
            for (total, &sum) in totals.iter_mut().zip(sums) {
                pull.accumulate(pull.constant(sum), total);
            }
            pull.accumulate(pull.constant(tally.weights[unit]), &mut totals[dimension]);
        }
    }
    for (unit, code) in codes.chunks_mut(dimension).enumerate() {
        let totals = &totals[unit / LANES * (dimension + 1)..];
        let weight = totals[dimension].0[unit % LANES];
        if weight > 0.0 {
            code.iter_mut()
                .zip(totals)
                .for_each(|(code, total)| *code = total.0[unit % LANES] / weight);
        }
    }
}

#[pulp::with_simd(present = Arch::new())]
#[inline(always)]
fn present_with<'a, S: Simd>(
    simd: S,
    points: &'a Blocks,
    rows: &'a [usize],
    neighborhood: &'a Neighborhood,
    rate: f64,
    codes: &'a mut Blocks,
) {
    let (dimension, rate) = (points.dimension, Wide::splat(simd, rate));
    // Padding lanes never learn, and far away they never win.
    for unit in codes.len..codes.len.next_multiple_of(LANES) {
        codes.write(unit, &vec![1e100; dimension]);
    }
    let mut point = vec![0.0; dimension];
    for &row in rows {
        points.read(row, &mut point);
        let mut winner = ArgMin::new(simd);
        for (group, block) in codes.lanes.chunks_exact(dimension).enumerate() {
            winner.offer(group, measure::<S, 1>(simd, Norm::Squared, &point, block)[0]);
        }
        for (block, (across, down)) in
            codes.lanes.chunks_exact_mut(dimension).zip(neighborhood.around(winner.finish().0))
        {
            let pull = Wide::load(simd, across) * Wide::load(simd, down) * rate;
            for (column, &value) in block.iter_mut().zip(&point) {
                pull.accumulate(pull.constant(value) - Wide::load(simd, column), column);
            }
        }
    }
}
