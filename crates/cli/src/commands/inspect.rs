use anyhow::Result;
use isoclime::prelude::*;

use crate::console::Console;
use crate::input::{SeriesArgs, full_name};
use crate::table::{Table, or_dash, rounded};

const LISTED: usize = 12;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    input: SeriesArgs,
}

pub fn run(args: &Args, console: &Console) -> Result<()> {
    let data = args.input.read(console)?;
    let (axis, variables) = (data.axis(), data.variables());
    let (mut rows, mut empty, mut complete, mut missing, mut placed) = (Vec::new(), 0, 0, 0, 0);
    let block = ((1 << 21) / (axis.len() * variables.len())).max(1);
    for start in (0..data.count()).step_by(block) {
        let chosen: Vec<usize> = (start..data.count().min(start + block)).collect();
        let values = SeriesSet::collect(&isoclime::features::Excerpt::new(&data).series(&chosen)?)?;
        for (&series, values) in
            chosen.iter().zip(values.values().chunks(axis.len() * variables.len()))
        {
            let gaps = values.iter().filter(|value| value.is_nan()).count();
            if gaps == values.len() {
                empty += 1;
                continue;
            }
            (complete, missing, placed) = (
                complete + usize::from(gaps == 0),
                missing + gaps,
                placed + usize::from(!data.place(series)[0].is_nan()),
            );
            if rows.len() < LISTED * variables.len() {
                rows.extend(
                    values
                        .chunks(axis.len())
                        .zip(variables)
                        .map(|(values, variable)| describe(&data, series, &variable.name, values)),
                );
            }
        }
    }
    let used = data.count() - empty;
    let names: Vec<String> = variables
        .iter()
        .map(|variable| {
            if variable.unit.is_empty() {
                variable.name.clone()
            } else {
                format!("{} ({})", variable.name, variable.unit)
            }
        })
        .collect();
    let step = match axis.period() {
        1 => "year".to_owned(),
        12 => "month".to_owned(),
        360 | 365 => "day".to_owned(),
        period => format!("1/{period} year"),
    };
    let usable = match Extractor::new().excerpt(&data) {
        Ok(excerpt) => format!("{} by default", excerpt.axis()),
        Err(error) => format!("none: {error}"),
    };
    let facts = [
        (
            "layout",
            data.layout().to_owned()
                + &data
                    .sites()
                    .and_then(Sites::shape)
                    .map(|[rows, columns]| format!(", {rows} x {columns}"))
                    .unwrap_or_default(),
        ),
        ("variables", names.join(", ")),
        (
            "series",
            format!(
                "{used} with values ({complete} complete, {placed} with coordinates), {empty} empty"
            ),
        ),
        ("period", format!("{axis}, {} steps", axis.len())),
        ("step", step),
        ("gaps", format!("{missing} of {} values", used * axis.len() * variables.len())),
        ("analysis", usable),
    ];
    let table = Table::new(
        ["series", "variable", "lon", "lat", "first", "last", "values", "least", "mean", "most"],
        rows,
    );
    let more = if used > LISTED { format!("and {} more\n", used - LISTED) } else { String::new() };
    console.print(format!(
        "{}\n{table}{more}",
        facts.map(|(name, fact)| format!("{name:10} {fact}\n")).concat()
    ))
}

fn describe(
    data: &isoclime_io::Dataset,
    series: usize,
    variable: &str,
    values: &[f64],
) -> Vec<String> {
    let known: Vec<f64> = values.iter().copied().filter(|value| !value.is_nan()).collect();
    let ends = [
        values.iter().position(|value| !value.is_nan()),
        values.iter().rposition(|value| !value.is_nan()),
    ];
    let spread = [
        known.iter().copied().reduce(f64::min),
        Some(known.iter().sum::<f64>() / known.len() as f64),
        known.iter().copied().reduce(f64::max),
    ];
    let dates = ends.map(|step| or_dash(step.map(|step| data.axis().label(step))));
    [
        &[full_name(data, series), variable.to_owned()][..],
        &data.place(series).map(rounded),
        &dates,
        &[known.len().to_string()],
        &spread.map(rounded),
    ]
    .concat()
}
