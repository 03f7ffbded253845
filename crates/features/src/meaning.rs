//! What the usual names of variables stand for.

use crate::units::Unit;
use crate::variable::Variable;

/// What a variable measures, as far as its name tells.
#[doc(hidden)]
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Meaning {
    MeanTemperature,
    HighestTemperature,
    LowestTemperature,
    Precipitation,
}

/// In lower case, and without what is no letter or digit.
const NAMES: [(Meaning, &str); 4] = [
    (Meaning::MeanTemperature, "tas t2m tmean tavg tg tmed tmedia tmp meantemp"),
    (Meaning::HighestTemperature, "tasmax tmax tx tmx mx2t tmaxmed tmmx maxtemp"),
    (Meaning::LowestTemperature, "tasmin tmin tn tmn mn2t tminmed tmmn mintemp"),
    (
        Meaning::Precipitation,
        "pr tp rr ppt pre prec prcp precip precipitation prectotal rain rainfall",
    ),
];

impl Variable {
    #[doc(hidden)]
    pub fn meaning(&self) -> Option<Meaning> {
        let name = self.name.to_lowercase().replace(|letter: char| !letter.is_alphanumeric(), "");
        let known = NAMES.into_iter().find(|(_, names)| names.split(' ').any(|own| own == name));
        known.map(|(meaning, _)| meaning)
    }

    /// A value in millimetres, if the unit is a depth.
    #[doc(hidden)]
    pub fn in_millimetres(&self, value: f64) -> Option<f64> {
        match Unit::of(self)? {
            Unit::Water { millimetres, per: None } => Some(value * millimetres),
            _ => None,
        }
    }

    /// A value in °C, if the unit is one of temperature.
    #[doc(hidden)]
    pub fn in_celsius(&self, value: f64) -> Option<f64> {
        match Unit::of(self)? {
            Unit::Temperature { kelvins, freezing } => Some((value - freezing) * kelvins),
            Unit::Water { .. } => None,
        }
    }
}
