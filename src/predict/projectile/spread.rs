//! How far a projectile may be from its forecast.
//!
//! Each thing that the body meets changes its velocity by an amount that is not known, and the error
//! then grows by that amount for each second. The amounts add in squares. There are two parts: what
//! is left with the right physics, and what each unit of [`Physics::uncertainty`] adds. Both were
//! fitted to throws in five engines.

use glam::{Vec2, Vec3Swizzles};
use serde::{Deserialize, Serialize};

use super::forecast::Footing;
use super::laws::{Laws, Solver};
use super::{Bounce, Explosion, Physics, ProjectileForecast};
use crate::level::Collision;
use crate::util::math2d;

/// The error of a body that does not move, in meters: engines let it sink about this far.
const AT_REST: f32 = 0.008;
/// A surface is tested for flatness this many radii, plus the spread, around a bounce.
const FOOTPRINT_RADII: f32 = 2.0;
/// It is flat if its normal stays within 1°, whose cosine this is.
const FLAT: f32 = 0.99985;
/// Bounces after this many are taken to be flat, which bounds the rays that are cast.
const MAX_TESTED: usize = 6;

/// What each event adds to the error.
#[derive(Clone, Copy)]
struct Scatter {
    /// Shares of the speed from then on: for flight, for having touched anything, for rolling from
    /// one piece of the level to another, and for a bounce off an edge or a bump.
    flight: f32,
    touch: f32,
    seam: f32,
    uneven: f32,
    /// A share of an impact's speed.
    impact: f32,
    /// A share of the speed on the ground, in a second.
    ground: f32,
    /// The half axes of the ellipse along the path and across it, as shares of the spread.
    axes: Vec2,
}

impl Scatter {
    /// It holds the capsules of Bullet, which are the furthest from the default.
    const DOUBT: Self = Self {
        flight: 0.02,
        touch: 0.7,
        seam: 0.0,
        uneven: 0.0,
        impact: 0.15,
        ground: 0.15,
        axes: Vec2::new(1.1, 0.8),
    };

    /// What is left with the right physics.
    fn own(laws: &Laws) -> Self {
        let is_limited = laws.spin_limit.is_finite();
        let tumbling = |by: f32| [0.11, 0.2, 0.2, 0.1, 0.12].map(|it| it * by);
        let [touch, seam, uneven, impact, ground] = match (laws.solver, laws.hull.is_ball()) {
            (Solver::Rapier, true) if is_limited => [0.02, 0.25, 0.1, 0.007, 0.085],
            (Solver::Exact, true) => [0.001, 0.04, 0.32, 0.005, 0.005],
            (Solver::Rapier, true) => [0.0005, 0.07, 0.28, 0.0003, 0.003],
            (Solver::PhysX, true) => [0.0005, 0.005, 0.075, 0.0004, 0.0006],
            (Solver::Jolt, true) => [0.0005, 0.24, 0.05, 0.0004, 0.0004],
            (Solver::Havok, true) => [0.001, 0.09, 0.26, 0.012, 0.002],
            (Solver::Bullet, true) => [0.001, 0.04, 0.48, 0.06, 0.001],
            (Solver::Rapier, false) => tumbling(0.9),
            (Solver::Exact | Solver::Jolt, false) => tumbling(1.05),
            (Solver::PhysX, false) => tumbling(1.15),
            (Solver::Havok | Solver::Bullet, false) => tumbling(2.1),
        };
        // A tumbling body goes astray as far to the side as along its way.
        let axes = if laws.hull.is_ball() { Vec2::new(1.15, 0.55) } else { Vec2::ONE };
        Self { flight: 0.001, touch, seam, uneven, impact, ground, axes }
    }
}

/// The meters of spread, before [`Physics::spread_scale`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct SpreadParts {
    /// With the right physics.
    own: f32,
    /// For each unit of uncertainty.
    doubt: f32,
}

impl SpreadParts {
    /// The scale that would hold an error with no uncertainty or, if that is over 1, one more than
    /// the uncertainty that would.
    pub fn width_for(self, error: f32) -> f32 {
        match error - AT_REST {
            ..=0.0 => 0.0,
            error if error <= self.own => error / self.own,
            error => 1.0 + (error - self.own) / self.doubt,
        }
    }
}

