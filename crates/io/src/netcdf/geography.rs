//! Where a variable's cells or stations lie, and what they are called.

use std::collections::HashSet;

use isoclime::features::Sites;
use netcdf_reader::{NcDimension, NcType, NcVariable};

use super::areas::Areas;
use super::file::{File, attributes, is_numeric, text};
use super::layout::Layout;
use super::plane::{Plane, degrees_in_unit};
use super::roles::{coordinates_of, mapping_of};
use super::rotation::unrotate;
use crate::error::{Result, content};
use crate::grid_frame::{Dimension, GridFrame, Projection, Value};
use crate::spelling::{is_among, key};

pub(super) struct Geography {
    /// Of the values in the file, of which stations and gathered cells are one row.
    pub(super) shape: [usize; 2],
    pub(super) sites: Option<Sites>,
    pub(super) grid: Option<GridFrame>,
    pub(super) ids: Vec<String>,
    pub(super) names: Vec<String>,
    pub(super) kind: &'static str,
    /// Where the places and the areas come from.
    pub(super) places_from: String,
    pub(super) areas_from: String,
}

impl Geography {
    pub(super) fn of(file: &File<'_>, variable: &NcVariable, layout: &Layout) -> Result<Self> {
        let dimensions = layout.space.map(|position| position.map(|i| &variable.dimensions[i]));
        let stored = Plane::new(file, variable, dimensions)?;
        let list = dimensions[1].and_then(|own| file.coordinate(&own.name));
        let gathered = list.and_then(|list| Some((list, gathered_from(file, list)?)));
        let Some((list, whole)) = gathered else { return Self::on(&stored, variable) };

        let mut geography = Self::on(&Plane::new(file, variable, whole.map(Some))?, variable)?;
        let cells: Vec<usize> = file.numbers(list)?.iter().map(|&cell| cell as usize).collect();
        let selected = geography.sites.map(|sites| sites.select(&cells)).transpose();
        geography.sites = selected.map_err(|error| content(file.place(list), error))?;
        geography.grid = geography.grid.map(|grid| GridFrame { cells: Some(cells), ..grid });
        Ok(Self { shape: stored.shape, ..geography })
    }

    pub(super) fn on(plane: &Plane<'_>, variable: &NcVariable) -> Result<Self> {
        let file = plane.file;
        let dimensions = variable.dimensions.iter().chain(plane.dimensions.into_iter().flatten());
        let names: Vec<&str> = dimensions.map(|own| own.name.as_str()).collect();
        let coordinates = coordinates_of(file, variable, &names);
        let places = coordinates.map(|found| plane.places(found)).transpose()?;
        let mut geography = Self {
            shape: plane.shape,
            sites: None,
            grid: None,
            ids: Vec::new(),
            names: Vec::new(),
            kind: "NetCDF stations",
            places_from: coordinates
                .map_or("none".into(), |[lon, lat]| format!("{}, {}", lon.name, lat.name)),
            areas_from: String::new(),
        };
        let mut sites = match plane.dimensions {
            [Some(down), Some(across)] => {
                let dimensions = [dimension(file, down)?, dimension(file, across)?];
                let projection = mapping_of(file, variable)
                    .map(|own| Projection { name: own.name.clone(), attributes: attributes(own) });
                let frame = GridFrame {
                    shape: plane.shape,
                    dimensions,
                    auxiliary: None,
                    projection,
                    cells: None,
                    is_cut: false,
                };
                Some(geography.set_grid(frame, coordinates, places))
            }
            [_, along] => {
                geography.set_labels(file, along)?;
                places.map(Sites::stations)
            }
        };
        if let Some(areas) = Areas::of(plane, variable, coordinates)? {
            sites = sites.map(|sites| sites?.with_areas(areas.values));
            geography.areas_from = areas.source;
        }
        geography.sites =
            sites.transpose().map_err(|error| content(file.place(variable), error))?;
        Ok(geography)
    }

