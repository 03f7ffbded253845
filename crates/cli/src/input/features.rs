//! The settings of the features.

use isoclime::prelude::*;

use super::one_of;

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

#[derive(clap::Args)]
#[command(next_help_heading = "Features")]
pub struct FeatureArgs {
    /// `standard` does not depend on the unit; `paper` is the paper to the letter; `normals` has only level and season
    #[arg(long, default_value = "standard", value_parser = one_of(&[("standard", Recipe::Standard), ("paper", Recipe::Paper), ("normals", Recipe::Normals)]))]
    recipe: Recipe,
    /// The start of the analysis period [default: chosen from the data]
    #[arg(long, value_name = "YYYY-MM", value_parser = date)]
    from: Option<Date>,
    /// Its end
    #[arg(long, value_name = "YYYY-MM", value_parser = date)]
    to: Option<Date>,
    /// The share of the period that a series must cover
    #[arg(long, value_name = "F", default_value_t = 0.8)]
    min_coverage: f64,
    /// Make the phi features autocorrelations, not AR coefficients
    #[arg(long)]
    autocorrelations: bool,
    /// Move series south of the equator by half a year, so that seasons line up
    #[arg(long)]
    shift_south: bool,
}

impl FeatureArgs {
    pub fn extractor(&self) -> Extractor {
        let mut extractor = Extractor::new()
            .recipe(self.recipe)
            .min_coverage(self.min_coverage)
            .shift_south(self.shift_south);
        if self.autocorrelations {
            extractor = extractor.persistence(Persistence::Autocorrelations);
        }
        if let Some(Date { year, month }) = self.from {
            extractor = extractor.start_month(year, month.unwrap_or(1));
        }
        if let Some(Date { year, month }) = self.to {
            extractor = extractor.end_month(year, month.unwrap_or(12));
        }
        extractor
    }
}
