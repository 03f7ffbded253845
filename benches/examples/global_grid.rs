//! Writes a compressed global grid of 948 months, one month a chunk, as archives store them.
//!
//! `cargo run --release --example global_grid -- FILE ROWS COLUMNS`; a quarter degree is 721 1440.
//! The writer holds the whole file in memory: 8 GB at that size.

use std::error::Error;
use std::f64::consts::TAU;
use std::io::BufWriter;

use netcdf_writer::{NcAttrValue, NcFileBuilder, NcWriteFormat, NcWriteOptions};
use rand::{RngExt, SeedableRng, rngs::ChaCha8Rng};
use rand_distr::StandardNormal;
use rayon::prelude::*;

const MONTHS: usize = 948;

/// A place's level, annual swing, half-year swing and trend per month, with made-up continents.
fn climate(lon: f64, lat: f64) -> [f64; 4] {
    let (x, y) = (lon.to_radians(), lat.to_radians());
    let land = (3.0 * ((2.0 * x).sin() * (3.0 * y).cos() + 0.5 * (5.0 * x + 4.0 * y).sin()))
        .tanh()
        .midpoint(1.0);
    let relief = land * (11.0 * x).sin().abs() * (13.0 * y).cos().abs();
    [
        300.0 - 45.0 * y.sin().powi(2) - 9.0 * relief,
        (4.0 + 16.0 * land) * y.sin(),
        0.3 + land * y.cos(),
        (1.0 + land + 2.0 * y.sin().powi(4)) / 1200.0,
    ]
}

fn main() -> Result<(), Box<dyn Error>> {
    let [_, path, rows, columns] = &std::env::args().collect::<Vec<_>>()[..] else {
        return Err("give FILE ROWS COLUMNS".into());
    };
    let (rows, columns): (u32, u32) = (rows.parse()?, columns.parse()?);
    let latitudes: Vec<f64> =
        (0..rows).map(|row| 90.0 - 180.0 * f64::from(row) / f64::from(rows - 1)).collect();
    let longitudes: Vec<f64> =
        (0..columns).map(|column| 360.0 * f64::from(column) / f64::from(columns)).collect();
    let climates: Vec<[f64; 4]> = latitudes
        .iter()
        .flat_map(|&lat| longitudes.iter().map(move |&lon| climate(lon, lat)))
        .collect();
    let mut values = vec![0.0_f32; MONTHS * climates.len()];
    values.par_chunks_mut(climates.len()).enumerate().for_each(|(t, map)| {
        let (mut random, angle) = (ChaCha8Rng::seed_from_u64(t as u64), TAU * t as f64 / 12.0);
        let (annual, half_year, mut weather) = (angle.cos(), (2.0 * angle).sin(), 0.0);
        for (value, [level, swing, second, trend]) in map.iter_mut().zip(&climates) {
            weather = 0.95 * weather + 0.31 * random.sample::<f64, _>(StandardNormal);
            *value = ((level - swing * annual + second * half_year + trend * t as f64 + weather)
                * 128.0)
                .round() as f32
                / 128.0;
        }
    });

    let (mut file, mut dimensions) = (NcFileBuilder::new(), Vec::new());
    let months: Vec<f64> = (0..MONTHS).map(|month| month as f64).collect();
    for (name, units, coordinates) in [
        ("time", "months since 1931-01-01", months),
        ("lat", "degrees_north", latitudes),
        ("lon", "degrees_east", longitudes),
    ] {
        dimensions.push(file.add_dimension(name, coordinates.len() as u64)?);
        let variable = file.add_variable::<f64>(name, &dimensions[dimensions.len() - 1..])?;
        file.add_variable_attribute(variable, "units", NcAttrValue::Chars(units.into()))?;
        file.write_variable(variable, &coordinates)?;
    }
    let tas = file.add_variable::<f32>("tas", &dimensions)?;
    file.add_variable_attribute(tas, "units", NcAttrValue::Chars("K".into()))?;
    file.set_variable_chunking(tas, vec![1, rows.into(), columns.into()])?;
    file.set_variable_shuffle(tas, true)?;
    file.set_variable_deflate(tas, Some(1), true)?;
    file.write_variable(tas, &{ values })?;
    file.write(
        BufWriter::new(std::fs::File::create(path)?),
        NcWriteOptions { format: NcWriteFormat::Nc4 },
    )?;
    Ok(())
}
