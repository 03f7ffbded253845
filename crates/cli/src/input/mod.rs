//! The arguments that several commands share, and reading what they name.

mod choice;
mod features;
mod rows;
mod series;
mod zoning;

use std::ops::RangeInclusive;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use isoclime::cluster::Method;
use isoclime_io::{DecimalMark, Reader};

pub use choice::{ChoiceArgs, years};
pub use features::FeatureArgs;
pub use rows::{Rows, RowsArgs};
pub use series::{SeriesArgs, explained, unit};
pub use zoning::ZoningArgs;

#[derive(clap::Args)]
#[command(next_help_heading = "Tables")]
pub struct TextArgs {
    /// How to read 1,234 where no other number shows it
    #[arg(long, value_name = "MARK", value_parser = one_of(&[("point", DecimalMark::Point), ("comma", DecimalMark::Comma)]))]
    decimal: Option<DecimalMark>,
    /// A further mark for a missing value; may be repeated
    #[arg(long, value_name = "MARK", allow_hyphen_values = true)]
    missing: Vec<String>,
    /// The sheet of a workbook
    #[arg(long, value_name = "NAME")]
    sheet: Option<String>,
    /// A mark for a trace of rain, to be read as 0; may be repeated
    #[arg(long, value_name = "MARK", allow_hyphen_values = true)]
    trace: Vec<String>,
    /// The number of lines to pass over at the top
    #[arg(long, value_name = "N", default_value_t = 0, hide_default_value = true)]
    skip: usize,
    /// The names of the columns, in place of any header; 1..12 stands for those numbers
    #[arg(long, value_name = "NAME,..", value_delimiter = ',')]
    names: Vec<String>,
}

impl TextArgs {
    fn reader(&self) -> Reader {
        let mut reader = Reader::new()
            .missing(&self.missing)
            .traces(&self.trace)
            .skip(self.skip)
            .names(&self.names);
        if let Some(mark) = self.decimal {
            reader = reader.decimal(mark);
        }
        if let Some(name) = &self.sheet {
            reader = reader.sheet(name);
        }
        reader
    }
}

/// Parses one of some names into its value, and lists them in the help.
pub fn one_of<T: Copy + Send + Sync + 'static>(
    choices: &[(&'static str, T)],
) -> impl TypedValueParser<Value = T> + use<T> {
    let choices = choices.to_vec();
    let names = PossibleValuesParser::new(choices.iter().map(|choice| choice.0));
    names.map(move |name| {
        choices.iter().find(|choice| choice.0 == name).expect("clap checked the name").1
    })
}

pub fn methods() -> impl TypedValueParser<Value = Method> {
    one_of(&Method::ALL.iter().map(|&method| (method.name(), method)).collect::<Vec<_>>())
}

/// `3`, or `2..6` with both ends included.
pub fn whole_range(text: &str) -> Result<RangeInclusive<usize>, String> {
    let (first, last) = text.split_once("..").unwrap_or((text, text));
    let range = first.parse().and_then(|first| Ok(first..=last.trim_start_matches('=').parse()?));
    range
        .ok()
        .filter(|range| *range.start() > 0 && !range.is_empty())
        .ok_or("write a number from 1, or a range such as 2..6".into())
}

/// `NAME=NUMBER`.
pub fn assignment(text: &str) -> Result<(String, f64), String> {
    let parsed = text
        .rsplit_once('=')
        .and_then(|(name, value)| Some((name.trim().to_owned(), value.trim().parse().ok()?)));
    parsed.ok_or_else(|| format!("write NAME=NUMBER, not {text}"))
}
