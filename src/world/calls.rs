//! What a game tells a world: its things, their motion, orders, and answers to advice.

use glam::Vec3;

use super::World;
use super::stimuli::Stimulus;
use super::thing::Thing;
use crate::agent::{AgentState, Behavior, GamePath, Order, Player};
use crate::plan::Guesser;
use crate::predict::ThreatKind;
use crate::util::ids::Id;
use crate::util::{check, random};
use crate::{AgentId, Motion, PlayerId, ProfileId, Result, Threat, ThreatId};

const MAX_FACTS: usize = 256;

impl World {
    /// Adds an agent whose feet are at `position`. It faces +Z and belongs to team 0.
    pub fn add_agent(&mut self, profile: ProfileId, position: Vec3) -> Result<AgentId> {
        self.profiles.get(profile)?;
        check::position("position", position)?;
        check::count("agents", self.agents.slots.len() + 1, Self::MAX_AGENTS)?;
        let seed = |id: AgentId| random::mix(self.seed, id.key().bits());
        let id = self.agents.add(|id| AgentState::new(profile, position, seed(id)));
        self.reserve();
        Ok(id)
    }

    /// Adds a player whose feet are at `position`, for agents to chase.
    pub fn add_player(&mut self, position: Vec3) -> Result<PlayerId> {
        check::position("position", position)?;
        check::count("players", self.players.len() + 1, Self::MAX_PLAYERS)?;
        self.terrain.prepare(Guesser::PLAYER_RADIUS)?;
        let id = self.players.insert_with(|id| Player::new(position, self.seed, id, self.now));
        self.reserve();
        Ok(id)
    }

    /// Names the places that a player is likely to head for, such as objectives and exits.
    pub fn set_player_goals(&mut self, player: PlayerId, goals: &[Vec3]) -> Result<()> {
        self.players.get(player)?.target().guesser.set_goals(goals)
    }

    /// Adds a threat. One that is never observed follows its forecast. One that is over, and has not
    /// been observed for ten seconds, removes itself; a vehicle is never over.
    pub fn add_threat(&mut self, threat: impl Into<Threat>) -> Result<ThreatId> {
        check::count("threats", self.threats.trackers.len() + 1, Self::MAX_THREATS)?;
        let id = self.threats.add(self.with_team(threat.into())?, self.terrain.grid(), self.now)?;
        self.reserve();
        Ok(id)
    }

    /// Replaces a threat's definition or forecast. Agents that have noticed it need not react again.
    pub fn replace_threat(&mut self, id: ThreatId, threat: impl Into<Threat>) -> Result<()> {
        self.threats.replace(id, self.with_team(threat.into())?, self.terrain.grid())
    }

    /// Gives a live threat the blast, physics, body and handling of a kind. Its motion, its burning
    /// fuse and its tags stay.
    pub fn retune(&mut self, threat: ThreatId, kind: &ThreatKind) -> Result<()> {
        self.threats.retune(threat, kind)
    }

    /// Reports how a thing moves. A later report before the same update replaces this one.
    // Where the caller's `Motion` is built beside the call, the checks of what it lacks fall away.
    #[inline(always)]
    pub fn observe(&mut self, thing: impl Into<Thing>, motion: Motion) -> Result<()> {
        let motion = Some(motion.checked()?);
        match thing.into() {
            Thing::Agent(id) => {
                *self.agents.io.observation(id)? = motion.map(|it| it.brought_up_to_date().into())
            }
            Thing::Player(id) => self.players.get_mut(id)?.pending = motion,
            Thing::Threat(id) => self.threats.live_mut(id)?.pending = motion,
        }
        Ok(())
    }

    /// Removes a thing. A threat can still be [explained](Self::explain) for ten seconds.
    pub fn remove(&mut self, thing: impl Into<Thing>) -> Result<()> {
        match thing.into() {
            Thing::Agent(id) => self.agents.remove(id),
            Thing::Player(id) => {
                self.players.remove(id)?;
                self.agents.crowd.neighbors.players.remove(id.index());
                Ok(())
            }
            Thing::Threat(id) => {
                let ground = self.threats.remove(id, self.now)?;
                self.stimuli.pending.push(Stimulus::Stamp(id, ground));
                Ok(())
            }
        }
    }

    /// Orders an agent to a place, by a route of the library's. The order ends with
    /// [`EventKind::Arrived`](crate::EventKind::Arrived).
    pub fn go_to(&mut self, agent: AgentId, place: Vec3) -> Result<()> {
        check::position("place", place)?;
        self.state_mut(agent)?.set_order(Order::GoTo(place));
        Ok(())
    }

    /// Has the game's own `path` watched while the agent walks it at `speed` m/s. Each advice then
    /// answers go, wait or detour in [`Advice::path`](crate::Advice::path).
    pub fn follow(&mut self, agent: AgentId, path: &[Vec3], speed: f32) -> Result<()> {
        let path = GamePath::new(path, speed)?;
        self.state_mut(agent)?.set_order(Order::Follow(path));
        Ok(())
    }

