//! Where a variable's cells or stations lie, and what they are called.

use isoclime::features::Sites;
use netcdf_reader::{NcType, NcVariable};

use super::file::{File, MOST_COORDINATES, is_numeric, text};
use super::layout::{Layout, coordinates_of};
use crate::error::{Result, content};
use crate::grid_frame::{Dimension, GridFrame};

pub(super) struct Geography {
    pub(super) shape: [usize; 2],
    pub(super) sites: Option<Sites>,
    pub(super) grid: Option<GridFrame>,
    pub(super) ids: Vec<String>,
    pub(super) description: &'static str,
}

impl Geography {
    pub(super) fn of(file: &File<'_>, variable: &NcVariable, layout: &Layout) -> Result<Self> {
        let shape @ [rows, columns] = layout.shape(variable);
        if !(1..=MOST_COORDINATES).contains(&(rows as u64).saturating_mul(columns as u64)) {
            return Err(content(
                file.place(variable),
                format!(
                    "it declares {rows} x {columns} cells, outside the limits of 1 to {MOST_COORDINATES}"
                ),
            ));
        }
        let name = |dimension: usize| variable.dimensions[dimension].name.as_str();
        let found = coordinates_of(file, variable, layout.time);
        let spread = |coordinate: &NcVariable| -> Result<Vec<f64>> {
            let (values, shape) = (file.numbers(coordinate)?, coordinate.shape());
            let stride = |dimension: Option<usize>| {
                let position = coordinate
                    .dimensions
                    .iter()
                    .position(|own| Some(own.name.as_str()) == dimension.map(name));
                position.map_or(0, |i| shape[i + 1..].iter().product::<u64>() as usize)
            };
            let [down, across] = layout.space.map(stride);
            Ok((0..rows * columns)
                .map(|cell| {
                    values
                        .get(cell / columns * down + cell % columns * across)
                        .copied()
                        .unwrap_or(f64::NAN)
                })
                .collect())
        };
        let places = found
            .map(|[lon, lat]| {
                Ok(spread(lon)?
                    .into_iter()
                    .zip(spread(lat)?)
                    .map(|(lon, lat)| [lon, lat])
                    .collect::<Vec<_>>())
            })
            .transpose()?;
        let invalid = |error| content(file.place(variable), error);

        let [Some(down), Some(across)] = layout.space else {
            let ids = station_ids(file, layout.space[1].map(name))?;
            let sites = places.map(Sites::stations).transpose().map_err(invalid)?;
            return Ok(Self { shape, sites, grid: None, ids, description: "NetCDF stations" });
        };
        let dimensions = [dimension(file, name(down))?, dimension(file, name(across))?];
        let (sites, description) = match (places, found) {
            (Some(places), Some([lon, lat])) if lon.ndim() == 1 && lat.ndim() == 1 => {
                let latitudes: Vec<f64> =
                    places.iter().step_by(columns).map(|place| place[1]).collect();
                let longitudes: Vec<f64> = places[..columns].iter().map(|place| place[0]).collect();
                (Sites::grid(&latitudes, &longitudes), "NetCDF latitude-longitude grid")
            }
            (Some(places), _) => {
                (Sites::curvilinear(rows, columns, places), "NetCDF curvilinear grid")
            }
            (None, _) => match unrotate(file, variable, &dimensions) {
                Some(places) => {
                    (Sites::curvilinear(rows, columns, places), "NetCDF rotated-pole grid")
                }
                None => (
                    Sites::curvilinear(rows, columns, vec![[f64::NAN; 2]; rows * columns]),
                    "NetCDF grid without coordinates",
                ),
            },
        };
        let auxiliary = match found {
            Some([lon, lat]) if lon.is_coordinate_variable() && lat.is_coordinate_variable() => {
                None
            }
            Some([lon, lat]) if !lon.is_coordinate_variable() && !lat.is_coordinate_variable() => {
                Some([lon.name.clone(), lat.name.clone()])
            }
            _ => Some(["cell_lon".into(), "cell_lat".into()]),
        };
        Ok(Self {
            shape,
            sites: Some(sites.map_err(invalid)?),
            grid: Some(GridFrame { shape, dimensions, auxiliary }),
            ids: Vec::new(),
            description,
        })
    }

