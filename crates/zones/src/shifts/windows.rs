//! Zones along a sliding window, and the year in which each series leaves its own.

use std::ops::{Range, RangeInclusive};

use super::flows::Flows;
use super::period::Area;
use super::run::{Run, distinct};
use super::vote::most_given;
use super::{Shifts, Years};
use crate::error::Result;
use crate::progress::{Progress, Stage, report};

/// About this many pairs of a series and a window are held at once.
const AT_ONCE: usize = 1 << 18;

/// The zones in one position of a sliding window.
///
/// ```
/// # use isoclime_features::{SeriesSet, TimeAxis};
/// # use isoclime_zones::{Shifting, Zoning};
/// // Stations at 0, 1, 2 ... 11 degrees, which gain one in ten years.
/// let values: Vec<f64> = (0..12 * 40).map(|i| f64::from(i / 40) + f64::from(i % 40) / 10.0).collect();
/// let stations = SeriesSet::new(TimeAxis::new(1981, 1, 1, 40)?, values)?;
/// let shifts = Shifting::new(1981..=1990).window(10).zoning(Zoning::new().k(2)).fit(&stations)?;
///
/// let last = shifts.windows().last().unwrap();
/// assert_eq!((last.years.clone(), last.areas[0].series), (2011..=2020, 3));
/// assert!(shifts.emergence()[0].is_none() && shifts.emergence()[5] < shifts.emergence()[4]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug, Clone, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Window {
    /// Its years.
    pub years: RangeInclusive<i32>,
    /// Each zone's area, counted as in a [`Shift`](crate::Shift), and last that without analogue.
    pub areas: Vec<Area>,
}

impl Window {
    /// Its middle year, the later of two.
    pub fn middle(&self) -> i32 {
        self.years.start().midpoint(self.years.end().saturating_add(1))
    }
}

/// A series' zone in a window: absent if it is not usable there, and `None` without analogue.
type Finding = Option<Option<usize>>;

struct Slide {
    years: Years,
    window: i32,
    positions: usize,
}

impl Slide {
    /// For each of some rows of the base, its finding in each position.
    fn findings(&self, shifts: &Shifts, run: &Run<'_>, rows: Range<usize>) -> Result<Vec<Finding>> {
        let series = distinct(run.series[rows.clone()].iter().flatten().copied());
        let features = run.yearly.sliding(&series, self.years.clone(), self.window)?;
        let mut usable = Vec::new();
        for row in rows.clone() {
            let Some(own) = run.series[row] else { continue };
            let by_position =
                features[series.partition_point(|&other| other < own)].chunks(run.yearly.width());
            let known =
                by_position.enumerate().filter(|(_, own)| !own.iter().any(|value| value.is_nan()));
            usable.extend(known.map(|(position, features)| (row, position, features)));
        }

        let steps = self.window as usize * shifts.model.period().period();
        let matches =
            run.matches(shifts, usable.iter().map(|&(row, _, features)| (row, features)), steps)?;
        let mut findings = vec![None; rows.len() * self.positions];
        for ((row, position, _), found) in usable.iter().zip(matches) {
            findings[(row - rows.start) * self.positions + position] = Some(found.zone());
        }
        Ok(findings)
    }
}

/// Gives the shifts their windows and years of emergence.
pub(super) fn slide(
    shifts: &mut Shifts,
    runs: &[Run<'_>],
    years: Years,
    window: i32,
    progress: Progress<'_>,
) -> Result<()> {
    let firsts = *years.start()..=years.end() + 1 - window;
    let slide = Slide { years, window, positions: firsts.clone().count() };
    let of_first = |first: i32| Window { years: first..=first + window - 1, areas: Vec::new() };
    let mut windows: Vec<Window> = firsts.map(of_first).collect();
    let mut flows = vec![Flows::new(shifts.model.k()); slide.positions];
    let weights = shifts.weights();
    let mut emergence = Vec::with_capacity(weights.len());

    let at_once = (AT_ONCE / slide.positions).max(1);
    for start in (0..weights.len()).step_by(at_once) {
        report(progress, Stage::Windows, start, weights.len())?;
        let rows = start..weights.len().min(start + at_once);
        let by_run = runs.iter().map(|run| slide.findings(shifts, run, rows.clone()));
        let by_run: Vec<Vec<Finding>> = by_run.collect::<Result<_>>()?;
        for row in rows {
            let base = shifts.base.zones()[row];
            let mut outside_since = None;
            for (position, window) in windows.iter().enumerate() {
                let at = (row - start) * slide.positions + position;
                let zones = by_run.iter().filter_map(|run| run[at]);
                if zones.clone().next().is_none() {
                    continue;
                }
                let zone = most_given(base, zones);
                flows[position].add([base, zone], weights[row]);
                if zone == base {
                    outside_since = None;
                } else if outside_since.is_none() {
                    outside_since = Some(window.middle());
                }
            }
            emergence.push(outside_since);
        }
    }
    let base = shifts.base_areas();
    for (window, flows) in windows.iter_mut().zip(flows) {
        window.areas = flows.after(&base);
    }
    windows.retain(|window| window.areas.iter().any(|area| area.series > 0));
    shifts.windows = windows;
    shifts.emergence = emergence;
    Ok(())
}
