//! What a world learns, from throws that rapier makes with constants that the library has not met.

use glam::{Quat, Vec3, vec3};
use rand::{Rng, SeedableRng};
use rand_pcg::Pcg64;
use rapier3d::prelude::{ColliderBuilder, PhysicsWorld, RigidBodyBuilder};
use sidestep::level::Level;
use sidestep::predict::{BodyAxis, BodyShape, Learner, Physics, Projectile, Sighting, ThreatKind};
use sidestep::{Budget, Motion, Settings, World};

use crate::{boxes, close, near, refused, within};

const GRAVITY: f32 = 14.0;
const RESTITUTION: f32 = 0.55;
const FRICTION: f32 = 0.8;
const DAMPING: [f32; 2] = [0.15, 0.6];
const HZ: u16 = 50;
/// A floor and four walls.
const ROOM: [([f32; 3], [f32; 3]); 5] = [
    ([-9.0, -1.0, -9.0], [9.0, 0.0, 9.0]),
    ([-9.0, 0.0, -9.0], [-8.0, 9.0, 9.0]),
    ([8.0, 0.0, -9.0], [9.0, 9.0, 9.0]),
    ([-9.0, 0.0, -9.0], [9.0, 9.0, -8.0]),
    ([-9.0, 0.0, 8.0], [9.0, 9.0, 9.0]),
];

type Throw = Vec<Sighting>;

/// Throws of 3 s, seen on every step. `meddle` may change the velocity before each.
fn throws(
    shape: &ColliderBuilder,
    count: usize,
    meddle: impl Fn(usize, u16) -> Option<Vec3>,
) -> Vec<Throw> {
    let random = &mut Pcg64::seed_from_u64(3);
    let material = |it: ColliderBuilder| it.restitution(RESTITUTION).friction(FRICTION);
    let mut physics = PhysicsWorld::new();
    physics.gravity = Vec3::NEG_Y * GRAVITY;
    physics.integration_parameters.dt = f32::from(HZ).recip();
    for (low, high) in ROOM.map(|(low, high)| (Vec3::from(low), Vec3::from(high))) {
        let Vec3 { x, y, z } = (high - low) / 2.0;
        physics.insert_collider(
            material(ColliderBuilder::cuboid(x, y, z).translation(low.midpoint(high))),
            None,
        );
    }
    let throw = |number| {
        let body = RigidBodyBuilder::dynamic()
            .translation(within(random, 5.0).with_y(1.5))
            .rotation(within(random, 2.0))
            .linvel(within(random, 9.0).with_y(random.random_range(0.0..8.0)))
            .angvel(within(random, 10.0))
            .linear_damping(DAMPING[0])
            .angular_damping(DAMPING[1])
            .ccd_enabled(true);
        let (handle, _) = physics.insert(body, material(shape.clone()));
        let sighting = |step: u16| {
            let body = &mut physics.bodies[handle];
            let mut seen = Sighting::new(f64::from(step) / f64::from(HZ), body.translation());
            (seen.velocity, seen.spin) = (Some(body.linvel()), Some(body.angvel()));
            seen.rotation = Some(*body.rotation());
            meddle(number, step).inspect(|&velocity| body.set_linvel(velocity, true));
            physics.step();
            seen
        };
        let throw = (0..=3 * HZ).map(sighting).collect();
        physics.remove_body(handle);
        throw
    };
    (0..count).map(throw).collect()
}

fn ball() -> ColliderBuilder {
    ColliderBuilder::ball(0.08)
}

fn room() -> World {
    World::new(boxes(&ROOM), Settings::default()).unwrap()
}

fn grenade(seen: &Sighting) -> Projectile {
    let mut grenade =
        Projectile::grenade(seen.position, seen.velocity.unwrap_or_default(), 3.0, 2.0);
    grenade.spin = seen.spin.unwrap_or_default();
    grenade.rotation = seen.rotation.unwrap_or_default();
    grenade
}

/// Returns the error and the spread of the forecasts after 0, 1 and 2 s of each throw.
fn show(
    world: &mut World,
    throws: &[Throw],
    define: impl Fn(&Sighting) -> Projectile,
) -> Vec<(f32, f32)> {
    let mut forecasts = Vec::new();
    for throw in throws {
        let id = world.add_threat(define(&throw[0])).unwrap();
        for (step, seen) in (0..).zip(throw) {
            let mut motion = Motion::at(seen.position);
            (motion.velocity, motion.spin, motion.rotation) =
                (seen.velocity, seen.spin, seen.rotation);
            world.observe(id, motion).unwrap();
            world.update(f32::from(HZ).recip()).unwrap();
            if [0, HZ, 2 * HZ].contains(&step) {
                let end = world.projectile_forecast(id).unwrap().0.explosion().unwrap();
                forecasts.push((end.position.distance(throw.last().unwrap().position), end.spread));
            }
        }
        world.remove(id).unwrap();
    }
    forecasts
}

