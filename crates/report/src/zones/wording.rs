//! The tables and sentences that the text and the page share.

use isoclime::features::sphere::eastward;
use isoclime::features::{Months, Profile};
use isoclime::prelude::*;
use isoclime::zones::Agreement;

use super::ZonesSummary;
use crate::breaks::broken_stations;
use crate::numbers::{fixed, gap_vote, interval, or_dash, percent, resolved, rounded, signed};
use crate::table::Table;

/// A weight under this share of the heaviest is not worth a mention.
const SLIGHT: f64 = 0.05;

impl ZonesSummary<'_> {
    pub(super) fn title(&self) -> String {
        let features = self.zones.features();
        let k = self.zones.k();
        let noun = match k {
            1 => "zone",
            _ if self.zones.are_distinct() => "distinct zones",
            _ => "zones",
        };
        let names: Vec<&str> =
            self.variables.iter().map(|variable| variable.name.as_str()).collect();
        let names = names.join(", ") + if features.modes().is_some() { " anomalies" } else { "" };
        format!("{k} {noun} of {names} from {} series, {}", features.len(), features.axis())
    }

    pub(super) fn zone_table(&self, variable: usize) -> Table {
        let period = self.zones.features().axis().period();
        let measured = self.measured(variable);
        let zones = || self.zones.iter();
        let profiles = || zones().map(|zone| &zone.profiles()[variable]);
        let share = if self.zones.points().weights().is_some() { "area" } else { "share" };
        let (factor, unit) = measured.for_people(self.zones.features().axis());
        let mean = format!("mean {} {unit}", measured.name);

        let mut table = Table::default();
        table.column("zone", (1..=self.zones.k()).map(|number| number.to_string()));
        table.column("series", zones().map(|zone| zone.size().to_string()));
        table.column(share, zones().map(|zone| percent(zone.share())));
        let means = || profiles().map(Profile::mean);
        let range = means().fold(f64::MIN, f64::max) - means().fold(f64::MAX, f64::min);
        let level = |mean: f64| resolved(factor * mean, factor * range);
        table.column(mean.trim(), means().map(level));
        if variable < self.zones.features().variables().len() {
            let span = |ends: [f64; 2]| ends.map(level).join(" to ");
            table.column(
                "80% within",
                self.zones.fit().middle_means(variable).into_iter().map(span),
            );
        }
        let trend = |profile: &Profile| signed(factor * profile.trend_per_decade());
        table.column("trend a decade", profiles().map(trend));
        table.column(
            "95% interval",
            profiles().map(|own| interval(own.trend.map(|trend| trend.times(factor)))),
        );
        if period > 1 {
            let months = self.zones.features().axis().months();
            let name = |step: usize| match &months {
                Some(months) => Months::name(months[step - 1]).to_owned(),
                None => step.to_string(),
            };
            // The range of an amount is that of the totals of its steps.
            let is_yearly = measured.yearly(period).is_some();
            let of_step = if is_yearly { factor / period as f64 } else { 1.0 };
            let heading = if is_yearly && months.is_some() { "monthly range" } else { "range" };
            table.column(heading, profiles().map(|own| rounded(of_step * own.annual_range())));
            table.column("peak", profiles().map(|profile| name(profile.peak_step())));
        }
        if let Some(stability) = self.zones.stability() {
            table.column("stability", stability.jaccard().iter().copied().map(fixed));
        }
        if variable == 0 {
            table.column(
                "typical series",
                zones().map(|zone| self.with_place(zone.representative())),
            );
        }
        table
    }

    fn with_place(&self, series: usize) -> String {
        let name = self.source.full_name(series);
        let [longitude, latitude] = self.source.place(series);
        if longitude.is_nan() || latitude.is_nan() {
            return name;
        }
        let longitude = eastward(0.0, longitude);
        let north = if latitude < 0.0 { 'S' } else { 'N' };
        let east = if longitude < 0.0 { 'W' } else { 'E' };
        format!("{name} ({:.1}°{north} {:.1}°{east})", latitude.abs(), longitude.abs())
    }

    /// Reasons not to read the zones as climate.
    pub(super) fn warnings(&self) -> Vec<String> {
        let mut warnings = Vec::new();
        if !self.zones.exceeds_noise() {
            let noise = "The series do not differ beyond noise: no feature's spread exceeds 3 \
                         sampling errors. These zones may be only weather.";
            warnings.push(noise.to_owned());
        }
        if self.zones.k() > 1 && !self.zones.are_distinct() {
            let continuum = "These zones are not distinct climates but cuts through a continuum, \
                             so their borders are a convenience.";
            warnings.push(continuum.to_owned());
        }
        warnings
    }

    pub(super) fn trend_notes(&self) -> Vec<String> {
        let profiles = self.zones.iter().flat_map(Zone::profiles);
        let years = profiles.map(|own| own.trend.map_or(0, |trend| trend.years)).min().unwrap_or(0);
        let mut notes = Vec::new();
        if years < Trend::CLIMATE_YEARS {
            notes.push(format!(
                "Some trends rest on only {years} complete years. Under {}, a trend says little \
                 about climate.",
                Trend::CLIMATE_YEARS
            ));
        }
        let are_stations = self.source.sites().is_none_or(Sites::are_stations);
        let scatter = if are_stations { " and for the scatter between stations" } else { "" };
        notes.push(format!(
            "The intervals allow for persistence from year to year{scatter}, but not for swings \
             that last decades."
        ));
        if let broken @ 1.. = broken_stations(self.zones.breaks()) {
            notes.push(format!(
                "{broken} of {} stations have a break, which the report lists. Steps that go one \
                 way still tilt a zone's trend.",
                self.zones.labels().len()
            ));
        }
        notes
    }

    pub(super) fn weights_in_brief(&self) -> String {
        let heaviest = self.zones.feature_weights().iter().copied().fold(0.0, f64::max);
        let named = self.column_names().zip(self.zones.feature_weights());
        let named = named.filter(|(_, weight)| **weight >= SLIGHT * heaviest);
        let weights: Vec<String> =
            named.map(|(name, weight)| format!("{name} {weight:.2}")).collect();
        let rest = if weights.len() < self.zones.features().width() {
            "; the rest weigh little or nothing"
        } else {
            ""
        };
        format!("Feature weights: {}{rest}.", weights.join(", "))
    }

    pub(super) fn trust(&self) -> Vec<String> {
        let agreement = match self.zones.half_record_agreement() {
            Some(index) => {
                let verdict = match Agreement::of(index) {
                    Agreement::Good => "agree well",
                    Agreement::Partial => "agree in part",
                    Agreement::Poor => "barely agree, so do not rely on these zones",
                };
                format!("{index:.2}. Zoned on their own, the two halves of the record {verdict}")
            }
            None if !self.zones.model().depends_on_series() => {
                "none, since no feature with a weight comes from the series".to_owned()
            }
            None => {
                "none, since the halves of the record are too short or sparse to zone".to_owned()
            }
        };
        let hopkins = format!(
            "Hopkins statistic: {:.2}. A single cloud already scores 0.7 to 0.85, so this is no \
             proof of clusters.",
            self.zones.hopkins()
        );
        let mut sentences = vec![format!("Half-record agreement: {agreement}.")];
        let columns = self.zones.features().columns().iter().zip(self.zones.feature_shares());
        let fixed_share: f64 =
            columns.filter(|(own, _)| own.is_own()).map(|(_, share)| share).sum();
        if fixed_share > 0.0 && self.zones.model().depends_on_series() {
            sentences.push(format!(
                "Features that do not come from the series make {} of the differences between \
                 zones. They are the same in any sample of years, so agreement and stability do \
                 not test them.",
                percent(fixed_share)
            ));
        }
        sentences.push(hopkins);
        sentences
    }

    pub(super) fn evidence_for_k(&self) -> Option<String> {
        let choice = self.zones.k_choice()?;
        let close: Vec<String> =
            choice.close_by_silhouette().iter().map(usize::to_string).collect();
        let k = self.zones.k();
        let left = choice.candidate(k).map_or(0.0, |own| own.inertia / choice.inertia_curve()[0].1);
        let reason = if self.zones.features().recipe() == Recipe::Paper {
            "was chosen by vote".to_owned()
        } else if !self.zones.exceeds_noise() {
            "is the fewest that were tried, since nothing exceeds noise".to_owned()
        } else if self.zones.are_distinct() {
            "is the most zones that are distinct".to_owned()
        } else {
            format!("explains {} of the variance between series", percent(1.0 - left))
        };
        Some(format!(
            "k = {k} {reason}. The indices prefer: silhouette {}, elbow {}, gap {}. Silhouettes \
             within 0.02 of the best: k = {}.",
            or_dash(choice.best_by(Index::Silhouette)),
            or_dash(choice.elbow()),
            gap_vote(choice),
            close.join(", ")
        ))
    }
}
