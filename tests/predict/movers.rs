//! Grenades among things that move, observations with a time of their own, and learned spreads.

use std::f32::consts::{FRAC_PI_2, PI};

use glam::{Vec3, vec3};
use rapier3d::prelude::{ColliderBuilder, PhysicsWorld, RigidBodyBuilder};
use sidestep::predict::{Explosion, Fuse, Handling, Physics, Projectile, Vehicle};
use sidestep::{Motion, Prop, Settings, ThreatId, World};

use crate::{G, boxes, close, near, refused};

const DT: f32 = 1.0 / 60.0;
const SIZE: Vec3 = vec3(2.0, 2.5, 6.0);

fn field() -> World {
    World::new(boxes(&[([-40.0, -1.0, -15.0], [40.0, 0.0, 15.0])]), Settings::default()).unwrap()
}

/// At the origin, facing +X.
fn truck(speed: f32) -> Vehicle {
    let mut truck = Vehicle::new(Vec3::ZERO, FRAC_PI_2, speed, SIZE);
    truck.handling = Handling::steady();
    truck
}

fn grenade(from: Vec3, velocity: Vec3, fuse: Fuse) -> Projectile {
    let mut grenade = Projectile::grenade(from, velocity, 0.0, 3.0);
    (grenade.fuse, grenade.physics) = (fuse, Physics::rapier(60.0, true));
    grenade
}

/// Once each has heard of the other.
fn explosion(world: &mut World, grenade: ThreatId) -> Explosion {
    (0..3).for_each(|_| world.update(0.0).unwrap());
    world.projectile_forecast(grenade).unwrap().0.explosion().unwrap()
}

/// Where rapier has a ball after 2 s beside a truck of this speed, if there is one.
fn by_rapier(from: Vec3, velocity: Vec3, truck: Option<f32>) -> Vec3 {
    let material = |it: ColliderBuilder| it.restitution(0.4).friction(0.5);
    let mut physics = PhysicsWorld::new();
    physics.insert_collider(
        material(ColliderBuilder::cuboid(40.0, 0.5, 15.0).translation(Vec3::Y * -0.5)),
        None,
    );
    if let Some(speed) = truck {
        let body = RigidBodyBuilder::kinematic_velocity_based().translation(Vec3::Y * SIZE.y / 2.0);
        let shape = ColliderBuilder::cuboid(SIZE.z / 2.0, SIZE.y / 2.0, SIZE.x / 2.0);
        physics.insert(body.linvel(Vec3::X * speed), material(shape));
    }
    let body = RigidBodyBuilder::dynamic().translation(from).linvel(velocity);
    let (ball, _) = physics
        .insert(body.angular_damping(1.0).ccd_enabled(true), material(ColliderBuilder::ball(0.05)));
    (0..120).for_each(|_| physics.step());
    physics.bodies[ball].translation()
}

#[test]
fn a_grenade_bounces_off_a_standing_or_moving_vehicle_as_in_rapier() {
    for (speed, from, velocity) in [
        (0.0, vec3(0.0, 1.5, 6.0), vec3(1.0, 2.0, -10.0)),
        (8.0, vec3(4.0, 1.5, 6.0), vec3(0.0, 2.0, -10.0)),
        (6.0, vec3(9.0, 1.5, 0.0), vec3(-6.0, 3.0, 0.0)),
    ] {
        let [hit, free] = [Some(speed), None].map(|truck| by_rapier(from, velocity, truck));
        assert!(hit.distance(free) > 8.0);
        let world = &mut field();
        let id = world.add_threat(grenade(from, velocity, Fuse::Timed(2.0))).unwrap();
        near(explosion(world, id).position, free, 0.2);
        let vehicle = world.add_threat(truck(speed)).unwrap();
        near(explosion(world, id).position, hit, 0.8);
        world.remove(vehicle).unwrap();
        near(explosion(world, id).position, free, 0.2);

        let mut ghost = truck(speed);
        ghost.handling.solid_while_moving = false;
        world.add_threat(ghost).unwrap();
        near(explosion(world, id).position, if speed == 0.0 { hit } else { free }, 0.8);
    }
}

