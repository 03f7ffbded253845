//! Zones through time.

mod flows;
mod noise;
mod period;
mod results;
mod run;
#[cfg(feature = "serde")]
mod storage;
mod vote;
mod windows;

use std::ops::{ControlFlow, RangeInclusive};

use isoclime_features::{Recipe, SeriesSource, TimeAxis};

pub use period::{Area, Move, Shift, Transition, ZoneShift};
pub use results::Shifts;
pub use windows::Window;

use crate::error::{Result, ZoningError, require_any};
use crate::model::{Matched, ZoneModel};
use crate::progress::{Progress, Stage, report, silent};
use crate::zoning::Zoning;
use run::Run;

type Years = RangeInclusive<i32>;

/// A record must hold this share of a period's steps, or it is another period.
const HELD: f64 = 0.8;

/// Follows the zones of a base period into later ones.
///
/// The zones are found once, by [level and season](Recipe::Normals). Each series is then
/// [assigned](ZoneModel::assign) to them by its climate in each period.
///
/// ```
/// use isoclime_features::SeriesSet;
/// use isoclime_zones::{Shifting, Zoning};
///
/// // Stations at 0, 1, 2 ... 11 degrees, which are 3 degrees warmer from 1991.
/// let month = |i: usize| {
///     let level = (i / 720 + 3 * (i % 720 / 360)) as f64;
///     level + 7.0 * (i as f64 * std::f64::consts::FRAC_PI_6).sin() + 0.3 * ((i * i) as f64).sin()
/// };
/// let values: Vec<f64> = (0..12 * 720).map(month).collect();
/// let stations = SeriesSet::monthly(1961, 1, &values, 12)?;
///
/// let shifting = Shifting::new(1961..=1990).period(1991..=2020).zoning(Zoning::new().k(2));
/// let shifts = shifting.fit(&stations)?;
/// let later = &shifts.periods()[0];
/// assert_eq!((later.zones[0].before.series, later.zones[0].after.series), (6, 3));
///
/// let moved = later.moves[4].unwrap();
/// assert!(moved.to.zone() == Some(1) && moved.beyond_noise);
/// assert_eq!(later.moves[11].unwrap().to.zone(), None); // warmer than anything before
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug, Clone)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[must_use]
pub struct Shifting {
    base: Years,
    periods: Vec<Years>,
    window: Option<u16>,
    zoning: Zoning,
    model: Option<ZoneModel>,
}

impl Shifting {
    /// Starts from the calendar years of the base period.
    pub fn new(base: RangeInclusive<i32>) -> Self {
        Self { base, periods: Vec::new(), window: None, zoning: Zoning::new(), model: None }
    }

    /// Adds a period to compare with it.
    pub fn period(mut self, years: RangeInclusive<i32>) -> Self {
        self.periods.push(years);
        self
    }

    /// Also slides a window of this many years, a year at a time, from the start of the base period
    /// to the end of the record. If no period is given, its last position is one.
    pub fn window(mut self, years: u16) -> Self {
        self.window = Some(years);
        self
    }

    /// How the zones of the base period are found, and the seed. Its recipe and period are not used.
    pub fn zoning(mut self, zoning: Zoning) -> Self {
        self.zoning = zoning;
        self
    }

    /// Follows these zones, in place of finding any. Their level and season alone count, in the base
    /// period too, so a series near a border can start in another zone than it was fitted to.
    pub fn model(mut self, model: ZoneModel) -> Self {
        self.model = Some(model);
        self
    }

    /// The years that it looks at, which are all that need to be read.
    pub fn years(&self) -> RangeInclusive<i32> {
        let periods = || self.periods.iter().chain([&self.base]);
        let first = periods().map(|own| *own.start()).fold(i32::MAX, i32::min);
        let last = periods().map(|own| *own.end()).fold(i32::MIN, i32::max);
        first..=if self.window.is_some() { i32::MAX } else { last }
    }

