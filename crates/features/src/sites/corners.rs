//! The outline of a cell.

use nalgebra::Vector3;

use super::Sites;
use super::grid::{Grid, spacings};
use super::sphere::{eastward, off_sphere, on_sphere};

/// The four corners in turn, as steps down and across from the cell.
const CORNERS: [[isize; 2]; 4] = [[-1, -1], [-1, 1], [1, 1], [1, -1]];

impl Sites {
    /// The corners of a grid's cell, halfway to its neighbours, which share them. The first two lie
    /// toward the row before, from the column before to the next, and the others go on round.
    /// Their longitudes stay within 180° of the cell's own.
    ///
    /// It is `None` for a station, and for a cell without coordinates.
    ///
    /// ```
    /// let grid = isoclime_features::Sites::grid(&[40.0, 42.0], &[0.0, 1.0])?;
    /// assert_eq!(grid.corners(0), Some([[-0.5, 39.0], [0.5, 39.0], [0.5, 41.0], [-0.5, 41.0]]));
    /// # Ok::<(), isoclime_features::FeatureError>(())
    /// ```
    pub fn corners(&self, series: usize) -> Option<[[f64; 2]; 4]> {
        let grid =
            self.own_grid().filter(|_| self.first_unplaced([series].into_iter()).is_none())?;
        let row = self.cell(series) / grid.shape[1];
        let column = self.cell(series) % grid.shape[1];
        Some(if grid.rectilinear {
            grid.box_corners(row, column)
        } else {
            CORNERS.map(|toward| grid.bent_corner(row as isize, column as isize, toward))
        })
    }
}

impl Sites {
    /// For a latitude-longitude grid, the number of the cell that holds each place, edges included.
    #[doc(hidden)]
    pub fn cells_holding(&self, places: &[[f64; 2]]) -> Option<Vec<Option<usize>>> {
        let grid = self.own_grid().filter(|grid| grid.rectilinear)?;
        let [rows, columns] = grid.shape;
        let along = |corners: [[f64; 2]; 4], axis: usize| [corners[0][axis], corners[2][axis]];
        let by_row = Spans::new((0..rows).map(|row| along(grid.box_corners(row, 0), 1)));
        let by_column =
            Spans::new((0..columns).map(|column| along(grid.box_corners(0, column), 0)));
        let cell = |&[lon, lat]: &[f64; 2]| {
            let mut turns = [0.0, 360.0, -360.0, 720.0, -720.0].into_iter();
            Some(
                by_row.holding(lat)? * columns
                    + turns.find_map(|turn| by_column.holding(lon + turn))?,
            )
        };
        Some(places.iter().map(cell).collect())
    }
}

/// The two ends of each row or column, with its number, from the lowest.
struct Spans(Vec<([f64; 2], usize)>);

impl Spans {
    /// Degrees that single precision cannot tell apart.
    const NEAR: f64 = 1e-4;

    fn new(ends: impl Iterator<Item = [f64; 2]>) -> Self {
        let mut spans: Vec<_> = ends.map(|[a, b]| [a.min(b), a.max(b)]).zip(0..).collect();
        spans.sort_by(|(a, _), (b, _)| a[0].total_cmp(&b[0]));
        Self(spans)
    }

    fn holding(&self, degrees: f64) -> Option<usize> {
        let after = self.0.partition_point(|([low, _], _)| *low <= degrees + Self::NEAR);
        let ([_, high], number) = self.0[after.checked_sub(1)?];
        (degrees <= high + Self::NEAR).then_some(number)
    }
}

impl Grid {
    fn box_corners(&self, row: usize, column: usize) -> [[f64; 2]; 4] {
        let [rows, columns] = self.shape;
        let down = spacings(row, rows, |i| self.latitude(i + 1) - self.latitude(i));
        let across =
            spacings(column, columns, |j| eastward(self.longitude(j), self.longitude(j + 1)));
        let half = |[before, after]: [f64; 2], toward: isize| {
            if toward < 0 { -0.5 * before } else { 0.5 * after }
        };
        CORNERS.map(|[toward_row, toward_column]| {
            let latitude = self.latitude(row) + half(down, toward_row);
            [self.longitude(column) + half(across, toward_column), latitude.clamp(-90.0, 90.0)]
        })
    }

    fn bent_corner(&self, row: isize, column: isize, [down, across]: [isize; 2]) -> [f64; 2] {
        // Each of the four cells adds the same terms in the same order, and so gets the same bits.
        let top = row + down.min(0);
        let left = column + across.min(0);
        let around = [[top, left], [top, left + 1], [top + 1, left], [top + 1, left + 1]];
        let mut corner: Vector3<f64> = around.iter().map(|&[i, j]| self.continued(i, j)).sum();
        if corner.x.is_nan() {
            let own = self.continued(row, column);
            let step = |down: isize, across: isize| {
                let forward = self.continued(row + down, column + across) - own;
                let backward = own - self.continued(row - down, column - across);
                [forward, backward].into_iter().find(|step| !step.x.is_nan()).unwrap_or_default()
            };
            corner = own + 0.5 * (step(down, 0) + step(0, across));
        }
        let [longitude, latitude] = off_sphere(corner);
        let [own, _] = self.at(row as usize, column as usize);
        [longitude + 360.0 * ((own - longitude) / 360.0).round(), latitude]
    }

    /// The point of a cell, with the grid continued for one step past its edges.
    fn continued(&self, row: isize, column: isize) -> Vector3<f64> {
        let [rows, columns] = self.shape.map(|len| len as isize);
        let inward = |index: isize, len: isize| isize::from(index < 0) - isize::from(index >= len);
        match (inward(row, rows), inward(column, columns)) {
            (0, 0) => on_sphere(self.at(row as usize, column as usize)),
            (0, step) if columns > 1 => {
                2.0 * self.continued(row, column + step) - self.continued(row, column + 2 * step)
            }
            (step @ (-1 | 1), _) if rows > 1 => {
                2.0 * self.continued(row + step, column) - self.continued(row + 2 * step, column)
            }
            _ => Vector3::repeat(f64::NAN),
        }
    }
}
