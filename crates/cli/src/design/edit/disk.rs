//! The files that a scenario uses, as they were when first read.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use anyhow::{Result, ensure};

use super::saved::Saved;
use crate::output;

/// Files that differ from those on disk, by their [`key`].
pub(super) type Unsaved = BTreeMap<PathBuf, Saved>;

#[derive(Default)]
pub(super) struct Disk {
    /// The scenario, its profiles and its position queries. Only these, and new files, are ever written.
    files: RefCell<BTreeMap<PathBuf, Saved>>,
    /// The files of the level and the threat kinds, and when each was written.
    watched: RefCell<BTreeMap<PathBuf, Option<SystemTime>>>,
}

impl Disk {
    /// A file as it would be once `unsaved` is saved.
    pub fn read(&self, unsaved: &Unsaved, path: &Path) -> sidestep::Result<Saved> {
        let (key, mut files) = (key(path), self.files.borrow_mut());
        if let Some(known) = unsaved.get(&key).or(files.get(&key)) {
            return Ok(known.clone());
        }
        Ok(files.entry(key).or_insert(Saved::read(path)?).clone())
    }

    /// The same, as text.
    pub fn text(&self, unsaved: &Unsaved, path: &Path) -> sidestep::Result<String> {
        self.read(unsaved, path)?.decode().map_err(|error| error.in_file(path))
    }

    pub fn watch(&self, path: PathBuf) {
        self.watched.borrow_mut().entry(path).or_insert_with_key(|path| modified(path));
    }

    /// Whether a file that is only watched has changed.
    pub fn has_stale_level(&self) -> bool {
        self.watched.borrow().iter().any(|(path, written)| modified(path) != *written)
    }

    /// Whether any file has changed since it was read.
    pub fn is_stale(&self) -> bool {
        self.files
            .borrow()
            .iter()
            .any(|(path, saved)| Saved::read(path).ok().as_ref() != Some(saved))
            || self.has_stale_level()
    }

    /// Leaves out the files that are as on disk.
    pub fn changed(&self, mut unsaved: Unsaved) -> Unsaved {
        unsaved.retain(|path, new| self.files.borrow().get(path) != Some(new));
        unsaved
    }

    /// Writes all or none, and returns those that it replaced.
    pub fn save(&self, unsaved: &Unsaved) -> Result<Unsaved> {
        let mut files = self.files.borrow_mut();
        for path in unsaved.keys() {
            match files.get(path) {
                Some(old) => old.check_replaceable(path)?,
                None => ensure!(!path.exists(), "{} was made elsewhere", path.display()),
            }
        }
        output::write_files(unsaved.iter().map(|(path, new)| (path.as_path(), &new.0[..])))?;
        let swap = |(path, new): (&PathBuf, &Saved)| {
            Some((path.clone(), files.insert(path.clone(), new.clone())?))
        };
        Ok(unsaved.iter().filter_map(swap).collect())
    }
}

/// One name for a file, however it is spelled. It need not exist yet.
pub(super) fn key(path: &Path) -> PathBuf {
    let in_folder =
        || Some(Path::new(".").join(path.parent()?).canonicalize().ok()?.join(path.file_name()?));
    path.canonicalize().ok().or_else(in_folder).unwrap_or_else(|| path.to_owned())
}

pub(super) fn file_name(path: &Path) -> String {
    path.file_name().unwrap_or_default().display().to_string()
}

fn modified(path: &Path) -> Option<SystemTime> {
    path.metadata().and_then(|it| it.modified()).ok()
}
