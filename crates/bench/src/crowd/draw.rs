//! Draws the scenes. Each has a level of its own, turned and shifted against the grid.

use std::f32::consts::TAU;
use std::ops::Range;

use anyhow::{Context, Result};
use rand::seq::IndexedRandom;
use rand::{Rng, SeedableRng};
use rand_pcg::Pcg64;
use sidestep::glam::{Quat, Vec2, Vec3, vec2, vec3};
use sidestep::level::Level;
use sidestep::nav::{GridSettings, Walker};
use sidestep::parry3d::math::Pose;
use sidestep::parry3d::shape::SharedShape;
use sidestep_cli::scenes::physics::{Reported, Stage};
use sidestep_cli::scenes::scenario::{Agent, Grenade, Script, Vehicle};

use crate::recast::RADIUS;

pub const PROFILE: &str = "soldier";
/// Starts are this far apart, and so are goals, in meters.
const APART: f32 = 0.8;
/// Half a wall's thickness, and a wall's height, in meters.
const WALL: f32 = 0.1;
const HIGH: f32 = 3.0;
/// Draws of a place before there is taken to be no room.
const TRIES: usize = 10_000;

pub struct Drawn {
    pub stage: Stage,
    pub script: Script,
}

/// A scene in the making, in a frame of its own.
pub struct Sketch {
    random: Pcg64,
    heading: f32,
    frame: Pose,
    boxes: Vec<(Pose, SharedShape)>,
    script: Script,
}

impl Sketch {
    /// Half of the levels lie along the grid's axes.
    pub fn new(seed: u64, number: usize) -> Self {
        let mut random = Pcg64::seed_from_u64(seed << 24 ^ number as u64);
        let heading = if number.is_multiple_of(2) { 0.0 } else { random.random_range(0.0..TAU) };
        let shift = vec3(random.random(), 0.0, random.random());
        let frame = Pose::from_parts(shift, Quat::from_rotation_y(heading));
        Self { random, heading, frame, boxes: Vec::new(), script: Script::default() }
    }

    /// Eight in a room of 6 m with a door of 1.2 m. The blast reaches all of the room.
    pub fn room(mut self, fuse: f32) -> Result<Drawn> {
        self.floor(vec2(11.0, 11.0));
        let door = self.between(-2.0..2.0);
        self.enclose(Vec2::splat(3.0), Vec2::ZERO, [(door, 1.2), NO_DOOR, NO_DOOR, NO_DOOR]);
        for at in self.scatter(8, Vec2::ZERO, Vec2::splat(2.6), &[])? {
            self.agent(at, None);
        }
        let at = self.within(Vec2::splat(2.0));
        self.grenade(at, fuse, 8.0);
        self.finish(fuse + 0.1)
    }

    /// Thirty in a hall of 16 × 12 m with exits of 1, 1.5 and 2.2 m and three pillars.
    pub fn hall(mut self) -> Result<Drawn> {
        self.floor(vec2(16.0, 14.0));
        let [a, b, c] = [1.0, 1.5, 2.2].map(|width| (self.between(-4.0..4.0), width));
        self.enclose(vec2(8.0, 6.0), Vec2::ZERO, [a, b, c, NO_DOOR]);
        let pillars = [-5.0, 0.0, 5.0].map(|x| vec2(x, 3.0 * self.between(-1.0..1.0).signum()));
        pillars.iter().for_each(|&at| self.block(at, Vec2::splat(0.5), HIGH));
        for at in self.scatter(30, Vec2::ZERO, vec2(7.5, 5.5), &pillars)? {
            self.agent(at, None);
        }
        let at = self.within(vec2(3.0, 2.0));
        self.grenade(at, 3.5, 12.0);
        self.finish(3.6)
    }

