//! The text of a run that the designer plays: their scenario, with their part written into it.

use anyhow::{Context, Result};
use serde::Serialize;
use sidestep::glam::Vec3;

use super::controls::{rounded, time_of};
use crate::design::edit::disk::{Unsaved, file_name, key};
use crate::design::edit::draft::{Built, Draft, Version};
use crate::design::edit::saved::Saved;
use crate::design::edit::step::{Action, Edit};
use crate::output;
use crate::scenes::physics::tick_at;
use crate::scenes::scenario::{Script, line};
use crate::scenes::state::State;

/// The longest game, in seconds.
const LONGEST: f32 = 300.0;
/// Of a player who had none to speak of, in m/s.
const SPEED: f32 = 5.5;
/// A new player starts at least so many meters from every wall, and if possible from every agent.
const ROOM: f32 = 0.5;
const APART: f32 = 4.0;

#[derive(Clone)]
pub(in super::super) struct Take(Saved);

impl Take {
    /// The scenario with a player who stands and waits, and the index of that player.
    pub(super) fn begin(
        draft: &Draft,
        built: &Built,
        name: Option<String>,
        near: Vec3,
    ) -> Result<(Self, usize)> {
        let script = built.scene.script();
        let index =
            script.players.iter().position(|it| Some(&it.name) == name.as_ref()).unwrap_or(0);
        let mut edits = vec![draft.edit("seconds", Action::Set(format!("{LONGEST:?}")))];
        if let Some(player) = script.players.get(index) {
            edits.push(
                draft
                    .edit(format!("players[{index}].path"), Action::Set(line(&&player.path[..1])?)),
            );
            let speed =
                draft.edit(format!("players[{index}].speed"), Action::Set(format!("{SPEED:?}")));
            edits.extend((player.speed < 1.0).then_some(speed));
            let own = script.events.iter().enumerate().filter(|it| it.1.who == player.name);
            edits.extend(
                own.rev().map(|(at, _)| draft.edit(format!("events[{at}]"), Action::Remove)),
            );
        } else {
            let (name, at) = (script.free_name("player"), line(&free_place(built, near)?)?);
            let player = format!("(name: {name:?}, speed: {SPEED:?}, path: [{at}])");
            edits.push(draft.edit("players", Action::Push(vec![player])));
        }
        // They were of another story.
        edits.extend(
            (!script.expect.is_empty()).then(|| draft.edit("expect", Action::Set("[]".to_owned()))),
        );
        Ok((Self(draft.disk.read(&built.files, &draft.path)?).edited(draft, edits)?, index))
    }

    /// With what was `played`, up to the moment at which the last fuse of `state` has run out.
    pub(super) fn end(&self, draft: &Draft, state: &State, played: &Script) -> Result<Self> {
        fn push(draft: &Draft, list: &str, entries: &[impl Serialize]) -> Result<Option<Edit>> {
            let lines = entries.iter().map(line).collect::<Result<Vec<_>>>()?;
            Ok((!lines.is_empty()).then(|| draft.edit(list, Action::Push(lines))))
        }
        let last = played.grenades.iter().map(|it| it.last_tick()).fold(state.tick, u32::max);
        let seconds = draft
            .edit("seconds", Action::Set(format!("{:?}", time_of(last.min(tick_at(LONGEST))))));
        let lists = [
            push(draft, "grenades", &played.grenades)?,
            push(draft, "vehicles", &played.vehicles)?,
            push(draft, "events", &played.events)?,
        ];
        self.edited(draft, lists.into_iter().flatten().chain([seconds]).collect())
    }

    fn edited(&self, draft: &Draft, edits: Vec<Edit>) -> Result<Self> {
        let mut files = self.files(draft, &Unsaved::new());
        edits.iter().try_for_each(|edit| edit.apply(&draft.disk, &mut files))?;
        Ok(Self(draft.disk.read(&files, &draft.path)?))
    }

    /// These files, with the take in place of the scenario.
    pub(super) fn files(&self, draft: &Draft, others: &Unsaved) -> Unsaved {
        others.clone().into_iter().chain([(key(&draft.path), self.0.clone())]).collect()
    }

    /// The same for a version, whose sliders still work on the profiles that are written in the take.
    pub fn over(&self, draft: &Draft, version: &Version) -> Result<Unsaved> {
        let mut files = self.files(draft, &version.files);
        for step in version.steps.iter().filter(|step| step.is_slider()) {
            step.apply(&draft.disk, &mut files)?;
        }
        Ok(files)
    }

    /// Makes the sliders' values its own, for when they are saved and so are steps no longer.
    pub fn adopt(&mut self, draft: &Draft, built: &Built) -> Result<()> {
        self.0 = draft.disk.read(&built.files, &draft.path)?;
        Ok(())
    }

    /// Writes the take that is `built` beside the scenario, and says what it did.
    pub fn write(draft: &Draft, built: &Built) -> Result<String> {
        let path = draft.free_name(&built.files, "run");
        output::write_file(&path, &draft.disk.read(&built.files, &draft.path)?.0)?;
        let has_others =
            draft.disk.changed(built.files.clone()).keys().any(|it| *it != key(&draft.path));
        let advice = if has_others {
            " Save too, or it will play without your changes to other files."
        } else {
            ""
        };
        Ok(format!("Kept as {}.{advice}", file_name(&path)))
    }
}

fn free_place(built: &Built, near: Vec3) -> Result<Vec3> {
    let (terrain, agents) = (&built.scene.stage().terrain, built.scene.agents());
    let first = agents.first().map(|it| it.body.position);
    let mut places: Vec<Vec3> =
        terrain.grid().cells().filter(|it| it.clearance >= ROOM).map(|it| it.center).collect();
    // The grid promises no order.
    places.sort_by_key(|it| (it.distance(near).to_bits(), it.to_array().map(f32::to_bits)));
    let is_good = |&&place: &&Vec3| {
        agents.iter().all(|it| it.body.position.distance(place) >= APART)
            && first.is_none_or(|it| terrain.reachable(place, it, 0.3) == Ok(true))
    };
    Ok(rounded(
        *places
            .iter()
            .find(is_good)
            .or(places.first())
            .context("The level has no room for a player.")?,
    ))
}
