//! The rows `volley` and `ragged`: an agent stands in a volley of shots.

use anyhow::Result;
use sidestep::glam::Vec3;
use sidestep_cli::scenes::policy::PolicyName;
use sidestep_cli::scenes::scenario::{Agent, Scene, Script, Shot};

use super::{Bench, vantage};
use crate::Report;
use crate::survive::future::Future;
use crate::survive::trial::{describe, follow, unhurt, way_out};
use crate::trials::{Dice, Failure, Results};

/// Who came through unhurt.
struct Trial {
    oracle: bool,
    sidestep: bool,
    steer: bool,
    timeless: bool,
}

/// Shots that are fired within `spread` seconds. `None` unless they hit an agent that stands still.
fn draw(dice: &mut Dice<'_>, spread: f32) -> Result<Option<Scene>> {
    let Some(place) = dice.anywhere() else { return Ok(None) };
    let sides = dice.between(3.0..7.0) as usize;
    let shooters: Vec<Vec3> =
        (0..sides).filter_map(|_| vantage(dice, place, 10.0..25.0, 1.4)).collect();
    if shooters.len() < sides {
        return Ok(None);
    }
    let shots = (0..dice.between(10.0..51.0) as usize).map(|index| {
        let from = shooters[index % sides];
        let aim = place
            + Vec3::new(dice.between(-2.5..2.5), dice.between(0.3..1.8), dice.between(-2.5..2.5));
        let velocity = (aim - from).normalize() * dice.between(10.0..25.0);
        let start = if index == 0 { 0.0 } else { dice.between(0.0..1.0) * spread };
        Shot {
            start,
            radius: dice.between(0.05..0.2),
            ..Shot::new(format!("shot {index}"), from, velocity)
        }
    });
    let (shots, agents) = (shots.collect(), vec![Agent::new("guard", place)]);
    let scene =
        Scene::new(&dice.map.stage, Script { seconds: 4.0, agents, shots, ..Script::default() })?;
    Ok((!unhurt(&scene, PolicyName::None, 0)?).then_some(scene))
}

pub(super) fn at_once(bench: &Bench, report: &mut Report) -> Result<()> {
    measure(bench, ("volley", 0.0), report)
}

/// The oracle knows the shots that are yet to be fired. Nobody else does.
pub(super) fn ragged(bench: &Bench, report: &mut Report) -> Result<()> {
    measure(bench, ("ragged", 0.5), report)
}

fn measure(bench: &Bench, (row, spread): (&'static str, f32), report: &mut Report) -> Result<()> {
    let results = Results::gather(&bench.maps, (bench.options.seed, row), bench.scenes, |dice| {
        let scene = &dice.until(|dice| draw(dice, spread))?;
        let script = scene.script();
        let empty = &Scene::new(scene.stage(), Script { agents: Vec::new(), ..script.clone() })?;
        let way_out =
            way_out(scene, &Future::rehearse(empty, PolicyName::None.start(empty, 0)?.as_mut())?)?;
        let (ours, _) =
            follow(scene, PolicyName::Sidestep.start(scene, dice.number as u64)?.as_mut())?;
        if let Some((hurt, path)) = ours.hurts.first().zip(way_out.as_ref()) {
            let what = describe(script, hurt);
            Failure { row, script, what, path }.write(&bench.options.trials, dice)?;
        }
        Ok(Trial {
            oracle: way_out.is_some(),
            sidestep: ours.hurts.is_empty(),
            steer: unhurt(scene, PolicyName::Steer, dice.number)?,
            timeless: unhurt(scene, PolicyName::Static, dice.number)?,
        })
    })?;
    let of_oracle = |won: fn(&Trial) -> bool| results.share(|it| it.oracle.then(|| won(it)));
    report.figure("the oracle survives", &results.share(|it| Some(it.oracle)).to_string());
    report.figure(
        "the same, of the scenes that `sidestep` does",
        &results.share(|it| it.sidestep.then_some(it.oracle)).to_string(),
    );
    report.figure(
        "`steer` unhurt, of the scenes that the oracle survives",
        &of_oracle(|it| it.steer).to_string(),
    );
    report.figure("`static` unhurt, of those", &of_oracle(|it| it.timeless).to_string());
    of_oracle(|it| it.sidestep).at_least(97.0, "`sidestep` unhurt, of those", report);
    report.figure("on each map", &results.on_each_map(|it| it.oracle.then_some(it.sidestep)));
    Ok(())
}
