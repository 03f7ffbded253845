use std::ops::RangeInclusive;
use std::path::PathBuf;

use anyhow::{Context, Result, anyhow};
use isoclime::ZoningError;
use isoclime::features::FeatureError;
use isoclime::prelude::*;
use isoclime_io::Dataset;
use isoclime_report::ZonesSummary;

use crate::console::Console;
use crate::input::{FeatureArgs, SeriesArgs, methods, whole_range};
use crate::output::{add_report, claimed_folder, front_end};

const FILES: &[&str] = &["zones.csv", "prototypes.csv", "summary.json", "model.json"];
const GRID_FILE: &str = "zones.nc";

#[derive(clap::Args)]
pub struct Args {
    /// The number of zones, or a range to choose it from [default: 2..10, or up to 20 if distinct]
    #[arg(long, short, value_name = "N", value_parser = whole_range)]
    k: Option<RangeInclusive<usize>>,
    /// The clustering method [default: the best k-means of 21 starts; in the paper's recipe, hkmeans]
    #[arg(long, value_name = "M", value_parser = methods())]
    method: Option<Method>,
    /// Make each zone one connected piece, by Ward's linkage among neighbours
    #[arg(long, conflicts_with = "method")]
    contiguous: bool,
    /// `size`, `reliability`, `equal`, or a list such as mu=1,beta=2 that leaves the rest out [default: by the recipe]
    #[arg(long, value_name = "W")]
    weights: Option<FeatureWeights>,
    /// Measure each zone's stability and each series' confidence on resampled records
    #[arg(long)]
    stability: bool,
    /// The number of resampled records
    #[arg(long, value_name = "N", default_value_t = 50, requires = "stability", value_parser = clap::value_parser!(u16).range(1..))]
    replicates: u16,
    /// A folder for zones.csv, prototypes.csv, summary.json, model.json, zones.nc, report.html and its figures
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    #[command(flatten)]
    features: FeatureArgs,
    #[command(flatten)]
    input: SeriesArgs,
}

impl Args {
    fn zoning(&self, seed: u64) -> Zoning {
        let mut zoning = Zoning::new()
            .extractor(self.features.extractor())
            .contiguous(self.contiguous)
            .seed(seed);
        if let Some(method) = self.method {
            zoning = zoning.method(method);
        }
        if self.stability {
            zoning = zoning.stability(self.replicates.into());
        }
        if let Some(weights) = &self.weights {
            zoning = zoning.feature_weights(weights.clone());
        }
        match &self.k {
            Some(ks) if ks.start() == ks.end() => zoning.k(*ks.start()),
            Some(ks) => zoning.selection(KSelection::new(ks.clone())),
            None => zoning,
        }
    }
}

/// An error of the library, with the series' id in place of its number.
fn explain(error: ZoningError, data: &Dataset) -> anyhow::Error {
    match error {
        ZoningError::Feature(FeatureError::NoCoordinates { series, purpose }) => {
            let id = data.id(series);
            anyhow!(
                "{id} has no coordinates, which are needed to {purpose}; give them with --sites"
            )
        }
        other => other.into(),
    }
}

pub fn run(args: &Args, seed: u64, console: &Console) -> Result<()> {
    let inputs = args.input.files();
    let files = [FILES, ZonesSummary::FIGURES].concat();
    let mut folder = claimed_folder(args.out.as_deref(), &files, &inputs)?;
    let data = args.input.read(console)?;
    let is_grid = data.sites().and_then(Sites::shape).is_some();
    if let Some(folder) = folder.as_mut().filter(|_| is_grid) {
        folder.claim(&[GRID_FILE], &inputs)?;
    }

    let zones = (args.zoning(seed))
        .fit_with_progress(&data, |stage, done, total| console.progress(stage.name(), done, total))
        .map_err(|error| explain(error, &data))
        .with_context(|| args.input.name())?;
    let summary = ZonesSummary::new(&zones, &data)?.front_end(front_end(data.notes()));
    console.notes(summary.notes());

    if let Some(mut folder) = folder {
        let _ = console.progress("Writing", 0, 1);
        add_report(&mut folder, &summary.report()?);
        // This needs room for a while, so it comes before the large table is held.
        match isoclime_io::zones_netcdf(&data, &zones)? {
            Some(bytes) => folder.add(GRID_FILE, bytes),
            None => folder.supersede(GRID_FILE),
        }
        folder.add("zones.csv", isoclime_io::zones_csv(&data, &zones)?);
        folder.add("prototypes.csv", isoclime_io::prototypes_csv(&data, &zones)?);
        folder.add("summary.json", format!("{:#}\n", summary.json()));
        folder.add("model.json", isoclime_io::model_json(zones.model()));
        console.write(folder, &inputs)?;
    }
    console.print(summary.to_string())
}
