//! Searches for an escape before the body can act on it, over as many updates as that leaves.
//!
//! The narrowest escapes take several budgets to find, and are lost if the body sets off the wrong
//! way. Every update searches from the same moment and place: those at which it will have reacted.

use serde::{Deserialize, Serialize};

use super::refine::Refiner;
use super::search::SearchGoal;
use super::sliced::Stage;
use super::{Candidate, Route, RouteEvaluator, SlicedSearch};

/// A step begins only with this much work left, so that what it finds gets polished.
const LEAST_WORK: u64 = 2_000_000;
/// Polishing goes on while it gains this many seconds.
const WORTH_POLISHING: f32 = 0.2;

/// Among flights it searches in at most so many updates.
const SIDESTEPS: usize = 15;

/// The steps, those that most often find a way for their work first.
const STEPS: [Step; 6] = [
    Step::Flood(1.2),
    Step::Polish,
    Step::Flood(0.8),
    Step::Search(Stage::FasterRefuge),
    Step::Search(Stage::Refuge),
    Step::Polish,
];

/// How far such a search has got.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Preplan {
    pub(super) steps: usize,
    /// Whether each update looks for a better sidestep, in place of the `STEPS`.
    pub(super) is_among_flights: bool,
}

#[derive(Clone, Copy)]
enum Step {
    /// With moves of so many meters.
    Flood(f32),
    Search(Stage),
    Polish,
}

pub(super) struct Tools<'a> {
    pub sliced: &'a mut SlicedSearch,
    pub refiner: &'a mut Refiner,
    pub other: &'a mut Candidate,
}

impl Preplan {
    /// The least allowance with which it gets anywhere.
    pub const LEAST_WORK: u64 = LEAST_WORK;

    pub fn is_done(self) -> bool {
        self.steps >= if self.is_among_flights { SIDESTEPS } else { STEPS.len() }
    }

    pub(super) fn finish(&mut self) {
        self.steps = SIDESTEPS.max(STEPS.len());
    }

    /// Improves on `best`, which has been evaluated.
    pub(super) fn improve(
        &mut self,
        evaluator: &RouteEvaluator,
        mut tools: Tools,
        best: &mut Candidate,
    ) {
        // Whatever is not hit, or nearly, can be improved on the way.
        let is_urgent = |it: &Candidate| {
            it.rollout.harm.damage() > 0.0 || it.rollout.risk_cost > evaluator.near_miss
        };
        if self.is_among_flights {
            return if is_urgent(best) { self.steps += 1 } else { self.finish() };
        }
        while !self.is_done() && !tools.sliced.fell_short() {
            if !is_urgent(best) {
                return self.finish();
            }
            if evaluator.meter.left() < LEAST_WORK / 2 {
                return tools.sliced.pause();
            }
            self.steps += usize::from(tools.take_step(STEPS[self.steps], evaluator, best));
        }
    }
}

impl Tools<'_> {
    /// Returns whether the step is done.
    fn take_step(&mut self, step: Step, evaluator: &RouteEvaluator, best: &mut Candidate) -> bool {
        let route = &mut self.other.route;
        let found = match step {
            Step::Flood(stride) => {
                let has_ended = self.sliced.flood_on(evaluator, stride);
                if !has_ended || evaluator.meter.left() < LEAST_WORK {
                    self.sliced.pause();
                    return false;
                }
                self.sliced.flood.finish(route)
            }
            Step::Search(stage) => {
                let found = search(self.sliced, evaluator, stage, route);
                if self.sliced.fell_short() {
                    return false;
                }
                found
            }
            Step::Polish => {
                let before = best.rollout.score;
                self.refiner.polish(evaluator, best, 0);
                return best.rollout.score > before - WORTH_POLISHING;
            }
        };
        if found {
            self.refiner.refine(evaluator, self.other, 0);
            if self.other.rollout.score < best.rollout.score {
                std::mem::swap(best, self.other);
            }
        }
        true
    }
}

fn search(
    sliced: &mut SlicedSearch,
    evaluator: &RouteEvaluator,
    stage: Stage,
    route: &mut Route,
) -> bool {
    let searcher = RouteEvaluator { body: stage.searcher(evaluator.body), ..*evaluator };
    sliced.find(&searcher, stage, SearchGoal::Refuge, route).is_some()
}
