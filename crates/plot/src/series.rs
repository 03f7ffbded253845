//! Figures of one series.

use isoclime::features::{Profile, TimeAxis, Variable};
use isoclime::ssa::{Forecast, Periodogram, RedNoiseTest};

use crate::axis::Axis;
use crate::canvas::{Canvas, Figure, shortened};
use crate::palette::{GREY, INK, color};
use crate::panel::Panel;

/// What a series measures, for titles and axes.
///
/// ```
/// let variable = isoclime::features::Variable::new("tmax").with_unit("degC");
/// assert_eq!(isoclime_plot::Quantity::from(&variable).unit, "°C");
/// ```
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Quantity<'a> {
    /// Such as `tmax`, or `tmax at Burgos`.
    pub name: &'a str,
    /// Such as `°C`; empty if it is not known.
    pub unit: &'a str,
}

impl<'a> From<&'a Variable> for Quantity<'a> {
    fn from(variable: &'a Variable) -> Self {
        Self { name: &variable.name, unit: variable.symbol() }
    }
}

impl Quantity<'_> {
    /// `what (unit)`, with `per` after the unit.
    pub(crate) fn label(&self, what: &str, per: &str) -> String {
        match format!("{} {per}", shortened(self.unit, 16)).trim() {
            "" => shortened(what, 30),
            unit => format!("{} ({unit})", shortened(what, 30)),
        }
    }
}

/// An axis of years that holds `steps` steps.
pub(crate) fn years(axis: TimeAxis, steps: usize) -> Axis {
    let half = 0.5 / axis.period() as f64;
    let years = Axis::exact(
        "Year",
        (axis.decimal_year(0) - half, axis.decimal_year(steps.max(1) - 1) + half),
        8,
    );
    if years.high - years.low < 8.0 {
        Axis::stepped("Year", (years.low, years.high), 1.0, |year| format!("{year}"))
    } else {
        years
    }
}

pub(crate) fn dated(
    axis: TimeAxis,
    first: usize,
    values: &[f64],
) -> impl Iterator<Item = [f64; 2]> {
    values.iter().zip(first..).map(move |(&value, step)| [axis.decimal_year(step), value])
}

pub(crate) fn series_panel(
    axis: TimeAxis,
    values: &[f64],
    label: &str,
    height: f64,
    is_last: bool,
) -> Panel {
    let x = years(axis, values.len());
    Panel::wide(
        if is_last { x } else { x.bare() },
        Axis::around(label, values.iter().copied(), (height / 22.0) as usize),
        height,
    )
}

/// A series with its trend, and below them its season and its residual.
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
/// let zones = Zoning::new().k(2).fit(&grid)?;
/// let quantity = isoclime_plot::Quantity { name: "tmax", unit: "°C" };
/// let figure = isoclime_plot::components(zones.get(0).unwrap().profile(), quantity);
/// assert_eq!(figure.title(), "Trend, season and residual of tmax");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn components(profile: &Profile, quantity: Quantity<'_>) -> Figure {
    let (mut canvas, axis, parts) = (
        Canvas::new(format!("Trend, season and residual of {}", quantity.name)),
        profile.axis,
        &profile.components,
    );
    for (i, (name, values)) in [
        ("Series", &profile.series),
        ("Trend", &parts.trend),
        ("Season", &parts.season),
        ("Residual", &parts.residual),
    ]
    .into_iter()
    .enumerate()
    {
        let mut panel = series_panel(axis, values, &quantity.label(name, ""), 104.0, i == 3);
        panel.line(
            dated(axis, 0, values),
            if i == 0 { INK } else { color(0) },
            if i == 1 { 1.5 } else { 0.6 },
        );
        canvas.add(panel);
    }
    canvas.finish()
}

fn spectrum_panel(
    frequencies: impl Iterator<Item = f64>,
    period: usize,
    label: &str,
    powers: impl Iterator<Item = f64>,
) -> Panel {
    let highest = frequencies.fold(0.5, f64::max) * period as f64;
    Panel::wide(
        Axis::exact("Frequency (cycles a year)", (-0.01 * highest, highest), 7),
        Axis::logarithmic(label, powers.map(f64::log10)),
        260.0,
    )
}

