//! Guesses where a player is going.
//!
//! Goals are drawn at random around the player. Each is weighed by how nearly the player's recent
//! movement has been the shortest way to it. Routes are kept from one guess to the next, and the
//! work that is left goes into drawing the least likely goals again.

use educe::Educe;
use glam::{FloatExt, Vec2, Vec3, Vec3Swizzles};
use serde::{Deserialize, Serialize};

use super::habits::Habits;
use super::{Course, way};
use crate::Result;
use crate::nav::{RoutePoint, Router, Terrain, Walker};
use crate::util::{check, portable, random};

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
/// The share that routes which the player has taken before take from all those.
const HABIT_SHARE: f32 = 0.9;
/// Running straight on has up to this share with a player who keeps changing their mind, since that
/// loses least when they do. Such changes fade over so many meters run.
const STRAIGHT_IF_FICKLE: f32 = 0.6;
const TURN_MEMORY: f32 = 100.0;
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

/// How far from the player goals are drawn, in meters.
const GOAL_RANGE: (f32, f32) = (5.0, 50.0);
/// Draws for a goal that lies on the grid, before its place stays empty this time.
const DRAWS: u32 = 12;
/// A goal with more misfit than this gives way to a better one, in meters.
const MAX_MISFIT: f32 = 2.0;
/// For the same reason, no more detour than this is held against a goal, in meters.
const MAX_DETOUR: f32 = 1.0;
/// How much more densely goals are drawn ahead of the player, from 0 to 1.
const AHEAD: f32 = 0.9;
/// A route is checked when the player has strayed this far from it, in meters.
const STRAYED: f32 = 0.7;
/// Most goals that are tried in one guess.
const MAX_TRIES: usize = 2 * DRAWN_GOALS;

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
        DETOUR_SCALE * portable::ln_1p(miss)
    }
}

/// Guesses one player's likely routes. Keep one for each player.
#[derive(Educe, Debug, Default, Serialize, Deserialize)]
#[educe(Clone)]
pub struct Guesser {
    seed: u64,
    draws: u64,
    named: Vec<Vec3>,
    /// The named goals, then the drawn ones.
    goals: Vec<Option<Goal>>,
    pub(crate) habits: Habits,
    /// How often the player has changed their mind of late.
    turns: f32,
    /// Running straight on, then one for each goal, and one for each habit.
    courses: Vec<Course>,
    /// The player's places at recent guesses, oldest first.
    trail: Vec<Vec3>,
    #[serde(skip)]
    router: Router,
    /// The route that was found last.
    #[serde(skip)]
    corners: Vec<RoutePoint>,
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

    /// Tells of a route that the player has taken, in straight legs. The latest twelve are kept.
    pub fn add_route(&mut self, route: &[Vec3]) -> Result<()> {
        self.habits.add(route)
    }

    /// Whether a course leads to a named goal, or along a route that was taken before.
    pub(crate) fn is_known(&self, course: usize) -> bool {
        (1..=self.named.len()).contains(&course) || course > self.named.len() + DRAWN_GOALS
    }

    /// The likeliest of those courses, if they hold most of the belief.
    pub(crate) fn known_course(&self) -> Option<&Course> {
        let known =
            self.courses().iter().enumerate().filter(|it| self.is_known(it.0)).map(|it| it.1);
        let is_sure = known.clone().map(|it| it.weight).sum::<f32>() >= 0.5;
        known.max_by(|a, b| a.weight.total_cmp(&b.weight)).filter(|_| is_sure)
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
        self.courses.resize_with(1 + self.goals.len() + self.habits.len(), Course::default);
        let lines =
            self.courses[0].set_straight(terrain.grid(), position, velocity, STRAIGHT_SECONDS);
        self.work = lines * Router::LINE_WORK;
        let direction = velocity.xz().normalize_or_zero();
        let step = Step { position, direction, speed: self.courses[0].speed, run };
        if step.speed > 0.0 {
            for index in 0..self.goals.len() {
                self.goals[index] = self.follow_up(terrain, index, &step, allowed);
            }
            let allowed = if self.start_over() { FIRST_WORK } else { allowed };
            self.replace_goals(terrain, &step, allowed);
        } else {
            self.goals.clear();
        }
        self.turns *= portable::exp(-run / TURN_MEMORY);
        self.weigh(&step);
        self.weigh_habits(&step);
        Ok(&self.courses)
    }

