//! Guesses where a player is going.
//!
//! Goals are drawn at random around the player. Each is weighed by how nearly the player's recent
//! movement has been the shortest way to it, and one that has become unlikely is drawn again.

use glam::{Vec3, Vec3Swizzles};
use serde::{Deserialize, Serialize};

use super::Course;
use crate::nav::{RoutePoint, RouteStatus, Router, Terrain, Walker};
use crate::predict::{Character, CharacterForecast, Gait};
use crate::{Result, check, flat, random};

const DRAWN_GOALS: usize = 32;
const MAX_NAMED_GOALS: usize = 256;
/// How far from the player goals are drawn, in meters.
const GOAL_RANGE: (f32, f32) = (5.0, 50.0);
/// Draws for a goal that lies on the grid, before its place stays empty this time.
const DRAWS: u32 = 12;
/// Each this many meters of detour make a goal e times less likely.
const DETOUR_SCALE: f32 = 0.8;
/// A goal with more detour than this is drawn again, in meters.
const HOPELESS: f32 = 3.0;
/// Old detours fade over this many meters run, since players change their minds.
const MEMORY: f32 = 15.0;
/// A goal whose route sets off this far from the player's direction is half as likely, in radians.
const AIM: f32 = 0.12;
/// The shares of belief that go to running straight on, and to the goals that the game names.
const STRAIGHT_SHARE: f32 = 0.2;
const NAMED_SHARE: f32 = 0.75;
/// How far ahead running straight on is followed, in seconds.
const STRAIGHT_SECONDS: f32 = 8.0;
/// Slower than this, a player is standing, in m/s.
pub(crate) const STANDING: f32 = 0.3;
/// A move longer than this between guesses is a teleport or a lost trail, in meters.
const LOST_TRAIL: f32 = 15.0;

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
struct Goal {
    position: Vec3,
    /// The length of the route to it at the last guess.
    distance: f32,
    /// Meters that the player has wasted if this is the goal.
    detour: f32,
}

/// Guesses one player's likely routes. Keep one for each player.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Guesser {
    seed: u64,
    draws: u64,
    named: Vec<Vec3>,
    /// The named goals, then the drawn ones.
    goals: Vec<Option<Goal>>,
    /// Running straight on, then one for each goal.
    courses: Vec<Course>,
    /// The player's places at recent guesses, oldest first.
    trail: Vec<Vec3>,
    #[serde(skip)]
    scratch: (Router, Vec<RoutePoint>, CharacterForecast),
}

impl Guesser {
    /// The radius that a player's routes are found for, in meters.
    pub(crate) const PLAYER_RADIUS: f32 = 0.3;

    /// The same seed and calls give the same guesses.
    pub fn new(seed: u64) -> Self {
        Self { seed, ..Self::default() }
    }

    /// Names places that the player is likely to head for, such as objectives.
    pub fn set_goals(&mut self, goals: &[Vec3]) -> Result<()> {
        check::count("goals", goals.len(), MAX_NAMED_GOALS)?;
        goals.iter().try_for_each(|&goal| check::position("goals", goal))?;
        goals.clone_into(&mut self.named);
        self.goals.clear();
        Ok(())
    }

    /// The courses of the last guess. The first runs straight on.
    pub fn courses(&self) -> &[Course] {
        &self.courses
    }

    /// Takes in the player's motion and guesses again. A few calls a second are enough.
    pub fn guess(
        &mut self,
        terrain: &Terrain,
        position: Vec3,
        velocity: Vec3,
    ) -> Result<&[Course]> {
        check::position("position", position)?;
        check::vector("velocity", velocity, check::MAX_SPEED, "m/s")?;
        let run = self.remember(position);
        self.goals.resize(self.named.len() + DRAWN_GOALS, None);
        self.courses.resize_with(self.goals.len() + 1, Course::default);
        self.courses[0].set_straight(terrain, position, velocity, &mut self.scratch.2);
        let speed = self.courses[0].speed;
        for index in 0..self.goals.len() {
            let detour = if speed > 0.0 {
                self.follow_up(terrain, index, position, velocity, run)
            } else {
                None
            };
            let course = &mut self.courses[index + 1];
            course.points.clear();
            match detour {
                Some(_) => course.points.extend(self.scratch.1.iter().map(|point| point.position)),
                None => course.points.push(position),
            }
            (course.speed, course.weight) =
                (speed, detour.map_or(0.0, |detour| (-detour / DETOUR_SCALE).exp()));
        }
        if speed == 0.0 {
            self.goals.clear();
        }
        let (named, drawn) = self.courses[1..].split_at_mut(self.named.len());
        let belief =
            named.iter().map(|course| course.weight).fold(0.0, f32::max).sqrt() * NAMED_SHARE;
        for (group, share) in [(named, belief), (drawn, 1.0 - STRAIGHT_SHARE - belief)] {
            let sum = group.iter().map(|course| course.weight).sum::<f32>().max(f32::MIN_POSITIVE);
            group.iter_mut().for_each(|course| course.weight = course.weight / sum * share);
        }
        self.courses[0].weight = STRAIGHT_SHARE;
        Ok(&self.courses)
    }