    /// Whether another variable or file has the same places, to within single precision.
    pub(super) fn matches(&self, other: &Self) -> bool {
        let places = |geography: &Self| {
            geography
                .sites
                .iter()
                .flat_map(Sites::coordinates)
                .flatten()
                .copied()
                .collect::<Vec<_>>()
        };
        let apart = |(a, b): (f64, f64)| (a - b).abs() > 1e-4;
        self.shape == other.shape
            && self.ids == other.ids
            && !places(self).into_iter().zip(places(other)).any(apart)
    }
}

fn dimension(file: &File<'_>, name: &str) -> Result<Dimension> {
    let coordinate = file.coordinate(name).filter(|coordinate| is_numeric(coordinate));
    let attribute =
        |key| Some((key, text(coordinate?, key))).filter(|(_, value)| !value.is_empty());
    let attributes =
        ["units", "standard_name", "long_name", "axis"].into_iter().filter_map(attribute).collect();
    Ok(Dimension {
        name: name.to_owned(),
        values: coordinate.map(|coordinate| file.numbers(coordinate)).transpose()?,
        attributes,
    })
}

fn station_ids(file: &File<'_>, dimension: Option<&str>) -> Result<Vec<String>> {
    let labels_it = |variable: &&NcVariable| {
        variable.dimensions.first().map(|first| first.name.as_str()) == dimension
            && variable.ndim() == 1 + usize::from(variable.dtype == NcType::Char)
    };
    let rank = |variable: &NcVariable| {
        [
            text(variable, "cf_role") == "timeseries_id",
            !is_numeric(variable),
            variable.is_coordinate_variable(),
        ]
        .iter()
        .position(|&is| is)
    };
    let best = file
        .variables
        .iter()
        .filter(labels_it)
        .filter_map(|variable| Some((rank(variable)?, variable)))
        .min_by_key(|(rank, _)| *rank);
    best.map_or(Ok(Vec::new()), |(_, variable)| file.labels(variable))
}

/// True longitudes and latitudes of a grid with a rotated pole.
fn unrotate(
    file: &File<'_>,
    variable: &NcVariable,
    [rows, columns]: &[Dimension; 2],
) -> Option<Vec<[f64; 2]>> {
    let mapping = file.variable(&text(variable, "grid_mapping"))?;
    let angle = |name: &str| mapping.attribute(name)?.value.as_f64();
    let (pole_lon, turn) =
        (angle("grid_north_pole_longitude")?, angle("north_pole_grid_longitude").unwrap_or(0.0));
    let (sin_pole, cos_pole) = angle("grid_north_pole_latitude")?.to_radians().sin_cos();
    let place = move |lon: f64, lat: f64| {
        let ((sin_lon, cos_lon), (sin_lat, cos_lat)) =
            ((lon - turn).to_radians().sin_cos(), lat.to_radians().sin_cos());
        let east = (cos_lat * sin_lon)
            .atan2(sin_pole * cos_lat * cos_lon - cos_pole * sin_lat)
            .to_degrees();
        let north = (cos_pole * cos_lat * cos_lon + sin_pole * sin_lat)
            .clamp(-1.0, 1.0)
            .asin()
            .to_degrees();
        [(east + pole_lon).rem_euclid(360.0) - 180.0, north]
    };
    let longitudes = columns.values.as_ref()?;
    Some(
        rows.values
            .as_ref()?
            .iter()
            .flat_map(|&lat| longitudes.iter().map(move |&lon| place(lon, lat)))
            .collect(),
    )
}