#[test]
fn a_prop_turns_a_grenade_back_but_a_launcher_does_not_stop_its_own() {
    let (from, velocity) = (vec3(0.0, 1.5, 6.0), vec3(1.0, 2.0, -10.0));
    let world = &mut field();
    world.add_threat(Prop::new(Vec3::ZERO, FRAC_PI_2, SIZE)).unwrap();
    let id = world.add_threat(grenade(from, velocity, Fuse::Timed(2.0))).unwrap();
    near(explosion(world, id).position, by_rapier(from, velocity, Some(0.0)), 0.3);
    let id = world.add_threat(grenade(Vec3::Y * 2.0, Vec3::X * 9.0, Fuse::Timed(0.5))).unwrap();
    near(explosion(world, id).position, [4.5, 2.0 - G / 8.0, 0.0], 0.05);
}

#[test]
fn what_sticks_to_a_vehicle_or_lies_on_it_goes_with_it() {
    let world = &mut field();
    world.add_threat(truck(8.0)).unwrap();
    let along = Vec3::X * 8.0;
    for (place, fuse) in
        [(vec3(1.0, 1.0, 1.05), Fuse::Sticky(3.0)), (vec3(-1.0, 2.55, 0.0), Fuse::Timed(3.0))]
    {
        let id = world.add_threat(grenade(place, along, fuse)).unwrap();
        let end = explosion(world, id);
        near(end.position, place + along * 3.0, 0.05);
        assert!(end.spread > 1.0, "the driver may brake");
    }
    // It meets the side after 0.495 s, 4 m along.
    let id = world
        .add_threat(grenade(vec3(4.0, 2.0, 6.0), vec3(0.0, 2.0, -10.0), Fuse::Sticky(3.0)))
        .unwrap();
    near(explosion(world, id).position, [4.0 + 8.0 * 2.505, 1.79, 1.05], 0.2);
}

#[test]
fn what_sticks_to_a_player_goes_with_them_even_if_it_is_said_to_be_still() {
    let world = &mut field();
    let run = Vec3::X * 5.0;
    let pack = vec3(-0.3, 1.2, 0.0);
    let player = world.add_player(Vec3::ZERO).unwrap();
    let id = world.add_threat(grenade(pack, Vec3::ZERO, Fuse::Sticky(3.0))).unwrap();
    for step in 0..30u8 {
        let feet = run * f32::from(step) * DT;
        world.observe(player, Motion::new(feet, run)).unwrap();
        world.observe(id, Motion::new(feet + pack, Vec3::ZERO)).unwrap();
        world.update(DT).unwrap();
    }
    near(explosion(world, id).position, pack + run * 3.0, 0.2);
}

#[test]
fn an_observation_may_carry_its_own_time() {
    let world = &mut field();
    let (from, velocity) = (vec3(-30.0, 2.0, 9.0), vec3(15.0, 12.0, 0.0));
    let mut thrown = grenade(from, velocity, Fuse::Timed(2.0));
    thrown.physics = Physics::exact();
    let thrown = world.add_threat(thrown).unwrap();
    let vehicle = world.add_threat(truck(20.0)).unwrap();
    let player = world.add_player(Vec3::Z * 5.0).unwrap();
    world.update(0.0).unwrap();
    let flight = |time: f32| from + velocity * time - Vec3::Y * (G * time * time / 2.0);
    // The game's physics steps ten times a second.
    for frame in 1..=59u8 {
        let (now, then) = (f32::from(frame) * DT, f32::from(frame / 6) / 10.0);
        let late = |position, velocity| Motion::new(position, velocity).with_age(now - then);
        world
            .observe(
                thrown,
                late(flight(then), velocity - Vec3::Y * G * then).with_fuse(2.0 - then),
            )
            .unwrap();
        world.observe(vehicle, late(Vec3::X * 20.0 * then, Vec3::X * 20.0)).unwrap();
        world.observe(player, late(vec3(6.0 * then, 0.0, 5.0), Vec3::X * 6.0)).unwrap();
        world.update(DT).unwrap();
        let (forecast, age) = world.projectile_forecast(thrown).unwrap();
        near(forecast.explosion().unwrap().position, flight(2.0), 0.02);
        close(forecast.explosion().unwrap().time - age, 2.0 - now, 0.002);
        let (forecast, age) = world.vehicle_forecast(vehicle).unwrap();
        near(forecast.pose_at(age).position, Vec3::X * 20.0 * now, 0.02);
        near(
            world.player_forecast(player, 0.0).unwrap().position_at(0.0),
            [6.0 * now, 0.0, 5.0],
            0.02,
        );
    }
    refused(world.observe(player, Motion::at(Vec3::ZERO).with_age(f32::NAN)), "age");
}