/// Power against frequency, on a logarithmic scale. `period` is the number of steps to a year.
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
/// let quantity = isoclime_plot::Quantity { name: "tmax", unit: "°C" };
/// let figure = isoclime_plot::periodogram(&Periodogram::new(&studied.filled)?, 12, quantity);
/// assert_eq!(figure.title(), "Periodogram of tmax");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn periodogram(periodogram: &Periodogram, period: usize, quantity: Quantity<'_>) -> Figure {
    let (frequencies, powers) =
        (periodogram.frequencies().iter().copied(), periodogram.power().iter().copied());
    let squared = Quantity {
        unit: &if quantity.unit.is_empty() {
            String::new()
        } else {
            format!("{}²", quantity.unit)
        },
        ..quantity
    };
    let mut panel =
        spectrum_panel(frequencies.clone(), period, &squared.label("Power", ""), powers.clone());
    panel.line(
        frequencies
            .zip(powers)
            .map(|(frequency, power)| [frequency * period as f64, power.log10()]),
        color(0),
        1.0,
    );
    let mut canvas = Canvas::new(format!("Periodogram of {}", quantity.name));
    canvas.add(panel);
    canvas.finish()
}

/// Each frequency's power beside the threshold of red noise. `period` is the number of steps to a year.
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
/// let quantity = isoclime_plot::Quantity { name: "tmax", unit: "°C" };
/// let figure = isoclime_plot::red_noise(&studied.red_noise_test()?, 12, quantity);
/// assert_eq!(figure.title(), "Red-noise test of tmax");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn red_noise(test: &RedNoiseTest, period: usize, quantity: Quantity<'_>) -> Figure {
    let modes = || test.modes.iter();
    let mut panel = spectrum_panel(
        modes().map(|mode| mode.frequency),
        period,
        "Power over variance",
        modes().flat_map(|mode| [mode.power, mode.threshold]),
    );
    panel.line(
        modes().map(|mode| [mode.frequency * period as f64, mode.threshold.log10()]),
        INK,
        1.2,
    );
    for (flagged, color) in [(false, color(0)), (true, color(5))] {
        panel.dots(
            modes()
                .filter(|mode| mode.is_significant() == flagged)
                .map(|mode| [mode.frequency * period as f64, mode.power.log10()]),
            color,
            5.0,
        );
    }
    let mut canvas = Canvas::new(format!("Red-noise test of {}", quantity.name));
    canvas.add(panel);
    canvas.legend([
        (INK, "Threshold".into()),
        (color(0), "Within noise".into()),
        (color(5), "Above it".into()),
    ]);
    canvas.finish()
}

/// The end of a series, and its forecast with both intervals.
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
/// let quantity = isoclime_plot::Quantity { name: "tmax", unit: "°C" };
/// let next = studied.forecast.as_ref().unwrap();
/// let figure = isoclime_plot::forecast(studied.axis, &studied.observed, next, quantity);
/// assert_eq!(figure.title(), "Forecast of tmax");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn forecast(
    axis: TimeAxis,
    series: &[f64],
    forecast: &Forecast,
    quantity: Quantity<'_>,
) -> Figure {
    let (len, horizon) = (series.len(), forecast.values.len());
    let first = len.saturating_sub((3 * horizon).max(5 * axis.period()).max(30));
    let x = Axis::exact("Year", (axis.decimal_year(first), axis.decimal_year(len + horizon)), 7);
    let values = series[first..]
        .iter()
        .chain(&forecast.values)
        .chain(forecast.prediction.as_flattened())
        .copied();
    let mut panel = Panel::wide(x, Axis::around(&quantity.label("Value", ""), values, 6), 260.0);
    for (bounds, opacity) in [(&forecast.prediction, 0.45), (&forecast.confidence, 1.0)] {
        let bounds: Vec<_> = bounds
            .iter()
            .zip(len..)
            .map(|(&bounds, step)| (axis.decimal_year(step), bounds))
            .collect();
        panel.band(&bounds, if opacity < 1.0 { GREY } else { color(4) }, opacity);
    }
    panel.line(dated(axis, first, &series[first..]), INK, 1.0);
    panel.line(dated(axis, len, &forecast.values), color(0), if horizon > 1 { 1.6 } else { 6.0 });
    let mut canvas = Canvas::new(format!("Forecast of {}", quantity.name));
    canvas.add(panel);
    canvas.legend(
        [(INK, "Observed"), (color(0), "Forecast"), (color(4), "Confidence"), (GREY, "Prediction")]
            .map(|(color, name)| (color, name.into())),
    );
    canvas.finish()
}
