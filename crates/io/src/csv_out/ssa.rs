//! The singular spectrum analysis of one series as CSV.

use isoclime::features::StudiedSeries;

use super::CsvWriter;
use crate::error::{Result, content};

/// A row for each `eigentriple`, counted from 1: its `sigma`, its `contribution`, and its
/// eigenvector's strongest `period` in steps.
///
/// ```
/// # use isoclime::prelude::*;
/// # let weather = |i: usize| 5.0 * (i as f64 * 0.5236).sin() + ((i * i) as f64).sin();
/// # let month = |i: usize| [0.0, 1.0, 8.0, 9.0][i / 120] + weather(i);
/// # let mut values: Vec<f64> = (0..4 * 120).map(month).collect();
/// # values[50] = f64::NAN;
/// # let sites = Sites::grid(&[40.0, 41.0], &[-4.0, -3.0])?;
/// # let grid = SeriesSet::monthly(2001, 1, &values, 4)?.with_sites(sites.clone())?;
/// // `grid` has four cells from 2001 to 2010, and one gap.
/// let studied = isoclime::features::SsaStudy::new().rank(3).forecast(6).fit(&grid, 0)?;
/// let csv = String::from_utf8(isoclime_io::eigentriples_csv(&studied)?)?;
/// assert!(csv.lines().nth(1).unwrap().ends_with(",12"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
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
///
/// ```
/// # use isoclime::prelude::*;
/// # let weather = |i: usize| 5.0 * (i as f64 * 0.5236).sin() + ((i * i) as f64).sin();
/// # let month = |i: usize| [0.0, 1.0, 8.0, 9.0][i / 120] + weather(i);
/// # let mut values: Vec<f64> = (0..4 * 120).map(month).collect();
/// # values[50] = f64::NAN;
/// # let sites = Sites::grid(&[40.0, 41.0], &[-4.0, -3.0])?;
/// # let grid = SeriesSet::monthly(2001, 1, &values, 4)?.with_sites(sites.clone())?;
/// // `grid` has four cells from 2001 to 2010, and one gap.
/// let studied = isoclime::features::SsaStudy::new().rank(3).forecast(6).fit(&grid, 0)?;
/// let csv = String::from_utf8(isoclime_io::components_csv(&studied))?;
/// assert!(csv.starts_with("date,value,component_1,component_2,component_3,residual\n2001-01,0,"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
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
///
/// ```
/// # use isoclime::prelude::*;
/// # let weather = |i: usize| 5.0 * (i as f64 * 0.5236).sin() + ((i * i) as f64).sin();
/// # let month = |i: usize| [0.0, 1.0, 8.0, 9.0][i / 120] + weather(i);
/// # let mut values: Vec<f64> = (0..4 * 120).map(month).collect();
/// # values[50] = f64::NAN;
/// # let sites = Sites::grid(&[40.0, 41.0], &[-4.0, -3.0])?;
/// # let grid = SeriesSet::monthly(2001, 1, &values, 4)?.with_sites(sites.clone())?;
/// // `grid` has four cells from 2001 to 2010, and one gap.
/// let studied = isoclime::features::SsaStudy::new().rank(3).forecast(6).fit(&grid, 0)?;
/// let csv = String::from_utf8(isoclime_io::forecast_csv(&studied).unwrap())?;
/// assert!(csv.lines().last().unwrap().starts_with("2011-06,"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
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
