//! Tells how an area or an aim moves from where it is seen.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use crate::danger::{Drift, Placement};
use crate::util::math2d;

/// Sightings tell a motion if they are so many seconds apart. Closer ones are mostly jitter.
const APART: std::ops::Range<f64> = 0.04..0.5;
/// Two motions agree if they differ by less than this many m/s, and this share of their speed.
const AGREEMENT: f32 = 0.3;

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(super) struct DriftEstimator {
    latest: Option<(f64, Placement)>,
    /// The sighting that the next motion is measured from, and the motion that led to it.
    mark: Option<(f64, Placement)>,
    drift: Option<Drift>,
    /// That motion, if the one before it agreed.
    steady: Option<Drift>,
}

impl DriftEstimator {
    /// Takes a sighting of a thing that reaches `reach` meters, and returns its motion if that is
    /// steady. So a jump is no motion.
    pub fn see(&mut self, now: f64, at: Placement, reach: f32) -> Option<Drift> {
        self.latest = Some((now, at));
        let (then, mark) = *self.mark.get_or_insert((now, at));
        if now - then < APART.start {
            return self.steady;
        }
        let seconds = (now - then) as f32;
        let new = APART.contains(&(now - then)).then(|| Drift {
            velocity: (at.position - mark.position) / seconds,
            turn_rate: math2d::turn(mark.heading, at.heading) / seconds,
            growth: (at.size - mark.size) / seconds,
        });
        let apart = |a: Drift, b: Drift| {
            a.velocity.distance(b.velocity)
                + (a.turn_rate - b.turn_rate).abs() * reach
                + (a.growth - b.growth).abs()
        };
        let agrees = |new: &Drift| {
            self.drift.is_some_and(|old| {
                apart(old, *new) < AGREEMENT * (1.0 + apart(*new, Drift::default()))
            })
        };
        self.steady = new.filter(agrees);
        (self.mark, self.drift) = (Some((now, at)), new);
        self.steady
    }

    /// Where it was last seen, if that is too long ago to tell a motion. It then starts over.
    pub fn last_if_silent(&mut self, now: f64) -> Option<Placement> {
        let (_, at) = self.latest.filter(|it| now - it.0 >= APART.end)?;
        *self = Self::default();
        Some(at)
    }

    pub fn shift(&mut self, by: Vec3) {
        self.latest.iter_mut().chain(&mut self.mark).for_each(|it| it.1.position += by);
    }
}