    /// Four against four, between two rooms that a corridor of 12 m joins. In half of the scenes
    /// they start inside it.
    pub fn corridor(mut self, width: f32) -> Result<Drawn> {
        self.floor(vec2(13.0, 4.0));
        let is_inside = self.random.random_bool(0.5);
        for side in [-1.0_f32, 1.0] {
            let mut doors = [NO_DOOR; 4];
            doors[if side < 0.0 { 0 } else { 2 }] = (0.0, width);
            self.enclose(Vec2::splat(3.0), vec2(9.0 * side, 0.0), doors);
            self.block(vec2(0.0, side * (width / 2.0 + WALL)), vec2(6.0, WALL), HIGH);
            let starts = if is_inside {
                self.scatter(4, vec2(3.5 * side, 0.0), vec2(2.5, width / 2.0 - 0.35), &[])?
            } else {
                self.scatter(4, vec2(9.0 * side, 0.0), Vec2::splat(2.5), &[])?
            };
            let goals = self.scatter(4, vec2(-9.0 * side, 0.0), Vec2::splat(2.5), &[])?;
            starts.into_iter().zip(goals).for_each(|(at, goal)| self.agent(at, Some(goal)));
        }
        self.finish(30.0)
    }

    /// Fifty on a circle of 10 m radius, each bound for the opposite point.
    pub fn circle(mut self) -> Result<Drawn> {
        self.floor(Vec2::splat(14.0));
        for number in 0..50 {
            let at = Vec2::from_angle(TAU * number as f32 / 50.0) * 10.0;
            let at = at + self.within(Vec2::splat(0.1));
            self.agent(at, Some(-at));
        }
        self.finish(40.0)
    }

    /// Two columns of five abreast, which cross at a right angle.
    pub fn streams(mut self) -> Result<Drawn> {
        self.floor(Vec2::splat(20.0));
        for way in [Vec2::X, Vec2::Y] {
            for number in 0..50 {
                let place = vec2(-5.0 - 1.2 * (number / 5) as f32, 1.2 * (number % 5) as f32 - 2.4);
                let at = way.rotate(place) + self.within(Vec2::splat(0.15));
                self.agent(at, Some(at + way * 21.0));
            }
        }
        self.finish(40.0)
    }

    /// One walks past a box that stands across its way: a truck, or a block of any size.
    pub fn walk_past(mut self, reported: Reported) -> Result<Drawn> {
        self.floor(Vec2::splat(12.0));
        let ends = [-1.0, 1.0].map(|side| vec2(side * 8.0, 0.0) + self.within(Vec2::splat(1.0)));
        self.agent(ends[0], Some(ends[1]));
        let heading = self.between(0.0..360.0);
        let mut it = Vehicle::new("box", self.place(Vec2::ZERO), heading, 0.0);
        it.reported = reported;
        it.size = match reported {
            Reported::AsVehicle => vec3(2.5, 3.0, 7.0),
            Reported::AsProp | Reported::Never => {
                vec3(self.between(1.0..3.0), 2.0, self.between(2.0..7.0))
            }
        };
        self.script.vehicles.push(it);
        self.finish(20.0)
    }

    /// Walkers between random places of a level, which a route with no drop joins.
    pub fn across(mut self, stage: &Stage, count: usize) -> Result<Drawn> {
        let grid = stage.terrain.grid();
        let has_room = |at: &Vec3| grid.clearance_at(*at).is_some_and(|room| room >= 0.5);
        let places: Vec<Vec3> = grid.cells().map(|cell| cell.center).filter(has_room).collect();
        let walker = Walker::new(RADIUS, 1.0).with_ledges(0.0, 0.0);
        for number in 0..count {
            let agents = &self.script.agents;
            let is_free = |&[at, goal]: &[Vec3; 2]| {
                let is_clear = |it: &Agent| {
                    it.at.distance(at) > APART
                        && it.go_to.is_none_or(|it| it.distance(goal) > APART)
                };
                agents.iter().all(is_clear)
                    && stage.terrain.reachable_by(at, goal, walker) == Ok(true)
            };
            let mut place = || places.choose(&mut self.random).copied();
            let mut pairs = (0..TRIES).filter_map(|_| Some([place()?, place()?]));
            let [at, goal] = pairs.find(is_free).context("the level has no room")?;
            self.script.agents.push(soldier(number, at, Some(goal)));
        }
        Ok(Drawn { stage: stage.clone(), script: Script { seconds: 120.0, ..self.script } })
    }

