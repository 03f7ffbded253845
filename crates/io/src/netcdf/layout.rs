//! Which variable to read, and which of its dimensions are time, space and level.

use netcdf_reader::NcVariable;

use super::file::{File, is_numeric, text};
use super::time::is_time;
use crate::error::{Result, ambiguous, content, listing};
use crate::reader::Reader;

/// The roles of a variable's dimensions, by their positions.
#[derive(Clone)]
pub(super) struct Layout {
    pub(super) time: usize,
    /// Rows and columns. Stations have only columns, and a single series has neither.
    pub(super) space: [Option<usize>; 2],
    /// For each dimension, the index to read if it is a level.
    pub(super) levels: Vec<usize>,
}

fn is_within(inner: &NcVariable, outer: &NcVariable) -> bool {
    inner
        .dimensions
        .iter()
        .all(|dimension| outer.dimensions.iter().any(|other| other.name == dimension.name))
}

/// A variable's time coordinate, and its dimension.
pub(super) fn time_of<'a>(
    file: &'a File<'_>,
    variable: &NcVariable,
) -> Option<(&'a NcVariable, usize)> {
    let along = |time: &'a NcVariable| match &time.dimensions[..] {
        [only] if is_time(time) && is_numeric(time) => {
            Some((time, variable.dimensions.iter().position(|other| other.name == only.name)?))
        }
        _ => None,
    };
    file.variables.iter().filter_map(along).min_by_key(|(time, _)| {
        (time.shape() == [1], !time.is_coordinate_variable(), time.name != "time")
    })
}

/// The variables that hold series, as opposed to describing others.
pub(super) fn candidates<'a>(file: &'a File<'_>) -> Vec<&'a NcVariable> {
    let roles = ["bounds", "coordinates", "climatology", "ancillary_variables"];
    let cited: Vec<String> =
        file.variables.iter().flat_map(|variable| roles.map(|role| text(variable, role))).collect();
    let is_cited = |name: &str| {
        cited.iter().flat_map(|names| names.split_whitespace()).any(|cited| cited == name)
            || name.ends_with("_bnds")
    };
    let holds_series = |variable: &&NcVariable| {
        is_numeric(variable)
            && !is_time(variable)
            && !is_cited(&variable.name)
            && time_of(file, variable).is_some()
    };
    file.variables.iter().filter(holds_series).collect()
}

/// A variable's longitude and latitude, where it has them.
pub(super) fn coordinates_of<'a>(
    file: &'a File<'_>,
    variable: &NcVariable,
    time: usize,
) -> Option<[&'a NcVariable; 2]> {
    let cited = text(variable, "coordinates");
    let find = |direction: &str, names: [&str; 3]| {
        let is_it = |other: &&NcVariable| {
            let units = text(other, "units").to_lowercase().replace('_', "");
            let by_units = units.strip_prefix("degree").is_some_and(|rest| {
                [direction, &direction[..1]].contains(&rest.trim_start_matches('s'))
            });
            let by_name = text(other, "standard_name") == names[0]
                || names.contains(&other.name.to_lowercase().as_str());
            let moves = other
                .dimensions
                .iter()
                .any(|dimension| dimension.name == variable.dimensions[time].name);
            (by_units || by_name)
                && is_numeric(other)
                && is_within(other, variable)
                && other.ndim() <= 2
                && !moves
        };
        file.variables.iter().filter(is_it).min_by_key(|other| {
            (!cited.split_whitespace().any(|name| name == other.name), 2 - other.ndim())
        })
    };
    Some([
        find("east", ["longitude", "lon", "nav_lon"])?,
        find("north", ["latitude", "lat", "nav_lat"])?,
    ])
}

impl Layout {
    pub(super) fn of(reader: &Reader, file: &File<'_>, variable: &NcVariable) -> Result<Self> {
        let place = || file.place(variable);
        let (_, time) = time_of(file, variable).ok_or_else(|| {
            content(place(), "it has no time dimension with units like \"days since 1950-01-01\"")
        })?;
        if file.variables.iter().any(|other| {
            ["sample_dimension", "instance_dimension"]
                .iter()
                .any(|role| other.attribute(role).is_some())
        }) {
            return Err(content(
                place(),
                "ragged arrays are not supported; store the stations as station by time",
            ));
        }
        let space = space_of(reader, file, variable, time);
        let level = |(i, dimension): (usize, &netcdf_reader::NcDimension)| {
            let asked =
                reader.levels.iter().find(|(name, _)| name.eq_ignore_ascii_case(&dimension.name));
            if i == time || space.contains(&Some(i)) || (dimension.size == 1 && asked.is_none()) {
                return Ok(0);
            }
            let values = match file
                .coordinate(&dimension.name)
                .filter(|coordinate| is_numeric(coordinate))
            {
                Some(coordinate) => file.numbers(coordinate)?,
                None => (0..dimension.size.min(100_000)).map(|index| index as f64).collect(),
            };
            let found = asked.and_then(|(_, wanted)| {
                values.iter().position(|value| (value - wanted).abs() <= 1e-6 * wanted.abs())
            });
            let problem = || {
                format!(
                    "{} has the levels {}",
                    dimension.name,
                    listing(values.iter().map(|&value| value as f32))
                )
            };
            found.ok_or_else(|| {
                ambiguous(
                    place(),
                    problem(),
                    format!("choose one with --level {}=VALUE", dimension.name),
                )
            })
        };
        Ok(Self {
            time,
            space,
            levels: variable.dimensions.iter().enumerate().map(level).collect::<Result<_>>()?,
        })
    }

    pub(super) fn shape(&self, variable: &NcVariable) -> [usize; 2] {
        self.space.map(|dimension| dimension.map_or(1, |i| variable.dimensions[i].size as usize))
    }
}

fn space_of(
    reader: &Reader,
    file: &File<'_>,
    variable: &NcVariable,
    time: usize,
) -> [Option<usize>; 2] {
    let position =
        |name: &str| variable.dimensions.iter().position(|dimension| dimension.name == name);
    let mut found: Vec<usize> = match coordinates_of(file, variable, time) {
        Some([lon, lat]) => lat
            .dimensions
            .iter()
            .chain(&lon.dimensions)
            .filter_map(|dimension| position(&dimension.name))
            .collect(),
        None => Vec::new(),
    };
    if found.is_empty() {
        let axis = |i: usize| {
            file.coordinate(&variable.dimensions[i].name)
                .map(|coordinate| text(coordinate, "axis"))
                .unwrap_or_default()
        };
        let is_level = |i: usize| {
            let name = variable.dimensions[i].name.to_lowercase();
            let known = ["lev", "plev", "depth", "height", "member", "realization", "expver"]
                .iter()
                .any(|start| name.starts_with(start));
            known
                || axis(i) == "Z"
                || reader.levels.iter().any(|(asked, _)| asked.eq_ignore_ascii_case(&name))
        };
        found = (0..variable.ndim())
            .filter(|&i| i != time && variable.dimensions[i].size > 1 && !is_level(i))
            .collect();
        found.drain(..found.len().saturating_sub(2));
        found.sort_by_key(|&i| {
            axis(i) == "X" || ["x", "rlon"].contains(&variable.dimensions[i].name.as_str())
        });
    }
    match (found.first(), found.iter().find(|&i| *i != found[0])) {
        (Some(&rows), Some(&columns)) => [Some(rows), Some(columns)],
        (stations, _) => [None, stations.copied()],
    }
}
