//! Gridded values turned from map after map to series after series, in memory or in one
//! temporary file.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::ops::Range;
use std::path::PathBuf;
use std::sync::Mutex;

use rayon::prelude::*;

use crate::error::{Result, content, system};
use crate::packed::{Number, Numbers, Unpacking, transpose};

/// Cells to a parallel task.
const CELLS: usize = 256;

/// A rectangle of cells, with its series in stretches of time.
pub(crate) struct Tile {
    pub(crate) rows: Range<usize>,
    pub(crate) columns: Range<usize>,
    segments: Vec<Segment>,
}

/// Some steps of each cell of a tile, cell after cell.
struct Segment {
    steps: Range<usize>,
    unpacking: Unpacking,
    offset: u64,
    /// Empty if they went to the file.
    numbers: Numbers,
}

pub(crate) struct Store {
    /// For each variable, its tiles in row-major order.
    tiles: Vec<Vec<Tile>>,
    /// For each variable, where each series lies among the cells, unless they are all, in order.
    orders: Vec<Option<Vec<usize>>>,
    columns: usize,
    steps: usize,
    /// For each step, whether any cell has a value.
    has_value: Vec<bool>,
    /// It has no name, so the system frees it however the program ends.
    file: Option<(Mutex<File>, PathBuf)>,
    written: u64,
}

impl Store {
    /// `spill` is the folder for the file and the bytes that it will take.
    pub(crate) fn new(columns: usize, steps: usize, spill: Option<(PathBuf, u64)>) -> Result<Self> {
        let open = |(folder, needed): (PathBuf, u64)| {
            let free = fs4::available_space(&folder).map_err(system(&folder))?;
            if free < needed {
                let problem = format!(
                    "the temporary file needs {} MB, and {} MB are free; choose another folder with --temp-dir",
                    needed >> 20,
                    free >> 20
                );
                return Err(content(folder.display(), problem));
            }
            let file = tempfile::tempfile_in(&folder).map_err(system(&folder))?;
            Ok((Mutex::new(file), folder))
        };
        Ok(Self {
            tiles: Vec::new(),
            orders: Vec::new(),
            columns,
            steps,
            has_value: vec![false; steps],
            file: spill.map(open).transpose()?,
            written: 0,
        })
    }

    pub(crate) fn has_value(&self) -> &[bool] {
        &self.has_value
    }

    pub(crate) fn start_variable(&mut self, order: Option<Vec<usize>>) {
        self.orders.push(order);
        self.tiles.push(Vec::new());
    }

    pub(crate) fn start_tile(&mut self, rows: Range<usize>, columns: Range<usize>) {
        self.tiles.last_mut().expect("a variable was started").push(Tile {
            rows,
            columns,
            segments: Vec::new(),
        });
    }

    /// Adds `steps` of the latest tile, from a map of it for each. `spare` may be kept between calls.
    pub(crate) fn push<T: Number>(
        &mut self,
        steps: Range<usize>,
        maps: &[&[T]],
        unpacking: &Unpacking,
        spare: &mut Vec<T>,
    ) -> Result<()> {
        for (has_value, map) in self.has_value[steps.clone()].iter_mut().zip(maps) {
            *has_value = *has_value || map.iter().any(|&number| !unpacking.value(number).is_nan());
        }
        let len = maps.len() * maps[0].len();
        if spare.len() != len {
            *spare = vec![T::zeroed(); len];
        }
        transpose(maps, spare);
        let kept = match &self.file {
            Some((file, folder)) => {
                lock(file).write_all(bytemuck::cast_slice(spare)).map_err(system(folder))?;
                Vec::new()
            }
            None => std::mem::take(spare),
        };
        let segment = Segment {
            steps,
            unpacking: unpacking.clone(),
            offset: self.written,
            numbers: T::wrap(kept),
        };
        self.written += (len * size_of::<T>()) as u64;
        let tile = self.tiles.last_mut().and_then(|tiles| tiles.last_mut());
        tile.expect("a tile was started").segments.push(segment);
        Ok(())
    }

    pub(crate) fn read(&self, series: Range<usize>, out: &mut [f64]) -> io::Result<()> {
        let stride = self.steps * self.tiles.len();
        out.par_chunks_mut(CELLS * stride).enumerate().try_for_each(|(i, out)| {
            let first = series.start + i * CELLS;
            for (variable, order) in self.orders.iter().enumerate() {
                let Some(order) = order else {
                    self.read_variable(variable, first, out)?;
                    continue;
                };
                let mut done = 0;
                for run in order[first..][..out.len() / stride].chunk_by(|a, b| a + 1 == *b) {
                    self.read_variable(variable, run[0], &mut out[done..][..run.len() * stride])?;
                    done += run.len() * stride;
                }
            }
            Ok(())
        })
    }

    fn read_variable(
        &self,
        variable: usize,
        mut cell: usize,
        mut out: &mut [f64],
    ) -> io::Result<()> {
        let tiles = &self.tiles[variable];
        let stride = self.steps * self.tiles.len();
        while !out.is_empty() {
            let (row, column) = (cell / self.columns, cell % self.columns);
            let is_before = |tile: &Tile| {
                tile.rows.end <= row || (tile.rows.start <= row && tile.columns.end <= column)
            };
            let tile = &tiles[tiles.partition_point(is_before)];
            let local = (row - tile.rows.start) * tile.columns.len() + column - tile.columns.start;
            let run = if tile.columns.len() == self.columns {
                tile.rows.len() * self.columns - local
            } else {
                tile.columns.end - column
            };
            let (part, rest) = out.split_at_mut((run * stride).min(out.len()));
            for segment in &tile.segments {
                let series = part
                    .chunks_mut(stride)
                    .map(|own| &mut own[variable * self.steps..][segment.steps.clone()]);
                match &segment.numbers {
                    Numbers::Short(held) => self.unpack(segment, held, local, series)?,
                    Numbers::Single(held) => self.unpack(segment, held, local, series)?,
                    Numbers::Double(held) => self.unpack(segment, held, local, series)?,
                }
            }
            cell += run;
            out = rest;
        }
        Ok(())
    }

    /// Fills the steps of some series from a segment, starting at a cell of its tile.
    fn unpack<'a, T: Number>(
        &self,
        segment: &Segment,
        held: &[T],
        first_cell: usize,
        series: impl ExactSizeIterator<Item = &'a mut [f64]>,
    ) -> io::Result<()> {
        let steps = segment.steps.len();
        let span = first_cell * steps..(first_cell + series.len()) * steps;
        let mut buffer = Vec::new();
        let numbers = match &self.file {
            None => &held[span],
            Some((file, _)) => {
                buffer.resize(span.len(), T::zeroed());
                let mut file = lock(file);
                file.seek(SeekFrom::Start(segment.offset + (span.start * size_of::<T>()) as u64))?;
                file.read_exact(bytemuck::cast_slice_mut(&mut buffer))?;
                &buffer
            }
        };
        pulp::Arch::new().dispatch(
            #[inline(always)]
            || {
                for (out, numbers) in series.zip(numbers.chunks(steps)) {
                    segment.unpacking.unpack(numbers, out);
                }
            },
        );
        Ok(())
    }
}

/// Every use seeks first or only appends, so a thread that panicked leaves nothing to mend.
fn lock(file: &Mutex<File>) -> std::sync::MutexGuard<'_, File> {
    file.lock().unwrap_or_else(std::sync::PoisonError::into_inner)
}
