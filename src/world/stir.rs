//! News that reaches the agents near it.

use glam::{Vec3, Vec3Swizzles};
use serde::{Deserialize, Serialize};

use crate::ThreatId;
use crate::behavior::{Agent, Shout};
use crate::util::broadphase::Broadphase;
use crate::util::math2d::Bounds;

/// Most agents mind nothing that is further off than this, in meters.
const USUAL_WATCH: f32 = 32.0;

/// Something that the agents near it must hear of.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) enum Stir {
    /// A threat's windows have changed on some ground.
    Stamp(ThreatId, Bounds),
    Shout(Shout),
}

/// What agents have yet to hear of.
pub(super) struct News {
    pub stirs: Vec<Stir>,
    /// Each stir's ground, once they are spread.
    bands: Broadphase,
}

impl News {
    pub fn new() -> Self {
        Self { stirs: Vec::new(), bands: Broadphase::new(16.0) }
    }

    pub fn reserve(&mut self, more: usize) {
        self.stirs.reserve(more);
        self.bands.reserve(self.stirs.capacity());
    }

    /// Readies the stirs for agents to hear.
    pub fn spread(&mut self) {
        self.bands.clear();
        self.stirs
            .iter()
            .enumerate()
            .for_each(|(index, stir)| self.bands.insert(index, stir.ground()));
    }

    #[inline(always)]
    pub fn tell(&self, agent: &mut Agent, now: f64) {
        if self.stirs.is_empty() {
            return;
        }
        let (place, meters) = agent.range();
        if meters <= USUAL_WATCH {
            self.bands.visit_point(place, |index| self.stirs[index].tell(agent, now));
        } else {
            self.stirs.iter().for_each(|stir| stir.tell(agent, now));
        }
    }
}

impl Stir {
    /// Where the agents are that it may concern, but for those that watch unusually far.
    fn ground(&self) -> Bounds {
        match self {
            Self::Stamp(_, ground) => ground.widened(USUAL_WATCH),
            Self::Shout(shout) => Bounds::around(shout.position.xz(), shout.range),
        }
    }

    #[inline]
    fn tell(&self, agent: &mut Agent, now: f64) {
        match *self {
            Self::Stamp(threat, ground) if agent.watches(ground) => {
                agent.stamp_changed(threat, ground, now)
            }
            Self::Shout(Shout { threat, team, position, range, .. })
                if agent.team == team && agent.position.distance(position) <= range =>
            {
                agent.notice(threat, now)
            }
            _ => {}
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
