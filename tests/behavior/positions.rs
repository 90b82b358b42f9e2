//! Position queries, and the order to take a position.

use sidestep::danger::{Coverage, DangerMap, Hazard, Subject};
use sidestep::glam::{Vec3, vec3};
use sidestep::level::Level;
use sidestep::plan::Mover;
use sidestep::position::{Points, Position, PositionFinder, PositionQuery, Term};
use sidestep::predict::Blast;
use sidestep::{Action, Budget, EventKind};

use crate::game::{Game, assert_near, at};

const WEST: Vec3 = vec3(2.0, 1.65, 15.0);

/// 40 m by 30 m, with blocks of 2 m around (15, 15) and (25, 7).
fn yard(height: f32) -> Game {
    let block = |x: f32, z: f32| (at(x - 1.0, z - 1.0), vec3(x + 1.0, height, z + 1.0));
    let floor = (vec3(0.0, -1.0, 0.0), at(40.0, 30.0));
    Game::on(Level::from_boxes([floor, block(15.0, 15.0), block(25.0, 7.0)]).unwrap())
}

fn query(name: &str) -> PositionQuery {
    PositionQuery::shipped(name).unwrap()
}

fn is_hidden(game: &Game, feet: Vec3, from: Vec3) -> bool {
    [1.0, 1.65].iter().all(|&up| !game.world.terrain().collision().sight(from, feet.with_y(up)))
}

fn find(query: &PositionQuery, points: &Points, hazard: Hazard) -> Vec<Position> {
    let game = yard(3.0);
    let (terrain, mut map) = (game.world.terrain(), DangerMap::new(Coverage::default()).unwrap());
    map.add(terrain, 0.0, hazard).unwrap();
    let view = map.view(terrain, 0.0, Subject::new(0.3)).unwrap();
    let body = Mover::new(at(18.0, 19.0), 4.5, 30.0);
    PositionFinder::default().find(&view, &body, query, points).unwrap().to_vec()
}

#[test]
fn the_answer_is_the_best_few_with_their_terms_and_routes() {
    let found = find(&query("cover"), &Points::new(&[WEST], &[]), Hazard::default());
    assert_eq!(found.len(), 3);
    assert!(found.is_sorted_by(|a, b| a.score >= b.score && a.place.distance(b.place) >= 1.5));
    // The shadow's edge passes (14, 16), so it is 2.7 m from the start.
    assert!((2.7..3.6).contains(&found[0].place.distance(at(18.0, 19.0))), "{}", found[0]);
    for it in &found {
        assert!((it.place.z - 15.0).abs() < (it.place.x - 2.0) / 12.0 && it.place.x > 16.0, "{it}");
        assert_near(it.terms().map(|term| term.2).product(), it.score, 1e-4);
        assert!(it.terms().any(|term| (term.0, term.1) == (Term::Cover, 1.0)));
        assert_eq!(it.route.destination(), Some(it.place));
        assert_near(it.arrival, it.place.distance(at(18.0, 19.0)) / 4.5, 0.35);
    }
}

#[test]
fn cover_that_is_about_to_blow_up_is_passed_over() {
    let center = vec3(18.0, 0.1, 16.0);
    let blast = Hazard::blast(center, 3.0, Blast::new(3.0, 100.0), 0.0);
    let found = find(&query("cover"), &Points::new(&[WEST], &[]), blast);
    assert!(found[0].place.distance(center) > 3.3, "{}", found[0]);
}

#[test]
fn a_flank_goes_round_and_a_retreat_goes_away() {
    let (enemy, start) = (vec3(18.0, 1.65, 9.0), at(18.0, 19.0));
    let flank = find(&query("flank"), &Points::new(&[], &[enemy]), Hazard::default())[0].place;
    let angle = (flank - enemy).with_y(0.0).angle_between(Vec3::Z).to_degrees();
    assert!(angle > 45.0, "{flank} is at {angle}°");
    let retreat = find(&query("retreat"), &Points::new(&[enemy], &[]), Hazard::default())[0].place;
    assert!(retreat.distance(enemy) > start.distance(enemy) + 2.0, "{retreat}");
}

