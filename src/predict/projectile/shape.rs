//! A projectile's body: its shape, and what a solver needs to know of it.

use arrayvec::ArrayVec;
use glam::{Quat, Vec3, Vec3A};
use serde::{Deserialize, Serialize};

use crate::Result;
use crate::util::{check, portable};

/// Longest side of a body, in meters.
const MAX_SIZE: f32 = 20.0;
/// Most points at which a body touches one plane.
pub(super) const MAX_POINTS: usize = 4;

/// The shape of a projectile's collider. It is solid, of even density, and centered on the body.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub enum BodyShape {
    /// A ball of [`Physics::radius`](super::Physics::radius).
    #[default]
    Ball,
    /// A capsule of that radius.
    Capsule {
        /// From tip to tip, in meters.
        length: f32,
        /// The axis of the body's frame that it lies along.
        #[serde(default)]
        axis: BodyAxis,
    },
    /// A cylinder of that radius.
    Cylinder {
        /// In meters.
        length: f32,
        /// The axis of the body's frame that it lies along.
        #[serde(default)]
        axis: BodyAxis,
    },
    /// A box, which has no use for the radius.
    Box {
        /// Its sides along the body's axes, in meters.
        size: Vec3,
    },
}

/// An axis of a body's own frame.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[expect(missing_docs, reason = "the names say all")]
pub enum BodyAxis {
    X,
    #[default]
    Y,
    Z,
}

impl BodyAxis {
    pub(crate) const ALL: [Self; 3] = [Self::X, Self::Y, Self::Z];

    pub(crate) fn unit(self) -> Vec3A {
        Vec3A::AXES[self as usize]
    }
}

impl BodyShape {
    /// A capsule along the body's Y, `length` meters from tip to tip.
    pub fn capsule(length: f32) -> Self {
        Self::Capsule { length, axis: BodyAxis::Y }
    }

    /// A cylinder along the body's Y, `length` meters long.
    pub fn cylinder(length: f32) -> Self {
        Self::Cylinder { length, axis: BodyAxis::Y }
    }

    pub(super) fn check(self) -> Result<()> {
        let side = |name, side| check::range(name, side, 0.0..=MAX_SIZE, "m");
        match self {
            Self::Ball => Ok(()),
            Self::Capsule { length, .. } | Self::Cylinder { length, .. } => {
                side("physics.shape.length", length)
            }
            Self::Box { size } => {
                size.to_array().into_iter().try_for_each(|it| side("physics.shape.size", it))
            }
        }
    }
}

#[derive(Clone, Copy)]
enum Form {
    Ball,
    /// From the center to that of one cap.
    Capsule(Vec3A),
    Cylinder {
        axis: Vec3A,
        half: f32,
        radius: f32,
    },
    Box(Vec3A),
}

/// A shape with its sizes.
#[derive(Clone, Copy)]
pub(super) struct Hull {
    form: Form,
    /// The radii of the largest ball in it and of the smallest around it, in meters.
    pub inner: f32,
    pub outer: f32,
    /// The moments of inertia about the body's axes, for a mass of 1.
    pub inertia: Vec3A,
}

impl Hull {
    /// No part of it is thinner than twice `least` meters.
    pub fn new(shape: BodyShape, radius: f32, least: f32) -> Self {
        let radius = radius.max(least);
        let square = radius * radius;
        let about = |axis: Vec3A, along: f32, across: f32| axis * along + (1.0 - axis) * across;
        let (form, inner, outer, inertia) = match shape {
            BodyShape::Capsule { length, axis } if length > 2.0 * radius => {
                let half = length / 2.0 - radius;
                let caps = 2.0 * radius / (2.0 * radius + 3.0 * half);
                let shaft = 1.0 - caps;
                let along = (0.5 * shaft + 0.4 * caps) * square;
                let across = shaft * (square / 4.0 + half * half / 3.0)
                    + caps * (0.4 * square + half * (half + 0.75 * radius));
                let axis = axis.unit();
                (Form::Capsule(axis * half), radius, length / 2.0, about(axis, along, across))
            }
            BodyShape::Ball | BodyShape::Capsule { .. } => {
                (Form::Ball, radius, radius, Vec3A::splat(0.4 * square))
            }
            BodyShape::Cylinder { length, axis } => {
                let half = (length / 2.0).max(least);
                let axis = axis.unit();
                let inertia = about(axis, square / 2.0, square / 4.0 + half * half / 3.0);
                let outer = (square + half * half).sqrt();
                (Form::Cylinder { axis, half, radius }, half.min(radius), outer, inertia)
            }
            BodyShape::Box { size } => {
                let half = (Vec3A::from(size) / 2.0).max(Vec3A::splat(least));
                (Form::Box(half), half.min_element(), half.length(), box_inertia(half))
            }
        };
        Self { form, inner, outer, inertia }
    }

    /// The same, but a capsule has the inertia of the box around it.
    pub fn with_boxed_capsule(self) -> Self {
        let Form::Capsule(tip) = self.form else { return self };
        Self { inertia: box_inertia(tip + self.inner), ..self }
    }

    pub fn is_ball(&self) -> bool {
        matches!(self.form, Form::Ball)
    }

    /// How far it reaches from its center toward a plane with this normal, in meters.
    #[inline]
    pub fn extent(&self, rotation: Quat, normal: Vec3A) -> f32 {
        let local = || portable::rotate(rotation.conjugate(), normal);
        match self.form {
            Form::Ball => self.inner,
            Form::Capsule(tip) => self.inner + local().dot(tip).abs(),
            Form::Cylinder { axis, half, radius } => {
                let cos = local().dot(axis);
                half * cos.abs() + radius * (1.0 - cos * cos).max(0.0).sqrt()
            }
            Form::Box(half) => local().abs().dot(half),
        }
    }

    /// From its center to the points that may touch such a plane, the nearest of all among them.
    /// Each keeps its place in the list while the body rocks.
    #[inline]
    pub fn lowest_points(&self, rotation: Quat, normal: Vec3A) -> ArrayVec<Vec3A, MAX_POINTS> {
        let mut points = ArrayVec::new();
        let under = normal * -self.inner;
        match self.form {
            Form::Ball => points.push(under),
            Form::Capsule(tip) => {
                let tip = portable::rotate(rotation, tip);
                points.extend([under + tip, under - tip]);
            }
            Form::Cylinder { axis, half, radius } => {
                let up = portable::rotate(rotation, axis);
                let down = (-normal).reject_from_normalized(up).try_normalize();
                let rim = down.unwrap_or_else(|| up.any_orthonormal_vector()) * radius;
                let cap = up * half;
                // Two more points on the lower cap make a tripod, on which it can stand.
                let back = cap * -up.dot(normal).signum() - rim / 2.0;
                let side = portable::cross(up, rim) * 0.75f32.sqrt();
                points.extend([rim + cap, rim - cap, back + side, back - side]);
            }
            Form::Box(half) => {
                let local = portable::rotate(rotation.conjugate(), normal);
                let face = local.abs().max_position();
                let [down, a, b] = [0, 1, 2]
                    .map(|turn| portable::rotate(rotation, Vec3A::AXES[(face + turn) % 3] * half));
                let middle = down * -local[face].signum();
                points.extend([a + b, -a - b, a - b, b - a].map(|corner| middle + corner));
            }
        }
        points
    }
}

fn box_inertia(half: Vec3A) -> Vec3A {
    (half.length_squared() - half * half) / 3.0
}
