//! One file, of which the head has been read: its format, its header and a sample of its rows.

use std::path::Path;
use std::sync::{Mutex, PoisonError};

use rayon::prelude::*;

use super::body_rows::{Shape, Verdict};
use super::cells::{Cells, Row};
use super::format::{Format, Lines};
use super::header::{Header, Source, is_rule};
use super::kinds::Kind;
use super::names::{Role, key};
use super::text::{Piece, Text};
use super::values::Values;
use super::workbook;
use crate::error::{Result, ambiguous, content, listing};
use crate::reader::Reader;

/// The most rows to judge a file by.
const HEAD_ROWS: usize = 100_000;

pub(super) struct Sheet {
    pub(super) file: String,
    /// The file's name without its extensions.
    pub(super) stem: String,
    pub(super) format: Format,
    pub(super) header: Header,
    /// The names of the columns, reduced for comparing.
    pub(super) keys: Vec<String>,
    /// The rows of data in about the first megabyte.
    pub(super) sample: Cells,
    pub(super) is_all_in_sample: bool,
    pub(super) values: Values,
    shape: Shape,
    notes: Vec<String>,
    unread: Mutex<Unread>,
    /// The lines of remarks and totals that were skipped.
    skipped: Mutex<Vec<u32>>,
    /// Those on which the header came again.
    headers: Mutex<Vec<u32>>,
}

struct Unread {
    first: Option<Piece>,
    /// None once any piece has failed.
    text: Option<Text>,
    count: usize,
}

/// What each thread kept, and the result of each piece with the thread that it came from.
pub(super) struct Scanned<S, T> {
    pub(super) states: Vec<S>,
    pub(super) pieces: Vec<(usize, T)>,
}

/// The first error in order, so that the message does not depend on the threads.
pub(super) fn in_order<T: Send>(
    results: impl IndexedParallelIterator<Item = Result<T>>,
) -> Result<Vec<T>> {
    results.collect::<Vec<_>>().into_iter().collect()
}

/// `tmax.MAD.csv.gz` gives `tmax.MAD`, and `08001.2` stays.
fn stem_of(file: &str) -> String {
    let name = Path::new(file).file_name().unwrap_or_default().to_string_lossy();
    let name = name.strip_suffix(".gz").or(name.strip_suffix(".GZ")).unwrap_or(&name);
    let is_ending =
        |ending: &str| ending.len() <= 4 && !ending.starts_with(|c: char| c.is_ascii_digit());
    let parts =
        name.rsplit_once('.').filter(|(stem, ending)| !stem.is_empty() && is_ending(ending));
    parts.map_or(name, |(stem, _)| stem).to_owned()
}

impl Sheet {
    pub(super) fn open(reader: &Reader, path: &Path) -> Result<Self> {
        Self::of(reader, path.display().to_string(), Text::open(path)?)
    }