#[test]
fn an_agent_holds_its_cover_until_it_is_flanked_or_a_grenade_lands() {
    let mut game = yard(3.0);
    let agent = game.add("", at(18.0, 19.0));
    game.world.take_position(agent, &query("cover"), &Points::new(&[WEST], &[])).unwrap();
    let first = game.run(2.0).npc().position;
    assert!(is_hidden(&game, first, WEST) && game.npc().events == [EventKind::PositionTaken]);
    assert!(game.run(2.0).npc().position.distance(first) < 0.01);

    let north = vec3(15.0, 1.65, 29.0);
    game.world.take_position(agent, &query("cover"), &Points::new(&[north], &[])).unwrap();
    let second = game.run(4.0).npc().position;
    assert!(is_hidden(&game, second, north), "{second}");
    assert_eq!(game.npc().events[1..], [EventKind::PositionLost, EventKind::PositionTaken]);

    game.throw(second.x, second.z + 0.2, 2.5);
    assert!(game.run(2.5).npc().is_clear_of(second.x, second.z + 0.2), "{}", game.npc().position);
    let third = game.run(4.0).npc().position;
    assert!(is_hidden(&game, third, north), "{third}");
}

#[test]
fn friends_take_different_places_on_a_small_budget() {
    let mut game = yard(3.0);
    game.world.set_budget(Budget::new(200));
    for x in [17.0, 18.0, 19.0] {
        let agent = game.add("", at(x, 19.0));
        game.world.take_position(agent, &query("cover"), &Points::new(&[WEST], &[])).unwrap();
    }
    game.run(5.0);
    let places: Vec<Vec3> = game.npcs.iter().map(|it| it.position).collect();
    for (index, &place) in places.iter().enumerate() {
        assert!(is_hidden(&game, place, WEST), "{places:?}");
        assert!(places[..index].iter().all(|other| other.distance(place) > 0.6), "{places:?}");
    }
}

#[test]
fn low_cover_serves_only_a_body_that_can_crouch() {
    let [able, unable] = [true, false].map(|can_crouch| {
        let mut game = yard(1.3);
        let agent = game.add(&format!("body: (can_crouch: {can_crouch})"), at(18.0, 19.0));
        game.world.take_position(agent, &query("cover"), &Points::new(&[WEST], &[])).unwrap();
        game.run(5.0);
        game
    });
    assert_eq!(able.advice().map(|it| it.action), Some(Action::Crouch));
    assert_eq!(
        (&unable.npc().events[..], unable.npc().moved()),
        (&[EventKind::NoPosition][..], 0.0)
    );
}

#[test]
fn a_question_is_answered_and_moves_nobody() {
    let mut game = yard(3.0);
    let agent = game.add("", at(18.0, 19.0));
    game.world.ask_positions(agent, &query("cover"), &Points::new(&[WEST], &[])).unwrap();
    assert!(game.world.positions(agent).is_none());
    game.run(0.5);
    let found = game.world.positions(agent).unwrap();
    assert!(found.len() == 3 && found.iter().all(|it| is_hidden(&game, it.place, WEST)));
    assert_eq!(
        (&game.npc().events[..], game.npc().moved()),
        (&[EventKind::PositionsFound][..], 0.0)
    );
}

#[test]
fn a_bad_query_is_refused_with_its_line() {
    for (fault, cause) in [
        ("within: -1", "within"),
        ("when: [Above(Covr, 0.5)]", "Covr"),
        ("when: [Above(Cover, 1)]", "can never hold"),
        ("curves: [(input: Distance, points: [(5, 1), (1, 0)])]", "curves[0]"),
        ("version: 2", "version 2"),
        ("cuont: 2", "cuont"),
    ] {
        let text = format!("PositionQuery(\n    peek: true,\n    {fault},\n)");
        let error = PositionQuery::parse(&text).unwrap_err().to_string();
        assert!(
            error.contains(cause) && (error.contains("line 3") || error.contains("3:")),
            "{error}"
        );
    }
}
