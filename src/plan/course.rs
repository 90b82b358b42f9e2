//! One way that a player may go.

use std::f32::consts::FRAC_PI_4;

use educe::Educe;
use glam::{Vec2, Vec3, Vec3Swizzles};
use serde::{Deserialize, Serialize};

use super::way;
use crate::nav::Grid;
use crate::util::{check, math2d, portable};
use crate::{Error, Result};

/// Most corners in a course.
const MAX_POINTS: usize = 1 << 16;
/// Slower than this, a player is standing, in m/s.
pub(crate) const STANDING: f32 = 0.3;
/// The room that a player who runs straight on needs, in meters. It is less than a body's, so that
/// brushing a wall does not count as meeting it.
const BRUSHING: f32 = 0.2;
/// The turns that a wall may give such a player, in radians. A steeper wall stops them.
const GLANCES: [f32; 5] = [0.2, 0.4, 0.6, FRAC_PI_4, 1.1];
/// How far they slide along a wall before they try their own direction again, in meters.
const SLIDE: f32 = 2.0;
const MAX_SLIDES: usize = 12;

/// Straight legs that a player may run, from where the player is now. It stays at the end.
#[derive(Educe, Debug, Default, PartialEq, Serialize, Deserialize)]
#[educe(Clone)]
#[non_exhaustive]
pub struct Course {
    /// The corners, in meters.
    pub points: Vec<Vec3>,
    /// In m/s.
    pub speed: f32,
    /// How likely it is, against the other courses.
    pub weight: f32,
}

impl Course {
    /// A course through `points` at `speed` m/s, of weight 1.
    pub fn new(points: impl Into<Vec<Vec3>>, speed: f32) -> Self {
        Self { points: points.into(), speed, weight: 1.0 }
    }

    pub(crate) fn check(&self) -> Result<()> {
        if self.points.is_empty() {
            return Err(Error::invalid("course.points", "is empty: it starts where the player is"));
        }
        check::count("points in a course", self.points.len(), MAX_POINTS)?;
        self.points.iter().try_for_each(|&point| check::position("course.points", point))?;
        check::range("course.speed", self.speed, 0.0..=check::MAX_SPEED, "m/s")?;
        check::range("course.weight", self.weight, 0.0..=1e9, "")
    }

    /// Seconds until the player is at the end.
    pub(crate) fn duration(&self) -> f32 {
        if self.speed > 0.0 { way::length(&self.points) / self.speed } else { 0.0 }
    }

    /// The start of the leg that the player is on after `time` seconds, and where the player is.
    fn leg_at(&self, time: f32) -> (Vec3, Vec3) {
        let mut left = time * self.speed;
        for pair in self.points.windows(2) {
            let length = pair[0].xz().distance(pair[1].xz());
            if left < length {
                return (pair[0], pair[0].lerp(pair[1], left / length));
            }
            left -= length;
        }
        let end = self.points.last().copied().unwrap_or_default();
        (end, end)
    }

    /// Where the player is after `time` seconds.
    pub(crate) fn position_at(&self, time: f32) -> Vec3 {
        self.leg_at(time).1
    }

    /// Its point that is nearest to `feet`, with the index of the corner after that.
    pub(crate) fn nearest(&self, feet: Vec3) -> Option<(usize, Vec3)> {
        way::nearest(&self.points, feet)
    }

    /// Where they are on the ground, which a leg from a floor onto stairs does not follow.
    pub(crate) fn ground_at(&self, grid: &Grid, time: f32) -> Vec3 {
        let (start, point) = self.leg_at(time);
        let from = if start.y == point.y { None } else { grid.cell_at(start) };
        match from.map(|cell| grid.walk(cell, start.xz(), point.xz(), 0.0)) {
            Some((cell, 1.0)) => point.with_y(grid.height(cell)),
            _ => point,
        }
    }

    /// Becomes the course of a player who keeps running for `seconds`, sliding along walls.
    /// Returns how many lines it followed.
    pub(crate) fn set_straight(
        &mut self,
        grid: &Grid,
        position: Vec3,
        velocity: Vec3,
        seconds: f32,
    ) -> u32 {
        let speed = velocity.xz().length().min(check::MAX_SPEED);
        self.speed = if speed < STANDING { 0.0 } else { speed };
        self.weight = 1.0;
        self.points.clear();
        self.points.reserve(2 * MAX_SLIDES + 1);
        self.points.push(position);
        if self.speed == 0.0 {
            return 0;
        }
        let ahead = velocity.xz().normalize_or_zero();
        let mut left = speed * seconds;
        let Some(mut cell) = grid.cell_at(position) else {
            self.points.push(position + math2d::lift(ahead * left, 0.0));
            return 0;
        };
        let mut at = position.xz();
        let mut lines = 0;
        for _ in 0..MAX_SLIDES {
            let mut walk = |cell, from: Vec2, way: Vec2| {
                lines += 1;
                grid.walk(cell, from, from + way, BRUSHING)
            };
            let (_, share) = walk(cell, at, ahead * left);
            // Stopping short leaves the player on a spot that a hunter can get to.
            let free = if share == 1.0 { left } else { left * share - BRUSHING };
            if free > BRUSHING {
                cell = walk(cell, at, ahead * free).0;
                at += ahead * free;
                left -= free;
                self.points.push(math2d::lift(at, grid.height(cell)));
            }
            let turns =
                GLANCES.into_iter().flat_map(|turn| [turn, -turn]).take_while(|_| left > SLIDE);
            let mut slides = turns.map(|turn| portable::from_angle(turn).rotate(ahead) * SLIDE);
            let slide = slides.find_map(|way| {
                let (end, share) = walk(cell, at, way);
                (share == 1.0).then_some((end, way))
            });
            let Some((end, way)) = slide else { break };
            cell = end;
            at += way;
            left -= SLIDE;
            self.points.push(math2d::lift(at, grid.height(cell)));
        }
        lines
    }
}
