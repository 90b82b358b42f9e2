//! Loaded saves, rollbacks and other worlds.

use serde_json::Value;
use sidestep::glam::Vec3;
use sidestep::record::{Note, Recording};
use sidestep::{Settings, World};

use super::game::{DT, Game, at, danger, eventful, events, has_floor, names, yard};
use crate::square;

fn notes(game: &Recording) -> Vec<&Note> {
    game.frames().iter().flat_map(|frame| &frame.notes).collect()
}

#[test]
fn two_quickloads_keep_a_long_fight() {
    let mut game = Game::new(square());
    let guard = game.agent(Some("guard"), at(5.0, 5.0));
    let fire = game.fire(at(15.0, 15.0));
    game.play(60);
    game.recorder.hurt(&game.world, guard, fire, 5.0).unwrap();
    let save = game.world.save().unwrap();
    game.play(59 * 60);
    for _ in 0..2 {
        game.world.restore(&save).unwrap();
        game.play(120);
    }
    assert!(game.read().frames().is_sorted_by(|a, b| a.time <= b.time));
    let (page, said) = game.view();
    assert!((page["last_tick"].as_i64().unwrap() - 64 * 60).abs() < 12);
    assert_eq!(events(&page, "hurt").len(), 1);
    let cuts = events(&page, "cut");
    assert_eq!(cuts.len(), 2, "{said}");
    for (cut, seconds) in cuts.iter().zip([60, 62]) {
        assert!((cut["tick"].as_i64().unwrap() - seconds * 60).abs() < 8);
        assert!(cut["text"].as_str().unwrap().ends_with("to 1.02 s"));
    }
    assert_eq!(said.matches("a save was loaded").count(), 2, "{said}");
}

#[test]
fn a_later_save_brings_back_names_and_forecasts_with_no_wait() {
    let game = eventful();
    let read = game.read();
    // 2 s, 0.5 s and 35 updates were played.
    assert!((read.frames().last().unwrap().time - 3.08).abs() < 0.15);
    assert_eq!(danger(&read, 2.2, at(10.0, 5.0)), None);
    let loaded = read.sources().iter().position(|it| it.restores == 2).unwrap();
    let left = danger(&read, read.frames()[loaded].time, at(10.0, 5.0)).unwrap();
    assert!((0.1..0.45).contains(&left), "the fuse had 0.4 s to go, not {left}");
    let (page, _) = game.view();
    assert_eq!(names(&page), ["guard", "frag", "frag"]);
    let blasts: Vec<_> = events(&page, "blast").iter().map(|it| it["thing"].clone()).collect();
    assert_eq!(blasts, [1, 2]);
}

#[test]
fn a_name_stays_with_its_thing_and_not_with_its_id() {
    let mut game = Game::new(square());
    let guard = game.agent(Some("guard"), at(5.0, 5.0));
    game.play(10);
    let save = game.world.save().unwrap();
    let medic = game.agent(Some("medic"), at(7.0, 5.0));
    game.play(30);
    game.world.remove(guard).unwrap();
    game.play(60);
    game.world.restore(&save).unwrap();
    game.play(10);
    assert_eq!(game.agent(None, at(9.0, 5.0)), medic);
    game.play(10);
    let (page, _) = game.view();
    assert_eq!(names(&page), ["guard", "medic", "agent 3"]);
    // The guard was gone from the 40th update to the 100th.
    let gap = &page["things"][0]["gaps"][0];
    assert!((gap[0].as_i64().unwrap() - 40).abs() <= 4, "{gap}");
    assert!((gap[1].as_i64().unwrap() - 100).abs() <= 4, "{gap}");
}

#[test]
fn a_threat_with_the_id_and_the_time_of_an_undone_one_has_its_own_danger() {
    let mut game = Game::new(square());
    game.play(10);
    let save = game.world.save().unwrap();
    let first = game.fire(at(5.0, 5.0));
    game.play(8);
    game.world.restore(&save).unwrap();
    assert_eq!(game.fire(at(15.0, 15.0)), first);
    game.play(16);
    let read = game.read();
    assert!(danger(&read, 0.34, at(15.0, 15.0)).is_some());
    assert!(danger(&read, 0.34, at(5.0, 5.0)).is_none());
}

