//! Finds the planes around a body, in the level and on the things that move in it.

use glam::Vec3A;

use super::Physics;
use super::body::{Body, Plane};
use super::laws::Laws;
use super::movers::MoverView;
use crate::level::{Collision, Hit};
use crate::util::work::{self, Meter};

/// Sweeps use a ball this many meters thinner, so that one lying on a floor clears its seams.
const SKIN: f32 = 2e-4;
/// Far from the origin the skin is this share of the coordinates, which is two of an `f32`'s steps.
const SKIN_SHARE: f32 = 2.0 * f32::EPSILON;
/// The depth of a sunk ball is measured with one of this share of the inner radius.
const GAUGE: f32 = 0.25;
/// A plane whose velocity has changed by less than this, in m/s, is as it was.
const SAME_VELOCITY: f32 = 0.02;

/// The skin for a body around this place.
pub(super) fn skin_at(place: Vec3A) -> f32 {
    SKIN.max(place.abs().max_element() * SKIN_SHARE)
}

#[derive(Clone, Copy)]
pub(super) struct Surroundings<'a> {
    pub level: &'a dyn Collision,
    pub movers: &'a [MoverView<'a>],
    pub physics: &'a Physics,
    pub skin: f32,
    pub meter: &'a Meter,
}

/// A ball's move from `from` by `by`, in the `seconds` from `time`.
#[derive(Clone, Copy)]
pub(super) struct Sweep {
    pub from: Vec3A,
    pub by: Vec3A,
    pub radius: f32,
    pub time: f32,
    pub seconds: f32,
}

pub(super) struct Touch {
    pub hit: Hit,
    velocity: Vec3A,
    mover: Option<u8>,
}

impl Sweep {
    /// One that takes no time.
    pub fn probe(from: Vec3A, by: Vec3A, radius: f32, time: f32) -> Self {
        Self { from, by, radius, time, seconds: 0.0 }
    }
}

impl Surroundings<'_> {
    #[inline]
    pub fn sweep(&self, sweep: &Sweep) -> Option<Touch> {
        let Sweep { from, by, radius, time, seconds } = *sweep;
        self.meter.add(work::SWEEP);
        let hit = self.level.sweep(from.into(), (from + by).into(), radius);
        let mut first = hit.map(|hit| Touch { hit, velocity: Vec3A::ZERO, mover: None });
        for (index, mover) in self.movers.iter().enumerate() {
            if let Some((hit, velocity)) = mover.sweep([from, by], radius, [time, seconds])
                && first.as_ref().is_none_or(|first| hit.fraction < first.hit.fraction)
            {
                first = Some(Touch { hit, velocity, mover: Some(index as u8) });
            }
        }
        first
    }

    /// The sweep that finds what else is in the way of a body that goes from `start` at `origin` to
    /// `end`: the ball around it, raised clear of the planes that it knows.
    #[inline]
    pub fn around(
        &self,
        laws: &Laws,
        origin: Vec3A,
        [start, end]: [&Body; 2],
        times: [f32; 2],
    ) -> Sweep {
        let [time, seconds] = times;
        let outer = laws.hull.outer;
        let mut radius = outer;
        let [from, to] = [start, end].map(|body| {
            let mut raised = Vec3A::ZERO;
            for plane in &body.planes {
                raised += plane.normal * (outer - plane.height - raised.dot(plane.normal)).max(0.0);
            }
            // In a wedge it cannot clear them all, and must be smaller.
            for plane in &body.planes {
                radius = radius.min(plane.height + raised.dot(plane.normal));
            }
            body.motion.moved + raised
        });
        let radius = (radius - self.skin).max(self.skin);
        Sweep { from: origin + from, by: to - from, radius, time, seconds }
    }

    /// The plane that a sweep touched, with the height that `center` has at the sweep's start.
    #[inline]
    pub fn plane(&self, laws: &Laws, sweep: &Sweep, touch: &Touch, center: Vec3A) -> Plane {
        let Touch { hit, velocity, mover } = *touch;
        let normal = Vec3A::from(hit.normal);
        let closing = (velocity * sweep.seconds - sweep.by).dot(normal);
        let mut height = sweep.radius + closing * hit.fraction;
        if hit.fraction == 0.0 {
            let small = (GAUGE * laws.hull.inner).min(sweep.radius / 2.0);
            let way = sweep.radius - small;
            let gauge = self.sweep(&Sweep::probe(sweep.from, normal * -way, small, sweep.time));
            height = gauge.map_or(height, |it| small + way * it.hit.fraction);
        }
        height += (center - sweep.from).dot(normal);
        let plane = Plane::new(normal, height, self.physics.material(hit.surface));
        Plane { velocity, piece: hit.piece, mover, ..plane }
    }

    /// The plane that lies within `reach` meters of `center` along a unit vector.
    pub fn plane_toward(
        &self,
        laws: &Laws,
        center: Vec3A,
        way: Vec3A,
        reach: f32,
        time: f32,
    ) -> Option<Plane> {
        let radius = laws.hull.inner - self.skin;
        let sweep = Sweep::probe(center, way * (reach - radius).max(self.skin), radius, time);
        Some(self.plane(laws, &sweep, &self.sweep(&sweep)?, center))
    }

    /// Finds a plane anew from where the body has got to. Returns `None` if it has ended, and
    /// otherwise whether it is as it was taken to be.
    pub fn renew(&self, laws: &Laws, center: Vec3A, old: &mut Plane, time: f32) -> Option<bool> {
        let radius = (laws.hull.inner.min(old.height) - self.skin).max(self.skin);
        let way = old.height.max(laws.hull.inner) - radius + laws.reach;
        let sweep = Sweep::probe(center, old.normal * -way, radius, time);
        let new = self.plane(laws, &sweep, &self.sweep(&sweep)?, center);
        let same = new.is_parallel_to(old)
            && (new.height - old.height).abs() < self.skin / 2.0
            && new.velocity.abs_diff_eq(old.velocity, SAME_VELOCITY)
            && new.material == old.material;
        // Keeping the old numbers keeps rounding from shaking a body that lies still.
        old.piece = new.piece;
        if !same {
            *old = Plane { last: old.last, ..new };
        }
        Some(same)
    }
}
