//! Which steps of the values that were read make up a data set.

use std::ops::Range;

use isoclime::features::{FeatureError, Months, SeasonSteps, TimeAxis, Variable};

use crate::error::listing;

/// A year and a month.
pub(crate) type Month = (i32, usize);

enum Picking {
    All,
    /// The positions of the only months that have values.
    Months(Vec<usize>),
    Season(SeasonSteps),
}

pub(crate) struct Steps {
    /// That of the values.
    pub(crate) whole: TimeAxis,
    picking: Picking,
    /// The part of the picked steps that is kept, and its axis.
    span: Range<usize>,
    pub(crate) axis: TimeAxis,
}

impl Steps {
    pub(crate) fn all(whole: TimeAxis) -> Self {
        Self::picked(whole, Picking::All, whole)
    }

    fn picked(whole: TimeAxis, picking: Picking, axis: TimeAxis) -> Self {
        Self { whole, picking, span: 0..axis.len(), axis }
    }

    pub(crate) fn of_season(whole: TimeAxis, months: Months) -> Result<Self, FeatureError> {
        let season = SeasonSteps::new(whole, months)?;
        Ok(Self::picked(whole, Picking::Season(season.clone()), season.axis))
    }

    /// `None` unless some months have no value in any year, and the others have one in several.
    pub(crate) fn of_filled_months(whole: TimeAxis, has_value: &[bool]) -> Option<Self> {
        let month_at = |position: usize| whole.date(position).1;
        let filled = || (0..whole.len()).filter(|&position| has_value[position]);
        let years_with = |month: usize| filled().filter(|&at| month_at(at) == month).count();
        let months: Vec<usize> =
            whole.months()?.into_iter().filter(|&own| years_with(own) > 0).collect();
        if months.len() == 12 || months.iter().any(|&month| years_with(month) < 2) {
            return None;
        }
        let positions: Vec<usize> =
            (0..whole.len()).filter(|&at| months.contains(&month_at(at))).collect();
        let (year, month) = whole.date(*positions.first()?);
        let axis = TimeAxis::of_months(year, month, &months, positions.len()).ok()?;
        Some(Self::picked(whole, Picking::Months(positions), axis))
    }

    pub(crate) fn between(self, first: Month, last: Month) -> Result<Self, FeatureError> {
        let (span, axis) = self.axis.between(first, last)?;
        Ok(Self { span, axis, ..self })
    }

    pub(crate) fn notes(&self, variables: &[Variable]) -> Vec<String> {
        if let Some(months) = self.axis.season() {
            let note = |own: &Variable| {
                let how = if own.total { "sum" } else { "mean" };
                format!("{} is the {how} of {months} in each year that has them all", own.name)
            };
            return variables.iter().map(note).collect();
        }
        let months = self.axis.months().filter(|months| months.len() < 12).map(listing);
        let note = |months| {
            format!("there are values only in the months {months}, so those make up a year here")
        };
        months.map(note).into_iter().collect()
    }

    pub(crate) fn keeps_all(&self) -> bool {
        self.axis == self.whole
    }

    /// Fills `out` with the kept steps of one whole series.
    pub(crate) fn take(&self, series: &[f64], variable: &Variable, out: &mut [f64]) {
        match &self.picking {
            Picking::All => out.copy_from_slice(&series[self.span.clone()]),
            Picking::Months(positions) => {
                for (out, &position) in out.iter_mut().zip(&positions[self.span.clone()]) {
                    *out = series[position];
                }
            }
            Picking::Season(season) => season.combine(series, variable, self.span.start, out),
        }
    }
}
