//! What a series measures.

use crate::axis::TimeAxis;
use crate::units::{DAYS_A_YEAR, Per, Rate, Unit, times_in};

/// A measured quantity.
///
/// ```
/// use isoclime_features::Variable;
///
/// let rain = Variable::new("rain").with_unit("mm").as_amount();
/// assert!(rain.amount && rain.unit == "mm");
/// ```
#[derive(Debug, Clone, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Variable {
    /// Its name.
    pub name: String,
    /// Its unit, or nothing if that is not known.
    pub unit: String,
    /// Whether it is an amount, such as rain, which is never negative.
    pub amount: bool,
    /// Whether each value is the total of its step, so that a year's values add up.
    #[cfg_attr(feature = "serde", serde(default))]
    pub total: bool,
}

/// Each unit's symbol, and its other spellings in lower case without spaces or underscores.
const SPELLINGS: [(&str, &[&str]); 4] = [
    (
        "°C",
        &["°c", "ºc", "degc", "degreec", "degreesc", "celsius", "degreecelsius", "degreescelsius"],
    ),
    ("°F", &["°f", "ºf", "degf", "degreef", "degreesf", "fahrenheit"]),
    ("K", &["degk", "degreek", "degreesk", "kelvin"]),
    ("", &["1"]),
];

impl Variable {
    /// A variable of unknown unit that is not an amount.
    pub fn new(name: impl Into<String>) -> Self {
        Self { name: name.into(), unit: String::new(), amount: false, total: false }
    }

    /// Gives it a unit.
    #[must_use]
    pub fn with_unit(self, unit: impl Into<String>) -> Self {
        Self { unit: unit.into(), ..self }
    }

    /// Makes it an amount.
    #[must_use]
    pub fn as_amount(self) -> Self {
        Self { amount: true, ..self }
    }

    /// Marks it as an amount whose values are the [totals](Self::total) of their steps.
    #[must_use]
    pub fn as_total(self) -> Self {
        Self { amount: true, total: true, ..self }
    }

    /// What turns a mean of series with `period` steps to a year into a year's total, and the unit
    /// of that. Only totals have one, and amounts in a known rate of rain.
    ///
    /// ```
    /// # use isoclime_features::Variable;
    /// let rain = Variable::new("rain");
    /// assert_eq!(rain.clone().with_unit("in").as_total().yearly(12), Some((12.0, "in")));
    /// assert_eq!(rain.with_unit("mm/day").as_amount().yearly(12), Some((365.25, "mm")));
    /// ```
    pub fn yearly(&self, period: usize) -> Option<(f64, &str)> {
        match (Unit::of(self), Rate::of(&self.unit)) {
            // Days of mm/day that were summed are plain millimetres.
            (Some(Unit::Water { millimetres, .. }), Some(rate)) if self.total => {
                (rate.per != Per::Seconds(1)).then_some((period as f64 * millimetres, "mm"))
            }
            _ if self.total => Some((period as f64, self.symbol())),
            (Some(Unit::Water { millimetres, per: per @ Some(_) }), _) if self.amount => {
                Some((millimetres * times_in(per, DAYS_A_YEAR, 12.0), "mm"))
            }
            _ => None,
        }
    }

    /// The unit as people write it.
    ///
    /// ```
    /// assert_eq!(isoclime_features::Variable::new("tas").with_unit("degrees_C").symbol(), "°C");
    /// ```
    pub fn symbol(&self) -> &str {
        let plain = self.unit.to_lowercase().replace([' ', '_'], "");
        let known = SPELLINGS.iter().find(|(_, spellings)| spellings.contains(&plain.as_str()));
        known.map_or(&self.unit, |(symbol, _)| symbol)
    }

    pub(crate) fn unit_in_words(&self) -> String {
        match Unit::of(self) {
            _ if self.symbol().is_empty() => "no stated unit".to_owned(),
            Some(Unit::Water { per: None, .. }) if !self.total => {
                format!("{} in no stated time", self.unit)
            }
            _ => self.unit.clone(),
        }
    }

    /// As [`yearly`](Self::yearly), over the part of the year that an axis holds.
    #[doc(hidden)]
    pub fn total_on(&self, axis: TimeAxis) -> Option<(f64, &str)> {
        let (factor, unit) = self.yearly(axis.period())?;
        if self.total || axis.is_of_whole_years() {
            return Some((factor, unit));
        }
        let Unit::Water { millimetres, per } = Unit::of(self)? else { return None };
        let lengths = (0..axis.period()).map(|step| axis.length_of_step(step));
        Some((lengths.map(|(days, months)| millimetres * times_in(per, days, months)).sum(), unit))
    }

    /// The factor and the unit in which a mean is shown: as a [total](Self::total_on) if it can be.
    #[doc(hidden)]
    pub fn for_people(&self, axis: TimeAxis) -> (f64, String) {
        let time = if axis.is_of_whole_years() { "a year" } else { "a season" };
        match self.total_on(axis) {
            Some((factor, unit)) => (factor, format!("{unit} {time}").trim_start().to_owned()),
            None => (1.0, self.symbol().to_owned()),
        }
    }

    /// As [`for_people`](Self::for_people), for annual values, in which totals are summed already.
    #[doc(hidden)]
    pub fn annual_for_people(&self, axis: TimeAxis) -> (f64, String) {
        match self.total_on(axis) {
            Some((factor, unit)) if self.total => (factor / axis.period() as f64, unit.to_owned()),
            Some((factor, unit)) => (factor, unit.to_owned()),
            None => (1.0, self.symbol().to_owned()),
        }
    }

    /// What stands for one of `count` variables that a source does not describe.
    pub(crate) fn unnamed(index: usize, count: usize) -> Self {
        Self::new(if count == 1 { "value".to_owned() } else { format!("value{}", index + 1) })
    }
}
