//! Finding the cell or station at a place.

use isoclime_cluster::{Euclidean, Points, Space};
use isoclime_features::Sites;
use isoclime_features::sphere::on_sphere;

use crate::error::Result;

/// For each place, the nearest of some `series` of the sites, if it lies within `reach` times the
/// size of that one: the distance to a cell's farthest corner, or half that to the next station.
#[doc(hidden)]
pub fn series_near(
    places: &[[f64; 2]],
    sites: &Sites,
    series: &[usize],
    reach: f64,
) -> Result<Vec<Option<usize>>> {
    let is_known = |place: &[f64; 2]| place.iter().all(|degrees| degrees.is_finite());
    let place_of = |series: usize| sites.coordinates()[series];
    let mut candidates: Vec<usize> = series.to_vec();
    candidates.retain(|&series| is_known(&place_of(series)));
    // A search needs two to choose from.
    if candidates.len() == 1 {
        candidates.push(candidates[0]);
    }
    let mut found = vec![None; places.len()];
    if candidates.is_empty() {
        return Ok(found);
    }

    let known: Vec<usize> = (0..places.len()).filter(|&i| is_known(&places[i])).collect();
    let all = candidates.iter().map(|&own| place_of(own)).chain(known.iter().map(|&i| places[i]));
    let points = Points::from_vec(all.flat_map(|place| on_sphere(place).data.0[0]).collect(), 3)?;
    let space = Space::new(&points, &Euclidean)?;
    let queries: Vec<usize> = (candidates.len()..points.len()).collect();
    let nearest = space.neighbors(&queries, 0..candidates.len(), 1)?;

    let rows: Vec<usize> = nearest.iter().map(|neighbor| neighbor.row).collect();
    let next_stations = match sites.shape() {
        Some(_) => Vec::new(),
        None => space.neighbors(&rows, 0..candidates.len(), 1)?,
    };
    for (query, (&position, neighbor)) in known.iter().zip(&nearest).enumerate() {
        let own = candidates[neighbor.row];
        let to_corner = |corner: [f64; 2]| (on_sphere(corner) - on_sphere(place_of(own))).norm();
        let size = match sites.corners(own) {
            Some(corners) => corners.map(to_corner).into_iter().fold(0.0, f64::max),
            None => 0.5 * space.restore(next_stations[query].distance),
        };
        // Single precision moves a place by some metres.
        let is_near = space.restore(neighbor.distance) <= reach * size + 1e-6;
        found[position] = is_near.then_some(own);
    }
    Ok(found)
}
