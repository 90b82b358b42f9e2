//! Cuts one observed throw into spans and trials, and leaves out what physics did not do.

use arrayvec::ArrayVec;
use glam::{Quat, Vec3};
use serde::{Deserialize, Serialize};

use super::cause::{self, Cause};
use super::span::{Sort, Span};
use super::trials::Trial;
use super::{Learner, Sighting};
use crate::level::Collision;
use crate::predict::{BodyShape, Fuse, ProjectileState};
use crate::util::work::{self, Meter};

/// The shortest and the longest span, in seconds.
const SHORTEST: f64 = 0.045;
const LONGEST: f32 = 0.35;
/// A bounce spoils the velocities that are estimated next to it, so a span takes in this many steps.
const ROUGH_STEPS: u32 = 3;
/// Once there are enough, flights and rolls are kept this many seconds apart.
const SPARSE: f64 = 0.24;
/// Trials start this many seconds apart, and last at least and at most so long.
const TRIAL_PERIOD: f64 = 0.49;
const TRIAL_SECONDS: std::ops::RangeInclusive<f32> = 0.75..=10.0;

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
struct Sample {
    time: f64,
    state: ProjectileState,
}

/// Follows one throw for a [`Learner`].
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Watch {
    /// Whether the body stops at its first touch.
    sticks: bool,
    pub wind: Vec3,
    /// The last bare positions, which wait for the next to give them a velocity.
    bare: ArrayVec<Sighting, 2>,
    /// Where the span that is under way began, and the steps that it has taken.
    last: Option<Sample>,
    steps: u32,
    has_touched: bool,
    /// When a flight or a roll was last kept.
    kept_at: Option<f64>,
    starts: ArrayVec<Sample, 8>,
}

impl Watch {
    pub fn new(fuse: Fuse, wind: Vec3) -> Self {
        let sticks = matches!(fuse, Fuse::Impact | Fuse::Sticky(_));
        let (bare, starts) = Default::default();
        Self { sticks, wind, bare, last: None, steps: 0, has_touched: false, kept_at: None, starts }
    }

    /// Takes in a sighting, which has been checked.
    pub fn see(
        &mut self,
        seen: &Sighting,
        level: &dyn Collision,
        learner: &mut Learner,
        meter: &Meter,
    ) {
        let latest = self.bare.last().map(|it| it.time).or(self.last.map(|it| it.time));
        if latest.is_some_and(|latest| seen.time - latest < SHORTEST) {
            return;
        }
        meter.add(work::SPAN);
        if seen.velocity.is_some() {
            self.bare.clear();
            return self.add(seen, 1, level, learner, meter);
        }
        if let [before, middle] = self.bare[..] {
            // The slope of the parabola through the three.
            let [early, late] =
                [middle.time - before.time, seen.time - middle.time].map(|it| it as f32);
            let arriving = (middle.position - before.position) / early;
            let leaving = (seen.position - middle.position) / late;
            let velocity = Some(arriving.lerp(leaving, early / (early + late)));
            self.add(&Sighting { velocity, ..middle }, ROUGH_STEPS, level, learner, meter);
            self.bare.remove(0);
        }
        self.bare.push(*seen);
    }

    /// A span with a bounce in it lasts for `steps` sightings.
    fn add(
        &mut self,
        seen: &Sighting,
        steps: u32,
        level: &dyn Collision,
        learner: &mut Learner,
        meter: &Meter,
    ) {
        let before = self.last.map(|it| it.state);
        let state = ProjectileState {
            position: seen.position,
            velocity: seen.velocity.unwrap_or_default(),
            spin: seen.spin.or(before.map(|it| it.spin)).unwrap_or_default(),
            rotation: seen.rotation.unwrap_or(Quat::IDENTITY),
        };
        let mut sample = Sample { time: seen.time, state };
        if let Some(last) =
            self.last.filter(|it| (seen.time - it.time) as f32 <= LONGEST * steps as f32)
        {
            let mut span = self.span(&last, &sample, seen);
            let cause =
                cause::find(&mut span, last.state.position, learner.physics(), level, meter);
            self.steps += 1;
            if !matches!(cause, Cause::Physics(Sort::Flight | Sort::Ground) | Cause::Rest)
                && self.steps < steps
            {
                return;
            }
            match cause {
                Cause::Physics(sort) => {
                    self.has_touched |= sort != Sort::Flight;
                    self.keep(sort, span, seen.time, learner);
                }
                Cause::Rest | Cause::Unclear => {}
                Cause::Meddling => self.end_trials(learner),
            }
        }
        if seen.spin.is_none() && self.has_touched {
            sample.state.spin = learner.physics().rolling(sample.state.velocity);
        }
        (self.last, self.steps) = (Some(sample), 0);
        if self.starts.last().is_none_or(|it| sample.time - it.time >= TRIAL_PERIOD) {
            self.starts.try_push(sample).ok();
        }
    }

    fn span(&self, from: &Sample, to: &Sample, seen: &Sighting) -> Span {
        Span {
            start: ProjectileState { position: Vec3::ZERO, ..from.state },
            end: ProjectileState { position: to.state.position - from.state.position, ..to.state },
            seconds: (to.time - from.time) as f32,
            wind: self.wind,
            faces: Default::default(),
            has_spin: seen.spin.is_some(),
            has_rotation: seen.rotation.is_some(),
            has_touched: self.has_touched,
            losses: Default::default(),
        }
    }

    fn keep(&mut self, sort: Sort, span: Span, now: f64, learner: &mut Learner) {
        let has_pose = span.has_rotation || learner.physics().shape == BodyShape::Ball;
        if sort != Sort::Flight && (self.sticks || !has_pose) {
            return;
        }
        if sort != Sort::Impact && learner.spans.of(sort).is_full() {
            if self.kept_at.is_some_and(|then| now - then < SPARSE) {
                return;
            }
            self.kept_at = Some(now);
        }
        learner.add(sort, span);
    }

    /// Makes trials of the throw up to its last sample.
    fn end_trials(&mut self, learner: &mut Learner) {
        let Some(last) = self.last else { return };
        for Sample { time, state: start } in self.starts.drain(..) {
            let seconds = (last.time - time) as f32;
            if TRIAL_SECONDS.contains(&seconds) {
                let Self { wind, sticks, .. } = *self;
                learner.trials.push(Trial {
                    start,
                    seconds,
                    end: last.state.position,
                    wind,
                    sticks,
                });
            }
        }
    }

    /// For when the throw is over.
    pub fn finish(&mut self, learner: &mut Learner) {
        if self.kept_at.is_some()
            || self
                .last
                .is_some_and(|last| self.starts.first().is_some_and(|it| it.time < last.time))
        {
            learner.end_throw();
        }
        self.end_trials(learner);
    }

    pub fn shift(&mut self, by: Vec3) {
        self.bare.iter_mut().for_each(|it| it.position += by);
        self.last.iter_mut().chain(&mut self.starts).for_each(|it| it.state.position += by);
    }
}
