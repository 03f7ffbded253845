//! Lloyd's iteration: assign the points, move the centres, repeat.

use super::{Job, Means};
use crate::assignment::Assignment;
use crate::centers::Run;
use crate::error::Result;
use crate::frame::to_direction;

/// For any metric, by its own centres.
pub(super) fn on_centers(job: &Job<'_>, mut centers: Vec<f64>, max_iter: usize) -> Result<Run> {
    let k = centers.len() / job.space.dimension();
    let mut assignment = Assignment::filling(&job.space, &mut centers)?;
    let (mut n_iter, mut converged) = (0, false);
    while n_iter < max_iter && !converged {
        centers = job.to_space(&job.centers_of(assignment.labels(), k)?);
        let before =
            std::mem::replace(&mut assignment, Assignment::filling(&job.space, &mut centers)?);
        (n_iter, converged) = (n_iter + 1, before.labels().eq(assignment.labels()));
    }
    Ok(conclude(job, &assignment, centers, n_iter, converged))
}

/// For squared distances, by running sums. `angular` keeps the centres at length 1.
pub(super) fn on_means(
    job: &Job<'_>,
    mut centers: Vec<f64>,
    max_iter: usize,
    angular: bool,
) -> Result<Run> {
    let (_, n_iter, converged) = iterate(job, &mut centers, max_iter, angular, 0)?;
    let assignment = Assignment::filling(&job.space, &mut centers)?;
    Ok(conclude(job, &assignment, centers, n_iter, converged))
}

pub(super) fn conclude(
    job: &Job<'_>,
    assignment: &Assignment,
    centers: Vec<f64>,
    n_iter: usize,
    converged: bool,
) -> Run {
    let sums = assignment.sums(&job.weights, centers.len() / job.space.dimension());
    Run { centers, labels: assignment.labels().collect(), sums, n_iter, converged }
}

/// Iterates until a pass moves at most `settled` points. Returns the clusters, the number of
/// passes and whether they did settle.
pub(super) fn iterate<'a>(
    job: &'a Job<'_>,
    centers: &mut [f64],
    max_iter: usize,
    angular: bool,
    settled: usize,
) -> Result<(Means<'a>, usize, bool)> {
    let dimension = job.space.dimension();
    let mut means = Means::new(&job.space.blocks, &job.weights, centers.len() / dimension);
    let mut fresh = false;
    for n_iter in 1..=max_iter {
        let moves = means.reassign(centers);
        if means.tally.counts.contains(&0)
            || means.tally.weights.iter().any(|&weight| weight <= 0.0)
        {
            means.labels = Assignment::filling(&job.space, centers)?.labels;
            means.recount();
        } else if moves <= settled {
            if fresh || settled > 0 {
                return Ok((means, n_iter, true));
            }
            means.recount();
        }
        // Only centres that were summed afresh can end the run.
        fresh = moves == 0 || n_iter == 1;
        let before = angular.then(|| centers.to_vec());
        means.write_means(centers);
        for (center, before) in
            centers.chunks_mut(dimension).zip(before.iter().flat_map(|all| all.chunks(dimension)))
        {
            if center.iter().all(|&value| value == 0.0) {
                center.copy_from_slice(before);
            }
            to_direction(center, false);
        }
    }
    Ok((means, max_iter, false))
}