    fn set_grid(
        &mut self,
        mut frame: GridFrame,
        coordinates: Option<[&NcVariable; 2]>,
        places: Option<Vec<[f64; 2]>>,
    ) -> std::result::Result<Sites, isoclime::features::FeatureError> {
        let [rows, columns] = frame.shape;
        let unrotated = || unrotate(frame.projection.as_ref()?, &frame.dimensions);
        let own_names = Some(["cell_lon".to_owned(), "cell_lat".to_owned()]);
        self.areas_from = "the spacing".to_owned();
        let sites = match coordinates.zip(places) {
            Some(([lon, lat], places)) if lon.ndim() == 1 && lat.ndim() == 1 => {
                self.kind = "NetCDF latitude-longitude grid";
                let is_plain =
                    |own: &NcVariable| own.is_coordinate_variable() && degrees_in_unit(own) == 1.0;
                if is_plain(lon) && is_plain(lat) {
                    name_as(&mut frame.dimensions[0], "latitude", "degrees_north");
                    name_as(&mut frame.dimensions[1], "longitude", "degrees_east");
                } else {
                    frame.auxiliary = own_names;
                }
                let latitudes: Vec<f64> =
                    places.iter().step_by(columns).map(|place| place[1]).collect();
                let longitudes: Vec<f64> = places[..columns].iter().map(|place| place[0]).collect();
                Sites::grid(&latitudes, &longitudes)
            }
            Some(([lon, lat], places)) => {
                self.kind = "NetCDF curvilinear grid";
                let are_free = !lon.is_coordinate_variable() && !lat.is_coordinate_variable();
                frame.auxiliary =
                    if are_free { Some([lon.name.clone(), lat.name.clone()]) } else { own_names };
                Sites::curvilinear(rows, columns, places)
            }
            None => match unrotated() {
                Some(places) => {
                    self.kind = "NetCDF rotated-pole grid";
                    self.places_from = "the rotated pole".to_owned();
                    Sites::curvilinear(rows, columns, places)
                }
                None => {
                    self.kind = "NetCDF grid without coordinates";
                    self.areas_from = "taken as equal".to_owned();
                    Sites::curvilinear(rows, columns, vec![[f64::NAN; 2]; rows * columns])
                }
            },
        };
        self.grid = Some(frame);
        sites
    }

    /// The ids are the surest labels that tell all stations apart.
    fn set_labels(&mut self, file: &File<'_>, along: Option<&NcDimension>) -> Result<()> {
        let labels_it = |variable: &&NcVariable| {
            let is_text = variable.dtype == NcType::Char;
            match (along, &variable.dimensions[..]) {
                (Some(along), [first, rest @ ..]) => {
                    first.name == along.name && rest.len() == usize::from(is_text)
                }
                (None, own) => {
                    own.len() == usize::from(is_text) && variable.attribute("cf_role").is_some()
                }
                _ => false,
            }
        };
        let is_name =
            |variable: &NcVariable| key(&variable.name).ends_with("name") && !is_numeric(variable);
        let rank = |variable: &NcVariable| {
            let signs = [
                text(variable, "cf_role") == "timeseries_id",
                variable.is_coordinate_variable() && !is_numeric(variable),
                is_among(&key(&variable.name), "id stationid siteid stnid code stationcode wmoid"),
                is_name(variable),
                variable.is_coordinate_variable(),
                !is_numeric(variable),
            ];
            signs.iter().position(|&holds| holds)
        };
        let mut ranked: Vec<&NcVariable> =
            file.variables.iter().filter(labels_it).filter(|own| rank(own).is_some()).collect();
        ranked.sort_by_key(|own| rank(own));
        for variable in ranked {
            let labels = file.labels(variable)?;
            let distinct: HashSet<&String> =
                labels.iter().filter(|label| !label.is_empty()).collect();
            if self.ids.is_empty() && distinct.len() == self.shape[1] {
                self.ids = labels;
            } else if self.names.is_empty() && is_name(variable) {
                self.names = labels;
            }
        }
        Ok(())
    }
}

/// The rows and columns of the grid that a list of cells was gathered from.
fn gathered_from<'a>(file: &'a File<'_>, list: &NcVariable) -> Option<[&'a NcDimension; 2]> {
    let named = |name: &str| file.dimensions.iter().find(|own| own.name == name);
    let cited = text(list, "compress");
    cited.split_whitespace().map(named).collect::<Option<Vec<_>>>()?.try_into().ok()
}

fn dimension(file: &File<'_>, dimension: &NcDimension) -> Result<Dimension> {
    let coordinate = file.coordinate(&dimension.name).filter(|own| is_numeric(own));
    let bounds = coordinate.and_then(|own| file.variable(&text(own, "bounds")));
    let bounds = bounds.filter(|own| is_numeric(own) && own.shape() == [dimension.size, 2]);
    let mut attributes = coordinate.map(attributes).unwrap_or_default();
    attributes.retain(|(name, _)| is_among(name, "units standard_name long_name axis"));
    Ok(Dimension {
        name: dimension.name.clone(),
        values: coordinate.map(|own| file.numbers(own)).transpose()?,
        is_single: coordinate.is_some_and(|own| own.dtype == NcType::Float),
        bounds: bounds.map(|own| file.numbers(own)).transpose()?,
        attributes,
    })
}

/// Gives a coordinate the attributes by which CF knows it, whatever its file had.
fn name_as(dimension: &mut Dimension, standard_name: &str, units: &str) {
    for (name, value) in [("standard_name", standard_name), ("units", units)] {
        dimension.attributes.retain(|(own, _)| own != name);
        dimension.attributes.push((name.to_owned(), Value::Text(value.to_owned())));
    }
}
