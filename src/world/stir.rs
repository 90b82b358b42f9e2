//! News that reaches the agents near it.

use glam::{Vec2, Vec3, Vec3Swizzles};
use serde::{Deserialize, Serialize};

use crate::ThreatId;
use crate::bands::Bands;
use crate::behavior::{Agent, Shout};
use crate::flat::Bounds;

/// Most agents mind nothing that is further off than this, in meters.
const USUAL_WATCH: f32 = 32.0;

/// Something that the agents near it must hear of.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) enum Stir {
    /// A threat's windows have changed on some ground.
    Stamp(ThreatId, Bounds),
    Shout(Shout),
}

/// Visits the stirs that may concern an agent, given its [`Agent::range`]. `stirred` holds their ground.
#[inline]
pub(super) fn visit_near(
    stirs: &[Stir],
    stirred: &Bands,
    (place, meters): (Vec2, f32),
    mut each: impl FnMut(&Stir),
) {
    if meters <= USUAL_WATCH {
        stirred.visit_point(place, |index| each(&stirs[index]));
    } else {
        stirs.iter().for_each(each);
    }
}

impl Stir {
    /// Where the agents are that it may concern, but for those that watch unusually far.
    pub fn ground(&self) -> Bounds {
        match self {
            Self::Stamp(_, ground) => ground.widened(USUAL_WATCH),
            Self::Shout(shout) => Bounds::around(shout.position.xz(), shout.range),
        }
    }

    #[inline]
    pub fn concerns(&self, agent: &Agent) -> bool {
        match self {
            Self::Stamp(_, ground) => agent.watches(*ground),
            Self::Shout(shout) => {
                agent.team == shout.team && agent.position.distance(shout.position) <= shout.range
            }
        }
    }

    pub fn reach(&self, agent: &mut Agent, now: f64) {
        match self {
            _ if !self.concerns(agent) => {}
            Self::Stamp(threat, ground) => agent.stamp_changed(*threat, *ground, now),
            Self::Shout(shout) => agent.notice(shout.threat, now),
        }
    }

    pub fn shift(&mut self, by: Vec3) {
        match self {
            Self::Stamp(_, ground) => {
                *ground = Bounds { min: ground.min + by.xz(), max: ground.max + by.xz() }
            }
            Self::Shout(shout) => shout.position += by,
        }
    }
}
