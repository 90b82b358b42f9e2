//! The row `barrage`: what 200 agents cost a game while 500 shots are in flight.

use std::sync::Arc;

use anyhow::Result;
use sidestep::glam::Vec3;
use sidestep::{AgentId, Motion, Profile, Settings, Stats, ThreatId, World};
use sidestep_cli::scenes::physics::{DT, LiveShot, RATE, Solids};
use sidestep_cli::scenes::policy::{Policy, PolicyName, shot_of};
use sidestep_cli::scenes::scenario::{Agent, Scene, Script, Shot};
use sidestep_cli::scenes::sim;
use sidestep_cli::scenes::state::State;

use super::{Bench, Counted, vantage};
use crate::trials::{Dice, Map};
use crate::{Report, callgrind};

const AGENTS: usize = 200;
/// Shots are fired so that about this many would fly at once if none met a body. Some do.
const SHOOTERS: usize = 520;
const SECONDS: f32 = 8.0;
/// Each shooter's first shot comes within so many seconds, which are not counted.
const WARM_UP: f32 = 2.0;
/// One shot in five is aimed near an agent. The others are strays.
const AIMED: f64 = 0.2;

fn draw(dice: &mut Dice<'_>) -> Result<Scene> {
    let solids = &dice.map.stage.solids;
    let mut agents: Vec<Agent> = Vec::new();
    while agents.len() < AGENTS {
        let is_free = |it: &Vec3| agents.iter().all(|other| other.at.distance(*it) > 1.0);
        let place = dice.until(|dice| Ok(dice.anywhere().filter(is_free)))?;
        agents.push(Agent::new(format!("agent {}", agents.len()), place));
    }
    let mut shots = Vec::new();
    for _ in 0..SHOOTERS {
        let mut start = dice.between(0.0..WARM_UP);
        while start < SECONDS {
            let (from, mark) = dice.until(|dice| {
                let near = agents[dice.between(0.0..AGENTS as f32) as usize].at;
                let mark =
                    if dice.chance(AIMED) { dice.around(near, 0.0..2.0) } else { dice.anywhere() };
                Ok(mark.and_then(|mark| Some((vantage(dice, mark, 15.0..40.0, 1.4)?, mark))))
            })?;
            let velocity = (mark + Vec3::Y * dice.between(0.3..1.2) - from).normalize()
                * dice.between(15.0..35.0);
            let shot = Shot { start, ..Shot::new(format!("shot {}", shots.len()), from, velocity) };
            let seconds = shot.live(None).lifetime(solids);
            start +=
                DT + seconds * solids.sweep(from, velocity * seconds, shot.radius).unwrap_or(1.0);
            shots.push(shot);
        }
    }
    Scene::new(&dice.map.stage, Script { seconds: SECONDS, agents, shots, ..Script::default() })
}

/// A game's side of the library.
struct Game {
    world: World,
    solids: Arc<Solids>,
    agents: Vec<AgentId>,
    threats: Vec<Option<ThreatId>>,
    /// The shots in flight in each frame so far, and the work of each.
    frames: Vec<(usize, Stats)>,
}

impl Game {
    /// All the library's calls of a frame.
    #[inline(never)]
    fn library_frame(
        &mut self,
        state: &State,
        shots: &[(usize, LiveShot)],
        wanted: &mut [Vec3],
    ) -> Result<()> {
        let world = &mut self.world;
        for (&id, body) in self.agents.iter().zip(&state.agents) {
            world.observe(id, Motion::new(body.position, body.velocity))?;
        }
        for (index, shot) in shots {
            match self.threats[*index] {
                Some(id) if shot.is_spent => world.remove(id)?,
                Some(id) => world.observe(id, Motion::new(shot.position, shot.velocity))?,
                None => self.threats[*index] = Some(world.add_threat(shot_of(shot, &self.solids))?),
            }
        }
        world.update(if state.tick == 0 { 0.0 } else { DT })?;
        for (&id, wanted) in self.agents.iter().zip(wanted) {
            *wanted = world.advice(id).map_or(Vec3::ZERO, |advice| advice.velocity);
        }
        Ok(())
    }
}

impl Policy for Game {
    fn decide(&mut self, state: &State, wanted: &mut [Vec3]) -> Result<()> {
        let shots: Vec<_> = state
            .shots
            .iter()
            .enumerate()
            .filter_map(|(index, it)| Some((index, (*it)?)))
            .collect();
        self.library_frame(state, &shots, wanted)?;
        self.frames.push((shots.len(), *self.world.stats()));
        Ok(())
    }
}

fn warm_frames() -> usize {
    WARM_UP as usize * RATE as usize
}

pub(super) fn play(bench: &Bench, map: &Map, report: &mut Report) -> Result<()> {
    let scene = draw(&mut Dice::new(map, bench.options.seed, "barrage", 0))?;
    let mut world = World::with_terrain(Arc::clone(&map.stage.terrain), Settings::default())?;
    let profile = world.add_profile(Profile::shipped("reference")?);
    let agents = scene.agents().iter().map(|it| world.add_agent(profile, it.body.position));
    let agents = agents.collect::<sidestep::Result<_>>()?;
    let threats = vec![None; scene.script().shots.len()];
    let mut game =
        Game { world, solids: Arc::clone(&map.stage.solids), agents, threats, frames: Vec::new() };
    let is_counted = bench.options.tactics.only.is_some();
    if is_counted {
        callgrind::begin()?;
    }
    let hits =
        |outcome: sim::Outcome| outcome.agents.iter().map(|it| it.hurts.len()).sum::<usize>();
    let ours = hits(sim::run(&scene, &mut game)?);
    if is_counted {
        return Ok(());
    }
    let heedless = hits(sim::run(&scene, PolicyName::None.start(&scene, 0)?.as_mut())?);
    let warm = &game.frames[warm_frames()..];
    let mean = |of: fn(&(usize, Stats)) -> usize| {
        warm.iter().map(of).sum::<usize>() as f32 / warm.len() as f32
    };
    let value = format!("{:.0}; {:.1}", mean(|it| it.0), mean(|it| it.1.plans as usize));
    report.figure(&format!("{}: shots in flight; plans a frame", map.name), &value);
    report.figure("hits, and on agents that stand still", &format!("{ours}, against {heedless}"));
    Ok(())
}

pub(super) fn count(bench: &Bench, report: &mut Report) -> Result<()> {
    const MAPS: [(&str, &str); 2] = [("Berlin", "grids/Berlin_0_256.map"), Map::MESHES[1]];
    for (name, file) in MAPS {
        let Some(path) = bench.options.data(file, report) else { continue };
        let stem = path.file_stem().unwrap_or_default().to_string_lossy();
        play(bench, &Map::from_file(&stem, &path)?, report)?;
        let arguments = bench.arguments(Counted::Barrage, &path.to_string_lossy(), 1);
        let function = "sidestep_bench::tactics::barrage::Game::library_frame";
        let Some(frames) =
            callgrind::calls_and_parts(function, &[], &[callgrind::BEGINS_LATER], &arguments)?
        else {
            report.skip("valgrind is not installed");
            return Ok(());
        };
        let warm = &frames[warm_frames()..];
        let mean = warm.iter().map(|it| it.whole).sum::<f64>() / warm.len() as f64 / 1e6;
        let value = format!("{mean:.2} million instructions");
        report.target(&format!("the mean frame on {name}"), &value, "≤ 4 million", mean <= 4.0);
    }
    Ok(())
}
