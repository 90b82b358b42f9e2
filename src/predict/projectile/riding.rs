//! Forecasts a projectile among the things that move: it rides on one, bounces off some, or meets
//! none.

use arrayvec::ArrayVec;
use glam::{Vec3, Vec3Swizzles};

use super::forecast::{Footing, Key};
use super::laws::Laws;
use super::movers::{Mover, MoverView, TOUCHING};
use super::trace::Launch;
use super::{Fuse, Physics, Projectile, ProjectileForecast, ProjectileState, spread, trace};
use crate::Result;
use crate::level::Collision;
use crate::predict::Character;
use crate::util::math2d::Bounds;
use crate::util::work::{self, Meter};

/// Most movers that one forecast allows for.
const MAX_MOVERS: usize = 4;
/// A body rides on what it touches and moves with: to within this many m/s, and this share of the
/// speed.
const SLIP: f32 = 0.5;
const SLIP_SHARE: f32 = 0.1;
/// Slower than this, in m/s, a thing carries only what sticks to it.
const UNDER_WAY: f32 = 1.0;
/// A player's limbs reach this far past its radius, and from and to these heights, in meters.
const LIMBS: f32 = 0.3;
const BODY_HEIGHTS: std::ops::Range<f32> = 0.2..2.2;

/// All that moves around a projectile.
#[derive(Clone, Copy)]
pub(crate) struct Moving<'a> {
    pub movers: &'a [Mover],
    /// The players, which a projectile may be stuck to or held by.
    pub carriers: &'a [Character],
    /// The clock's time at which the carriers are as they are.
    pub now: f64,
}

impl Projectile {
    /// Like [`Self::forecast_into`], for one that is as it is at `time` and moves by `physics`.
    pub(crate) fn forecast_among(
        &self,
        physics: &Physics,
        level: &dyn Collision,
        (moving, time): (Moving, f64),
        meter: &Meter,
        out: &mut ProjectileForecast,
    ) -> Result<()> {
        self.check()?;
        meter.add(work::GLANCE * (moving.movers.len() + moving.carriers.len()) as u64);
        let launch = self.launch(physics);
        let laws = Laws::new(physics, 0.0);
        let radius = laws.hull.outer;
        if self.fuse.seconds().is_some() && self.ride(radius, level, (moving, time), meter, out) {
            spread::fill(physics, &laws, level, out);
            return Ok(());
        }
        // Most meet nothing that moves, so each mover is allowed for only once it is in the way.
        let mut met = ArrayVec::<MoverView, MAX_MOVERS>::new();
        loop {
            meter.add(trace::run(&launch, level, &met, out));
            let ground = out.ground().widened(radius);
            let near = moving.movers.iter().filter(|it| it.ground.overlaps(ground));
            let others = near.map(|it| it.at(time)).filter(|it| !met.iter().any(|old| old.is(it)));
            // What it starts inside is what launched it, or stands over it.
            let outside = others.filter(|it| it.distance(it.local(self.position, 0.0)) > 0.0);
            let meetings = outside.filter_map(|it| Some((it.meeting(out, radius, meter)?, it)));
            let first = meetings.min_by(|a, b| a.0.total_cmp(&b.0));
            if first.is_none_or(|(_, mover)| met.try_push(mover).is_err()) {
                out.meets_mover = !met.is_empty();
                return Ok(());
            }
        }
    }

    /// If it rides on something, fills `out` with that thing's way.
    fn ride(
        &self,
        radius: f32,
        level: &dyn Collision,
        (moving, time): (Moving, f64),
        meter: &Meter,
        out: &mut ProjectileForecast,
    ) -> bool {
        let Launch { state, seconds, .. } = self.launch(&self.physics);
        let keeps_up = |velocity: Vec3| {
            velocity.distance(state.velocity) < SLIP + SLIP_SHARE * velocity.length()
                && (velocity.length() > UNDER_WAY || matches!(self.fuse, Fuse::Sticky(_)))
        };
        let near = moving.movers.iter().filter(|it| {
            it.ground.overlaps(Bounds::around(state.position.xz(), radius + TOUCHING))
        });
        let mover = near.map(|it| it.at(time)).find(|mover| {
            let local = mover.local(state.position, 0.0);
            mover.distance(local) < radius + TOUCHING && keeps_up(mover.velocity(local, 0.0))
        });
        let age = (moving.now - time) as f32;
        let offset = |it: &Character| state.position + state.velocity * age - it.position;
        let touches_level = || {
            let mut ways = Vec3::AXES.into_iter().flat_map(|axis| [axis, -axis]);
            ways.any(|way| !level.sight(state.position, state.position + way * (radius + TOUCHING)))
        };
        let carrier = moving.carriers.iter().find(|it| {
            offset(it).xz().length() < it.radius + LIMBS + radius
                && BODY_HEIGHTS.contains(&offset(it).y)
                && keeps_up(it.velocity)
                && (it.velocity.length() > UNDER_WAY || !touches_level())
        });
        if mover.is_none() && carrier.is_none() {
            return false;
        }
        out.clear();
        out.meets_mover = true;
        let key = Key { time: 0.0, state, smooth: false, footing: Footing::Carried, spread: 0.0 };
        out.keys.push(key);
        if let Some(mover) = mover {
            mover.carry(out, seconds);
        } else if let Some(carrier) = carrier {
            carrier.follow(level, (seconds - age).max(0.0), |point, velocity| {
                let position = point.position + offset(carrier);
                let state = ProjectileState { position, velocity, spin: Vec3::ZERO, ..state };
                out.keys.push(Key { time: age + point.time, state, spread: point.spread, ..key });
            });
        }
        out.end_at(seconds);
        meter.add(work::POSE * out.keys.len() as u64);
        true
    }
}
