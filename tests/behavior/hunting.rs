use sidestep::glam::Vec3;
use sidestep::{Action, EventKind, Motion};

use crate::game::{DT, Game, assert_near, at};

#[test]
fn a_hunter_stops_at_its_reach_and_says_so_once() {
    let mut game = Game::field();
    let agent = game.add("intercept_player: (reach: 2)", at(10.0, 10.0));
    let player = game.add_player(at(20.0, 10.0), Vec3::ZERO);
    game.world.chase(agent, player).unwrap();
    assert_eq!(game.run(4.0).npc().events, [EventKind::PlayerReached(player)]);
    assert_near(game.npc().position.x, 18.2, 0.4);
}

/// Two rooms, a door at (20, 10), and a player who is too fast to catch.
fn outrun(no_meeting: &str) -> Game {
    let mut rows = vec![format!("{}#{}", ".".repeat(20), ".".repeat(79)); 20];
    (9..11).for_each(|row| rows[row] = ".".repeat(100));
    let mut game = Game::tiles(&rows);
    let settings = format!("body: (speed: 3), intercept_player: (no_meeting: {no_meeting})");
    let agent = game.add(&settings, at(15.0, 5.0));
    let player = game.add_player(at(30.0, 10.0), at(7.0, 0.0));
    game.world.chase(agent, player).unwrap();
    game.run(5.0);
    game
}

#[test]
fn with_no_meeting_it_follows_holds_the_door_or_gives_up() {
    assert!(outrun("Follow").npc().position.x > 25.0);
    let holding = outrun("HoldChokepoint");
    assert_near(holding.npc().position.distance(at(20.5, 10.0)), 0.0, 1.0);
    assert_eq!(holding.advice().unwrap().action, Action::Hold);
    let quitter = outrun("GiveUp");
    assert!(
        matches!(quitter.npc().events[..], [EventKind::GaveUp(_)]) && quitter.advice().is_none()
    );
}

#[test]
fn a_lost_player_is_sought_where_last_seen_and_then_forgotten() {
    let mut game = Game::field();
    let blind = "senses: (perception: Senses, sight_range: 0, hearing_range: 0, memory: 6)";
    let agent = game.add(blind, at(10.0, 10.0));
    let player = game.add_player(at(20.0, 20.0), at(4.0, 0.0));
    game.world.chase(agent, player).unwrap();
    // It allows for a second and a half of running on.
    assert_near(game.run(5.5).npc().position.distance(at(26.0, 20.0)), 0.0, 0.2);
    assert_eq!(game.run(1.0).npc().events, [EventKind::GaveUp(player)]);
}

/// A player runs toward a long block, which can be passed on either side.
fn fork(hunters: usize, goals: &[Vec3]) -> Vec<f32> {
    sides(approach(hunters, goals, 10.5).run(1.5))
}

fn sides(game: &Game) -> Vec<f32> {
    game.npcs.iter().map(|npc| npc.position.z - 10.5).collect()
}

fn approach(hunters: usize, goals: &[Vec3], lane: f32) -> Game {
    let mut rows = vec![".".repeat(60); 21];
    (4..17).for_each(|row| rows[row].replace_range(22..34, &"#".repeat(12)));
    let mut game = Game::tiles(&rows);
    let player = game.add_player(at(3.0, lane), at(4.5, 0.0));
    game.world.set_player_goals(player, goals).unwrap();
    for _ in 0..hunters {
        let agent = game.add("", at(38.0, 10.5));
        game.world.chase(agent, player).unwrap();
    }
    game
}

#[test]
fn a_squad_takes_both_ways() {
    let sides = fork(2, &[]);
    assert!(sides[0] * sides[1] < -4.0, "{sides:?}");
}

#[test]
fn a_squad_of_any_size_splits_while_the_player_may_take_either_way() {
    for (hunters, lane) in [(2, 9.5), (2, 11.0), (3, 10.0), (6, 10.5)] {
        let sides = sides(approach(hunters, &[], lane).run(1.5));
        let taken = |side: f32| sides.iter().any(|&z| z * side > 2.0);
        assert!(taken(1.0) && taken(-1.0), "lane {lane}: {sides:?}");
    }
}

#[test]
fn a_named_goal_picks_the_side() {
    assert!(fork(1, &[at(40.0, 1.0)])[0] < -2.0 && fork(1, &[at(40.0, 20.0)])[0] > 2.0);
}

#[test]
fn a_chase_that_is_under_way_allocates_nothing() {
    let mut game = approach(3, &[], 2.0);
    game.run(0.5);
    let world = &mut game.world;
    let player = game.players[0].0;
    let chase = || {
        for frame in 0..600 {
            let position = at(5.25 + 4.5 * frame as f32 / 60.0, 2.0);
            world.observe(player, Motion::new(position, at(4.5, 0.0))).unwrap();
            world.update(1.0 / 60.0).unwrap();
        }
    };
    assert_eq!(allocation_counter::measure(chase).count_total, 0);
}

#[test]
fn a_hunter_keeps_pace_with_a_slow_player_in_one_action() {
    for (speed, start) in [0.4, 0.6, 1.0, 1.4, 3.0].into_iter().zip([8.0, 12.0].into_iter().cycle())
    {
        let mut game = Game::field();
        let agent = game.add("", at(start, 10.3));
        let player = game.add_player(at(10.0, 10.0), at(speed, 0.0));
        game.world.chase(agent, player).unwrap();
        let action = game.run(3.0).advice().unwrap().action_id;
        game.watch(10.0, |game| {
            let gap = game.npc().position.distance(game.players[0].1);
            assert!(gap < 1.0 && game.advice().unwrap().action_id == action, "{speed}: {gap}");
        });
    }
}

#[test]
fn a_player_who_is_no_longer_observed_has_stopped() {
    let mut game = Game::field();
    let agent = game.add("", at(30.0, 30.0));
    let player = game.add_player(at(10.0, 10.0), at(4.0, 0.0));
    game.world.chase(agent, player).unwrap();
    game.step(DT);
    game.players.clear();
    assert_near(game.run(1.5).advice().unwrap().destination.distance(at(10.0, 10.0)), 0.0, 0.1);
}
