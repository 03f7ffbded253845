//! Where the units of a map lie, and how strongly they pull on each other.

use crate::lanes::Lanes;

/// How the units of a [`Som`](super::Som) are arranged. Neighbours are 1 apart.
///
/// ```
/// use isoclime_cluster::{Lattice, Points, Som};
///
/// let points = Points::from_vec((0..100).map(f64::from).collect(), 1)?;
/// let map = Som::new(2, 2).lattice(Lattice::Hexagonal).fit(&points)?;
/// assert_eq!(map.positions()[2], [0.5, 0.75_f64.sqrt()]);
/// # Ok::<(), isoclime_cluster::ClusterError>(())
/// ```
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(rename_all = "snake_case"))]
#[non_exhaustive]
pub enum Lattice {
    /// A square grid. For the topographic error, diagonal units count as neighbours too.
    #[default]
    Rectangular,
    /// Odd rows are shifted by half a unit, so that each unit has six neighbours.
    Hexagonal,
}

#[derive(Debug, Clone, Copy)]
pub(crate) struct Map {
    pub(crate) width: usize,
    pub(crate) height: usize,
    pub(crate) lattice: Lattice,
}

/// A Gaussian neighbourhood. It is a factor across times a factor down, so it needs a table for
/// each column and each row of the map, not one for each unit.
pub(super) struct Neighborhood {
    map: Map,
    across: Vec<Vec<Lanes>>,
    down: Vec<Vec<Lanes>>,
}

impl Map {
    pub(crate) fn len(self) -> usize {
        self.width.saturating_mul(self.height)
    }

    /// A unit's column, counted in half units, and its row.
    fn cell(self, unit: usize) -> (usize, usize) {
        let row = unit / self.width;
        (
            2 * (unit % self.width) + if self.lattice == Lattice::Hexagonal { row % 2 } else { 0 },
            row,
        )
    }

    fn row_spacing(self) -> f64 {
        if self.lattice == Lattice::Hexagonal { 0.75_f64.sqrt() } else { 1.0 }
    }

    pub(super) fn position(self, unit: usize) -> [f64; 2] {
        let (halves, row) = self.cell(unit);
        [0.5 * halves as f64, self.row_spacing() * row as f64]
    }

    pub(super) fn are_adjacent(self, a: usize, b: usize) -> bool {
        let (a, b) = (self.cell(a), self.cell(b));
        a.0.abs_diff(b.0) <= 2 && a.1.abs_diff(b.1) <= 1
    }

    pub(super) fn neighborhood(self, radius: f64) -> Neighborhood {
        let cells: Vec<(usize, usize)> = (0..self.len()).map(|unit| self.cell(unit)).collect();
        let tables = |count: usize, spacing: f64, coordinate: fn(&(usize, usize)) -> usize| {
            // Cutting the tails off keeps subnormal numbers, which are slow, out of the sums.
            let bell = |steps: usize| {
                Some((-0.5 * (steps as f64 * spacing / radius).powi(2)).exp())
                    .filter(|pull| *pull > 1e-60)
            };
            let bell: Vec<f64> = (0..count).map(|steps| bell(steps).unwrap_or(0.0)).collect();
            let table = |from: usize| {
                Lanes::pack(cells.iter().map(|cell| bell[coordinate(cell).abs_diff(from)]), 0.0)
            };
            (0..count).map(table).collect()
        };
        let across = tables(2 * self.width, 0.5, |cell| cell.0);
        Neighborhood {
            map: self,
            across,
            down: tables(self.height, self.row_spacing(), |cell| cell.1),
        }
    }
}

impl Neighborhood {
    /// Two factors for every unit, whose product is the pull of `unit` on it.
    #[inline(always)]
    pub(super) fn around(&self, unit: usize) -> impl Iterator<Item = (&Lanes, &Lanes)> {
        let (halves, row) = self.map.cell(unit);
        self.across[halves].iter().zip(&self.down[row])
    }
}