#[test]
fn nothing_moves_when_a_save_undoes_a_shift_of_the_origin() {
    let mut game = Game::new(square());
    game.agent(None, at(5.0, 5.0));
    game.fire(at(15.0, 15.0));
    game.play(10);
    let save = game.world.save().unwrap();
    game.world.edit_terrain(|terrain| terrain.shift_origin(Vec3::X * 64.0)).unwrap();
    game.close_door(10.0 - 64.0);
    game.play(60);
    game.world.restore(&save).unwrap();
    game.play(30);
    let read = game.read();
    for frame in read.frames() {
        assert!(frame.things[0].position.distance(at(5.0, 5.0)) < 0.01);
        assert!(danger(&read, frame.time, at(15.0, 15.0)).is_some());
    }
    assert_eq!(
        [0.0, 0.5, 1.5].map(|time| has_floor(&read, time, at(10.5, 5.0))),
        [true, false, true]
    );
}

#[test]
fn another_world_has_its_own_level_and_names() {
    let mut game = Game::new(square());
    game.agent(Some("guard"), at(5.0, 5.0));
    game.agent(Some("medic"), at(7.0, 5.0));
    game.play(4);
    game.switch_to(World::new(yard(100.0), Settings::default()).unwrap());
    game.agent(None, at(105.0, 5.0));
    game.agent(Some("zombie"), at(107.0, 5.0));
    // Its clock is ahead of the first world's.
    game.world.update(0.1).unwrap();
    game.play(30);
    let read = game.read();
    assert!(has_floor(&read, 0.0, at(5.0, 5.0)) && !has_floor(&read, 0.0, at(105.0, 5.0)));
    assert!(!has_floor(&read, 0.2, at(5.0, 5.0)) && has_floor(&read, 0.2, at(105.0, 5.0)));
    let (page, said) = game.view();
    assert_eq!(names(&page), ["guard", "agent 2", "medic", "zombie"]);
    assert!(said.contains("another world began"), "{said}");
    assert!((page["later_plans"][0][1]["origin"][0].as_f64().unwrap() - 100.0).abs() < 2.0);
}

#[test]
fn a_save_loaded_into_a_new_world_does_not_write_the_level_again() {
    let mut game = Game::new(square());
    game.agent(Some("guard"), at(5.0, 5.0));
    game.play(1);
    let level = game.bytes().len();
    game.close_door(10.0);
    let save = game.world.save().unwrap();
    game.play(60);
    let before = game.bytes().len();
    game.switch_to(square());
    game.world.restore(&save).unwrap();
    game.play(1);
    assert!(game.bytes().len() - before < level / 4);
    let (page, said) = game.view();
    assert_eq!(names(&page), ["guard"]);
    assert!(said.contains("a save was loaded"), "{said}");
}

#[test]
fn a_rollback_on_every_frame_plays_as_one_game() {
    for records_again in [false, true] {
        let mut game = Game::new(square());
        let guard = game.agent(Some("guard"), at(5.0, 5.0));
        let frag = game.grenade(at(6.0, 5.0), 9.0);
        let mut saves = vec![game.world.save().unwrap()];
        for shown in 1..=120_usize {
            saves.truncate(shown.saturating_sub(6) + 1);
            game.world.restore(saves.last().unwrap()).unwrap();
            for update in saves.len()..=shown {
                game.world.update(DT).unwrap();
                saves.push(game.world.save().unwrap());
                if records_again || update == shown {
                    if update == 60 {
                        game.recorder.hurt(&game.world, guard, frag, 30.0).unwrap();
                        game.recorder.hurt(&game.world, guard, frag, 30.0).unwrap();
                    }
                    game.recorder.record(&game.world).unwrap();
                }
            }
        }
        assert!((30..40).contains(&game.read().frames().len()));
        let (page, _) = game.view();
        assert!((page["last_tick"].as_i64().unwrap() - 120).abs() <= 4);
        assert_eq!(names(&page), ["guard", "projectile 2"]);
        assert_eq!(events(&page, "hurt").len(), 2);
        assert_eq!(events(&page, "cut").len(), 1);
        let noticed = |note: &&&Value| note["text"] == "noticed projectile 2";
        assert_eq!(events(&page, "note").iter().filter(noticed).count(), 1);
    }
}

