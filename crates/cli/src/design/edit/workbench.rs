//! What the editor does: takes changes from the page and from disk, and runs the scene again.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use serde::Deserialize;

use super::draft::{Draft, Edit};
use super::run::Run;

/// What the page may ask for. It never names a file.
#[derive(Deserialize)]
#[serde(rename_all = "lowercase", deny_unknown_fields)]
pub(super) enum Change {
    Set { profile: String, setting: String, value: String },
    Move { name: String, x: f32, z: f32 },
    Save,
    Revert,
}

pub(super) struct Workbench {
    path: PathBuf,
    seed: u64,
    pub draft: Draft,
    pub edits: Vec<Edit>,
    pub shown: Run,
    /// Rises whenever the page has something new to show.
    pub revision: u64,
    /// Why the files on disk do not load, while they do not.
    pub broken: Option<String>,
    /// What came of the last change.
    pub notice: Result<String, String>,
}

impl Workbench {
    pub fn open(path: &Path, seed: u64) -> Result<Self> {
        let draft = Draft::load(path)?;
        let shown = Run::new(&draft, &[], seed)?;
        let path = path.to_owned();
        let edits = Vec::new();
        let notice = Ok(String::new());
        Ok(Self { path, seed, draft, edits, shown, revision: 1, broken: None, notice })
    }

    /// Takes in what was saved elsewhere, and returns whether anything was. A broken file leaves
    /// the last run on view.
    pub fn refresh(&mut self) -> bool {
        if self.broken.is_none() && !self.draft.is_stale() {
            return false;
        }
        let broken = self.reload().err().map(|error| format!("{error:#}"));
        self.revision += u64::from(broken.is_none() || broken != self.broken);
        self.broken = broken;
        true
    }

    /// Carries a change out, or leaves all as it was and says why.
    pub fn change(&mut self, change: Change) {
        self.notice = self.try_change(change).map_err(|error| format!("{error:#}"));
        self.revision += 1;
    }

    fn try_change(&mut self, change: Change) -> Result<String> {
        let changed_elsewhere = self.refresh();
        ensure!(self.broken.is_none(), "Mend the file first. Your unsaved changes are kept.");
        let moves_nothing = matches!(change, Change::Set { .. });
        let mut edits = self.edits.clone();
        let mut replace = |edit: &Edit| {
            edits.retain(|other| other.target() != edit.target());
            edits.clone()
        };
        let edits = match change {
            Change::Save => {
                let advice =
                    "Not saved: a file has just changed. Look at the scene and save again.";
                ensure!(!changed_elsewhere, advice);
                return self.save().context("Not saved");
            }
            Change::Revert => Vec::new(),
            Change::Move { name, x, z } => {
                let edit = Edit::Start { name, x, z };
                [replace(&edit), vec![edit]].concat()
            }
            Change::Set { profile, setting, value } => {
                let name = profile.clone();
                let path = setting.clone();
                let text = value.clone();
                let edit = Edit::Setting { profile, setting, value };
                let mut edits = replace(&edit);
                let (_, profiles) = self.draft.profiles(&edits)?;
                let without = profiles.get(&name).context("this scenario has no such profile")?;
                // A value that is back where it was adds no line to the file.
                if without.profile.with(&path, &text)? != without.profile {
                    edits.push(edit);
                }
                edits
            }
        };
        self.shown.stop_painting();
        let old = std::mem::replace(&mut self.shown, Run::new(&self.draft, &edits, self.seed)?);
        if moves_nothing {
            // No profile steers a threat, so the danger need not blink while the shapes are made.
            self.shown.replay.marks.danger = old.replay.marks.danger;
        }
        self.edits = edits;
        Ok(String::new())
    }

    fn save(&mut self) -> Result<String> {
        let names = self.draft.save(&self.edits)?;
        self.edits.clear();
        self.refresh();
        Ok(if names.is_empty() { String::new() } else { format!("Saved {}.", names.join(" and ")) })
    }

    fn reload(&mut self) -> Result<()> {
        let draft = Draft::load(&self.path)?;
        self.shown.stop_painting();
        let same = |edit: &Edit| draft.under(edit) == self.draft.under(edit);
        let (mut kept, mut lost): (Vec<_>, Vec<_>) = self.edits.iter().cloned().partition(same);
        self.shown = Run::new(&draft, &kept, self.seed).or_else(|_| {
            // A wall may now stand where an agent was dragged.
            lost.extend(kept.extract_if(.., |edit| matches!(edit, Edit::Start { .. })));
            Run::new(&draft, &kept, self.seed)
        })?;
        let lost: Vec<_> = lost.iter().map(Edit::target).collect();
        self.notice = if lost.is_empty() {
            Ok("Reloaded from disk.".to_owned())
        } else {
            Err(format!("A change on disk replaced your unsaved {}.", lost.join(", ")))
        };
        self.draft = draft;
        self.edits = kept;
        Ok(())
    }
}
