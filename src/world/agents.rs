//! Orders, and the ways in which a game answers back.

use glam::Vec3;

use super::World;
use crate::behavior::{Agent, Behavior, GamePath, Order};
use crate::util::check;
use crate::{AgentId, PlayerId, ProfileId, Result, ThreatId};

const MAX_FACTS: usize = 256;

impl World {
    fn agent_mut(&mut self, id: AgentId) -> Result<&mut Agent> {
        Ok(&mut self.agents.get_mut(id)?.agent)
    }

    /// Orders an agent to a place, by a route of the library's. The order ends with
    /// [`EventKind::Arrived`](crate::EventKind::Arrived).
    pub fn go_to(&mut self, agent: AgentId, place: Vec3) -> Result<()> {
        check::position("place", place)?;
        self.agent_mut(agent)?.set_order(Order::GoTo(place));
        Ok(())
    }

    /// Has the game's own `path` watched while the agent walks it at `speed` m/s. Each advice then
    /// answers go, wait or detour in [`Advice::path`](crate::Advice::path).
    pub fn follow(&mut self, agent: AgentId, path: &[Vec3], speed: f32) -> Result<()> {
        let path = GamePath::new(path, speed)?;
        self.agent_mut(agent)?.set_order(Order::Follow(path));
        Ok(())
    }

    /// Orders an agent to cut a player off. Agents that chase one player share out its routes.
    pub fn chase(&mut self, agent: AgentId, player: PlayerId) -> Result<()> {
        self.players.get(player)?;
        self.agent_mut(agent)?.set_order(Order::Chase(player));
        Ok(())
    }

    /// Takes back an agent's order.
    pub fn cancel_order(&mut self, agent: AgentId) -> Result<()> {
        self.agent_mut(agent)?.set_order(Order::None);
        Ok(())
    }

    /// Turns down an agent's present advice. If it was about a threat, the agent ignores that threat
    /// from now on; otherwise its order is dropped.
    pub fn decline(&mut self, agent: AgentId) -> Result<()> {
        let now = self.now;
        self.agent_mut(agent)?.decline(now);
        self.desk.post(agent, None);
        Ok(())
    }

    /// Caps an agent's speed in m/s, or lifts the cap. A capped agent makes none of its moves.
    pub fn limit_speed(&mut self, agent: AgentId, limit: Option<f32>) -> Result<()> {
        check::range("limit", limit.unwrap_or(0.0), 0.0..=check::MAX_SPEED, "m/s")?;
        let agent = self.agent_mut(agent)?;
        if std::mem::replace(&mut agent.brain.overrides.speed_limit, limit) != limit {
            agent.unsettle();
        }
        Ok(())
    }

    /// Gives an agent no advice for `seconds` from the last update, as when it is stunned. It goes
    /// on noticing threats. 0 frees it.
    pub fn set_busy(&mut self, agent: AgentId, seconds: f32) -> Result<()> {
        check::range("seconds", seconds, 0.0..=1e9, "s")?;
        let until = self.now + f64::from(seconds);
        let agent = self.agent_mut(agent)?;
        agent.brain.overrides.busy_until = until;
        agent.unsettle();
        Ok(())
    }

    /// Switches one of an agent's behaviors off, or on again.
    pub fn set_enabled(&mut self, agent: AgentId, behavior: Behavior, enabled: bool) -> Result<()> {
        let agent = self.agent_mut(agent)?;
        let off = &mut agent.brain.overrides.switched_off;
        if off.contains(&behavior) == enabled {
            off.retain(|&other| other != behavior);
            off.extend((!enabled).then_some(behavior));
            agent.unsettle();
        }
        Ok(())
    }

    /// Gives an agent another profile.
    pub fn set_profile(&mut self, agent: AgentId, profile: ProfileId) -> Result<()> {
        self.profiles.get(profile)?;
        let agent = self.agent_mut(agent)?;
        if std::mem::replace(&mut agent.profile, profile) != profile {
            agent.unsettle();
        }
        Ok(())
    }

    /// Puts an agent on a team, which hears its warnings and whose threats count as friendly.
    pub fn set_team(&mut self, agent: AgentId, team: u32) -> Result<()> {
        let agent = self.agent_mut(agent)?;
        if std::mem::replace(&mut agent.team, team) != team {
            agent.unsettle();
        }
        Ok(())
    }

    /// Sets a number, such as health, that the agent's profile can read as `Fact("name")`.
    pub fn set_fact(&mut self, agent: AgentId, name: &str, value: f32) -> Result<()> {
        check::range("value", value, -1e9..=1e9, "")?;
        let facts = &mut self.agent_mut(agent)?.brain.overrides.facts;
        if let Some(fact) = facts.iter_mut().find(|fact| fact.0 == name) {
            fact.1 = value;
        } else {
            check::count("facts of one agent", facts.len() + 1, MAX_FACTS)?;
            facts.push((name.to_owned(), value));
        }
        Ok(())
    }

    /// Says that an agent has noticed a threat, as of the last update. It acts after its reaction
    /// time. This is how an agent with `perception: Game` learns of threats.
    pub fn notice(&mut self, agent: AgentId, threat: ThreatId) -> Result<()> {
        self.tracker(threat)?;
        let now = self.now;
        self.agent_mut(agent)?.notice(threat, now);
        Ok(())
    }

    /// Says that an agent no longer knows of a threat. One with senses of its own may notice it again.
    pub fn forget(&mut self, agent: AgentId, threat: ThreatId) -> Result<()> {
        self.tracker(threat)?;
        let now = self.now;
        self.agent_mut(agent)?.forget(threat, now);
        Ok(())
    }

    /// Says whether an agent with `perception: Game` sees the player that it chases. It does from
    /// the order on, until this says otherwise.
    pub fn set_player_seen(&mut self, agent: AgentId, seen: bool) -> Result<()> {
        self.agent_mut(agent)?.set_player_seen(seen);
        Ok(())
    }
}
