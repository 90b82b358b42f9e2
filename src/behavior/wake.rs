//! What gives an agent cause to think.

use glam::{Vec2, Vec3, Vec3Swizzles};
use serde::{Deserialize, Serialize};

use super::agent::{ALERT_PERIOD, CLOCK_SLACK};
use super::profile::ProfileSettings;
use super::{Agent, Order};
use crate::ThreatId;
use crate::util::math2d::Bounds;

/// An agent minds threats at least this near, in meters: about as far as it flees.
const WATCH: f32 = 10.0;
/// It looks around again when it has moved this far, in meters.
const WATCH_SLACK: f32 = 2.0;
/// Or when the game has changed its velocity by this much, in m/s.
const SWERVE: f32 = 1.0;
/// One that stood still looks around seldom, so this much is enough for it, in m/s.
const STIR: f32 = 0.1;
/// A change wakes it at once if it could get there within this many seconds.
const SOON: f32 = 1.0;

/// What an agent set out to watch when it last thought.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(super) struct Watch {
    /// The ground on which changes concern it.
    pub ground: Bounds,
    /// Where it was, and its velocity.
    from: Vec3,
    velocity: Vec3,
}

impl Agent {
    /// Begins a thought: what is to wake it is settled anew.
    pub(super) fn set_watch(&mut self, tuning: &ProfileSettings) {
        self.wake = f64::INFINITY;
        let pace = if self.brain.task.order == Order::None {
            self.velocity.length()
        } else {
            tuning.body.speed
        };
        let look_ahead = tuning.dodge.look_ahead.max(tuning.flee_vehicle.look_ahead);
        let ground = Bounds::around(self.position.xz(), WATCH.max(pace * look_ahead));
        self.watch = Watch { ground, from: self.position, velocity: self.velocity };
    }

    /// Whether there is cause to think.
    #[inline(always)]
    pub fn is_due(&self, tuning: &ProfileSettings, now: f64) -> bool {
        // One that waits to plan knows that it has strayed.
        self.is_roused(now) || !self.gist.waits && self.is_off(self.gist.lane, tuning)
    }

    /// Whether it is idle and has no cause to think, as far as that shows without its profile.
    #[inline(always)]
    pub fn is_at_ease(&self, now: f64) -> bool {
        self.is_idle() && self.gist.lane.is_none() && !self.is_roused(now)
    }

    #[inline(always)]
    fn is_roused(&self, now: f64) -> bool {
        let swerve = || if self.watch.velocity == Vec3::ZERO { STIR } else { SWERVE };
        now + CLOCK_SLACK >= self.wake
            || self.position.distance_squared(self.watch.from) > WATCH_SLACK * WATCH_SLACK
            // The game has set it going, maybe toward a threat.
            || self.gist.view.has_threats()
                && self.advice.is_none()
                && self.velocity.distance_squared(self.watch.velocity) > swerve().powi(2)
    }

    pub fn wake_by(&mut self, time: f64) {
        self.wake = self.wake.min(time);
    }

    /// Makes it think in the next update, and doubt its plans.
    pub fn unsettle(&mut self) {
        // What it was searching for may no longer be wanted.
        if let Some(errand) = &mut self.brain.errand {
            errand.end_turn();
        }
        self.wake = f64::MIN;
        self.brain.task.stale = true;
        if let Some(evading) = &mut self.brain.evading {
            evading.stale = true;
        }
    }

    /// Where it is, and within how many meters all the ground that it watches lies.
    #[inline]
    pub fn range(&self) -> (Vec2, f32) {
        (self.position.xz(), self.watch.ground.max.x - self.watch.from.x + WATCH_SLACK)
    }

    #[inline]
    pub fn watches(&self, ground: Bounds) -> bool {
        self.watch.ground.overlaps(ground)
    }

    /// Takes note that a threat's windows have changed on ground that it watches.
    pub fn stamp_changed(&mut self, threat: ThreatId, ground: Bounds, now: f64) {
        let heeds = self.heeds(threat);
        let (heeded, near) = (heeds == Some(true), self.is_near(ground));
        if heeds.is_none() || heeded && near {
            self.wake_by(now);
        } else if near || heeded && self.velocity != Vec3::ZERO {
            self.wake_by(now + ALERT_PERIOD);
        }
    }

    /// Whether it could be on some ground in a moment.
    pub(super) fn is_near(&self, ground: Bounds) -> bool {
        ground.overlaps(Bounds::around(self.position.xz(), self.velocity.length() * SOON))
    }

    /// Takes note that the level has changed on some ground.
    pub fn level_changed(&mut self, ground: Bounds) {
        let mut from = self.position;
        let mut legs = self
            .trip()
            .ahead()
            .iter()
            .map(|to| (std::mem::replace(&mut from, to.position), to.position));
        let crosses = |(a, b): (Vec3, Vec3)| {
            Bounds::around(a.xz(), 1.0).union(Bounds::around(b.xz(), 1.0)).overlaps(ground)
        };
        if self.watches(ground) || self.brain.task.is_blocked() || legs.any(crosses) {
            self.unsettle();
        }
    }
}
