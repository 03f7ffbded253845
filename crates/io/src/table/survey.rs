//! What the dates and values of all series show, before any is put on an axis.

use std::collections::HashSet;

use rayon::prelude::*;

use super::across::Heading;
use super::body::Body;
use super::strands::{Series, Strand};
use super::timeline::Extent;
use crate::cadence::Cadence;
use crate::calendar::{Calendar, DAY, Moment};
use crate::error::{Result, ambiguous};
use crate::joining::{Level, require_no_jump, require_one_step};
use crate::marks::{MarkFinder, Marks};

/// Fewer dates than this may be scattered, and then show no step.
const FEW_DATES: usize = 4;
/// This many show a step of their own, though other series have a finer one.
const MANY_DATES: usize = 12;
/// More different negative values than this are no codes.
const MOST_CODES: usize = 8;

/// A table names no calendar, but a model's shows in its Februaries.
pub(super) fn calendar_of(bodies: &[Body]) -> Calendar {
    let has_days_down = |body: &&Body| {
        !matches!(
            body.layout.timing.across.first(),
            Some((_, Heading::Month(..) | Heading::Year(_) | Heading::YearOfDays(_)))
        )
    };
    let mut moments: Vec<Moment> = Vec::new();
    for body in bodies.iter().filter(has_days_down) {
        let across = body.layout.timing.across.iter().filter_map(|(_, heading)| match heading {
            Heading::Date(moment) => Some(moment),
            _ => None,
        });
        moments.extend(
            body.moments
                .iter()
                .flatten()
                .chain(across)
                .filter(|own| own.day == 31 || own.month == 2 && own.day > 26),
        );
    }
    let years_with = |day: u8| -> HashSet<i32> {
        moments.iter().filter(|own| own.month == 2 && own.day == day).map(|own| own.year).collect()
    };
    let is_leap = |year: &&i32| Calendar::Gregorian.has(Moment::new(**year, 2, 29));
    if !years_with(30).is_empty() && moments.iter().all(|own| own.day != 31) {
        Calendar::Days360
    } else if years_with(29).is_empty()
        && years_with(27).intersection(&years_with(28)).filter(is_leap).count() > 1
    {
        Calendar::NoLeap
    } else {
        Calendar::Gregorian
    }
}

/// The series to a parallel task. Those in one task often have the same dates.
pub(super) fn series_to_a_task(series: &Series<'_>) -> usize {
    (series.stations.len() / 64).max(1) * series.variables.len()
}

pub(super) fn have_same_dates(first: &[Strand<'_>], second: &[Strand<'_>]) -> bool {
    first.len() == second.len() && first.iter().zip(second).all(|(a, b)| a.has_dates_of(*b))
}

/// What the values of one variable show.
#[derive(Clone, Default)]
pub(super) struct Census {
    finder: MarkFinder,
    /// Each negative value with its count, as long as there are few.
    negatives: Vec<(f64, usize)>,
}

impl Census {
    fn add(&mut self, values: &[f64], is_amount: bool) {
        self.finder.add(values);
        if is_amount && self.negatives.len() <= MOST_CODES {
            for &value in values.iter().filter(|&&value| value < 0.0) {
                self.add_negative(value, 1);
            }
        }
    }

    fn add_negative(&mut self, value: f64, count: usize) {
        let has_room = self.negatives.len() <= MOST_CODES;
        match self.negatives.iter_mut().find(|(own, _)| *own == value) {
            Some((_, known)) => *known += count,
            None if has_room => self.negatives.push((value, count)),
            None => {}
        }
    }

    fn merge(mut self, other: Self) -> Self {
        for (value, count) in other.negatives {
            self.add_negative(value, count);
        }
        Self { finder: self.finder.merge(other.finder), ..self }
    }

    /// The marks for missing values. In an amount, one negative number that comes again and again is
    /// a code too, but only the user knows for what.
    pub(super) fn marks(mut self, name: &str, place: &str) -> Result<Marks> {
        let marks = self.finder.marks();
        let are_few = self.negatives.len() <= MOST_CODES;
        self.negatives.retain(|&(value, _)| !marks.0.contains(&(value as f32)));
        let is_code = |&(value, count): &(f64, usize)| value.fract() == 0.0 || count > 2;
        match self.negatives[..] {
            [(value, count), ..]
                if are_few && self.negatives.len() <= 2 && self.negatives.iter().all(is_code) =>
            {
                Err(ambiguous(
                    place,
                    format!(
                        "{name} is an amount, but {count} of its values are {value}, and so negative"
                    ),
                    format!(
                        "if that stands for a trace or for none, give --trace {value}; if for a missing value, --missing {value}"
                    ),
                ))
            }
            _ => Ok(marks),
        }
    }
}

pub(super) struct Survey {
    /// For each series and variable.
    pub(super) extents: Vec<Extent>,
    /// For each variable.
    pub(super) censuses: Vec<Census>,
}

