//! Draws a player's possible goals, and keeps the route to each.

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::{DRAWN_GOALS, Goal, Guesser, MEMORY, Step};
use crate::nav::{RoutePoint, Router, Terrain, Walker};
use crate::plan::way;
use crate::util::random;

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

impl Guesser {
    /// Moves the start of a goal's course to the player. Returns `None` if the goal is done with.
    pub(super) fn follow_up(
        &mut self,
        terrain: &Terrain,
        index: usize,
        step: &Step,
        allowed: u32,
    ) -> Option<Goal> {
        let (mut goal, here) = (self.goals[index]?, step.position);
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
        let detour = (goal.detour * (-step.run / MEMORY).exp() + wasted).min(MAX_DETOUR);
        let misfit = detour.max(0.0) + step.swerve(toward);
        let is_there = is_drawn && distance < GOAL_RANGE.0 / 2.0;
        (!is_there).then_some(Goal { distance, detour, misfit, ..goal })
    }

    /// Finds the routes to named goals that have none, and tries other goals in place of the worst.
    pub(super) fn renew(&mut self, terrain: &Terrain, step: &Step, allowed: u32) {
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
        let toward = way::direction(step.position, self.scratch.1.iter().map(|it| it.position));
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

    /// Makes the route in the scratch a goal's course.
    fn take_route(&mut self, index: usize) {
        let points = &mut self.courses[index + 1].points;
        points.clear();
        points.extend(self.scratch.1.iter().map(|point| point.position));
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
            let way = Vec2::from_angle(angle).rotate(step.direction);
            let column = grid.column_at(step.position.xz() + way * distance);
            let cell = grid
                .cells_in(column)
                .nth((floor * grid.cells_in(column).count() as f32) as usize)?;
            grid.fits(cell, Self::PLAYER_RADIUS).then(|| grid.anchor(cell))
        })
    }

    /// Leaves a route in the scratch, and returns its length.
    fn route(&mut self, terrain: &Terrain, from: Vec3, to: Vec3, speed: f32) -> Option<f32> {
        let (router, corners) = &mut self.scratch;
        let found =
            router.sketch(terrain, from, to, Walker::new(Self::PLAYER_RADIUS, speed), corners);
        self.work += router.work();
        let leg = |pair: &[RoutePoint]| pair[0].position.xz().distance(pair[1].position.xz());
        found.then(|| corners.windows(2).map(leg).sum())
    }
}
