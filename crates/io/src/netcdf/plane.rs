//! The one or two dimensions of space, and values that are given along them.

use netcdf_reader::{NcDimension, NcVariable};

use super::file::{File, MOST_COORDINATES, text};
use super::roles::position_of;
use crate::error::{Result, content};

/// Rows and columns. Stations have only columns, and a single series has neither.
pub(super) struct Plane<'a> {
    pub(super) file: &'a File<'a>,
    pub(super) dimensions: [Option<&'a NcDimension>; 2],
    pub(super) shape: [usize; 2],
}

impl<'a> Plane<'a> {
    pub(super) fn new(
        file: &'a File<'a>,
        variable: &NcVariable,
        dimensions: [Option<&'a NcDimension>; 2],
    ) -> Result<Self> {
        let [rows, columns] = dimensions.map(|dimension| dimension.map_or(1, |own| own.size));
        if !(1..=MOST_COORDINATES).contains(&rows.saturating_mul(columns)) {
            let problem = format!(
                "it declares {rows} x {columns} cells, outside the limits of 1 to {MOST_COORDINATES}"
            );
            return Err(content(file.place(variable), problem));
        }
        Ok(Self { file, dimensions, shape: [rows as usize, columns as usize] })
    }

    pub(super) fn has(&self, dimension: &NcDimension) -> bool {
        self.dimensions.iter().flatten().any(|own| own.name == dimension.name)
    }

    /// A variable's value in each cell, row after row, at the start of any other dimension.
    pub(super) fn spread(&self, variable: &NcVariable) -> Result<Vec<f64>> {
        let length = |own: &NcDimension| if self.has(own) { own.size as usize } else { 1 };
        let values = self.file.part(variable, |own| 0..length(own))?;
        let stride = |dimension: Option<&NcDimension>| {
            let position = dimension.and_then(|own| position_of(variable, &own.name));
            position.map_or(0, |i| variable.dimensions[i + 1..].iter().map(length).product())
        };
        let [down, across] = self.dimensions.map(stride);
        let [rows, columns] = self.shape;
        let row = |row: usize| (0..columns).map(move |column| row * down + column * across);
        Ok((0..rows).flat_map(row).map(|at| values[at]).collect())
    }

    /// The longitude and latitude of each cell in degrees; NaN where the file only marks a gap.
    pub(super) fn places(&self, [lon, lat]: [&NcVariable; 2]) -> Result<Vec<[f64; 2]>> {
        let [lon_scale, lat_scale] = [lon, lat].map(degrees_in_unit);
        let pairs = self.spread(lon)?.into_iter().zip(self.spread(lat)?);
        let mut places: Vec<[f64; 2]> =
            pairs.map(|(x, y)| [lon_scale * x, lat_scale * y]).collect();
        // Ocean models write one number for all the land that they leave out.
        let is_curved = lon.ndim() > 1 && self.dimensions[0].is_some();
        let comes_again =
            |mark: &[f64; 2]| is_curved && places.iter().filter(|own| *own == mark).count() > 2;
        let marks: Vec<[f64; 2]> = [[0.0; 2], [-1.0; 2]].into_iter().filter(comes_again).collect();
        for place in &mut places {
            if marks.contains(place) || place.iter().any(|degrees| degrees.abs() >= 999.0) {
                *place = [f64::NAN; 2];
            }
        }
        Ok(places)
    }
}

pub(super) fn degrees_in_unit(coordinate: &NcVariable) -> f64 {
    if text(coordinate, "units").to_lowercase().starts_with("rad") {
        1_f64.to_degrees()
    } else {
        1.0
    }
}
