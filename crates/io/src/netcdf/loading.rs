//! Reading a variable into the store, in boxes that follow its chunks, so that each chunk is
//! decompressed once, or twice where a band of time ends inside it.

use std::ops::Range;

use rayon::prelude::*;

use super::file::File;
use super::marks::Marks;
use super::record::{Map, Part, Record};
use crate::binning::{Binning, combine};
use crate::error::{Result, content};
use crate::store::Store;

/// About this many values come from one read.
const SLAB: usize = 1 << 20;
/// About this many values are turned from maps into series at once.
const BAND: usize = 1 << 24;

pub(super) struct Loader<'a> {
    pub(super) record: &'a Record<'a>,
    pub(super) maps: &'a [Map],
    pub(super) binning: Binning,
    pub(super) bins: Range<i64>,
    pub(super) sum: bool,
    pub(super) marks: &'a Marks,
}

/// Rows and columns.
type Area = [Range<usize>; 2];

fn cells(area: &Area) -> usize {
    area[0].len() * area[1].len()
}

impl Part<'_> {
    /// Rows, columns and time steps of a read: one chunk, grown along the dimensions that are
    /// fastest in the file until it is large enough.
    fn slab_shape(&self) -> ([usize; 2], usize) {
        let sizes: Vec<usize> =
            self.variable.shape().iter().map(|&size| (size as usize).max(1)).collect();
        let is_read = |i: usize| i == self.layout.time || self.layout.space.contains(&Some(i));
        let mut shape: Vec<usize> = (0..sizes.len())
            .map(|i| if is_read(i) { self.chunks[i].min(sizes[i]) } else { 1 })
            .collect();
        for i in (0..sizes.len()).rev().filter(|&i| is_read(i)) {
            let times =
                (SLAB / shape.iter().fold(1_usize, |all, &size| all.saturating_mul(size))).max(1);
            shape[i] = (shape[i] * times).min(sizes[i]);
        }
        (
            self.layout.space.map(|dimension| dimension.map_or(1, |i| shape[i])),
            shape[self.layout.time],
        )
    }

    /// The maps at some indices of time, one after another and each row after row.
    fn read(&self, file: &File<'_>, area: &Area, times: Range<usize>) -> Result<Vec<f64>> {
        let mut ranges: Vec<Range<usize>> =
            self.layout.levels.iter().map(|&level| level..level + 1).collect();
        ranges[self.layout.time] = times.clone();
        self.layout.space.iter().zip(area).for_each(|(dimension, range)| {
            dimension.iter().for_each(|&i| ranges[i] = range.clone())
        });
        let values = file.slab(&self.variable, &ranges)?;
        let stride = |dimension: Option<usize>| {
            dimension.map_or(0, |i| ranges[i + 1..].iter().map(Range::len).product())
        };
        let (later, [down, across]) =
            (stride(Some(self.layout.time)), self.layout.space.map(stride));
        let order = [Some(self.layout.time), self.layout.space[0], self.layout.space[1]];
        let values = if order.into_iter().flatten().is_sorted() {
            values
        } else {
            let starts = (0..times.len())
                .flat_map(|t| (0..area[0].len()).map(move |row| t * later + row * down));
            starts
                .flat_map(|start| (0..area[1].len()).map(move |column| start + column * across))
                .map(|at| values[at])
                .collect()
        };
        if values.iter().fold(false, |any, value| any | value.is_infinite()) {
            let at = values.iter().take_while(|value| !value.is_infinite()).count();
            let (cell, moment) = (at % cells(area), self.moments[times.start + at / cells(area)]);
            let (row, column) =
                (area[0].start + cell / area[1].len(), area[1].start + cell % area[1].len());
            let problem = format!(
                "the value at {moment}, row {row}, column {column} is infinite; mark it with the fill value"
            );
            return Err(content(file.place(&self.variable), problem));
        }
        Ok(values)
    }
}

