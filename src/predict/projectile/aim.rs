//! The launch velocity that hits a point or a moving target.

use glam::{Mat3, Vec3};

use super::flight::Motion;
use super::laws::Laws;
use super::{Fuse, Projectile, ProjectileState};
use crate::Result;
use crate::level::Collision;
use crate::util::{check, portable};

/// Flight times that are tried, in equal ratios, before the search closes in.
const SAMPLES: usize = 48;
/// Rounds of closing in. They take a sample's width down to an `f32`'s last digits.
const ROUNDS: usize = 28;
/// Most corrections for drag, and the miss that ends them, as a share of the distance.
const MAX_CORRECTIONS: usize = 12;
const CLOSE: f32 = 1e-4;
/// The change of velocity that measures how the miss depends on it, as a share of the speed.
const NUDGE: f32 = 1e-3;
/// An arc that touches the level within this many meters of its target has arrived.
const ARRIVED: f32 = 0.5;

/// The ways to hit a target at one launch speed.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Aim {
    /// No arc gets there within the projectile's lifetime.
    OutOfRange,
    /// There is an arc, though the level may block it.
    InRange {
        /// The quickest arc.
        low: Shot,
        /// The slowest, a lob, if there is a second arc.
        high: Option<Shot>,
    },
}

/// One arc to a target.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Shot {
    /// The launch velocity, in m/s.
    pub velocity: Vec3,
    /// The seconds of flight.
    pub time: f32,
    /// Where it meets the level first, if that is over half a meter from the target.
    pub blocked_at: Option<Vec3>,
}

impl Aim {
    /// The quickest arc that the level does not block.
    pub fn clear_shot(self) -> Option<Shot> {
        let Self::InRange { low, high } = self else { return None };
        [Some(low), high].into_iter().flatten().find(|shot| shot.blocked_at.is_none())
    }
}

impl Projectile {
    /// Finds how to launch this projectile from its position at `speed` m/s, so that its center
    /// meets a `target` that holds `target_velocity`. Gravity, drag and wind are allowed for; the
    /// projectile's own velocity and fuse are not looked at.
    pub fn aim(
        &self,
        level: &dyn Collision,
        speed: f32,
        target: Vec3,
        target_velocity: Vec3,
    ) -> Result<Aim> {
        self.check()?;
        check::range("speed", speed, 0.001..=check::MAX_SPEED / 2.0, "m/s")?;
        check::position("target", target)?;
        check::vector("target_velocity", target_velocity, check::MAX_SPEED, "m/s")?;
        let offset = target - self.position;
        if offset == Vec3::ZERO {
            let low = Shot { velocity: Vec3::Y * speed, time: 0.0, blocked_at: None };
            return Ok(Aim::InRange { low, high: None });
        }
        let problem =
            Problem { laws: Laws::new(&self.physics, 0.0), offset, target_velocity, speed };
        let Some((low, high)) = problem.flight_times(self.lifetime) else {
            return Ok(Aim::OutOfRange);
        };
        let shot = |time: f32| -> Result<Shot> {
            let velocity = problem.velocity(time).unwrap_or_default();
            let flight = Self { velocity, fuse: Fuse::Impact, lifetime: time, ..self.clone() };
            let goal = target + target_velocity * time;
            let touch = flight.forecast(level)?.explosion().map(|touch| touch.position);
            let blocked_at = touch.filter(|at| at.distance(goal) > ARRIVED + self.physics.radius);
            Ok(Shot { velocity, time, blocked_at })
        };
        Ok(Aim::InRange { low: shot(low)?, high: high.map(shot).transpose()? })
    }
}

struct Problem {
    laws: Laws,
    offset: Vec3,
    target_velocity: Vec3,
    speed: f32,
}

impl Problem {
    /// The first and last flight times that need exactly the launch speed.
    fn flight_times(&self, longest: f32) -> Option<(f32, Option<f32>)> {
        // Nothing closes the distance faster than all the speeds and the fall put together.
        let distance = self.offset.length();
        let Laws { gravity, wind, .. } = &self.laws;
        let fall = (gravity.length() * distance).sqrt() + gravity.length() * self.laws.tick;
        let closing = self.speed + self.target_velocity.length() + 2.0 * wind.length() + fall;
        let shortest = distance / closing / 2.0;
        if !(shortest > 0.0 && shortest < longest) {
            return None;
        }
        let time = |index: usize| {
            (shortest * portable::pow(longest / shortest, index as f32 / (SAMPLES - 1) as f32))
                .min(longest)
        };
        let needs: [f32; SAMPLES] = std::array::from_fn(|index| self.need(time(index)));
        let enough = |need: &f32| *need <= self.speed;
        if let Some((first, last)) =
            needs.iter().position(enough).zip(needs.iter().rposition(enough))
        {
            let high = (last + 1 < SAMPLES).then(|| self.edge(time(last), time(last + 1)));
            return Some((self.edge(time(first), time(first.saturating_sub(1))), high));
        }
        // Near the greatest range both arcs lie between two samples.
        let best = (0..SAMPLES).min_by(|&a, &b| needs[a].total_cmp(&needs[b]))?;
        let before = time(best.saturating_sub(1));
        let after = time(best + 1);
        let mut early = before;
        let mut late = after;
        for _ in 0..ROUNDS {
            let third = (late - early) / 3.0;
            if self.need(early + third) < self.need(late - third) {
                late -= third;
            } else {
                early += third;
            }
        }
        enough(&self.need(early)).then(|| (self.edge(early, before), Some(self.edge(early, after))))
    }

    /// Halves the span from a time that the speed is enough for to one that it is not.
    fn edge(&self, mut within: f32, mut beyond: f32) -> f32 {
        for _ in 0..ROUNDS {
            let middle = within.midpoint(beyond);
            *(if self.need(middle) <= self.speed { &mut within } else { &mut beyond }) = middle;
        }
        within
    }

    /// The launch speed that arrives after `time`.
    fn need(&self, time: f32) -> f32 {
        self.velocity(time).map_or(f32::INFINITY, Vec3::length)
    }

    /// The launch velocity that arrives after `time`: in closed form, then by Newton's method if
    /// there is drag.
    fn velocity(&self, time: f32) -> Option<Vec3> {
        let goal = self.offset + self.target_velocity * time;
        let fall = Vec3::from(self.laws.gravity) * (time / 2.0 + self.laws.head_start);
        let mut velocity = goal / time - fall;
        if !self.laws.has_drag {
            return Some(velocity);
        }
        for _ in 0..MAX_CORRECTIONS {
            let end = self.fly(velocity, time);
            if end.distance(goal) <= CLOSE * goal.length().max(self.offset.length()) {
                return Some(velocity);
            }
            let nudge = NUDGE * velocity.length().max(self.speed);
            let [x, y, z] = Vec3::AXES.map(|axis| self.fly(velocity + axis * nudge, time) - end);
            velocity += (Mat3::from_cols(x, y, z) / nudge).try_inverse()? * (goal - end);
        }
        None
    }

    /// The way gone in `time`, in open air.
    fn fly(&self, velocity: Vec3, time: f32) -> Vec3 {
        let mut body = Motion::new(&ProjectileState { velocity, ..ProjectileState::default() });
        let ticks = time / self.laws.tick;
        (0..ticks as u32).for_each(|_| body.fly(&self.laws));
        let before = body.moved;
        body.fly(&self.laws);
        before.lerp(body.moved, ticks.fract()).into()
    }
}
