//! The rows `search` and `heels`: two hunters look for a player who has run out of their sight and
//! hides. In the first they are held up until the player has hidden.

use anyhow::Result;
use sidestep::glam::Vec3;
use sidestep::nav::Router;
use sidestep_cli::scenes::physics::{Body, Stance};
use sidestep_cli::scenes::policy::{Policy, PolicyName};
use sidestep_cli::scenes::scenario::{Action, Agent, Event, Player, Scene, Script};
use sidestep_cli::scenes::sim;
use sidestep_cli::scenes::state::Runner;

use super::sweeper::{Sweeper, sees};
use super::{Bench, HEAD};
use crate::Report;
use crate::intercept::draw::{HUNTER_SPEED, RUN, length, trip};
use crate::trials::{Dice, Failure, Results};

const SECONDS: f32 = 30.0;
/// The player runs on for at least so many meters out of sight.
const LEAST_RUN: f32 = 20.0;
/// They are lost at least so many meters from the hunters.
const LEAST_LEAD: f32 = 8.0;
/// Of so many places they hide in the one that is seen from fewest of so many points around.
const HIDING_PLACES: usize = 20;
const LOOKS: usize = 60;

/// The scene begins at the last moment at which the hunters see the player.
fn draw(dice: &mut Dice<'_>, router: &mut Router) -> Option<Script> {
    let first = dice.anywhere()?;
    let hunters = [first, dice.around(first, 1.5..4.0)?];
    let start = dice.around(first, 8.0..20.0)?;
    let solids = &dice.map.stage.solids;
    let is_seen_from = |from: Vec3, feet: Vec3| {
        Body::of_player(feet).is_seen(Stance::Upright, from + Vec3::Y * HEAD, solids, &[])
    };
    let is_seen = |feet: Vec3| hunters.iter().any(|&it| is_seen_from(it, feet));
    (is_seen(start) && dice.map.stage.terrain.reachable(first, start, 0.3) == Ok(true))
        .then_some(())?;
    let mut ways: Vec<_> =
        (0..HIDING_PLACES).filter_map(|_| trip(dice, router, start, RUN)).collect();
    ways.retain(|way| way.last().is_some_and(|&it| !is_seen(it)));
    let mut exposure = |place: Vec3| {
        let around = (0..LOOKS).filter_map(|_| dice.around(place, 2.0..15.0));
        around.filter(|&it| is_seen_from(it, place)).count()
    };
    let mut path = ways.into_iter().min_by_key(|way| exposure(way[way.len() - 1]))?;
    let (all, end) = (length(&path), *path.last()?);
    let along = |meters: f32| Runner::along(&path, 1.0, meters).position;
    let gone = (0..(all * 2.0) as u32).map(|it| it as f32 / 2.0).rfind(|&it| is_seen(along(it)))?;
    let lost_at = along(gone);
    let is_far = hunters.iter().all(|it| it.distance(lost_at) > LEAST_LEAD);
    (is_far && all - gone >= LEAST_RUN && !is_seen_from(lost_at, end)).then_some(())?;
    let passed = (1..=path.len()).take_while(|&count| length(&path[..count]) <= gone).count();
    path.splice(..passed, [lost_at]);
    let hunter = |(name, at): (&str, Vec3)| Agent {
        profile: "hunter".to_owned(),
        heading_deg: (lost_at.x - at.x).atan2(lost_at.z - at.z).to_degrees(),
        chase: Some("player".to_owned()),
        ..Agent::new(name, at)
    };
    let agents = ["first", "second"].into_iter().zip(hunters).map(hunter).collect();
    Some(Script {
        seconds: SECONDS,
        agents,
        players: vec![Player::new("player", HUNTER_SPEED, path)],
        ..Script::default()
    })
}

/// Seconds from when the hunters can move until one first sees the player in their hiding place.
fn found_at(scene: &Scene, policy: &mut dyn Policy) -> Result<Option<f32>> {
    let mut found = None;
    sim::run_until(scene, policy, |state, policy, _| {
        let player = state.players[0];
        let finds = |(index, body): (usize, &Body)| {
            let heading = policy.heading(index).unwrap_or(body.velocity.x.atan2(body.velocity.z));
            sees(scene.stage(), body, heading, player.position)
        };
        let is_found = player.velocity == Vec3::ZERO && state.agents.iter().enumerate().any(finds);
        found = is_found.then(|| state.time() + SECONDS - scene.script().seconds);
        Ok(is_found)
    })?;
    Ok(found)
}

pub(super) fn at_heels(bench: &Bench, report: &mut Report) -> Result<()> {
    measure(bench, ("heels", false), report)
}

pub(super) fn held_up(bench: &Bench, report: &mut Report) -> Result<()> {
    measure(bench, ("search", true), report)
}

fn measure(bench: &Bench, (row, is_held): (&'static str, bool), report: &mut Report) -> Result<()> {
    let results =
        Results::gather(&bench.maps, (bench.options.seed, "search"), bench.scenes, |dice| {
            let router = &mut Router::default();
            let mut script = dice.until(|dice| Ok(draw(dice, router)))?;
            let wait = if is_held { length(&script.players[0].path) / HUNTER_SPEED } else { 0.0 };
            let stun = |it: &Agent| Event::new(0.0, &it.name, Action::Stun { seconds: wait });
            script.events = script.agents.iter().map(stun).collect();
            script.seconds += wait;
            let scene = &Scene::new(&dice.map.stage, script)?;
            let ours =
                found_at(scene, PolicyName::Sidestep.start(scene, dice.number as u64)?.as_mut())?;
            let (headings, lost_at) =
                (scene.agents().iter().map(|it| it.heading), scene.script().players[0].path[0]);
            let plain = found_at(scene, &mut Sweeper::new(scene.stage(), headings, lost_at))?;
            if ours.is_none() {
                let what =
                    format!("The player is not found. The baseline finds them at {plain:?} s.");
                Failure { row, script: scene.script(), what, path: &[] }
                    .write(&bench.options.trials, dice)?;
            }
            Ok([ours, plain, found_at(scene, PolicyName::None.start(scene, 0)?.as_mut())?])
        })?;
    report.figure(
        "walking to the nearest unseen place finds them in 30 s",
        &results.share(|it| Some(it[1].is_some())).to_string(),
    );
    results.share(|it| Some(it[0].is_some())).at_least(90.0, "`sidestep` does", report);
    report.figure("on each map", &results.on_each_map(|it| Some(it[0].is_some())));
    let mean = |who: usize| {
        results.all().map(|it| it[who].unwrap_or(SECONDS)).sum::<f32>()
            / results.all().count() as f32
    };
    report.figure(
        "hunters who know the place and run there",
        &format!("{:.1} s: {:.2} of the baseline", mean(2), mean(2) / mean(1)),
    );
    let value = format!("{:.1} s against {:.1} s: {:.2}", mean(0), mean(1), mean(0) / mean(1));
    report.target(
        "the mean time, with 30 s for a failure",
        &value,
        "≤ 0.6",
        mean(0) <= 0.6 * mean(1),
    );
    Ok(())
}
