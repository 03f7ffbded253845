use std::ops::RangeInclusive;
use std::path::PathBuf;

use anyhow::{Context, Result, bail, ensure};
use isoclime::prelude::*;
use isoclime::ssa::{Bootstrap, Decomposition, Forecast, MonteCarlo, Refill, Variant};
use isoclime_io::{CsvWriter, Dataset};
use isoclime_plot::{self as plot, Quantity};

use crate::console::{Console, claimed_folder};
use crate::input::{SeriesArgs, full_name, one_of, whole_range};
use crate::report::Report;
use crate::table::{Table, rounded};

const DEFAULT_RANK: usize = 20;
const FILES: &[&str] = &[
    "components.csv",
    "eigentriples.csv",
    "report.html",
    "components.svg",
    "periodogram.svg",
    "singular-values.svg",
    "eigenvector-pairs.svg",
    "eigenvectors.svg",
    "w-correlations.svg",
    "elementary-components.svg",
    "red-noise.svg",
];
const FORECAST_FILES: &[&str] = &["forecast.csv", "forecast.svg"];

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
    #[arg(long, default_value = "basic", value_parser = one_of(&[("basic", Variant::Basic), ("toeplitz", Variant::Toeplitz), ("centered", Variant::Centered), ("double-centered", Variant::DoubleCentered)]))]
    variant: Variant,
    /// Steps to forecast, with 95% intervals
    #[arg(long, value_name = "H")]
    forecast: Option<usize>,
    /// How to forecast
    #[arg(long, default_value = "recurrent", value_parser = one_of(&[("recurrent", Continuation::Recurrent), ("vector", Continuation::Vector)]))]
    continuation: Continuation,
    /// A folder for components.csv, eigentriples.csv, forecast.csv, report.html and its figures
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    #[command(flatten)]
    input: SeriesArgs,
}

/// One series from its first value to its last.
struct Series {
    name: String,
    axis: TimeAxis,
    observed: Vec<f64>,
    filled: Vec<f64>,
}

struct Analysis {
    series: Series,
    decomposition: Decomposition,
    /// Counted from 0.
    signal: std::ops::Range<usize>,
    /// Each eigenvector's strongest period, in steps.
    periods: Vec<f64>,
    forecast: Option<Forecast>,
}

pub fn run(args: &Args, seed: u64, console: &Console) -> Result<()> {
    let inputs = args.input.files();
    let forecast_files = FORECAST_FILES.iter().filter(|_| args.forecast.is_some());
    let files: Vec<&str> = FILES.iter().chain(forecast_files).copied().collect();
    let folder = claimed_folder(args.out.as_deref(), &files, &inputs)?;
    let data = args.input.read_with(&args.input.reader().undated(true), console)?;
    let series = pick(args, &data).with_context(|| args.input.name())?;
    let gaps = series.observed.iter().filter(|value| value.is_nan()).count();
    let notes: Vec<String> =
        (gaps > 0).then(|| format!("{gaps} missing values were filled")).into_iter().collect();
    console.notes(&notes);
    let analysis = analyze(args, series, seed).with_context(|| args.input.name())?;
    console.notes(
        (!analysis.decomposition.converged())
            .then_some("the solver stopped before its tolerance; lower --rank"),
    );

    let (triples, forecast) = (eigentriple_rows(&analysis), forecast_rows(&analysis));
    let readable = |(header, rows): &Numbers| {
        Table::new(
            header,
            rows.iter().map(|(label, numbers)| {
                [label.clone()].into_iter().chain(numbers.iter().copied().map(rounded))
            }),
        )
    };
    let Analysis { series, decomposition, signal, .. } = &analysis;
    let summary = format!(
        "The window is {} of {} steps, and eigentriples {} to {} are taken as the signal.",
        decomposition.trajectory().window(),
        series.axis.len(),
        signal.start + 1,
        signal.end
    );
    if let Some(mut folder) = folder {
        folder.add("components.csv", to_csv(&component_rows(&analysis)));
        folder.add("eigentriples.csv", to_csv(&triples));
        for name in FORECAST_FILES {
            folder.supersede(name);
        }
        forecast.iter().for_each(|rows| folder.add("forecast.csv", to_csv(rows)));
        let mut report =
            Report::new(format!("Singular spectrum analysis of {}, {}", series.name, series.axis));
        figures(
            &mut report,
            &analysis,
            Quantity { name: &series.name, unit: super::zones::unit(&data, 0) },
            readable(&triples),
            seed,
        )?;
        report.notes(&[data.notes(), &notes].concat());
        report.finish(summary.clone(), &mut folder)?;
        console.write(folder, &inputs)?;
    }
    let forecast = forecast.map(|rows| format!("\n{}", readable(&rows))).unwrap_or_default();
    console.print(format!(
        "{}, {}\n{summary}\n\n{}{forecast}",
        series.name,
        series.axis,
        readable(&triples)
    ))
}

