//! One sheet of a workbook, as lines with tabs between their cells.

use std::io::Cursor;

use calamine::{Data, Reader as _, Sheets};

use super::kinds::is_value;
use crate::error::{Result, ambiguous, content, listing};

/// A lone cell this many rows below the rest is no part of the table.
const FAR_ROWS: u32 = 100;

/// A cell that is not empty. Only those are held, since one stray cell can span a billion others.
struct Cell {
    row: u32,
    column: u32,
    text: String,
}

type Book<'a> = Sheets<Cursor<&'a [u8]>>;

/// `asked` names the sheet.
pub(super) fn to_text(
    file: &str,
    bytes: &[u8],
    asked: Option<&str>,
    notes: &mut Vec<String>,
) -> Result<String> {
    let damaged = |error: calamine::Error| {
        content(file, format!("cannot be read as a workbook, and may be damaged ({error})"))
    };
    let mut book = calamine::open_workbook_auto_from_rs(Cursor::new(bytes)).map_err(damaged)?;
    let names = book.sheet_names();
    let mut sheets = Vec::new();
    for name in &names {
        if asked.is_none_or(|asked| asked.to_lowercase() == name.to_lowercase()) {
            sheets.push(cells_of(&mut book, name).map_err(damaged)?);
        }
    }
    if sheets.iter().any(|cells| is_table(cells)) {
        sheets.retain(|cells| is_table(cells));
    }
    sheets.retain(|cells| !cells.is_empty());
    let [cells] = &mut sheets[..] else {
        let problem = format!("the workbook has the sheets {}", listing(&names));
        return Err(ambiguous(file, problem, "choose one with --sheet"));
    };
    while let [.., before, last] = &cells[..]
        && last.row - before.row > FAR_ROWS
    {
        notes.push(format!(
            "{file}: the lone cell in row {} is no part of the table, and was skipped",
            last.row + 1
        ));
        cells.pop();
    }
    Ok(lines(cells))
}

/// In order of rows, and then of columns.
fn cells_of(book: &mut Book<'_>, name: &str) -> std::result::Result<Vec<Cell>, calamine::Error> {
    let mut cells = Vec::new();
    let mut add = |(row, column): (u32, u32), value: &Data| {
        let text = text_of(value);
        if !text.is_empty() {
            cells.push(Cell { row, column, text });
        }
    };
    if let Sheets::Xlsx(book) = book {
        // A chart has a sheet too, without cells.
        let mut reader = match book.worksheet_cells_reader(name) {
            Err(calamine::XlsxError::NotAWorksheet(_)) => return Ok(Vec::new()),
            other => other?,
        };
        while let Some(cell) = reader.next_cell()? {
            add(cell.get_position(), &cell.get_value().clone().into());
        }
    } else {
        let range = book.worksheet_range(name)?;
        let (top, left) = range.start().unwrap_or_default();
        for (row, column, value) in range.used_cells() {
            add((top + row as u32, left + column as u32), value);
        }
    }
    // These are the limits of the formats, so only damage leads past them.
    if cells.iter().any(|cell| cell.row >= 1 << 24 || cell.column >= 1 << 14) {
        return Err(calamine::Error::Msg("a cell lies outside the sheet"));
    }
    cells.sort_by_key(|cell| (cell.row, cell.column));
    cells.dedup_by_key(|cell| (cell.row, cell.column));
    Ok(cells)
}

fn is_table(cells: &[Cell]) -> bool {
    let holds_values =
        |row: &&[Cell]| row.iter().filter(|cell| is_value(&cell.text)).nth(1).is_some();
    cells.chunk_by(|a, b| a.row == b.row).filter(holds_values).nth(1).is_some()
}

fn lines(cells: &[Cell]) -> String {
    let left = cells.iter().map(|cell| cell.column).min().unwrap_or(0);
    let mut text = String::new();
    let mut row = 0;
    let mut column = left;
    for cell in cells {
        if cell.row > row {
            text.extend((row..cell.row).map(|_| '\n'));
            row = cell.row;
            column = left;
        }
        text.extend((column..cell.column).map(|_| '\t'));
        column = cell.column;
        let plain = cell.text.replace(['\t', '\n', '\r'], " ");
        text += &if plain.starts_with('"') {
            format!("\"{}\"", plain.replace('"', "\"\""))
        } else {
            plain
        };
    }
    text
}

fn text_of(cell: &Data) -> String {
    let Data::DateTime(date) = cell else { return cell.to_string() };
    if (0.0..=1.0).contains(&date.as_f64()) {
        let seconds = (86_400.0 * date.as_f64()).round() as u32;
        return format!("{:02}:{:02}:{:02}", seconds / 3600, seconds / 60 % 60, seconds % 60);
    }
    match date.to_ymd_hms_milli() {
        (year, month, day, 0, 0, 0, _) => format!("{year:04}-{month:02}-{day:02}"),
        (year, month, day, hour, minute, second, _) => {
            format!("{year:04}-{month:02}-{day:02} {hour:02}:{minute:02}:{second:02}")
        }
    }
}
