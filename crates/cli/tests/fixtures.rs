//! Files of each stored format, which every later version must open. Add to them; change none.

use std::path::{Path, PathBuf};

use sidestep::Profile;
use sidestep::Thing;
use sidestep::debug::Shape;
use sidestep::glam::Vec3;
use sidestep::level::{Level, LoadOptions, TileMap};
use sidestep::nav::Terrain;
use sidestep::predict::{Fuse, ThreatKind, Tuning};
use sidestep::record::{Recording, Sighting};
use sidestep_cli::levels::pairs;
use sidestep_cli::scenes::policy::PolicyName;
use sidestep_cli::scenes::replay;
use sidestep_cli::scenes::scenario::Scene;
use sidestep_cli::scenes::sim;
use sidestep_cli::tracks::{self, Kind, Question};

fn fixture(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../../tests/fixtures").join(name)
}

#[test]
fn a_profile_kinds_and_a_tuning_of_version_1() {
    let profile = Profile::load(fixture("profile_1.ron")).unwrap();
    assert_eq!((profile.body().speed, profile.move_tag(0)), (3.5, Some("roll")));
    let kind = |name| ThreatKind::load(fixture(name)).unwrap();
    let ball = kind("projectile_1.ron").projectile(Vec3::Y, Vec3::X).unwrap();
    assert_eq!(
        (ball.fuse, ball.blast.damage, ball.physics.materials.len()),
        (Fuse::Bounces(2), 120.0, 1)
    );
    let rig = kind("vehicle_1.ron").vehicle(Vec3::ZERO, 0.0, 1.0).unwrap();
    assert_eq!((rig.damage, rig.boxes.len(), rig.handling.turn_fade), (80.0, 2, None));
    let tuning = Tuning::load(fixture("tuning_1.ron")).unwrap();
    assert_eq!((tuning.tracking.window, tuning.gait.fade), (0.2, Some(2.0)));
}

#[test]
fn scenarios_of_version_1() {
    for (name, expectations) in [("scenario_1.ron", 4), ("scenario_1_boxes.ron", 1)] {
        let scene = Scene::load(&fixture(name)).unwrap();
        let outcome = sim::run(&scene, PolicyName::None.start(&scene, 0).unwrap().as_mut());
        assert_eq!((scene.script().expect.len(), outcome.unwrap().failed), (expectations, vec![]));
    }
}

#[test]
fn a_baked_file_of_version_1_with_surfaces_on_tiles() {
    let terrain = Terrain::load(fixture("surfaces_1.terrain")).unwrap();
    let under = |x| terrain.collision().sweep(Vec3::new(x, 1.0, 1.5), Vec3::new(x, -1.0, 1.5), 0.0);
    assert_eq!([0.5, 1.5].map(|x| under(x).unwrap().surface), [0, 7]);
}

#[test]
fn a_recording_of_version_1() {
    let game = Recording::load(fixture("fight_1.sidestep")).unwrap();
    assert!(!game.is_cut_short());
    assert_eq!(game.frames()[0].things[0].name.as_deref(), Some("guard"));
    assert!(game.frames().iter().flat_map(|frame| &frame.notes).any(|note| note.damage == 70.0));
    let mut threats = std::collections::BTreeSet::new();
    game.danger(0.0..=9.0, 1, |_, threat, _| _ = threats.insert(threat)).unwrap();
    assert_eq!(threats.len(), 3);
}

#[test]
fn a_recording_of_version_1_with_everything() {
    let game = Recording::load(fixture("everything_1.sidestep")).unwrap();
    assert!(!game.is_cut_short() && game.sources().iter().all(|it| it.lost_bytes == 0));
    let updates: Vec<_> = game.frames().iter().map(|it| (it.time * 60.0).round()).collect();
    assert_eq!(updates, [82.0, 86.0, 90.0]);
    let is_agent = |seen: &&Sighting| matches!(seen.thing, Thing::Agent(_));
    assert!(game.frames().iter().all(|it| it.things.iter().filter(is_agent).count() == 15));
    // The scene's streamed yard, its door, and its circle of fire.
    let has_floor = |x, z| game.floor().1.iter().any(|it| it.distance(Vec3::new(x, 0.0, z)) < 0.3);
    assert!(has_floor(95.2, 10.2) && has_floor(38.2, 3.2) && !has_floor(40.15, 3.2));
    let mut fire = false;
    game.danger(0.0..=9.0, 1, |_, _, shape| {
        let near = |center: Vec3| center.distance(Vec3::new(2.0, 0.0, 40.0)) < 1.0;
        fire |= matches!(shape, Shape::Danger { center, .. } if near(center));
    })
    .unwrap();
    assert!(fire);
    replay::Recording::of_game("", &game, 0.0..=9.0).unwrap().page().unwrap();
}

/// It holds `game::eventful` of the tests of recordings.
#[test]
fn a_recording_of_version_2() {
    let game = Recording::load(fixture("quickloads_2.sidestep")).unwrap();
    assert!(!game.is_cut_short() && game.sources().iter().all(|it| it.lost_bytes == 0));
    assert_eq!(game.sources().last().unwrap().restores, 2);
    assert!(game.frames().iter().all(|it| it.things[0].name.as_deref() == Some("guard")));
    assert!(game.frames().iter().flat_map(|frame| &frame.notes).any(|note| note.damage == 70.0));
    let mut widths = Vec::new();
    game.floors(0..game.frames().len(), |_, _, cells| {
        widths.push(cells.iter().fold(0.0, |most, cell| cell.x.max(most)).round());
    });
    widths.dedup();
    assert_eq!(widths, [10.0, 20.0, 10.0, 20.0]);
    let mut threats = std::collections::BTreeSet::new();
    game.danger(0.0..=9.0, 1, |_, threat, _| _ = threats.insert(threat)).unwrap();
    assert_eq!(threats.len(), 1);
}

#[test]
fn maps_meshes_and_tracks() {
    let map = TileMap::load_moving_ai(fixture("yard.map"), 1.0).unwrap();
    assert_eq!(pairs::load(&fixture("yard.map.scen"), &map).unwrap()[0].length, 3.0);
    for (name, corner) in [("ramp.obj", [6.0, 1.0, 4.0]), ("square.gltf", [5.0, 1.0, 4.0])] {
        let level = Level::load(fixture(name), &LoadOptions::default()).unwrap();
        assert_eq!(level.bounds().maxs.to_array(), corner);
    }
    let tracks = tracks::Recording::load(&fixture("tracks.csv")).unwrap();
    assert!(
        Question { kind: Kind::Vehicle, ahead: 0.2, below: None, level: None }
            .cases(&tracks)
            .count()
            > 0
    );
}
