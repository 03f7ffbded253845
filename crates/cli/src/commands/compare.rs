use std::ops::RangeInclusive;
use std::path::PathBuf;

use anyhow::Result;
use isoclime::cluster::Objective;
use isoclime::prelude::*;
use isoclime::validity::{Candidate, ComparisonTable, KChoice, Sweep};
use isoclime_io::CsvWriter;
use isoclime_plot as plot;

use crate::console::{Console, claimed_folder};
use crate::input::{Rows, RowsArgs, methods, whole_range};
use crate::report::Report;
use crate::table::{Table, or_dash, rounded};

/// Beyond this many groups the allocation goes to its file only.
const MOST_GROUPS: usize = 8;
const MOST_FIGURES: usize = 12;
const FILES: &[&str] = &[
    "comparison.csv",
    "allocation.csv",
    "report.html",
    "*-k.svg",
    "*-clusters.svg",
    "*-allocation.svg",
    "*-dendrogram.svg",
];
const SHARES: &str = "The percentage of each group's rows in each cluster";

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

pub fn run(args: &Args, seed: u64, console: &Console) -> Result<()> {
    let folder = claimed_folder(args.out.as_deref(), FILES, &args.input.tables)?;
    let input = args.input.read(args.by.as_deref(), console)?;
    let methods = if args.methods.is_empty() { Comparison::DEFAULT_METHODS } else { &args.methods };
    let gap = (args.references > 0).then(|| Gap::default().references(args.references));
    let comparison =
        Comparison::new(args.k.clone()).methods(methods).metrics(&args.metrics).gap(gap).seed(seed);
    let _ = console.progress("Comparing", 0, 1);
    let result = comparison
        .fit_with_progress(&input.points, |done, total| console.progress("Comparing", done, total))
        .map_err(|error| input.explain(error))?;
    if let ([], [first, ..]) = (&result.sweeps[..], &result.skipped[..]) {
        return Err(input.explain(first.reason.clone()));
    }
    let skip_note = |skipped: &isoclime::validity::Skipped| {
        let at = skipped.k.map(|k| format!(" at k = {k}")).unwrap_or_default();
        format!(
            "{} with {}{at} was skipped: {}",
            skipped.method,
            skipped.metric,
            input.explain(skipped.reason.clone())
        )
    };
    let mut notes: Vec<String> = result.skipped.iter().map(skip_note).collect();
    notes.extend(
        (input.points.len() > 12_000).then(|| {
            "all rows were clustered, and the indices score a sample of 12,000".to_owned()
        }),
    );
    console.notes(&notes);

    let (fits, best) = (fit_table(&result), best_table(&result));
    let shares = (1..=MOST_GROUPS)
        .contains(&input.groups.len())
        .then(|| allocation_table(&result, &input))
        .transpose()?;
    if let Some(mut folder) = folder {
        folder.add("comparison.csv", comparison_csv(&result));
        folder.add("allocation.csv", allocation_csv(&result, &input)?);
        let mut report =
            Report::new(format!("Clustering methods compared on {} rows", input.points.len()));
        report.heading("The best k by each index");
        report.table(best.clone());
        report.heading("Every fit");
        report.text(["Higher is better for the silhouette, Dunn, Calinski-Harabasz and the gap; lower for connectivity and Davies-Bouldin. Compare indices only under one metric, and objectives only within one method."]);
        report.table(fits.clone());
        if let Some(shares) = &shares {
            report.heading(SHARES);
            report.table(shares.clone());
        }
        figures(&mut report, &result, &input)?;
        report.heading("What was left out");
        report.notes(&[&input.notes[..], &notes].concat());
        let scale = if args.input.standardize { "standardised" } else { "not scaled" };
        report
            .finish(format!("The columns were {scale}, and the seed was {seed}."), &mut folder)?;
        console.write(folder, &args.input.tables)?;
    }
    let shares = shares.map(|table| format!("\n{SHARES}:\n{table}")).unwrap_or_default();
    console.print(format!("{fits}{shares}\nThe best k by each index:\n{best}"))
}

