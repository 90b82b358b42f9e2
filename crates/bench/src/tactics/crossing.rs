//! The row `crossing`: an agent is ordered over ground that two guns sweep.

use anyhow::Result;
use sidestep::glam::{Vec3, Vec3Swizzles};
use sidestep_cli::scenes::physics::{Stance, tick_at};
use sidestep_cli::scenes::policy::PolicyName;
use sidestep_cli::scenes::scenario::{Agent, Gun, Scene, Script};
use sidestep_cli::scenes::sim::{self, AgentOutcome};

use super::{Bench, lattice, vantage};
use crate::Report;
use crate::survive::trial::describe;
use crate::trials::{Dice, Failure, Results};

const SECONDS: f32 = 25.0;
/// A walk that ignores the guns takes at most this many seconds.
const LONGEST_WALK: f32 = 8.0;

struct Trial {
    oracle: bool,
    sidestep: AgentOutcome,
    timeless: AgentOutcome,
}

/// Until it has arrived, or for at most so many seconds.
fn cross(scene: &Scene, policy: PolicyName, seed: usize, seconds: f32) -> Result<AgentOutcome> {
    let mut policy = policy.start(scene, seed as u64)?;
    let mut outcome = sim::run_until(scene, policy.as_mut(), |state, _, so_far| {
        Ok(so_far.agents[0].done_at.is_some() || state.time() > seconds)
    })?;
    Ok(outcome.agents.swap_remove(0))
}

fn is_won(outcome: &AgentOutcome) -> bool {
    outcome.hurts.is_empty() && outcome.done_at.is_some()
}

/// A gun that is aimed at a place, and never reaches a body at either of the `ends`.
fn gun(dice: &mut Dice<'_>, name: &str, mark: Vec3, ends: [Vec3; 2]) -> Option<Gun> {
    let height = dice.between(1.0..2.2);
    let at = vantage(dice, mark, 8.0..20.0, height)?;
    let aim = (mark - at).xz();
    let gun = Gun {
        name: name.to_owned(),
        at,
        heading_deg: aim.x.atan2(aim.y).to_degrees(),
        cone_deg: dice.between(8.0..20.0),
        range: 40.0,
        damage_per_second: dice.between(20.0..80.0),
        start: 0.0,
        seconds: SECONDS,
        turn_deg_per_s: dice.between(10.0..40.0) * if dice.chance(0.5) { 1.0 } else { -1.0 },
        sweep_deg: Some(dice.between(15.0..50.0)),
        bursts: Some((dice.between(2.0..4.0), dice.between(0.8..2.0))),
        owner: None,
    };
    let body = sidestep_cli::scenes::physics::Body::of_player(Vec3::ZERO);
    let reaches = |&end: &Vec3| {
        let mut ticks = (0..tick_at(SECONDS)).filter_map(|tick| gun.live(tick, None));
        body.at(end).is_seen(Stance::Upright, at, &dice.map.stage.solids, &[])
            && ticks.any(|it| it.covers(end))
    };
    (!ends.iter().any(reaches)).then_some(gun)
}

/// `None` unless the shortest way is hurt.
fn draw(dice: &mut Dice<'_>) -> Result<Option<Scene>> {
    let mut script = || {
        let start = dice.anywhere()?;
        let goal = dice.around(start, 14.0..26.0)?;
        (dice.map.stage.terrain.reachable(start, goal, 0.3) == Ok(true)).then_some(())?;
        let mut gun = |name| {
            dice.attempt(6, |dice| {
                let middle = start.lerp(goal, dice.between(0.35..0.65));
                let mark = dice.around(middle, 0.0..3.0)?;
                gun(dice, name, mark, [start, goal])
            })
        };
        let guns = vec![gun("first gun")?, gun("second gun")?];
        let agents = vec![Agent { go_to: Some(goal), ..Agent::new("runner", start) }];
        Some(Script { seconds: SECONDS, agents, guns, ..Script::default() })
    };
    let Some(script) = script() else { return Ok(None) };
    let scene = Scene::new(&dice.map.stage, script)?;
    let heedless = cross(&scene, PolicyName::None, 0, LONGEST_WALK)?;
    Ok((heedless.done_at.is_some()
        && heedless.hurts.iter().all(|it| it.by.is_some())
        // Nobody can avoid what comes before they have reacted and stopped.
        && heedless.hurts.first().is_some_and(|it| it.time > 0.5))
    .then_some(scene))
}

pub(super) fn measure(bench: &Bench, report: &mut Report) -> Result<()> {
    let results =
        Results::gather(&bench.maps, (bench.options.seed, "crossing"), bench.scenes, |dice| {
            let scene = &dice.until(draw)?;
            let script = scene.script();
            let trial = Trial {
                oracle: script.agents[0].go_to.is_some_and(|goal| lattice::can_cross(scene, goal)),
                sidestep: cross(scene, PolicyName::Sidestep, dice.number, SECONDS)?,
                timeless: cross(scene, PolicyName::Static, dice.number, SECONDS)?,
            };
            if trial.oracle && !is_won(&trial.sidestep) {
                let hurt = trial.sidestep.hurts.first().map(|hurt| describe(script, hurt));
                let what = hurt.unwrap_or_else(|| "It never arrives.".to_owned());
                Failure { row: "crossing", script, what, path: &[] }
                    .write(&bench.options.trials, dice)?;
            }
            Ok(trial)
        })?;
    let ours = |it: &Trial| it.oracle.then(|| is_won(&it.sidestep));
    report.figure("the oracle arrives unhurt", &results.share(|it| Some(it.oracle)).to_string());
    report.figure(
        "the same, of the scenes where `sidestep` does",
        &results.share(|it| is_won(&it.sidestep).then_some(it.oracle)).to_string(),
    );
    report.figure(
        "`static` arrives unhurt, of the oracle's scenes",
        &results.share(|it| it.oracle.then(|| is_won(&it.timeless))).to_string(),
    );
    results.share(ours).at_least(95.0, "`sidestep` arrives unhurt, of those", report);
    report.figure("on each map", &results.on_each_map(ours));
    let damage =
        |of: fn(&Trial) -> &AgentOutcome| results.all().map(|it| of(it).damage()).sum::<f32>();
    let (ours, theirs) = (damage(|it| &it.sidestep), damage(|it| &it.timeless));
    let value = format!("{ours:.0} against {theirs:.0}");
    report.target(
        "damage in all scenes, against `static`'s",
        &value,
        "at most half",
        ours <= theirs / 2.0,
    );
    Ok(())
}
