//! From the records of all files to series on one axis.

use std::collections::HashMap;
use std::path::Path;
use std::sync::Arc;

use isoclime::features::{SeriesSet, Sites};
use rayon::prelude::*;

use super::layouts::{Record, Stamp, Station, records};
use super::names::key;
use super::numbers::MarkFinder;
use super::sheet::{Sheet, in_order};
use crate::Variable;
use crate::amounts::{Steps, mark_amount};
use crate::binning::{Binning, Cadence, Duplicates, combine, duplicate_error};
use crate::calendar::{Calendar, Moment};
use crate::dataset::{Dataset, Values};
use crate::error::{Result, ambiguous, content, listing};
use crate::reader::Reader;

/// The most values that series from tables may hold, gaps included: 4 GB.
const MOST_VALUES: usize = 500_000_000;

/// The records of one variable of one series, each with the number of its file.
type Pieces = Vec<(usize, Record)>;

/// Values in order of time, one for each date.
struct Dated {
    stamps: Arc<[Stamp]>,
    values: Vec<f64>,
    /// Dates that came more than once.
    repeats: usize,
}

pub(crate) fn read_series(reader: &Reader, paths: &[&Path]) -> Result<Dataset> {
    let read = |path: &&Path| {
        let mut sheet = Sheet::open(reader, path)?;
        let (records, layout) = records(reader, &sheet)?;
        sheet.cells = Default::default();
        Ok((sheet, (records, layout)))
    };
    let (sheets, contents): (Vec<Sheet>, Vec<_>) =
        in_order(paths.par_iter().map(read))?.into_iter().unzip();
    let (place, layout, mut notes) =
        (&sheets[0].file, contents[0].1.to_owned(), Sheet::all_notes(&sheets));
    let records: Pieces = contents
        .into_iter()
        .enumerate()
        .flat_map(|(file, (records, _))| records.into_iter().map(move |record| (file, record)))
        .collect();
    let mut variables = variables(reader, &records, place)?;
    let (stations, mut series) = group(records, &variables);
    if layout == super::layouts::BY_COLUMN && stations.len() <= 20 {
        let names = listing(stations.iter().map(|station| &station.id));
        notes.push(format!("the columns {names} were read as places; if they are variables, choose among them with --var"));
    }
    for (v, variable) in variables.iter().enumerate() {
        let values = series
            .iter_mut()
            .skip(v)
            .step_by(variables.len())
            .flatten()
            .map(|(_, record)| &mut record.values[..]);
        notes.extend(blank_marks(values.collect(), &variable.name));
    }

    let calendar = calendar_of(&series);
    let cadences = per_timeline(&series, |pieces| cadence_of(calendar, pieces));
    let usual = cadences.iter().flatten().min().copied().unwrap_or(Cadence::Months(1));
    // A series with a few scattered values looks coarse, and must not coarsen the rest.
    let cadences: Vec<Cadence> = cadences
        .iter()
        .map(|cadence| cadence.unwrap_or(usual).min(usual.max(Cadence::Months(1))))
        .collect();
    let binning = Binning::new(
        calendar,
        cadences.iter().copied().max().unwrap_or(usual),
        reader.step,
        place,
    )?;
    let sort = |(pieces, &cadence): (Pieces, &Cadence)| {
        in_time_order(pieces, cadence, reader.duplicates, &sheets)
    };
    let series: Vec<Dated> = series
        .into_par_iter()
        .zip(&cadences)
        .map(sort)
        .collect::<Vec<_>>()
        .into_iter()
        .collect::<Result<_>>()?;

    let ends = series
        .iter()
        .flat_map(|dated| {
            [
                dated.stamps.iter().find_map(|stamp| binning.bin(stamp.0)),
                dated.stamps.iter().rev().find_map(|stamp| binning.bin(stamp.0)),
            ]
        })
        .flatten();
    let bins = ends.clone().min().unwrap_or(0)..ends.max().map_or(0, |last| last + 1);
    let axis = binning.axis(bins.clone(), place)?;
    if axis.len().saturating_mul(series.len()) > MOST_VALUES {
        return Err(content(
            place,
            format!(
                "{} series from {axis} are above the limit of {MOST_VALUES} values; is a year mistyped?",
                series.len()
            ),
        ));
    }
    let repeats: usize = series.iter().map(|dated| dated.repeats).sum();
    notes.extend(
        (repeats > 0)
            .then(|| format!("{repeats} dates came more than once, and each was kept once")),
    );
    let sums: Vec<bool> = variables.iter().map(|variable| reader.is_sum(&variable.name)).collect();
    let count = variables.len();
    for (v, variable) in variables.iter_mut().enumerate() {
        if let Some(&finest) = cadences.iter().skip(v).step_by(count).min() {
            notes.extend(binning.note(finest, &variable.name, sums[v]));
            mark_amount(
                variable,
                "",
                Steps { is_sum: sums[v], were_combined: binning.changes(finest) },
            );
        }
    }
    let mut values = vec![0.0; axis.len() * series.len()];
    values.par_chunks_mut(axis.len()).zip(series).enumerate().for_each(|(i, (out, dated))| {
        dated.write(binning, cadences[i], sums[i % sums.len()], bins.start, out)
    });

    let places: Vec<[f64; 2]> = stations.iter().map(|station| station.place).collect();
    let sites = places
        .iter()
        .any(|place| !place[0].is_nan())
        .then(|| Sites::stations(places))
        .transpose()
        .map_err(|error| content(place, error))?;
    let rows = SeriesSet::new(axis, values)
        .and_then(|rows| rows.with_variables(variables.len()))
        .map_err(|error| content(place, error))?;
    let (ids, names): (Vec<String>, _) =
        stations.into_iter().map(|station| (station.id, station.name)).unzip();
    Ok(Dataset {
        layout,
        variables,
        axis,
        count: ids.len(),
        ids,
        names,
        sites,
        grid: None,
        values: Values::Rows(rows),
        notes,
    })
}

