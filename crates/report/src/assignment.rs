//! What there is to say of a model that was applied to other series.

use std::fmt;

use isoclime::ZoneModel;
use isoclime::features::SeriesSource;
use isoclime::zones::Assignment;

use crate::atlas::{Atlas, titled};
use crate::error::Result;
use crate::front_end::{FrontEnd, Setting};
use crate::notes::feature_notes;
use crate::page::Report;
use crate::table::Table;

/// An assignment in words: what period was used, what was converted, and what has no analogue.
///
/// ```
/// # use isoclime::prelude::*;
/// # let month = |i: usize| (i / 720 + i % 720 / 360 * 3) as f64 + 0.3 * ((i * i) as f64).sin();
/// # let values: Vec<f64> = (0..12 * 720).map(month).collect();
/// # let stations = SeriesSet::monthly(1961, 1, &values, 12)?;
/// // Twelve `stations` at 0 to 11 degrees, which are 3 warmer from 1991.
/// let zones = Zoning::new().k(2).extractor(Extractor::new().years(1961..=1990)).fit(&stations)?;
/// let later = zones.model().assign(&stations, 1991..)?;
/// let summary = isoclime_report::AssignmentSummary::new(zones.model(), &later, &stations)?;
/// assert!(summary.notes()[0].starts_with("the series were judged over 1991-01 to 2020-12"));
/// assert!(summary.report()?.html().contains("no analogue"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct AssignmentSummary<'a> {
    model: &'a ZoneModel,
    assignment: &'a Assignment,
    source: &'a dyn SeriesSource,
    front_end: FrontEnd,
}

/// What the model lacks, and how the source's variables were taken for its own, a clause each.
pub(crate) fn model_notes(
    model: &ZoneModel,
    assignment: &Assignment,
    front_end: &FrontEnd,
) -> Vec<String> {
    let mut notes = Vec::new();
    if !model.knows_its_ranges() {
        let note = "the model is of an older format, and misses most climates without analogue; fit it again";
        notes.push(note.to_owned());
    }
    for (own, other) in model.variables().iter().zip(assignment.measured()) {
        let name = &other.name;
        if own.name != *name {
            notes.push(format!("{name} was taken for the model's {}", own.name));
        }
        match (other.symbol(), own.symbol()) {
            (found, wanted) if found == wanted => {}
            ("", wanted) => notes.push(format!(
                "{name} has no unit, and was taken to be in {wanted}; give another with {}",
                front_end.spell(Setting::Unit)
            )),
            (found, "") => {
                notes.push(format!("the model has no unit, and was taken to be in {found}"))
            }
            (found, wanted) => notes.push(format!("{name} was converted from {found} to {wanted}")),
        }
    }
    notes
}

impl<'a> AssignmentSummary<'a> {
    /// The files that the [figures](Report::figures) of its page may get.
    pub const FIGURES: &'static [&'static str] = &["applied.svg"];

    /// The source supplies ids and names. None of its values is read.
    ///
    /// # Errors
    /// If the assignment is not of this source.
    pub fn new(
        model: &'a ZoneModel,
        assignment: &'a Assignment,
        source: &'a dyn SeriesSource,
    ) -> Result<Self> {
        assignment.features().require_series_of(source)?;
        Ok(Self { model, assignment, source, front_end: FrontEnd::new() })
    }

    /// What your program adds.
    #[must_use]
    pub fn front_end(self, front_end: FrontEnd) -> Self {
        Self { front_end, ..self }
    }

    /// The period that was used and what counted in it, then conversions, what was left out, and
    /// how many series have no analogue.
    pub fn notes(&self) -> Vec<String> {
        let [used, fitted] = [self.assignment.period(), self.model.period()];
        let basis = if self.assignment.is_by_level_and_season() {
            "level and season"
        } else if self.assignment.features().modes().is_some() {
            "their anomalies"
        } else {
            "level, season, trend and persistence"
        };
        let own = if used == fitted {
            "as the zones were".into()
        } else {
            format!("and the zones are of {fitted}")
        };
        let mut notes = vec![format!("the series were judged over {used} by {basis}, {own}")];
        notes.extend(model_notes(self.model, self.assignment, &self.front_end));
        notes.extend(feature_notes(self.assignment.features(), self.source, &self.front_end));
        if let novel @ 1.. = self.count(None) {
            notes.push(format!(
                "{novel} of {} series have no analogue",
                self.assignment.zones().len()
            ));
        }
        notes
    }

    /// The page: the map, and the number of series in each zone.
    ///
    /// # Errors
    /// If the map cannot be drawn, which an assignment of this source should never cause.
    pub fn report(&self) -> Result<Report> {
        let k = self.model.k();
        let mut page = Report::titled(self.title(), &self.front_end);
        match Atlas::new(self.assignment.features(), self.source).map() {
            Some(map) => {
                page.figure(
                    "applied",
                    titled(map, &self.front_end.title).assignment(self.model, self.assignment)?,
                );
            }
            None => page.no_map(&self.front_end),
        }
        let mut table = Table::default();
        table
            .column("zone", (1..=k).map(|number| number.to_string()).chain(["no analogue".into()]));
        table.column(
            "series",
            (0..k).map(Some).chain([None]).map(|zone| self.count(zone).to_string()),
        );
        table.column(
            "series that were fitted",
            self.model.centers().iter().map(|own| own.size.to_string()),
        );
        page.table(table);
        page.notes(&self.front_end, &self.notes());
        Ok(page
            .finish(&format!("The zones were found by {}.", self.model.method()), &self.front_end))
    }

    fn count(&self, zone: Option<usize>) -> usize {
        self.assignment.zones().iter().filter(|&&own| own == zone).count()
    }

    fn title(&self) -> String {
        let count = self.assignment.zones().len();
        format!("{} zones applied to {count} series, {}", self.model.k(), self.assignment.period())
    }
}

impl fmt::Debug for AssignmentSummary<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("AssignmentSummary").field(&self.title()).finish()
    }
}
