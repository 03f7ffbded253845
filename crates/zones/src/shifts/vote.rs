//! One zone from several model runs.

use super::Move;
use crate::model::Match;

/// The zone that most runs give. Of equals it is the base zone, or else the nearest to it in number,
/// with no analogue last, so that neither the order of the runs nor a tie makes a change.
pub(super) fn most_given(
    base: Option<usize>,
    zones: impl Iterator<Item = Option<usize>> + Clone,
) -> Option<usize> {
    let rank = |zone: &Option<usize>| {
        let against = zones.clone().filter(|other| other != zone).count();
        let steps = zone.map_or(usize::MAX, |zone| zone.abs_diff(base.unwrap_or(0)));
        (against, *zone != base, steps, *zone)
    };
    zones.clone().min_by_key(rank).flatten()
}

/// Each series' move, from its move in each run. Its distance is the mean in the runs that agree,
/// and it is beyond noise if it is in most of those.
pub(super) fn of_runs(
    base: &[Option<usize>],
    mut runs: Vec<Vec<Option<Move>>>,
) -> Vec<Option<Move>> {
    if runs.len() == 1 {
        return runs.remove(0);
    }
    let of_series = |(row, &base): (usize, &Option<usize>)| {
        let moves = runs.iter().filter_map(|run| run[row]);
        let zone = most_given(base, moves.clone().map(|own| own.to.zone()));
        let agreeing = moves.clone().filter(|own| own.to.zone() == zone);
        let count = agreeing.clone().count();
        let nearest = most_given(base, agreeing.clone().map(|own| Some(own.to.nearest)))?;
        // In order, so that the order of the runs changes no bit.
        let mut distances: Vec<f64> = agreeing.clone().map(|own| own.to.distance).collect();
        distances.sort_by(f64::total_cmp);
        let distance = distances.iter().sum::<f64>() / count as f64;
        Some(Move {
            to: Match { nearest, distance, has_analogue: zone.is_some() },
            beyond_noise: 2 * agreeing.filter(|own| own.beyond_noise).count() > count,
            agreement: count as f64 / moves.count() as f64,
        })
    };
    base.iter().enumerate().map(of_series).collect()
}
