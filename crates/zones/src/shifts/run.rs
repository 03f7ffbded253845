//! A record of later climates: a model run, or the observations themselves.

use std::collections::HashMap;

use isoclime_cluster::Points;
use isoclime_features::{Column, Excerpt, Feature, Features, SeriesSource, Yearly};

use super::noise::Divisions;
use super::{Move, Shifts, Years};
use crate::embedding::Coordinate;
use crate::error::{Result, ZoningError, require_any};
use crate::model::{Match, Matched};
use crate::nearby::series_near;
use crate::progress::{Progress, Stage};

/// A coastal station may lie a cell away from a run that covers only land.
const REACH: f64 = 2.0;
/// A change in a run's desert must not be blown up without limit.
const MOST_GAIN: f64 = 3.0;

pub(super) struct Run<'a> {
    source: &'a dyn SeriesSource,
    pub(super) yearly: Yearly<'a>,
    /// Each axis of the points, with its column among the features.
    axes: Vec<(usize, Coordinate)>,
    /// For each row of the base, the series that it takes its change from.
    pub(super) series: Vec<Option<usize>>,
    /// For each row and axis. Empty for observations.
    corrections: Vec<Correction>,
}

/// Turns a run's feature into `observed + gain * (feature - base)`.
#[derive(Default)]
struct Correction {
    observed: f64,
    base: f64,
    gain: f64,
}

/// What a run's change is multiplied by. A run that rains twice too much also changes twice too
/// much, so the change in an amount is scaled to the observed level.
fn gain(observed: &Features, row: usize, run: &Features, run_row: usize, variable: usize) -> f64 {
    let is_level =
        |own: &Column| (own.variable(), own.feature()) == (Some(variable), Some(Feature::Mu));
    let level = observed.columns().iter().position(is_level);
    match level.filter(|_| observed.variables()[variable].amount) {
        Some(level) if run.row(run_row)[level] > 0.0 => {
            (observed.row(row)[level] / run.row(run_row)[level]).clamp(0.0, MOST_GAIN)
        }
        _ => 1.0,
    }
}

/// The different series among some, in order.
pub(super) fn distinct(series: impl Iterator<Item = usize>) -> Vec<usize> {
    let mut all: Vec<usize> = series.collect();
    all.sort_unstable();
    all.dedup();
    all
}

impl<'a> Run<'a> {
    pub(super) fn new(
        shifts: &Shifts,
        matched: &Matched<'a>,
        progress: Progress<'_>,
    ) -> Result<Self> {
        let observed = shifts.base.features();
        let columns = shifts.model.find_columns(observed)?;
        let mut run = Self {
            source: matched.source,
            yearly: Yearly::new(&shifts.model.extractor(), matched.source)?,
            axes: columns.into_iter().map(|(column, own)| (column, own.clone())).collect(),
            series: observed.series_numbers().iter().copied().map(Some).collect(),
            corrections: Vec::new(),
        };
        if shifts.runs == 0 {
            return Ok(run);
        }
        // Only changes are used, so no level would show that the units differ.
        for (own, other) in shifts.model.variables().iter().zip(&matched.measured) {
            if own.is_in_doubt_with(other) {
                return Err(ZoningError::doubtful_unit(other, own));
            }
        }

        let base = features_of(shifts, run.source, &shifts.base_years, progress)?;
        let rows = rows_for(observed, &base)?;
        if rows.iter().all(Option::is_none) {
            return Err(ZoningError::Elsewhere);
        }
        for (own, row) in rows.iter().enumerate() {
            for (column, coordinate) in &run.axes {
                let variable = coordinate.column.variable().unwrap_or_default();
                let correction = |row: usize| Correction {
                    observed: observed.row(own)[*column],
                    base: base.row(row)[*column],
                    gain: gain(observed, own, &base, row, variable),
                };
                run.corrections.push(row.map(correction).unwrap_or_default());
            }
        }
        run.series = rows.iter().map(|row| row.map(|row| base.series_numbers()[row])).collect();
        Ok(run)
    }

