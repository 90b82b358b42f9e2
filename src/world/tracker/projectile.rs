//! Follows a projectile.

use glam::{Vec3, Vec3Swizzles};
use serde::{Deserialize, Serialize};

use super::Tick;
use crate::Motion;
use crate::danger::Hazard;
use crate::predict::{Estimator, Explosion, Projectile, ProjectileForecast, ProjectileState};
use crate::util::math2d::Bounds;
use crate::util::work;

/// An observation that would move the blast by less than this changes nothing, in meters.
const TRIFLE: f32 = 0.1;
/// The same for the fuse, in seconds.
const TRIFLING_TIME: f32 = 0.02;
/// An engine's rolling ball moves into the ground or off it by up to this many seconds of gravity.
/// That is a hop of a few millimeters, which does not move its blast.
const JITTER: f32 = 1.0 / 30.0;
/// A forecast with a spread is made again this often, since the spread shrinks, in seconds.
const REFRESH: f32 = 0.25;
/// The stamp is renewed when the spread has changed by this share.
const SPREAD_CHANGE: f32 = 0.25;
/// Stamps mostly reach no further than this beyond a blast, in meters.
const USUAL_MARGIN: f32 = 4.5;

/// The state that the next forecast starts from.
#[derive(Clone, Copy, Serialize, Deserialize)]
struct Outset {
    time: f64,
    state: ProjectileState,
    fuse: Option<f32>,
}

#[derive(Clone, Serialize, Deserialize)]
pub(in crate::world) struct Flight {
    /// As it was when the forecast began.
    pub projectile: Projectile,
    pub forecast: ProjectileForecast,
    pub since: Option<f64>,
    next: Option<Outset>,
    estimator: Box<Estimator>,
    /// Where its forecast has it in this update.
    pub position: Vec3,
    /// The blast that is on the map, and when it goes off.
    stamped: Option<(Explosion, f64)>,
}

impl Flight {
    pub fn new(projectile: Projectile) -> Self {
        Self {
            position: projectile.position,
            projectile,
            forecast: ProjectileForecast::default(),
            since: None,
            next: None,
            estimator: Box::new(Estimator::projectile()),
            stamped: None,
        }
    }

    fn age(&self, now: f64) -> f32 {
        self.since.map_or(0.0, |since| (now - since) as f32)
    }

    pub fn ground(&self) -> Bounds {
        let around = |point: Vec3| Bounds::around(point.xz(), 1.0);
        self.forecast.arc().map(around).fold(Bounds::default(), Bounds::union)
    }

    /// Makes room for its forecasts, and returns about how many square meters its stamps cover.
    pub fn reserve(&mut self) -> f32 {
        self.forecast.reserve();
        std::f32::consts::PI * (self.projectile.blast.radius + USUAL_MARGIN).powi(2)
    }

    pub fn work(&self) -> u64 {
        work::KEY * self.forecast.arc().len().max(1) as u64
    }

