//! Seeded scenes in which every threat is aimed at someone.

use std::f32::consts::TAU;

use anyhow::{Context, Result};
use rand::{Rng, SeedableRng};
use rand_pcg::Pcg64;
use sidestep::glam::{Quat, Vec3};
use sidestep::nav::{RouteStatus, Router, Walker};

use super::physics::{Ball, GRAVITY, Stage, tick_at};
use super::policy::Heedless;
use super::scenario::{Agent, Grenade, Player, Scene, Script, Vehicle};
use super::sim;

/// Random draws for one thing before the level is taken to have no room for it.
const TRIES: usize = 2000;
/// Room around every place that is drawn, in meters.
const ROOM: f32 = 0.6;
/// Hunters start at most this far from the player's path, and trips are at most this long, in meters.
const HUNT: f32 = 25.0;
const TRIP: f32 = 70.0;
/// A throw is kept if it explodes this near its target, in meters.
const AIM: f32 = 2.0;
/// The height from which grenades are thrown, in meters.
const HAND: f32 = 1.5;
/// The last threat starts this long before the end, in seconds.
const QUIET_END: f32 = 4.0;

/// How much of everything a scene has. It also has one player, who runs across the level.
#[derive(Clone, Copy, Debug)]
pub struct Skirmish {
    /// More than four.
    pub seconds: f32,
    /// Of each ten, one chases the player, five travel and four stand.
    pub agents: usize,
    /// Each lands where an agent that ignores it is as it explodes.
    pub grenades: usize,
    /// Each drives through an agent that ignores it.
    pub vehicles: usize,
}

impl Skirmish {
    /// Draws a scene on a level whose ground is at y = 0. Nothing checks that it can be survived.
    pub fn generate(&self, stage: &Stage, seed: u64) -> Result<Scene> {
        let mut dice =
            Dice { stage, random: Pcg64::seed_from_u64(seed), router: Router::default() };
        let mut script = Script { seconds: self.seconds, ..Script::default() };
        let path = dice.until("a player's path", Dice::long_path)?;
        for index in 0..self.agents {
            script.agents.push(dice.until("an agent", |dice| dice.agent(index, &path))?);
        }
        script.players.push(Player::new("player", 4.5, path));
        // A rehearsal without threats shows where to aim.
        let rehearsal = Scene::new(stage, script.clone())?;
        let mut places: Vec<Vec<Vec3>> = Vec::new();
        sim::run_watched(&rehearsal, &mut Heedless::new(stage, rehearsal.agents()), |state, _| {
            places.push(state.agents.iter().map(|body| body.position).collect());
            Ok(())
        })?;
        for index in 0..self.grenades + self.vehicles {
            let start = dice.random.random::<f32>() * (self.seconds - QUIET_END).max(0.0);
            let target = |dice: &mut Dice<'_>, after: f32| {
                let agents = places.get(tick_at(start + after) as usize)?;
                agents.get(dice.random.random_range(0..agents.len().max(1))).copied()
            };
            if index < self.grenades {
                script.grenades.push(dice.until("a throw", |dice| {
                    let fuse = dice.random.random_range(2.0..3.5);
                    target(dice, fuse).and_then(|target| dice.throw(index, start, fuse, target))
                })?);
            } else {
                script.vehicles.push(dice.until("a drive", |dice| {
                    let warning = dice.random.random_range(1.5..3.0);
                    target(dice, warning)
                        .and_then(|target| dice.drive(index, start, warning, target))
                })?);
            }
        }
        Scene::new(stage, script)
    }
}

struct Dice<'a> {
    stage: &'a Stage,
    random: Pcg64,
    router: Router,
}

