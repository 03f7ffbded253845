//! A table as plain rows, for clustering and scoring.

use std::{fmt, path::Path};

use isoclime::cluster::{Partition, Points};
use rayon::prelude::*;

use super::cells::{Cells, Row};
use super::kinds::Kind;
use super::sheet::{Sheet, in_order};
use super::values::Tally;
use crate::csv_out::{AREA, POINT};
use crate::error::{Result, content, listing};
use crate::marks::Marks;
use crate::reader::Reader;
use crate::spelling::folded;

/// The rows of one or more files with the same columns, from [`Reader::read_table`].
///
/// ```
/// let folder = tempfile::tempdir()?;
/// let path = folder.path().join("days.csv");
/// std::fs::write(&path, "station,tmax,sun\nBU,6.3,0\nBU,NA,2\nAL,17.5,9\n")?;
///
/// let table = isoclime_io::Reader::new().read_table(&[path])?;
/// let numbers = table.numbers(&table.measurements())?;
/// assert_eq!(numbers.points.values(), [6.3, 0.0, 17.5, 9.0]);
/// assert_eq!(numbers.rows, [0, 2]);
/// let (stations, names) = table.groups(table.column("station")?, &numbers.rows);
/// assert_eq!((stations.labels(), names[1].as_str()), (&[0, 1][..], "AL"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Table {
    sheets: Vec<Sheet>,
    /// The rows of each, in parts.
    parts: Vec<Vec<Cells>>,
    /// For each sheet, where the first sheet's columns are.
    columns: Vec<Vec<usize>>,
}

/// The rows of a [`Table`] that are complete in some columns.
///
/// ```
/// # let folder = tempfile::tempdir()?;
/// # let path = folder.path().join("days.csv");
/// std::fs::write(&path, "station,tmax,sun\nBU,6.3,0\nbu,NA,2\nAL,17.5,9\n")?;
/// let table = isoclime_io::Reader::new().read_table(&[path])?;
/// assert!(table.numbers(&[1, 2])?.notes[0].starts_with("1 of 3 rows lack a value"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct NumericColumns {
    /// Their values.
    pub points: Points<'static>,
    /// The table's row for each point.
    pub rows: Vec<usize>,
    /// What was skipped or taken for missing.
    pub notes: Vec<String>,
}

impl Table {
    pub(crate) fn read(reader: &Reader, paths: &[&Path]) -> Result<Self> {
        let sheets = in_order(paths.par_iter().map(|path| Sheet::open(reader, path)))?;
        let align = |sheet: &Sheet| match &sheets[0] {
            first if first.keys == sheet.keys => Ok((0..sheet.keys.len()).collect()),
            first if first.keys.len() == sheet.keys.len() => {
                first.names().iter().map(|name| sheet.column(name)).collect()
            }
            first => Err(content(
                &sheet.file,
                format!("its columns are not those of {}: {}", first.file, listing(first.names())),
            )),
        };
        let columns = sheets.iter().map(align).collect::<Result<_>>()?;
        Ok(Self { columns, parts: in_order(sheets.par_iter().map(Sheet::all_rows))?, sheets })
    }

    /// The names of the columns.
    pub fn header(&self) -> &[String] {
        self.sheets[0].names()
    }

    fn all(&self) -> impl Iterator<Item = (&Sheet, &[usize], Row<'_>)> {
        let files = self.sheets.iter().zip(&self.columns).zip(&self.parts);
        files.flat_map(|((sheet, columns), parts)| {
            parts.iter().flat_map(Cells::rows).map(move |row| (sheet, &columns[..], row))
        })
    }

    /// A column of all files, with the marks that the user named as NaN.
    fn column_numbers(&self, column: usize, tally: &mut Tally) -> Result<Vec<f64>> {
        let mut all = Vec::new();
        for ((sheet, columns), parts) in self.sheets.iter().zip(&self.columns).zip(&self.parts) {
            let read = |cells: &Cells| {
                let mut tally = Tally::default();
                let numbers =
                    cells.rows().map(|row| sheet.number(row, columns[column], &mut tally));
                let mut values = numbers.collect::<Result<Vec<f64>>>()?;
                sheet.values.replace_marks(&mut values);
                Ok((values, tally))
            };
            let mut of_sheet = Tally::default();
            for (values, own) in in_order(parts.par_iter().map(read))? {
                all.extend(values);
                of_sheet = of_sheet.merge(own);
            }
            sheet.require_one_mark(&of_sheet)?;
            *tally = of_sheet.merge(std::mem::take(tally));
        }
        Ok(all)
    }

