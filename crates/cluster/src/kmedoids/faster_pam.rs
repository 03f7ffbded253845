//! FasterPAM: one row of distances prices a candidate against all k medoids at once.

use pulp::{Arch, Simd};
use rand::seq::SliceRandom;
use rayon::prelude::*;

use super::{BATCH, Found};
use crate::lanes::{LANES, Lanes, Wide, flat};
use crate::partition::members;
use crate::sampling::generator;
use crate::space::Space;

/// The points grouped by nearest medoid, each group padded to whole blocks with no weight.
struct Grouped<'a> {
    space: Space<'a>,
    /// The index of each row here.
    places: Vec<usize>,
    /// The medoid of each block.
    owners: Vec<usize>,
    weights: Vec<Lanes>,
    nearest: Vec<Lanes>,
    second: Vec<Lanes>,
}

/// Each row's nearest medoid and the distance to it, then the same of its second nearest.
type Ranks = [(usize, f64); 2];

fn rank(ranks: &mut Ranks, medoid: usize, distance: f64) {
    if distance < ranks[0].1 {
        *ranks = [(medoid, distance), ranks[0]];
    } else if distance < ranks[1].1 {
        ranks[1] = (medoid, distance);
    }
}

/// Ranks all medoids afresh for some rows.
fn rerank(space: &Space<'_>, medoids: &[usize], rows: &[usize], ranks: &mut [Ranks]) {
    rows.iter().for_each(|&row| ranks[row] = [(0, f64::INFINITY); 2]);
    space.select(&[medoids, rows].concat()).scan(
        &(0..medoids.len()).collect::<Vec<_>>(),
        medoids.len()..medoids.len() + rows.len(),
        |medoid, first, distances| {
            for (&row, &distance) in rows[first - medoids.len()..].iter().zip(distances) {
                rank(&mut ranks[row], medoid, distance);
            }
        },
    );
}

impl<'a> Grouped<'a> {
    fn new(space: &Space<'a>, weights: &[Lanes], ranks: &[Ranks], k: usize) -> Self {
        let (mut order, mut owners, mut padded) = (Vec::new(), Vec::new(), Vec::new());
        let mut places = vec![0; space.len()];
        for (medoid, rows) in
            members(ranks.iter().map(|ranks| ranks[0].0), k).into_iter().enumerate()
        {
            rows.iter().zip(order.len()..).for_each(|(&row, place)| places[row] = place);
            padded.extend(Lanes::pack(rows.iter().map(|&row| flat(weights)[row]), 0.0));
            order.extend(rows);
            order.resize(padded.len() * LANES, 0);
            owners.resize(padded.len(), medoid);
        }
        let distances = |rank: usize| Lanes::pack(order.iter().map(|&row| ranks[row][rank].1), 0.0);
        Self {
            space: space.select(&order),
            places,
            owners,
            weights: padded,
            nearest: distances(0),
            second: distances(1),
        }
    }

    /// The best swap that brings in one of `candidates`: the change in cost, the row, the medoid.
    fn best_swap(&self, candidates: &[usize], k: usize) -> (f64, usize, usize) {
        let places: Vec<usize> = candidates.iter().map(|&row| self.places[row]).collect();
        let (mut gains, mut losses) = (vec![0.0; places.len()], vec![0.0; places.len() * k]);
        self.space.scan(&places, 0..self.space.len(), |i, first, distances| {
            gains[i] +=
                price(self, first / LANES, bytemuck::cast_slice(distances), &mut losses[i * k..]);
        });
        let swaps =
            (0..losses.len()).map(|at| (gains[at / k] + losses[at], candidates[at / k], at % k));
        swaps.min_by(|a, b| a.0.total_cmp(&b.0)).expect("a batch is never empty")
    }
}

/// Returns the change in cost from adding a candidate, and adds to `losses` what each medoid's
/// removal would then cost.
#[pulp::with_simd(price = Arch::new())]
#[inline(always)]
fn price_with<'a, S: Simd>(
    simd: S,
    grouped: &'a Grouped<'a>,
    first: usize,
    distances: &'a [Lanes],
    losses: &'a mut [f64],
) -> f64 {
    let zero = Wide::splat(simd, 0.0);
    let (mut gain, mut loss, mut owner) = (zero, zero, grouped.owners[first]);
    for (distance, block) in distances.iter().zip(first..) {
        if grouped.owners[block] != owner {
            losses[owner] += loss.sum();
            (loss, owner) = (zero, grouped.owners[block]);
        }
        let weight = Wide::load(simd, &grouped.weights[block]);
        let capped = Wide::load(simd, distance).min(Wide::load(simd, &grouped.second[block]));
        let change = capped - Wide::load(simd, &grouped.nearest[block]);
        (gain, loss) =
            (change.min(zero).mul_add(weight, gain), change.max(zero).mul_add(weight, loss));
    }
    losses[owner] += loss.sum();
    gain.sum()
}

pub(super) fn run(
    space: &Space<'_>,
    weights: &[Lanes],
    mut medoids: Vec<usize>,
    max_iter: usize,
    seed: u64,
) -> Found {
    let (len, k) = (space.len(), medoids.len());
    let mut rows: Vec<usize> = (0..len).collect();
    let mut ranks = vec![[(0, 0.0); 2]; len];
    rerank(space, &medoids, &rows, &mut ranks);
    rows.shuffle(&mut generator(seed, 2));

    let mut grouped = Grouped::new(space, weights, &ranks, k);
    let mut cost: f64 =
        ranks.iter().zip(flat(weights)).map(|(ranks, weight)| ranks[0].1 * weight).sum();
    let mut offered = vec![Lanes::ZERO; weights.len()];
    // Rounds grow while nothing improves, so that threads seldom wait for each other.
    let (mut tried, mut since_swap) = (0, 0);
    while since_swap < len && tried < max_iter.saturating_mul(len) {
        let start = tried % len;
        let round = &rows[start..len.min(start + (since_swap / 4).clamp(4 * BATCH, 64 * BATCH))];
        let swaps: Vec<_> =
            round.par_chunks(BATCH).map(|batch| grouped.best_swap(batch, k)).collect();
        let (change, row, medoid) =
            swaps.into_iter().min_by(|a, b| a.0.total_cmp(&b.0)).expect("a round is never empty");
        (tried, since_swap) = (tried + round.len(), since_swap + round.len());
        if change < -1e-12 * cost.abs() {
            (medoids[medoid], cost, since_swap) = (row, cost + change, 0);
            let orphans: Vec<usize> =
                (0..len).filter(|&row| ranks[row].iter().any(|rank| rank.0 == medoid)).collect();
            space.distances(row, &mut offered);
            ranks
                .iter_mut()
                .zip(flat(&offered))
                .for_each(|(ranks, &distance)| rank(ranks, medoid, distance));
            rerank(space, &medoids, &orphans, &mut ranks);
            grouped = Grouped::new(space, weights, &ranks, k);
        }
    }
    Found { medoids, n_iter: tried.div_ceil(len), converged: since_swap >= len }
}
