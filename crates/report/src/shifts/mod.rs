//! What there is to say of zones through time: as text and as a page.

mod page;
mod wording;

use std::fmt;

use isoclime::Shifts;
use isoclime::features::SeriesSource;

use crate::assignment::model_notes;
use crate::error::Result;
use crate::front_end::FrontEnd;
use crate::notes::feature_notes;
use wording::in_words;

/// Shifts in words and tables. It prints as plain text, and gives a [page](Self::report).
///
/// ```
/// # use isoclime::prelude::*;
/// # let month = |i: usize| (i / 720 + i % 720 / 360 * 3) as f64 + 0.3 * ((i * i) as f64).sin();
/// # let values: Vec<f64> = (0..12 * 720).map(month).collect();
/// # let sites = Sites::grid(&[42.0, 41.0, 40.0], &[-5.0, -4.0, -3.0, -2.0])?;
/// # let grid = SeriesSet::monthly(1961, 1, &values, 12)?.with_sites(sites)?;
/// // `grid` has twelve cells at 0 to 11 degrees, which are 3 warmer from 1991.
/// let shifts = Shifting::new(1961..=1990).period(1991..=2020).zoning(Zoning::new().k(2)).fit(&grid)?;
/// let summary = isoclime_report::ShiftsSummary::new(&shifts, &grid)?;
/// assert!(summary.to_string().contains("has no analogue"));
/// assert_eq!(summary.report()?.figures().count(), 4);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct ShiftsSummary<'a> {
    shifts: &'a Shifts,
    source: &'a dyn SeriesSource,
    front_end: FrontEnd,
}

impl<'a> ShiftsSummary<'a> {
    /// The files that the [figures](crate::Report::figures) of its page may get. `*` stands for any
    /// text.
    pub const FIGURES: &'static [&'static str] = &[
        "base.svg",
        "period-*.svg",
        "changes-*.svg",
        "agreement-*.svg",
        "areas.svg",
        "emergence.svg",
    ];

    /// The source is the observed one, and supplies ids and names. None of its values is read.
    ///
    /// # Errors
    /// If the shifts are not of this source.
    pub fn new(shifts: &'a Shifts, source: &'a dyn SeriesSource) -> Result<Self> {
        shifts.base().features().require_series_of(source)?;
        Ok(Self { shifts, source, front_end: FrontEnd::new() })
    }

    /// What your program adds.
    #[must_use]
    pub fn front_end(self, front_end: FrontEnd) -> Self {
        Self { front_end, ..self }
    }

    /// What was converted, cut short and left out, a clause each.
    pub fn notes(&self) -> Vec<String> {
        let shifts = self.shifts;
        let base = shifts.base();
        let mut notes = model_notes(shifts.model(), base, &self.front_end);
        notes.extend(feature_notes(base.features(), self.source, &self.front_end));
        let periods = shifts.periods().iter().map(|own| (own.years.clone(), own.held));
        for (years, held) in [(shifts.base_years(), base.period())].into_iter().chain(periods) {
            if held.len() < years.clone().count() * held.period() {
                notes.push(format!("of {}, the record holds only {held}", in_words(&years)));
            }
        }
        let why = if shifts.runs() > 0 {
            "no run has enough values near them"
        } else {
            "they have too few values"
        };
        for period in shifts.periods() {
            if let lost @ 1.. = period.moves.iter().filter(|own| own.is_none()).count() {
                notes.push(format!(
                    "{lost} series are left out of {}, since {why}; in its shares the others of their \
                     base zones stand for them",
                    in_words(&period.years)
                ));
            }
        }
        notes
    }
}

impl fmt::Display for ShiftsSummary<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{}\n\n{}", self.title(), self.base_table())?;
        for period in self.shifts.periods() {
            writeln!(f, "{}\n\n{}", self.findings(period).join("\n"), self.period_table(period))?;
        }
        for sentence in self.emergence().into_iter().chain(self.runs()) {
            writeln!(f, "{sentence}")?;
        }
        Ok(())
    }
}

impl fmt::Debug for ShiftsSummary<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("ShiftsSummary").field(&self.title()).finish()
    }
}
