//! Shots in flight and guns, judged from exact geometry.

use rapier3d::parry::query::{Ray, RayCast};
use rapier3d::parry::shape::Capsule;
use sidestep::glam::{Vec2, Vec3, Vec3Swizzles};

use super::body::{Body, Stance};
use super::constants::{DT, tick_at};
use super::solids::Solids;
use super::vehicle::Car;

/// A shot is gone once it has flown this far beyond the level, in meters.
const BEYOND: f32 = 100.0;

/// A ball that flies straight.
#[derive(Clone, Copy, Debug)]
pub struct LiveShot {
    /// Its center, in meters.
    pub position: Vec3,
    /// In m/s.
    pub velocity: Vec3,
    /// In meters.
    pub radius: f32,
    /// What the body that it meets takes.
    pub damage: f32,
    /// The index of the agent that fired it, whom it spares.
    pub owner: Option<usize>,
    /// Whether this is its last tick.
    pub is_spent: bool,
}

impl LiveShot {
    /// Seconds until it has left the level far behind.
    pub fn lifetime(&self, solids: &Solids) -> f32 {
        let bounds = solids.bounds();
        let ends = [bounds.mins - BEYOND, bounds.maxs + BEYOND]
            .map(|it| (it - self.position) / self.velocity);
        ends[0]
            .max(ends[1])
            .to_array()
            .into_iter()
            .filter(|it| it.is_finite())
            .fold(f32::MAX, f32::min)
    }

    /// The share of the coming tick after which the level or a standing vehicle stops it.
    pub fn stopped(&self, solids: &Solids, cars: &[Option<Car>]) -> Option<f32> {
        let step = self.velocity * DT;
        let by_cars =
            cars.iter().flatten().filter_map(|car| car.stops(self.position, step, self.radius));
        let is_gone = self.lifetime(solids) <= DT;
        by_cars
            .chain(solids.sweep(self.position, step, self.radius))
            .chain(is_gone.then_some(1.0))
            .reduce(f32::min)
    }
}

impl Body {
    /// Whether its chest or its head is in sight of a point.
    pub fn is_seen(
        &self,
        stance: Stance,
        from: Vec3,
        solids: &Solids,
        cars: &[Option<Car>],
    ) -> bool {
        [self.chest(stance), self.head(stance)]
            .into_iter()
            .any(|part| is_in_sight(from, part, solids, cars))
    }

    /// The share of its `step` after which a ball touches this body, which meanwhile comes from
    /// `before` to where it is.
    pub fn struck(
        &self,
        before: Vec3,
        stance: Stance,
        (from, step): (Vec3, Vec3),
        radius: f32,
    ) -> Option<f32> {
        let (from, step) = (from - before, step - (self.position - before));
        let reach = self.build.radius + radius;
        let share =
            (-from.xz().dot(step.xz()) / step.xz().length_squared().max(1e-12)).clamp(0.0, 1.0);
        if (from + step * share).xz().length_squared() > reach * reach {
            return None;
        }
        let height = self.height(stance);
        let cap = self.build.radius.min(height / 2.0);
        let capsule = Capsule::new(Vec3::Y * cap, Vec3::Y * (height - cap), reach);
        capsule.cast_local_ray(&Ray::new(from, step + Vec3::splat(1e-7)), 1.0, true)
    }
}

/// A gun, from its first tick to its last. Angles are in radians.
#[derive(Clone, Copy, Debug)]
pub struct LiveGun {
    /// In meters.
    pub muzzle: Vec3,
    /// On its first tick.
    pub first_heading: f32,
    /// Its whole width.
    pub cone: f32,
    /// Over the ground, in meters.
    pub range: f32,
    /// What it deals while it fires.
    pub damage_per_second: f32,
    /// On its first tick, in rad/s.
    pub turn_rate: f32,
    /// The arc around its first heading within which it turns back and forth.
    pub sweep: Option<f32>,
    /// The ticks of each burst, and of the pause after it.
    pub bursts: Option<(u32, u32)>,
    /// The index of the agent that fires it, whom it spares.
    pub owner: Option<usize>,
    /// Ticks since its first.
    pub age: u32,
    /// How many ticks it has in all.
    pub ticks: u32,
}

impl LiveGun {
    /// The ticks of bursts and pauses of so many seconds.
    pub fn rhythm(burst: f32, pause: f32) -> (u32, u32) {
        (tick_at(burst).max(1), tick_at(pause))
    }

    /// Where it points now.
    pub fn heading(&self) -> f32 {
        let turned = self.turn_rate * self.age as f32 * DT;
        let back_and_forth =
            |arc: f32| ((turned - arc / 2.0).rem_euclid(2.0 * arc) - arc).abs() - arc / 2.0;
        self.first_heading + self.sweep.map_or(turned, back_and_forth)
    }

    /// Whether it fires on this tick.
    pub fn fires(&self) -> bool {
        self.age < self.ticks
            && self.bursts.is_none_or(|(burst, pause)| self.age % (burst + pause) < burst)
    }

    /// Whether it fires, and a place is in its cone as seen from above.
    pub fn covers(&self, place: Vec3) -> bool {
        let offset = (place - self.muzzle).xz();
        let aim = || Vec2::from(self.heading().sin_cos());
        self.fires()
            && offset.length() <= self.range
            && aim().perp_dot(offset).abs().atan2(aim().dot(offset)) <= self.cone / 2.0
    }

    /// Whether it hurts a body on this tick.
    pub fn hurts(
        &self,
        body: &Body,
        stance: Stance,
        solids: &Solids,
        cars: &[Option<Car>],
    ) -> bool {
        self.covers(body.position) && body.is_seen(stance, self.muzzle, solids, cars)
    }
}

/// Whether neither the level nor a standing vehicle lies between two points.
pub fn is_in_sight(from: Vec3, to: Vec3, solids: &Solids, cars: &[Option<Car>]) -> bool {
    solids.is_clear(from, to) && !cars.iter().flatten().any(|car| car.shields(from, to))
}
