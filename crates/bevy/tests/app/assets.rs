//! Profiles and threat kinds, loaded and reloaded.

use bevy_app::prelude::*;
use bevy_asset::prelude::*;
use bevy_asset::{AssetLoadFailedEvent, LoadState};
use bevy_ecs::prelude::*;
use bevy_sidestep::Refused;
use bevy_sidestep::prelude::*;
use bevy_transform::components::Transform;
use sidestep::predict::ThreatKind;

use crate::bodies::fuse;
use crate::game::{AdvisedVelocity, Game, at, field, standing};

type Failure = AssetLoadFailedEvent<ProfileAsset>;

/// A game whose one agent has the profile in the first file.
fn guarded(files: &[(&'static str, &str)]) -> (Game, Entity) {
    let mut game = Game::new(field());
    game.listen::<Failure>();
    for (path, ron) in files {
        game.save(path, ron);
    }
    let agent = Agent::new(game.steps(1).load(files[0].0));
    let guard = game.spawn((agent, standing(5.0, 5.0)));
    (game, guard)
}

fn speed(game: &Game, agent: Entity) -> Option<f32> {
    let sidestep = game.sidestep();
    Some(sidestep.profile_of(sidestep.agent(agent)?).unwrap().body().speed)
}

fn runs_at(agent: Entity, expected: f32) -> impl Fn(&Game) -> bool {
    move |game| speed(game, agent) == Some(expected)
}

fn failed_with(cause: &str) -> impl Fn(&Game) -> bool {
    move |game| game.heard::<Failure>().iter().any(|it| it.error.to_string().contains(cause))
}

#[test]
fn a_saved_ancestor_changes_how_fast_an_agent_is_told_to_run() {
    let (mut game, guard) = guarded(&[
        ("ai/boss/ogre.ron", r#"(extends: "../big", travel: (pace: 1))"#),
        ("ai/big.ron", r#"(extends: "base.ron", body: (radius: 0.5))"#),
        ("ai/base.ron", r#"(extends: "soldier", body: (speed: 2), character: (variation: 0))"#),
    ]);
    game.edit(guard).insert((AdvisedVelocity::default(), Order::GoTo(at(55.0, 5.0))));
    let advised = |game: &mut Game| game.run(0.5).advice(guard).velocity().unwrap().length();
    assert!((advised(game.until(runs_at(guard, 2.0))) - 2.0).abs() < 0.01);
    game.save("ai/base.ron", "(body: (speed: 3))");
    assert!((advised(game.until(runs_at(guard, 3.0))) - 3.0).abs() < 0.01);
    game.save("ai/boss/ogre.ron", "(body: (speed: 1))").until(runs_at(guard, 1.0));
    assert!(game.heard::<Failure>().is_empty());
}

#[test]
fn a_broken_file_leaves_the_last_good_profile_and_reloading_goes_on() {
    for file in ["guard.ron", "base.ron"] {
        let (mut game, guard) =
            guarded(&[("guard.ron", r#"(extends: "base")"#), ("base.ron", "(body: (speed: 2))")]);
        game.until(runs_at(guard, 2.0)).steps(10);
        game.save(file, "(\nbody: (sped: 9))").until(failed_with(&format!("{file}:2:")));
        assert_eq!(speed(game.steps(10), guard), Some(2.0));
        game.save(file, "(body: (speed: 3))").until(runs_at(guard, 3.0));
        let failures = game.steps(10).heard::<Failure>().len();
        game.save(file, "").until(|game| game.heard::<Failure>().len() > failures);
        assert_eq!(speed(game.steps(10), guard), Some(3.0));
        // As Notepad may save it.
        let utf16 = "\u{feff}(body: (speed: 4))\r\n".encode_utf16().flat_map(u16::to_le_bytes);
        game.save(file, utf16.collect::<Vec<_>>()).until(runs_at(guard, 4.0));
    }
}

#[test]
fn a_parent_that_is_missing_or_broken_from_the_start_can_be_mended() {
    let (mut game, guard) = guarded(&[("guard.ron", r#"(extends: "base")"#)]);
    game.until(failed_with(r#"no profile "base""#)).steps(10);
    game.save("base.ron", "(body: (speed: -2))").until(failed_with("base.ron:1:"));
    assert_eq!(speed(game.steps(10), guard), None);
    game.save("base.ron", "(body: (speed: 2))").until(runs_at(guard, 2.0));
}

#[test]
fn parent_and_heir_can_swap_places_by_way_of_a_circle() {
    let (mut game, guard) =
        guarded(&[("a.ron", r#"(extends: "b")"#), ("b.ron", "(body: (speed: 2))")]);
    let agent = Agent::new(game.load("b.ron"));
    let other = game.spawn((agent, standing(9.0, 9.0)));
    game.until(runs_at(guard, 2.0)).until(runs_at(other, 2.0));
    game.save("b.ron", r#"(extends: "a")"#).until(failed_with("goes in a circle"));
    let failures = game.steps(20).heard::<Failure>().len();
    assert_eq!(game.steps(20).heard::<Failure>().len(), failures, "it keeps on loading");
    for speed in [3.0, 4.0] {
        game.save("a.ron", format!("(body: (speed: {speed}))")).until(runs_at(other, speed));
    }
}

#[test]
fn extends_stays_inside_the_assets() {
    let (mut game, _) = guarded(&[("guard.ron", r#"(extends: "../base.ron")"#)]);
    game.until(failed_with("outside the assets"));
}

#[test]
fn an_agent_keeps_its_profile_until_the_next_has_loaded() {
    let (mut game, guard) = guarded(&[("first.ron", "(body: (speed: 2))")]);
    let bystander = game.guard(9.0, 9.0);
    let late = Agent::new(game.load("late.ron"));
    game.until(runs_at(guard, 2.0)).edit(guard).insert(late);
    assert_eq!(speed(game.steps(20), guard), Some(2.0));
    game.save("late.ron", "(body: (speed: 3))").until(runs_at(guard, 3.0));
    // This one takes the place of the first, which is gone by now.
    let third =
        Agent::new(game.steps(10).save("third.ron", "(body: (speed: 1))").load("third.ron"));
    let newcomer = game.spawn((third, standing(9.0, 5.0)));
    game.until(runs_at(newcomer, 1.0));
    assert_eq!([guard, bystander].map(|agent| speed(&game, agent)), [Some(3.0), Some(4.5)]);
}

#[test]
fn profiles_load_from_a_real_folder() {
    let folder = std::path::Path::new(env!("CARGO_TARGET_TMPDIR")).join("bevy_assets");
    // A folder with the parent's name is not the parent.
    std::fs::create_dir_all(folder.join("base")).unwrap();
    std::fs::write(folder.join("base/guard.ron"), r#"(extends: "..\base")"#).unwrap();
    std::fs::write(folder.join("base.ron"), "(body: (speed: 2))").unwrap();
    let assets = AssetPlugin { file_path: folder.display().to_string(), ..Default::default() };
    let mut app = App::new();
    app.add_plugins((
        TaskPoolPlugin::default(),
        bevy_time::TimePlugin,
        assets,
        SidestepPlugin::default(),
    ));
    let server = app.world().resource::<AssetServer>().clone();
    let guard: Handle<ProfileAsset> = server.load("base/guard.ron");
    while matches!(server.load_state(&guard), LoadState::Loading) {
        std::thread::sleep(std::time::Duration::from_millis(1));
        app.update();
    }
    let profile = app.world().resource::<Assets<ProfileAsset>>().get(&guard);
    assert_eq!(profile.map(|it| it.0.body().speed), Some(2.0), "{:?}", server.load_state(&guard));
}

#[test]
fn a_saved_kind_reaches_a_live_grenade_whose_fuse_burns_on() {
    let frag = |radius: f32| {
        format!(
            "(version: 1, projectile: (fuse: Timed(100), blast: (radius: {radius}, damage: 100)))"
        )
    };
    let mut game = Game::new(field());
    let guard = game.spawn((Agent::default(), standing(22.0, 12.0)));
    let kind = Projectile::new(game.load("frag.ron"));
    let grenade = game.spawn((kind, Transform::from_xyz(30.0, 0.05, 12.0)));
    let thrown = game.steps(1).sidestep().time();
    let reaches = |game: &Game| {
        let sidestep = game.sidestep();
        let danger = sidestep.danger(sidestep::danger::Subject::new(0.3)).unwrap();
        danger.seconds_until_unsafe(game.position(guard)).unwrap().is_some()
    };
    game.run(0.5)
        .save("frag.ron", frag(5.0))
        .until(|game| game.sidestep().threat(grenade).is_some());
    assert!(!reaches(&game));
    game.save("frag.ron", "(").steps(20).save("frag.ron", frag(10.0)).until(reaches);
    let burned = (game.sidestep().time() - thrown) as f32;
    assert!((fuse(&game, grenade) + burned - 100.0).abs() < 0.01);
}

#[test]
fn a_kind_of_the_wrong_sort_is_refused() {
    let mut game = Game::new(field());
    let truck =
        game.save("truck.ron", ThreatKind::shipped_text("truck").unwrap()).load("truck.ron");
    let right = game.spawn((Vehicle::new(truck.clone()), standing(9.0, 9.0)));
    let wrong = game.spawn(Projectile::new(truck));
    game.until(|game| game.sidestep().threat(right).is_some());
    let [refused] = game.heard::<Refused>() else { panic!("one refusal is due") };
    assert!(refused.entity == wrong && refused.error.to_string().contains("is a vehicle"));
}