impl Survey {
    pub(super) fn of(series: &Series<'_>, calendar: Calendar, amounts: &[bool]) -> Self {
        let blank =
            || Self { extents: Vec::new(), censuses: vec![Census::default(); amounts.len()] };
        let of_task = |task: &[Vec<Strand<'_>>]| {
            let mut survey = blank();
            let mut values = Vec::new();
            for (i, strands) in task.iter().enumerate() {
                let before =
                    survey.extents.last().filter(|_| have_same_dates(strands, &task[i - 1]));
                survey
                    .extents
                    .push(before.copied().unwrap_or_else(|| Extent::of(strands, calendar)));
                values.clear();
                for strand in strands {
                    strand.append_values(&mut values);
                }
                survey.censuses[i % amounts.len()].add(&values, amounts[i % amounts.len()]);
            }
            survey
        };
        let tasks: Vec<Self> =
            series.strands.par_chunks(series_to_a_task(series)).map(of_task).collect();
        let mut all = blank();
        for task in tasks {
            all.extents.extend(task.extents);
            all.censuses =
                all.censuses.into_iter().zip(task.censuses).map(|(a, b)| a.merge(b)).collect();
        }
        all
    }

    /// That of each series and variable. One with a few scattered values looks coarse, and takes the
    /// finest of its variable.
    pub(super) fn cadences(&self) -> Vec<Cadence> {
        let count = self.censuses.len();
        let finest_of = |v: usize| {
            self.extents.iter().skip(v).step_by(count).filter_map(|own| own.cadence).min()
        };
        let of_any =
            self.extents.iter().filter_map(|own| own.cadence).min().unwrap_or(Cadence::MONTHLY);
        let finest: Vec<Cadence> = (0..count).map(|v| finest_of(v).unwrap_or(of_any)).collect();
        let settle = |(i, extent): (usize, &Extent)| {
            let finest = finest[i % count];
            match extent.cadence {
                Some(own @ Cadence::Months(_)) if extent.keeps_day && extent.count >= FEW_DATES => {
                    own.min(finest.max(Cadence::MONTHLY))
                }
                Some(own @ Cadence::PerMonth(_)) if extent.count >= MANY_DATES => own,
                Some(own) if extent.count >= MANY_DATES => own.min(finest.max(Cadence::DAILY)),
                _ => finest,
            }
        };
        self.extents.iter().enumerate().map(settle).collect()
    }
}

/// The files of one series must have one step and one level. Those of different series may be daily
/// and monthly, but a year's value cannot stand among months.
pub(super) fn require_files_agree(
    series: &Series<'_>,
    survey: &Survey,
    calendar: Calendar,
    marks: &[Marks],
) -> Result<()> {
    let count = series.variables.len();
    let check = |(i, strands): (usize, &Vec<Strand<'_>>)| {
        let by_file: Vec<&[Strand<'_>]> = strands.chunk_by(|a, b| a.is_from(b.body)).collect();
        if by_file.len() < 2 {
            return Ok(());
        }
        // A year in which a station has few days is still daily.
        let step = |own: &&[Strand<'_>]| match Extent::of(own, calendar) {
            Extent { count: ..FEW_DATES, .. }
            | Extent { cadence: Some(Cadence::Months(_)), keeps_day: false, .. } => None,
            Extent { cadence: Some(Cadence::Seconds(seconds)), .. } => {
                Some(Cadence::Seconds(seconds.min(DAY)))
            }
            Extent { cadence: Some(Cadence::Months(..12)), .. } => Some(Cadence::MONTHLY),
            Extent { cadence, count, .. } => {
                cadence.filter(|&own| own == Cadence::ANNUAL || count >= MANY_DATES)
            }
        };
        require_one_step(
            by_file.iter().filter_map(|own| Some((own[0].body.file.as_str(), step(own)?))),
        )?;
        let levels =
            by_file.iter().map(|own| (own[0].body.file.as_str(), level_of(own, &marks[i % count])));
        let name = format!("{} at {}", series.variables[i % count].name, strands[0].station().id);
        require_no_jump(&name, levels.collect())
    };
    series
        .strands
        .par_iter()
        .enumerate()
        .map(check)
        .find_first(Result::is_err)
        .unwrap_or(Ok(()))?;

    for v in 0..count {
        let mut finest: Vec<(&str, Cadence)> = Vec::new();
        for (strands, extent) in series.strands.iter().zip(&survey.extents).skip(v).step_by(count) {
            let Some(cadence) = extent.cadence.filter(|_| extent.count >= FEW_DATES) else {
                continue;
            };
            finest.push((&strands[0].body.file, cadence.max(Cadence::MONTHLY)));
        }
        finest.sort_unstable();
        finest.dedup_by_key(|&mut (file, _)| file);
        require_one_step(finest)?;
    }
    Ok(())
}

fn level_of(strands: &[Strand<'_>], marks: &Marks) -> Level {
    let mut moments = Vec::new();
    let mut values = Vec::new();
    for strand in strands {
        strand.append_moments(&mut moments);
        strand.append_values(&mut values);
    }
    marks.blank(&mut values);
    let mut level = Level::default();
    for (moment, value) in moments.into_iter().zip(values).filter(|(_, value)| !value.is_nan()) {
        if let Some(moment) = moment {
            level.add(moment, [value]);
        }
    }
    level
}
