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

/// What agents have yet to hear of.
pub(super) struct News {
    pub stirs: Vec<Stir>,
    /// Each stir's ground, once they are spread.
    bands: Bands,
}

impl News {
    pub fn new() -> Self {
        Self { stirs: Vec::new(), bands: Bands::new(16.0) }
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
    pub fn concerns(&self, agent: &Agent) -> bool {
        let mut any = false;
        if !self.stirs.is_empty() {
            self.visit_near(agent.range(), |stir| any |= stir.concerns(agent));
        }
        any
    }

    pub fn tell(&self, agent: &mut Agent, now: f64) {
        self.visit_near(agent.range(), |stir| match stir {
            _ if !stir.concerns(agent) => {}
            Stir::Stamp(threat, ground) => agent.stamp_changed(*threat, *ground, now),
            Stir::Shout(shout) => agent.notice(shout.threat, now),
        });
    }

    #[inline(always)]
    fn visit_near(&self, (place, meters): (Vec2, f32), mut each: impl FnMut(&Stir)) {
        if meters <= USUAL_WATCH {
            self.bands.visit_point(place, |index| each(&self.stirs[index]));
        } else {
            self.stirs.iter().for_each(each);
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
    fn concerns(&self, agent: &Agent) -> bool {
        match self {
            Self::Stamp(_, ground) => agent.watches(*ground),
            Self::Shout(shout) => {
                agent.team == shout.team && agent.position.distance(shout.position) <= shout.range
            }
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
