//! Reading a variable into the store, tile by tile and band of time by band.

use std::collections::BTreeMap;
use std::ops::Range;

use isoclime::features::Variable;
use netcdf_reader::NcType;
use rayon::prelude::*;

use super::file::{File, Stored};
use super::record::{Map, Part, Record};
use super::slabs::{STRIP, Slab};
use super::tiles::{Tile, Tiling, cells, spans};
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
    /// By the number of the file.
    levels: BTreeMap<usize, Level>,
}

impl Findings {
    fn merge(&mut self, other: Self) {
        self.marks.include(&other.marks);
        self.marked += other.marked;
        for (part, level) in other.levels {
            self.levels.entry(part).or_default().merge(&level);
        }
    }
}

enum Loaded<T> {
    /// One for each run of the band.
    Packed(Vec<Slab<T>>),
    /// A map for each step.
    Combined(Vec<f64>),
}

/// Some steps of one tile.
struct Band<'a> {
    tile: &'a Tile,
    steps: Range<usize>,
    bins: Range<i64>,
    maps: &'a [Map],
    maps_to_a_read: usize,
}

impl<'a> Band<'a> {
    /// The maps that one read brings.
    fn runs(&self) -> impl Iterator<Item = &'a [Map]> {
        let read_of = |map: &Map| (map.step.part, map.step.index / self.maps_to_a_read);
        self.maps.chunk_by(move |a, b| read_of(a) == read_of(b))
    }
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
        chosen: Option<&[usize]>,
        bins: &Range<i64>,
        store: &mut Store,
        progress: &dyn Fn(f64) -> Result<()>,
    ) -> Result<Option<String>> {
        let Tiling { tiles, order } =
            Tiling::new(shape, self.record.parts[0].slab_shape().0, chosen);
        let bands = self.bands(&tiles, bins);
        store.start_variable(order);
        let findings = match self.number_type() {
            NcType::Short => self.load_as::<i16>(&bands, store, progress),
            NcType::Float => self.load_as::<f32>(&bands, store, progress),
            _ => self.load_as::<f64>(&bands, store, progress),
        }?;
        let in_file =
            |(part, level): (usize, Level)| (self.record.parts[part].file.as_str(), level);
        require_no_jump(&self.variable.name, findings.levels.into_iter().map(in_file).collect())?;
        Ok(findings.marks.note(&self.variable.name, findings.marked))
    }

    fn load_as<T: Stored>(
        &self,
        bands: &[Band<'_>],
        store: &mut Store,
        progress: &dyn Fn(f64) -> Result<()>,
    ) -> Result<Findings> {
        let at_once = (LONG_BAND / (bands[0].steps.len() * cells(&bands[0].tile.area)))
            .clamp(1, rayon::current_num_threads());
        let stays_packed = self.stays_packed();
        let load = |band: &Band<'_>| {
            let mut findings = Findings::default();
            let loaded = if stays_packed {
                let mut slabs = Vec::new();
                self.read_band::<T>(band, usize::MAX, &mut findings, |_, slab| slabs.push(slab))?;
                Loaded::Packed(slabs)
            } else {
                Loaded::Combined(self.combine::<T>(band, &mut findings)?)
            };
            Ok((loaded, findings))
        };

        let unpacking = &self.record.parts[0].unpacking;
        let mut all = Findings::default();
        let mut spare_numbers = Vec::new();
        let mut spare_values = Vec::new();
        for (done, batch) in bands.chunks(at_once).enumerate() {
            let results: Vec<Result<_>> = batch.par_iter().map(load).collect();
            for (band, result) in batch.iter().zip(results) {
                let (loaded, findings) = result?;
                all.merge(findings);
                if band.steps.start == 0 {
                    store.start_tile(band.tile.stored[0].clone(), band.tile.stored[1].clone());
                }
                let size = band.tile.size();
                match loaded {
                    Loaded::Packed(slabs) => {
                        let gaps = vec![
                            unpacking.gap();
                            if band.maps.len() < band.steps.len() { size } else { 0 }
                        ];
                        let mut maps = vec![&gaps[..]; band.steps.len()];
                        for (run, slab) in band.runs().zip(&slabs) {
                            for map in run {
                                maps[(map.bin - band.bins.start) as usize] = slab.map(map, size);
                            }
                        }
                        store.push(band.steps.clone(), &maps, unpacking, &mut spare_numbers)?;
                    }
                    Loaded::Combined(totals) => {
                        let maps: Vec<&[f64]> = totals.chunks(size).collect();
                        store.push(
                            band.steps.clone(),
                            &maps,
                            &Unpacking::NONE,
                            &mut spare_values,
                        )?;
                    }
                }
            }
            progress((done * at_once + batch.len()) as f64 / bands.len() as f64)?;
        }
        Ok(all)
    }

    /// Those of each tile in turn. A band is a whole number of reads.
    fn bands<'b>(&'b self, tiles: &'b [Tile], bins: &Range<i64>) -> Vec<Band<'b>> {
        let (tile, maps_to_a_read) = self.record.parts[0].slab_shape();
        let steps = (bins.end - bins.start) as usize;
        let steps_to_a_read =
            (maps_to_a_read * steps).div_ceil(self.maps.len().max(1)).clamp(1, maps_to_a_read);
        let size = tile[0] * tile[1];
        let wanted = (BAND / size).max(FEW_STEPS.min(LONG_BAND / size));
        let steps_to_a_band = (wanted / steps_to_a_read).max(1) * steps_to_a_read;

        let position = |bin: i64| self.maps.partition_point(|map| map.bin < bin);
        let mut bands = Vec::new();
        for tile in tiles {
            for steps in spans(steps, steps_to_a_band) {
                let bins = bins.start + steps.start as i64..bins.start + steps.end as i64;
                let maps = &self.maps[position(bins.start)..position(bins.end)];
                bands.push(Band { tile, steps, bins, maps, maps_to_a_read });
            }
        }
        bands
    }

    /// The means or sums of a band, a map for each step.
    fn combine<T: Stored>(&self, band: &Band<'_>, findings: &mut Findings) -> Result<Vec<f64>> {
        let size = band.tile.size();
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
        let size = band.tile.size();
        let runs: Vec<&[Map]> = band.runs().collect();
        for runs in runs.chunk_by(|a, b| a[0].step.part == b[0].step.part) {
            let part = &self.record.parts[runs[0][0].step.part];
            let file = self.first_file.or_open(part.path)?;
            let read = |run: &&[Map]| {
                let indices = || run.iter().map(|map| map.step.index);
                let times = indices().min().unwrap_or(0)..indices().max().unwrap_or(0) + 1;
                part.read::<T>(&file, band.tile, times, &self.named_marks)
            };
            for runs in runs.chunks(at_once) {
                for (&run, slab) in runs.iter().zip(runs.par_iter().map(read).collect::<Vec<_>>()) {
                    let slab = slab?;
                    findings.marked += slab.marked;
                    findings.marks.include(&slab.marks);
                    for map in run.iter().filter(|_| self.record.parts.len() > 1) {
                        let sample = slab.map(map, size).iter().step_by(size / LEVEL_SAMPLE + 1);
                        findings
                            .levels
                            .entry(map.step.part)
                            .or_default()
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
