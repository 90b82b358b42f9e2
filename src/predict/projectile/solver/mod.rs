//! Steps a body among its planes, as one engine or another would.
//!
//! Each engine's file follows that engine's order of work for one body against the level, so far as
//! it changes where a throw ends. The numbers are its defaults, read from its source or measured.

mod bullet;
mod contact;
mod exact;
mod havok;
mod jolt;
mod physx;
mod rapier;
mod rapier_ball;
mod roll;
mod spring;

use arrayvec::ArrayVec;
use glam::Vec3A;

use super::body::{Body, MAX_PLANES, Plane};
use super::flight::Motion;
use super::laws::{Laws, SUBSTEPS, Solver};

/// Whatever a solver does, the center stays this share of the inner radius above each plane.
const LEAST_HEIGHT: f32 = 0.25;
/// A tick is abrupt if it ends this share of the inner radius from where even forces would put it.
const ABRUPT: f32 = 0.2;
/// A body is at rest below this speed in m/s, if it gains less than that in a second.
pub(super) const REST_SPEED: f32 = 0.005;

/// What happened in a tick.
#[derive(Clone, Copy)]
pub(super) struct Tick {
    /// Less than a whole tick where the exact integrator stops at an impact.
    pub seconds: f32,
    pub impact: Option<Impact>,
    /// Whether the velocity changed all at once, or the body was stopped short.
    pub abrupt: bool,
}

#[derive(Clone, Copy)]
pub(super) struct Impact {
    /// Its place among the body's planes.
    pub plane: usize,
    /// That of the body's center into the plane, in m/s.
    pub speed: f32,
}

impl Tick {
    pub fn smooth(seconds: f32) -> Self {
        Self { seconds, impact: None, abrupt: false }
    }
}

/// Whether an impact at `speed` keeps the body off a plane for more than a tick or two.
pub(super) fn lifts(laws: &Laws, plane: &Plane, speed: f32) -> bool {
    let pull = -laws.gravity.dot(plane.normal) * laws.tick;
    speed > laws.bounce_threshold && speed * plane.material.restitution > pull.max(REST_SPEED)
}

/// The share of a tick's impulse that the solver remembers: one substep's, if it has substeps.
pub(super) fn remembered_share(laws: &Laws) -> f32 {
    if laws.solver == Solver::Rapier { (SUBSTEPS as f32).recip() } else { 1.0 }
}

/// Steps the body, and brings its planes' heights up to date. With `until_touch` it stops at the
/// first impact, and does not bounce.
#[inline]
pub(super) fn step(body: &mut Body, laws: &Laws, until_touch: bool) -> Tick {
    // The height does not change in that.
    if !until_touch && roll::step(body, laws) {
        return Tick::smooth(laws.tick);
    }
    let start = body.motion.moved;
    let tick = if is_clear(body, laws) {
        body.motion.fly(laws);
        Tick::smooth(laws.tick)
    } else {
        solve(body, laws, until_touch)
    };
    let moved = body.motion.moved - start;
    body.planes.iter_mut().for_each(|plane| plane.height = plane.height_after(moved, tick.seconds));
    for index in 0..body.planes.len() {
        let short = LEAST_HEIGHT * laws.hull.inner - body.planes[index].height;
        if short > 0.0 {
            let plane = body.planes[index];
            lift(body, plane.normal * short);
            body.motion.velocity -= plane.normal * plane.parting(&body.motion).min(0.0);
        }
    }
    tick
}

/// A shortcut: whether no point of the body can get to a plane within the tick.
#[inline]
fn is_clear(body: &Body, laws: &Laws) -> bool {
    let Body { motion, planes } = body;
    let swing = if laws.hull.is_ball() { 0.0 } else { motion.spin.length() * laws.hull.outer };
    planes.iter().all(|plane| {
        let pull = laws.gravity.dot(plane.normal).min(0.0) * laws.tick;
        let closing = (swing - plane.parting(motion) - pull).max(0.0) * laws.tick;
        // A solver may look one substep past the end of the tick.
        !plane.is_pressed() && plane.gap(laws, motion) > closing * (1.0 + 1.0 / SUBSTEPS as f32)
    })
}

fn solve(body: &mut Body, laws: &Laws, until_touch: bool) -> Tick {
    let start = body.motion;
    let pressed: ArrayVec<_, MAX_PLANES> = body.planes.iter().map(Plane::is_pressed).collect();
    if until_touch {
        return exact::step(body, laws, false);
    }
    resist_rolling(body, laws);
    match laws.solver {
        // A game with that law moves its projectiles by its own code, from hit to hit.
        _ if laws.scaled => return exact::step(body, laws, true),
        Solver::Exact => return exact::step(body, laws, true),
        Solver::Rapier => rapier::step(body, laws),
        Solver::PhysX => physx::step(body, laws),
        Solver::Jolt => jolt::step(body, laws),
        Solver::Havok => havok::step(body, laws),
        Solver::Bullet => bullet::step(body, laws),
    }
    let impact = (body.planes.iter().enumerate())
        .filter(|(index, plane)| plane.is_pressed() && !pressed[*index])
        .map(|(index, plane)| Impact { plane: index, speed: -plane.parting(&start) })
        .filter(|impact| impact.speed > 0.0)
        .max_by(|a, b| a.speed.total_cmp(&b.speed));
    let bounces = impact.is_some_and(|it| lifts(laws, &body.planes[it.plane], it.speed));
    Tick { seconds: laws.tick, impact, abrupt: bounces || is_jolted(laws, &start, body) }
}

fn is_jolted(laws: &Laws, start: &Motion, body: &Body) -> bool {
    let moved = body.motion.moved - start.moved;
    let off = |velocity: Vec3A| (moved - velocity * laws.tick).length_squared();
    off(start.velocity).max(off(body.motion.velocity)) > (ABRUPT * laws.hull.inner).powi(2)
}

/// Moves the body in no time.
fn lift(body: &mut Body, by: Vec3A) {
    body.motion.moved += by;
    body.planes.iter_mut().for_each(|plane| plane.height += by.dot(plane.normal));
}

/// A torque that slows a ball rolling on the flat by the coefficient times gravity.
fn resist_rolling(body: &mut Body, laws: &Laws) {
    if laws.rolling_resistance == 0.0 {
        return;
    }
    let gain = laws.gravity * laws.tick;
    for plane in body.planes.iter().filter(|plane| plane.is_pressed()) {
        let velocity = body.motion.velocity + gain - plane.velocity;
        let weight = (-gain.dot(plane.normal)).max(0.0);
        body.motion.spin -=
            roll::resistance(laws, plane.normal, velocity, body.motion.spin, weight);
    }
}
