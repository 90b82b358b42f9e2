//! Vehicles and props, as things that a projectile bounces off or rides on.

use educe::Educe;
use glam::{Vec3, Vec3A, Vec3Swizzles};
use parry3d::math::Pose;
use serde::{Deserialize, Serialize};

use super::ProjectileForecast;
use super::forecast::{Footing, Key};
use crate::level::{Hit, sweep_box};
use crate::predict::{ProjectileState, VehicleBox, VehicleForecast, VehiclePose};
use crate::util::math2d::Bounds;
use crate::util::portable;
use crate::util::work::{self, Meter};

/// A mover is taken to go straight for up to this many seconds.
const STRAIGHT: f32 = 0.25;
/// A body may ride on what is within this many meters of its surface.
pub(super) const TOUCHING: f32 = 0.15;
/// The seconds over which the velocity of a point on it is measured.
const MOMENT: f32 = 0.02;

/// A body of boxes, and where it will be.
#[derive(Educe, Default, Serialize, Deserialize)]
#[educe(Clone)]
pub(crate) struct Mover {
    forecast: VehicleForecast,
    /// The clock's time that the forecast counts from.
    since: f64,
    /// All the ground that it passes over. Empty if there is no such body.
    pub ground: Bounds,
}

/// A mover on the clock of a projectile's forecast.
#[derive(Clone, Copy)]
pub(super) struct MoverView<'a> {
    forecast: &'a VehicleForecast,
    /// The age of the mover's forecast at the start of the projectile's.
    age: f32,
}

impl Mover {
    /// For a projectile whose forecast starts at `time`.
    pub(super) fn at(&self, time: f64) -> MoverView<'_> {
        MoverView { forecast: &self.forecast, age: (time - self.since) as f32 }
    }

    /// Becomes some boxes that follow `poses` from the time `since`. With no poses it is nothing.
    pub fn set(&mut self, poses: &[VehiclePose], boxes: &[VehicleBox], since: f64) {
        self.forecast.set(poses, boxes);
        self.since = since;
        self.measure();
    }

    pub fn reserve(&mut self, poses: usize, boxes: usize) {
        self.forecast.reserve(poses, boxes);
    }

    pub fn shift(&mut self, by: Vec3) {
        self.forecast.shift(by);
        self.measure();
    }

    fn measure(&mut self) {
        let reach = VehicleBox::reach(self.forecast.boxes());
        let around = self.forecast.poses().iter().map(|it| Bounds::around(it.position.xz(), reach));
        self.ground = around.fold(Bounds::default(), Bounds::union);
    }

    /// Whether a ball would run into it or ride on it, on a forecast that starts at `time`.
    pub fn meets(
        &self,
        forecast: &ProjectileForecast,
        time: f64,
        radius: f32,
        meter: &Meter,
    ) -> bool {
        let view = self.at(time);
        let rides = |start: Vec3| view.distance(view.local(start, 0.0)) < radius + TOUCHING;
        forecast.arc().next().is_some_and(rides) || view.meeting(forecast, radius, meter).is_some()
    }
}

