use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use isoclime::prelude::*;
use isoclime_report::TrendsSummary;

use crate::console::Console;
use crate::input::SeriesArgs;
use crate::output::{add_if_any, add_report, claim_for_grid, claimed_folder, titled_front_end};

const TABLE_FILE: &str = "trends.csv";
const GRID_FILE: &str = "trends.nc";

#[derive(clap::Args)]
pub struct Args {
    /// The share of the years that must be complete in a series [default: any three years]
    #[arg(long, value_name = "F", default_value_t = 0.0, hide_default_value = true)]
    min_coverage: f64,
    /// The false discovery rate: the share of the significant trends that may be chance
    #[arg(long, value_name = "F", default_value_t = 0.1)]
    fdr: f64,
    /// A folder for trends.csv, report.html and its maps, and for a grid trends.nc
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// A title for the report and its maps
    #[arg(long, value_name = "TEXT")]
    title: Option<String>,
    #[command(flatten)]
    input: SeriesArgs,
}

pub fn run(args: &Args, console: &Console) -> Result<()> {
    let inputs = args.input.files();
    let files = [&[TABLE_FILE], TrendsSummary::FIGURES].concat();
    let mut folder = claimed_folder(args.out.as_deref(), &files, &inputs)?;
    let data =
        args.input.read_with(&args.input.choice.cut(args.input.reader_for_features()), console)?;
    claim_for_grid(&mut folder, GRID_FILE, &data, &inputs)?;

    let trends = Trending::new()
        .min_coverage(args.min_coverage)
        .false_discovery_rate(args.fdr)
        .fit_with_progress(&data, |done, total| console.progress("Trends", done, total))
        .with_context(|| args.input.name())?;
    ensure!(
        !trends.all().is_empty(),
        "{}: no series has enough complete years in {}; try --months, or a lower --min-coverage",
        args.input.name(),
        trends.axis()
    );
    let front_end = titled_front_end(data.notes(), args.title.as_deref());
    let summary = TrendsSummary::new(&trends, &data)?.front_end(front_end);
    console.notes(summary.notes());

    let table = isoclime_io::trends_csv(&data, &trends)?;
    if let Some(mut folder) = folder {
        add_report(&mut folder, &summary.report()?);
        add_if_any(&mut folder, GRID_FILE, isoclime_io::trends_netcdf(&data, &trends)?);
        folder.add(TABLE_FILE, table.clone());
        console.write(folder, &inputs)?;
    }
    console.print(table)
}
