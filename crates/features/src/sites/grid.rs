//! The cells of a grid: their areas, and the sides that they share.

use std::cmp::Ordering;
use std::sync::Arc;

use super::sphere::{eastward, on_sphere, same_places};

/// At least one cell, row after row.
#[derive(Debug, Clone)]
pub(super) struct Grid {
    pub(super) shape: [usize; 2],
    pub(super) coordinates: Arc<[[f64; 2]]>,
    pub(super) rectilinear: bool,
    /// The cells' areas, where they are known better than the spacing can tell.
    pub(super) given_areas: Option<Arc<[f64]>>,
}

impl PartialEq for Grid {
    fn eq(&self, other: &Self) -> bool {
        self.shape == other.shape
            && self.rectilinear == other.rectilinear
            && self.given_areas == other.given_areas
            && same_places(&self.coordinates, &other.coordinates)
    }
}

/// The spacing before and after one of `len` positions; at an end, the other side's. Where one side
/// is about twice the other or more, it spans a seam or absent cells, and the other stands for both.
pub(super) fn spacings(i: usize, len: usize, step: impl Fn(usize) -> f64) -> [f64; 2] {
    if len < 2 {
        return [1.0; 2];
    }
    let sides = [step(i.max(1) - 1), step(i.min(len - 2))];
    let narrower = if sides[0].abs() < sides[1].abs() { sides[0] } else { sides[1] };
    let has_seam = sides.iter().any(|side| side.abs() > 1.9 * narrower.abs());
    if has_seam && narrower != 0.0 { [narrower; 2] } else { sides }
}

impl Grid {
    pub(super) fn at(&self, row: usize, column: usize) -> [f64; 2] {
        self.coordinates[row * self.shape[1] + column]
    }

    pub(super) fn latitude(&self, row: usize) -> f64 {
        self.at(row, 0)[1]
    }

    pub(super) fn longitude(&self, column: usize) -> f64 {
        self.at(0, column)[0]
    }

    /// `None` if no cell can be measured.
    pub(super) fn areas(&self) -> Option<Vec<f64>> {
        if let Some(areas) = &self.given_areas {
            return Some(areas.to_vec());
        }
        let areas = if self.rectilinear { self.box_areas() } else { self.bent_areas() };
        // Cells that meet at a pole can have no area at all, but a weight must be positive.
        let least = 1e-9 * areas.iter().copied().fold(0.0, f64::max);
        // A cell beside one without coordinates cannot be measured, and gets the usual area.
        let known = || areas.iter().filter(|area| !area.is_nan());
        let usual = known().sum::<f64>() / known().count() as f64;
        let mended = |area: &f64| if area.is_nan() { usual } else { area.max(least) };
        (least > 0.0).then(|| areas.iter().map(mended).collect())
    }

    fn box_areas(&self) -> Vec<f64> {
        let [rows, columns] = self.shape;
        let height = |row: usize| {
            let [before, after] = spacings(row, rows, |i| self.latitude(i + 1) - self.latitude(i));
            let edge =
                |shift: f64| (self.latitude(row) + shift).clamp(-90.0, 90.0).to_radians().sin();
            (edge(0.5 * after) - edge(-0.5 * before)).abs()
        };
        let width = |column: usize| {
            let step = |j: usize| eastward(self.longitude(j), self.longitude(j + 1)).abs();
            let [before, after] = spacings(column, columns, step);
            (0.5 * (before + after)).to_radians()
        };
        let widths: Vec<f64> = (0..columns).map(width).collect();
        (0..rows)
            .map(height)
            .flat_map(|height| widths.iter().map(move |width| height * width))
            .collect()
    }

    fn bent_areas(&self) -> Vec<f64> {
        let [rows, columns] = self.shape;
        let around = |i: usize, len: usize| (i.max(1) - 1, (i + 1).min(len - 1));
        let point = |row: usize, column: usize| on_sphere(self.at(row, column));
        let area = |cell: usize| {
            let (row, column) = (cell / columns, cell % columns);
            let (up, down) = around(row, rows);
            let (left, right) = around(column, columns);
            let along = (point(row, right) - point(row, left)) / (right - left) as f64;
            let across = point(down, column) - point(up, column);
            along.cross(&across).norm() / (down - up) as f64
        };
        (0..rows * columns).map(area).collect()
    }

    /// Whether each column touches the next, and the last the first.
    fn touches_next(&self) -> Vec<bool> {
        let [rows, columns] = self.shape;
        // Distances are judged in the row nearest the equator, since at a pole they are all 0.
        let off_equator = |row: usize| self.latitude(row).abs();
        let widest =
            (0..rows).min_by(|&a, &b| off_equator(a).total_cmp(&off_equator(b))).unwrap_or(0);
        let point = |column: usize| on_sphere(self.at(widest, column % columns));
        let gap = |column: usize| (point(column) - point(column + 1)).norm();
        let touches = |column: usize| {
            let is_last = column + 1 == columns;
            let beside = gap(column + 1).max(gap(column + columns - 1));
            let reach = if is_last { 1.5 * gap(0) } else { 4.0 * beside };
            let is_apart = gap(column).partial_cmp(&reach) == Some(Ordering::Greater);
            !is_apart && (columns > 2 || !is_last)
        };
        (0..columns).map(touches).collect()
    }

    /// The pairs of some cells that share a side, as positions in that list.
    pub(super) fn shared_sides(&self, cells: &[usize]) -> Vec<[usize; 2]> {
        let columns = self.shape[1];
        let mut positions = vec![None; self.coordinates.len()];
        for (position, &cell) in cells.iter().enumerate() {
            positions[cell] = Some(position);
        }
        let touches_next = self.touches_next();
        let mut edges = Vec::with_capacity(2 * cells.len());
        for (position, &cell) in cells.iter().enumerate() {
            let column = cell % columns;
            let east = touches_next[column].then(|| cell - column + (column + 1) % columns);
            for other in east.into_iter().chain([cell + columns]) {
                if let Some(&Some(other)) = positions.get(other) {
                    edges.push([position, other]);
                }
            }
        }
        edges
    }
}
