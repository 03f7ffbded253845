use anyhow::{Result, ensure};
use isoclime::prelude::*;

use crate::console::Console;
use crate::input::RowsArgs;

#[derive(clap::Args)]
pub struct Args {
    /// The column of labels
    #[arg(long, value_name = "COL")]
    labels: String,
    /// The distance of the silhouette, Dunn and connectivity; as in `cluster`
    #[arg(long, value_name = "D", default_value = "euclidean")]
    metric: MetricName,
    /// Print JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    input: RowsArgs,
}

pub fn run(args: &Args, console: &Console) -> Result<()> {
    let input = args.input.read(Some(&args.labels), console)?;
    ensure!(
        input.groups.len() > 1,
        "{}: column {} has a single label, and the indices need two or more",
        args.input.tables[0].display(),
        args.labels
    );
    let metric = args.metric.metric(&input.points)?;
    let scores = Scorer::new(&input.points, &metric)
        .and_then(|scorer| scorer.score(&input.labels))
        .map_err(|error| input.explain(error))?;
    let named = Index::ALL.iter().map(|&index| (index.name(), scores.get(index)));
    if args.json {
        return console.print(format!("{:#}\n", named.collect::<serde_json::Value>()));
    }
    let mut text = String::new();
    for (name, value) in named {
        let value = value.map_or("undefined".into(), |value| value.to_string());
        text += &format!("{name:18} {value}\n");
    }
    console.print(text)
}
