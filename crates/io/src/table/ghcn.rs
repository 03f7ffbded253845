//! The files of NOAA's Global Historical Climatology Network, daily and monthly.

use std::ops::Range;

use super::cells::{Row, RowBuffer};
use super::format::Lines;
use super::numbers::REJECTED;
use crate::error::{Result, content};
use crate::spelling::is_among;

type Fields = &'static [(&'static str, Range<usize>)];

const DAILY: Fields = &[("id", 0..11), ("year", 11..15), ("month", 15..17), ("element", 17..21)];
const MONTHLY: Fields = &[("id", 0..11), ("year", 11..15), ("element", 15..19)];
const DAILY_SITES: Fields = &[("id", 0..11), ("lat", 12..20), ("lon", 21..30), ("name", 41..71)];
const MONTHLY_SITES: Fields = &[("id", 0..11), ("lat", 12..20), ("lon", 21..30), ("name", 38..68)];
/// A value has five characters, and then flags for its measurement, quality and source.
const VALUE_WIDTH: usize = 8;

/// The power of ten of the daily elements, as a number's ending, and their unit.
const DAILY_UNITS: [(&str, &str, &str); 6] = [
    ("e-1", "°C", "TMAX TMIN TAVG TOBS TAXN MDTN MDTX MNPN MXPN ADPT AWBT"),
    ("e-1", "mm", "PRCP EVAP MDEV MDPR THIC WESD WESF"),
    ("", "mm", "SNOW SNWD MDSF"),
    ("e-1", "m/s", "AWND WSF1 WSF2 WSF5 WSFG WSFI WSFM"),
    ("e-1", "hPa", "ASLP ASTP"),
    ("", "min", "TSUN"),
];

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Ghcn {
    /// `.dly`: a month a line.
    Daily,
    /// The files by station and by year: a value a line, with commas.
    DailyRows,
    /// `.dat`: a year a line.
    Monthly,
    DailySites,
    MonthlySites,
}

/// Whether a line starts like a pattern, in which `A` is a capital, `9` a digit, `x` either, and
/// `_` anything.
fn fits(line: &str, pattern: &str) -> bool {
    let fits = |(byte, wanted): (u8, u8)| match wanted {
        b'A' => byte.is_ascii_uppercase(),
        b'9' => byte.is_ascii_digit(),
        b'x' => byte.is_ascii_alphanumeric() || byte == b'-',
        b'_' => true,
        _ => byte == wanted,
    };
    line.len() >= pattern.len() && line.bytes().zip(pattern.bytes()).all(fits)
}

impl Ghcn {
    pub(super) fn of(lines: &[&str]) -> Option<Self> {
        let first = *lines.first()?;
        let is_site = |line: &&str| fits(line, "xxxxxxxxxxx ___.99__ ____.99__ ____._");
        let has_state = |line: &&str| line.as_bytes().get(40) == Some(&b' ');
        if fits(first, "xxxxxxxxxxx999999AAxx____9") {
            Some(Self::Daily)
        } else if fits(first, "xxxxxxxxxxx9999TAAA____9") {
            Some(Self::Monthly)
        } else if first.starts_with("ID,DATE,ELEMENT,DATA_VALUE,M_FLAG,Q_FLAG,")
            || (fits(first, "AAxxxxxxxxx,99999999,AAxx,") && first.split(',').count() == 8)
        {
            Some(Self::DailyRows)
        } else if lines.iter().all(is_site) {
            Some(if lines.iter().all(has_state) { Self::DailySites } else { Self::MonthlySites })
        } else {
            None
        }
    }

    pub(super) fn title(self) -> &'static str {
        match self {
            Self::Daily | Self::DailyRows => "GHCN daily",
            Self::Monthly => "GHCN monthly",
            Self::DailySites | Self::MonthlySites => "GHCN stations",
        }
    }

    /// The fields of a line, and the number of values that follow them.
    fn fields(self) -> (Fields, usize) {
        match self {
            Self::Daily => (DAILY, 31),
            Self::Monthly => (MONTHLY, 12),
            Self::DailySites => (DAILY_SITES, 0),
            Self::MonthlySites => (MONTHLY_SITES, 0),
            Self::DailyRows => (&[], 0),
        }
    }

    pub(super) fn names(self) -> Vec<String> {
        if self == Self::DailyRows {
            return ["id", "date", "element", "unit", "value"].map(String::from).to_vec();
        }
        let (fields, count) = self.fields();
        let named = fields.iter().map(|(name, _)| *name).chain((count > 0).then_some("unit"));
        named.map(String::from).chain((1..=count).map(|number| number.to_string())).collect()
    }

    fn scale_and_unit(self, element: &str) -> (&'static str, &'static str) {
        match DAILY_UNITS.iter().find(|(_, _, elements)| is_among(element, elements)) {
            _ if self == Self::Monthly => ("e-2", "°C"),
            Some(&(scale, unit, _)) => (scale, unit),
            // The temperatures of the soil, by its cover and depth.
            None if fits(element, "SN99") || fits(element, "SX99") => ("e-1", "°C"),
            None => ("", ""),
        }
    }

    pub(super) fn split(
        self,
        lines: Lines<'_>,
        mut visit: impl FnMut(Row<'_>) -> Result<()>,
    ) -> Result<()> {
        let mut buffer = RowBuffer::default();
        for (line, number) in lines.numbered().filter(|(line, _)| !line.starts_with("ID,DATE,")) {
            buffer.clear();
            let filled = if self == Self::DailyRows {
                self.split_commas(line, &mut buffer)
            } else {
                self.split_widths(line, &mut buffer)
            };
            let problem =
                || format!("the line is not as those of {} are, or is cut short", self.title());
            filled.ok_or_else(|| content(lines.place(number), problem()))?;
            visit(buffer.row(number))?;
        }
        Ok(())
    }

    fn split_commas(self, line: &str, buffer: &mut RowBuffer) -> Option<()> {
        let mut cells = line.split(',');
        let [id, date, element, value, _, quality] = std::array::from_fn(|_| cells.next());
        let (scale, unit) = self.scale_and_unit(element?);
        for cell in [id?, date?, element?, unit] {
            buffer.push(cell);
        }
        push_value(buffer, value?, scale, quality?);
        Some(())
    }

    fn split_widths(self, line: &str, buffer: &mut RowBuffer) -> Option<()> {
        let (fields, count) = self.fields();
        if count == 0 {
            for (_, span) in fields {
                buffer.push(&line.chars().take(span.end).skip(span.start).collect::<String>());
            }
            return Some(());
        }
        for (_, span) in fields {
            buffer.push(line.get(span.clone())?);
        }
        let element = fields.last()?.1.clone();
        let (scale, unit) = self.scale_and_unit(&line[element.clone()]);
        buffer.push(unit);
        for start in (element.end..).step_by(VALUE_WIDTH).take(count) {
            // Blanks at the end of a line may have been taken off.
            let quality = line.get(start + 6..start + 7).unwrap_or("");
            push_value(buffer, line.get(start..start + 5)?, scale, quality);
        }
        (line.len() <= element.end + count * VALUE_WIDTH).then_some(())
    }
}

/// Every flag of quality says that a check failed, but for `A`, which names a way of adjusting.
fn push_value(buffer: &mut RowBuffer, value: &str, scale: &str, quality: &str) {
    match (value.trim_ascii(), quality) {
        ("-9999" | "", _) => buffer.push(""),
        (value, "" | " " | "A") => buffer.push_joined(&[value, scale]),
        _ => buffer.push(REJECTED),
    }
}