    /// The match of each of some rows of the base, given the run's features for it over some years.
    pub(super) fn matches<'f>(
        &self,
        shifts: &Shifts,
        rows: impl Iterator<Item = (usize, &'f [f64])>,
        steps: usize,
    ) -> Result<Vec<Match>> {
        let dimension = self.axes.len();
        let mut points = Vec::new();
        for (row, features) in rows {
            for (axis, (column, coordinate)) in self.axes.iter().enumerate() {
                let value = match self.corrections.get(row * dimension + axis) {
                    Some(Correction { observed, base, gain }) => {
                        observed + gain * (features[*column] - base)
                    }
                    None => features[*column],
                };
                points.push(coordinate.of(value));
            }
        }
        if points.is_empty() {
            return Ok(Vec::new());
        }
        shifts.model.matches(&Points::from_vec(points, dimension)?, steps)
    }

    /// Where each row of the base is in a period.
    pub(super) fn moves(
        &self,
        shifts: &Shifts,
        years: &Years,
        seed: u64,
        progress: Progress<'_>,
    ) -> Result<Vec<Option<Move>>> {
        let needed = distinct(self.series.iter().flatten().copied());
        let features =
            features_of(shifts, &Excerpt::new(self.source).series(&needed)?, years, progress)?;
        let mut row_of_series = vec![None; self.source.count()];
        for (row, &position) in features.series_numbers().iter().enumerate() {
            row_of_series[needed[position]] = Some(row);
        }
        let usable = || {
            let own_row = |row: usize| Some((row, features.row(row_of_series[self.series[row]?]?)));
            (0..self.series.len()).filter_map(own_row)
        };
        let matches = self.matches(shifts, usable(), features.axis().len())?;
        let mut moves = vec![None; self.series.len()];
        for ((row, _), to) in usable().zip(matches) {
            moves[row] = Some(Move { to, beyond_noise: false, agreement: 1.0 });
        }
        self.test_against_noise(shifts, years, seed, &mut moves)?;
        Ok(moves)
    }

    fn test_against_noise(
        &self,
        shifts: &Shifts,
        years: &Years,
        seed: u64,
        moves: &mut [Option<Move>],
    ) -> Result<()> {
        let mut moved = Vec::new();
        for ((own, &base), series) in moves.iter_mut().zip(shifts.base.zones()).zip(&self.series) {
            moved.extend(own.as_mut().filter(|own| own.to.zone() != base).zip(*series));
        }
        let tested = distinct(moved.iter().map(|(_, series)| *series));

        let record = self.source.axis().year_range();
        let periods = [&shifts.base_years, years]
            .map(|own| *own.start().max(record.start())..=*own.end().min(record.end()));
        let divisions = Divisions::new(&periods, seed);
        let verdicts =
            self.yearly.with_weather(&tested, &periods, divisions.years(), |weather| {
                let on_axes = |year: usize, axis: usize| {
                    let (column, coordinate) = &self.axes[axis];
                    coordinate.of_change(weather[year * self.yearly.width() + column])
                };
                divisions.is_beyond_noise(self.axes.len(), on_axes)
            })?;
        for (own, series) in moved {
            own.beyond_noise = verdicts[tested.partition_point(|&other| other < series)];
        }
        Ok(())
    }
}

fn features_of(
    shifts: &Shifts,
    source: &dyn SeriesSource,
    years: &Years,
    progress: Progress<'_>,
) -> Result<Features> {
    let on_block = |done, total| progress(Stage::Periods, done, total);
    let features =
        shifts.model.extractor().years(years.clone()).extract_with_progress(source, on_block)?;
    require_any(&features)?;
    Ok(features)
}

/// The row of a run's features for each observed row: by place, or else by id, or else by number.
fn rows_for(observed: &Features, run: &Features) -> Result<Vec<Option<usize>>> {
    let row_of = |series: usize| run.series_numbers().binary_search(&series).ok();
    if let Some((own, other)) = observed.sites().zip(run.sites()) {
        let places = own.select(observed.series_numbers())?;
        let found = series_near(places.coordinates(), other, run.series_numbers(), REACH)?;
        // Grids without coordinates can only be the same grid.
        let is_unplaced = other.coordinates().iter().all(|place| place[0].is_nan());
        if !(is_unplaced && own.shape() == other.shape()) {
            return Ok(found.into_iter().map(|series| row_of(series?)).collect());
        }
    }
    if observed.id(0).and(run.id(0)).is_some() {
        let by_id: HashMap<_, usize> = (0..run.len()).map(|row| (run.id(row), row)).collect();
        return Ok((0..observed.len()).map(|row| by_id.get(&observed.id(row)).copied()).collect());
    }
    if observed.series_count() != run.series_count() {
        return Err(ZoningError::Elsewhere);
    }
    Ok(observed.series_numbers().iter().map(|&series| row_of(series)).collect())
}
