//! The three behaviors. Each scene also has a body that shows what would happen without advice.

use bevy_app::prelude::*;
use bevy_ecs::prelude::*;
use bevy_sidestep::prelude::*;
use bevy_transform::components::Transform;
use rapier3d::prelude::{ColliderBuilder, PhysicsWorld, RigidBodyBuilder, RigidBodyHandle};
use sidestep::danger::{Area, AreaShape};
use sidestep::glam::{Vec3, vec3};
use sidestep::predict::{self, Physics};

use crate::game::{Game, HZ, SteadyVelocity, assert_near, at, field, standing, tiles};

#[derive(Component)]
struct Rigid(RigidBodyHandle);

/// Throws a grenade at a wall, from which it comes back toward the guard.
fn banked_grenade(tells_velocity: bool) {
    let mut physics = PhysicsWorld::new();
    physics.integration_parameters.dt = 1.0 / HZ;
    let ground = ColliderBuilder::cuboid(15.0, 0.5, 15.0).translation(vec3(0.0, -0.5, 0.0));
    let wall = ColliderBuilder::cuboid(8.0, 2.0, 0.25).translation(vec3(0.0, 2.0, -3.0));
    for collider in [ground, wall] {
        physics.insert_collider(collider.restitution(0.4), None);
    }
    let shapes = physics.all_colliders().map(|(_, it)| (*it.position(), it.shared_shape().clone()));
    let mut game = Game::new(Sidestep::new(Level::from_shapes(shapes).unwrap()).unwrap());

    let from = vec3(-9.0, 1.5, 4.0);
    let velocity = vec3(7.0, 3.0, -8.0);
    let body = RigidBodyBuilder::dynamic().translation(from).linvel(velocity).angular_damping(1.0);
    let ball = ColliderBuilder::ball(0.05).restitution(0.4);
    let (body, _) = physics.insert(body.ccd_enabled(true), ball);
    let step = move |mut all: Query<(&Rigid, &mut Transform, Option<&mut KnownVelocity>)>| {
        physics.step();
        for (Rigid(body), mut transform, known) in &mut all {
            let body = &physics.bodies[*body];
            transform.translation = body.translation();
            transform.rotation = *body.rotation();
            if let Some(mut known) = known {
                *known = KnownVelocity::new(body.linvel()).with_angular(body.angvel());
            }
        }
    };
    game.app.add_systems(FixedPostUpdate, step);

    let mut frag = predict::Projectile::grenade(Vec3::ZERO, Vec3::ZERO, 3.0, 5.0);
    frag.physics = Physics::rapier(HZ, true);
    let grenade =
        game.spawn((Projectile::from(frag), Rigid(body), Transform::from_translation(from)));
    if tells_velocity {
        game.edit(grenade).insert(KnownVelocity::new(velocity));
    }
    let guard = game.guard(0.0, 0.0);
    let blast = game.run(3.0).position(grenade);
    assert!(blast.length() < 4.0, "it would have missed anyway, at {blast}");
    // The wall is no shelter here: the guard is on the grenade's side of it.
    let gap = game.position(guard).distance(blast);
    assert!(gap > 5.3, "{gap}");
    assert!(game.told(guard, grenade, |kind| matches!(kind, EventKind::DodgeBegun(_))));
}

#[test]
fn a_guard_escapes_a_grenade_that_rapier_moves() {
    banked_grenade(true);
}

#[test]
fn it_escapes_by_the_grenades_transform_alone() {
    banked_grenade(false);
}

