//! Telling amounts and totals from how a variable was read and what its file calls it.

use isoclime::features::Variable;

use crate::combining::Combining;

const WORDS: [&str; 10] =
    ["pr", "tp", "rr", "ppt", "prec", "prcp", "rain", "rainfall", "snowfall", "niederschlag"];
/// What is derived from precipitation in these ways can be negative, or does not add up.
const DERIVED: &str = "anom depart diff dev bias index minus change max precipitable percent";
/// Units of a total. Metres are not among them: reanalyses give a day's mean in metres.
const DEPTHS: [&str; 8] = ["mm", "cm", "in", "inch", "inches", "mm/month", "kg m-2", "l/m2"];

/// Whether a variable's name or `description` says precipitation.
pub(crate) fn is_precipitation(name: &str, description: &str) -> bool {
    let text = format!("{name} {description}").to_lowercase();
    let words = || text.split(|letter: char| !letter.is_alphabetic());
    let is_derived = |word: &str| DERIVED.split(' ').any(|derived| word.starts_with(derived));
    words().any(|word| WORDS.contains(&word) || word.starts_with("precip"))
        && !words().any(is_derived)
}

/// What a variable is once its values have been combined.
pub(crate) fn as_combined(mut variable: Variable, description: &str, how: &Combining) -> Variable {
    if let Some(rate) = &how.rate {
        variable.unit.clone_from(&rate.amount);
    }
    let is_precipitation = is_precipitation(&variable.name, description);
    let is_depth = DEPTHS.contains(&variable.unit.to_lowercase().as_str());
    variable.amount = how.is_sum || is_precipitation;
    variable.total = how.is_sum || (is_precipitation && is_depth && !how.merges());
    variable
}
