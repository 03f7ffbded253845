//! The tables and sentences that the text and the page share.

use isoclime::prelude::*;
use isoclime::zones::Agreement;

use super::ZonesSummary;
use crate::numbers::{fixed, gap_vote, interval, or_dash, percent, rounded, signed};
use crate::table::Table;

const MONTHS: [&str; 12] =
    ["Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec"];

impl ZonesSummary<'_> {
    fn is_continuum(&self) -> bool {
        self.zones.k_choice().is_some_and(|choice| !choice.has_clusters())
    }

    pub(super) fn title(&self) -> String {
        let features = self.zones.features();
        let verdict = if self.is_continuum() { "No distinct clusters: " } else { "" };
        let k = self.zones.k();
        let noun = if k == 1 { "zone" } else { "zones" };
        let names: Vec<&str> =
            self.variables.iter().map(|variable| variable.name.as_str()).collect();
        let names = names.join(", ");
        format!(
            "{verdict}{k} {noun} of {names} from {} series, {}",
            features.len(),
            features.axis()
        )
    }

    pub(super) fn zone_table(&self, variable: usize) -> Table {
        let period = self.zones.features().axis().period();
        let measured = &self.variables[variable];
        let zones = || self.zones.iter();
        let profiles = || zones().map(|zone| &zone.profiles()[variable]);
        let share = if self.zones.points().weights().is_some() { "area" } else { "share" };
        let mean = format!("mean {} {}", measured.name, measured.symbol());

        let mut table = Table::default();
        table.column("zone", (1..=self.zones.k()).map(|number| number.to_string()));
        table.column("series", zones().map(|zone| zone.size().to_string()));
        table.column(share, zones().map(|zone| percent(zone.share())));
        table.column(mean.trim(), profiles().map(|profile| rounded(profile.mean())));
        table
            .column("trend a decade", profiles().map(|profile| signed(profile.trend_per_decade())));
        table.column("95% interval", profiles().map(|profile| interval(profile.trend)));
        if period > 1 {
            let name = |step: usize| {
                if period == 12 { MONTHS[step - 1].to_owned() } else { step.to_string() }
            };
            table.column("range", profiles().map(|profile| rounded(profile.annual_range())));
            table.column("peak", profiles().map(|profile| name(profile.peak_step())));
        }
        if let Some(stability) = self.zones.stability() {
            table.column("stability", stability.jaccard().iter().copied().map(fixed));
        }
        table.column(
            "typical series",
            zones().map(|zone| self.source.full_name(zone.representative())),
        );
        table
    }

    /// Reasons not to read the zones as climate.
    pub(super) fn warnings(&self) -> Vec<String> {
        let mut warnings = Vec::new();
        if !self.zones.exceeds_noise() {
            let noise = "The series do not differ beyond noise: no feature's spread exceeds 3 \
                         sampling errors. These zones may be only weather.";
            warnings.push(noise.to_owned());
        }
        if self.is_continuum() {
            let continuum = "The gap statistic finds no distinct clusters, so these zones are cuts \
                             through a continuum.";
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
        let limit = "The intervals allow for persistence from year to year, but not for swings that \
                     last decades.";
        notes.push(limit.to_owned());
        notes
    }

    pub(super) fn weights_in_brief(&self) -> String {
        let named = self.column_names().zip(self.zones.feature_weights());
        let weights: Vec<String> =
            named.map(|(name, weight)| format!("{name} {weight:.2}")).collect();
        format!("Feature weights: {}.", weights.join(", "))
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
            columns.filter(|(own, _)| own.feature().is_none()).map(|(_, share)| share).sum();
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
        Some(format!(
            "k = {} was chosen by vote: silhouette {}, elbow {}, gap {}. Silhouettes within 0.02 of \
             the best: k = {}.",
            choice.k(),
            or_dash(choice.best_by(Index::Silhouette)),
            or_dash(choice.elbow()),
            gap_vote(choice),
            close.join(", ")
        ))
    }
}
