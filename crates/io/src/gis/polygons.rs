//! The polygons of a GeoJSON file, and the series that lie in them.

use std::path::Path;

use geo::indexed::IntervalTreeMultiPolygon;
use geo::orient::Direction;
use geo::{
    BoundingRect, Contains, Coord, Intersects, LineString, MultiPolygon, Orient, Polygon, Rect,
};
use geojson::{GeoJson, GeometryValue, JsonObject, JsonValue, Position};
use isoclime::features::SeriesSource;
use isoclime::features::sphere::eastward;
use rayon::prelude::*;

use crate::error::{Result, content, system};
use crate::overlay::{Classes, choose_field, places_of};

const MOST_BYTES: u64 = 256 << 20;
/// A place this many degrees from an outline is on it, and so counts as inside.
const NEAR: f64 = 1e-6;

/// One feature of the file.
struct Shape {
    index: IntervalTreeMultiPolygon<f64>,
    bounds: Rect,
    properties: JsonObject,
}

impl Shape {
    fn holds(&self, [lon, lat]: [f64; 2]) -> bool {
        let lon = eastward(0.0, lon);
        let is_inside = |x: f64| {
            let around = [[NEAR, NEAR], [NEAR, -NEAR], [-NEAR, NEAR], [-NEAR, -NEAR]];
            let mut around =
                around.into_iter().map(|[east, north]| Coord { x: x + east, y: lat + north });
            around.any(|place| self.bounds.intersects(&place) && self.index.contains(&place))
        };
        [lon, lon + 360.0, lon - 360.0].into_iter().any(is_inside)
    }
}

/// `None` if a position lacks a coordinate, on which the library's own conversion would panic.
fn polygons_in(geometry: &GeometryValue) -> Option<Vec<Polygon>> {
    let coordinates = |position: &Position| position.as_slice().first_chunk::<2>().copied();
    let ring = |positions: &Vec<Position>| {
        positions.iter().map(coordinates).collect::<Option<LineString>>()
    };
    let polygon = |rings: &Vec<Vec<Position>>| {
        let mut rings = rings.iter().map(ring).collect::<Option<Vec<_>>>()?.into_iter();
        Some(Polygon::new(rings.next().unwrap_or_else(LineString::empty), rings.collect()))
    };
    match geometry {
        GeometryValue::Polygon { coordinates } => Some(vec![polygon(coordinates)?]),
        GeometryValue::MultiPolygon { coordinates } => coordinates.iter().map(polygon).collect(),
        GeometryValue::GeometryCollection { geometries } => {
            let parts = geometries.iter().map(|part| polygons_in(&part.value));
            Some(parts.collect::<Option<Vec<_>>>()?.concat())
        }
        _ => Some(Vec::new()),
    }
}

fn read_shapes(path: &Path) -> Result<Vec<Shape>> {
    let refuse = |problem: String| content(path.display(), problem);
    if path.metadata().map_err(system(path))?.len() > MOST_BYTES {
        return Err(refuse(format!(
            "it is above the limit of {} MiB; simplify it",
            MOST_BYTES >> 20
        )));
    }
    let bytes = std::fs::read(path).map_err(system(path))?;
    let damaged =
        |error: geojson::Error| refuse(format!("this is no GeoJSON, or it is damaged: {error}"));
    let features = match String::from_utf8_lossy(&bytes)
        .trim_start_matches('\u{feff}')
        .parse()
        .map_err(damaged)?
    {
        GeoJson::FeatureCollection(all) => all.features,
        GeoJson::Feature(feature) => vec![feature],
        GeoJson::Geometry(geometry) => vec![geometry.into()],
    };

    let mut shapes = Vec::new();
    for (number, feature) in (1..).zip(features) {
        let Some(geometry) = feature.geometry else { continue };
        let polygons = polygons_in(&geometry.value).ok_or_else(|| {
            refuse(format!("feature {number} has a position without two numbers"))
        })?;
        // Files wind their rings either way, and a hole is one only if it runs against its outline.
        let polygons = MultiPolygon(polygons).orient(Direction::Default);
        let Some(bounds) = polygons.bounding_rect() else { continue };
        if bounds.min().y < -90.001 || bounds.max().y > 90.001 {
            return Err(refuse(
                "its coordinates are not longitudes and latitudes; save it in WGS 84".into(),
            ));
        }
        let properties = feature.properties.unwrap_or_default();
        shapes.push(Shape { index: IntervalTreeMultiPolygon::new(&polygons), bounds, properties });
    }
    if shapes.is_empty() {
        return Err(refuse("it holds no polygon".into()));
    }
    Ok(shapes)
}

/// The first shape that holds each series.
fn shapes_of(shapes: &[Shape], source: &dyn SeriesSource) -> Vec<Option<usize>> {
    let first = |place: [f64; 2]| {
        let latitudes = |shape: &Shape| shape.bounds.min().y - NEAR..=shape.bounds.max().y + NEAR;
        shapes.iter().position(|shape| latitudes(shape).contains(&place[1]) && shape.holds(place))
    };
    places_of(source).into_par_iter().map(first).collect()
}

pub(crate) fn mask_in_geojson(path: &Path, source: &dyn SeriesSource) -> Result<Vec<bool>> {
    Ok(shapes_of(&read_shapes(path)?, source).iter().map(Option::is_some).collect())
}

pub(crate) fn classes_in_geojson(
    path: &Path,
    field: Option<&str>,
    source: &dyn SeriesSource,
) -> Result<Classes> {
    let shapes = read_shapes(path)?;
    let mut names: Vec<&str> =
        shapes.iter().flat_map(|own| own.properties.keys()).map(String::as_str).collect();
    names.sort_unstable();
    names.dedup();
    let field = names[choose_field(path, field, &names)?];
    let class = |shape: Option<usize>| match shapes[shape?].properties.get(field)? {
        JsonValue::Null => None,
        JsonValue::String(text) => Some(text.clone()),
        other => Some(other.to_string()),
    };
    let by_series = shapes_of(&shapes, source).into_iter().map(class).collect();
    Ok(Classes { field: field.to_owned(), by_series })
}
