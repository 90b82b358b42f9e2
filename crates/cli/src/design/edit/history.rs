//! Undo and redo.

use std::collections::VecDeque;
use std::path::PathBuf;
use std::rc::Rc;

use super::disk::{Disk, Unsaved, file_name};
use super::draft::Version;
use super::saved::Saved;
use super::step::{Action, Edit, Step};

const MAX_UNDO: usize = 200;

#[derive(Default)]
pub(super) struct History {
    pub past: VecDeque<Version>,
    pub now: Version,
    pub future: Vec<Version>,
    /// The drag that made `now`, as the page numbers it. All of one drag is undone at once.
    gesture: Option<u64>,
}

impl History {
    pub fn starting_at(now: Version) -> Self {
        Self { now, ..Self::default() }
    }

    /// What a change is made to: a drag starts from where it began.
    pub fn base(&self, gesture: Option<u64>) -> &Version {
        self.past.back().filter(|_| self.continues(gesture)).unwrap_or(&self.now)
    }

    fn continues(&self, gesture: Option<u64>) -> bool {
        gesture.is_some() && gesture == self.gesture
    }

    pub fn record(&mut self, version: Version, gesture: Option<u64>) {
        let before = std::mem::replace(&mut self.now, version);
        if !self.continues(gesture) {
            self.past.push_back(before);
            self.past.drain(..self.past.len().saturating_sub(MAX_UNDO));
        }
        self.future.clear();
        self.gesture = gesture;
    }

    pub fn undo(&mut self) {
        self.future.extend(self.past.pop_back().map(|it| std::mem::replace(&mut self.now, it)));
        self.gesture = None;
    }

    pub fn redo(&mut self) {
        self.past.extend(self.future.pop().map(|it| std::mem::replace(&mut self.now, it)));
        self.gesture = None;
    }

    /// Steps no longer fit once `now` is on disk, so each other version keeps its files whole.
    pub fn saved(&mut self, disk: &Disk, replaced: &Unsaved) {
        let step = |(path, saved): (&PathBuf, &Saved)| {
            let edit = Edit::new(path, "", Action::ReplaceFile(saved.clone()));
            Rc::new(Step::new(format!("what you undid in {}", file_name(path)), vec![edit]))
        };
        for version in self.past.iter_mut().chain(&mut self.future) {
            let files =
                disk.changed(replaced.clone().into_iter().chain(version.files.clone()).collect());
            *version = Version { steps: files.iter().map(step).collect(), files };
        }
        self.now = Version::default();
        self.gesture = None;
    }
}
