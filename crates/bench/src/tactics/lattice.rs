//! The oracle of `crossing`: every way over a lattice of points and ticks, at the body's top speed.
//!
//! It needs no time to speed up or to turn, so no real body does better. Only the guns are asked about,
//! as the simulator has them.

use rustc_hash::FxHashMap;
use sidestep::glam::{IVec2, IVec3, Vec3, Vec3Swizzles};
use sidestep_cli::scenes::physics::{Body, DT, Stance, tick_at};
use sidestep_cli::scenes::scenario::Scene;

/// The ticks of a step along the lattice, and of one across it. The lattice is as wide as that takes.
const STRAIGHT: usize = 7;
const ASLANT: usize = 10;
/// It goes no further than this from its start, in meters.
const REACH: f32 = 40.0;
/// Points this far apart in height are on different floors, in meters.
const STORY: f32 = 1.0;

struct Point {
    feet: Vec3,
    /// For each gun, whether it would see a body here.
    is_seen: Vec<bool>,
    steps: Vec<(usize, usize)>,
}

/// The points that a body can get to, with the steps between them. The first is its start.
fn points(scene: &Scene, body: &Body) -> Vec<Point> {
    let (stage, build) = (scene.stage(), body.build);
    let spacing = build.speed * STRAIGHT as f32 * DT;
    let footing = |from: Vec3, to: Vec3| {
        let ground = stage.solids.ground(to.with_y(from.y + build.step), 2.0 * build.step)?;
        let feet = to.with_y(ground.height);
        (stage.terrain.grid().clearance_at(feet)? >= build.radius).then_some(feet)
    };
    let point = |feet: Vec3| {
        let sees = |muzzle| body.at(feet).is_seen(Stance::Upright, muzzle, &stage.solids, &[]);
        Point {
            feet,
            is_seen: scene.script().guns.iter().map(|gun| sees(gun.at)).collect(),
            steps: Vec::new(),
        }
    };
    let key = |feet: Vec3| {
        ((feet - body.position) / Vec3::new(spacing, STORY, spacing)).round().as_ivec3()
    };
    let mut points = vec![point(body.position)];
    let mut numbers = FxHashMap::from_iter([(IVec3::ZERO, 0)]);
    let mut next = 0;
    while let Some(from) = points.get(next).map(|it| it.feet) {
        for step in (0..9).filter(|&at| at != 4).map(|at| IVec2::new(at % 3 - 1, at / 3 - 1)) {
            let way = (step.as_vec2() * spacing).extend(0.0).xzy();
            let end =
                footing(from, from + way / 2.0).and_then(|middle| footing(middle, from + way));
            let Some(feet) = end.filter(|it| it.distance(body.position) < REACH) else { continue };
            let number = *numbers.entry(key(feet)).or_insert_with(|| {
                points.push(point(feet));
                points.len() - 1
            });
            points[next].steps.push((number, if step.x * step.y == 0 { STRAIGHT } else { ASLANT }));
        }
        next += 1;
    }
    points
}

/// Whether the first agent can get to `goal` unhurt before the scene ends.
pub(super) fn can_cross(scene: &Scene, goal: Vec3) -> bool {
    let points = points(scene, &scene.agents()[0].body);
    let (guns, last) = (&scene.script().guns, tick_at(scene.script().seconds) as usize);
    let is_hit = |from: &Point, to: &Point, tick: usize, ticks: usize| {
        (0..guns.len()).filter(|&gun| from.is_seen[gun] || to.is_seen[gun]).any(|gun| {
            (1..=ticks).any(|step| {
                let share = step as f32 / ticks as f32;
                let is_seen = if share < 0.5 { from.is_seen[gun] } else { to.is_seen[gun] };
                let live = guns[gun].live((tick + step) as u32, None);
                is_seen && live.is_some_and(|it| it.covers(from.feet.lerp(to.feet, share)))
            })
        })
    };
    // Bodies that get to a point within a few ticks of each other are merged.
    let mut reached_at = vec![None; points.len()];
    let mut arrivals = vec![Vec::new(); last + ASLANT + 1];
    arrivals[0].push(0);
    for tick in 0..=last {
        for index in std::mem::take(&mut arrivals[tick]) {
            let from = &points[index];
            if from.feet.distance(goal) < 0.5 {
                return true;
            }
            for &(next, ticks) in from.steps.iter().chain([&(index, STRAIGHT)]) {
                let is_new = reached_at[next]
                    .is_none_or(|then: usize| then.abs_diff(tick + ticks) >= STRAIGHT - 3);
                if is_new && !is_hit(from, &points[next], tick, ticks) {
                    reached_at[next] = Some(tick + ticks);
                    arrivals[tick + ticks].push(next);
                }
            }
        }
    }
    false
}
