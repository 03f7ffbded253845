//! Places on the unit sphere.

use nalgebra::{Rotation3, Vector3};

/// The point of the unit sphere at a place.
pub fn on_sphere([lon, lat]: [f64; 2]) -> Vector3<f64> {
    let (lon, lat) = (lon.to_radians(), lat.to_radians());
    Vector3::new(lat.cos() * lon.cos(), lat.cos() * lon.sin(), lat.sin())
}

/// The place in the direction of a point.
pub fn off_sphere(point: Vector3<f64>) -> [f64; 2] {
    [point.y.atan2(point.x), point.z.atan2(point.x.hypot(point.y))].map(f64::to_degrees)
}

/// The great-circle distance between two places.
pub fn kilometres(from: [f64; 2], to: [f64; 2]) -> f64 {
    const RADIUS: f64 = 6371.0088;
    let [from, to] = [from, to].map(on_sphere);
    RADIUS * from.cross(&to).norm().atan2(from.dot(&to))
}

/// The shorter way from one longitude to another, in degrees east.
pub fn eastward(from: f64, to: f64) -> f64 {
    (to - from + 180.0).rem_euclid(360.0) - 180.0
}

/// Whether two lists are equal, with an unknown place equal to an unknown place.
pub(super) fn same_places(first: &[[f64; 2]], second: &[[f64; 2]]) -> bool {
    let same = |(a, b): (&f64, &f64)| a == b || (a.is_nan() && b.is_nan());
    std::ptr::eq(first, second)
        || (first.len() == second.len()
            && first.as_flattened().iter().zip(second.as_flattened()).all(same))
}

/// Splits Delaunay's edges into those with no other point inside the circle on their diameter, and
/// the rest. Among the rest are long ones round the outside, which would join distant stations.
pub(super) fn gabriel_edges(places: &[Vector3<f64>]) -> (Vec<[usize; 2]>, Vec<[usize; 2]>) {
    let edges = triangulate(places);
    let mut touching = vec![Vec::new(); places.len()];
    for &[a, b] in &edges {
        touching[a].push(b);
        touching[b].push(a);
    }
    // If any point is inside, then so is one that makes a triangle with the edge.
    edges.into_iter().partition(|&[a, b]| {
        let fewer = if touching[a].len() <= touching[b].len() { a } else { b };
        // A place that repeats an end, but for rounding, is not inside.
        let margin = -1e-12 * (places[a] - places[b]).norm();
        let is_inside = |&c: &usize| (places[a] - places[c]).dot(&(places[b] - places[c])) < margin;
        !touching[fewer].iter().any(is_inside)
    })
}

/// The Delaunay edges of points on the sphere. A stereographic projection keeps circles, so the
/// plane triangulation of the image is that of the sphere.
pub(super) fn triangulate(places: &[Vector3<f64>]) -> Vec<[usize; 2]> {
    // The odd offset keeps the point of projection off the places of a symmetric set.
    let middle = places.iter().sum::<Vector3<f64>>() + Vector3::new(1.3e-3, 1.7e-3, 2.3e-3);
    let turn = Rotation3::rotation_between(&middle, &Vector3::z()).unwrap_or_default();
    let project = |place: &Vector3<f64>| {
        let place = turn * place;
        let depth = (1.0 + place.z).max(1e-12);
        delaunator::Point { x: place.x / depth, y: place.y / depth }
    };
    let mesh = delaunator::triangulate(&places.iter().map(project).collect::<Vec<_>>());
    let once = (0..mesh.triangles.len()).filter(|&side| side < mesh.halfedges[side]);
    let mut edges: Vec<[usize; 2]> = once
        .map(|side| [mesh.triangles[side], mesh.triangles[delaunator::next_halfedge(side)]])
        .collect();
    if edges.is_empty() {
        edges.extend(mesh.hull.windows(2).map(|pair| [pair[0], pair[1]]));
    }

    // The mesh leaves out a place that repeats another.
    let mut meshed = vec![false; places.len()];
    for &end in edges.iter().flatten().chain(&mesh.hull) {
        meshed[end] = true;
    }
    let (known, repeats): (Vec<usize>, Vec<usize>) = (0..places.len()).partition(|&i| meshed[i]);
    for repeat in repeats {
        let distance = |other: usize| (places[other] - places[repeat]).norm_squared();
        let twin = known.iter().copied().min_by(|&a, &b| distance(a).total_cmp(&distance(b)));
        let twin = twin.unwrap_or(0);
        if twin != repeat {
            edges.push([twin, repeat]);
        }
    }
    edges
}
