//! Which sites touch.

use nalgebra::{Rotation3, Vector3};

use crate::error::{FeatureError, Result};
use crate::sites::{Sites, on_sphere};

/// Which of some items have been joined so far.
struct Pieces(Vec<usize>);

impl Pieces {
    fn root(&mut self, mut item: usize) -> usize {
        while self.0[item] != item {
            self.0[item] = self.0[self.0[item]];
            item = self.0[item];
        }
        item
    }

    /// Returns whether the two were apart.
    fn join(&mut self, [a, b]: [usize; 2]) -> bool {
        let (a, b) = (self.root(a), self.root(b));
        self.0[a.max(b)] = a.min(b);
        a != b
    }
}

impl Sites {
    /// The pairs of neighbours among some `series`, as positions in that list. Every series can be
    /// reached from every other.
    ///
    /// Cells of a grid touch across their four sides, and across the seam if the grid goes round
    /// the globe. Stations touch along their Delaunay triangulation on the sphere. Islands are tied
    /// on by the shortest crossings that connect everything, and by no others.
    ///
    /// # Errors
    /// If one of the series has no coordinates.
    pub fn neighbors(&self, series: &[usize]) -> Result<Vec<[usize; 2]>> {
        if let Some(series) = self.first_unplaced(series.iter().copied()) {
            return Err(FeatureError::NoCoordinates { series, purpose: "find its neighbours" });
        }
        let place = |position: usize| on_sphere(self.coordinates()[series[position]]);
        let Some(shape) = self.shape() else {
            return Ok(triangulate(&(0..series.len()).map(place).collect::<Vec<_>>()));
        };
        let mut edges = self.shared_sides(shape, series);
        let (mut pieces, mut sides) =
            (Pieces((0..series.len()).collect()), vec![0_u8; series.len()]);
        let joined = edges.iter().filter(|&&edge| pieces.join(edge)).count();
        if joined + 1 < series.len() {
            edges.iter().flatten().for_each(|&end| sides[end] += 1);
            let coast: Vec<usize> =
                (0..series.len()).filter(|&position| sides[position] < 4).collect();
            let crossings =
                triangulate(&coast.iter().map(|&position| place(position)).collect::<Vec<_>>());
            let measure = |ends: [usize; 2]| {
                ((place(coast[ends[0]]) - place(coast[ends[1]])).norm(), ends.map(|end| coast[end]))
            };
            let mut crossings: Vec<(f64, [usize; 2])> =
                crossings.into_iter().map(measure).collect();
            crossings.sort_by(|a, b| a.0.total_cmp(&b.0));
            edges.extend(
                crossings.into_iter().map(|(_, edge)| edge).filter(|&edge| pieces.join(edge)),
            );
        }
        Ok(edges)
    }

    fn shared_sides(&self, [rows, columns]: [usize; 2], series: &[usize]) -> Vec<[usize; 2]> {
        let mut positions = vec![None; rows * columns];
        series.iter().enumerate().for_each(|(position, &cell)| positions[cell] = Some(position));
        // Distances are judged in the row nearest the equator, since at a pole they are all 0.
        let latitude = |row: usize| self.coordinates()[row * columns][1].abs();
        let widest = (0..rows).min_by(|&a, &b| latitude(a).total_cmp(&latitude(b))).unwrap_or(0);
        let gap = |column: usize| {
            let [a, b] = [column, (column + 1) % columns]
                .map(|column| on_sphere(self.coordinates()[widest * columns + column]));
            (a - b).norm()
        };
        let touches_next: Vec<bool> = (0..columns)
            .map(|column| {
                let beside = gap((column + 1) % columns).max(gap((column + columns - 1) % columns));
                let reach = if column + 1 == columns { 1.5 * gap(0) } else { 4.0 * beside };
                gap(column).partial_cmp(&reach) != Some(std::cmp::Ordering::Greater)
                    && (columns > 2 || column + 1 < columns)
            })
            .collect();
        let mut edges = Vec::with_capacity(2 * series.len());
        for (position, &cell) in series.iter().enumerate() {
            let column = cell % columns;
            let east = touches_next[column].then(|| cell - column + (column + 1) % columns);
            let others = [east, Some(cell + columns)]
                .into_iter()
                .flatten()
                .filter_map(|other| *positions.get(other)?);
            edges.extend(others.map(|other| [position, other]));
        }
        edges
    }
}

/// The Delaunay edges of points on the sphere. A stereographic projection keeps circles, so the
/// plane triangulation of the image is that of the sphere.
fn triangulate(places: &[Vector3<f64>]) -> Vec<[usize; 2]> {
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
    edges.iter().flatten().chain(&mesh.hull).for_each(|&end| meshed[end] = true);
    let known: Vec<usize> = (0..places.len()).filter(|&i| meshed[i]).collect();
    for repeat in (0..places.len()).filter(|&i| !meshed[i]) {
        let distance = |other: usize| (places[other] - places[repeat]).norm_squared();
        let twin =
            known.iter().copied().min_by(|&a, &b| distance(a).total_cmp(&distance(b))).unwrap_or(0);
        edges.extend((twin != repeat).then_some([twin, repeat]));
    }
    edges
}
