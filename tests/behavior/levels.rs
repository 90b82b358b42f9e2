//! Floors above floors, and levels that change while the world runs.

use sidestep::danger::Subject;
use sidestep::glam::{Vec3, vec3};
use sidestep::level::Level;
use sidestep::nav::{GridSettings, Link, PartId, Terrain};
use sidestep::predict::Projectile;
use sidestep::{Action, EventKind, Outcome, Settings, World};

use crate::game::{DT, Game, assert_near, at, truck};

const GROUND: (Vec3, Vec3) = (vec3(0.0, -1.0, 0.0), vec3(40.0, 0.0, 20.0));
/// A deck 4 m up, across the middle of the ground.
const DECK: (Vec3, Vec3) = (vec3(14.0, 3.8, 0.0), vec3(26.0, 4.0, 20.0));

fn boxes(boxes: &[(Vec3, Vec3)]) -> Level {
    Level::from_boxes(boxes.iter().copied()).unwrap()
}

fn is_unsafe(game: &Game, feet: Vec3) -> bool {
    game.world.danger(Subject::new(0.3)).unwrap().seconds_until_unsafe(feet).unwrap().is_some()
}

fn block(game: &mut Game, low: Vec3, high: Vec3) -> PartId {
    game.world.edit_terrain(|terrain| terrain.add_obstacle(boxes(&[(low, high)]))).unwrap()
}

#[test]
fn a_grenade_makes_only_its_own_floor_dangerous() {
    for (floor, other) in [(0.0, 4.0), (4.0, 0.0)] {
        let mut game = Game::on(boxes(&[GROUND, DECK]));
        game.world
            .add_threat(Projectile::grenade(vec3(20.0, floor + 0.05, 10.0), Vec3::ZERO, 3.0, 6.0))
            .unwrap();
        game.add("", vec3(21.0, floor, 10.0));
        game.add("", vec3(21.0, other, 10.0));
        assert!(
            is_unsafe(game.run(0.1), vec3(20.0, floor, 10.0))
                && !is_unsafe(&game, vec3(20.0, other, 10.0))
        );
        assert!(game.run(2.5).npcs[0].moved() > 5.0 && game.npcs[1].moved() == 0.0);
    }
}

#[test]
fn a_truck_under_a_bridge_spares_those_on_it() {
    let mut game = Game::on(boxes(&[GROUND, DECK]));
    game.world.add_threat(truck(at(4.0, 10.0), 8.0)).unwrap();
    assert!(is_unsafe(game.run(0.1), at(20.0, 10.0)) && !is_unsafe(&game, vec3(20.0, 4.0, 10.0)));
}

#[test]
fn an_airburst_reaches_down_but_not_through_a_roof() {
    let mut game = Game::on(boxes(&[GROUND, DECK]));
    // Dropped from 7.2 m, it has fallen 1.2 m after half a second.
    game.world
        .add_threat(Projectile::grenade(vec3(13.0, 7.2, 10.0), Vec3::ZERO, 0.5, 7.0))
        .unwrap();
    assert!(is_unsafe(game.run(0.1), at(12.0, 10.0)) && is_unsafe(&game, vec3(17.0, 4.0, 10.0)));
    assert!(!is_unsafe(&game, at(17.0, 10.0)));
}

#[test]
fn low_cover_protects_only_one_who_can_crouch() {
    for can_crouch in [true, false] {
        let mut game = Game::on(boxes(&[GROUND, (vec3(22.5, 0.0, 6.0), vec3(22.8, 0.6, 14.0))]));
        game.add(&format!("body: (can_crouch: {can_crouch})"), at(23.4, 10.0));
        game.throw(20.0, 10.0, 2.0);
        let action = game.run(1.9).advice().unwrap().action;
        assert_eq!(action == Action::Crouch, can_crouch);
        // Upright, its chest is in the low wall's shadow only beyond x = 24.3.
        assert_eq!(game.npc().position.x > 24.3, !can_crouch);
    }
}

#[test]
fn a_door_changes_bounces_and_shadows() {
    let mut game = Game::field();
    let thrown = Projectile::grenade(vec3(10.0, 1.0, 20.0), vec3(12.0, 2.0, 0.0), 2.5, 4.0);
    let frag = game.world.add_threat(thrown).unwrap();
    let landing = |game: &Game| {
        game.world.projectile_forecast(frag).unwrap().0.explosion().unwrap().position.x
    };
    game.throw(14.0, 26.0, 3.0);
    assert!(landing(game.run(DT)) > 20.0 && is_unsafe(&game, at(17.0, 26.0)));
    let door = block(&mut game, at(15.0, 10.0), vec3(15.3, 3.0, 30.0));
    assert!(landing(game.run(DT)) < 15.0 && !is_unsafe(&game, at(17.0, 26.0)));
    game.world.edit_terrain(|terrain| terrain.remove_part(door)).unwrap();
    assert!(landing(game.run(DT)) > 20.0 && is_unsafe(&game, at(17.0, 26.0)));
}

