//! How a file's lines divide into cells.

use std::fmt;

use super::aligned::Aligned;
use super::cells::Row;
use super::ghcn::Ghcn;
use super::{cpt, delimited};
use crate::error::Result;

const SAMPLE_LINES: usize = 400;

pub(super) enum Format {
    Delimited(u8),
    /// A sheet that was turned into lines with tabs.
    Workbook,
    Aligned(Aligned),
    Ghcn(Ghcn),
    Cpt,
}

/// Lines, and where they come from.
#[derive(Clone, Copy)]
pub(super) struct Lines<'a> {
    pub(super) file: &'a str,
    pub(super) text: &'a str,
    pub(super) before: u32,
}

impl<'a> Lines<'a> {
    /// Those that are not blank, each with its number.
    pub(super) fn numbered(self) -> impl Iterator<Item = (&'a str, u32)> {
        let lines = self.text.lines().map(str::trim_end).zip(self.before + 1..);
        lines.filter(|(line, _)| !line.is_empty())
    }

    pub(super) fn place(self, line: u32) -> String {
        format!("{}, line {line}", self.file)
    }
}

pub(super) fn is_comment_line(line: &str) -> bool {
    line.starts_with(['#', '%'])
}

impl Format {
    pub(super) fn of(text: &str) -> Self {
        let filled = text.lines().filter(|line| !line.trim().is_empty());
        if filled.clone().next().is_some_and(cpt::is_its_first_line) {
            return Self::Cpt;
        }
        let lines: Vec<&str> =
            filled.filter(|line| !is_comment_line(line)).take(SAMPLE_LINES).collect();
        if let Some(format) = Ghcn::of(&lines) {
            return Self::Ghcn(format);
        }
        delimited::separator(&lines)
            .map_or_else(|| Self::Aligned(Aligned::of(text)), Self::Delimited)
    }

    /// The names of the columns, where the format fixes them.
    pub(super) fn names(&self) -> Option<Vec<String>> {
        match self {
            Self::Ghcn(format) => Some(format.names()),
            Self::Cpt => Some(cpt::NAMES.map(String::from).to_vec()),
            _ => None,
        }
    }

    pub(super) fn split(
        &self,
        lines: Lines<'_>,
        visit: impl FnMut(Row<'_>) -> Result<()>,
    ) -> Result<()> {
        match self {
            Self::Delimited(separator) => delimited::split(lines, *separator, visit),
            Self::Workbook => delimited::split(lines, b'\t', visit),
            Self::Aligned(columns) => columns.split(lines, visit),
            Self::Ghcn(format) => format.split(lines, visit),
            Self::Cpt => cpt::split(lines, visit),
        }
    }
}

impl fmt::Display for Format {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Delimited(b'\t') => f.write_str("text with tabs between cells"),
            Self::Delimited(separator) => {
                write!(f, "text with {} between cells", char::from(*separator))
            }
            Self::Workbook => f.write_str("a workbook"),
            Self::Aligned(columns) => columns.fmt(f),
            Self::Ghcn(format) => f.write_str(format.title()),
            Self::Cpt => f.write_str("CPT"),
        }
    }
}
