//! Tables. The head of a file shows its [format](format), its [header](header) and its
//! [layout](layout). One pass then reads the [body](body) by that layout, and the bodies of all
//! files are [assembled](assembly) into series.

mod across;
mod aligned;
mod assembly;
mod block;
mod body;
mod body_rows;
mod cells;
mod coordinates;
mod cpt;
mod delimited;
mod filling;
mod format;
mod ghcn;
mod header;
mod interner;
mod kinds;
mod labels;
mod layout;
mod lists;
mod looks;
mod names;
mod numbers;
mod row_dates;
mod rows;
mod sheet;
mod sites;
mod strands;
mod survey;
mod text;
mod timeline;
mod timing;
mod values;
mod workbook;

use std::path::Path;

use rayon::prelude::*;

pub(crate) use lists::{classes_in_table, listed_series};
pub use rows::{NumericColumns, Table};
pub(crate) use sites::attach_sites;

use crate::dataset::Dataset;
use crate::error::Result;
use crate::reader::Reader;
use body::Body;
use sheet::{Sheet, in_order};

pub(crate) fn read_series(reader: &Reader, paths: &[&Path]) -> Result<Dataset> {
    let first = Sheet::open(reader, paths[0])?;
    let reader = reader.clone().with_whole_names(first.names());
    let mut bodies = vec![Body::read(&reader, &first)?];
    drop(first);
    let read = |path: &&Path| Body::read(&reader, &Sheet::open(&reader, path)?);
    bodies.extend(in_order(paths[1..].par_iter().map(read))?);
    let mut data = reader.mark_amounts(assembly::assemble(&reader, bodies)?, paths[0])?;
    reader.place_and_choose(&mut data, paths[0])?;
    Ok(data)
}

/// For the fuzzer: reads a table that is in memory.
#[cfg(fuzzing)]
pub fn read_bytes(reader: &Reader, bytes: &[u8]) -> Result<Dataset> {
    let text =
        text::Text::new("table.csv".to_owned(), Box::new(std::io::Cursor::new(bytes.to_vec())));
    let sheet = Sheet::of(reader, "table.csv".to_owned(), text)?;
    assembly::assemble(reader, vec![Body::read(reader, &sheet)?])
}
