//! NetCDF in and out.

mod file;
mod geography;
mod layout;
mod loading;
mod marks;
mod record;
mod time;
mod writing;

use std::ops::ControlFlow;
use std::path::Path;

use isoclime::features::Variable;
use netcdf_reader::NcType;

pub use writing::zones_netcdf;

use crate::amounts::{Steps, mark_amount};
use crate::binning::Binning;
use crate::calendar::Calendar;
use crate::dataset::{Dataset, Values};
use crate::error::{Result, ambiguous, content, listing};
use crate::reader::{MOST_GRID_VALUES, Reader};
use crate::store::Store;
use file::{File, text};
use geography::Geography;
use layout::{Layout, candidates, time_of};
use loading::Loader;
use record::{Part, Record};

const DEFAULT_MEMORY: u64 = 256 << 20;
/// The most values to read before averaging: a century of days on a quarter-degree globe is 4e10.
const MOST_INPUT_VALUES: u64 = 1_000_000_000_000;

pub(crate) fn read(
    reader: &Reader,
    paths: &[&Path],
    progress: &dyn Fn(usize, usize) -> ControlFlow<()>,
) -> Result<Dataset> {
    let (records, geography) = survey(reader, paths)?;
    let (place, cells) = (paths[0].display().to_string(), geography.shape[0] * geography.shape[1]);
    let coarsest = records.iter().map(|record| record.cadence).max().expect("there is a variable");
    let binning = Binning::new(records[0].parts[0].calendar, coarsest, reader.step, &place)?;
    let maps = records
        .iter()
        .map(|record| record.maps(binning, reader.duplicates))
        .collect::<Result<Vec<_>>>()?;
    let all_bins = || maps.iter().flatten().map(|map| map.bin);
    let bins = all_bins().min().unwrap_or(0)..all_bins().max().map_or(0, |last| last + 1);
    let axis = binning.axis(bins.clone(), &place)?;

    let values = cells as u64 * axis.len() as u64;
    for (declared, limit) in [
        (values * records.len() as u64, MOST_GRID_VALUES),
        (cells as u64 * all_bins().count() as u64, MOST_INPUT_VALUES),
    ] {
        if declared > limit {
            return Err(content(
                place,
                format!("it declares {declared} values, above the limit of {limit}"),
            ));
        }
    }
    let is_single = |part: &Part<'_>| {
        part.variable.dtype == NcType::Float
            && ["scale_factor", "add_offset"]
                .iter()
                .all(|name| part.variable.attribute(name).is_none())
    };
    let width = |record: &Record<'_>| {
        if record.parts.iter().all(is_single) && !binning.changes(record.cadence) { 4 } else { 8 }
    };
    let bytes = values * records.iter().map(width).sum::<u64>();
    let spill = (bytes > reader.memory.unwrap_or(DEFAULT_MEMORY))
        .then(|| (reader.temp_dir.clone().unwrap_or_else(std::env::temp_dir), bytes));
    let mut store = Store::new(geography.shape[1], axis.len(), spill)?;

    let (mut variables, mut notes) = (Vec::new(), Vec::new());
    for (i, (record, maps)) in records.iter().zip(&maps).enumerate() {
        let variable = &record.parts[0].variable;
        let (sum, marks) =
            (reader.is_sum(&variable.name), marks::Marks::with(&reader.missing_numbers()));
        let report = |share: f64| {
            progress((1000.0 * (i as f64 + share)) as usize, 1000 * records.len())
                .continue_value()
                .ok_or_else(|| content(&place, "cancelled"))
        };
        Loader { record, maps, binning, bins: bins.clone(), sum, marks: &marks }.load(
            geography.shape,
            &mut store,
            &report,
        )?;
        notes.extend(marks.note(&variable.name).into_iter().chain(binning.note(
            record.cadence,
            &variable.name,
            sum,
        )));
        let mut measured = Variable::new(&variable.name).with_unit(text(variable, "units"));
        let description = ["standard_name", "long_name"].map(|name| text(variable, name)).join(" ");
        let steps = Steps { is_sum: sum, were_combined: binning.changes(record.cadence) };
        mark_amount(&mut measured, &description, steps);
        variables.push(measured);
    }
    let Geography { sites, grid, ids, description, .. } = geography;
    Ok(Dataset {
        layout: description.to_owned(),
        variables,
        axis,
        count: cells,
        ids,
        names: Vec::new(),
        sites,
        grid,
        values: Values::Grid(store),
        notes,
    })
}

