//! The tables and sentences that the terminal and the report share.

use isoclime::prelude::*;

use super::{Run, unit};
use crate::commands::compare::gap_vote;
use crate::input::full_name;
use crate::table::{Table, fixed, or_dash, rounded};

const MONTHS: [&str; 12] =
    ["Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec"];

pub(super) fn signed(value: f64) -> String {
    if (0.01..10.0).contains(&value.abs()) {
        format!("{value:+.3}")
    } else {
        format!("{}{}", if value > 0.0 { "+" } else { "" }, rounded(value))
    }
}

pub(super) fn interval(trend: Option<Trend>) -> String {
    or_dash(trend.map(|trend| format!("{} to {}", signed(trend.low), signed(trend.high))))
}

impl Run<'_> {
    pub(super) fn title(&self) -> String {
        let variables: Vec<&str> =
            self.data.variables().iter().map(|variable| variable.name.as_str()).collect();
        let (features, k) = (self.zones.features(), self.zones.k());
        let kind = match self.zones.k_choice() {
            Some(choice) if !choice.has_clusters() => "No distinct clusters: ",
            _ => "",
        };
        format!(
            "{kind}{k} {} of {} from {} series, {}",
            if k == 1 { "zone" } else { "zones" },
            variables.join(", "),
            features.len(),
            features.axis()
        )
    }

    pub(super) fn zone_table(&self, variable: usize) -> Table {
        let (stability, period, unit) = (
            self.zones.stability(),
            self.zones.features().axis().period(),
            unit(self.data, variable),
        );
        let row = |(i, zone): (usize, &Zone)| {
            let profile = &zone.profiles()[variable];
            let peak = if period == 12 {
                MONTHS[profile.peak_step() - 1].to_owned()
            } else {
                profile.peak_step().to_string()
            };
            let season = [rounded(profile.annual_range()), peak].into_iter().filter(|_| period > 1);
            let counts = [
                (i + 1).to_string(),
                zone.size().to_string(),
                format!("{:.0}%", 100.0 * zone.share()),
                rounded(profile.mean()),
            ];
            let trend = [signed(profile.trend_per_decade()), interval(profile.trend)];
            let rest = stability
                .map(|stability| fixed(stability.jaccard()[i]))
                .into_iter()
                .chain([full_name(self.data, zone.representative())]);
            counts.into_iter().chain(trend).chain(season).chain(rest).collect::<Vec<_>>()
        };
        let share = if self.zones.points().weights().is_some() { "area" } else { "share" };
        let mean = format!("mean {} {unit}", self.data.variables()[variable].name);
        let start = ["zone", "series", share, mean.trim()]
            .into_iter()
            .chain(["trend a decade", "95% interval"])
            .chain(["range", "peak"].into_iter().filter(|_| period > 1));
        Table::new(
            start.chain(stability.map(|_| "stability")).chain(["typical series"]),
            self.zones.iter().enumerate().map(row),
        )
    }

    /// Reasons not to read the zones as climate.
    pub(super) fn warnings(&self) -> Vec<String> {
        let noise = "The series do not differ beyond noise: no feature's spread exceeds 3 sampling errors. These zones may be only weather.";
        let continuum = "The gap statistic finds no distinct clusters, so these zones are cuts through a continuum.";
        let warnings = [
            (!self.zones.exceeds_noise(), noise),
            (self.zones.k_choice().is_some_and(|choice| !choice.has_clusters()), continuum),
        ];
        warnings
            .into_iter()
            .filter(|(applies, _)| *applies)
            .map(|(_, warning)| warning.to_owned())
            .collect()
    }

    pub(super) fn trend_notes(&self) -> Vec<String> {
        let years = self
            .zones
            .iter()
            .flat_map(Zone::profiles)
            .map(|profile| profile.trend.map_or(0, |trend| trend.years))
            .min()
            .unwrap_or(0);
        let short = (years < 30).then(|| format!("Some trends rest on only {years} complete years. Under 30, a trend says little about climate."));
        short.into_iter().chain(["The intervals allow for persistence from year to year, but not for swings that last decades.".to_owned()]).collect()
    }

    pub(super) fn weights_in_brief(&self) -> String {
        let weights: Vec<String> = self
            .names
            .iter()
            .zip(self.zones.feature_weights())
            .map(|(name, weight)| format!("{name} {weight:.2}"))
            .collect();
        format!("Feature weights: {}.", weights.join(", "))
    }

    pub(super) fn trust(&self) -> Vec<String> {
        let agreement = match self.zones.half_record_agreement() {
            Some(index) => {
                let verdict = [(0.7, "agree well"), (0.4, "agree in part")].into_iter().find(|&(least, _)| index >= least).map_or("barely agree, so do not rely on these zones", |(_, words)| words);
                format!("Half-record agreement: {index:.2}. Zoned on their own, the two halves of the record {verdict}.")
            }
            None => "Half-record agreement: none, since the halves of the record are too short or sparse to zone.".to_owned(),
        };
        vec![
            agreement,
            format!(
                "Hopkins statistic: {:.2}. A single cloud already scores 0.7 to 0.85, so this is no proof of clusters.",
                self.zones.hopkins()
            ),
        ]
    }

    pub(super) fn evidence_for_k(&self) -> Vec<String> {
        let describe = |choice: &isoclime::validity::KChoice| {
            let close: Vec<String> =
                choice.close_by_silhouette().iter().map(usize::to_string).collect();
            let votes = format!(
                "silhouette {}, elbow {}, gap {}",
                or_dash(choice.best_by(Index::Silhouette)),
                or_dash(choice.elbow()),
                gap_vote(choice)
            );
            format!(
                "k = {} was chosen by vote: {votes}. Silhouettes within 0.02 of the best: k = {}.",
                choice.k(),
                close.join(", ")
            )
        };
        self.zones.k_choice().map(describe).into_iter().collect()
    }
}
