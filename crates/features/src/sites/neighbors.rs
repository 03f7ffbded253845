//! Which sites touch.

use nalgebra::Vector3;

use super::Sites;
use super::sphere::{gabriel_edges, on_sphere, triangulate};
use crate::error::{FeatureError, Result};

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
    /// the globe. Two stations touch if no other lies in the circle that has them at the ends of a
    /// diameter, which makes the Gabriel graph. Islands are tied on by
    /// the shortest crossings that connect everything, and by no others.
    ///
    /// ```
    /// use isoclime_features::Sites;
    ///
    /// let strip = Sites::grid(&[40.0], &[0.0, 1.0, 2.0, 3.0])?;
    /// assert_eq!(strip.neighbors(&[1, 2, 3])?, [[0, 1], [1, 2]]);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// If one of the series has no coordinates.
    pub fn neighbors(&self, series: &[usize]) -> Result<Vec<[usize; 2]>> {
        if let Some(series) = self.first_unplaced(series.iter().copied()) {
            return Err(FeatureError::NoCoordinates { series, purpose: "find its neighbours" });
        }
        let Some(grid) = self.own_grid() else {
            let places = self.places(series);
            let (close, others) = gabriel_edges(&places);
            // Places on one circle have no sure triangulation, which can leave them in pieces.
            return Ok(tied_together(close, series.len(), |_| shortest_first(others, &places)));
        };
        let cells: Vec<usize> = series.iter().map(|&series| self.cell(series)).collect();
        let sides = grid.shared_sides(&cells);
        Ok(tied_together(sides, series.len(), |sides| self.crossings(series, sides)))
    }

    fn places(&self, series: &[usize]) -> Vec<Vector3<f64>> {
        series.iter().map(|&series| on_sphere(self.coordinates[series])).collect()
    }

    /// Edges between the cells that lack a neighbour on some side, the shortest first.
    fn crossings(&self, series: &[usize], shared_sides: &[[usize; 2]]) -> Vec<[usize; 2]> {
        let mut sides = vec![0_u32; series.len()];
        for &end in shared_sides.iter().flatten() {
            sides[end] += 1;
        }
        let coast: Vec<usize> = (0..series.len()).filter(|&position| sides[position] < 4).collect();
        let on_coast: Vec<usize> = coast.iter().map(|&position| series[position]).collect();
        let places = self.places(&on_coast);
        let edges = shortest_first(triangulate(&places), &places);
        edges.into_iter().map(|ends| ends.map(|end| coast[end])).collect()
    }
}

fn shortest_first(mut edges: Vec<[usize; 2]>, places: &[Vector3<f64>]) -> Vec<[usize; 2]> {
    // A length is never negative, so its bits sort as it does.
    edges.sort_by_cached_key(|&[a, b]| (places[a] - places[b]).norm().to_bits());
    edges
}

/// Adds to `edges` the first of the `crossings` that are needed to connect `count` items.
fn tied_together(
    mut edges: Vec<[usize; 2]>,
    count: usize,
    crossings: impl FnOnce(&[[usize; 2]]) -> Vec<[usize; 2]>,
) -> Vec<[usize; 2]> {
    let mut pieces = Pieces((0..count).collect());
    let joined = edges.iter().filter(|&&edge| pieces.join(edge)).count();
    if joined + 1 < count {
        let crossings = crossings(&edges);
        edges.extend(crossings.into_iter().filter(|&edge| pieces.join(edge)));
    }
    edges
}
