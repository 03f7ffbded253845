//! The distance kernel: a few queries against a block of sixteen points.

use pulp::{Arch, Simd};

use crate::lanes::{Lanes, Wide};

/// Every built-in metric is one of these, after a change of coordinates.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Norm {
    Squared,
    Euclidean,
    Cityblock,
    Chebyshev,
    Minkowski(f64),
}

/// The distances from each of the `Q` queries, which lie one after another, to a block.
#[inline(always)]
pub(crate) fn measure<S: Simd, const Q: usize>(
    simd: S,
    norm: Norm,
    queries: &[f64],
    block: &[Lanes],
) -> [Wide<S>; Q] {
    let mut rows = [queries; Q];
    for (q, row) in rows.iter_mut().enumerate() {
        *row = &queries[q * block.len()..][..block.len()];
    }
    let mut totals = [Wide::splat(simd, 0.0); Q];
    for (j, column) in block.iter().enumerate() {
        let column = Wide::load(simd, column);
        for q in 0..Q {
            let difference = column - Wide::splat(simd, rows[q][j]);
            totals[q] = match norm {
                Norm::Squared | Norm::Euclidean => difference.mul_add(difference, totals[q]),
                Norm::Cityblock => totals[q] + difference.abs(),
                Norm::Chebyshev | Norm::Minkowski(_) => totals[q].max(difference.abs()),
            };
        }
    }
    for q in 0..Q {
        match norm {
            Norm::Euclidean => totals[q] = totals[q].sqrt(),
            Norm::Minkowski(p) => totals[q] = minkowski(simd, p, totals[q], rows[q], block),
            _ => {}
        }
    }
    totals
}

/// Works in units of the `largest` difference, so that no power overflows or vanishes.
#[inline(always)]
fn minkowski<S: Simd>(
    simd: S,
    p: f64,
    largest: Wide<S>,
    query: &[f64],
    block: &[Lanes],
) -> Wide<S> {
    let (zero, one) = (largest.constant(0.0), largest.constant(1.0));
    let per_largest = one / largest.max(largest.constant(f64::MIN_POSITIVE));
    let whole = (p <= 16.0 && f64::from(p as u32) == p).then_some(p as u32);
    let mut sum = zero;
    for (column, &value) in block.iter().zip(query) {
        let share = (Wide::load(simd, column) - Wide::splat(simd, value)).abs() * per_largest;
        let mut power = share;
        match whole {
            Some(whole) => {
                for _ in 1..whole {
                    power = power * share;
                }
            }
            None => {
                power = zero.if_less(share, (share.min(one).ln() * one.constant(p)).exp(), zero)
            }
        }
        sum = sum + power;
    }
    largest * (sum.max(one).ln() * one.constant(p.recip())).exp()
}

/// Fills `out`, query after query, with the distances to every block.
#[pulp::with_simd(measure_all = Arch::new())]
#[inline(always)]
pub(crate) fn measure_all_with<'a, S: Simd>(
    simd: S,
    norm: Norm,
    dimension: usize,
    queries: &'a [f64],
    blocks: &'a [Lanes],
    out: &'a mut [Lanes],
) {
    // Naming each norm compiles a loop for it alone.
    match norm {
        Norm::Squared => sweep(simd, Norm::Squared, dimension, queries, blocks, out),
        Norm::Euclidean => sweep(simd, Norm::Euclidean, dimension, queries, blocks, out),
        Norm::Cityblock => sweep(simd, Norm::Cityblock, dimension, queries, blocks, out),
        Norm::Chebyshev => sweep(simd, Norm::Chebyshev, dimension, queries, blocks, out),
        Norm::Minkowski(p) => sweep(simd, Norm::Minkowski(p), dimension, queries, blocks, out),
    }
}

#[inline(always)]
fn sweep<S: Simd>(
    simd: S,
    norm: Norm,
    dimension: usize,
    queries: &[f64],
    blocks: &[Lanes],
    out: &mut [Lanes],
) {
    let (width, count) = (blocks.len() / dimension, queries.len() / dimension);
    let grouped = if matches!(norm, Norm::Minkowski(_)) { 0 } else { count / 4 * 4 };
    for first in (0..grouped).step_by(4) {
        for (b, block) in blocks.chunks_exact(dimension).enumerate() {
            let four = measure::<S, 4>(simd, norm, &queries[first * dimension..], block);
            for q in 0..4 {
                out[(first + q) * width + b] = four[q].lanes;
            }
        }
    }
    for q in grouped..count {
        for (out, block) in out[q * width..].iter_mut().zip(blocks.chunks_exact(dimension)) {
            *out = measure::<S, 1>(simd, norm, &queries[q * dimension..], block)[0].lanes;
        }
    }
}

/// For each point of a block, the first of its nearest `centers` and the squared distance to it.
#[inline(always)]
pub(crate) fn nearest_center<S: Simd>(
    simd: S,
    centers: &[f64],
    block: &[Lanes],
) -> (Wide<S>, Wide<S>) {
    let (mut label, mut least) = (Wide::splat(simd, 0.0), Wide::splat(simd, f64::INFINITY));
    let (mut index, one, mut rest) = (label, Wide::splat(simd, 1.0), centers);
    macro_rules! take {
        ($count:literal) => {
            while rest.len() >= $count * block.len() {
                for distance in measure::<S, $count>(simd, Norm::Squared, rest, block) {
                    label = distance.if_less(least, index, label);
                    (least, index) = (least.min(distance), index + one);
                }
                rest = &rest[$count * block.len()..];
            }
        };
    }
    take!(4);
    take!(1);
    (label, least)
}
