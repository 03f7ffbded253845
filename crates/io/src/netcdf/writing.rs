//! Zones on the input's grid.

use isoclime::Zones;
use isoclime::features::{Feature, Variable};

use super::grid_file::{GridFile, write_maps};
use crate::csv_out::class_heading;
use crate::dataset::{Dataset, by_variable};
use crate::error::Result;

/// The bytes of a CF file on the input's grid, with its projection. It has each cell's `zone`,
/// counted from 1, its features, its `trend` and that of its zone, its `confidence` if that was
/// measured, and its classes. Of a chosen region it holds only the rows and columns around that.
/// `None` if the data is not a grid.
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
    let title = format!("Climate zones, {}", zones.features().axis());
    write_maps(data, "zones.nc", &title, |file| add_maps(file, data, zones))
}

pub(super) fn zone_meanings(k: usize) -> Vec<String> {
    (1..=k).map(|number| format!("zone_{number}")).collect()
}

fn add_maps(file: &mut GridFile<'_>, data: &Dataset, zones: &Zones) -> netcdf_writer::Result<()> {
    let features = zones.features();
    let labels = zones.labels_with_placed();
    let meaning = "climate zone, from the lowest mean to the highest";
    file.add_classes("zone", labels.iter().copied(), meaning, 1, &zone_meanings(zones.k()))?;
    for own in zones.classifications().iter().filter(|own| !own.classes().is_empty()) {
        let classes = (0..data.count).map(|series| own.number_of(series));
        file.add_classes(&class_heading(own), classes, own.name(), 1, own.classes())?;
    }
    if let Some(stability) = zones.stability() {
        let meaning = "share of resampled records with the cell in its zone";
        file.add_numbers("confidence", features.by_series(stability.confidence()), meaning, "1")?;
    }

    let variables = features.variables();
    let roots_amounts = features.extraction().is_some_and(|own| own.root_amounts);
    let is_rooted = |variable: &Variable| variable.amount && roots_amounts;
    let subject = |variable: &Variable| {
        let root = if is_rooted(variable) { "the square root of " } else { "" };
        format!("{root}{}", variable.name)
    };
    let trend_names = by_variable(variables, &["trend"]);
    for (j, column) in features.columns().iter().enumerate() {
        let values: Vec<f64> = (0..features.len()).map(|row| features.row(row)[j]).collect();
        let Some((feature, v)) = column.feature().zip(column.variable()) else {
            let (meaning, unit) = match column.is_mode() {
                true => (format!("correlation with principal component {}", j + 1), "1"),
                false => (column.name().to_owned(), ""),
            };
            file.add_numbers(column.name(), features.by_series(&values), &meaning, unit)?;
            continue;
        };
        let meaning = format!("feature {} of {}", feature.name(), subject(&variables[v]));
        file.add_numbers(column.name(), features.by_series(&values), &meaning, "")?;
        if feature == Feature::Beta {
            let steps = 10.0 * features.axis().period() as f64;
            let trends: Vec<f64> = values.iter().map(|beta| steps * beta).collect();
            let meaning = format!("change in ten years of {}, from beta", subject(&variables[v]));
            let unit = if is_rooted(&variables[v]) { "" } else { &variables[v].unit };
            file.add_numbers(&trend_names[v], features.by_series(&trends), &meaning, unit)?;
        }
    }

    for (v, name) in by_variable(variables, &["zone_trend"]).iter().enumerate() {
        let trends: Vec<f64> =
            zones.iter().map(|zone| zone.profiles()[v].trend_per_decade()).collect();
        let meaning = format!("change in ten years of {} in the cell's zone", variables[v].name);
        let by_cell = labels.iter().map(|label| label.map(|zone| trends[zone]));
        file.add_numbers(name, by_cell, &meaning, &variables[v].unit)?;
    }
    Ok(())
}
