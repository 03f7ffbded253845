//! The boxes of a map that are read, and the cells that are kept of each.

use std::collections::BTreeMap;
use std::ops::Range;

use crate::grid_frame::bounds;

/// Rows and columns.
pub(super) type Area = [Range<usize>; 2];

pub(super) fn cells(area: &Area) -> usize {
    area[0].len() * area[1].len()
}

pub(super) fn spans(len: usize, step: usize) -> impl Iterator<Item = Range<usize>> {
    (0..len).step_by(step).map(move |start| start..len.min(start + step))
}

pub(super) struct Tile {
    pub(super) area: Area,
    /// The positions in the area of the cells that are kept, unless all are.
    pub(super) picks: Option<Vec<usize>>,
    /// Where those go in the store.
    pub(super) stored: Area,
}

impl Tile {
    /// The number of cells that are kept.
    pub(super) fn size(&self) -> usize {
        cells(&self.stored)
    }
}

pub(super) struct Tiling {
    pub(super) tiles: Vec<Tile>,
    /// Each chosen cell's place in the store, which is then one row, filled tile by tile.
    pub(super) order: Option<Vec<usize>>,
}

impl Tiling {
    /// Tiles of some `size` over a grid. Of a region, a tile without `chosen` cells is never read.
    pub(super) fn new(shape: [usize; 2], size: [usize; 2], chosen: Option<&[usize]>) -> Self {
        let mut tiles = Vec::new();
        let Some(chosen) = chosen else {
            for rows in spans(shape[0], size[0]) {
                for columns in spans(shape[1], size[1]) {
                    let area = [rows.clone(), columns];
                    tiles.push(Tile { stored: area.clone(), area, picks: None });
                }
            }
            return Self { tiles, order: None };
        };

        let mut by_tile: BTreeMap<[usize; 2], Vec<usize>> = BTreeMap::new();
        for (series, cell) in chosen.iter().enumerate() {
            let tile = [cell / shape[1] / size[0], cell % shape[1] / size[1]];
            by_tile.entry(tile).or_default().push(series);
        }
        let mut order = vec![0; chosen.len()];
        let mut filled = 0;
        for members in by_tile.into_values() {
            let own: Vec<usize> = members.iter().map(|&series| chosen[series]).collect();
            let [rows, columns] = bounds(&own, shape[1]);
            let in_area = |cell: &usize| {
                (cell / shape[1] - rows.start) * columns.len() + cell % shape[1] - columns.start
            };
            let picks = Some(own.iter().map(in_area).collect());
            let stored = filled..filled + members.len();
            for (&series, place) in members.iter().zip(stored.clone()) {
                order[series] = place;
            }
            filled = stored.end;
            tiles.push(Tile { area: [rows, columns], picks, stored: [0..1, stored] });
        }
        Self { tiles, order: Some(order) }
    }
}
