//! The save: a signature, a version, a CRC-32 of the rest, and the rest in postcard's format.
//! Changing any type that [`State`] holds changes the version.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::desk::Desk;
use super::member::Report;
use super::stir::Stir;
use super::tracker::Tracker;
use super::{Member, Stats, Tracked, World};
use crate::behavior::{Claim, Event, Quarry, Shout};
use crate::danger::{Coverage, DangerMap, Hazard, Stamp};
use crate::nav::{CellName, Grid, TerrainEdits};
use crate::predict::MAX_SECONDS;
use crate::util::check;
use crate::util::ids::{Id, Slots};
use crate::{AgentId, Error, PlayerId, Result, ThreatId};

const SIGNATURE: &[u8] = b"SIDESTEP SAVE";
const VERSION: u32 = 1;

#[derive(Serialize, Deserialize)]
struct State<'a> {
    terrain: (TerrainEdits, crate::nav::EditHistory),
    seed: u64,
    now: f64,
    horizon: f32,
    coverage: Coverage,
    debt: u64,
    drawn: u64,
    stats: Stats,
    agents: Cow<'a, Slots<AgentId, Member>>,
    reports: BTreeMap<AgentId, Report>,
    /// The cells of each suspended search.
    searches: BTreeMap<AgentId, Vec<CellName>>,
    players: Cow<'a, Slots<PlayerId, Quarry>>,
    tracked: Cow<'a, BTreeMap<PlayerId, Tracked>>,
    threats: Cow<'a, Slots<ThreatId, Tracker>>,
    /// Each hazard on the map, and when it began. Its windows follow from that.
    hazards: BTreeMap<ThreatId, (Cow<'a, Hazard>, f64)>,
    claims: Cow<'a, [Claim]>,
    events: Cow<'a, [Event]>,
    shouts: Cow<'a, [Shout]>,
    stirs: Cow<'a, [Stir]>,
    /// Each custom behavior's name and data.
    behaviors: Vec<(Cow<'a, str>, Vec<u8>)>,
}

impl World {
    /// All that changes while the world runs, as versioned bytes: agents, players, threats, plans,
    /// what [`Self::edit_terrain`] has added, and custom behaviors' data.
    ///
    /// What a game loads is left out: the level, the profiles, the behaviors' code and the budget.
    pub fn save(&self) -> Result<Vec<u8>> {
        let grid = self.terrain.grid();
        let hazard = |id| self.map.hazard(id).map(|(it, start)| (id, (Cow::Borrowed(it), start)));
        let search = |(id, member): (AgentId, &Member)| {
            Some((id, member.agent.brain.errand.as_ref()?.cell_names(grid)))
        };
        let state = State {
            terrain: (self.terrain.edits(), self.terrain.edit_history()),
            seed: self.seed,
            now: self.now,
            horizon: self.horizon,
            coverage: *self.map.coverage(),
            debt: self.debt,
            drawn: self.drawn,
            stats: self.stats,
            agents: Cow::Borrowed(&self.agents),
            reports: self
                .agents()
                .filter_map(|id| Some((id, self.desk.reports[id.index()]?)))
                .collect(),
            searches: self.agents.iter().filter_map(search).collect(),
            players: Cow::Borrowed(&self.players),
            tracked: Cow::Borrowed(&self.tracked),
            threats: Cow::Borrowed(&self.threats),
            hazards: self.threats.iter().filter_map(|(id, _)| hazard(id)).collect(),
            claims: Cow::Borrowed(self.claims.all()),
            events: Cow::Borrowed(&self.told.events),
            shouts: Cow::Borrowed(&self.told.shouts),
            stirs: Cow::Borrowed(&self.news.stirs),
            behaviors: self.behaviors.iter().map(|(name, it)| (name.into(), it.save())).collect(),
        };
        let body = postcard::to_allocvec(&state)
            .map_err(|error| Error::invalid("world", format!("cannot be saved: {error}")))?;
        Ok([SIGNATURE, &VERSION.to_le_bytes(), &crc32fast::hash(&body).to_le_bytes(), &body]
            .concat())
    }

    /// Goes on from what [`Self::save`] wrote, under the ids of that time. This world must have the
    /// same level, and the same profiles and custom behaviors added in the same order. After an
    /// error it is as it was.
    ///
    /// The save may be another world's, so from now on another world's ids are not refused as such.
    pub fn restore(&mut self, bytes: &[u8]) -> Result<()> {
        let mut state = read(bytes)?;
        let changed = self.terrain.with_edits(&state.terrain.0, Some(&state.terrain.1))?;
        let terrain = changed.map_or_else(|| Arc::clone(&self.terrain), Arc::new);
        state.relink(terrain.grid())?;
        if let Some((id, _)) =
            state.agents.iter().find(|it| self.profiles.get(it.1.agent.profile).is_err())
        {
            let problem = format!(
                "has {id:?}, whose profile this world lacks; add profiles first, in the same order"
            );
            return Err(Error::invalid("save", problem));
        }
        // A profile may have grown since.
        let largest = state.coverage.largest.max(self.map.coverage().largest);
        let map = DangerMap::new(Coverage { largest, ..state.coverage })?;
        if state.players.len() > 0 {
            terrain.prepare(crate::plan::Guesser::PLAYER_RADIUS)?;
        }
        self.restore_behaviors(&state.behaviors)?;

        (self.terrain, self.map, self.horizon) = (terrain, map, self.horizon.max(state.horizon));
        (self.seed, self.now, self.debt, self.stats) =
            (state.seed, state.now, state.debt, state.stats);
        (self.agents, self.threats) = (state.agents.into_owned(), state.threats.into_owned());
        (self.players, self.tracked) = (state.players.into_owned(), state.tracked.into_owned());
        self.drawn = state.drawn;
        self.profiles.disown();
        self.terrain_revision += 1;
        self.news.stirs.splice(.., state.stirs.into_owned());
        self.told.events.splice(.., state.events.into_owned());
        self.told.shouts.splice(.., state.shouts.into_owned());
        self.desk = Desk::default();
        for (id, Member { agent, .. }) in self.agents.iter_mut() {
            agent.make_ready();
            self.desk.post(id, agent.advice);
            self.desk.reports[id.index()] = state.reports.remove(&id);
        }
        self.reserve_for_agents();
        self.claims.clear();
        state.claims.iter().for_each(|&claim| self.claims.push(claim));
        for id in self.threats.iter().map(|it| it.0).collect::<Vec<_>>() {
            if let Some((hazard, start)) = state.hazards.remove(&id) {
                let mut stamp = Stamp::default();
                (stamp.hazard, stamp.start) = (hazard.into_owned(), start);
                self.map.put(id, stamp);
            }
            self.reserve_for_threat(id);
        }
        self.redraw(|_| true);
        self.list_menaces();
        Ok(())
    }

    /// Gives each behavior its data, or none of them.
    fn restore_behaviors(&mut self, saved: &[(Cow<str>, Vec<u8>)]) -> Result<()> {
        for (index, (name, _)) in saved.iter().enumerate() {
            if self.behaviors.get(index).is_none_or(|own| own.0 != *name) {
                let problem =
                    format!("needs {name:?} as behavior number {}; add it first", index + 1);
                return Err(Error::invalid("save", problem));
            }
        }
        let before: Vec<_> = self.behaviors.iter().map(|it| it.1.save()).collect();
        for (index, (name, data)) in saved.iter().enumerate() {
            if let Err(problem) = self.behaviors[index].1.restore(data) {
                for (own, data) in self.behaviors.iter_mut().zip(&before).take(index) {
                    // It wrote these bytes a moment ago.
                    own.1.restore(data).ok();
                }
                return Err(Error::invalid(
                    "save",
                    format!("has data that {name:?} refuses: {problem}"),
                ));
            }
        }
        Ok(())
    }
}

fn damaged() -> Error {
    Error::read("this save is cut short or damaged")
}

fn read(bytes: &[u8]) -> Result<State<'static>> {
    let rest =
        bytes.strip_prefix(SIGNATURE).ok_or_else(|| Error::read("this is not a Sidestep save"))?;
    let (version, rest) = rest.split_first_chunk().ok_or_else(damaged)?;
    let (checksum, body) = rest.split_first_chunk().ok_or_else(damaged)?;
    let version = u32::from_le_bytes(*version);
    if version != VERSION {
        return Err(Error::read(format!(
            "this save has version {version}, and this build reads {VERSION}"
        )));
    }
    let whole = crc32fast::hash(body) == u32::from_le_bytes(*checksum);
    whole.then(|| postcard::from_bytes(body).ok()).flatten().ok_or_else(damaged)
}

