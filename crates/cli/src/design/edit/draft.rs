//! A scenario on disk, and what it is with the designer's steps on top.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use anyhow::Result;
use sidestep::internal::Lineage;
use sidestep::internal::text::{self, Outline};

use super::disk::{Disk, Unsaved, key};
use super::step::{Action, Edit, Step, Tuning};
use crate::scenes::document::Document;
use crate::scenes::scenario::{Baked, Scene};

pub(super) struct Draft {
    pub path: PathBuf,
    pub disk: Disk,
    baked: RefCell<Baked>,
}

/// Some steps, and the files that they make.
#[derive(Clone, Default)]
pub(super) struct Version {
    pub steps: Vec<Rc<Step>>,
    pub files: Unsaved,
}

/// Files that load.
pub(super) struct Built {
    pub files: Unsaved,
    pub scene: Scene,
    pub profiles: BTreeMap<String, Lineage>,
    pub warnings: Vec<String>,
}

impl Draft {
    pub fn new(path: &Path) -> Self {
        Self { path: path.to_owned(), disk: Disk::default(), baked: RefCell::default() }
    }

    /// The same scenario, to be read from disk again.
    pub fn reopen(&self) -> Self {
        let baked =
            if self.disk.has_stale_level() { RefCell::default() } else { self.baked.clone() };
        Self { baked, ..Self::new(&self.path) }
    }

    /// An edit of the scenario's own file.
    pub fn edit(&self, path: impl Into<String>, action: Action) -> Edit {
        Edit::new(key(&self.path), path, action)
    }

    pub fn document(&self, files: &Unsaved) -> Result<Document<'_>> {
        Ok(Document { path: &self.path, text: self.disk.text(files, &self.path)? })
    }

    pub fn lineage(&self, files: &Unsaved, profile: &str) -> Result<Lineage> {
        self.document(files)?.lineage(profile, &|path| self.disk.text(files, path))
    }

    /// A name beside the scenario that no file has.
    pub fn free_name(&self, files: &Unsaved, word: &str) -> PathBuf {
        let stem = crate::design::title(&self.path);
        let mut paths =
            (1..).map(|n| key(&self.path.with_file_name(format!("{stem}_{word}_{n}.ron"))));
        paths
            .find(|it| it.symlink_metadata().is_err() && !files.contains_key(it))
            .unwrap_or_default()
    }

    pub fn version(&self, steps: Vec<Rc<Step>>) -> Result<Version> {
        let mut files = Unsaved::new();
        let as_saved = |step: &Rc<Step>| step.tuning.clone().filter(|it| it.is_as_saved);
        for step in steps.iter().filter(|it| as_saved(it).is_none()) {
            step.apply(&self.disk, &mut files)?;
        }
        // A value that is back where it was adds no line, unless it would now be inherited otherwise.
        for step in &steps {
            if let Some(tuning) = as_saved(step)
                && !self.has_value(&files, &tuning)
                && self.lineage(&files, &tuning.profile).is_ok()
            {
                step.apply(&self.disk, &mut files)?;
            }
        }
        Ok(Version { steps, files: self.disk.changed(files) })
    }

    /// Whether a profile has a tuning's value without it.
    pub fn has_value(
        &self,
        files: &Unsaved,
        Tuning { profile, setting, value, .. }: &Tuning,
    ) -> bool {
        let found = self.lineage(files, profile).ok().zip(value.as_ref());
        found.is_some_and(|(it, value)| {
            it.profile.with(setting, value).is_ok_and(|new| new == it.profile)
        })
    }

    pub fn build(&self, files: Unsaved) -> Result<Built> {
        let document = self.document(&files)?;
        let level = Outline::new(&document.text).get("level.path").map(text::parse_ron::<String>);
        if let Some(Ok(name)) = level {
            self.disk.watch(document.folder().join(name.replace('\\', "/")));
        }
        let read = |path: &Path| self.disk.text(&files, path);
        let scene = document.scene_with(&read, &mut self.baked.borrow_mut())?;
        scene.script().kinds.files.iter().for_each(|file| self.disk.watch(file.clone()));
        let find = |name: &String| Ok((name.clone(), document.lineage(name, &read)?));
        let profiles: BTreeMap<_, _> =
            scene.script().profiles.keys().map(find).collect::<Result<_>>()?;
        let first_line = |warning: &String| warning.lines().take(1).collect();
        let warnings =
            document.warnings(&scene, profiles.values()).iter().map(first_line).collect();
        Ok(Built { files, scene, profiles, warnings })
    }
}
