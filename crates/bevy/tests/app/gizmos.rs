//! The lines that are handed to Bevy's renderer.

use bevy_asset::prelude::*;
use bevy_gizmos::GizmoAsset;
use bevy_gizmos::config::GizmoConfigStore;
use bevy_sidestep::SidestepGizmos;
use bevy_sidestep::prelude::*;
use bevy_transform::components::Transform;
use sidestep::glam::{Vec3, vec3};

use crate::game::{Game, at, field, standing};

fn drawn_game() -> Game {
    let mut game = Game::new(field());
    game.app.init_asset::<GizmoAsset>().add_plugins(SidestepGizmosPlugin::default());
    game
}

/// Each line strip's points, on the ground.
fn strips(game: &mut Game) -> Vec<Vec<Vec3>> {
    let assets = game.steps(2).app.world().resource::<Assets<GizmoAsset>>();
    let all = assets.iter().flat_map(|it| it.1.buffer().strip_positions.split(|it| it.is_nan()));
    let flat = |strip: &[Vec3]| strip.iter().map(|point| point.with_y(0.0)).collect();
    all.filter(|strip| !strip.is_empty()).map(flat).collect()
}

#[test]
fn a_blast_its_cells_and_a_route_are_drawn_until_switched_off() {
    let mut game = drawn_game();
    game.spawn((Projectile::grenade(3.0, 5.0), Transform::from_xyz(30.0, 0.05, 12.0)));
    game.spawn((Agent::default(), Order::GoTo(at(12.0, 4.0)), standing(4.0, 4.0)));
    let all = strips(&mut game);
    let on_rim = |point: &Vec3| (point.distance(at(30.0, 12.0)) - 5.0).abs() < 0.01;
    assert!(all.iter().any(|strip| strip.len() > 8 && strip.iter().all(on_rim)));
    assert!(all.iter().any(|it| it[0] == at(4.0, 4.0) && it.last() == Some(&at(12.0, 4.0))));

    let switch = |game: &mut Game, enabled| {
        let mut store = game.app.world_mut().resource_mut::<GizmoConfigStore>();
        let (config, group) = store.config_mut::<SidestepGizmos>();
        config.enabled = enabled;
        group.danger = false;
        strips(game).len()
    };
    // The blast covers 314 cells of a quarter of a square meter.
    let cells = all.len() - switch(&mut game, true);
    assert!((314..450).contains(&cells), "{cells}");
    assert_eq!(switch(&mut game, false), 0);
}

#[test]
fn a_trucks_footprint_lies_along_its_way() {
    let mut game = drawn_game();
    let pose = standing(10.0, 4.0).looking_to(at(0.8, 0.6), Vec3::Y);
    game.spawn((Vehicle::cuboid(vec3(2.0, 1.6, 6.0)), pose, KnownVelocity::new(at(4.0, 3.0))));
    let lies_along = |side: &[Vec3]| {
        let side = side[1] - side[0];
        side.distance(at(4.8, 3.6)) < 0.01
    };
    assert!(strips(&mut game).iter().any(|it| it.len() == 5 && it.windows(2).any(lies_along)));
}
