//! Simulated bodies are sent to random places that have a route. They know only the triangles.

use anyhow::{Context, Result};
use rand::seq::IndexedRandom;
use sidestep::glam::Vec3;
use sidestep_cli::scenes::physics::Stage;
use sidestep_cli::scenes::policy::PolicyName;
use sidestep_cli::scenes::scenario::{self, Scene, Script};
use sidestep_cli::scenes::sim;

use super::{Agent, RADIUS, SPEED, length, random};
use crate::trials::in_parallel;
use crate::{Options, Report};

const PAIRS: usize = 500;
/// A body has this many times its route's time, and this many seconds more.
const PATIENCE: f32 = 1.5;
const GRACE: f32 = 3.0;
/// So many of the pairs that fail are printed.
const SHOWN: usize = 8;

pub fn run(stage: &Stage, variant: &str, options: &Options, report: &mut Report) -> Result<()> {
    let terrain = &stage.terrain;
    let grid = terrain.grid();
    let fits = |at: &Vec3| grid.clearance_at(*at).is_some_and(|room| room >= RADIUS);
    let places: Vec<Vec3> = grid.cells().map(|cell| cell.center).filter(fits).collect();
    let mut random = random(options);
    let mut agent = Agent::default();
    let mut walks = Vec::new();
    while walks.len() < PAIRS {
        let mut place = || places.choose(&mut random).copied().context("the level has no floor");
        let [from, to] = [place()?, place()?];
        if terrain.reachable(from, to, RADIUS)? {
            let seconds = PATIENCE * length(agent.route(terrain, from, to)?) as f32 / SPEED + GRACE;
            walks.push((from, to, seconds));
        }
    }
    let faults = in_parallel(PAIRS, |index| walk(stage, walks[index]))?;
    let arrived = faults.iter().filter(|fault| fault.is_none()).count();
    let met = 1000 * arrived >= 995 * PAIRS;
    report.target(
        &format!("{variant}: bodies that arrive"),
        &format!("{arrived} of {PAIRS}"),
        "≥ 99.5 %",
        met,
    );
    for ((from, to, _), fault) in walks.iter().zip(faults).filter(|it| it.1.is_some()).take(SHOWN) {
        report.figure(&format!("  from {from:.2} to {to:.2}"), &fault.unwrap_or_default());
    }
    Ok(())
}

/// What went wrong, if anything.
fn walk(stage: &Stage, (from, to, seconds): (Vec3, Vec3, f32)) -> Result<Option<String>> {
    let agent = scenario::Agent { go_to: Some(to), ..scenario::Agent::new("walker", from) };
    let scene =
        match Scene::new(stage, Script { seconds, agents: vec![agent], ..Script::default() }) {
            Ok(scene) => scene,
            Err(refusal) => return Ok(Some(format!("{refusal:#}"))),
        };
    let mut last = from;
    let outcome = sim::run_until(
        &scene,
        PolicyName::Sidestep.start(&scene, 0)?.as_mut(),
        |state, _, so_far| {
            last = state.agents[0].position;
            Ok(so_far.agents[0].done_at.is_some())
        },
    )?;
    Ok(outcome.agents[0].done_at.is_none().then(|| format!("ends at {last:.2}")))
}
