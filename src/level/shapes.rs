//! Levels from parry3d shapes.
#![expect(clippy::wildcard_enum_match_arm, reason = "most of parry3d's shapes are treated alike")]

use glam::Vec3;
use parry3d::math::Pose;
use parry3d::shape::{SharedShape, Triangle, TypedShape};

use super::shells::Shells;
use super::{Level, MAX_PIECES, Piece, Solid};
use crate::util::{check, portable};
use crate::{Error, Result};

impl Level {
    /// Builds a level from posed shapes: convex ones, meshes, heightfields and compounds.
    pub fn from_shapes(shapes: impl IntoIterator<Item = (Pose, SharedShape)>) -> Result<Self> {
        let mut pieces = Vec::new();
        for (index, (pose, shape)) in shapes.into_iter().enumerate() {
            let first = pieces.len();
            split(&format!("shapes[{index}]"), pose, &shape, &mut pieces)?;
            check::count("triangles and shapes in a level", pieces.len(), MAX_PIECES)?;
            if pieces.len() > first + 1 {
                let triangles = &mut pieces[first..];
                Shells::find(triangles).mark(triangles);
            }
        }
        Self::from_pieces(pieces, None)
    }

    /// Builds a level from upright boxes, each given by two opposite corners in meters.
    pub fn from_boxes(boxes: impl IntoIterator<Item = (Vec3, Vec3)>) -> Result<Self> {
        let block = |(index, (a, b)): (usize, (Vec3, Vec3))| {
            let name = format!("boxes[{index}]");
            check::position(&name, a)?;
            check::position(&name, b)?;
            Ok(Piece::block(a.min(b), a.max(b)))
        };
        let pieces = boxes.into_iter().take(MAX_PIECES + 1).enumerate().map(block);
        Self::from_pieces(pieces.collect::<Result<_>>()?, None)
    }
}

pub(super) fn split(
    name: &str,
    mut pose: Pose,
    shape: &SharedShape,
    out: &mut Vec<Piece>,
) -> Result<()> {
    check::position(name, pose.translation)?;
    pose.rotation = check::rotation(name, pose.rotation)?;
    let mut add = |triangle: Triangle| {
        let corners = triangle.vertices().map(|corner| portable::to_world(&pose, corner));
        corners.into_iter().try_for_each(|corner| check::position(name, corner))?;
        out.push(Piece::triangle(corners));
        Ok(())
    };
    match shape.as_typed_shape() {
        TypedShape::Triangle(triangle) => add(*triangle),
        TypedShape::TriMesh(mesh) => mesh.triangles().try_for_each(add),
        // Ball casts against a heightfield itself miss hits.
        TypedShape::HeightField(field) => field.triangles().try_for_each(add),
        TypedShape::Compound(parts) => parts.shapes().iter().try_for_each(|(local, part)| {
            let place = portable::to_world(&pose, local.translation);
            let rotation = portable::product(pose.rotation, local.rotation);
            split(name, Pose::from_parts(place, rotation), part, out)
        }),
        TypedShape::HalfSpace(_) => Err(Error::invalid(name, "has no bounds; use a large cuboid")),
        typed if shape.is_convex() => {
            check_sizes(name, &typed)?;
            let size = shape.compute_local_aabb().extents();
            check::position(name, size)?;
            check::range(name, size.min_element(), 0.0..=check::MAX_COORDINATE, "m across")?;
            out.push(Piece::new(match typed {
                TypedShape::Cuboid(cuboid) => Solid::Cuboid(pose, *cuboid),
                _ => Solid::Convex(pose, shape.clone()),
            }));
            Ok(())
        }
        _ => {
            let kind = shape.shape_type();
            Err(Error::invalid(name, format!("is a {kind:?}; convert it to a triangle mesh")))
        }
    }
}

/// parry3d takes any number for these, and its box around a shape may hide a bad one.
fn check_sizes(name: &str, shape: &TypedShape) -> Result<()> {
    let length = |value| check::range(name, value, 0.0..=check::MAX_COORDINATE, "m in each size");
    let (points, lengths) = match *shape {
        TypedShape::Segment(it) => (vec![it.a, it.b], vec![]),
        TypedShape::Capsule(it) => (vec![it.segment.a, it.segment.b], vec![it.radius]),
        TypedShape::RoundCuboid(it) => {
            (vec![], it.inner_shape.half_extents.extend(it.border_radius).to_array().into())
        }
        TypedShape::RoundTriangle(it) => (it.inner_shape.vertices().into(), vec![it.border_radius]),
        TypedShape::RoundCylinder(it) => (vec![], vec![it.border_radius]),
        TypedShape::RoundCone(it) => (vec![], vec![it.border_radius]),
        TypedShape::RoundConvexPolyhedron(it) => (vec![], vec![it.border_radius]),
        _ => return Ok(()),
    };
    points.into_iter().try_for_each(|point| check::position(name, point))?;
    lengths.into_iter().try_for_each(length)
}
