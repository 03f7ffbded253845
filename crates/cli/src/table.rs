//! Tables for people to read, in the terminal and in reports.

use std::fmt;

#[derive(Clone)]
pub struct Table {
    pub header: Vec<String>,
    pub rows: Vec<Vec<String>>,
}

/// A number to about four significant digits, or a dash for none.
pub fn rounded(value: impl Into<Option<f64>>) -> String {
    match value.into().filter(|value| !value.is_nan()) {
        None => "-".into(),
        Some(0.0) => "0".into(),
        Some(value) if !(1e-3..1e7).contains(&value.abs()) => format!("{value:.2e}"),
        Some(value) => {
            format!("{value:.*}", (3.0 - value.abs().log10().floor()).clamp(0.0, 4.0) as usize)
        }
    }
}

/// A share or an index to two decimals, or a dash for none.
pub fn fixed(value: impl Into<Option<f64>>) -> String {
    value.into().map_or("-".into(), |value| format!("{value:.2}"))
}

pub fn or_dash(value: Option<impl ToString>) -> String {
    value.map_or("-".into(), |value| value.to_string())
}

impl Table {
    pub fn new(
        header: impl IntoIterator<Item = impl ToString>,
        rows: impl IntoIterator<Item = impl IntoIterator<Item = String>>,
    ) -> Self {
        let header = header.into_iter().map(|name| name.to_string()).collect();
        Self { header, rows: rows.into_iter().map(|row| row.into_iter().collect()).collect() }
    }

    /// Which columns hold words, and so are aligned left.
    pub fn text_columns(&self) -> Vec<bool> {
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
        let (lines, is_text) =
            (|| [&self.header].into_iter().chain(&self.rows), self.text_columns());
        let widths: Vec<usize> = (0..self.header.len())
            .map(|column| {
                lines().map(|line| line[column].chars().count()).max().unwrap_or(0).min(200)
            })
            .collect();
        for line in lines() {
            let pad = |((cell, &width), &left): ((&String, &usize), &bool)| {
                let cell = cell.replace(char::is_control, " ");
                if left { format!("{cell:width$}") } else { format!("{cell:>width$}") }
            };
            writeln!(
                f,
                "{}",
                line.iter()
                    .zip(&widths)
                    .zip(&is_text)
                    .map(pad)
                    .collect::<Vec<_>>()
                    .join("  ")
                    .trim_end()
            )?;
        }
        Ok(())
    }
}
