//! The stations around each station.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use rayon::prelude::*;

use super::Sites;
use super::sphere::on_sphere;
use crate::error::Result;

/// Thousands of stations at one place all touch one of them, and no walk needs them all.
const MOST_EDGES: usize = 64;

impl Sites {
    /// False for cells that stand for areas.
    #[doc(hidden)]
    pub fn are_stations(&self) -> bool {
        matches!(self.layout, super::Layout::Scattered { areas: None })
    }

    /// For each of some series, up to `count` others that lie near, as positions in that list. They
    /// are found by walking from neighbour to neighbour, the nearest first. A series without
    /// coordinates has none.
    pub(crate) fn nearby(&self, series: &[usize], count: usize) -> Result<Vec<Vec<usize>>> {
        let is_placed = |&row: &usize| self.first_unplaced([series[row]].into_iter()).is_none();
        let rows: Vec<usize> = (0..series.len()).filter(is_placed).collect();
        let placed: Vec<usize> = rows.iter().map(|&row| series[row]).collect();
        let mut touching = vec![Vec::new(); series.len()];
        if placed.len() > 1 {
            for [a, b] in self.neighbors(&placed)? {
                touching[rows[a]].push(rows[b]);
                touching[rows[b]].push(rows[a]);
            }
        }
        let places: Vec<_> = series.iter().map(|&own| on_sphere(self.coordinates[own])).collect();

        let around = |seen_from: &mut Vec<usize>, start: usize| {
            let mut found = Vec::with_capacity(count + 1);
            let mut frontier = BinaryHeap::from([Reverse((0, start))]);
            seen_from[start] = start;
            while let Some(Reverse((_, row))) = frontier.pop().filter(|_| found.len() <= count) {
                found.push(row);
                for &next in touching[row].iter().take(MOST_EDGES) {
                    if std::mem::replace(&mut seen_from[next], start) != start {
                        // A distance is never negative, so its bits sort as it does.
                        let distance = (places[next] - places[start]).norm_squared().to_bits();
                        frontier.push(Reverse((distance, next)));
                    }
                }
            }
            found.split_off(1)
        };
        let starts = (0..series.len()).into_par_iter().with_min_len(series.len() / 16 + 1);
        Ok(starts.map_init(|| vec![usize::MAX; series.len()], around).collect())
    }
}
