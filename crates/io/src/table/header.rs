//! Finding the header among titles, units and notes.

use std::cmp::Reverse;
use std::collections::HashSet;

use super::cells::{Cells, Row};
use super::format::{Format, is_comment_line};
use super::kinds::{Kind, SAMPLE};
use super::names::{Role, describes_a_series, has_role, key};
use crate::error::{Result, content};

/// The most rows that may come before the data.
const MOST_PREAMBLE: usize = 1200;
/// Further down in a list, a word such as `station` is data.
const MOST_TITLES: usize = 10;

#[derive(Default)]
pub(super) struct Header {
    pub(super) names: Vec<String>,
    pub(super) source: Source,
    /// The header as it is written, and the rows of units, translations or places below it.
    pub(super) rows: Cells,
    /// The rows before it, as lines of words.
    pub(super) prose: String,
    pub(super) first_data_line: u32,
    /// The kind of each column in the first rows.
    kinds: Vec<Kind>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub(super) enum Source {
    Line(u32),
    /// The user or the format gave the names.
    Given,
    /// The columns are called 1, 2, 3 and so on.
    #[default]
    None,
}

pub(super) fn is_rule(row: Row<'_>) -> bool {
    row.cells().all(|cell| {
        cell.is_empty() || (cell.len() > 2 && cell.chars().all(|c| "-=_:+".contains(c)))
    })
}

/// How many of a row's cells are like, and unlike, the numbers and dates in their columns.
struct Fit {
    like: usize,
    unlike: usize,
}

impl Fit {
    fn is_data(&self) -> bool {
        self.like > 0 && self.unlike == 0
    }
}

/// How like a header a row is. The greatest wins, and the first fields count most.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Likeness {
    names_time_and_more: bool,
    filled: usize,
    /// Units repeat, and names do not.
    distinct: usize,
    roles: usize,
    unlike_data: usize,
    follows_gap: bool,
    is_earlier: Reverse<usize>,
}

impl Header {
    pub(super) fn given(names: Vec<String>) -> Self {
        Self { names, source: Source::Given, ..Self::default() }
    }

    /// That of a list of stations, which may have no numbers to tell its data by: the first row
    /// that names a column of ids. Every row below it is data.
    pub(super) fn of_list(head: &Cells, format: &Format) -> Option<Self> {
        let names_ids = |cell: &str| !cell.ends_with(':') && Role::Id.rank(&key(cell)).is_some();
        let mut above_data = 0..head.len().saturating_sub(1).min(MOST_TITLES);
        let index = above_data.find(|&index| head.row(index).cells().any(names_ids))?;
        let row = head.row(index);
        let mut header = Self { first_data_line: head.row(index + 1).line, ..Self::default() };
        header.rows.push(row);
        header.take_names(row, row.extent(), format);
        Some(header)
    }

    /// From the first rows of a file, without its rules.
    pub(super) fn find(head: &Cells, format: &Format, file: &str) -> Result<Self> {
        let sample: Vec<Row<'_>> =
            head.rows().filter(|&row| !starts_as_comment(row)).take(2 * SAMPLE).collect();
        let body = &sample[sample.len() / 2..];
        let mut extents: Vec<usize> = body.iter().map(|row| row.extent()).collect();
        extents.sort_unstable();
        let &usual =
            extents.get(extents.len() / 2).ok_or_else(|| content(file, "there are no rows"))?;
        let kinds = (0..extents[extents.len() - 1])
            .map(|column| Kind::of_column(body.iter().copied(), column));
        let mut header = Self { kinds: kinds.collect(), ..Self::default() };

        // A line such as `Source: AEMET` is neither header nor data.
        let is_wide = |row: Row<'_>| {
            row.extent() + usize::from(usual > 4) >= usual && !row.get(0).ends_with(':')
        };
        let is_data =
            |row: Row<'_>| is_wide(row) && !starts_as_comment(row) && header.fit(row).is_data();
        let first_data =
            head.rows().take(MOST_PREAMBLE).position(is_data).unwrap_or(1).min(head.len());
        let candidates = (0..first_data)
            .filter(|&index| is_wide(head.row(index)) && !header.gives_places(head.row(index)));
        let named = candidates.max_by_key(|&index| header.likeness(head, index));
        let found = named
            .or(Some(first_data)
                .filter(|&index| index < head.len() && names_years(head.row(index))));