/// Each fit with its sweep and the seconds that it took.
fn fits(result: &ComparisonTable) -> impl Iterator<Item = (&Sweep, &Candidate, f64)> {
    result.sweeps.iter().flat_map(|sweep| {
        sweep
            .choice
            .candidates()
            .iter()
            .zip(&sweep.times)
            .map(move |(fit, time)| (sweep, fit, time.as_secs_f64()))
    })
}

fn gap_at(choice: &KChoice, k: usize) -> Option<&isoclime::validity::GapPoint> {
    choice.gap()?.at(k)
}

fn index_names() -> impl Iterator<Item = &'static str> {
    Index::ALL.iter().map(|index| index.name())
}

/// Without a column of groups, all rows are one group.
fn allocation(input: &Rows, partition: &Partition) -> Result<Contingency> {
    let all = vec![0; partition.labels().len()];
    Ok(Contingency::new(
        if input.groups.is_empty() { &all } else { &input.labels },
        partition.labels(),
    )?)
}

fn fit_names(sweep: &Sweep, fit: &Candidate) -> impl Iterator<Item = String> {
    [sweep.method.clone(), sweep.metric.clone(), fit.partition.k().to_string()].into_iter()
}

fn fit_table(result: &ComparisonTable) -> Table {
    let row = |(sweep, fit, seconds): (&Sweep, &Candidate, f64)| {
        let gap = gap_at(&sweep.choice, fit.partition.k()).map(|point| point.gap);
        let numbers = Index::ALL
            .iter()
            .map(|&index| fit.scores.get(index))
            .chain([gap, fit.partition.objective().map(Objective::value)]);
        fit_names(sweep, fit)
            .chain(numbers.map(rounded))
            .chain([format!("{seconds:.3}")])
            .collect::<Vec<_>>()
    };
    Table::new(
        ["method", "metric", "k"].into_iter().chain(index_names()).chain([
            "gap",
            "objective",
            "seconds",
        ]),
        fits(result).map(row),
    )
}

fn allocation_table(result: &ComparisonTable, input: &Rows) -> Result<Table> {
    let row = |(sweep, fit, _): (&Sweep, &Candidate, f64)| {
        let shares = allocation(input, &fit.partition)?.row_percentages().into_iter();
        let shares = shares.map(|row| {
            row.iter().map(|percent| format!("{percent:.0}")).collect::<Vec<_>>().join("/")
        });
        Ok(fit_names(sweep, fit).chain(shares).collect::<Vec<_>>())
    };
    let header =
        ["method", "metric", "k"].into_iter().chain(input.groups.iter().map(String::as_str));
    Ok(Table::new(header, fits(result).map(row).collect::<Result<Vec<_>>>()?))
}

pub fn gap_vote(choice: &KChoice) -> String {
    or_dash(choice.gap_choice().map(|vote| match vote {
        GapChoice::K(k) => k.to_string(),
        GapChoice::NoClusters => "no clusters".to_owned(),
        GapChoice::Undecided => "undecided".to_owned(),
    }))
}

fn best_table(result: &ComparisonTable) -> Table {
    let row = |sweep: &Sweep| {
        let best = Index::ALL.iter().map(|&index| or_dash(sweep.choice.best_by(index)));
        let votes =
            [gap_vote(&sweep.choice), or_dash(sweep.choice.elbow()), sweep.choice.k().to_string()];
        [sweep.method.clone(), sweep.metric.clone()]
            .into_iter()
            .chain(best)
            .chain(votes)
            .collect::<Vec<_>>()
    };
    Table::new(
        ["method", "metric"].into_iter().chain(index_names()).chain(["gap", "elbow", "vote"]),
        result.sweeps.iter().map(row),
    )
}