    /// Returns the seconds until it goes off, if it must be forecast again.
    pub fn observe(&mut self, now: f64, seen: Option<Motion>, stale: bool) -> Option<f32> {
        let age = self.age(now);
        let mut state = self.forecast.state_at(age);
        if self.since.is_some() {
            self.position = state.position;
        } else {
            let Projectile { position, velocity, spin, .. } = self.projectile;
            state =
                self.next.map_or(ProjectileState { position, velocity, spin }, |next| next.state);
            if self.next.is_none() {
                // A refused sample only leaves the estimate as it was.
                self.estimator.push(now, position, None).ok();
                self.next = Some(Outset { time: now, state, fuse: None });
            }
        }
        let explosion = self.forecast.explosion();
        let left = explosion.map_or(f32::INFINITY, |explosion| explosion.time - age);
        let timed = self.projectile.fuse.seconds().is_some();
        let rearmed =
            seen.is_some_and(|seen| !timed || seen.fuse.is_some_and(|fuse| fuse > TRIFLING_TIME));
        if left < 0.0 && !rearmed {
            return None;
        }
        let mut renew = stale || self.next.is_some();
        if let Some(seen) = seen {
            let missed = seen.position.distance(state.position);
            let velocity = seen.velocity.unwrap_or_else(|| {
                self.estimator.push(now, seen.position, None).ok();
                // Bare positions that agree with the forecast tell less than it does.
                if missed < TRIFLE { state.velocity } else { self.estimator.estimate().velocity }
            });
            let mut error = velocity - state.velocity;
            if self.forecast.is_grounded_at(age) {
                let (down, gravity) = self.projectile.physics.gravity.normalize_and_length();
                error -= down * error.dot(down).clamp(-gravity * JITTER, gravity * JITTER);
            }
            let drift = missed + error.length() * left.clamp(0.0, 1.0);
            let refused =
                timed && seen.fuse.is_some_and(|fuse| (fuse - left).abs() > TRIFLING_TIME);
            let spread = explosion.map_or(0.0, |explosion| explosion.spread);
            let settling = age >= REFRESH && spread > TRIFLE / SPREAD_CHANGE;
            // An error well within the spread is already on the map.
            renew |= drift > TRIFLE.max(spread * SPREAD_CHANGE / 2.0)
                || refused
                || settling
                || left < 0.0;
            (state.position, state.velocity, state.spin) =
                (seen.position, velocity, seen.spin.unwrap_or(state.spin));
        }
        if renew && (seen.is_some() || self.next.is_none()) {
            // A fuse that was told while it waited burns on.
            let burning = self.next.and_then(|next| {
                let first = self.projectile.fuse.seconds().filter(|_| self.since.is_none());
                Some((next.fuse.or(first)? - (now - next.time) as f32).max(0.0))
            });
            self.next = Some(Outset {
                time: now,
                state,
                fuse: seen.and_then(|seen| seen.fuse).or(burning),
            });
        }
        renew.then(|| {
            explosion.map_or(self.projectile.fuse.seconds().unwrap_or(0.0), |_| left.max(0.0))
        })
    }

    /// Makes the forecast that [`Self::observe`] asked for, and returns whether the blast must be
    /// stamped again.
    pub fn forecast(&mut self, tick: &Tick, stale: bool) -> bool {
        let Some(Outset { time, state, fuse }) = self.next.take() else { return false };
        let age = self.age(time);
        let bounces = self.forecast.bounces().iter().filter(|bounce| bounce.time < age).count();
        let projectile = &mut self.projectile;
        projectile.age(age, bounces as u32);
        (projectile.position, projectile.velocity, projectile.spin) =
            (state.position, state.velocity, state.spin);
        if let Some(fuse) = fuse {
            projectile.set_remaining(fuse);
        }
        self.since = Some(time);
        if projectile.forecast_into(tick.terrain.collision(), &mut self.forecast).is_err() {
            // It has flown out of the world.
            self.forecast = ProjectileForecast::default();
        }
        self.position = self.forecast.state_at(self.age(tick.now)).position;
        let new = self
            .forecast
            .explosion()
            .map(|explosion| (explosion, time + f64::from(explosion.time)));
        let alike = |((old, old_time), (new, new_time)): ((Explosion, f64), (Explosion, f64))| {
            old.position.distance(new.position) < TRIFLE.max(new.spread * SPREAD_CHANGE / 2.0)
                && (old.spread - new.spread).abs() < TRIFLE.max(old.spread * SPREAD_CHANGE)
                && (old_time - new_time).abs() < f64::from(TRIFLING_TIME) / 2.0
        };
        let restamp =
            stale || !self.stamped.zip(new).map_or(self.stamped.is_none() && new.is_none(), alike);
        if restamp {
            self.stamped = new;
        }
        restamp
    }

    pub fn hazard(&self) -> Hazard {
        let blast =
            |it: Explosion| Hazard::blast(it.position, it.time, self.projectile.blast, it.spread);
        self.forecast.explosion().map(blast).unwrap_or_default()
    }

    pub fn shift(&mut self, by: Vec3) {
        self.projectile.position += by;
        self.position += by;
        self.next.iter_mut().for_each(|next| next.state.position += by);
        self.forecast.shift(by);
        self.estimator.shift(by);
        self.stamped.iter_mut().for_each(|(explosion, _)| explosion.position += by);
    }
}
