//! `summary.json`.

use isoclime::features::{Excluded, Profile};
use isoclime::prelude::*;
use isoclime::validity::{Candidate, KChoice};
use isoclime_io::Dataset;
use serde_json::{Value, json};

use super::Run;
use crate::report::command_line;

pub(super) fn reason(data: &Dataset, excluded: &Excluded) -> String {
    match data.variables() {
        [_] => excluded.reason.to_string(),
        several => format!("{} {}", several[excluded.variable].name, excluded.reason),
    }
}

/// Each zone against each before it, both counted from 1.
pub(super) fn trend_differences(zones: &Zones) -> impl Iterator<Item = (usize, usize, Trend)> {
    let pairs = zones
        .iter()
        .zip(1..)
        .take(50)
        .flat_map(|later| zones.iter().zip(1..later.1).map(move |earlier| (later, earlier)));
    pairs.filter_map(|((later, first), (earlier, second))| {
        Some((first, second, later.trend_difference(earlier)?))
    })
}

fn trend(trend: &Trend) -> Value {
    json!({ "per_decade": trend.per_decade, "low": trend.low, "high": trend.high, "years": trend.years })
}

fn profile(profile: &Profile, names: &[&str]) -> Value {
    json!({
        "mean": profile.mean(),
        "trend_per_decade": profile.trend_per_decade(),
        "trend_interval": profile.trend.map(|trend| [trend.low, trend.high]),
        "trend_years": profile.trend.map(|trend| trend.years),
        "features": names.iter().copied().zip(profile.features.iter().copied()).collect::<Value>(),
        "normals": profile.normals,
        "annual_range": profile.annual_range(),
        "peak_month": profile.peak_step(),
        "monthly_trends": profile.step_trends.iter().map(|step| step.as_ref().map(trend)).collect::<Value>(),
    })
}

fn k_choice(choice: &KChoice) -> Value {
    let candidate = |fit: &Candidate| {
        let (k, gap) =
            (fit.partition.k(), choice.gap().and_then(|curve| curve.at(fit.partition.k())));
        let more = [
            ("inertia", Some(fit.inertia)),
            ("gap", gap.map(|point| point.gap)),
            ("gap_se", gap.map(|point| point.standard_error)),
        ];
        let scores =
            Index::ALL.iter().map(|&index| (index.name(), fit.scores.get(index))).chain(more);
        [("k", json!(k))]
            .into_iter()
            .chain(scores.map(|(name, value)| (name, json!(value))))
            .collect::<Value>()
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

pub(super) fn build(run: &Run<'_>) -> Value {
    let Run { args, data, zones, .. } = run;
    let (features, axis) = (zones.features(), zones.features().axis());
    let by_feature = |values: &[f64]| {
        run.names.iter().zip(values).map(|(name, &value)| (name, value)).collect::<Value>()
    };
    let zone = |(i, zone): (usize, &Zone)| {
        let mut fields = json!({
            "zone": i + 1,
            "size": zone.size(),
            "share": zone.share(),
            "representative": data.id(zone.representative()),
            "stability": zones.stability().map(|stability| stability.jaccard()[i]),
        });
        let profiles = data
            .variables()
            .iter()
            .zip(zone.profiles())
            .map(|(variable, own)| (&variable.name, profile(own, &features.names())));
        profile(zone.profile(), &features.names())
            .as_object()
            .into_iter()
            .flatten()
            .for_each(|(key, value)| fields[key] = value.clone());
        if data.variable_count() > 1 {
            fields["variables"] = profiles.collect();
        }
        fields
    };
    let filled: usize = (0..features.len())
        .flat_map(|row| features.details(row))
        .map(|details| details.filled)
        .sum();
    json!({
        "k": zones.k(),
        "series": features.len(),
        "hopkins": zones.hopkins(),
        "half_record_agreement": zones.half_record_agreement(),
        "exceeds_noise": zones.exceeds_noise(),
        "feature_weights": by_feature(zones.feature_weights()),
        "feature_shares": by_feature(&zones.feature_shares()),
        "spread_over_noise": by_feature(&zones.signals().iter().map(|signal| signal.ratio()).collect::<Vec<_>>()),
        "zones": zones.iter().enumerate().map(zone).collect::<Value>(),
        "trend_differences": trend_differences(zones).map(|(first, second, difference)| json!({ "zone": first, "minus": second, "trend": trend(&difference) })).collect::<Value>(),
        "k_choice": zones.k_choice().map(k_choice),
        "empty": features.empty_count(),
        "filled_values": filled,
        "excluded": features.excluded().iter().map(|excluded| json!({ "id": data.id(excluded.series), "reason": reason(data, excluded) })).collect::<Value>(),
        "notes": run.notes,
        "settings": {
            "version": env!("CARGO_PKG_VERSION"),
            "command": command_line(),
            "variables": data.variables().iter().map(|variable| json!({ "name": variable.name, "unit": variable.unit })).collect::<Value>(),
            "from": axis.label(0),
            "to": axis.label(axis.len() - 1),
            "period": axis.period(),
            "recipe": args.features.recipe.to_string(),
            "min_coverage": args.features.min_coverage,
            "autocorrelations": args.features.autocorrelations,
            "shift_south": args.features.shift_south,
            "method": if args.contiguous { "ward" } else { args.method.name() },
            "contiguous": args.contiguous,
            "replicates": zones.stability().map(|stability| stability.replicates()),
            "seed": run.seed,
        },
    })
}