/// Plays until an agent has arrived, in an update that falls between two frames.
fn arrive_between_frames(game: &mut Game) {
    let guard = game.agent(Some("guard"), at(5.0, 5.0));
    game.play(61);
    game.world.go_to(guard, at(5.0, 5.0)).unwrap();
    game.play(2);
    assert!(notes(&game.read()).is_empty());
}

#[test]
fn notes_between_frames_outlast_the_recorder_and_the_world() {
    let mut game = Game::new(square());
    arrive_between_frames(&mut game);
    let root = game.quit();
    let read = Recording::load(root.path().join("fight.sidestep")).unwrap();
    assert_eq!(notes(&read)[0].text, "arrived");

    let mut game = Game::new(square());
    arrive_between_frames(&mut game);
    game.switch_to(square());
    game.agent(Some("zombie"), at(5.0, 5.0));
    game.play(10);
    let (page, _) = game.view();
    assert_eq!(names(&page), ["guard", "zombie"]);
    assert_eq!(events(&page, "note")[0]["thing"], 0);
}

#[test]
fn a_paused_game_notes_its_events_once() {
    let mut game = Game::new(square());
    let guard = game.agent(None, at(5.0, 5.0));
    game.world.go_to(guard, at(5.0, 5.0)).unwrap();
    for _ in 0..10 {
        game.play(1);
        (0..5).for_each(|_| game.recorder.record(&game.world).unwrap());
    }
    assert_eq!(notes(&game.read()).len(), 1);
}

#[test]
fn a_blow_to_an_agent_that_no_frame_has_is_still_listed() {
    let mut game = Game::new(square());
    let fire = game.fire(at(5.0, 5.0));
    game.play(10);
    let unlucky = game.agent(None, at(5.0, 5.0));
    game.recorder.hurt(&game.world, unlucky, fire, 100.0).unwrap();
    game.world.remove(unlucky).unwrap();
    game.play(10);
    assert_eq!(events(&game.view().0, "hurt")[0]["damage"], 100.0);
}

#[test]
fn no_blow_is_lost_or_doubled_where_the_file_fills() {
    let mut game = Game::with_limit(World::new(yard(0.0), Settings::default()).unwrap(), 20_000);
    let guard = game.agent(None, at(2.0, 2.0));
    let fire = game.fire(at(8.0, 8.0));
    let previous = game.path().with_extension("previous.sidestep");
    game.play(1);
    let door = game.close_door(4.0);
    let mut blows = 0;
    // No world is at hand when the recorder is dropped, so the last blows fill the file alone.
    while game.bytes().len() < 18_000 {
        game.recorder.hurt(&game.world, guard, fire, 1.0).unwrap();
        game.play(1);
        blows += 1;
    }
    game.remove(door);
    (0..60).for_each(|_| game.recorder.hurt(&game.world, guard, fire, 1.0).unwrap());
    let path = game.path();
    let _root = game.quit();
    let [before, last] = [previous, path].map(|path| Recording::load(path).unwrap());
    let count = |game| notes(game).iter().filter(|note| note.damage > 0.0).count();
    assert_eq!([count(&before), count(&last)], [blows, 60]);
    assert!(danger(&last, 0.0, at(8.0, 8.0)).is_some() && !has_floor(&last, 0.0, at(4.5, 5.0)));
}
