//! One pass over the pairs of rows, each pair once, with the rows sorted by cluster.

use std::ops::Range;

use isoclime_cluster::Space;
use pulp::{Arch, Simd};
use rayon::prelude::*;

/// Rows scanned together.
const BATCH: usize = 32;
/// A cluster's batches are dealt into this many hands. The number is fixed so that sums do not
/// depend on the thread count.
const HANDS: usize = 16;

/// Splits `rows` into hands of batches, and runs `work` on each hand in parallel.
pub(crate) fn deal<T: Send>(
    rows: Range<usize>,
    work: impl Fn(&mut dyn Iterator<Item = Vec<usize>>) -> T + Sync,
) -> Vec<T> {
    let hands = rows.len().div_ceil(4 * BATCH).min(HANDS);
    let batch = |start: usize| (start..rows.end.min(start + BATCH)).collect();
    (0..hands)
        .into_par_iter()
        .map(|hand| work(&mut rows.clone().step_by(BATCH).skip(hand).step_by(hands).map(batch)))
        .collect()
}

/// Calls `visit(row, cluster, column, distances)` for the distances from a batch of rows to every
/// later row in `spans`, split where the cluster changes.
pub(crate) fn scan_later(
    space: &Space<'_>,
    batch: &[usize],
    spans: &[Range<usize>],
    mut visit: impl FnMut(usize, usize, usize, &[f64]),
) {
    let end = spans.last().map_or(0, |span| span.end);
    space.scan(batch, (batch[0] + 1).min(end)..end, |i, first, distances| {
        let (row, last) = (batch[i], first + distances.len());
        let mut column = first.max(row + 1);
        let mut cluster = spans.partition_point(|span| span.end <= column);
        while column < last {
            let stop = spans[cluster].end.min(last);
            visit(row, cluster, column, &distances[column - first..stop - first]);
            (column, cluster) = (stop, cluster + 1);
        }
    });
}

/// Adds `weight` times the distances to `sums`, and returns their sum under `weights`.
#[pulp::with_simd(add_both_ways = Arch::new())]
#[inline(always)]
pub(crate) fn add_both_ways_with<'a, S: Simd>(
    simd: S,
    distances: &'a [f64],
    weights: &'a [f64],
    weight: f64,
    sums: &'a mut [f64],
) -> f64 {
    let len = distances.len();
    let ((distances, distance_tail), (weights, weight_tail)) =
        (S::as_simd_f64s(distances), S::as_simd_f64s(&weights[..len]));
    let (sums, sum_tail) = S::as_mut_simd_f64s(&mut sums[..len]);
    let (own, mut totals) = (simd.splat_f64s(weight), [simd.splat_f64s(0.0); 3]);
    for ((&distance, &other), sum) in distances.iter().zip(weights).zip(sums) {
        totals = [totals[1], totals[2], simd.mul_add_e_f64s(distance, other, totals[0])];
        *sum = simd.mul_add_e_f64s(distance, own, *sum);
    }
    let mut total =
        simd.reduce_sum_f64s(simd.add_f64s(simd.add_f64s(totals[0], totals[1]), totals[2]));
    for ((distance, other), sum) in distance_tail.iter().zip(weight_tail).zip(sum_tail) {
        total += distance * other;
        *sum += distance * weight;
    }
    total
}

/// The least and the greatest of some distances. They are never negative, so their bits order as
/// they do, and integers vectorise where floats would not.
pub(crate) fn extremes(distances: &[f64]) -> (f64, f64) {
    let (least, most) = Arch::new().dispatch(
        #[inline(always)]
        || {
            distances.iter().fold((i64::MAX, 0), |(least, most), d| {
                (least.min(d.to_bits() as i64), most.max(d.to_bits() as i64))
            })
        },
    );
    (f64::from_bits(least as u64), f64::from_bits(most as u64))
}

/// For the rows of the first of `spans`: the weighted sums of their distances to each cluster in
/// `spans`, later rows only, which `take` turns into a `T` for each row. Also, for every
/// row from there on, the weighted sum of its distances to the earlier rows of that first cluster.
pub(crate) fn sums_from_cluster<T: Send>(
    space: &Space<'_>,
    weights: &[f64],
    spans: &[Range<usize>],
    take: impl Fn(&[f64]) -> T + Sync,
) -> (Vec<(usize, T)>, Vec<f64>) {
    let (start, end, k) = (spans[0].start, spans[spans.len() - 1].end, spans.len());
    let hands = deal(spans[0].clone(), |batches| {
        let (mut taken, mut columns) = (Vec::new(), vec![0.0; end - start]);
        for batch in batches {
            let mut sums = vec![0.0; batch.len() * k];
            scan_later(space, &batch, spans, |row, cluster, column, distances| {
                sums[(row - batch[0]) * k + cluster] += add_both_ways(
                    distances,
                    &weights[column..],
                    weights[row],
                    &mut columns[column - start..],
                );
            });
            taken.extend(batch.iter().copied().zip(sums.chunks(k).map(&take)));
        }
        (taken, columns)
    });
    let merge = |mut all: (Vec<(usize, T)>, Vec<f64>),
                 (taken, columns): (Vec<(usize, T)>, Vec<f64>)| {
        all.0.extend(taken);
        all.1.iter_mut().zip(columns).for_each(|(sum, part)| *sum += part);
        all
    };
    hands.into_iter().reduce(merge).unwrap_or_default()
}