    /// The cells of each row, as they were written.
    pub fn rows(&self) -> impl Iterator<Item = impl Iterator<Item = &str>> {
        self.all().map(|(_, columns, row)| columns.iter().map(move |&column| row.get(column)))
    }

    /// A row's file and line, for a message.
    ///
    /// ```
    /// # let folder = tempfile::tempdir()?;
    /// # let path = folder.path().join("days.csv");
    /// std::fs::write(&path, "station,tmax,sun\nBU,6.3,0\nbu,NA,2\nAL,17.5,9\n")?;
    /// let table = isoclime_io::Reader::new().read_table(&[path])?;
    /// assert!(table.place(2).ends_with("days.csv, line 4"));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn place(&self, row: usize) -> String {
        self.all().nth(row).map_or_else(
            || format!("row {row}"),
            |(sheet, _, row)| format!("{}, line {}", sheet.file, row.line),
        )
    }

    /// The position of a column, whatever the case and punctuation of its name.
    ///
    /// ```
    /// # let folder = tempfile::tempdir()?;
    /// # let path = folder.path().join("days.csv");
    /// std::fs::write(&path, "station,tmax,sun\nBU,6.3,0\nbu,NA,2\nAL,17.5,9\n")?;
    /// let table = isoclime_io::Reader::new().read_table(&[path])?;
    /// assert_eq!(table.texts(table.column("T.Max")?), ["6.3", "NA", "17.5"]);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// If no column has the name, or several have.
    pub fn column(&self, name: &str) -> Result<usize> {
        self.sheets[0].column(name)
    }

    /// The columns of numbers, without ids, dates, coordinates and labels, unless that leaves none.
    ///
    /// ```
    /// # let folder = tempfile::tempdir()?;
    /// # let path = folder.path().join("days.csv");
    /// std::fs::write(&path, "station,tmax,sun\nBU,6.3,0\nbu,NA,2\nAL,17.5,9\n")?;
    /// let table = isoclime_io::Reader::new().read_table(&[path])?;
    /// assert_eq!(table.measurements(), [1, 2]);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn measurements(&self) -> Vec<usize> {
        let first = &self.sheets[0];
        let columns = 0..first.keys.len();
        let measured: Vec<usize> =
            columns.clone().filter(|&column| first.is_measured(column)).collect();
        if measured.is_empty() {
            return columns.filter(|&column| first.kind(column) == Kind::Number).collect();
        }
        measured
    }

    /// If this is a [`zones_csv`](crate::zones_csv), the points that were clustered, with their areas
    /// for weights. They are already scaled.
    ///
    /// ```
    /// # let folder = tempfile::tempdir()?;
    /// # let path = folder.path().join("zones.csv");
    /// std::fs::write(&path, "id,mu,zone,placed,point_mu\na,9,1,no,-1\nb,17,2,no,1\nc,,2,yes,\n")?;
    /// let table = isoclime_io::Reader::new().read_table(&[path])?;
    /// assert_eq!(table.zoned_points()?.unwrap().points.values(), [-1.0, 1.0]);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// As [`numbers`](Self::numbers), or if an area is not positive.
    pub fn zoned_points(&self) -> Result<Option<NumericColumns>> {
        let header = self.header();
        let position = |name: &str| header.iter().position(|own| own == name);
        let mut columns: Vec<usize> =
            (0..header.len()).filter(|&j| header[j].starts_with(POINT)).collect();
        if columns.is_empty() || position("zone").is_none() || position("placed").is_none() {
            return Ok(None);
        }
        let dimension = columns.len();
        columns.extend(position(AREA));
        let mut numbers = self.numbers(&columns)?;
        if columns.len() > dimension {
            let rows = || numbers.points.rows();
            let areas: Vec<f64> = rows().map(|row| row[dimension]).collect();
            let values = rows().flat_map(|row| &row[..dimension]).copied().collect();
            let weighted =
                Points::from_vec(values, dimension).and_then(|own| own.with_weights(areas));
            numbers.points = weighted.map_err(|error| content(&self.sheets[0].file, error))?;
        }
        Ok(Some(numbers))
    }

    /// One column's cell in every row; all empty if there is no such column.
    pub fn texts(&self, column: usize) -> Vec<&str> {
        self.all()
            .map(|(_, columns, row)| columns.get(column).map_or("", |&own| row.get(own)))
            .collect()
    }

    /// Groups some `rows`, such as those of [`NumericColumns`], by a column's text, whatever its
    /// case. Gives the groups, and the name of each.
    ///
    /// ```
    /// # let folder = tempfile::tempdir()?;
    /// # let path = folder.path().join("days.csv");
    /// std::fs::write(&path, "station,tmax,sun\nBU,6.3,0\nbu,NA,2\nAL,17.5,9\n")?;
    /// let table = isoclime_io::Reader::new().read_table(&[path])?;
    /// assert_eq!(table.groups(0, &[0, 1, 2]).1, ["BU", "AL"]);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn groups(&self, column: usize, rows: &[usize]) -> (Partition, Vec<String>) {
        let texts = self.texts(column);
        let text = |row: usize| texts.get(row).copied().unwrap_or("");
        let groups = Partition::from_labels(rows.iter().map(|&row| folded(text(row))));
        let names =
            groups.members().iter().map(|members| text(rows[members[0]]).to_owned()).collect();
        (groups, names)
    }

    /// Reads some columns as numbers, and leaves out the rows that lack any.
    ///
    /// ```
    /// # let folder = tempfile::tempdir()?;
    /// # let path = folder.path().join("days.csv");
    /// std::fs::write(&path, "station,tmax,sun\nBU,6.3,0\nbu,NA,2\nAL,17.5,9\n")?;
    /// let table = isoclime_io::Reader::new().read_table(&[path])?;
    /// assert_eq!(table.numbers(&[1])?.points.values(), [6.3, 17.5]);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// If there are no such columns, a cell is neither a number nor a mark for a missing one, or
    /// no row is complete.
    pub fn numbers(&self, columns: &[usize]) -> Result<NumericColumns> {
        let file = &self.sheets[0].file;
        let header = self.header();
        if columns.is_empty() || columns.iter().any(|&column| column >= header.len()) {
            return Err(content(file, "there are no columns of numbers to use"));
        }
        let mut by_column = Vec::new();
        let mut notes: Vec<String> = self.sheets.iter().flat_map(Sheet::notes).collect();
        let mut tally = Tally::default();
        for &column in columns {
            let mut values = self.column_numbers(column, &mut tally)?;
            let marks = Marks::of(&values);
            notes.extend(marks.note(&header[column], marks.blank(&mut values)));
            by_column.push(values);
        }
        notes.extend(tally.notes());
        let total = by_column[0].len();
        let rows: Vec<usize> = (0..total)
            .filter(|&row| by_column.iter().all(|column| !column[row].is_nan()))
            .collect();
        let sparsest = (0..columns.len())
            .max_by_key(|&j| by_column[j].iter().filter(|value| value.is_nan()).count())
            .map_or("", |j| &header[columns[j]]);
        let values =
            rows.iter().flat_map(|&row| by_column.iter().map(move |column| column[row])).collect();
        let points = Points::from_vec(values, columns.len());
        let points = points.map_err(|_| {
            content(
                file,
                format!("no row has every value, and {sparsest} lacks most; choose with --columns"),
            )
        })?;
        notes.extend((rows.len() < total).then(|| {
            format!(
                "{} of {total} rows lack a value, most often {sparsest}, and were left out",
                total - rows.len()
            )
        }));
        Ok(NumericColumns { points, rows, notes })
    }
}

impl fmt::Debug for Table {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Table").field("header", &self.header()).finish_non_exhaustive()
    }
}
