//! Reading boxes of a variable that follow its chunks, so that each chunk is decompressed once, or
//! twice where a band of time ends inside it.

use std::ops::Range;

use rayon::prelude::*;

use super::file::{File, Stored};
use super::record::Part;
use super::tiles::{Area, Tile, cells};
use crate::error::{Result, content};
use crate::marks::{MarkFinder, Marks};

/// About this many values come from one read.
const SLAB: usize = 1 << 18;

/// Values are unpacked in strips that fit the fastest cache, so many to a parallel task.
pub(super) const STRIP: usize = 1024;
const TASK: usize = 256 * STRIP;

/// Maps that follow each other in a file, each row after row.
pub(super) struct Slab<T> {
    pub(super) first_index: usize,
    pub(super) numbers: Vec<T>,
    /// The marks that were turned into gaps, and how many.
    pub(super) marks: Marks,
    pub(super) marked: usize,
}

impl Part<'_> {
    /// Rows, columns and time steps of a read: one chunk, grown along the dimensions that are
    /// fastest in the file until it is large enough.
    pub(super) fn slab_shape(&self) -> ([usize; 2], usize) {
        let sizes: Vec<usize> =
            self.variable.shape().iter().map(|&size| (size as usize).max(1)).collect();
        let is_read =
            |i: usize| Some(i) == self.layout.time || self.layout.space.contains(&Some(i));
        let one_chunk = |i: usize| if is_read(i) { self.chunks[i].min(sizes[i]) } else { 1 };
        let mut shape: Vec<usize> = (0..sizes.len()).map(one_chunk).collect();
        for i in (0..sizes.len()).rev().filter(|&i| is_read(i)) {
            let values = shape.iter().fold(1_usize, |all, &size| all.saturating_mul(size));
            shape[i] = (shape[i] * (SLAB / values).max(1)).min(sizes[i]);
        }
        let length = |dimension: Option<usize>| dimension.map_or(1, |i| shape[i]);
        (self.layout.space.map(length), length(self.layout.time))
    }

    /// The maps at some indices of time. `named` are the user's marks for missing values.
    pub(super) fn read<T: Stored>(
        &self,
        file: &File<'_>,
        tile: &Tile,
        times: Range<usize>,
        named: &Marks,
    ) -> Result<Slab<T>> {
        let area = &tile.area;
        let mut numbers: Vec<T> = self.read_in_order(file, area, &times)?;
        if let Some(picks) = &tile.picks {
            let maps = numbers.chunks(cells(area));
            numbers = maps.flat_map(|map| picks.iter().map(|&cell| map[cell])).collect();
        }
        let finder = numbers
            .par_chunks(TASK)
            .map(|own| self.find_marks(own))
            .reduce(MarkFinder::default, MarkFinder::merge);
        if finder.saw_infinity() {
            let at = numbers
                .iter()
                .take_while(|&&number| !self.unpacking.value(number).is_infinite())
                .count();
            let moment = self.times.moments[times.start + at / tile.size()];
            let cell =
                tile.picks.as_ref().map_or(at % tile.size(), |picks| picks[at % tile.size()]);
            let row = area[0].start + cell / area[1].len();
            let column = area[1].start + cell % area[1].len();
            let problem = format!(
                "the value at {moment}, row {row}, column {column} is infinite; mark it with the fill value"
            );
            return Err(content(file.place(&self.variable), problem));
        }
        let mut marks = finder.marks();
        marks.include(named);
        let mut marked = 0;
        if !marks.0.is_empty() {
            for number in &mut numbers {
                if marks.0.contains(&(self.unpacking.value(*number) as f32)) {
                    *number = self.unpacking.gap();
                    marked += 1;
                }
            }
        }
        Ok(Slab { first_index: times.start, numbers, marks, marked })
    }

    fn find_marks<T: Stored>(&self, numbers: &[T]) -> MarkFinder {
        let mut finder = MarkFinder::default();
        let mut values = [0.0; STRIP];
        pulp::Arch::new().dispatch(
            #[inline(always)]
            || {
                for strip in numbers.chunks(STRIP) {
                    self.unpacking.unpack(strip, &mut values);
                    finder.add(&values[..strip.len()]);
                }
            },
        );
        finder
    }

    fn read_in_order<T: Stored>(
        &self,
        file: &File<'_>,
        area: &Area,
        times: &Range<usize>,
    ) -> Result<Vec<T>> {
        let wanted: [Vec<usize>; 2] = std::array::from_fn(|axis| match &self.order {
            Some(order) => order[axis][area[axis].clone()].to_vec(),
            None => area[axis].clone().collect(),
        });
        let spans = wanted.each_ref().map(|own| {
            own.iter().min().map_or(0, |&first| first)..own.iter().max().map_or(0, |last| last + 1)
        });
        let dimensions = [self.layout.time, self.layout.space[0], self.layout.space[1]];
        let mut ranges: Vec<Range<usize>> =
            self.layout.levels.iter().map(|&level| level..level + 1).collect();
        for (dimension, range) in dimensions.into_iter().zip([times, &spans[0], &spans[1]]) {
            if let Some(i) = dimension {
                ranges[i] = range.clone();
            }
        }
        let mut values: Vec<T> = file.slab(&self.variable, &ranges)?;

        if self.order.is_some() || !dimensions.into_iter().flatten().is_sorted() {
            let stride = |i: usize| ranges[i + 1..].iter().map(Range::len).product::<usize>();
            let [later, down, across] = dimensions.map(|dimension| dimension.map_or(0, stride));
            let mut maps = Vec::with_capacity(times.len() * cells(area));
            for time in 0..times.len() {
                for row in &wanted[0] {
                    let start = time * later + (row - spans[0].start) * down;
                    maps.extend(
                        wanted[1]
                            .iter()
                            .map(|column| values[start + (column - spans[1].start) * across]),
                    );
                }
            }
            values = maps;
        }
        Ok(values)
    }
}
