//! Takes what the game says of an agent's body into the agent.

use glam::{Quat, Vec3, Vec3Swizzles};
use serde::{Deserialize, Serialize};

use super::Motion;
use crate::behavior::Agent;
use crate::plan::STANDING;
use crate::util::math2d;

/// An agent whose position implies more than this has been teleported, in m/s.
const TELEPORT: f32 = 100.0;
/// An agent or a player that has not been observed for this many seconds has stopped.
pub(super) const AT_REST: f64 = 0.75;

/// As much of a [`Motion`] as concerns an agent.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(super) struct Report {
    pub position: Vec3,
    velocity: Option<Vec3>,
    /// Not a `Quat`, whose alignment would pad every agent.
    rotation: Option<[f32; 4]>,
}

impl From<Motion> for Report {
    #[inline]
    fn from(Motion { position, velocity, rotation, .. }: Motion) -> Self {
        Self { position, velocity, rotation: rotation.map(Into::into) }
    }
}

impl From<Report> for Motion {
    #[inline]
    fn from(Report { position, velocity, rotation }: Report) -> Self {
        Self { velocity, rotation: rotation.map(Quat::from_array), ..Self::at(position) }
    }
}

/// An agent, and what the game last said of its body.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Member {
    pub agent: Agent,
    /// When it was last observed.
    observed_at: Option<f64>,
    /// The rotation that its heading was taken from.
    rotation: Option<[f32; 4]>,
}

impl Member {
    pub fn new(agent: Agent) -> Self {
        Self { agent, observed_at: None, rotation: None }
    }

    #[inline]
    pub fn take_in(&mut self, report: &mut Option<Report>, now: f64) {
        self.agent.claimed = self.agent.position;
        let Some(seen) = report else {
            if self.agent.velocity != Vec3::ZERO
                && self.observed_at.is_some_and(|then| now - then > AT_REST)
            {
                self.agent.velocity = Vec3::ZERO;
                self.agent.wake_by(now);
            }
            return;
        };
        let (agent, then) = (&mut self.agent, self.observed_at.replace(now));
        let implied = || {
            let elapsed = then.map(|then| (now - then) as f32).filter(|&elapsed| elapsed > 0.0)?;
            let velocity = (seen.position - agent.position) / elapsed;
            Some(if velocity.length() > TELEPORT { Vec3::ZERO } else { velocity })
        };
        (agent.position, agent.velocity) =
            (seen.position, seen.velocity.or_else(implied).unwrap_or(agent.velocity));
        agent.heading_observed = seen.rotation.is_some();
        if seen.rotation.is_some() {
            // Most bodies do not turn on most frames, and an arc tangent costs as much as the rest.
            if std::mem::replace(&mut self.rotation, seen.rotation) != seen.rotation {
                agent.heading = Motion::from(*seen).heading(Vec3::Z).unwrap_or(agent.heading);
            }
        } else {
            self.rotation = None;
            if agent.advice.is_none() && agent.velocity.xz().length_squared() >= STANDING * STANDING
            {
                agent.heading = math2d::heading(agent.velocity.xz());
            }
        }
        *report = None;
    }
}
