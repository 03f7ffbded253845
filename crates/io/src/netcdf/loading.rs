//! Reading a variable into the store, tile by tile and band of time by band.

use std::ops::Range;

use isoclime::features::Variable;
use rayon::prelude::*;

use super::file::File;
use super::record::{Map, Part, Record};
use super::slabs::{Area, cells};
use crate::combining::Combining;
use crate::error::Result;
use crate::joining::{Level, require_no_jump};
use crate::marks::Marks;
use crate::store::Store;

/// About this many values are turned from maps into series at once.
const BAND: usize = 1 << 24;
/// About this many values of each map show the level of its file.
const LEVEL_SAMPLE: usize = 64;

pub(super) struct Loader<'a> {
    pub(super) first_file: &'a File<'a>,
    pub(super) record: &'a Record<'a>,
    pub(super) variable: Variable,
    pub(super) maps: Vec<Map>,
    pub(super) how: Combining,
    pub(super) named_marks: Marks,
}

/// What is learnt about a variable as its values go by.
#[derive(Default)]
struct Findings {
    marks: Marks,
    marked: usize,
    /// One for each file.
    levels: Vec<Level>,
}

/// Maps that follow each other in a file.
struct Slab {
    first_index: usize,
    values: Vec<f64>,
    marks: Marks,
    marked: usize,
}

impl Loader<'_> {
    /// Calls `progress` with the share that is done. Gives a note on any marks for missing values.
    pub(super) fn load(
        &self,
        shape: [usize; 2],
        bins: &Range<i64>,
        store: &mut Store,
        progress: &dyn Fn(f64) -> Result<()>,
    ) -> Result<Option<String>> {
        let parts = &self.record.parts;
        let (tile, maps_to_a_read) = parts[0].slab_shape();
        let spans = |axis: usize| {
            (0..shape[axis])
                .step_by(tile[axis])
                .map(move |start| start..shape[axis].min(start + tile[axis]))
        };
        let steps = (bins.end - bins.start) as usize;
        let steps_to_a_read =
            (maps_to_a_read * steps).div_ceil(self.maps.len().max(1)).clamp(1, maps_to_a_read);
        let reads_to_a_band = (BAND / (tile[0] * tile[1] * steps_to_a_read)).max(1);
        let band = (reads_to_a_band * steps_to_a_read).min(steps);

        let mut findings =
            Findings { levels: vec![Level::default(); parts.len()], ..Findings::default() };
        let mut totals = Vec::new();
        let mut spare = Vec::new();
        let mut done = 0;
        store.start_variable();
        for area in spans(0).flat_map(|rows| spans(1).map(move |columns| [rows.clone(), columns])) {
            store.start_tile(area[0].clone(), area[1].clone());
            for start in (0..steps).step_by(band) {
                let band = start..steps.min(start + band);
                let own_bins = bins.start + band.start as i64..bins.start + band.end as i64;
                self.gather(&area, own_bins, maps_to_a_read, &mut totals, &mut findings)?;
                store.push(band, &totals, &mut spare)?;
                done += totals.len();
                progress(done as f64 / (steps * shape[0] * shape[1]) as f64)?;
            }
        }
        let files = parts.iter().map(|part| part.file.as_str());
        require_no_jump(&self.variable.name, files.zip(findings.levels).collect())?;
        Ok(findings.marks.note(&self.variable.name, findings.marked))
    }

    /// Fills `totals` with a map of the area for each of `bins`.
    fn gather(
        &self,
        area: &Area,
        bins: Range<i64>,
        maps_to_a_read: usize,
        totals: &mut Vec<f64>,
        findings: &mut Findings,
    ) -> Result<()> {
        let position = |bin: i64| self.maps.partition_point(|map| map.bin < bin);
        let maps = &self.maps[position(bins.start)..position(bins.end)];
        let size = cells(area);
        let count = (bins.end - bins.start) as usize;
        let is_plain = self.how.is_plain() && maps.iter().all(|map| map.share == 1.0);
        totals.resize(size * count, 0.0);
        if !is_plain || maps.len() < count {
            totals.fill(if is_plain { f64::NAN } else { 0.0 });
        }
        let mut counts = vec![0.0_f32; if is_plain { 0 } else { totals.len() }];

        for in_file in maps.chunk_by(|a, b| a.step.part == b.step.part) {
            let part = &self.record.parts[in_file[0].step.part];
            let file = self.first_file.or_open(part.path)?;
            let in_one_read =
                |a: &Map, b: &Map| a.step.index / maps_to_a_read == b.step.index / maps_to_a_read;
            let runs: Vec<&[Map]> = in_file.chunk_by(in_one_read).collect();
            for runs in runs.chunks(rayon::current_num_threads()) {
                let slabs: Vec<Result<Slab>> =
                    runs.par_iter().map(|run| self.read(part, &file, area, run)).collect();
                for (run, slab) in runs.iter().zip(slabs) {
                    let slab = slab?;
                    findings.marked += slab.marked;
                    findings.marks.include(&slab.marks);
                    for map in *run {
                        let values =
                            &slab.values[(map.step.index - slab.first_index) * size..][..size];
                        let sample = values.iter().step_by(size / LEVEL_SAMPLE + 1).copied();
                        findings.levels[map.step.part].add(map.step.moment, sample);
                        let at = (map.bin - bins.start) as usize * size;
                        if is_plain {
                            totals[at..at + size].copy_from_slice(values);
                        } else {
                            self.add(map, values, &mut totals[at..], &mut counts[at..]);
                        }
                    }
                }
            }
        }

        for ((totals, counts), bin) in totals.chunks_mut(size).zip(counts.chunks(size)).zip(bins) {
            let needed = self.how.needed(bin);
            for (total, &count) in totals.iter_mut().zip(counts) {
                *total = self.how.finish(*total, count.into(), needed);
            }
        }
        Ok(())
    }

    fn read(&self, part: &Part<'_>, file: &File<'_>, area: &Area, run: &[Map]) -> Result<Slab> {
        let indices = || run.iter().map(|map| map.step.index);
        let first_index = indices().min().unwrap_or(0);
        let mut values = part.read(file, area, first_index..indices().max().unwrap_or(0) + 1)?;
        let mut marks = Marks::of(&values);
        marks.include(&self.named_marks);
        let marked = marks.blank(&mut values);
        Ok(Slab { first_index, values, marks, marked })
    }

    fn add(&self, map: &Map, values: &[f64], totals: &mut [f64], counts: &mut [f32]) {
        let factor = map.share * self.how.factor(map.step.moment);
        for ((value, total), count) in values.iter().zip(totals).zip(counts) {
            *total += if value.is_nan() { 0.0 } else { factor * value };
            *count += if value.is_nan() { 0.0 } else { map.share as f32 };
        }
    }
}
