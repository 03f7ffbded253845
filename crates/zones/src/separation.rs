//! Whether zones are distinct climates, or cuts through a continuum.

use isoclime_cluster::nalgebra::{DMatrix, DVector, DVectorView};
use isoclime_cluster::{Partition, Points};
use isoclime_features::Features;

use crate::embedding::Coordinate;

/// Two zones are apart when their centres are further from each other than this many times the sum
/// of their deviations along the line between them. Halves of a uniform cloud give 1.7.
const APART: f64 = 2.5;
/// Chance parts few points more easily, so the margin doubles for a zone of this many.
const FEW: f64 = 4.0;
/// A zone with fewer series says too little of its own deviation.
const ENOUGH: usize = 5;
/// A zone that spreads less than this share of all series is narrow, however calm its weather is.
const NARROW: f64 = 0.15;

/// The sampling noise of points, along each of their axes.
pub(crate) struct Noise(DMatrix<f64>);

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
        Self(DMatrix::from_diagonal(&DVector::from_vec(used.map(variance).collect())))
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
                let least =
                    if own.size < ENOUGH { along(&pooled).max(along(&self.0)) } else { 0.0 };
                along(&own.covariance).max(least)
            };
            let margin = APART * (1.0 + FEW / pair[0].size.min(pair[1].size) as f64);
            line.norm_squared() > margin * (deviation(pair[0]) + deviation(pair[1]))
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
