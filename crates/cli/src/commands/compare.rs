use std::ops::RangeInclusive;
use std::path::PathBuf;

use anyhow::Result;
use isoclime::prelude::*;
use isoclime::validity::{ComparisonTable, Skipped};
use isoclime_report::ComparisonSummary;

use crate::console::Console;
use crate::input::{Rows, RowsArgs, methods, whole_range};
use crate::output::{add_report, claimed_folder, front_end};

const FILES: &[&str] = &["comparison.csv", "allocation.csv"];

#[derive(clap::Args)]
pub struct Args {
    /// The methods [default: hkmeans,kmeans,kmedoids,som-kmeans,gmm,average]
    #[arg(long, value_name = "M,..", value_delimiter = ',', value_parser = methods())]
    methods: Vec<Method>,
    /// The distances, as in `cluster`
    #[arg(long, value_name = "D,..", value_delimiter = ',', default_value = "euclidean")]
    metrics: Vec<MetricName>,
    /// The numbers of clusters, both ends included
    #[arg(long, short, value_name = "RANGE", default_value = "2..6", value_parser = whole_range)]
    k: RangeInclusive<usize>,
    /// A column of groups, such as stations, whose rows are traced to the clusters
    #[arg(long, value_name = "COL")]
    by: Option<String>,
    /// Reference sets for the gap, which takes most of the time; 0 leaves it out
    #[arg(long, value_name = "N", default_value_t = 100)]
    references: usize,
    /// A folder for comparison.csv, allocation.csv, report.html and its figures
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    #[command(flatten)]
    input: RowsArgs,
}

impl Args {
    fn comparison(&self, seed: u64) -> Comparison {
        let methods =
            if self.methods.is_empty() { Comparison::DEFAULT_METHODS } else { &self.methods };
        let gap = (self.references > 0).then(|| Gap::default().references(self.references));
        Comparison::new(self.k.clone()).methods(methods).metrics(&self.metrics).gap(gap).seed(seed)
    }
}

pub fn run(args: &Args, seed: u64, console: &Console) -> Result<()> {
    let files = [FILES, ComparisonSummary::FIGURES].concat();
    let folder = claimed_folder(args.out.as_deref(), &files, &args.input.tables)?;
    let input = args.input.read(args.by.as_deref(), console)?;

    let _ = console.progress("Comparing", 0, 1);
    let result = (args.comparison(seed))
        .fit_with_progress(&input.points, |done, total| console.progress("Comparing", done, total))
        .map_err(|error| input.explain(error))?;
    if let ([], [first, ..]) = (&result.sweeps[..], &result.skipped[..]) {
        return Err(input.explain(first.reason.clone()));
    }
    let notes = notes(&result, &input);
    console.notes(&notes);
    let mut summary = ComparisonSummary::new(&result, &input.points)
        .front_end(front_end(&input.notes).notes(&notes));
    if args.by.is_some() {
        summary = summary.groups(&input.groups, &input.labels)?;
    }

    if let Some(mut folder) = folder {
        let scale = if input.is_standardized { "standardised" } else { "not scaled" };
        let settings = format!("The columns were {scale}, and the seed was {seed}.");
        add_report(&mut folder, &summary.report(&settings)?);
        folder.add("comparison.csv", isoclime_io::comparison_csv(&result));
        folder.add(
            "allocation.csv",
            isoclime_io::allocation_csv(&result, &input.groups, &input.labels)?,
        );
        console.write(folder, &args.input.tables)?;
    }
    console.print(summary.to_string())
}

/// What was skipped, with the file's own line for any row that was the cause.
fn notes(result: &ComparisonTable, input: &Rows) -> Vec<String> {
    let mut notes = Vec::new();
    for Skipped { method, metric, k, reason, .. } in &result.skipped {
        let at = k.map(|k| format!(" at k = {k}")).unwrap_or_default();
        notes.push(format!(
            "{method} with {metric}{at} was skipped: {}",
            input.explain(reason.clone())
        ));
    }
    if input.points.len() > KSelection::SAMPLE_SIZE {
        let size = KSelection::SAMPLE_SIZE;
        notes.push(format!("all rows were clustered, and the indices score a sample of {size}"));
    }
    notes
}
