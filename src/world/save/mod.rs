//! Saves. The durable part, in `schema`, opens in every later build. The exact part lets the build
//! that wrote it go on bit for bit.

mod capture;
mod exact;
mod file;
mod fit;
mod rebuild;
mod schema;
mod snapshot;
mod version_1;
mod version_2;

use std::sync::Arc;

pub use fit::RestoreReport;
pub use snapshot::Snapshot;

use super::World;
use super::agents::Agents;
use crate::agent::{Event, Outbox};
use crate::danger::Stamp;
use crate::plan::Guesser;
use crate::threat::Threats;
use crate::util::ids::Id;
use crate::{Error, Result, ThreatId};
use exact::{Exact, Things};
use file::{SaveFile, damaged};
use schema::Durable;

impl World {
    /// All that changes while the world runs, as versioned bytes: agents, players, threats, plans,
    /// what has been learned, what [`Self::edit_terrain`] has added, and custom behaviors' data.
    ///
    /// What a game loads is left out: the level, the profiles, the behaviors' code and the budget.
    pub fn save(&self) -> Result<Vec<u8>> {
        let body = postcard::to_allocvec(&(
            capture::durable(self),
            capture::lessons(self),
            capture::tactics(self),
            capture::hunts(self),
        ))
        .and_then(|body| exact::write(self, body));
        let body =
            body.map_err(|error| Error::invalid("world", format!("cannot be saved: {error}")))?;
        let (bytes, checksum) = file::seal(&body);
        self.profiles.owners().note_save(checksum);
        Ok(bytes)
    }

    /// Goes on from what [`Self::save`] wrote, under the ids of that time. After an error the world
    /// is as it was.
    ///
    /// The world must have the save's level or a patch of it, its profiles, and its custom behaviors
    /// added in the same order. With the same build, level and profiles it goes on bit for bit.
    /// Otherwise every agent plans again, and [`Self::restore_report`] says why.
    pub fn restore(&mut self, bytes: &[u8]) -> Result<()> {
        self.restore_from(file::open(bytes)?, false)
    }

    /// Like [`Self::restore`], for a level that has been rebuilt so much that it seems unrelated.
    pub fn restore_on_any_level(&mut self, bytes: &[u8]) -> Result<()> {
        self.restore_from(file::open(bytes)?, true)
    }

    /// How the save that was last restored fitted this world.
    pub fn restore_report(&self) -> Option<&RestoreReport> {
        self.restore_report.as_ref()
    }

