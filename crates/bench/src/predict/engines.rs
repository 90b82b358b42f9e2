//! Forecasts through a `World`, against throws that five engines have recorded.

use std::hint::black_box;
use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use rapier3d::prelude::{ColliderBuilder, PhysicsWorld, RigidBodyBuilder};
use sidestep::glam::{Vec3, Vec3Swizzles};
use sidestep::level::Collision;
use sidestep::nav::Terrain;
use sidestep::predict::{BodyShape, Engine, Physics, Projectile, ProjectileForecast, Sighting};
use sidestep::{Motion, Settings, World};
use sidestep_cli::tracks::{Errors, Recording};

use super::coverage;
use super::scenes::Scene;
use crate::{Options, Report};

/// The place at this time is forecast from each of these, in seconds.
const FUSE: f32 = 3.0;
const ASKED_AT: [f64; 5] = [0.0, 0.5, 1.0, 1.5, 2.0];
/// The throws that an untold world sees before it is judged.
const LESSONS: usize = 30;
/// What the recordings were made with.
const RESTITUTION: f32 = 0.3;
const FRICTION: f32 = 0.6;
const CAPSULE_RADIUS: f32 = 0.035;
const CAPSULE_LENGTH: f32 = 0.14;
/// Times are the best of this many passes, on both sides.
const PASSES: usize = 7;

type Throw = Vec<Sighting>;

/// One forecast's error in meters, and whether its spread and its ellipse held the truth.
type Verdict = (f32, [bool; 2]);

pub fn run(options: &Options, report: &mut Report) -> Result<()> {
    let Some(room) = options.data("throws/room.obj", report) else { return Ok(()) };
    let scene = Scene::mesh(&room)?;
    let terrain = Arc::new(Terrain::new(scene.level.clone(), &Default::default())?);
    for (engine, is_capsule) in
        Engine::RECORDED.into_iter().flat_map(|it| [(it, false), (it, true)])
    {
        let name = format!("{engine:?}_{}.csv", if is_capsule { "capsule" } else { "ball" })
            .to_lowercase();
        let Some(path) = options.data(&format!("throws/{name}"), report) else { continue };
        let all: Vec<Throw> = Recording::load(&path)?.throws().collect();
        let mut throws = all.clone();
        throws.retain(|throw| !tunnels(throw, &scene.level));
        // Other seeds learn from other throws.
        let first = options.seed.wrapping_sub(1) as usize % 5 * LESSONS % throws.len().max(1);
        throws.rotate_left(first);
        report.section(&format!(
            "{name}: {} throws, and {} that go through a wall",
            throws.len(),
            all.len() - throws.len()
        ));

        let new_world = || World::with_terrain(Arc::clone(&terrain), Settings::default());
        let untold = &Physics::default();
        let mut firsts = Vec::new();
        for throw in &throws {
            firsts.extend(play(&mut new_world()?, std::slice::from_ref(throw), untold)?);
        }
        let share = 100.0 * held(&firsts, 0);
        let what = format!(
            "untold, first throw: the spread holds (median error {:.2} m)",
            median(&firsts)
        );
        report.target(&what, &format!("{share:.1} %"), "≥ 80 %", share >= 80.0);

        let slack = if engine == Engine::Bullet { 1.5 } else { 1.0 };
        let [learned, stated] = if is_capsule { [1.0, 0.5] } else { [0.3, 0.15] };
        let world = &mut new_world()?;
        let (seen, unseen) =
            throws.split_at_checked(LESSONS).context("there are too few throws")?;
        play(world, seen, untold)?;
        judge(report, "untold, after 30 throws", &play(world, unseen, untold)?, learned * slack);
        let told = &told(engine, is_capsule);
        judge(report, "told", &play(&mut new_world()?, &throws, told)?, stated * slack);
        if engine == Engine::Rapier && is_capsule && !options.untimed {
            speed(report, &scene, &throws, told)?;
        }
    }
    Ok(())
}

fn told(engine: Engine, is_capsule: bool) -> Physics {
    let mut physics = Physics::preset(engine);
    (physics.restitution, physics.friction) = (RESTITUTION, FRICTION);
    if is_capsule {
        (physics.shape, physics.radius) = (BodyShape::capsule(CAPSULE_LENGTH), CAPSULE_RADIUS);
    }
    physics
}

/// Whether the engine let it out of the room, or it ends early.
fn tunnels(throw: &Throw, level: &sidestep::level::Level) -> bool {
    let is_inside = |seen: &Sighting| {
        level.bounds().contains_local_point(seen.position.with_y(seen.position.y.min(1.0)))
    };
    !throw.iter().all(is_inside) || throw.last().is_none_or(|it| it.time < f64::from(FUSE) - 0.01)
}

