//! The areas of cells, where a file states them or gives the cells' edges.

use netcdf_reader::NcVariable;

use super::file::{is_numeric, text};
use super::plane::{Plane, degrees_in_unit};
use crate::error::Result;

pub(super) struct Areas {
    pub(super) values: Vec<f64>,
    /// The variables that they come from.
    pub(super) source: String,
}

impl Areas {
    pub(super) fn of(
        plane: &Plane<'_>,
        variable: &NcVariable,
        coordinates: Option<[&NcVariable; 2]>,
    ) -> Result<Option<Self>> {
        let found = match (measure_of(plane, variable), coordinates) {
            (Some(measure), _) => {
                Some(Self { values: plane.spread(measure)?, source: measure.name.clone() })
            }
            (None, Some(coordinates)) => Self::from_bounds(plane, coordinates)?,
            (None, None) => None,
        };
        Ok(found.and_then(Self::mended))
    }

    fn from_bounds(plane: &Plane<'_>, coordinates: [&NcVariable; 2]) -> Result<Option<Self>> {
        let lons = edges_of(plane, coordinates[0])?;
        let lats = edges_of(plane, coordinates[1])?;
        let values = match (plane.dimensions[0], lons, lats) {
            (Some(_), lons, Some(lats)) if lats.len() == 2 * plane.shape[0] => {
                let height = |[south, north]: &[f64; 2]| (north.sin() - south.sin()).abs();
                let width =
                    |[west, east]: &[f64; 2]| (east - west).sin().atan2((east - west).cos()).abs();
                let widths: Vec<f64> = match lons.filter(|lons| lons.len() == 2 * plane.shape[1]) {
                    Some(lons) => lons.as_chunks().0.iter().map(width).collect(),
                    None => vec![1.0; plane.shape[1]],
                };
                let heights = lats.as_chunks().0.iter().map(height);
                heights.flat_map(|height| widths.iter().map(move |width| height * width)).collect()
            }
            (None, Some(lons), Some(lats))
                if lons.len() == lats.len() && lons.len() >= 3 * plane.shape[1] =>
            {
                let corners = lons.len() / plane.shape[1];
                lons.chunks(corners)
                    .zip(lats.chunks(corners))
                    .map(|(lons, lats)| polygon_area(lons, lats))
                    .collect()
            }
            _ => return Ok(None),
        };
        Ok(Some(Self {
            values,
            source: format!("the bounds of {} and {}", coordinates[0].name, coordinates[1].name),
        }))
    }

    /// A cell without an area, as land is in an ocean model, gets the usual one.
    fn mended(mut self) -> Option<Self> {
        let is_known = |area: &f64| area.is_normal() && (0.0..1e19).contains(area);
        let known = || self.values.iter().copied().filter(is_known);
        let usual = Some(known().sum::<f64>() / known().count() as f64).filter(is_known)?;
        for area in self.values.iter_mut().filter(|area| !is_known(area)) {
            *area = usual;
        }
        Some(self)
    }
}

/// The variable that `cell_measures` names, unless it is in another file.
fn measure_of<'a>(plane: &Plane<'a>, variable: &NcVariable) -> Option<&'a NcVariable> {
    let cited = text(variable, "cell_measures");
    let name = cited.split_once("area:")?.1.split_whitespace().next()?;
    plane
        .file
        .variable(name)
        .filter(|own| is_numeric(own) && own.dimensions.iter().any(|own| plane.has(own)))
}

/// The edges of a coordinate of one dimension, in radians.
fn edges_of(plane: &Plane<'_>, coordinate: &NcVariable) -> Result<Option<Vec<f64>>> {
    let fits = |bounds: &&NcVariable| match (&bounds.dimensions[..], &coordinate.dimensions[..]) {
        ([first, _], [only]) => first.name == only.name && is_numeric(bounds),
        _ => false,
    };
    let bounds = plane.file.variable(&text(coordinate, "bounds")).filter(fits);
    let Some(bounds) = bounds else { return Ok(None) };
    let scale = degrees_in_unit(coordinate).to_radians();
    Ok(Some(plane.file.numbers(bounds)?.iter().map(|edge| scale * edge).collect()))
}

/// The solid angle of a polygon, as a fan of triangles (Van Oosterom and Strackee 1983).
fn polygon_area(lons: &[f64], lats: &[f64]) -> f64 {
    let point =
        |(lon, lat): (&f64, &f64)| [lat.cos() * lon.cos(), lat.cos() * lon.sin(), lat.sin()];
    let corners: Vec<[f64; 3]> =
        lons.iter().zip(lats).map(point).filter(|own| !own[0].is_nan()).collect();
    let dot = |a: [f64; 3], b: [f64; 3]| a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
    let mut area = 0.0;
    for pair in corners.windows(2).skip(1) {
        let [a, b, c] = [corners[0], pair[0], pair[1]];
        let cross =
            [b[1] * c[2] - b[2] * c[1], b[2] * c[0] - b[0] * c[2], b[0] * c[1] - b[1] * c[0]];
        area += 2.0 * dot(a, cross).atan2(1.0 + dot(a, b) + dot(b, c) + dot(c, a));
    }
    area.abs()
}
