//! One file as a header and rows, with its cells read as numbers and dates.

use std::path::Path;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering};

use rayon::prelude::*;

use super::cells::{Cells, Row};
use super::dates::{self, Date, DateOrder};
use super::header::{Kind, column_kind, take_header};
use super::names::{Role, has_role, key};
use super::numbers::{self, DecimalMark, Reading};
use super::splitting::{Format, load};
use crate::calendar::Moment;
use crate::error::{IoError, Result, ambiguous, content, listing, quoted};
use crate::reader::Reader;

pub(super) struct Sheet {
    pub(super) file: String,
    /// The file's name without its extensions.
    pub(super) stem: String,
    pub(super) header: Vec<String>,
    pub(super) keys: Vec<String>,
    pub(super) cells: Cells,
    pub(super) notes: Vec<String>,
    pub(super) format: Format,
    /// Whether the numbers show a decimal point and a decimal comma, once that has been asked.
    marks: OnceLock<[bool; 2]>,
    /// The user's marks for missing values, as text and as numbers.
    missing: (Vec<String>, Vec<f64>),
    date_order: Option<DateOrder>,
    pub(super) traces: AtomicUsize,
}

/// The first error in order, so that the message does not depend on the threads.
pub(super) fn in_order<T: Send>(
    results: impl IndexedParallelIterator<Item = Result<T>> + Clone,
) -> Result<Vec<T>> {
    results
        .clone()
        .collect::<Result<_>>()
        .map_err(|any| results.find_map_first(Result::err).unwrap_or(any))
}

/// As [`in_order`] for many small values, which go straight to their places.
fn fill_in_order<T: Send + Clone>(
    count: usize,
    blank: T,
    read: impl Fn(usize) -> Result<T> + Sync,
) -> Result<Vec<T>> {
    let mut values = vec![blank; count];
    let failure = values
        .par_iter_mut()
        .enumerate()
        .with_min_len(4096)
        .find_map_first(|(i, value)| read(i).map(|read| *value = read).err());
    failure.map_or(Ok(values), Err)
}

impl Sheet {
    pub(super) fn open(reader: &Reader, path: &Path) -> Result<Self> {
        let (file, (mut cells, format)) = (path.display().to_string(), load(reader, path)?);
        let (header, notes) = take_header(&mut cells, format, &file)?;
        let mut stem = Path::new(path.file_name().unwrap_or_default());
        while stem.extension().is_some_and(|extension| {
            extension.len() <= 4
                && !extension.to_string_lossy().starts_with(|c: char| c.is_ascii_digit())
        }) {
            stem = Path::new(stem.file_stem().unwrap_or_default());
        }
        let stated = reader.decimal.or((format == Format::Workbook).then_some(DecimalMark::Point));
        let marks = stated
            .map(|mark| [mark == DecimalMark::Point, mark == DecimalMark::Comma])
            .map(OnceLock::from)
            .unwrap_or_default();
        let missing = (reader.missing.clone(), reader.missing_numbers());
        let (stem, keys) =
            (stem.display().to_string(), header.iter().map(|name| key(name)).collect());
        Ok(Self {
            file,
            stem,
            header,
            keys,
            cells,
            notes,
            format,
            marks,
            missing,
            date_order: reader.date_order,
            traces: AtomicUsize::new(0),
        })
    }

    pub(super) fn place(&self, line: u32, column: usize) -> String {
        match self.header.get(column).filter(|name| !name.is_empty()) {
            Some(name) => format!("{}, line {line}, column {name}", self.file),
            None => format!("{}, line {line}, column {}", self.file, column + 1),
        }
    }

    pub(super) fn kind(&self, column: usize) -> Kind {
        column_kind(self.cells.rows(), column)
    }

    /// The column that best has a role.
    pub(super) fn role(&self, role: Role) -> Option<usize> {
        self.keys
            .iter()
            .enumerate()
            .filter_map(|(column, key)| Some((role.rank(key)?, column)))
            .min()
            .map(|(_, column)| column)
    }

    /// The columns of numbers that are no ids, dates or coordinates.
    pub(super) fn measurements(&self) -> Vec<usize> {
        let is_measured = |&column: &usize| {
            !self.header[column].is_empty()
                && !has_role(&self.keys[column])
                && self.kind(column) == Kind::Number
        };
        (0..self.header.len()).filter(is_measured).collect()
    }

    /// The column with a name: spelt exactly so, or else but for case, accents and punctuation.
    pub(super) fn find(&self, name: &str) -> Result<Option<usize>> {
        let (columns, key) = (0..self.header.len(), key(name));
        let mut found: Vec<usize> =
            columns.clone().filter(|&column| self.header[column] == name).collect();
        if found.is_empty() {
            found.extend(columns.filter(|&column| self.keys[column] == key && !key.is_empty()));
        }
        match found[..] {
            [a, b, ..] => Err(ambiguous(
                &self.file,
                format!("columns {} and {} are both called {name}", a + 1, b + 1),
                "rename one",
            )),
            _ => Ok(found.pop()),
        }
    }

    pub(super) fn column(&self, name: &str) -> Result<usize> {
        let known = || listing(self.header.iter().filter(|name| !name.is_empty()));
        self.find(name)?.ok_or_else(|| {
            content(&self.file, format!("there is no column {name}; the columns are {}", known()))
        })
    }

