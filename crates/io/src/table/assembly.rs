//! From the bodies of all files to series on one axis.

use std::ops::Range;

use isoclime::features::Sites;
use rayon::prelude::*;

use super::across::Heading;
use super::body::{Body, MOST_VALUES};
use super::layout::several_variables;
use super::sheet::in_order;
use super::strands::{Series, Strand};
use super::survey::{Survey, calendar_of, have_same_dates, require_files_agree, series_to_a_task};
use super::timeline::Timeline;
use super::values::Tally;
use crate::amounts::{as_combined, is_precipitation};
use crate::binning::Binning;
use crate::cadence::Cadence;
use crate::calendar::{Calendar, Moment};
use crate::combining::Combining;
use crate::dataset::{Dataset, Values};
use crate::error::{Result, content, listing};
use crate::marks::Marks;
use crate::reader::Reader;
use crate::stamps::Stamps;

pub(super) fn assemble(reader: &Reader, mut bodies: Vec<Body>) -> Result<Dataset> {
    let calendar = calendar_of(&bodies);
    for body in &mut bodies {
        move_stamps(reader, calendar, body)?;
    }
    let place = &bodies[0].file;
    let mut notes: Vec<String> = bodies.iter().flat_map(|body| body.notes.clone()).collect();
    notes.extend(
        bodies.iter().map(|body| body.tally.clone()).fold(Tally::default(), Tally::merge).notes(),
    );
    notes.extend(check_places(&bodies)?);

    let mut series = Series::of(reader, &bodies)?;
    series.variables = series.variables.into_iter().map(|own| reader.with_own_unit(own)).collect();
    let count = series.variables.len();
    let is_amount = |name: &str| reader.is_amount(name) || is_precipitation(name, "");
    let amounts: Vec<bool> = series.variables.iter().map(|own| is_amount(&own.name)).collect();
    let survey = Survey::of(&series, calendar, &amounts);
    let marks = series
        .variables
        .iter()
        .zip(&survey.censuses)
        .map(|(own, census)| census.clone().marks(&own.name, place));
    let marks: Vec<Marks> = marks.collect::<Result<_>>()?;
    require_files_agree(&series, &survey, calendar, &marks)?;

    let cadences = survey.cadences();
    let coarsest = cadences.iter().copied().max().unwrap_or(Cadence::MONTHLY);
    let binning = Binning::new(calendar, coarsest, reader.step, place)?;
    // An axis of days has no 29 February, so a record that starts or ends on one takes the 28th.
    let bin = |end: Moment| binning.bin(end).or(binning.bin(Moment { day: 28, ..end }));
    let bins = Binning::span(
        survey.extents.iter().filter_map(|extent| extent.ends).flatten().filter_map(bin),
    );
    let axis = binning.axis(&bins, place)?;
    if axis.len().saturating_mul(series.strands.len()) > MOST_VALUES {
        let problem = format!(
            "{} series from {axis} are above the limit of {MOST_VALUES} values; is a year mistyped?",
            series.strands.len()
        );
        return Err(content(place, problem));
    }

    let filler = Filler { reader, series: &series, marks: &marks, binning, bins, place };
    let mut values = vec![0.0; axis.len() * series.strands.len()];
    let size = series_to_a_task(&series);
    let tasks = values
        .par_chunks_mut(size * axis.len())
        .zip(series.strands.par_chunks(size))
        .zip(cadences.par_chunks(size));
    let changes =
        in_order(tasks.map(|((out, strands), cadences)| filler.fill(strands, cadences, out)))?;

    let mut variables = Vec::new();
    for (v, variable) in series.variables.iter().enumerate() {
        let total =
            |part: fn(&Changes) -> usize| changes.iter().map(|task| part(&task[v])).sum::<usize>();
        let finest = cadences.iter().copied().skip(v).step_by(count).min().unwrap_or(coarsest);
        let how = filler.combining(v, finest)?;
        notes.extend(marks[v].note(&variable.name, total(|own| own.marked)));
        notes.extend(how.note(variable).map(|note| match total(|own| own.incomplete) {
            0 => note,
            incomplete => format!("{note}; {incomplete} had too few"),
        }));
        let repeated = total(|own| own.repeated);
        notes.extend((repeated > 0).then(|| {
            format!(
                "{}: {repeated} dates came more than once, and each was kept once",
                variable.name
            )
        }));
        variables.push(as_combined(variable.clone(), "", &how));
    }

    let places: Vec<[f64; 2]> = series.stations.iter().map(|station| station.place).collect();
    let has_places = places.iter().any(|place| !place[0].is_nan());
    let sites = has_places
        .then(|| Sites::stations(places))
        .transpose()
        .map_err(|error| content(place, error))?;
    let (ids, names): (Vec<String>, _) =
        series.stations.into_iter().map(|station| (station.id, station.name)).unzip();
    Ok(Dataset {
        layout: bodies[0].layout.kind().to_owned(),
        variables,
        whole_axis: axis,
        season: None,
        count: ids.len(),
        ids,
        names,
        sites,
        grid: None,
        values: Values::Rows(values),
        notes,
        descriptions: bodies.iter().map(|body| body.description.clone()).collect(),
    })
}

