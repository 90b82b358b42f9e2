use std::f32::consts::{FRAC_PI_2, PI};

use glam::{Quat, Vec3, vec3};
use parry3d::math::Pose;
use parry3d::shape::SharedShape;
use sidestep::level::{Empty, Level};
use sidestep::predict::{Handling, PathPoint, Vehicle, VehicleBox, plain};

use crate::{FLOOR, boxes, close, near, refused, slope};

/// A truck at the origin that faces +X and holds whatever it does.
fn truck(speed: f32) -> Vehicle {
    let mut truck = Vehicle::new(Vec3::ZERO, FRAC_PI_2, speed, vec3(2.0, 1.6, 4.5));
    truck.handling = Handling::steady();
    truck
}

#[test]
fn a_held_turn_is_a_circle_at_every_moment() {
    let mut truck = truck(11.0);
    truck.turn_rate = -0.8;
    let forecast = truck.forecast(&Empty, 9.0).unwrap();
    let radius = 11.0 / 0.8;
    for time in (0..=900).map(|step| step as f32 / 100.0) {
        let pose = forecast.pose_at(time);
        let (sin, cos) = (0.8 * time).sin_cos();
        near(pose.position, [radius * sin, 0.0, radius * (1.0 - cos)], 0.02);
        close(pose.heading, FRAC_PI_2 - 0.8 * time, 1e-4);
    }
}

#[test]
fn reversing_goes_backward() {
    near(truck(-5.0).forecast(&Empty, 1.0).unwrap().pose_at(1.0).position, [-5.0, 0.0, 0.0], 1e-4);
    let plain = plain::vehicle(Vec3::ZERO, Quat::IDENTITY, Vec3::Z * -5.0, Vec3::ZERO, 1.0, 10);
    near(plain.unwrap().0, [0.0, 0.0, -5.0], 1e-4);
}

#[test]
fn rotation_is_about_the_world_axis() {
    let pitched = Quat::from_rotation_x(-30f32.to_radians());
    let nose = plain::rotation(pitched, Vec3::Y * FRAC_PI_2, 1.0) * Vec3::Z;
    near(nose, [0.75f32.sqrt(), 0.5, 0.0], 1e-5);
    assert_eq!(plain::rotation(pitched, Vec3::ZERO, 1.0), pitched);
    close(plain::rotation(Quat::IDENTITY, Vec3::Y * 0.25, 2.0).to_axis_angle().1, 0.5, 1e-5);
}

#[test]
fn braking_ends_the_forecast_at_the_stop() {
    for way in [1.0, -1.0] {
        let mut truck = truck(10.0 * way);
        truck.acceleration = -4.0 * way;
        let last = *truck.forecast(&Empty, 9.0).unwrap().poses().last().unwrap();
        close(last.time, 2.5, 1e-4);
        near(last.position, [12.5 * way, 0.0, 0.0], 1e-3);
    }
    let mut parked = truck(0.0);
    assert_eq!(parked.forecast(&Empty, 9.0).unwrap().poses().len(), 1);
    parked.acceleration = 2.0;
    near(parked.forecast(&Empty, 3.0).unwrap().pose_at(3.0).position, [9.0, 0.0, 0.0], 1e-3);
}

#[test]
fn turns_and_slides_fade() {
    let mut truck = truck(10.0);
    truck.velocity.z = 4.0;
    truck.handling.slide_fade = Some(0.5);
    near(truck.forecast(&Empty, 5.0).unwrap().pose_at(5.0).position, [50.0, 0.0, 2.0], 0.01);
    truck.turn_rate = 1.0;
    truck.handling.turn_fade = Some(0.5);
    close(truck.forecast(&Empty, 5.0).unwrap().pose_at(5.0).heading, FRAC_PI_2 + 0.5, 1e-3);
}

#[test]
fn any_axis_may_be_forward() {
    let mut truck = truck(5.0);
    truck.rotation = Quat::from_rotation_y(PI);
    truck.forward = Vec3::NEG_X;
    close(truck.heading(), FRAC_PI_2, 1e-5);
    truck.acceleration = 2.0;
    near(truck.forecast(&Empty, 1.0).unwrap().pose_at(1.0).position, [6.0, 0.0, 0.0], 1e-3);
}

#[test]
fn it_follows_a_slope_up_and_down() {
    for speed in [10.0, -10.0] {
        let pose = truck(speed).forecast(&slope(25.0), 3.0).unwrap().pose_at(3.0);
        near(pose.position, vec3(1.0, 25f32.to_radians().tan(), 0.0) * (3.0 * speed), 0.01);
    }
}

#[test]
fn it_stops_where_a_leading_corner_meets_a_wall_and_only_there() {
    let stop = |truck: &Vehicle, wall| {
        truck.forecast(&boxes(&[FLOOR, wall]), 3.0).unwrap().poses().last().unwrap().position.x
    };
    let mut forward = truck(10.0);
    close(stop(&forward, ([20.0, 0.0, 0.9], [20.1, 3.0, 5.0])), 17.75, 0.05);
    close(stop(&truck(-10.0), ([-21.0, 0.0, -5.0], [-20.0, 3.0, -0.9])), -17.75, 0.05);
    let beside = ([5.0, 0.0, 1.0], [25.0, 3.0, 5.0]);
    let curb = ([10.0, 0.0, -5.0], [11.0, 0.2, 5.0]);
    let bridge = ([10.0, 1.7, -5.0], [15.0, 2.0, 5.0]);
    let behind = ([-3.0, 0.0, -5.0], [-2.25, 3.0, 5.0]);
    for passed in [beside, curb, bridge, behind] {
        close(stop(&forward, passed), 30.0, 1e-3);
    }
    forward.boxes.push(VehicleBox::new(vec3(0.0, 1.8, -1.0), Vec3::splat(0.5)));
    close(stop(&forward, bridge), 10.5, 0.05);
}

