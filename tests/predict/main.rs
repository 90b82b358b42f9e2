//! The predictors, solvers and sweeps, against physics and brute force.

mod characters;
mod estimation;
mod kinds;
mod learning;
mod movers;
mod projectiles;
mod solvers;
mod stress;
mod sweeps;
mod vehicles;

use glam::{Quat, Vec3};
use parry3d::math::Pose;
use parry3d::shape::SharedShape;
use rand::Rng;
use rand_pcg::Pcg64;
use sidestep::level::Level;

const G: f32 = 9.81;
/// A slab whose top is y = 0.
const FLOOR: ([f32; 3], [f32; 3]) = ([-200.0, -1.0, -200.0], [200.0, 0.0, 200.0]);

/// A level of boxes, each given by two corners.
fn boxes(corners: &[([f32; 3], [f32; 3])]) -> Level {
    Level::from_boxes(corners.iter().map(|&(low, high)| (low.into(), high.into()))).unwrap()
}

/// A slab whose top passes through the origin and rises toward +X.
fn slope(degrees: f32) -> Level {
    let tilt = Quat::from_rotation_z(degrees.to_radians());
    let pose = Pose::from_parts(tilt * Vec3::NEG_Y, tilt);
    Level::from_shapes([(pose, SharedShape::cuboid(50.0, 1.0, 50.0))]).unwrap()
}

fn within(random: &mut Pcg64, most: f32) -> Vec3 {
    Vec3::from([(); 3].map(|()| random.random_range(-most..most)))
}

#[track_caller]
fn near(found: Vec3, expected: impl Into<Vec3>, tolerance: f32) {
    let expected = expected.into();
    assert!(found.distance(expected) <= tolerance, "found {found}, expected {expected}");
}

#[track_caller]
fn close(found: f32, expected: f32, tolerance: f32) {
    assert!((found - expected).abs() <= tolerance, "found {found}, expected {expected}");
}

#[track_caller]
fn refused<T: std::fmt::Debug>(result: sidestep::Result<T>, words: &str) {
    let message = result.unwrap_err().to_string();
    assert!(message.contains(words), "{message:?} does not say {words:?}");
}
