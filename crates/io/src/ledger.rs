//! The record, kept in an output folder, of the files that isoclime wrote there.

use std::collections::BTreeSet;
use std::fs;
use std::io::ErrorKind;
use std::path::Path;

use crate::error::{Result, system};

pub(crate) const FILE_NAME: &str = ".isoclime-files";

/// A line for each file: its CRC-32, its length and its name. A file that has changed since holds
/// someone's work, and so no longer counts as written here.
#[derive(Debug, Default)]
pub(crate) struct Ledger {
    lines: BTreeSet<String>,
}

fn line(name: &str, bytes: &[u8]) -> String {
    format!("{:08x} {} {name}", crc32fast::hash(bytes), bytes.len())
}

fn length_and_name(line: &str) -> Option<(u64, &str)> {
    let (_, rest) = line.split_once(' ')?;
    let (length, name) = rest.split_once(' ')?;
    Some((length.parse().ok()?, name))
}

impl Ledger {
    /// The lines of the folder's ledger that still describe their files.
    pub(crate) fn read(folder: &Path) -> Result<Self> {
        let path = folder.join(FILE_NAME);
        let bytes = match fs::read(&path) {
            Err(error) if error.kind() == ErrorKind::NotFound => Vec::new(),
            other => other.map_err(system(&path))?,
        };
        let still_holds = |entry: &&str| {
            let Some((length, name)) = length_and_name(entry) else { return false };
            let file = folder.join(name);
            file.symlink_metadata().is_ok_and(|found| found.is_file() && found.len() == length)
                && fs::read(&file).is_ok_and(|bytes| line(name, &bytes) == *entry)
        };
        let text = String::from_utf8_lossy(&bytes);
        Ok(Self { lines: text.lines().filter(still_holds).map(str::to_owned).collect() })
    }

    pub(crate) fn lists(&self, name: &str) -> bool {
        self.lines.iter().filter_map(|line| length_and_name(line)).any(|(_, own)| own == name)
    }

    pub(crate) fn add(&mut self, name: &str, bytes: &[u8]) {
        self.lines.insert(line(name, bytes));
    }

    pub(crate) fn to_bytes(&self) -> Vec<u8> {
        self.lines.iter().flat_map(|line| line.bytes().chain([b'\n'])).collect()
    }
}