/// One part of the spread, as it grows along a forecast.
struct Growth {
    scatter: Scatter,
    /// The squares of the velocity's error: as a share of the speed, and in m/s.
    share: f32,
    speed: f32,
    has_touched: bool,
    meters: f32,
}

impl Growth {
    fn new(scatter: Scatter) -> Self {
        Self { scatter, share: scatter.flight.powi(2), speed: 0.0, has_touched: false, meters: 0.0 }
    }

    fn travel(&mut self, meters: f32, seconds: f32, footing: Footing) {
        if footing != Footing::Air && seconds > 0.0 {
            self.touch();
            self.speed += (self.scatter.ground * meters).powi(2) / seconds;
        }
        self.meters += (self.share * meters * meters + self.speed * seconds * seconds).sqrt();
        self.share += if footing == Footing::Seam { self.scatter.seam.powi(2) } else { 0.0 };
    }

    fn bounce(&mut self, speed: f32, flat: bool) {
        self.touch();
        self.share += if flat { 0.0 } else { self.scatter.uneven.powi(2) };
        self.speed += (self.scatter.impact * speed).powi(2);
    }

    fn touch(&mut self) {
        if !std::mem::replace(&mut self.has_touched, true) {
            self.share += self.scatter.touch.powi(2);
        }
    }
}

/// Gives each key its spread, and the forecast an explosion at its end.
pub(super) fn fill(
    physics: &Physics,
    laws: &Laws,
    level: &dyn Collision,
    forecast: &mut ProjectileForecast,
) {
    let ProjectileForecast { keys, bounces, .. } = forecast;
    let Some(&(mut last)) = keys.first() else { return };
    let mut bounces = bounces.iter().enumerate().peekable();
    let [mut own, mut doubt] = [Scatter::own(laws), Scatter::DOUBT].map(Growth::new);
    let weights = Vec2::new(1.0, physics.uncertainty) * physics.spread_scale;
    let mut carried = 0.0;
    // The way that it goes, weighed by the error that it gathers on each part.
    let mut course = Vec2::ZERO;
    for key in keys {
        let way = key.state.position - last.state.position;
        if key.footing == Footing::Carried {
            // Such a key comes with its carrier's spread.
            carried = key.spread;
        } else {
            own.travel(way.length(), key.time - last.time, key.footing);
            doubt.travel(way.length(), key.time - last.time, key.footing);
        }
        key.spread = AT_REST + carried + weights.dot(Vec2::new(own.meters, doubt.meters));
        let along = way.xz().normalize_or_zero();
        course += along * (key.spread - last.spread) * 1f32.copysign(along.dot(course));
        while let Some((index, bounce)) = bounces.next_if(|(_, bounce)| bounce.time <= key.time) {
            let flat = index >= MAX_TESTED
                || is_flat(level, bounce, laws.hull.outer, AT_REST + own.meters);
            own.bounce(bounce.speed, flat);
            doubt.bounce(bounce.speed, flat);
        }
        last = *key;
    }
    let axes = AT_REST
        + carried
        + own.scatter.axes * own.meters * weights.x
        + doubt.scatter.axes * doubt.meters * weights.y;
    forecast.parts = SpreadParts { own: own.meters, doubt: doubt.meters };
    forecast.explosion = Some(Explosion {
        position: last.state.position,
        time: last.time,
        spread: last.spread,
        direction: math2d::lift(course.normalize_or(Vec2::Y), 0.0),
        spread_along: axes.x,
        spread_across: axes.y,
    });
}

fn is_flat(level: &dyn Collision, bounce: &Bounce, radius: f32, spread: f32) -> bool {
    let Bounce { position, normal, .. } = *bounce;
    let reach = FOOTPRINT_RADII * radius + spread;
    let (a, b) = normal.any_orthonormal_pair();
    // Engines bounce a fast body up to a tick's way before it gets there.
    let depth = 2.0 * radius + AT_REST + bounce.speed / 60.0;
    // Three points around the bounce. One inside a neighboring wall is no sign of a bump.
    [a, b * 0.87 - a * 0.5, b * -0.87 - a * 0.5].into_iter().all(|way| {
        let from = position + way * reach;
        let hit = level.sweep(from, from - normal * depth, 0.0);
        hit.is_some_and(|hit| hit.fraction == 0.0 || hit.normal.dot(normal) > FLAT)
    })
}
