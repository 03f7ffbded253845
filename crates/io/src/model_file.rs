//! `model.json`.

use std::path::Path;

use isoclime::ZoneModel;

use crate::error::{Result, content, system};

/// A model takes a few kilobytes, or up to 32 MiB if it holds its members.
const MOST_BYTES: u64 = 64 << 20;

/// A model as the text of `model.json`. Its numbers read back to the same bits.
///
/// ```
/// # use isoclime::prelude::*;
/// # let weather = |i: usize| 5.0 * (i as f64 * 0.5236).sin() + ((i * i) as f64).sin();
/// # let month = |i: usize| [0.0, 1.0, 8.0, 9.0][i / 120] + weather(i);
/// # let mut values: Vec<f64> = (0..4 * 120).map(month).collect();
/// # values[50] = f64::NAN;
/// # let sites = Sites::grid(&[40.0, 41.0], &[-4.0, -3.0])?;
/// # let grid = SeriesSet::monthly(2001, 1, &values, 4)?.with_sites(sites.clone())?;
/// // `grid` has four cells from 2001 to 2010, and one gap.
/// let zones = Zoning::new().k(2).fit(&grid)?;
/// assert!(isoclime_io::model_json(zones.model()).starts_with("{\n  \"format\": 3,"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn model_json(model: &ZoneModel) -> String {
    serde_json::to_string_pretty(model).expect("a model holds only numbers and text") + "\n"
}

/// Reads a `model.json` of this version or any earlier one.
///
/// ```
/// # use isoclime::prelude::*;
/// # let weather = |i: usize| 5.0 * (i as f64 * 0.5236).sin() + ((i * i) as f64).sin();
/// # let month = |i: usize| [0.0, 1.0, 8.0, 9.0][i / 120] + weather(i);
/// # let mut values: Vec<f64> = (0..4 * 120).map(month).collect();
/// # values[50] = f64::NAN;
/// # let sites = Sites::grid(&[40.0, 41.0], &[-4.0, -3.0])?;
/// # let grid = SeriesSet::monthly(2001, 1, &values, 4)?.with_sites(sites.clone())?;
/// // `grid` has four cells from 2001 to 2010, and one gap.
/// let zones = Zoning::new().k(2).fit(&grid)?;
/// # let folder = tempfile::tempdir()?;
/// # let path = folder.path().join("model.json");
/// std::fs::write(&path, isoclime_io::model_json(zones.model()))?;
/// assert_eq!(&isoclime_io::read_model(&path)?, zones.model());
///
/// std::fs::write(&path, r#"{"zones": "of another shape", "format": 99}"#)?;
/// assert!(isoclime_io::read_model(&path).unwrap_err().to_string().contains("has format 99"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// # Errors
/// If the file is missing, no model, damaged, or of a newer format.
pub fn read_model(path: impl AsRef<Path>) -> Result<ZoneModel> {
    /// Whatever else a newer format changes, it will have this.
    #[derive(serde::Deserialize)]
    struct Header {
        format: u32,
    }

    let path = path.as_ref();
    let refuse = |problem: String| content(path.display(), problem);
    if path.metadata().map_err(system(path))?.len() > MOST_BYTES {
        return Err(refuse(format!("this is no model: it is over {} MiB", MOST_BYTES >> 20)));
    }
    let bytes = std::fs::read(path).map_err(system(path))?;
    // Some editors put a byte-order mark first, which JSON does not allow.
    let bytes = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&bytes);
    let Header { format } = serde_json::from_slice(bytes)
        .map_err(|error| refuse(format!("this is no model, or a damaged one: {error}")))?;
    ZoneModel::require_format(format).map_err(|error| refuse(error.to_string()))?;
    serde_json::from_slice(bytes).map_err(|error| refuse(format!("the model is damaged: {error}")))
}
