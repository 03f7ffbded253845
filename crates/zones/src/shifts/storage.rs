//! Reading shifts back, and checking that their parts fit.

use std::ops::RangeInclusive;

use serde::{Deserialize, Deserializer, de::Error};

use super::{Shift, Shifts, Window};
use crate::model::{Assignment, ZoneModel};

#[derive(Deserialize)]
#[serde(remote = "Shifts")]
struct Stored {
    model: ZoneModel,
    base_years: RangeInclusive<i32>,
    base: Assignment,
    periods: Vec<Shift>,
    windows: Vec<Window>,
    emergence: Vec<Option<i32>>,
    runs: usize,
}

impl Shifts {
    fn is_whole(&self) -> bool {
        let k = self.model.k();
        let rows = self.base.features().len();
        let fits = |period: &Shift| {
            let zones = period.transitions.iter().flat_map(|own| [own.from, own.to]).flatten();
            let nearest = period.moves.iter().flatten().map(|own| own.to.nearest);
            period.moves.len() == rows
                && period.zones.len() == k
                && zones.chain(nearest).all(|zone| zone < k)
        };
        self.base.nearest().iter().chain(self.base.zones().iter().flatten()).all(|&zone| zone < k)
            && self.base.features().variables().len() == self.model.variables().len()
            && !self.periods.is_empty()
            && self.periods.iter().all(fits)
            && self.windows.iter().all(|window| window.areas.len() == k + 1)
            && (self.emergence.len() == rows
                || self.emergence.is_empty() && self.windows.is_empty())
    }
}

impl<'de> Deserialize<'de> for Shifts {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        let shifts = Stored::deserialize(from)?;
        let flaw = || D::Error::custom("the periods are not of these zones and series");
        shifts.is_whole().then_some(shifts).ok_or_else(flaw)
    }
}
