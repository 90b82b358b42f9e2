//! A player, as agents can know it.

use std::sync::{Mutex, MutexGuard, PoisonError};

use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::body::AT_REST;
use crate::PlayerId;
use crate::plan::{Guesser, Squad};
use crate::predict::Estimator;
use crate::threat::Motion;
use crate::util::ids::Id;
use crate::util::random;

#[derive(Serialize, Deserialize)]
pub(crate) struct Player {
    pub position: Vec3,
    pub velocity: Vec3,
    /// What the next update has yet to take in.
    pub pending: Option<Motion>,
    pub observed_at: f64,
    estimator: Estimator,
    /// Never contended: the scheduler serves one hunter of a player at a time.
    target: Mutex<Target>,
}

/// What the hunters of one player share.
#[derive(Serialize, Deserialize)]
pub(crate) struct Target {
    pub guesser: Guesser,
    pub guessed_at: Option<f64>,
    pub squad: Squad,
}

impl Player {
    /// `seed` is the world's.
    pub fn new(position: Vec3, seed: u64, id: PlayerId, now: f64) -> Self {
        let seed = random::mix(!seed, id.key().bits());
        let target =
            Target { guesser: Guesser::new(seed), guessed_at: None, squad: Squad::default() };
        Self {
            position,
            velocity: Vec3::ZERO,
            pending: None,
            observed_at: now,
            estimator: Estimator::character(),
            target: Mutex::new(target),
        }
    }

    pub fn target(&self) -> MutexGuard<'_, Target> {
        self.target.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Takes in the game's observation.
    pub fn track(&mut self, now: f64) {
        if let Some(seen) = self.pending.take() {
            self.position = seen.position;
            self.observed_at = now;
            self.velocity = seen.velocity.unwrap_or_else(|| {
                // A refused sample only leaves the estimate as it was.
                self.estimator.push(now, seen.position, None).ok();
                self.estimator.estimate().velocity
            });
        } else if now - self.observed_at > AT_REST {
            self.velocity = Vec3::ZERO;
        }
    }

    /// Whether a player that was read from a save can be chased.
    pub fn is_valid(&self) -> bool {
        (self.position + self.velocity).is_finite()
            && self.pending.is_none_or(|motion| motion.checked().is_ok())
    }

    pub fn shift(&mut self, by: Vec3) {
        self.position += by;
        self.estimator.shift(by);
        self.pending.iter_mut().for_each(|motion| motion.position += by);
        let mut target = self.target();
        target.guesser.shift(by);
        target.squad.shift(by);
    }
}
