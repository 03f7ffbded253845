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
        Self { name: name.into(), unit: String::new(), amount: false }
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

    /// What stands for one of `count` variables that a source does not describe.
    pub(crate) fn unnamed(index: usize, count: usize) -> Self {
        Self::new(if count == 1 { "value".to_owned() } else { format!("value{}", index + 1) })
    }
}
