//! What a column looks like in the sample, whatever it is called.

use std::collections::HashSet;
use std::hash::{BuildHasher, Hash, Hasher};

use foldhash::fast::FixedState;

use super::cells::Row;
use super::kinds::Kind;
use super::names::{describes_a_series, has_role};
use super::numbers::{self, Reading};
use super::sheet::Sheet;
use crate::dates::{self, Date};
use crate::spelling::month_named;

const YEARS: std::ops::RangeInclusive<f64> = 1600.0..=2300.0;
/// A look at a column's dates or names takes this many rows.
const GLANCE: usize = 20;

impl Sheet {
    pub(super) fn mostly(&self, column: usize, holds: impl Fn(&str) -> bool) -> bool {
        let rows = self.sample.rows().take(GLANCE);
        2 * rows.clone().filter(|row| holds(row.get(column))).count() > rows.len()
    }

    pub(super) fn holds_dates(&self, column: usize) -> bool {
        self.mostly(column, |cell| dates::parse(cell).is_some())
    }

    pub(super) fn holds_month_names(&self, column: usize) -> bool {
        self.mostly(column, |cell| month_named(cell).is_some())
    }

    pub(super) fn is_always_filled(&self, column: usize) -> bool {
        self.sample.rows().all(|row| !row.get(column).is_empty())
    }

    /// The greatest of a column that is all whole numbers.
    pub(super) fn greatest_whole(&self, column: usize) -> Option<u64> {
        self.sample
            .rows()
            .try_fold(0, |most, row| Some(row.get(column).parse::<u64>().ok()?.max(most)))
    }

    /// Whether a column counts through years, whole or decimal, as no measurement does.
    pub(super) fn counts_years(&self, column: usize) -> bool {
        let year = |cell: &str| {
            cell.parse::<f64>().ok().filter(|year| YEARS.contains(year)).map(f64::floor)
        };
        // The last row may be one of totals.
        let rows = self.sample.rows().take(self.sample.len().max(3) - 1);
        let Some(mut years) = rows.map(|row| year(row.get(column))).collect::<Option<Vec<f64>>>()
        else {
            return false;
        };
        years.dedup();
        let by_one = years.windows(2).filter(|pair| (pair[1] - pair[0]).abs() == 1.0).count();
        years.len() > 1 && 2 * by_one >= years.len()
    }

    /// Whether a column of numbers is all dates such as 19910131.
    pub(super) fn spells_dates(&self, column: usize) -> bool {
        let is_date = |cell: &str| match dates::parse(cell) {
            Some(Date::Sure(own)) => cell.len() >= 6 && YEARS.contains(&own.year.into()),
            _ => false,
        };
        self.sample.len() > 2 && self.sample.rows().take(GLANCE).all(|row| is_date(row.get(column)))
    }

    /// The number of rows in the sample that some columns do not tell from an earlier one.
    pub(super) fn repeats(&self, columns: &[usize]) -> usize {
        let hasher = FixedState::default();
        let hash = |row: Row<'_>| {
            let mut state = hasher.build_hasher();
            for &column in columns {
                row.get(column).hash(&mut state);
            }
            state.finish()
        };
        let distinct: HashSet<u64, FixedState> = self.sample.rows().map(hash).collect();
        self.sample.len() - distinct.len()
    }

    pub(super) fn repeats_often(&self, columns: &[usize]) -> bool {
        4 * self.repeats(columns) > self.sample.len()
    }

    /// Whether a column comes back to a value that it had left, as the ids of stations in turn do not.
    pub(super) fn changes_often(&self, column: usize) -> bool {
        let mut runs: Vec<&str> = self.cells(column).collect();
        runs.dedup();
        runs.len() > runs.iter().collect::<HashSet<_>>().len() || self.has_fractions(column)
    }

    pub(super) fn has_fractions(&self, column: usize) -> bool {
        let is_fraction = |cell: &str| match numbers::read(cell) {
            Reading::Number(value, _) | Reading::Either(value, ..) => value.fract() != 0.0,
            _ => false,
        };
        self.cells(column).take(200).any(is_fraction)
    }

    /// A place may be called Mes or Nome, but its values are not the whole numbers of a date or an id.
    pub(super) fn may_be_measured(&self, column: usize) -> bool {
        let key = &self.keys[column];
        !self.names()[column].is_empty()
            && (!has_role(key) || (!describes_a_series(key) && self.has_fractions(column)))
    }

    /// Whether a column holds numbers that are no ids, dates or coordinates.
    pub(super) fn is_measured(&self, column: usize) -> bool {
        !self.names()[column].is_empty()
            && !has_role(&self.keys[column])
            && self.kind(column) == Kind::Number
    }
}
