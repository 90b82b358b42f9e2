//! A player, as agents can know it.

use std::sync::{Mutex, MutexGuard, PoisonError};

use educe::Educe;
use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::body::AT_REST;
use crate::hunt::{Hunt, Sighting};
use crate::level::Empty;
use crate::nav::Terrain;
use crate::plan::{Guesser, Squad};
use crate::predict::{Calibration, Character, CharacterForecast, Checks, Estimator, VehiclePose};
use crate::threat::Motion;
use crate::util::ids::Id;
use crate::util::random;
use crate::{PlayerId, Result};

/// The spread is learned only while they are faster than this, in m/s.
const UNDER_WAY: f32 = 0.5;
/// A guess of their routes holds for so many seconds.
const FRESH_GUESS: f32 = 0.5;

#[derive(Educe, Serialize, Deserialize)]
#[educe(Clone)]
pub(crate) struct Player {
    pub position: Vec3,
    pub velocity: Vec3,
    /// What the next update has yet to take in.
    pub pending: Option<Motion>,
    pub observed_at: f64,
    estimator: Estimator,
    pub spread: Calibration,
    checks: Checks,
    target: SharedTarget,
}

/// Never contended: the scheduler serves one hunter of a player at a time.
#[derive(Serialize, Deserialize)]
struct SharedTarget(Mutex<Target>);

impl SharedTarget {
    fn lock(&self) -> MutexGuard<'_, Target> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Clone for SharedTarget {
    fn clone(&self) -> Self {
        Self(Mutex::new(self.lock().clone()))
    }

    fn clone_from(&mut self, source: &Self) {
        self.lock().clone_from(&source.lock());
    }
}

/// What the hunters of one player share.
#[derive(Educe, Serialize, Deserialize)]
#[educe(Clone)]
pub(crate) struct Target {
    pub guesser: Guesser,
    pub guessed_at: Option<f64>,
    pub squad: Squad,
    /// One for each team that searches, lies in wait or throws.
    pub hunts: Vec<Hunt>,
}

impl Player {
    /// `seed` is the world's.
    pub fn new(position: Vec3, seed: u64, id: PlayerId, now: f64) -> Self {
        let seed = random::mix(!seed, id.key().bits());
        let target = Target {
            guesser: Guesser::new(seed),
            guessed_at: None,
            squad: Squad::default(),
            hunts: Vec::new(),
        };
        Self {
            position,
            velocity: Vec3::ZERO,
            pending: None,
            observed_at: now,
            estimator: Estimator::character(),
            spread: Calibration::new(1.0),
            checks: Checks::default(),
            target: SharedTarget(Mutex::new(target)),
        }
    }

    pub fn target(&self) -> MutexGuard<'_, Target> {
        self.target.lock()
    }

    /// Where they truly are.
    pub fn sighting(&self, now: f64) -> Sighting {
        Sighting { position: self.position, velocity: self.velocity, time: now }
    }

    /// Takes in the game's observation, and `learns` from it how far they stray from forecasts.
    pub fn track(&mut self, now: f64, learns: bool) {
        let Some(seen) = self.pending.take() else {
            if now - self.observed_at > AT_REST {
                self.velocity = Vec3::ZERO;
            }
            return;
        };
        // A refused sample only leaves the estimate as it was.
        self.estimator.push(seen.time(now), seen.position, None).ok();
        self.velocity = seen.velocity.unwrap_or_else(|| self.estimator.estimate().velocity);
        self.position = seen.position + self.velocity * seen.age;
        self.observed_at = now;
        if learns {
            self.check_spread(now);
        }
    }

    fn check_spread(&mut self, now: f64) {
        self.checks.settle(now, self.position, self.velocity).inspect(|&it| self.spread.add(it));
        if self.velocity.length() < UNDER_WAY {
            return;
        }
        let character = Character::new(self.position, self.velocity);
        self.checks.note(now, |ahead| {
            let mut pose = VehiclePose::default();
            let straightness = self.estimator.straightness();
            Character { straightness, ..character }.follow(&Empty, ahead, |point, _| {
                (pose.position, pose.spread_across, pose.spread_along) =
                    (point.position, point.spread, point.spread);
            });
            pose
        });
    }

    /// With the spread that has been learned.
    pub fn as_character(&self) -> Character {
        let mut character = Character::new(self.position, self.velocity);
        character.straightness = self.estimator.straightness();
        character.gait.wander *= self.spread.scale;
        character
    }

    pub fn forecast(&self, terrain: &Terrain, now: f64, seconds: f32) -> Result<CharacterForecast> {
        let (character, target) = (self.as_character(), self.target());
        let age = target.guessed_at.map(|then| (now - then) as f32).filter(|&it| it <= FRESH_GUESS);
        match age.zip(target.guesser.known_course()) {
            Some((age, course)) => character
                .forecast_along(|time| course.ground_at(terrain.grid(), age + time), seconds),
            None => character.forecast(terrain.collision(), seconds),
        }
    }

    /// As one who runs on with a grenade. A faded forecast would leave those ahead unwarned.
    pub fn as_carrier(&self) -> Character {
        let mut character = self.as_character();
        character.gait.fade = None;
        character
    }

    /// Whether a player that was read from a save can be chased.
    pub fn is_valid(&self) -> bool {
        let target = self.target();
        (self.position + self.velocity).is_finite()
            && target.guesser.habits.is_valid()
            && target.hunts.iter().all(Hunt::is_valid)
            && self.pending.is_none_or(|motion| motion.checked().is_ok())
    }

    pub fn shift(&mut self, by: Vec3) {
        self.position += by;
        self.estimator.shift(by);
        self.checks.shift(by);
        self.pending.iter_mut().for_each(|motion| motion.position += by);
        let mut target = self.target();
        target.guesser.shift(by);
        target.squad.shift(by);
        target.hunts.iter_mut().for_each(|hunt| hunt.shift(by));
    }
}
