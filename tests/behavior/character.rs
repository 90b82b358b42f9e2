//! How a profile shapes an escape.

use sidestep::Action;
use sidestep::glam::Vec3;

use crate::game::{DT, Game, assert_near, at, truck};

#[test]
fn a_coward_leaves_sooner_and_runs_further_than_a_daredevil() {
    let run = |name: &str| {
        let mut game = Game::field();
        game.add(&format!("extends: {name:?}, senses: (miss_chance: 0)"), at(20.0, 19.0));
        game.throw(20.0, 20.0, 4.0);
        assert!(game.run(4.0).npc().is_clear_of(20.0, 20.0), "{name}");
        (game.npc().left_at.unwrap(), game.npc().moved(), game.run(1.5).advice().is_some())
    };
    let coward = run("coward");
    let daredevil = run("daredevil");
    assert!(
        coward.0 + 1.5 < daredevil.0 && coward.1 > daredevil.1 + 4.0,
        "{coward:?} {daredevil:?}"
    );
    assert!(coward.2 && !daredevil.2, "only the coward stays down");
}

#[test]
fn a_last_moment_jump_still_clears_the_truck() {
    let mut game = Game::field();
    game.add("flee_vehicle: (spare_time: 0.05, caution: 0)", at(32.0, 20.0));
    game.world.add_threat(truck(at(5.0, 20.0), 10.0)).unwrap();
    // The bumper arrives after 2.47 s, and 1.9 m to the side take half a second.
    assert!((game.run(2.47).npc().position.z - 20.0).abs() > 1.3);
    assert_near(game.npc().left_at.unwrap(), 1.9, 0.15);
}

#[test]
fn a_truck_that_fills_the_street_is_avoided_in_a_doorway() {
    let mut game = Game::tiles(&[
        format!("{}..{}", "#".repeat(26), "#".repeat(12)),
        ".".repeat(40),
        ".".repeat(40),
        ".".repeat(40),
        "#".repeat(40),
    ]);
    game.add("", at(30.0, 2.5));
    let mut wide = truck(at(3.0, 2.5), 12.0);
    wide.boxes[0].half_size.x = 1.4;
    game.world.add_threat(wide).unwrap();
    assert!(game.run(1.8).npc().position.z < 0.8, "{}", game.npc().position);
}

#[test]
fn cover_or_distance_is_preferred_as_tuned() {
    let refuge = |dodge: &str| {
        let mut rows = vec![".".repeat(30); 30];
        (14..17).for_each(|row| rows[row].replace_range(17..18, "#"));
        let mut game = Game::tiles(&rows);
        game.add(&format!("dodge: ({dodge})"), at(15.0, 12.0));
        game.throw(15.0, 15.5, 4.0);
        let feet = game.run(3.5).npc().position;
        (
            game.world.terrain().collision().sight(at(15.0, 15.5) + Vec3::Y * 0.05, feet + Vec3::Y),
            game.npc().is_clear_of(15.0, 15.5),
        )
    };
    assert_eq!(refuge("prefer_distance: 2"), (true, true));
    assert!(!refuge("prefer_cover: 2").0);
}

#[test]
fn a_refuge_keeps_back_from_a_ledge() {
    let room = |distance: f32| {
        let mut game = Game::tiles(&vec![format!("{}____", ".".repeat(20)); 30]);
        game.add(&format!("dodge: (ledge_distance: {distance})"), at(17.0, 15.0));
        game.throw(13.5, 15.0, 4.0);
        20.0 - game.run(3.5).npc().position.x
    };
    assert!(room(0.0) < 1.0 && room(2.0) >= 1.95);
}

