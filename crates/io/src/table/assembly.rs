//! From the bodies of all files to series on one axis.

use isoclime::features::Sites;

use super::across::Heading;
use super::body::{Body, MOST_VALUES};
use super::filling::{Filled, Filler};
use super::strands::Series;
use super::survey::{Survey, calendar_of, require_files_agree};
use super::values::Tally;
use crate::amounts::{as_combined, is_precipitation};
use crate::binning::Binning;
use crate::cadence::Cadence;
use crate::calendar::{Calendar, Moment};
use crate::dataset::{Dataset, Values};
use crate::error::{Result, content, listing, several_variables};
use crate::marks::Marks;
use crate::pieces::Pieces;
use crate::reader::Reader;
use crate::stamps::Stamps;
use crate::steps::Steps;

/// Beyond a small table, series that are nearly all gaps come from a mistyped year.
const MOST_GAPS_TO_A_DATE: usize = 1000;
const SMALL_TABLE: usize = 10_000_000;

pub(super) fn assemble(reader: &Reader, mut bodies: Vec<Body>) -> Result<Dataset> {
    let calendar = calendar_of(&bodies);
    let moved = move_stamps(reader, calendar, &mut bodies)?;
    let place = &bodies[0].file;
    let mut notes: Vec<String> =
        bodies.iter().flat_map(|body| body.notes.clone()).chain(moved).collect();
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
    let dates: usize = survey.extents.iter().map(|extent| extent.count).sum();
    let limit = (MOST_GAPS_TO_A_DATE * dates).clamp(SMALL_TABLE, MOST_VALUES);
    if axis.len().saturating_mul(series.strands.len()) > limit {
        let problem = format!(
            "{} series from {axis} are above the limit of {limit} values for {dates} dated ones; is a year mistyped?",
            series.strands.len()
        );
        return Err(content(place, problem));
    }

    let filler = Filler {
        reader,
        series: &series,
        marks: &marks,
        cadences: &cadences,
        binning,
        bins,
        place,
    };
    let finest =
        |v: usize| cadences.iter().copied().skip(v).step_by(count).min().unwrap_or(coarsest);
    let hows = (0..count).map(|v| filler.combining(v, finest(v))).collect::<Result<Vec<_>>>()?;
    let is_in_place = bodies.len() == 1 && filler.is_in_place(&bodies[0], &hows[0]);
    let filled = (!is_in_place).then(|| filler.fill()).transpose()?;

    let places: Vec<[f64; 2]> = series.stations.iter().map(|station| station.place).collect();
    let has_places = places.iter().any(|place| !place[0].is_nan());
    let sites = has_places
        .then(|| Sites::stations(places))
        .transpose()
        .map_err(|error| content(place, error))?;
    let (ids, names): (Vec<String>, _) =
        series.stations.into_iter().map(|station| (station.id, station.name)).unzip();
    let layout = bodies[0].layout.kind().to_owned();
    let descriptions = bodies.iter().map(|body| body.description.clone()).collect();
    let mut variables = series.variables;
    let Filled { values, changes } =
        filled.unwrap_or_else(|| Filled::in_place(bodies.swap_remove(0), &marks[0]));
    for (v, variable) in variables.iter_mut().enumerate() {
        notes.extend(changes[v].notes(variable, &marks[v], &hows[v]));
        *variable = as_combined(variable.clone(), "", &hows[v]);
    }
    Ok(Dataset {
        layout,
        variables,
        steps: Steps::all(axis),
        count: ids.len(),
        ids,
        names,
        sites,
        grid: None,
        values: Values::Rows(Pieces::new(values)),
        notes,
        descriptions,
    })
}

/// Moves each date into the step that it stands for. Files with times of day are judged together,
/// so that no station shifts against another.
fn move_stamps(reader: &Reader, calendar: Calendar, bodies: &mut [Body]) -> Result<Option<String>> {
    let place = bodies[0].file.clone();
    let mut all: Vec<&mut Moment> = Vec::new();
    for Body { layout, moments, .. } in bodies {
        let mut own: Vec<&mut Moment> = Vec::new();
        if layout.timing.across.is_empty() {
            own.extend(moments.iter_mut().flatten());
        }
        for (_, heading) in &mut layout.timing.across {
            if let Heading::Date(moment) = heading {
                own.push(moment);
            }
        }
        if reader.stamps.is_some() || own.iter().any(|moment| moment.second != 0) {
            all.extend(own.into_iter().filter(|moment| calendar.has(**moment)));
        }
    }
    Stamps::settle(reader.stamps, calendar, all, false, &place)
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