    pub(super) fn of(reader: &Reader, file: String, mut text: Text) -> Result<Self> {
        let mut notes = Vec::new();
        let book = text.take_workbook()?;
        let mut first = match &book {
            Some(bytes) => {
                Piece::whole(workbook::to_text(&file, bytes, reader.sheet.as_deref(), &mut notes)?)
            }
            None => text.next_piece()?.unwrap_or_default(),
        };
        if first.text.bytes().take(4096).filter(|&byte| byte == 0).count() > 4 {
            let problem =
                "this is neither a table nor NetCDF; if it is UTF-16, it lacks its byte-order mark";
            return Err(content(file, problem));
        }
        let skipped = first.text.split_inclusive('\n').take(reader.skip);
        let skipped_bytes: usize = skipped.clone().map(str::len).sum();
        let lines_before = skipped.count() as u32;
        let format = if book.is_some() {
            Format::Workbook
        } else {
            Format::of(&first.text[skipped_bytes..])
        };
        if matches!(format, Format::Cpt) {
            text.join_rest(&mut first)?;
        }
        first.text.drain(..skipped_bytes);
        first.lines_before = lines_before;

        let mut head = Cells::default();
        format.split(Lines { file: &file, text: &first.text, before: lines_before }, |row| {
            if head.len() < HEAD_ROWS && !is_rule(row) {
                head.push(row);
            }
            Ok(())
        })?;
        let of_list = || reader.is_list.then(|| Header::of_list(&head, &format)).flatten();
        let mut header = match format.names().map(Header::given).or_else(of_list) {
            Some(header) => header,
            None => Header::find(&head, &format, &file)?,
        };
        if !reader.names.is_empty() {
            header.names.clone_from(&reader.names);
            header.source = Source::Given;
        }
        let shape = Shape::of(&header, &head, &format);
        let mut sample = Cells::default();
        let end = shape.totals(&header, &format, &first).map_or(u32::MAX, |totals| totals.line);
        for row in head.rows().filter(|row| (header.first_data_line..end).contains(&row.line)) {
            if shape.is_plain(row) || shape.judge(&header, row, &file)? == Verdict::Data {
                sample.push(row);
            }
        }
        if sample.len() == 0 {
            return Err(content(file, "there are no rows of data below the header"));
        }
        let named = header.extent();
        header.names.truncate(sample.rows().take(1000).map(Row::extent).fold(named, usize::max));
        if header.source == Source::None {
            notes
                .push(format!("{file} has no header, so its columns are called 1, 2, 3 and so on"));
        }

        let keys: Vec<String> = header.names.iter().map(|name| key(name)).collect();
        Ok(Self {
            stem: stem_of(&file),
            is_all_in_sample: first.is_last && head.len() < HEAD_ROWS,
            values: Values::new(reader, &format, &keys, &sample),
            file,
            format,
            header,
            keys,
            sample,
            shape,
            notes,
            unread: Mutex::new(Unread { first: Some(first), text: Some(text), count: 0 }),
            skipped: Mutex::default(),
            headers: Mutex::default(),
        })
    }

    pub(super) fn names(&self) -> &[String] {
        &self.header.names
    }

    pub(super) fn place(&self, line: u32, column: usize) -> String {
        match self.names().get(column).filter(|name| !name.is_empty()) {
            Some(name) => format!("{}, line {line}, column {name}", self.file),
            None => format!("{}, line {line}, column {}", self.file, column + 1),
        }
    }

    pub(super) fn kind(&self, column: usize) -> Kind {
        Kind::of_column(
            self.sample.rows().filter(|row| !self.values.is_mark(row.get(column))),
            column,
        )
    }

    /// The filled cells of a column in the sample.
    pub(super) fn cells(&self, column: usize) -> impl Iterator<Item = &str> + Clone {
        self.sample.rows().map(move |row| row.get(column)).filter(|cell| !cell.is_empty())
    }

    /// The columns whose names have a role, the surest first.
    pub(super) fn roles(&self, role: Role) -> impl Iterator<Item = usize> + use<> {
        let ranked =
            self.keys.iter().zip(0..).filter_map(|(key, column)| Some((role.rank(key)?, column)));
        let mut ranked: Vec<(usize, usize)> = ranked.collect();
        ranked.sort_unstable();
        ranked.into_iter().map(|(_, column)| column)
    }

    pub(super) fn role(&self, role: Role) -> Option<usize> {
        self.roles(role).next()
    }

    /// The column with a name: spelt exactly so, or else but for case, accents and punctuation.
    pub(super) fn find(&self, name: &str) -> Result<Option<usize>> {
        let columns = 0..self.keys.len();
        let key = key(name);
        let mut found: Vec<usize> =
            columns.clone().filter(|&column| self.names()[column] == name).collect();
        if found.is_empty() {
            found.extend(columns.filter(|&column| self.keys[column] == key && !key.is_empty()));
        }
        match found[..] {
            [a, b, ..] => Err(ambiguous(
                &self.file,
                format!("columns {} and {} are both called {name}", a + 1, b + 1),
                "give all columns their names with --names",
            )),
            _ => Ok(found.pop()),
        }
    }

    pub(super) fn column(&self, name: &str) -> Result<usize> {
        let known = || listing(self.names().iter().filter(|name| !name.is_empty()));
        let problem = || format!("there is no column {name}; the columns are {}", known());
        self.find(name)?.ok_or_else(|| content(&self.file, problem()))
    }

