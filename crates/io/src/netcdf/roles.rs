//! Which of a file's variables are time, longitude and latitude, and which hold series.

use netcdf_reader::{NcType, NcVariable};

use super::file::{File, is_numeric, text};
use crate::spelling::is_among;

fn is_time(variable: &NcVariable) -> bool {
    is_among(&variable.name.to_lowercase(), "time times date year")
        || text(variable, "axis") == "T"
        || text(variable, "standard_name") == "time"
        || text(variable, "units").to_lowercase().contains(" since ")
}

pub(super) fn position_of(variable: &NcVariable, dimension: &str) -> Option<usize> {
    variable.dimensions.iter().position(|own| own.name == dimension)
}

/// A variable's time coordinate, and its dimension unless it is a single date.
pub(super) fn time_of<'a>(
    file: &'a File<'_>,
    variable: &NcVariable,
) -> Option<(&'a NcVariable, Option<usize>)> {
    let along = |time: &'a NcVariable| match (&time.dimensions[..], &time.dtype) {
        ([], _) => Some((time, None)),
        ([_], NcType::Char) => None,
        ([only], _) | ([only, _], NcType::Char) => {
            Some((time, Some(position_of(variable, &only.name)?)))
        }
        _ => None,
    };
    let times = file.variables.iter().filter(|other| is_time(other)).filter_map(along);
    times.min_by_key(|&(time, dimension)| {
        let is_one_date = dimension.is_none_or(|i| variable.dimensions[i].size == 1);
        let has_units = text(time, "units").contains(' ');
        (
            is_one_date,
            dimension.is_none(),
            !has_units,
            !time.is_coordinate_variable(),
            time.name != "time",
        )
    })
}

/// When a forecast holds, where `time` says when it was made.
pub(super) fn valid_time_of<'a>(
    file: &'a File<'_>,
    variable: &NcVariable,
    time: &NcVariable,
) -> Option<&'a NcVariable> {
    let is_valid_time = |other: &&NcVariable| {
        (text(other, "standard_name") == "time" || other.name == "valid_time")
            && other.dimensions.iter().all(|own| position_of(variable, &own.name).is_some())
            && time.dimensions.iter().all(|own| position_of(other, &own.name).is_some())
    };
    let is_reference = text(time, "standard_name") == "forecast_reference_time";
    file.variables.iter().find(is_valid_time).filter(|_| is_reference)
}

/// Whether a variable describes another, as its bounds or its areas do.
pub(super) fn is_cited(file: &File<'_>, variable: &NcVariable) -> bool {
    let roles = ["bounds", "coordinates", "climatology", "ancillary_variables", "cell_measures"];
    let cites =
        |other: &NcVariable| roles.iter().any(|role| is_among(&variable.name, &text(other, role)));
    variable.name.ends_with("_bnds") || file.variables.iter().any(cites)
}

/// The variables that hold series, as opposed to describing others.
pub(super) fn candidates<'a>(file: &'a File<'_>) -> Vec<&'a NcVariable> {
    let mut dated: Vec<(&NcVariable, Option<usize>)> = Vec::new();
    for variable in file.variables.iter() {
        let is_data = is_numeric(variable)
            && variable.ndim() > 0
            && !variable.is_coordinate_variable()
            && !is_time(variable)
            && !is_cited(file, variable);
        if let Some((_, dimension)) = is_data.then(|| time_of(file, variable)).flatten() {
            dated.push((variable, dimension));
        }
    }
    // Beside series, a single date is no reason to take a mask for one.
    if dated.iter().any(|(_, dimension)| dimension.is_some()) {
        dated.retain(|(_, dimension)| dimension.is_some());
    }
    dated.into_iter().map(|(variable, _)| variable).collect()
}

/// The variable that says how a grid is projected. The attribute's long form is `name: x y`.
pub(super) fn mapping_of<'a>(file: &'a File<'_>, variable: &NcVariable) -> Option<&'a NcVariable> {
    file.variable(text(variable, "grid_mapping").split(':').next()?.trim())
}

/// A variable's true longitude and latitude, if they run along these dimensions and no others.
pub(super) fn coordinates_of<'a>(
    file: &'a File<'_>,
    variable: &NcVariable,
    dimensions: &[&str],
) -> Option<[&'a NcVariable; 2]> {
    let cited = text(variable, "coordinates");
    let is_rotated = mapping_of(file, variable)
        .is_some_and(|own| own.attribute("grid_north_pole_latitude").is_some());
    let find = |direction: &str, standard_name: &str, names: &str| {
        let is_it = |other: &&NcVariable| {
            let units = text(other, "units").to_lowercase().replace(['_', ' '], "");
            let after_degrees =
                units.strip_prefix("degree").map(|rest| rest.trim_start_matches('s'));
            let by_units =
                after_degrees.is_some_and(|rest| [direction, &direction[..1]].contains(&rest));
            let is_length = is_among(&units, "m km meter meters metre metres");
            let by_name = is_among(&other.name.to_lowercase(), names) && !is_length;
            match text(other, "standard_name") {
                own if own == standard_name => true,
                own if own.starts_with("grid_") || own.starts_with("projection_") => false,
                _ => (by_units || by_name) && !(is_rotated && other.is_coordinate_variable()),
            }
        };
        let fits = |other: &&NcVariable| {
            is_numeric(other)
                && other.dimensions.iter().all(|own| dimensions.contains(&own.name.as_str()))
        };
        let found = file.variables.iter().filter(fits).filter(is_it);
        found.min_by_key(|other| (!is_among(&other.name, &cited), std::cmp::Reverse(other.ndim())))
    };
    let lon = find("east", "longitude", "longitude lon long nav_lon")?;
    Some([lon, find("north", "latitude", "latitude lat nav_lat")?])
}
