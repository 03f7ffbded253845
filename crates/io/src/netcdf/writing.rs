//! Zones on the input's grid.

use isoclime::Zones;
use netcdf_writer::{DimensionId, NcAttrValue, NcFileBuilder, NcWriteOptions, NcWriteType};

use crate::dataset::Dataset;
use crate::error::{Result, content};
use crate::grid_frame::GridFrame;

struct Builder(NcFileBuilder);

impl Builder {
    fn add<T: NcWriteType>(
        &mut self,
        name: &str,
        dimensions: &[DimensionId],
        values: &[T],
        attributes: Vec<(&str, NcAttrValue)>,
    ) -> netcdf_writer::Result<()> {
        let variable = self.0.add_variable::<T>(name, dimensions)?;
        attributes
            .into_iter()
            .try_for_each(|(key, value)| self.0.add_variable_attribute(variable, key, value))?;
        self.0.write_variable(variable, values)
    }
}

fn chars(text: &str) -> NcAttrValue {
    NcAttrValue::Chars(text.to_owned())
}

/// The bytes of a NetCDF file with each cell's `zone`, counted from 1, and its `confidence` if that
/// was measured. `None` if the data is not a grid.
///
/// ```
/// # use isoclime::prelude::*;
/// # let path = "../../data/iberia_tmax_grid.nc";
/// let grid = isoclime_io::Reader::new().read(&[path])?;
/// let bytes = isoclime_io::zones_netcdf(&grid, &Zoning::new().k(3).fit(&grid)?)?;
/// assert!(bytes.unwrap().starts_with(b"CDF"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// # Errors
/// If the zones are not of this data, or its coordinates have names that NetCDF-3 cannot hold.
pub fn zones_netcdf(data: &Dataset, zones: &Zones) -> Result<Option<Vec<u8>>> {
    crate::csv_out::require_same_series(data, zones.features())?;
    data.grid
        .as_ref()
        .map(|grid| build(data, grid, zones))
        .transpose()
        .map_err(|error| content("zones.nc", error))
}

fn build(data: &Dataset, grid: &GridFrame, zones: &Zones) -> netcdf_writer::Result<Vec<u8>> {
    let mut file = Builder(NcFileBuilder::new());
    file.0.add_attribute("Conventions", chars("CF-1.8"))?;
    file.0.add_attribute("title", chars(&format!("Climate zones, {}", zones.features().axis())))?;
    file.0.add_attribute("source", chars(concat!("isoclime ", env!("CARGO_PKG_VERSION"))))?;
    let mut both = Vec::new();
    for (dimension, size) in grid.dimensions.iter().zip(grid.shape) {
        let id = file.0.add_dimension(&dimension.name, size as u64)?;
        if let Some(values) = &dimension.values {
            file.add(
                &dimension.name,
                &[id],
                values,
                dimension.attributes.iter().map(|(key, value)| (*key, chars(value))).collect(),
            )?;
        }
        both.push(id);
    }
    let auxiliary = grid
        .auxiliary
        .as_ref()
        .filter(|_| (0..data.count).any(|cell| !data.place(cell)[0].is_nan()));
    for (axis, (name, units)) in
        auxiliary.into_iter().flatten().zip(["degrees_east", "degrees_north"]).enumerate()
    {
        file.add(
            name,
            &both,
            &(0..data.count).map(|cell| data.place(cell)[axis]).collect::<Vec<_>>(),
            vec![("units", chars(units))],
        )?;
    }
    let describe = |long_name: &str, fill: NcAttrValue| {
        let located = auxiliary.map(|names| ("coordinates", chars(&names.join(" "))));
        [("long_name", chars(long_name)), ("_FillValue", fill)].into_iter().chain(located).collect()
    };
    let number = |zone: Option<usize>| zone.map_or(-1, |zone| zone as i32 + 1);
    let mut labels: Vec<i32> = zones.labels_by_series().into_iter().map(number).collect();
    for placed in zones.placed() {
        labels[placed.series] = number(Some(placed.zone));
    }
    file.add(
        "zone",
        &both,
        &labels,
        describe("climate zone, from the lowest mean to the highest", NcAttrValue::Ints(vec![-1])),
    )?;
    if let Some(stability) = zones.stability() {
        let mut confidence = vec![f64::NAN; data.count];
        zones
            .features()
            .series_numbers()
            .iter()
            .zip(stability.confidence())
            .for_each(|(&cell, &share)| confidence[cell] = share);
        file.add(
            "confidence",
            &both,
            &confidence,
            describe(
                "share of resampled records with the cell in its zone",
                NcAttrValue::Doubles(vec![f64::NAN]),
            ),
        )?;
    }
    Ok(file.0.to_vec(NcWriteOptions::offset64())?.1)
}
