//! Dissolving cells into one outline.

use geo::orient::Direction;
use geo::{
    BooleanOps, BoundingRect, Coord, LineString, MapCoords, MultiPolygon, Orient, Polygon, Rect,
    Translate, unary_union,
};
use isoclime::features::Sites;

/// Coordinates are written to a millionth of a degree, which is 11 cm.
const PARTS_OF_A_DEGREE: f64 = 1e6;
/// Rows are joined in strips of at most this many cells, so that none can run into itself.
const LONGEST_STRIP: usize = 64;

type Corners = [[f64; 2]; 4];

fn rounded(Coord { x, y }: Coord) -> Coord {
    let round = |degrees: f64| (degrees * PARTS_OF_A_DEGREE).round() / PARTS_OF_A_DEGREE;
    Coord { x: round(x), y: round(y) }
}

/// The outline of some cells, given in rising order, from -180° to 180° and cut at the date line.
pub(super) fn dissolved(sites: &Sites, series: &[usize]) -> MultiPolygon {
    let cells: Vec<Corners> = series.iter().filter_map(|&series| sites.corners(series)).collect();
    let follows = |left: &Corners, right: &Corners| [left[1], left[2]] == [right[0], right[3]];
    let strips = cells.chunk_by(follows).flat_map(|run| run.chunks(LONGEST_STRIP));
    let pieces: Vec<Polygon> = strips.flat_map(|strip| on_the_map(ring(strip))).collect();
    unary_union(&pieces).map_coords(rounded).orient(Direction::Default)
}

/// Goes along one side of a strip and back along the other, without a jump in longitude.
fn ring(strip: &[Corners]) -> Polygon {
    let last = strip[strip.len() - 1];
    let there = strip.iter().map(|cell| cell[0]).chain([last[1], last[2]]);
    let back = strip.iter().rev().map(|cell| cell[3]).chain([strip[0][0]]);
    let mut points: Vec<Coord> = Vec::new();
    for [lon, lat] in there.chain(back) {
        let turns = points.last().map_or(0.0, |before| ((before.x - lon) / 360.0).round());
        points.push(rounded(Coord { x: lon + 360.0 * turns, y: lat }));
    }
    // A ring round a pole ends a turn from its start, and is closed by way of that pole.
    let [start, end] = [points[0], points[points.len() - 1]];
    if (end.x - start.x).abs() > 180.0 {
        points.extend([end, start].map(|own| Coord { x: own.x, y: 90_f64.copysign(own.y) }));
    }
    Polygon::new(LineString(points), Vec::new()).orient(Direction::Default)
}

/// The parts of a polygon that show between -180° and 180°, in any turn of the globe.
fn on_the_map(polygon: Polygon) -> Vec<Polygon> {
    let Some(bounds) = polygon.bounding_rect() else { return Vec::new() };
    let first = ((bounds.min().x + 180.0) / 360.0).floor() as i32;
    let last = ((bounds.max().x - 180.0) / 360.0).ceil() as i32;
    let turned = |turn: i32| polygon.translate(-360.0 * f64::from(turn), 0.0).map_coords(rounded);
    if first >= last {
        return vec![turned(first)];
    }
    let map = Rect::new((-180.0, -90.0), (180.0, 90.0)).to_polygon();
    let part =
        |turn: i32| turned(turn).intersection(&map).map_coords(rounded).orient(Direction::Default);
    (first..=last).flat_map(part).collect()
}