/// The variables to read: those asked for, or the only one there is.
fn choose(reader: &Reader, paths: &[&Path]) -> Result<Vec<String>> {
    let (mut names, mut all) = (Vec::new(), Vec::new());
    for path in paths {
        let file = File::open(path)?;
        names.extend(candidates(&file).iter().map(|variable| variable.name.clone()));
        all.extend(file.variables.iter().map(|variable| variable.name.clone()));
    }
    names.sort_unstable();
    names.dedup();
    let find = |asked: &String| {
        let found = all
            .iter()
            .find(|name| *name == asked)
            .or_else(|| all.iter().find(|name| name.eq_ignore_ascii_case(asked)));
        found.cloned().ok_or_else(|| {
            content(
                paths[0].display(),
                format!("there is no variable {asked}; choose from {} with --var", listing(&names)),
            )
        })
    };
    match (&reader.variables[..], names.len()) {
        ([], 0) => Err(content(
            paths[0].display(),
            "no variable runs along a time coordinate with units like \"days since 1950-01-01\"",
        )),
        ([], 1) => Ok(names),
        ([], _) => Err(ambiguous(
            paths[0].display(),
            format!("there are several variables: {}", listing(&names)),
            "choose with --var",
        )),
        (asked, _) => asked.iter().map(find).collect(),
    }
}

/// Finds each variable's parts, and checks that they belong together.
fn survey<'a>(reader: &Reader, paths: &[&'a Path]) -> Result<(Vec<Record<'a>>, Geography)> {
    let names = choose(reader, paths)?;
    let mut parts: Vec<Vec<Part<'a>>> = names.iter().map(|_| Vec::new()).collect();
    let mut first: Option<(Geography, Calendar)> = None;
    for &path in paths {
        let file = File::open(path)?;
        if !names.iter().any(|name| file.variable(name).is_some()) {
            return Err(content(path.display(), format!("it does not hold {}", listing(&names))));
        }
        for (variable, parts) in names
            .iter()
            .zip(&mut parts)
            .filter_map(|(name, parts)| Some((file.variable(name)?, parts)))
        {
            let layout = Layout::of(reader, &file, variable)?;
            let geography = Geography::of(&file, variable, &layout)?;
            let (calendar, moments) =
                time::moments(&file, time_of(&file, variable).expect("the layout has time").0)?;
            let differs = |what: &str| {
                Err(content(
                    file.place(variable),
                    format!("its {what} differ from those in {}", paths[0].display()),
                ))
            };
            let real = |calendar: Calendar| {
                if calendar == Calendar::Standard { Calendar::Gregorian } else { calendar }
            };
            match &first {
                Some((known, _)) if !known.matches(&geography) => {
                    return differs("cells or stations");
                }
                Some((_, known)) if real(*known) != real(calendar) => {
                    return differs("calendar's days");
                }
                Some(_)
                    if parts.first().is_some_and(|part| {
                        text(&part.variable, "units") != text(variable, "units")
                    }) =>
                {
                    return differs("units");
                }
                Some(_) => {}
                None => first = Some((geography, calendar)),
            }
            parts.push(Part {
                path,
                variable: variable.clone(),
                chunks: file.chunk_shape(variable),
                layout,
                calendar,
                moments,
            });
        }
    }
    let is_known = |name: &str| {
        parts
            .iter()
            .flatten()
            .flat_map(|part| &part.variable.dimensions)
            .any(|dimension| dimension.name.eq_ignore_ascii_case(name))
    };
    if let Some((name, _)) = reader.levels.iter().find(|(name, _)| !is_known(name)) {
        return Err(content(
            paths[0].display(),
            format!("--level names {name}, which is no dimension of {}", listing(&names)),
        ));
    }
    Ok((parts.into_iter().map(Record::new).collect(), first.expect("a file holds a variable").0))
}
