//! Agents among shots, lines of fire and areas that move.

use sidestep::danger::{Area, AreaShape, Bursts, LineOfFire};
use sidestep::glam::{Vec3, Vec3Swizzles, vec3};
use sidestep::predict::Projectile;
use sidestep::{Action, EventKind, Motion, Reason, Threat};

use crate::game::{DT, Game, assert_near, at};

/// It points along +Z from (30, 5), and is 2 m wide where z is 20.
fn gun(damage_per_second: f32) -> LineOfFire {
    LineOfFire::new(
        vec3(30.0, 1.4, 5.0),
        Vec3::Z,
        2.0 * (1.0_f32 / 15.0).atan(),
        60.0,
        damage_per_second,
    )
}

/// Whether a body touches that line.
fn is_in_line(feet: Vec3) -> bool {
    feet.z > 5.0 && (feet.x - 30.0).abs() < (feet.z - 5.0) / 15.0 + 0.3
}

/// Sends an agent across that line. Returns the times at which it was in it.
fn cross(settings: &str, line: LineOfFire) -> (Game, Vec<f32>) {
    let mut game = Game::field();
    let agent = game.add(settings, at(22.0, 20.0));
    game.world.add_threat(line).unwrap();
    game.world.go_to(agent, at(38.0, 20.0)).unwrap();
    let mut times = Vec::new();
    game.watch(14.0, |game| {
        times.extend(is_in_line(game.npc().position).then_some(game.world.time() as f32));
    });
    assert!(game.npc().events.contains(&EventKind::Arrived), "{}", game.npc().position);
    (game, times)
}

/// Returns how near, seen from above, a thing that flies level came to the agent's axis.
fn shoot(game: &mut Game, shot: Projectile) -> f32 {
    let (from, velocity) = (shot.position, shot.velocity);
    game.world.add_threat(shot).unwrap();
    let mut nearest = f32::MAX;
    game.watch(2.0, |game| {
        let tip = from + velocity * game.world.time() as f32;
        nearest = nearest.min(tip.xz().distance(game.npc().position.xz()));
    });
    nearest
}

#[test]
fn a_rocket_at_the_chest_is_dodged_and_one_overhead_is_nothing() {
    let rocket = |height| Projectile::rocket(vec3(15.0, height, 20.0), at(12.0, 0.0), 4.0);
    let [mut low, mut high] = [Game::field(), Game::field()];
    for game in [&mut low, &mut high] {
        game.add("", at(30.0, 20.0));
    }
    assert!(shoot(&mut low, rocket(1.2)) > 0.5);
    shoot(&mut high, rocket(3.0));
    assert_eq!(high.npc().moved(), 0.0);
}

#[test]
fn a_shot_at_the_head_is_ducked_where_there_is_no_room() {
    let mut game = Game::tiles(&["#".repeat(40), ".".repeat(40), "#".repeat(40)]);
    game.add("body: (can_crouch: true)", at(20.0, 1.5));
    shoot(&mut game, Projectile::shot(vec3(5.0, 1.65, 1.5), at(15.0, 0.0), 0.25, 100.0));
    assert!(game.npc().actions.contains(&Action::Crouch), "{:?}", game.npc().actions);
}

#[test]
fn a_gun_on_a_tower_reaches_the_ground_but_not_its_owner() {
    let mut game = Game::field();
    let [target, owner] = [20.0, 25.0].map(|z| game.add("", at(30.0, z)));
    let mut tower = gun(50.0);
    tower.muzzle.y = 6.0;
    let threat = game.world.add_threat(Threat::new(tower).with_owner(owner)).unwrap();
    game.run(2.0);
    assert!(!is_in_line(game.npc().position), "{}", game.world.explain(target, threat));
    assert_eq!(game.npcs[1].moved(), 0.0);
    assert_eq!(game.world.explain(owner, threat).reason, Reason::Own);
}

#[test]
fn a_line_is_crossed_in_a_pause() {
    let (_, times) = cross("", gun(80.0).in_bursts(Bursts::new(3.0, 1.2)));
    assert!(!times.is_empty() && times.iter().all(|it| it % 4.2 > 3.0), "{times:?}");
}

#[test]
fn a_weak_line_is_crossed_and_a_strong_one_is_gone_round() {
    assert!((1..60).contains(&cross("", gun(1.0)).1.len()));
    assert!(cross("", gun(200.0)).1.is_empty());
}

#[test]
fn a_hall_is_crossed_only_for_as_much_damage_as_the_profile_allows() {
    let arrives = |settings| {
        let wall = format!("{0}...{0}", "#".repeat(9));
        let mut game = Game::tiles(&[&wall, &wall, &".".repeat(21), &".".repeat(21), &wall]);
        let agent = game.add(settings, at(2.0, 3.0));
        let line = LineOfFire::new(vec3(10.5, 1.4, 0.01), Vec3::Z, 0.5, 20.0, 20.0);
        game.world.add_threat(line).unwrap();
        game.world.go_to(agent, at(19.0, 3.0)).unwrap();
        game.run(8.0).npc().events.contains(&EventKind::Arrived)
    };
    assert!(arrives("") && !arrives("planning: (crossing_damage: 2)"));
}

#[test]
fn eyes_are_gone_round_only_if_that_is_worth_it() {
    let eyes = |cost| LineOfFire::sight(gun(0.0).muzzle, Vec3::Z, gun(0.0).cone, 18.0, cost);
    let is_seen = |cost| {
        let mut game = Game::field();
        let agent = game.add("", at(22.0, 20.0));
        game.world.add_threat(eyes(cost)).unwrap();
        game.world.go_to(agent, at(38.0, 20.0)).unwrap();
        let mut is_seen = false;
        game.watch(8.0, |game| {
            is_seen |= is_in_line(game.npc().position) && game.npc().position.z < 23.0;
        });
        assert!(game.npc().events.contains(&EventKind::Arrived));
        is_seen
    };
    assert!(is_seen(0.05) && !is_seen(20.0));
}

#[test]
fn an_area_that_is_seen_to_turn_is_left_in_time() {
    let mut game = Game::field();
    let pivot = at(30.0, 20.0);
    game.add("", pivot + at(6.5, 0.0));
    let beam = Area::lingering(AreaShape::Line { width: 0.6, length: 8.0 }, pivot, 30.0, 100.0);
    let beam = game.world.add_threat(beam).unwrap();
    game.watch(3.0, |game| {
        let heading = game.world.time() as f32 + DT;
        game.world.observe(beam, Motion::at(pivot).with_heading(heading)).unwrap();
        let (way, feet) = (at(heading.sin(), heading.cos()), game.npc().position - pivot);
        assert!(feet.distance(way * feet.dot(way).clamp(0.0, 8.0)) > 0.6, "{feet} at {heading}");
    });
}

#[test]
fn a_shooter_learns_of_a_friend_who_is_about_to_cross() {
    let mut game = Game::field();
    let [shooter, friend, enemy] =
        [at(30.0, 4.5), at(22.0, 20.0), at(30.0, 30.0)].map(|it| game.add("", it));
    game.world.set_team(enemy, 1).unwrap();
    game.world.go_to(friend, at(38.0, 20.0)).unwrap();
    game.run(0.5);
    assert_eq!(game.world.friend_in_line(shooter, &gun(50.0), 0.5), Ok(None));
    let (who, seconds) = game.world.friend_in_line(shooter, &gun(50.0), 3.0).unwrap().unwrap();
    let walker = &game.npcs[1];
    assert_eq!(who, friend);
    assert_near(seconds, (28.7 - walker.position.x) / walker.velocity.x, 0.1);
}
