use std::ops::RangeInclusive;
use std::path::PathBuf;

use anyhow::{Context, Result, bail, ensure};
use isoclime::features::SsaStudy;
use isoclime::prelude::*;
use isoclime::ssa::Variant;
use isoclime_io::Dataset;
use isoclime_report::SsaSummary;

use crate::console::Console;
use crate::input::{SeriesArgs, one_of, whole_range};
use crate::output::{add_report, claimed_folder, front_end};

const FILES: &[&str] = &["components.csv", "eigentriples.csv"];
const FORECAST_FILES: &[&str] = &["forecast.csv", SsaSummary::FORECAST_FIGURE];
const VARIANTS: &[(&str, Variant)] = &[
    ("basic", Variant::Basic),
    ("toeplitz", Variant::Toeplitz),
    ("centered", Variant::Centered),
    ("double-centered", Variant::DoubleCentered),
];
const CONTINUATIONS: &[(&str, Continuation)] =
    &[("recurrent", Continuation::Recurrent), ("vector", Continuation::Vector)];

#[derive(clap::Args)]
pub struct Args {
    /// The series, by id or name, where there are several; a grid's ids are ROW_COLUMN
    #[arg(long)]
    id: Option<String>,
    /// The window length [default: the most whole years in half the series]
    #[arg(long, value_name = "L")]
    window: Option<usize>,
    /// The number of eigentriples [default: 20]
    #[arg(long, value_name = "R")]
    rank: Option<usize>,
    /// The eigentriples to forecast from [default: all of --rank if given, else those well above the noise]
    #[arg(long, value_name = "RANGE", value_parser = whole_range)]
    signal: Option<RangeInclusive<usize>>,
    /// The decomposition
    #[arg(long, default_value = "basic", value_parser = one_of(VARIANTS))]
    variant: Variant,
    /// Steps to forecast, with 95% intervals
    #[arg(long, value_name = "H")]
    forecast: Option<usize>,
    /// How to forecast
    #[arg(long, default_value = "recurrent", value_parser = one_of(CONTINUATIONS))]
    continuation: Continuation,
    /// A folder for components.csv, eigentriples.csv, forecast.csv, report.html and its figures
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    #[command(flatten)]
    input: SeriesArgs,
}

impl Args {
    fn study(&self, seed: u64) -> SsaStudy {
        let mut study =
            SsaStudy::new().variant(self.variant).continuation(self.continuation).seed(seed);
        if let Some(window) = self.window {
            study = study.window(window);
        }
        if let Some(rank) = self.rank {
            study = study.rank(rank);
        }
        if let Some(signal) = &self.signal {
            study = study.signal(signal.start() - 1..*signal.end());
        }
        if let Some(horizon) = self.forecast {
            study = study.forecast(horizon);
        }
        study
    }

    /// The series that `--id` names, or the only one that has values.
    fn series(&self, data: &Dataset) -> Result<usize> {
        ensure!(data.variable_count() == 1, "ssa takes one variable; choose it with --var");
        let has_values = |series: &usize| {
            data.series(*series).is_ok_and(|values| values.iter().any(|value| !value.is_nan()))
        };
        let examples: Vec<usize> = (0..data.count()).filter(has_values).take(5).collect();
        let listed = examples.iter().map(|&series| data.id(series)).collect::<Vec<_>>().join(", ");
        match (&self.id, &examples[..]) {
            (_, []) => bail!("no series has any values"),
            (Some(id), _) => data.find(id).filter(has_values).with_context(|| {
                format!("no series with values is called {id}; some that have are {listed}")
            }),
            (None, [only]) => Ok(*only),
            (None, _) => bail!("there are several series, such as {listed}; choose one with --id"),
        }
    }
}

pub fn run(args: &Args, seed: u64, console: &Console) -> Result<()> {
    let inputs = args.input.files();
    let forecast_files = if args.forecast.is_some() { FORECAST_FILES } else { &[] };
    let files = [FILES, SsaSummary::FIGURES, forecast_files].concat();
    let folder = claimed_folder(args.out.as_deref(), &files, &inputs)?;
    let data = args.input.read_with(&args.input.reader().undated(true), console)?;

    let series = args.series(&data).with_context(|| args.input.name())?;
    let studied = args.study(seed).fit(&data, series).with_context(|| args.input.name())?;
    let summary = SsaSummary::new(&studied)?.front_end(front_end(data.notes()));
    console.notes(summary.notes());

    if let Some(mut folder) = folder {
        add_report(&mut folder, &summary.report()?);
        folder.add("components.csv", isoclime_io::components_csv(&studied));
        folder.add("eigentriples.csv", isoclime_io::eigentriples_csv(&studied)?);
        if let Some(bytes) = isoclime_io::forecast_csv(&studied) {
            folder.add("forecast.csv", bytes);
        }
        for name in FORECAST_FILES {
            folder.supersede(name);
        }
        console.write(folder, &inputs)?;
    }
    console.print(summary.to_string())
}
