//! A player who has left their path. They make for a goal, and may veer from agents on the way.

use sidestep::glam::Vec3;
use sidestep::nav::{RoutePoint, Router, Walker};

use crate::scenes::physics::{Body, Build, DT, Stage};
use crate::scenes::policy::Follower;
use crate::scenes::state::Runner;

/// The radius and acceleration of the profile `reference`, in meters and m/s².
const RADIUS: f32 = 0.3;
const ACCELERATION: f32 = 30.0;
/// Ticks between two routes, since veering leads off the last one.
const REROUTE: u32 = 15;
/// How much an agent at no distance weighs against the goal.
const AVOIDANCE_WEIGHT: f32 = 2.5;
/// The player veers only where there is floor and room this many meters ahead.
const PROBE_DISTANCE: f32 = 0.7;
/// A player this near the goal has arrived and avoids nobody, in meters.
const ARRIVED: f32 = 0.5;

pub(super) struct Evader {
    body: Body,
    pub goal: Vec3,
    /// Agents farther than this are ignored, in meters.
    pub distance: f32,
    /// Where they ran on the last tick in place of the goal.
    refuge: Option<Vec3>,
    router: Router,
    route: Vec<RoutePoint>,
    follower: Follower,
    ticks: u32,
}

impl Evader {
    /// Takes over from a player on a path. Returns `None` if that path has led into a wall.
    pub fn new(stage: &Stage, from: Runner, speed: f32, goal: Vec3) -> Option<Self> {
        let build = Build::new(RADIUS, speed, ACCELERATION);
        let mut body = Body::place(&stage.solids, build, from.position)?;
        body.velocity = from.velocity.with_y(0.0);
        let (router, route, follower) = Default::default();
        Some(Self { body, goal, distance: 0.0, refuge: None, router, route, follower, ticks: 0 })
    }

    pub fn runner(&self) -> Runner {
        Runner { position: self.body.position, velocity: self.body.velocity }
    }

    /// Moves on by one tick, to a `refuge` if there is one.
    pub fn step(&mut self, stage: &Stage, agents: &[Body], refuge: Option<Vec3>) {
        let is_new = std::mem::replace(&mut self.refuge, refuge) != refuge;
        let here = self.body.position;
        let speed = self.body.build.speed;
        if is_new || self.ticks.is_multiple_of(REROUTE) {
            let walker = Walker::new(RADIUS, speed);
            let found = self.router.find(
                &stage.terrain,
                here,
                refuge.unwrap_or(self.goal),
                walker,
                &mut self.route,
            );
            // With no new route, the old one is still the best guess.
            if found.is_ok() && !self.route.is_empty() {
                self.follower.follow(self.route.iter().map(|point| point.position));
            }
        }
        self.ticks += 1;
        let onward = self.follower.steer(&self.body);
        let ahead = onward.normalize_or_zero();
        let push = |agent: &Body| {
            let nearness = 1.0 - here.distance(agent.position) / self.distance;
            let seen =
                nearness > 0.0 && stage.solids.is_clear(here + Vec3::Y, agent.position + Vec3::Y);
            let away = (here - agent.position).with_y(0.0).normalize_or_zero();
            // An agent dead ahead is passed on one side, not backed away from.
            let side = away.reject_from_normalized(ahead).normalize_or(ahead.cross(Vec3::Y));
            let blocking = (-away.dot(ahead)).max(0.0);
            seen.then(|| (away + side * blocking).normalize_or_zero() * nearness * AVOIDANCE_WEIGHT)
        };
        let pushes: Vec3 = agents.iter().filter_map(push).sum();
        let veering = (ahead + pushes).normalize_or_zero();
        let room =
            stage.terrain.grid().clearance_at(here + veering * PROBE_DISTANCE).unwrap_or(0.0);
        let veers = pushes != Vec3::ZERO && room >= RADIUS && here.distance(self.goal) > ARRIVED;
        self.body.step(&stage.solids, if veers { veering * speed } else { onward }, DT);
    }
}