        let start = match found {
            Some(index) => (index + 1..first_data)
                .find(|&below| !header.is_words(head.row(below)))
                .unwrap_or(first_data.max(index + 1)),
            None => header.start_without_header(head, first_data),
        };
        if start >= head.len() {
            return Err(content(file, "there are no rows of data below the header"));
        }
        header.first_data_line = head.row(start).line;
        let above = head.rows().take(found.unwrap_or(start));
        header.prose = above.map(|row| row.cells().collect::<Vec<_>>().join(" ") + "\n").collect();
        match found {
            Some(index) => {
                for row in head.rows().take(start).skip(index) {
                    header.rows.push(row);
                }
                header.take_names(head.row(index), usual, format);
            }
            None => {
                header.names = (1..=header.kinds.len()).map(|column| column.to_string()).collect()
            }
        }
        Ok(header)
    }

    /// Rows with gaps at their ends are not wide, but are data.
    fn start_without_header(&self, head: &Cells, first_wide: usize) -> usize {
        let is_data = |&index: &usize| {
            let row = head.row(index);
            row.len() >= self.kinds.len() && self.fit(row).is_data()
        };
        (0..first_wide).rev().take_while(is_data).last().unwrap_or(first_wide)
    }

    fn take_names(&mut self, row: Row<'_>, usual_width: usize, format: &Format) {
        self.source = Source::Line(row.line);
        self.names = row.cells().map(str::to_owned).collect();
        self.names[0] = row.get(0).trim_start_matches(['#', '%', ' ']).to_owned();
        // R leaves the column of row names without a heading.
        if matches!(format, Format::Aligned(_)) && self.names.len() + 1 == usual_width {
            self.names.insert(0, String::new());
        }
        // Above the labels `lon` and `lat`, the first cell is a label too.
        if self.row_of(Role::Longitude).is_some() {
            self.names[0] = "date".to_owned();
        }
    }

    /// The number of columns up to the last with a name.
    pub(super) fn extent(&self) -> usize {
        self.names.iter().rposition(|name| !name.is_empty()).map_or(0, |last| last + 1)
    }

    /// The row below the header that gives each column's longitude, latitude or name.
    pub(super) fn row_of(&self, role: Role) -> Option<Row<'_>> {
        self.rows.rows().skip(1).find(|row| role.rank(&key(row.get(0))).is_some())
    }

    /// A column's cell in a row of units, which has none of the names that a translation has.
    pub(super) fn unit(&self, column: usize) -> &str {
        let is_units = |row: &Row<'_>| {
            !starts_as_comment(*row)
                && row.extent() <= self.names.len()
                && row.cells().all(|cell| cell.len() <= 20 && Role::Year.rank(&key(cell)).is_none())
                && !has_role(&key(row.get(0)))
        };
        let unit = self.rows.rows().skip(1).find(is_units).map_or("", |row| row.get(column));
        if unit.is_empty() {
            self.unit_in_prose(&self.names[column])
        } else {
            unit.trim_matches(['(', ')', '[', ']', '-'])
        }
    }

    /// The unit that a line of the prose gives, as in `T2M  Temperature at 2 Meters (C)`.
    pub(super) fn unit_in_prose(&self, name: &str) -> &str {
        let is_about = |line: &&str| {
            line.trim_start_matches(['#', '%']).split_whitespace().next() == Some(name)
        };
        let line =
            self.prose.lines().find(is_about).and_then(|line| line.trim_end().strip_suffix(')'));
        line.and_then(|line| line.rsplit_once('(')).map_or("", |(_, unit)| unit)
    }

    fn fit(&self, row: Row<'_>) -> Fit {
        // pandas leaves the column of dates without a heading.
        let lacks_date = self.kinds.first() == Some(&Kind::Date) && row.get(0).is_empty();
        let mut fit = Fit { like: 0, unlike: usize::from(lacks_date) };
        for (&usual, cell) in
            self.kinds.iter().zip(row.cells()).filter(|(usual, _)| usual.is_value())
        {
            match Kind::of(cell) {
                Kind::Empty => {}
                own if own == usual => fit.like += 1,
                // Such as the id 0016A among numbers, or a mistyped value.
                Kind::Text if usual == Kind::Number && starts_as_number(cell) => {}
                _ => fit.unlike += 1,
            }
        }
        fit
    }

    fn likeness(&self, head: &Cells, index: usize) -> Likeness {
        let row = head.row(index);
        let keys: HashSet<String> = row.cells().take(SAMPLE).map(key).collect();
        let roles = keys.iter().filter(|key| has_role(key)).count();
        let names_time = |key: &String| {
            [Role::Date, Role::Year, Role::Month].iter().any(|role| role.rank(key).is_some())
        };
        Likeness {
            names_time_and_more: roles >= 2 && keys.iter().any(names_time),
            filled: row.cells().filter(|cell| !cell.is_empty()).count()
                + usize::from(row.get(0).is_empty()),
            distinct: row.cells().collect::<HashSet<_>>().len(),
            roles,
            unlike_data: self.fit(row).unlike,
            follows_gap: index > 0 && head.row(index - 1).line + 1 < row.line,
            is_earlier: Reverse(index),
        }
    }

    fn gives_places(&self, row: Row<'_>) -> bool {
        describes_a_series(&key(row.get(0)))
            && matches!(self.fit(row), Fit { like: 1.., unlike: ..=1 })
    }

    /// Units and translations have words where the data has numbers. Anything that might be a
    /// number, or a row of gaps, is data.
    pub(super) fn is_words(&self, row: Row<'_>) -> bool {
        let has_digits = self
            .kinds
            .iter()
            .zip(row.cells())
            .any(|(usual, cell)| usual.is_value() && starts_as_number(cell));
        self.is_comment(row)
            || self.gives_places(row)
            || (!has_digits && (self.fit(row).unlike > 0 || row.get(0).is_empty()))
    }

    /// Whether a row has more words than numbers where the data has numbers.
    pub(super) fn is_prose(&self, row: Row<'_>) -> bool {
        let Fit { like, unlike } = self.fit(row);
        unlike > like
    }

    /// A row that starts like a comment, and is not of a station such as `#12`.
    pub(super) fn is_comment(&self, row: Row<'_>) -> bool {
        let is_of_station = || self.kinds.first() == Some(&Kind::Text) && self.fit(row).is_data();
        starts_as_comment(row) && !is_of_station()
    }
}

fn starts_as_number(cell: &str) -> bool {
    cell.trim_start_matches(['-', '+']).starts_with(|c: char| c.is_ascii_digit())
}

fn starts_as_comment(row: Row<'_>) -> bool {
    is_comment_line(row.get(0)) && Kind::of(row.get(0)) == Kind::Text
}

/// Whether a row ends in three or more successive years, as a header may and data hardly does.
fn names_years(row: Row<'_>) -> bool {
    let year = |cell: &str| cell.parse::<u16>().ok().filter(|_| cell.len() == 4);
    let last: Vec<Option<u16>> = row.cells().take(row.extent()).rev().take(3).map(year).collect();
    matches!(last[..], [Some(c), Some(b), Some(a)] if a + 1 == b && b + 1 == c)
}
