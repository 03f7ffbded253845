//! One map of a NetCDF file, as a mask or as classes.

use std::path::Path;

use isoclime::features::SeriesSource;
use isoclime::zones::series_near;
use netcdf_reader::{NcDimension, NcVariable};

use super::file::{File, is_numeric, text};
use super::geography::Geography;
use super::plane::Plane;
use super::roles::{coordinates_of, is_cited};
use crate::error::{Result, content, listing};
use crate::overlay::{Classes, choose_field, places_of};

/// A variable's dimensions that have more than one index.
fn plane_of(variable: &NcVariable) -> Vec<&NcDimension> {
    variable.dimensions.iter().filter(|dimension| dimension.size > 1).collect()
}

fn coordinates<'a>(file: &'a File<'_>, variable: &NcVariable) -> Option<[&'a NcVariable; 2]> {
    let names: Vec<&str> = variable.dimensions.iter().map(|own| own.name.as_str()).collect();
    coordinates_of(file, variable, &names)
}

fn maps<'a>(file: &'a File<'_>) -> Vec<&'a NcVariable> {
    let is_map = |variable: &&NcVariable| {
        let mut coordinates = coordinates(file, variable).into_iter().flatten();
        is_numeric(variable)
            && plane_of(variable).len() == 2
            && !is_cited(file, variable)
            && !coordinates.any(|own| own.name == variable.name)
    };
    file.variables.iter().filter(is_map).collect()
}

/// A map's value in each of its cells, and the cell that each series lies in.
fn laid_over(
    file: &File<'_>,
    variable: &NcVariable,
    source: &dyn SeriesSource,
) -> Result<(Vec<f64>, Vec<Option<usize>>)> {
    let refuse = |problem: String| content(file.place(variable), problem);
    let mut dimensions = plane_of(variable);
    let latitude = coordinates(file, variable).map(|[_, latitude]| latitude);
    if latitude.is_some_and(|own| {
        own.dimensions.first().is_some_and(|first| first.name == dimensions[1].name)
    }) {
        dimensions.reverse();
    }
    let plane = Plane::new(file, variable, [Some(dimensions[0]), Some(dimensions[1])])?;
    let values = plane.spread(variable)?;

    let sites = Geography::on(&plane, variable)?.sites;
    if let Some(sites) =
        sites.filter(|own| own.coordinates().iter().any(|place| !place[0].is_nan()))
    {
        let places = places_of(source);
        let nearest = || series_near(&places, &sites, &Vec::from_iter(0..values.len()), 1.0);
        let cells = sites.cells_holding(&places).map_or_else(nearest, Ok);
        return Ok((values, cells.map_err(|error| refuse(error.to_string()))?));
    }
    let Some(sites) = source.sites().filter(|own| own.shape() == Some(plane.shape)) else {
        return Err(refuse(
            "it has no longitudes and latitudes, nor the shape of the input's grid".into(),
        ));
    };
    Ok((values, (0..source.count()).map(|series| Some(sites.in_grid(series)?.1)).collect()))
}

pub(crate) fn mask_in_netcdf(path: &Path, source: &dyn SeriesSource) -> Result<Vec<bool>> {
    let file = File::open(path)?;
    let mut maps = maps(&file);
    let names = listing(maps.iter().map(|own| &own.name));
    if maps.len() > 1 {
        let is_a_mask = |name: &str| name.contains("mask") || ["lsm", "sftlf"].contains(&name);
        maps.retain(|own| is_a_mask(&own.name.to_lowercase()));
    }
    let [variable] = maps[..] else {
        let held = if names.is_empty() { "none" } else { &names };
        let problem =
            format!("one map without time is needed, or one called mask, and it has {held}");
        return Err(content(path.display(), problem));
    };
    let (values, cells) = laid_over(&file, variable, source)?;

    let known = || values.iter().filter(|value| !value.is_nan());
    let is_percent = ["%", "percent"].contains(&text(variable, "units").as_str());
    let are_fractions =
        known().all(|value| value.abs() <= 1.001) && known().any(|value| value.fract() != 0.0);
    let are_all_zero = known().all(|&value| value == 0.0);
    let has_gaps = known().count() < values.len();
    let is_set = |value: f64| match value {
        _ if value.is_nan() => false,
        _ if is_percent => value >= 50.0,
        _ if are_fractions => value >= 0.5,
        _ => value != 0.0 || (are_all_zero && has_gaps),
    };
    Ok(cells.iter().map(|cell| cell.is_some_and(|cell| is_set(values[cell]))).collect())
}

pub(crate) fn classes_in_netcdf(
    path: &Path,
    field: Option<&str>,
    source: &dyn SeriesSource,
) -> Result<Classes> {
    let file = File::open(path)?;
    let mut maps = maps(&file);
    let flags = |variable: &NcVariable| variable.attribute("flag_values")?.value.as_f64_vec();
    if field.is_none() && maps.iter().any(|own| flags(own).is_some()) {
        maps.retain(|own| flags(own).is_some());
    }
    let names: Vec<&str> = maps.iter().map(|own| own.name.as_str()).collect();
    let variable = maps[choose_field(path, field, &names)?];
    let (values, cells) = laid_over(&file, variable, source)?;

    let meanings = text(variable, "flag_meanings");
    let named: Vec<(f64, &str)> =
        flags(variable).into_iter().flatten().zip(meanings.split_whitespace()).collect();
    let class = |cell: &Option<usize>| {
        let value = Some(values[(*cell)?]).filter(|value| !value.is_nan())?;
        let meaning = named.iter().find(|(flag, _)| *flag == value);
        Some(meaning.map_or_else(|| value.to_string(), |(_, meaning)| (*meaning).to_owned()))
    };
    Ok(Classes { field: variable.name.clone(), by_series: cells.iter().map(class).collect() })
}
