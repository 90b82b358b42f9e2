//! The policy `static`: the cheapest walk over a map of danger that has no times.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashMap};

use sidestep::glam::{IVec2, IVec3, Vec3, Vec3Swizzles};

use super::avoid::{Avoid, Situation};
use crate::scenes::policy::Follower;

/// Meters between the points that are searched.
const SPACING: f32 = 0.5;
/// Points this far apart in height are on different floors, in meters.
const STORY: f32 = 1.0;
/// A meter at a danger of 1 costs this many more safe ones.
const WEIGHT: f32 = 10.0;
/// A search settles for its best point after this many.
const BUDGET: usize = 4000;
/// Ticks between two searches, unless a threat comes or goes.
const REPLAN: u32 = 6;
/// Turning right around costs this many meters at a danger of 1, so that it does not waver.
const TURNING: f32 = 0.7;
/// An agent on its way looks this many seconds ahead for danger.
const LOOK_AHEAD: [f32; 4] = [0.25, 0.5, 0.75, 1.0];
/// A straight leg may cost this much more than the steps it replaces, which is sampling error.
const SHORTCUT: f32 = 1.02;
/// The most steps that one straight leg replaces.
const LONGEST_SHORTCUT: usize = 16;

/// One agent's route out of danger or around it.
#[derive(Default)]
pub struct Dijkstra {
    follower: Option<Follower>,
    /// The tick of the last search, and how many zones it knew.
    searched: (u32, usize),
}

impl Avoid for Dijkstra {
    fn avoid(&mut self, it: &Situation<'_>) -> Option<Vec3> {
        if it.tick >= self.searched.0 + REPLAN || it.zones.len() != self.searched.1 {
            self.searched = (it.tick, it.zones.len());
            let here = it.body.position;
            let ahead = LOOK_AHEAD.iter().map(|&seconds| here + it.heedless * seconds);
            let detouring = self.follower.is_some() && it.goal.is_some() && !it.zones.is_empty();
            let threatened = detouring || ahead.chain([here]).any(|at| danger(it, at) > 0.0);
            self.follower = threatened.then(|| {
                let mut follower = Follower::default();
                follower.follow(straighten(it, &search(it)));
                follower
            });
        }
        self.follower.as_mut().map(|follower| follower.steer(it.body))
    }
}

fn danger(it: &Situation<'_>, feet: Vec3) -> f32 {
    let radius = it.body.build.radius;
    let level = it.stage.terrain.collision();
    it.zones.iter().filter_map(|zone| zone.exposure(feet, radius, level)).map(|it| it.danger).sum()
}

/// The ground at `to`, if it is a step from `from`'s height and has room.
fn footing(it: &Situation<'_>, from: Vec3, to: Vec3) -> Option<Vec3> {
    let build = it.body.build;
    let above = to.with_y(from.y + build.step);
    let feet = to.with_y(it.stage.solids.ground(above, 2.0 * build.step)?.height);
    (it.stage.terrain.grid().clearance_at(feet)? >= build.radius).then_some(feet)
}

#[derive(Clone, Copy)]
struct Point {
    feet: Vec3,
    danger: f32,
    cost: f32,
    parent: usize,
}

impl Point {
    fn cost_to(&self, feet: Vec3, danger: f32) -> f32 {
        self.cost + self.feet.distance(feet) * (1.0 + WEIGHT * (self.danger + danger) / 2.0)
    }
}

/// The cheapest walk to the goal, or without a safe goal to any safe point. If it finds neither,
/// it leads to the safest point found, and among those to the nearest to the goal.
fn search(it: &Situation<'_>) -> Vec<Point> {
    let here = it.body.position;
    let goal = it.goal.filter(|&goal| danger(it, goal) == 0.0);
    let left = |feet: Vec3| goal.map_or(0.0, |goal| goal.distance(feet));
    let mut points = vec![Point { feet: here, danger: danger(it, here), cost: 0.0, parent: 0 }];
    let mut found: HashMap<IVec3, Option<usize>> = HashMap::new();
    // Costs are never negative, so their bits sort as they do.
    let mut open = BinaryHeap::from([Reverse((left(here).to_bits(), 0))]);
    let mut best = 0;
    while let Some(Reverse((estimate, index))) = open.pop() {
        let from = points[index];
        if estimate != (from.cost + left(from.feet)).to_bits() {
            continue;
        }
        if (from.danger, left(from.feet)) < (points[best].danger, left(points[best].feet)) {
            best = index;
        }
        if (from.danger == 0.0 && left(from.feet) <= SPACING) || points.len() > BUDGET {
            break;
        }
        let column = (from.feet.xz() / SPACING).round().as_ivec2();
        for step in (0..9).map(|at| IVec2::new(at % 3 - 1, at / 3 - 1)) {
            let key = (column + step).extend((from.feet.y / STORY).round() as i32);
            let Some(next) = *found.entry(key).or_insert_with(|| {
                let at = key.xy().as_vec2() * SPACING;
                let feet = footing(it, from.feet, Vec3::new(at.x, 0.0, at.y))?;
                points.push(Point { feet, danger: danger(it, feet), cost: f32::MAX, parent: 0 });
                Some(points.len() - 1)
            }) else {
                continue;
            };
            let to = points[next];
            let mut cost = from.cost_to(to.feet, to.danger);
            if index == 0 {
                let onward = (to.feet - here).normalize_or_zero().dot(it.body.velocity);
                let lost = (it.body.velocity.length() - onward) / it.body.build.speed.max(1.0);
                cost += lost.max(0.0) / 2.0 * TURNING * (1.0 + WEIGHT * from.danger);
            }
            // Only a diagonal is long enough to clip a corner between two points that have room.
            let clips = || {
                let middle = from.feet.midpoint(to.feet);
                index != 0 && step.x * step.y != 0 && footing(it, from.feet, middle).is_none()
            };
            if cost < to.cost && !clips() {
                points[next] = Point { cost, parent: index, ..to };
                open.push(Reverse(((cost + left(to.feet)).to_bits(), next)));
            }
        }
    }
    let back = std::iter::successors(Some(best), |&at| (at != 0).then(|| points[at].parent));
    let mut walk: Vec<Point> = back.map(|at| points[at]).collect();
    walk.reverse();
    walk
}

/// Replaces runs of steps with straight legs that cost no more.
fn straighten(it: &Situation<'_>, walk: &[Point]) -> Vec<Vec3> {
    let straight = |from: usize, to: usize| {
        let start = walk[from];
        let end = walk[to];
        let samples = (start.feet.distance(end.feet) / (SPACING / 2.0)).ceil();
        let mut at = start;
        for sample in 1..=samples as u32 {
            let feet = footing(it, at.feet, start.feet.lerp(end.feet, sample as f32 / samples))?;
            let danger = danger(it, feet);
            at = Point { feet, danger, cost: at.cost_to(feet, danger), ..at };
        }
        (at.cost - start.cost <= (end.cost - start.cost) * SHORTCUT).then_some(to)
    };
    let next = |&from: &usize| {
        let last = (from + LONGEST_SHORTCUT).min(walk.len() - 1);
        let far = (from + 2..=last).rev().find_map(|to| straight(from, to));
        (from < last).then(|| far.unwrap_or(from + 1))
    };
    std::iter::successors(Some(0), next).map(|at| walk[at].feet).collect()
}
