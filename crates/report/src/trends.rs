//! What there is to say of the trends of many series.

use std::fmt;

use isoclime::features::{Break, SeriesSource, SeriesTrend, Sites, Trend, Trends, Variable};

use crate::atlas::{Atlas, titled};
use crate::breaks::broken_stations;
use crate::error::Result;
use crate::front_end::{FrontEnd, Setting};
use crate::notes::LISTED;
use crate::numbers::{interval, or_dash, rounded, signed};
use crate::page::Report;
use crate::table::Table;

/// Up to this many trends are listed one by one.
const MOST_ROWS: usize = 200;

/// Trends in words: what rises, what falls, and what is in doubt.
///
/// ```
/// use isoclime::prelude::*;
///
/// let year = |i: usize| 0.03 * (i % 40) as f64 + 0.1 * ((i * i) as f64).sin();
/// let stations = SeriesSet::new(TimeAxis::new(1981, 1, 1, 40)?, (0..80).map(year).collect::<Vec<_>>())?;
/// let trends = Trending::new().fit(&stations)?;
/// let page = isoclime_report::TrendsSummary::new(&trends, &stations)?.report()?;
/// assert!(page.html().contains("Trends of value in 2 series, 1981 to 2020"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct TrendsSummary<'a> {
    trends: &'a Trends,
    source: &'a dyn SeriesSource,
    front_end: FrontEnd,
}

