//! Reading a variable into the store, tile by tile and band of time by band.

use std::ops::Range;

use isoclime::features::Variable;
use netcdf_reader::NcType;
use rayon::prelude::*;

use super::file::{File, Stored};
use super::record::{Map, Part, Record};
use super::slabs::{Area, STRIP, Slab, cells};
use crate::combining::Combining;
use crate::error::Result;
use crate::joining::{Level, require_no_jump};
use crate::marks::Marks;
use crate::packed::Unpacking;
use crate::store::Store;

/// About this many values are turned from maps into series at once; more where a map is so large
/// that a band would be too few steps to read back quickly.
const BAND: usize = 1 << 22;
const LONG_BAND: usize = 1 << 24;
const FEW_STEPS: usize = 64;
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

/// Some steps of one tile.
struct Band<'a> {
    area: &'a Area,
    bins: Range<i64>,
    maps: &'a [Map],
    maps_to_a_read: usize,
}

impl Loader<'_> {
    /// The type that holds the numbers of all files.
    fn number_type(&self) -> NcType {
        let all = |holds: fn(&Part<'_>) -> bool| self.record.parts.iter().all(holds);
        let is_short = |part: &Part<'_>| {
            let can_mark_gaps = part.unpacking.value(part.unpacking.gap::<i16>()).is_nan();
            part.variable.dtype == NcType::Short
                && part.variable.attribute("_Unsigned").is_none()
                && can_mark_gaps
        };
        match (all(is_short), all(|part| part.variable.dtype == NcType::Float)) {
            (true, _) => NcType::Short,
            (_, true) => NcType::Float,
            _ => NcType::Double,
        }
    }

    /// Whether the numbers go to the store as the files have them.
    fn stays_packed(&self) -> bool {
        let parts = &self.record.parts;
        self.how.is_plain()
            && self.maps.iter().all(|map| map.share == 1.0)
            && parts.iter().all(|part| part.unpacking == parts[0].unpacking)
    }

    pub(super) fn bytes_to_a_value(&self) -> u64 {
        match self.number_type() {
            NcType::Short if self.stays_packed() => 2,
            NcType::Float if self.stays_packed() => 4,
            _ => 8,
        }
    }

    /// Calls `progress` with the share that is done. Gives a note on any marks for missing values.
    pub(super) fn load(
        &self,
        shape: [usize; 2],
        bins: &Range<i64>,
        store: &mut Store,
        progress: &dyn Fn(f64) -> Result<()>,
    ) -> Result<Option<String>> {
        let findings = match self.number_type() {
            NcType::Short => self.load_as::<i16>(shape, bins, store, progress),
            NcType::Float => self.load_as::<f32>(shape, bins, store, progress),
            _ => self.load_as::<f64>(shape, bins, store, progress),
        }?;
        let files = self.record.parts.iter().map(|part| part.file.as_str());
        require_no_jump(&self.variable.name, files.zip(findings.levels).collect())?;
        Ok(findings.marks.note(&self.variable.name, findings.marked))
    }

    fn load_as<T: Stored>(
        &self,
        shape: [usize; 2],
        bins: &Range<i64>,
        store: &mut Store,
        progress: &dyn Fn(f64) -> Result<()>,
    ) -> Result<Findings> {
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
        let size = tile[0] * tile[1];
        let wanted = (BAND / size).max(FEW_STEPS.min(LONG_BAND / size));
        let reads = (wanted / steps_to_a_read).max(1).next_multiple_of(2);
        let steps_to_a_band = (reads * steps_to_a_read).min(steps);

        let stays_packed = self.stays_packed();
        let mut findings =
            Findings { levels: vec![Level::default(); parts.len()], ..Findings::default() };
        let mut spare_numbers = Vec::new();
        let mut spare_values = Vec::new();
        let mut done = 0;
        store.start_variable();
        for area in spans(0).flat_map(|rows| spans(1).map(move |columns| [rows.clone(), columns])) {
            store.start_tile(area[0].clone(), area[1].clone());
            for start in (0..steps).step_by(steps_to_a_band) {
                let own_steps = start..steps.min(start + steps_to_a_band);
                let bins = bins.start + own_steps.start as i64..bins.start + own_steps.end as i64;
                let position = |bin: i64| self.maps.partition_point(|map| map.bin < bin);
                let maps = &self.maps[position(bins.start)..position(bins.end)];
                let band = Band { area: &area, bins, maps, maps_to_a_read };
                done += own_steps.len() * cells(&area);
                if stays_packed {
                    self.copy::<T>(&band, &mut findings, |maps| {
                        store.push(own_steps, maps, &parts[0].unpacking, &mut spare_numbers)
                    })?;
                } else {
                    let totals = self.combine::<T>(&band, &mut findings)?;
                    let maps: Vec<&[f64]> = totals.chunks(cells(&area)).collect();
                    store.push(own_steps, &maps, &Unpacking::NONE, &mut spare_values)?;
                }
                progress(done as f64 / (steps * shape[0] * shape[1]) as f64)?;
            }
        }
        Ok(findings)
    }

    /// Hands over a map for each step of a band.
    fn copy<T: Stored>(
        &self,
        band: &Band<'_>,
        findings: &mut Findings,
        take: impl FnOnce(&[&[T]]) -> Result<()>,
    ) -> Result<()> {
        let mut slabs = Vec::new();
        self.read_band::<T>(band, usize::MAX, findings, |run, slab| slabs.push((run, slab)))?;
        let size = cells(band.area);
        let count = (band.bins.end - band.bins.start) as usize;
        let gaps = vec![
            self.record.parts[0].unpacking.gap();
            if band.maps.len() < count { size } else { 0 }
        ];
        let mut maps = vec![&gaps[..]; count];
        for (run, slab) in &slabs {
            for map in *run {
                maps[(map.bin - band.bins.start) as usize] = slab.map(map, size);
            }
        }
        take(&maps)
    }

    /// The means or sums of a band, a map for each step.
    fn combine<T: Stored>(&self, band: &Band<'_>, findings: &mut Findings) -> Result<Vec<f64>> {
        let size = cells(band.area);
        let mut totals = vec![0.0; size * (band.bins.end - band.bins.start) as usize];
        let mut counts = vec![0.0_f32; totals.len()];
        self.read_band::<T>(band, rayon::current_num_threads(), findings, |run, slab| {
            for map in run {
                let at = (map.bin - band.bins.start) as usize * size;
                self.add(map, slab.map(map, size), &mut totals[at..], &mut counts[at..]);
            }
        })?;
        for ((totals, counts), bin) in
            totals.chunks_mut(size).zip(counts.chunks(size)).zip(band.bins.clone())
        {
            let needed = self.how.needed(bin);
            for (total, &count) in totals.iter_mut().zip(counts) {
                *total = self.how.finish(*total, count.into(), needed);
            }
        }
        Ok(totals)
    }

    fn add<T: Stored>(&self, map: &Map, numbers: &[T], totals: &mut [f64], counts: &mut [f32]) {
        let unpacking = &self.record.parts[map.step.part].unpacking;
        let factor = map.share * self.how.factor(map.step.moment);
        let mut values = [0.0; STRIP];
        let strips =
            numbers.chunks(STRIP).zip(totals.chunks_mut(STRIP)).zip(counts.chunks_mut(STRIP));
        pulp::Arch::new().dispatch(
            #[inline(always)]
            || {
                for ((numbers, totals), counts) in strips {
                    unpacking.unpack(numbers, &mut values);
                    for ((value, total), count) in
                        values[..numbers.len()].iter().zip(totals).zip(counts)
                    {
                        *total += if value.is_nan() { 0.0 } else { factor * value };
                        *count += if value.is_nan() { 0.0 } else { map.share as f32 };
                    }
                }
            },
        );
    }

    /// Reads `at_once` slabs in parallel, and hands each over in order with the maps that it holds.
    fn read_band<'m, T: Stored>(
        &self,
        band: &Band<'m>,
        at_once: usize,
        findings: &mut Findings,
        mut take: impl FnMut(&'m [Map], Slab<T>),
    ) -> Result<()> {
        let size = cells(band.area);
        for in_file in band.maps.chunk_by(|a, b| a.step.part == b.step.part) {
            let part = &self.record.parts[in_file[0].step.part];
            let file = self.first_file.or_open(part.path)?;
            let read = |run: &&[Map]| {
                let indices = || run.iter().map(|map| map.step.index);
                let times = indices().min().unwrap_or(0)..indices().max().unwrap_or(0) + 1;
                part.read::<T>(&file, band.area, times, &self.named_marks)
            };
            let read_of = |map: &Map| map.step.index / band.maps_to_a_read;
            let runs: Vec<&[Map]> = in_file.chunk_by(|a, b| read_of(a) == read_of(b)).collect();
            for runs in runs.chunks(at_once) {
                for (&run, slab) in runs.iter().zip(runs.par_iter().map(read).collect::<Vec<_>>()) {
                    let slab = slab?;
                    findings.marked += slab.marked;
                    findings.marks.include(&slab.marks);
                    for map in run.iter().filter(|_| self.record.parts.len() > 1) {
                        let sample = slab.map(map, size).iter().step_by(size / LEVEL_SAMPLE + 1);
                        findings.levels[map.step.part]
                            .add(map.step.moment, sample.map(|&own| part.unpacking.value(own)));
                    }
                    take(run, slab);
                }
            }
        }
        Ok(())
    }
}

impl<T> Slab<T> {
    fn map(&self, map: &Map, size: usize) -> &[T] {
        &self.numbers[(map.step.index - self.first_index) * size..][..size]
    }
}
