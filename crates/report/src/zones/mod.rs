//! What there is to say of a zoning: as text, as JSON and as a page.

mod anomalies;
mod classes;
mod json;
mod page;
mod wording;

use std::fmt;

use isoclime::Zones;
use isoclime::cluster::{Euclidean, Points};
use isoclime::features::{Excluded, SeriesSource, Signal, Variable};
use isoclime::validity::{Silhouette, silhouette};

use crate::error::Result;
use crate::front_end::{FrontEnd, Setting};
use crate::notes::feature_notes;
use crate::page::Report;

/// A zoning in words and tables. It prints as plain text, and gives [JSON](Self::json) and a
/// [page](Self::report).
///
/// ```
/// # use isoclime::prelude::*;
/// # let weather = |i: usize| 5.0 * (i as f64 * 0.5236).sin() + ((i * i) as f64).sin();
/// # let month = |i: usize| [0.0, 1.0, 8.0, 9.0][i / 120] + weather(i);
/// # let mut values: Vec<f64> = (0..4 * 120).map(month).collect();
/// # values[50] = f64::NAN;
/// # let sites = Sites::grid(&[40.0, 41.0], &[-4.0, -3.0])?;
/// # let grid = SeriesSet::monthly(2001, 1, &values, 4)?.with_sites(sites.clone())?;
/// // `grid` has four cells from 2001 to 2010, and one gap.
/// let zones = Zoning::new().k(2).fit(&grid)?;
/// let summary = isoclime_report::ZonesSummary::new(&zones, &grid)?;
/// assert!(summary.to_string().starts_with("2 distinct zones of value from 4 series"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct ZonesSummary<'a> {
    zones: &'a Zones,
    source: &'a dyn SeriesSource,
    variables: Vec<Variable>,
    front_end: FrontEnd,
}

const SAMPLE: usize = 10_000;

/// The points that are drawn and scored, with their zones.
struct Sample {
    points: Points<'static>,
    labels: Vec<usize>,
}

impl Sample {
    /// One zone has no silhouette, and nor has a zone for each series.
    fn silhouette(&self) -> Option<Silhouette> {
        silhouette(&self.points, &self.labels, Euclidean).ok()
    }
}

