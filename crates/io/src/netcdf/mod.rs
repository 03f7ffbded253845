//! NetCDF in and out. A survey says what the files hold, and one pass then loads it.

mod alignment;
mod areas;
mod classes;
mod file;
mod filters;
mod geography;
mod grid_file;
mod layout;
mod loading;
mod plane;
mod record;
mod roles;
mod rotation;
mod shifts;
mod slabs;
mod survey;
mod tiles;
mod time;
mod time_units;
mod trends;
mod unpacking;
mod writing;

use std::ops::ControlFlow;
use std::path::Path;

pub(crate) use classes::{classes_in_netcdf, mask_in_netcdf};
pub use shifts::{assignment_netcdf, shifts_netcdf};
#[cfg(fuzzing)]
pub use time_units::check_time_units;
pub use trends::trends_netcdf;
pub use writing::zones_netcdf;

use crate::amounts::as_combined;
use crate::binning::Binning;
use crate::combining::Combining;
use crate::dataset::{Dataset, Values};
use crate::error::{Result, content};
use crate::reader::{MOST_GRID_VALUES, Reader};
use crate::steps::Steps;
use crate::store::Store;
use file::{File, text};
use geography::Geography;
use loading::Loader;
use survey::Survey;

const DEFAULT_MEMORY: u64 = 256 << 20;
/// The most values to read before averaging: a century of days on a quarter-degree globe is 4e10.
const MOST_INPUT_VALUES: u64 = 1_000_000_000_000;

pub(crate) fn read(
    reader: &Reader,
    paths: &[&Path],
    progress: &dyn Fn(usize, usize) -> ControlFlow<()>,
) -> Result<Dataset> {
    let first_file = File::open(paths[0])?;
    let Survey { records, geography, descriptions, notes } =
        Survey::of(reader, paths, &first_file)?;
    let Geography { shape, sites, grid, ids, names, kind, .. } = geography;
    let place = paths[0].display().to_string();
    let coarsest = records.iter().map(|record| record.cadence).max().expect("there is a variable");
    let binning = Binning::new(records[0].parts[0].times.calendar, coarsest, reader.step, &place)?;

    let mut loaders = Vec::new();
    for record in &records {
        let variable = reader.with_own_unit(record.parts[0].measured());
        let how = Combining::new(
            binning,
            record.cadence,
            &variable,
            reader.is_sum(&variable.name),
            &place,
        )?;
        let mut maps = record.maps(&how, reader.duplicates)?;
        // With none in the period, the rest will say what the record spans.
        if maps.iter().any(|map| reader.choice.needs_year(map.step.moment.year)) {
            maps.retain(|map| reader.choice.needs_year(map.step.moment.year));
        }
        loaders.push(Loader {
            first_file: &first_file,
            record,
            variable,
            maps,
            how,
            named_marks: reader.named_marks(),
        });
    }
    let all_bins = loaders.iter().flat_map(|loader| &loader.maps).map(|map| map.bin);
    let bins = Binning::span(all_bins.clone());
    let axis = binning.axis(&bins, &place)?;

    let input_steps = all_bins.count() as u64;
    for loader in &mut loaders {
        loader.maps.retain(|map| reader.choice.needs_month(map.step.moment.month.into()));
    }

    let mut data = Dataset {
        layout: kind.to_owned(),
        variables: Vec::new(),
        steps: Steps::all(axis),
        count: shape[0] * shape[1],
        ids,
        names,
        sites,
        grid,
        values: Values::Grid(Store::new(0, 0, None)?),
        notes,
        descriptions,
    };
    let chosen = reader.place_and_choose(&mut data, paths[0])?;
    let values = data.count as u64 * axis.len() as u64;
    require_within(values * records.len() as u64, MOST_GRID_VALUES, &place)?;
    require_within(data.count as u64 * input_steps, MOST_INPUT_VALUES, &place)?;
    let bytes = values * loaders.iter().map(Loader::bytes_to_a_value).sum::<u64>();
    let spill = (bytes > reader.memory.unwrap_or(DEFAULT_MEMORY))
        .then(|| (reader.temp_dir.clone().unwrap_or_else(std::env::temp_dir), bytes));
    let mut store = Store::new(chosen.as_ref().map_or(shape[1], Vec::len), axis.len(), spill)?;

    for (done, loader) in loaders.into_iter().enumerate() {
        let report = |share: f64| {
            let flow = progress((1000.0 * (done as f64 + share)) as usize, 1000 * records.len());
            flow.continue_value().ok_or_else(|| content(&place, "cancelled"))
        };
        data.notes.extend(loader.load(shape, chosen.as_deref(), &bins, &mut store, &report)?);
        data.notes.extend(loader.how.note(&loader.variable));
        let stored = &loader.record.parts[0].variable;
        let description = ["standard_name", "long_name"].map(|name| text(stored, name)).join(" ");
        data.variables.push(as_combined(loader.variable, &description, &loader.how));
    }
    Ok(Dataset { values: Values::Grid(store), ..data })
}

fn require_within(declared: u64, limit: u64, place: &str) -> Result<()> {
    if declared > limit {
        return Err(content(
            place,
            format!("it declares {declared} values, above the limit of {limit}"),
        ));
    }
    Ok(())
}