impl Dice<'_> {
    fn until<T>(&mut self, what: &str, mut draw: impl FnMut(&mut Self) -> Option<T>) -> Result<T> {
        (0..TRIES)
            .find_map(|_| draw(self))
            .with_context(|| format!("the level has no room for {what}"))
    }

    fn with_clearance(&self, place: Vec3) -> Option<Vec3> {
        (self.stage.terrain.grid().clearance_at(place)? >= ROOM).then_some(place)
    }

    fn anywhere(&mut self) -> Option<Vec3> {
        let bounds = self.stage.solids.bounds();
        let share = Vec3::new(self.random.random(), 0.0, self.random.random());
        self.with_clearance((bounds.mins + bounds.extents() * share).with_y(0.0))
    }

    fn around(&mut self, center: Vec3, nearest: f32, farthest: f32) -> Option<Vec3> {
        let way = Quat::from_rotation_y(self.random.random_range(0.0..TAU)) * Vec3::Z;
        let distance = self.random.random_range(nearest..farthest);
        self.with_clearance(center + way * distance)
    }

    fn route(&mut self, from: Vec3, to: Vec3) -> Option<Vec<Vec3>> {
        let mut route = Vec::new();
        let status =
            self.router.find(&self.stage.terrain, from, to, Walker::new(0.3, 4.5), &mut route);
        (status == Ok(RouteStatus::Found)).then(|| route.iter().map(|it| it.position).collect())
    }

    fn long_path(&mut self) -> Option<Vec<Vec3>> {
        let from = self.anywhere()?;
        let to = self.anywhere()?;
        let far = from.distance(to) > self.stage.solids.bounds().extents().max_element() / 2.0;
        far.then(|| self.route(from, to))?
    }

    fn agent(&mut self, index: usize, players_path: &[Vec3]) -> Option<Agent> {
        let mut agent = Agent::new(format!("agent {}", index + 1), self.anywhere()?);
        match index % 10 {
            0 => {
                let corner = players_path[self.random.random_range(0..players_path.len())];
                agent.at = self.around(corner, 5.0, HUNT)?;
                self.route(agent.at, corner)?;
                agent.chase = Some("player".to_owned());
            }
            1..=5 => {
                let goal = self.around(agent.at, 10.0, TRIP)?;
                self.route(agent.at, goal)?;
                agent.go_to = Some(goal);
            }
            _ => {}
        }
        Some(agent)
    }

    fn throw(&mut self, index: usize, start: f32, fuse: f32, target: Vec3) -> Option<Grenade> {
        let at = self.around(target, 8.0, 18.0)? + Vec3::Y * HAND;
        // It lands short, since it bounces and rolls on.
        let landing = at.lerp(target, self.random.random_range(0.4..0.8)).with_y(0.0);
        let flight: f32 = self.random.random_range(0.7..1.3);
        let velocity = (landing - at) / flight + Vec3::Y * GRAVITY * flight / 2.0;
        let mut ball = Ball::throw(&self.stage.solids, at, velocity);
        (0..tick_at(fuse)).for_each(|_| ball.step(&self.stage.solids));
        let end = ball.position();
        let hits = end.distance(target) <= AIM && self.stage.solids.is_clear(end, target + Vec3::Y);
        let name = format!("grenade {}", index + 1);
        hits.then_some(Grenade { start, ..Grenade::new(name, at, velocity, fuse, 5.0) })
    }

    /// Drives backwards from the target to find where to start.
    fn drive(&mut self, index: usize, start: f32, warning: f32, target: Vec3) -> Option<Vehicle> {
        let speed = self.random.random_range(8.0..14.0);
        let turn = self.random.random_range(-12.0..12.0);
        let mut vehicle = Vehicle::new(
            format!("vehicle {}", index + 1),
            target,
            self.random.random_range(0.0..360.0),
            -speed,
        );
        vehicle.turn_deg_per_s = -turn;
        let mut car = vehicle.car();
        car.step(&self.stage.solids, warning, |_, _| {});
        let at = self.with_clearance(car.position).filter(|_| car.is_moving())?;
        Some(Vehicle {
            at,
            heading_deg: car.heading.to_degrees(),
            speed,
            turn_deg_per_s: turn,
            start,
            ..vehicle
        })
    }
}