fn learned(world: &World) -> Physics {
    world.learned()[0].kind.projectile(Vec3::ZERO, Vec3::ZERO).unwrap().physics
}

fn median(forecasts: &[(f32, f32)]) -> f32 {
    let mut errors: Vec<f32> = forecasts.iter().map(|it| it.0).collect();
    errors.sort_by(f32::total_cmp);
    errors[errors.len() / 2]
}

#[track_caller]
fn assert_constants(physics: &Physics) {
    near(physics.gravity, Vec3::NEG_Y * GRAVITY, 0.1);
    for (found, expected) in [
        (physics.restitution, RESTITUTION),
        (physics.friction, FRICTION),
        (physics.linear_damping, DAMPING[0]),
        (physics.angular_damping, DAMPING[1]),
    ] {
        assert!((found / expected - 1.0).abs() < 0.12, "{found} is not {expected}: {physics:?}");
    }
}

#[test]
fn it_learns_the_constants_and_the_spread_of_each_shape() {
    let along_z = Vec3::X * std::f32::consts::FRAC_PI_2;
    for (collider, most) in [
        (ball(), 0.15),
        (ColliderBuilder::capsule_y(0.07, 0.04).rotation(along_z), 0.5),
        (ColliderBuilder::cuboid(0.04, 0.06, 0.09), 0.5),
        (ColliderBuilder::cylinder(0.08, 0.05), 0.7),
    ] {
        let throws = throws(&collider, 55, |_, _| None);
        let world = &mut room();
        show(world, &throws[..30], grenade);
        let physics = learned(world);
        let after = show(world, &throws[30..], grenade);
        assert!(median(&after) < most, "{} m with {physics:?}", median(&after));
        let held = after.iter().filter(|it| it.0 <= it.1).count() as f32 / after.len() as f32;
        assert!((0.78..=0.99).contains(&held), "{held} with {physics:?}");
        if collider.shape.as_ball().is_some() {
            assert_constants(&physics);
            assert_eq!((physics.shape, physics.integrator.hz()), (BodyShape::Ball, Some(50.0)));
            close(physics.radius, 0.08, 0.003);
            // 45° a step.
            close(physics.spin_limit.unwrap(), 39.27, 1.0);
        } else if collider.shape.as_capsule().is_some() {
            assert_constants(&physics);
            let BodyShape::Capsule { length, axis: BodyAxis::Z } = physics.shape else {
                panic!("{physics:?}")
            };
            close(length, 0.22, 0.01);
        }
    }
}

#[test]
fn bare_positions_are_enough_for_a_ball() {
    let mut throws = throws(&ball(), 30, |_, _| None);
    let launches: Vec<_> = throws.iter().map(|throw| throw[0]).collect();
    throws.iter_mut().flatten().for_each(|seen| *seen = Sighting::new(seen.time, seen.position));
    let world = &mut room();
    let define =
        |seen: &Sighting| grenade(launches.iter().find(|it| it.position == seen.position).unwrap());
    show(world, &throws[..20], define);
    let physics = learned(world);
    near(physics.gravity, Vec3::NEG_Y * GRAVITY, 0.1);
    close(physics.restitution, RESTITUTION, 0.07);
    let mean = |all: Vec<(f32, f32)>| all.iter().map(|it| it.0).sum::<f32>() / all.len() as f32;
    let after = mean(show(world, &throws[20..], define));
    let mut unschooled = room();
    unschooled.set_learning(false);
    let before = mean(show(&mut unschooled, &throws[20..], define));
    assert!(after < 0.8 * before, "{after} m, and {before} m without learning");
}

#[test]
fn kicks_catches_and_unknown_walls_do_not_mislead_it() {
    let meddle = |number: usize, step: u16| match (number % 4, step) {
        (0, 90) => Some(vec3(7.0, 3.0, -5.0)),
        // Held still in the air, against gravity.
        (1, 10..100) => Some(Vec3::Y * GRAVITY / f32::from(HZ) * 0.6),
        (2, 12) => Some(vec3(-2.0, 0.5, 1.0)),
        _ => None,
    };
    let [clean, meddled] = [false, true].map(|meddles| {
        let world = &mut room();
        show(
            world,
            &throws(&ball(), 30, |number, step| meddle(number, step).filter(|_| meddles)),
            grenade,
        );
        learned(world)
    });
    assert_constants(&meddled);
    assert!(meddled.uncertainty < clean.uncertainty + 0.15, "{meddled:?} against {clean:?}");
}

