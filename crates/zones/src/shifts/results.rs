//! What following zones through time gives.

use std::ops::RangeInclusive;

use super::flows::Flows;
use super::period::{Area, Shift};
use super::windows::Window;
use crate::embedding;
use crate::model::{Assignment, ZoneModel};

/// Zones in a base period and later, from a [`Shifting`](crate::Shifting), which has an example.
///
/// Only the series that are usable in the base period are followed. Whatever comes for each follows
/// the rows of the [base](Self::base)'s features.
#[derive(Debug, Clone, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
pub struct Shifts {
    pub(super) model: ZoneModel,
    pub(super) base_years: RangeInclusive<i32>,
    pub(super) base: Assignment,
    pub(super) periods: Vec<Shift>,
    pub(super) windows: Vec<Window>,
    pub(super) emergence: Vec<Option<i32>>,
    pub(super) runs: usize,
}

impl Shifts {
    pub(super) fn of_base(model: ZoneModel, years: RangeInclusive<i32>, base: Assignment) -> Self {
        Self {
            model,
            base_years: years,
            base,
            periods: Vec::new(),
            windows: Vec::new(),
            emergence: Vec::new(),
            runs: 0,
        }
    }

    /// The zones, by level and season.
    pub fn model(&self) -> &ZoneModel {
        &self.model
    }

    /// The base period, as it was given.
    pub fn base_years(&self) -> RangeInclusive<i32> {
        self.base_years.clone()
    }

    /// Each series' features and zone in the base period.
    pub fn base(&self) -> &Assignment {
        &self.base
    }

    /// Each zone's area in the base period, and last that of the climates without analogue, which
    /// only a given model can leave.
    pub fn base_areas(&self) -> Vec<Area> {
        let mut flows = Flows::new(self.model.k());
        for (&zone, weight) in self.base.zones().iter().zip(self.weights()) {
            flows.add([zone; 2], weight);
        }
        flows.origins()
    }

    /// Each zone's mean of one variable in the base period, in the model's unit; NaN for a zone
    /// without series. Like a slice, this panics past the last variable.
    pub fn base_means(&self, variable: usize) -> Vec<f64> {
        let mut sums = vec![0.0; self.model.k()];
        let mut totals = sums.clone();
        for (row, (zone, weight)) in self.base.zones().iter().zip(self.weights()).enumerate() {
            if let &Some(zone) = zone {
                sums[zone] += weight * self.base.features().details(row)[variable].mean;
                totals[zone] += weight;
            }
        }
        sums.iter().zip(totals).map(|(sum, total)| sum / total).collect()
    }

    /// The later periods, in the order given.
    pub fn periods(&self) -> &[Shift] {
        &self.periods
    }

    /// Each position of the [window](crate::Shifting::window), if there is one.
    pub fn windows(&self) -> &[Window] {
        &self.windows
    }

    /// With a window, each series' year of emergence: the [middle](Window::middle) of the first
    /// window from which on it stays outside its base zone. `None` if it is inside in the last
    /// window that it is usable in.
    pub fn emergence(&self) -> &[Option<i32>] {
        &self.emergence
    }

    /// The number of model runs that [carried](crate::Shifting::carry) the zones forward.
    pub fn runs(&self) -> usize {
        self.runs
    }

    /// Whether shares are of the area, and not of the series.
    pub fn is_by_area(&self) -> bool {
        embedding::areas(self.base.features()).is_some()
    }

    pub(super) fn weights(&self) -> Vec<f64> {
        let features = self.base.features();
        embedding::areas(features).unwrap_or_else(|| vec![1.0; features.len()])
    }
}
