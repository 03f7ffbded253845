//! What kind of thing a cell or a column holds.

use super::cells::Row;
use super::numbers::{self, Reading};
use crate::dates;

/// A column is judged by this many of its filled cells.
pub(super) const SAMPLE: usize = 120;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Kind {
    Empty,
    Number,
    Date,
    Text,
}

impl Kind {
    pub(super) fn of(cell: &str) -> Self {
        match numbers::read(cell) {
            Reading::Number(..) | Reading::Either(..) => Self::Number,
            Reading::Missing | Reading::Trace | Reading::Rejected => Self::Empty,
            Reading::Text if dates::parse(cell).is_some() => Self::Date,
            Reading::Text => Self::Text,
        }
    }

    /// The kind that most of a column's filled cells have.
    pub(super) fn of_column<'a>(rows: impl Iterator<Item = Row<'a>>, column: usize) -> Self {
        let mut counts = [0; 4];
        let kinds = rows.map(|row| Self::of(row.get(column)));
        for kind in kinds.filter(|&kind| kind != Self::Empty).take(SAMPLE) {
            counts[kind as usize] += 1;
        }
        let all = [Self::Text, Self::Date, Self::Number, Self::Empty];
        all.into_iter().max_by_key(|&kind| counts[kind as usize]).unwrap_or(Self::Empty)
    }

    pub(super) fn is_value(self) -> bool {
        matches!(self, Self::Number | Self::Date)
    }
}

pub(super) fn is_value(cell: &str) -> bool {
    Kind::of(cell).is_value()
}
