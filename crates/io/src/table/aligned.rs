//! Lines whose cells blanks divide. Where the lines are aligned, a word goes to the column that it
//! stands in, so that an empty cell or a name with a space does not shift the rest.

use std::fmt;
use std::ops::Range;

use super::cells::{Row, RowBuffer};
use super::format::{Lines, is_comment_line};
use crate::error::Result;

/// Prose is looked for in this many lines.
const MOST_PROSE: usize = 100;

/// The span of each column in characters; none if the lines are not aligned.
pub(super) struct Aligned(Vec<Range<usize>>);

/// What the lines have at one position. Where no word runs on from the one before, a column starts.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Cover {
    Blank,
    Start,
    Inside,
}

struct Word<'a> {
    span: Range<usize>,
    text: &'a str,
}

/// A remark may touch the last number of a line, as in `71.6all data from Whitby`.
fn without_remark(line: &str) -> &str {
    let Some(last) = line.rfind(|letter: char| letter.is_ascii_digit()) else { return line };
    let (numbers, rest) = line.split_at(last + 1);
    let ends_in_decimals =
        numbers.trim_end_matches(|letter: char| letter.is_ascii_digit()).ends_with('.');
    let is_remark = rest.contains(' ') && rest.chars().take(3).all(char::is_alphabetic);
    if ends_in_decimals && is_remark { numbers } else { line }
}

/// Whether a minus starts a number that has filled its column, as in `0.3-999.9`.
fn touch(before: &str, after: &str) -> bool {
    let is_decimal = |text: &str| text.contains('.') && text.parse::<f64>().is_ok();
    before.len() < 20
        && is_decimal(before)
        && after.split([' ', '-']).next().is_some_and(is_decimal)
}

/// Quotes keep words together.
fn words(line: &str) -> Vec<Word<'_>> {
    let line = without_remark(line);
    let mut words = Vec::new();
    let mut start = None;
    let mut is_quoted = false;
    for (column, (at, letter)) in line.char_indices().chain([(line.len(), ' ')]).enumerate() {
        is_quoted = (is_quoted ^ (letter == '"')) && at < line.len();
        match (start, (letter == ' ' || letter == '\t') && !is_quoted) {
            (None, false) => start = Some((column, at)),
            (Some((first, from)), true) => {
                words.push(Word { span: first..column, text: line[from..at].trim_matches('"') });
                start = None;
            }
            (Some((first, from)), false)
                if letter == '-' && touch(&line[from..at], &line[at + 1..]) =>
            {
                words.push(Word { span: first..column, text: &line[from..at] });
                start = Some((column, at));
            }
            _ => {}
        }
    }
    words
}

fn count_numbers(words: &[Word<'_>]) -> usize {
    words.iter().filter(|word| word.text.contains(|letter: char| letter.is_ascii_digit())).count()
}

fn is_data(words: &[Word<'_>]) -> bool {
    2 * count_numbers(words) >= words.len().max(1)
}

impl Aligned {
    pub(super) fn of(text: &str) -> Self {
        let filled = text
            .lines()
            .map(str::trim_end)
            .filter(|line| !line.is_empty() && !is_comment_line(line));
        let lines: Vec<Vec<Word<'_>>> = filled.map(words).collect();
        // A title or a header may have digits too, and would run the columns together.
        let early = &lines[..MOST_PROSE.min(lines.len() / 2)];
        let prose = early.iter().rposition(|words| count_numbers(words) == 0).unwrap_or(0);
        let mut covers = Vec::new();
        let mut counts = Vec::new();
        for words in lines.iter().skip(prose + 1).filter(|words| is_data(words)) {
            for word in words {
                covers.resize(covers.len().max(word.span.end), Cover::Blank);
                covers[word.span.start + 1..word.span.end].fill(Cover::Inside);
                covers[word.span.start] = covers[word.span.start].max(Cover::Start);
            }
            counts.push(words.len());
        }
        let mut columns: Vec<Range<usize>> = Vec::new();
        for (at, &cover) in covers.iter().enumerate() {
            match columns.last_mut() {
                Some(last) if last.end == at && cover == Cover::Inside => last.end += 1,
                _ if cover != Cover::Blank => columns.push(at..at + 1),
                _ => {}
            }
        }
        counts.sort_unstable();
        let is_aligned = counts.get(counts.len() / 4).is_some_and(|&usual| columns.len() >= usual);
        Self(if is_aligned { columns } else { Vec::new() })
    }

    pub(super) fn split(
        &self,
        lines: Lines<'_>,
        mut visit: impl FnMut(Row<'_>) -> Result<()>,
    ) -> Result<()> {
        let mut buffer = RowBuffer::default();
        for (line, number) in lines.numbered() {
            let mut words = words(line);
            if is_comment_line(line) {
                if is_data(&words) {
                    continue;
                }
                // It may be the header, whose mark must not count as a cell.
                let is_mark_alone = words[0].text.len() == 1 && words.len() > 1;
                let mark = if is_mark_alone { words.remove(0).text } else { "" };
                buffer.clear();
                for (i, word) in words.iter().enumerate() {
                    buffer.push_joined(&[if i == 0 { mark } else { "" }, word.text]);
                }
            } else if self.0.is_empty() || words.len() == self.0.len() {
                buffer.fill(words.iter().map(|word| word.text));
            } else {
                buffer.fill(self.by_position(&words).iter().map(|cell| cell.trim_start()));
            }
            visit(buffer.row(number))?;
        }
        Ok(())
    }

    fn by_position(&self, words: &[Word<'_>]) -> Vec<String> {
        let columns = &self.0;
        let mut cells = vec![String::new(); columns.len()];
        for Word { span, text } in words {
            let next =
                columns.partition_point(|column| column.end <= span.start).min(columns.len() - 1);
            let is_nearer_before = next > 0
                && columns[next].start.saturating_sub(span.end)
                    > span.start - columns[next - 1].end;
            cells[next - usize::from(is_nearer_before)].extend([" ", text]);
        }
        cells
    }
}

impl fmt::Display for Aligned {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.0.is_empty() {
            return f.write_str("text with blanks between cells");
        }
        let spans = self.0.iter().map(|span| format!("{}-{}", span.start + 1, span.end));
        write!(f, "text aligned at {}", crate::error::listing(spans))
    }
}