/// The variables in the order asked for, as the files spell them.
fn variables(reader: &Reader, records: &Pieces, place: &str) -> Result<Vec<Variable>> {
    let mut found: Vec<Variable> = Vec::new();
    for (_, record) in records {
        if !found.iter().any(|known| is_named(known, &record.variable.name)) {
            found.push(record.variable.clone());
        }
    }
    let find = |name: &String| {
        found
            .iter()
            .find(|variable| is_named(variable, name))
            .cloned()
            .ok_or_else(|| content(place, format!("there is no variable {name}")))
    };
    match (&reader.variables[..], &found[..]) {
        ([], [_]) => Ok(found),
        ([], _) => Err(ambiguous(
            place,
            format!(
                "there are several variables: {}",
                listing(found.iter().map(|variable| &variable.name))
            ),
            "choose with --var",
        )),
        (asked, _) => asked.iter().map(find).collect(),
    }
}

fn is_named(variable: &Variable, name: &str) -> bool {
    variable.name == name || key(&variable.name) == key(name)
}

/// The stations in order of first appearance, and the pieces of each one's variables in turn.
fn group(records: Pieces, variables: &[Variable]) -> (Vec<Station>, Vec<Pieces>) {
    let (mut numbers, mut stations, mut series) =
        (HashMap::new(), Vec::new(), Vec::<Pieces>::new());
    for (file, record) in records {
        let number = *numbers.entry(record.station.id.to_lowercase()).or_insert(stations.len());
        if number == stations.len() {
            stations.push(record.station.clone());
            series.resize_with(stations.len() * variables.len(), Vec::new);
        }
        if let Some(v) =
            variables.iter().position(|variable| is_named(variable, &record.variable.name))
        {
            series[number * variables.len() + v].push((file, record));
        }
    }
    (stations, series)
}

/// Replaces the numbers that mark missing values in one variable by NaN, and says so.
pub(super) fn blank_marks(mut values: Vec<&mut [f64]>, name: &str) -> Option<String> {
    let marks = values
        .par_iter()
        .map(|values| MarkFinder::of(values))
        .reduce_with(MarkFinder::merge)?
        .marks();
    let blank = |values: &mut &mut [f64]| {
        values
            .iter_mut()
            .filter(|value| marks.contains(value))
            .map(|value| *value = f64::NAN)
            .count()
    };
    let count: usize = (!marks.is_empty()).then(|| values.par_iter_mut().map(blank).sum())?;
    Some(format!("{name}: {count} values of {} were read as missing", listing(&marks)))
}

/// Applies `work` to each series, but only once to neighbours that share their dates.
fn per_timeline<T: Copy + Send>(series: &[Pieces], work: impl Fn(&Pieces) -> T + Sync) -> Vec<T> {
    let share = |a: &Pieces, b: &Pieces| matches!((&a[..], &b[..]), ([a], [b]) if Arc::ptr_eq(&a.1.stamps, &b.1.stamps));
    let runs: Vec<&[Pieces]> = series.chunk_by(share).collect();
    runs.par_iter().flat_map_iter(|run| std::iter::repeat_n(work(&run[0]), run.len())).collect()
}

