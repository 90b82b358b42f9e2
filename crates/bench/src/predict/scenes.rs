//! The levels and the throws in them.

use std::f32::consts::TAU;
use std::path::Path;

use anyhow::{Result, ensure};
use rand::Rng;
use rand_pcg::Pcg64;
use sidestep::glam::{Quat, Vec3};
use sidestep::level::{Collision, Level, LoadOptions};
use sidestep::parry3d::math::Pose;
use sidestep::parry3d::shape::{SharedShape, TriMeshFlags, Triangle};

/// How long a throw is followed.
pub const SECONDS: usize = 3;
/// A throw leaves the hand this many meters above the floor.
const HAND_HEIGHT: f32 = 1.5;
/// The room around the hand that must be free, in meters.
const ELBOW_ROOM: f32 = 0.3;

#[derive(Clone, Copy)]
pub struct Throw {
    pub from: Vec3,
    pub velocity: Vec3,
    pub spin: Vec3,
}

/// The same geometry for rapier and for Sidestep.
pub struct Scene {
    pub shapes: Vec<(Pose, SharedShape)>,
    pub level: Level,
}

impl Scene {
    /// A closed room of 24 × 6 × 24 m with twelve crates and pillars, turned at random.
    pub fn room(random: &mut Pcg64) -> Result<Self> {
        let cuboid = |half: Vec3| SharedShape::cuboid(half.x, half.y, half.z);
        let half = Vec3::new(12.0, 3.0, 12.0);
        let mut shapes = Vec::new();
        for side in Vec3::AXES.into_iter().flat_map(|axis| [axis, -axis]) {
            let center = Vec3::Y * half.y + side * (half + 0.5);
            let slab = (half + 1.0) * (1.0 - side.abs()) + side.abs() * 0.5;
            shapes.push((Pose::from_translation(center), cuboid(slab)));
        }
        for _ in 0..12 {
            let mut pick = |low: f32, high: f32| random.random_range(low..high);
            let half = Vec3::new(pick(0.3, 1.5), pick(0.3, 2.0), pick(0.3, 1.5));
            let center = Vec3::new(pick(-10.0, 10.0), half.y, pick(-10.0, 10.0));
            let turn = Quat::from_rotation_y(pick(0.0, TAU));
            shapes.push((Pose::from_parts(center, turn), cuboid(half)));
        }
        Ok(Self { level: Level::from_shapes(shapes.clone())?, shapes })
    }

    pub fn mesh(path: &Path) -> Result<Self> {
        let level = Level::load(path, &LoadOptions::default())?;
        let corners: Vec<Vec3> = level.triangles().flatten().collect();
        let triangles = (0..corners.len() as u32).step_by(3).map(|i| [i, i + 1, i + 2]).collect();
        // Without this flag rapier's balls trip on the edges inside flat floors.
        let flags = TriMeshFlags::FIX_INTERNAL_EDGES_TWO_SIDED;
        let mesh = SharedShape::trimesh_with_flags(corners, triangles, flags)?;
        Ok(Self { level, shapes: vec![(Pose::IDENTITY, mesh)] })
    }

    /// Throws from anywhere a person could stand, in any direction, at 4 to 16 m/s, from 20° below
    /// the horizon to 60° above it.
    pub fn throws(&self, count: usize, random: &mut Pcg64) -> Result<Vec<Throw>> {
        let floors: Vec<Triangle> = (self.level.triangles())
            .map(Triangle::from)
            .filter(|floor| floor.normal().is_some_and(|normal| normal.y > 0.7))
            .filter(|floor| floor.center().y < self.level.bounds().maxs.y - HAND_HEIGHT)
            .collect();
        let add = |sum: &mut f32, floor: &Triangle| {
            *sum += floor.area();
            Some(*sum)
        };
        let areas: Vec<f32> = floors.iter().scan(0.0, add).collect();
        let mut throws = Vec::new();
        for _ in 0..count * 100 {
            let Some(&total) = areas.last().filter(|_| throws.len() < count) else { break };
            let mut pick = |low: f32, high: f32| random.random_range(low..high);
            let area = pick(0.0, total);
            let Triangle { a, b, c } = floors[areas.partition_point(|&sum| sum < area)];
            let feet = a.lerp(b.lerp(c, pick(0.0, 1.0)), pick(0.0, 1.0).sqrt());
            let from = feet + Vec3::Y * HAND_HEIGHT;
            let aim = Quat::from_rotation_y(pick(0.0, TAU))
                * Quat::from_rotation_x(-pick(-20.0, 60.0).to_radians());
            let velocity = aim * Vec3::Z * pick(4.0, 16.0);
            let knees = feet + Vec3::Y * (1.5 * ELBOW_ROOM);
            let free = |(from, to)| self.level.sweep(from, to, ELBOW_ROOM).is_none();
            if free((knees, from)) && free((from, knees)) && self.level.sight(knees, from) {
                throws.push(Throw { from, velocity, spin: Vec3::ZERO });
            }
        }
        ensure!(throws.len() == count, "the level has too little floor to throw from");
        Ok(throws)
    }
}
