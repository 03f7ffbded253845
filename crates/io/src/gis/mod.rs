//! GeoJSON in and out.

mod outline;
mod polygons;
mod writing;

pub(crate) use polygons::{classes_in_geojson, mask_in_geojson};
pub use writing::{assignment_geojson, shifts_geojson, zones_geojson};
