//! The summary for programs to read.

use isoclime::features::{Break, Excluded, Profile, Signal};
use isoclime::prelude::*;
use isoclime::validity::{Candidate, KChoice};
use isoclime::zones::TrendDifference;
use serde_json::{Value, json};

use super::ZonesSummary;
use crate::notes::{filled_values, wild_values};

/// Every pair of fifty zones.
const MOST_DIFFERENCES: usize = 50 * 49 / 2;

impl ZonesSummary<'_> {
    /// The zones, the evidence and the settings, with zones counted from 1. The command line writes
    /// it as `summary.json`.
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
    /// assert_eq!(summary.json()["zones"][1]["size"], 2);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn json(&self) -> Value {
        let zones = self.zones;
        let features = zones.features();
        let by_feature =
            |values: &[f64]| -> Value { self.column_names().zip(values.iter().copied()).collect() };
        let ratios: Vec<f64> = zones.signals().iter().map(Signal::ratio).collect();
        let excluded = |excluded: &Excluded| {
            let id = self.source.id_or_number(excluded.series);
            let placed_in = self.placed_in(excluded.series).map(|zone| zone + 1);
            json!({ "id": id, "reason": self.reason(excluded), "placed_in": placed_in })
        };
        let differences = |variable: usize| -> Value {
            zones.trend_differences_in(variable).take(MOST_DIFFERENCES).map(difference).collect()
        };
        let variable_names = self.variables.iter().map(|own| &own.name);
        let differences_by_variable: Value = variable_names.zip((0..).map(differences)).collect();
        let step = |own: &Break| {
            let id = self.source.id_or_number(own.series);
            let variable = &self.variables[own.variable].name;
            json!({ "id": id, "variable": variable, "year": own.year, "size": own.size })
        };
        let notes = [self.front_end.notes.clone(), self.notes()].concat();
        let middles: Vec<Vec<[f64; 2]>> = (0..features.variables().len())
            .map(|variable| zones.fit().middle_means(variable))
            .collect();
        let names = zones.names();
        let zone = |(number, zone): (usize, _)| self.zone(number, zone, &names[number], &middles);
        json!({
            "k": zones.k(),
            "series": features.len(),
            "placed": zones.placed().len(),
            "distinct": zones.are_distinct(),
            "silhouette": self.sample().ok().and_then(|sample| sample.silhouette()).map(|own| own.mean()),
            "hopkins": zones.hopkins(),
            "half_record_agreement": zones.half_record_agreement(),
            "exceeds_noise": zones.exceeds_noise(),
            "feature_weights": by_feature(zones.feature_weights()),
            "feature_shares": by_feature(&zones.feature_shares()),
            "spread_over_noise": by_feature(&ratios),
            "zones": zones.iter().enumerate().map(zone).collect::<Value>(),
            "trend_differences": differences(0),
            "trend_differences_by_variable": differences_by_variable,
            "breaks": zones.breaks().iter().map(step).collect::<Value>(),
            "anomalies": self.anomalies_as_json(),
            "cross_tables": self.cross_tables_as_json(),
            "k_choice": zones.k_choice().map(k_choice),
            "empty": features.empty_count(),
            "filled_values": filled_values(features),
            "wild_values": wild_values(features),
            "excluded": features.excluded().iter().map(excluded).collect::<Value>(),
            "notes": notes,
            "settings": self.settings(),
        })
    }

    /// `middles` holds the middle means of each zone, for each variable that was extracted.
    fn zone(&self, number: usize, zone: &Zone, name: &str, middles: &[Vec<[f64; 2]>]) -> Value {
        let climate = |variable: usize| {
            let own = &zone.profiles()[variable];
            let yearly = self.measured(variable).total_on(own.axis);
            let mut fields = profile(own);
            fields["middle_means"] = json!(middles.get(variable).map(|zones| zones[number]));
            fields["total_a_year"] = json!(yearly.map(|(factor, _)| factor * own.mean()));
            fields
        };
        let mut fields = json!({
            "zone": number + 1,
            "name": name,
            "size": zone.size(),
            "share": zone.share(),
            "representative": self.source.id_or_number(zone.representative()),
            "representative_place": self.source.place(zone.representative()),
            "stability": self.zones.stability().map(|stability| stability.jaccard()[number]),
        });
        for (key, value) in climate(0).as_object().into_iter().flatten() {
            fields[key] = value.clone();
        }
        if self.variables.len() > 1 {
            let names = self.variables.iter().map(|variable| &variable.name);
            fields["variables"] = names.zip((0..self.variables.len()).map(climate)).collect();
        }
        fields
    }

    fn settings(&self) -> Value {
        let model = self.zones.model();
        let axis = model.period();
        let extraction = self.zones.features().extraction();
        let variable = |own: &Variable| json!({ "name": own.name, "unit": own.unit });
        json!({
            "version": env!("CARGO_PKG_VERSION"),
            "command": self.front_end.command,
            "variables": self.variables.iter().map(variable).collect::<Value>(),
            "from": axis.label(0),
            "to": axis.label(axis.len() - 1),
            "period": axis.period(),
            "months": axis.season().map(<[usize; 2]>::from),
            "recipe": extraction.map(|own| own.recipe.to_string()),
            "min_coverage": extraction.map(|own| own.min_coverage),
            "autocorrelations": extraction.map(|own| own.persistence == Persistence::Autocorrelations),
            "shift_south": extraction.map(|own| own.shift_south),
            "method": model.method(),
            "contiguous": model.is_contiguous(),
            "replicates": self.zones.stability().map(|stability| stability.replicates()),
            "seed": self.zones.seed(),
        })
    }
}

fn trend(trend: Trend) -> Value {
    let Trend { per_decade, low, high, years, .. } = trend;
    json!({ "per_decade": per_decade, "low": low, "high": high, "years": years })
}

fn difference(own: TrendDifference) -> Value {
    json!({ "zone": own.zone + 1, "minus": own.minus + 1, "trend": trend(own.trend) })
}

fn profile(profile: &Profile) -> Value {
    let peak = profile.peak_step();
    json!({
        "mean": profile.mean(),
        "trend_per_decade": profile.trend_per_decade(),
        "trend_interval": profile.trend.map(|trend| [trend.low, trend.high]),
        "trend_years": profile.trend.map(|trend| trend.years),
        "features": profile.named_features().collect::<Value>(),
        "normals": profile.normals,
        "annual_range": profile.annual_range(),
        "peak_month": profile.axis.months().map_or(peak, |months| months[peak - 1]),
        "monthly_trends": profile.step_trends.iter().map(|step| step.map(trend)).collect::<Value>(),
    })
}

fn k_choice(choice: &KChoice) -> Value {
    let candidate = |fit: &Candidate| {
        let k = fit.partition.k();
        let gap = choice.gap().and_then(|curve| curve.at(k));
        let mut fields = json!({ "k": k });
        for &index in Index::ALL {
            fields[index.name()] = json!(fit.scores.get(index));
        }
        fields["inertia"] = json!(fit.inertia);
        fields["gap"] = json!(gap.map(|point| point.gap));
        fields["gap_se"] = json!(gap.map(|point| point.standard_error));
        fields
    };
    json!({
        "has_clusters": choice.has_clusters(),
        "silhouette": choice.best_by(Index::Silhouette),
        "elbow": choice.elbow(),
        "gap": choice.gap_choice().and_then(GapChoice::k),
        "close_by_silhouette": choice.close_by_silhouette(),
        "candidates": choice.candidates().iter().map(candidate).collect::<Value>(),
    })
}
