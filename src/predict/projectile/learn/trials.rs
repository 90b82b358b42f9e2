//! Forecasts observed throws again, and sees how far off their ends are. That sizes the spread, and
//! keeps constants that only explain the spans from making forecasts worse.

use educe::Educe;
use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::super::physics::MAX_DOUBT;
use super::super::trace::{self, Launch};
use super::constants::{Constants, rounded};
use super::search::Bench;
use crate::level::Collision;
use crate::predict::{Fuse, HELD, Physics, ProjectileState};
use crate::util::portable;
use crate::util::ring::{Ring, quantile};

/// The trials that are kept, and the fewest that size a spread.
const KEPT: usize = 320;
const FEWEST: usize = 20;
/// The spread never shrinks below this share of what is left with the right physics.
const LEAST_SCALE: f32 = 0.1;
/// Ends that are far further off than this, in meters, all count much the same.
const FAIR_ERROR: f32 = 0.1;

/// A state that a body was in, and where it was some seconds later.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) struct Trial {
    pub start: ProjectileState,
    pub seconds: f32,
    pub end: Vec3,
    pub wind: Vec3,
    pub sticks: bool,
}

/// How a trial's forecast did.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
struct Score {
    /// In meters.
    error: f32,
    /// The spread that it needs: up to 1 that is a `spread_scale`, and what is over is an `uncertainty`.
    width: f32,
}

/// The scores of a trial: with the constants that were learned, and with those that were told.
type Scores = [Option<Score>; 2];

#[derive(Educe, Debug, Default, Serialize, Deserialize)]
#[educe(Clone)]
pub(super) struct Trials {
    all: Ring<(Trial, Scores), KEPT>,
    /// Whether some may lack a score.
    pub are_behind: bool,
    /// Whether the constants that were told do better than those that were learned.
    pub favor_told: bool,
}

impl Trial {
    fn score(&self, level: &dyn Collision, bench: &mut Bench) -> Score {
        let Self { start: state, seconds, end, wind, sticks } = *self;
        bench.physics.wind = wind;
        let fuse = if sticks { Fuse::Sticky(seconds) } else { Fuse::Timed(seconds) };
        let launch = Launch { state, fuse, seconds, physics: bench.physics };
        bench.meter.add(trace::run(&launch, level, &[], bench.forecast));
        let error = bench.forecast.state_at(seconds).position.distance(end);
        Score { error, width: bench.forecast.parts.width_for(error).min(1.0 + MAX_DOUBT) }
    }
}

impl Trials {
    pub fn reserve(&mut self) {
        self.all.reserve();
    }

    pub fn push(&mut self, trial: Trial) {
        self.all.push((trial, [None; 2]));
        self.are_behind = true;
    }

    pub fn seconds(&self) -> impl Iterator<Item = f32> {
        self.all.iter().map(|it| it.0.seconds)
    }

    /// For when the learned constants have changed.
    pub fn forget_learned(&mut self) {
        self.all.iter_mut().for_each(|it| it.1[0] = None);
        self.are_behind = true;
    }

    /// Makes one score. Once there are all, gives `physics` the better of the `learned` and the
    /// `told` constants, and their spread.
    pub fn step(
        &mut self,
        [learned, told]: [&Constants; 2],
        level: &dyn Collision,
        bench: &mut Bench,
        physics: &mut Physics,
    ) {
        let Some((trial, scores)) = self.all.iter_mut().find(|it| it.1.iter().any(Option::is_none))
        else {
            self.are_behind = false;
            return self.judge([learned, told], physics);
        };
        let which = usize::from(scores[0].is_some());
        [learned, told][which].set_in(bench.physics);
        scores[which] = Some(trial.score(level, bench));
        if learned == told {
            *scores = [scores[which]; 2];
        }
    }

    fn judge(&mut self, constants: [&Constants; 2], physics: &mut Physics) {
        let count = self.all.len();
        if count < FEWEST {
            return;
        }
        let scores = |which: usize| self.all.iter().filter_map(move |it| it.1[which]);
        let loss =
            |which| scores(which).map(|it| portable::ln_1p(it.error / FAIR_ERROR)).sum::<f32>();
        self.favor_told = loss(1) < loss(0);
        let which = usize::from(self.favor_told);
        constants[which].set_in(physics);
        // The next error is as likely as any of these to be the largest.
        let share = HELD * (count + 1) as f32 / count as f32;
        if let Some(width) = quantile::<KEPT>(scores(which).map(|it| it.width), share) {
            physics.spread_scale = rounded(width.clamp(LEAST_SCALE, 1.0), 1000.0);
            physics.uncertainty = rounded((width - 1.0).max(0.0), 1000.0);
        }
    }

    pub fn shift(&mut self, by: Vec3) {
        for (trial, _) in self.all.iter_mut() {
            trial.start.position += by;
            trial.end += by;
        }
    }
}
