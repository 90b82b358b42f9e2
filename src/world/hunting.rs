//! The calls by which a game has agents throw at players, and follows their hunts.

use glam::Vec3;

use super::World;
use crate::agent::{Attack, Order};
use crate::hunt::{Hunt, Role, Sighting};
use crate::predict::Projectile;
use crate::throw::{NoThrow, Throw, ThrowRequest};
use crate::util::check;
use crate::{AgentId, PlayerId, Result};

const MAX_TEAMS: usize = 1024;

impl World {
    /// Orders an agent to stand, and throw one `grenade` at a player as soon as it has a good throw of at
    /// most `max_speed` m/s. The grenade's own position and velocity are not looked at.
    ///
    /// On [`EventKind::Threw`](crate::EventKind::Threw), launch it as [`Self::throw_of`] says.
    pub fn throw_at(
        &mut self,
        agent: AgentId,
        player: PlayerId,
        grenade: &Projectile,
        max_speed: f32,
    ) -> Result<()> {
        self.players.get(player)?;
        let grenade = Projectile { position: Vec3::ZERO, velocity: Vec3::ZERO, ..grenade.clone() };
        ThrowRequest::check_arm(&grenade, max_speed)?;
        let attack = Attack { player, grenade, max_speed };
        self.agents.get_mut(agent)?.state.set_order(Order::Throw(Box::new(attack)));
        Ok(())
    }

    /// An agent's latest throw, or why its latest plan found none. The velocity has its arm's error.
    pub fn throw_of(&self, agent: AgentId) -> Option<std::result::Result<Throw, NoThrow>> {
        self.agents.get(agent).ok()?.tasks.throw.answer
    }

    /// What an agent does about the player that it chases, if it chases one.
    pub fn role_of(&self, agent: AgentId) -> Option<Role> {
        let agent = self.agents.get(agent).ok()?;
        let role = agent.tasks.intercept_player.role();
        agent
            .state
            .order
            .player()
            .map(|_| if agent.state.has_new_order() { Role::Chasing } else { role })
    }

    /// Where a team that searches for a player takes them to be: places a meter apart, each with its
    /// share of the belief. It is empty while none of the team searches.
    pub fn whereabouts(&self, player: PlayerId, team: u32) -> Result<Vec<(Vec3, f32)>> {
        let target = self.players.get(player)?.target();
        let hunt = target.hunts.iter().find(|it| it.team == team);
        Ok(hunt
            .and_then(|it| it.map_in_use(self.now))
            .into_iter()
            .flat_map(|it| it.shares())
            .collect())
    }

    /// Tells a team that a player has given themselves away at a place, as by a shot. Its search starts
    /// over from there.
    pub fn report_noise(&mut self, player: PlayerId, team: u32, place: Vec3) -> Result<()> {
        check::position("place", place)?;
        let noise = Sighting { position: place, velocity: Vec3::ZERO, time: self.now };
        let hunts = &mut self.players.get(player)?.target().hunts;
        let others = hunts.iter().filter(|it| it.team != team).count();
        check::count("teams that hunt one player", others + 1, MAX_TEAMS)?;
        Hunt::of(hunts, team).share(noise);
        Ok(())
    }

    /// Tells of a route that a player has taken before, in straight legs. The latest twelve are kept,
    /// with those that hunters learn.
    pub fn add_player_route(&mut self, player: PlayerId, route: &[Vec3]) -> Result<()> {
        self.players.get(player)?.target().guesser.add_route(route)
    }

    /// Those routes, the oldest first.
    pub fn player_routes(&self, player: PlayerId) -> Result<Vec<Vec<Vec3>>> {
        Ok(self.players.get(player)?.target().guesser.habits.routes().cloned().collect())
    }
}
