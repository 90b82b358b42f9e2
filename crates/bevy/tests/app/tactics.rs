//! Guns, positions, throws, links and props.

use bevy_sidestep::prelude::*;
use bevy_transform::components::Transform;
use sidestep::danger::{Area, AreaShape, LineOfFire, Subject};
use sidestep::glam::{Vec3, vec3};
use sidestep::nav::Link;
use sidestep::position::{Points, PositionQuery};

use crate::game::{Game, assert_near, at, field, standing, tiles};

#[test]
fn all_but_its_owner_leave_a_line_of_fire() {
    let mut game = Game::new(field());
    let [owner, other] = [20.0, 24.0].map(|x| game.guard(x, 12.0));
    game.edit(other).insert(Agent::default().with_team(1));
    let gun = Muzzle::new(LineOfFire::new(Vec3::ZERO, Vec3::Z, 0.1, 30.0, 100.0)).with_owner(owner);
    game.spawn((gun, Transform::from_xyz(18.0, 1.4, 12.0).looking_to(Vec3::X, Vec3::Y)));
    game.run(1.5);
    assert_near(game.position(owner), at(20.0, 12.0), 0.01);
    assert!((game.position(other).z - 12.0).abs() > 0.6);
}

#[test]
fn an_area_grows() {
    let mut game = Game::new(field());
    let fire = Area::lingering(AreaShape::Circle { radius: 1.0 }, Vec3::ZERO, 9.0, 50.0);
    game.spawn((DangerArea::new(fire).growing(2.0), standing(30.0, 12.0)));
    let view = game.steps(1).sidestep().danger(Subject::new(0.0)).unwrap();
    let seconds = view.seconds_until_unsafe(at(35.0, 12.0)).unwrap().unwrap();
    assert!((seconds - 2.0).abs() < 0.3, "{seconds}");
}

#[test]
fn an_agent_takes_cover_by_a_query_that_is_an_asset() {
    let mut game =
        Game::new(tiles(2.0, &["........", "........", "....#...", "........", "........"]));
    let text = PositionQuery::shipped_text("retreat").unwrap();
    let query = game.save("back.query.ron", text).load("back.query.ron");
    let (guard, eye) = (game.guard(6.0, 2.0), vec3(1.0, 1.6, 5.0));
    game.edit(guard).insert(Order::TakePosition { query, points: Points::new(&[eye], &[]) });
    game.until(|game| {
        game.heard::<AgentEvent>().iter().any(|it| it.kind == EventKind::PositionTaken)
    });
    assert!(!game.sidestep().terrain().collision().sight(eye, game.position(guard).with_y(1.6)));
}

#[test]
fn an_order_to_throw_ends_with_a_throw_that_lands() {
    let mut game = Game::new(field());
    let (guard, player) =
        (game.guard(10.0, 12.0), game.spawn((Player::default(), standing(24.0, 12.0))));
    let grenade =
        Box::new(sidestep::predict::Projectile::grenade(Vec3::ZERO, Vec3::ZERO, 2.5, 5.0));
    game.edit(guard).insert(Order::ThrowAt { player, grenade, max_speed: 18.0 });
    game.until(|game| game.told(guard, player, |kind| matches!(kind, EventKind::Threw(_))));
    assert!(game.get::<Order>(guard).is_none());
    let throw = game.sidestep().throw_of(game.sidestep().agent(guard).unwrap()).unwrap().unwrap();
    assert_near(throw.blast_at, at(24.0, 12.0), 2.5);
}

#[test]
fn a_link_is_taken_and_named() {
    let mut game = Game::new(tiles(2.0, &["..._...", "..._..."]));
    let jump = NavLink(Link::one_way(at(-2.0, 0.0), at(2.0, 0.0), 0.5));
    let (link, guard) = (game.spawn((jump, standing(7.0, 2.0))), game.guard(2.0, 2.0));
    game.edit(guard).insert(Order::GoTo(at(12.0, 2.0)));
    game.until(|game| game.advice(guard).link() == Some(link));
    game.edit(link).despawn();
    assert_eq!(game.steps(1).sidestep().terrain().links().count(), 0);
}

#[test]
fn a_prop_is_walked_round() {
    let mut game = Game::new(field());
    game.spawn((Prop::cuboid(vec3(1.0, 1.5, 4.0)), standing(15.0, 12.0)));
    let guard = game.guard(10.0, 12.0);
    game.edit(guard).insert(Order::GoTo(at(20.0, 12.0)));
    game.until(|game| game.position(guard).x > 15.0);
    assert!((game.position(guard).z - 12.0).abs() > 2.0);
}
