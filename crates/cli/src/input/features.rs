//! The settings of the features.

use anyhow::{Result, ensure};
use isoclime::prelude::*;

use super::one_of;

#[derive(Clone, Copy, PartialEq)]
enum Basis {
    Climate,
    Anomalies,
}

#[derive(Clone, Copy, PartialEq)]
enum Transform {
    Sqrt,
    None,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Features")]
pub struct FeatureArgs {
    /// `standard` does not depend on the unit; `paper` is the paper to the letter; `normals` has only level and season
    #[arg(long, default_value = "standard", value_parser = one_of(&[("standard", Recipe::Standard), ("paper", Recipe::Paper), ("normals", Recipe::Normals)]))]
    recipe: Recipe,
    /// `climate` compares level, season, trend and persistence; `anomalies` compares the ups and downs
    #[arg(long, default_value = "climate", value_parser = one_of(&[("climate", Basis::Climate), ("anomalies", Basis::Anomalies)]))]
    basis: Basis,
    /// Whether amounts such as rain are described by their square roots [default: sqrt, but none for the paper's recipe and anomalies]
    #[arg(long, value_parser = one_of(&[("sqrt", Transform::Sqrt), ("none", Transform::None)]))]
    transform: Option<Transform>,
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
    pub fn extractor(&self) -> Result<Extractor> {
        let is_of_climate = self.basis == Basis::Climate;
        let shapes_climate =
            self.recipe != Recipe::Standard || self.shift_south || self.autocorrelations;
        ensure!(
            is_of_climate || !shapes_climate,
            "--recipe, --shift-south and --autocorrelations mean nothing with --basis anomalies"
        );
        let mut extractor = Extractor::new()
            .recipe(if is_of_climate { self.recipe } else { Recipe::Anomalies })
            .min_coverage(self.min_coverage)
            .shift_south(self.shift_south);
        if let Some(transform) = self.transform {
            extractor = extractor.root_amounts(transform == Transform::Sqrt);
        }
        if self.autocorrelations {
            extractor = extractor.persistence(Persistence::Autocorrelations);
        }
        Ok(extractor)
    }
}
