//! The exact part of a save: the world's private types as they are. Only the build that wrote it
//! reads it, so those types may change freely.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::agent::Player;
use crate::danger::{Coverage, Hazard};
use crate::nav::{CellName, EditHistory, Grid};
use crate::predict::MAX_SECONDS;
use crate::threat::{Lessons, Solids, Tracker, Watches};
use crate::util::ids::Slots;
use crate::world::agents::AgentSlot;
use crate::world::budget::{Accounts, Stats};
use crate::world::stimuli::Stimulus;
use crate::{AgentId, PlayerId, ThreatId, World};

/// See `build.rs`.
const BUILD: &str = env!("SIDESTEP_SOURCE_HASH");

#[derive(Deserialize)]
pub(super) struct Things {
    pub agents: Slots<AgentId, AgentSlot>,
    pub players: Slots<PlayerId, Player>,
    pub trackers: Slots<ThreatId, Tracker>,
    pub lessons: Lessons,
    pub watches: Watches,
    pub solids: Solids,
}

/// What the world holds beside its things.
#[derive(Serialize, Deserialize)]
pub(super) struct Exact {
    pub edit_history: EditHistory,
    pub coverage: Coverage,
    pub horizon: f32,
    /// Each hazard on the map, and when it began. Its windows follow from that.
    pub hazards: BTreeMap<ThreatId, (Hazard, f64)>,
    /// The cells of each suspended search.
    pub searches: BTreeMap<AgentId, Vec<CellName>>,
    pub stimuli: Vec<Stimulus>,
    pub accounts: Accounts,
    pub stats: Stats,
}

/// Appends the exact part to a save's body.
pub(super) fn write(world: &World, body: Vec<u8>) -> postcard::Result<Vec<u8>> {
    let World { terrain, agents, players, threats, .. } = world;
    let hazard = |id| threats.map.hazard(id).map(|(hazard, start)| (id, (hazard.clone(), start)));
    let searches = agents.iter().filter_map(|(id, it)| Some((id, it.search.as_ref()?)));
    let exact = Exact {
        edit_history: terrain.edit_history(),
        coverage: *threats.map.coverage(),
        horizon: threats.horizon,
        hazards: threats.trackers.iter().filter_map(|(id, _)| hazard(id)).collect(),
        searches: searches.map(|(id, search)| (id, search.cell_names(terrain.grid()))).collect(),
        stimuli: world.stimuli.pending.clone(),
        accounts: world.accounts,
        stats: world.stats,
    };
    let things = (
        &agents.slots,
        players,
        &threats.trackers,
        &threats.lessons,
        &threats.watches,
        &threats.solids,
    );
    postcard::to_extend(&(BUILD, exact, things), body)
}

/// `None` if there is none, or another build wrote it.
pub(super) fn read(bytes: &[u8]) -> Option<(Exact, Things)> {
    let (build, rest) = postcard::take_from_bytes::<&str>(bytes).ok()?;
    let (exact, things): (Exact, _) =
        (build == BUILD).then(|| postcard::from_bytes(rest).ok())??;
    let is_valid = exact.coverage.check().is_ok()
        && (0.0..=MAX_SECONDS).contains(&exact.horizon)
        && exact.hazards.values().all(|it| it.1.is_finite());
    is_valid.then_some((exact, things))
}

impl Things {
    /// Checks what later code would trust. A checksum guards against accidents only.
    pub fn is_valid(&self, grid: &Grid) -> bool {
        self.agents.is_valid(World::MAX_AGENTS, |slot| slot.agent.is_valid())
            && self.players.is_valid(World::MAX_PLAYERS, Player::is_valid)
            && self.trackers.is_valid(World::MAX_THREATS, |tracker| tracker.is_valid(grid))
            && self.lessons.is_valid()
            && self.solids.is_valid()
    }
}