    /// Extends the trail, and returns the meters run since the last guess.
    fn remember(&mut self, position: Vec3) -> f32 {
        let run = self.trail.last().map_or(0.0, |last| last.xz().distance(position.xz()));
        if run > LOST_TRAIL {
            self.trail.clear();
            self.goals.clear();
        }
        if run > 0.0 || self.trail.is_empty() {
            self.trail.push(position);
        }
        while self.trail.len() > 64 || self.trail_length() > MEMORY && self.trail.len() > 2 {
            self.trail.remove(0);
        }
        run
    }

    fn trail_length(&self) -> f32 {
        self.trail.windows(2).map(|pair| pair[0].xz().distance(pair[1].xz())).sum()
    }

    /// Brings one goal up to date, drawing it again if need be. Returns its detour, and leaves its
    /// route in the scratch.
    fn follow_up(
        &mut self,
        terrain: &Terrain,
        index: usize,
        position: Vec3,
        velocity: Vec3,
        run: f32,
    ) -> Option<f32> {
        let named = self.named.get(index).copied();
        if let Some(old) = self.goals[index].take()
            && let Some(distance) = self.route(terrain, position, old.position)
        {
            let detour = old.detour * (-run / MEMORY).exp() + run + distance - old.distance;
            let total = detour.max(0.0) + self.swerve(velocity);
            if named.is_some() || total < HOPELESS && distance > GOAL_RANGE.0 / 2.0 {
                self.goals[index] = Some(Goal { distance, detour, ..old });
                return Some(total);
            }
        }
        let goal = named.or_else(|| self.draw(terrain, position))?;
        let from_trail = self.route(terrain, self.trail[0], goal);
        let distance = self.route(terrain, position, goal)?;
        let detour = from_trail.map_or(0.0, |before| self.trail_length() + distance - before);
        self.goals[index] = Some(Goal { position: goal, distance, detour });
        Some(detour.max(0.0) + self.swerve(velocity))
    }

    /// The player's direction against the route in the scratch, as a detour that is as unlikely.
    fn swerve(&self, velocity: Vec3) -> f32 {
        let mut corners = self.scratch.1.iter().map(|point| point.position.xz());
        let start = corners.next().unwrap_or_default();
        let ahead =
            corners.find(|corner| corner.distance(start) > 1.0).map(|corner| corner - start);
        // The long tail forgives a player who strafes or weaves.
        let angle = ahead.map_or(0.0, |ahead| ahead.angle_to(velocity.xz()));
        DETOUR_SCALE * (angle / AIM).powi(2).ln_1p()
    }

    fn draw(&mut self, terrain: &Terrain, around: Vec3) -> Option<Vec3> {
        let grid = terrain.grid();
        (0..DRAWS).find_map(|_| {
            self.draws += 1;
            let [turn, reach, floor] =
                [0, 1, 2].map(|part| random::unit(self.seed, self.draws * 3 + part));
            let distance = GOAL_RANGE.0 + (GOAL_RANGE.1 - GOAL_RANGE.0) * reach;
            let column = grid
                .column_at(around.xz() + flat::direction(turn * std::f32::consts::TAU) * distance);
            let cell = grid
                .cells_in(column)
                .nth((floor * grid.cells_in(column).count() as f32) as usize)?;
            grid.fits(cell, Self::PLAYER_RADIUS).then(|| grid.anchor(cell))
        })
    }

    fn route(&mut self, terrain: &Terrain, from: Vec3, to: Vec3) -> Option<f32> {
        let (router, corners, _) = &mut self.scratch;
        let walker = Walker::new(Self::PLAYER_RADIUS, self.courses[0].speed);
        let found = router.find(terrain, from, to, walker, corners) == Ok(RouteStatus::Found);
        found.then(|| {
            corners
                .windows(2)
                .map(|pair| pair[0].position.xz().distance(pair[1].position.xz()))
                .sum()
        })
    }

    pub(crate) fn shift(&mut self, by: Vec3) {
        let goals = self.goals.iter_mut().flatten().map(|goal| &mut goal.position);
        let corners = self.courses.iter_mut().flat_map(|course| &mut course.points);
        goals
            .chain(corners)
            .chain(&mut self.named)
            .chain(&mut self.trail)
            .for_each(|point| *point += by);
    }
}

impl Course {
    /// Becomes the course of a player who keeps running, sliding along walls.
    pub(crate) fn set_straight(
        &mut self,
        terrain: &Terrain,
        position: Vec3,
        velocity: Vec3,
        scratch: &mut CharacterForecast,
    ) {
        let speed = velocity.xz().length().min(check::MAX_SPEED);
        (self.speed, self.weight) = (if speed < STANDING { 0.0 } else { speed }, 1.0);
        self.points.clear();
        self.points.push(position);
        let runner =
            Character { gait: Gait::steady(), ..Character::new(position, velocity.with_y(0.0)) };
        if self.speed > 0.0
            && runner.forecast_into(terrain.collision(), STRAIGHT_SECONDS, scratch).is_ok()
        {
            self.points.extend(scratch.points().iter().skip(1).map(|point| point.position));
        }
    }
}
