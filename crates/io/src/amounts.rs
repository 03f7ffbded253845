//! Telling amounts and totals from how a variable was read and what its file calls it.

use isoclime::features::Variable;

const WORDS: [&str; 10] =
    ["pr", "tp", "rr", "ppt", "prec", "prcp", "rain", "rainfall", "snowfall", "niederschlag"];
/// What is derived from precipitation in these ways can be negative, or does not add up.
const DERIVED: &str = "anom depart diff dev bias index minus change max precipitable percent";
/// Units of a total. Metres are not among them: reanalyses give a day's mean in metres.
const DEPTHS: [&str; 8] = ["mm", "cm", "in", "inch", "inches", "mm/month", "kg m-2", "l/m2"];

/// How the values of a variable came to their steps.
#[derive(Clone, Copy)]
pub(crate) struct Steps {
    /// Whether the user calls it a sum.
    pub(crate) is_sum: bool,
    /// Whether finer steps were combined, into sums or else into means.
    pub(crate) were_combined: bool,
}

/// Makes a variable an amount if it is a sum, or its name or `description` says precipitation.
pub(crate) fn mark_amount(variable: &mut Variable, description: &str, steps: Steps) {
    let text = format!("{} {description}", variable.name).to_lowercase();
    let words = || text.split(|letter: char| !letter.is_alphabetic());
    let is_derived = |word: &str| DERIVED.split(' ').any(|derived| word.starts_with(derived));
    let is_precipitation = words().any(|word| WORDS.contains(&word) || word.starts_with("precip"))
        && !words().any(is_derived);
    variable.amount = steps.is_sum || is_precipitation;

    let is_rate = variable.yearly(1).is_some();
    let is_depth = DEPTHS.contains(&variable.unit.to_lowercase().as_str());
    variable.total = if steps.is_sum {
        steps.were_combined || !is_rate
    } else {
        is_precipitation && is_depth && !steps.were_combined
    };
}
