use std::path::PathBuf;

use anyhow::Result;
use isoclime::prelude::*;
use isoclime_report::ZonesSummary;

use crate::console::Console;
use crate::input::{FeatureArgs, SeriesArgs, ZoningArgs};
use crate::output::{add_if_any, add_report, claim_for_grid, claimed_folder, titled_front_end};

const FILES: &[&str] = &["zones.csv", "prototypes.csv", "summary.json", "model.json", GIS_FILE];
const GIS_FILE: &str = "zones.geojson";
const GRID_FILE: &str = "zones.nc";

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    zoning: ZoningArgs,
    /// Measure each zone's stability and each series' confidence on resampled records
    #[arg(long)]
    stability: bool,
    /// The number of resampled records
    #[arg(long, value_name = "N", default_value_t = 50, requires = "stability", value_parser = clap::value_parser!(u16).range(1..))]
    replicates: u16,
    /// Give each series its Köppen-Geiger class, from these variables of mean temperature and precipitation
    #[arg(long, value_name = "TEMP,RAIN", value_parser = two_names)]
    koppen: Option<[String; 2]>,
    /// Set the zones beside your own classes: a table by id, a NetCDF map or GeoJSON polygons
    #[arg(long, value_name = "FILE")]
    against: Option<PathBuf>,
    /// The column, variable or property that holds them, where there are several
    #[arg(long, value_name = "NAME", requires = "against")]
    against_field: Option<String>,
    /// A folder for zones.csv, prototypes.csv, summary.json, model.json, zones.nc, zones.geojson, report.html and its figures
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// A title for the report and its map
    #[arg(long, value_name = "TEXT")]
    title: Option<String>,
    #[command(flatten)]
    features: FeatureArgs,
    #[command(flatten)]
    input: SeriesArgs,
}

fn two_names(text: &str) -> Result<[String; 2], &'static str> {
    let names: Vec<String> = text.split(',').map(|name| name.trim().to_owned()).collect();
    names.try_into().or(Err("write the names of the temperature and the precipitation, as tas,pr"))
}

impl Args {
    fn zoning(&self, seed: u64) -> Result<Zoning> {
        let zoning = self.zoning.zoning(self.input.choice.limit(self.features.extractor()?), seed);
        Ok(if self.stability { zoning.stability(self.replicates.into()) } else { zoning })
    }
}

pub fn run(args: &Args, seed: u64, console: &Console) -> Result<()> {
    let zoning = args.zoning(seed)?;
    let mut inputs = args.input.files();
    inputs.extend(&args.against);
    let files = [FILES, ZonesSummary::FIGURES].concat();
    let mut folder = claimed_folder(args.out.as_deref(), &files, &inputs)?;
    let mut reader = args.input.reader_for_features();
    if let Some([temperature, rain]) = &args.koppen {
        reader = reader.koppen(temperature, rain);
    }
    let data = args.input.read_with(&reader, console)?;
    claim_for_grid(&mut folder, GRID_FILE, &data, &inputs)?;
    let read_classes =
        |path| isoclime_io::read_classification(path, args.against_field.as_deref(), &data);
    let own_classes = args.against.as_ref().map(read_classes).transpose()?;

    let mut zones = zoning
        .fit_with_progress(&data, |stage, done, total| console.progress(stage.name(), done, total))
        .map_err(|error| args.input.explain(error, &data))?;
    if args.koppen.is_some() {
        let _ = console.progress("Köppen classes", 0, 1);
        let classes = reader.read_koppen(&args.input.inputs, &data, zones.features().axis())?;
        zones = zones.with_classification(classes)?;
    }
    if let Some(classes) = own_classes {
        zones = zones.with_classification(classes)?;
    }
    let front_end = titled_front_end(data.notes(), args.title.as_deref());
    let summary = ZonesSummary::new(&zones, &data)?.front_end(front_end);
    console.notes(summary.notes());

    if let Some(mut folder) = folder {
        let _ = console.progress("Writing", 0, 1);
        add_report(&mut folder, &summary.report()?);
        // These need room for a while, so they come before the large table is held.
        add_if_any(&mut folder, GIS_FILE, isoclime_io::zones_geojson(&data, &zones)?);
        add_if_any(&mut folder, GRID_FILE, isoclime_io::zones_netcdf(&data, &zones)?);
        folder.add("zones.csv", isoclime_io::zones_csv(&data, &zones)?);
        folder.add("prototypes.csv", isoclime_io::prototypes_csv(&data, &zones)?);
        folder.add("summary.json", format!("{:#}\n", summary.json()));
        folder.add("model.json", isoclime_io::model_json(zones.model()));
        console.write(folder, &inputs)?;
    }
    console.print(summary.to_string())
}
