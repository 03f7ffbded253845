//! Series from files.

use std::path::PathBuf;

use anyhow::{Result, anyhow};
use isoclime::ZoningError;
use isoclime::features::FeatureError;
use isoclime_io::{Dataset, DateOrder, Duplicates, Reader, Stamps, Step};

use super::{ChoiceArgs, TextArgs, assignment, one_of};
use crate::console::Console;

#[derive(clap::Args)]
#[command(next_help_heading = "Input")]
pub struct SeriesArgs {
    /// NetCDF files or tables
    #[arg(required = true, value_name = "INPUT", help_heading = "Arguments")]
    pub inputs: Vec<PathBuf>,
    /// The variables to read, where there are several
    #[arg(long, value_name = "NAME,..", value_delimiter = ',')]
    var: Vec<String>,
    /// Variables that are amounts, such as rain: summed, not averaged, and never filled below 0
    #[arg(long, value_name = "NAME,..", value_delimiter = ',')]
    sum: Vec<String>,
    /// Variables that are amounts, but are to be averaged
    #[arg(long, value_name = "NAME,..", value_delimiter = ',')]
    non_negative: Vec<String>,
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
    /// Whether a date lies within its step, at its end, or on the evening before it
    #[arg(long, value_name = "WHERE", value_parser = one_of(&[("within", Stamps::Within), ("after", Stamps::After), ("before", Stamps::Before)]))]
    stamps: Option<Stamps>,
    /// The unit of a variable, in place of any in the file; may be repeated
    #[arg(long, value_name = "VAR=UNIT", value_parser = unit)]
    unit: Vec<(String, String)>,
    /// Where a large grid's temporary file goes [default: the system's]
    #[arg(long, value_name = "DIR")]
    temp_dir: Option<PathBuf>,
    #[command(flatten)]
    text: TextArgs,
    /// How to read 03/04/2005 where no day above 12 shows it
    #[arg(long, value_name = "ORDER", value_parser = one_of(&[("day-first", DateOrder::DayFirst), ("month-first", DateOrder::MonthFirst)]))]
    dates: Option<DateOrder>,
    /// What to call the one variable of a table
    #[arg(long, value_name = "NAME", conflicts_with = "var")]
    name: Option<String>,
    /// The column that names the series, or several that do together, if it is not found
    #[arg(long, value_name = "NAME,..")]
    id_column: Option<String>,
    /// The column of dates, if it is not found
    #[arg(long, value_name = "NAME")]
    time_column: Option<String>,
    #[command(flatten)]
    pub choice: ChoiceArgs,
}

pub fn unit(text: &str) -> Result<(String, String), String> {
    let (name, unit) = text.split_once('=').ok_or_else(|| format!("write VAR=UNIT, not {text}"))?;
    Ok((name.trim().to_owned(), unit.trim().to_owned()))
}

impl SeriesArgs {
    /// A reader that cuts the series to the period.
    pub fn reader(&self) -> Reader {
        self.choice.cut(self.whole_reader())
    }

    /// A reader for commands whose extractor takes the period, and lists what lies outside it.
    pub fn reader_for_features(&self) -> Reader {
        self.whole_reader().needing(self.choice.years().unwrap_or(i32::MIN..=i32::MAX))
    }

    fn whole_reader(&self) -> Reader {
        let mut reader = self
            .text
            .reader()
            .variables(&self.var)
            .sums(&self.sum)
            .non_negative(&self.non_negative)
            .duplicates(self.duplicates.unwrap_or_default());
        if let Some(step) = self.step {
            reader = reader.step(step);
        }
        if let Some(path) = &self.sites {
            reader = reader.sites(path);
        }
        if let Some(folder) = &self.temp_dir {
            reader = reader.temp_dir(folder);
        }
        if let Some(order) = self.dates {
            reader = reader.date_order(order);
        }
        if let Some(name) = &self.id_column {
            reader = reader.id_column(name);
        }
        if let Some(name) = &self.time_column {
            reader = reader.time_column(name);
        }
        if let Some(stamps) = self.stamps {
            reader = reader.stamps(stamps);
        }
        if let Some(name) = &self.name {
            reader = reader.name(name);
        }
        for (name, unit) in &self.unit {
            reader = reader.unit(name, unit);
        }
        for (name, value) in &self.level {
            reader = reader.level(name, *value);
        }
        self.choice.choose(reader)
    }

    pub fn read(&self, console: &Console) -> Result<Dataset> {
        self.read_with(&self.reader(), console)
    }

    pub fn read_with(&self, reader: &Reader, console: &Console) -> Result<Dataset> {
        let data = reader.read_with_progress(&self.inputs, console.reading())?;
        console.notes(data.notes());
        Ok(data)
    }

    /// Every file that is read.
    pub fn files(&self) -> Vec<&PathBuf> {
        self.inputs.iter().chain(&self.sites).chain(self.choice.files()).collect()
    }

    /// An error of the library, after the input's name, and in the command line's terms.
    pub fn explain(&self, error: ZoningError, data: &Dataset) -> anyhow::Error {
        explained(error, data).context(self.name())
    }

    /// The input in a few words, for a message.
    pub fn name(&self) -> String {
        match &self.inputs[1..] {
            [] => self.inputs[0].display().to_string(),
            others => format!("{} and {} more", self.inputs[0].display(), others.len()),
        }
    }
}

pub fn explained(error: ZoningError, data: &Dataset) -> anyhow::Error {
    match &error {
        ZoningError::Feature(FeatureError::NoCoordinates { series, purpose }) => {
            let id = data.id(*series);
            anyhow!(
                "{id} has no coordinates, which are needed to {purpose}; give them with --sites"
            )
        }
        ZoningError::Feature(FeatureError::NoTotal { variable }) => {
            anyhow!("{error} (--unit {variable}=UNIT)")
        }
        ZoningError::Feature(FeatureError::OtherUnit { .. })
        | ZoningError::UnstatedUnit { .. }
        | ZoningError::TotalsAndMeans { .. } => {
            anyhow!("{error} (--unit VAR=UNIT)")
        }
        ZoningError::Incompatible { found, expected, .. } if found > expected => {
            anyhow!("{error}; --step makes them coarser")
        }
        _ => error.into(),
    }
}