fn pick(args: &Args, data: &Dataset) -> Result<Series> {
    ensure!(data.variable_count() == 1, "ssa takes one variable; choose it with --var");
    let has_values = |series: &usize| {
        data.series(*series).is_ok_and(|values| values.iter().any(|value| !value.is_nan()))
    };
    let examples: Vec<usize> = (0..data.count()).filter(has_values).take(5).collect();
    let listed = examples.iter().map(|&series| data.id(series)).collect::<Vec<_>>().join(", ");
    let index = match (&args.id, &examples[..]) {
        (_, []) => bail!("no series has any values"),
        (Some(id), _) => data.find(id).filter(has_values).with_context(|| {
            format!("no series with values is called {id}; some that have are {listed}")
        })?,
        (None, [only]) => *only,
        (None, _) => bail!("there are several series, such as {listed}; choose one with --id"),
    };
    let values = data.series(index)?;
    let known = |value: &f64| !value.is_nan();
    let span = values.iter().position(known).unwrap_or(0)
        ..values.iter().rposition(known).map_or(0, |last| last + 1);
    let ((year, step), observed) = (data.axis().date(span.start), values[span].to_vec());
    let (axis, mut filled) =
        (TimeAxis::new(year, step, data.axis().period(), observed.len())?, observed.clone());
    if !observed.iter().all(known) {
        if axis.period() > 1 && axis.len() >= 3 * axis.period() {
            let parts = Extractor::new().profile(axis, &observed, 0)?.components;
            (0..filled.len())
                .filter(|&i| observed[i].is_nan())
                .for_each(|i| filled[i] = parts.trend[i] + parts.season[i] + parts.residual[i]);
        } else {
            let window = args.window.unwrap_or(axis.len() / 2);
            Ssa::new(window)
                .rank(args.rank.unwrap_or(5).min(window / 2).max(1))
                .fill_gaps(&mut filled, Refill::new().tolerance(1e-4))?;
        }
    }
    if args.input.has_sums() {
        filled
            .iter_mut()
            .zip(&observed)
            .filter(|(_, own)| own.is_nan())
            .for_each(|(value, _)| *value = value.max(0.0));
    }
    Ok(Series {
        name: format!("{} at {}", data.variables()[0].name, full_name(data, index)),
        axis,
        observed,
        filled,
    })
}

fn analyze(args: &Args, series: Series, seed: u64) -> Result<Analysis> {
    let (len, period) = (series.axis.len(), series.axis.period());
    let window =
        args.window.unwrap_or(if len >= 2 * period { len / 2 / period * period } else { len / 2 });
    let settings = Ssa::new(window).variant(args.variant);
    let decomposition = settings
        .rank(args.rank.unwrap_or(DEFAULT_RANK.min(window).min((len + 1).saturating_sub(window))))
        .decompose(&series.filled)?;
    let sigma = decomposition.singular_values();
    let above_noise = sigma
        .iter()
        .rposition(|&value| value > 2.0 * sigma[sigma.len() - 1] && value > 1e-10 * sigma[0])
        .map_or(1, |last| last + 1);
    let signal = args
        .signal
        .as_ref()
        .map_or(0..args.rank.unwrap_or(above_noise), |range| range.start() - 1..*range.end());
    ensure!(
        signal.end <= sigma.len(),
        "--signal reaches eigentriple {}, but the rank is {}; raise --rank",
        signal.end,
        sigma.len()
    );

    let strongest = |i: usize| {
        let periodogram = Periodogram::new(
            &decomposition.eigenvectors().col(i).iter().copied().collect::<Vec<_>>(),
        )?;
        let peak = periodogram
            .power()
            .iter()
            .zip(periodogram.frequencies())
            .max_by(|a, b| a.0.total_cmp(b.0));
        Ok(peak.filter(|peak| *peak.1 > 0.0).map_or(f64::NAN, |peak| peak.1.recip()))
    };
    let periods = (0..sigma.len()).map(strongest).collect::<Result<_>>()?;
    let bootstrap = Bootstrap::new(
        settings.rank(if args.variant == Variant::Toeplitz { sigma.len() } else { signal.end }),
        signal.clone(),
    )
    .continuation(args.continuation)
    .seed(seed);
    let forecast =
        args.forecast.map(|horizon| bootstrap.forecast(&series.filled, horizon)).transpose()?;
    Ok(Analysis { series, decomposition, signal, periods, forecast })
}