    /// Follows the zones through the record of one source.
    ///
    /// # Errors
    /// If there is neither period nor window, the record holds under 80% of one, no series is
    /// usable in one, level and season cannot tell the model's zones apart, or as
    /// [`Zoning::fit_features`] and [`ZoneModel::assign`].
    pub fn fit(&self, source: &dyn SeriesSource) -> Result<Shifts> {
        self.carry(source, &[])
    }

    /// Finds the zones in observations, and carries them forward by the change in model runs.
    ///
    /// A run is biased, so only its change since the base period is used. That is added to the
    /// observed features; that of an amount is first scaled by the observed level over the run's, up to
    /// threefold. Each series takes it from the
    /// run's nearest cell or station, if that is no further off than a cell's diagonal. Without
    /// coordinates, series are matched by id. Of several runs, a series gets the zone that most give,
    /// with their [share](Move::agreement). With no runs, this is [`fit`](Self::fit).
    ///
    /// ```
    /// # use isoclime_features::SeriesSet;
    /// # use isoclime_zones::{Shifting, Zoning};
    /// let weather = |i: usize| 0.3 * ((i * i) as f64).sin();
    /// let observed: Vec<f64> = (0..12 * 360).map(|i| (i / 360) as f64 + weather(i)).collect();
    /// // The run is 20 degrees too warm, and gains 3.
    /// let run: Vec<f64> = (0..12 * 720).map(|i| (20 + i % 720 / 360 * 3) as f64 + weather(i)).collect();
    /// let observed = SeriesSet::monthly(1961, 1, &observed, 12)?;
    /// let run = SeriesSet::monthly(1961, 1, &run, 12)?;
    ///
    /// let shifting = Shifting::new(1961..=1990).period(1991..=2020).zoning(Zoning::new().k(2));
    /// assert_eq!(shifting.carry(&observed, &[&run])?.periods()[0].zones[0].after.series, 3);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// As [`fit`](Self::fit), or if a run lacks the base period, lies elsewhere, or states a unit
    /// where the observations do not, or the reverse.
    pub fn carry(&self, observed: &dyn SeriesSource, runs: &[&dyn SeriesSource]) -> Result<Shifts> {
        self.carry_with_progress(observed, runs, silent)
    }

    /// As [`carry`](Self::carry), with the `progress` of [`Zoning::fit_with_progress`].
    ///
    /// # Errors
    /// As [`carry`](Self::carry), or if `progress` breaks.
    pub fn carry_with_progress(
        &self,
        observed: &dyn SeriesSource,
        runs: &[&dyn SeriesSource],
        progress: impl Fn(Stage, usize, usize) -> ControlFlow<()> + Sync,
    ) -> Result<Shifts> {
        require_held(&self.base, observed.axis())?;
        let only_observed = [observed];
        let sources = if runs.is_empty() { &only_observed[..] } else { runs };
        let records: Vec<TimeAxis> = sources.iter().map(|source| source.axis()).collect();
        // Before the work, and again below, since a season may lack the record's first or last year.
        self.periods_in(&records, !runs.is_empty())?;
        let mut shifts = self.base_of(observed, &progress)?;
        shifts.runs = runs.len();

        let model = shifts.model.clone();
        let blame = |run: usize, error: ZoningError| error.in_run(run, !runs.is_empty());
        model.with_all_matched(sources, blame, |matched| {
            let records: Vec<TimeAxis> = matched.iter().map(|own| own.source.axis()).collect();
            let mut followed = Vec::new();
            for (number, own) in matched.iter().enumerate() {
                let run = Run::new(&shifts, own, &progress);
                followed.push(run.map_err(|error| blame(number, error))?);
            }
            for years in self.periods_in(&records, !runs.is_empty())? {
                let mut by_run = Vec::new();
                for (number, run) in followed.iter().enumerate() {
                    let moves = run.moves(&shifts, &years, self.zoning.seed, &progress);
                    by_run.push(moves.map_err(|error| blame(number, error))?);
                }
                let moves = vote::of_runs(shifts.base.zones(), by_run);
                let held = least_held(&records, &years)?;
                shifts.periods.push(Shift::new(&shifts, years, held, moves));
            }
            if let Some(window) = self.window {
                let years = self.sliding_years(&records);
                windows::slide(&mut shifts, &followed, years, window.into(), &progress)?;
            }
            Ok(())
        })?;
        Ok(shifts)
    }

