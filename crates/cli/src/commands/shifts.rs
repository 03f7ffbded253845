use std::ops::RangeInclusive;
use std::path::PathBuf;

use anyhow::{Result, anyhow};
use isoclime::ZoningError;
use isoclime::prelude::*;
use isoclime_io::{Dataset, Reader};
use isoclime_report::ShiftsSummary;

use crate::console::Console;
use crate::input::{SeriesArgs, ZoningArgs, explained, unit, years};
use crate::output::{add_if_any, add_report, claim_for_grid, claimed_folder, titled_front_end};

const FILES: &[&str] =
    &["shifts.csv", "transitions.csv", "areas.csv", "centres.csv", "emergence.csv", GIS_FILE];
const GIS_FILE: &str = "shifts.geojson";
const GRID_FILE: &str = "shifts.nc";
const MODEL_FILE: &str = "model.json";

#[derive(clap::Args)]
pub struct Args {
    /// The years in which the zones are found
    #[arg(long, value_name = "FIRST..LAST", value_parser = years)]
    base: RangeInclusive<i32>,
    /// The periods to compare with them
    #[arg(long, value_name = "FIRST..LAST,..", value_delimiter = ',', value_parser = years, required_unless_present = "window")]
    periods: Vec<RangeInclusive<i32>>,
    /// Also slide a window of this length, for the areas year by year and the year of emergence
    #[arg(long, value_name = "YEARS")]
    window: Option<u16>,
    /// Follow the zones of this model.json, in place of finding any
    #[arg(long, value_name = "FILE", conflicts_with_all = ["ZoningArgs", "shift_south"])]
    model: Option<PathBuf>,
    #[command(flatten)]
    zoning: ZoningArgs,
    /// Carry the zones of INPUT forward by the change in this model run, in one file or several; may be repeated
    #[arg(long, value_name = "FILE,..")]
    run: Vec<String>,
    /// The runs' names for the variables, in order, where they have several
    #[arg(long, value_name = "NAME,..", value_delimiter = ',', requires = "run")]
    run_var: Vec<String>,
    /// The unit of a variable of the runs, in place of any in their files; may be repeated
    #[arg(long, value_name = "VAR=UNIT", value_parser = unit, requires = "run")]
    run_unit: Vec<(String, String)>,
    /// The share of a period that a series must cover [default: 0.8, or the model's]
    #[arg(long, value_name = "F")]
    min_coverage: Option<f64>,
    /// Move series south of the equator by half a year, so that seasons line up
    #[arg(long)]
    shift_south: bool,
    /// A folder for shifts.csv, transitions.csv, areas.csv, centres.csv, emergence.csv, shifts.nc, shifts.geojson, model.json, report.html and its figures
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// A title for the report and its maps
    #[arg(long, value_name = "TEXT")]
    title: Option<String>,
    #[command(flatten)]
    input: SeriesArgs,
}

impl Args {
    fn shifting(&self, model: Option<&ZoneModel>, seed: u64) -> Shifting {
        let extractor = Extractor::new().shift_south(self.shift_south);
        let extractor = self.min_coverage.into_iter().fold(extractor, Extractor::min_coverage);
        let mut shifting =
            Shifting::new(self.base.clone()).zoning(self.zoning.zoning(extractor, seed));
        for years in &self.periods {
            shifting = shifting.period(years.clone());
        }
        if let Some(years) = self.window {
            shifting = shifting.window(years);
        }
        match model.cloned() {
            Some(model) => {
                shifting.model(self.min_coverage.into_iter().fold(model, ZoneModel::min_coverage))
            }
            None => shifting,
        }
    }

    /// The files of each run.
    fn runs(&self) -> Vec<Vec<PathBuf>> {
        self.run.iter().map(|files| files.split(',').map(PathBuf::from).collect()).collect()
    }

    fn read_runs(
        &self,
        reader: &Reader,
        observed: &Dataset,
        console: &Console,
    ) -> Result<Vec<Dataset>> {
        let mut runs = Vec::new();
        for (files, name) in self.runs().iter().zip(&self.run) {
            let mut reader = reader.for_run(observed, &files[0])?;
            if !self.run_var.is_empty() {
                reader = reader.variables(&self.run_var);
            }
            for (variable, unit) in &self.run_unit {
                reader = reader.unit(variable, unit);
            }
            let run = reader
                .read_like(observed.variables(), files, console.reading())
                .map_err(of_a_run)?;
            console.notes(run.notes().iter().map(|note| format!("{name}: {note}")));
            runs.push(run);
        }
        Ok(runs)
    }
}

/// An error whose advice names the options for runs.
fn of_a_run(error: impl ToString) -> anyhow::Error {
    anyhow!(error.to_string().replace("--var", "--run-var").replace("--unit", "--run-unit"))
}

pub fn run(args: &Args, seed: u64, console: &Console) -> Result<()> {
    let run_files = args.runs().concat();
    let mut inputs = args.input.files();
    inputs.extend(args.model.iter().chain(&run_files));
    let own_model: &[&str] = if args.model.is_none() { &[MODEL_FILE] } else { &[] };
    let files = [FILES, own_model, ShiftsSummary::FIGURES].concat();
    let mut folder = claimed_folder(args.out.as_deref(), &files, &inputs)?;

    let model = args.model.as_ref().map(isoclime_io::read_model).transpose()?;
    let shifting = args.shifting(model.as_ref(), seed);
    let reader = args.input.reader().needing(shifting.years());
    let data = match &model {
        Some(model) => reader.read_for(model, &args.input.inputs, console.reading())?,
        None => reader.read_with_progress(&args.input.inputs, console.reading())?,
    };
    console.notes(data.notes());
    claim_for_grid(&mut folder, GRID_FILE, &data, &inputs)?;
    let runs = args.read_runs(&reader, &data, console)?;

    let sources: Vec<&dyn SeriesSource> = runs.iter().map(|run| run as _).collect();
    let shifts = shifting
        .carry_with_progress(&data, &sources, |stage, done, total| {
            console.progress(stage.name(), done, total)
        })
        .map_err(|error| match error {
            ZoningError::Run { run, error } => {
                let is_the_runs =
                    !matches!(*error, ZoningError::UnstatedUnit { in_model: true, .. });
                let error = explained(*error, &runs[run]);
                if is_the_runs { of_a_run(error) } else { error }.context(args.run[run].clone())
            }
            other => args.input.explain(other, &data),
        })?;
    let front_end = titled_front_end(data.notes(), args.title.as_deref());
    let summary = ShiftsSummary::new(&shifts, &data)?.front_end(front_end);
    console.notes(summary.notes());

    if let Some(mut folder) = folder {
        let _ = console.progress("Writing", 0, 1);
        add_report(&mut folder, &summary.report()?);
        add_if_any(&mut folder, GIS_FILE, isoclime_io::shifts_geojson(&data, &shifts)?);
        add_if_any(&mut folder, GRID_FILE, isoclime_io::shifts_netcdf(&data, &shifts)?);
        for (name, bytes) in isoclime_io::shifts_tables(&data, &shifts)? {
            folder.add(name, bytes);
        }
        if model.is_none() {
            folder.add(MODEL_FILE, isoclime_io::model_json(shifts.model()));
        }
        console.write(folder, &inputs)?;
    }
    console.print(summary.to_string())
}