    fn between(&mut self, range: Range<f32>) -> f32 {
        self.random.random_range(range)
    }

    fn within(&mut self, half: Vec2) -> Vec2 {
        vec2(self.between(-half.x..half.x), self.between(-half.y..half.y))
    }

    fn place(&self, at: Vec2) -> Vec3 {
        self.frame.transform_point(vec3(at.x, 0.0, at.y))
    }

    fn scatter(
        &mut self,
        count: usize,
        center: Vec2,
        half: Vec2,
        pillars: &[Vec2],
    ) -> Result<Vec<Vec2>> {
        let mut places = Vec::new();
        for _ in 0..count {
            let is_free = |at: &Vec2| {
                places.iter().all(|other| at.distance(*other) > APART)
                    && pillars.iter().all(|pillar| (*at - *pillar).abs().max_element() > 0.9)
            };
            let found = (0..TRIES).map(|_| center + self.within(half)).find(is_free);
            places.push(found.context("there is no room for the agents")?);
        }
        Ok(places)
    }

    fn agent(&mut self, at: Vec2, goal: Option<Vec2>) {
        let agent =
            soldier(self.script.agents.len(), self.place(at), goal.map(|it| self.place(it)));
        let heading_deg = self.between(0.0..360.0);
        self.script.agents.push(Agent { heading_deg, ..agent });
    }

    fn grenade(&mut self, at: Vec2, fuse: f32, blast_radius: f32) {
        let name = "frag".to_owned();
        let at = self.place(at).with_y(0.05);
        let velocity = Vec3::ZERO;
        let grenade = Grenade::new(name, at, velocity, fuse, blast_radius);
        self.script.grenades.push(grenade);
    }

    fn floor(&mut self, half: Vec2) {
        self.block(Vec2::ZERO, half, -1.0);
    }

    /// A box that reaches from the floor to a height.
    fn block(&mut self, center: Vec2, half: Vec2, height: f32) {
        let center = self.place(center).with_y(height / 2.0);
        let pose = Pose::from_parts(center, Quat::from_rotation_y(self.heading));
        self.boxes.push((pose, SharedShape::cuboid(half.x, height.abs() / 2.0, half.y)));
    }

    /// Four walls, from +X on, each with a door's offset from its middle and its width.
    fn enclose(&mut self, half: Vec2, center: Vec2, doors: [(f32, f32); 4]) {
        for (out, (offset, width)) in [Vec2::X, Vec2::Y, -Vec2::X, -Vec2::Y].into_iter().zip(doors)
        {
            let along = out.perp().abs();
            let end = along.dot(half) + 2.0 * WALL;
            for (from, to) in [(-end, offset - width / 2.0), (offset + width / 2.0, end)] {
                let middle = center + out * (half + WALL) + along * from.midpoint(to);
                self.block(middle, out.abs() * WALL + along * (to - from) / 2.0, HIGH);
            }
        }
    }

    fn finish(self, seconds: f32) -> Result<Drawn> {
        let stage = Stage::from_level(Level::from_shapes(self.boxes)?, &GridSettings::default())?;
        Ok(Drawn { stage, script: Script { seconds, ..self.script } })
    }
}

const NO_DOOR: (f32, f32) = (0.0, 0.0);

fn soldier(number: usize, at: Vec3, go_to: Option<Vec3>) -> Agent {
    Agent { profile: PROFILE.to_owned(), go_to, ..Agent::new(format!("a{number}"), at) }
}
