//! Bodies that are not where a plain walk would have them: off the floor, late, or short of a goal.

use sidestep::danger::{Area, AreaShape, Subject};
use sidestep::glam::{Vec3, vec3};
use sidestep::level::Level;
use sidestep::nav::Link;
use sidestep::{Action, EventKind, Motion, Outcome};

use crate::game::{DT, Game, assert_near, at, grenade, truck};

/// Two floors 10 m wide, with a pit from x = 20 to x = 60.
fn banks() -> Game {
    let bank = |x: f32| (vec3(x, -1.0, 0.0), at(x + 20.0, 10.0));
    Game::on(Level::from_boxes([bank(0.0), bank(60.0)]).unwrap())
}

#[test]
fn a_body_off_the_floor_dodges_or_hears_that_it_is_off_the_grid() {
    for (feet, bomb, can_run) in [
        (at(20.1, 5.0), 19.0, true),
        (vec3(10.0, 1.3, 5.0), 11.0, true),
        (vec3(10.0, 2.0, 5.0), 11.0, false),
        (vec3(10.0, -0.7, 5.0), 11.0, false),
        (at(40.0, 5.0), 41.0, false),
    ] {
        let mut game = banks();
        game.add("", feet);
        game.npcs[0].obeys = false;
        let mut grenade = grenade(bomb, 5.0, 3.0);
        grenade.physics.gravity = Vec3::ZERO;
        game.world.add_threat(grenade).unwrap();
        let advice = game.run(0.5).advice().unwrap_or_else(|| panic!("no advice at {feet}"));
        let runs = advice.destination.distance(at(bomb, 5.0)) > 5.3;
        assert!(runs || !can_run && advice.outcome == Outcome::OffGrid, "{feet}: {advice:?}");
        let view = game.world.danger(Subject::new(0.3)).unwrap();
        assert!(view.danger_during(feet, 0.0, 9.0).unwrap().is_some_and(|it| it.damage > 50.0));
    }
}

#[test]
fn a_body_high_over_a_fire_is_left_alone() {
    let mut game = banks();
    game.add("", vec3(10.0, 2.5, 5.0));
    let fire = Area::lingering(AreaShape::Circle { radius: 3.0 }, at(10.0, 5.0), 9.0, 10.0);
    game.world.add_threat(fire).unwrap();
    assert_eq!(game.run(1.0).advice(), None);
}

#[test]
fn a_body_that_falls_off_its_route_plans_again_at_once() {
    // A dock 1.3 m high, which only steps at its near end lead up to.
    let step = |it: f32| (at(it, 4.0), vec3(30.0, it * 0.325, 7.0));
    let boxes = [1.0, 2.0, 3.0, 4.0].map(step).into_iter().chain([(-Vec3::ONE, at(31.0, 12.0))]);
    let mut game = Game::on(Level::from_boxes(boxes).unwrap());
    let agent = game.add("", vec3(15.0, 1.3, 6.6));
    game.world.go_to(agent, vec3(28.0, 1.3, 6.6)).unwrap();
    game.step(DT);
    game.step(DT);
    assert!(game.advice().unwrap().velocity.x > 0.0);
    game.npcs[0].position = at(15.0, 7.35);
    assert!(game.run(0.5).advice().unwrap().velocity.x < 0.0);
}

#[test]
fn a_link_ends_when_the_body_gets_to_its_end() {
    let mut game = banks();
    let lift = Link::one_way(at(19.0, 5.0), at(61.0, 5.0), 3.0);
    game.world.edit_terrain(|terrain| terrain.add_link(lift)).unwrap();
    let agent = game.add("", at(19.0, 5.0));
    game.world.go_to(agent, at(70.0, 5.0)).unwrap();
    game.npcs[0].obeys = false;
    game.run(0.5)
        .watch(8.0, |game| assert!(matches!(game.advice().unwrap().action, Action::Link(_))));
    game.npcs[0].obeys = true;
    game.watch(6.0, |game| {
        let over_pit = (20.0..60.0).contains(&game.npc().position.x);
        assert!(!over_pit || matches!(game.advice().unwrap().action, Action::Link(_)));
    });
    assert!(game.npc().events.contains(&EventKind::Arrived));
}

#[test]
fn it_goes_to_the_brink_of_a_goal_that_it_cannot_reach_and_says_so() {
    for (goal, outcome) in [(at(70.0, 4.0), Outcome::NoRoute), (at(40.0, 4.0), Outcome::OffGrid)] {
        let mut game = banks();
        let agent = game.add("", at(5.0, 4.0));
        game.world.go_to(agent, goal).unwrap();
        assert_eq!(game.run(8.0).advice().unwrap().outcome, outcome);
        assert_near(game.npc().position.x, 20.0 - 0.3, 0.1);
        assert!(!game.npc().events.contains(&EventKind::Arrived));
    }
}

#[test]
fn it_arrives_only_where_its_body_gets_to_the_goal() {
    for (depth, arrival, arrives) in [(0.0, 0.15, true), (0.8, 0.15, false), (0.8, 1.5, true)] {
        let pillar = (at(10.0, 2.0), vec3(14.0, 3.0, 8.0));
        let mut game =
            Game::on(Level::from_boxes([(vec3(0.0, -1.0, 0.0), at(20.0, 10.0)), pillar]).unwrap());
        let agent = game.add(&format!("travel: (arrival: {arrival})"), at(2.0, 5.0));
        game.world.go_to(agent, at(10.0 + depth, 5.0)).unwrap();
        assert_eq!(game.run(4.0).npc().events.contains(&EventKind::Arrived), arrives, "{depth}");
        assert_eq!(game.advice().map(|it| it.outcome), (!arrives).then_some(Outcome::NoRoute));
    }
}

