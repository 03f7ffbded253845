//! Latitudes and longitudes in tables.

use super::names::{Role, key};
use super::numbers::{self, Reading};
use super::sheet::Sheet;
use crate::error::{Result, ambiguous, content, quoted};
use crate::spelling::{is_among, split_unit};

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

/// Whether O is east, as in German, or west, as in Spanish and French; if a column shows it.
pub(super) fn meaning_of_o(sheet: &Sheet, column: usize) -> Option<bool> {
    let has = |letter: char| {
        sheet.cells(column).any(|cell| cell.ends_with(letter) || cell.starts_with(letter))
    };
    match sheet.keys[column].as_str() {
        name if is_among(name, "geolaenge laenge lange") => Some(true),
        name if is_among(name, "longitud longitudine") => Some(false),
        _ if has('W') => Some(true),
        _ => has('E').then_some(false),
    }
}

/// As `Lon (°W)` and `Lat (S)` do.
fn heading_says_minus(sheet: &Sheet, column: usize) -> bool {
    let unit = key(split_unit(&sheet.names()[column]).1);
    let side = unit.trim_start_matches("degrees").trim_start_matches("deg").trim_start_matches('º');
    is_among(side, "w west oeste s south sur")
}

/// From the text, line and column of a longitude and of a latitude; both NaN if either is missing.
pub(super) fn place_of(
    sheet: &Sheet,
    [lon, lat]: [(&str, u32, usize); 2],
    o_is_east: Option<bool>,
) -> Result<[f64; 2]> {
    let read = |(text, line, column): (&str, u32, usize),
                sides: [&str; 2],
                limit: f64,
                what: &str| {
        match (degrees(text, sides).filter(|value| value.abs() <= limit), numbers::read(text)) {
            (Some(value), _) if heading_says_minus(sheet, column) => Ok(-value.abs()),
            (Some(value), _) => Ok(value),
            (_, Reading::Missing) => Ok(f64::NAN),
            (_, Reading::Number(value, _) | Reading::Either(value, ..))
                if [-999.0, -9999.0, -99.0].contains(&value.trunc()) =>
            {
                Ok(f64::NAN)
            }
            _ => {
                let problem = format!(
                    "{} is not a {what}; write it like -8.37, 8°22'20\"W or 082220W",
                    quoted(text)
                );
                Err(content(sheet.place(line, column), problem))
            }
        }
    };
    let (text, line, column) = lon;
    if o_is_east.is_none()
        && degrees(text, ["E", "W"]).is_none()
        && degrees(text, ["", "O"]).is_some()
    {
        let problem =
            format!("the O of {} is east in German, and west in Spanish and French", quoted(text));
        return Err(ambiguous(sheet.place(line, column), problem, "write E or W"));
    }
    let sides = if o_is_east == Some(true) { ["EO", "W"] } else { ["E", "WO"] };
    let place = [read(lon, sides, 360.0, "longitude")?, read(lat, ["N", "S"], 90.0, "latitude")?];
    Ok(if place.iter().any(|value| value.is_nan()) { [f64::NAN; 2] } else { place })
}

/// The last place that the words above a header give as decimals, as in `Lat 51.761 Lon -1.262`.
pub(super) fn place_in_prose(prose: &str) -> [f64; 2] {
    let words: Vec<&str> =
        prose.split([' ', ':', '=', ';', '\t', '\n']).filter(|word| !word.is_empty()).collect();
    let after = |role: Role, limit: f64| {
        let at = words.iter().rposition(|word| role.rank(&key(word)).is_some())?;
        let number = words.get(at + 1)?.trim_end_matches(',').replace(',', ".");
        // A letter for the side would change the sign.
        let has_side = words
            .get(at + 2)
            .is_some_and(|next| is_among(&key(next), "s w o south west deg degrees"));
        number
            .parse::<f64>()
            .ok()
            .filter(|value| number.contains('.') && value.abs() <= limit && !has_side)
    };
    after(Role::Longitude, 360.0).zip(after(Role::Latitude, 90.0)).map_or([f64::NAN; 2], Into::into)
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
