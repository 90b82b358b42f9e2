//! Props, standing vehicles, other bodies, and things that the library was never told of.

use sidestep::danger::Subject;
use sidestep::debug::{Meaning, Shape};
use sidestep::glam::{Vec3, vec3};
use sidestep::{
    Action, Behavior, Delay, EventKind, Motion, Outcome, PathAnswer, Prop, Reason, ThreatId,
};

use crate::game::{DT, Game, at, truck};

/// Two rooms, joined by doors at z = 2 to 3 and, if asked for, at z = 8 to 9.
fn rooms(second_door: bool) -> Game {
    let is_door = |z| z == 2 || z == 8 && second_door;
    let rows: Vec<_> =
        (0..11).map(|z| if is_door(z) { "............." } else { "......#......" }).collect();
    Game::tiles(&rows)
}

fn crate_in_door(game: &mut Game) -> ThreatId {
    game.world.add_threat(Prop::new(at(6.5, 2.5), 0.0, Vec3::ONE)).unwrap()
}

fn count(game: &Game, kind: EventKind) -> usize {
    game.npc().events.iter().filter(|&&it| it == kind).count()
}

fn drawn(game: &Game, wanted: Meaning) -> usize {
    let mut found = 0;
    game.world.debug_shapes(|_, shape| {
        found +=
            usize::from(matches!(shape, Shape::Footprint { meaning, .. } if meaning == wanted));
    });
    found
}

/// Stops the first agent dead where it would come within its radius of a box.
fn collide(game: &mut Game, min: Vec3, max: Vec3) -> bool {
    let npc = &mut game.npcs[0];
    let hits = npc.position.distance(npc.position.clamp(min, max)) < 0.3;
    if hits {
        npc.position -= npc.velocity * DT;
        npc.velocity = Vec3::ZERO;
    }
    hits
}

#[test]
fn a_prop_in_a_door_sends_an_agent_through_the_other() {
    let mut game = rooms(true);
    let agent = game.add("", at(2.0, 2.5));
    crate_in_door(&mut game);
    game.world.go_to(agent, at(11.0, 2.5)).unwrap();
    // By way of the corners (5.7, 8.3) and (7.3, 8.3) it is 15.4 m, or 3.4 s.
    game.watch(4.0, |game| assert!(!collide(game, at(6.0, 2.0), at(7.0, 3.0))));
    assert_eq!(game.npc().events, [EventKind::Arrived]);
    assert_eq!(drawn(&game, Meaning::Obstacle), 1);
}

#[test]
fn an_agent_is_blocked_until_the_prop_is_removed_or_pushed_away() {
    for is_pushed in [false, true] {
        let mut game = rooms(false);
        let agent = game.add("", at(2.0, 2.5));
        let prop = crate_in_door(&mut game);
        game.world.go_to(agent, at(11.0, 2.5)).unwrap();
        game.watch(5.0, |game| assert!(!collide(game, at(6.0, 2.0), at(7.0, 3.0))));
        assert_eq!(game.npc().events, [EventKind::Blocked]);
        assert_eq!(
            game.advice().map(|it| (it.outcome, it.velocity)),
            Some((Outcome::Blocked, Vec3::ZERO))
        );
        assert!(game.world.delay(agent).unwrap().to_string().contains("blocked"));
        if is_pushed {
            game.world.observe(prop, Motion::at(at(9.0, 6.0))).unwrap();
        } else {
            game.world.remove(prop).unwrap();
        }
        assert_eq!(game.run(0.1).advice().unwrap().outcome, Outcome::Safe);
        assert_eq!(game.run(2.0).npc().events, [EventKind::Blocked, EventKind::Arrived]);
        assert_eq!(drawn(&game, Meaning::Obstacle), usize::from(is_pushed));
    }
}

#[test]
fn a_goal_at_a_props_far_side_is_got_to_and_one_inside_it_is_not() {
    for (x, event) in [(21.1, EventKind::Arrived), (20.5, EventKind::Blocked)] {
        let mut game = Game::field();
        let agent = game.add("", at(10.0, 20.0));
        game.world.add_threat(Prop::new(at(20.0, 20.0), 0.0, vec3(2.0, 2.0, 4.0))).unwrap();
        game.world.go_to(agent, at(x, 20.0)).unwrap();
        game.watch(5.0, |game| assert!(!collide(game, at(19.0, 18.0), at(21.0, 22.0))));
        assert_eq!(game.npc().events, [event]);
        assert!(game.npc().position.distance(at(21.3, 20.0)) < 0.3);
    }
}

