//! The page of a zoning: the map first, then how far to trust it.

use isoclime::features::{Break, Excluded, Feature};
use isoclime::prelude::*;
use isoclime_plot::{self as plot, Figure, Map, Quantity};
use rayon::prelude::*;

use super::ZonesSummary;
use crate::atlas::{Atlas, titled};
use crate::error::Result;
use crate::front_end::Setting;
use crate::notes::filled_in;
use crate::numbers::{fixed, interval, or_dash, percent, rounded, signed};
use crate::page::Report;
use crate::table::Table;

const MOST_ROWS: usize = 200;
const MOST_FEATURE_MAPS: usize = 8;
/// Every pair of ten zones.
const MOST_DIFFERENCES: usize = 45;

impl ZonesSummary<'_> {
    /// The page: maps, the zones' climates, and how far to trust them.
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
    /// assert!(summary.report()?.html().contains("<h1>2 distinct zones of value"));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// If a figure cannot be drawn, which the zones of this source should never cause.
    pub fn report(&self) -> Result<Report> {
        let features = self.zones.features();
        let atlas = Atlas::new(features, self.source);
        let map = atlas.map();

        let mut page = Report::titled(self.title(), &self.front_end);
        self.overview(map, &mut page)?;
        self.other_classes(map, &mut page)?;
        self.trust_section(map, &mut page)?;
        self.evidence(&mut page)?;
        self.climates(&mut page);
        if let Some(map) = map {
            for variable in 0..features.variables().len() {
                page.figure(&format!("mean-{}", variable + 1), map.means(features, variable)?);
            }
            self.feature_maps(map, &mut page)?;
        }
        self.breaks(&mut page);
        self.left_out(map, &mut page)?;
        Ok(page.finish(&self.settings_in_words(), &self.front_end))
    }

    fn quantity(&self, variable: usize) -> Quantity<'_> {
        Quantity::from(&self.variables[variable])
    }

    fn overview(&self, map: Option<Map<'_>>, page: &mut Report) -> Result<()> {
        page.paragraphs(self.warnings());
        match map {
            Some(map) => page.figure("map", titled(map, &self.front_end.title).zones(self.zones)?),
            None => page.no_map(&self.front_end),
        }
        page.table(self.correlation_table().unwrap_or_default());
        page.paragraphs(self.modes_in_brief());
        page.table(self.name_table());
        page.figure("prototypes", plot::prototypes(self.zones, 0, self.quantity(0)));
        for variable in 0..self.variables.len() {
            page.table(self.zone_table(variable));
        }
        page.paragraphs(self.trend_notes());
        Ok(())
    }

    fn trust_section(&self, map: Option<Map<'_>>, page: &mut Report) -> Result<()> {
        let zones = self.zones;
        page.heading("How far to trust the zones");
        page.paragraphs(self.trust());
        page.text(
            "A feature's reliability is the share of its variance between series that is not \
             sampling noise. Its share is its part in separating the zones.",
        );
        let over_noise =
            |ratio: f64| if ratio.is_finite() { rounded(ratio) } else { "exact".into() };
        let mut table = Table::default();
        let shown = || self.shown_columns();
        let shares = zones.feature_shares();
        table.column("feature", shown().map(|j| zones.features().columns()[j].name().to_owned()));
        table.column("spread / noise", shown().map(|j| over_noise(zones.signals()[j].ratio())));
        table.column("reliability", shown().map(|j| fixed(zones.signals()[j].reliability())));
        table.column("weight", shown().map(|j| fixed(zones.feature_weights()[j])));
        table.column("share", shown().map(|j| percent(shares[j])));
        page.table(table);

        let Some(stability) = zones.stability() else {
            let setting = self.front_end.spell(Setting::Stability);
            page.text(format!("Add {setting} to see how firm each zone and each series is."));
            return Ok(());
        };
        page.text(format!(
            "Stability is a zone's mean overlap (Jaccard) with its best match in {} resampled \
             records. Above {} is firm.",
            stability.replicates(),
            Zones::FIRM
        ));
        if let Some(map) = map {
            page.figure("confidence", map.confidence(zones)?);
        }
        Ok(())
    }

    fn evidence(&self, page: &mut Report) -> Result<()> {
        let zones = self.zones;
        page.heading("The number of zones");
        page.paragraphs(self.evidence_for_k());
        match zones.k_choice() {
            Some(choice) => {
                page.figure("choosing-k", plot::k_curves(choice, "Choosing the number of zones"));
            }
            None => page.text(format!(
                "k = {} was given. Leave {} out to see the evidence for each number.",
                zones.k(),
                self.front_end.spell(Setting::K)
            )),
        }
        let sample = self.sample()?;
        page.figure("clusters", plot::clusters(&sample.points, &sample.labels, "Zone")?);
        if let Some(widths) = sample.silhouette() {
            page.figure("silhouette", plot::silhouette(&widths, &sample.labels, "Zone")?);
        }
        let is_sample = sample.labels.len() < zones.labels().len();
        let title = if is_sample { "Ward's linkage of a sample" } else { "Ward's linkage" };
        page.figure(
            "dendrogram",
            plot::dendrogram(&Agglomerative::ward().fit(&sample.points)?, title),
        );
        Ok(())
    }

    fn climates(&self, page: &mut Report) {
        let zones = self.zones;
        page.heading("The zones' climates");
        for variable in 0..self.variables.len() {
            let quantity = self.quantity(variable);
            let mut suffix = String::new();
            if variable > 0 {
                suffix = format!("-{}", variable + 1);
                page.figure(
                    &format!("prototypes{suffix}"),
                    plot::prototypes(zones, variable, quantity),
                );
            }
            if zones.features().axis().period() > 1 {
                let cycles = plot::annual_cycles(zones, variable, quantity);
                page.figure(&format!("annual-cycles{suffix}"), cycles);
                let trends = plot::monthly_trends(zones, variable, quantity);
                page.figure(&format!("monthly-trends{suffix}"), trends);
            }
        }
        page.text("The features of each zone's prototype, in the data's units:");
        page.table(self.prototype_features());
        page.text(
            "Differences between the zones' trends. Weather that both share cancels, so these \
             intervals can be tighter than the zones' own.",
        );
        for variable in 0..self.variables.len() {
            page.table(self.trend_differences(variable));
        }
    }

    fn breaks(&self, page: &mut Report) {
        let variables: Vec<Variable> =
            (0..self.variables.len()).map(|variable| self.measured(variable).clone()).collect();
        let labels = self.zones.labels_by_series();
        let zone = |own: &Break| or_dash(labels[own.series].map(|zone| zone + 1));
        let measured = (&variables[..], self.zones.features().axis());
        page.breaks(self.zones.breaks(), self.source, measured, ("zone", zone));
    }

    /// A mode and a user's own column have no prototype, and show each zone's mean.
    fn prototype_features(&self) -> Table {
        let mut table = Table::default();
        table.column("zone", (1..=self.zones.k()).map(|number| number.to_string()));
        for j in self.shown_columns() {
            let column = &self.zones.features().columns()[j];
            let cells = match column.variable().zip(column.feature()) {
                Some((variable, feature)) => {
                    let of_zone =
                        |zone: &Zone| zone.profiles().get(variable)?.feature(feature.name());
                    self.zones.iter().map(of_zone).map(rounded).collect()
                }
                None => {
                    self.zones.fit().column_means(j).into_iter().map(rounded).collect::<Vec<_>>()
                }
            };
            table.column(column.name(), cells);
        }
        table
    }

    fn trend_differences(&self, variable: usize) -> Table {
        let measured = self.measured(variable);
        let (factor, unit) = measured.for_people(self.zones.features().axis());
        let heading = format!("{} {unit}", measured.name).trim_end().to_owned() + ", a decade";
        let differences: Vec<_> =
            self.zones.trend_differences_in(variable).take(MOST_DIFFERENCES).collect();
        let trends = || differences.iter().map(|own| own.trend.times(factor));
        let verdict = |trend: Trend| if trend.is_significant() { "yes" } else { "no" }.to_owned();
        let mut table = Table::default();
        table.column(
            "zones",
            differences.iter().map(|own| format!("{} minus {}", own.zone + 1, own.minus + 1)),
        );
        table.column(&heading, trends().map(|trend| signed(trend.per_decade)));
        table.column("95% interval", trends().map(Some).map(interval));
        table.column("differ", trends().map(verdict));
        table
    }

    /// Maps of the features that weigh most, a user's own before the rest.
    fn feature_maps(&self, map: Map<'_>, page: &mut Report) -> Result<()> {
        let columns = self.zones.features().columns();
        let mut shown: Vec<usize> =
            (0..columns.len()).filter(|&j| self.zones.feature_weights()[j] > 0.0).collect();
        let weights = self.zones.feature_weights();
        shown.sort_by(|&a, &b| weights[b].total_cmp(&weights[a]));
        shown.sort_by_key(|&j| !columns[j].is_own());
        shown.truncate(MOST_FEATURE_MAPS);

        let features = self.zones.features();
        let draw = |j: usize| -> Result<(String, Figure)> {
            let name = columns[j].name();
            let Some((variable, feature)) = columns[j].variable().zip(columns[j].feature()) else {
                let (file, label) = match columns[j].is_mode() {
                    true => (format!("feature-{name}"), format!("{name} (correlation)")),
                    false => (format!("feature-own-{}", j + 1), name.to_owned()),
                };
                return Ok((file, map.feature(features, j, &label)?));
            };
            let measured = &features.variables()[variable];
            let is_root =
                measured.amount && features.extraction().is_some_and(|own| own.root_amounts);
            let label = match measured.symbol() {
                _ if is_root => format!("{name} (of square roots)"),
                unit if unit.is_empty() || !feature.has_unit() => name.to_owned(),
                unit if feature == Feature::Beta => format!("{name} ({unit} a step)"),
                unit => format!("{name} ({unit})"),
            };
            let file = format!("feature-{}-{}", variable + 1, feature.name());
            Ok((file, map.feature(features, j, &label)?))
        };
        for (file, figure) in shown.into_par_iter().map(draw).collect::<Result<Vec<_>>>()? {
            page.figure(&file, figure);
        }
        Ok(())
    }

    fn left_out(&self, map: Option<Map<'_>>, page: &mut Report) -> Result<()> {
        let features = self.zones.features();
        page.heading("What was left out or filled");
        page.notes(&self.front_end, &self.notes());
        let patched: Vec<usize> =
            (0..features.len()).filter(|&row| filled_in(features, row) > 0).collect();
        if patched.is_empty() && features.excluded().is_empty() {
            page.text("No series with values was left out, and no value was filled.");
            return Ok(());
        }
        if let Some(map) = map {
            page.figure("left-out", map.left_out(features)?);
        }

        let excluded = || features.excluded().iter().take(MOST_ROWS);
        let mut table = Table::default();
        table.column("left out", excluded().map(|own| self.source.full_name(own.series)));
        table.column("reason", excluded().map(|own| self.reason(own)));
        let zone = |own: &Excluded| or_dash(self.placed_in(own.series).map(|zone| zone + 1));
        table.column("placed in zone", excluded().map(zone));
        page.table(table);

        let rows = || patched.iter().copied().take(MOST_ROWS);
        let mut table = Table::default();
        table.column(
            "filled",
            rows().map(|row| self.source.full_name(features.series_numbers()[row])),
        );
        table.column("values", rows().map(|row| filled_in(features, row).to_string()));
        table.column("zone", rows().map(|row| (self.zones.labels()[row] + 1).to_string()));
        page.table(table);
        if patched.len().max(features.excluded().len()) > MOST_ROWS {
            page.text(format!(
                "These lists stop at {MOST_ROWS}; the summary and the features have the rest."
            ));
        }
        Ok(())
    }

    fn settings_in_words(&self) -> String {
        let model = self.zones.model();
        let method =
            if model.is_contiguous() { "Ward's linkage among neighbours" } else { model.method() };
        let period = model.period();
        let seed = self.zones.seed();
        match self.zones.features().extraction() {
            Some(own) => format!(
                "Recipe {}, method {method}, period {period}, minimum coverage {}, seed {seed}.",
                own.recipe, own.min_coverage
            ),
            None => format!("Own features, method {method}, period {period}, seed {seed}."),
        }
    }
}
