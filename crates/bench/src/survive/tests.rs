//! The checks themselves must be right: the oracle, the drawn scenes and the search for turns.

use std::path::Path;

use sidestep::glam::Vec3;
use sidestep_cli::scenes::policy::PolicyName;
use sidestep_cli::scenes::scenario::Scene;

use super::future::Future;
use super::oracle::Playback;
use super::{CROSSFIRE, Threats, dither, draw, trial};
use crate::trials::{Dice, Map};

/// A guard at (20, 0, 20) in an empty yard of 40 × 40 m.
fn yard(threats: &str) -> (Scene, Future) {
    let level = r#"Tiles(size: 40, rows: ["."])"#;
    let guard = r#"(name: "guard", at: (20, 0, 20))"#;
    let text = format!("(seconds: 4, level: {level}, agents: [{guard}], {threats})");
    let scene = Scene::parse(&text, Path::new("yard.ron")).unwrap();
    let future = Future::rehearse(&scene, &mut Playback(Vec::new())).unwrap();
    (scene, future)
}

fn underfoot(fuse: f32) -> (Scene, Future) {
    yard(&format!(r#"grenades: [(name: "g", at: (20, 0.05, 20), fuse: {fuse}, blast_radius: 5)]"#))
}

#[test]
fn the_oracle_wins_exactly_when_the_body_can() {
    // 0.25 s to react, 0.067 s lost in speeding up, and 5.294 m at 4.5 m/s make 1.493 s.
    for (fuse, possible) in [(1.48, false), (1.5, true)] {
        let (scene, future) = underfoot(fuse);
        assert_eq!(trial::way_out(&scene, &future).unwrap().is_some(), possible, "{fuse} s");
    }
}

#[test]
fn the_oracle_wins_what_a_baseline_wins_and_saved_scenes_replay_exactly() {
    let map = Map::floors().unwrap();
    let mut won = 0;
    for number in 0..8 {
        let mut dice = Dice::new(&map, 0, "test", number);
        let threats = Threats { wayward: true, ..CROSSFIRE };
        let (scene, future) = draw::dangerous(&mut dice, threats).unwrap();
        if trial::unhurt(&scene, PolicyName::Static, 0).unwrap() {
            assert!(trial::way_out(&scene, &future).unwrap().is_some(), "scene {number}");
            won += 1;
        }
        let text = scene.script().to_ron(&map.source).unwrap();
        let saved = Scene::parse(&text, Path::new("saved.ron")).unwrap();
        let again = Future::rehearse(&saved, &mut Playback(Vec::new())).unwrap();
        assert!(!again.outcome.failed.is_empty() && again.outcome == future.outcome);
    }
    assert!(won > 0);
}

#[test]
fn turning_back_needs_a_cause() {
    let (scene, future) = underfoot(3.0);
    let turning_at = |turn: usize| {
        let place = |tick: usize| Vec3::new(20.0 - 0.07 * tick.abs_diff(turn) as f32, 0.0, 20.0);
        let path: Vec<Vec3> = (0..=future.last_tick()).map(place).collect();
        dither::first_needless_turn(scene.stage(), &future, &path).unwrap()
    };
    assert!(turning_at(90).is_some_and(|time| (time - 1.5).abs() < 0.1));
    assert_eq!(turning_at(185), None, "the blast has just gone off");
    assert_eq!(turning_at(0), None, "it never turns");
}
