//! What a game reads from a world. Nothing here changes it, so it may be called from many threads.

use super::World;
use super::budget::Stats;
use super::draw;
use super::thing::Thing;
use crate::agent::{Advice, Considered, Delay, Event, Explanation, Reason, Situation};
use crate::behavior::Agent;
use crate::danger::{DangerView, Subject};
use crate::debug::Shape;
use crate::nav::{Obstacles, Terrain};
use crate::plan::Waypoint;
use crate::predict::{CharacterForecast, ProjectileForecast, VehicleForecast};
use crate::threat::Model;
use crate::{AgentId, Learned, PlayerId, Profile, Result, ThreatId};

impl World {
    /// The sum of all updates' `dt`, in seconds.
    pub fn time(&self) -> f64 {
        self.now
    }

    /// The level and its grid.
    pub fn terrain(&self) -> &Terrain {
        &self.terrain
    }

    /// What happened in the last update.
    pub fn events(&self) -> &[Event] {
        &self.outbox.events
    }

    /// What the last update did, and what it had to put off.
    pub fn stats(&self) -> &Stats {
        &self.stats
    }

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
        self.threats.ids()
    }

    /// How an agent should move now. `None` leaves it to the game: it has no order and nothing to
    /// fear, it is busy, or the id is unknown.
    #[inline]
    pub fn advice(&self, agent: AgentId) -> Option<&Advice> {
        self.agents.io.advice(agent)
    }

    /// The corners of an agent's route that are still ahead, with times counted from now.
    pub fn waypoints(&self, agent: AgentId) -> impl Iterator<Item = Waypoint> {
        let advised = self.agents.get(agent).into_iter().filter(|it| it.state.advice.is_some());
        advised.flat_map(|agent| agent.path().ahead_from(self.now))
    }

    /// An agent's profile.
    pub fn profile_of(&self, agent: AgentId) -> Result<&Profile> {
        Ok(&self.profiles.get(self.agents.get(agent)?.state.profile)?.profile)
    }

    /// Why an agent did or did not react to a threat.
    pub fn explain(&self, agent: AgentId, threat: ThreatId) -> Explanation {
        let has_blast = self.threats.map.hazard(threat).is_some_and(|it| it.0.has_blast());
        match (self.agents.get(agent), self.threats.trackers.get(threat)) {
            (Ok(_), Ok(tracker)) if tracker.is_deferred() => Explanation::bare(Reason::Deferred),
            (Ok(_), Ok(tracker)) if tracker.owner == Some(agent) && !has_blast => {
                Explanation::bare(Reason::Own)
            }
            (Ok(agent), Ok(tracker)) => {
                let physics_unknown =
                    matches!(&tracker.model, Some(Model::Projectile(it)) if it.is_a_guess());
                Explanation { physics_unknown, ..agent.state.explain(threat) }
            }
            (Err(_), _) | (_, Err(_)) => Explanation::bare(Reason::UnknownId),
        }
    }

    /// What keeps an agent from following its route, if anything does.
    pub fn delay(&self, agent: AgentId) -> Option<Delay> {
        self.agents.get(agent).ok()?.state.delay()
    }

    /// The behaviors that an agent weighed when it last chose, and how each fared.
    pub fn considered(&self, agent: AgentId) -> &[Considered] {
        self.agents.get(agent).map_or(&[], |agent| &agent.state.selector.considered)
    }

    /// The danger of every threat to a body, which must be within [`Settings::coverage`](super::Settings::coverage)
    /// or some profile's size and caution.
    pub fn danger(&self, subject: Subject) -> Result<DangerView<'_>> {
        let view = self.threats.map.view(&self.terrain, self.now, subject)?;
        Ok(view.among(Obstacles::new(&self.threats.obstacles, &[])))
    }

    /// The danger as an agent sees it: its own size and margins, and only the threats it knows.
    pub fn danger_for(&self, agent: AgentId) -> Result<DangerView<'_>> {
        let state = &self.agents.get(agent)?.state;
        Ok(state.known_danger(&self.profiles.get(state.profile)?.agent, &self.situation()))
    }

    /// A projectile's forecast, and the seconds since it began.
    pub fn projectile_forecast(&self, threat: ThreatId) -> Option<(&ProjectileForecast, f32)> {
        let Model::Projectile(model) = self.threats.model(threat)? else { return None };
        Some((&model.forecast, (self.now - model.since?) as f32))
    }

    /// A vehicle's forecast, and the seconds since it began.
    pub fn vehicle_forecast(&self, threat: ThreatId) -> Option<(&VehicleForecast, f32)> {
        let Model::Vehicle(model) = self.threats.model(threat)? else { return None };
        Some((&model.forecast, (self.now - model.since?) as f32))
    }

    /// Where a player is expected within `seconds`, with the spread that has been learned of them.
    /// While hunters are sure that they head for a named goal or keep to a habit, it follows that route.
    pub fn player_forecast(&self, player: PlayerId, seconds: f32) -> Result<CharacterForecast> {
        self.players.get(player)?.forecast(&self.terrain, self.now, seconds)
    }

    /// What has been learned of each kind of projectile and vehicle.
    pub fn learned(&self) -> Vec<Learned> {
        self.threats.lessons.learned(None)
    }

    /// What has been learned of a threat's kind, unless it is frozen or of no kind that learns.
    pub fn learned_of(&self, threat: ThreatId) -> Option<Learned> {
        let kind = match self.threats.model(threat)? {
            Model::Projectile(model) => model.kind,
            Model::Vehicle(model) => model.kind,
            Model::Fixed(_) | Model::Prop(_) => None,
        };
        self.threats.lessons.learned(Some(kind?)).pop()
    }

    /// Passes on shapes that show the danger, the forecasts and the routes, each with the thing
    /// that it belongs to. It is meant for debugging, and takes far longer than an update.
    pub fn debug_shapes(&self, mut draw: impl FnMut(Thing, Shape<'_>)) {
        draw::shapes(&self.situation(), &self.threats, &self.agents, &self.profiles, &mut draw);
    }

    /// Whether an id still names something. A threat that can be explained counts.
    pub(crate) fn has(&self, thing: Thing) -> bool {
        match thing {
            Thing::Agent(id) => self.agents.get(id).is_ok(),
            Thing::Player(id) => self.players.get(id).is_ok(),
            Thing::Threat(id) => self.threats.trackers.get(id).is_ok(),
        }
    }

    pub(crate) fn situation(&self) -> Situation<'_> {
        let Self { terrain, threats, players, now, .. } = self;
        Situation {
            terrain,
            obstacles: &threats.obstacles,
            map: &threats.map,
            threats: &threats.index,
            lessons: &threats.lessons,
            players,
            now: *now,
            dt: 0.0,
        }
    }

    pub(crate) fn agent_states(&self) -> impl Iterator<Item = (AgentId, &Agent)> {
        self.agents.iter()
    }

    pub(crate) fn custom_name(&self, index: u16) -> Option<&str> {
        self.customs.get(usize::from(index)).map(|it| it.0.as_str())
    }

    /// Rises whenever the terrain may have changed, by an edit or by a restore.
    pub(crate) fn terrain_revision(&self) -> u64 {
        self.terrain_revision
    }

    /// A number that no other world in this process has, and how often this one was restored or rolled back.
    pub(crate) fn timeline(&self) -> (u32, u32) {
        (self.profiles.owners().serial(), self.restores.wrapping_add(self.rollbacks))
    }
}
