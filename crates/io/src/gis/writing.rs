//! Zones as GeoJSON: an outline for each zone of a grid, and a point for each station.

use std::collections::BTreeMap;

use geojson::{Feature, FeatureCollection, GeometryValue, JsonObject, JsonValue};
use isoclime::features::sphere::eastward;
use isoclime::features::{Features, SeriesSource};
use isoclime::zones::Assignment;
use isoclime::{Shifts, Zones};
use rayon::prelude::*;
use serde_json::json;

use super::outline::dissolved;
use crate::csv_out::{class_heading, period_name, require_same_places, require_same_series};
use crate::error::Result;

/// A series with its zone, which is `None` if it has no analogue.
type Labelled = (usize, Option<usize>);

fn feature(geometry: GeometryValue, properties: impl IntoIterator<Item = JsonValue>) -> Feature {
    let mut merged = JsonObject::new();
    for part in properties {
        if let JsonValue::Object(fields) = part {
            merged.extend(fields);
        }
    }
    Feature { properties: Some(merged), ..Feature::from(geometry) }
}

/// Each feature has its `zone`, and for a grid the properties `of_zone`, or for a station its id
/// and name and the properties `of_station`, which gets its series and zone.
fn features_of(
    source: &dyn SeriesSource,
    labelled: impl Iterator<Item = Labelled>,
    of_zone: impl Fn(Option<usize>) -> JsonValue + Sync,
    of_station: impl Fn(Labelled) -> JsonValue,
) -> Vec<Feature> {
    let Some(sites) = source.sites() else { return Vec::new() };
    let placed =
        labelled.filter(|&(series, _)| source.place(series).iter().all(|own| own.is_finite()));
    let number = |zone: Option<usize>| json!({ "zone": zone.map(|zone| zone + 1) });
    if sites.shape().is_none() {
        let point = |(series, zone): Labelled| {
            let [lon, lat] = source.place(series);
            let lon = if lon.abs() <= 180.0 { lon } else { eastward(0.0, lon) };
            let station =
                json!({ "id": source.id_or_number(series), "station": source.name(series) });
            feature(
                (&geo::Point::new(lon, lat)).into(),
                [station, number(zone), of_station((series, zone))],
            )
        };
        return placed.map(point).collect();
    }
    let mut members: BTreeMap<usize, Vec<usize>> = BTreeMap::new();
    for (series, zone) in placed {
        members.entry(zone.unwrap_or(usize::MAX)).or_default().push(series);
    }
    let outline = |(zone, cells): (usize, Vec<usize>)| {
        let zone = (zone < usize::MAX).then_some(zone);
        let properties = [number(zone), json!({ "series": cells.len() }), of_zone(zone)];
        feature((&dissolved(sites, &cells)).into(), properties)
    };
    members.into_par_iter().map(outline).collect()
}

fn collection(features: Vec<Feature>) -> Option<Vec<u8>> {
    (!features.is_empty())
        .then(|| format!("{}\n", FeatureCollection::from_iter(features)).into_bytes())
}

/// The bytes of a GeoJSON file, or `None` if no series has coordinates.
///
/// A grid gives one dissolved outline for each zone, cut at the date line, with its `zone`, counted
/// from 1, its number of `series`, [`name`](Zones::names), `share`, `mean`, `trend_per_decade` and
/// main classes. Stations give points, with their `id`, `station` name, `zone`, its `name`, and
/// their own classes.
///
/// ```
/// # use isoclime::prelude::*;
/// # let month = |i: usize| [0.0, 1.0, 8.0, 9.0][i / 120] + ((i * i) as f64).sin();
/// # let values: Vec<f64> = (0..4 * 120).map(month).collect();
/// let sites = Sites::grid(&[40.0, 41.0], &[-4.0, -3.0])?;
/// let grid = SeriesSet::monthly(2001, 1, &values, 4)?.with_sites(sites)?;
/// let bytes = isoclime_io::zones_geojson(&grid, &Zoning::new().k(2).fit(&grid)?)?.unwrap();
/// assert_eq!(String::from_utf8(bytes)?.matches("MultiPolygon").count(), 2);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// # Errors
/// If the zones are not of this source.
pub fn zones_geojson(source: &dyn SeriesSource, zones: &Zones) -> Result<Option<Vec<u8>>> {
    require_same_series(source, zones.features())?;
    let names = zones.names();
    let tables = zones.cross_tables();
    let of_zone = |number: Option<usize>| {
        let Some((number, zone)) = number.and_then(|number| Some((number, zones.get(number)?)))
        else {
            return JsonValue::Null;
        };
        let mut fields = json!({
            "name": names[number],
            "share": zone.share(),
            "mean": zone.profile().mean(),
            "trend_per_decade": zone.trend_per_decade(),
        });
        for table in &tables {
            fields[class_heading(table.classification)] =
                json!(table.main_classes(number).first().map(|own| own.0));
        }
        fields
    };
    let of_station = |(series, zone): Labelled| {
        let mut fields = json!({ "name": zone.map(|zone| &names[zone]) });
        for own in zones.classifications() {
            fields[class_heading(own)] = json!(own.class_of(series));
        }
        fields
    };
    let labelled =
        zones.labels_with_placed().into_iter().enumerate().filter(|(_, zone)| zone.is_some());
    Ok(collection(features_of(source, labelled, of_zone, of_station)))
}