    /// The years that all records have from the start of the base period.
    fn sliding_years(&self, records: &[TimeAxis]) -> Years {
        let years = || records.iter().map(TimeAxis::year_range);
        let first = years().map(|own| *own.start()).fold(*self.base.start(), i32::max);
        first..=years().map(|own| *own.end()).fold(i32::MAX, i32::min)
    }

    /// The periods, once it is known that each record holds them, and the base and the window too.
    fn periods_in(&self, records: &[TimeAxis], are_runs: bool) -> Result<Vec<Years>> {
        let mut periods = self.periods.clone();
        if let Some(window) = self.window {
            let (first, last) = self.sliding_years(records).into_inner();
            let longest = last.saturating_sub(first).saturating_add(1);
            if !(4..=longest).contains(&window.into()) {
                return Err(ZoningError::Window { window, longest });
            }
            if periods.is_empty() {
                periods.push(last + 1 - i32::from(window)..=last);
            }
        }
        if periods.is_empty() {
            return Err(ZoningError::NoPeriod);
        }
        for (number, &record) in records.iter().enumerate() {
            for years in periods.iter().chain([&self.base]) {
                require_held(years, record).map_err(|error| error.in_run(number, are_runs))?;
            }
        }
        let mut distinct: Vec<Years> = Vec::new();
        for years in periods {
            if !distinct.contains(&years) {
                distinct.push(years);
            }
        }
        Ok(distinct)
    }

    /// The zones, and each series' zone in the base period.
    fn base_of(&self, observed: &dyn SeriesSource, progress: Progress<'_>) -> Result<Shifts> {
        let on_block = |done, total| progress(Stage::Features, done, total);
        report(progress, Stage::Features, 0, observed.count())?;
        let Some(given) = &self.model else {
            if self.zoning.current_recipe() == Recipe::Anomalies {
                return Err(ZoningError::NotByState);
            }
            let extractor = self.zoning.extractor.clone().recipe(Recipe::Normals);
            let features =
                extractor.years(self.base.clone()).extract_with_progress(observed, on_block)?;
            let fit = self.zoning.clone().recipe(Recipe::Normals).fit_table(features, progress)?;
            let base = fit.model.assign_table(fit.features, observed.variables())?;
            return Ok(Shifts::of_base(fit.model, self.base.clone(), base));
        };
        let model = given.of_state().ok_or(ZoningError::NotByState)?;
        let base = model.with_matched(observed, |Matched { source, measured }| {
            let extractor = model.extractor().years(self.base.clone());
            let features = extractor.extract_with_progress(*source, on_block)?;
            require_any(&features)?;
            model.assign_table(features, measured.clone())
        })?;
        Ok(Shifts::of_base(model, self.base.clone(), base))
    }
}

fn least_held(records: &[TimeAxis], years: &Years) -> Result<TimeAxis> {
    let record = records.iter().min_by_key(|record| record.positions_in(years).len());
    let (_, held) =
        record.expect("there is a source").between((*years.start(), 1), (*years.end(), 12))?;
    Ok(held)
}

fn require_held(years: &Years, record: TimeAxis) -> Result<()> {
    let count = f64::from(*years.end()) - f64::from(*years.start()) + 1.0;
    let held = record.positions_in(years).len() as f64 / record.period() as f64;
    if count > 0.0 && held >= HELD * count {
        return Ok(());
    }
    let (first, last) = years.clone().into_inner();
    // A reader may have cut the record's other end.
    let record = if first < record.date(0).0 {
        format!("starts in {}", record.label(0))
    } else {
        format!("ends in {}", record.label(record.len() - 1))
    };
    Err(ZoningError::OutsideRecord { first, last, record })
}
