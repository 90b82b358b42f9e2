//! Steers a body along a route of straight legs.

use sidestep::glam::{Vec3, Vec3Swizzles};

use crate::scenes::physics::{Body, DT};

/// How far a body may swing wide of a corner, in meters. It slows down for sharp ones.
const SWING: f32 = 0.1;
/// A body this near a point has reached it, in meters.
const REACHED: f32 = 0.05;

/// A route and the progress made along it.
#[derive(Clone, Debug, Default)]
pub struct Follower {
    points: Vec<Vec3>,
    /// The end of the present leg.
    next: usize,
}

impl Follower {
    /// Starts on a route whose first point is where the body is.
    pub fn follow(&mut self, points: impl IntoIterator<Item = Vec3>) {
        self.points.clear();
        self.points.extend(points);
        self.next = self.points.len().min(1);
    }

    /// The points from the start of the present leg on.
    pub fn remaining(&self) -> &[Vec3] {
        &self.points[self.next.saturating_sub(1)..]
    }

    /// The velocity to ask for on this tick. It brakes in time to stop on the last point.
    pub fn steer(&mut self, body: &Body) -> Vec3 {
        let here = body.position.xz();
        let build = body.build;
        let near = REACHED.max(body.velocity.length() * DT);
        while let [from, corner, _, ..] = self.remaining() {
            let ahead = corner.xz() - here;
            if ahead.length() > near && ahead.dot((corner - from).xz()) > 0.0 {
                break;
            }
            self.next += 1;
        }
        let Some(target) = self.points.get(self.next) else { return Vec3::ZERO };
        let (direction, distance) = (target.xz() - here).normalize_and_length();
        let speed_there = self.points.get(self.next + 1).map_or(0.0, |after| {
            let turn = direction.angle_to((after - target).xz()).abs();
            // Speed across the next leg is shed over speed² / (2 · acceleration).
            let across = turn.min(std::f32::consts::FRAC_PI_2).sin();
            ((2.0 * build.acceleration * SWING).sqrt() / across).min(build.speed)
        });
        // Braking in whole ticks takes half a tick's travel more than smooth braking.
        let lag = build.acceleration * DT / 2.0;
        let braking =
            (lag * lag + speed_there.powi(2) + 2.0 * build.acceleration * distance).sqrt();
        let speed = (braking - lag).min(speed_there.max(distance / DT)).min(build.speed);
        Vec3::new(direction.x, 0.0, direction.y) * speed
    }
}
