//! What a series measures.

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

const DAYS: f64 = 365.25;

/// Rates in millimetres, each after the number of its units of time in a year.
const RATES: [(f64, &[&str]); 2] = [
    (DAYS, &["mm/day", "mm/d", "mmday-1", "mmd-1"]),
    (DAYS * 86_400.0, &["kgm-2s-1", "kg/m2/s", "mm/s", "mms-1"]),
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
        let unit = self.unit.to_lowercase().replace([' ', '*', '^', '.'], "");
        let rate = RATES.iter().find(|(_, spellings)| spellings.contains(&unit.as_str()));
        match rate {
            // Days of mm/day that were summed are plain millimetres.
            Some((DAYS, _)) if self.total => Some((period as f64, "mm")),
            Some(_) if self.total => None,
            _ if self.total => Some((period as f64, self.symbol())),
            Some((in_a_year, _)) if self.amount => Some((*in_a_year, "mm")),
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

    /// The factor and the unit in which a mean is shown: [`yearly`](Self::yearly) if it can be.
    #[doc(hidden)]
    pub fn for_people(&self, period: usize) -> (f64, String) {
        match self.yearly(period) {
            Some((factor, unit)) => (factor, format!("{unit} a year").trim_start().to_owned()),
            None => (1.0, self.symbol().to_owned()),
        }
    }

    /// What stands for one of `count` variables that a source does not describe.
    pub(crate) fn unnamed(index: usize, count: usize) -> Self {
        Self::new(if count == 1 { "value".to_owned() } else { format!("value{}", index + 1) })
    }
}