/// A header, and rows of a label with numbers.
type Numbers = (Vec<String>, Vec<(String, Vec<f64>)>);

fn header(names: &str) -> Vec<String> {
    names.split(' ').map(String::from).collect()
}

fn to_csv((header, rows): &Numbers) -> Vec<u8> {
    let mut csv = CsvWriter::new();
    csv.texts(header).end_row();
    rows.iter()
        .for_each(|(label, numbers)| csv.text(label).numbers(numbers.iter().copied()).end_row());
    csv.finish()
}

fn eigentriple_rows(Analysis { decomposition, periods, .. }: &Analysis) -> Numbers {
    let row = |(i, share): (usize, f64)| {
        ((i + 1).to_string(), vec![decomposition.singular_values()[i], share, periods[i]])
    };
    (
        header("eigentriple sigma contribution period"),
        decomposition.contributions().into_iter().enumerate().map(row).collect(),
    )
}

fn component_rows(Analysis { series, decomposition, .. }: &Analysis) -> Numbers {
    let components = decomposition.elementary_components();
    let row = |step: usize| {
        let parts = components.iter().map(|component| component[step]);
        let residual = series.filled[step] - parts.clone().sum::<f64>();
        (
            series.axis.label(step),
            [series.observed[step]].into_iter().chain(parts).chain([residual]).collect(),
        )
    };
    let names: String = (1..=components.len()).map(|i| format!("component_{i} ")).collect();
    (header(&format!("date value {names}residual")), (0..series.axis.len()).map(row).collect())
}

fn forecast_rows(Analysis { series, forecast, .. }: &Analysis) -> Option<Numbers> {
    let forecast = forecast.as_ref()?;
    let row = |step: usize| {
        (
            series.axis.label(series.axis.len() + step),
            [&[forecast.values[step]][..], &forecast.confidence[step], &forecast.prediction[step]]
                .concat(),
        )
    };
    Some((
        header("date forecast confidence_low confidence_high prediction_low prediction_high"),
        (0..forecast.values.len()).map(row).collect(),
    ))
}

fn figures(
    report: &mut Report,
    analysis: &Analysis,
    quantity: Quantity<'_>,
    triples: Table,
    seed: u64,
) -> Result<()> {
    let Analysis {
        series: Series { axis, observed, filled, .. },
        decomposition,
        signal,
        forecast,
        ..
    } = analysis;
    if let Ok(profile) = Extractor::new().profile(*axis, observed, 0) {
        report.figure("components", plot::components(&profile, quantity));
    }
    report.figure(
        "periodogram",
        plot::periodogram(&Periodogram::new(filled)?, axis.period(), quantity),
    );
    if let Some(forecast) = forecast {
        report.figure("forecast", plot::forecast(*axis, observed, forecast, quantity));
    }
    report.heading("Which eigentriples belong together");
    report.text(["A cycle has two eigentriples with nearly equal singular values, a high w-correlation, and eigenvectors that draw a polygon against each other. Periods are in steps."]);
    report.figure("singular-values", plot::singular_values(decomposition));
    report.figure("eigenvector-pairs", plot::eigenvector_pairs(decomposition, 8));
    report.figure("eigenvectors", plot::eigenvectors(decomposition, 10));
    report.figure("w-correlations", plot::w_correlations(decomposition));
    report.figure(
        "elementary-components",
        plot::elementary_components(decomposition, 6, *axis, quantity),
    );
    report.table(triples);
    report.heading("What the signal leaves");
    let rest: Vec<f64> = filled
        .iter()
        .zip(decomposition.reconstruct(signal.clone())?)
        .map(|(value, signal)| value - signal)
        .collect();
    let test =
        MonteCarlo::new(decomposition.trajectory().max_rank().min(120)).seed(seed).test(&rest)?;
    let flagged = test.modes.iter().filter(|mode| mode.is_significant()).count();
    report.text([format!("{flagged} of {} frequencies stand above red noise. Chance alone gives about one in twenty.", test.modes.len())]);
    report.figure(
        "red-noise",
        plot::red_noise(&test, axis.period(), Quantity { name: "the residual", ..quantity }),
    );
    Ok(())
}
