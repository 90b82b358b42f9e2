//! Things that are moved once a frame, at any frame rate.

use std::time::Duration;

use bevy_app::prelude::*;
use bevy_ecs::prelude::*;
use bevy_sidestep::prelude::*;
use bevy_time::{Time, TimeUpdateStrategy};
use bevy_transform::components::Transform;
use sidestep::glam::{Vec3, vec3};

use crate::game::{Game, assert_near, at, field, standing};

/// A velocity and an acceleration.
#[derive(Component)]
struct MovedByFrame(Vec3, Vec3);

fn fly(time: Res<Time>, mut bodies: Query<(&mut MovedByFrame, &mut Transform)>) {
    let dt = time.delta_secs();
    for (mut body, mut transform) in &mut bodies {
        let MovedByFrame(velocity, acceleration) = &mut *body;
        transform.translation += (*velocity + *acceleration * dt / 2.0) * dt;
        *velocity += *acceleration * dt;
    }
}

/// Plays frames whose lengths vary by a fifth about `1 / rate`.
fn play(game: &mut Game, rate: f32, seconds: f32, mut each: impl FnMut(&Game)) {
    for frame in 0..(seconds * rate) as u32 {
        let length = Duration::from_secs_f32([1.0, 1.2, 0.8, 0.9, 1.1][frame as usize % 5] / rate);
        game.app.insert_resource(TimeUpdateStrategy::ManualDuration(length));
        each(game.steps(1));
    }
}

fn game() -> Game {
    let mut game = Game::new(field());
    game.app.add_systems(PostUpdate, fly);
    game
}

const RATES: [f32; 4] = [30.0, 60.0, 90.0, 144.0];

#[test]
fn a_straight_truck_is_forecast_straight() {
    for rate in RATES {
        let mut game = game();
        let driven = MovedByFrame(at(10.0, 0.0), Vec3::ZERO);
        let place = standing(5.0, 12.0).looking_to(Vec3::X, Vec3::Y);
        let truck = game.spawn((Vehicle::cuboid(vec3(2.0, 1.6, 4.5)), place, driven));
        play(&mut game, rate, 1.0, |_| {});
        play(&mut game, rate, 2.0, |game| {
            let sidestep = game.sidestep();
            let (forecast, age) =
                sidestep.vehicle_forecast(sidestep.threat(truck).unwrap()).unwrap();
            let pose = forecast.pose_at(age + 2.0);
            // The frame is up to a fixed step ahead of the world.
            assert_near(pose.position, game.position(truck) + at(20.0, 0.0), 0.2);
            assert!(pose.spread_along < 2.5, "{} m at {rate} Hz", pose.spread_along);
        });
    }
}

#[test]
fn a_shell_is_forecast_to_land_where_it_does() {
    for (rate, is_told) in RATES.into_iter().flat_map(|rate| [(rate, true), (rate, false)]) {
        let mut game = game();
        let tell = |mut bodies: Query<(&MovedByFrame, &mut KnownVelocity)>| {
            bodies.iter_mut().for_each(|(body, mut known)| known.linear = body.0);
        };
        game.app.add_systems(Last, tell);
        // It rises and falls for a second each.
        let thrown = MovedByFrame(vec3(12.0, 9.81, 0.0), Vec3::NEG_Y * 9.81);
        let mut shell = sidestep::predict::Projectile::grenade(Vec3::ZERO, Vec3::ZERO, 9.0, 3.0);
        shell.fuse = sidestep::predict::Fuse::Impact;
        shell.physics = sidestep::predict::Physics::exact();
        let shell =
            game.spawn((Projectile::from(shell), Transform::from_xyz(5.0, 0.05, 12.0), thrown));
        if is_told {
            game.edit(shell).insert(KnownVelocity::new(vec3(12.0, 9.81, 0.0)));
        }
        // Bare places take a while to tell the velocity.
        play(&mut game, rate, if is_told { 0.1 } else { 0.7 }, |_| {});
        play(&mut game, rate, 1.0, |game| {
            let sidestep = game.sidestep();
            let (forecast, _) =
                sidestep.projectile_forecast(sidestep.threat(shell).unwrap()).unwrap();
            assert_near(forecast.explosion().unwrap().position, vec3(29.0, 0.05, 12.0), 0.1);
        });
    }
}

#[test]
fn an_agent_that_walks_once_a_frame_arrives_without_a_hitch() {
    for rate in RATES {
        let mut game = game();
        let heed = |time: Res<Time>, mut agents: Query<(&Advice, &mut MovedByFrame)>| {
            for (advice, mut body) in &mut agents {
                body.0 = body
                    .0
                    .move_towards(advice.velocity().unwrap_or_default(), 30.0 * time.delta_secs());
            }
        };
        game.app.add_systems(Update, heed);
        let legs = MovedByFrame(Vec3::ZERO, Vec3::ZERO);
        let guard =
            game.spawn((Agent::default(), Order::GoTo(at(15.0, 12.0)), standing(5.0, 12.0), legs));
        play(&mut game, rate, 4.0, |game| {
            let sidestep = game.sidestep();
            assert_eq!(sidestep.agent(guard).and_then(|id| sidestep.delay(id)), None);
        });
        assert_near(game.position(guard), at(15.0, 12.0), 0.3);
    }
}
