//! The inputs of the benchmarks.
//!
//! `compare.py` reads the same inputs for the peers from the folder that `ISOCLIME_INPUTS` names.
//! One that is missing there is made and saved, as little-endian `f64`, row after row.

use std::f64::consts::TAU;
use std::path::{Path, PathBuf};

use isoclime::prelude::*;
use rand::{RngExt, SeedableRng, rngs::ChaCha8Rng};
use rand_distr::StandardNormal;

fn saved_path(name: &str) -> Option<PathBuf> {
    std::env::var_os("ISOCLIME_INPUTS").map(|folder| PathBuf::from(folder).join(name))
}

fn saved(name: &str, make: impl FnOnce() -> Vec<f64>) -> Vec<f64> {
    let Some(path) = saved_path(name) else { return make() };
    if let Ok(bytes) = std::fs::read(&path) {
        return bytes.as_chunks().0.iter().map(|&bytes| f64::from_le_bytes(bytes)).collect();
    }
    let values = make();
    std::fs::write(path, values.iter().flat_map(|value| value.to_le_bytes()).collect::<Vec<_>>())
        .expect("the folder takes files");
    values
}

fn noise(seed: u64) -> impl FnMut() -> f64 {
    let mut random = ChaCha8Rng::seed_from_u64(seed);
    move || random.sample(StandardNormal)
}

/// The example grid's 1,776 series of 948 months.
pub fn grid() -> Vec<f64> {
    saved("grid", || {
        let path = grid_file();
        let data = SeriesSet::collect(
            &isoclime_io::Reader::new().read(&[path]).expect("the example reads"),
        )
        .expect("it has series");
        data.values().iter().copied().filter(|value| !value.is_nan()).collect()
    })
}

/// 100,000 series of 79 years that warm, to two decimals.
pub fn annual_series() -> Vec<f64> {
    saved("annual_series", || {
        let mut noise = noise(5);
        let year = |i: usize| (1500.0 + 2.0 * (i % 79) as f64 + 60.0 * noise()).round() / 100.0;
        (0..100_000 * 79).map(year).collect()
    })
}

/// The example grid's standardised features under the paper's recipe.
pub fn grid_features() -> Vec<f64> {
    saved("grid_features", || {
        let zones = Zoning::new()
            .recipe(Recipe::Paper)
            .k(3)
            .fit(&SeriesSet::monthly(1931, 1, &grid(), 1776).expect("whole series"));
        zones.expect("the example zones").points().values().to_vec()
    })
}

/// 10,038 x 6, like daily weather at four stations of different heights, to one decimal.
/// `compare.py --days` puts real days in its place.
pub fn days() -> Vec<f64> {
    saved("days", || {
        let mut noise = noise(1);
        let day = |i: usize| {
            let (pressure, warmth) =
                [(916.0, 11.0), (974.0, 13.0), (1014.0, 19.0), (1016.0, 18.5)][i % 4];
            let (season, high) = ((TAU * (i / 4) as f64 / 365.25).sin(), pressure + 6.0 * noise());
            let warmth = warmth + 7.0 * season + 2.5 * noise();
            let row = [
                warmth + 5.0 + 2.0 * noise(),
                warmth - 5.0,
                10.0 + 3.5 * noise(),
                (7.0 + 3.0 * season + 3.0 * noise()).max(0.0),
                high + 2.0,
                high - 2.0 - 2.0 * noise().abs(),
            ];
            row.map(|value| (10.0 * value).round() / 10.0)
        };
        (0..10_038).flat_map(day).collect()
    })
}

