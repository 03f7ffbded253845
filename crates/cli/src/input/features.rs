//! The settings of the features.

use isoclime::prelude::*;

use super::one_of;

#[derive(clap::Args)]
#[command(next_help_heading = "Features")]
pub struct FeatureArgs {
    /// `standard` does not depend on the unit; `paper` is the paper to the letter; `normals` has only level and season
    #[arg(long, default_value = "standard", value_parser = one_of(&[("standard", Recipe::Standard), ("paper", Recipe::Paper), ("normals", Recipe::Normals)]))]
    recipe: Recipe,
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
        extractor
    }
}