    /// Reads the whole file, once: each thread takes the next piece as it finishes one.
    pub(super) fn scan<S: Send, T: Send>(
        &self,
        start: impl Fn() -> S + Sync,
        read: impl Fn(&mut S, &Piece) -> Result<T> + Sync,
    ) -> Result<Scanned<S, T>> {
        let unread = || self.unread.lock().unwrap_or_else(PoisonError::into_inner);
        let is_small = unread().first.as_ref().is_none_or(|first| first.is_last);
        let work = |thread: usize| {
            let mut state = start();
            let mut results = Vec::new();
            loop {
                let Some((number, piece)) = unread().next() else { break };
                let result = piece.and_then(|piece| read(&mut state, &piece));
                if result.is_err() {
                    unread().text = None;
                }
                results.push((number, result.map(|own| (thread, own))));
            }
            (state, results)
        };
        let threads = if is_small { 1 } else { rayon::current_num_threads() };
        let (states, results): (Vec<S>, Vec<Vec<_>>) =
            (0..threads).into_par_iter().map(work).unzip();
        let mut results: Vec<_> = results.into_iter().flatten().collect();
        results.sort_by_key(|&(number, _)| number);
        Ok(Scanned {
            states,
            pieces: results.into_iter().map(|(_, result)| result).collect::<Result<_>>()?,
        })
    }

    /// The rows of data as text, in parts.
    pub(super) fn all_rows(&self) -> Result<Vec<Cells>> {
        let keep = |(): &mut (), piece: &Piece| {
            let mut cells = Cells::default();
            self.for_each_row(piece, |row| {
                cells.push(row);
                Ok(())
            })?;
            Ok(cells)
        };
        Ok(self.scan(|| (), keep)?.pieces.into_iter().map(|(_, cells)| cells).collect())
    }

    /// Visits the rows of data in a piece.
    pub(super) fn for_each_row(
        &self,
        piece: &Piece,
        mut visit: impl FnMut(Row<'_>) -> Result<()>,
    ) -> Result<()> {
        let mut lines = Lines { file: &self.file, text: &piece.text, before: piece.lines_before };
        if let Some(totals) = self.shape.totals(&self.header, &self.format, piece) {
            lines.text = &lines.text[..totals.start];
            self.skip(totals.line);
        }
        self.format.split(lines, |row| {
            if row.line < self.header.first_data_line {
                return Ok(());
            }
            if !self.shape.is_plain(row) {
                match self.shape.judge(&self.header, row, &self.file)? {
                    Verdict::Data => {}
                    Verdict::Nothing => return Ok(()),
                    Verdict::HeaderAgain => {
                        self.headers.lock().unwrap_or_else(PoisonError::into_inner).push(row.line);
                        return Ok(());
                    }
                    Verdict::Remark => {
                        self.skip(row.line);
                        return Ok(());
                    }
                }
            }
            visit(row)
        })
    }

    fn skip(&self, line: u32) {
        self.skipped.lock().unwrap_or_else(PoisonError::into_inner).push(line);
    }

    /// The first line of words that heads a further block, once the file has been scanned.
    pub(super) fn second_title(&self) -> Option<u32> {
        let mut headers = self.headers.lock().unwrap_or_else(PoisonError::into_inner);
        headers.sort_unstable();
        let is_title =
            |&line: &u32| (line + 1..=line + 3).any(|below| headers.binary_search(&below).is_ok());
        self.skipped
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .iter()
            .copied()
            .filter(is_title)
            .min()
    }

    /// What was not plain, once the file has been scanned.
    pub(super) fn notes(&self) -> Vec<String> {
        let mut lines = self.skipped.lock().unwrap_or_else(PoisonError::into_inner).clone();
        lines.sort_unstable();
        let note = format!(
            "{}: the totals or remarks at line {} are not data, and were skipped",
            self.file,
            listing(&lines)
        );
        self.notes.iter().cloned().chain((!lines.is_empty()).then_some(note)).collect()
    }
}

impl Unread {
    fn next(&mut self) -> Option<(usize, Result<Piece>)> {
        let piece = match self.first.take() {
            Some(first) => Ok(first),
            None => self.text.as_mut()?.next_piece().transpose()?,
        };
        if piece.is_err() {
            self.text = None;
        }
        self.count += 1;
        Some((self.count, piece))
    }
}
