//! What the editor does: takes changes from the page and from disk, and runs the scene again.

use std::path::Path;
use std::rc::Rc;

use anyhow::{Context, Result, ensure};

use super::change::{Base, Change};
use super::disk::{Unsaved, file_name};
use super::draft::{Built, Draft, Version};
use super::history::History;
use super::merge::{Merged, merge};
use super::play::{Game, Take};
use super::run::Run;
use super::step::Step;

pub(super) struct Workbench {
    seed: u64,
    pub draft: Draft,
    pub history: History,
    /// The present version, with the take on top if there is one.
    pub built: Built,
    pub shown: Run,
    /// The run that the designer is playing.
    pub game: Option<Game>,
    /// The run that they have played, until it is kept or discarded.
    pub take: Option<Take>,
    /// Rises whenever the page has something new to show.
    pub revision: u64,
    /// Rises whenever a path such as `agents[2]` may have come to mean another thing.
    pub layout: u64,
    /// Why the files on disk do not load, while they do not.
    pub broken: Option<String>,
    /// What came of the last change.
    pub notice: Result<String, String>,
}

impl Workbench {
    pub fn open(path: &Path, seed: u64) -> Result<Self> {
        let draft = Draft::new(path);
        let built = draft.build(Unsaved::new())?;
        let shown = Run::new(&crate::design::title(path), &built.scene, seed, None)?;
        Ok(Self {
            seed,
            draft,
            history: History::default(),
            built,
            shown,
            game: None,
            take: None,
            revision: 1,
            layout: 0,
            broken: None,
            notice: Ok(String::new()),
        })
    }

    /// Takes in what was saved elsewhere, and returns whether anything was. A broken file leaves
    /// the last run on view.
    pub fn refresh(&mut self) -> bool {
        if self.broken.is_none() && !self.draft.disk.is_stale() {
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
        let needs_files =
            !matches!(change, Change::Revert | Change::Stop | Change::Keep | Change::Discard);
        ensure!(
            self.broken.is_none() || !needs_files,
            "Mend the file first. Your unsaved changes are kept."
        );
        let builds = matches!(change, Change::Edit(_) | Change::CopyQuery(_));
        ensure!(!builds || self.take.is_none(), "Keep or discard the run that you played first.");
        match change {
            Change::Set { profile, setting, value, gesture } => {
                self.add(self.base(gesture).set(profile, setting, value)?, gesture)?;
            }
            Change::Edit(edits) => {
                let is_current = edits.layout.is_none_or(|it| it == self.layout);
                ensure!(is_current, "The scene had just changed, so that was not done. Try again.");
                let (gesture, shifts) = (edits.gesture, edits.shifts());
                self.add(self.base(gesture).edit(edits)?, gesture)?;
                self.layout += u64::from(shifts);
            }
            Change::CopyQuery(agent) => self.add(self.base(None).copy_query(agent)?, None)?,
            Change::Undo => self.go_to(self.history.past.back().cloned(), History::undo)?,
            Change::Redo => self.go_to(self.history.future.last().cloned(), History::redo)?,
            Change::Revert => {
                self.go_to(Some(Version::default()), |it| it.record(Version::default(), None))?
            }
            Change::Save => {
                let mut lost = self.notice.clone().err().into_iter().map(|it| format!("\n{it}"));
                let advice =
                    "Not saved: a file has just changed. Look at the scene and save again.";
                ensure!(!changed_elsewhere, "{advice}{}", lost.next().unwrap_or_default());
                return self.save().context("Not saved");
            }
            Change::Play { player, near } => {
                self.show(&self.history.now.clone(), None)?;
                self.shown.stop_painting();
                self.game = Some(Game::start(
                    &self.draft,
                    &self.built,
                    &self.shown,
                    (player, near),
                    self.seed,
                )?);
                self.take = None;
            }
            Change::Stop => {
                let Some(game) = self.game.take() else { return Ok(String::new()) };
                let take = game.finish(&self.draft)?;
                self.show(&self.history.now.clone(), Some(&take))?;
                self.take = Some(take);
            }
            Change::Keep | Change::Discard => return self.end_take(matches!(change, Change::Keep)),
        }
        Ok(String::new())
    }

    fn base(&self, gesture: Option<u64>) -> Base<'_> {
        Base { draft: &self.draft, built: &self.built, files: &self.history.base(gesture).files }
    }

