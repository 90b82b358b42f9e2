//! Guesses where a player is going.
//!
//! Goals are drawn at random around the player. Each is weighed by how nearly the player's recent
//! movement has been the shortest way to it. Routes are kept from one guess to the next, and the
//! work that is left goes into drawing the least likely goals again.

mod goals;

use glam::{Vec2, Vec3, Vec3Swizzles};
use serde::{Deserialize, Serialize};

use super::{Course, way};
use crate::Result;
use crate::nav::{RoutePoint, Router, Terrain};
use crate::util::check;

const DRAWN_GOALS: usize = 32;
/// How many courses there are while the game names no goals.
pub(super) const USUAL_COURSES: usize = DRAWN_GOALS + 1;
/// Few routes have more corners than this.
const USUAL_CORNERS: usize = 64;
const MAX_NAMED_GOALS: usize = 256;
/// Each this many meters of detour make a goal e times less likely.
const DETOUR_SCALE: f32 = 0.8;
/// Old detours fade over this many meters run, since players change their minds.
const MEMORY: f32 = 15.0;
/// When every goal has more misfit than this, the player has changed their mind, in meters.
const SURPRISE: f32 = 1.5;
/// A goal whose route sets off this far from the player's direction is half as likely, in radians.
const AIM: f32 = 0.12;
/// The shares of belief that go to running straight on, and to the goals that the game names.
const STRAIGHT_SHARE: f32 = 0.25;
const NAMED_SHARE: f32 = 0.75;
/// How far ahead running straight on is followed, in seconds.
pub(crate) const STRAIGHT_SECONDS: f32 = 8.0;
/// A move longer than this between guesses is a teleport or a lost trail, in meters.
const LOST_TRAIL: f32 = 15.0;

/// Drawn goals whose likelihoods sum to less than this get less than their share of the belief.
const WELL_EXPLAINED: f32 = 0.5;
/// The likelihood that any goal keeps, since the player may turn to it yet. A perfect fit has 1.
const MIN_LIKELIHOOD: f32 = 0.01;
const MAX_TRAIL: usize = 64;
/// No more routes are begun after this much work in a guess, and in a first one.
const WORK: u32 = 1500;
const FIRST_WORK: u32 = 5000;

/// The end of a course.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
struct Goal {
    position: Vec3,
    /// The length of the route to it at the last guess.
    distance: f32,
    /// Meters that the player has wasted if this is the goal.
    detour: f32,
    /// That, and as many meters as are as unlikely as the player's present direction.
    misfit: f32,
    /// Meters by which the player has strayed from the route since it was checked.
    strayed: f32,
}

/// The player as seen in one guess.
#[derive(Clone, Copy)]
struct Step {
    position: Vec3,
    direction: Vec2,
    speed: f32,
    /// Meters since the last guess.
    run: f32,
}

impl Step {
    /// The player's direction against a route's, as a detour that is as unlikely.
    fn swerve(&self, toward: Vec2) -> f32 {
        // The chord stands in for the angle. The long tail forgives a player who strafes or weaves.
        let miss = self.direction.distance_squared(toward) / (AIM * AIM);
        DETOUR_SCALE * miss.ln_1p()
    }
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
    scratch: (Router, Vec<RoutePoint>),
    #[serde(skip)]
    work: u32,
}

impl Guesser {
    /// The radius that a player's routes are found for, in meters.
    pub(crate) const PLAYER_RADIUS: f32 = 0.3;

    /// The same seed and calls give the same guesses.
    pub fn new(seed: u64) -> Self {
        let preallocated =
            |_| Course { weight: 0.0, ..Course::new(Vec::with_capacity(USUAL_CORNERS), 0.0) };
        Self {
            seed,
            goals: Vec::with_capacity(DRAWN_GOALS),
            courses: (0..USUAL_COURSES).map(preallocated).collect(),
            trail: Vec::with_capacity(MAX_TRAIL + 1),
            ..Self::default()
        }
    }

