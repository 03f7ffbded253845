//! Steps in a station's record that its neighbours do not share.

mod reference;
mod step;

use rayon::prelude::*;

use crate::error::Result;
use crate::sites::Sites;
use crate::source::{SeriesSource, for_each_block};
use crate::trends::annual::annual_values;
use crate::variable::Variable;
use reference::Reference;
use step::{Staircase, Step, staircases};

/// A test needs this many years in common with each neighbour.
const FEWEST_YEARS: usize = 15;
/// Each station is compared with the best of this many that lie nearest.
const CANDIDATES: usize = 32;
/// Without coordinates every station is a candidate, up to this many.
const MOST_UNPLACED: usize = 2000;
/// A neighbour's step shows in a clean station too, but more faintly. So the clearest steps are
/// taken off first: each round takes those whose statistic is this many times the critical one.
const ROUNDS: [f64; 4] = [3.0, 1.5, 1.0, 1.0];

/// A step in a station's annual values that its neighbours do not share, as a move or a new
/// instrument makes.
///
/// The station is compared with up to ten that correlate best with it, among the 32 nearest, after
/// their own steps are taken off. Up to four steps in the difference are tested as in the standard
/// normal homogeneity test (Alexandersson, 1986), allowing for persistence. They must also fit
/// better than a steady drift. The largest is given. One within three years of an end is dated to
/// the third, and too small. A step that most neighbours share cannot be seen.
///
/// A test needs three neighbours with 15 complete years in common. Cells that stand for areas are
/// not screened, and nor are stations without coordinates among more than 2,000.
///
/// ```
/// use isoclime_features::{Break, SeriesSet, TimeAxis};
///
/// // Six stations share their weather. The last reads 0.8 too high from 1990 on.
/// let year = |i: usize| {
///     let station = i / 50;
///     let year = i % 50;
///     let step = if station == 5 && year >= 29 { 0.8 } else { 0.0 };
///     step + ((year * year) as f64).sin() + 0.1 * ((i * i * i) as f64).sin()
/// };
/// let values: Vec<f64> = (0..300).map(year).collect();
/// let found = Break::find(&SeriesSet::new(TimeAxis::new(1961, 1, 1, 50)?, values)?)?;
/// let step = found.iter().find(|own| own.series == 5).unwrap();
/// assert!(step.year == 1990 && (step.size - 0.8).abs() < 0.1);
/// # Ok::<(), isoclime_features::FeatureError>(())
/// ```
#[derive(Debug, Clone, Copy, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Break {
    /// The station's number in the source.
    pub series: usize,
    /// The variable, counted from 0.
    pub variable: usize,
    /// The first complete year at the new level.
    pub year: i32,
    /// The level after less that before, in annual means or, of [totals](Variable::total), sums.
    pub size: f64,
}

impl Break {
    /// The breaks of a source, by series and then by variable. [Wild values](crate::Extractor#wild-values)
    /// count as gaps.
    ///
    /// # Errors
    /// If a value is infinite, or the source fails.
    pub fn find(source: &dyn SeriesSource) -> Result<Vec<Self>> {
        let Some(mut network) = Network::awaiting(source) else { return Ok(Vec::new()) };
        let axis = source.axis();
        let variables = source.variables();
        let mut annual = vec![0.0; network.years];
        for_each_block(source, |_, values| {
            for (values, variable) in values.chunks(axis.len()).zip(variables.iter().cycle()) {
                annual_values(axis, values, variable, &mut annual);
                network.add(&annual);
            }
            Ok(())
        })?;
        Ok(network.screen()?.breaks)
    }
}

/// The annual values of some stations.
pub(crate) struct Network<'a> {
    sites: Option<&'a Sites>,
    variables: Vec<Variable>,
    first_year: i32,
    years: usize,
    /// Each station in turn, and within it each variable.
    values: Vec<f64>,
}

pub(crate) struct Screening {
    pub(crate) breaks: Vec<Break>,
    /// The stations that were tested in some variable, rising.
    pub(crate) tested: Vec<usize>,
}

