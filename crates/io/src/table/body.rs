//! The one pass over a table's rows, straight into numbers.

use std::ops::Range;
use std::sync::atomic::{AtomicUsize, Ordering};

use rayon::prelude::*;

use super::block::Block;
use super::coordinates::{meaning_of_o, place_of};
use super::format::Format;
use super::interner::{Entry, Interner};
use super::layout::{Layout, Station, variable};
use super::names::key;
use super::row_dates;
use super::sheet::Sheet;
use super::text::Piece;
use super::values::Tally;
use crate::Variable;
use crate::calendar::Moment;
use crate::description::Description;
use crate::error::{Result, ambiguous, content};
use crate::reader::Reader;

/// The most values that tables may hold, gaps included: 4 GB.
pub(super) const MOST_VALUES: usize = 500_000_000;

/// A table, read.
pub(super) struct Body {
    pub(super) file: String,
    pub(super) layout: Layout,
    pub(super) groups: Vec<Group>,
    /// The different dates of its rows; `None` for rows that sum up others.
    pub(super) moments: Vec<Option<Moment>>,
    pub(super) description: Description,
    pub(super) notes: Vec<String>,
    pub(super) tally: Tally,
    blocks: Vec<Block>,
}

/// The rows that have the same labels.
pub(super) struct Group {
    pub(super) station: Station,
    /// What its element says, and its unit.
    pub(super) variable: Variable,
    pub(super) line: u32,
    /// Each block that has some of its rows, with those.
    spans: Vec<(u32, Range<u32>)>,
}

/// Rows that follow each other.
pub(super) struct Run<'a> {
    pub(super) dates: &'a [u32],
    /// Row after row.
    pub(super) values: &'a [f64],
}

/// What a thread keeps from piece to piece.
struct Worker<'a> {
    labels: Interner<'a>,
    dates: Interner<'a>,
    /// For each of the labels, whether its element was asked for.
    wanted: Vec<bool>,
    tally: Tally,
}

impl Body {
    pub(super) fn read(reader: &Reader, sheet: &Sheet) -> Result<Self> {
        let layout = Layout::of(reader, sheet)?;
        let label_columns = layout.labels.columns();
        let date_columns = layout.timing.columns_down();
        let fills_down = matches!(sheet.format, Format::Workbook);
        let start = || Worker {
            labels: Interner::new(&label_columns, fills_down && !date_columns.is_empty()),
            dates: Interner::new(&date_columns, fills_down && date_columns.len() > 1),
            wanted: Vec::new(),
            tally: Tally::default(),
        };
        let count = AtomicUsize::new(0);
        let scanned = sheet.scan(start, |worker, piece| {
            let most = piece.lines as usize * layout.columns.len();
            if count.fetch_add(most, Ordering::Relaxed) + most > 2 * MOST_VALUES {
                return Err(content(
                    &sheet.file,
                    format!("the table is above the limit of {MOST_VALUES} values"),
                ));
            }
            worker.read(reader, sheet, &layout, piece)
        })?;

        let names_series = !label_columns.is_empty() || layout.places().next().is_some();
        if let Some(line) = sheet.second_title().filter(|_| !names_series) {
            return Err(ambiguous(
                format!("{}, line {line}", sheet.file),
                "this title heads another block, which may be of another station or variable",
                "give each its own file, or add a column of ids",
            ));
        }

        let mut tally = Tally::default();
        let mut labels = Vec::new();
        let mut dates = Vec::new();
        for worker in scanned.states {
            tally = tally.merge(worker.tally);
            labels.push(worker.labels);
            dates.push(worker.dates);
        }
        sheet.require_one_mark(&tally)?;
        let (labels, label_numbers) = Interner::merge(labels);
        let (dates, date_numbers) = Interner::merge(dates);
        let renumber = |(thread, mut block): (usize, Block)| {
            for (numbers, new) in
                [(&mut block.groups, &label_numbers), (&mut block.dates, &date_numbers)]
            {
                for number in numbers {
                    *number = new[thread][*number as usize];
                }
            }
            block
        };
        let mut body = Self {
            file: sheet.file.clone(),
            groups: groups(sheet, &layout, &labels)?,
            moments: row_dates::read(reader, sheet, &layout.timing, &dates)?,
            description: layout.describe(sheet),
            notes: sheet.notes(),
            layout,
            tally,
            blocks: scanned.pieces.into_par_iter().map(renumber).collect(),
        };
        if let Some(entry) = body.moments.iter().position(Option::is_none) {
            let line = dates[entry].line;
            body.notes.push(format!(
                "{}: rows that sum up others, as on line {line}, were skipped",
                body.file
            ));
        }
        body.number_rows_if_needed();
        body.sort_rows();
        Ok(body)
    }

