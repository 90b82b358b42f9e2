//! Danger that takes long to get out of, or that outstays its forecast.

use sidestep::danger::{Area, AreaShape, Hazard};
use sidestep::glam::{Vec3, vec3};
use sidestep::level::Level;
use sidestep::predict::{Blast, Projectile};
use sidestep::{Budget, EventKind, Motion, Outcome};

use crate::game::{DT, Game, assert_near, at, truck};

fn floor(from: Vec3, to: Vec3) -> (Vec3, Vec3) {
    (from - Vec3::Y, to)
}

fn wall(from: Vec3, to: Vec3) -> (Vec3, Vec3) {
    (from, to + Vec3::Y * 3.0)
}

fn plain(walls: &[(Vec3, Vec3)]) -> Game {
    let ground = floor(at(-100.0, -100.0), at(100.0, 100.0));
    Game::on(Level::from_boxes([&[ground], walls].concat()).unwrap())
}

fn gas(radius: f32) -> Area {
    let mut gas = Area::lingering(AreaShape::Circle { radius }, Vec3::ZERO, 120.0, 2.0);
    gas.stopped_by_walls = false;
    gas
}

/// Three walls around the origin, and a fourth before their opening.
fn pen() -> [(Vec3, Vec3); 4] {
    [
        wall(at(-5.0, 5.0), at(6.0, 6.0)),
        wall(at(-5.0, -6.0), at(6.0, -5.0)),
        wall(at(5.0, -6.0), at(6.0, 6.0)),
        wall(at(-9.0, -10.0), at(-8.0, 10.0)),
    ]
}

#[test]
fn it_leaves_a_wide_blast_in_time_and_not_much_sooner() {
    for (radius, speed, fuse) in [(30.0, 4.5, 20.0), (12.0, 1.0, 25.0), (40.0, 1.2, 60.0)] {
        let mut game = plain(&[]);
        game.add(&format!("body: (speed: {speed})"), at(1.0, 0.0));
        let bomb = Projectile::grenade(Vec3::Y * 0.05, Vec3::ZERO, fuse, radius);
        game.world.add_threat(bomb).unwrap();
        game.run(fuse);
        assert!(game.npc().position.length() > radius + 0.3, "{radius}: {}", game.npc().position);
        let run = (radius - 0.7) / speed;
        assert!(game.npc().left_at.unwrap() > fuse - 1.6 * run - 1.0, "{:?}", game.npc().left_at);
    }
}

#[test]
fn it_keeps_off_a_bridge_of_any_length_until_the_train_has_left() {
    for (length, speed) in [(25.0, 2.0), (90.0, 4.5)] {
        let boxes = [
            floor(at(-40.0, -15.0), at(0.0, 15.0)),
            floor(at(0.0, -1.2), at(length, 1.2)),
            floor(at(length, -15.0), at(length + 200.0, 15.0)),
        ];
        let mut game = Game::on(Level::from_boxes(boxes).unwrap());
        let agent = game.add(&format!("body: (speed: {speed})"), at(length + 4.0, 6.0));
        game.world.go_to(agent, at(-4.0, 6.0)).unwrap();
        let place = |time: f32| at(-110.0 + 12.0 * time, 0.0);
        let train = game.world.add_threat(truck(place(DT), 12.0)).unwrap();
        game.watch(60.0, |game| {
            let place = place(game.world.time() as f32 + DT);
            game.world.observe(train, Motion::new(place, at(12.0, 0.0))).unwrap();
            let gap = (game.npc().position - place).abs();
            assert!(gap.x > 2.3 || gap.z > 1.3, "{length}: hit at {place}");
        });
        assert!(game.npc().events.contains(&EventKind::Arrived), "{length}");
    }
}

#[test]
fn it_runs_straight_out_of_gas_of_any_size() {
    for radius in [25.0, 80.0] {
        let mut game = plain(&[]);
        game.add("", at(2.0, 0.0));
        game.world.add_threat(gas(radius)).unwrap();
        game.run((radius - 1.7) / 4.5 + 0.6);
        assert!(game.npc().position.length() > radius + 0.3, "{}", game.npc().position);
    }
}

