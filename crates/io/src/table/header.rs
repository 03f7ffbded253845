//! Finding the header among titles, units and notes, and the rows of data below it.

use std::collections::HashSet;

use rayon::prelude::*;

use super::cells::{Cells, Row};
use super::dates;
use super::names::{has_role, key};
use super::numbers::{self, Reading};
use super::splitting::Format;
use crate::error::{Result, content};

const SAMPLE: usize = 120;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Kind {
    Empty,
    Number,
    Date,
    Text,
}

fn kind(cell: &str) -> Kind {
    match numbers::read(cell) {
        Reading::Number(..) | Reading::Either(..) => Kind::Number,
        Reading::Missing | Reading::Trace => Kind::Empty,
        Reading::Text if dates::parse(cell).is_some() => Kind::Date,
        Reading::Text => Kind::Text,
    }
}

pub(super) fn is_value(cell: &str) -> bool {
    matches!(kind(cell), Kind::Number | Kind::Date)
}

/// The kind that most of a column's filled cells have.
pub(super) fn column_kind<'a>(rows: impl Iterator<Item = Row<'a>>, column: usize) -> Kind {
    let mut counts = [0; 4];
    rows.map(|row| kind(row.get(column)))
        .filter(|&kind| kind != Kind::Empty)
        .take(SAMPLE)
        .for_each(|kind| counts[kind as usize] += 1);
    [Kind::Text, Kind::Date, Kind::Number, Kind::Empty]
        .into_iter()
        .max_by_key(|&kind| counts[kind as usize])
        .unwrap_or(Kind::Empty)
}

fn is_rule(row: Row<'_>) -> bool {
    row.cells().all(|cell| {
        cell.is_empty() || (cell.len() > 2 && cell.chars().all(|c| "-=_:+".contains(c)))
    })
}

/// Removes all but the data from `cells`. Returns the header, and notes on what was not plain.
pub(super) fn take_header(
    cells: &mut Cells,
    format: Format,
    file: &str,
) -> Result<(Vec<String>, Vec<String>)> {
    cells.retain(|_, row| !is_rule(row));
    let is_comment = |row: Row<'_>| row.get(0).starts_with('#') && kind(row.get(0)) == Kind::Text;
    let sample: Vec<Row<'_>> = cells.rows().filter(|&row| !is_comment(row)).take(SAMPLE).collect();
    let body = &sample[sample.len() / 2..];
    let mut extents: Vec<usize> = body.iter().map(|row| row.extent()).collect();
    extents.sort_unstable();
    let &usual =
        extents.get(extents.len() / 2).ok_or_else(|| content(file, "there are no rows"))?;
    let kinds: Vec<Kind> = (0..extents[extents.len() - 1])
        .map(|column| column_kind(body.iter().copied(), column))
        .collect();
    // How many of a row's cells are like, and unlike, the numbers and dates in their columns.
    let fit = |row: Row<'_>| {
        let typed = kinds.iter().zip(row.cells().map(kind)).filter(|(usual, own)| {
            matches!(usual, Kind::Number | Kind::Date) && *own != Kind::Empty
        });
        typed.fold((0, 0), |(like, unlike), (usual, own)| {
            (like + usize::from(*usual == own), unlike + usize::from(*usual != own))
        })
    };
    let is_wide = |row: Row<'_>| row.extent() + usize::from(usual > 4) >= usual;
    let is_data = |row: Row<'_>| {
        is_wide(row)
            && !is_comment(row)
            && !row.get(0).ends_with(':')
            && fit(row).0 > 0
            && fit(row).1 == 0
    };
    let first_data = cells.rows().take(10 * SAMPLE).position(is_data).unwrap_or(1);

    let score = |index: usize| {
        let row = cells.row(index);
        let roles = row.cells().take(SAMPLE).filter(|cell| has_role(&key(cell))).count();
        let follows_gap = index > 0 && cells.row(index - 1).line + 1 < row.line;
        (
            row.cells().filter(|&cell| !cell.is_empty()).count()
                + usize::from(row.get(0).is_empty()),
            // Units repeat, and names do not.
            row.cells().collect::<HashSet<_>>().len(),
            roles,
            fit(row).1,
            follows_gap,
            std::cmp::Reverse(index),
        )
    };
    let named = (0..first_data)
        .filter(|&index| is_wide(cells.row(index)) && !cells.row(index).get(0).ends_with(':'))
        .max_by_key(|&index| score(index));
    let found = named
        .or_else(|| names_years(cells.row(first_data.min(cells.len() - 1))).then_some(first_data));

    let mut notes = Vec::new();
    let mut header: Vec<String> =
        found.iter().flat_map(|&index| cells.row(index).cells()).map(str::to_owned).collect();
    if let Some(first) = header.first_mut() {
        *first = first.trim_start_matches(['#', ' ']).to_owned();
    } else {
        notes.push(format!("{file} has no header, so its columns are called 1, 2, 3 and so on"));
        header = (1..=kinds.len()).map(|column| column.to_string()).collect();
    }
    // R leaves the column of row names without a heading.
    if format == Format::Aligned && header.len() + 1 == usual {
        header.insert(0, String::new());
    }
    // Units and translations come between the header and the data. They have words where the data
    // has numbers, and anything that might be a number, or a row of gaps, is data.
    let is_words = |row: Row<'_>| {
        let has_digits = kinds.iter().zip(row.cells()).any(|(usual, cell)| {
            matches!(usual, Kind::Number | Kind::Date)
                && cell.trim_start_matches(['-', '+']).starts_with(|c: char| c.is_ascii_digit())
        });
        is_comment(row) || (!has_digits && (fit(row).1 > 0 || row.get(0).is_empty()))
    };
    let start = found.map_or(first_data, |index| {
        (index + 1..first_data)
            .find(|&index| !is_words(cells.row(index)))
            .unwrap_or(first_data.max(index + 1))
    });
    let is_footer = |row: Row<'_>| {
        ["total", "totals", "grandtotal", "sum", "mean", "average"]
            .contains(&key(row.get(0)).as_str())
            || (row.extent() == 1 && usual > 1 && !is_value(row.get(0)) && row.get(0).contains(' '))
    };
    let end = cells.len() - cells.rows().rev().take_while(|&row| is_footer(row)).count();
    if end < cells.len() {
        notes.push(format!(
            "{file}: the totals or notes from line {} on are not data, and were skipped",
            cells.row(end).line
        ));
    }
    let is_header_again = |row: Row<'_>| {
        found.is_some()
            && row.len() == header.len()
            && row.cells().eq(header.iter().map(String::as_str))
    };
    cells.retain(|index, row| {
        (start..end).contains(&index)
            && !(is_comment(row) && fit(row).0 == 0)
            && !is_header_again(row)
    });
    if cells.len() == 0 {
        return Err(content(file, "there are no rows of data below the header"));
    }
    require_even_rows(cells, &mut header, format, file)?;
    Ok((header, notes))
}

