//! Follows a projectile.

use glam::{Vec3, Vec3Swizzles};

use super::Tick;
use crate::Motion;
use crate::danger::Hazard;
use crate::flat::Bounds;
use crate::predict::{Estimator, Explosion, Projectile, ProjectileForecast};

/// An observation that would move the blast by less than this changes nothing, in meters.
const TRIFLE: f32 = 0.1;
/// The same for the fuse, in seconds.
const TRIFLING_TIME: f32 = 0.02;
/// A forecast with a spread is made again this often, since the spread shrinks, in seconds.
const REFRESH: f32 = 0.25;
/// The stamp is renewed when the spread has changed by this share.
const SPREAD_CHANGE: f32 = 0.25;

pub(in crate::world) struct Flight {
    /// As it was when the forecast began.
    pub projectile: Projectile,
    pub forecast: ProjectileForecast,
    pub since: Option<f64>,
    estimator: Estimator,
    /// The blast that is on the map, and when it goes off.
    stamped: Option<(Explosion, f64)>,
}

impl Flight {
    pub fn new(projectile: Projectile) -> Self {
        Self {
            projectile,
            forecast: ProjectileForecast::default(),
            since: None,
            estimator: Estimator::projectile(),
            stamped: None,
        }
    }

    fn age(&self, now: f64) -> f32 {
        self.since.map_or(0.0, |since| (now - since) as f32)
    }

    pub fn position(&self, now: f64) -> Vec3 {
        self.forecast.state_at(self.age(now)).position
    }

    pub fn ground(&self) -> Bounds {
        let around = |point: Vec3| Bounds::around(point.xz(), 1.0);
        self.forecast.arc().map(around).fold(Bounds::default(), Bounds::union)
    }

    /// Returns whether the blast must be stamped again.
    pub fn update(&mut self, tick: &Tick, seen: Option<Motion>, stale: bool) -> bool {
        let age = self.age(tick.now);
        let mut state = self.forecast.state_at(age);
        if self.since.is_none() {
            (state.position, state.velocity, state.spin) =
                (self.projectile.position, self.projectile.velocity, self.projectile.spin);
            // A refused sample only leaves the estimate as it was.
            self.estimator.push(tick.now, state.position, None).ok();
        }
        let explosion = self.forecast.explosion();
        let left = explosion.map_or(f32::INFINITY, |explosion| explosion.time - age);
        let timed = self.projectile.fuse.seconds().is_some();
        let rearmed =
            seen.is_some_and(|seen| !timed || seen.fuse.is_some_and(|fuse| fuse > TRIFLING_TIME));
        if left < 0.0 && !rearmed {
            return false;
        }
        let mut renew = stale;
        if let Some(seen) = seen {
            let missed = seen.position.distance(state.position);
            let velocity = seen.velocity.unwrap_or_else(|| {
                self.estimator.push(tick.now, seen.position, None).ok();
                // Bare positions that agree with the forecast tell less than it does.
                if missed < TRIFLE { state.velocity } else { self.estimator.estimate().velocity }
            });
            let drift = missed + velocity.distance(state.velocity) * left.clamp(0.0, 1.0);
            let refused =
                timed && seen.fuse.is_some_and(|fuse| (fuse - left).abs() > TRIFLING_TIME);
            let settling =
                age >= REFRESH && explosion.is_some_and(|explosion| explosion.spread > TRIFLE);
            renew |= drift > TRIFLE || refused || settling || left < 0.0;
            (state.position, state.velocity, state.spin) =
                (seen.position, velocity, seen.spin.unwrap_or(state.spin));
        }
        if !renew {
            return false;
        }
        let bounces = self.forecast.bounces().iter().filter(|bounce| bounce.time < age).count();
        let projectile = &mut self.projectile;
        projectile.age(age, bounces as u32);
        (projectile.position, projectile.velocity, projectile.spin) =
            (state.position, state.velocity, state.spin);
        if let Some(fuse) = seen.and_then(|seen| seen.fuse) {
            projectile.set_remaining(fuse);
        }
        self.since = Some(tick.now);
        if projectile.forecast_into(tick.terrain.collision(), &mut self.forecast).is_err() {
            // It has flown out of the world.
            self.forecast = ProjectileForecast::default();
        }
        let new = self
            .forecast
            .explosion()
            .map(|explosion| (explosion, tick.now + f64::from(explosion.time)));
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
        self.forecast.shift(by);
        self.estimator.shift(by);
        self.stamped.iter_mut().for_each(|(explosion, _)| explosion.position += by);
    }
}
