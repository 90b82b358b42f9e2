//! Geometry that comes, moves and goes.

use bevy_ecs::prelude::*;
use bevy_sidestep::prelude::*;
use bevy_transform::components::Transform;
use sidestep::Outcome;
use sidestep::glam::{Quat, Vec3, vec3};
use sidestep::parry3d::math::Pose;
use sidestep::parry3d::shape::SharedShape;

use crate::game::{Game, SteadyVelocity, assert_near, at, field, tiles};

/// Where a ray along +X, at z = 12, is stopped.
fn face(game: &Game) -> Option<f32> {
    let level = game.sidestep().terrain().collision();
    level
        .sweep(vec3(1.0, 1.0, 12.0), vec3(51.0, 1.0, 12.0), 0.0)
        .map(|hit| 1.0 + hit.fraction * 50.0)
}

#[test]
fn a_door_blocks_the_way_until_it_is_despawned() {
    let mut game = Game::new(tiles(2.0, &["...#...", ".......", "...#..."]));
    let door =
        game.spawn((Obstacle::cuboid(vec3(0.2, 3.0, 2.0)), Transform::from_xyz(7.0, 1.5, 3.0)));
    let guard = game.guard(2.0, 3.0);
    game.edit(guard).insert(Order::GoTo(at(12.0, 3.0)));
    assert_eq!(game.run(2.0).advice(guard).get().unwrap().outcome, Outcome::NoRoute);
    assert!(game.position(guard).x < 7.0);
    game.edit(door).despawn();
    assert_near(game.run(5.0).position(guard), at(12.0, 3.0), 0.3);
}

#[test]
fn an_obstacle_follows_its_transform_and_its_shape() {
    let mut game = Game::new(field());
    let place = Transform::from_xyz(20.0, 1.0, 12.0).with_scale(vec3(1.0, 1.0, 2.0));
    let block = game.spawn((Obstacle::cuboid(vec3(1.0, 2.0, 3.0)), place));
    let check = |game: &mut Game, expected: f32, slack: f32| {
        let found = face(game.steps(2)).unwrap();
        assert!((found - expected).abs() < slack, "{found}, not {expected}");
    };
    check(&mut game, 19.5, 0.001);
    game.edit(block).insert(place.with_rotation(Quat::from_rotation_y(90f32.to_radians())));
    check(&mut game, 17.0, 0.001);
    // It may lag while it moves, but not once it has stopped.
    game.edit(block).insert(SteadyVelocity(Vec3::X * 0.9));
    check(game.run(1.0), 17.9, 0.3);
    game.edit(block).remove::<SteadyVelocity>();
    let center = game.position(block).x;
    check(&mut game, center - 3.0, 0.02);
    game.edit(block).insert(Obstacle::cuboid(Vec3::ONE));
    check(&mut game, center - 1.0, 0.001);
    game.edit(block).remove::<Obstacle>();
    assert_eq!(face(game.steps(1)), None);
}

#[test]
fn a_shape_is_stretched_and_mirrored_as_its_mesh_would_be() {
    let slab = SharedShape::cuboid(0.5, 1.0, 1.5);
    let lopsided = SharedShape::compound(vec![(Pose::translation(1.0, 0.0, 0.0), slab.clone())]);
    let turned = Transform::from_rotation(Quat::from_rotation_y(90f32.to_radians()));
    // The parent's scale, the child, and how far before the parent the ray meets it.
    for (scale, own, obstacle, near) in [
        (vec3(4.0, 1.0, 1.0), turned, Obstacle::scaled(slab.clone()), 6.0),
        (vec3(-2.0, 1.0, 1.0), Transform::IDENTITY, Obstacle::scaled(lopsided), 3.0),
        (Vec3::splat(2.0), Transform::IDENTITY, Obstacle::scaled(SharedShape::ball(1.0)), 2.0),
        (vec3(4.0, 1.0, 2.0), Transform::IDENTITY, Obstacle::new(slab), 0.5),
    ] {
        let mut game = Game::new(field());
        let parent = game.spawn(Transform::from_xyz(20.0, 1.0, 12.0).with_scale(scale));
        game.spawn((obstacle, own, ChildOf(parent)));
        let found = face(game.steps(2)).unwrap();
        assert!((found - (20.0 - near)).abs() < 0.001, "{found} at a scale of {scale}");
    }
}

#[test]
fn a_body_in_a_stretched_parent_is_where_bevy_draws_it() {
    let mut game = Game::new(field());
    let places = [
        Transform::from_xyz(20.0, 0.0, 12.0).with_scale(vec3(4.0, 1.0, 1.0)),
        Transform::from_rotation(Quat::from_rotation_y(90f32.to_radians())),
        Transform::from_xyz(0.0, 0.0, 2.0),
    ];
    let mut last = game.spawn(places[0]);
    places[1..].iter().for_each(|&place| last = game.spawn((place, ChildOf(last))));
    game.edit(last).insert(Player::default());
    let sidestep = game.steps(1).sidestep();
    let forecast = sidestep.player_forecast(sidestep.player(last).unwrap(), 0.1).unwrap();
    assert_near(forecast.position_at(0.0), at(28.0, 12.0), 0.01);
}
