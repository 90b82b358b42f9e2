//! Finds the physics that suit recorded throws.

use anyhow::Result;
use sidestep::level::Collision;
use sidestep::predict::{Learner, Physics, Tuning};

use super::{Cases, Model, Question, Recording, flights};

/// The learner is shown this many throws; it keeps less than that anyway.
const MAX_THROWS: usize = 100;
/// The ends of this many forecasts are fitted.
const MAX_CASES: usize = 1200;
/// Ends are chaotic, so a constant changes only if that takes this share off their error.
const MIN_GAIN: f32 = 0.03;
/// The steps that are tried on each constant, as shares of its usual size.
const STEPS: [f32; 6] = [0.3, -0.3, 0.1, -0.1, 0.03, -0.03];
/// The share of cases that the spread should hold, and the halvings that find its size.
const HELD: f32 = 0.9;
const HALVINGS: usize = 12;

/// A constant, its usual size, and the most that it may be.
type Knob = (fn(&mut Physics) -> &mut f32, f32, f32);

const KNOBS: [Knob; 4] = [
    (|physics| &mut physics.restitution, 0.5, 1.0),
    (|physics| &mut physics.friction, 1.0, 10.0),
    (|physics| &mut physics.angular_damping, 2.0, 100.0),
    (|physics| &mut physics.rolling_resistance, 0.1, 1.0),
];

/// Returns the best of `start`, what the flights show, and what a learner makes of the throws.
pub(super) fn fit(question: &Question, recording: &Recording, start: &Tuning) -> Result<Tuning> {
    let with = |physics: Physics| {
        let mut tuning = start.clone();
        tuning.physics = physics;
        tuning
    };
    let mut read = start.physics.clone();
    let flown = flights::fit(recording, &mut read);
    let mut candidates = vec![with(read)];
    let mut cases = question.cases(recording);
    cases.thin(MAX_CASES);
    if let Some(level) = &question.level {
        candidates.push(with(learn(start.physics.clone(), &**level, recording)?));
    } else {
        flown?;
    }
    let mut best = (start.clone(), errors(&cases, start)?);
    for candidate in candidates {
        keep_better(&mut best, candidate, &cases, 0.0)?;
    }
    if question.level.is_none() || cases.count() == 0 {
        return judge(question, recording, start, best.0);
    }
    for (step, (knob, usual, most)) in STEPS.into_iter().flat_map(|it| KNOBS.map(|knob| (it, knob)))
    {
        let mut candidate = best.0.clone();
        let value = knob(&mut candidate.physics);
        *value = flights::rounded(*value + step * usual).clamp(0.0, most);
        keep_better(&mut best, candidate, &cases, MIN_GAIN)?;
    }
    let mut tuning = judge(question, recording, start, best.0)?;
    size_spread(&cases, &mut tuning)?;
    Ok(tuning)
}

fn learn(start: Physics, level: &dyn Collision, recording: &Recording) -> Result<Physics> {
    let mut learner = Learner::new(start)?;
    recording.throws().take(MAX_THROWS).try_for_each(|throw| learner.learn(level, &throw))?;
    Ok(learner.physics().clone())
}

/// The mean and the median.
fn errors(cases: &Cases, tuning: &Tuning) -> Result<[f32; 2]> {
    let errors = cases.score(Model::Sidestep, tuning)?.errors;
    Ok([errors.mean(), errors.percentile(0.5)])
}

fn keep_better(
    best: &mut (Tuning, [f32; 2]),
    candidate: Tuning,
    cases: &Cases,
    gain: f32,
) -> Result<()> {
    let found = errors(cases, &candidate)?;
    // With no cases to go by, both are NaN, and what was read from the flights stands.
    if !(0..2).any(|it| found[it] > best.1[it] * (1.0 - gain)) {
        *best = (candidate, found);
    }
    Ok(())
}

/// `fitted`, unless `start` does better on all the cases.
fn judge(
    question: &Question,
    recording: &Recording,
    start: &Tuning,
    fitted: Tuning,
) -> Result<Tuning> {
    let cases = &question.cases(recording);
    let mut best = (start.clone(), errors(cases, start)?);
    keep_better(&mut best, fitted, cases, 0.0).map(|()| best.0)
}

/// Widens the spread by its scale up to 1, and from there by its uncertainty.
fn size_spread(cases: &Cases, tuning: &mut Tuning) -> Result<()> {
    let set = |tuning: &mut Tuning, width: f32| {
        tuning.physics.spread_scale = flights::rounded(width.min(1.0));
        tuning.physics.uncertainty = flights::rounded((width - 1.0).max(0.0));
    };
    let (mut narrow, mut wide) = (0.1f32, 11.0);
    for _ in 0..HALVINGS {
        let width = (narrow * wide).sqrt();
        set(tuning, width);
        let holds = cases.score(Model::Sidestep, tuning)?.held() >= HELD;
        *(if holds { &mut wide } else { &mut narrow }) = width;
    }
    set(tuning, wide);
    Ok(())
}
