//! The units of temperature and of precipitation, and how one becomes another.

mod converted;
mod rate;

pub use converted::Converted;
pub use rate::{Per, Rate};

use crate::axis::TimeAxis;
use crate::variable::Variable;
use rate::{DAY, millimetres};

pub(crate) const DAYS_A_YEAR: f64 = 365.25;

/// A unit that can be converted.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Unit {
    /// `freezing` is the melting point of ice in this unit.
    Temperature { kelvins: f64, freezing: f64 },
    /// A depth of water, in some time if it is a rate.
    Water { millimetres: f64, per: Option<Per> },
}

impl Unit {
    pub(crate) fn of(variable: &Variable) -> Option<Self> {
        match variable.symbol() {
            "°C" | "C" => Some(Self::Temperature { kelvins: 1.0, freezing: 0.0 }),
            "K" => Some(Self::Temperature { kelvins: 1.0, freezing: 273.15 }),
            "°F" | "F" => Some(Self::Temperature { kelvins: 5.0 / 9.0, freezing: 32.0 }),
            other => Self::of_water(other, variable),
        }
    }

    fn of_water(unit: &str, variable: &Variable) -> Option<Self> {
        let Some(Rate { per, amount }) = Rate::of(unit) else {
            return Some(Self::Water { millimetres: millimetres(unit)?, per: None });
        };
        let is_wind = amount == "m" && per == Per::Seconds(1) && !variable.amount;
        // A total has already been added up over its step, whatever its unit still says.
        let per = (!variable.total).then_some(per);
        (!is_wind && per != Some(Per::Step))
            .then_some(Self::Water { millimetres: millimetres(&amount)?, per })
    }
}

/// How many times the time of a rate goes into `days`, which make `months`.
pub(crate) fn times_in(per: Option<Per>, days: f64, months: f64) -> f64 {
    match per {
        Some(Per::Seconds(seconds)) => days * DAY as f64 / seconds as f64,
        Some(Per::Months(own)) => months / own as f64,
        Some(Per::Step) | None => 1.0,
    }
}

/// `(value - from) * factor + to`, with a factor for each step of the year.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Conversion {
    from: f64,
    factors: Vec<f64>,
    to: f64,
}

impl Conversion {
    /// `None` unless both units are known and measure the same.
    pub(crate) fn between(own: &Variable, wanted: &Variable, axis: TimeAxis) -> Option<Self> {
        match (Unit::of(own)?, Unit::of(wanted)?) {
            (
                Unit::Temperature { kelvins, freezing: from },
                Unit::Temperature { kelvins: wanted_kelvins, freezing: to },
            ) => Some(Self { from, factors: vec![kelvins / wanted_kelvins; axis.period()], to }),
            (
                Unit::Water { millimetres, per },
                Unit::Water { millimetres: wanted_millimetres, per: wanted_per },
            ) => {
                // A plain depth that is no total is a mean over some time that nobody has stated.
                let has_time = per.is_some() || own.total;
                let wants_time = wanted_per.is_some() || wanted.total;
                if has_time != wants_time && per.or(wanted_per).is_some() {
                    return None;
                }
                let factor = |step: usize| {
                    let (days, months) = axis.length_of_step(step);
                    let time = times_in(per, days, months) / times_in(wanted_per, days, months);
                    millimetres / wanted_millimetres * time
                };
                Some(Self { from: 0.0, factors: (0..axis.period()).map(factor).collect(), to: 0.0 })
            }
            _ => None,
        }
    }

    pub(crate) fn changes_values(&self) -> bool {
        self.from != self.to || self.factors.iter().any(|&factor| factor != 1.0)
    }

    /// Converts a series whose first value is at this step of the year, counted from 0.
    pub(crate) fn apply(&self, series: &mut [f64], first_step: usize) {
        let factors = self.factors.iter().cycle().skip(first_step);
        for (value, factor) in series.iter_mut().zip(factors) {
            *value = (*value - self.from) * factor + self.to;
        }
    }
}
