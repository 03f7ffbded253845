//! Which rows below a header are data.

use super::cells::{Cells, Row};
use super::format::{Format, Lines};
use super::header::{Header, is_rule};
use super::kinds::is_value;
use super::names::key;
use super::text::Piece;
use crate::error::{Result, content};
use crate::spelling::is_among;

#[derive(PartialEq)]
pub(super) enum Verdict {
    Data,
    /// A rule or a comment.
    Nothing,
    HeaderAgain,
    /// Words, which the user should know were skipped.
    Remark,
}

/// The shape that rows of data have.
pub(super) struct Shape {
    /// The number of cells that most have, and that of the columns up to the last with a name.
    usual: usize,
    named: usize,
    /// Some programs drop the empty cells at the end of every row that has them.
    is_ragged: bool,
    is_aligned: bool,
    first_heading: Vec<u8>,
}

/// Where the rows of totals at the end of a file start.
pub(super) struct Totals {
    /// In the bytes of the last piece.
    pub(super) start: usize,
    pub(super) line: u32,
}

fn is_total(row: Row<'_>) -> bool {
    is_among(&key(row.get(0)), "total totals grandtotal sum mean average")
}

impl Shape {
    pub(super) fn of(header: &Header, head: &Cells, format: &Format) -> Self {
        let below = head.rows().filter(|row| row.line >= header.first_data_line);
        let mut lengths: Vec<usize> = below.map(Row::len).collect();
        lengths.sort_unstable();
        let named = header.extent();
        let short = lengths.partition_point(|&length| length < named);
        Self {
            usual: lengths.get(lengths.len() / 2).copied().unwrap_or(named),
            named,
            is_ragged: match format {
                Format::Delimited(_) => short > 2.max(lengths.len() / 50),
                _ => matches!(format, Format::Workbook),
            },
            is_aligned: matches!(format, Format::Aligned(_)),
            first_heading: header
                .rows
                .rows()
                .next()
                .map_or(Vec::new(), |row| row.bytes(0).to_vec()),
        }
    }

    /// Nearly every row is plainly data, and is spared the closer look.
    #[inline(always)]
    pub(super) fn is_plain(&self, row: Row<'_>) -> bool {
        let first = row.bytes(0);
        row.len() == self.usual
            && (self.usual == self.named
                || (self.usual == self.named + 1 && row.bytes(self.named).is_empty()))
            && !self.is_aligned
            && first.first().is_some_and(u8::is_ascii_alphanumeric)
            && first != self.first_heading
            && (row.len() == 1 || !row.bytes(1).is_empty())
    }

    pub(super) fn judge(&self, header: &Header, row: Row<'_>, file: &str) -> Result<Verdict> {
        let extent = row.extent();
        let is_again = |own: Row<'_>| {
            own.get(0) == row.get(0) && own.cells().take(own.extent()).eq(row.cells().take(extent))
        };
        if is_rule(row) || header.is_comment(row) {
            return Ok(Verdict::Nothing);
        }
        if header.rows.rows().any(is_again) {
            return Ok(Verdict::HeaderAgain);
        }
        let is_sentence =
            extent == 1 && self.named > 1 && !is_value(row.get(0)) && row.get(0).contains(' ');
        if is_sentence || (self.is_aligned && header.is_words(row)) {
            return Ok(Verdict::Remark);
        }
        self.require_even(header, row, file)?;
        Ok(Verdict::Data)
    }

    /// A few rows of different totals may follow the data. Rows with one such label are a station.
    pub(super) fn totals(&self, header: &Header, format: &Format, piece: &Piece) -> Option<Totals> {
        if !piece.is_last || format.names().is_some() {
            return None;
        }
        let mut start = None;
        let mut labels = Vec::new();
        let mut rest = piece.text.trim_end();
        while let Some((before, text)) = rest.rsplit_once('\n') {
            let mut total = None;
            let mut is_data = false;
            let looked = format.split(Lines { file: "", text, before: 0 }, |row| {
                // Below aligned numbers, a lone one names the mark for gaps.
                let is_lone = self.is_aligned && self.named > 3 && !text.trim().contains(' ');
                let is_prose = self.is_aligned && header.is_prose(row);
                total = (is_total(row) || is_lone || is_prose)
                    .then(|| if is_total(row) { row.get(0) } else { text }.to_owned());
                is_data = self.judge(header, row, "")? == Verdict::Data;
                Ok(())
            });
            match total {
                Some(label) if labels.contains(&label) => return None,
                Some(label) => {
                    labels.push(label);
                    start = Some(before.len() + 1);
                }
                None if is_data || looked.is_err() => break,
                None => {}
            }
            rest = before;
        }
        let lines = piece.text[..start?].matches('\n').count() as u32;
        Some(Totals { start: start?, line: piece.lines_before + lines + 1 })
    }

    /// A row with a cell too many or too few would put its values under the wrong names.
    fn require_even(&self, header: &Header, row: Row<'_>, file: &str) -> Result<()> {
        let Self { usual, named, .. } = *self;
        let width = header.names.len();
        let has_surplus = (named..row.len())
            .any(|column| column >= usual.min(width) && is_value(row.get(column)));
        let is_long = row.extent() > usual.max(width) && !self.is_aligned;
        let cause = if row.len() < named && !self.is_ragged {
            "a cell is missing, or the file is cut short"
        } else if has_surplus || is_long {
            "a cell may hold the separator, as a decimal comma does, without quotes"
        } else {
            return Ok(());
        };
        let mut problem =
            format!("this row has {} cells and the header {named}; {cause}", row.len());
        if row.line == header.first_data_line {
            problem += "; or the header is another, which --skip or --names can give";
        }
        Err(content(format!("{file}, line {}", row.line), problem))
    }
}