    /// Orders an agent to cut a player off. Agents that chase one player share out its routes.
    pub fn chase(&mut self, agent: AgentId, player: PlayerId) -> Result<()> {
        self.players.get(player)?;
        self.state_mut(agent)?.set_order(Order::Chase(player));
        Ok(())
    }

    /// Takes back an agent's order.
    pub fn cancel_order(&mut self, agent: AgentId) -> Result<()> {
        self.state_mut(agent)?.set_order(Order::None);
        Ok(())
    }

    /// Turns down an agent's present advice. If it was about a threat, the agent ignores that threat
    /// from now on; if it was to step aside, it is not asked again for five seconds; otherwise its
    /// order is dropped.
    pub fn decline(&mut self, agent: AgentId) -> Result<()> {
        self.agents.get_mut(agent)?.decline(self.now);
        self.agents.io.advice[agent.index()] = None;
        Ok(())
    }

    /// Caps an agent's speed in m/s, or lifts the cap. A capped agent makes none of its moves.
    pub fn limit_speed(&mut self, agent: AgentId, limit: Option<f32>) -> Result<()> {
        check::range("limit", limit.unwrap_or(0.0), 0.0..=check::MAX_SPEED, "m/s")?;
        let agent = self.state_mut(agent)?;
        if std::mem::replace(&mut agent.overrides.speed_limit, limit) != limit {
            agent.reconsider();
        }
        Ok(())
    }

    /// Gives an agent no advice for `seconds` from the last update, as when it is stunned. It goes
    /// on noticing threats. 0 frees it.
    pub fn set_busy(&mut self, agent: AgentId, seconds: f32) -> Result<()> {
        check::range("seconds", seconds, 0.0..=1e9, "s")?;
        let until = self.now + f64::from(seconds);
        let agent = self.state_mut(agent)?;
        agent.overrides.busy_until = until;
        agent.reconsider();
        Ok(())
    }

    /// Switches one of an agent's behaviors off, or on again.
    pub fn set_enabled(&mut self, agent: AgentId, behavior: Behavior, enabled: bool) -> Result<()> {
        let agent = self.state_mut(agent)?;
        let off = &mut agent.overrides.switched_off;
        if off.contains(&behavior) == enabled {
            off.retain(|&other| other != behavior);
            off.extend((!enabled).then_some(behavior));
            agent.reconsider();
        }
        Ok(())
    }

    /// Gives an agent another profile.
    pub fn set_profile(&mut self, agent: AgentId, profile: ProfileId) -> Result<()> {
        self.profiles.get(profile)?;
        let agent = self.state_mut(agent)?;
        if std::mem::replace(&mut agent.profile, profile) != profile {
            agent.reconsider();
        }
        Ok(())
    }

    /// Puts an agent on a team, which hears its warnings and whose threats count as friendly.
    pub fn set_team(&mut self, agent: AgentId, team: u32) -> Result<()> {
        let agent = self.state_mut(agent)?;
        if std::mem::replace(&mut agent.team, team) != team {
            agent.reconsider();
        }
        Ok(())
    }

    /// Sets a number, such as health, that the agent's profile can read as `Fact("name")`.
    pub fn set_fact(&mut self, agent: AgentId, name: &str, value: f32) -> Result<()> {
        check::range("value", value, -1e9..=1e9, "")?;
        let facts = &mut self.state_mut(agent)?.overrides.facts;
        if let Some(fact) = facts.iter_mut().find(|fact| *fact.0 == *name) {
            fact.1 = value;
        } else {
            check::count("facts of one agent", facts.len() + 1, MAX_FACTS)?;
            facts.push((name.into(), value));
        }
        Ok(())
    }

    /// Says that an agent has noticed a threat, as of the last update. It acts after its reaction
    /// time. This is how an agent with `perception: Game` learns of threats.
    pub fn notice(&mut self, agent: AgentId, threat: ThreatId) -> Result<()> {
        self.threats.live_mut(threat)?;
        self.agents.get_mut(agent)?.state.notice(threat, self.now);
        Ok(())
    }

    /// Says that an agent no longer knows of a threat. One with senses of its own may notice it again.
    pub fn forget(&mut self, agent: AgentId, threat: ThreatId) -> Result<()> {
        self.threats.live_mut(threat)?;
        let agent = &mut self.agents.get_mut(agent)?.state;
        agent.perception.entry(threat, self.now).forget();
        agent.reconsider();
        Ok(())
    }

    /// Says whether an agent with `perception: Game` sees the player that it chases. It does from
    /// the order on, until this says otherwise.
    pub fn set_player_seen(&mut self, agent: AgentId, seen: bool) -> Result<()> {
        self.state_mut(agent)?.overrides.player_hidden = !seen;
        Ok(())
    }

    /// Gives a threat of no team that of its owner.
    fn with_team(&self, mut threat: Threat) -> Result<Threat> {
        let owner = threat.owner.map(|owner| self.agents.get(owner)).transpose()?;
        threat.team = threat.team.or(owner.map(|it| it.state.team));
        Ok(threat)
    }

    fn state_mut(&mut self, agent: AgentId) -> Result<&mut AgentState> {
        Ok(&mut self.agents.get_mut(agent)?.state)
    }
}
