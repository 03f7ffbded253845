use anyhow::Result;
use isoclime::prelude::*;
use isoclime_io::Dataset;
use isoclime_report::{Table, or_dash, rounded};

use crate::console::Console;
use crate::input::SeriesArgs;

const LISTED: usize = 12;
const DESCRIBED: usize = 3;

#[derive(clap::Args)]
pub struct Args {
    /// Print every value as it was read, as CSV
    #[arg(long)]
    values: bool,
    #[command(flatten)]
    input: SeriesArgs,
}

/// What the series with values hold.
#[derive(Default)]
struct Census {
    used: usize,
    complete: usize,
    placed: usize,
    missing: usize,
    /// Each variable of the first few.
    listed: Vec<Listed>,
}

struct Listed {
    series: usize,
    variable: usize,
    /// Each value with its position.
    known: Vec<(usize, f64)>,
}

impl Census {
    fn of(data: &Dataset) -> Result<Self> {
        let stride = data.axis().len() * data.variable_count();
        let block = ((1 << 21) / stride).max(1);
        let mut census = Self::default();
        for start in (0..data.count()).step_by(block) {
            let series = start..data.count().min(start + block);
            let mut values = vec![0.0; series.len() * stride];
            data.read(series.clone(), &mut values).map_err(anyhow::Error::from_boxed)?;
            for (series, values) in series.zip(values.chunks(stride)) {
                census.add(data, series, values);
            }
        }
        Ok(census)
    }

    fn add(&mut self, data: &Dataset, series: usize, values: &[f64]) {
        let gaps = values.iter().filter(|value| value.is_nan()).count();
        if gaps == values.len() {
            return;
        }
        self.used += 1;
        self.complete += usize::from(gaps == 0);
        self.placed += usize::from(!data.place(series)[0].is_nan());
        self.missing += gaps;
        if self.used <= LISTED {
            for (variable, values) in values.chunks(data.axis().len()).enumerate() {
                let known = values.iter().copied().enumerate().filter(|(_, value)| !value.is_nan());
                self.listed.push(Listed { series, variable, known: known.collect() });
            }
        }
    }

    fn facts(&self, data: &Dataset) -> [(&'static str, String); 7] {
        let Self { used, complete, placed, missing, .. } = self;
        let axis = data.axis();
        let layout = match data.sites().and_then(Sites::shape) {
            Some([rows, columns]) => format!("{}, {rows} x {columns}", data.layout()),
            None => data.layout().to_owned(),
        };
        let with_unit = |Variable { name, unit, .. }: &Variable| {
            if unit.is_empty() { name.clone() } else { format!("{name} ({unit})") }
        };
        let variables: Vec<String> = data.variables().iter().map(with_unit).collect();
        let empty = data.count() - used;
        let series = format!(
            "{used} with values ({complete} complete, {placed} with coordinates), {empty} empty"
        );
        let step = match axis.period() {
            _ if axis.months().is_some() => "month".to_owned(),
            1 => "year".to_owned(),
            360 | 365 => "day".to_owned(),
            period => format!("1/{period} year"),
        };
        let analysis = match Extractor::new().excerpt(data) {
            Ok(excerpt) => format!("{} by default", excerpt.axis()),
            Err(error) => format!("none: {error}"),
        };
        [
            ("layout", layout),
            ("variables", variables.join(", ")),
            ("series", series),
            ("period", format!("{axis}, {} steps", axis.len())),
            ("step", step),
            ("gaps", format!("{missing} of {} values", used * axis.len() * variables.len())),
            ("analysis", analysis),
        ]
    }

    fn table(&self, data: &Dataset) -> Table {
        let source: &dyn SeriesSource = data;
        let listed = || self.listed.iter();
        let date =
            |known: Option<&(usize, f64)>| or_dash(known.map(|&(step, _)| data.axis().label(step)));
        let values = |own: &Listed| {
            own.known.iter().map(|&(_, value)| value).collect::<Vec<_>>().into_iter()
        };
        let mut table = Table::default();
        table.column("series", listed().map(|own| source.full_name(own.series)));
        table.column("variable", listed().map(|own| data.variables()[own.variable].name.clone()));
        table.column("lon", listed().map(|own| rounded(data.place(own.series)[0])));
        table.column("lat", listed().map(|own| rounded(data.place(own.series)[1])));
        table.column("first", listed().map(|own| date(own.known.first())));
        table.column("last", listed().map(|own| date(own.known.last())));
        table.column("values", listed().map(|own| own.known.len().to_string()));
        table.column("least", listed().map(|own| rounded(values(own).reduce(f64::min))));
        table.column(
            "mean",
            listed().map(|own| rounded(values(own).sum::<f64>() / own.known.len() as f64)),
        );
        table.column("most", listed().map(|own| rounded(values(own).reduce(f64::max))));
        table
    }
}

pub fn run(args: &Args, console: &Console) -> Result<()> {
    let data = args.input.read(console)?;
    if args.values {
        return console.print_with(|out| isoclime_io::write_values_csv(&data, out));
    }
    let census = Census::of(&data)?;
    let mut text = census.facts(&data).map(|(name, fact)| format!("{name:10} {fact}\n")).concat();
    let descriptions = data.descriptions();
    for description in descriptions.iter().take(DESCRIBED) {
        text += &format!("\n{description}");
    }
    if descriptions.len() > DESCRIBED {
        text += &format!("and {} more\n", descriptions.len() - DESCRIBED);
    }
    text += &format!("\n{}", census.table(&data));
    if census.used > LISTED {
        text += &format!("and {} more\n", census.used - LISTED);
    }
    console.print(text)
}