#[test]
fn a_known_path_is_followed_without_spread() {
    let mut truck = truck(0.0);
    truck.path =
        vec![PathPoint::new(1.0, Vec3::X * 5.0), PathPoint::new(3.0, vec3(15.0, 0.0, 10.0))];
    let forecast = truck.forecast(&Empty, 9.0).unwrap();
    near(forecast.pose_at(2.0).position, [10.0, 0.0, 5.0], 1e-4);
    let last = forecast.poses().last().unwrap();
    assert_eq!((last.time, last.spread_across), (3.0, 0.0));
    close(last.heading, PI / 4.0, 1e-5);
    assert_eq!(truck.forecast(&Empty, 2.0).unwrap().poses().last().unwrap().time, 2.0);
    truck.path[1].time = 0.5;
    refused(truck.forecast(&Empty, 9.0), "path[1].time");
}

#[test]
fn the_spread_holds_a_driver_who_swerves_as_hard_as_was_allowed() {
    let mut truck = truck(15.0);
    truck.handling.swerve = 2.0;
    truck.handling.surge = 3.0;
    let pose = truck.forecast(&Empty, 1.0).unwrap().pose_at(1.0);
    truck.turn_rate = 2.0 / 15.0;
    truck.acceleration = 3.0;
    let off = truck.forecast(&Empty, 1.0).unwrap().pose_at(1.0).position - pose.position;
    close(pose.spread_across, off.z.abs(), 0.15);
    close(pose.spread_along, off.x, 0.15);
}

#[test]
fn a_warm_forecast_keeps_its_buffers_and_survives_errors() {
    let mut truck = truck(5.0);
    let mut forecast = truck.forecast(&Empty, 3.0).unwrap();
    let before = forecast.clone();
    let buffers = (forecast.poses().as_ptr(), forecast.boxes().as_ptr());
    truck.forecast_into(&Empty, 3.0, &mut forecast).unwrap();
    assert_eq!((forecast.poses().as_ptr(), forecast.boxes().as_ptr()), buffers);
    refused(truck.forecast_into(&Empty, f32::INFINITY, &mut forecast), "seconds");
    truck.boxes.clear();
    refused(truck.forecast_into(&Empty, 3.0, &mut forecast), "boxes");
    assert_eq!(forecast, before);
}

#[test]
fn the_whole_front_meets_the_level_but_a_post_stops_nothing() {
    let mut bus = truck(10.0);
    bus.boxes = vec![VehicleBox::standing(vec3(2.6, 3.2, 12.0))];
    let stop = |wall| bus.forecast(&boxes(&[FLOOR, wall]), 3.0).unwrap().pose_at(3.0).position.x;
    for step in 0..=16u8 {
        let z = -1.2 + f32::from(step) / 10.0;
        close(stop(([20.0, 0.0, z], [21.0, 4.0, z + 0.85])), 14.0, 0.05);
        close(stop(([20.0, 0.0, z], [20.3, 4.0, z + 0.3])), 30.0, 1e-3);
    }
    let [low_wall, lintel] =
        [[0.0, 0.7], [2.9, 5.0]].map(|[low, high]| ([20.0, low, -5.0], [20.5, high, 5.0]));
    close(stop(low_wall), 14.0, 0.05);
    close(stop(lintel), 14.0, 0.05);
    for step in 0..20u8 {
        let y = 0.9 + f32::from(step) / 10.0;
        close(stop(([20.0, y, -5.0], [20.1, y + 0.1, 5.0])), 30.0, 1e-3);
    }
}

#[test]
fn it_tilts_with_the_ground() {
    let up = Quat::from_rotation_z(25f32.to_radians()) * Vec3::Y;
    for heading in [0.0, 0.7, FRAC_PI_2, 4.0] {
        let mut bus = truck(5.0);
        bus.face(heading);
        bus.velocity = Quat::from_rotation_y(heading) * Vec3::Z * 5.0;
        for pose in bus.forecast(&slope(25.0), 2.0).unwrap().poses() {
            near(pose.rotation() * Vec3::Y, up, 1e-3);
        }
    }
}

#[test]
fn a_long_one_bridges_a_hollow_and_pays_no_heed_to_a_roof() {
    let slab = |degrees: f32, at: Vec3| {
        let tilt = Quat::from_rotation_z(degrees.to_radians());
        (
            Pose::from_parts(at + tilt * Vec3::NEG_Y * 0.1, tilt),
            SharedShape::cuboid(50.0, 0.1, 50.0),
        )
    };
    let mut bus = truck(10.0);
    bus.boxes = vec![VehicleBox::standing(vec3(2.5, 2.0, 12.0))];
    let hollow = Level::from_shapes([slab(0.0, Vec3::ZERO), slab(25.0, Vec3::X * 10.0)]).unwrap();
    let forecast = bus.forecast(&hollow, 2.0).unwrap();
    let grade = 25f32.to_radians().tan();
    // Its middle is over the foot of the hill, with its tail on the flat and its nose 6 m up the slope.
    close(forecast.pose_at(1.0).slope.y, grade / 2.0, 0.02);
    close(forecast.pose_at(1.0).position.y, 3.0 * grade, 0.1);
    near(forecast.pose_at(2.0).position, [20.0, 10.0 * grade, 0.0], 0.01);

    let roofed = Level::from_shapes([slab(0.0, Vec3::ZERO), slab(5.0, Vec3::Y * 3.0)]).unwrap();
    let poses = bus.forecast(&roofed, 2.0).unwrap();
    assert!(poses.poses().iter().all(|it| it.position.y.abs() < 1e-3 && it.slope.y == 0.0));
}