impl State<'_> {
    /// Ties the searches to the grid, and checks what later code would trust. A checksum guards
    /// against accidents only.
    fn relink(&mut self, grid: &Grid) -> Result<()> {
        let moves = |pending: Option<super::Motion>| pending.is_none_or(|it| it.checked().is_ok());
        let player = |it: &Quarry| super::Motion::new(it.position, it.velocity).checked().is_ok();
        let sound = (0.0..1e12).contains(&self.now)
            && (0.0..=MAX_SECONDS).contains(&self.horizon)
            && self.coverage.check().is_ok()
            && self.agents.is_valid()
            && self.claims.len() <= self.agents.capacity()
            && self.players.is_valid()
            && self.threats.is_valid()
            && self.agents.iter().all(|(_, it)| it.agent.is_valid())
            && self.reports.values().all(|&it| moves(Some(it.into())))
            && self.players.iter().all(|(_, it)| player(it))
            && self.tracked.values().all(|it| moves(it.pending))
            && self.threats.iter().all(|(_, it)| moves(it.pending) && it.is_valid(grid))
            && self.hazards.values().all(|it| it.1.is_finite());
        if !sound {
            return Err(damaged());
        }
        check::count("agents", self.agents.capacity(), World::MAX_AGENTS)?;
        for (id, member) in self.agents.to_mut().iter_mut() {
            // One that does not fit, as when the level was patched, only begins again.
            let cells = self.searches.get(&id).map_or(&[][..], Vec::as_slice);
            member.agent.brain.errand.take_if(|errand| !errand.relink(grid, cells));
        }
        Ok(())
    }
}
