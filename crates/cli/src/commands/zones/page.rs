//! `report.html`: the map first, then how far to trust it.

use anyhow::Result;
use isoclime::prelude::*;
use isoclime_io::OutputFolder;
use isoclime_plot::{self as plot, Map, PlotError, Quantity};
use rayon::prelude::*;

use super::wording::{interval, signed};
use super::{Run, unit};
use crate::input::full_name;
use crate::report::Report;
use crate::table::{Table, fixed, rounded};

/// Longer lists are in `summary.json` and `zones.csv`.
const MOST_ROWS: usize = 200;
const MOST_FEATURE_MAPS: usize = 8;
const SAMPLE: usize = 10_000;

pub(super) fn build(run: &Run<'_>, folder: &mut OutputFolder) -> Result<()> {
    let Run { data, zones, args, .. } = run;
    let is_grid = data.sites().is_some_and(|sites| sites.shape().is_some());
    let names: Vec<String> =
        (0..data.count()).filter(|_| !is_grid).map(|series| full_name(data, series)).collect();
    let is_placed =
        zones.features().series_numbers().iter().any(|&series| !data.place(series)[0].is_nan());
    let map = data.sites().filter(|_| is_placed).map(|sites| Map::new(sites).names(&names));

    let mut report = Report::new(run.title());
    report.text(run.warnings());
    match map {
        Some(map) => report.figure("map", map.zones(zones)?),
        None => report.text([
            "There is no map, because the series have no coordinates. Give them with --sites.",
        ]),
    }
    report.figure("prototypes", plot::prototypes(zones, 0, quantity(run, 0)));
    (0..data.variable_count()).for_each(|variable| report.table(run.zone_table(variable)));
    report.text(run.trend_notes());
    trust(run, map, &mut report)?;
    evidence(run, &mut report)?;
    climates(run, map, &mut report)?;
    left_out(run, map, &mut report)?;
    let method =
        if args.contiguous { "Ward's linkage among neighbours" } else { args.method.name() };
    let (recipe, coverage) = (args.features.recipe, args.features.min_coverage);
    report.finish(
        format!(
            "Recipe {recipe}, method {method}, period {}, minimum coverage {coverage}, seed {}.",
            zones.features().axis(),
            run.seed
        ),
        folder,
    )
}

fn quantity<'a>(run: &Run<'a>, variable: usize) -> Quantity<'a> {
    Quantity { name: &run.data.variables()[variable].name, unit: unit(run.data, variable) }
}

fn trust(run: &Run<'_>, map: Option<Map<'_>>, report: &mut Report) -> Result<()> {
    let zones = run.zones;
    report.heading("How far to trust the zones");
    report.text(run.trust());
    report.text(["A feature's reliability is the share of its variance between series that is not sampling noise. Its share is its part in separating the zones."]);
    let row = |(column, share): (usize, f64)| {
        let signal = zones.signals()[column];
        [
            run.names[column].clone(),
            rounded(signal.ratio()),
            fixed(signal.reliability()),
            fixed(zones.feature_weights()[column]),
            format!("{:.0}%", 100.0 * share),
        ]
    };
    report.table(Table::new(
        ["feature", "spread / noise", "reliability", "weight", "share"],
        zones.feature_shares().into_iter().enumerate().map(row),
    ));
    match zones.stability() {
        Some(stability) => {
            report.text([format!("Stability is a zone's mean overlap (Jaccard) with its best match in {} resampled records. Above 0.85 is firm.", stability.replicates())]);
            map.map(|map| map.confidence(zones))
                .transpose()?
                .into_iter()
                .for_each(|figure| report.figure("confidence", figure));
        }
        None => report.text(["Add --stability to see how firm each zone and each series is."]),
    }
    Ok(())
}

fn evidence(run: &Run<'_>, report: &mut Report) -> Result<()> {
    let zones = run.zones;
    report.heading("The number of zones");
    match zones.k_choice() {
        Some(choice) => {
            report.text(run.evidence_for_k());
            report.figure("choosing-k", plot::k_curves(choice, "Choosing the number of zones"));
        }
        None => report.text([format!(
            "k = {} was given. Leave --k out to see the evidence for each number.",
            zones.k()
        )]),
    }
    let (rows, sample) = zones.points().sample(SAMPLE, run.seed)?;
    let labels: Vec<usize> = rows.iter().map(|&row| zones.labels()[row]).collect();
    report.figure("clusters", plot::clusters(&sample, &labels, "Zone")?);
    if let Ok(widths) = silhouette(&sample, &labels, Euclidean) {
        report.figure("silhouette", plot::silhouette(&widths, &labels, "Zone")?);
    }
    let of = if rows.len() < zones.labels().len() {
        "Ward's linkage of a sample"
    } else {
        "Ward's linkage"
    };
    report.figure("dendrogram", plot::dendrogram(&Agglomerative::ward().fit(&sample)?, of));
    Ok(())
}

