//! Figures of the zones' prototypes. `variable` counts from 0; one that is not there gives empty axes.

use isoclime::Zones;
use isoclime::features::{Months, Profile};

use crate::axis::Axis;
use crate::canvas::{Canvas, Figure};
use crate::palette::{GREY, Rgb, color};
use crate::panel::Panel;
use crate::series::{Quantity, dated, years};

pub(crate) fn legend(zones: &Zones) -> impl Iterator<Item = (Rgb, String)> {
    zones
        .iter()
        .enumerate()
        .map(|(i, zone)| (color(i), format!("Zone {} ({})", i + 1, zone.size())))
}

fn profiles(zones: &Zones, variable: usize) -> impl Iterator<Item = (Rgb, &Profile)> + Clone {
    zones
        .iter()
        .enumerate()
        .filter_map(move |(i, zone)| Some((color(i), zone.profiles().get(variable)?)))
}

fn steps(zones: &Zones) -> Axis {
    let axis = zones.features().axis();
    let Some(months) = axis.months() else {
        return Axis::counting("Step of the year", 1, axis.period(), 8);
    };
    let tick = |(month, step): (&usize, u8)| (f64::from(step), Months::name(*month).into());
    Axis {
        low: 0.5,
        high: months.len() as f64 + 0.5,
        ticks: months.iter().zip(1..).map(tick).collect(),
        label: "Month".into(),
    }
}

fn finish(title: String, panel: Panel, zones: &Zones) -> Figure {
    let mut canvas = Canvas::new(title);
    canvas.add(panel);
    canvas.legend(legend(zones));
    canvas.finish()
}

/// Each zone's prototype for one variable, counted from 0, without its annual cycle: its trend
/// component, or for annual data the series itself.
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
/// let figure = isoclime_plot::prototypes(&zones, 0, quantity);
/// assert_eq!(figure.title(), "Each zone's tmax, without the annual cycle");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn prototypes(zones: &Zones, variable: usize, quantity: Quantity<'_>) -> Figure {
    let axis = zones.features().axis();
    let curves = profiles(zones, variable).map(|(color, profile)| {
        (color, if axis.period() == 1 { &profile.series } else { &profile.components.trend })
    });
    let y = Axis::around(
        &quantity.label(quantity.name, ""),
        curves.clone().flat_map(|(_, values)| values).copied(),
        7,
    );
    let mut panel = Panel::wide(years(axis, axis.len()), y, 280.0);
    curves.for_each(|(color, values)| panel.line(dated(axis, 0, values), color, 1.6));
    finish(format!("Each zone's {}, without the annual cycle", quantity.name), panel, zones)
}

/// Each zone's normals for one variable, counted from 0.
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
/// let figure = isoclime_plot::annual_cycles(&zones, 0, quantity);
/// assert_eq!(figure.title(), "Annual cycle of tmax");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn annual_cycles(zones: &Zones, variable: usize, quantity: Quantity<'_>) -> Figure {
    let y = Axis::around(
        &quantity.label(quantity.name, ""),
        profiles(zones, variable).flat_map(|(_, profile)| &profile.normals).copied(),
        7,
    );
    let mut panel = Panel::wide(steps(zones), y, 280.0);
    for (color, profile) in profiles(zones, variable) {
        panel.dotted_line(
            &profile
                .normals
                .iter()
                .zip(1..)
                .map(|(&normal, step)| [f64::from(step), normal])
                .collect::<Vec<_>>(),
            color,
        );
    }
    finish(format!("Annual cycle of {}", quantity.name), panel, zones)
}

/// Each zone's trend in each calendar month, with its 95% interval, for one variable, counted from 0.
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
/// let figure = isoclime_plot::monthly_trends(&zones, 0, quantity);
/// assert_eq!(figure.title(), "Trend of tmax by month, with 95% intervals");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn monthly_trends(zones: &Zones, variable: usize, quantity: Quantity<'_>) -> Figure {
    let ends = profiles(zones, variable)
        .flat_map(|(_, profile)| profile.step_trends.iter().flatten())
        .flat_map(|trend| [trend.low, trend.high]);
    let mut panel = Panel::wide(
        steps(zones),
        Axis::around(&quantity.label("Trend", "a decade"), ends.chain([0.0]), 7),
        280.0,
    );
    panel.rule_at_y(0.0, GREY);
    for (i, (color, profile)) in profiles(zones, variable).enumerate() {
        let shift = 0.7 * ((i as f64 + 0.5) / zones.k() as f64 - 0.5);
        let trends = || {
            profile
                .step_trends
                .iter()
                .zip(1..)
                .filter_map(|(trend, step)| Some((f64::from(step) + shift, (*trend)?)))
        };
        panel.line(
            trends().flat_map(|(x, trend)| [[x, trend.low], [x, trend.high], [f64::NAN; 2]]),
            color,
            1.2,
        );
        panel.dots(trends().map(|(x, trend)| [x, trend.per_decade]), color, 5.5);
    }
    finish(format!("Trend of {} by month, with 95% intervals", quantity.name), panel, zones)
}
