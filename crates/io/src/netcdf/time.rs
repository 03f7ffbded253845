//! The dates of a variable's steps in one file.

use std::ops::Range;

use netcdf_reader::{NcType, NcVariable};

use super::file::{File, is_numeric, text};
use super::layout::Layout;
use super::roles::{time_of, valid_time_of};
use super::time_units::Units;
use crate::cadence::Cadence;
use crate::calendar::{Calendar, DAY, Moment};
use crate::dates::{self, Date};
use crate::error::{Result, content, quoted};

#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Bounds {
    Used,
    /// The file cites some, and does not hold them.
    Lost,
    None,
}

pub(super) struct Times {
    pub(super) calendar: Calendar,
    pub(super) moments: Vec<Moment>,
    pub(super) bounds: Bounds,
    /// All the steps, but for a first or last one that covers only part of a season or year.
    pub(super) whole: Range<usize>,
    pub(super) description: String,
}

impl Times {
    pub(super) fn of(file: &File<'_>, variable: &NcVariable, layout: &Layout) -> Result<Self> {
        let (stamps, _) = time_of(file, variable).expect("a layout has its time");
        let time = valid_time_of(file, variable, stamps).unwrap_or(stamps);
        let name = text(time, "calendar");
        let calendar = Calendar::from_name(&name).ok_or_else(|| {
            let problem = format!("the calendar {} is not one of the CF calendars", quoted(&name));
            content(file.place(time), problem)
        })?;
        let units = text(time, "units");
        let description = [time.name.as_str(), &units, &name].join(", ");
        let description = description.replace(", , ", ", ").trim_end_matches([',', ' ']).to_owned();

        let parsed = Units::parse(if units.is_empty() { &time.name } else { &units }, calendar);
        let Some(parsed) = parsed.filter(|_| is_numeric(time)) else {
            let moments = spelt_out(file, time)?;
            let whole = whole_steps(calendar, &moments, None);
            return Ok(Self { calendar, moments, bounds: Bounds::None, whole, description });
        };
        let values = file.part(time, |dimension| layout.time_or_level(variable, dimension))?;
        let is_single = time.dtype == NcType::Float;
        let decode = |value: f64| {
            let precision = if is_single { value.abs() * f64::from(f32::EPSILON) } else { 0.0 };
            parsed.decode(calendar, value, precision)
        };
        let mut moments = Vec::with_capacity(values.len());
        for (step, &value) in values.iter().enumerate() {
            let problem = || format!("step {step} is {value}, which is no date");
            moments.push(decode(value).ok_or_else(|| content(file.place(time), problem()))?);
        }

        let cited = text(time, "bounds");
        let edges = match file.variable(&cited) {
            Some(bounds)
                if bounds.num_elements().is_ok_and(|len| len == 2 * values.len() as u64) =>
            {
                edges_around(&values, &file.numbers(bounds)?, |value| {
                    decode(value).map(|moment| calendar.seconds(moment))
                })
            }
            _ => None,
        };
        // Some models stamp a month with the first instant of the next.
        for (moment, &[start, end]) in moments.iter_mut().zip(edges.iter().flatten()) {
            if [start, end].contains(&calendar.seconds(*moment)) {
                *moment = calendar.moment(start.midpoint(end));
            }
        }
        let bounds = match &edges {
            Some(_) => Bounds::Used,
            None if cited.is_empty() => Bounds::None,
            None => Bounds::Lost,
        };
        let whole = whole_steps(calendar, &moments, edges.as_deref());
        let description = description + if edges.is_some() { ", with bounds" } else { "" };
        Ok(Self { calendar, moments, bounds, whole, description })
    }

    /// That of this file alone, if it has enough steps to show one.
    pub(super) fn cadence(&self) -> Option<Cadence> {
        let moments = &self.moments[self.whole.clone()];
        cadence_of(self.calendar, moments).filter(|_| moments.len() > 2)
    }
}

/// From moments in any order.
pub(super) fn cadence_of(calendar: Calendar, moments: &[Moment]) -> Option<Cadence> {
    let mut sorted = moments.to_vec();
    sorted.sort_unstable();
    sorted.dedup();
    Cadence::of(calendar, &sorted)
}

/// The start and end of each step in seconds. `None` if the bounds do not hold their times, and so
/// were left behind when the units changed.
fn edges_around(
    values: &[f64],
    bounds: &[f64],
    seconds: impl Fn(f64) -> Option<i64>,
) -> Option<Vec<[i64; 2]>> {
    let edges = |(&[a, b], value): (&[f64; 2], &f64)| {
        let span = a.min(b)..=a.max(b);
        span.contains(value).then_some([seconds(*span.start())?, seconds(*span.end())?])
    };
    bounds.as_chunks().0.iter().zip(values).map(edges).collect()
}

/// Dates that are written out, as WRF's `Times` are, or `19910101` without units.
fn spelt_out(file: &File<'_>, time: &NcVariable) -> Result<Vec<Moment>> {
    let read = |label: &String| match dates::parse(&label.replace('_', " ")) {
        Some(Date::Sure(moment)) => Some(moment),
        _ => None,
    };
    let units = text(time, "units");
    let has_no_units = ["", "1"].contains(&units.as_str()) || !is_numeric(time);
    let labels = if has_no_units { Some(file.labels(time)?) } else { None };
    let steps = time.dimensions.first().map_or(1, |dimension| dimension.size as usize);
    let moments: Option<Vec<Moment>> = labels.and_then(|labels| labels.iter().map(read).collect());
    // A count of hours may pass through numbers that look like years.
    let is_count = |moments: &[Moment]| moments.last().is_some_and(|last| last.year > 3000);
    moments.filter(|moments| moments.len() == steps && !is_count(moments)).ok_or_else(|| {
        let problem =
            format!("its units are {}, and must be like \"days since 1950-01-01\"", quoted(&units));
        content(file.place(time), problem)
    })
}

/// A mean over seasons or years may start or end with a part of one, which is shorter than the
/// others, or out of step with them.
fn whole_steps(calendar: Calendar, moments: &[Moment], edges: Option<&[[i64; 2]]>) -> Range<usize> {
    let len = moments.len();
    let inner = moments.get(1..len.saturating_sub(1)).filter(|inner| inner.len() > 2);
    let Some(Cadence::Months(months @ 2..)) = inner.and_then(|inner| cadence_of(calendar, inner))
    else {
        return 0..len;
    };
    let is_partial = |end: usize, beside: usize| match edges {
        Some(edges) => {
            let length = |step: usize| edges[step][1] - edges[step][0];
            length(end) < length(beside) - 20 * DAY
        }
        None => {
            let is_in_step =
                |step: usize| (moments[step].months() - moments[beside].months()) % months == 0;
            (1..len - 1).all(is_in_step) && !is_in_step(end)
        }
    };
    usize::from(is_partial(0, 1))..len - usize::from(is_partial(len - 1, len - 2))
}