fn moments(pieces: &Pieces) -> impl Iterator<Item = Moment> {
    pieces.iter().flat_map(|(_, record)| record.stamps.iter().map(|stamp| stamp.0))
}

/// A table names no calendar, but a model's shows in its Februaries.
fn calendar_of(series: &[Pieces]) -> Calendar {
    let has_30_february = per_timeline(series, |pieces| {
        moments(pieces).any(|moment| (moment.month, moment.day) == (2, 30))
    });
    let has_31st = || per_timeline(series, |pieces| moments(pieces).any(|moment| moment.day == 31));
    if has_30_february.contains(&true) && !has_31st().contains(&true) {
        Calendar::Days360
    } else {
        Calendar::Gregorian
    }
}

fn cadence_of(calendar: Calendar, pieces: &Pieces) -> Option<Cadence> {
    let mut moments: Vec<Moment> = moments(pieces).collect();
    moments.sort_unstable();
    Cadence::of(calendar, moments.into_iter())
}

fn in_time_order(
    mut pieces: Pieces,
    cadence: Cadence,
    duplicates: Duplicates,
    sheets: &[Sheet],
) -> Result<Dated> {
    if let [(_, only)] = &mut pieces[..]
        && only.stamps.is_sorted_by(|a, b| cadence.date_of(a.0) < cadence.date_of(b.0))
    {
        return Ok(Dated {
            stamps: only.stamps.clone(),
            values: std::mem::take(&mut only.values),
            repeats: 0,
        });
    }
    let mut all: Vec<(Moment, f64, usize, u32)> = Vec::new();
    for (file, record) in &pieces {
        all.extend(record.stamps.iter().zip(&record.values).map(|(&(moment, line), &value)| {
            (cadence.date_of(moment), value, *file, line.max(record.line))
        }));
    }
    all.sort_by_key(|entry| entry.0);
    let (mut stamps, mut values, mut repeats) = (Vec::new(), Vec::new(), 0);
    for same in all.chunk_by(|a, b| a.0 == b.0) {
        let known = || same.iter().filter(|entry| !entry.1.is_nan());
        let first = known().next().unwrap_or(&same[0]);
        let place = |entry: &(Moment, f64, usize, u32)| {
            format!("{}, line {}", sheets[entry.2].file, entry.3)
        };
        values.push(match (known().find(|entry| entry.1 != first.1), duplicates) {
            (None, _) | (_, Duplicates::First) => first.1,
            (Some(other), Duplicates::Refuse) => {
                return Err(duplicate_error(
                    format!("{}, series {}", place(other), pieces[0].1.station.id),
                    other.0,
                    place(first),
                ));
            }
            (_, Duplicates::Last) => known().next_back().unwrap_or(first).1,
            (_, Duplicates::Mean) => {
                known().map(|entry| entry.1).sum::<f64>() / known().count() as f64
            }
        });
        stamps.push((first.0, first.3));
        repeats += usize::from(known().nth(1).is_some());
    }
    Ok(Dated { stamps: stamps.into(), values, repeats })
}

impl Dated {
    /// Fills `out`, which starts at bin `first`.
    fn write(self, binning: Binning, cadence: Cadence, sum: bool, first: i64, out: &mut [f64]) {
        // As many different months as the axis has are all of its months.
        if cadence == Cadence::Months(1)
            && !binning.changes(cadence)
            && self.values.len() == out.len()
        {
            return out.copy_from_slice(&self.values);
        }
        let known = self.stamps.iter().zip(&self.values).filter(|(_, value)| !value.is_nan());
        let binned = known
            .filter_map(|(stamp, &value)| Some(((binning.bin(stamp.0)? - first) as usize, value)));
        if !binning.changes(cadence) {
            out.fill(f64::NAN);
            return binned.for_each(|(at, value)| out[at] = value);
        }
        let mut counts = vec![0.0; out.len()];
        binned.for_each(|(at, value)| (out[at], counts[at]) = (out[at] + value, counts[at] + 1.0));
        for ((out, count), bin) in out.iter_mut().zip(counts).zip(first..) {
            *out = combine(*out, count, binning.needed(bin, cadence, sum), sum);
        }
    }
}
