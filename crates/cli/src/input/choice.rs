//! The region, the period and the season.

use std::ops::RangeInclusive;
use std::path::PathBuf;

use isoclime::features::Months;
use isoclime::prelude::*;
use isoclime_io::Reader;

#[derive(Clone, Copy)]
struct Date {
    year: i32,
    month: Option<usize>,
}

fn date(text: &str) -> Result<Date, &'static str> {
    const ADVICE: &str = "write YYYY-MM or YYYY";
    let Some((year, month)) = text.split_once('-') else {
        return Ok(Date { year: text.parse().or(Err(ADVICE))?, month: None });
    };
    let month = month.parse().ok().filter(|month| (1..=12).contains(month)).ok_or(ADVICE)?;
    Ok(Date { year: year.parse().or(Err(ADVICE))?, month: Some(month) })
}

fn months(text: &str) -> Result<Months, &'static str> {
    let (first, last) = text.split_once("..").unwrap_or((text, text));
    let parsed = || Months::new(first.parse().ok()?, last.parse().ok()?).ok();
    parsed().ok_or("write a month from 1 to 12, or a range such as 6..9 or 12..2")
}

fn bounds(text: &str) -> Result<[f64; 4], &'static str> {
    let numbers: Option<Vec<f64>> = text.split(',').map(|part| part.trim().parse().ok()).collect();
    numbers.and_then(|all| all.try_into().ok()).ok_or("write WEST,EAST,SOUTH,NORTH in degrees")
}

/// `1961..1990`, with both ends included.
pub fn years(text: &str) -> Result<RangeInclusive<i32>, &'static str> {
    let parsed = text
        .split_once("..")
        .and_then(|(first, last)| Some(first.parse().ok()?..=last.parse().ok()?));
    parsed.filter(|years| !years.is_empty()).ok_or("write years such as 1961..1990")
}

#[derive(clap::Args)]
#[command(next_help_heading = "Region and time")]
pub struct ChoiceArgs {
    /// The start of the period [default: chosen from the data]
    #[arg(long, value_name = "YYYY-MM", value_parser = date)]
    from: Option<Date>,
    /// Its end
    #[arg(long, value_name = "YYYY-MM", value_parser = date)]
    to: Option<Date>,
    /// Make one value a year of these months; a winter such as 12..2 counts to its January
    #[arg(long, value_name = "FIRST..LAST", value_parser = months)]
    months: Option<Months>,
    /// Keep the series in this box; it crosses the date line if W is above E
    #[arg(long = "box", value_name = "W,E,S,N", allow_hyphen_values = true, value_parser = bounds)]
    bounds: Option<[f64; 4]>,
    /// Keep the series in GeoJSON polygons, or where a NetCDF map is set
    #[arg(long, value_name = "FILE")]
    mask: Option<PathBuf>,
    /// Keep the series that this file lists, by id or name
    #[arg(long, value_name = "FILE")]
    ids: Option<PathBuf>,
}

impl ChoiceArgs {
    fn start(&self) -> Option<(i32, usize)> {
        self.from.map(|Date { year, month }| (year, month.unwrap_or(1)))
    }

    fn end(&self) -> Option<(i32, usize)> {
        self.to.map(|Date { year, month }| (year, month.unwrap_or(12)))
    }

    /// The years that the period touches, if either end is given.
    pub fn years(&self) -> Option<RangeInclusive<i32>> {
        let year = |date: Option<Date>, open: i32| date.map_or(open, |date| date.year);
        self.from.or(self.to).map(|_| year(self.from, i32::MIN)..=year(self.to, i32::MAX))
    }

    /// Sets all but the period.
    pub fn choose(&self, mut reader: Reader) -> Reader {
        if let Some(months) = self.months {
            reader = reader.months(months);
        }
        if let Some([west, east, south, north]) = self.bounds {
            reader = reader.within(west, east, south, north);
        }
        if let Some(path) = &self.mask {
            reader = reader.mask(path);
        }
        if let Some(path) = &self.ids {
            reader = reader.ids(path);
        }
        reader
    }

    pub fn cut(&self, mut reader: Reader) -> Reader {
        if let Some((year, month)) = self.start() {
            reader = reader.start(year, month);
        }
        if let Some((year, month)) = self.end() {
            reader = reader.end(year, month);
        }
        reader
    }

    pub fn limit(&self, mut extractor: Extractor) -> Extractor {
        if let Some((year, month)) = self.start() {
            extractor = extractor.start_month(year, month);
        }
        if let Some((year, month)) = self.end() {
            extractor = extractor.end_month(year, month);
        }
        extractor
    }

    pub fn files(&self) -> impl Iterator<Item = &PathBuf> {
        self.mask.iter().chain(&self.ids)
    }
}