#[test]
fn a_route_waits_for_a_door_to_open() {
    let mut game = Game::tiles(&[".".repeat(60), ".".repeat(60), ".".repeat(60)]);
    let agent = game.add("", at(2.0, 1.5));
    game.world.go_to(agent, at(58.0, 1.5)).unwrap();
    let door = block(game.run(0.5), at(50.0, -1.0), vec3(50.3, 3.0, 4.0));
    assert_eq!(game.run(0.1).advice().unwrap().outcome, Outcome::NoRoute);
    game.run(0.4).world.edit_terrain(|terrain| terrain.remove_part(door)).unwrap();
    assert_eq!(game.run(0.1).advice().unwrap().outcome, Outcome::Safe);
    assert_eq!(game.run(13.0).npc().events, [EventKind::Arrived]);
}

#[test]
fn the_advice_says_when_to_take_a_link() {
    let ledge = (vec3(0.0, 0.0, 8.0), vec3(4.0, 3.0, 12.0));
    for fleeing in [false, true] {
        let mut game = Game::on(boxes(&[GROUND, ledge]));
        let drop = Link::one_way(vec3(3.4, 3.0, 10.0), at(5.5, 10.0), 0.6);
        let link = game.world.edit_terrain(|terrain| terrain.add_link(drop)).unwrap();
        let agent = game.add("", vec3(2.0, 3.0, 10.0));
        match fleeing {
            true => drop_grenade(&mut game.world),
            false => game.world.go_to(agent, at(12.0, 10.0)).unwrap(),
        }
        assert_eq!(game.run(3.4).npc().actions[..2], [Action::Run, Action::Link(link)]);
        assert_near(game.npc().position.y, 0.0, 0.1);
    }

    fn drop_grenade(world: &mut World) {
        world.add_threat(Projectile::grenade(vec3(1.0, 3.05, 10.0), Vec3::ZERO, 3.5, 5.0)).unwrap();
    }
}

/// Three slabs along X, each 20 m long, baked on another thread.
fn streamed() -> (Game, Vec<PartId>) {
    let mut game = Game::field();
    game.world =
        World::with_terrain(Terrain::empty(&GridSettings::default()).unwrap(), Settings::default())
            .unwrap();
    let baker = game.world.terrain().baker();
    let bake = move || {
        [0.0, 20.0, 40.0]
            .map(|x| baker.bake(boxes(&[(vec3(x, -1.0, 0.0), at(x + 20.0, 12.0))])).unwrap())
    };
    let parts = std::thread::spawn(bake).join().unwrap();
    let ids = parts.map(|part| game.world.edit_terrain(|terrain| terrain.add_part(part)).unwrap());
    (game, ids.to_vec())
}

#[test]
fn a_sweep_crosses_the_seam_between_parts() {
    let (mut game, _) = streamed();
    game.world.add_threat(truck(at(5.0, 6.0), 10.0)).unwrap();
    let view = game.run(DT).world.danger(Subject::new(0.3)).unwrap();
    for x in (0..40).map(|step| 18.0 + 0.1 * step as f32) {
        assert_near(
            view.seconds_until_unsafe(at(x, 6.0)).unwrap().unwrap(),
            (x - 7.3) / 10.0,
            0.01,
        );
    }
}

#[test]
fn unloading_under_a_route_stops_that_agent_alone() {
    let (mut game, parts) = streamed();
    let far = game.add("", at(3.0, 3.0));
    let near = game.add("", at(3.0, 9.0));
    game.world.go_to(far, at(55.0, 3.0)).unwrap();
    game.world.go_to(near, at(15.0, 9.0)).unwrap();
    game.run(1.0).world.edit_terrain(|terrain| terrain.remove_part(parts[1])).unwrap();
    assert_eq!(game.run(6.0).advice().unwrap().outcome, Outcome::NoRoute);
    assert!(game.npc().position.x < 20.0);
    assert_eq!(game.npcs[1].events, [EventKind::Arrived]);
}

