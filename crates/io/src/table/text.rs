//! From a file's bytes to its text, in pieces that end with a line.

use std::io::{BufRead, BufReader, Read};
use std::path::Path;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Decoder, Encoding, UTF_8};

use crate::error::{IoError, Result, content, system};

const MOST_BYTES: u64 = 1 << 30;
const MOST_LINE_BYTES: usize = 1 << 26;
const PIECE_BYTES: u64 = 1 << 20;
/// The first piece must show the layout, however long the lines are.
const HEAD_LINES: usize = 12;
/// A piece ends this far before the text read so far, so that the last piece has any footer whole.
const TAIL_BYTES: usize = 1 << 14;

#[derive(Default)]
pub(super) struct Piece {
    pub(super) text: String,
    pub(super) lines_before: u32,
    pub(super) lines: u32,
    pub(super) is_last: bool,
}

impl Piece {
    pub(super) fn whole(text: String) -> Self {
        let lines = count(b'\n', &text) as u32 + 1;
        Self { text, lines_before: 0, lines, is_last: true }
    }
}

pub(super) struct Text {
    file: String,
    input: Box<dyn BufRead + Send>,
    is_packed: bool,
    bytes: Vec<u8>,
    total: u64,
    /// None as long as all is ASCII, which tells nothing.
    decoder: Option<Decoder>,
    /// Whether lines end in a lone carriage return, once that has been seen.
    has_lone_returns: Option<bool>,
    rest: String,
    lines: u32,
    is_done: bool,
}

fn count(byte: u8, text: &str) -> usize {
    memchr::memchr_iter(byte, text.as_bytes()).count()
}

fn too_large(file: &str) -> IoError {
    content(file, "the table is above the limit of 1 GiB; split it, or use NetCDF")
}

impl Text {
    pub(super) fn open(path: &Path) -> Result<Self> {
        let file = path.display().to_string();
        if path.metadata().map_err(system(path))?.len() > MOST_BYTES {
            return Err(too_large(&file));
        }
        let mut input = BufReader::new(std::fs::File::open(path).map_err(system(path))?);
        if input.fill_buf().map_err(system(path))?.starts_with(&[0x1f, 0x8b]) {
            let unpacked = BufReader::new(flate2::bufread::MultiGzDecoder::new(input));
            return Ok(Self { is_packed: true, ..Self::new(file, Box::new(unpacked)) });
        }
        Ok(Self::new(file, Box::new(input)))
    }

    pub(super) fn new(file: String, input: Box<dyn BufRead + Send>) -> Self {
        Self {
            file,
            input,
            is_packed: false,
            bytes: Vec::new(),
            total: 0,
            decoder: None,
            has_lone_returns: None,
            rest: String::new(),
            lines: 0,
            is_done: false,
        }
    }

    /// All the bytes, if they are those of a workbook.
    pub(super) fn take_workbook(&mut self) -> Result<Option<Vec<u8>>> {
        let start = self.input.fill_buf().unwrap_or_default();
        if !start.starts_with(b"PK\x03\x04") && !start.starts_with(&[0xd0, 0xcf, 0x11, 0xe0]) {
            return Ok(None);
        }
        self.read_bytes(MOST_BYTES + 1)?;
        Ok(Some(std::mem::take(&mut self.bytes)))
    }

    fn read_bytes(&mut self, most: u64) -> Result<()> {
        self.bytes.clear();
        let read = (&mut self.input).take(most).read_to_end(&mut self.bytes).map_err(|cause| {
            if self.is_packed {
                return content(
                    &self.file,
                    format!("the gzip data is damaged or cut short ({cause})"),
                );
            }
            IoError::System { place: self.file.clone(), cause }
        })?;
        self.total += read as u64;
        self.is_done = (read as u64) < most;
        if self.total > MOST_BYTES { Err(too_large(&self.file)) } else { Ok(()) }
    }

    fn read_text(&mut self, text: &mut String) -> Result<()> {
        self.read_bytes(PIECE_BYTES)?;
        let plain = Encoding::ascii_valid_up_to(&self.bytes);
        if self.decoder.is_none() && plain < self.bytes.len() {
            let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
            detector.feed(
                &self.bytes[plain.saturating_sub(64)..self.bytes.len().min(plain + 2048)],
                false,
            );
            self.decoder = Some(detector.guess(Some(b"es"), Utf8Detection::Allow).new_decoder());
        }
        let mut ascii = UTF_8.new_decoder();
        let decoder = self.decoder.as_mut().unwrap_or(&mut ascii);
        text.reserve(decoder.max_utf8_buffer_length(self.bytes.len()).unwrap_or(0));
        let _ = decoder.decode_to_string(&self.bytes, text, self.is_done);

        let is_lone = |pair: &[u8]| pair[0] == b'\r' && !b"\r\n".contains(&pair[1]);
        let shows_any =
            || text.as_bytes().windows(2).take(1 << 16).any(is_lone) || count(b'\n', text) == 0;
        if *self.has_lone_returns.get_or_insert_with(shows_any) && text.contains('\r') {
            *text = text.replace("\r\n", "\n").replace('\r', "\n");
        }
        Ok(())
    }

    pub(super) fn next_piece(&mut self) -> Result<Option<Piece>> {
        if self.is_done {
            return Ok(None);
        }
        let mut text = std::mem::take(&mut self.rest);
        loop {
            self.read_text(&mut text)?;
            if self.is_done {
                break;
            }
            let is_too_few =
                self.lines == 0 && text.len() < MOST_LINE_BYTES && count(b'\n', &text) < HEAD_LINES;
            if let Some(end) = end_of_piece(&text).filter(|_| !is_too_few) {
                self.rest = text.split_off(end);
                break;
            }
            if text.len() > MOST_LINE_BYTES {
                let place = format!("{}, line {}", self.file, self.lines + 1);
                return Err(content(place, "the line is above the limit of 64 MiB"));
            }
        }
        let lines_before = self.lines;
        let breaks = count(b'\n', &text) as u32;
        self.lines += breaks;
        Ok(Some(Piece { text, lines_before, lines: breaks + 1, is_last: self.is_done }))
    }

    /// Makes the first piece the only one, for a format in which a line depends on those before.
    pub(super) fn join_rest(&mut self, first: &mut Piece) -> Result<()> {
        while let Some(piece) = self.next_piece()? {
            first.text += &piece.text;
        }
        *first = Piece::whole(std::mem::take(&mut first.text));
        Ok(())
    }
}

/// A line break outside quotes, which is one after an even number of them. If none of the last few
/// is, then a stray quote made the number odd.
fn end_of_piece(text: &str) -> Option<usize> {
    let bytes = &text.as_bytes()[..text.len().checked_sub(TAIL_BYTES)?];
    let last = memchr::memrchr(b'\n', bytes)? + 1;
    let mut quotes = count(b'"', &text[..last]);
    let mut end = last;
    for earlier in memchr::memrchr_iter(b'\n', &bytes[..last - 1]).take(100) {
        if quotes.is_multiple_of(2) {
            return Some(end);
        }
        quotes -= count(b'"', &text[earlier + 1..end]);
        end = earlier + 1;
    }
    Some(last)
}
