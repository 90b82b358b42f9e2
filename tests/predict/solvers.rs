use glam::{Vec3, vec3};
use sidestep::level::Empty;
use sidestep::predict::{Aim, Physics, Projectile, Shot, meeting_point};

use crate::{FLOOR, G, boxes, close, near, refused};

fn shell(physics: Physics) -> Projectile {
    let mut shell = Projectile::grenade(Vec3::Y, Vec3::ZERO, 10.0, 1.0);
    shell.physics = physics;
    shell
}

#[track_caller]
fn arcs(aim: sidestep::Result<Aim>) -> [Shot; 2] {
    let Ok(Aim::InRange { low, high: Some(high) }) = aim else { panic!("not two arcs: {aim:?}") };
    [low, high]
}

#[test]
fn a_target_barely_slower_is_met_late_and_an_equal_one_never() {
    let meet = |speed| meeting_point(Vec3::ZERO, 5.0, Vec3::X * 10.0, Vec3::Z * speed);
    close(meet(4.999).unwrap().time, 100.0, 0.1);
    assert_eq!([meet(5.0), meet(6.0), meet(f32::NAN)], [None; 3]);
}

#[test]
fn a_fast_target_that_closes_is_met_on_its_way_in() {
    let meeting = meeting_point(Vec3::ZERO, 2.0, Vec3::X * 10.0, Vec3::X * -8.0).unwrap();
    close(meeting.time, 1.0, 1e-6);
    near(meeting.velocity, [2.0, 0.0, 0.0], 1e-5);
    near(meeting.position, [2.0, 0.0, 0.0], 1e-5);
    assert_eq!(meeting_point(Vec3::ZERO, 8.0, Vec3::X * 8.0, Vec3::X * -8.0).unwrap().time, 0.5);
    assert_eq!(meeting_point(Vec3::X, 0.0, Vec3::X, Vec3::Z).unwrap().time, 0.0);
}

#[test]
fn the_two_arcs_have_the_textbook_angles_up_to_the_greatest_range() {
    let aim =
        |range: f32| shell(Physics::exact()).aim(&Empty, 20.0, vec3(range, 1.0, 0.0), Vec3::ZERO);
    let greatest = 400.0 / G;
    for share in [0.05, 0.5, 0.9999f32] {
        let [low, high] = arcs(aim(share * greatest)).map(|shot| shot.velocity);
        let (sin, cos) = (share.asin() / 2.0).sin_cos();
        near(low, vec3(cos, sin, 0.0) * 20.0, 0.01);
        near(high, vec3(sin, cos, 0.0) * 20.0, 0.01);
    }
    assert_eq!(aim(1.001 * greatest), Ok(Aim::OutOfRange));
    refused(aim(f32::NAN), "target");
}

#[test]
fn a_moving_target_is_hit_through_drag_and_wind() {
    let mut windy = Physics::default();
    windy.linear_damping = 0.1;
    windy.quadratic_drag = 0.01;
    windy.wind = vec3(-4.0, 0.0, 2.0);
    let target = vec3(15.0, 3.0, 4.0);
    let moving = vec3(1.0, 0.0, -2.0);
    for mut shell in [Physics::default(), windy].map(shell) {
        for shot in arcs(shell.aim(&Empty, 25.0, target, moving)) {
            close(shot.velocity.length(), 25.0, 0.02);
            shell.velocity = shot.velocity;
            let there = shell.forecast(&Empty).unwrap().state_at(shot.time).position;
            near(there, target + moving * shot.time, 0.01);
        }
    }
}

#[test]
fn a_wall_blocks_the_low_arc_and_a_rocket_has_no_other() {
    let level = boxes(&[FLOOR, ([5.0, 0.0, -5.0], [6.0, 3.0, 5.0])]);
    let target = Vec3::X * 12.0;
    let aim = shell(Physics::exact()).aim(&level, 15.0, target, Vec3::ZERO);
    let [low, high] = arcs(aim.clone());
    close(low.blocked_at.unwrap().x, 4.95, 0.01);
    assert_eq!(aim.unwrap().clear_shot(), Some(high));

    let aim = Projectile::rocket(Vec3::Y, Vec3::ZERO, 1.0).aim(&level, 15.0, target, Vec3::ZERO);
    assert!(matches!(aim, Ok(Aim::InRange { high: None, .. })));
    assert_eq!(aim.unwrap().clear_shot(), None);
}
