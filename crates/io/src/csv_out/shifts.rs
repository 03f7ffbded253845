//! Assignments and shifts as CSV. Zones count from 1, and no analogue is an empty cell.

use std::ops::RangeInclusive;

use isoclime::Shifts;
use isoclime::features::{Features, SeriesSource};
use isoclime::zones::{Area, Assignment};

use super::writer::{CsvWriter, append_rows};
use crate::error::{Result, content};

/// A model may have converted the source's units and steps, so only its series are compared.
pub(crate) fn require_same_places(source: &dyn SeriesSource, features: &Features) -> Result<()> {
    let refuse = |error| content("output", format!("the result is not of this data set: {error}"));
    features.require_series_of(source).map_err(refuse)
}

pub(crate) fn period_name(years: &RangeInclusive<i32>) -> String {
    format!("{}..{}", years.start(), years.end())
}

pub(super) fn header<'a>(names: impl IntoIterator<Item = &'a str>) -> CsvWriter {
    let mut csv = CsvWriter::new();
    csv.texts(names).end_row();
    csv
}

impl CsvWriter {
    fn zone(&mut self, zone: impl Into<Option<usize>>) -> &mut Self {
        self.number(zone.into().map_or(f64::NAN, |zone| zone as f64 + 1.0))
    }

    pub(super) fn flag(&mut self, flag: bool) -> &mut Self {
        self.text(if flag { "true" } else { "false" })
    }

    fn area(&mut self, area: Area) -> &mut Self {
        self.numbers([area.series as f64, area.share])
    }

    pub(super) fn series(&mut self, source: &dyn SeriesSource, series: usize) -> &mut Self {
        self.text(source.id_or_number(series)).numbers(source.place(series))
    }
}

/// A row for each usable series: `id,lon,lat,zone,nearest,distance`. `zone` is empty where the
/// climate has no analogue.
///
/// ```
/// # use isoclime::prelude::*;
/// # let month = |i: usize| (i / 720 + i % 720 / 360 * 3) as f64 + 0.3 * ((i * i) as f64).sin();
/// # let values: Vec<f64> = (0..12 * 720).map(month).collect();
/// # let stations = SeriesSet::monthly(1961, 1, &values, 12)?;
/// // Twelve `stations` at 0 to 11 degrees, which are 3 warmer from 1991.
/// let zones = Zoning::new().k(2).extractor(Extractor::new().years(1961..=1990)).fit(&stations)?;
/// let csv = isoclime_io::assignment_csv(&stations, &zones.model().assign(&stations, 1991..)?)?;
/// assert!(String::from_utf8(csv)?.contains("\n12,,,,2,"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// # Errors
/// If the assignment is not of this source.
pub fn assignment_csv(source: &dyn SeriesSource, assignment: &Assignment) -> Result<Vec<u8>> {
    let features = assignment.features();
    require_same_places(source, features)?;
    let mut bytes = header(["id", "lon", "lat", "zone", "nearest", "distance"]).finish();
    append_rows(&mut bytes, features.len(), |row, csv| {
        csv.series(source, features.series_numbers()[row]).zone(assignment.zones()[row]);
        csv.zone(assignment.nearest()[row]).number(assignment.distances()[row]).end_row();
    });
    Ok(bytes)
}

/// The tables of some shifts, each with the name of its file. A period is written `1991..2020`.
///
/// | file | a row for each | columns |
/// | --- | --- | --- |
/// | `shifts.csv` | period and series | `id,lon,lat,period,base_zone,zone,nearest,distance,beyond_noise`; with model runs, `agreement` |
/// | `transitions.csv` | period and pair of zones | `period,from,to,series,share` |
/// | `areas.csv` | zone in the base, each period and each window | `period,zone,series,share` |
/// | `centres.csv` | period and zone | `period,zone,base_lon,base_lat,lon,lat,moved_km,poleward_km,disappeared` |
/// | `emergence.csv` | series, if there is a window | `id,lon,lat,base_zone,emergence` |
///
/// ```
/// # use isoclime::prelude::*;
/// # let month = |i: usize| (i / 720 + i % 720 / 360 * 3) as f64 + 0.3 * ((i * i) as f64).sin();
/// # let values: Vec<f64> = (0..12 * 720).map(month).collect();
/// # let stations = SeriesSet::monthly(1961, 1, &values, 12)?;
/// // Twelve `stations` at 0 to 11 degrees, which are 3 warmer from 1991.
/// let shifts = Shifting::new(1961..=1990).period(1991..=2020).zoning(Zoning::new().k(2)).fit(&stations)?;
/// let (file, bytes) = isoclime_io::shifts_tables(&stations, &shifts)?.remove(1);
/// assert!(file == "transitions.csv" && String::from_utf8(bytes)?.contains("\n1991..2020,1,2,3,0.25\n"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// # Errors
/// If the shifts are not of this source.
pub fn shifts_tables(
    source: &dyn SeriesSource,
    shifts: &Shifts,
) -> Result<Vec<(&'static str, Vec<u8>)>> {
    require_same_places(source, shifts.base().features())?;
    let mut tables = vec![
        ("shifts.csv", moves(source, shifts)),
        ("transitions.csv", transitions(shifts)),
        ("areas.csv", areas(shifts)),
        ("centres.csv", centres(shifts)),
    ];
    if !shifts.emergence().is_empty() {
        tables.push(("emergence.csv", emergence(source, shifts)));
    }
    Ok(tables)
}

