//! The zones' areas through time.

use std::ops::RangeInclusive;

use isoclime::Shifts;
use isoclime::zones::Area;

use crate::axis::Axis;
use crate::canvas::{Canvas, Figure};
use crate::palette::{NO_ANALOGUE, Rgb, color};
use crate::panel::Panel;

/// The colour and the name of each zone, and last of the climates without analogue.
pub(crate) fn zone_keys(k: usize) -> Vec<(Rgb, String)> {
    let zones = (0..k).map(|zone| (color(zone), format!("Zone {}", zone + 1)));
    zones.chain([(NO_ANALOGUE, "No analogue".to_owned())]).collect()
}

pub(crate) fn years_in_words(years: &RangeInclusive<i32>) -> String {
    format!("{} to {}", years.start(), years.end())
}

/// Each zone's share through time, with that of the climates without analogue: along the window if
/// there is one, and otherwise in the base and each period.
///
/// ```
/// # use isoclime::prelude::*;
/// # let month = |i: usize| (i / 720 + i % 720 / 360 * 3) as f64 + 0.3 * ((i * i) as f64).sin();
/// # let values: Vec<f64> = (0..12 * 720).map(month).collect();
/// # let stations = SeriesSet::monthly(1961, 1, &values, 12)?;
/// let shifts = Shifting::new(1961..=1990).window(30).zoning(Zoning::new().k(2)).fit(&stations)?;
/// assert_eq!(isoclime_plot::areas(&shifts).title(), "The zones through time");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn areas(shifts: &Shifts) -> Figure {
    let middle = |years: &RangeInclusive<i32>| {
        f64::from(*years.start()).midpoint(f64::from(*years.end()) + 1.0)
    };
    let mut times: Vec<(f64, Vec<Area>)> =
        shifts.windows().iter().map(|own| (middle(&own.years), own.areas.clone())).collect();
    let has_window = times.len() > 1;
    if !has_window {
        times = vec![(middle(&shifts.base_years()), shifts.base_areas())];
        times.extend(shifts.periods().iter().map(|own| (middle(&own.years), own.areas())));
        times.sort_by(|(a, _), (b, _)| a.total_cmp(b));
    }

    let label = if has_window { "Middle of the window" } else { "Middle of the period" };
    let x = Axis::around(label, times.iter().map(|&(time, _)| time), 7);
    let percentages = times.iter().flat_map(|(_, areas)| areas).map(|area| 100.0 * area.share);
    let label =
        if shifts.is_by_area() { "Share of the area (%)" } else { "Share of the series (%)" };
    let mut panel = Panel::wide(x, Axis::around(label, percentages.chain([0.0]), 7), 280.0);

    let k = shifts.model().k();
    let mut legend = zone_keys(k);
    if times.iter().all(|(_, areas)| areas[k].series == 0) {
        legend.pop();
    }
    for (zone, &(color, _)) in legend.iter().enumerate() {
        let curve: Vec<[f64; 2]> =
            times.iter().map(|(time, areas)| [*time, 100.0 * areas[zone].share]).collect();
        if has_window {
            panel.line(curve, color, 2.0);
        } else {
            panel.dotted_line(&curve, color);
        }
    }
    let mut canvas = Canvas::new("The zones through time");
    canvas.add(panel);
    canvas.legend(legend);
    canvas.finish()
}
