//! The rows `ambush`, `driven`, `habit` and `unsettled`. Their hunters have the profile `hunter`, and so must see
//! or hear the player.

use std::sync::Arc;

use anyhow::Result;
use sidestep::Profile;
use sidestep::glam::Vec3;
use sidestep::nav::Router;
use sidestep_cli::scenes::physics::{Body, Stance};
use sidestep_cli::scenes::policy::{Advised, Policy};
use sidestep_cli::scenes::scenario::{Action, Agent, Event, Player, Scene, Script};
use sidestep_cli::scenes::sim;
use sidestep_cli::scenes::state::Runner;

use super::draw::{HEAD_START, HUNTER_SPEED, RUN, length, trip, turn_midway};
use crate::Report;
use crate::trials::{Dice, Failure, Flags, Map, Results, Share};

const NO_AMBUSH: &str = r#"(extends: "hunter", intercept_player: (ambush: (enabled: false)))"#;
const LEADING: &str = r#"(
    extends: "hunter",
    intercept_player: (guess_routes: false, learn_routes: false, ambush: (enabled: false)),
)"#;
/// A player flees for so many seconds, and has so many times the time of the direct run to arrive.
const FLIGHT: f32 = 3.0;
const DETOURS: f32 = 2.0;
/// A player this near the goal has got away, in meters.
const ARRIVED: f32 = 0.5;
/// Of so many runs in one world the first so many are not counted. They are so many seconds apart.
const RUNS: usize = 8;
const UNCOUNTED: usize = 4;
const BETWEEN_RUNS: f32 = 60.0;

/// What a row is run on.
pub struct Setup<'a> {
    pub maps: &'a [Map],
    pub flags: &'a Flags,
    pub seed: u64,
    pub scenes: usize,
}

fn hunter(name: &str, at: Vec3, player: Vec3) -> Agent {
    let heading_deg = (player.x - at.x).atan2(player.z - at.z).to_degrees();
    Agent {
        profile: "hunter".to_owned(),
        heading_deg,
        chase: Some("player".to_owned()),
        ..Agent::new(name, at)
    }
}

/// The same scene with another profile.
fn with_profile(scene: &Scene, profile: &Arc<Profile>) -> Result<Scene> {
    let mut script = scene.script().clone();
    script.profiles.values_mut().for_each(|it| *it = Arc::clone(profile));
    Scene::new(scene.stage(), script)
}

fn catches(scene: &Scene, policy: &mut dyn Policy) -> Result<bool> {
    let Script { players, events, .. } = scene.script();
    let goal = players[0].path.last().filter(|_| !events.is_empty());
    let mut is_caught = false;
    sim::run_until(scene, policy, |state, _, so_far| {
        is_caught = so_far.agents.iter().any(|it| it.done_at.is_some());
        Ok(is_caught || goal.is_some_and(|it| it.distance(state.players[0].position) <= ARRIVED))
    })?;
    Ok(is_caught)
}

/// One hunter is behind the player, and one out of their sight near the later part of their way.
fn draw_ambush(dice: &mut Dice<'_>, router: &mut Router) -> Option<Script> {
    let start = dice.anywhere()?;
    let path = trip(dice, router, start, RUN)?;
    let forward = Runner::along(&path, 1.0, 3.0).position - start;
    let behind =
        trip(dice, router, start, 6.0..15.0)?.pop().filter(|it| (it - start).dot(forward) < 0.0)?;
    let near = Runner::along(&path, length(&path), dice.between(0.5..0.9)).position;
    let ahead = trip(dice, router, near, 3.0..15.0)?.pop()?;
    let eye = Body::of_player(start).head(Stance::Upright);
    (!Body::of_player(ahead).is_seen(Stance::Upright, eye, &dice.map.stage.solids, &[]))
        .then_some(())?;
    let mut other = || trip(dice, router, start, RUN)?.pop();
    let goals = vec![other()?, *path.last()?, other()?];
    Some(Script {
        seconds: DETOURS * length(&path) / HUNTER_SPEED,
        agents: vec![hunter("behind", behind, start), hunter("ahead", ahead, start)],
        players: vec![Player { goals, ..Player::new("player", HUNTER_SPEED, path) }],
        events: vec![Event::new(0.0, "player", Action::Flee { seconds: FLIGHT })],
        ..Script::default()
    })
}

/// Without a `driver`, the one behind is left out.
pub fn ambush(setup: &Setup, driver: bool, report: &mut Report) -> Result<()> {
    let plain = Arc::new(Profile::parse(NO_AMBUSH)?);
    let results = Results::gather(setup.maps, (setup.seed, "ambush"), setup.scenes, |dice| {
        let router = &mut Router::default();
        let mut script = dice.until(|dice| Ok(draw_ambush(dice, router)))?;
        script.agents.drain(..usize::from(!driver));
        let scene = &Scene::new(&dice.map.stage, script)?;
        let play = |scene: &Scene| {
            catches(scene, &mut Advised::new(scene.stage(), scene.agents(), dice.number as u64)?)
        };
        let caught = [play(scene)?, play(&with_profile(scene, &plain)?)?];
        if !caught[0] {
            let what =
                format!("The player gets away. Without ambush they are caught: {}.", caught[1]);
            Failure {
                row: if driver { "driven" } else { "ambush" },
                script: scene.script(),
                what,
                path: &[],
            }
            .write(setup.flags, dice)?;
        }
        Ok(vec![caught])
    })?;
    let gain = compare(&results, "without ambush", report);
    report.target("points more with ambush", &gain.to_string(), "≥ 15", gain.points >= 15.0);
    Ok(())
}

