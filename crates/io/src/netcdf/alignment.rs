//! Finding the places of one file in another, which may hold them in another order.

use std::collections::HashMap;

use isoclime::features::Sites;

use super::geography::Geography;
use crate::grid_frame::{Dimension, Value};

/// Degrees that single precision cannot tell apart.
const NEAR: f64 = 1e-4;

/// For each row and each column of the first file, its position in another.
pub(super) type Order = [Vec<usize>; 2];

/// `None` if the two do not have the same places.
pub(super) fn align(first: &Geography, other: &Geography) -> Option<Order> {
    if first.shape != other.shape {
        return None;
    }
    let [rows, columns] = first.shape;
    let as_they_are = |len: usize| (0..len).collect();
    let order = match (&first.grid, &other.grid) {
        (Some(own), Some(theirs)) if own.cells.is_none() && theirs.cells.is_none() => {
            let along = |i: usize| along(&own.dimensions[i], &theirs.dimensions[i], first.shape[i]);
            [along(0)?, along(1)?]
        }
        (None, None) if !first.ids.is_empty() => {
            let positions: HashMap<&String, usize> = other.ids.iter().zip(0..).collect();
            [vec![0], first.ids.iter().map(|id| positions.get(id).copied()).collect::<Option<_>>()?]
        }
        _ => [as_they_are(rows), as_they_are(columns)],
    };

    let [own, theirs] = [first, other].map(|one| one.sites.as_ref().map(Sites::coordinates));
    let Some((own, theirs)) = own.zip(theirs) else { return Some(order) };
    let is_apart = |cell: usize| {
        let [lon, lat] = own[cell];
        let [other_lon, other_lat] =
            theirs[order[0][cell / columns] * columns + order[1][cell % columns]];
        (lat - other_lat).abs() > NEAR || turned(lon - other_lon).abs() > NEAR
    };
    (!(0..own.len()).any(is_apart)).then_some(order)
}

/// A longitude from -180 to 180, with the seam moved off the round numbers.
fn turned(degrees: f64) -> f64 {
    const SEAM: f64 = 180.0 + 10.0 * NEAR;
    (degrees + SEAM).rem_euclid(360.0) - SEAM
}

fn along(first: &Dimension, other: &Dimension, len: usize) -> Option<Vec<usize>> {
    let (Some(own), Some(theirs)) = (&first.values, &other.values) else {
        return Some((0..len).collect());
    };
    let is_longitude =
        first.attributes.iter().any(|(_, value)| *value == Value::Text("longitude".into()));
    let sorted = |values: &[f64]| {
        let comparable =
            values.iter().map(|&value| if is_longitude { turned(value) } else { value });
        let mut numbered: Vec<(f64, usize)> = comparable.zip(0..).collect();
        numbered.sort_by(|a, b| a.0.total_cmp(&b.0));
        numbered
    };
    let mut order = vec![0; len];
    for ((value, position), (their_value, their_position)) in
        sorted(own).into_iter().zip(sorted(theirs))
    {
        if (value - their_value).abs() > NEAR.max(2e-7 * value.abs()) {
            return None;
        }
        order[position] = their_position;
    }
    Some(order)
}
