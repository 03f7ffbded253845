use std::ops::Bound::{Included, Unbounded};
use std::path::PathBuf;

use anyhow::Result;
use isoclime_report::AssignmentSummary;

use crate::console::Console;
use crate::input::SeriesArgs;
use crate::output::{add_if_any, add_report, claim_for_grid, claimed_folder, titled_front_end};

const TABLE_FILE: &str = "applied.csv";
const GIS_FILE: &str = "applied.geojson";
const GRID_FILE: &str = "applied.nc";

#[derive(clap::Args)]
pub struct Args {
    /// The model.json that `zones --out` or `shifts --out` wrote
    #[arg(value_name = "MODEL")]
    model: PathBuf,
    /// The share of the period that a series must cover [default: the model's]
    #[arg(long, value_name = "F")]
    min_coverage: Option<f64>,
    /// A folder for applied.csv, applied.nc, applied.geojson, report.html and its map
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// A title for the report and its map
    #[arg(long, value_name = "TEXT")]
    title: Option<String>,
    #[command(flatten)]
    input: SeriesArgs,
}

pub fn run(args: &Args, console: &Console) -> Result<()> {
    let mut inputs = args.input.files();
    inputs.push(&args.model);
    let files = [&[TABLE_FILE, GIS_FILE], AssignmentSummary::FIGURES].concat();
    let mut folder = claimed_folder(args.out.as_deref(), &files, &inputs)?;
    let mut model = isoclime_io::read_model(&args.model)?;
    if let Some(share) = args.min_coverage {
        model = model.min_coverage(share);
    }
    let data = args.input.reader().read_for(&model, &args.input.inputs, console.reading())?;
    console.notes(data.notes());
    claim_for_grid(&mut folder, GRID_FILE, &data, &inputs)?;

    let years = match args.input.choice.years() {
        Some(years) => (Included(*years.start()), Included(*years.end())),
        None => (Unbounded, Unbounded),
    };
    let assignment = model
        .assign_with_progress(&data, years, |done, total| console.progress("Features", done, total))
        .and_then(|assignment| assignment.require_any().map(|()| assignment))
        .map_err(|error| args.input.explain(error, &data))?;
    let front_end = titled_front_end(data.notes(), args.title.as_deref());
    let summary = AssignmentSummary::new(&model, &assignment, &data)?.front_end(front_end);
    console.notes(summary.notes());

    let table = isoclime_io::assignment_csv(&data, &assignment)?;
    if let Some(mut folder) = folder {
        add_report(&mut folder, &summary.report()?);
        add_if_any(&mut folder, GIS_FILE, isoclime_io::assignment_geojson(&data, &assignment)?);
        add_if_any(
            &mut folder,
            GRID_FILE,
            isoclime_io::assignment_netcdf(&data, &model, &assignment)?,
        );
        folder.add(TABLE_FILE, table.clone());
        console.write(folder, &inputs)?;
    }
    console.print(table)
}