    /// Names places that the player is likely to head for, such as objectives.
    pub fn set_goals(&mut self, goals: &[Vec3]) -> Result<()> {
        check::count("goals", goals.len(), MAX_NAMED_GOALS)?;
        goals.iter().try_for_each(|&goal| check::position("goals", goal))?;
        goals.clone_into(&mut self.named);
        self.goals.clear();
        Ok(())
    }

    /// What [`Self::set_goals`] was given.
    pub(crate) fn goals(&self) -> &[Vec3] {
        &self.named
    }

    /// The courses of the last guess. The first runs straight on.
    pub fn courses(&self) -> &[Course] {
        if self.trail.is_empty() { &[] } else { &self.courses }
    }

    /// The work of the last guess, in the units of [`Router::work`].
    pub fn work(&self) -> u32 {
        self.work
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
        let allowed = if self.goals.is_empty() { FIRST_WORK } else { WORK };
        self.goals.resize(self.named.len() + DRAWN_GOALS, None);
        self.courses.resize_with(self.goals.len() + 1, Course::default);
        let lines =
            self.courses[0].set_straight(terrain.grid(), position, velocity, STRAIGHT_SECONDS);
        self.work = lines * Router::LINE_WORK;
        let step = Step {
            position,
            direction: velocity.xz().normalize_or_zero(),
            speed: self.courses[0].speed,
            run,
        };
        if step.speed > 0.0 {
            for index in 0..self.goals.len() {
                self.goals[index] = self.follow_up(terrain, index, &step, allowed);
            }
            let allowed = if self.start_over() { FIRST_WORK } else { allowed };
            self.renew(terrain, &step, allowed);
        } else {
            self.goals.clear();
        }
        self.weigh(&step);
        Ok(&self.courses)
    }

    /// Forgets how the player has run so far, if no goal explains it. Returns whether it did.
    fn start_over(&mut self) -> bool {
        let best = self.goals.iter().flatten().map(|goal| goal.misfit).reduce(f32::min);
        let surprised = best.is_some_and(|misfit| misfit > SURPRISE);
        if surprised {
            self.trail.drain(..self.trail.len() - 1);
            for goal in self.goals.iter_mut().flatten() {
                goal.misfit -= std::mem::take(&mut goal.detour).max(0.0);
            }
        }
        surprised
    }

    fn weigh(&mut self, step: &Step) {
        for (index, course) in self.courses[1..].iter_mut().enumerate() {
            let goal = self.goals.get(index).copied().flatten();
            if goal.is_none() {
                course.points.clear();
                course.points.push(step.position);
            }
            course.speed = step.speed;
            course.weight =
                goal.map_or(0.0, |goal| (-goal.misfit / DETOUR_SCALE).exp() + MIN_LIKELIHOOD);
        }
        let (named, drawn) = self.courses[1..].split_at_mut(self.named.len());
        let belief = named.iter().map(|course| course.weight).fold(0.0, f32::max).min(1.0).sqrt()
            * NAMED_SHARE;
        let rest = 1.0 - belief;
        let drawn = (drawn, rest * (1.0 - STRAIGHT_SHARE), WELL_EXPLAINED);
        for (group, share, least) in [(named, belief, f32::MIN_POSITIVE), drawn] {
            let sum = group.iter().map(|course| course.weight).sum::<f32>().max(least);
            group.iter_mut().for_each(|course| course.weight = course.weight / sum * share);
        }
        self.courses[0].weight = rest * STRAIGHT_SHARE;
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
        while self.trail.len() > MAX_TRAIL
            || way::length(&self.trail) > MEMORY && self.trail.len() > 2
        {
            self.trail.remove(0);
        }
        run
    }

    pub(super) fn swap_scratch(&mut self, router: &mut Router, corners: &mut Vec<RoutePoint>) {
        std::mem::swap(&mut self.scratch.0, router);
        std::mem::swap(&mut self.scratch.1, corners);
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
