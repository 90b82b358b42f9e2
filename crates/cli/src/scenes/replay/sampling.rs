//! When a run's shapes and reasons are sampled: seldom in a long run, but often round its events.

use crate::scenes::physics::tick_at;
use crate::scenes::state::State;

/// The fewest ticks between two samples.
const DENSEST: u32 = 4;
/// Away from its events a run has at most this many samples.
const MAX_SAMPLES: u32 = 600;
/// Reasons are long and change slowly, so only every so many samples has them.
const SAMPLES_PER_REASON: u32 = 4;

/// What is sampled on a tick.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Due {
    Nothing,
    Shapes,
    ShapesAndReasons,
}

#[derive(Default)]
pub(super) struct Sampling {
    /// The most ticks between two samples.
    pub sparsest: u32,
    /// The ticks of the last event, sample, and sample with reasons.
    event_at: u32,
    sampled_at: Option<u32>,
    reasoned_at: u32,
    /// How many threats there were on the last tick, and whether one has come since the last reasons.
    threats: usize,
    has_new_threat: bool,
}

impl Sampling {
    pub fn new(last_tick: u32) -> Self {
        Self { sparsest: DENSEST.max(last_tick / MAX_SAMPLES), ..Self::default() }
    }

    /// Call it once on each tick. An event is a note, a fuse's end, or a threat that comes or goes.
    pub fn next(&mut self, state: &State, has_notes: bool) -> Due {
        let tick = state.tick;
        let threats = state.positions().count() - state.agents.len() - state.players.len();
        if has_notes || threats != self.threats {
            self.event_at = tick;
        }
        self.has_new_threat |= threats > self.threats;
        self.threats = threats;
        let fuses = state.grenades.iter().flatten().map(|it| tick_at(it.fuse));
        let to_event = fuses.fold(tick - self.event_at, u32::min);
        if self
            .sampled_at
            .is_some_and(|then| tick - then < (to_event / 2).clamp(DENSEST, self.sparsest))
        {
            return Due::Nothing;
        }
        let gap = to_event.clamp(DENSEST * SAMPLES_PER_REASON, self.sparsest * SAMPLES_PER_REASON);
        let is_first = self.sampled_at.replace(tick).is_none();
        let is_new = self.has_new_threat && tick - self.reasoned_at >= 2 * DENSEST;
        if !is_first && !is_new && tick - self.reasoned_at < gap {
            return Due::Shapes;
        }
        self.reasoned_at = tick;
        self.has_new_threat = false;
        Due::ShapesAndReasons
    }
}