#[test]
fn what_is_frozen_stays_and_kinds_are_apart() {
    let throws = throws(&ball(), 4, |_, _| None);
    let world = &mut room();
    let frozen = |seen: &Sighting| {
        let mut grenade = grenade(seen);
        grenade.physics.frozen = true;
        grenade
    };
    let untaught = show(world, &throws, frozen);
    assert!(world.learned().is_empty());
    world.set_learning(false);
    assert_eq!(show(world, &throws, grenade)[9].1, untaught[9].1);
    assert_eq!(learned(world), Physics::default());

    world.set_learning(true);
    show(world, &throws, grenade);
    let mut smoke = grenade(&throws[0][0]);
    smoke.tags.push("smoke".to_owned());
    let smoke = world.add_threat(smoke).unwrap();
    world.update(0.0).unwrap();
    assert_eq!(world.learned().iter().map(|it| it.throws).collect::<Vec<_>>(), [4, 0]);
    assert_eq!(world.learned_of(smoke).unwrap().kind.tags(), ["smoke"]);
    near(learned(world).gravity, Vec3::NEG_Y * GRAVITY, 0.1);
}

#[test]
fn an_explanation_says_while_the_physics_are_a_guess() {
    let throws = throws(&ball(), 8, |_, _| None);
    let world = &mut room();
    let profile = world.add_profile(sidestep::Profile::shipped("reference").unwrap());
    let agent = world.add_agent(profile, Vec3::ZERO).unwrap();
    for is_guess in [true, false] {
        let id = world.add_threat(grenade(&throws[0][0])).unwrap();
        world.update(0.0).unwrap();
        assert_eq!(world.explain(agent, id).physics_unknown, is_guess);
        world.remove(id).unwrap();
        show(world, &throws, grenade);
    }
}

#[test]
fn lessons_are_saved_and_exported() {
    let throws = throws(&ball(), 9, |_, _| None);
    let world = &mut room();
    show(world, &throws[..5], grenade);
    let save = world.save().unwrap();
    let restored = &mut room();
    restored.restore(&save).unwrap();
    assert_eq!(show(restored, &throws[5..], grenade), show(world, &throws[5..], grenade));
    assert!(restored.save().unwrap() == world.save().unwrap());

    // A patched level keeps only the durable part of the save.
    let patched = [&ROOM[..], &[([7.0, 0.0, 7.0], [8.0, 1.0, 8.0])]].concat();
    let mut patched = World::new(boxes(&patched), Settings::default()).unwrap();
    patched.restore(&world.save().unwrap()).unwrap();
    assert!(!patched.restore_report().unwrap().exact);
    assert_eq!(patched.learned(), world.learned());

    let kind = ThreatKind::parse(&world.learned()[0].kind.to_ron()).unwrap();
    assert_eq!(kind.projectile(Vec3::ZERO, Vec3::ZERO).unwrap().physics, learned(world));
    assert_ne!(learned(world), Physics::default());
}

#[test]
fn it_learns_within_the_budget_and_allocates_nothing() {
    let world = &mut room();
    world.set_budget(Budget::new(400));
    let (mut work, mut learning, mut updates) = (0, 0, 0);
    for (number, throw) in throws(&ball(), 6, |_, _| None).iter().enumerate() {
        let id = world.add_threat(grenade(&throw[0])).unwrap();
        for seen in throw {
            let motion = Motion::new(seen.position, seen.velocity.unwrap());
            world.observe(id, motion.with_spin(seen.spin.unwrap())).unwrap();
            let allocations = allocation_counter::measure(|| world.update(0.02).unwrap());
            assert!(
                number == 0 || allocations.count_total == 0,
                "throw {number} at {} s",
                seen.time
            );
            work += world.stats().work();
            learning += world.stats().learn_work;
            updates += 1;
        }
        world.remove(id).unwrap();
    }
    assert!(learning > 50 * updates && work < 404 * updates, "{learning} of {work} in {updates}");
}

#[test]
fn a_learner_refuses_bad_sightings_and_outlives_absurd_ones() {
    let level: Level = boxes(&ROOM);
    let mut learner = Learner::new(Physics::default()).unwrap();
    refused(learner.learn(&level, &[Sighting::new(f64::NAN, Vec3::Y)]), "time");
    refused(learner.learn(&level, &[Sighting::new(0.0, Vec3::NAN)]), "position");
    assert_eq!(learner.throws(), 0);
    let random = &mut Pcg64::seed_from_u64(1);
    for scale in [1e-20, 0.1, 10.0, 5000.0] {
        let sighting = |step: u8| {
            let mut seen = Sighting::new(f64::from(step) * 0.05, within(random, scale));
            seen.velocity = random.random_bool(0.9).then(|| within(random, scale));
            seen.spin = Some(within(random, 10.0 * scale));
            seen.rotation = Some(Quat::from_scaled_axis(within(random, 2.0)));
            seen
        };
        learner.learn(&level, &(0..80).map(sighting).collect::<Vec<_>>()).unwrap();
        Learner::new(learner.physics().clone()).unwrap();
    }
}
