//! Whether the files of one record belong together.

use isoclime::features::Variable;

use crate::cadence::Cadence;
use crate::calendar::Moment;
use crate::error::{Result, content};

/// Advice on two files with one date. Their mean is never offered, as they may be two series.
pub(crate) const OVERLAP: &str =
    "if the files are parts of one record that overlap, choose with --duplicates first or last";

/// Each of `parts` is a file with the cadence of its own dates.
pub(crate) fn require_one_step<'a>(
    parts: impl IntoIterator<Item = (&'a str, Cadence)>,
) -> Result<()> {
    let mut parts = parts.into_iter();
    let Some((first_file, first)) = parts.next() else { return Ok(()) };
    match parts.find(|&(_, cadence)| cadence != first) {
        Some((file, cadence)) => Err(content(
            file,
            format!(
                "its step is {cadence}, and that of {first_file} is {first}; files of different steps cannot be joined"
            ),
        )),
        None => Ok(()),
    }
}

/// A unit that is not stated agrees with any.
pub(crate) fn require_one_unit(
    known: &Variable,
    known_place: &str,
    other: &Variable,
    place: &str,
) -> Result<()> {
    let spelt = |variable: &Variable| variable.symbol().replace([' ', '*', '^'], "").to_lowercase();
    let [known_unit, unit] = [known, other].map(spelt);
    if known_unit == unit || known_unit.is_empty() || unit.is_empty() {
        return Ok(());
    }
    let problem = format!(
        "the unit of {} is {} here, and {} in {known_place}; convert one of them",
        known.name, other.unit, known.unit
    );
    Err(content(place, problem))
}

/// The size of the values in one file, to compare with the next.
#[derive(Debug, Clone, Default)]
pub(crate) struct Level {
    count: f64,
    zeros: f64,
    sum: f64,
    squares: f64,
    /// The first and last month.
    months: Option<[i64; 2]>,
}

impl Level {
    pub(crate) fn add(&mut self, moment: Moment, values: impl IntoIterator<Item = f64>) {
        for value in values.into_iter().filter(|value| !value.is_nan()) {
            self.count += 1.0;
            self.zeros += f64::from(value == 0.0);
            self.sum += value;
            self.squares += value * value;
        }
        self.span([moment.months(); 2]);
    }

    fn span(&mut self, [start, end]: [i64; 2]) {
        let [first, last] = self.months.unwrap_or([start, end]);
        self.months = Some([first.min(start), last.max(end)]);
    }

    pub(crate) fn merge(&mut self, other: &Self) {
        self.count += other.count;
        self.zeros += other.zeros;
        self.sum += other.sum;
        self.squares += other.squares;
        if let Some(months) = other.months {
            self.span(months);
        }
    }

    fn mean(&self) -> f64 {
        self.sum / self.count
    }

    fn size(&self) -> f64 {
        (self.squares / self.count).sqrt()
    }

    /// In a desert one year may have a thousand times the rain of another.
    fn is_dry(&self) -> bool {
        self.zeros > 0.5 * self.count
    }

    fn deviation(&self) -> f64 {
        (self.squares / self.count - self.mean().powi(2)).max(0.0).sqrt()
    }

    /// Whether no weather leads from this to `next`. A file of less than a year cannot show how
    /// much its values vary, and over decades between two files the climate may change.
    fn jumps_to(&self, next: &Self) -> bool {
        let (Some([first, last]), Some([next_first, next_last])) = (self.months, next.months)
        else {
            return false;
        };
        let can_tell = last - first >= 11 && next_last - next_first >= 11;
        let spread = self.deviation().max(next.deviation());
        if !can_tell || self.count.min(next.count) < 12.0 || self.is_dry() || next.is_dry() {
            return false;
        }
        let most_spreads = if next_first - last <= 24 { 8.0 } else { 40.0 };
        let ratio = self.size() / next.size();
        (spread > 0.0 && (self.mean() - next.mean()).abs() > most_spreads * spread)
            || ratio.max(ratio.recip()) > 500.0
    }
}

/// Each of `parts` is a file with the level of `name` in it.
pub(crate) fn require_no_jump(name: &str, mut parts: Vec<(&str, Level)>) -> Result<()> {
    parts.sort_by_key(|(_, level)| level.months);
    match parts.windows(2).find(|pair| pair[0].1.jumps_to(&pair[1].1)) {
        Some([(file, level), (next_file, next)]) => {
            let [before, after] = [level, next].map(|level| level.mean() as f32);
            let problem = format!(
                "the mean of {name} jumps from {before} in {file} to {after} here, so one of them is in another unit or is an anomaly"
            );
            Err(content(next_file, problem))
        }
        _ => Ok(()),
    }
}