    /// A cell as a number, or NaN if it is empty or says that it is missing.
    #[inline(always)]
    pub(super) fn number(&self, row: Row<'_>, column: usize) -> Result<f64> {
        match numbers::read(row.get(column)) {
            Reading::Number(value, _) => {
                Ok(if self.missing.1.contains(&value) { f64::NAN } else { value })
            }
            Reading::Missing => Ok(f64::NAN),
            unusual => self.unusual_number(unusual, row, column),
        }
    }

    #[inline(never)]
    fn unusual_number(&self, reading: Reading, row: Row<'_>, column: usize) -> Result<f64> {
        let (cell, place) = (row.get(column), || self.place(row.line, column));
        match reading {
            _ if self.missing.0.iter().any(|mark| mark.eq_ignore_ascii_case(cell)) => Ok(f64::NAN),
            Reading::Either(decimal, grouped, mark) => {
                match (mark, self.marks.get_or_init(|| self.decimal_marks())) {
                    (DecimalMark::Point, [_, false]) | (DecimalMark::Comma, [false, true]) => {
                        Ok(decimal)
                    }
                    (DecimalMark::Point, [false, true]) | (DecimalMark::Comma, [true, false]) => {
                        Ok(grouped)
                    }
                    _ => Err(ambiguous(
                        place(),
                        format!("{cell} could be {decimal} or {grouped}"),
                        "say which with --decimal point or --decimal comma",
                    )),
                }
            }
            Reading::Trace => {
                self.traces.fetch_add(1, Ordering::Relaxed);
                Ok(0.0)
            }
            _ if cell.parse::<f64>().is_ok() => Err(content(
                place(),
                format!("the value {cell} is infinite; leave a missing value empty"),
            )),
            _ => Err(ambiguous(
                place(),
                format!("{} is not a number", quoted(cell)),
                "correct it, or if it marks a missing value say so with --missing",
            )),
        }
    }

    fn decimal_marks(&self) -> [bool; 2] {
        let (step, mut shown) =
            ((self.cells.len() * self.header.len()).div_ceil(100_000), [false; 2]);
        let is_quantity = |column: &usize| {
            [Role::Id, Role::Name, Role::Date]
                .iter()
                .all(|role| role.rank(&self.keys[*column]).is_none())
        };
        let columns: Vec<usize> = (0..self.header.len()).filter(is_quantity).collect();
        for row in self.cells.rows().step_by(step) {
            columns
                .iter()
                .filter_map(|&column| numbers::evidence(row.get(column)))
                .for_each(|mark| shown[mark as usize] = true);
        }
        shown
    }

    pub(super) fn column_numbers(&self, column: usize) -> Result<Vec<f64>> {
        fill_in_order(self.cells.len(), 0.0, |index| self.number(self.cells.row(index), column))
    }

    /// Reads `count` dates that share one style. `cell(i)` gives the text, line and column of each.
    pub(super) fn dates<'a>(
        &self,
        count: usize,
        cell: impl Fn(usize) -> (&'a str, u32, usize) + Sync,
    ) -> Result<Vec<Moment>> {
        let refuse = |i: usize, problem: &str| -> IoError {
            let (text, line, column) = cell(i);
            content(self.place(line, column), format!("{} {problem}", quoted(text)))
        };
        let read = |i: usize| match dates::parse(cell(i).0) {
            Some(Date::ShortYear) => Err(refuse(i, "has no century; write years with four digits")),
            Some(date) => Ok(date),
            None => Err(refuse(i, "is not a date; write dates like 2005-04-03, 2005-04 or 2005")),
        };
        let found = fill_in_order(count, Date::ShortYear, read)?;
        let shown = found.iter().find_map(|date| match date {
            Date::Either(_, None) => Some(DateOrder::DayFirst),
            Date::Either(None, _) => Some(DateOrder::MonthFirst),
            _ => None,
        });
        let settle = |(i, date): (usize, Date)| match (date, self.date_order.or(shown)) {
            (Date::Sure(moment), _)
            | (Date::Either(Some(moment), _), Some(DateOrder::DayFirst))
            | (Date::Either(_, Some(moment)), Some(DateOrder::MonthFirst)) => Ok(moment),
            (Date::Either(Some(first), second), None) if second == Some(first) => Ok(first),
            (_, Some(_)) => Err(refuse(
                i,
                "has its day and month the other way round from the rest, or from --dates",
            )),
            (_, None) => {
                let (text, line, column) = cell(i);
                let problem = format!(
                    "{text} could have its day or its month first, and no day above 12 shows which"
                );
                Err(ambiguous(
                    self.place(line, column),
                    problem,
                    "say which with --dates day-first or --dates month-first",
                ))
            }
        };
        found.into_iter().enumerate().map(settle).collect()
    }

    /// Its own notes, and that on traces of rain.
    pub(super) fn all_notes(sheets: &[Self]) -> Vec<String> {
        let traces: usize = sheets.iter().map(|sheet| sheet.traces.load(Ordering::Relaxed)).sum();
        let trace_note =
            (traces > 0).then(|| format!("{traces} marks for a trace of rain were read as 0"));
        sheets.iter().flat_map(|sheet| sheet.notes.iter().cloned()).chain(trace_note).collect()
    }
}
