//! Which of a variable's dimensions are time, space and level.

use std::ops::Range;

use netcdf_reader::{NcDimension, NcVariable};

use super::file::{File, is_numeric, text};
use super::roles::{coordinates_of, position_of, time_of};
use crate::error::{Result, ambiguous, content, listing};
use crate::reader::Reader;

const LEVEL_NAMES: [&str; 9] =
    ["lev", "plev", "depth", "height", "member", "realization", "expver", "number", "step"];

/// The roles of a variable's dimensions, by their positions.
#[derive(Clone)]
pub(super) struct Layout {
    /// A file of a single date may have none.
    pub(super) time: Option<usize>,
    /// Rows and columns. Stations have only columns, and a single series has neither.
    pub(super) space: [Option<usize>; 2],
    /// For each dimension, the index to read if it is a level.
    pub(super) levels: Vec<usize>,
}

impl Layout {
    pub(super) fn of(reader: &Reader, file: &File<'_>, variable: &NcVariable) -> Result<Self> {
        let refuse = |problem: &str| content(file.place(variable), problem);
        let (_, time) = time_of(file, variable).ok_or_else(|| {
            refuse("it has no time dimension with units like \"days since 1950-01-01\"")
        })?;
        let is_ragged = |other: &NcVariable| {
            ["sample_dimension", "instance_dimension"]
                .iter()
                .any(|role| other.attribute(role).is_some())
        };
        if file.variables.iter().any(is_ragged) {
            return Err(refuse(
                "ragged arrays are not supported; store the stations as station by time",
            ));
        }
        let space = space_of(reader, file, variable, time);
        let mut levels = vec![0; variable.ndim()];
        for (i, dimension) in variable.dimensions.iter().enumerate() {
            if Some(i) != time && !space.contains(&Some(i)) {
                levels[i] = level_of(reader, file, variable, dimension)?;
            }
        }
        Ok(Self { time, space, levels })
    }

    /// What to read of one of the variable's dimensions, to get a value for each step.
    pub(super) fn time_or_level(
        &self,
        variable: &NcVariable,
        dimension: &NcDimension,
    ) -> Range<usize> {
        match position_of(variable, &dimension.name) {
            Some(i) if Some(i) == self.time => 0..dimension.size as usize,
            Some(i) => self.levels[i]..self.levels[i] + 1,
            None => 0..1,
        }
    }
}

fn asked_level(reader: &Reader, dimension: &NcDimension) -> Option<f64> {
    let asked = reader.levels.iter().find(|(name, _)| name.eq_ignore_ascii_case(&dimension.name));
    asked.map(|&(_, value)| value)
}

fn level_of(
    reader: &Reader,
    file: &File<'_>,
    variable: &NcVariable,
    dimension: &NcDimension,
) -> Result<usize> {
    let asked = asked_level(reader, dimension);
    if dimension.size == 1 && asked.is_none() {
        return Ok(0);
    }
    let name = &dimension.name;
    let values = match file.coordinate(name).filter(|coordinate| is_numeric(coordinate)) {
        Some(coordinate) => file.numbers(coordinate)?,
        None => (0..dimension.size.min(100_000)).map(|index| index as f64).collect(),
    };
    let is_asked =
        |value: &f64| asked.is_some_and(|asked| (value - asked).abs() <= 1e-6 * asked.abs());
    values.iter().position(is_asked).ok_or_else(|| {
        let levels = listing(values.iter().map(|&value| value as f32));
        ambiguous(
            file.place(variable),
            format!("{name} has the levels {levels}"),
            format!("choose one with --level {name}=VALUE"),
        )
    })
}

fn space_of(
    reader: &Reader,
    file: &File<'_>,
    variable: &NcVariable,
    time: Option<usize>,
) -> [Option<usize>; 2] {
    let names: Vec<&str> = variable.dimensions.iter().map(|own| own.name.as_str()).collect();
    let attribute = |i: usize, name: &str| {
        file.coordinate(names[i]).map(|own| text(own, name)).unwrap_or_default()
    };
    let mut found: Vec<usize> = Vec::new();
    if let Some([lon, lat]) = coordinates_of(file, variable, &names) {
        let own = lat.dimensions.iter().chain(&lon.dimensions);
        found.extend(
            own.filter_map(|own| position_of(variable, &own.name)).filter(|&i| Some(i) != time),
        );
    }
    if found.is_empty() {
        found.extend((0..names.len()).find(|&i| !attribute(i, "compress").is_empty()));
    }
    if found.is_empty() {
        let is_level = |i: usize| {
            LEVEL_NAMES.iter().any(|start| names[i].to_lowercase().starts_with(start))
                || attribute(i, "axis") == "Z"
                || asked_level(reader, &variable.dimensions[i]).is_some()
        };
        let is_space =
            |&i: &usize| Some(i) != time && variable.dimensions[i].size > 1 && !is_level(i);
        found.extend((0..names.len()).filter(is_space));
        found.drain(..found.len().saturating_sub(2));
        found.sort_by_key(|&i| {
            attribute(i, "axis") == "X"
                || ["x", "rlon"].contains(&names[i])
                || ["grid_longitude", "projection_x_coordinate"]
                    .contains(&attribute(i, "standard_name").as_str())
        });
    }
    match (found.first(), found.iter().find(|&i| *i != found[0])) {
        (Some(&rows), Some(&columns)) => [Some(rows), Some(columns)],
        (stations, _) => [None, stations.copied()],
    }
}
