//! `model.json`.

use std::path::Path;

use isoclime::ZoneModel;

use crate::error::{Result, content, system};

/// A model takes a few kilobytes, and one of a thousand zones under a megabyte.
const MOST_BYTES: u64 = 64 << 20;

/// A model as the text of `model.json`. Its numbers read back to the same bits.
pub fn model_json(model: &ZoneModel) -> String {
    serde_json::to_string_pretty(model).expect("a model holds only numbers and text") + "\n"
}

/// Reads a `model.json` of this version or any earlier one.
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
