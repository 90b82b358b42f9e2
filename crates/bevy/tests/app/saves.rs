//! Saved games.

use bevy_ecs::prelude::*;
use bevy_sidestep::prelude::*;
use bevy_transform::components::Transform;
use sidestep::danger::LineOfFire;
use sidestep::glam::{Vec3, vec3};

use crate::bodies::fuse;
use crate::game::{Game, field, standing};

fn door() -> impl Bundle {
    (Obstacle::cuboid(Vec3::ONE), standing(50.0, 12.0))
}

/// A guard who is a threat too, and a grenade beside it.
fn scene(game: &mut Game) -> [Entity; 2] {
    let guard = game.guard(29.0, 12.0);
    let eyes = LineOfFire::sight(Vec3::ZERO, Vec3::Z, 0.1, 0.5, 0.1);
    game.edit(guard).insert(Muzzle::new(eyes).with_owner(guard));
    [guard, game.spawn((Projectile::grenade(3.0, 5.0), Transform::from_xyz(30.0, 0.05, 12.0)))]
}

/// Its entities and ids differ from the saved game's, and it lacks the second guard.
fn go_on_from(bytes: &[u8]) {
    let mut game = Game::new(field());
    let (newcomer, door) = (game.guard(9.0, 9.0), game.spawn(door()));
    let loaded = scene(&mut game);
    let mut sidestep = game.steps(1).app.world_mut().resource_mut::<Sidestep>();
    assert!(
        sidestep.load_game(&bytes[..99], |_| None).unwrap_err().to_string().contains("no save")
    );
    sidestep.load_game(bytes, |key| loaded.get(key as usize).copied()).unwrap();
    assert!((fuse(game.steps(1), loaded[1]) - 2.0).abs() < 0.05);
    assert_eq!(game.advice(loaded[0]).threat(), Some(loaded[1]));
    assert!(game.sidestep().agents().count() == 2 && game.sidestep().agent(newcomer).is_some());
    game.edit(door).despawn();
    let level = game.steps(1).sidestep().terrain().collision();
    assert!(level.sight(vec3(45.0, 0.2, 12.0), vec3(55.0, 0.2, 12.0)));
}

#[test]
fn another_run_goes_on_from_a_saved_game() {
    let mut game = Game::new(field());
    let [guard, grenade] = scene(&mut game);
    let saved = [guard, grenade, game.guard(5.0, 5.0)];
    game.spawn(door());
    let key = |entity| saved.iter().position(|&it| it == entity).unwrap() as u64;
    go_on_from(&game.run(1.0).sidestep().save_game(key).unwrap());
}

#[test]
fn a_saved_game_of_version_1_opens() {
    go_on_from(include_bytes!("game_1.save"));
}
