//! What the plugin reads from an entity.

use bevy_ecs::prelude::*;
use bevy_sidestep::Refused;
use bevy_sidestep::prelude::*;
use bevy_transform::components::Transform;
use sidestep::Reason;
use sidestep::glam::{Quat, Vec3, vec3};

use crate::game::{AdvisedVelocity, Game, SteadyVelocity, assert_near, at, field, standing};

const TRUCK: Vec3 = vec3(2.0, 1.6, 4.5);

/// Where a vehicle is forecast to be in a second, and where its nose will point.
fn in_a_second(game: &Game, vehicle: Entity) -> (Vec3, Vec3) {
    let sidestep = game.sidestep();
    let (forecast, age) = sidestep.vehicle_forecast(sidestep.threat(vehicle).unwrap()).unwrap();
    let pose = forecast.pose_at(age + 1.0);
    (pose.position, Quat::from_rotation_y(pose.heading) * Vec3::Z)
}

pub fn fuse(game: &Game, grenade: Entity) -> f32 {
    let sidestep = game.sidestep();
    let (forecast, age) = sidestep.projectile_forecast(sidestep.threat(grenade).unwrap()).unwrap();
    forecast.explosion().unwrap().time - age
}

#[test]
fn velocity_is_estimated_unless_it_is_known() {
    let mut game = Game::new(field());
    let truck = (Vehicle::cuboid(TRUCK), standing(10.0, 20.0), SteadyVelocity(at(0.0, -6.0)));
    let bare = game.spawn(truck);
    let told = game.spawn(Vehicle::cuboid(TRUCK));
    game.edit(told).insert((standing(30.0, 20.0), KnownVelocity::new(at(0.0, -6.0))));
    assert_near(in_a_second(game.steps(1), told).0, at(30.0, 14.0), 0.05);
    let (position, nose) = in_a_second(game.run(1.0), bare);
    assert_near(position, at(10.0, 8.0), 0.3);
    assert_near(nose, Vec3::NEG_Z, 0.01);
}

#[test]
fn a_turn_is_forecast_the_way_that_bevy_turns() {
    let mut game = Game::new(field());
    let motion = KnownVelocity::new(at(0.0, -6.0)).with_angular(Vec3::Y * 0.5);
    let truck = game.spawn((Vehicle::cuboid(TRUCK), standing(30.0, 20.0), motion));
    let mut turned = Transform::default();
    turned.rotate_y(0.5);
    // The forecast lets the turn fade a little.
    assert_near(in_a_second(game.steps(1), truck).1, *turned.forward(), 0.1);
}

#[test]
fn parents_and_the_foot_offset_place_a_body() {
    let mut game = Game::new(field());
    let parent = standing(30.0, 12.0).looking_to(Vec3::X, Vec3::Y).with_scale(Vec3::splat(2.0));
    let parent = game.spawn(parent);
    let body = (Transform::from_xyz(0.0, 0.4, -3.0), FootOffset(Vec3::NEG_Y * 0.4));
    let truck = game.spawn((Vehicle::cuboid(TRUCK), body, ChildOf(parent)));
    let (position, nose) = in_a_second(game.steps(1), truck);
    assert_near(position, at(36.0, 12.0), 0.01);
    assert_near(nose, Vec3::X, 0.01);
}

#[test]
fn an_agent_sees_and_is_turned_along_minus_z() {
    let mut game = Game::new(field());
    let deaf = "(senses: (perception: Senses, hearing_range: 0, sight_cone_deg: 90))";
    let profile = game.save("deaf.ron", deaf).load("deaf.ron");
    let [facing, away] =
        [15.0, 9.0].map(|z| game.spawn((Agent::new(profile.clone()), standing(30.0, z))));
    game.until(|game| game.sidestep().agent(away).is_some());
    let grenade =
        game.spawn((Projectile::grenade(3.0, 5.0), Transform::from_xyz(30.0, 0.05, 12.0)));
    assert!(game.run(1.0).advice(facing).get().is_some());
    assert_eq!(game.sidestep().why(away, grenade).unwrap().reason, Reason::NotNoticed);

    let walker = (Agent::default(), AdvisedVelocity::default(), Order::GoTo(at(14.0, 4.0)));
    let walker = game.spawn((walker, standing(4.0, 4.0)));
    assert_near(*game.run(1.0).get::<Transform>(walker).unwrap().forward(), Vec3::X, 0.05);
}

#[test]
fn a_fuse_burns_from_the_spawn_unless_the_game_counts_it() {
    let mut game = Game::new(field());
    let grenade =
        game.spawn((Projectile::grenade(3.0, 5.0), Transform::from_xyz(30.0, 0.05, 12.0)));
    // Inserting the same again is no change.
    game.run(0.5).edit(grenade).insert(Projectile::grenade(3.0, 5.0));
    assert!((fuse(game.run(0.5), grenade) - 2.0).abs() < 0.02);
    game.edit(grenade).insert(FuseLeft(0.7));
    assert!((fuse(game.steps(1), grenade) - 0.7).abs() < 0.001);
}

#[test]
fn teams_reach_the_library() {
    let mut game = Game::new(field());
    let trusting = Profile::parse("(threats: (friendly: 0))").unwrap();
    let profile = game.app.world().resource::<bevy_asset::AssetServer>().add(trusting.into());
    let [friend, foe] = [1, 2].map(|team| {
        game.spawn((Agent::new(profile.clone()).with_team(team), standing(29.0, 12.0)))
    });
    let frag = Projectile::grenade(3.0, 5.0).with_team(1);
    game.spawn((frag, Transform::from_xyz(30.0, 0.05, 12.0)));
    game.run(1.0);
    assert!(game.advice(friend).get().is_none() && game.advice(foe).get().is_some());
}

#[test]
fn a_bad_value_is_reported_once_and_can_be_mended() {
    let mut game = Game::new(field());
    let nowhere = Transform::from_translation(Vec3::NAN);
    let stranger = game.spawn(());
    let lost = game.spawn((Agent::default(), Order::GoTo(at(9.0, 9.0)), nowhere));
    let hunter = game.spawn((Agent::default(), Order::Chase(stranger), standing(5.0, 5.0)));
    let flat = standing(40.0, 9.0).with_scale(Vec3::ZERO);
    let faults = [
        (lost, "position"),
        (hunter, "not a `Player`"),
        (game.spawn((Player::default(), nowhere)), "position"),
        (game.spawn(Projectile::grenade(3.0, -1.0)), "radius"),
        (game.spawn((Vehicle::cuboid(TRUCK), KnownVelocity::new(Vec3::INFINITY))), "velocity"),
        (game.spawn(Obstacle::cuboid(Vec3::NEG_ONE)), "across"),
        (game.spawn((Obstacle::cuboid(Vec3::ONE), flat)), "scaled"),
    ];
    let heard = game.steps(10).heard::<Refused>();
    assert_eq!(heard.len(), faults.len(), "{heard:?}");
    for (entity, cause) in faults {
        let error = heard.iter().find(|it| it.entity == entity).unwrap().error.to_string();
        assert!(error.contains(cause), "{error}");
    }
    game.edit(lost).insert(standing(5.0, 5.0));
    game.edit(stranger).insert((Player::default(), standing(20.0, 5.0)));
    game.run(0.5);
    assert!(game.advice(lost).get().is_some() && game.advice(hunter).get().is_some());
}