#[test]
fn a_prop_that_is_low_or_overhead_is_not_in_the_way() {
    for (bottom, height) in [(0.0, 0.3), (2.0, 1.0)] {
        let mut game = rooms(false);
        let agent = game.add("", at(2.0, 2.5));
        game.world
            .add_threat(Prop::new(vec3(6.5, bottom, 2.5), 0.0, vec3(1.0, height, 1.0)))
            .unwrap();
        game.world.go_to(agent, at(11.0, 2.5)).unwrap();
        assert_eq!(game.run(2.3).npc().events, [EventKind::Arrived]);
    }
}

#[test]
fn a_vehicle_is_cover_until_it_drives_off() {
    let mut game = Game::field();
    let agent = game.add("flee_vehicle: (enabled: false)", at(20.0, 22.0));
    let mut tall = truck(at(20.0, 20.0), 0.0);
    tall.boxes[0].center.y = 1.25;
    tall.boxes[0].half_size.y = 1.25;
    let truck = game.world.add_threat(tall).unwrap();
    let grenade = game.throw(20.0, 18.0, 4.0);
    assert_eq!(game.run(1.0).npc().moved(), 0.0);
    assert_eq!(game.world.explain(agent, grenade).reason, Reason::BehindCover);
    let damage = |game: &Game| {
        let view = game.world.danger(Subject::new(0.3)).unwrap();
        view.danger_during(at(20.0, 22.0), 0.0, 9.0).unwrap().map_or(0.0, |it| it.damage)
    };
    assert_eq!(damage(&game), 0.0);

    game.world.observe(truck, Motion::new(at(20.0, 20.0), at(5.0, 0.0))).unwrap();
    assert!(damage(game.run(0.1)) > 0.0);
    assert!(game.run(2.0).npc().is_clear_of(20.0, 18.0));
}

#[test]
fn the_games_own_path_is_left_to_get_round_a_parked_vehicle() {
    let mut game = Game::field();
    let agent = game.add("", at(5.0, 20.0));
    game.world.add_threat(truck(at(20.0, 20.0), 0.0)).unwrap();
    let path: Vec<_> = (3..=20).map(|step| at(2.0 * step as f32, 20.0)).collect();
    game.world.follow(agent, &path, 4.0).unwrap();
    let mut answers = Vec::new();
    game.watch(10.0, |game| {
        assert!(!collide(game, at(18.0, 19.0), at(22.0, 21.0)));
        answers.extend(game.advice().and_then(|it| it.path));
    });
    answers.dedup();
    assert_eq!(answers, [PathAnswer::Detour, PathAnswer::Go]);
    assert_eq!(count(&game, EventKind::Arrived), 1);
}

#[test]
fn a_body_that_is_stopped_is_not_called_safe_and_finds_a_way_round() {
    for (length, reported_every) in [(1.0, 1), (8.0, 1), (8.0, 6), (24.0, 1)] {
        let mut game = Game::field();
        let agent = game.add("", at(10.0, 20.0));
        game.world.go_to(agent, at(30.0, 20.0)).unwrap();
        let (mut stopped_at, mut told_at, mut guesses) = (None, None, 0);
        for frame in 0..1500 {
            game.npcs[0].is_reported = frame % reported_every == 0;
            game.step(DT);
            if collide(&mut game, at(20.0, 20.0 - length / 2.0), at(21.0, 20.0 + length / 2.0)) {
                stopped_at.get_or_insert(frame);
            }
            if game.advice().is_some_and(|it| it.outcome == Outcome::Blocked) {
                told_at.get_or_insert(frame);
                guesses = guesses.max(drawn(&game, Meaning::Blockage));
            }
        }
        let late = told_at.unwrap() - stopped_at.unwrap();
        assert!(late < 30 + reported_every && guesses > 0, "{length}: {late} frames");
        assert_eq!(game.npc().events, [EventKind::Arrived], "{length}");
    }
}

#[test]
fn a_door_that_the_game_has_shut_unannounced_is_given_up_and_tried_again() {
    for second_door in [true, false] {
        let mut game = rooms(second_door);
        let agent = game.add("", at(2.0, 2.5));
        game.world.go_to(agent, at(11.0, 2.5)).unwrap();
        let mut pushes = 0;
        game.watch(10.0, |game| pushes += u32::from(collide(game, at(6.0, 2.0), at(7.0, 3.0))));
        if second_door {
            assert_eq!(game.npc().events, [EventKind::Arrived]);
            continue;
        }
        assert_eq!(game.npc().events, [EventKind::Blocked]);
        assert_eq!(game.world.delay(agent), Some(Delay::Blocked));
        assert!(pushes < 150, "it pushed for {pushes} frames of 600");
        assert_eq!(game.run(4.0).npc().events, [EventKind::Blocked, EventKind::Arrived]);
    }
}

