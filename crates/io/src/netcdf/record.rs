//! One variable's time steps, over all the files that hold it.

use std::path::Path;

use netcdf_reader::NcVariable;

use super::layout::Layout;
use crate::binning::{Binning, Cadence, Duplicates, duplicate_error};
use crate::calendar::{Calendar, Moment};
use crate::error::Result;

/// A variable in one file.
pub(super) struct Part<'a> {
    pub(super) path: &'a Path,
    pub(super) variable: NcVariable,
    pub(super) layout: Layout,
    pub(super) chunks: Vec<usize>,
    pub(super) calendar: Calendar,
    pub(super) moments: Vec<Moment>,
}

/// One map in a file, and where it goes.
#[derive(Clone, Copy)]
pub(super) struct Map {
    pub(super) part: usize,
    pub(super) index: usize,
    pub(super) bin: i64,
    /// Below 1 where it shares its date with others.
    pub(super) share: f64,
}

pub(super) struct Record<'a> {
    pub(super) parts: Vec<Part<'a>>,
    pub(super) cadence: Cadence,
    /// Moment, part and index, in order of time.
    steps: Vec<(Moment, usize, usize)>,
}

impl<'a> Record<'a> {
    pub(super) fn new(parts: Vec<Part<'a>>) -> Self {
        let of_part = |(p, part): (usize, &Part<'_>)| {
            part.moments
                .iter()
                .enumerate()
                .map(|(index, &moment)| (moment, p, index))
                .collect::<Vec<_>>()
        };
        let mut steps: Vec<_> = parts.iter().enumerate().flat_map(of_part).collect();
        steps.sort_unstable();
        let cadence = Cadence::of(parts[0].calendar, steps.iter().map(|step| step.0))
            .unwrap_or(Cadence::Months(1));
        steps.sort_by_key(|&(moment, part, index)| (cadence.date_of(moment), part, index));
        Self { parts, cadence, steps }
    }

    pub(super) fn maps(&self, binning: Binning, duplicates: Duplicates) -> Result<Vec<Map>> {
        let place = |&(_, part, index): &(Moment, usize, usize)| {
            format!("{}, time step {index}", self.parts[part].path.display())
        };
        let mut maps = Vec::with_capacity(self.steps.len());
        for same in
            self.steps.chunk_by(|a, b| self.cadence.date_of(a.0) == self.cadence.date_of(b.0))
        {
            let kept = match duplicates {
                Duplicates::Refuse if same.len() > 1 => {
                    return Err(duplicate_error(place(&same[1]), same[1].0, place(&same[0])));
                }
                Duplicates::Refuse | Duplicates::First => &same[..1],
                Duplicates::Last => &same[same.len() - 1..],
                Duplicates::Mean => same,
            };
            let share = (kept.len() as f64).recip();
            maps.extend(kept.iter().filter_map(|&(moment, part, index)| {
                Some(Map { part, index, bin: binning.bin(moment)?, share })
            }));
        }
        Ok(maps)
    }
}
