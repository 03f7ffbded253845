//! Hartigan's finish: move single points while that lowers the inertia.
//!
//! A point of weight w at squared distance d from the mean of a cluster of weight W adds
//! `w d W / (W + w)` by joining it, and saves `w d W / (W - w)` by leaving it. So a move can pay
//! even when the point's own centre is the nearest, which is where Lloyd's iteration stops.

use pulp::{Arch, Simd};
use rayon::prelude::*;

use super::{Job, Means, lloyd};
use crate::assignment::Assignment;
use crate::blocks::PIECE;
use crate::centers::Run;
use crate::error::Result;
use crate::kernel::{Norm, measure};
use crate::lanes::{LANES, Wide, flat, set_bits};

/// Points this close to gaining by a move are tried again and again between full passes.
const MARGIN: f64 = 1.04;
/// A move must gain more than rounding could, or two points might trade places for ever.
const GAIN: f64 = 1.0 - 1e-12;
const RETRIES: usize = 50;

pub(super) fn run(job: &Job<'_>, mut centers: Vec<f64>, max_iter: usize) -> Result<Run> {
    // Once few points move, passes over the borderline ones alone are much cheaper than Lloyd's.
    let (mut means, mut n_iter, _) =
        lloyd::iterate(job, &mut centers, max_iter, false, 1 + job.space.len() / 1024)?;
    let heaviest = flat(&job.weights).iter().copied().fold(0.0, f64::max);
    let limit = n_iter.saturating_add(max_iter);
    let mut fresh = false;
    let mut converged = false;
    while n_iter < limit && !converged {
        means.write_means(&mut centers);
        let pieces = (0..job.weights.len()).into_par_iter().step_by(PIECE);
        let borderline: Vec<(usize, usize)> =
            pieces.flat_map_iter(|first| screen(&means, &centers, heaviest, first)).collect();
        let moved = settle(&mut means, &mut centers, borderline);
        converged = fresh && !moved;
        if !moved && !fresh {
            means.recount();
        }
        (n_iter, fresh) = (n_iter + 1, !moved);
    }
    let assignment = Assignment::filling(&job.space, &mut centers)?;
    Ok(lloyd::conclude(job, &assignment, centers, n_iter, converged))
}

/// The rows of one piece that may gain by a move, each with the cluster most likely to take it.
#[pulp::with_simd(screen = Arch::new())]
#[inline(always)]
fn screen_with<'a, S: Simd>(
    simd: S,
    means: &'a Means<'a>,
    centers: &'a [f64],
    heaviest: f64,
    first: usize,
) -> Vec<(usize, usize)> {
    let factors: Vec<(f64, f64)> = (means.tally.weights.iter())
        .map(|&total| {
            (total / (total + heaviest), MARGIN * total / (total - heaviest).max(1e-100 * total))
        })
        .collect();
    let (mut found, never) = (Vec::new(), Wide::splat(simd, f64::INFINITY));
    for (b, labels) in means.labels.iter().enumerate().skip(first).take(PIECE) {
        let (block, labels) = (means.blocks.block(b), Wide::load(simd, labels));
        let (mut saved, mut added, mut rival) = (labels, never, labels);
        for (c, (center, &(joining, leaving))) in
            centers.chunks_exact(block.len()).zip(&factors).enumerate()
        {
            let ([distance], cluster) =
                (measure(simd, Norm::Squared, center, block), never.constant(c as f64));
            saved = labels.if_equal(cluster, distance * never.constant(leaving), saved);
            let cost = labels.if_equal(cluster, never, distance * never.constant(joining));
            (rival, added) = (cost.if_less(added, cluster, rival), added.min(cost));
        }
        let rows = set_bits(added.at_most(saved)).map(|lane| b * LANES + lane);
        found.extend(
            rows.filter(|&row| row < means.blocks.len)
                .map(|row| (row, rival.lanes.0[row % LANES] as usize)),
        );
    }
    found
}

/// Moves borderline points, first to any cluster and then back and forth between their two best.
/// Returns whether any moved.
fn settle(means: &mut Means<'_>, centers: &mut [f64], mut borderline: Vec<(usize, usize)>) -> bool {
    let dimension = means.blocks.dimension;
    let rows = means.blocks.gather(borderline.iter().map(|&(row, _)| row));
    for retry in 0..RETRIES {
        let mut moved = false;
        for ((row, rival), point) in borderline.iter_mut().zip(rows.chunks_exact(dimension)) {
            let (own, weight, totals) =
                (means.label(*row), flat(means.weights)[*row], &means.tally.weights);
            if means.tally.counts[own] == 1 || totals[own] <= weight {
                continue;
            }
            let change = |c: usize, weight: f64| {
                let squares =
                    centers[c * dimension..].iter().zip(point).map(|(a, b)| (a - b) * (a - b));
                squares.sum::<f64>() * totals[c] / (totals[c] + weight)
            };
            let others = if retry == 0 { 0..means.k() } else { *rival..*rival + 1 };
            let costs = others.filter(|&c| c != own).map(|c| (change(c, weight), c));
            let Some((added, to)) = costs.min_by(|a, b| a.0.total_cmp(&b.0)) else { continue };
            *rival = to;
            if added < GAIN * change(own, -weight) {
                means.transfer(*row, to);
                means.write_mean(own, centers);
                means.write_mean(to, centers);
                (*rival, moved) = (own, true);
            }
        }
        if !moved {
            return retry > 0;
        }
    }
    true
}