impl<'a> ZonesSummary<'a> {
    /// The files that the [figures](Report::figures) of its page may get. `*` stands for any text.
    pub const FIGURES: &'static [&'static str] = &[
        "map.svg",
        "confidence.svg",
        "choosing-k.svg",
        "clusters.svg",
        "silhouette.svg",
        "dendrogram.svg",
        "left-out.svg",
        "prototypes*.svg",
        "annual-cycles*.svg",
        "monthly-trends*.svg",
        "classes-*.svg",
        "mean-*.svg",
        "feature-*.svg",
    ];

    /// The source supplies ids, names and units. None of its values is read.
    ///
    /// # Errors
    /// If the zones are not of this source.
    pub fn new(zones: &'a Zones, source: &'a dyn SeriesSource) -> Result<Self> {
        zones.features().require_source(source)?;
        let mut variables = source.variables();
        variables.truncate(zones.get(0).map_or(0, |zone| zone.profiles().len()));
        Ok(Self { zones, source, variables, front_end: FrontEnd::new() })
    }

    /// What your program adds.
    #[must_use]
    pub fn front_end(self, front_end: FrontEnd) -> Self {
        Self { front_end, ..self }
    }

    /// The [notes on the features](feature_notes), and what the zoning dropped or skipped.
    ///
    /// ```
    /// # use isoclime::prelude::*;
    /// # let weather = |i: usize| 5.0 * (i as f64 * 0.5236).sin() + ((i * i) as f64).sin();
    /// # let month = |i: usize| [0.0, 1.0, 8.0, 9.0][i / 120] + weather(i);
    /// # let mut values: Vec<f64> = (0..4 * 120).map(month).collect();
    /// # values[50] = f64::NAN;
    /// # let sites = Sites::grid(&[40.0, 41.0], &[-4.0, -3.0])?;
    /// # let grid = SeriesSet::monthly(2001, 1, &values, 4)?.with_sites(sites.clone())?;
    /// // `grid` has four cells from 2001 to 2010, and one gap.
    /// let zones = Zoning::new().k(2).fit(&grid)?;
    /// let summary = isoclime_report::ZonesSummary::new(&zones, &grid)?;
    /// assert_eq!(summary.notes()[0], "1 missing values were filled, in 1 series");
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn notes(&self) -> Vec<String> {
        let features = self.zones.features();
        let mut notes = feature_notes(features, self.source, &self.front_end);
        if let placed @ 1.. = self.zones.placed().len() {
            notes.push(format!(
                "{placed} of the series that were left out of the fit were then placed in the zone \
                 of their level and season"
            ));
        }
        let name = |column: usize| features.columns()[column].name();
        let constant: Vec<&str> = self.zones.constant_features().into_iter().map(name).collect();
        if !constant.is_empty() {
            let names = constant.join(", ");
            notes.push(format!(
                "these features are the same in all series, and were dropped: {names}"
            ));
        }
        let disagreements = features.trend_disagreement().unwrap_or_default();
        let is_hushed = |(disagreement, signal): (&f64, &Signal)| {
            *disagreement > 0.0 && *disagreement == signal.sampling_error
        };
        if disagreements.iter().zip(self.zones.signals()).any(is_hushed) {
            notes.push(format!(
                "near stations disagree on their trends, as steps make them do, so the trend has \
                 less say in the zones; {} can give it more",
                self.front_end.spell(Setting::Weights)
            ));
        }
        for (k, reason) in self.zones.k_choice().iter().flat_map(|choice| choice.failures()) {
            notes.push(format!("k = {k} was skipped: {reason}"));
        }
        notes
    }

    /// A variable as it was extracted, which may have made it an amount.
    fn measured(&self, variable: usize) -> &Variable {
        self.zones.features().variables().get(variable).unwrap_or(&self.variables[variable])
    }

    fn placed_in(&self, series: usize) -> Option<usize> {
        let placed = self.zones.placed();
        placed.binary_search_by_key(&series, |own| own.series).ok().map(|found| placed[found].zone)
    }

    fn sample(&self) -> Result<Sample> {
        let (rows, points) = self.zones.points().sample(SAMPLE, self.zones.seed())?;
        Ok(Sample { points, labels: rows.iter().map(|&row| self.zones.labels()[row]).collect() })
    }

    fn column_names(&self) -> impl Iterator<Item = &'a str> + use<'a> {
        self.zones.features().columns().iter().map(|column| column.name())
    }

    fn reason(&self, excluded: &Excluded) -> String {
        match self.zones.features().variables() {
            [_] => excluded.reason.to_string(),
            several => format!("{} {}", several[excluded.variable].name, excluded.reason),
        }
    }
}

impl fmt::Display for ZonesSummary<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{}\n", self.title())?;
        for variable in 0..self.variables.len() {
            writeln!(f, "{}", self.zone_table(variable))?;
        }
        writeln!(f, "{}", self.name_table())?;
        if let Some(table) = self.correlation_table() {
            writeln!(f, "{table}")?;
        }
        let mut sentences = self.warnings();
        sentences.extend(self.trend_notes());
        sentences.push(self.modes_in_brief().unwrap_or_else(|| self.weights_in_brief()));
        sentences.extend(self.trust());
        sentences.extend(self.evidence_for_k());
        writeln!(f, "{}", sentences.join("\n"))
    }
}

impl fmt::Debug for ZonesSummary<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("ZonesSummary").field(&self.title()).finish()
    }
}

impl Report {
    /// The page of a zoning: the short form of [`ZonesSummary::report`].
    ///
    /// ```
    /// # use isoclime::prelude::*;
    /// # let weather = |i: usize| 5.0 * (i as f64 * 0.5236).sin() + ((i * i) as f64).sin();
    /// # let month = |i: usize| [0.0, 1.0, 8.0, 9.0][i / 120] + weather(i);
    /// # let mut values: Vec<f64> = (0..4 * 120).map(month).collect();
    /// # values[50] = f64::NAN;
    /// # let sites = Sites::grid(&[40.0, 41.0], &[-4.0, -3.0])?;
    /// # let grid = SeriesSet::monthly(2001, 1, &values, 4)?.with_sites(sites.clone())?;
    /// // `grid` has four cells from 2001 to 2010, and one gap.
    /// let zones = Zoning::new().k(2).fit(&grid)?;
    /// assert!(isoclime_report::Report::zones(&zones, &grid)?.html().contains("How far to trust"));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// If the zones are not of this source.
    pub fn zones(zones: &Zones, source: &dyn SeriesSource) -> Result<Self> {
        ZonesSummary::new(zones, source)?.report()
    }
}