impl Loader<'_> {
    /// Calls `progress` with the share that is done.
    pub(super) fn load(
        &self,
        shape: [usize; 2],
        store: &mut Store,
        progress: &dyn Fn(f64) -> Result<()>,
    ) -> Result<()> {
        let (tile, times) = self.record.parts[0].slab_shape();
        let spans = |axis: usize| {
            (0..shape[axis])
                .step_by(tile[axis])
                .map(move |start| start..shape[axis].min(start + tile[axis]))
        };
        let steps = (self.bins.end - self.bins.start) as usize;
        let per_read = (times * steps).div_ceil(self.maps.len().max(1)).clamp(1, times);
        let band = ((BAND / (tile[0] * tile[1] * per_read)).max(1) * per_read).min(steps);
        let (mut totals, mut spare, mut done) = (Vec::new(), Vec::new(), 0);
        store.start_variable();
        for area in spans(0).flat_map(|rows| spans(1).map(move |columns| [rows.clone(), columns])) {
            store.start_tile(area[0].clone(), area[1].clone());
            for start in (0..steps).step_by(band) {
                let band = start..steps.min(start + band);
                self.gather(
                    &area,
                    self.bins.start + band.start as i64..self.bins.start + band.end as i64,
                    times,
                    &mut totals,
                )?;
                store.push(band, &totals, &mut spare)?;
                done += totals.len();
                progress(done as f64 / (steps * shape[0] * shape[1]) as f64)?;
            }
        }
        Ok(())
    }

    /// Fills `totals` with a map of the area for each of `bins`.
    fn gather(
        &self,
        area: &Area,
        bins: Range<i64>,
        times: usize,
        totals: &mut Vec<f64>,
    ) -> Result<()> {
        let maps = &self.maps[self.maps.partition_point(|map| map.bin < bins.start)
            ..self.maps.partition_point(|map| map.bin < bins.end)];
        let (size, count) = (cells(area), (bins.end - bins.start) as usize);
        let plain =
            !self.binning.changes(self.record.cadence) && maps.iter().all(|map| map.share == 1.0);
        totals.resize(size * count, 0.0);
        if !plain || maps.len() < count {
            totals.fill(if plain { f64::NAN } else { 0.0 });
        }
        let mut counts = vec![0.0_f32; if plain { 0 } else { totals.len() }];
        for in_file in maps.chunk_by(|a, b| a.part == b.part) {
            let part = &self.record.parts[in_file[0].part];
            let file = File::open(part.path)?;
            let runs: Vec<&[Map]> =
                in_file.chunk_by(|a, b| a.index / times == b.index / times).collect();
            for runs in runs.chunks(rayon::current_num_threads()) {
                let first = |run: &[Map]| run.iter().map(|map| map.index).min().unwrap_or(0);
                let read = |run: &&[Map]| {
                    let mut slab = part.read(
                        &file,
                        area,
                        first(run)..run.iter().map(|map| map.index + 1).max().unwrap_or(0),
                    )?;
                    self.marks.blank(&mut slab);
                    Ok(slab)
                };
                for (run, slab) in
                    runs.iter().zip(runs.par_iter().map(read).collect::<Vec<Result<_>>>())
                {
                    let (slab, first) = (slab?, first(run));
                    for map in *run {
                        let (values, at) = (
                            &slab[(map.index - first) * size..][..size],
                            (map.bin - bins.start) as usize * size,
                        );
                        if plain {
                            totals[at..at + size].copy_from_slice(values);
                        } else {
                            add(values, map.share, &mut totals[at..], &mut counts[at..]);
                        }
                    }
                }
            }
        }
        for ((totals, counts), bin) in totals.chunks_mut(size).zip(counts.chunks(size)).zip(bins) {
            let needed = if self.binning.changes(self.record.cadence) {
                self.binning.needed(bin, self.record.cadence, self.sum)
            } else {
                0.01
            };
            let sum = self.sum && self.binning.changes(self.record.cadence);
            totals
                .iter_mut()
                .zip(counts)
                .for_each(|(total, &count)| *total = combine(*total, count.into(), needed, sum));
        }
        Ok(())
    }
}

fn add(values: &[f64], share: f64, totals: &mut [f64], counts: &mut [f32]) {
    for ((value, total), count) in values.iter().zip(totals).zip(counts) {
        *total += if value.is_nan() { 0.0 } else { share * value };
        *count += if value.is_nan() { 0.0 } else { share as f32 };
    }
}