#[test]
fn it_sees_a_blast_that_would_catch_it_halfway_up_a_ladder() {
    let tower = (at(10.0, 0.0), vec3(20.0, 12.0, 10.0));
    let mut game =
        Game::on(Level::from_boxes([(vec3(0.0, -1.0, 0.0), at(20.0, 10.0)), tower]).unwrap());
    let ladder = Link::two_way(at(9.0, 5.0), vec3(10.6, 12.0, 5.0), 4.0);
    game.world.edit_terrain(|terrain| terrain.add_link(ladder)).unwrap();
    let agent = game.add("", at(6.0, 5.0));
    game.world.go_to(agent, vec3(15.0, 12.0, 5.0)).unwrap();
    let mut shell =
        sidestep::predict::Projectile::grenade(vec3(9.0, 6.0, 5.0), Vec3::ZERO, 2.5, 2.5);
    shell.physics.gravity = Vec3::ZERO;
    game.world.add_threat(shell).unwrap();
    let head = game.run(2.5).npc().position.y + 1.8;
    assert!(head < 6.0 - 2.5, "its head is {head} m up");
    assert!(game.run(8.0).npc().events.contains(&EventKind::Arrived));
}

#[test]
fn a_body_that_is_reported_seldom_does_not_overshoot_its_refuge() {
    for (every, start) in [3, 4, 6].into_iter().flat_map(|n| (0..12).map(move |it| (n, it))) {
        let mut game = Game::field();
        let mut feet = at(30.5 + 0.037 * start as f32, 20.0);
        let agent = game.add("", feet);
        game.throw(30.0, 20.0, 4.0);
        let mut velocity = Vec3::ZERO;
        let mut farthest = feet.x;
        for frame in 0..200 {
            if frame % every == 0 {
                game.world.observe(agent, Motion::at(feet)).unwrap();
            }
            game.world.update(DT).unwrap();
            let wanted = game.advice().map_or(Vec3::ZERO, |it| it.velocity);
            velocity = velocity.move_towards(wanted, 30.0 * DT);
            feet += velocity * DT;
            farthest = farthest.max(feet.x);
        }
        assert!(feet.x > 35.3 && farthest - feet.x < 0.01, "{every} {start}: {farthest} {feet}");
    }
}

#[test]
fn it_steps_off_a_dock_only_if_it_must_and_may() {
    let ground = |from: f32, to: f32| (vec3(from, -1.0, -20.0), at(to, 20.0));
    let dock = |half: f32, height| (vec3(-half, -1.0, -half), vec3(half, height, half));
    let railing = |x: f32, z: f32| (vec3(x.min(z) - 0.02, 0.0, -2.0), vec3(x.max(z), 1.4, 2.0));
    let all_ground = ground(-20.0, 20.0);
    let across = |(a, b): (Vec3, Vec3)| (vec3(a.z, a.y, a.x), vec3(b.z, b.y, b.x));
    let rails = [railing(-2.0, -2.0), railing(2.0, 2.0)];
    for (name, boxes, height, steps_off) in [
        ("low", vec![dock(2.0, 0.45), all_ground], 0.45, true),
        ("high", vec![dock(2.0, 1.1), all_ground], 1.1, true),
        ("last resort", vec![dock(2.0, 2.7), all_ground], 2.7, true),
        ("too high", vec![dock(2.0, 3.4), all_ground], 3.4, false),
        ("wide", vec![dock(8.0, 0.8), all_ground], 0.8, false),
        ("moat", vec![dock(2.0, 0.8), ground(-20.0, -2.7), ground(2.7, 20.0)], 0.8, false),
        (
            "railed",
            [&[dock(2.0, 0.8), all_ground][..], &rails, &rails.map(across)].concat(),
            0.8,
            false,
        ),
    ] {
        let mut game = Game::on(Level::from_boxes(boxes).unwrap());
        game.add("", vec3(0.5, height, 0.0));
        let mut grenade = grenade(0.0, 0.0, 3.0);
        grenade.position.y += height;
        game.world.add_threat(grenade).unwrap();
        let advice = game.run(0.4).advice().unwrap();
        assert_eq!(advice.destination.y < height - 0.1, steps_off, "{name}: {advice:?}");
        assert_eq!(advice.outcome == Outcome::Safe, steps_off || name == "wide", "{name}");
    }
}

#[test]
fn it_does_not_swing_off_a_catwalk_to_miss_a_truck() {
    for (width, start) in [2.6, 2.9, 3.0].into_iter().flat_map(|w| (0..8).map(move |it| (w, it))) {
        let catwalk = (vec3(0.0, -0.3, 0.0), at(120.0, width));
        let mut game = Game::on(Level::from_boxes([catwalk]).unwrap());
        game.add("body: (speed: 5.9)", at(60.3 + 0.13 * start as f32, 1.43));
        game.world.add_threat(truck(at(42.0 + start as f32, 1.43), 10.8)).unwrap();
        game.watch(2.5, |game| {
            let feet = game.npc().position;
            assert!((0.0..width).contains(&feet.z), "{width} {start}: {feet}");
        });
    }
}
