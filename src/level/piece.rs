//! The convex pieces that every level is broken into.

use glam::{Quat, Vec3};
use parry3d::bounding_volume::Aabb;
use parry3d::math::Pose;
use parry3d::shape::{Cuboid, Shape, SharedShape, Triangle};
use parry3d::transformation::try_convex_hull;

use crate::util::portable;

/// How many points stand in for a round shape. They miss a ball's surface by 2 % of its radius.
const HULL_POINTS: u32 = 256;

#[derive(Clone, Debug)]
pub(crate) struct Piece {
    pub solid: Solid,
    pub surface: u16,
    /// For a triangle of a mesh that encloses a volume, the height of that mesh's lowest point.
    pub base: Option<f32>,
    /// For a triangle that encloses nothing: whether its back is a surface too.
    pub two_sided: bool,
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
        Self { solid, surface: 0, base: None, two_sided: false }
    }

    pub fn triangle([a, b, c]: [Vec3; 3]) -> Self {
        Self::new(Solid::Triangle(Triangle::new(a, b, c)))
    }

    pub fn block(min: Vec3, max: Vec3) -> Self {
        let pose = Pose::from_translation(min.midpoint(max));
        Self::new(Solid::Cuboid(pose, Cuboid::new((max - min) / 2.0)))
    }

    pub fn as_triangle(&self) -> Option<[Vec3; 3]> {
        if let Solid::Triangle(triangle) = &self.solid { Some(*triangle.vertices()) } else { None }
    }

    /// Makes a triangle face the other way.
    pub fn turn_over(&mut self) {
        if let Solid::Triangle(triangle) = &mut self.solid {
            triangle.reverse();
        }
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
        let turned = shape.as_support_map().filter(|_| pose.rotation != Quat::IDENTITY);
        let Some(turned) = turned else { return shape.compute_aabb(&pose) };
        // parry's own box round a turned shape is not the same on every processor.
        let farthest = |way: Vec3| {
            let local = portable::rotate(pose.rotation.conjugate(), way);
            portable::to_world(&pose, turned.local_support_point(local))
        };
        Aabb::from_points(Vec3::AXES.into_iter().flat_map(|axis| [axis, -axis]).map(farthest))
    }

    /// The surface, counterclockwise seen from outside.
    pub fn triangles(&self) -> Vec<[Vec3; 3]> {
        let (pose, (corners, faces)) = match &self.solid {
            Solid::Triangle(triangle) => return vec![*triangle.vertices()],
            Solid::Cuboid(pose, cuboid) => (pose, cuboid.to_trimesh()),
            Solid::Convex(pose, shape) => (pose, hull(shape.as_ref())),
        };
        let corner = |index: u32| portable::to_world(pose, corners[index as usize]);
        faces.iter().map(|face| face.map(corner)).collect()
    }
}

/// parry takes a thin shape for a flat one, so it is stretched meanwhile. Powers of two lose no digit.
pub(super) fn hull_of(points: &[Vec3]) -> Option<(Vec<Vec3>, Vec<[u32; 3]>)> {
    let each = || points.iter().copied();
    let extents = each().reduce(Vec3::max)? - each().reduce(Vec3::min)?;
    let size = extents.max(Vec3::splat(1e-3)).map(|it| libm::exp2f(libm::log2f(it).round()));
    let (corners, faces) =
        try_convex_hull(&points.iter().map(|it| it / size).collect::<Vec<_>>()).ok()?;
    Some((corners.iter().map(|it| it * size).collect(), faces))
}

pub(super) fn hull(shape: &dyn Shape) -> (Vec<Vec3>, Vec<[u32; 3]>) {
    if let Some(polyhedron) = shape.as_convex_polyhedron() {
        // Its own faces are merged where they nearly agree, and inside out if it was mirrored.
        return hull_of(polyhedron.points()).unwrap_or_else(|| polyhedron.to_trimesh());
    }
    let sampled = shape.as_support_map().and_then(|support| {
        let golden_angle = std::f32::consts::PI * (3.0 - 5f32.sqrt());
        let point = |index: u32| {
            let y = 1.0 - 2.0 * index as f32 / (HULL_POINTS - 1) as f32;
            let around = portable::from_angle(golden_angle * index as f32) * (1.0 - y * y).sqrt();
            support.local_support_point(Vec3::new(around.x, y, around.y))
        };
        hull_of(&(0..HULL_POINTS).map(point).collect::<Vec<_>>())
    });
    sampled.unwrap_or_else(|| shape.compute_local_aabb().to_trimesh())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn too_few_points_from_a_file_have_no_hull() {
        for count in 0..3 {
            assert_eq!(hull_of(&Vec3::AXES[..count]), None);
        }
    }
}
