//! The columns that say which series and which variable a row is of.

use std::collections::HashSet;

use super::interner::cells_of;
use super::kinds::Kind;
use super::names::{Role, has_role, key, names_a_variable};
use super::sheet::Sheet;
use super::timing::Timing;
use crate::error::Result;
use crate::reader::Reader;

/// Labels whose names say nothing are looked for in this many columns.
const MOST_LEADING: usize = 60;

#[derive(Default)]
pub(super) struct Labels {
    /// Several make one id together.
    pub(super) id: Vec<usize>,
    pub(super) name: Option<usize>,
    /// Longitude and latitude.
    pub(super) place: Option<[usize; 2]>,
    pub(super) element: Option<usize>,
    pub(super) unit: Option<usize>,
}

impl Labels {
    /// Those that the user or their names show.
    pub(super) fn named(reader: &Reader, sheet: &Sheet) -> Result<Self> {
        let id = match &reader.id_column {
            Some(name) if sheet.find(name)?.is_some() => vec![sheet.column(name)?],
            Some(names) => {
                names.split(',').map(|name| sheet.column(name.trim())).collect::<Result<_>>()?
            }
            None => Vec::from_iter(sheet.role(Role::Id).or(sheet.role(Role::Name))),
        };
        let other = |role: Role| sheet.role(role).filter(|own| !id.contains(own));
        let text = |role: Role| other(role).filter(|&own| sheet.kind(own) != Kind::Number);
        Ok(Self {
            name: text(Role::Name),
            place: sheet.role(Role::Longitude).zip(sheet.role(Role::Latitude)).map(Into::into),
            element: other(Role::Element),
            unit: text(Role::Unit),
            id,
        })
    }

    /// In the order in which a row's labels are joined.
    pub(super) fn columns(&self) -> Vec<usize> {
        let rest = [self.name, self.element, self.unit].into_iter().flatten();
        self.id.iter().copied().chain(rest).chain(self.place.into_iter().flatten()).collect()
    }

    /// One column's cell, from a row's joined labels.
    pub(super) fn cell<'a>(&self, joined: &'a str, column: usize) -> &'a str {
        let position = self.columns().iter().position(|&own| own == column);
        position.and_then(|position| cells_of(joined).nth(position)).unwrap_or("")
    }

    /// Checks the named ones against the rows, and finds those whose names say nothing.
    pub(super) fn complete(&mut self, reader: &Reader, sheet: &Sheet, timing: &Timing) {
        let down = timing.columns_down();
        let first_across = timing.across.first().map(|&(column, _)| column);
        let first_timed = down.iter().copied().chain(first_across).min().unwrap_or(0);
        if reader.id_column.is_none() {
            let mut named = sheet.roles(Role::Id).chain(sheet.roles(Role::Name));
            self.id = Vec::from_iter(named.find(|&own| can_be_id(sheet, own, &down, first_timed)));
            self.name = sheet
                .role(Role::Name)
                .filter(|&own| !self.id.contains(&own) && sheet.kind(own) != Kind::Number);
        }

        let is_asked = |name: &str| reader.variables.iter().any(|asked| key(asked) == key(name));
        let is_free = |&column: &usize| {
            !has_role(&sheet.keys[column])
                && (reader.names.is_empty() || !sheet.names()[column].is_empty())
                && !down.contains(&column)
                && !self.columns().contains(&column)
                && !timing.across.iter().any(|&(own, _)| own == column)
        };
        let leading = (0..sheet.keys.len().min(MOST_LEADING)).filter(is_free);
        let free: Vec<usize> = leading.filter(|&own| !is_asked(&sheet.names()[own])).collect();
        let mut texts: Vec<usize> =
            free.iter().copied().filter(|&own| sheet.kind(own) == Kind::Text).collect();
        let has_variable_columns =
            sheet.names().iter().any(|name| is_asked(name) || names_a_variable(name));
        if self.element.is_none() && !has_variable_columns {
            self.element = texts.iter().copied().find(|&own| holds_elements(sheet, own, is_asked));
            texts.retain(|&own| Some(own) != self.element);
        }
        if !self.id.is_empty() {
            return;
        }

        if down.is_empty() && first_across.is_some() {
            let first = free.first().filter(|&&own| own == 0 && Some(own) != self.element);
            self.id.extend(first.or(texts.first()));
        } else if self.place.is_none() {
            let is_number = |&own: &usize| {
                own < first_timed
                    && !sheet.keys[own].is_empty()
                    && sheet.greatest_whole(own).is_some()
            };
            let numbers: Vec<usize> = free.iter().copied().filter(is_number).collect();
            texts.retain(|&own| sheet.is_always_filled(own));
            let known = [self.columns(), down].concat();
            let telling = telling_apart(sheet, &known, &[texts.clone(), numbers.clone()].concat());
            // A whole number that never changes is no measurement, and in a long file the first
            // station may fill the whole sample.
            texts.retain(|&own| own < first_timed && !sheet.is_all_in_sample);
            let constant =
                || numbers.iter().chain(&texts).copied().find(|&own| is_constant(sheet, own));
            self.id.extend(telling.or_else(constant));
        }
    }
}

/// Whether the rows bear out the name of a column of ids.
fn can_be_id(sheet: &Sheet, column: usize, down: &[usize], first_timed: usize) -> bool {
    if down.is_empty() || is_constant(sheet, column) {
        return !down.contains(&column);
    }
    // A database numbers its rows, and calls that column id too.
    let rows = sheet.sample.len();
    let starts_anew =
        rows > 5 && sheet.sample.row(0).get(column) != sheet.sample.row(1).get(column);
    let numbers_rows =
        starts_anew && sheet.repeats(&[column]) == 0 && rows - sheet.repeats(down) > 1;
    // After the dates, numbers that no date needs are a code of quality, or a place called Nome.
    let is_value = column > first_timed
        && sheet.kind(column) == Kind::Number
        && !sheet.repeats_often(down)
        && sheet.changes_often(column);
    !down.contains(&column) && !numbers_rows && !is_value
}

fn is_constant(sheet: &Sheet, column: usize) -> bool {
    let first = sheet.sample.row(0).get(column);
    sheet.sample.len() > 2 && sheet.sample.rows().all(|row| row.get(column) == first)
}

/// The code of a state may look like a variable's name, as PR and TAS do, but not most of them.
fn holds_elements(sheet: &Sheet, column: usize, is_asked: impl Fn(&str) -> bool) -> bool {
    let distinct: HashSet<&str> = sheet.cells(column).take(2000).collect();
    let variables = distinct.iter().filter(|cell| cell.len() > 2 && names_a_variable(cell)).count();
    sheet.is_always_filled(column)
        && (2 * variables >= distinct.len() || distinct.iter().any(|cell| is_asked(cell)))
}

/// Dates that come again and again belong to several series, and one of `candidates` says which.
fn telling_apart(sheet: &Sheet, known: &[usize], candidates: &[usize]) -> Option<usize> {
    if candidates.is_empty() || !sheet.repeats_often(known) {
        return None;
    }
    let distinct = |columns: &[usize]| sheet.sample.len() - sheet.repeats(columns);
    let counts = candidates.iter().map(|&own| (own, distinct(&[known, &[own]].concat())));
    let (best, count) = counts.rev().max_by_key(|&(_, count)| count)?;
    (4 * count > 5 * distinct(known)).then_some(best)
}
