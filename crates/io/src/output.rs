//! Writing results so that each file is complete or absent.

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};

use crate::error::{Result, content, system};

/// Files that are gathered in memory, and then written all or not at all.
///
/// ```
/// let root = tempfile::tempdir()?;
/// let mut folder = isoclime_io::OutputFolder::new(root.path().join("zones"));
/// folder.add("note.txt", "three zones");
/// folder.write(&["input.nc"], || false)?;
/// assert_eq!(std::fs::read_to_string(root.path().join("zones/note.txt"))?, "three zones");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug)]
pub struct OutputFolder {
    folder: PathBuf,
    files: Vec<(String, Vec<u8>)>,
    outdated: Vec<String>,
}

impl OutputFolder {
    /// Names the folder. Nothing is created yet.
    pub fn new(folder: impl Into<PathBuf>) -> Self {
        Self { folder: folder.into(), files: Vec::new(), outdated: Vec::new() }
    }

    /// Adds a file by its name within the folder.
    pub fn add(&mut self, name: &str, bytes: impl Into<Vec<u8>>) {
        self.files.push((name.to_owned(), bytes.into()));
    }

    /// Names a file that an earlier run may have left. Unless this run adds it too, it is removed,
    /// so that the folder does not mix the results of two runs.
    pub fn supersede(&mut self, name: &str) {
        self.outdated.push(name.to_owned());
    }

    /// Writes every file under a temporary name, and only then gives each its own. `interrupted` is
    /// asked before that last step.
    ///
    /// # Errors
    /// If a file would replace one of the `inputs`, cannot be written, or `interrupted` says so.
    /// The folder then holds what it held before.
    pub fn write(self, inputs: &[impl AsRef<Path>], interrupted: impl Fn() -> bool) -> Result<()> {
        let inputs: Vec<PathBuf> =
            inputs.iter().filter_map(|input| input.as_ref().canonicalize().ok()).collect();
        for path in self.files.iter().map(|(name, _)| self.folder.join(name)) {
            if path.is_dir() || path.canonicalize().is_ok_and(|path| inputs.contains(&path)) {
                return Err(content(
                    path.display(),
                    "this is an input or a folder, and would be overwritten; choose another folder with --out",
                ));
            }
        }
        let is_new = !self.folder.exists();
        fs::create_dir_all(&self.folder).map_err(system(&self.folder))?;
        self.stage_and_rename(interrupted).inspect_err(|_| {
            // This fails, as it should, if the folder has gained anything else.
            let _ = is_new.then(|| fs::remove_dir(&self.folder));
        })?;
        let outdated = self
            .outdated
            .iter()
            .filter(|name| self.files.iter().all(|(written, _)| written != *name))
            .map(|name| self.folder.join(name));
        let is_old_result = |path: &PathBuf| {
            path.is_file() && path.canonicalize().is_ok_and(|path| !inputs.contains(&path))
        };
        outdated
            .filter(is_old_result)
            .try_for_each(|path| fs::remove_file(&path).map_err(system(&path)))
    }

    fn stage_and_rename(&self, interrupted: impl Fn() -> bool) -> Result<()> {
        let staging = tempfile::Builder::new()
            .prefix(".isoclime-")
            .tempdir_in(&self.folder)
            .map_err(system(&self.folder))?;
        for (name, bytes) in &self.files {
            let write = |mut file: fs::File| file.write_all(bytes).and_then(|()| file.sync_data());
            fs::File::create(staging.path().join(name))
                .and_then(write)
                .map_err(system(&self.folder.join(name)))?;
        }
        if interrupted() {
            return Err(content(self.folder.display(), "interrupted, so nothing was written"));
        }
        self.files.iter().try_for_each(|(name, _)| {
            fs::rename(staging.path().join(name), self.folder.join(name))
                .map_err(system(&self.folder.join(name)))
        })
    }
}