#[test]
fn it_finds_its_way_out_of_wide_gas_round_walls() {
    let mut game = plain(&pen());
    game.add("", at(2.0, 0.0));
    game.world.add_threat(gas(50.0)).unwrap();
    // By hand: 8.6 m to the pen's corner, and 43 m on from there.
    game.run(52.0 / 4.5 * 1.15);
    assert!(game.npc().position.length() > 50.3, "{}", game.npc().position);
}

#[test]
fn a_door_elsewhere_does_not_hold_up_a_search() {
    let seconds_in_gas = |door_at: Option<f32>| {
        let mut game = plain(&pen());
        game.world.set_budget(Budget::new(300));
        game.add("", at(2.0, 0.0));
        game.world.add_threat(gas(15.0)).unwrap();
        let mut door = None;
        let mut frames = 0;
        game.watch(20.0, |game| {
            frames += u32::from(game.npc().position.length() < 15.3);
            let Some(x) = door_at.filter(|_| frames % 6 == 5 && frames < 600) else { return };
            game.world.edit_terrain(|terrain| match door.take() {
                Some(door) => terrain.remove_part(door).unwrap(),
                None => {
                    let shape = Level::from_boxes([wall(at(x, 0.0), at(x + 0.2, 2.0))]);
                    door = Some(terrain.add_obstacle(shape.unwrap()).unwrap());
                }
            });
        });
        frames as f32 * DT
    };
    let alone = seconds_in_gas(None);
    assert!(alone < 15.0, "{alone}");
    // Baking takes a little of the budget.
    assert_near(seconds_in_gas(Some(55.0)), alone, 0.1 * alone);
}

/// A traveler whose only way leads past a grenade with a fuse of 2 s, which the game reports for so
/// long. Returns its distance from the grenade at each frame.
fn pass_late_grenade(reported_for: f32) -> Vec<f32> {
    let mut game = Game::tiles(&vec![".".repeat(60); 3]);
    let agent = game.add("", at(20.0, 1.5));
    game.world.go_to(agent, at(50.0, 1.5)).unwrap();
    let grenade = game.throw(30.0, 1.5, 2.0);
    let mut distances = Vec::new();
    game.watch(15.0, |game| {
        if (game.world.time() as f32) < reported_for {
            game.world.observe(grenade, Motion::new(vec3(30.0, 0.05, 1.5), Vec3::ZERO)).unwrap();
        }
        distances.push(game.npc().position.distance(at(30.0, 1.5)));
    });
    assert!(game.npc().events.contains(&EventKind::Arrived), "{reported_for}");
    distances
}

#[test]
fn a_grenade_is_dangerous_for_as_long_as_the_game_reports_it() {
    for reported_for in [2.3, 4.0] {
        let distances = pass_late_grenade(reported_for);
        let (before, after) = distances.split_at((reported_for / DT) as usize);
        assert!(before.iter().all(|&it| it > 5.3), "{:?}", &before[110..]);
        assert!(after[60] < 5.0, "it goes on within a second");
    }
}

#[test]
fn a_spent_grenade_that_is_reported_for_ever_blocks_no_way_for_long() {
    assert!(pass_late_grenade(f32::INFINITY)[8 * 60] < 5.0);
}

#[test]
fn a_wide_spread_is_weighed_as_it_is() {
    // In the small room no place is more than 3 m from the blast's edge.
    for (size, outcome, least_gap) in [(11, Outcome::Uncertain, 1.0), (70, Outcome::Safe, 5.0)] {
        let mut game = Game::tiles(&vec![".".repeat(size); size]);
        let middle = at(size as f32, size as f32) / 2.0;
        game.add("", middle + Vec3::X);
        let blast = Hazard::blast(middle + Vec3::Y, 9.0, Blast::new(4.0, 100.0), 8.0);
        game.world.add_threat(blast).unwrap();
        assert_eq!(game.run(8.5).advice().unwrap().outcome, outcome);
        let gap = game.npc().position.distance(middle) - 4.3;
        assert!(gap > least_gap, "{gap}");
    }
}
