//! Learns a game's physics from the throws that it makes.
//!
//! A `watch` cuts each throw into short spans and long trials. Spans of flight give the `forces`,
//! a `search` finds the other constants that explain all spans best, and the `trials` then size the
//! spread.

mod cause;
mod constants;
mod forces;
mod propose;
mod search;
mod span;
mod trials;
mod watch;

use educe::Educe;
use glam::{Quat, Vec3};
use serde::{Deserialize, Serialize};

pub(crate) use watch::Watch;

use super::{Fuse, MAX_SPIN, Physics, ProjectileForecast};
use crate::Result;
use crate::level::Collision;
use crate::predict::{check_motion, check_seconds, check_time};
use crate::util::check;
use crate::util::work::{self, Meter};
use constants::Constants;
use search::{Bench, Search};
use span::{Sort, Span, Spans};
use trials::Trials;

/// The most work that [`Learner::learn`] spends on a throw: about a tenth of a second.
const WORK_FOR_A_THROW: u64 = 500_000_000;
/// The search starts on this many impacts or flights, even if no throw has ended yet.
const EARLY_SPANS: usize = 16;
/// With no more uncertainty than this, forecasts are as good as the right physics would make them.
const SETTLED: f32 = 0.02;
/// So many throws mostly tell the engine and the shape.
const FIRST_THROWS: u32 = 8;

/// A projectile as it was seen at one moment.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Sighting {
    /// In seconds, on any clock.
    pub time: f64,
    /// Its center, in meters.
    pub position: Vec3,
    /// In m/s.
    pub velocity: Option<Vec3>,
    /// In rad/s, in world space.
    pub spin: Option<Vec3>,
    /// Without it, no shape but a ball can be learned.
    pub rotation: Option<Quat>,
}

impl Sighting {
    /// A bare position.
    pub fn new(time: f64, position: Vec3) -> Self {
        Self { time, position, velocity: None, spin: None, rotation: None }
    }

    fn check(&self) -> Result<()> {
        check_time(self.time)?;
        check_motion(self.position, self.velocity.unwrap_or_default())?;
        check::vector("spin", self.spin.unwrap_or_default(), MAX_SPIN, "rad/s")?;
        check::rotation("rotation", self.rotation.unwrap_or_default()).map(drop)
    }
}

/// Refines the [`Physics`] of one kind of projectile from its throws. A [`World`](crate::World) has
/// one for each kind; use your own to learn from recordings.
#[derive(Educe, Debug, Serialize, Deserialize)]
#[educe(Clone)]
pub struct Learner {
    physics: Physics,
    /// What it started from.
    told: Constants,
    throws: u32,
    spans: Spans,
    /// Whether there are flights that the forces have not been checked against.
    has_new_flights: bool,
    search: Search,
    trials: Trials,
    /// What replays work in.
    trial_physics: Physics,
    #[serde(skip)]
    forecast: ProjectileForecast,
}

impl Learner {
    /// Starts from what is known, which may be the default.
    pub fn new(physics: Physics) -> Result<Self> {
        physics.check().map(|()| Self::resume(physics, 0))
    }

    /// For physics that have been checked, and were learned from so many throws.
    pub(crate) fn resume(physics: Physics, throws: u32) -> Self {
        let mut learner = Self {
            told: Constants::of(&physics),
            throws,
            spans: Spans::default(),
            has_new_flights: false,
            search: Search::new(Constants::of(&physics)),
            trials: Trials::default(),
            trial_physics: physics.clone(),
            physics,
            forecast: ProjectileForecast::default(),
        };
        learner.reserve();
        learner
    }

    /// The best that it knows.
    pub fn physics(&self) -> &Physics {
        &self.physics
    }

    /// How many throws it has seen.
    pub fn throws(&self) -> u32 {
        self.throws
    }

