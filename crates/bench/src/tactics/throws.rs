//! The rows `throw`, `moving` and `planning`: a hunter throws a grenade at a player.

use std::f32::consts::{FRAC_PI_2, TAU};
use std::hint::black_box;

use anyhow::Result;
use sidestep::glam::{Quat, Vec3};
use sidestep::nav::{Router, Terrain};
use sidestep::predict::{Projectile, ProjectileForecast};
use sidestep::throw::{Dodge, ThrowPlanner, ThrowRequest};
use sidestep_cli::scenes::physics::{BallPhysics, Body, Stance};
use sidestep_cli::scenes::policy::PolicyName;
use sidestep_cli::scenes::scenario::{
    Action, Agent, Event, Grenade, Player, Scene, Script, ThrowAt,
};
use sidestep_cli::scenes::sim::{self, Outcome};

use super::{Bench, Counted, HEAD};
use crate::intercept::draw::{SPEED, trip};
use crate::trials::{Dice, Failure, Map, Results};
use crate::{Report, callgrind};

const HAND: f32 = 1.6;
const SAMPLES: usize = 10_000;
/// A scene lasts so many seconds longer than the fuse.
const SPARE: f32 = 1.5;
/// Planning is counted in only so many scenes on each map.
const COUNTED: usize = 200;

#[derive(Clone, Copy, PartialEq)]
enum Target {
    Hidden,
    Runs,
    Dodges,
}

fn draw(dice: &mut Dice<'_>, kind: Target) -> Option<Script> {
    let at = dice.anywhere()?;
    let target = dice.around(at, 8.0..20.0)?;
    let is_seen = Body::of_player(target).is_seen(
        Stance::Upright,
        at + Vec3::Y * HEAD,
        &dice.map.stage.solids,
        &[],
    );
    (is_seen != (kind == Target::Hidden)).then_some(())?;
    let (max_speed, fuse, blast_radius) =
        (dice.between(12.0..20.0), dice.between(2.0..3.5), dice.between(4.0..7.0));
    let throw_at = Some(ThrowAt { target: "player".to_owned(), max_speed, fuse, blast_radius });
    let heading_deg = (target.x - at.x).atan2(target.z - at.z).to_degrees();
    let thrower =
        Agent { profile: "hunter".to_owned(), heading_deg, throw_at, ..Agent::new("thrower", at) };
    let mut script = Script { seconds: fuse + SPARE, agents: vec![thrower], ..Script::default() };
    let path = match kind {
        Target::Runs => trip(dice, &mut Router::default(), target, 15.0..40.0)?,
        Target::Hidden | Target::Dodges => vec![target],
    };
    script.players.push(Player::new("player", SPEED, path));
    script
        .events
        .extend((kind == Target::Dodges).then(|| Event::new(0.0, "player", Action::Dodge)));
    for name in ["first friend", "second friend"].into_iter().filter(|_| kind == Target::Hidden) {
        let Some(place) = dice.around(target, 5.0..12.0).filter(|it| it.distance(at) > 1.0) else {
            continue;
        };
        script.agents.push(Agent::new(name, place));
        // Only the throw is to spare them.
        script.events.push(Event::new(0.0, name, Action::Slow { speed: 0.0 }));
    }
    Some(script)
}

fn scene(dice: &mut Dice<'_>, kind: Target) -> Result<Scene> {
    let script = dice.until(|dice| Ok(draw(dice, kind)))?;
    Scene::new(&dice.map.stage, script)
}

fn order(scene: &Scene) -> &ThrowAt {
    scene.agents()[0].throw.as_ref().expect("the first agent throws")
}

fn grenade(scene: &Scene) -> Projectile {
    let hand = scene.agents()[0].body.position + Vec3::Y * HAND;
    let mut grenade =
        Projectile::grenade(hand, Vec3::ZERO, order(scene).fuse, order(scene).blast_radius);
    grenade.physics = BallPhysics::default().into();
    grenade
}

/// Meters from a blast to a body, if it reaches that.
fn reach(scene: &Scene, blast: Vec3, body: &Body) -> Option<f32> {
    let is_clear = || scene.stage().solids.is_clear(blast, body.chest(Stance::Upright));
    Some(body.distance_to(blast)).filter(|&it| it < order(scene).blast_radius && is_clear())
}

/// Throws at random that reach the player where they start, and no agent: each velocity, and its miss.
fn sample<'a>(dice: &'a mut Dice<'_>, scene: &'a Scene) -> impl Iterator<Item = (Vec3, f32)> {
    let (mut grenade, mut forecast) = (grenade(scene), ProjectileForecast::default());
    let target = Body::of_player(scene.script().players[0].path[0]);
    let toward = scene.agents()[0].heading;
    (0..SAMPLES).filter_map(move |number| {
        // Half go toward the target, and half anywhere.
        let width = if number % 2 == 0 { FRAC_PI_2 } else { TAU };
        let turn = Quat::from_rotation_y(toward + dice.between(-0.5..0.5) * width);
        let way = turn * Quat::from_rotation_x(-dice.between(-0.6..1.5)) * Vec3::Z;
        grenade.velocity = way * order(scene).max_speed * dice.between(0.2..1.0);
        grenade.forecast_into(scene.stage().terrain.collision(), &mut forecast).ok()?;
        let blast = forecast.explosion()?.position;
        let miss = reach(scene, blast, &target)?;
        scene
            .agents()
            .iter()
            .all(|it| reach(scene, blast, &it.body).is_none())
            .then_some((grenade.velocity, miss))
    })
}

fn play(scene: &Scene, seed: usize) -> Result<Outcome> {
    sim::run(scene, PolicyName::Sidestep.start(scene, seed as u64)?.as_mut())
}