#[test]
fn shifting_the_origin_changes_no_decision() {
    let play = |by: Vec3| {
        let mut game = Game::field();
        game.add("", at(21.0, 20.3));
        let courier = game.add("", at(30.0, 5.0));
        game.world.go_to(courier, at(30.0, 30.0)).unwrap();
        game.throw(20.0, 20.0, 2.5);
        game.world.add_threat(truck(at(10.0, 13.0), 10.0)).unwrap();
        game.run(0.6).world.edit_terrain(|terrain| terrain.shift_origin(by)).unwrap();
        game.npcs.iter_mut().for_each(|npc| npc.position -= by);
        game.run(2.5)
            .npcs
            .iter()
            .map(|npc| (npc.position + by, npc.events.clone()))
            .collect::<Vec<_>>()
    };
    for (still, shifted) in play(Vec3::ZERO).into_iter().zip(play(vec3(512.0, 32.0, -256.0))) {
        assert_near(still.0.distance(shifted.0), 0.0, 0.1);
        assert_eq!(still.1, shifted.1);
    }
}

#[test]
fn a_large_agent_avoids_the_narrow_door_and_leaves_a_lane_sooner() {
    let mut rows = vec![format!("{}#{}", ".".repeat(10), ".".repeat(10)); 16];
    [2, 11, 12, 13].into_iter().for_each(|row| rows[row] = ".".repeat(21));
    let mut game = Game::tiles(&rows);
    for radius in [0.3, 1.0] {
        let agent = game.add(&format!("body: (radius: {radius})"), at(5.0, 2.5));
        game.world.go_to(agent, at(16.0, 2.5)).unwrap();
    }
    let mut farthest = [0.0f32; 2];
    game.watch(9.0, |game| {
        // At the goal, one steps aside for the other.
        for (farthest, npc) in
            farthest.iter_mut().zip(&game.npcs).filter(|it| it.1.events.is_empty())
        {
            *farthest = farthest.max(npc.position.z);
        }
    });
    assert!(farthest[0] < 3.0 && farthest[1] > 11.9, "{farthest:?}");
    assert!(game.npcs.iter().all(|npc| npc.events == [EventKind::Arrived]));

    let mut game = Game::field();
    for radius in [0.3, 1.0] {
        game.add(
            &format!(
                "body: (radius: {radius}), flee_vehicle: (spare_time: 0.1), character: (spacing: 0)"
            ),
            at(32.0, 20.0),
        );
    }
    game.world.add_threat(truck(at(5.0, 20.0), 10.0)).unwrap();
    assert!(game.run(2.5).npcs[1].left_at.unwrap() + 0.1 < game.npcs[0].left_at.unwrap());
}

#[test]
fn an_agent_pressed_into_a_wall_flees_on_its_own_side() {
    let mut game = Game::on(boxes(&[GROUND, (at(20.0, 0.0), vec3(20.1, 3.0, 20.0))]));
    game.add("", vec3(19.95, 0.3, 10.0));
    game.throw(18.5, 10.0, 3.0);
    game.watch(2.9, |game| assert!(game.npc().position.x < 20.0));
    assert!(game.npc().is_clear_of(18.5, 10.0));
}

#[test]
fn a_refuge_lies_on_the_games_navmesh() {
    // The ground is wide, but the navmesh is a strip 2 m across.
    let corners = [at(0.0, 9.0), at(40.0, 9.0), at(40.0, 11.0), at(0.0, 11.0)];
    let navmesh = Level::from_triangles(&corners, &[[0, 2, 1], [0, 3, 2]]).unwrap();
    let terrain =
        Terrain::from_navmesh(navmesh, 0.3, boxes(&[GROUND]), &GridSettings::default()).unwrap();
    let mut game = Game::field();
    game.world = World::with_terrain(terrain, Settings::default()).unwrap();
    game.add("", at(20.0, 10.0));
    game.throw(20.0, 8.0, 3.0);
    assert!(game.run(2.9).npc().is_clear_of(20.0, 8.0));
    assert_near(game.npc().position.z, 10.0, 1.01);
}

#[test]
fn a_terrain_put_in_place_of_the_old_one_changes_the_danger_and_the_routes() {
    let mut game = Game::on(boxes(&[GROUND]));
    let walker = game.add("", at(5.0, 3.0));
    game.world.go_to(walker, at(15.0, 3.0)).unwrap();
    game.throw(30.0, 10.0, 9.0);
    assert!(is_unsafe(game.run(0.1), at(33.0, 10.0)));
    let wall = |x: f32| (at(x, 0.0), vec3(x + 0.5, 3.0, 15.0));
    let walled = Terrain::new(boxes(&[GROUND, wall(10.0), wall(31.0)]), &GridSettings::default());
    game.world.edit_terrain(|terrain| *terrain = walled.unwrap());
    assert!(!is_unsafe(game.run(0.1), at(33.0, 10.0)));
    assert!(game.world.waypoints(walker).any(|corner| corner.position.z > 15.0));
}