    /// Learns from one throw in a level, whose sightings are in order of time. Twenty a second are
    /// enough, and fewer than three teach only the spread. An error leaves it as it was.
    pub fn learn(&mut self, level: &dyn Collision, throw: &[Sighting]) -> Result<()> {
        throw.iter().try_for_each(Sighting::check)?;
        let meter = &Meter::new(WORK_FOR_A_THROW);
        let mut watch = Watch::new(Fuse::Timed(0.0), self.physics.wind);
        throw.iter().for_each(|seen| watch.see(seen, level, self, &Meter::unlimited()));
        watch.finish(self);
        self.think(level, meter);
        while self.trials.are_behind {
            self.score(level, meter);
        }
        Ok(())
    }

    /// Sets aside the memory that it needs from now on.
    pub(crate) fn reserve(&mut self) {
        self.spans.reserve();
        self.trials.reserve();
        self.forecast.reserve();
    }

    /// Gives what it has learned to the physics of one projectile.
    pub(crate) fn teach(&self, physics: &mut Physics) {
        Constants::of(&self.physics).set_in(physics);
        physics.uncertainty = self.physics.uncertainty;
        physics.spread_scale = self.physics.spread_scale;
    }

    /// Whether one that was read from a save is safe to go on with.
    pub(crate) fn is_valid(&self) -> bool {
        let mut physics = self.trial_physics.clone();
        let guesses_pass = self.search.guesses().chain([self.told]).all(|constants| {
            constants.set_in(&mut physics);
            physics.check().is_ok()
        });
        guesses_pass
            && self.physics.check().is_ok()
            && self
                .spans
                .iter()
                .map(|it| it.seconds)
                .chain(self.trials.seconds())
                .all(|it| check_seconds("", it).is_ok())
    }

    /// Whether it has yet to see enough throws to narrow a wide spread.
    pub(crate) fn is_guessing(&self) -> bool {
        self.throws < FIRST_THROWS && self.physics.uncertainty >= 1.0
    }

    pub(crate) fn is_resting(&self) -> bool {
        !self.has_new_flights && self.search.is_resting() && !self.trials.are_behind
    }

    /// Works until the meter is out or nothing is left to do.
    pub(crate) fn think(&mut self, level: &dyn Collision, meter: &Meter) {
        while !(meter.is_out() || self.is_resting()) {
            let before = *self.search.adopted();
            if std::mem::take(&mut self.has_new_flights) {
                meter.add(4 * work::SUMMARY);
                let (drag, flights) = (self.physics.quadratic_drag, self.spans.of(Sort::Flight));
                self.search.amend(|constants| forces::refine(constants, drag, flights));
            } else if self.trials.are_behind && self.search.has_judged() {
                self.score(level, meter);
            } else {
                let Self { trial_physics: physics, forecast, .. } = self;
                self.search.step(&mut self.spans, &mut Bench { physics, forecast, meter });
            }
            if *self.search.adopted() != before {
                self.trials.forget_learned();
                if !self.trials.favor_told {
                    self.search.adopted().set_in(&mut self.physics);
                }
            }
        }
    }

    fn score(&mut self, level: &dyn Collision, meter: &Meter) {
        let Self { trial_physics: physics, forecast, .. } = self;
        let constants = [self.search.adopted(), &self.told];
        self.trials.step(
            constants,
            level,
            &mut Bench { physics, forecast, meter },
            &mut self.physics,
        );
    }

    fn add(&mut self, sort: Sort, span: Span) {
        self.spans.push(sort, span);
        // It need not wait for the very first throws to end.
        if self.spans.of(sort).len().is_power_of_two() {
            self.has_new_flights |= sort == Sort::Flight;
            if sort != Sort::Ground && self.spans.of(sort).len() >= EARLY_SPANS {
                self.search.wake(self.physics.uncertainty > SETTLED);
            }
        }
    }

    fn end_throw(&mut self) {
        self.throws = self.throws.saturating_add(1);
        self.has_new_flights = true;
        self.search.wake(self.physics.uncertainty > SETTLED);
    }

    pub(crate) fn shift(&mut self, by: Vec3) {
        self.trials.shift(by);
    }
}
