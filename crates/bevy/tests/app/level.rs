//! A level that is made of meshes.

use bevy_asset::{AssetApp, Assets, Handle};
use bevy_ecs::prelude::*;
use bevy_mesh::{Mesh, Mesh3d, PrimitiveTopology};
use bevy_sidestep::prelude::*;
use bevy_transform::components::Transform;
use sidestep::glam::{Vec3, vec3};

use crate::game::{Game, assert_near, at, field, standing};

/// A game with no level, and the handle of a floor of 1 by 1 m that is yet to load.
fn bare() -> (Game, Handle<Mesh>) {
    let mut game = Game::new(field());
    game.app.init_asset::<Mesh>().world_mut().remove_resource::<Sidestep>();
    let floor = game.app.world().resource::<Assets<Mesh>>().reserve_handle();
    (game, floor)
}

fn load(game: &mut Game, floor: &Handle<Mesh>) {
    let corners = vec![Vec3::ZERO, Vec3::Z, Vec3::X, vec3(1.0, 0.0, 1.0)];
    let mesh = Mesh::new(PrimitiveTopology::TriangleStrip, Default::default())
        .with_inserted_attribute(Mesh::ATTRIBUTE_POSITION, corners);
    game.app.world_mut().resource_mut::<Assets<Mesh>>().insert(floor, mesh).unwrap();
}

fn has_floor(game: &Game, place: Vec3) -> bool {
    game.sidestep().terrain().grid().cell_under(place).is_some()
}

#[test]
fn a_scene_becomes_the_level_once_it_has_loaded() {
    let (mut game, floor) = bare();
    let root = game.spawn((LevelMesh, standing(20.0, 0.0)));
    game.steps(3);
    // It is mirrored, so it covers x from 0 to 20.
    let wide = Transform::from_scale(vec3(-20.0, 1.0, 10.0));
    game.spawn((Mesh3d(floor.clone()), wide, ChildOf(root)));
    let water = Transform::from_scale(Vec3::splat(10.0));
    let water = game.spawn((Mesh3d(floor.clone()), water, NotLevel, ChildOf(root)));
    assert!(!has_floor(game.steps(3), at(5.0, 5.0)));
    load(&mut game, &floor);
    let guard = game.guard(2.0, 5.0);
    game.edit(guard).insert(Order::GoTo(at(12.0, 5.0)));
    assert_near(game.run(4.0).position(guard), at(12.0, 5.0), 0.3);
    assert!(!has_floor(&game, at(25.0, 5.0)));
    game.edit(water).remove::<NotLevel>();
    game.until(|game| has_floor(game, at(25.0, 5.0))).edit(water).insert(NotLevel);
    game.until(|game| !has_floor(game, at(25.0, 5.0)));
}

#[test]
fn parts_stream_in_and_out() {
    let (mut game, floor) = bare();
    load(&mut game, &floor);
    let part =
        |x| (LevelMesh, Mesh3d(floor.clone()), standing(x, 0.0).with_scale(Vec3::splat(10.0)));
    let first = game.spawn(part(0.0));
    assert!(has_floor(game.steps(1), at(5.0, 5.0)));
    game.spawn(part(10.0));
    game.until(|game| has_floor(game, at(15.0, 5.0)));
    assert!(game.sidestep().terrain().reachable(at(5.0, 5.0), at(15.0, 5.0), 0.3).unwrap());
    game.edit(first).despawn();
    game.until(|game| !has_floor(game, at(5.0, 5.0)));
    assert!(has_floor(&game, at(15.0, 5.0)));
}
