use glam::{Vec3, vec3};
use sidestep::level::{Collision, Empty};
use sidestep::predict::{Character, Gait, plain};

use crate::{FLOOR, boxes, close, near, refused, slope};

fn runner(velocity: Vec3) -> Character {
    let mut runner = Character::new(Vec3::ZERO, velocity);
    runner.gait = Gait::steady();
    runner
}

fn after(seconds: f32, character: &Character, level: &dyn Collision) -> Vec3 {
    character.forecast(level, seconds).unwrap().position_at(seconds)
}

#[test]
fn velocity_holds_or_fades_as_told() {
    let mut runner = runner(Vec3::X * 5.0);
    near(after(3.0, &runner, &Empty), [15.0, 0.0, 0.0], 1e-4);
    runner.gait.fade = Some(2.0);
    runner.straightness = Some(1.0);
    close(after(3.0, &runner, &Empty).x, 10.0 * (1.0 - (-1.5f32).exp()), 1e-3);
    runner.straightness = Some(0.1);
    assert!(after(3.0, &runner, &Empty).x < 1.0, "one who zigzags goes nowhere");
}

#[test]
fn braking_stops_where_dead_reckoning_would_reverse() {
    let mut runner = runner(Vec3::X * 4.0);
    runner.acceleration = Vec3::X * -8.0;
    runner.gait.acceleration_fade = None;
    near(after(2.0, &runner, &Empty), [1.0, 0.0, 0.0], 0.01);
    assert_eq!(plain::character(Vec3::ZERO, runner.velocity, runner.acceleration, 2.0).x, -8.0);
}

#[test]
fn it_slides_along_a_wall_and_into_the_corner() {
    let level = boxes(&[
        FLOOR,
        ([2.0, 0.0, -20.0], [3.0, 3.0, 20.0]),
        ([-9.0, 0.0, 9.0], [9.0, 3.0, 10.0]),
    ]);
    near(after(2.0, &runner(vec3(3.0, 0.0, 3.0)), &level), [1.7, 0.0, 6.0], 0.01);
    near(after(5.0, &runner(vec3(3.0, 0.0, 3.0)), &level), [1.7, 0.0, 8.7], 0.01);
}

#[test]
fn it_takes_stairs_and_slopes_but_stops_at_a_ledge() {
    let step = |index: u8| {
        ([1.0 + 0.3 * f32::from(index), 0.0, -2.0], [6.0, 0.2 * f32::from(index + 1), 2.0])
    };
    let level = boxes(&(0..10).map(step).chain([FLOOR]).collect::<Vec<_>>());
    let mut runner = runner(Vec3::X * 5.0);
    near(after(3.0, &runner, &level), [6.0, 2.0, 0.0], 0.03);
    near(after(2.0, &runner, &slope(35.0)), [10.0, 10.0 * 35f32.to_radians().tan(), 0.0], 0.01);
    runner.gait.stops_at_ledges = false;
    close(after(3.0, &runner, &level).x, 15.0, 0.01);
}

#[test]
fn a_knee_high_wall_is_not_a_step() {
    let level = boxes(&[FLOOR, ([2.0, 0.0, -9.0], [4.0, 0.6, 9.0])]);
    near(after(2.0, &runner(Vec3::X * 5.0), &level), [1.74, 0.0, 0.0], 0.02);
}

#[test]
fn bad_input_is_named() {
    refused(runner(Vec3::NAN).forecast(&Empty, 1.0), "velocity");
    refused(runner(Vec3::X).forecast(&Empty, -1.0), "seconds");
}
