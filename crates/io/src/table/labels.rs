//! The columns that say which series and which variable a row is of.

use super::interner::cells_of;
use super::kinds::Kind;
use super::names::{Role, has_role, key, names_a_variable};
use super::sheet::Sheet;
use super::timing::Timing;
use crate::error::Result;
use crate::reader::Reader;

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
        let text = |role: Role| sheet.role(role).filter(|own| !id.contains(own));
        Ok(Self {
            name: text(Role::Name),
            place: sheet.role(Role::Longitude).zip(sheet.role(Role::Latitude)).map(Into::into),
            element: text(Role::Element),
            unit: text(Role::Unit).filter(|&own| sheet.kind(own) != Kind::Number),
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
        if reader.id_column.is_none() {
            // A database numbers its rows, and calls that column id too.
            let numbers_rows = |own: usize| {
                let has_many_dates =
                    || !down.is_empty() && sheet.sample.len() - sheet.repeats(&down) > 10;
                let differs = sheet.sample.len() > 10
                    && sheet.sample.row(0).get(own) != sheet.sample.row(1).get(own);
                differs && sheet.repeats(&[own]) == 0 && has_many_dates()
            };
            let mut named = sheet.roles(Role::Id).chain(sheet.roles(Role::Name));
            self.id = Vec::from_iter(named.find(|&own| !down.contains(&own) && !numbers_rows(own)));
            self.name = self.name.filter(|own| !self.id.contains(own));
        }

        let first_timed = down
            .iter()
            .chain(timing.across.first().map(|(column, _)| column))
            .min()
            .copied()
            .unwrap_or(0);
        let is_free = |&column: &usize| {
            !has_role(&sheet.keys[column])
                && !down.contains(&column)
                && !self.columns().contains(&column)
                && timing.across.binary_search_by_key(&column, |&(own, _)| own).is_err()
                && !reader.variables.iter().any(|name| key(name) == sheet.keys[column])
        };
        let free: Vec<usize> = (0..sheet.keys.len()).filter(is_free).take(40).collect();
        let mut texts: Vec<usize> =
            free.iter().copied().filter(|&own| sheet.kind(own) == Kind::Text).collect();
        if self.element.is_none() {
            let is_element = |cell: &str| {
                names_a_variable(cell) || reader.variables.iter().any(|name| key(name) == key(cell))
            };
            self.element = texts.iter().copied().find(|&own| {
                sheet.is_always_filled(own) && sheet.cells(own).take(200).any(is_element)
            });
            texts.retain(|&own| Some(own) != self.element);
        }
        if !self.id.is_empty() {
            return;
        }

        if down.is_empty() && !timing.across.is_empty() {
            let first = free.first().filter(|&&own| own == 0 && Some(own) != self.element);
            self.id.extend(first.or(texts.first()));
        } else if self.place.is_none() {
            let is_number = |own: &usize| {
                *own < first_timed
                    && !sheet.keys[*own].is_empty()
                    && sheet.greatest_whole(*own).is_some()
            };
            let numbers: Vec<usize> = free.iter().copied().filter(is_number).collect();
            texts.retain(|&own| sheet.is_always_filled(own));
            let known = [self.columns(), down].concat();
            self.id.extend(
                telling_apart(sheet, &known, &[texts, numbers.clone()].concat())
                    .or_else(|| station_number(sheet, &numbers)),
            );
        }
    }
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

/// A whole number that never changes is no measurement.
fn station_number(sheet: &Sheet, candidates: &[usize]) -> Option<usize> {
    let rows = sheet.sample.len();
    candidates.iter().copied().find(|&own| rows > 2 && sheet.repeats(&[own]) == rows - 1)
}
