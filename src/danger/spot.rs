//! The point that a hazard comes from, for its shadows.

use std::f32::consts::FRAC_PI_4;

use glam::{Vec3, Vec3Swizzles};

use super::raster::Stamping;
use crate::util::{math2d, work};

/// A spread below this moves no shadow enough to matter, in meters.
pub(super) const NEGLIGIBLE_SPREAD: f32 = 0.15;
/// A source that rolls up to a wall stays this far from it, in meters.
const SHORT_OF_WALL: f32 = 0.03;

#[derive(Clone, Copy, Debug)]
pub(super) struct Spot {
    /// The point that the harm comes from.
    pub source: Vec3,
    /// How far off the source may be in each of eight headings, in meters.
    leeway: [f32; 8],
}

impl Spot {
    /// `spread` is how far off the source may be on open ground.
    pub fn new(source: Vec3, spread: f32) -> Self {
        Self { source, leeway: [spread; 8] }
    }

    pub fn keep_within_walls(&mut self, job: &Stamping) {
        let ways = self.leeway.iter_mut().enumerate();
        for (heading, meters) in ways.filter(|it| *it.1 > NEGLIGIBLE_SPREAD) {
            job.meter.add(2 * work::RAY);
            let end = self.source + way(heading) * *meters;
            if let Some(hit) = job.terrain.collision().sweep(self.source, end, 0.0) {
                *meters = (hit.fraction * *meters - SHORT_OF_WALL).max(0.0);
            }
        }
    }

    /// Where the source would be if it were up to `spread` meters off to either side, as seen from
    /// `feet`. That moves a shadow most.
    pub fn displaced(&self, feet: Vec3, spread: f32) -> [Vec3; 2] {
        let ahead = (math2d::quick_heading((feet - self.source).xz()) / FRAC_PI_4 + 8.5) as usize;
        [(ahead + 2) % 8, (ahead + 6) % 8]
            .map(|heading| self.source + way(heading) * self.leeway[heading].min(spread))
    }
}

fn way(heading: usize) -> Vec3 {
    const HALF: f32 = std::f32::consts::FRAC_1_SQRT_2;
    const SINES: [f32; 8] = [0.0, HALF, 1.0, HALF, 0.0, -HALF, -1.0, -HALF];
    Vec3::new(SINES[heading], 0.0, SINES[(heading + 2) % 8])
}