fn by_row<'a>(
    features: &'a Features,
    zones: &'a [Option<usize>],
) -> impl Iterator<Item = Labelled> + 'a {
    features.series_numbers().iter().copied().zip(zones.iter().copied())
}

/// As [`zones_geojson`], with no more than the `zone`, which is null where there is no analogue.
///
/// ```
/// # use isoclime::prelude::*;
/// # let month = |i: usize| [0.0, 1.0, 8.0, 9.0][i / 120] + ((i * i) as f64).sin();
/// # let values: Vec<f64> = (0..4 * 120).map(month).collect();
/// # let grid = SeriesSet::monthly(2001, 1, &values, 4)?.with_sites(Sites::grid(&[40.0, 41.0], &[-4.0, -3.0])?)?;
/// let assigned = Zoning::new().k(2).fit(&grid)?.model().assign(&grid, 2005..)?;
/// assert!(isoclime_io::assignment_geojson(&grid, &assigned)?.is_some());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// # Errors
/// If the assignment is not of this source.
pub fn assignment_geojson(
    source: &dyn SeriesSource,
    assignment: &Assignment,
) -> Result<Option<Vec<u8>>> {
    require_same_places(source, assignment.features())?;
    let labelled = by_row(assignment.features(), assignment.zones());
    Ok(collection(features_of(source, labelled, |_| JsonValue::Null, |_| JsonValue::Null)))
}

/// As [`assignment_geojson`], for the base and each later `period`.
///
/// ```
/// # use isoclime::prelude::*;
/// # let month = |i: usize| [0.0, 1.0, 8.0, 9.0][i / 120] + ((i * i) as f64).sin();
/// # let values: Vec<f64> = (0..4 * 120).map(month).collect();
/// # let grid = SeriesSet::monthly(2001, 1, &values, 4)?.with_sites(Sites::grid(&[40.0, 41.0], &[-4.0, -3.0])?)?;
/// let shifts = Shifting::new(2001..=2005).period(2006..=2010).zoning(Zoning::new().k(2)).fit(&grid)?;
/// let text = String::from_utf8(isoclime_io::shifts_geojson(&grid, &shifts)?.unwrap())?;
/// assert_eq!(text.matches("2006..2010").count(), 2);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// # Errors
/// If the shifts are not of this source.
pub fn shifts_geojson(source: &dyn SeriesSource, shifts: &Shifts) -> Result<Option<Vec<u8>>> {
    let base = shifts.base();
    require_same_places(source, base.features())?;
    let in_period = |years, labelled: &mut dyn Iterator<Item = Labelled>| {
        let period = json!({ "period": period_name(&years) });
        features_of(source, labelled, |_| period.clone(), |_| period.clone())
    };
    let mut features = in_period(shifts.base_years(), &mut by_row(base.features(), base.zones()));
    for period in shifts.periods() {
        let moves = base.features().series_numbers().iter().zip(&period.moves);
        let mut labelled =
            moves.filter_map(|(&series, own)| Some((series, own.as_ref()?.to.zone())));
        features.extend(in_period(period.years.clone(), &mut labelled));
    }
    Ok(collection(features))
}
