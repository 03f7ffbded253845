//! Assignments and shifts on the input's grid.

use isoclime::zones::{Assignment, Move};
use isoclime::{Shifts, ZoneModel};

use super::grid_file::{GridFile, chars, write_maps};
use super::writing::zone_meanings;
use crate::csv_out::require_same_places;
use crate::dataset::Dataset;
use crate::error::Result;

const NEAREST: &str = "zone that the climate is most like";
const DISTANCE: &str = "distance from the centre of that zone, in weighted features";

/// A map of zones from 1, with 0 where a usable series has no analogue.
fn add_zones(
    file: &mut GridFile<'_>,
    name: &str,
    by_series: impl IntoIterator<Item = Option<Option<usize>>>,
    k: usize,
) -> netcdf_writer::Result<()> {
    let meanings = [vec!["no_analogue".to_owned()], zone_meanings(k)].concat();
    let numbers = by_series.into_iter().map(|zone| Some(zone?.map_or(0, |zone| zone + 1)));
    file.add_classes(name, numbers, "climate zone, or 0 for no analogue", 0, &meanings)
}

/// As [`zones_netcdf`](crate::zones_netcdf), with each cell's `zone`, which is 0 where it has no
/// analogue, the `nearest` and its `distance`.
///
/// ```
/// # use isoclime::prelude::*;
/// # let path = "../../data/iberia_tmax_grid.nc";
/// let grid = isoclime_io::Reader::new().read(&[path])?;
/// let zones = Zoning::new().recipe(Recipe::Normals).k(3).fit(&grid)?;
/// let recent = zones.model().assign(&grid, 1990..)?;
/// assert!(isoclime_io::assignment_netcdf(&grid, zones.model(), &recent)?.is_some());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// # Errors
/// As [`zones_netcdf`](crate::zones_netcdf).
pub fn assignment_netcdf(
    data: &Dataset,
    model: &ZoneModel,
    assignment: &Assignment,
) -> Result<Option<Vec<u8>>> {
    let features = assignment.features();
    require_same_places(data, features)?;
    write_maps(data, "NetCDF output", &format!("Climate zones, {}", features.axis()), |file| {
        add_zones(file, "zone", features.by_series(assignment.zones()), model.k())?;
        file.add_classes(
            "nearest",
            assignment.nearest_by_series(),
            NEAREST,
            1,
            &zone_meanings(model.k()),
        )?;
        file.add_numbers("distance", features.by_series(assignment.distances()), DISTANCE, "1")
    })
}

/// As [`assignment_netcdf`], with each cell's `base_zone` and any year of `emergence`. Its `zone`,
/// `nearest`, `distance`, `beyond_noise` and any `agreement` have a dimension `period`, with its
/// `first_year` and `last_year`.
///
/// ```
/// # use isoclime::prelude::*;
/// # let path = "../../data/iberia_tmax_grid.nc";
/// let grid = isoclime_io::Reader::new().read(&[path])?;
/// let shifts = Shifting::new(1951..=1980).period(1980..=2009).zoning(Zoning::new().k(3)).fit(&grid)?;
/// assert!(isoclime_io::shifts_netcdf(&grid, &shifts)?.is_some());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// # Errors
/// As [`zones_netcdf`](crate::zones_netcdf).
pub fn shifts_netcdf(data: &Dataset, shifts: &Shifts) -> Result<Option<Vec<u8>>> {
    let features = shifts.base().features();
    let k = shifts.model().k();
    require_same_places(data, features)?;
    write_maps(
        data,
        "NetCDF output",
        &format!("Shifts of climate zones since {}", features.axis()),
        |file| {
            add_zones(file, "base_zone", features.by_series(shifts.base().zones()), k)?;
            if !shifts.emergence().is_empty() {
                let years = features.by_series(shifts.emergence()).into_iter().map(Option::flatten);
                let meaning = chars("year from which the cell stays outside its base zone");
                file.add_whole_numbers("emergence", years, vec![("long_name", meaning)])?;
            }

            file.start_periods(
                &shifts.periods().iter().map(|own| own.years.clone()).collect::<Vec<_>>(),
            )?;
            let moves = || {
                let by_period =
                    shifts.periods().iter().map(|period| features.by_series(&period.moves));
                by_period.flatten().map(Option::<Option<Move>>::flatten)
            };
            add_zones(file, "zone", moves().map(|own| Some(own?.to.zone())), k)?;
            file.add_classes(
                "nearest",
                moves().map(|own| Some(own?.to.nearest)),
                NEAREST,
                1,
                &zone_meanings(k),
            )?;
            file.add_numbers("distance", moves().map(|own| Some(own?.to.distance)), DISTANCE, "1")?;
            let flags = moves().map(|own| Some(own?.beyond_noise.into()));
            let meaning = "whether the cell has left its base zone by more than noise";
            file.add_classes(
                "beyond_noise",
                flags,
                meaning,
                0,
                &["false", "true"].map(String::from),
            )?;
            if shifts.runs() > 0 {
                let meaning = "share of the model runs that give this zone";
                file.add_numbers(
                    "agreement",
                    moves().map(|own| Some(own?.agreement)),
                    meaning,
                    "1",
                )?;
            }
            Ok(())
        },
    )
}