    /// Forgets how the player has run so far, if no goal explains it. Returns whether it did.
    fn start_over(&mut self) -> bool {
        let best = self.goals.iter().flatten().map(|goal| goal.misfit).reduce(f32::min);
        let surprised = best.is_some_and(|misfit| misfit > SURPRISE);
        if surprised {
            self.turns += 1.0;
            self.trail.drain(..self.trail.len() - 1);
            for goal in self.goals.iter_mut().flatten() {
                goal.misfit -= std::mem::take(&mut goal.detour).max(0.0);
            }
        }
        surprised
    }

    fn weigh_habits(&mut self, step: &Step) {
        let (others, habits) = self.courses.split_at_mut(1 + self.named.len() + DRAWN_GOALS);
        self.work += self.habits.continue_from(&self.trail, step.direction, habits) as u32 / 16;
        let belief = habits.iter().map(|it| it.weight).fold(0.0, f32::max).sqrt() * HABIT_SHARE;
        let sum = habits.iter().map(|it| it.weight).sum::<f32>().max(f32::MIN_POSITIVE);
        for course in habits {
            (course.speed, course.weight) = (step.speed, course.weight / sum * belief);
        }
        others.iter_mut().for_each(|course| course.weight *= 1.0 - belief);
    }

    fn weigh(&mut self, step: &Step) {
        let goals = self.named.len() + DRAWN_GOALS;
        let straight = STRAIGHT_IF_FICKLE.lerp(STRAIGHT_SHARE, portable::exp(-self.turns / 2.0));
        for (index, course) in self.courses[1..=goals].iter_mut().enumerate() {
            let goal = self.goals.get(index).copied().flatten();
            if goal.is_none() {
                course.points.clear();
                course.points.push(step.position);
            }
            course.speed = step.speed;
            course.weight = goal
                .map_or(0.0, |goal| portable::exp(-goal.misfit / DETOUR_SCALE) + MIN_LIKELIHOOD);
        }
        let (named, drawn) = self.courses[1..=goals].split_at_mut(self.named.len());
        let belief = named.iter().map(|course| course.weight).fold(0.0, f32::max).min(1.0).sqrt()
            * NAMED_SHARE;
        let rest = 1.0 - belief;
        let drawn = (drawn, rest * (1.0 - straight), WELL_EXPLAINED);
        for (group, share, least) in [(named, belief, f32::MIN_POSITIVE), drawn] {
            let sum = group.iter().map(|course| course.weight).sum::<f32>().max(least);
            group.iter_mut().for_each(|course| course.weight = course.weight / sum * share);
        }
        self.courses[0].weight = rest * straight;
    }

    pub(crate) fn forget_trail(&mut self) {
        self.trail.clear();
        self.goals.clear();
    }

