//! The singular spectrum analysis of one series as CSV.

use isoclime::features::StudiedSeries;

use super::CsvWriter;
use crate::error::{Result, content};

/// A row for each `eigentriple`, counted from 1: its `sigma`, its `contribution`, and its
/// eigenvector's strongest `period` in steps.
///
/// # Errors
/// As [`Decomposition::periods`](isoclime::ssa::Decomposition::periods).
pub fn eigentriples_csv(series: &StudiedSeries) -> Result<Vec<u8>> {
    let ssa = &series.decomposition;
    let periods = ssa.periods().map_err(|error| content("output", error))?;
    let contributions = ssa.contributions();
    let mut csv = CsvWriter::new();
    csv.texts(["eigentriple", "sigma", "contribution", "period"]).end_row();
    for (i, &sigma) in ssa.singular_values().iter().enumerate() {
        let period = periods[i].unwrap_or(f64::NAN);
        csv.numbers([i as f64 + 1.0, sigma, contributions[i], period]).end_row();
    }
    Ok(csv.finish())
}

/// A row for each `date`: the `value`, each elementary component, and the `residual`.
pub fn components_csv(series: &StudiedSeries) -> Vec<u8> {
    let components = series.decomposition.elementary_components();
    let names = (1..=components.len()).map(|number| format!("component_{number}"));
    let mut csv = CsvWriter::new();
    csv.texts(["date", "value"]).texts(names).text("residual").end_row();
    for step in 0..series.axis.len() {
        let parts = components.iter().map(|component| component[step]);
        let residual = series.filled[step] - parts.clone().sum::<f64>();
        csv.text(series.axis.label(step)).number(series.observed[step]);
        csv.numbers(parts).number(residual).end_row();
    }
    csv.finish()
}

/// A row for each `date` of the `forecast`, with its confidence and prediction bounds. `None` if
/// there is no forecast.
pub fn forecast_csv(series: &StudiedSeries) -> Option<Vec<u8>> {
    let forecast = series.forecast.as_ref()?;
    let mut csv = CsvWriter::new();
    csv.texts(["date", "forecast", "confidence_low", "confidence_high"]);
    csv.texts(["prediction_low", "prediction_high"]).end_row();
    for (step, &value) in forecast.values.iter().enumerate() {
        csv.text(series.axis.label(series.axis.len() + step)).number(value);
        csv.numbers(forecast.confidence[step]).numbers(forecast.prediction[step]).end_row();
    }
    Some(csv.finish())
}
