//! Series from files, and the settings of their features.

use std::path::PathBuf;

use anyhow::Result;
use isoclime::features::{Details, Route};
use isoclime::prelude::*;
use isoclime_io::{Dataset, DateOrder, Duplicates, Reader, Step};

use super::{TextArgs, assignment, one_of};
use crate::console::Console;

#[derive(clap::Args)]
#[command(next_help_heading = "Input")]
pub struct SeriesArgs {
    /// NetCDF files or tables
    #[arg(required = true, value_name = "INPUT", help_heading = "Arguments")]
    inputs: Vec<PathBuf>,
    /// The variables to read, where there are several
    #[arg(long, value_name = "NAME,..", value_delimiter = ',')]
    var: Vec<String>,
    /// Variables that are amounts, such as rain: summed, not averaged, and never filled below 0
    #[arg(long, value_name = "NAME,..", value_delimiter = ',')]
    sum: Vec<String>,
    /// The step of the series [default: month, or that of the data if coarser]
    #[arg(long, value_parser = one_of(&[("day", Step::Day), ("month", Step::Month), ("year", Step::Year)]))]
    step: Option<Step>,
    /// A table of ids with their latitudes and longitudes
    #[arg(long, value_name = "FILE")]
    sites: Option<PathBuf>,
    /// The level of a further NetCDF dimension; may be repeated
    #[arg(long, value_name = "NAME=VALUE", value_parser = assignment)]
    level: Vec<(String, f64)>,
    /// Which of two values for one date to keep
    #[arg(long, value_name = "WHICH", value_parser = one_of(&[("first", Duplicates::First), ("last", Duplicates::Last), ("mean", Duplicates::Mean)]))]
    duplicates: Option<Duplicates>,
    /// Where a large grid's temporary file goes [default: the system's]
    #[arg(long, value_name = "DIR")]
    temp_dir: Option<PathBuf>,
    #[command(flatten)]
    text: TextArgs,
    /// How to read 03/04/2005 where no day above 12 shows it
    #[arg(long, value_name = "ORDER", value_parser = one_of(&[("day-first", DateOrder::DayFirst), ("month-first", DateOrder::MonthFirst)]))]
    dates: Option<DateOrder>,
    /// The column that names the series, if it is not found
    #[arg(long, value_name = "NAME")]
    id_column: Option<String>,
    /// The column of dates, if it is not found
    #[arg(long, value_name = "NAME")]
    time_column: Option<String>,
}

impl SeriesArgs {
    pub fn reader(&self) -> Reader {
        let mut reader = self
            .text
            .reader()
            .variables(&self.var)
            .sums(&self.sum)
            .duplicates(self.duplicates.unwrap_or_default());
        reader = self.step.into_iter().fold(reader, Reader::step);
        reader = self.sites.iter().fold(reader, Reader::sites);
        reader = self.temp_dir.iter().fold(reader, Reader::temp_dir);
        reader = self.dates.into_iter().fold(reader, Reader::date_order);
        reader = self.id_column.as_deref().into_iter().fold(reader, Reader::id_column);
        reader = self.time_column.as_deref().into_iter().fold(reader, Reader::time_column);
        self.level.iter().fold(reader, |reader, (name, value)| reader.level(name, *value))
    }

    pub fn read(&self, console: &Console) -> Result<Dataset> {
        self.read_with(&self.reader(), console)
    }

    pub fn read_with(&self, reader: &Reader, console: &Console) -> Result<Dataset> {
        let data = reader.read_with_progress(&self.inputs, |done, total| {
            console.progress("Reading", done, total)
        })?;
        console.notes(data.notes());
        Ok(data)
    }

    pub fn has_sums(&self) -> bool {
        !self.sum.is_empty()
    }

    /// Every file that is read.
    pub fn files(&self) -> Vec<&PathBuf> {
        self.inputs.iter().chain(&self.sites).collect()
    }

    /// The input in a few words, for a message.
    pub fn name(&self) -> String {
        match &self.inputs[1..] {
            [] => self.inputs[0].display().to_string(),
            others => format!("{} and {} more", self.inputs[0].display(), others.len()),
        }
    }
}

/// A year, and a month if there is one.
type Date = (i32, Option<usize>);

fn date(text: &str) -> Result<Date, String> {
    let (year, month) =
        text.split_once('-').map_or((text, None), |(year, month)| (year, Some(month)));
    let month = month
        .map(|month| month.parse().ok().filter(|month| (1..=12).contains(month)).ok_or(()))
        .transpose();
    year.parse().ok().zip(month.ok()).ok_or("write YYYY-MM or YYYY".into())
}