#[test]
fn an_escape_that_is_blocked_says_so() {
    let mut game = Game::tiles(&["########", "#.......", "########"]);
    let agent = game.add("", at(3.0, 1.5));
    let grenade = game.throw(1.5, 1.5, 3.0);
    game.watch(2.9, |game| _ = collide(game, at(4.0, 1.0), at(5.0, 2.0)));
    assert!(game.world.explain(agent, grenade).to_string().contains("blocked"));
    assert!(
        count(&game, EventKind::Blocked) == 1 && game.advice().unwrap().outcome != Outcome::Safe
    );
}

#[test]
fn the_game_can_decline_to_step_aside_or_switch_that_off() {
    for way in ["decline", "switch off", "profile", "busy", "ignore"] {
        let mut game = rooms(true);
        let agent = game.add("", at(2.0, 2.5));
        let settings = if way == "profile" { "step_aside: (enabled: false)" } else { "" };
        let guard = game.add(settings, at(6.5, 2.5));
        game.npcs[1].obeys = false;
        game.world.set_enabled(guard, Behavior::StepAside, way != "switch off").unwrap();
        game.world.set_busy(guard, if way == "busy" { 60.0 } else { 0.0 }).unwrap();
        game.world.go_to(agent, at(11.0, 2.5)).unwrap();
        let mut advised = 0;
        game.watch(8.0, |game| {
            assert!(game.npcs[0].position.distance(game.npcs[1].position) > 0.6, "{way}");
            if let Some(advice) = game.world.advice(guard) {
                assert_eq!(advice.behavior, Behavior::StepAside);
                advised += 1;
                if way == "decline" {
                    game.world.decline(guard).unwrap();
                }
            }
        });
        assert_eq!(game.npc().events, [EventKind::Arrived], "{way}");
        assert_eq!(
            advised.min(2),
            [1, 2]
                .into_iter()
                .zip(["decline", "ignore"])
                .find(|it| it.1 == way)
                .map_or(0, |it| it.0),
            "{way}"
        );
    }
}

#[test]
fn players_and_agents_that_the_game_moves_are_walked_round() {
    for is_player in [true, false] {
        let mut game = Game::field();
        let agent = game.add("", at(10.0, 20.0));
        game.world.go_to(agent, at(30.0, 20.0)).unwrap();
        let mut other = Motion::new(at(30.0, 20.0), at(-3.0, 0.0));
        let profile = game.world.add_profile(sidestep::Profile::shipped("reference").unwrap());
        let id: sidestep::Thing = if is_player {
            game.world.add_player(other.position).unwrap().into()
        } else {
            game.world.add_agent(profile, other.position).unwrap().into()
        };
        game.watch(5.0, |game| {
            other.position.x -= 3.0 * DT;
            game.world.observe(id, other).unwrap();
            assert!(game.npc().position.distance(other.position) > 0.6);
        });
        assert_eq!(game.npc().events, [EventKind::Arrived]);
    }
}

#[test]
fn an_order_to_where_a_player_stands_ends_beside_them() {
    let mut game = Game::field();
    let agent = game.add("", at(10.0, 20.0));
    game.add_player(at(20.0, 20.0), Vec3::ZERO);
    game.world.go_to(agent, at(20.0, 20.0)).unwrap();
    assert_eq!(game.run(3.0).npc().events, [EventKind::Arrived]);
    assert!((0.6..0.9).contains(&game.npc().position.distance(at(20.0, 20.0))));
}

#[test]
fn a_squad_that_is_sent_to_one_point_all_arrives_and_comes_to_rest() {
    let mut game = Game::field();
    for index in 0..8 {
        let agent = game.add("", at(10.0, 16.0 + index as f32));
        game.world.go_to(agent, at(20.0, 20.0)).unwrap();
    }
    game.run(30.0);
    for npc in &game.npcs {
        assert_eq!((&npc.events[..], game.world.advice(npc.id)), (&[EventKind::Arrived][..], None));
    }
}

#[test]
fn a_game_with_its_own_crowd_gets_straight_lines() {
    let mut game = Game::field();
    for (from, to) in [(10.0, 30.0), (30.0, 10.0)] {
        let agent = game.add("character: (keep_apart: false)", at(from, 20.0));
        game.world.go_to(agent, at(to, 20.0)).unwrap();
    }
    game.watch(5.0, |game| assert!(game.npcs.iter().all(|npc| npc.position.z == 20.0)));
    assert!(
        game.npcs
            .iter()
            .all(|npc| npc.actions == [Action::Run] && npc.events == [EventKind::Arrived])
    );
}
