//! A table as plain rows, for clustering and scoring.

use std::{fmt, path::Path};

use isoclime::cluster::{Partition, Points};
use rayon::prelude::*;

use super::assembly::blank_marks;
use super::cells::Row;
use super::header::Kind;
use super::sheet::{Sheet, in_order};
use crate::csv_out::{AREA, POINT};
use crate::error::{Result, content, listing};
use crate::reader::Reader;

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
                first.header.iter().map(|name| sheet.column(name)).collect()
            }
            first => Err(content(
                &sheet.file,
                format!("its columns are not those of {}: {}", first.file, listing(&first.header)),
            )),
        };
        Ok(Self { columns: sheets.iter().map(align).collect::<Result<_>>()?, sheets })
    }

    /// The names of the columns.
    pub fn header(&self) -> &[String] {
        &self.sheets[0].header
    }

    fn all(&self) -> impl Iterator<Item = (&Sheet, &[usize], Row<'_>)> {
        self.sheets.iter().zip(&self.columns).flat_map(|(sheet, columns)| {
            sheet.cells.rows().map(move |row| (sheet, &columns[..], row))
        })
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
        let numeric = || {
            (0..first.header.len()).filter(|&column| first.kind(column) == Kind::Number).collect()
        };
        Some(first.measurements()).filter(|columns| !columns.is_empty()).unwrap_or_else(numeric)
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
        let groups = Partition::from_labels(rows.iter().map(|&row| text(row).to_lowercase()));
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
        let (file, header) = (&self.sheets[0].file, self.header());
        if columns.is_empty() || columns.iter().any(|&column| column >= header.len()) {
            return Err(content(file, "there are no columns of numbers to use"));
        }
        let (mut by_column, mut notes) = (Vec::new(), Vec::new());
        for &column in columns {
            let parts = self
                .sheets
                .iter()
                .zip(&self.columns)
                .map(|(sheet, own)| sheet.column_numbers(own[column]));
            let mut values = parts.collect::<Result<Vec<_>>>()?.concat();
            notes.extend(blank_marks(values.chunks_mut(1 << 16).collect(), &header[column]));
            by_column.push(values);
        }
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
        Ok(NumericColumns { points, rows, notes: [Sheet::all_notes(&self.sheets), notes].concat() })
    }
}

impl fmt::Debug for Table {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Table").field("header", &self.header()).finish_non_exhaustive()
    }
}