/// Moves each date into the step that it stands for.
fn move_stamps(reader: &Reader, calendar: Calendar, body: &mut Body) -> Result<()> {
    let across = &mut body.layout.timing.across;
    let mut moments: Vec<&mut Moment> = if across.is_empty() {
        body.moments.iter_mut().flatten().collect()
    } else {
        across
            .iter_mut()
            .filter_map(
                |(_, heading)| if let Heading::Date(own) = heading { Some(own) } else { None },
            )
            .collect()
    };
    moments.retain(|moment| calendar.has(**moment));
    let written: Vec<Moment> = moments.iter().map(|moment| **moment).collect();
    let stamps =
        reader.stamps.map_or_else(|| Stamps::of(calendar, &written, false, &body.file), Ok)?;
    for moment in moments {
        *moment = stamps.apply(calendar, *moment);
    }
    body.notes.extend(stamps.note(&body.file).filter(|_| reader.stamps.is_none()));
    Ok(())
}

/// Headings that were taken as places may be variables. With a file for each station, that would
/// join the stations.
fn check_places(bodies: &[Body]) -> Result<Option<String>> {
    if let Some(body) =
        bodies.iter().find(|body| bodies.len() > 1 && body.layout.has_variables_for_places())
    {
        return Err(several_variables(&body.file, body.layout.places()));
    }
    let places = bodies[0].layout.places();
    Ok((1..=20).contains(&places.clone().count()).then(|| {
        format!("the columns {} were read as places; if they are variables, choose among them with --var", listing(places))
    }))
}

/// What was changed in the values of one variable.
#[derive(Clone, Copy, Default)]
struct Changes {
    marked: usize,
    repeated: usize,
    incomplete: usize,
}

struct Filler<'a> {
    reader: &'a Reader,
    series: &'a Series<'a>,
    marks: &'a [Marks],
    binning: Binning,
    bins: Range<i64>,
    place: &'a str,
}

impl Filler<'_> {
    fn combining(&self, v: usize, cadence: Cadence) -> Result<Combining> {
        let variable = &self.series.variables[v];
        Combining::new(
            self.binning,
            cadence,
            variable,
            self.reader.is_sum(&variable.name),
            self.place,
        )
    }

    /// Puts some series on the axis, each with its variables in turn.
    fn fill(
        &self,
        task: &[Vec<Strand<'_>>],
        cadences: &[Cadence],
        out: &mut [f64],
    ) -> Result<Vec<Changes>> {
        let count = self.series.variables.len();
        let mut changes = vec![Changes::default(); count];
        // For each variable, the latest series that needed a plan of its own.
        let mut plans: Vec<Option<(usize, Combining, Timeline)>> =
            (0..count).map(|_| None).collect();
        let mut values = Vec::new();
        for (i, (strands, out)) in
            task.iter().zip(out.chunks_mut(out.len() / task.len())).enumerate()
        {
            let v = i % count;
            let still_holds = |(own, ..): &(usize, _, _)| {
                cadences[*own] == cadences[i] && have_same_dates(strands, &task[*own])
            };
            let (_, how, timeline) = match &mut plans[v] {
                Some(plan) if still_holds(plan) => plan,
                slot => {
                    let how = self.combining(v, cadences[i])?;
                    let timeline = Timeline::of(strands, &how, &self.bins);
                    slot.insert((i, how, timeline))
                }
            };
            values.clear();
            for strand in strands {
                strand.append_values(&mut values);
            }
            changes[v].marked += self.marks[v].blank(&mut values);
            let counts = timeline.write(strands, &values, how, self.reader.duplicates, out)?;
            changes[v].repeated += counts.repeated;
            changes[v].incomplete += counts.incomplete;
        }
        Ok(changes)
    }
}