fn grenade(seen: &Sighting, physics: &Physics) -> Projectile {
    let mut grenade =
        Projectile::grenade(seen.position, seen.velocity.unwrap_or_default(), FUSE, 5.0);
    grenade.spin = seen.spin.unwrap_or_default();
    grenade.rotation = seen.rotation.unwrap_or_default();
    grenade.physics.clone_from(physics);
    grenade
}

/// Shows a world each throw in turn, with an update for each row.
fn play(world: &mut World, throws: &[Throw], physics: &Physics) -> Result<Vec<Verdict>> {
    let mut verdicts = Vec::new();
    for throw in throws {
        let (Some(first), Some(last)) = (throw.first(), throw.last()) else { continue };
        let id = world.add_threat(grenade(first, physics))?;
        let mut before = first.time;
        for seen in throw {
            let mut motion = Motion::at(seen.position);
            (motion.velocity, motion.spin, motion.rotation) =
                (seen.velocity, seen.spin, seen.rotation);
            world.observe(id, motion)?;
            world.update((seen.time - std::mem::replace(&mut before, seen.time)) as f32)?;
            if ASKED_AT.iter().any(|time| (seen.time - time).abs() < 0.01) {
                let end = world.projectile_forecast(id).and_then(|it| it.0.explosion());
                let end = end.context("a timed grenade has no explosion")?;
                let off = last.position - end.position;
                let [along, across] =
                    [end.direction.xz(), end.direction.xz().perp()].map(|it| it.dot(off.xz()));
                let in_ellipse =
                    (along / end.spread_along).hypot(across / end.spread_across) <= 1.0;
                verdicts.push((off.length(), [off.length() <= end.spread, in_ellipse]));
            }
        }
        world.remove(id)?;
    }
    Ok(verdicts)
}

fn median(verdicts: &[Verdict]) -> f32 {
    verdicts.iter().map(|it| it.0).collect::<Errors>().percentile(0.5)
}

fn held(verdicts: &[Verdict], by: usize) -> f32 {
    verdicts.iter().filter(|it| it.1[by]).count() as f32 / verdicts.len() as f32
}

fn judge(report: &mut Report, what: &str, verdicts: &[Verdict], most: f32) {
    let error = median(verdicts);
    report.target(
        &format!("{what}: median error"),
        &format!("{error:.3} m"),
        &format!("≤ {most:.3} m"),
        error <= most,
    );
    let what = format!("{what}: the spread holds (the ellipse {:.1} %)", 100.0 * held(verdicts, 1));
    coverage(report, &what, held(verdicts, 0));
}

/// Times the capsules' forecasts from the hand against rapier's own steps.
fn speed(report: &mut Report, scene: &Scene, throws: &[Throw], physics: &Physics) -> Result<()> {
    let grenades: Vec<_> = throws.iter().map(|throw| grenade(&throw[0], physics)).collect();
    let material = |it: ColliderBuilder| it.restitution(RESTITUTION).friction(FRICTION);
    let mut world = PhysicsWorld::new();
    world.gravity = Vec3::NEG_Y * 9.81;
    for (_, shape) in &scene.shapes {
        world.insert_collider(material(ColliderBuilder::new(shape.clone())), None);
    }
    let level: &dyn Collision = &scene.level;
    let mut forecast = ProjectileForecast::default();
    let (mut ours, mut theirs) = (Duration::MAX, Duration::MAX);
    for _ in 0..PASSES {
        let mut spent = Duration::ZERO;
        for it in &grenades {
            let body = RigidBodyBuilder::dynamic()
                .translation(it.position)
                .rotation(it.rotation.to_scaled_axis());
            let body = body.linvel(it.velocity).angvel(it.spin).ccd_enabled(true);
            let capsule =
                ColliderBuilder::capsule_y(CAPSULE_LENGTH / 2.0 - CAPSULE_RADIUS, CAPSULE_RADIUS);
            let (handle, _) = world.insert(body, material(capsule));
            let start = Instant::now();
            (0..(60.0 * FUSE) as u32).for_each(|_| world.step());
            spent += start.elapsed();
            world.remove_body(handle);
        }
        theirs = theirs.min(spent);
        let start = Instant::now();
        grenades.iter().try_for_each(|it| it.forecast_into(level, black_box(&mut forecast)))?;
        ours = ours.min(start.elapsed());
    }
    super::speed(report, [ours, theirs], grenades.len(), 8.0);
    Ok(())
}
