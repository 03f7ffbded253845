//! Park and Jun's k-medoids: assign the rows, then move each medoid within its cluster.

use faer::{ColRef, RowRef};
use rayon::prelude::*;

use super::{BATCH, Found};
use crate::assignment::Assignment;
use crate::lanes::{Lanes, flat};
use crate::partition::members;
use crate::space::Space;

/// For each row, the sum of its distances to all rows, each times that row's factor.
fn distance_sums(space: &Space<'_>, factors: &[f64]) -> Vec<f64> {
    let rows: Vec<usize> = (0..space.len()).collect();
    let mut sums = vec![0.0; rows.len()];
    rows.par_chunks(BATCH).zip(sums.par_chunks_mut(BATCH)).for_each(|(rows, sums)| {
        space.scan(rows, 0..space.len(), |i, first, distances| {
            sums[i] += RowRef::from_slice(distances)
                * ColRef::from_slice(&factors[first..][..distances.len()]);
        });
    });
    sums
}

/// The `k` distinct rows that take the least share of the other rows' total distances.
pub(super) fn central_rows(space: &Space<'_>, weights: &[Lanes], k: usize) -> Vec<usize> {
    let totals = distance_sums(space, flat(weights));
    let share = |(weight, &total): (&f64, &f64)| if total > 0.0 { weight / total } else { 0.0 };
    let scores =
        distance_sums(space, &flat(weights).iter().zip(&totals).map(share).collect::<Vec<_>>());
    let mut order: Vec<usize> = (0..space.len()).collect();
    order.sort_by(|&a, &b| scores[a].total_cmp(&scores[b]));
    let (mut rows, mut taken) = (Vec::new(), vec![false; space.len()]);
    let mut distances = vec![Lanes::ZERO; weights.len()];
    for row in order {
        if rows.len() < k && !taken[row] {
            rows.push(row);
            space.distances(row, &mut distances);
            taken
                .iter_mut()
                .zip(flat(&distances))
                .for_each(|(taken, &distance)| *taken |= distance == 0.0);
        }
    }
    // Too few distinct rows leave clusters empty, which the caller reports.
    rows.resize(k, rows[0]);
    rows
}

pub(super) fn run(
    space: &Space<'_>,
    weights: &[Lanes],
    mut medoids: Vec<usize>,
    max_iter: usize,
) -> Found {
    for n_iter in 1..=max_iter {
        medoids.sort_unstable();
        let assignment = Assignment::new(space, &space.blocks.gather(medoids.iter().copied()));
        let most_central = |(rows, &medoid): (&Vec<usize>, &usize)| {
            let Ok(current) = rows.binary_search(&medoid) else { return medoid };
            let sums = distance_sums(
                &space.select(rows),
                &rows.iter().map(|&row| flat(weights)[row]).collect::<Vec<_>>(),
            );
            rows[(0..rows.len())
                .fold(current, |best, i| if sums[i] < sums[best] { i } else { best })]
        };
        let moved: Vec<usize> = members(assignment.labels(), medoids.len())
            .par_iter()
            .zip(&medoids)
            .map(most_central)
            .collect();
        if std::mem::replace(&mut medoids, moved) == medoids {
            return Found { medoids, n_iter, converged: true };
        }
    }
    Found { medoids, n_iter: max_iter, converged: false }
}