fn climates(run: &Run<'_>, map: Option<Map<'_>>, report: &mut Report) -> Result<()> {
    let (zones, features) = (run.zones, run.zones.features());
    report.heading("The zones' climates");
    for variable in 0..run.data.variable_count() {
        let suffix = if variable == 0 { String::new() } else { format!("-{}", variable + 1) };
        if variable > 0 {
            report.figure(
                &format!("prototypes{suffix}"),
                plot::prototypes(zones, variable, quantity(run, variable)),
            );
        }
        if features.axis().period() > 1 {
            report.figure(
                &format!("annual-cycles{suffix}"),
                plot::annual_cycles(zones, variable, quantity(run, variable)),
            );
            report.figure(
                &format!("monthly-trends{suffix}"),
                plot::monthly_trends(zones, variable, quantity(run, variable)),
            );
        }
    }
    report.text(["The features of each zone's prototype, in the data's units:"]);
    let row = |(i, zone): (usize, &Zone)| {
        [(i + 1).to_string()]
            .into_iter()
            .chain(
                zone.profiles().iter().flat_map(|profile| &profile.features).copied().map(rounded),
            )
            .collect::<Vec<_>>()
    };
    report.table(Table::new(
        ["zone"].into_iter().chain(run.names.iter().map(String::as_str)),
        zones.iter().enumerate().map(row),
    ));

    report.text([format!("Differences between the zones' trends in {}. Weather that both share cancels, so these intervals are tighter than the zones' own.", quantity(run, 0).name)]);
    let row = |(first, second, trend): (usize, usize, Trend)| {
        [
            format!("{first} minus {second}"),
            signed(trend.per_decade),
            interval(Some(trend)),
            if trend.is_significant() { "yes" } else { "no" }.to_owned(),
        ]
    };
    report.table(Table::new(
        ["zones", "trend a decade", "95% interval", "differ"],
        super::summary::trend_differences(zones).take(45).map(row),
    ));

    let Some(map) = map else { return Ok(()) };
    let each = features.names().len();
    let draw = |column: usize| {
        let (name, unit) = (&run.names[column], unit(run.data, column / each));
        let label = match features.names()[column % each] {
            feature if unit.is_empty() || feature.starts_with("phi") => name.clone(),
            "beta" => format!("{name} ({unit} a step)"),
            _ => format!("{name} ({unit})"),
        };
        Ok((
            format!("feature-{}-{}", column / each + 1, features.names()[column % each]),
            map.feature(features, column, &label)?,
        ))
    };
    let weighted: Vec<usize> = (0..features.width())
        .filter(|&column| zones.feature_weights()[column] > 0.0)
        .take(MOST_FEATURE_MAPS)
        .collect();
    weighted
        .into_par_iter()
        .map(draw)
        .collect::<Result<Vec<_>, PlotError>>()?
        .into_iter()
        .for_each(|(name, figure)| report.figure(&name, figure));
    Ok(())
}

fn left_out(run: &Run<'_>, map: Option<Map<'_>>, report: &mut Report) -> Result<()> {
    let (data, features) = (run.data, run.zones.features());
    report.heading("What was left out or filled");
    report.notes(&run.notes);
    let filled =
        |row: usize| features.details(row).iter().map(|details| details.filled).sum::<usize>();
    let patched: Vec<usize> = (0..features.len()).filter(|&row| filled(row) > 0).collect();
    if patched.is_empty() && features.excluded().is_empty() {
        report.text(["No series with values was left out, and no value was filled."]);
        return Ok(());
    }
    map.map(|map| map.left_out(features))
        .transpose()?
        .into_iter()
        .for_each(|figure| report.figure("left-out", figure));
    let excluded =
        features.excluded().iter().take(MOST_ROWS).map(|excluded| {
            [full_name(data, excluded.series), super::summary::reason(data, excluded)]
        });
    report.table(Table::new(["left out", "reason"], excluded));
    let row = |&row: &usize| {
        [
            full_name(data, features.series_numbers()[row]),
            filled(row).to_string(),
            (run.zones.labels()[row] + 1).to_string(),
        ]
    };
    report.table(Table::new(["filled", "values", "zone"], patched.iter().take(MOST_ROWS).map(row)));
    report.text(
        (patched.len().max(features.excluded().len()) > MOST_ROWS)
            .then_some("These lists are cut short; summary.json and zones.csv have the rest."),
    );
    Ok(())
}
