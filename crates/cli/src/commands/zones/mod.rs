mod page;
mod summary;
mod wording;

use std::ops::RangeInclusive;
use std::path::PathBuf;

use anyhow::{Context, Result, anyhow};
use isoclime::Stage;
use isoclime::prelude::*;
use isoclime_io::Dataset;

use crate::console::{Console, claimed_folder};
use crate::input::{FeatureArgs, SeriesArgs, assignment, feature_notes, methods, whole_range};

const FILES: &[&str] = &[
    "zones.csv",
    "prototypes.csv",
    "summary.json",
    "report.html",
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
    "feature-*.svg",
];

#[derive(clap::Args)]
pub struct Args {
    /// The number of zones, or a range to choose it from
    #[arg(long, short, value_name = "N", default_value = "2..10", value_parser = whole_range)]
    k: RangeInclusive<usize>,
    /// The clustering method
    #[arg(long, value_name = "M", default_value = "hkmeans", value_parser = methods())]
    method: Method,
    /// Make each zone one connected piece, by Ward's linkage among neighbours
    #[arg(long, conflicts_with = "method")]
    contiguous: bool,
    /// `reliability`, `equal`, or a list such as mu=1,beta=2 that leaves the rest out [default: by the recipe]
    #[arg(long, value_name = "W")]
    weights: Option<String>,
    /// Measure each zone's stability and each series' confidence on resampled records
    #[arg(long)]
    stability: bool,
    /// The number of resampled records
    #[arg(long, value_name = "N", default_value_t = 50, requires = "stability", value_parser = clap::value_parser!(u16).range(1..))]
    replicates: u16,
    /// A folder for zones.csv, prototypes.csv, summary.json, zones.nc, report.html and its figures
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    #[command(flatten)]
    features: FeatureArgs,
    #[command(flatten)]
    input: SeriesArgs,
}

/// A finished run, for the writers.
struct Run<'a> {
    args: &'a Args,
    seed: u64,
    data: &'a Dataset,
    zones: &'a Zones,
    /// The names of the feature columns.
    names: Vec<String>,
    notes: Vec<String>,
}

/// A variable's unit as people write it.
pub fn unit(data: &Dataset, variable: usize) -> &str {
    match data.variables()[variable].unit.as_str() {
        "degC" | "deg_C" | "degree_C" | "degrees_C" | "celsius" | "Celsius" | "degree_Celsius"
        | "degrees_Celsius" => "°C",
        "1" => "",
        other => other,
    }
}

fn feature_weights(text: &str, names: &[String]) -> Result<FeatureWeights> {
    match text {
        "reliability" => return Ok(FeatureWeights::Reliability),
        "equal" => return Ok(FeatureWeights::Equal),
        _ => {}
    }
    let mut weights = vec![0.0; names.len()];
    for item in text.split(',') {
        let (name, weight) = if item.contains('=') {
            assignment(item).map_err(|error| anyhow!("--weights: {error}"))?
        } else {
            (item.trim().to_owned(), 1.0)
        };
        let column = names.iter().position(|known| *known == name);
        weights[column.with_context(|| {
            format!(
                "--weights takes reliability, equal, or some of {}; not {name}",
                names.join(", ")
            )
        })?] = weight;
    }
    Ok(FeatureWeights::Custom(weights))
}

fn stage_name(stage: Stage) -> &'static str {
    match stage {
        Stage::Features => "Features",
        Stage::Clustering => "Clustering",
        Stage::ChoosingK => "Choosing k",
        Stage::Prototypes => "Prototypes",
        Stage::Halves => "Zoning both halves",
        _ => "Resampling",
    }
}

pub fn run(args: &Args, seed: u64, console: &Console) -> Result<()> {
    let inputs = args.input.files();
    let mut folder = claimed_folder(args.out.as_deref(), FILES, &inputs)?;
    let data = args.input.read(console)?;
    if let Some(folder) = folder.as_mut().filter(|_| data.sites().and_then(Sites::shape).is_some())
    {
        folder.claim(&["zones.nc"], &inputs)?;
    }
    let names = data.feature_names();
    // Under the Euclidean metric a method takes nothing from the points.
    let clusterer =
        args.method.clusterer(MetricName::Euclidean, &Points::from_rows(&[0.0], 1)?, seed)?;
    let mut zoning = Zoning::new()
        .extractor(args.features.extractor(&args.input, &data)?)
        .clusterer(clusterer)
        .contiguous(args.contiguous)
        .seed(seed);
    zoning = if args.k.start() == args.k.end() {
        zoning.k(*args.k.start())
    } else {
        zoning.selection(KSelection::new(args.k.clone()))
    };
    if let Some(text) = &args.weights {
        zoning = zoning.feature_weights(feature_weights(text, &names)?);
    }
    let zoning = zoning.stability(if args.stability { args.replicates.into() } else { 0 });
    let zones = zoning
        .fit_with_progress(&data, |stage, done, total| {
            console.progress(stage_name(stage), done, total)
        })
        .map_err(|error| match error {
            isoclime::ZoningError::Feature(isoclime::features::FeatureError::NoCoordinates {
                series,
                purpose,
            }) => {
                anyhow!(
                    "{} has no coordinates, which are needed to {purpose}; give them with --sites",
                    data.id(series)
                )
            }
            other => other.into(),
        });
    let zones = zones.with_context(|| args.input.name())?;

    let mut notes = feature_notes(&args.features, &data, zones.features());
    let constant: Vec<&str> =
        zones.constant_features().into_iter().map(|column| names[column].as_str()).collect();
    notes.extend((!constant.is_empty()).then(|| {
        format!(
            "these features are the same in all series, and were dropped: {}",
            constant.join(", ")
        )
    }));
    notes.extend(
        zones
            .k_choice()
            .iter()
            .flat_map(|choice| choice.failures())
            .map(|(k, reason)| format!("k = {k} was skipped: {reason}")),
    );
    console.notes(&notes);
    let run = Run {
        args,
        seed,
        data: &data,
        zones: &zones,
        notes: [data.notes(), &notes].concat(),
        names,
    };
    if let Some(mut folder) = folder {
        let _ = console.progress("Writing", 0, 1);
        page::build(&run, &mut folder)?;
        folder.add("zones.csv", isoclime_io::zones_csv(&data, &zones)?);
        folder.add("prototypes.csv", isoclime_io::prototypes_csv(&data, &zones)?);
        folder.add("summary.json", format!("{:#}\n", summary::build(&run)));
        folder.supersede("zones.nc");
        if let Some(bytes) = isoclime_io::zones_netcdf(&data, &zones)? {
            folder.add("zones.nc", bytes);
        }
        console.write(folder, &inputs)?;
    }
    let sentences = [
        run.warnings(),
        run.trend_notes(),
        vec![run.weights_in_brief()],
        run.trust(),
        run.evidence_for_k(),
    ]
    .concat();
    let tables: Vec<String> =
        (0..data.variable_count()).map(|variable| run.zone_table(variable).to_string()).collect();
    console.print(format!("{}\n\n{}\n{}\n", run.title(), tables.join("\n"), sentences.join("\n")))
}
