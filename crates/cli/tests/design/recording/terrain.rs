//! Doors, streamed parts and other levels.

use sidestep::glam::{Vec3, vec3};
use sidestep::level::{Collision, Hit, Level};
use sidestep::nav::{GridSettings, Terrain};
use sidestep::{Settings, World};

use super::game::{Game, at, danger, empty, eventful, has_floor, yard};
use crate::square;

#[test]
fn floor_and_danger_follow_a_streamed_part_and_a_door() {
    let read = eventful().read();
    let times = [0.2, 0.8, 1.3, 2.3, 2.7];
    let floor = |x| times.map(|time| has_floor(&read, time, at(x, 5.0)));
    assert_eq!(floor(5.0), [true; 5]);
    assert_eq!(floor(15.0), [false, true, true, false, true]);
    assert_eq!(floor(12.5), [false, true, false, false, false]);
    // The door shields what lies behind it.
    let hurts = |x| times.map(|time| danger(&read, time, at(x, 5.0)).is_some());
    assert_eq!(hurts(10.5), [false, true, true, false, true]);
    assert_eq!(hurts(14.0), [false, true, false, false, false]);
}

#[test]
fn a_level_that_is_streamed_in_later_is_on_the_page() {
    let mut game = Game::new(empty());
    game.play(30);
    game.stream(yard(40.0));
    game.play(30);
    let plan = &game.view().0["plan"];
    let change = &plan["floors"][0]["changes"][0];
    assert!((change[0].as_i64().unwrap() - 30).abs() <= 4);
    let pixels: f64 = change[1].as_array().unwrap().iter().map(|it| it[1].as_f64().unwrap()).sum();
    let area = pixels * plan["pixel"].as_f64().unwrap().powi(2);
    assert!((80.0..=100.0).contains(&area), "{area}");
}

#[test]
fn a_door_does_not_write_the_parts_again() {
    // One post takes over 24 bytes.
    let post = |n: u16| vec3(f32::from(n) * 0.01, -2.0, 1.0);
    let posts = Level::from_boxes((0..1000).map(|n| (post(n), post(n) + 0.1))).unwrap();
    let mut game = Game::new(square());
    game.play(4);
    game.stream(posts);
    // Its second copy, against damage, is written meanwhile.
    game.play(70);
    let before = game.bytes().len();
    for _ in 0..10 {
        let door = game.close_door(15.0);
        game.play(4);
        game.remove(door);
        game.play(4);
    }
    assert!(game.bytes().len() - before < 24 * 1000 / 2);
}

#[test]
fn a_terrain_put_in_place_of_another_is_recorded() {
    let mut game = Game::new(square());
    game.play(30);
    let other = Terrain::new(yard(100.0), &GridSettings::default()).unwrap();
    game.world.edit_terrain(|terrain| *terrain = other);
    game.play(30);
    let read = game.read();
    assert_eq!([0.2, 0.8].map(|time| has_floor(&read, time, at(105.0, 5.0))), [false, true]);
    assert!(game.view().1.contains("the level was replaced"));
}

struct OwnPhysics;

impl Collision for OwnPhysics {
    fn sweep(&self, _: Vec3, _: Vec3, _: f32) -> Option<Hit> {
        None
    }

    fn sight(&self, _: Vec3, _: Vec3) -> bool {
        true
    }
}

#[test]
fn edits_show_where_collision_is_the_games_own() {
    let terrain = Terrain::from_navmesh(yard(0.0), 0.3, OwnPhysics, &GridSettings::default());
    let mut game = Game::new(World::with_terrain(terrain.unwrap(), Settings::default()).unwrap());
    game.fire(at(2.0, 2.0));
    game.play(30);
    game.stream(yard(10.0));
    game.play(30);
    game.close_door(14.0);
    game.play(30);
    let read = game.read();
    let floor = |x| [0.2, 0.8, 1.3].map(|time| has_floor(&read, time, at(x, 5.0)));
    assert_eq!([floor(2.0), floor(14.5)], [[true; 3], [false, true, false]]);
    // The file lacks the game's walls, so any danger would be a guess.
    assert_eq!(danger(&read, 0.8, at(2.0, 2.0)), None);
}