    fn restore_from(
        &mut self,
        SaveFile { checksum, durable, lessons, tactics, hunts, exact }: SaveFile,
        any_level: bool,
    ) -> Result<()> {
        let mut differences = Vec::new();
        let profiles = fit::profiles(&durable, &self.profiles, &mut differences)?;
        let mut edits = rebuild::edits(&durable.edits);
        // After a restore the parts are that save's, and no longer tell what the game has loaded.
        let new_patches = (self.restores == 0).then(|| self.terrain.patches_of(&edits));
        let patched = edits.patch(new_patches.as_ref().unwrap_or(&self.part_patches));
        let same_level = !patched
            && durable
                .level
                .as_ref()
                .is_some_and(|it| it.fingerprint == self.terrain.fingerprint());
        let exact = exact::read(exact);
        if exact.is_none() {
            differences.push("it was saved by another build of Sidestep".to_owned());
        }
        let (exact, things) = exact.filter(|_| same_level && differences.is_empty()).unzip();
        let history = exact.as_ref().map(|it| &it.edit_history);
        let edited = self.terrain.with_edits(&edits, history)?;
        let terrain = edited.map_or_else(|| Arc::clone(&self.terrain), Arc::new);
        if !same_level {
            fit::level(&durable, &self.terrain, &terrain, any_level, &mut differences)?;
        }

        let mut things =
            things.map_or_else(|| rebuild::things(&durable, &lessons, &tactics, &hunts), Ok)?;
        for (_, slot) in things.agents.iter_mut() {
            let profile = &mut slot.agent.state.profile;
            *profile = *profiles.get(&profile.index()).ok_or_else(damaged)?;
        }
        let mut pending = durable.agents.0.iter().filter_map(|it| it.1.as_ref()?.body.pending);
        if !things.is_valid(terrain.grid())
            || pending.any(|it| rebuild::motion(it).checked().is_err())
        {
            return Err(damaged());
        }
        if things.players.len() > 0 {
            terrain.prepare(Guesser::PLAYER_RADIUS)?;
        }
        // A profile may have been added since.
        let own = *self.threats.map.coverage();
        let coverage = exact.as_ref().map_or(own, |it| it.coverage.union(own));
        let owners = self.profiles.owners().after_restore(checksum);
        let Things { agents, players, trackers, lessons, watches, solids } = things;
        let mut threats = Threats::new(trackers.owned_by(&owners), coverage)?;
        (threats.lessons, threats.watches, threats.solids) = (lessons, watches, solids);
        threats.lessons.reserve();
        threats.horizon = exact.as_ref().map_or(0.0, |it| it.horizon).max(self.threats.horizon);
        fit::behaviors(&durable.behaviors, &mut self.customs)?;

        // Nothing fails from here on.
        self.terrain = terrain;
        self.terrain_revision += 1;
        self.part_patches.extend(new_patches.into_iter().flatten());
        self.restores = self.restores.wrapping_add(1);
        self.profiles = std::mem::take(&mut self.profiles).owned_by(&owners);
        self.agents = Agents::new(agents.owned_by(&owners));
        self.players = players.owned_by(&owners);
        self.players.iter_mut().for_each(|(_, player)| player.spread.reserve());
        self.threats = threats;
        self.restore_report = Some(RestoreReport { exact: exact.is_some(), differences });
        self.install(&durable);
        match exact {
            Some(exact) => self.go_on_exactly(exact),
            None => self.forecast_again(&durable),
        }
        self.threats.reindex(self.now);
        self.threats.list_obstacles();
        self.reserve();
        Ok(())
    }

    /// What is the same whether or not the exact part is used.
    fn install(&mut self, durable: &Durable) {
        self.seed = durable.seed;
        self.now = durable.now;
        self.outbox = Outbox {
            events: durable.events.iter().map(|&(agent, kind)| Event { agent, kind }).collect(),
            shouts: durable.shouts.iter().map(rebuild::shout).collect(),
            asked: Vec::new(),
        };
        for (place, (_, agent)) in self.agents.io.observations.iter_mut().zip(&durable.agents.0) {
            *place =
                agent.as_ref().and_then(|it| it.body.pending).map(|it| rebuild::motion(it).into());
        }
    }

    fn go_on_exactly(&mut self, mut exact: Exact) {
        let grid = self.terrain.grid();
        self.accounts = exact.accounts;
        self.stats = exact.stats;
        self.stimuli.pending = exact.stimuli;
        for (id, slot) in self.agents.slots.iter_mut() {
            let cells = exact.searches.get(&id).map_or(&[][..], Vec::as_slice);
            slot.agent.search.take_if(|search| !search.relink(grid, cells));
        }
        for id in self.threats.trackers.iter().map(|it| it.0).collect::<Vec<_>>() {
            if let Some((hazard, start)) = exact.hazards.remove(&id) {
                let mut stamp = Stamp::default();
                stamp.hazard = hazard;
                stamp.start = start;
                self.threats.map.put(id, stamp);
            }
            self.threats.reserve(id, grid);
        }
        self.threats.restamp(&self.terrain, &mut self.pool.first.stamper, |_| true);
    }

    fn forecast_again(&mut self, durable: &Durable) {
        self.accounts = Default::default();
        self.stats = Default::default();
        self.stimuli.pending.clear();
        self.threats.solids.carriers.extend(self.players.iter().map(|it| it.1.as_carrier()));
        for id in self.threats.trackers.iter().map(|it| it.0).collect::<Vec<ThreatId>>() {
            self.threats.enroll(id, false);
            self.threats.reserve(id, self.terrain.grid());
            if let Some(time) =
                durable.threats.0[id.index()].1.as_ref().and_then(|it| it.defined_at)
            {
                self.threats.resume(
                    id,
                    time,
                    self.now,
                    &self.terrain,
                    &mut self.pool.first.stamper,
                );
            }
        }
    }
}
