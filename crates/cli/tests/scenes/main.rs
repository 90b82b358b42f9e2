//! Tests of the simulator and of the commands `demo`, `run` and `check`.

mod berlin;
mod bodies;
mod cases;
mod command;
mod crowds;
mod drawing;
mod fire;
mod hunts;
mod kinds;
mod ledges;
mod refusals;
mod solid;
mod threats;
mod tight_spots;

use std::path::Path;

use sidestep_cli::scenes::policy::PolicyName;
use sidestep_cli::scenes::scenario::Scene;
use sidestep_cli::scenes::sim::{self, Outcome};
use sidestep_cli::scenes::state::State;

/// A floor of 30 × 30 m, with a wall from x = 20 to 30 and z = 0 to 10.
const YARD: &str = r#"Tiles(size: 10, rows: ["..#", "...", "..."])"#;

/// A scenario of four seconds in the yard.
fn scenario(fields: &str) -> String {
    format!("Scenario(version: 1, seconds: 4, level: {YARD}, {fields})")
}

fn play(scene: &Scene, policy: PolicyName) -> Outcome {
    sim::run(scene, policy.start(scene, 0).unwrap().as_mut()).unwrap()
}

/// Runs a scenario with the policy `none`, and keeps the state of each tick.
fn watch(text: &str) -> (Outcome, Vec<State>) {
    let scene = Scene::parse(text, Path::new("test.ron")).unwrap();
    let mut states = Vec::new();
    let mut policy = PolicyName::None.start(&scene, 0).unwrap();
    let outcome = sim::run_watched(&scene, policy.as_mut(), |state, _| {
        states.push(state.clone());
        Ok(())
    });
    (outcome.unwrap(), states)
}

#[track_caller]
fn assert_near(found: f32, expected: f32, tolerance: f32) {
    assert!((found - expected).abs() <= tolerance, "{found} is not {expected} ± {tolerance}");
}
