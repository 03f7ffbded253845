//! The text format of IRI's Climate Predictability Tool. A line of tags such as `cpt:row=T` says
//! what the rows and columns of the next block are, and a tag holds until it is given again.

use std::collections::HashMap;

use super::cells::{Row, RowBuffer};
use super::format::Lines;
use crate::error::{Result, content};

/// Each value becomes a row with these cells.
pub(super) const NAMES: [&str; 8] =
    ["id", "name", "lon", "lat", "date", "element", "unit", "value"];

pub(super) fn is_its_first_line(line: &str) -> bool {
    line.trim_start_matches('\u{feff}').starts_with("xmlns:") && line.contains("cpt")
        || line.starts_with("cpt:")
}

fn cells(line: &str) -> Vec<&str> {
    if line.contains('\t') {
        line.trim().split('\t').map(str::trim).collect()
    } else {
        line.split_whitespace().collect()
    }
}

pub(super) fn split(lines: Lines<'_>, mut visit: impl FnMut(Row<'_>) -> Result<()>) -> Result<()> {
    let mut tags: HashMap<&str, &str> = HashMap::new();
    // The heading of each column, and rows such as `cpt:X` that say more about it.
    let mut headings: Vec<&str> = Vec::new();
    let mut about: HashMap<&str, Vec<&str>> = HashMap::new();
    let mut buffer = RowBuffer::default();
    for (line, number) in lines.numbered() {
        if line.contains('=') {
            let pairs = line.split(',').filter_map(|tag| tag.split_once('='));
            tags.extend(
                pairs.map(|(name, value)| (name.trim().trim_start_matches("cpt:"), value.trim())),
            );
            headings.clear();
            about.clear();
            continue;
        }
        let cells = cells(line);
        let Some((&label, values)) = cells.split_first() else { continue };
        if let Some(subject) = label.strip_prefix("cpt:") {
            about.insert(subject, values.to_vec());
            continue;
        }
        let tag = |name: &str| tags.get(name).copied().unwrap_or("");
        if headings.is_empty() {
            let count = tag("ncol").parse().unwrap_or(cells.len());
            // The column of labels may have a heading too.
            headings = if cells.len() - 1 == count { values.to_vec() } else { cells };
            continue;
        }
        if values.len() != headings.len() {
            let problem = format!(
                "this row has {} values and its block {} columns",
                values.len(),
                headings.len()
            );
            return Err(content(lines.place(number), problem));
        }

        let mark = tag("missing").parse::<f32>().ok();
        for (column, (&heading, &value)) in headings.iter().zip(values).enumerate() {
            let along = |axis: &str| match about.get(axis) {
                _ if tag("row") == axis => label,
                _ if tag("col") == axis => heading,
                Some(cells) if axis != "T" => cells.get(column).copied().unwrap_or(""),
                _ => tag(axis),
            };
            buffer.clear();
            match ["station", "index", "unreferenced"].map(along).iter().find(|id| !id.is_empty()) {
                Some(id) => buffer.push(id),
                None => buffer.push_joined(&[along("X"), "E ", along("Y"), "N"]),
            }
            // A season is written as its first and last month, with a stroke between them.
            let date = along("T").split('/').next().unwrap_or("");
            let field = if tag("field").is_empty() { "value" } else { tag("field") };
            let value = if mark.is_some() && value.parse().ok() == mark { "" } else { value };
            for cell in [along("Name"), along("X"), along("Y"), date, field, tag("units"), value] {
                buffer.push(cell);
            }
            visit(buffer.row(number))?;
        }
    }
    Ok(())
}