    /// Rows without dates are the years 1, 2, 3, and whole series without ids are called so.
    fn number_rows_if_needed(&mut self) {
        let Layout { timing, labels, .. } = &self.layout;
        let count: usize = self.blocks.iter().map(|block| block.dates.len()).sum();
        let is_undated = timing.down.is_empty() && timing.across.is_empty();
        let is_unnamed =
            timing.down.is_empty() && !is_undated && labels.columns().is_empty() && count > 1;
        if is_undated {
            self.moments = (1..=count as i32).map(|year| Some(Moment::new(year, 1, 1))).collect();
        } else if is_unnamed {
            let Group { station, variable, line, .. } = self.groups.swap_remove(0);
            let numbered = |number: usize| {
                let station = Station { id: number.to_string(), ..station.clone() };
                Group { station, variable: variable.clone(), line, spans: Vec::new() }
            };
            self.groups = (1..=count).map(numbered).collect();
        } else {
            return;
        }
        let numbers = self
            .blocks
            .iter_mut()
            .flat_map(|block| if is_undated { &mut block.dates } else { &mut block.groups });
        for (number, row) in numbers.zip(0..) {
            *number = row;
        }
    }

    fn sort_rows(&mut self) {
        let runs: Vec<_> = self.blocks.par_iter_mut().map(Block::sort).collect();
        for (runs, block) in runs.into_iter().zip(0..) {
            for (group, rows) in runs {
                self.groups[group as usize].spans.push((block, rows));
            }
        }
    }

    pub(super) fn row_count(&self, group: usize) -> usize {
        self.groups[group].spans.iter().map(|(_, rows)| rows.len()).sum()
    }

    /// The rows of a group, in the order of the file.
    pub(super) fn runs(&self, group: usize) -> impl Iterator<Item = Run<'_>> {
        let width = self.layout.columns.len();
        self.groups[group].spans.iter().map(move |(block, rows)| {
            let block = &self.blocks[*block as usize];
            let [start, end] = [rows.start, rows.end].map(|row| row as usize);
            Run {
                dates: &block.dates[start..end],
                values: &block.values[start * width..end * width],
            }
        })
    }

    /// The line of one of a group's rows.
    pub(super) fn line(&self, group: usize, position: usize) -> u32 {
        let spans = self.groups[group].spans.iter();
        let mut rows = spans.flat_map(|(block, rows)| rows.clone().map(|row| (*block, row)));
        rows.nth(position).map_or(0, |(block, row)| self.blocks[block as usize].line(row))
    }

    /// Whether all rows of each group come before those of the next.
    pub(super) fn has_groups_in_turn(&self) -> bool {
        let starts = self
            .groups
            .iter()
            .flat_map(|group| &group.spans)
            .map(|(block, rows)| (*block, rows.start));
        starts.is_sorted()
    }

    /// Row after row.
    pub(super) fn into_values(self) -> Vec<Vec<f64>> {
        self.blocks.into_iter().map(|block| block.values).collect()
    }
}

impl Worker<'_> {
    fn read(
        &mut self,
        reader: &Reader,
        sheet: &Sheet,
        layout: &Layout,
        piece: &Piece,
    ) -> Result<Block> {
        let element = layout.labels.element.filter(|_| !reader.variables.is_empty());
        let rows = piece.lines as usize;
        let mut block =
            Block::with_capacity(rows, piece.text.len().min(rows * layout.columns.len()));
        sheet.for_each_row(piece, |row| {
            let group = self.labels.number(row);
            if group == self.wanted.len() {
                let named =
                    element.map(|column| key(layout.labels.cell(self.labels.text(group), column)));
                self.wanted.push(
                    named.is_none_or(|own| reader.variables.iter().any(|name| key(name) == own)),
                );
            }
            if !self.wanted[group] {
                return Ok(());
            }
            block.start_row(row.line, group, self.dates.number(row));
            for &column in &layout.columns {
                block.values.push(sheet.number(row, column, &mut self.tally)?);
            }
            Ok(())
        })?;
        if element.is_some() {
            block.values.shrink_to_fit();
        }
        sheet.values.replace_marks(&mut block.values);
        Ok(block)
    }
}

fn groups(sheet: &Sheet, layout: &Layout, entries: &[Entry]) -> Result<Vec<Group>> {
    let labels = &layout.labels;
    let o_is_east = labels.place.and_then(|[lon, _]| meaning_of_o(sheet, lon));
    let group = |Entry { text, line }: &Entry| {
        let cell = |column: usize| labels.cell(text, column);
        let place = match labels.place {
            Some(columns) => {
                place_of(sheet, columns.map(|column| (cell(column), *line, column)), o_is_east)?
            }
            None if labels.id.is_empty() => layout.station.place,
            None => [f64::NAN; 2],
        };
        let id = match labels.id.first() {
            Some(&column) if cell(column).is_empty() => {
                return Err(content(sheet.place(*line, column), "the id is empty"));
            }
            Some(_) => labels.id.iter().map(|&column| cell(column)).collect::<Vec<_>>().join(" "),
            None if labels.place.is_some() && !place[0].is_nan() => {
                format!("{}E {}N", place[0], place[1])
            }
            None => layout.station.id.clone(),
        };
        let [name, element, unit] =
            [labels.name, labels.element, labels.unit].map(|column| column.map_or("", cell));
        let unit = if unit.is_empty() { sheet.header.unit_in_prose(element) } else { unit };
        let station = Station { id, name: name.to_owned(), place };
        Ok(Group { station, variable: variable(element, unit), line: *line, spans: Vec::new() })
    };
    entries.iter().map(group).collect()
}
