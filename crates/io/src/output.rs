//! Writing results so that each file is complete or absent, and none of the user's is touched.

use std::fs;
use std::io::{ErrorKind, Write};
use std::path::{Path, PathBuf};

use crate::error::{Result, content, system};
use crate::ledger::{self, Ledger};
use crate::staging::Staging;

/// Files that are gathered in memory, and then written all or not at all.
///
/// The folder keeps a list of them, `.isoclime-files`. A file is replaced or removed only if it is
/// on that list and has not changed since.
///
/// ```
/// use isoclime_io::OutputFolder;
///
/// let root = tempfile::tempdir()?;
/// let mut folder = OutputFolder::new(root.path());
/// folder.add("note.txt", "three zones");
/// folder.write(&["input.nc"], || false)?;
/// assert_eq!(std::fs::read_to_string(root.path().join("note.txt"))?, "three zones");
///
/// std::fs::write(root.path().join("note.txt"), "three zones, checked")?;
/// assert!(OutputFolder::new(root.path()).claim(&["*.txt"], &["input.nc"]).is_err());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug)]
pub struct OutputFolder {
    folder: PathBuf,
    files: Vec<(String, Vec<u8>)>,
    outdated: Vec<String>,
}

/// Whether `name` fits a pattern in which one `*` stands for any text.
fn fits(name: &str, pattern: &str) -> bool {
    match pattern.split_once('*') {
        Some((start, end)) => name.strip_prefix(start).is_some_and(|rest| rest.ends_with(end)),
        None => name == pattern,
    }
}

fn is_among(path: &Path, inputs: &[impl AsRef<Path>]) -> bool {
    let Ok(path) = path.canonicalize() else { return false };
    inputs.iter().any(|input| input.as_ref().canonicalize().is_ok_and(|input| input == path))
}

impl OutputFolder {
    /// Names the folder. Nothing is created yet.
    pub fn new(folder: impl Into<PathBuf>) -> Self {
        Self { folder: folder.into(), files: Vec::new(), outdated: Vec::new() }
    }

    /// Adds a file by its name within the folder, in place of any that was added by that name.
    pub fn add(&mut self, name: &str, bytes: impl Into<Vec<u8>>) {
        self.files.retain(|(added, _)| added != name);
        self.files.push((name.to_owned(), bytes.into()));
    }

    /// Names files that an earlier run may have left; one `*` stands for any text. Unless this run
    /// adds them too, they are removed, so that the folder does not mix the results of two runs.
    pub fn supersede(&mut self, name: &str) {
        self.outdated.push(name.to_owned());
    }

    /// Checks, before the work starts, that files of these names could be written, and
    /// [supersedes](Self::supersede) them.
    ///
    /// ```
    /// let root = tempfile::tempdir()?;
    /// let mut folder = isoclime_io::OutputFolder::new(root.path());
    /// std::fs::write(root.path().join("map.svg"), "my own drawing")?;
    /// assert!(folder.claim(&["zones.csv"], &["input.nc"]).is_ok());
    /// assert!(folder.claim(&["*.svg"], &["input.nc"]).unwrap_err().to_string().contains("map.svg"));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// If one is there already, and is one of the `inputs` or not as an earlier run left it.
    pub fn claim(&mut self, names: &[impl AsRef<str>], inputs: &[impl AsRef<Path>]) -> Result<()> {
        let present = self.present(names)?;
        let ledger = Ledger::read(&self.folder)?;
        for name in &present {
            self.require_free(name, &ledger, inputs)?;
        }
        self.outdated.extend(names.iter().map(|name| name.as_ref().to_owned()));
        Ok(())
    }

    /// Writes every file under a temporary name, and only then gives each its own. `interrupted` is
    /// asked before that last step.
    ///
    /// ```
    /// let root = tempfile::tempdir()?;
    /// let mut folder = isoclime_io::OutputFolder::new(root.path());
    /// folder.add("zones.csv", "id,zone\n");
    /// assert!(folder.write(&["input.nc"], || true).is_err());
    /// assert_eq!(root.path().read_dir()?.count(), 0);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// As [`claim`](Self::claim), or if a file cannot be written or `interrupted` says so. The
    /// folder then holds what it held before.
    pub fn write(self, inputs: &[impl AsRef<Path>], interrupted: impl Fn() -> bool) -> Result<()> {
        let mut ledger = Ledger::read(&self.folder)?;
        for (name, _) in &self.files {
            self.require_free(name, &ledger, inputs)?;
        }
        let mut outdated = self.present(&self.outdated)?;
        outdated.retain(|name| {
            let is_written = self.files.iter().any(|(written, _)| written == name);
            !is_written && self.require_free(name, &ledger, inputs).is_ok()
        });
        for (name, bytes) in &self.files {
            ledger.add(name, bytes);
        }

        let is_new = !self.folder.exists();
        fs::create_dir_all(&self.folder).map_err(system(&self.folder))?;
        if let Err(error) = self.stage_and_rename(&ledger, interrupted) {
            if is_new {
                // This fails, as it should, if the folder has gained anything else.
                let _ = fs::remove_dir(&self.folder);
            }
            return Err(error);
        }
        for path in outdated.iter().map(|name| self.folder.join(name)) {
            fs::remove_file(&path).map_err(system(&path))?;
        }
        Ok(())
    }

    /// The names in the folder that fit any of the patterns, sorted.
    fn present(&self, patterns: &[impl AsRef<str>]) -> Result<Vec<String>> {
        let entries = match self.folder.read_dir() {
            Err(error) if error.kind() == ErrorKind::NotFound => return Ok(Vec::new()),
            other => other.map_err(system(&self.folder))?,
        };
        let mut names = Vec::new();
        for entry in entries {
            let name = entry.map_err(system(&self.folder))?.file_name();
            let name = name.to_string_lossy();
            if patterns.iter().any(|pattern| fits(&name, pattern.as_ref())) {
                names.push(name.into_owned());
            }
        }
        names.sort_unstable();
        Ok(names)
    }

    fn require_free(&self, name: &str, ledger: &Ledger, inputs: &[impl AsRef<Path>]) -> Result<()> {
        let path = self.folder.join(name);
        let what = if is_among(&path, inputs) {
            "this is an input"
        } else if path.symlink_metadata().is_ok() && !ledger.lists(name) {
            "isoclime has no record of writing this as it is now"
        } else {
            return Ok(());
        };
        let advice = "move it, or choose another folder";
        Err(content(path.display(), format!("{what}, and the results may need its name; {advice}")))
    }

    fn stage_and_rename(&self, ledger: &Ledger, interrupted: impl Fn() -> bool) -> Result<()> {
        let staging = Staging::new(&self.folder).map_err(system(&self.folder))?;
        // The ledger goes first and lists old and new, so it holds wherever a run is killed.
        let ledger_file = (ledger::FILE_NAME.to_owned(), ledger.to_bytes());
        let files = || [&ledger_file].into_iter().chain(&self.files);
        for (name, bytes) in files() {
            let write = |mut file: fs::File| file.write_all(bytes).and_then(|()| file.sync_data());
            fs::File::create(staging.path().join(name))
                .and_then(write)
                .map_err(system(&self.folder.join(name)))?;
        }
        if interrupted() {
            return Err(content(self.folder.display(), "interrupted, so nothing was written"));
        }
        for (name, _) in files() {
            let path = self.folder.join(name);
            fs::rename(staging.path().join(name), &path).map_err(system(&path))?;
        }
        Ok(())
    }
}