#[test]
fn a_guard_leaves_a_trucks_lane() {
    let mut game = Game::new(field());
    let size = vec3(2.0, 1.6, 4.5);
    let pose = standing(4.0, 12.0).looking_to(Vec3::X, Vec3::Y);
    let truck = game.spawn((Vehicle::cuboid(size), pose, SteadyVelocity(at(12.0, 0.0))));
    let guard = game.guard(34.0, 12.2);
    let post = game.spawn(standing(34.0, 12.2));
    let mut nearest = [f32::MAX; 2];
    let mut feared = None;
    for _ in 0..256 {
        game.steps(1);
        feared = feared.or(game.advice(guard).threat());
        for (nearest, body) in nearest.iter_mut().zip([guard, post]) {
            let outside =
                (game.position(body) - game.position(truck)).abs() - at(size.z, size.x) / 2.0;
            *nearest = nearest.min(outside.max(Vec3::ZERO).length());
        }
    }
    assert!(nearest[0] > 0.3 && nearest[1] == 0.0, "{nearest:?}");
    assert_eq!(feared, Some(truck));
}

/// The near door leads behind the player, who is the faster, and the far door ahead of them.
#[test]
fn a_guard_cuts_a_player_off() {
    let open = ".".repeat(46);
    let wall = "############..################..##############";
    let mut rows = [open.as_str(); 13];
    rows[8] = wall;
    let mut game = Game::new(tiles(1.0, &rows));
    let player = game.spawn((Player::default(), standing(4.0, 11.0), SteadyVelocity(at(5.5, 0.0))));
    let guard = game.guard(20.0, 4.0);
    let follower = game.guard(20.0, 4.0);
    game.edit(guard).insert(Order::Chase(player));
    let mut nearest = [f32::MAX; 2];
    for _ in 0..352 {
        let here = game.position(player);
        game.edit(follower).insert(Order::GoTo(here));
        game.steps(1);
        for (nearest, body) in nearest.iter_mut().zip([guard, follower]) {
            *nearest = nearest.min(game.position(body).distance(game.position(player)));
        }
    }
    assert!(nearest[0] < 1.0 && nearest[1] > 2.0, "{nearest:?}");
    assert!(game.told(guard, player, |kind| matches!(kind, EventKind::PlayerReached(_))));
}

#[test]
fn a_players_goal_picks_the_side_of_a_block() {
    let side = |goal: Vec3| {
        let mut rows = vec![".".repeat(60); 21];
        (4..17).for_each(|row| rows[row].replace_range(22..34, &"#".repeat(12)));
        let mut game = Game::new(tiles(1.0, &rows.iter().map(String::as_str).collect::<Vec<_>>()));
        let player = game.spawn((
            Player::heading_for([goal]),
            standing(3.0, 10.5),
            SteadyVelocity(at(4.5, 0.0)),
        ));
        let guard = game.guard(38.0, 10.5);
        game.edit(guard).insert(Order::Chase(player));
        game.run(1.5).position(guard).z - 10.5
    };
    assert!(side(at(40.0, 1.0)) < -2.0 && side(at(40.0, 20.0)) > 2.0);
}

#[test]
fn a_strike_points_along_its_entitys_forward() {
    let mut game = Game::new(field());
    let line = AreaShape::Line { width: 2.0, length: 10.0 };
    let strike = DangerArea::new(Area::strike(line, Vec3::ZERO, 2.0, 50.0));
    game.spawn((strike, standing(30.0, 12.0).looking_to(Vec3::X, Vec3::Y)));
    let ahead = game.guard(36.0, 12.1);
    let behind = game.guard(24.0, 12.1);
    game.run(2.0);
    assert!((game.position(ahead).z - 12.0).abs() > 1.3);
    assert_near(game.position(behind), at(24.0, 12.1), 0.0);
}

#[test]
fn a_games_own_path_is_watched() {
    let mut game = Game::new(field());
    let order = Order::Follow { path: vec![at(10.0, 12.0), at(40.0, 12.0)], speed: 3.0 };
    let walker =
        game.spawn((Agent::default(), standing(10.0, 12.0), SteadyVelocity(at(3.0, 0.0)), order));
    let answer = |game: &Game| game.advice(walker).get().unwrap().path;
    assert_eq!(answer(game.run(0.5)), Some(PathAnswer::Go));
    game.spawn((Projectile::grenade(1.5, 4.0), Transform::from_xyz(16.0, 0.05, 12.0)));
    assert_ne!(answer(game.run(0.5)), Some(PathAnswer::Go));
}
