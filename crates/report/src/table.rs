//! Tables for people to read, as text and in pages.

use std::fmt;

/// A cell wider than this does not widen its whole column.
const WIDEST: usize = 200;

/// Columns of text under a header. It prints aligned.
#[derive(Debug, Clone, Default)]
pub struct Table {
    pub(crate) header: Vec<String>,
    pub(crate) rows: Vec<Vec<String>>,
}

impl Table {
    /// Adds a column. The first sets the number of rows.
    pub fn column(&mut self, name: &str, cells: impl IntoIterator<Item = String>) {
        let mut cells = cells.into_iter();
        if self.header.is_empty() {
            self.rows.extend(cells.map(|cell| vec![cell]));
        } else {
            for row in &mut self.rows {
                row.push(cells.next().unwrap_or_default());
            }
        }
        self.header.push(name.to_owned());
    }

    /// Which columns hold words, and so are aligned left.
    pub(crate) fn text_columns(&self) -> Vec<bool> {
        let is_words = |cell: &String| {
            cell.starts_with(|c: char| !c.is_ascii_digit() && !"+-".contains(c))
                || cell.contains(char::is_uppercase)
        };
        (0..self.header.len())
            .map(|column| self.rows.iter().any(|row| is_words(&row[column])))
            .collect()
    }
}

impl fmt::Display for Table {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let lines = || [&self.header].into_iter().chain(&self.rows);
        let width =
            |column: usize| lines().map(|line| line[column].chars().count()).max().unwrap_or(0);
        let widths: Vec<usize> =
            (0..self.header.len()).map(|column| width(column).min(WIDEST)).collect();
        let is_text = self.text_columns();
        for line in lines() {
            let mut cells = Vec::new();
            for (column, cell) in line.iter().enumerate() {
                let cell = cell.replace(char::is_control, " ");
                let width = widths[column];
                cells.push(if is_text[column] {
                    format!("{cell:width$}")
                } else {
                    format!("{cell:>width$}")
                });
            }
            writeln!(f, "{}", cells.join("  ").trim_end())?;
        }
        Ok(())
    }
}
