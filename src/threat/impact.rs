//! Finds the first body in the way of a projectile that goes off on impact.

use glam::{Vec3, Vec3Swizzles};
use serde::{Deserialize, Serialize};

use crate::AgentId;
use crate::danger::{Hazard, Leg, Subject};

/// Bodies are looked for this often, in seconds.
const PERIOD: f64 = 0.1;
/// A body is taken to keep its velocity for this many seconds, and then to stand.
const KEEPS_ON: f32 = 1.0;
/// An impact that moves by less than this many meters changes nothing.
const TOLERANCE: f32 = 0.3;

/// An agent's body, or a player's.
pub(crate) struct BodyInTheWay {
    pub agent: Option<AgentId>,
    pub position: Vec3,
    pub velocity: Vec3,
    pub size: Subject,
}

/// Where and when a projectile goes off on a body.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) struct Impact {
    pub agent: Option<AgentId>,
    pub position: Vec3,
    pub time: f64,
}

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(super) struct ImpactWatch {
    pub first: Option<Impact>,
    due: f64,
}

impl ImpactWatch {
    pub fn is_due(&self, now: f64) -> bool {
        now >= self.due
    }

    /// Looks along a flight whose times count from `start`, and returns whether the impact has changed.
    pub fn look(
        &mut self,
        (flight, start): (&Hazard, f64),
        now: f64,
        bodies: impl Iterator<Item = BodyInTheWay>,
    ) -> bool {
        self.due = now + PERIOD;
        let age = (now - start) as f32;
        let impacts = bodies.filter_map(|BodyInTheWay { agent, position, velocity, size }| {
            let to = position + velocity.with_y(0.0) * KEEPS_ON;
            let walk = Leg { from: position, to, start: age, end: age + KEEPS_ON };
            let stay = Leg::still(to, walk.end, f32::INFINITY);
            let (time, at) = flight.touch(&walk, &size).or_else(|| flight.touch(&stay, &size))?;
            // What it is still inside has fired it.
            let muzzle = flight.source(age)?;
            let has_fired =
                muzzle.xz().distance(position.xz()) < size.radius + TOLERANCE && time <= age;
            (!has_fired).then_some(Impact { agent, position: at, time: start + f64::from(time) })
        });
        let new = impacts.min_by(|a, b| a.time.total_cmp(&b.time));
        let is_same = match (self.first, new) {
            (Some(old), Some(new)) => {
                old.agent == new.agent && old.position.distance(new.position) < TOLERANCE
            }
            (old, new) => old.is_none() && new.is_none(),
        };
        self.first = if is_same { self.first } else { new };
        !is_same
    }
}
