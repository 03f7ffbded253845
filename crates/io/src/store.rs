//! Gridded values turned from map after map to series after series, in memory or in one
//! temporary file.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::ops::Range;
use std::path::PathBuf;
use std::sync::Mutex;

use rayon::prelude::*;

use crate::error::{Result, content, system};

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
    /// Bytes to a value: 4 where that loses nothing, else 8.
    width: usize,
    offset: u64,
    /// Empty if they went to the file.
    bytes: Vec<u8>,
}

pub(crate) struct Store {
    /// For each variable, its tiles in row-major order.
    tiles: Vec<Vec<Tile>>,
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

    pub(crate) fn start_variable(&mut self) {
        self.tiles.push(Vec::new());
    }

    pub(crate) fn start_tile(&mut self, rows: Range<usize>, columns: Range<usize>) {
        self.tiles.last_mut().expect("a variable was started").push(Tile {
            rows,
            columns,
            segments: Vec::new(),
        });
    }

    /// Adds `steps` of the latest tile. `maps` holds one map of the tile for each.
    pub(crate) fn push(
        &mut self,
        steps: Range<usize>,
        maps: &[f64],
        spare: &mut Vec<u8>,
    ) -> Result<()> {
        for (step, map) in steps.clone().zip(maps.chunks(maps.len() / steps.len())) {
            self.has_value[step] = self.has_value[step] || map.iter().any(|value| !value.is_nan());
        }
        let is_single = |chunk: &[f64]| {
            chunk.iter().fold(true, |all, &value| {
                all & ((f64::from(value as f32) == value) | value.is_nan())
            })
        };
        let width = if maps.par_chunks(4096).all(is_single) { 4 } else { 8 };
        spare.resize(maps.len() * width, 0);
        if width == 4 {
            transpose(maps, steps.len(), spare, |value| (value as f32).to_ne_bytes());
        } else {
            transpose(maps, steps.len(), spare, f64::to_ne_bytes);
        }
        let mut segment = Segment { steps, width, offset: self.written, bytes: Vec::new() };
        self.written += spare.len() as u64;
        match &self.file {
            Some((file, folder)) => lock(file).write_all(spare).map_err(system(folder))?,
            None => segment.bytes = std::mem::take(spare),
        }
        self.tiles
            .last_mut()
            .and_then(|tiles| tiles.last_mut())
            .expect("a tile was started")
            .segments
            .push(segment);
        Ok(())
    }

    pub(crate) fn read(&self, series: Range<usize>, out: &mut [f64]) -> io::Result<()> {
        let stride = self.steps * self.tiles.len();
        out.par_chunks_mut(CELLS * stride).enumerate().try_for_each(|(i, out)| {
            (0..self.tiles.len()).try_for_each(|variable| {
                self.read_variable(variable, series.start + i * CELLS, out)
            })
        })
    }

    fn read_variable(
        &self,
        variable: usize,
        mut cell: usize,
        mut out: &mut [f64],
    ) -> io::Result<()> {
        let (tiles, stride, mut buffer) =
            (&self.tiles[variable], self.steps * self.tiles.len(), Vec::new());
        while !out.is_empty() {
            let (row, column) = (cell / self.columns, cell % self.columns);
            let tile = &tiles[tiles.partition_point(|tile| {
                tile.rows.end <= row || (tile.rows.start <= row && tile.columns.end <= column)
            })];
            let local = (row - tile.rows.start) * tile.columns.len() + column - tile.columns.start;
            let run = if tile.columns.len() == self.columns {
                tile.rows.len() * self.columns - local
            } else {
                tile.columns.end - column
            };
            let (part, rest) = out.split_at_mut((run * stride).min(out.len()));
            for segment in &tile.segments {
                let size = segment.steps.len() * segment.width;
                let span = local * size..(local + part.len() / stride) * size;
                let bytes = match &self.file {
                    None => &segment.bytes[span],
                    Some((file, _)) => {
                        buffer.resize(span.len(), 0);
                        let mut file = lock(file);
                        file.seek(SeekFrom::Start(segment.offset + span.start as u64))?;
                        file.read_exact(&mut buffer)?;
                        &buffer
                    }
                };
                for (out, bytes) in part.chunks_mut(stride).zip(bytes.chunks(size)) {
                    let out = out[variable * self.steps..][segment.steps.clone()].iter_mut();
                    match segment.width {
                        4 => out
                            .zip(bytes.as_chunks().0)
                            .for_each(|(out, &bytes)| *out = f32::from_ne_bytes(bytes).into()),
                        _ => out
                            .zip(bytes.as_chunks().0)
                            .for_each(|(out, &bytes)| *out = f64::from_ne_bytes(bytes)),
                    }
                }
            }
            (cell, out) = (cell + run, rest);
        }
        Ok(())
    }
}

/// Every use seeks first or only appends, so a thread that panicked leaves nothing to mend.
fn lock(file: &Mutex<File>) -> std::sync::MutexGuard<'_, File> {
    file.lock().unwrap_or_else(std::sync::PoisonError::into_inner)
}

fn transpose<const N: usize>(
    maps: &[f64],
    steps: usize,
    out: &mut [u8],
    encode: impl Fn(f64) -> [u8; N] + Sync,
) {
    const STRIP: usize = 16;
    let cells = maps.len() / steps;
    out.as_chunks_mut::<N>().0.par_chunks_mut(STRIP * steps).enumerate().for_each(
        |(strip, out)| {
            for (step, map) in maps.chunks(cells).enumerate() {
                out.chunks_mut(steps)
                    .zip(&map[strip * STRIP..])
                    .for_each(|(series, &value)| series[step] = encode(value));
            }
        },
    );
}