fn comparison_csv(result: &ComparisonTable) -> Vec<u8> {
    let mut csv = CsvWriter::new();
    csv.texts(["method", "metric", "k"])
        .texts(index_names())
        .texts([
            "gap",
            "gap_se",
            "log_w",
            "inertia",
            "objective",
            "objective_name",
            "distance_sums",
            "converged",
            "seconds",
        ])
        .end_row();
    for (sweep, fit, seconds) in fits(result) {
        let (k, objective) = (fit.partition.k(), fit.partition.objective());
        let sums =
            if let Some(Objective::DistanceSums(sums)) = objective { &sums[..] } else { &[] };
        csv.texts([&sweep.method, &sweep.metric])
            .number(k as f64)
            .numbers(Index::ALL.iter().map(|&index| fit.scores.get(index).unwrap_or(f64::NAN)));
        csv.numbers(
            gap_at(&sweep.choice, k)
                .map_or([f64::NAN; 2], |point| [point.gap, point.standard_error]),
        )
        .numbers([fit.inertia.ln(), fit.inertia]);
        csv.number(objective.map_or(f64::NAN, Objective::value))
            .text(objective.map_or("", Objective::name));
        csv.text(sums.iter().map(f64::to_string).collect::<Vec<_>>().join(" "))
            .text(fit.partition.converged().to_string())
            .number(seconds)
            .end_row();
    }
    csv.finish()
}

fn allocation_csv(result: &ComparisonTable, input: &Rows) -> Result<Vec<u8>> {
    let mut csv = CsvWriter::new();
    csv.texts(["method", "metric", "k", "group", "cluster", "rows", "percent"]).end_row();
    for (sweep, fit, _) in fits(result) {
        let table = allocation(input, &fit.partition)?;
        for (group, (counts, percentages)) in
            table.counts().into_iter().zip(table.row_percentages()).enumerate()
        {
            for ((count, percent), cluster) in counts.into_iter().zip(percentages).zip(1..) {
                csv.texts([&sweep.method, &sweep.metric])
                    .number(fit.partition.k() as f64)
                    .text(input.groups.get(group).map_or("all", String::as_str));
                csv.numbers([f64::from(cluster), count as f64, percent]).end_row();
            }
        }
    }
    Ok(csv.finish())
}

fn figures(report: &mut Report, result: &ComparisonTable, input: &Rows) -> Result<()> {
    report.heading("Each method at its chosen k");
    for sweep in result.sweeps.iter().take(MOST_FIGURES) {
        let (name, partition) =
            (format!("{}, {}", sweep.method, sweep.metric), sweep.choice.partition());
        let file =
            |kind: &str| format!("{}-{}-{kind}", sweep.method, sweep.metric.replace(':', ""));
        report.text([format!("{name}: k = {}.", partition.k())]);
        report.figure(&file("k"), plot::k_curves(&sweep.choice, &format!("Choosing k: {name}")));
        report.figure(
            &file("clusters"),
            plot::clusters(&input.points, partition.labels(), "Cluster")?,
        );
        if !input.groups.is_empty() {
            report.figure(
                &file("allocation"),
                plot::allocation(
                    &allocation(input, partition)?,
                    &input.groups,
                    &format!("Allocation: {name}"),
                )?,
            );
        }
        let metric = sweep.metric.parse::<MetricName>()?.metric(&input.points)?;
        let tree = match sweep.method.parse()? {
            Method::Single => Agglomerative::single().metric(metric).fit(&input.points),
            Method::Complete => Agglomerative::complete().metric(metric).fit(&input.points),
            Method::Average => Agglomerative::average().metric(metric).fit(&input.points),
            Method::Weighted => Agglomerative::weighted().metric(metric).fit(&input.points),
            Method::Ward if sweep.metric != "seuclidean" => {
                Agglomerative::ward().fit(&input.points)
            }
            _ => continue,
        };
        report.figure(&file("dendrogram"), plot::dendrogram(&tree?, &name));
    }
    Ok(())
}