#[derive(clap::Args)]
#[command(next_help_heading = "Features")]
pub struct FeatureArgs {
    /// `standard` does not depend on the unit; `paper` is the paper to the letter
    #[arg(long, default_value = "standard", value_parser = one_of(&[("standard", Recipe::Standard), ("paper", Recipe::Paper)]))]
    pub recipe: Recipe,
    /// The start of the analysis period [default: chosen from the data]
    #[arg(long, value_name = "YYYY-MM", value_parser = date)]
    from: Option<Date>,
    /// Its end
    #[arg(long, value_name = "YYYY-MM", value_parser = date)]
    to: Option<Date>,
    /// The share of the period that a series must cover
    #[arg(long, value_name = "F", default_value_t = 0.8)]
    pub min_coverage: f64,
    /// Make the phi features autocorrelations, not AR coefficients
    #[arg(long)]
    pub autocorrelations: bool,
    /// Move series south of the equator by half a year, so that seasons line up
    #[arg(long)]
    pub shift_south: bool,
    /// Variables whose filled values must not be negative
    #[arg(long, value_name = "NAME,..", value_delimiter = ',')]
    non_negative: Vec<String>,
}

impl FeatureArgs {
    pub fn extractor(&self, input: &SeriesArgs, data: &Dataset) -> Result<Extractor> {
        let period = data.axis().period();
        let position = |name: &String| {
            data.variable_position(name)
                .ok_or_else(|| anyhow::anyhow!("--non-negative names {name}, which is not read"))
        };
        let amounts = self
            .non_negative
            .iter()
            .chain(&input.sum)
            .map(position)
            .collect::<Result<Vec<usize>>>()?;
        let persistence = if self.autocorrelations {
            Persistence::Autocorrelations
        } else {
            Persistence::Coefficients
        };
        let mut extractor = Extractor::new()
            .recipe(self.recipe)
            .min_coverage(self.min_coverage)
            .persistence(persistence)
            .shift_south(self.shift_south);
        // The steps of a year that lie before the end of a month.
        let through = |month: usize| {
            if period == 365 {
                [0, 31, 59, 90, 120, 151, 181, 212, 243, 273, 304, 334, 365][month]
            } else {
                month * period / 12
            }
        };
        if let Some((year, month)) = self.from {
            extractor = extractor.start(year, through(month.unwrap_or(1) - 1) + 1);
        }
        if let Some((year, month)) = self.to {
            extractor = extractor
                .end(year, through(month.unwrap_or(12)).max(through(month.unwrap_or(12) - 1) + 1));
        }
        Ok(extractor.non_negative(&amounts))
    }
}

/// A series' id, with its name if it has one.
pub fn full_name(data: &Dataset, series: usize) -> String {
    data.name(series)
        .map_or_else(|| data.id(series).into_owned(), |name| format!("{} {name}", data.id(series)))
}

/// What was chosen, filled and left out on the way to the features.
pub fn feature_notes(args: &FeatureArgs, data: &Dataset, features: &Features) -> Vec<String> {
    const LISTED: usize = 8;
    let rows_where = |holds: fn(&Details) -> bool| {
        (0..features.len()).filter(move |&row| features.details(row).iter().any(holds))
    };
    let filled: usize = (0..features.len())
        .flat_map(|row| features.details(row))
        .map(|details| details.filled)
        .sum();
    let excluded = features.excluded();
    let examples: Vec<String> = excluded
        .iter()
        .take(LISTED)
        .map(|excluded| format!("{} {}", data.id(excluded.series), excluded.reason))
        .collect();
    let more = if excluded.len() > LISTED { "; and more, which `zones --out` lists" } else { "" };
    let last = features.axis().len() - 1;
    let shorter = (0..features.len())
        .filter(|&row| {
            features.details(row).iter().any(|details| details.first > 0 || details.last < last)
        })
        .count();
    let counted = [
        (features.empty_count(), "series have no values at all, and were skipped".to_owned()),
        (excluded.len(), format!("series were left out: {}{more}", examples.join("; "))),
        (filled, format!("missing values were filled, in {} series", rows_where(|details| details.filled > 0).count())),
        (shorter, "series start late or end early, and were analysed over their own span".to_owned()),
        (rows_where(|details| details.routes[0] == Route::LeastSquares).count(), "series have an annual wave too weak or short for SSA, which was fitted by least squares".to_owned()),
        (rows_where(|details| !details.assumptions_hold()).count(), "series break the paper's assumptions (see the column season); --recipe standard does not need them".to_owned()),
        (rows_where(|details| !details.converged).count(), "series have filled values that had not settled after 50 passes".to_owned()),
    ];
    let mut notes: Vec<String> = counted
        .iter()
        .filter(|(count, _)| *count > 0)
        .map(|(count, what)| format!("{count} {what}"))
        .collect();
    if features.axis() != data.axis() && args.from.is_none() && args.to.is_none() {
        notes.insert(0, format!("the record spans {}, and {} was chosen to keep most series and values; set another period with --from and --to", data.axis(), features.axis()));
    }
    let reaches = |side: f64| {
        features.series_numbers().iter().any(|&series| side * data.place(series)[1] > 0.0)
    };
    if args.shift_south && reaches(-1.0) {
        notes.push("southern series were moved half a year earlier, so their January is really July, and they may end early".into());
    }
    if reaches(1.0) && reaches(-1.0) && !args.shift_south && features.axis().period() > 1 {
        notes.push("the series span both hemispheres, whose seasons are opposite; --shift-south lets like climates on both sides share a zone".into());
    }
    notes
}
