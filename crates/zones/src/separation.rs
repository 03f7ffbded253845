//! Whether zones are distinct climates, or cuts through a continuum.

use isoclime_cluster::nalgebra::{DMatrix, DVector, DVectorView};
use isoclime_cluster::{Partition, Points};
use isoclime_features::Features;

use crate::embedding::{Coordinate, spread_of_chance};

/// Two zones are apart when their centres are further from each other than this many times the sum
/// of their deviations along the line between them. Halves of a uniform cloud give 1.7.
const APART: f64 = 2.5;
/// Chance parts few points more easily, so the margin doubles for a zone of this many.
const FEW: f64 = 4.0;
/// A zone with fewer series says too little of its own deviation.
const ENOUGH: usize = 5;
/// A zone that spreads less than this share of all series is narrow, however calm its weather is.
const NARROW: f64 = 0.15;

/// Clustering chooses its groups, and parts them up to this many times as far as chance would, in squares.
const CHOSEN: f64 = 2.0;

/// Persistence leaves fewer independent steps, so a mode must spread this many times as far as chance.
const BEYOND_CHANCE: f64 = 2.0;
/// Enough for a mode that stands out.
const POWER_STEPS: usize = 12;

/// The sampling noise of points, along each of their axes.
pub(crate) struct Noise {
    covariance: DMatrix<f64>,
    /// Whether the axes are modes, of which there are so many that chance alone parts any two groups.
    is_of_modes: bool,
}

struct Cloud {
    size: usize,
    weight: f64,
    center: DVector<f64>,
    covariance: DMatrix<f64>,
}

impl Cloud {
    fn of(points: &Points<'_>, rows: &[usize]) -> Self {
        let dimension = points.dimension();
        let point = |row: usize| DVectorView::from_slice(points.row(row), dimension);
        let weight: f64 = rows.iter().map(|&row| points.weight(row)).sum();
        let mut center = DVector::zeros(dimension);
        for &row in rows {
            center.axpy(points.weight(row) / weight, &point(row), 1.0);
        }
        let mut covariance = DMatrix::zeros(dimension, dimension);
        let mut offset = DVector::zeros(dimension);
        for &row in rows {
            point(row).sub_to(&center, &mut offset);
            covariance.ger(points.weight(row) / weight, &offset, &offset, 1.0);
        }
        Self { size: rows.len(), weight, center, covariance }
    }
}

impl Noise {
    pub(crate) fn of(coordinates: &[Coordinate]) -> Self {
        let used = coordinates.iter().filter(|own| own.is_used());
        let variance =
            |own: &Coordinate| (own.weight * own.signal.sampling_error / own.deviation).powi(2);
        Self {
            covariance: DMatrix::from_diagonal(&DVector::from_vec(used.map(variance).collect())),
            is_of_modes: coordinates.iter().any(|own| own.is_used() && own.column.is_mode()),
        }
    }

    /// Whether there are several zones, each apart from every other.
    pub(crate) fn leaves_apart(&self, points: &Points<'_>, zones: &Partition) -> bool {
        // With a zone for nearly every series, any series that differ would be apart.
        if zones.k() < 2 || 2 * zones.k() > points.len() {
            return false;
        }
        let clouds: Vec<Cloud> =
            zones.members().iter().map(|rows| Cloud::of(points, rows)).collect();
        let total = points.total_weight();
        let pooled: DMatrix<f64> =
            clouds.iter().map(|own| &own.covariance * (own.weight / total)).sum();

        let are_apart = |pair: [&Cloud; 2]| {
            let line = &pair[0].center - &pair[1].center;
            // Both sides of the comparison carry a factor of the line's length.
            let along = |covariance: &DMatrix<f64>| line.dot(&(covariance * &line)).max(0.0).sqrt();
            let deviation = |own: &Cloud| {
                let least = if own.size < ENOUGH {
                    along(&pooled).max(along(&self.covariance))
                } else {
                    0.0
                };
                along(&own.covariance).max(least)
            };
            let margin = APART * (1.0 + FEW / pair[0].size.min(pair[1].size) as f64);
            let of_one_series = if self.is_of_modes { CHOSEN * pooled.trace() } else { 0.0 };
            let chance: f64 = pair.iter().map(|own| of_one_series / own.size as f64).sum();
            let beyond_chance = (line.norm_squared() - chance).max(0.0).sqrt();
            line.norm() * beyond_chance > margin * (deviation(pair[0]) + deviation(pair[1]))
        };
        (0..clouds.len()).all(|a| (0..a).all(|b| are_apart([&clouds[a], &clouds[b]])))
    }
}

/// Whether some zone holds many climates, as a continent beside a few islands does: its normals
/// spread further than its weather does.
pub(crate) fn has_a_broad_zone(
    features: &Features,
    coordinates: &[Coordinate],
    zones: &Partition,
) -> bool {
    let all: Vec<usize> = (0..features.len()).collect();
    let members = zones.members();
    if let Some(modes) = features.modes() {
        return members.iter().any(|rows| has_a_mode_of_its_own(features, modes.count(), rows));
    }
    let has_say = |&variable: &usize| {
        coordinates.iter().any(|own| {
            own.is_used()
                && own.column.variable() == Some(variable)
                && own.column.feature().is_some_and(|feature| feature.aspect().is_normal())
        })
    };
    (0..features.variables().len()).filter(has_say).any(|variable| {
        let climates = features.climates(variable);
        let narrow = NARROW * climates.spread(&all);
        members
            .iter()
            .any(|rows| climates.spread(rows) > features.weather(variable, rows).max(narrow))
    })
}

/// Whether some series, less their mean, still share more than unrelated ones would.
fn has_a_mode_of_its_own(features: &Features, modes: usize, rows: &[usize]) -> bool {
    let mut scores = DMatrix::from_fn(modes, rows.len(), |mode, i| features.row(rows[i])[mode]);
    let mean = scores.column_mean();
    scores.column_iter_mut().for_each(|mut series| series -= &mean);
    let mut leading = DVector::from_element(modes, 1.0);
    for _ in 0..POWER_STEPS {
        leading = (&scores * scores.tr_mul(&leading)).normalize();
    }
    let spread = scores.tr_mul(&leading).norm() / (rows.len() as f64).sqrt();
    // A whole series has a length of 1, whichever modes were kept.
    let left = (1.0 - mean.norm_squared()).max(0.0).sqrt();
    spread > BEYOND_CHANCE * left * spread_of_chance(features, rows.len())
}
