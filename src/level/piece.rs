//! The convex pieces that every level is broken into.

use glam::Vec3;
use parry3d::bounding_volume::Aabb;
use parry3d::math::Pose;
use parry3d::shape::{Cuboid, Shape, SharedShape, Triangle};

#[derive(Clone, Debug)]
pub(crate) struct Piece {
    pub solid: Solid,
    pub surface: u16,
}

#[derive(Clone, Debug)]
pub(crate) enum Solid {
    /// In world space, and solid from both sides.
    Triangle(Triangle),
    Cuboid(Pose, Cuboid),
    /// Any other convex shape.
    Convex(Pose, SharedShape),
}

impl Piece {
    pub fn new(solid: Solid) -> Self {
        Self { solid, surface: 0 }
    }

    pub fn block(min: Vec3, max: Vec3) -> Self {
        let pose = Pose::from_translation(min.midpoint(max));
        Self::new(Solid::Cuboid(pose, Cuboid::new((max - min) / 2.0)))
    }

    pub fn shape(&self) -> (Pose, &dyn Shape) {
        match &self.solid {
            Solid::Triangle(triangle) => (Pose::IDENTITY, triangle),
            Solid::Cuboid(pose, cuboid) => (*pose, cuboid),
            Solid::Convex(pose, shape) => (*pose, shape.as_ref()),
        }
    }

    pub fn bounds(&self) -> Aabb {
        let (pose, shape) = self.shape();
        shape.compute_aabb(&pose)
    }
}
