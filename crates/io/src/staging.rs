//! The folder in which results wait until all of them are written.

use std::fs::{self, File};
use std::io;
use std::path::Path;

use tempfile::TempDir;

const PREFIX: &str = ".isoclime-staging-";
const LOCK: &str = ".lock";

/// It is removed when dropped. A run that is killed cannot do that, but the system frees its lock,
/// and so the next run knows that the folder is nobody's.
pub(crate) struct Staging {
    _lock: File,
    folder: TempDir,
}

impl Staging {
    pub(crate) fn new(within: &Path) -> io::Result<Self> {
        remove_abandoned(within);
        let folder = tempfile::Builder::new().prefix(PREFIX).tempdir_in(within)?;
        let lock = File::create(folder.path().join(LOCK))?;
        // Where a file system has no locks, no other run gets one either.
        let _ = lock.try_lock();
        Ok(Self { _lock: lock, folder })
    }

    pub(crate) fn path(&self) -> &Path {
        self.folder.path()
    }
}

/// Tidying is no reason to fail.
fn remove_abandoned(within: &Path) {
    for entry in fs::read_dir(within).into_iter().flatten().flatten() {
        let is_free =
            || File::create(entry.path().join(LOCK)).is_ok_and(|lock| lock.try_lock().is_ok());
        let is_folder = entry.file_type().is_ok_and(|kind| kind.is_dir());
        if is_folder && entry.file_name().to_string_lossy().starts_with(PREFIX) && is_free() {
            let _ = fs::remove_dir_all(entry.path());
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_killed_runs_folder_goes_and_a_living_ones_stays() {
        let root = tempfile::tempdir().unwrap();
        let living = Staging::new(root.path()).unwrap();
        let killed = Staging::new(root.path()).unwrap().folder.keep();
        let users = root.path().join(".isoclime-backup");
        fs::create_dir(&users).unwrap();
        assert!(killed.exists());

        let _next = Staging::new(root.path()).unwrap();
        assert!(!killed.exists() && living.path().exists() && users.exists());
    }
}
