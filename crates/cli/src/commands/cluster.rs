use anyhow::Result;
use isoclime::prelude::*;
use isoclime_io::CsvWriter;
use isoclime_report::rounded;

use crate::console::Console;
use crate::input::{RowsArgs, methods};

#[derive(clap::Args)]
pub struct Args {
    /// The number of clusters
    #[arg(long, short, value_name = "N")]
    k: usize,
    /// The clustering method
    #[arg(long, value_name = "M", default_value = "hkmeans", value_parser = methods())]
    method: Method,
    /// euclidean, sqeuclidean, seuclidean, cityblock, chebyshev, minkowski:P, cosine or correlation
    #[arg(long, value_name = "D", default_value = "euclidean")]
    metric: MetricName,
    /// The most rows that the complete, average and weighted linkages accept
    #[arg(long, value_name = "N", default_value_t = isoclime::cluster::DEFAULT_MAX_POINTS)]
    max_points: usize,
    #[command(flatten)]
    input: RowsArgs,
}

pub fn run(args: &Args, seed: u64, console: &Console) -> Result<()> {
    let input = args.input.read(None, console)?;
    let clusterer =
        args.method.clusterer_with_limit(args.metric, &input.points, seed, args.max_points)?;
    let partition =
        clusterer.partition(&input.points, args.k).map_err(|error| input.explain(error))?;
    console.notes(partition.objective().map(|objective| {
        format!("the {} is {}", objective.name().replace('_', " "), rounded(objective.value()))
    }));
    console.notes((!partition.converged()).then_some("the method stopped at its iteration limit"));

    // An earlier run's column keeps its values under another name, so that `cluster` is this run's.
    let header = input.table.header();
    let spare = (1..)
        .map(|n| format!("cluster_{n}"))
        .find(|name| !header.contains(name))
        .unwrap_or_default();
    let mut csv = CsvWriter::new();
    csv.texts(header.iter().map(|name| if name == "cluster" { &spare } else { name }))
        .text("cluster")
        .end_row();
    let mut labelled = input.rows.iter().zip(partition.labels()).peekable();
    for (row, cells) in input.table.rows().enumerate() {
        let label = labelled
            .next_if(|&(&own, _)| own == row)
            .map_or(f64::NAN, |(_, &label)| label as f64 + 1.0);
        csv.texts(cells).number(label).end_row();
    }
    console.print(csv.finish())
}
