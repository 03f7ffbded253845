//! Trends as CSV.

use isoclime::features::{SeriesSource, Trend, Trends};

use super::shifts::header;
use super::writer::append_rows;
use crate::error::{Result, content};

const COLUMNS: &str = "id lon lat variable years ols ols_low ols_high sen sen_low sen_high mk_z p \
    significant break_year break_size first_year last_year";

pub(crate) fn require_trends_of(source: &dyn SeriesSource, trends: &Trends) -> Result<()> {
    let refuse = |error| content("output", format!("the trends are not of this data set: {error}"));
    trends.require_source(source).map_err(refuse)
}

/// A row for each series and variable that has a trend: `id,lon,lat,variable,years`; the slopes a
/// decade `ols` and `sen`, each with its `_low` and `_high`; `mk_z,p,significant`;
/// `break_year,break_size`, which are empty without a break; and `first_year,last_year`.
///
/// ```
/// use isoclime::prelude::*;
///
/// let station = SeriesSet::new(TimeAxis::new(2001, 1, 1, 5)?, vec![1.0, 2.0, 3.0, 4.0, 5.0])?;
/// let table = isoclime_io::trends_csv(&station, &Trending::new().fit(&station)?)?;
/// assert!(String::from_utf8(table)?.ends_with(",,,2001,2005\n"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// # Errors
/// If the trends are not of this source.
pub fn trends_csv(source: &dyn SeriesSource, trends: &Trends) -> Result<Vec<u8>> {
    require_trends_of(source, trends)?;
    let with_interval = |trend: Trend| [trend.per_decade, trend.low, trend.high];
    let mut bytes = header(COLUMNS.split(' ')).finish();
    append_rows(&mut bytes, trends.all().len(), |row, csv| {
        let own = &trends.all()[row];
        csv.series(source, own.series).text(&trends.variables()[own.variable].name);
        csv.number(own.sen.years as f64);
        csv.numbers(with_interval(own.least_squares)).numbers(with_interval(own.sen));
        csv.numbers([own.z, own.p]).flag(own.significant);
        csv.numbers(own.step.map_or([f64::NAN; 2], |step| [step.year.into(), step.size]));
        csv.numbers([own.first_year, own.last_year].map(f64::from)).end_row();
    });
    Ok(bytes)
}
