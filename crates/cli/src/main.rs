//! The `isoclime` command.

mod commands;
mod console;
mod input;
mod output;

use std::process::ExitCode;

use clap::{Parser, Subcommand};

use commands::{apply, cluster, compare, features, inspect, score, shifts, ssa, trends, zones};
use console::Console;

/// Finds climate zones in weather records.
#[derive(Parser)]
#[command(
    name = "isoclime",
    version,
    after_help = "Example:\n  isoclime zones data/iberia_tmax_grid.nc --k 3 --out zones"
)]
struct Cli {
    #[command(subcommand)]
    command: Command,
    /// Threads to use [default: all]; results do not depend on it
    #[arg(long, global = true, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=4096), help_heading = "General")]
    threads: Option<u16>,
    /// Seed of every random choice
    #[arg(long, global = true, value_name = "N", default_value_t = 0, help_heading = "General")]
    seed: u64,
    /// Show no notes and no progress
    #[arg(long, short, global = true, help_heading = "General")]
    quiet: bool,
}

#[derive(Subcommand)]
enum Command {
    /// Find zones of like climate, with their trends
    #[command(after_help = "Example:\n  isoclime zones data/iberia_tmax_grid.nc --k 3 --out zones")]
    Zones(zones::Args),
    /// Give other stations, periods or model runs the zones of a stored model, as CSV
    #[command(
        after_help = "Example:\n  isoclime apply zones/model.json data/iberia_tmax_grid.nc --from 1990 > applied.csv"
    )]
    Apply(apply::Args),
    /// Follow the zones of a base period through time
    #[command(
        after_help = "Example:\n  isoclime shifts data/iberia_tmax_grid.nc --base 1951..1980 --periods 1981..2009 --out shifts"
    )]
    Shifts(shifts::Args),
    /// Test the trend of every series, and screen stations for breaks, as CSV
    #[command(
        after_help = "Example:\n  isoclime trends data/iberia_tmax_grid.nc --months 6..8 --out trends > summers.csv"
    )]
    Trends(trends::Args),
    /// Print each series' trend, season and persistence as CSV
    #[command(
        after_help = "Example:\n  isoclime features data/iberia_tmax_grid.nc --recipe paper > features.csv"
    )]
    Features(features::Args),
    /// Add a column of clusters to a table
    #[command(
        after_help = "Example:\n  isoclime cluster features.csv --k 3 --method kmedoids --metric cityblock > clusters.csv"
    )]
    Cluster(cluster::Args),
    /// Print the validity indices of a table's labels
    #[command(after_help = "Example:\n  isoclime score clusters.csv --labels cluster")]
    Score(score::Args),
    /// Compare clustering methods, metrics and numbers of clusters
    #[command(
        after_help = "Example:\n  isoclime compare features.csv --methods kmeans,average --metrics euclidean,cityblock --k 2..4 --out comparison"
    )]
    Compare(compare::Args),
    /// Decompose and forecast one series by singular spectrum analysis
    #[command(
        after_help = "Example:\n  isoclime ssa data/iberia_tmax_grid.nc --id 21_25 --forecast 24 --out ssa"
    )]
    Ssa(ssa::Args),
    /// Show how the input is understood
    #[command(after_help = "Example:\n  isoclime inspect data/iberia_tmax_grid.nc")]
    Inspect(inspect::Args),
}

fn run(cli: &Cli, console: &Console) -> anyhow::Result<()> {
    rayon::ThreadPoolBuilder::new().num_threads(cli.threads.unwrap_or(0).into()).build_global()?;
    match &cli.command {
        Command::Zones(args) => zones::run(args, cli.seed, console),
        Command::Apply(args) => apply::run(args, console),
        Command::Shifts(args) => shifts::run(args, cli.seed, console),
        Command::Trends(args) => trends::run(args, console),
        Command::Features(args) => features::run(args, console),
        Command::Cluster(args) => cluster::run(args, cli.seed, console),
        Command::Score(args) => score::run(args, console),
        Command::Compare(args) => compare::run(args, cli.seed, console),
        Command::Ssa(args) => ssa::run(args, cli.seed, console),
        Command::Inspect(args) => inspect::run(args, console),
    }
}

fn main() -> ExitCode {
    let cli = Cli::parse();
    let console = Console::new(cli.quiet);
    let outcome = run(&cli, &console);
    console.clear();
    match outcome {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error:#}");
            ExitCode::FAILURE
        }
    }
}
