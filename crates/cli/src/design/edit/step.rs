//! One thing that the designer did, as edits of the files' text.

use std::path::PathBuf;

use anyhow::{Context, Result};
use sidestep::internal::text::Outline;

use super::disk::{Disk, Unsaved};
use super::saved::Saved;

#[derive(Clone)]
pub(super) struct Step {
    /// What it changes, in words. Steps that change one thing have the same.
    pub label: String,
    pub edits: Vec<Edit>,
    /// If it changes a profile.
    pub tuning: Option<Tuning>,
}

#[derive(Clone, PartialEq)]
pub(super) struct Tuning {
    pub profile: String,
    pub setting: String,
    /// The new value, unless only a part of a list changes.
    pub value: Option<String>,
    /// Whether that is the value that the saved profile has.
    pub is_as_saved: bool,
}

#[derive(Clone)]
pub(super) struct Edit {
    pub file: PathBuf,
    /// As in an [`Outline`].
    pub path: String,
    pub action: Action,
}

/// Values are RON.
#[derive(Clone)]
pub(super) enum Action {
    Set(String),
    SetIfAbsent(String),
    Push(Vec<String>),
    Remove,
    ReplaceFile(Saved),
}

impl Step {
    pub fn new(label: String, edits: Vec<Edit>) -> Self {
        Self { label, edits, tuning: None }
    }

    /// Whether it gives one setting of a profile a new value.
    pub fn is_slider(&self) -> bool {
        self.tuning.as_ref().is_some_and(|it| it.value.is_some())
    }

    pub fn apply(&self, disk: &Disk, unsaved: &mut Unsaved) -> Result<()> {
        self.edits.iter().try_for_each(|edit| edit.apply(disk, unsaved))
    }
}

impl Edit {
    pub fn new(file: impl Into<PathBuf>, path: impl Into<String>, action: Action) -> Self {
        Self { file: file.into(), path: path.into(), action }
    }

    pub fn apply(&self, disk: &Disk, unsaved: &mut Unsaved) -> Result<()> {
        let path = &self.path;
        let rewrite = |by: &dyn Fn(&Outline) -> sidestep::Result<String>| {
            let new = disk.read(unsaved, &self.file)?.rewritten(path, by);
            new.with_context(|| format!("cannot edit {}", self.file.display()))
        };
        let new = match &self.action {
            Action::Set(value) => rewrite(&|it| it.set(path, value))?,
            Action::SetIfAbsent(value) => {
                rewrite(&|it| it.set(path, it.get(path).unwrap_or(value)))?
            }
            Action::Push(values) => rewrite(&|it| it.push(path, values))?,
            Action::Remove => rewrite(&|it| it.remove(path))?,
            Action::ReplaceFile(new) => new.clone(),
        };
        unsaved.insert(self.file.clone(), new);
        Ok(())
    }

    /// The same edit for a file that has changed from `old` to `new`. `None` if the change has touched
    /// what it edits.
    pub fn follow(&self, old: Option<String>, new: Option<String>) -> Option<Self> {
        if old == new {
            return Some(self.clone());
        }
        let (old, new) = old.as_deref().zip(new.as_deref())?;
        let (old, new) = (Outline::new(old), Outline::new(new));
        let path = match entry_of(&self.path) {
            Some((list, entry)) => {
                [find_again(list, entry, &old, &new)?, &self.path[entry.len()..]].concat()
            }
            None => self.path.clone(),
        };
        let is_untouched = match self.action {
            Action::Set(_) | Action::Remove => old.get(&self.path) == new.get(&path),
            Action::SetIfAbsent(_) | Action::Push(_) => true,
            Action::ReplaceFile(_) => false,
        };
        is_untouched.then(|| Self { path, ..self.clone() })
    }
}

/// Gives `agents` and `agents[2]` for `agents[2].at`, if the list is one of a file's own fields.
fn entry_of(path: &str) -> Option<(&str, &str)> {
    let (list, rest) = path.split_once('[').filter(|it| !it.0.contains('.'))?;
    let (index, _) = rest.split_once(']')?;
    index.parse::<usize>().is_ok().then(|| (list, &path[..list.len() + index.len() + 2]))
}

/// An entry is known by its name, or else by all its text.
fn find_again<'a>(list: &str, entry: &'a str, old: &Outline, new: &'a Outline) -> Option<&'a str> {
    fn identity<'a>(outline: &Outline<'a>, entry: &str) -> Option<&'a str> {
        outline.get(&format!("{entry}.name")).or(outline.get(entry))
    }
    let wanted = identity(old, entry)?;
    let is_wanted = |it: &&str| identity(new, it) == Some(wanted);
    Some(entry).filter(is_wanted).or_else(|| new.entries(list).find(is_wanted))
}
