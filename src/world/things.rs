//! Adding, observing and removing agents, players and threats.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::stir::Stir;
use super::tracker::Tracker;
use super::{Member, Motion, Threat, Tracked, World};
use crate::behavior::{Agent, Quarry};
use crate::plan::Guesser;
use crate::predict::Estimator;
use crate::util::ids::Id;
use crate::util::{check, random};
use crate::{AgentId, Error, PlayerId, ProfileId, Result, ThreatId};

/// Anything in a world that moves. Each kind of id converts into this.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Thing {
    /// An agent.
    Agent(AgentId),
    /// A player.
    Player(PlayerId),
    /// A threat.
    Threat(ThreatId),
}

impl From<AgentId> for Thing {
    #[inline]
    fn from(id: AgentId) -> Self {
        Self::Agent(id)
    }
}

impl From<PlayerId> for Thing {
    #[inline]
    fn from(id: PlayerId) -> Self {
        Self::Player(id)
    }
}

impl From<ThreatId> for Thing {
    #[inline]
    fn from(id: ThreatId) -> Self {
        Self::Threat(id)
    }
}

impl World {
    /// Adds an agent whose feet are at `position`. It faces +Z and belongs to team 0.
    pub fn add_agent(&mut self, profile: ProfileId, position: Vec3) -> Result<AgentId> {
        self.profiles.get(profile)?;
        check::position("position", position)?;
        check::count("agents", self.agents.len() + 1, Self::MAX_AGENTS)?;
        let id = self.agents.insert(Member::new(Agent::new(profile, position)))?;
        let agent = &mut self.agents.get_mut(id)?.agent;
        agent.brain.seed = random::mix(self.seed, id.key().bits());
        agent.make_ready();
        self.desk.post(id, None);
        self.reserve_for_agents();
        Ok(id)
    }

    /// Adds a player whose feet are at `position`, for agents to chase.
    pub fn add_player(&mut self, position: Vec3) -> Result<PlayerId> {
        check::position("position", position)?;
        check::count("players", self.players.len() + 1, Self::MAX_PLAYERS)?;
        self.terrain.prepare(Guesser::PLAYER_RADIUS)?;
        let id = self.players.insert(Quarry::new(position))?;
        self.players.get_mut(id)?.guesser = Guesser::new(random::mix(!self.seed, id.key().bits()));
        self.tracked.insert(
            id,
            Tracked { estimator: Estimator::character(), pending: None, observed_at: self.now },
        );
        Ok(id)
    }

    /// Names the places that a player is likely to head for, such as objectives and exits.
    pub fn set_player_goals(&mut self, player: PlayerId, goals: &[Vec3]) -> Result<()> {
        self.players.get_mut(player)?.guesser.set_goals(goals)
    }

    /// Adds a threat. One that is never observed follows its forecast. One that is over, and has not
    /// been observed for ten seconds, removes itself; a vehicle is never over.
    pub fn add_threat(&mut self, threat: impl Into<Threat>) -> Result<ThreatId> {
        let threat = threat.into();
        threat.check(self.terrain.grid())?;
        check::count("threats", self.threats.len() + 1, Self::MAX_THREATS)?;
        let id = self.threats.insert(Tracker::new(threat))?;
        self.reserve_for_threat(id);
        Ok(id)
    }

    /// Sets aside the memory that updates are likely to need for a threat.
    pub(super) fn reserve_for_threat(&mut self, id: ThreatId) {
        let Ok(tracker) = self.threats.get_mut(id) else { return };
        let mut stamp = self.map.take(id);
        tracker.reserve(self.terrain.grid(), self.horizon, &mut stamp);
        self.map.put(id, stamp);
        self.map.reserve();
        self.menaces.reserve(id);
        self.doubted.clear();
        self.doubted.reserve(self.threats.capacity());
        self.news.reserve(self.threats.capacity());
    }

    /// Replaces a threat's definition or forecast. Agents that have noticed it need not react again.
    pub fn replace_threat(&mut self, id: ThreatId, threat: impl Into<Threat>) -> Result<()> {
        let threat = threat.into();
        threat.check(self.terrain.grid())?;
        self.tracker(id)?.replace(threat);
        self.reserve_for_threat(id);
        Ok(())
    }

    /// Reports how a thing moves. A later report before the same update replaces this one.
    // Where the caller's `Motion` is built beside the call, the checks of what it lacks fall away.
    #[inline(always)]
    pub fn observe(&mut self, thing: impl Into<Thing>, motion: Motion) -> Result<()> {
        let motion = Some(motion.checked()?);
        match thing.into() {
            Thing::Agent(id) => *self.desk.report(id)? = motion.map(Into::into),
            Thing::Threat(id) => self.tracker(id)?.pending = motion,
            Thing::Player(id) => self.tracked(id)?.pending = motion,
        }
        Ok(())
    }

    /// Removes a thing. A threat can still be [explained](Self::explain) for ten seconds.
    pub fn remove(&mut self, thing: impl Into<Thing>) -> Result<()> {
        match thing.into() {
            Thing::Agent(id) => {
                self.agents.remove(id)?;
                self.desk.remove(id);
            }
            Thing::Player(id) => {
                self.players.remove(id)?;
                self.tracked.remove(&id);
            }
            Thing::Threat(id) => {
                let now = self.now;
                self.tracker(id)?.remove(now);
                self.news.stirs.push(Stir::Stamp(id, self.map.bounds(id)));
                self.map.take(id);
            }
        }
        Ok(())
    }

    fn tracked(&mut self, id: PlayerId) -> Result<&mut Tracked> {
        self.players.get(id)?;
        self.tracked.get_mut(&id).ok_or(Error::UnknownId { what: PlayerId::WHAT })
    }

    /// A threat that has not been removed.
    pub(super) fn tracker(&mut self, id: ThreatId) -> Result<&mut Tracker> {
        let tracker = self.threats.get_mut(id)?;
        if tracker.removed_at.is_some() {
            Err(Error::UnknownId { what: ThreatId::WHAT })
        } else {
            Ok(tracker)
        }
    }
}
