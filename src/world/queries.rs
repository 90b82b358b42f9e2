//! What a game reads from a world. Nothing here changes it, so it may be called from many threads.

use super::World;
use super::tracker::Followed;
use crate::behavior::{Advice, Considered, Explanation, Reason, Situation};
use crate::danger::{DangerView, Subject};
use crate::plan::Waypoint;
use crate::predict::{ProjectileForecast, VehicleForecast};
use crate::{AgentId, PlayerId, Profile, Result, ThreatId};

impl World {
    /// All agents, in order of id.
    pub fn agents(&self) -> impl Iterator<Item = AgentId> {
        self.agents.iter().map(|it| it.0)
    }

    /// All players, in order of id.
    pub fn players(&self) -> impl Iterator<Item = PlayerId> {
        self.players.iter().map(|it| it.0)
    }

    /// All threats that have not been removed, in order of id.
    pub fn threats(&self) -> impl Iterator<Item = ThreatId> {
        self.threats.iter().filter(|it| it.1.removed_at.is_none()).map(|it| it.0)
    }

    /// How an agent should move now. `None` leaves it to the game: it has no order and nothing to
    /// risk_cost, it is busy, or the id is unknown.
    #[inline]
    pub fn advice(&self, agent: AgentId) -> Option<&Advice> {
        self.desk.advice(agent)
    }

    /// The corners of an agent's route that are still ahead, with times counted from now.
    pub fn waypoints(&self, agent: AgentId) -> impl Iterator<Item = Waypoint> {
        self.agents.get(agent).into_iter().flat_map(|member| {
            let age = member.agent.route_age(self.now);
            member
                .agent
                .waypoints()
                .iter()
                .map(move |point| Waypoint { leave: (point.leave - age).max(0.0), ..*point })
        })
    }

    /// An agent's profile.
    pub fn profile_of(&self, agent: AgentId) -> Result<&Profile> {
        self.profiles.get(self.agents.get(agent)?.agent.profile)
    }

    /// Why an agent did or did not react to a threat.
    pub fn explain(&self, agent: AgentId, threat: ThreatId) -> Explanation {
        match (self.agents.get(agent), self.threats.get(threat)) {
            (Ok(_), Ok(tracker)) if tracker.is_deferred() => Explanation::bare(Reason::Deferred),
            (Ok(member), Ok(_)) => member.agent.explain(threat),
            _ => Explanation::bare(Reason::UnknownId),
        }
    }

    /// The behaviors that an agent weighed when it last chose, and how each fared.
    pub fn considered(&self, agent: AgentId) -> &[Considered] {
        self.agents.get(agent).map_or(&[], |member| member.agent.considered())
    }

    /// The danger of every threat to a body, which must be within [`Settings::coverage`](super::Settings::coverage)
    /// or some profile's size and caution.
    pub fn danger(&self, subject: Subject) -> Result<DangerView<'_>> {
        self.map.view(&self.terrain, self.now, subject)
    }

    /// The danger as an agent sees it: its own size and margins, and only the threats it knows.
    pub fn danger_for(&self, agent: AgentId) -> Result<DangerView<'_>> {
        Ok(self.agents.get(agent)?.agent.view(&self.profile_of(agent)?.0, &self.situation()))
    }

    /// A projectile's forecast, and the seconds since it began.
    pub fn projectile_forecast(&self, threat: ThreatId) -> Option<(&ProjectileForecast, f32)> {
        match self.followed(threat)? {
            Followed::Projectile(flight) => {
                Some((&flight.forecast, (self.now - flight.since?) as f32))
            }
            _ => None,
        }
    }

    /// A vehicle's forecast, and the seconds since it began.
    pub fn vehicle_forecast(&self, threat: ThreatId) -> Option<(&VehicleForecast, f32)> {
        match self.followed(threat)? {
            Followed::Vehicle(drive) => Some((&drive.forecast, (self.now - drive.since?) as f32)),
            _ => None,
        }
    }

    fn followed(&self, threat: ThreatId) -> Option<&Followed> {
        self.threats
            .get(threat)
            .ok()
            .filter(|tracker| tracker.removed_at.is_none())
            .map(|tracker| &tracker.followed)
    }

    fn situation(&self) -> Situation<'_> {
        let Self { terrain, map, menaces, players, claims, behaviors, now, .. } = self;
        Situation { terrain, map, menaces, players, claims, behaviors, now: *now, dt: 0.0 }
    }
}
