//! How far each zone reaches, and so which climates have no analogue.

use isoclime_cluster::Points;
use isoclime_features::Features;

use super::{Center, ZoneModel};
use crate::embedding::Coordinate;

/// The margin for weather, in sampling errors of the difference between two periods.
const ERRORS: f64 = 3.0;

/// What the members of a zone span, along each axis of the points.
#[derive(Debug, Clone, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Extent {
    pub(super) low: Vec<f64>,
    pub(super) high: Vec<f64>,
    /// The root mean square of their sampling errors.
    pub(super) errors: Vec<f64>,
    /// The zone's radius along the axes of level and season.
    pub(super) state_radius: f64,
    /// Whether it stands in for one that was not stored.
    #[cfg_attr(feature = "serde", serde(default))]
    pub(super) is_from_radius: bool,
}

impl Extent {
    /// `members` are the points of these `rows` of the features.
    pub(super) fn of(
        members: &Points<'_>,
        rows: &[usize],
        center: &Center,
        features: &Features,
        coordinates: &[Coordinate],
    ) -> Self {
        let used = || coordinates.iter().enumerate().filter(|(_, own)| own.is_used());
        let error = |(column, coordinate): (usize, &Coordinate)| {
            let of_row = |row: &usize| features.errors()[row * features.width() + column];
            let squares = rows.iter().map(|row| coordinate.of_change(of_row(row)).powi(2));
            (squares.sum::<f64>() / rows.len() as f64).sqrt()
        };
        let is_kept: Vec<bool> = used().map(|(_, own)| own.is_of_state()).collect();
        let from_center = |point: &[f64]| {
            let kept = point.iter().zip(&center.point).zip(&is_kept).filter(|(_, kept)| **kept);
            kept.map(|((a, b), _)| (a - b) * (a - b)).sum::<f64>().sqrt()
        };
        let (low, high) = members.bounds().into_iter().unzip();
        let state_radius = members.rows().map(from_center).fold(0.0, f64::max);
        Self { low, high, errors: used().map(error).collect(), state_radius, is_from_radius: false }
    }

    /// What a model that was stored without extents knows of one.
    #[cfg(feature = "serde")]
    pub(super) fn around(center: &Center, coordinates: &[Coordinate]) -> Self {
        let used = coordinates.iter().filter(|own| own.is_used());
        Self {
            low: center.point.iter().map(|value| value - center.radius).collect(),
            high: center.point.iter().map(|value| value + center.radius).collect(),
            errors: used.map(|own| own.of_change(own.signal.sampling_error)).collect(),
            state_radius: center.radius,
            is_from_radius: true,
        }
    }

    /// How far a point lies outside the box.
    fn distance(&self, point: &[f64]) -> f64 {
        let sides = point.iter().zip(&self.low).zip(&self.high);
        let outside = sides.map(|((value, low), high)| (low - value).max(value - high).max(0.0));
        outside.map(|length| length * length).sum::<f64>().sqrt()
    }
}

/// The reach of the zones for series that were judged over some number of steps.
pub(super) struct Reach<'a> {
    model: &'a ZoneModel,
    margins: Vec<f64>,
}

impl<'a> Reach<'a> {
    pub(super) fn new(model: &'a ZoneModel, steps: usize) -> Self {
        let in_both = (1.0 + model.period().len() as f64 / steps as f64).sqrt();
        let margin = |(center, extent): (&Center, &Extent)| {
            // Noise along so many modes is in the radius already, and hardly adds to it.
            let joined = if model.parts.modes.is_some() { f64::max } else { f64::hypot };
            let weather = ERRORS * in_both * extent.errors.iter().copied().fold(0.0, joined);
            // Of n even draws, the last falls short of the end by about a gap between them.
            let places = 2.0 * center.radius / center.size as f64;
            // A member in another unit comes back with other rounding.
            let rounding = 1e-9 * center.point.iter().copied().fold(1.0, f64::hypot);
            weather + places + rounding
        };
        let margins = model.centers().iter().zip(&model.parts.extents).map(margin).collect();
        Self { model, margins }
    }

    /// Whether a point, at this distance from the centre of its nearest zone, has an analogue.
    ///
    /// The radius alone is not enough. It is set by the direction in which a zone is widest, so
    /// the tropics could warm by five degrees and stay inside it.
    pub(super) fn holds(&self, point: &[f64], nearest: usize, distance: f64) -> bool {
        let in_box =
            |zone: usize| self.model.parts.extents[zone].distance(point) <= self.margins[zone];
        distance <= self.model.centers()[nearest].radius + self.margins[nearest]
            && (in_box(nearest) || (0..self.model.k()).any(in_box))
    }
}
