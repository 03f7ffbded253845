//! Greedy k-means++ (Arthur and Vassilvitskii, 2007): starting rows that lie far apart.

use pulp::{Arch, Simd};
use rand::{RngExt, rngs::ChaCha8Rng};
use rayon::prelude::*;

use crate::lanes::{LANES, Lanes, Wide, flat};
use crate::space::Space;

/// Costs are summed over stretches of this many blocks, so that a draw scans only one stretch.
const STRETCH: usize = 32;

/// The weighted sum of the lesser of two sets of distances.
#[pulp::with_simd(cost = Arch::new())]
#[inline(always)]
fn cost_with<'a, S: Simd>(simd: S, a: &'a [Lanes], b: &'a [Lanes], weights: &'a [Lanes]) -> f64 {
    let mut sum = Wide::splat(simd, 0.0);
    for ((a, b), weight) in a.iter().zip(b).zip(weights) {
        sum = Wide::load(simd, a).min(Wide::load(simd, b)).mul_add(Wide::load(simd, weight), sum);
    }
    sum.sum()
}

/// The index at which the running sum of `masses` passes `target`, and what is left of `target`.
fn locate(masses: impl Iterator<Item = f64>, mut target: f64) -> (usize, f64) {
    let mut last = 0;
    for (index, mass) in masses.enumerate().filter(|&(_, mass)| mass > 0.0) {
        if target < mass {
            return (index, target);
        }
        (last, target) = (index, target - mass);
    }
    (last, f64::INFINITY)
}

/// Picks `k` rows. Each is the best of a few, drawn in proportion to weight times distance from
/// those picked before.
pub(crate) fn spread_rows(
    space: &Space<'_>,
    weights: &[Lanes],
    k: usize,
    random: &mut ChaCha8Rng,
) -> Vec<usize> {
    let total: f64 = weights.iter().map(Lanes::sum).sum();
    let mut rows = vec![locate(flat(weights).iter().copied(), total * random.random::<f64>()).0];
    let mut nearest = vec![Lanes::all(f64::INFINITY); weights.len()];
    let trials = 2 + (k as f64).ln() as usize;
    while rows.len() < k {
        let latest = &rows[rows.len() - 1..];
        let query = space.blocks.gather(latest.iter().copied());
        let stretches = nearest.par_chunks_mut(STRETCH).zip(weights.par_chunks(STRETCH));
        let update = |(i, (nearest, weights)): (usize, (&mut [Lanes], &[Lanes]))| {
            let offered = &mut [Lanes::ZERO; STRETCH][..nearest.len()];
            space.measure(&query, latest, i * STRETCH..i * STRETCH + nearest.len(), offered);
            for (least, &offered) in crate::lanes::flat_mut(nearest).iter_mut().zip(flat(offered)) {
                *least = if offered < *least { offered } else { *least };
            }
            cost(nearest, nearest, weights)
        };
        let masses: Vec<f64> = stretches.enumerate().with_min_len(32).map(update).collect();

        let total: f64 = masses.iter().sum();
        let draw = |_| {
            let (stretch, rest) = locate(masses.iter().copied(), total * random.random::<f64>());
            let start = stretch * STRETCH * LANES;
            let within =
                flat(&nearest)[start..].iter().zip(&flat(weights)[start..]).take(STRETCH * LANES);
            start + locate(within.map(|(distance, weight)| distance * weight), rest).0
        };
        let candidates: Vec<usize> = (0..trials).map(draw).collect();
        rows.push(cheapest(space, weights, &nearest, &candidates));
    }
    rows
}

fn cheapest(
    space: &Space<'_>,
    weights: &[Lanes],
    nearest: &[Lanes],
    candidates: &[usize],
) -> usize {
    let queries = space.blocks.gather(candidates.iter().copied());
    let mut costs = vec![0.0; nearest.len().div_ceil(STRETCH) * candidates.len()];
    let stretches = nearest.par_chunks(STRETCH).zip(costs.par_chunks_mut(candidates.len()));
    stretches.enumerate().with_min_len(32).for_each_init(
        || vec![Lanes::ZERO; STRETCH * candidates.len()],
        |offered, (i, (nearest, costs))| {
            space.measure(&queries, candidates, i * STRETCH..i * STRETCH + nearest.len(), offered);
            for (out, offered) in costs.iter_mut().zip(offered.chunks(nearest.len())) {
                *out = cost(offered, nearest, &weights[i * STRETCH..]);
            }
        },
    );
    let total = |trial: usize| costs[trial..].iter().step_by(candidates.len()).sum::<f64>();
    candidates[(0..candidates.len()).min_by(|&a, &b| total(a).total_cmp(&total(b))).unwrap_or(0)]
}