impl<'a> Network<'a> {
    /// `None` if the source is not screened.
    pub(crate) fn awaiting(source: &'a dyn SeriesSource) -> Option<Self> {
        let sites = source.sites();
        let is_screened = sites.map_or(source.count() <= MOST_UNPLACED, Sites::are_stations);
        is_screened.then(|| Self {
            sites,
            variables: source.variables(),
            first_year: source.axis().date(0).0,
            years: source.axis().years().len(),
            values: Vec::new(),
        })
    }

    pub(crate) fn add(&mut self, annual: &[f64]) {
        self.values.extend_from_slice(annual);
    }

    pub(crate) fn screen(&self) -> Result<Screening> {
        let mut breaks = Vec::new();
        let mut tested = Vec::new();
        for (variable, measured) in self.variables.iter().enumerate() {
            let all = self.values.chunks(self.years).skip(variable).step_by(self.variables.len());
            let is_long = |own: &[f64]| own.iter().filter(|v| !v.is_nan()).count() >= FEWEST_YEARS;
            let (series, rows): (Vec<usize>, Vec<&[f64]>) =
                all.enumerate().filter(|(_, own)| is_long(own)).unzip();
            let references = Reference::of_all(&rows, &self.candidates(&series)?, measured.amount);
            let has_one = series.iter().zip(&references).filter(|(_, own)| own.is_some());
            tested.extend(has_one.map(|(&series, _)| series));
            for (&series, steps) in series.iter().zip(steps(&rows, &references)) {
                let step = steps.into_iter().max_by(|a, b| a.size.abs().total_cmp(&b.size.abs()));
                breaks.extend(step.map(|Step { position, size }| Break {
                    series,
                    variable,
                    year: self.first_year + position as i32,
                    size,
                }));
            }
        }
        breaks.sort_by_key(|own| (own.series, own.variable));
        tested.sort_unstable();
        tested.dedup();
        Ok(Screening { breaks, tested })
    }

    /// For each of some series, the positions in that list of those that may be its neighbours.
    fn candidates(&self, series: &[usize]) -> Result<Vec<Vec<usize>>> {
        let mut all = match self.sites {
            Some(sites) => sites.nearby(series, CANDIDATES)?,
            None => vec![Vec::new(); series.len()],
        };
        if series.len() <= MOST_UNPLACED {
            for (row, own) in all.iter_mut().enumerate().filter(|(_, own)| own.is_empty()) {
                own.extend((0..series.len()).filter(|&other| other != row));
            }
        }
        Ok(all)
    }
}

/// Each row's steps against its reference, from which the steps found so far are taken off.
fn steps(rows: &[&[f64]], references: &[Option<Reference>]) -> Vec<Vec<Step>> {
    let mut found = vec![Vec::new(); rows.len()];
    let mut has_changed = vec![true; rows.len()];
    let mut fits: Vec<Vec<Staircase>> = vec![Vec::new(); rows.len()];
    for strictness in ROUNDS {
        fits.par_iter_mut().enumerate().with_min_len(16).for_each(|(row, fits)| {
            let is_stale = |own: &&Reference| own.rows().any(|neighbor| has_changed[neighbor]);
            if let Some(reference) = references[row].as_ref().filter(is_stale) {
                *fits = staircases(&reference.difference(rows[row], rows, &found));
            }
        });
        let most = |fits: &Vec<Staircase>| {
            let clear = fits.iter().rfind(|own| own.strength > strictness);
            clear.map_or_else(Vec::new, |own| own.steps.clone())
        };
        let all: Vec<Vec<Step>> = fits.iter().map(most).collect();
        let own_steps = |(steps, reference): (&Vec<Step>, &Option<Reference>)| {
            let is_own = |step: &Step| !reference.iter().any(|own| own.echoes(*step, &all, &found));
            steps.iter().copied().filter(is_own).collect()
        };
        let next: Vec<Vec<Step>> = all.iter().zip(references).map(own_steps).collect();
        has_changed = next.iter().zip(&found).map(|(next, last)| next != last).collect();
        found = next;
    }
    found
}
