//! Telling rain and snowfall from what a file calls them.

use isoclime::features::Variable;

const WORDS: [&str; 10] =
    ["pr", "tp", "rr", "ppt", "prec", "prcp", "rain", "rainfall", "snowfall", "niederschlag"];
/// What is derived from precipitation in these ways can be negative, or does not add up.
const DERIVED: [&str; 7] = ["anom", "index", "minus", "change", "max", "precipitable", "percent"];
/// Units of a total. Metres are not among them: reanalyses give a day's mean in metres.
const DEPTHS: [&str; 9] = ["", "mm", "cm", "in", "inch", "inches", "mm/month", "kg m-2", "l/m2"];

/// Makes a variable an amount if its name or its `description` says precipitation. It is then a
/// total too, if its unit is a depth and its values were not averaged on the way in.
pub(crate) fn mark_if_precipitation(
    variable: &mut Variable,
    description: &str,
    was_averaged: bool,
) {
    let text = format!("{} {description}", variable.name).to_lowercase();
    let words = || text.split(|letter: char| !letter.is_alphabetic());
    let says_so = words().any(|word| WORDS.contains(&word) || word.starts_with("precip"));
    if says_so && !words().any(|word| DERIVED.iter().any(|derived| word.starts_with(derived))) {
        variable.amount = true;
        variable.total = !was_averaged && DEPTHS.contains(&variable.unit.to_lowercase().as_str());
    }
}