/// Runs from one start, each by one of three routes that have a bend of their own. The hunter starts
/// anywhere. A `fickle` player turns off midway in the runs that count.
fn draw_runs(dice: &mut Dice<'_>, router: &mut Router, fickle: bool) -> Option<Vec<Script>> {
    let start = dice.anywhere()?;
    let mut route = || {
        let mut path = trip(dice, router, start, 12.0..30.0)?;
        let bend = path.pop()?;
        path.extend(trip(dice, router, bend, 12.0..30.0)?);
        Some(path)
    };
    let routes = [route()?, route()?, route()?];
    let run = |number| {
        let mut path = routes[dice.between(0.0..3.0) as usize].clone();
        if fickle && number >= UNCOUNTED {
            path = turn_midway(dice, router, path)?;
        }
        Some(Script {
            seconds: length(&path) / HUNTER_SPEED,
            agents: vec![hunter("hunter", trip(dice, router, start, HEAD_START)?.pop()?, start)],
            players: vec![Player::new("player", HUNTER_SPEED, path)],
            ..Script::default()
        })
    };
    (0..RUNS).map(run).collect()
}

/// Whether each of the runs that count ends in a catch.
fn play_runs(scenes: &[Scene], seed: usize) -> Result<Vec<bool>> {
    let mut policy = Advised::new(scenes[0].stage(), scenes[0].agents(), seed as u64)?;
    let play = |scene: &Scene| {
        policy.start_over(scene.agents(), BETWEEN_RUNS)?;
        catches(scene, &mut policy)
    };
    Ok(scenes.iter().map(play).collect::<Result<Vec<_>>>()?.split_off(UNCOUNTED))
}

pub fn habit(setup: &Setup, fickle: bool, report: &mut Report) -> Result<()> {
    let leading = Arc::new(Profile::parse(LEADING)?);
    let series = setup.scenes.div_ceil(RUNS - UNCOUNTED);
    let results = Results::gather(setup.maps, (setup.seed, "habit"), series, |dice| {
        let router = &mut Router::default();
        let scripts = dice.until(|dice| Ok(draw_runs(dice, router, fickle)))?;
        let ours = scripts
            .into_iter()
            .map(|it| Scene::new(&dice.map.stage, it))
            .collect::<Result<Vec<_>>>()?;
        let plain = ours.iter().map(|it| with_profile(it, &leading)).collect::<Result<Vec<_>>>()?;
        let both = play_runs(&ours, dice.number)?.into_iter().zip(play_runs(&plain, dice.number)?);
        let oracle = |scene| Ok(super::oracle::catch(scene)?.is_some());
        let best = ours[UNCOUNTED..].iter().map(oracle).collect::<Result<Vec<_>>>()?;
        Ok(both.zip(best).map(|((ours, plain), best)| [ours, plain, best]).collect::<Vec<_>>())
    })?;
    report.figure(
        "the oracle catches",
        &results.all().flatten().map(|it| it[2]).collect::<Share>().to_string(),
    );
    let gain = compare(&results, "leading by velocity", report);
    let (target, least) = if fickle {
        ("not below by more than the interval", -gain.error)
    } else {
        ("≥ 10", 10.0)
    };
    report.target(
        "points over leading by velocity",
        &gain.to_string(),
        target,
        gain.points >= least,
    );
    Ok(())
}

/// The mean of paired differences in percent, and half the width of its 95 % interval.
struct Gain {
    points: f64,
    error: f64,
}

impl std::fmt::Display for Gain {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{:.1} ± {:.1}", self.points, self.error)
    }
}

/// Reports who catches. Each result holds the runs of one world: whether `sidestep` does, and the rival.
fn compare<const N: usize>(
    results: &Results<'_, Vec<[bool; N]>>,
    rival: &str,
    report: &mut Report,
) -> Gain {
    let share = |worlds: &mut dyn Iterator<Item = &Vec<[bool; N]>>, who: usize| -> Share {
        worlds.flatten().map(|it| it[who]).collect()
    };
    report.figure(&format!("catches, {rival}"), &share(&mut results.all(), 1).to_string());
    report.figure("`sidestep` catches", &share(&mut results.all(), 0).to_string());
    let on = |(map, worlds): (&Map, &[_])| {
        format!(
            "{} {} against {}",
            map.name,
            share(&mut worlds.iter(), 0).hits,
            share(&mut worlds.iter(), 1).hits
        )
    };
    report.figure("on each map", &results.by_map().map(on).collect::<Vec<_>>().join(", "));
    let gain = |runs: &Vec<[bool; N]>| {
        runs.iter().map(|it| f64::from(it[0]) - f64::from(it[1])).sum::<f64>() / runs.len() as f64
    };
    let gains: Vec<f64> = results.all().map(gain).collect();
    let count = gains.len() as f64;
    let mean = gains.iter().sum::<f64>() / count;
    let squares: f64 = gains.iter().map(|it| (it - mean).powi(2)).sum();
    Gain { points: 100.0 * mean, error: 196.0 * squares.sqrt() / count }
}