impl MoverView<'_> {
    pub fn is(&self, other: &Self) -> bool {
        std::ptr::eq(self.forecast, other.forecast)
    }

    fn pose(&self, time: f32) -> Pose {
        let pose = self.forecast.pose_at(self.age + time);
        Pose::from_parts(pose.position, pose.rotation())
    }

    /// A place of the world in its own frame.
    pub fn local(&self, place: Vec3, time: f32) -> Vec3 {
        portable::to_local(&self.pose(time), place)
    }

    /// The velocity of a point that is fixed to it.
    pub fn velocity(&self, local: Vec3, time: f32) -> Vec3 {
        let (linear, turn_rate) = self.forecast.rates_at(self.age + time + MOMENT / 2.0);
        linear + (Vec3::Y * turn_rate).cross(portable::rotate(self.pose(time).rotation, local))
    }

    /// The meters from a point of its frame to its nearest box; 0 inside one.
    pub fn distance(&self, local: Vec3) -> f32 {
        let outside = |part: &VehicleBox| (local - part.center).abs() - part.half_size;
        let distances = self.forecast.boxes().iter().map(|it| outside(it).max(Vec3::ZERO).length());
        distances.fold(f32::INFINITY, f32::min)
    }

    /// Sweeps a ball that goes `by` meters in the `seconds` from `time`. Also returns the velocity of
    /// the point that it hits.
    pub(super) fn sweep(
        &self,
        [from, by]: [Vec3A; 2],
        radius: f32,
        [time, seconds]: [f32; 2],
    ) -> Option<(Hit, Vec3A)> {
        let parts = (seconds / STRAIGHT).ceil().max(1.0);
        let local = |share: f32| self.local((from + by * share).into(), time + seconds * share);
        (0..parts as u32).find_map(|part| {
            let [start, end] = [part, part + 1].map(|it| local(it as f32 / parts));
            let hits = self.forecast.boxes().iter().filter_map(|it| {
                sweep_box(start - it.center, end - it.center, radius, it.half_size)
            });
            let hit = hits.min_by(|a, b| a.fraction.total_cmp(&b.fraction))?;
            let fraction = (part as f32 + hit.fraction) / parts;
            let then = time + seconds * fraction;
            let velocity = self.velocity(start.lerp(end, hit.fraction), then);
            Some((
                Hit::new(fraction, portable::rotate(self.pose(then).rotation, hit.normal)),
                velocity.into(),
            ))
        })
    }

    /// About when a ball that follows a forecast would run into it.
    pub fn meeting(
        &self,
        forecast: &ProjectileForecast,
        radius: f32,
        meter: &Meter,
    ) -> Option<f32> {
        let reach = VehicleBox::reach(self.forecast.boxes()) + radius;
        let meets = |[a, b]: &&[Key; 2]| {
            let [from, to] = [a, b].map(|key| key.state.position);
            let place = |time: f32| self.forecast.pose_at(self.age + time).position.xz();
            let passed = Bounds::between(place(a.time), place(b.time)).widened(reach);
            meter.add(work::SPAN);
            // Over a long time its way may bend out of those bounds.
            (b.time - a.time > STRAIGHT || passed.overlaps(Bounds::between(from.xz(), to.xz())))
                && {
                    meter.add(work::RAY * (1.0 + (b.time - a.time) / STRAIGHT) as u64);
                    self.sweep(
                        [from, to - from].map(Vec3A::from),
                        radius,
                        [a.time, b.time - a.time],
                    )
                    .is_some()
                }
        };
        forecast.keys.array_windows().find(meets).map(|[a, _]| a.time)
    }

    /// Adds the keys of a body that stays fixed to it, from the forecast's last key until `end`.
    pub(super) fn carry(&self, forecast: &mut ProjectileForecast, end: f32) {
        let Some(&Key { time: start, state, .. }) = forecast.keys.last() else { return };
        let local = self.local(state.position, start);
        let turned = portable::product(self.pose(start).rotation.conjugate(), state.rotation);
        let times = self.forecast.poses().iter().map(|pose| pose.time - self.age);
        let between = times.filter(|&time| time > start && time < end);
        forecast.keys.extend([start].into_iter().chain(between).chain([end.max(start)]).map(
            |time| {
                let pose = self.pose(time);
                let state = ProjectileState {
                    position: portable::to_world(&pose, local),
                    velocity: self.velocity(local, time),
                    spin: Vec3::ZERO,
                    rotation: portable::product(pose.rotation, turned),
                };
                let VehiclePose { spread_across, spread_along, .. } =
                    self.forecast.pose_at(self.age + time);
                let spread = spread_across.max(spread_along);
                Key { time, state, smooth: false, footing: Footing::Carried, spread }
            },
        ));
    }
}