#[test]
fn a_group_spreads_over_refuges_and_keeps_apart() {
    let gaps = |character: &str| {
        let mut game = Game::field();
        for index in 0..4 {
            game.add(&format!("character: ({character})"), at(21.0 + 0.1 * index as f32, 20.0));
        }
        game.throw(20.0, 20.0, 3.0);
        let mut least_gap = |seconds| {
            let npcs = &game.run(seconds).npcs;
            let pairs = (0..4).flat_map(|a| (0..a).map(move |b| (a, b)));
            pairs.map(|(a, b)| npcs[a].position.distance(npcs[b].position)).fold(f32::MAX, f32::min)
        };
        let found = (least_gap(0.8), least_gap(2.1));
        assert!(game.npcs.iter().all(|npc| npc.is_clear_of(20.0, 20.0)));
        found
    };
    let packed = gaps("spacing: 0, keep_apart: false");
    let spread = gaps("spacing: 1.5, keep_apart: false");
    let apart = gaps("spacing: 0, keep_apart: true");
    assert!(packed.1 < 0.3 && spread.1 > 1.4, "{packed:?} {spread:?}");
    assert!(apart.0 > packed.0 + 0.1, "{packed:?} {apart:?}");
}

const ROLLS: &str = r#"body: (speed: 1.5), moves: [
    (tag: "left", direction_deg: 90, distance: 2.4, wind_up: 0.1, duration: 0.7, recovery: 0.4, cooldown: 30),
    (tag: "right", direction_deg: -90, distance: 2.4, wind_up: 0.1, duration: 0.7, recovery: 0.4, cooldown: 30),
]"#;

#[test]
fn a_move_that_lands_safely_is_played_to_its_end_and_cools_down() {
    // Facing +Z, its left is +X, where a pit is.
    let mut game = Game::tiles(&vec![format!("{}____", ".".repeat(21)); 40]);
    let agent = game.add(ROLLS, at(20.0, 30.0));
    let charge = |x| {
        let mut truck = truck(at(x, 17.0), 10.0);
        truck.rotation = Default::default();
        truck.velocity = at(0.0, 10.0);
        truck
    };
    game.world.add_threat(charge(20.0)).unwrap();
    game.run(0.5).throw(17.0, 30.0, 30.0);
    let mut playing = 0.5 - 0.25;
    game.watch(1.5, |game| {
        playing += DT * f32::from(game.advice().is_some_and(|it| it.action == Action::Move(1)))
    });
    assert_near(playing, 0.1 + 0.7 + 0.4, 2.0 * DT);
    assert_eq!(game.world.profile_of(agent).unwrap().move_tag(1), Some("right"));
    assert_near(game.npc().position.distance(at(17.6, 30.0)), 0.0, 0.1);
    game.npcs[0].actions.clear();
    game.world.add_threat(charge(17.6)).unwrap();
    assert!(!game.run(2.0).npc().actions.contains(&Action::Move(1)));
}

#[test]
fn a_body_with_a_turn_rate_moves_only_as_it_faces() {
    let mut game = Game::field();
    game.add("body: (turn_deg_per_s: 180)", at(20.0, 19.0));
    game.throw(20.0, 20.0, 3.0);
    let mut heading = 0.0;
    game.watch(2.95, |game| {
        let Some(advice) = game.advice() else { return };
        let facing = |heading: f32| at(heading.sin(), heading.cos());
        assert!(
            facing(heading).angle_between(facing(advice.heading))
                < std::f32::consts::PI * DT + 1e-3
        );
        assert!(advice.velocity.reject_from(facing(advice.heading)).length() < 1e-3);
        heading = advice.heading;
    });
    assert!(game.npc().is_clear_of(20.0, 20.0));
}

#[test]
fn a_frozen_agent_runs_when_it_thaws() {
    let mut game = Game::field();
    game.add("character: (freeze_chance: 1, freeze_time: 1)", at(21.0, 20.0));
    game.throw(20.0, 20.0, 3.0);
    assert_eq!(game.run(2.9).npc().actions, [Action::Freeze, Action::Run, Action::Hold]);
    assert_near(game.npc().left_at.unwrap(), 1.25, 2.0 * DT);
}
