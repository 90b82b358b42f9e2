//! Changes that reach the agents near them, and may wake them.

use educe::Educe;
use glam::{Vec3, Vec3Swizzles};
use serde::{Deserialize, Serialize};

use crate::ThreatId;
use crate::agent::{AgentState, Shout, Situation};
use crate::util::broadphase::Broadphase;
use crate::util::math2d::Bounds;

/// Most agents watch nothing that is further off than this, in meters.
const USUAL_RANGE: f32 = 32.0;

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) enum Stimulus {
    /// A threat's windows have changed on some ground.
    Stamp(ThreatId, Bounds),
    Shout(Shout),
}

/// What the next perceive step has to deliver.
#[derive(Educe, Default)]
#[educe(Clone)]
pub(super) struct StimulusQueue {
    pub pending: Vec<Stimulus>,
    /// The ground on which obstacles have come or gone in this update.
    pub obstacles: Vec<Bounds>,
    broadphase: Broadphase,
}

impl StimulusQueue {
    pub fn reserve(&mut self, count: usize) {
        self.pending.reserve(count);
        self.obstacles.reserve(count);
        self.broadphase.reserve(self.pending.capacity());
    }

    /// Adds the shouts that are heard by now, and readies all for [`Self::deliver`].
    pub fn prepare(&mut self, shouts: &mut Vec<Shout>, now: f64) {
        self.pending.extend(shouts.extract_if(.., |it| it.heard_at <= now).map(Stimulus::Shout));
        self.broadphase.clear();
        for (index, stimulus) in self.pending.iter().enumerate() {
            let ground = match stimulus {
                Stimulus::Stamp(_, ground) => ground.widened(USUAL_RANGE),
                Stimulus::Shout(shout) => Bounds::around(shout.position.xz(), shout.range),
            };
            self.broadphase.insert(index, ground);
        }
    }

    #[inline(always)]
    pub fn deliver(&self, agent: &mut AgentState, world: &Situation) {
        if self.pending.is_empty() {
            return;
        }
        if agent.wake.range() <= USUAL_RANGE {
            let place = agent.body.position.xz();
            self.broadphase.visit_point(place, |index| self.pending[index].deliver(agent, world));
        } else {
            self.pending.iter().for_each(|stimulus| stimulus.deliver(agent, world));
        }
    }

    pub fn shift(&mut self, by: Vec3) {
        for stimulus in &mut self.pending {
            match stimulus {
                Stimulus::Stamp(_, ground) => {
                    *ground = Bounds { min: ground.min + by.xz(), max: ground.max + by.xz() };
                }
                Stimulus::Shout(shout) => shout.position += by,
            }
        }
    }
}

impl Stimulus {
    #[inline]
    fn deliver(&self, agent: &mut AgentState, world: &Situation) {
        match *self {
            Self::Stamp(threat, ground) => {
                if agent.wake.ground.overlaps(ground) {
                    agent.stamp_changed(threat, ground, world);
                }
            }
            Self::Shout(Shout { threat, team, position, range, .. }) => {
                if agent.team == team && agent.body.position.distance(position) <= range {
                    agent.notice(threat, world.now);
                }
            }
        }
    }
}
