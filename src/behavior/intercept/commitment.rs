//! Keeps a hunter to one way round an obstacle, when the player keeps changing direction.

use glam::{Vec2, Vec3, Vec3Swizzles};
use serde::{Deserialize, Serialize};

use crate::agent::AgentState;
use crate::behavior::context::ThinkContext;
use crate::hunt::Sighting;
use crate::plan::STANDING;
use crate::util::work;

/// After its second reversal a hunter keeps its way for this long, and after each further one for
/// as much longer, in seconds.
const HOLD: f64 = 4.0;
/// Reversals are forgotten this long after it could last have made another, in seconds.
const MEMORY: f64 = 6.0;
/// A turn is a reversal if its cosine is below this.
const REVERSAL: f32 = -0.3;
/// Half-way round a corner, the way back is little more than a right angle off.
const ROUND_A_CORNER: f32 = -0.05;
/// A hunter gains on a player if it is this many times as fast.
const FASTER: f32 = 1.1;
/// It has got to the place that it kept to when it is this near, in meters.
const THERE: f32 = 1.0;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Commitment {
    /// The way that it was running at its last aim.
    direction: Vec2,
    reversals: u32,
    until: f64,
}

impl Commitment {
    /// Called at each aim. Where the hunter must head in place of `new`, if its guesses have misled
    /// it: for the player, or on to `old`.
    pub fn overrules(
        &mut self,
        agent: &AgentState,
        context: &mut ThinkContext,
        [old, new]: [Vec3; 2],
        seen: &Sighting,
    ) -> Option<Vec3> {
        let now = context.now();
        let here = agent.body.position;
        self.note_velocity(agent.body.velocity.xz(), now);
        let reversals = if now < self.until + MEMORY { self.reversals } else { 0 };
        let player = seen.position;
        // One that gains on the player from behind has no need to turn back on a guess.
        let gains = agent.mover(context.agent.settings).speed > FASTER * seen.velocity.length();
        let grid = context.agent.world.terrain.grid();
        let is_straight = |to| grid.is_shortcut(here, to, context.agent.settings.body.radius);
        // In the open, turning loses nothing.
        if reversals == 0 && !gains || is_straight(player) && is_straight(new) {
            return None;
        }
        // Guesses that have turned it once do not turn it again, and after twice they are ignored.
        if reversals < 2 && self.turn_to(context, here, new) >= ROUND_A_CORNER {
            return None;
        }
        if self.turn_to(context, here, player) >= REVERSAL {
            return Some(player);
        }
        (now < self.until && here.distance(old) >= THERE).then_some(old)
    }

    /// The cosine of the turn with which the way to `goal` begins.
    fn turn_to(&self, context: &mut ThinkContext, here: Vec3, goal: Vec3) -> f32 {
        let terrain = context.agent.world.terrain;
        let body = &context.agent.settings.body;
        if terrain.grid().is_shortcut(here, goal, body.radius) {
            return (goal - here).xz().normalize_or_zero().dot(self.direction);
        }
        let interceptor = &mut context.scratch.interceptor;
        let way = interceptor.direction(terrain, here, goal, body.walker());
        context.meter.add(u64::from(interceptor.take_work()) * work::ROUTE_NODE);
        way.dot(self.direction)
    }

    fn note_velocity(&mut self, velocity: Vec2, now: f64) {
        if velocity.length() < STANDING {
            return;
        }
        let before = std::mem::replace(&mut self.direction, velocity.normalize());
        if before.dot(self.direction) < REVERSAL {
            let earlier = if now < self.until + MEMORY { self.reversals } else { 0 };
            self.until = now + HOLD * f64::from(earlier);
            self.reversals = earlier.saturating_add(1);
        }
    }
}
