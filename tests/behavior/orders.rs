use sidestep::glam::Vec3;
use sidestep::{EventKind, Outcome, PathAnswer};

use crate::game::{DT, Game, assert_near, at, truck};

#[test]
fn go_to_walks_at_its_pace_and_ends() {
    let mut game = Game::field();
    let agent = game.add("travel: (pace: 0.5)", at(10.0, 10.0));
    game.world.go_to(agent, at(19.0, 10.0)).unwrap();
    assert_near(game.run(2.0).npc().velocity.x, 2.25, 0.01);
    assert_eq!((game.run(2.3).advice(), &game.npc().events[..]), (None, &[EventKind::Arrived][..]));
    assert_near(game.npc().position.x, 19.0, 0.15);
}

#[test]
fn an_order_that_cannot_be_carried_out_says_why() {
    for (goal, outcome) in [(at(5.5, 1.5), Outcome::NoRoute), (at(90.0, 1.5), Outcome::OffGrid)] {
        let mut game = Game::tiles(&["...#...", "...#...", "...#..."]);
        let agent = game.add("", at(1.5, 1.5));
        game.world.go_to(agent, goal).unwrap();
        assert_eq!(game.run(0.1).advice().unwrap().outcome, outcome);
        let advice = game.run(1.4).advice().unwrap();
        assert_eq!((advice.outcome, advice.velocity), (outcome, Vec3::ZERO));
    }
}

#[test]
fn a_body_that_is_pushed_off_its_route_gets_a_new_one() {
    let mut game = Game::tiles(&[
        "............",
        "............",
        ".#########..",
        "............",
        "............",
    ]);
    let agent = game.add("", at(2.0, 1.0));
    game.world.go_to(agent, at(9.0, 1.0)).unwrap();
    game.run(0.5).npcs[0].position = at(8.0, 4.0);
    game.watch(3.0, |game| {
        assert!(game.world.terrain().grid().clearance_at(game.npc().position).is_some())
    });
    assert_eq!(game.npc().events, [EventKind::Arrived]);
}

/// Walks a path as a game with its own movement would, and returns the answers heard.
fn walk(
    game: &mut Game,
    path: &[Vec3],
    speed: f32,
    mut check: impl FnMut(Vec3, f32),
) -> Vec<PathAnswer> {
    let agent = game.add("", path[0]);
    game.world.follow(agent, path, speed).unwrap();
    let mut answers = Vec::new();
    game.watch(14.0, |game| {
        answers.extend(
            game.advice().and_then(|advice| advice.path).filter(|it| answers.last() != Some(it)),
        );
        check(game.npc().position, game.world.time() as f32 - DT);
    });
    assert_eq!(game.npc().events.last(), Some(&EventKind::Arrived), "{answers:?}");
    answers
}

#[test]
fn a_path_that_is_safe_in_time_hears_only_go() {
    let mut game = Game::field();
    game.throw(15.0, 10.0, 6.0);
    let path = [at(10.0, 10.0), at(22.0, 10.0), at(22.0, 20.0), at(10.0, 20.0)];
    let mut nearest_to_corner = f32::MAX;
    let answers = walk(&mut game, &path, 3.0, |feet, _| {
        nearest_to_corner = nearest_to_corner.min(feet.distance(path[2]))
    });
    assert_eq!(answers, [PathAnswer::Go]);
    assert!(nearest_to_corner < 0.2);
}

#[test]
fn a_path_across_a_lane_hears_wait_and_is_kept() {
    let mut game = Game::field();
    game.world.add_threat(truck(at(10.0, 20.0), 10.0)).unwrap();
    let answers = walk(&mut game, &[at(30.0, 12.0), at(30.0, 28.0)], 4.0, |feet, time| {
        assert_near(feet.x, 30.0, 0.01);
        assert!((feet.z - 20.0).abs() > 1.3 || (10.0 + 10.0 * time - 30.0).abs() > 2.3);
    });
    assert_eq!(answers, [PathAnswer::Go, PathAnswer::Wait, PathAnswer::Go]);
}

#[test]
fn a_path_down_a_lane_hears_detour() {
    let mut game = Game::field();
    game.world.add_threat(truck(at(5.0, 20.0), 10.0)).unwrap();
    let answers =
        walk(&mut game, &[at(35.0, 20.0), at(25.0, 20.0), at(15.0, 20.0)], 2.0, |feet, time| {
            assert!((feet.z - 20.0).abs() > 1.3 || (5.0 + 10.0 * time - feet.x).abs() > 2.3);
        });
    assert_eq!(answers, [PathAnswer::Go, PathAnswer::Detour, PathAnswer::Go]);
}

#[test]
fn fire_is_walked_round_or_waited_out() {
    use sidestep::danger::{Area, AreaShape};
    let corridor = ["#".repeat(30), ".".repeat(30), ".".repeat(30), "#".repeat(30)];
    for (mut game, seconds, by) in
        [(Game::tiles(&vec![".".repeat(30); 12]), 1e5, 6.5), (Game::tiles(&corridor), 6.0, 10.5)]
    {
        let agent = game.add("", at(3.0, 2.0));
        game.world
            .add_threat(Area::lingering(
                AreaShape::Circle { radius: 2.5 },
                at(15.0, 2.0),
                seconds,
                20.0,
            ))
            .unwrap();
        game.world.go_to(agent, at(27.0, 2.0)).unwrap();
        game.watch(by, |game| {
            assert!(
                game.npc().position.distance(at(15.0, 2.0)) > 2.8
                    || game.world.time() > f64::from(seconds)
            )
        });
        assert_eq!(game.npc().events.last(), Some(&EventKind::Arrived));
    }
}
