//! The window of a map, and the outline of a cell in it.

use isoclime::features::Sites;
use isoclime::features::sphere::eastward;

use crate::axis::{Axis, format_tick, range};
use crate::canvas::PLOT_WIDTH;
use crate::panel::Panel;

/// The most width and height of a map, and of the small one of some islands.
pub(super) const WHOLE: [f64; 2] = [PLOT_WIDTH, 470.0];
pub(super) const INSET: [f64; 2] = [130.0, 90.0];

/// A plate carrée whose proportions are true at its middle latitude.
pub(crate) struct Projection {
    /// Longitudes are taken from here to 360° further east.
    west: f64,
}

fn wrapped(degrees: f64) -> f64 {
    eastward(0.0, degrees)
}

/// How much shorter a degree of longitude is drawn than one of latitude.
pub(super) fn squeeze(south: f64, north: f64) -> f64 {
    south.midpoint(north).to_radians().cos().max(0.2)
}

fn degrees_axis(label: &str, range: (f64, f64), most_ticks: f64, sides: [&str; 2]) -> Axis {
    let steps = [0.01, 0.02, 0.05, 0.1, 0.2, 0.5, 1.0, 2.0, 5.0, 10.0, 20.0, 30.0, 60.0];
    let step =
        steps.into_iter().find(|step| (range.1 - range.0) / step <= most_ticks).unwrap_or(90.0);
    Axis::stepped(label, range, step, |value| {
        let value = wrapped(value);
        let side = if value.abs() < 1e-9 || value.abs() > 180.0 - 1e-9 {
            ""
        } else {
            sides[usize::from(value < 0.0)]
        };
        format!("{}°{side}", format_tick(value.abs(), step))
    })
}

impl Projection {
    /// Cuts the globe in the widest gap between the places, or at the date line if there is none.
    pub(crate) fn around(places: impl Iterator<Item = [f64; 2]>) -> Self {
        let mut occupied = [false; 72];
        places.for_each(|[lon, _]| occupied[((wrapped(lon) + 180.0) / 5.0) as usize % 72] = true);
        let gap_before =
            |start: usize| (1..72).take_while(|back| !occupied[(start + 72 - back) % 72]).count();
        let start = (0..72)
            .rev()
            .filter(|&start| occupied[start])
            .max_by_key(|&start| gap_before(start))
            .unwrap_or(0);
        Self { west: if gap_before(start) < 6 { -180.0 } else { 5.0 * start as f64 - 180.0 } }
    }

    pub(crate) fn place(&self, [lon, lat]: [f64; 2]) -> [f64; 2] {
        [(lon - self.west).rem_euclid(360.0) + self.west, lat]
    }

    /// A station's four corners are all the station.
    pub(crate) fn corners(&self, sites: &Sites, series: usize) -> [[f64; 2]; 4] {
        let place = sites.coordinates()[series];
        let turn = self.place(place)[0] - place[0];
        sites.corners(series).unwrap_or([place; 4]).map(|[lon, lat]| [lon + turn, lat])
    }

    /// An empty map that holds the points.
    pub(crate) fn panel(
        points: impl Iterator<Item = [f64; 2]> + Clone,
        [widest, tallest]: [f64; 2],
    ) -> Panel {
        let [(west, east), (south, north)] =
            [0, 1].map(|axis| range(points.clone().map(|point| point[axis])));
        let squeeze = squeeze(south, north);
        let margin = (0.04 * ((east - west) * squeeze).max(north - south)).max(0.05);
        // A narrow strip gets surroundings, so that it can be recognised.
        let (across, up) = (
            (0.2 * (north - south) - 0.5 * (east - west) * squeeze).max(margin) / squeeze,
            (0.12 * (east - west) * squeeze - 0.5 * (north - south)).max(margin),
        );
        let across = across.min((180.0 - 0.5 * (east - west)).max(0.0));
        let (lons, lats) =
            ((west - across, east + across), ((south - up).max(-90.0), (north + up).min(90.0)));
        let aspect = (lons.1 - lons.0) * squeeze / (lats.1 - lats.0);
        let width = widest.min(tallest * aspect);
        let height = width / aspect;
        let [across, up] = if widest < PLOT_WIDTH { [""; 2] } else { ["Longitude", "Latitude"] };
        let x = degrees_axis(across, lons, width / 62.0, ["E", "W"]);
        let y = degrees_axis(up, lats, (height / 34.0).max(2.5), ["N", "S"]);
        Panel::new(x, y, width, height)
    }
}
