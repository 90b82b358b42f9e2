//! Advice that differs from the last frame's only by where the body now is. It is what advising
//! afresh would give, bit for bit.

use glam::{Vec3, Vec3Swizzles};

use super::advise::urgency;
use super::{Action, Agent, Turn};
use crate::PlayerId;
use crate::plan::{Steering, Via};

/// Running down a long leg, or staying at a refuge.
#[derive(Clone, Copy, Debug)]
pub(super) struct Routine {
    /// In m/s, unless it stays.
    speed: Option<f32>,
    veers: bool,
    /// When the threat that it avoids would have struck.
    strikes_at: Option<f64>,
    /// The player that it has yet to reach.
    player: Option<PlayerId>,
}

impl Agent {
    /// The routine that follows from the advice that it has just been given.
    pub(super) fn find_routine(&self, turn: &Turn, steering: Steering) -> Option<Routine> {
        let (trip, evading) = (self.trip(), self.brain.evading.as_ref());
        let target = trip.ahead().first()?;
        let speed = match (steering, self.advice?.action) {
            (Steering::Walk(_), Action::Run) if trip.cursor.next > 0 => {
                Some(self.mover(turn.tuning).speed.min(target.speed))
            }
            (Steering::Arrived, Action::Hold | Action::Crouch) if evading.is_some() => None,
            _ => return None,
        };
        let has_move = || trip.route.points.iter().any(|it| matches!(it.via, Via::Move { .. }));
        if evading.is_some_and(|it| it.on_path || has_move()) {
            return None;
        }
        Some(Routine {
            speed,
            veers: self.veers(turn.tuning),
            strikes_at: evading.map(|it| it.strikes_at),
            player: self.player_to_reach(),
        })
    }

    /// Renews the advice by its routine, and returns whether that still serves.
    #[inline]
    pub fn keep_routine(&mut self, turn: &Turn) -> bool {
        let (Some(routine), Some(lane)) = (self.gist.routine, self.gist.lane) else { return false };
        let (tuning, now) = (turn.tuning, turn.world.now);
        if self.is_on(routine.player, turn) {
            return false;
        }
        let (heading, velocity) = match routine.speed {
            Some(speed) => {
                let body = self.mover_at(tuning, speed);
                let arrives = (lane.to - self.position).xz().length() <= tuning.travel.arrival;
                let Some(wanted) = lane.cruise(&body, turn.world.dt).filter(|_| !arrives) else {
                    return false;
                };
                self.run(turn, &body, wanted, routine.veers)
            }
            None if lane.ends_at(self.position) => (self.heading, Vec3::ZERO),
            None => return false,
        };
        let Some(advice) = &mut self.advice else { return false };
        (advice.heading, advice.velocity) = (heading, velocity);
        advice.urgency = urgency(routine.strikes_at, tuning, advice.behavior, now);
        self.take_to_heart(heading, velocity, now);
        true
    }
}
