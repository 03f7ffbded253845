//! A table of where the stations are.

use std::collections::HashMap;
use std::path::Path;

use isoclime::features::Sites;

use super::cells::{Cells, Row};
use super::coordinates::{meaning_of_o, place_of};
use super::labels::Labels;
use super::sheet::Sheet;
use crate::dataset::Dataset;
use crate::error::{Result, content, listing};
use crate::overlay::loosely;
use crate::reader::Reader;

/// Gives the series their places, and names where they have none.
pub(crate) fn attach_sites(reader: &Reader, path: &Path, data: &mut Dataset) -> Result<()> {
    let reader = Reader { sheet: None, skip: 0, names: Vec::new(), ..reader.clone() };
    let sheet = Sheet::open(&reader, path)?;
    if data.grid.is_some() {
        return Err(content(
            &sheet.file,
            "a grid has its own coordinates, so --sites does not apply",
        ));
    }
    // The column that the user named may be one of the series' table only.
    let labels =
        Labels::named(&reader, &sheet).or_else(|_| Labels::named(&Reader::new(), &sheet))?;
    let Some(columns) = labels.place else {
        let problem = format!(
            "columns called lon and lat are needed, and there are {}",
            listing(sheet.names())
        );
        return Err(content(&sheet.file, problem));
    };
    let id_columns = if labels.id.is_empty() { vec![0] } else { labels.id };
    let id_of = |row: Row<'_>| {
        id_columns.iter().map(|&column| row.get(column)).collect::<Vec<_>>().join(" ")
    };
    let o_is_east = meaning_of_o(&sheet, columns[0]);

    let parts = sheet.all_rows()?;
    let mut rows: HashMap<String, Vec<Row<'_>>> = HashMap::new();
    for row in parts.iter().flat_map(Cells::rows) {
        rows.entry(loosely(&id_of(row))).or_default().push(row);
    }

    let mut places: Vec<[f64; 2]> = (0..data.count).map(|series| data.place(series)).collect();
    let mut unplaced = Vec::new();
    data.names.resize(data.count, String::new());
    for (series, place) in places.iter_mut().enumerate() {
        let id = data.id(series).into_owned();
        let mut found = rows.get(&loosely(&id)).cloned().unwrap_or_default();
        if found.iter().any(|&row| id_of(row) == id) {
            found.retain(|&row| id_of(row) == id);
        }
        if let Some(&first) = found.first() {
            let differs =
                |row: &&Row<'_>| columns.iter().any(|&column| row.get(column) != first.get(column));
            if let Some(other) = found.iter().find(differs) {
                let problem = format!("{id} has another place on line {}; remove one", first.line);
                return Err(content(sheet.place(other.line, id_columns[0]), problem));
            }
            *place = place_of(
                &sheet,
                columns.map(|column| (first.get(column), first.line, column)),
                o_is_east,
            )?;
            if let Some(name) = labels.name.filter(|_| data.names[series].is_empty()) {
                data.names[series] = first.get(name).to_owned();
            }
        }
        unplaced.extend(place[0].is_nan().then_some(id));
    }
    if unplaced.len() == data.count {
        let problem = format!(
            "column {} has none of the series' ids, such as {}",
            sheet.names()[id_columns[0]],
            unplaced[0]
        );
        return Err(content(&sheet.file, problem));
    }
    if !unplaced.is_empty() {
        data.notes.push(format!(
            "{} gives no place for {} series: {}",
            sheet.file,
            unplaced.len(),
            listing(&unplaced)
        ));
    }
    let mut sites = Sites::stations(places);
    if let Some(areas) = data.sites.as_ref().and_then(Sites::areas) {
        sites = sites.and_then(|sites| sites.with_areas(areas));
    }
    data.sites = Some(sites.map_err(|error| content(&sheet.file, error))?);
    Ok(())
}