/// `len` x `dimension` features that vary smoothly over a map, with 10% noise.
pub fn field(len: usize, dimension: usize) -> Vec<f64> {
    saved(&format!("field_{len}x{dimension}"), || {
        let (mut random, mut noise) = (ChaCha8Rng::seed_from_u64(0), noise(2));
        let mut wave = |i: usize| {
            (
                0.5 * 60_f64.powf((i % 24) as f64 / 23.0),
                (TAU * random.random::<f64>()).sin_cos(),
                TAU * random.random::<f64>(),
            )
        };
        let waves: Vec<_> = (0..24 * dimension).map(&mut wave).collect();
        let mut values = Vec::with_capacity(len * dimension);
        for _ in 0..len {
            let (x, y): (f64, f64) = random.random();
            let height = |&(frequency, (sin, cos), phase): &(f64, (f64, f64), f64)| {
                (TAU * frequency * (x * cos + y * sin) + phase).sin() / frequency.powf(0.8)
            };
            values.extend(waves.chunks(24).map(|waves| waves.iter().map(height).sum::<f64>()));
        }
        let points = Points::from_vec(values, dimension).expect("whole rows");
        Scaling::fit(&points)
            .transform(&points)
            .expect("it varies")
            .values()
            .iter()
            .map(|value| value + 0.1 * noise())
            .collect()
    })
}

/// 5,000 series of 948 months: those of the example grid, again and again, with noise.
pub fn raw_series() -> Vec<f64> {
    let mut noise = noise(3);
    saved("raw_series", || {
        grid().iter().cycle().take(5000 * 948).map(|value| value + 0.5 * noise()).collect()
    })
}

/// 50,000 x 8, of which nine in ten repeat another.
pub fn duplicates() -> Vec<f64> {
    saved("duplicates", || field(5000, 8).repeat(10))
}

/// 20,000 points spaced ever wider along a line, in two columns.
pub fn widening_line() -> Vec<f64> {
    saved("widening_line", || (0..20_000).flat_map(|i| [1.0005_f64.powi(i), 0.0]).collect())
}

/// A trend, four cycles and white noise.
pub fn long_series(len: usize) -> Vec<f64> {
    let mut noise = noise(4);
    let cycles = |t: f64| {
        [(12.0, 8.0), (6.0, 1.5), (43.0, 0.8), (131.0, 0.5)]
            .iter()
            .map(|(period, size)| size * (TAU * t / period).sin())
            .sum::<f64>()
    };
    saved(&format!("series_{len}"), || {
        (0..len).map(|t| 15.0 + 2.0 * t as f64 / len as f64 + cycles(t as f64) + noise()).collect()
    })
}

/// A million points of ten cycles and white noise, so that twenty eigentriples are all signal.
pub fn ten_cycles() -> Vec<f64> {
    let mut noise = noise(5);
    let cycles = |t: f64| {
        (1..=10).map(f64::from).map(|i| (TAU * t / (3.0 + 7.3 * i * i)).sin() / i).sum::<f64>()
    };
    saved("cycles_1000000", || (0..1_000_000).map(|t| cycles(t.into()) + noise()).collect())
}

/// The example grid's file.
pub fn grid_file() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../data/iberia_tmax_grid.nc")
}

/// A CSV of 200 MB, with an observation a row if `long` and otherwise a series a row.
pub fn table_file(long: bool) -> PathBuf {
    let name = if long { "long.csv" } else { "wide.csv" };
    let path =
        saved_path(name).unwrap_or_else(|| std::env::temp_dir().join(format!("isoclime-{name}")));
    let (values, dates) = (
        grid(),
        (0..948).map(|t| format!("{}-{:02}", 1931 + t / 12, t % 12 + 1)).collect::<Vec<_>>(),
    );
    let mut text =
        if long { "id,date,tmax\n".to_owned() } else { format!("id,{}\n", dates.join(",")) };
    for (id, series) in values.chunks(948).cycle().enumerate() {
        if long {
            text.extend(
                series
                    .iter()
                    .zip(&dates)
                    .map(|(value, date)| format!("S{id},{date}-15,{value:.1}\n")),
            );
        } else {
            text += &format!(
                "S{id}{}\n",
                series.iter().map(|value| format!(",{value:.1}")).collect::<String>()
            );
        }
        if text.len() >= 200_000_000 {
            break;
        }
    }
    std::fs::write(&path, text).expect("the folder takes files");
    path
}