fn moves(source: &dyn SeriesSource, shifts: &Shifts) -> Vec<u8> {
    let has_runs = shifts.runs() > 0;
    let names = "id lon lat period base_zone zone nearest distance beyond_noise".split(' ');
    let mut bytes = header(names.chain(has_runs.then_some("agreement"))).finish();
    let base = shifts.base();
    for period in shifts.periods() {
        let name = period_name(&period.years);
        append_rows(&mut bytes, period.moves.len(), |row, csv| {
            let Some(own) = period.moves[row] else { return };
            csv.series(source, base.features().series_numbers()[row]).text(&name);
            csv.zone(base.zones()[row]).zone(own.to.zone()).zone(own.to.nearest);
            csv.number(own.to.distance).flag(own.beyond_noise);
            csv.numbers(has_runs.then_some(own.agreement)).end_row();
        });
    }
    bytes
}

fn transitions(shifts: &Shifts) -> Vec<u8> {
    let mut csv = header(["period", "from", "to", "series", "share"]);
    for period in shifts.periods() {
        for own in &period.transitions {
            csv.text(period_name(&period.years))
                .zone(own.from)
                .zone(own.to)
                .area(own.area)
                .end_row();
        }
    }
    csv.finish()
}

fn areas(shifts: &Shifts) -> Vec<u8> {
    let base = (shifts.base_years(), shifts.base_areas());
    let periods = shifts.periods().iter().map(|period| (period.years.clone(), period.areas()));
    let windows =
        shifts.windows().iter().map(|window| (window.years.clone(), window.areas.clone()));
    let mut csv = header(["period", "zone", "series", "share"]);
    let mut written = Vec::new();
    for (years, areas) in [base].into_iter().chain(periods).chain(windows) {
        if written.contains(&years) {
            continue;
        }
        for (zone, area) in areas.into_iter().enumerate() {
            let zone = (zone < shifts.model().k()).then_some(zone);
            if zone.is_some() || area.series > 0 {
                csv.text(period_name(&years)).zone(zone).area(area).end_row();
            }
        }
        written.push(years);
    }
    csv.finish()
}

fn centres(shifts: &Shifts) -> Vec<u8> {
    let mut csv =
        header("period zone base_lon base_lat lon lat moved_km poleward_km disappeared".split(' '));
    for period in shifts.periods() {
        for (zone, own) in period.zones.iter().enumerate() {
            csv.text(period_name(&period.years)).zone(zone);
            csv.numbers(own.centers.unwrap_or([[f64::NAN; 2]; 2]).concat());
            csv.numbers([own.kilometres(), own.poleward_km].map(|km| km.unwrap_or(f64::NAN)));
            csv.flag(own.has_disappeared()).end_row();
        }
    }
    csv.finish()
}

fn emergence(source: &dyn SeriesSource, shifts: &Shifts) -> Vec<u8> {
    let base = shifts.base();
    let mut bytes = header(["id", "lon", "lat", "base_zone", "emergence"]).finish();
    append_rows(&mut bytes, shifts.emergence().len(), |row, csv| {
        csv.series(source, base.features().series_numbers()[row]).zone(base.zones()[row]);
        csv.number(shifts.emergence()[row].map_or(f64::NAN, f64::from)).end_row();
    });
    bytes
}
