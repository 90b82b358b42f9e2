//! Carries unsaved steps over to files that were changed elsewhere. Where both touch one value, or
//! cannot both hold, the file wins.

use std::rc::Rc;

use anyhow::Result;

use super::disk::Unsaved;
use super::draft::{Built, Draft, Version};
use super::step::{Step, Tuning};

pub(super) struct Merged {
    pub version: Version,
    pub built: Built,
    /// A sentence for each step that is dropped.
    pub losses: Vec<String>,
}

/// Fails if the files of `new` do not load by themselves.
pub(super) fn merge(old: &Draft, new: &Draft, steps: &[Rc<Step>]) -> Result<Merged> {
    let mut merged = Merged {
        version: Version::default(),
        built: new.build(Unsaved::new())?,
        losses: Vec::new(),
    };
    let (mut before, mut after) = (Unsaved::new(), Unsaved::new());
    let mut kept = Vec::new();
    for step in steps {
        match follow(step, (old, &mut before), (new, &mut after)) {
            Some(step) => kept.push(Rc::new(step)),
            None => merged.losses.push(format!("The file has changed {}.", step.label)),
        }
    }
    if !kept.is_empty() && merged.take(new, kept.clone()).is_err() {
        for step in kept {
            let steps = merged.version.steps.iter().chain([&step]).cloned().collect();
            if let Err(error) = merged.take(new, steps) {
                let error = error.to_string();
                let cause = error.lines().next().unwrap_or_default();
                merged.losses.push(format!("The file leaves no room for {}: {cause}", step.label));
            }
        }
    }
    merged.losses.dedup();
    Ok(merged)
}

impl Merged {
    fn take(&mut self, draft: &Draft, steps: Vec<Rc<Step>>) -> Result<()> {
        let version = draft.version(steps)?;
        self.built = draft.build(version.files.clone())?;
        self.version = version;
        Ok(())
    }
}

/// Does a step to the old files, and to the new ones if it fits them.
fn follow(
    step: &Step,
    (old, before): (&Draft, &mut Unsaved),
    (new, after): (&Draft, &mut Unsaved),
) -> Option<Step> {
    let mut trial = after.clone();
    let mut edits = Vec::new();
    for edit in &step.edits {
        let moved = edit
            .follow(old.disk.text(before, &edit.file).ok(), new.disk.text(&trial, &edit.file).ok());
        edit.apply(&old.disk, before).ok()?;
        edits.push(moved.filter(|it| it.apply(&new.disk, &mut trial).is_ok()));
    }
    let mut tuning = step.tuning.clone();
    if let Some(tuning) = &mut tuning {
        // It may have been inherited from a map whose key is gone.
        let Tuning { profile, setting, .. } = &*tuning;
        new.lineage(after, profile)
            .ok()?
            .profile
            .settings()
            .iter()
            .find(|it| it.path == *setting)?;
        tuning.is_as_saved = new.has_value(&Unsaved::new(), tuning);
    }
    let edits = edits.into_iter().collect::<Option<_>>()?;
    *after = trial;
    Some(Step { label: step.label.clone(), edits, tuning })
}