    /// Extends the trail, and returns the meters run since the last guess.
    fn remember(&mut self, position: Vec3) -> f32 {
        let run = self.trail.last().map_or(0.0, |last| last.xz().distance(position.xz()));
        if run > LOST_TRAIL {
            self.forget_trail();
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

    /// Moves the start of a goal's course to the player. Returns `None` if the goal is done with.
    fn follow_up(
        &mut self,
        terrain: &Terrain,
        index: usize,
        step: &Step,
        allowed: u32,
    ) -> Option<Goal> {
        let mut goal = self.goals[index]?;
        let here = step.position;
        let points = &mut self.courses[index + 1].points;
        let &[before, first, ..] = &points[..] else { return None };
        points.drain(..way::rounded(before, here, &points[1..]));
        points[0] = here;
        goal.strayed += way::drift(before, here, first).min(way::drift(before, here, points[1]));
        self.work += 1;
        let is_drawn = index >= self.named.len();
        if goal.strayed > STRAYED {
            self.work += Router::LINE_WORK;
            let grid = terrain.grid();
            let sees = |cell| grid.can_walk(cell, here, points[1], Self::PLAYER_RADIUS / 2.0);
            // A named goal is never drawn again, so only a new route shows a shorter way to it.
            if is_drawn && grid.cell_at(here).is_some_and(sees) {
                goal.strayed = 0.0;
            } else if is_drawn && goal.misfit > MAX_MISFIT {
                return None;
            } else if self.work < allowed {
                self.route(terrain, here, goal.position, step.speed)?;
                self.take_route(index);
                goal.strayed = 0.0;
            }
        }
        let points = &self.courses[index + 1].points;
        let distance = way::length(points);
        let toward = way::direction(here, points.iter().copied());
        let wasted = step.run + distance - goal.distance;
        let detour = (goal.detour * portable::exp(-step.run / MEMORY) + wasted).min(MAX_DETOUR);
        let misfit = detour.max(0.0) + step.swerve(toward);
        let is_there = is_drawn && distance < GOAL_RANGE.0 / 2.0;
        (!is_there).then_some(Goal { distance, detour, misfit, ..goal })
    }

    /// Finds the routes to named goals that have none, and tries other goals in place of the worst.
    fn replace_goals(&mut self, terrain: &Terrain, step: &Step, allowed: u32) {
        let named = self.named.len();
        // Starting at another each time keeps goals that no route leads to from using up the work.
        let first = random::mix(self.seed, self.draws) as usize % named.max(1);
        for index in (first..named).chain(0..first) {
            if self.goals[index].is_none() && self.work < allowed {
                self.try_goal(terrain, index, self.named[index], step, f32::INFINITY);
            }
        }
        self.draws += 1;
        for _ in 0..MAX_TRIES {
            let misfit = |index: usize| self.goals[index].map_or(f32::INFINITY, |goal| goal.misfit);
            let worst = (named..self.goals.len()).map(|index| (misfit(index), index));
            let worst = worst.max_by(|a, b| a.0.total_cmp(&b.0)).filter(|it| it.0 > MAX_MISFIT);
            let Some((misfit, index)) = worst.filter(|_| self.work < allowed) else { return };
            if let Some(goal) = self.draw(terrain, step) {
                self.try_goal(terrain, index, goal, step, misfit);
            }
        }
    }

    /// Makes `position` the goal at `index`, unless the player's direction alone gives it a misfit
    /// of `limit`.
    fn try_goal(
        &mut self,
        terrain: &Terrain,
        index: usize,
        position: Vec3,
        step: &Step,
        limit: f32,
    ) {
        let Some(distance) = self.route(terrain, step.position, position, step.speed) else {
            return;
        };
        let toward = way::direction(step.position, self.corners.iter().map(|it| it.position));
        let swerve = step.swerve(toward);
        if swerve >= limit {
            return;
        }
        self.take_route(index);
        let gone = way::length(&self.trail);
        let detour = if swerve > MAX_MISFIT {
            // It is not worth a second route. This is the detour of a straight run in the open.
            gone * (1.0 - step.direction.dot(toward))
        } else {
            let before = self.route(terrain, self.trail[0], position, step.speed);
            before.map_or(0.0, |before| gone + distance - before)
        };
        let detour = detour.min(MAX_DETOUR);
        let misfit = detour.max(0.0) + swerve;
        self.goals[index] = Some(Goal { position, distance, detour, misfit, strayed: 0.0 });
    }

    /// Makes the last route a goal's course.
    fn take_route(&mut self, index: usize) {
        let points = &mut self.courses[index + 1].points;
        points.clear();
        points.extend(self.corners.iter().map(|point| point.position));
    }

    fn draw(&mut self, terrain: &Terrain, step: &Step) -> Option<Vec3> {
        let grid = terrain.grid();
        (0..DRAWS).find_map(|_| {
            self.draws += 1;
            self.work += 1;
            let [turn, reach, floor] =
                [0, 1, 2].map(|part| random::unit(self.seed, self.draws * 3 + part));
            let distance = GOAL_RANGE.0 + (GOAL_RANGE.1 - GOAL_RANGE.0) * reach;
            let side = 2.0 * turn - 1.0;
            let angle = std::f32::consts::PI * side * (1.0 - AHEAD * (1.0 - side.abs()));
            let way = portable::from_angle(angle).rotate(step.direction);
            let column = grid.column_at(step.position.xz() + way * distance);
            let floors = grid.cells_in(column).count();
            let cell = grid.cells_in(column).nth((floor * floors as f32) as usize)?;
            grid.fits(cell, Self::PLAYER_RADIUS).then(|| grid.anchor(cell))
        })
    }

    /// Finds a route, and returns its length.
    fn route(&mut self, terrain: &Terrain, from: Vec3, to: Vec3, speed: f32) -> Option<f32> {
        let walker = Walker::new(Self::PLAYER_RADIUS, speed);
        let found = self.router.sketch(terrain, from, to, walker, &mut self.corners);
        self.work += self.router.work();
        let leg = |pair: &[RoutePoint]| pair[0].position.xz().distance(pair[1].position.xz());
        found.then(|| self.corners.windows(2).map(leg).sum())
    }

    pub(super) fn swap_scratch(&mut self, router: &mut Router, corners: &mut Vec<RoutePoint>) {
        std::mem::swap(&mut self.router, router);
        std::mem::swap(&mut self.corners, corners);
    }

    pub(crate) fn shift(&mut self, by: Vec3) {
        self.habits.shift(by);
        let goals = self.goals.iter_mut().flatten().map(|goal| &mut goal.position);
        let corners = self.courses.iter_mut().flat_map(|course| &mut course.points);
        let places = self.named.iter_mut().chain(&mut self.trail);
        goals.chain(corners).chain(places).for_each(|point| *point += by);
    }
}
