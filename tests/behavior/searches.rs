//! Hunters that must sense their player: searches, ambushes and habits.

use sidestep::behavior::Role;
use sidestep::glam::Vec3;
use sidestep::{EventKind, PlayerId};

use crate::game::{Game, assert_near, at};

const HUNTER: &str = r#"extends: "hunter""#;

/// A hall with three rooms off it, and a closet at x = 21 that has no door.
const HOUSE: [&str; 9] = [
    "......................",
    "......................",
    "##.######.######.#####",
    "......#......#......##",
    "......#......#......#.",
    "......#......#......##",
    "......#......#......##",
    "......#......#......##",
    "......#......#......##",
];

/// Hunters are told of a player in the hall, who is then at `hiding`.
fn lose(hunters: usize, hiding: Vec3) -> (Game, PlayerId) {
    let mut game = Game::tiles(&HOUSE);
    let player = game.add_player(at(12.0, 1.0), Vec3::ZERO);
    for number in 0..hunters {
        let hunter = game.add(HUNTER, at(0.5 + number as f32, 0.7));
        game.world.chase(hunter, player).unwrap();
    }
    game.step(0.0);
    game.players[0].1 = hiding;
    (game, player)
}

#[test]
fn it_finds_a_player_in_any_room() {
    for hiding in [at(5.5, 3.5), at(12.5, 3.5), at(19.5, 3.5)] {
        let (mut game, player) = lose(1, hiding);
        let events = &game.run(20.0).npc().events;
        let told = [EventKind::PlayerLost, EventKind::PlayerFound, EventKind::PlayerReached];
        assert_eq!(*events, told.map(|it| it(player)), "{hiding}");
    }
}

#[test]
fn until_it_senses_them_it_does_the_same_wherever_they_are() {
    let (mut first, player) = lose(2, at(19.5, 3.5));
    let (mut second, _) = lose(2, at(21.5, 4.5));
    while first.npcs.iter().all(|it| !it.events.contains(&EventKind::PlayerFound(player))) {
        assert!(first.npcs.iter().zip(&second.npcs).all(|(a, b)| a.position == b.position));
        assert!(first.world.time() < 15.0);
        first.run(0.02);
        second.run(0.02);
    }
    assert!(first.world.time() > 2.0);
}

#[test]
fn one_that_is_stunned_learns_nothing_meanwhile() {
    let mut game = Game::tiles(&HOUSE);
    let (hunter, player) =
        (game.add(HUNTER, at(0.5, 0.7)), game.add_player(at(12.0, 1.0), Vec3::ZERO));
    game.world.chase(hunter, player).and(game.world.set_busy(hunter, 0.3)).unwrap();
    game.step(0.0);
    game.players[0].1 = at(19.5, 7.5);
    assert!(game.run(0.5).advice().unwrap().destination.distance(at(12.0, 1.0)) < 0.5);
}

#[test]
fn belief_spreads_no_faster_than_a_player_and_is_cleared_by_a_look() {
    let (mut game, player) = lose(1, at(21.5, 4.5));
    let map = game.run(1.3).world.whereabouts(player, 0).unwrap();
    assert_near(map.iter().map(|it| it.1).sum(), 1.0, 1e-3);
    assert!(
        map.iter().all(|it| it.0.distance(at(12.0, 1.0)) <= 5.5 * 1.3 && it.0.z > 2.0),
        "{map:?}"
    );
    assert_eq!(game.world.role_of(game.npc().id), Some(Role::Searching));
    assert!(game.world.whereabouts(player, 1).unwrap().is_empty());
}

#[test]
fn a_noise_renews_the_search_and_silence_ends_it() {
    let (mut game, player) = lose(1, at(21.5, 4.5));
    game.run(10.0).world.report_noise(player, 0, at(1.0, 8.0)).unwrap();
    let mut nearest = f32::MAX;
    game.watch(44.0, |game| nearest = nearest.min(game.npc().position.distance(at(1.0, 8.0))));
    assert!(nearest < 6.0 && !game.npc().events.contains(&EventKind::GaveUp(player)), "{nearest}");
    assert_eq!(game.run(1.5).npc().events.last(), Some(&EventKind::GaveUp(player)));
}

/// A hunter in the last room hears of a player who runs down the hall.
fn lurk() -> (Game, PlayerId) {
    let mut game = Game::tiles(&HOUSE);
    let player = game.add_player(at(0.5, 1.0), Vec3::X * 4.0);
    let hunter = game.add(HUNTER, at(19.0, 7.0));
    game.world.set_player_goals(player, &[at(21.5, 1.0)]).unwrap();
    game.world.chase(hunter, player).unwrap();
    (game, player)
}

#[test]
fn an_ambusher_stays_hidden_until_the_last_second() {
    let (mut game, player) = lurk();
    let (mut seen_at, mut reached_at) = (None, None);
    game.watch(5.0, |game| {
        let (now, eye) = (game.world.time(), game.players[0].1 + Vec3::Y * 1.65);
        let is_seen = game.world.terrain().collision().sight(eye, game.npc().position + Vec3::Y);
        seen_at = seen_at.or(is_seen.then_some(now));
        reached_at = reached_at.or(game
            .npc()
            .events
            .contains(&EventKind::PlayerReached(player))
            .then_some(now));
    });
    assert_eq!(
        game.npc().events[..2],
        [EventKind::AmbushSet(player), EventKind::AmbushSprung(player)]
    );
    assert!(reached_at.unwrap() - seen_at.unwrap() < 1.0, "{seen_at:?} {reached_at:?}");
}

#[test]
fn an_ambush_that_nobody_walks_into_is_dropped() {
    let (mut game, player) = lurk();
    game.run(0.5).players[0].2 = Vec3::ZERO;
    assert_eq!(
        game.run(6.5).npc().events[..2],
        [EventKind::AmbushSet(player), EventKind::AmbushDropped(player)]
    );
}

#[test]
fn a_route_that_it_has_seen_is_expected_again() {
    let mut game = Game::field();
    let player = game.add_player(at(5.0, 5.0), Vec3::ZERO);
    let hunter = game.add("intercept_player: (learn_routes: true)", at(50.0, 38.0));
    game.npcs[0].obeys = false;
    game.world.chase(hunter, player).unwrap();
    for (velocity, seconds) in [(Vec3::X * 5.0, 4.0), (Vec3::Z * 5.0, 4.0)] {
        game.players[0].2 = velocity;
        game.run(seconds);
    }
    game.players[0] = (player, at(5.0, 5.0), Vec3::X * 5.0);
    let forecast = game.run(1.0).world.player_forecast(player, 6.0).unwrap();
    // In 6 s they run the 15 m to the corner, and 15 m beyond it.
    assert!(
        forecast.position_at(6.0).distance(at(25.0, 20.0)) < 2.0,
        "{}",
        forecast.position_at(6.0)
    );
    assert_eq!(game.world.player_routes(player).unwrap().len(), 1);
}
