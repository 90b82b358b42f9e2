//! A player who runs from grenades, or from agents that they see.

use std::f32::consts::TAU;

use sidestep::glam::{Quat, Vec3};
use sidestep::nav::{RoutePoint, RouteStatus, Router, Walker};

use crate::scenes::physics::{Body, Stage, Stance, tick_at};
use crate::scenes::scenario::Eyes;
use crate::scenes::state::{LiveGrenade, Runner, State};

/// A grenade in the open is noticed within so many times its blast's radius, from any side.
const NOTICED: f32 = 1.5;
/// They choose where to run every so many ticks, among places in so many directions.
const RETHINK: u32 = 20;
const DIRECTIONS: u8 = 16;
/// The distances of those places in meters: from a grenade, and from an agent.
const DODGES: [f32; 3] = [2.5, 5.0, 8.0];
const FLIGHTS: [f32; 3] = [5.0, 12.0, 22.0];
const RADIUS: f32 = 0.3;

#[derive(Default)]
pub(super) struct Reflexes {
    pub dodges: bool,
    /// For so many seconds after they last saw an agent.
    pub flees: Option<f32>,
    /// `None` until they have run.
    facing: Option<Vec3>,
    /// The ticks on which they first and last had cause to run.
    alarm: Option<(u32, u32)>,
    /// The grenade that they have noticed, and the agents that they have.
    grenade: Option<usize>,
    agents: Vec<usize>,
    refuge: Option<(Vec3, u32)>,
    router: Router,
    route: Vec<RoutePoint>,
}

impl Reflexes {
    /// Where the player runs on this tick, in place of their goal.
    pub fn refuge(
        &mut self,
        stage: &Stage,
        state: &State,
        (player, eyes): (Runner, Eyes),
    ) -> Option<Vec3> {
        self.facing = player.velocity.with_y(0.0).try_normalize().or(self.facing);
        let (tick, head) = (state.tick, Body::of_player(player.position).head(Stance::Upright));
        let is_near = |it: &LiveGrenade| {
            it.position.distance(head) < NOTICED * it.blast_radius
                && stage.solids.is_clear(head, it.position)
        };
        let noticed = || state.grenades.iter().position(|it| it.as_ref().is_some_and(is_near));
        let known = self.grenade.filter(|&it| state.grenades[it].is_some());
        self.grenade = known.or_else(|| self.dodges.then(noticed)?);
        let mut is_alarmed = self.grenade.is_some();
        for (index, agent) in state.agents.iter().enumerate().filter(|_| self.flees.is_some()) {
            let way = (agent.position - head).with_y(0.0);
            let is_ahead = self
                .facing
                .is_none_or(|it| it.angle_between(way) <= eyes.cone_deg.to_radians() / 2.0);
            // Once they run, they look back too.
            if (is_ahead || self.agents.contains(&index))
                && way.length() < eyes.range
                && agent.is_seen(Stance::Upright, head, &stage.solids, &state.vehicles)
            {
                is_alarmed = true;
                self.agents.extend((!self.agents.contains(&index)).then_some(index));
            }
        }
        if is_alarmed {
            self.alarm = Some((self.alarm.map_or(tick, |it| it.0), tick));
        }
        let lasts = if self.agents.is_empty() { 0 } else { tick_at(self.flees.unwrap_or(0.0)) };
        if self.alarm.take_if(|it| tick > it.1 + lasts).is_some() {
            self.agents.clear();
            self.refuge = None;
        }
        self.alarm.filter(|it| tick >= it.0 + tick_at(eyes.reaction))?;
        if self.refuge.is_none_or(|it| tick >= it.1 + RETHINK) {
            self.refuge = Some((self.choose(stage, state, player.position), tick));
        }
        self.refuge.map(|it| it.0)
    }

    /// The best of some places around: soon out of the blast, or far ahead of the agents.
    fn choose(&mut self, stage: &Stage, state: &State, here: Vec3) -> Vec3 {
        let grenade = self.grenade.and_then(|it| state.grenades[it]);
        let agents: Vec<Vec3> = self.agents.iter().map(|&it| state.agents[it].position).collect();
        let distances = if grenade.is_some() { DODGES } else { FLIGHTS };
        let way = |step: u8| {
            Quat::from_rotation_y(TAU * f32::from(step) / f32::from(DIRECTIONS)) * Vec3::Z
        };
        let places =
            distances.into_iter().flat_map(|by| (0..DIRECTIONS).map(move |it| here + way(it) * by));
        let worth = |place: Vec3| {
            let place = place.with_y(stage.solids.ground(place + Vec3::Y * 1.5, 3.0)?.height);
            let own = self.meters(stage, here, place)?;
            let worth = match grenade {
                Some(it) => place.distance(it.position).min(NOTICED * it.blast_radius) - own / 2.0,
                None => {
                    let theirs = agents.iter().filter_map(|&it| self.meters(stage, it, place));
                    theirs.fold(f32::MAX, f32::min) - 0.9 * own
                }
            };
            Some((worth, place))
        };
        let stay =
            grenade.map(|it| (here.distance(it.position).min(NOTICED * it.blast_radius), here));
        places
            .filter_map(worth)
            .chain(stay)
            .max_by(|a, b| a.0.total_cmp(&b.0))
            .map_or(here, |it| it.1)
    }

    fn meters(&mut self, stage: &Stage, from: Vec3, to: Vec3) -> Option<f32> {
        (stage.terrain.grid().clearance_at(to)? >= RADIUS).then_some(())?;
        let status =
            self.router.find(&stage.terrain, from, to, Walker::new(RADIUS, 5.0), &mut self.route);
        let legs = self.route.array_windows().map(|[a, b]| a.position.distance(b.position));
        (status == Ok(RouteStatus::Found)).then(|| legs.sum())
    }
}
