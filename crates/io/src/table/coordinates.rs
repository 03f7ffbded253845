//! Latitudes and longitudes in tables.

use std::collections::HashMap;
use std::path::Path;

use isoclime::features::Sites;

use super::cells::Row;
use super::layouts::id_column;
use super::names::Role;
use super::sheet::Sheet;
use crate::dataset::Dataset;
use crate::error::{Result, content, listing, quoted};
use crate::reader::Reader;

/// Decimal degrees, `43°18'25"N`, or `431825N`. `sides` are the letters for plus and minus.
fn degrees(text: &str, sides: [&str; 2]) -> Option<f64> {
    let text = text.to_uppercase().replace(',', ".").replace('−', "-");
    let is_side = |c: char| sides.concat().contains(c);
    let (has_side, unsigned) =
        (text.starts_with(is_side) || text.ends_with(is_side), text.trim_matches(is_side).trim());
    let negative =
        unsigned.starts_with('-') || (has_side && text.contains(|c| sides[1].contains(c)));
    let unsigned = unsigned.trim_start_matches(['-', '+']);
    let whole = unsigned.find('.').unwrap_or(unsigned.len());
    let fields: Vec<&str> = if has_side
        && (5..=7).contains(&whole)
        && unsigned.bytes().all(|byte| byte.is_ascii_digit() || byte == b'.')
    {
        vec![&unsigned[..whole - 4], &unsigned[whole - 4..whole - 2], &unsigned[whole - 2..]]
    } else {
        unsigned
            .split(['°', 'º', '\'', '"', '′', '″', '’', '”', ':', ' '])
            .filter(|field| !field.is_empty())
            .collect()
    };
    let part = |(i, field): (usize, &&str)| {
        Some(
            field
                .parse::<f64>()
                .ok()
                .filter(|value| value.is_finite() && (i == 0 || *value < 60.0))?
                / [1.0, 60.0, 3600.0].get(i)?,
        )
    };
    let value: f64 =
        fields.iter().enumerate().map(part).sum::<Option<f64>>().filter(|_| !fields.is_empty())?;
    Some(if negative { -value } else { value })
}

/// Longitude and latitude from two columns; both NaN if either is missing.
pub(super) fn place_of(sheet: &Sheet, row: Row<'_>, [lon, lat]: [usize; 2]) -> Result<[f64; 2]> {
    let read = |column: usize, sides: [&str; 2], limit: f64, what: &str| match degrees(
        row.get(column),
        sides,
    ) {
        Some(value) if value.abs() <= limit => Ok(value),
        _ if sheet.number(row, column).is_ok_and(|value| {
            value.is_nan() || [-999.0, -9999.0, -99.0].contains(&value.trunc())
        }) =>
        {
            Ok(f64::NAN)
        }
        _ => Err(content(
            sheet.place(row.line, column),
            format!(
                "{} is not a {what}; write it like -8.37, 8°22'20\"W or 082220W",
                quoted(row.get(column))
            ),
        )),
    };
    let place =
        [read(lon, ["E", "WO"], 360.0, "longitude")?, read(lat, ["N", "S"], 90.0, "latitude")?];
    Ok(if place.iter().any(|value| value.is_nan()) { [f64::NAN; 2] } else { place })
}

/// Gives the series their places, and names where they have none, from a table of sites.
pub(crate) fn attach_sites(reader: &Reader, path: &Path, data: &mut Dataset) -> Result<()> {
    let reader = Reader { sheet: None, ..reader.clone() };
    let sheet = Sheet::open(&reader, path)?;
    if data.grid.is_some() {
        return Err(content(
            &sheet.file,
            "a grid has its own coordinates, so --sites does not apply",
        ));
    }
    let id = id_column(&reader, &sheet).unwrap_or(sheet.role(Role::Id)).unwrap_or(0);
    let Some((lon, lat)) = sheet.role(Role::Longitude).zip(sheet.role(Role::Latitude)) else {
        return Err(content(
            &sheet.file,
            format!(
                "columns called lon and lat are needed, and there are {}",
                listing(&sheet.header)
            ),
        ));
    };
    // A spreadsheet may have dropped the leading zeros of one file's ids.
    let loose = |id: &str| id.trim_start_matches('0').to_lowercase();
    let mut rows: HashMap<String, Vec<Row<'_>>> = HashMap::new();
    sheet.cells.rows().for_each(|row| rows.entry(loose(row.get(id))).or_default().push(row));

    let (mut places, mut unplaced) =
        ((0..data.count).map(|series| data.place(series)).collect::<Vec<_>>(), Vec::new());
    data.names.resize(data.count, String::new());
    for (series, place) in places.iter_mut().enumerate() {
        let own = data.id(series).into_owned();
        let mut found = rows.get(&loose(&own)).cloned().unwrap_or_default();
        if found.iter().any(|row| row.get(id) == own) {
            found.retain(|row| row.get(id) == own);
        }
        if let Some(other) = found
            .iter()
            .find(|row| [lon, lat].iter().any(|&column| row.get(column) != found[0].get(column)))
        {
            return Err(content(
                sheet.place(other.line, id),
                format!("{own} has another place on line {}; remove one", found[0].line),
            ));
        }
        if let Some(&row) = found.first() {
            *place = place_of(&sheet, row, [lon, lat])?;
            if let Some(name) =
                sheet.role(Role::Name).filter(|&name| name != id && data.names[series].is_empty())
            {
                data.names[series] = row.get(name).to_owned();
            }
        }
        unplaced.extend(place[0].is_nan().then_some(own));
    }
    if unplaced.len() == data.count {
        return Err(content(
            &sheet.file,
            format!(
                "column {} has none of the series' ids, such as {}",
                sheet.header[id], unplaced[0]
            ),
        ));
    }
    data.notes.extend((!unplaced.is_empty()).then(|| {
        format!(
            "{} gives no place for {} series: {}",
            sheet.file,
            unplaced.len(),
            listing(&unplaced)
        )
    }));
    data.sites = Some(Sites::stations(places).map_err(|error| content(&sheet.file, error))?);
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::degrees;

    #[test]
    fn every_style_of_angle() {
        for text in [
            "-8.375",
            "−8,375",
            "8.375W",
            "W 8.375",
            "082230W",
            "0082230w",
            "8°22'30\"W",
            "8º 22.5' O",
            "-8:22:30",
        ] {
            assert!((degrees(text, ["E", "WO"]).unwrap() + 8.375).abs() < 1e-12, "{text}");
        }
        assert_eq!(
            ["", "W", "8.3N", "8°61'", "1 2 3 4", "inf"].map(|text| degrees(text, ["E", "WO"])),
            [None; 6]
        );
    }
}