impl<'a> TrendsSummary<'a> {
    /// The files that the [figures](Report::figures) of its page may get. `*` stands for any text.
    pub const FIGURES: &'static [&'static str] = &["trend-*.svg"];

    /// The source supplies ids, names and places. None of its values is read.
    ///
    /// # Errors
    /// If the trends are not of this source.
    pub fn new(trends: &'a Trends, source: &'a dyn SeriesSource) -> Result<Self> {
        trends.require_source(source)?;
        Ok(Self { trends, source, front_end: FrontEnd::new() })
    }

    /// What your program adds.
    #[must_use]
    pub fn front_end(self, front_end: FrontEnd) -> Self {
        Self { front_end, ..self }
    }

    /// The units, and what was left out or is in doubt, a clause each.
    pub fn notes(&self) -> Vec<String> {
        let trends = self.trends;
        let comparable: usize = self.variables().map(|own| trends.comparable(own).count()).sum();
        let brief = trends.all().iter().filter(|own| own.sen.years < Trend::CLIMATE_YEARS).count();
        let too_short = trends.too_short().iter().take(LISTED);
        let examples: Vec<_> = too_short.map(|&series| self.source.id_or_number(series)).collect();
        let period = self.front_end.spell(Setting::Period);
        let are_stations = self.source.sites().is_none_or(Sites::are_stations);
        let unscreened = if are_stations { self.series_count() - trends.screened() } else { 0 };
        let counts = [
            (unscreened, "series could not be screened for breaks, for want of years, neighbours or coordinates".to_owned()),
            (
                trends.too_short().len(),
                format!(
                    "series have too few complete years, and were left out, such as {}",
                    examples.join(", ")
                ),
            ),
            (
                trends.wild_values(),
                "values lie far outside their series, and were taken for missing".to_owned(),
            ),
            (
                brief,
                format!(
                    "trends rest on under {} years, and say little about climate",
                    Trend::CLIMATE_YEARS
                ),
            ),
            (
                trends.all().len() - comparable,
                format!(
                    "trends are of other years than most, and do not compare with them; choose a period with {period}"
                ),
            ),
            (
                broken_stations(&self.breaks()),
                format!(
                    "of the {} stations that could be screened have a break, which puts their trends in doubt",
                    trends.screened()
                ),
            ),
        ];
        let amounts =
            trends.variables().iter().filter(|own| own.amount && trends.axis().period() > 1);
        let meaning = |own: &Variable| {
            let annual = if own.total { "total" } else { "mean, not its total" };
            format!("the trends of {} are those of each year's {annual}", own.name)
        };
        let mut notes: Vec<String> = amounts.map(meaning).collect();
        notes.extend(
            counts
                .into_iter()
                .filter(|own| own.0 > 0)
                .map(|(count, what)| format!("{count} {what}")),
        );
        notes
    }

    /// The page: a map of each variable, the counts, the breaks, and the trends if they are few.
    ///
    /// # Errors
    /// If a map cannot be drawn, which the trends of this source should never cause.
    pub fn report(&self) -> Result<Report> {
        let mut page = Report::titled(self.title(), &self.front_end);
        for variable in self.variables() {
            let series = self.trends.of_variable(variable).map(|own| own.series);
            match Atlas::of(self.source.sites(), series, self.source).map() {
                Some(map) => {
                    let figure =
                        titled(map, &self.front_end.title).trends(self.trends, variable)?;
                    page.figure(&format!("trend-{}", variable + 1), figure);
                }
                None if variable == 0 => page.no_map(&self.front_end),
                None => {}
            }
        }
        page.table(self.overview());
        page.text(format!(
            "The table is of the series that are of comparable years and have no break. A trend is \
             significant by the Mann-Kendall test, allowing for persistence from year to year, at \
             a false discovery rate of {}.",
            self.trends.false_discovery_rate()
        ));
        page.notes(&self.front_end, &self.notes());

        let slope = |found: &Break| {
            let is_its_own = |own: &&SeriesTrend| own.step.as_ref() == Some(found);
            or_dash(
                self.trends
                    .all()
                    .iter()
                    .find(is_its_own)
                    .map(|own| signed(self.shown(own).per_decade)),
            )
        };
        let measured = (self.trends.variables(), self.trends.axis());
        page.breaks(&self.breaks(), self.source, measured, ("trend a decade", slope));
        if self.trends.all().len() <= MOST_ROWS {
            page.heading("Each series");
            page.table(self.each_series());
        }
        Ok(page.finish("Each series gave one value for each complete year.", &self.front_end))
    }

    fn variables(&self) -> std::ops::Range<usize> {
        0..self.trends.variables().len()
    }

    fn series_count(&self) -> usize {
        self.trends.all().chunk_by(|a, b| a.series == b.series).count()
    }

    fn breaks(&self) -> Vec<Break> {
        self.trends.all().iter().filter_map(|own| own.step).collect()
    }

    /// Sen's slope in the unit that is shown.
    fn shown(&self, own: &SeriesTrend) -> Trend {
        own.sen.times(self.trends.for_people(own.variable).0)
    }

    fn label(&self, variable: usize) -> String {
        let name = &self.trends.variables()[variable].name;
        match self.trends.for_people(variable).1.as_str() {
            "" => name.clone(),
            unit => format!("{name} ({unit})"),
        }
    }

    fn overview(&self) -> Table {
        let sound =
            |variable: usize| self.trends.comparable(variable).filter(|own| own.step.is_none());
        let sorted = |variable: usize| {
            let factor = self.trends.for_people(variable).0;
            let mut slopes: Vec<f64> =
                sound(variable).map(|own| factor * own.sen.per_decade).collect();
            slopes.sort_unstable_by(f64::total_cmp);
            slopes
        };
        let slopes: Vec<Vec<f64>> = self.variables().map(sorted).collect();
        let at = |own: &[f64], tenths: usize| {
            or_dash(own.get(own.len() * tenths / 10).copied().map(signed))
        };
        let significant = |sign: f64| {
            let goes = move |own: &&SeriesTrend| own.significant && own.z * sign > 0.0;
            self.variables().map(move |variable| sound(variable).filter(goes).count().to_string())
        };

        let mut table = Table::default();
        table.column("variable", self.variables().map(|variable| self.label(variable)));
        table.column("series", slopes.iter().map(|own| own.len().to_string()));
        table.column("median slope a decade", slopes.iter().map(|own| at(own, 5)));
        table.column(
            "80% within",
            slopes.iter().map(|own| format!("{} to {}", at(own, 1), at(own, 9))),
        );
        table.column("significant rises", significant(1.0));
        table.column("significant falls", significant(-1.0));
        table
    }

    fn each_series(&self) -> Table {
        let all = || self.trends.all().iter();
        let mut table = Table::default();
        table.column("series", all().map(|own| self.source.full_name(own.series)));
        table.column("variable", all().map(|own| self.label(own.variable)));
        table.column("span", all().map(|own| format!("{} to {}", own.first_year, own.last_year)));
        table.column("years", all().map(|own| own.sen.years.to_string()));
        table.column("Sen's slope a decade", all().map(|own| signed(self.shown(own).per_decade)));
        table.column("95% interval", all().map(|own| interval(Some(self.shown(own)))));
        table.column("p", all().map(|own| rounded(own.p)));
        table.column(
            "significant",
            all().map(|own| if own.significant { "yes" } else { "no" }.to_owned()),
        );
        table.column("break", all().map(|own| or_dash(own.step.map(|step| step.year))));
        table
    }

    fn title(&self) -> String {
        let names: Vec<&str> =
            self.trends.variables().iter().map(|own| own.name.as_str()).collect();
        let count = self.series_count();
        format!("Trends of {} in {count} series, {}", names.join(", "), self.trends.axis())
    }
}

impl fmt::Debug for TrendsSummary<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("TrendsSummary").field(&self.title()).finish()
    }
}
