//! What the names and units of variables tell of them.

use crate::units::{Rate, Unit};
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

    /// The position of the one among `others` that has its name, or else of the only one that has
    /// its meaning.
    #[doc(hidden)]
    pub fn find_among(&self, others: &[Self]) -> Option<usize> {
        let is_alike =
            |&i: &usize| self.meaning().is_some() && others[i].meaning() == self.meaning();
        let mut alike = (0..others.len()).filter(is_alike);
        let only_alike = alike.next().filter(|_| alike.next().is_none());
        others.iter().position(|other| other.name == self.name).or(only_alike)
    }

    /// Whether its unit says over what time it adds up, as mm/day does.
    #[doc(hidden)]
    pub fn is_rate(&self) -> bool {
        !self.total && Rate::of(&self.unit).is_some()
    }

    /// Whether only one of two is known to be a total. The mean of a month's days has the unit of
    /// the month's total, and a thirtieth of its size.
    #[doc(hidden)]
    pub fn may_be_mean_beside(&self, other: &Self) -> bool {
        other.total && !self.total && !self.is_rate()
    }

    /// Whether their values can be on different scales without their units showing it.
    #[doc(hidden)]
    pub fn is_in_doubt_with(&self, other: &Self) -> bool {
        self.symbol().is_empty() != other.symbol().is_empty()
            || self.may_be_mean_beside(other)
            || other.may_be_mean_beside(self)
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