pub(super) fn at_hidden(bench: &Bench, report: &mut Report) -> Result<()> {
    let results =
        Results::gather(&bench.maps, (bench.options.seed, "throw"), bench.scenes, |dice| {
            let scene = &scene(dice, Target::Hidden)?;
            let (half, outcome) = (order(scene).blast_radius / 2.0, play(scene, dice.number)?);
            let exists = sample(dice, scene).any(|it| it.1 <= half);
            let target = Body::of_player(scene.script().players[0].path[0]);
            let miss = outcome.explosions[0].and_then(|blast| reach(scene, blast, &target));
            let (lands, spares) = (miss.is_some_and(|it| it <= half), outcome.damage() == 0.0);
            if exists && !lands || !spares {
                let what = format!(
                    "The blast is at {:?}, {miss:?} m off. It spares friends: {spares}.",
                    outcome.explosions[0]
                );
                Failure { row: "throw", script: scene.script(), what, path: &[] }
                    .write(&bench.options.trials, dice)?;
            }
            Ok((exists, lands, spares))
        })?;
    let lands = |it: &(bool, bool, bool)| it.0.then_some(it.1);
    report.figure("10,000 sampled throws find a way", &results.share(|it| Some(it.0)).to_string());
    results.share(lands).at_least(95.0, "the blast is within half its radius, of those", report);
    report.figure("on each map", &results.on_each_map(lands));
    results.share(|it| Some(it.2)).at_least(100.0, "no friend is hurt, nor the thrower", report);
    Ok(())
}

pub(super) fn at_moving(bench: &Bench, report: &mut Report) -> Result<()> {
    let results =
        Results::gather(&bench.maps, (bench.options.seed, "moving"), bench.scenes, |dice| {
            let kind = if dice.number % 2 == 0 { Target::Runs } else { Target::Dodges };
            let scene = &scene(dice, kind)?;
            let ours = play(scene, dice.number)?.damage_to_player(0);
            let best = sample(dice, scene).min_by(|a, b| a.1.total_cmp(&b.1));
            let Some((velocity, _)) = best else { return Ok((kind, ours, 0.0)) };
            let (mut script, ThrowAt { fuse, blast_radius, .. }) =
                (scene.script().clone(), order(scene));
            script.agents[0].throw_at = None;
            script.grenades = vec![Grenade::new(
                "plain",
                grenade(scene).position,
                velocity,
                *fuse,
                *blast_radius,
            )];
            Ok((
                kind,
                ours,
                play(&Scene::new(scene.stage(), script)?, dice.number)?.damage_to_player(0),
            ))
        })?;
    for (what, kind) in [("who runs", Target::Runs), ("who dodges", Target::Dodges)] {
        let trials = results.all().filter(|it| it.0 == kind);
        let count = trials.clone().count() as f32;
        let (ours, plain) =
            trials.fold((0.0, 0.0), |sum, it| (sum.0 + it.1 / count, sum.1 + it.2 / count));
        let value = format!("{ours:.1} against {plain:.1}: {:.2} ×", ours / plain);
        report.target(
            &format!("mean damage to one {what}, against a plain throw"),
            &value,
            "≥ 1.5 ×",
            ours >= 1.5 * plain,
        );
    }
    Ok(())
}

#[inline(never)]
fn library_throw(
    planner: &mut ThrowPlanner,
    terrain: &Terrain,
    request: &ThrowRequest,
) -> Result<bool> {
    Ok(planner.plan(terrain, request)?.is_ok())
}

/// Plans the throw of each scene of `throw` on the first map.
pub(super) fn plan_all(bench: &Bench) -> Result<()> {
    let map = &bench.maps[0];
    let request = |number| {
        let scene =
            &scene(&mut Dice::new(map, bench.options.seed, "throw", number), Target::Hidden)?;
        let mut request = ThrowRequest::new(
            grenade(scene),
            order(scene).max_speed,
            scene.script().players[0].path[0],
        );
        request.friends = scene.agents().iter().map(|it| it.body.position).collect();
        request.dodge = Some(Dodge::new(0.4, SPEED));
        Ok(request)
    };
    let requests = (0..bench.scenes).map(request).collect::<Result<Vec<_>>>()?;
    let planner = &mut ThrowPlanner::default();
    callgrind::begin()?;
    requests.iter().try_for_each(|it| {
        library_throw(planner, &map.stage.terrain, it).map(|it| _ = black_box(it))
    })
}

pub(super) fn count(bench: &Bench, report: &mut Report) -> Result<()> {
    for (name, file) in [("Berlin", "grids/Berlin_0_256.map"), Map::MESHES[1]] {
        let Some(path) = bench.options.data(file, report) else { continue };
        let arguments =
            bench.arguments(Counted::Throws, &path.to_string_lossy(), bench.scenes.min(COUNTED));
        let function = "sidestep_bench::tactics::throws::library_throw";
        let Some(calls) =
            callgrind::calls_and_parts(function, &[], &[callgrind::BEGINS_LATER], &arguments)?
        else {
            report.skip("valgrind is not installed");
            return Ok(());
        };
        let mut all: Vec<f64> = calls.iter().map(|it| it.whole / 1e6).collect();
        all.sort_by(f64::total_cmp);
        let (mean, worst) = (all.iter().sum::<f64>() / all.len() as f64, all[all.len() - 1]);
        report.target(
            &format!("the mean plan on {name}"),
            &format!("{mean:.2} million instructions"),
            "≤ 5 million",
            mean <= 5.0,
        );
        report.figure(
            "the median plan; the worst",
            &format!("{:.2} million; {worst:.2} million", all[all.len() / 2]),
        );
    }
    Ok(())
}