#[test]
fn a_heading_that_flips_is_no_turn() {
    for flipped in [|frame| frame % 20 == 0, |frame| frame >= 40] {
        for gives_velocity in [false, true] {
            let world = &mut field();
            let id = world.add_threat(truck(10.0)).unwrap();
            for frame in 1..100u8 {
                let place = Vec3::X * 10.0 * f32::from(frame - 1) * DT;
                let mut motion = Motion::at(place)
                    .with_heading(FRAC_PI_2 + PI * f32::from(u8::from(flipped(frame))));
                motion.velocity = gives_velocity.then_some(Vec3::X * 10.0);
                world.observe(id, motion).unwrap();
                world.update(DT).unwrap();
                let (forecast, age) = world.vehicle_forecast(id).unwrap();
                near(forecast.pose_at(age + 1.0).position, place + Vec3::X * 10.0, 0.3);
            }
        }
    }
}

/// Something that weaves round a circle so sharply, at this time.
fn weaving(sharpness: f32, time: f32) -> Motion {
    let place = |time: f32| {
        let radius = 9.0 + sharpness * ((2.3 * time).sin() + 0.6 * (3.7 * time).sin());
        vec3((0.7 * time).sin(), 0.0, (0.7 * time).cos()) * radius
    };
    Motion::new(place(time), (place(time + 0.01) - place(time - 0.01)) / 0.02)
}

#[test]
fn vehicles_and_players_learn_a_spread_that_holds() {
    let shares = |learning: bool| {
        let world = &mut field();
        world.set_learning(learning);
        let vehicle = world.add_threat(truck(0.0)).unwrap();
        let player = world.add_player(Vec3::ZERO).unwrap();
        let mut held = [0.0; 2];
        for frame in 0..1800u16 {
            let time = f32::from(frame) / 30.0;
            world.observe(vehicle, weaving(1.0, time)).unwrap();
            world.observe(player, weaving(1.5, time)).unwrap();
            world.update(1.0 / 30.0).unwrap();
            let (forecast, age) = world.vehicle_forecast(vehicle).unwrap();
            let pose = forecast.pose_at(age + 1.0);
            let off = glam::Quat::from_rotation_y(-pose.heading)
                * (weaving(1.0, time + 1.0).position - pose.position);
            let forecast = world.player_forecast(player, 1.0).unwrap();
            let strayed = forecast.position_at(1.0).distance(weaving(1.5, time + 1.0).position);
            let inside = [
                (off.x / pose.spread_across).hypot(off.z / pose.spread_along),
                strayed / forecast.spread_at(1.0),
            ];
            for (held, inside) in held.iter_mut().zip(inside) {
                *held += f32::from(frame >= 800 && inside <= 1.0) / 1000.0;
            }
        }
        held
    };
    let (before, after) = (shares(false), shares(true));
    assert!(before.iter().all(|&it| it < 0.7), "{before:?}");
    assert!(after.iter().all(|it| (0.84..=0.96).contains(it)), "{after:?}");
}
