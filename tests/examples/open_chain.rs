//! The chain from series to a report, step by step: features in two halves, a feature of one's own,
//! a stored model, and new stations. It writes to the folder that you name, or else a temporary one.

use std::error::Error;
use std::path::PathBuf;

use isoclime::features::{Excerpt, FeatureError};
use isoclime::prelude::*;
use isoclime_report::{Report, ZonesSummary};

/// A made-up station. A real program would read its series and its height from files.
struct Station {
    id: String,
    place: [f64; 2],
    height: f64,
}

impl Station {
    /// Every third lies in the mountains.
    fn numbered(number: usize) -> Self {
        let jitter = (number as f64 * 1.7).sin();
        let (latitude, height) =
            if number.is_multiple_of(3) { (42.6, 1700.0) } else { (41.3, 350.0) };
        Self {
            id: format!("station {number}"),
            place: [-1.8 + 0.1 * number as f64, latitude + 0.2 * jitter],
            height: height + 150.0 * jitter,
        }
    }

    /// Forty years, 6.5 °C colder for each kilometre of height.
    fn temperatures(&self) -> impl Iterator<Item = f64> {
        (0..480).map(|month| {
            let t = f64::from(month);
            let weather = (t * t + self.place[0] * t).sin();
            17.0 - 0.0065 * self.height + 0.002 * t - 8.0 * (t * std::f64::consts::TAU / 12.0).cos()
                + weather
        })
    }
}

fn series(stations: &[Station]) -> Result<SeriesSet<'static>, FeatureError> {
    let values: Vec<f64> = stations.iter().flat_map(Station::temperatures).collect();
    SeriesSet::new(TimeAxis::new(1981, 1, 12, 480)?, values)?
        .measuring([Variable::new("tmean").with_unit("°C")])?
        .with_ids(stations.iter().map(|station| &station.id))?
        .with_sites(Sites::stations(stations.iter().map(|station| station.place).collect())?)
}

/// A series that was left out has no row, so the heights go by the rows' series.
fn with_heights(features: Features, stations: &[Station]) -> Result<Features, FeatureError> {
    let heights: Vec<f64> = features.series_numbers().iter().map(|&i| stations[i].height).collect();
    features.with_column("height", &heights, None)
}

fn main() -> Result<(), Box<dyn Error>> {
    let scratch = tempfile::tempdir()?;
    let folder = std::env::args_os().nth(1).map_or(scratch.path().to_owned(), PathBuf::from);
    std::fs::create_dir_all(&folder)?;
    let stations: Vec<Station> = (0..30).map(Station::numbered).collect();
    let source = series(&stations)?;

    // Each half could go to a machine of its own. They need only share the period.
    let extractor = Extractor::new().years(1981..=2020);
    let mut halves = Vec::new();
    for half in [0..15, 15..30] {
        halves.push(extractor.extract(&Excerpt::new(&source).series(&Vec::from_iter(half))?)?);
    }
    let features = with_heights(Features::concat(halves)?, &stations)?;

    let fit = Zoning::new().k(2).fit_features(&features)?;
    std::fs::write(folder.join("model.json"), serde_json::to_string(fit.model())?)?;

    // The model alone gives new stations their zones.
    let model: ZoneModel = serde_json::from_slice(&std::fs::read(folder.join("model.json"))?)?;
    let new = [30, 31].map(Station::numbered);
    let described = with_heights(model.extractor().extract(&series(&new)?)?, &new)?;
    let assigned = model.assign_features(&described)?;
    for (station, zone) in new.iter().zip(assigned.nearest()) {
        println!("{} at {:.0} m is in zone {}", station.id, station.height, zone + 1);
    }
    assert_eq!(assigned.nearest(), [0, 1]);

    let zones = fit.describe(&source)?;
    print!("\n{}", ZonesSummary::new(&zones, &source)?);
    std::fs::write(folder.join("report.html"), Report::zones(&zones, &source)?.html())?;
    Ok(())
}
