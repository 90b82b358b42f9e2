//! Finds the settings that suit a recording.

use anyhow::{Result, ensure};
use sidestep::glam::Vec2;
use sidestep::predict::Tuning;

use super::{Cases, Errors, Kind, Model, Question, Recording, flights, throws};

/// The search looks at about this many cases; more do not change its answer.
const MAX_CASES: usize = 6000;
/// Fewer cases than this would fit noise.
const MIN_CASES: usize = 20;
/// Passes over all the settings, each of which changes what is best for the others.
const MAX_PASSES: usize = 4;
/// A setting changes only if that takes this share off the error.
const MIN_GAIN: f32 = 0.0005;
/// The share of cases that a spread should hold.
const HELD: f32 = 0.9;
/// A vehicle's spread is not in proportion to its settings, so sizing it takes several rounds.
const SPREAD_ROUNDS: usize = 12;
/// The limits of a fitted spread, in its own unit.
const SPREADS: (f32, f32) = (0.001, 1000.0);

const WINDOWS: &[f32] = &[0.05, 0.1, 0.15, 0.2, 0.25, 0.3, 0.4, 0.5, 0.7, 1.0, 1.5];
const FADES: &[f32] =
    &[0.01, 0.05, 0.1, 0.15, 0.2, 0.3, 0.5, 0.7, 1.0, 1.5, 2.0, 3.0, 5.0, 10.0, 30.0, 1000.0];

/// A setting, and the values to try for it.
type Knob = (fn(&mut Tuning, f32), &'static [f32]);

const TRACKING: [Knob; 3] = [
    (|tuning, value| tuning.tracking.window = value, WINDOWS),
    (|tuning, value| tuning.tracking.acceleration_window = value, WINDOWS),
    (|tuning, value| tuning.tracking.stale = value, &[0.0, 0.06, 0.11, 0.25, 0.5]),
];
const CHARACTER: [Knob; 4] = [
    (|tuning, value| tuning.gait.fade = Some(value), FADES),
    (|tuning, value| tuning.gait.zigzag_fade = value, FADES),
    (|tuning, value| tuning.gait.acceleration_fade = Some(value), FADES),
    (|tuning, value| tuning.tracking.memory = value, WINDOWS),
];
const VEHICLE: [Knob; 4] = [
    (|tuning, value| tuning.handling.turn_fade = Some(value), FADES),
    (|tuning, value| tuning.handling.acceleration_fade = Some(value), FADES),
    (|tuning, value| tuning.handling.slide_fade = Some(value), FADES),
    (|tuning, value| tuning.tracking.turn_window = value, WINDOWS),
];

/// Starts from `start`, and returns the settings with the least mean error and an honest spread.
pub fn fit(question: &Question, recording: &Recording, start: &Tuning) -> Result<Tuning> {
    let mut tuning = start.clone();
    let own = match question.kind {
        Kind::Character => CHARACTER,
        Kind::Vehicle => VEHICLE,
        Kind::Projectile => return throws::fit(question, recording, start),
    };
    let mut cases = question.cases(recording);
    let count = cases.count();
    let ahead = question.ahead;
    ensure!(
        count >= MIN_CASES,
        "a fit needs {MIN_CASES} moving rows with {ahead} s of track after them, not {count}"
    );
    cases.thin(MAX_CASES);
    let error = |tuning: &Tuning| cases.score(Model::Sidestep, tuning).map(|s| s.errors.mean());
    let mut least = error(&tuning)?;
    for _ in 0..MAX_PASSES {
        let before = least;
        for (set, values) in own.into_iter().chain(TRACKING) {
            for &value in values {
                let mut trial = tuning.clone();
                set(&mut trial, value);
                let found = error(&trial)?;
                if found < least * (1.0 - MIN_GAIN) {
                    least = found;
                    tuning = trial;
                }
            }
        }
        if least == before {
            break;
        }
    }
    // The search saw only some of the cases.
    let all = question.cases(recording);
    let mean = |tuning| all.score(Model::Sidestep, tuning).map(|it| it.errors.mean());
    if mean(&tuning)? > mean(start)? {
        tuning = start.clone();
    }
    size_spread(question.kind, &cases, &mut tuning)?;
    Ok(tuning)
}

/// Scales the spread until it holds the truth nine times in ten.
fn size_spread(kind: Kind, cases: &Cases, tuning: &mut Tuning) -> Result<()> {
    for _ in 0..SPREAD_ROUNDS {
        let errors = cases.score(Model::Sidestep, tuning)?.in_spreads;
        let high = |size: &dyn Fn(&Vec2) -> f32| {
            errors.iter().map(size).collect::<Errors>().percentile(HELD).max(f32::EPSILON)
        };
        let scale = |value: &mut f32, by: f32| {
            *value = (flights::rounded(*value * by)).clamp(SPREADS.0, SPREADS.1);
        };
        if kind == Kind::Character {
            scale(&mut tuning.gait.wander, high(&|error| error.length()));
        } else {
            let shape = Vec2::new(high(&|error| error.x), high(&|error| error.y));
            let size = high(&|error| (error / shape).length());
            scale(&mut tuning.handling.swerve, shape.x * size);
            scale(&mut tuning.handling.surge, shape.y * size);
            scale(&mut tuning.handling.blur, shape.min_element() * size);
        }
    }
    Ok(())
}
