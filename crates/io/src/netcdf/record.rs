//! One variable's time steps, over all the files that hold it.

use std::collections::HashSet;
use std::path::Path;

use isoclime::features::Variable;
use netcdf_reader::NcVariable;

use super::alignment::Order;
use super::file::text;
use super::layout::Layout;
use super::time::{Bounds, Times, cadence_of};
use crate::binning::Duplicates;
use crate::cadence::Cadence;
use crate::calendar::Moment;
use crate::combining::Combining;
use crate::error::{IoError, Result, ambiguous};
use crate::joining::{OVERLAP, require_one_step, require_one_unit};
use crate::packed::Unpacking;
use crate::reader::Reader;
use crate::stamps::Stamps;

/// A variable in one file.
pub(super) struct Part<'a> {
    pub(super) path: &'a Path,
    pub(super) file: String,
    pub(super) variable: NcVariable,
    pub(super) layout: Layout,
    pub(super) chunks: Vec<usize>,
    pub(super) unpacking: Unpacking,
    pub(super) times: Times,
    /// Where its rows and columns are, if not as in the first file.
    pub(super) order: Option<Order>,
}

impl Part<'_> {
    pub(super) fn measured(&self) -> Variable {
        Variable::new(&self.variable.name).with_unit(text(&self.variable, "units"))
    }
}

/// One map in a file.
#[derive(Clone, Copy)]
pub(super) struct Step {
    pub(super) moment: Moment,
    pub(super) part: usize,
    pub(super) index: usize,
}

/// A step, and where it goes.
#[derive(Clone, Copy)]
pub(super) struct Map {
    pub(super) step: Step,
    pub(super) bin: i64,
    /// Below 1 where it shares its date with others.
    pub(super) share: f64,
}

pub(super) struct Record<'a> {
    pub(super) parts: Vec<Part<'a>>,
    pub(super) cadence: Cadence,
    /// In order of time, and then of the files.
    steps: Vec<Step>,
}

impl<'a> Record<'a> {
    pub(super) fn new(
        reader: &Reader,
        mut parts: Vec<Part<'a>>,
        notes: &mut Vec<String>,
    ) -> Result<Self> {
        for part in &parts[1..] {
            require_one_unit(&parts[0].measured(), &parts[0].file, &part.measured(), &part.file)?;
        }
        notes.extend(move_stamps(reader, &mut parts)?);
        let mut steps = Vec::new();
        for (part, Part { file, times, .. }) in parts.iter().enumerate() {
            steps.extend(times.whole.clone().map(|index| Step {
                moment: times.moments[index],
                part,
                index,
            }));
            for (index, moment) in times.moments.iter().enumerate() {
                if !times.whole.contains(&index) {
                    let why = "covers only part of a season or year";
                    notes.push(format!("{file}: the step at {moment} {why}, and was left out"));
                }
            }
        }

        let own: Vec<(&str, Cadence)> = parts
            .iter()
            .filter_map(|part| Some((part.file.as_str(), part.times.cadence()?)))
            .collect();
        require_one_step(own.iter().copied())?;
        let moments: Vec<Moment> = steps.iter().map(|step| step.moment).collect();
        let pooled = cadence_of(parts[0].times.calendar, &moments).unwrap_or(Cadence::MONTHLY);
        let has_bounds = parts.iter().any(|part| part.times.bounds == Bounds::Used);
        let months: HashSet<u8> = moments.iter().map(|moment| moment.month).collect();
        // Files may also split a record by month of the year, or by hour of the day.
        let cadence = match own.first().map(|&(_, own)| own) {
            Some(Cadence::Months(_)) if pooled == Cadence::MONTHLY && months.len() > 2 => pooled,
            Some(Cadence::DAILY) if pooled < Cadence::DAILY && !has_bounds => pooled,
            // A file of one day cannot show how its hours come back.
            Some(own) if own < Cadence::DAILY => own.max(pooled),
            own => own.unwrap_or(pooled),
        };
        steps.sort_by_key(|step| (cadence.date_of(step.moment), step.part, step.index));
        Ok(Self { parts, cadence, steps })
    }

    pub(super) fn maps(&self, how: &Combining, duplicates: Duplicates) -> Result<Vec<Map>> {
        let date_of = |step: &Step| self.cadence.date_of(step.moment);
        let mut maps = Vec::with_capacity(self.steps.len());
        for same in self.steps.chunk_by(|a, b| date_of(a) == date_of(b)) {
            let kept = match duplicates {
                Duplicates::Refuse if same.len() > 1 => return Err(self.repeated(same[0], same[1])),
                Duplicates::Refuse | Duplicates::First => &same[..1],
                Duplicates::Last => &same[same.len() - 1..],
                Duplicates::Mean => same,
            };
            let share = (kept.len() as f64).recip();
            maps.extend(
                kept.iter().filter_map(|&step| {
                    Some(Map { step, bin: how.binning.bin(step.moment)?, share })
                }),
            );
        }
        Ok(maps)
    }

    fn repeated(&self, first: Step, second: Step) -> IoError {
        let place =
            |step: Step| format!("{}, time step {}", self.parts[step.part].file, step.index);
        let remedy = if first.part == second.part {
            "choose with --duplicates first or last".to_owned()
        } else {
            format!("if these are different runs or scenarios, give one at a time; {OVERLAP}")
        };
        let problem =
            format!("a second value for {}, after that at {}", second.moment, place(first));
        ambiguous(place(second), problem, remedy)
    }
}

/// Moves each date that has no bounds into the step that it stands for.
fn move_stamps(reader: &Reader, parts: &mut [Part<'_>]) -> Result<Option<String>> {
    let unbounded: Vec<&mut Part<'_>> =
        parts.iter_mut().filter(|part| part.times.bounds != Bounds::Used).collect();
    let Some(first) = unbounded.first() else { return Ok(None) };
    let calendar = first.times.calendar;
    let place = first.file.clone();
    let lost_bounds = first.times.bounds == Bounds::Lost;
    let moments = unbounded.into_iter().flat_map(|part| &mut part.times.moments).collect();
    Stamps::settle(reader.stamps, calendar, moments, lost_bounds, &place)
}
