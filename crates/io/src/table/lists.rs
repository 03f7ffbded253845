//! Lists of stations, and tables of their classes.

use std::collections::HashMap;
use std::io::Cursor;
use std::path::Path;

use isoclime::ZoningError;
use isoclime::features::sphere::kilometres;
use isoclime::features::{SeriesSource, Sites};
use isoclime::zones::series_near;

use super::cells::{Cells, Row};
use super::coordinates::{meaning_of_o, place_of};
use super::labels::Labels;
use super::sheet::Sheet;
use super::text::Text;
use crate::dataset::Dataset;
use crate::error::{Result, content, listing};
use crate::overlay::{Classes, Directory, choose_field, places_of};
use crate::reader::Reader;
use crate::spelling::folded;

/// The corner of a square cell lies 1.41 times as far off as its side.
const REACH: f64 = 1.42;
/// Kilometres between two files' places for one id.
const SAME_CELL: f64 = 1.0;
const SAME_STATION: f64 = 100.0;

/// The column of ids, if the file is a table that has one, and otherwise each of its lines.
fn entries(path: &Path) -> Result<Vec<String>> {
    // A pipe can be read only once.
    let mut text = Text::open(path)?;
    let mut bytes = text.take_workbook()?.unwrap_or_default();
    if bytes.is_empty() {
        while let Some(piece) = text.next_piece()? {
            bytes.extend(piece.text.into_bytes());
        }
    }
    let reader = Reader { is_list: true, ..Reader::new() };
    let file = path.display().to_string();
    let again = Text::new(file.clone(), Box::new(Cursor::new(bytes.clone())));
    if let Ok(sheet) = Sheet::of(&reader, file, again)
        && let [column] = Labels::named(&reader, &sheet)?.id[..]
    {
        let parts = sheet.all_rows()?;
        return Ok(parts
            .iter()
            .flat_map(Cells::rows)
            .map(|row| row.get(column).to_owned())
            .collect());
    }
    let text = String::from_utf8_lossy(&bytes);
    Ok(text.lines().filter(|line| !line.starts_with('#')).map(str::to_owned).collect())
}

/// Whether each series is in the list. Notes the entries that name none.
pub(crate) fn listed_series(path: &Path, data: &mut Dataset) -> Result<Vec<bool>> {
    let directory = Directory::of(data);
    let find = |text: &str| directory.find(text.trim().trim_matches('"'));
    let mut is_listed = vec![false; data.count];
    let mut unknown = Vec::new();
    for entry in entries(path)?.into_iter().filter(|entry| !entry.trim().is_empty()) {
        // What follows an id on its line is a name or a place, and must not pass for another id.
        let before =
            |separators: &[char]| entry.trim().split(separators).next().unwrap_or_default();
        // The first word of a name may be the whole name of another station.
        let code = Some(before(&[' '])).filter(|word| word.contains(|c: char| c.is_ascii_digit()));
        let readings = [entry.as_str(), before(&[',', ';', '\t'])].into_iter().chain(code);
        match readings.map(find).find(|found| !found.is_empty()) {
            Some(found) => {
                for &series in found {
                    is_listed[series] = true;
                }
            }
            None => unknown.push(entry.clone()),
        }
    }
    if !is_listed.contains(&true) {
        let problem = format!("it lists none of the series' ids, such as {}", data.id(0));
        return Err(content(path.display(), problem));
    }
    if !unknown.is_empty() {
        let list = listing(&unknown);
        data.notes.push(format!("{} lists what is not among the series: {list}", path.display()));
    }
    Ok(is_listed)
}

pub(crate) fn classes_in_table(
    path: &Path,
    field: Option<&str>,
    source: &dyn SeriesSource,
) -> Result<Classes> {
    let reader = Reader { is_list: true, ..Reader::new() };
    let sheet = Sheet::open(&reader, path)?;
    let mut labels = Labels::named(&reader, &sheet)?;
    if labels.id.is_empty() && labels.place.is_none() {
        labels.id.push(0);
    }
    let is_free = |column: &usize| field.is_some() || !labels.columns().contains(column);
    let free: Vec<usize> = (0..sheet.names().len()).filter(is_free).collect();
    let names: Vec<&str> = free.iter().map(|&column| sheet.names()[column].as_str()).collect();
    let column = free[choose_field(path, field, &names)?];

    let parts = sheet.all_rows()?;
    // Without a header, a first row of words was taken for one.
    let doubtful = sheet.header.rows.rows().filter(|_| labels.place.is_none());
    let rows: Vec<Row<'_>> = doubtful.chain(parts.iter().flat_map(Cells::rows)).collect();
    let by_id = labels.id.first().map(|&id| rows_by_id(&sheet, &rows, [id, column], source));
    let by_id = by_id.transpose()?.unwrap_or_default();
    let places = labels.place.map(|columns| places_in(&sheet, &rows, columns)).transpose()?;
    let row_of_series = match places {
        Some(places) if !are_the_same_places(&by_id, &places, source) => {
            rows_by_place(places, source).map_err(|error| content(&sheet.file, error))?
        }
        _ => by_id,
    };
    let class =
        |row: Option<usize>| Some(rows[row?].get(column)).filter(|own| !["", "NA"].contains(own));
    let mut spellings: HashMap<String, &str> = HashMap::new();
    let mut first_spelling = |text| (*spellings.entry(folded(text)).or_insert(text)).to_owned();
    let by_series =
        row_of_series.into_iter().map(|row| class(row).map(&mut first_spelling)).collect();
    Ok(Classes { field: sheet.names()[column].clone(), by_series })
}

fn rows_by_id(
    sheet: &Sheet,
    rows: &[Row<'_>],
    [id, class]: [usize; 2],
    source: &dyn SeriesSource,
) -> Result<Vec<Option<usize>>> {
    let directory = Directory::of(source);
    let mut found: Vec<Option<usize>> = vec![None; source.count()];
    for (position, row) in rows.iter().enumerate() {
        for &series in directory.find(row.get(id)) {
            let first = rows[*found[series].get_or_insert(position)];
            if first.get(class) != row.get(class) {
                let problem =
                    format!("{} has another class on line {}; remove one", row.get(id), first.line);
                return Err(content(sheet.place(row.line, class), problem));
            }
        }
    }
    Ok(found)
}

fn places_in(sheet: &Sheet, rows: &[Row<'_>], columns: [usize; 2]) -> Result<Vec<[f64; 2]>> {
    let o_is_east = meaning_of_o(sheet, columns[0]);
    let place = |row: &Row<'_>| {
        place_of(sheet, columns.map(|own| (row.get(own), row.line, own)), o_is_east)
    };
    rows.iter().map(place).collect()
}

/// Whether some ids match, and most of those at one place. Any two grids share ids such as `9_9`.
fn are_the_same_places(
    by_id: &[Option<usize>],
    places: &[[f64; 2]],
    source: &dyn SeriesSource,
) -> bool {
    let is_grid = source.sites().and_then(Sites::shape).is_some();
    let near = if is_grid { SAME_CELL } else { SAME_STATION };
    let matched = by_id.iter().enumerate().filter_map(|(series, row)| Some((series, (*row)?)));
    let apart = matched
        .clone()
        .filter(|&(series, row)| kilometres(source.place(series), places[row]) > near);
    2 * apart.count() < matched.count()
}

fn rows_by_place(
    places: Vec<[f64; 2]>,
    source: &dyn SeriesSource,
) -> std::result::Result<Vec<Option<usize>>, ZoningError> {
    let all: Vec<usize> = (0..places.len()).collect();
    series_near(&places_of(source), &Sites::stations(places)?, &all, REACH)
}
