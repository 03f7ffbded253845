//! The cells of one file as numbers, by its decimal mark and the user's marks.

use super::cells::{Cells, Row};
use super::format::Format;
use super::names::Role;
use super::numbers::{self, DecimalMark, FLAGS, Reading};
use super::sheet::Sheet;
use crate::error::{IoError, Result, ambiguous, content, quoted};
use crate::reader::Reader;

/// About this many cells show the decimal mark.
const SAMPLE_CELLS: usize = 20_000;

pub(super) struct Values {
    shows_point: bool,
    shows_comma: bool,
    /// The user's marks, each with what it stands for.
    texts: Vec<(String, f64)>,
    numbers: Vec<(f64, f64)>,
}

/// What was not plain among the values.
#[derive(Default, Clone)]
pub(super) struct Tally {
    traces: usize,
    flagged: usize,
    rejected: usize,
    /// The line and column of a number such as 1.234, read before any other showed the mark.
    assumed_point: Option<(u32, usize)>,
    saw_comma: bool,
}

impl Values {
    pub(super) fn new(reader: &Reader, format: &Format, keys: &[String], sample: &Cells) -> Self {
        let is_workbook = matches!(format, Format::Workbook);
        let mut shown =
            Vec::from_iter(reader.decimal.or(is_workbook.then_some(DecimalMark::Point)));
        if shown.is_empty() {
            let is_quantity = |&column: &usize| {
                [Role::Id, Role::Name, Role::Date]
                    .iter()
                    .all(|role| role.rank(&keys[column]).is_none())
            };
            let columns: Vec<usize> = (0..keys.len()).filter(is_quantity).collect();
            let rows = sample.rows().step_by(sample.len() * keys.len() / SAMPLE_CELLS + 1);
            shown.extend(rows.flat_map(|row| {
                columns.iter().filter_map(move |&column| numbers::evidence(row.get(column)))
            }));
        }
        let marks = reader.missing.iter().map(|mark| (mark.clone(), f64::NAN));
        let texts: Vec<(String, f64)> =
            marks.chain(reader.traces.iter().map(|mark| (mark.clone(), 0.0))).collect();
        let as_number = |(mark, meaning): &(String, f64)| {
            Some((mark.replace(',', ".").parse().ok()?, *meaning))
        };
        Self {
            shows_point: shown.contains(&DecimalMark::Point),
            shows_comma: shown.contains(&DecimalMark::Comma),
            numbers: texts.iter().filter_map(as_number).collect(),
            texts,
        }
    }

    pub(super) fn is_mark(&self, cell: &str) -> bool {
        self.texts.iter().any(|(mark, _)| mark.eq_ignore_ascii_case(cell))
    }

    /// Replaces the numbers that the user called marks.
    pub(super) fn replace_marks(&self, values: &mut [f64]) {
        for &(mark, meaning) in &self.numbers {
            for value in &mut *values {
                *value = if *value == mark { meaning } else { *value };
            }
        }
    }
}

impl Sheet {
    /// A cell as a number, or NaN if it is empty or says that it is missing.
    #[inline(always)]
    pub(super) fn number(&self, row: Row<'_>, column: usize, tally: &mut Tally) -> Result<f64> {
        let Values { shows_point, shows_comma, .. } = self.values;
        let mark = if shows_comma && !shows_point { b',' } else { b'.' };
        match numbers::read_plain(row.bytes(column), mark, shows_point != shows_comma) {
            Some(value) => Ok(value),
            None => self.unusual_number(row, column, tally),
        }
    }

    #[inline(never)]
    fn unusual_number(&self, row: Row<'_>, column: usize, tally: &mut Tally) -> Result<f64> {
        let cell = row.get(column);
        if let Some((_, meaning)) =
            self.values.texts.iter().find(|(mark, _)| mark.eq_ignore_ascii_case(cell))
        {
            return Ok(*meaning);
        }
        let reading = numbers::read(cell);
        tally.flagged += usize::from(cell.ends_with(FLAGS) && reading != Reading::Missing);
        let place = || self.place(row.line, column);
        match reading {
            Reading::Number(value, mark) => {
                tally.saw_comma |= mark == Some(DecimalMark::Comma);
                Ok(value)
            }
            Reading::Missing => Ok(f64::NAN),
            Reading::Either(decimal, grouped, mark) => {
                match (mark, self.values.shows_point, self.values.shows_comma) {
                    (DecimalMark::Point, false, false) => {
                        tally.assumed_point.get_or_insert((row.line, column));
                        Ok(decimal)
                    }
                    (DecimalMark::Point, true, false) | (DecimalMark::Comma, false, true) => {
                        Ok(decimal)
                    }
                    (DecimalMark::Point, false, true) | (DecimalMark::Comma, true, false) => {
                        Ok(grouped)
                    }
                    _ => {
                        Err(unsure_mark(place(), format!("{cell} could be {decimal} or {grouped}")))
                    }
                }
            }
            Reading::Trace => {
                tally.traces += 1;
                Ok(0.0)
            }
            Reading::Rejected => {
                tally.rejected += 1;
                Ok(f64::NAN)
            }
            Reading::Text if cell.parse::<f64>().is_ok() => Err(content(
                place(),
                format!("the value {cell} is infinite; leave a missing value empty"),
            )),
            Reading::Text => Err(ambiguous(
                place(),
                format!("{} is not a number", quoted(cell)),
                "correct it, or if it marks a missing value say so with --missing",
            )),
        }
    }

    /// The head of a file may show no decimal mark, and the rest a comma.
    pub(super) fn require_one_mark(&self, tally: &Tally) -> Result<()> {
        match tally.assumed_point.filter(|_| tally.saw_comma) {
            Some((line, column)) => {
                let problem =
                    "this point may divide thousands, since other numbers have a decimal comma";
                Err(unsure_mark(self.place(line, column), problem.to_owned()))
            }
            None => Ok(()),
        }
    }
}

fn unsure_mark(place: String, problem: String) -> IoError {
    ambiguous(place, problem, "say which with --decimal point or --decimal comma")
}

impl Tally {
    pub(super) fn merge(self, other: Self) -> Self {
        Self {
            traces: self.traces + other.traces,
            flagged: self.flagged + other.flagged,
            rejected: self.rejected + other.rejected,
            assumed_point: self.assumed_point.into_iter().chain(other.assumed_point).min(),
            saw_comma: self.saw_comma || other.saw_comma,
        }
    }

    pub(super) fn notes(&self) -> impl Iterator<Item = String> + use<> {
        let counts = [
            (self.traces, "marks for a trace of rain were read as 0"),
            (self.flagged, "values carry a flag such as * or #, and were kept"),
            (
                self.rejected,
                "values failed the agency's checks of quality, and were read as missing",
            ),
        ];
        counts
            .into_iter()
            .filter(|&(count, _)| count > 0)
            .map(|(count, what)| format!("{count} {what}"))
    }
}
