//! Cover hides a whole body, of any height, standing or crouched.

use sidestep::danger::Subject;
use sidestep::glam::{Vec3, vec3};
use sidestep::level::Level;
use sidestep::predict::Projectile;
use sidestep::{Action, Outcome, Reason, ThreatId};

use crate::game::{Game, at};

/// A yard with a wall at x = 10 between two heights, and an airburst 1 m before it.
fn airburst(wall: (f32, f32), burst: f32) -> (Game, ThreatId) {
    let floor = (vec3(0.0, -1.0, 0.0), at(30.0, 30.0));
    let wall = (vec3(9.9, wall.0, 0.0), vec3(10.1, wall.1, 30.0));
    let mut game = Game::on(Level::from_boxes([floor, wall]).unwrap());
    let mut shell = Projectile::grenade(vec3(9.0, burst, 15.0), Vec3::ZERO, 2.5, 6.0);
    shell.physics.gravity = Vec3::ZERO;
    let threat = game.world.add_threat(shell).unwrap();
    (game, threat)
}

#[test]
fn a_body_runs_if_its_head_or_its_legs_are_in_sight() {
    for (wall, burst) in [((0.0, 1.05), 1.0), ((0.0, 1.5), 1.5), ((0.7, 3.0), 0.5)] {
        let (mut game, _) = airburst(wall, burst);
        game.add("", at(11.0, 15.0));
        let place = game.run(2.4).npc().position;
        assert!(place.distance(at(9.0, 15.0)) > 6.3, "{wall:?}: at {place}");
    }
}

#[test]
fn a_wall_hides_a_short_body_and_not_a_tall_one_beside_it() {
    for (wall, short, tall) in [(1.05, 0.8, 1.8), (2.0, 1.8, 2.6)] {
        let (mut game, threat) = airburst((0.0, wall), wall - 0.05);
        let hidden = game.add(&format!("body: (height: {short})"), at(11.0, 14.0));
        game.add(&format!("body: (height: {tall})"), at(11.0, 16.0));
        game.run(2.4);
        assert_eq!(game.npcs[0].moved(), 0.0);
        assert!(game.npcs[1].moved() > 1.0);
        assert_eq!(game.world.explain(hidden, threat).reason, Reason::BehindCover);
        assert!(game.world.explain(hidden, threat).to_string().contains("behind cover"));
    }
}

#[test]
fn a_body_crouches_only_where_that_hides_its_head() {
    for (wall, crouches) in [(1.05, true), (0.7, false)] {
        let (mut game, _) = airburst((0.0, wall), 0.7);
        game.add("body: (can_crouch: true)", at(11.0, 15.0));
        game.run(2.4);
        assert_eq!(game.advice().unwrap().action == Action::Crouch, crouches, "{wall}");
        assert_eq!(game.npc().moved() < 1.0, crouches, "{wall}");
    }
}

#[test]
fn queries_find_every_place_where_the_line_to_a_head_clears_the_wall() {
    let (mut game, threat) = airburst((0.0, 1.2), 0.9);
    let far = game.add("", at(25.0, 15.0));
    game.run(0.5);
    let view = game.world.danger(Subject::new(0.3)).unwrap();
    for step in 0..40 {
        let x = 10.5 + step as f32 * 0.1;
        // The shadow's edge rises from the burst over the wall's near corner.
        let shadow = 0.9 + (1.2 - 0.9) * (x - 9.0) / 0.9;
        let is_hit = view.danger_during(at(x, 15.0), 0.0, 9.0).unwrap().is_some();
        assert!((shadow - 1.65).abs() < 0.01 || is_hit == (shadow < 1.65), "at {x}");
    }
    assert_eq!(game.world.explain(far, threat).reason, Reason::OutOfReach);
}

#[test]
fn cover_by_a_few_centimeters_is_never_called_safe() {
    for (hidden_by, is_safe) in [(0.02, false), (0.05, false), (1.0, true)] {
        let floor = (vec3(0.0, -1.0, 0.0), at(30.0, 30.0));
        let wall = (at(9.9, 0.0), vec3(10.1, 3.0, 15.0));
        let mut game = Game::on(Level::from_boxes([floor, wall]).unwrap());
        // The shadow's edge runs along z = 15. The body is too slow to get deeper in.
        game.add("body: (speed: 0.1)", at(12.0, 15.0 - hidden_by));
        game.npcs[0].obeys = false;
        game.throw(9.0, 15.0, 0.5);
        let advice = game.run(0.45).advice();
        assert_eq!(advice.is_none_or(|it| it.outcome == Outcome::Safe), is_safe, "{advice:?}");
    }
}

#[test]
fn a_place_beside_a_gap_between_two_walls_is_not_deep_in_cover() {
    for (hidden_by, is_safe) in [(0.02, false), (0.05, false), (1.0, true)] {
        let floor = (vec3(0.0, -1.0, 0.0), at(30.0, 30.0));
        let walls =
            [(0.0, 15.0), (15.15, 30.0)].map(|(start, end)| (at(9.9, start), vec3(10.1, 3.0, end)));
        let mut game = Game::on(Level::from_boxes([floor, walls[0], walls[1]]).unwrap());
        // At x = 12 the gap lights z from 15 to 15.41, where the nearest bodies have a shoulder.
        game.add("body: (speed: 0.1)", at(12.0, 15.0 - hidden_by));
        game.npcs[0].obeys = false;
        game.throw(9.0, 15.0, 0.5);
        let advice = game.run(0.45).advice();
        assert_eq!(advice.is_none_or(|it| it.outcome == Outcome::Safe), is_safe, "{advice:?}");
    }
}
