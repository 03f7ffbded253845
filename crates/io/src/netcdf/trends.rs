//! Trends on the input's grid.

use isoclime::features::{SeriesTrend, Trends};

use super::grid_file::{chars, write_maps};
use crate::csv_out::require_trends_of;
use crate::dataset::{Dataset, by_variable};
use crate::error::Result;

/// A map's name, what it means, and its value.
type Layer = (&'static str, &'static str, fn(&SeriesTrend) -> f64);

const SLOPES: [Layer; 6] = [
    ("ols", "least-squares slope", |own| own.least_squares.per_decade),
    ("ols_low", "lower 95% bound of the least-squares slope", |own| own.least_squares.low),
    ("ols_high", "upper 95% bound of the least-squares slope", |own| own.least_squares.high),
    ("sen", "Sen's slope", |own| own.sen.per_decade),
    ("sen_low", "lower 95% bound of Sen's slope", |own| own.sen.low),
    ("sen_high", "upper 95% bound of Sen's slope", |own| own.sen.high),
];
const TESTS: [Layer; 2] = [
    ("mk_z", "Mann-Kendall statistic", |own| own.z),
    ("p", "p of the Mann-Kendall test, allowing for persistence,", |own| own.p),
];

/// As [`zones_netcdf`](crate::zones_netcdf), with a map for each column of
/// [`trends_csv`](crate::trends_csv) from `years` to `significant`. With several variables, each
/// name has the prefix `VAR_`.
///
/// # Errors
/// If the trends are not of this data set.
pub fn trends_netcdf(data: &Dataset, trends: &Trends) -> Result<Option<Vec<u8>>> {
    require_trends_of(data, trends)?;
    write_maps(data, "NetCDF output", &format!("Trends, {}", trends.axis()), |file| {
        for (number, variable) in trends.variables().iter().enumerate() {
            let name = |layer: &str| by_variable(trends.variables(), &[layer]).swap_remove(number);
            let cells = trends.by_series(number);
            let a_decade = match variable.unit.as_str() {
                "" => String::new(),
                unit => format!("({unit})/(10 year)"),
            };
            for (layers, unit) in [(&SLOPES[..], a_decade.as_str()), (&TESTS[..], "1")] {
                for (layer, meaning, value) in layers {
                    let meaning = format!("{meaning} of {}", variable.name);
                    file.add_numbers(
                        &name(layer),
                        cells.iter().map(|own| own.map(value)),
                        &meaning,
                        unit,
                    )?;
                }
            }
            let rate = trends.false_discovery_rate();
            file.add_classes(
                &name("significant"),
                cells.iter().map(|own| own.map(|own| own.significant.into())),
                &format!("whether the trend is significant at a false discovery rate of {rate}"),
                0,
                &["false", "true"].map(String::from),
            )?;
            let years = cells.iter().map(|own| own.map(|own| own.sen.years as i32));
            let meaning = vec![("long_name", chars("number of complete years"))];
            file.add_whole_numbers(&name("years"), years, meaning)?;
        }
        Ok(())
    })
}
