//! Grids with a rotated pole.

use crate::grid_frame::{Dimension, Projection};

/// The true longitude and latitude of each cell; `None` if the projection is another.
pub(super) fn unrotate(
    projection: &Projection,
    [rows, columns]: &[Dimension; 2],
) -> Option<Vec<[f64; 2]>> {
    let pole_lon = projection.number("grid_north_pole_longitude")?;
    let pole_lat = projection.number("grid_north_pole_latitude")?;
    let (sin_pole, cos_pole) = pole_lat.to_radians().sin_cos();
    let turn = projection.number("north_pole_grid_longitude").unwrap_or(0.0);
    let place = |lon: f64, lat: f64| {
        let (sin_lon, cos_lon) = (lon - turn).to_radians().sin_cos();
        let (sin_lat, cos_lat) = lat.to_radians().sin_cos();
        let east = (cos_lat * sin_lon).atan2(sin_pole * cos_lat * cos_lon - cos_pole * sin_lat);
        let north = (cos_pole * cos_lat * cos_lon + sin_pole * sin_lat).clamp(-1.0, 1.0).asin();
        [(east.to_degrees() + pole_lon).rem_euclid(360.0) - 180.0, north.to_degrees()]
    };
    let longitudes = columns.values.as_ref()?;
    let row = |&lat: &f64| longitudes.iter().map(move |&lon| place(lon, lat));
    Some(rows.values.as_ref()?.iter().flat_map(row).collect())
}
