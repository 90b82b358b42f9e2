//! The body that a plan is made for.

use glam::{Vec2, Vec3, Vec3Swizzles};
use serde::{Deserialize, Serialize};

use crate::Result;
use crate::nav::{Grid, Walker};
use crate::util::{check, math2d, portable};

/// A turning body may swing this far even where it has no room, so that it gets going, in meters.
const LEAST_SWING: f32 = 0.02;

/// A body's state and limits.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Mover {
    /// Its feet, in meters.
    pub position: Vec3,
    /// In m/s.
    pub velocity: Vec3,
    /// Where it faces, in radians: 0 is +Z and a quarter turn is +X.
    pub heading: f32,
    /// Its top speed, in m/s.
    pub speed: f32,
    /// How fast its velocity can change, in m/s².
    pub acceleration: f32,
    /// In rad/s, if it can only move the way it faces.
    pub turn_rate: Option<f32>,
    /// Seconds before it can act on the plan.
    pub reaction: f32,
    /// The highest ledge that it drops from, in meters: see [`Walker::drop`].
    #[serde(default)]
    pub drop: f32,
    /// The highest that it climbs.
    #[serde(default)]
    pub climb: f32,
}

impl Mover {
    /// A body at rest, with a top `speed` in m/s and an `acceleration` in m/s².
    pub fn new(position: Vec3, speed: f32, acceleration: f32) -> Self {
        let Walker { drop, climb, .. } = Walker::new(0.0, speed);
        Self {
            drop,
            climb,
            position,
            velocity: Vec3::ZERO,
            heading: 0.0,
            speed,
            acceleration,
            turn_rate: None,
            reaction: 0.0,
        }
    }

    pub(crate) fn check(&self) -> Result<()> {
        check::position("position", self.position)?;
        check::vector("velocity", self.velocity, check::MAX_SPEED, "m/s")?;
        check::range("heading", self.heading, -1e6..=1e6, "rad")?;
        self.walker(0.0).check()?;
        check::range("acceleration", self.acceleration, 0.1..=1e6, "m/s²")?;
        check::range("turn_rate", self.turn_rate.unwrap_or(1.0), 0.01..=1e6, "rad/s")?;
        check::range("reaction", self.reaction, 0.0..=3600.0, "s")
    }

    /// The same body for plain routes, given its radius.
    pub(crate) fn walker(&self, radius: f32) -> Walker {
        Walker::new(radius, self.speed).with_ledges(self.drop, self.climb)
    }

    /// Where its velocity carries it in `seconds`, short of walls and ledges.
    pub(crate) fn coast(&self, grid: &Grid, radius: f32, seconds: f32) -> Vec3 {
        let Some(cell) = grid.cell_at(self.position) else { return self.position };
        if self.velocity.xz() == Vec2::ZERO {
            return self.position.with_y(grid.height(cell));
        }
        let from = self.position.xz();
        let way = self.velocity.xz() * seconds;
        let (end, share) = grid.walk(cell, from, from + way, radius);
        math2d::lift(from + way * share, grid.height(end))
    }

    /// The same body after it has coasted for so many seconds.
    pub(crate) fn after(&self, grid: &Grid, radius: f32, seconds: f32) -> Self {
        Self { position: self.coast(grid, radius, seconds), ..*self }
    }

    /// Where it comes to rest if it brakes once it has reacted.
    pub(crate) fn stopping_place(&self, grid: &Grid, radius: f32) -> Vec3 {
        self.coast(grid, radius, self.reaction + self.braking_time() / 2.0)
    }

    pub(super) fn braking_time(&self) -> f32 {
        self.velocity.xz().length() / self.acceleration
    }

    /// Seconds lost, against a body already at top speed, in getting going along `direction`.
    pub(super) fn start_up(&self, direction: Vec2) -> f32 {
        let change = direction * self.speed - self.velocity.xz().clamp_length_max(self.speed);
        let turn = || math2d::turn(self.heading, math2d::heading(direction)).abs();
        // It is already moving off through the last radian of a turn.
        let turning = self.turn_rate.map_or(0.0, |rate| (turn() - 1.0).max(0.0) / rate);
        change.length_squared() / (2.0 * self.acceleration * self.speed) + turning
    }

    /// The heading after `dt` of turning toward `wanted`, and the velocity that it then allows. It
    /// swings no wider than the room that a body of `radius` has.
    #[inline]
    pub(crate) fn turn_toward(
        &self,
        wanted: Vec2,
        dt: f32,
        grid: &Grid,
        radius: f32,
    ) -> (f32, Vec2) {
        match self.turn_rate.filter(|_| wanted != Vec2::ZERO) {
            Some(rate) => self.turn_at(rate, wanted, dt, grid, radius),
            None => (self.heading, wanted),
        }
    }

    fn turn_at(&self, rate: f32, wanted: Vec2, dt: f32, grid: &Grid, radius: f32) -> (f32, Vec2) {
        let turn = math2d::turn(self.heading, math2d::heading(wanted));
        let turned = turn.clamp(-rate * dt, rate * dt);
        let heading = math2d::turn(0.0, self.heading + turned);
        let aligned = portable::cos(turn - turned).max(0.0);
        let mut speed = wanted.length() * aligned.powi(3);
        if aligned < 1.0 {
            let room = grid.clearance_at(self.position).map_or(0.0, |it| (it - radius).max(0.0));
            // The rest of the turn takes it speed · (1 - cos) / rate to the side.
            speed = speed.min((room / 2.0 + LEAST_SWING) * rate / (1.0 - aligned));
        }
        (heading, math2d::direction(heading) * speed)
    }
}