    fn add(&mut self, step: Step, gesture: Option<u64>) -> Result<()> {
        let moves_nothing = step.is_slider();
        let mut steps = self.history.base(gesture).steps.clone();
        steps.retain(|earlier| !(moves_nothing && earlier.label == step.label));
        steps.push(Rc::new(step));
        let version = self.draft.version(steps)?;
        let mut old = self.show(&version, self.take.clone().as_ref())?;
        if let Some(old) = old.as_mut().filter(|_| moves_nothing) {
            // No profile steers a threat, so the danger need not blink while the shapes are made.
            std::mem::swap(&mut self.shown.replay.marks.danger, &mut old.replay.marks.danger);
        }
        self.history.record(version, gesture);
        Ok(())
    }

    /// Shows a version, if there is one, and then has the history `arrive` at it.
    fn go_to(&mut self, version: Option<Version>, arrive: impl FnOnce(&mut History)) -> Result<()> {
        let Some(version) = version else { return Ok(()) };
        self.show(&version, self.take.clone().as_ref())?;
        arrive(&mut self.history);
        self.layout += 1;
        Ok(())
    }

    /// Returns the run that was on view, if it is replaced.
    fn show(&mut self, version: &Version, take: Option<&Take>) -> Result<Option<Run>> {
        let files =
            take.map_or_else(|| Ok(version.files.clone()), |it| it.over(&self.draft, version))?;
        self.run(self.draft.build(files)?)
    }

    fn run(&mut self, built: Built) -> Result<Option<Run>> {
        let mut old = None;
        if let Some(game) = &mut self.game {
            game.retune(&built.scene)?;
        } else {
            self.shown.stop_painting();
            let new =
                Run::new(&self.shown.replay.title, &built.scene, self.seed, Some(&self.shown))?;
            old = Some(std::mem::replace(&mut self.shown, new));
        }
        self.built = built;
        Ok(old)
    }

    fn save(&mut self) -> Result<String> {
        let names: Vec<_> = self.history.now.files.keys().map(|path| file_name(path)).collect();
        let replaced = self.draft.disk.save(&self.history.now.files)?;
        if let Some(take) = &mut self.take {
            take.adopt(&self.draft, &self.built)?;
        }
        self.history.saved(&self.draft.disk, &replaced);
        Ok(if names.is_empty() { String::new() } else { format!("Saved {}.", names.join(" and ")) })
    }

    fn end_take(&mut self, keep: bool) -> Result<String> {
        ensure!(self.take.is_some(), "No run has been played.");
        let kept = keep.then(|| Take::write(&self.draft, &self.built)).transpose()?;
        self.show(&self.history.now.clone(), None)?;
        self.take = None;
        Ok(kept.unwrap_or_default())
    }

    fn reload(&mut self) -> Result<()> {
        let draft = self.draft.reopen();
        let Merged { version, mut built, losses } =
            merge(&self.draft, &draft, &self.history.now.steps)?;
        if let Some(take) = &self.take {
            built = draft.build(take.over(&draft, &version)?)?;
        }
        self.run(built)?;
        self.notice = if losses.is_empty() {
            Ok("Reloaded from disk.".to_owned())
        } else {
            Err(format!("Some unsaved work is dropped.\n{}", losses.join("\n")))
        };
        self.draft = draft;
        self.history = History::starting_at(version);
        self.layout += 1;
        Ok(())
    }
}