/// Whether a row ends in three or more successive years, as a header may and data hardly does.
fn names_years(row: Row<'_>) -> bool {
    let years: Vec<Option<u16>> = row
        .cells()
        .take(row.extent())
        .rev()
        .take(3)
        .map(|cell| cell.parse().ok().filter(|_| cell.len() == 4))
        .collect();
    matches!(years[..], [Some(c), Some(b), Some(a)] if a + 1 == b && b + 1 == c)
}

/// A row with a cell too many or too few would put its values under the wrong names.
fn require_even_rows(
    cells: &Cells,
    header: &mut Vec<String>,
    format: Format,
    file: &str,
) -> Result<()> {
    let mut lengths: Vec<u32> = cells.par_rows().map(|row| row.len() as u32).collect();
    let middle = lengths.len() / 2;
    let usual = *lengths.select_nth_unstable(middle).1 as usize;
    let named = header.iter().rposition(|name| !name.is_empty()).map_or(0, |last| last + 1);
    // Some programs drop the empty cells at the end of every row that has them.
    let is_ragged = format == Format::Delimited
        && lengths.iter().filter(|&&length| (length as usize) < named).count()
            > 2.max(lengths.len() / 50);
    let is_uneven = |row: &Row<'_>| {
        let has_surplus = row.len() > named
            && (named..row.len()).any(|column| {
                is_value(row.get(column)) && (column >= header.len() || column >= usual)
            });
        has_surplus
            || (row.len() < named && !is_ragged)
            || (row.len() > usual.max(header.len()) && row.extent() > usual.max(header.len()))
    };
    if let Some(row) = cells.par_rows().find_first(is_uneven) {
        let cause = if row.len() < named {
            "a cell is missing, or the file is cut short"
        } else {
            "a cell may hold the separator, as a decimal comma does, without quotes"
        };
        return Err(content(
            format!("{file}, line {}", row.line),
            format!("this row has {} cells and the header {named}; {cause}", row.len()),
        ));
    }
    header.truncate(named.max(cells.rows().take(SAMPLE).map(Row::extent).max().unwrap_or(0)));
    Ok(())
}
