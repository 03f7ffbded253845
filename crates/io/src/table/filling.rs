//! Putting the values of all series on the axis.

use std::ops::Range;

use rayon::prelude::*;

use super::body::Body;
use super::sheet::in_order;
use super::strands::{Series, Strand};
use super::survey::{have_same_dates, series_to_a_task};
use super::timeline::{Changes, Timeline};
use crate::binning::Binning;
use crate::cadence::Cadence;
use crate::combining::Combining;
use crate::error::Result;
use crate::marks::Marks;
use crate::reader::Reader;

pub(super) struct Filler<'a> {
    pub(super) reader: &'a Reader,
    pub(super) series: &'a Series<'a>,
    /// For each variable.
    pub(super) marks: &'a [Marks],
    /// For each series and variable.
    pub(super) cadences: &'a [Cadence],
    pub(super) binning: Binning,
    pub(super) bins: Range<i64>,
    pub(super) place: &'a str,
}

pub(super) struct Filled {
    /// Series after series, in pieces.
    pub(super) values: Vec<Vec<f64>>,
    /// For each variable.
    pub(super) changes: Vec<Changes>,
}

/// How to fill one series, and any other with its dates.
struct Plan {
    series: usize,
    how: Combining,
    timeline: Timeline,
}

impl Filled {
    /// From a table for which [`Filler::is_in_place`] holds.
    pub(super) fn in_place(body: Body, marks: &Marks) -> Self {
        let mut values = body.into_values();
        let marked = values.par_iter_mut().map(|piece| marks.blank(piece)).sum();
        Self { values, changes: vec![Changes { marked, ..Changes::default() }] }
    }
}

impl Filler<'_> {
    pub(super) fn combining(&self, v: usize, cadence: Cadence) -> Result<Combining> {
        let variable = &self.series.variables[v];
        let is_sum = self.reader.is_sum(&variable.name);
        Combining::new(self.binning, cadence, variable, is_sum, self.place)
    }

    /// Whether a table's values are already series after series on the axis, as in most large ones.
    pub(super) fn is_in_place(&self, body: &Body, how: &Combining) -> bool {
        let all = &self.series.strands;
        let is_like_first = |(i, strands): (usize, &Vec<Strand<'_>>)| {
            matches!(strands[..], [only] if only.is_group(i)) && have_same_dates(strands, &all[0])
        };
        self.series.variables.len() == 1
            && body.groups.len() == all.len()
            && body.has_groups_in_turn()
            && Timeline::of(&all[0], how, &self.bins).is_whole
            && all.par_iter().enumerate().all(is_like_first)
    }

    pub(super) fn fill(&self) -> Result<Filled> {
        let size = series_to_a_task(self.series);
        let total = self.series.strands.len();
        let tasks = (0..total)
            .into_par_iter()
            .step_by(size)
            .map(|start| self.fill_some(start..total.min(start + size)));
        let mut all =
            Filled { values: Vec::new(), changes: vec![Changes::default(); self.marks.len()] };
        for task in in_order(tasks)? {
            all.values.extend(task.values);
            for (total, own) in all.changes.iter_mut().zip(task.changes) {
                total.add(own);
            }
        }
        Ok(all)
    }

    fn fill_some(&self, some: Range<usize>) -> Result<Filled> {
        let all = &self.series.strands;
        let count = self.series.variables.len();
        let steps = (self.bins.end - self.bins.start) as usize;
        let mut out = vec![0.0; some.len() * steps];
        let mut changes = vec![Changes::default(); count];
        let mut plans: Vec<Option<Plan>> = (0..count).map(|_| None).collect();
        let mut values = Vec::new();
        for (series, out) in some.zip(out.chunks_mut(steps)) {
            let v = series % count;
            let strands = &all[series];
            let still_holds = |plan: &Plan| {
                self.cadences[plan.series] == self.cadences[series]
                    && have_same_dates(strands, &all[plan.series])
            };
            let plan = match &mut plans[v] {
                Some(plan) if still_holds(plan) => plan,
                slot => {
                    let how = self.combining(v, self.cadences[series])?;
                    slot.insert(Plan {
                        series,
                        timeline: Timeline::of(strands, &how, &self.bins),
                        how,
                    })
                }
            };
            values.clear();
            for strand in strands {
                strand.append_values(&mut values);
            }
            changes[v].marked += self.marks[v].blank(&mut values);
            changes[v].add(plan.timeline.write(
                strands,
                &values,
                &plan.how,
                self.reader.duplicates,
                out,
            )?);
        }
        Ok(Filled { values: vec![out], changes })
    }
}
