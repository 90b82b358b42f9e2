//! Reads how an entity moves, in the library's terms.

use bevy_ecs::prelude::*;
use bevy_ecs::system::SystemParam;
use bevy_transform::components::Transform;
use sidestep::glam::{Affine3A, Vec3};
use sidestep::{Coordinates, Motion};

/// An entity's velocity, which the game copies from its physics on each step. Without it, velocity
/// is estimated from the `Transform`, which takes a few steps.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct KnownVelocity {
    /// Of the entity's origin, in world space, in m/s.
    pub linear: Vec3,
    /// In world space, in rad/s. `None` has it estimated.
    pub angular: Option<Vec3>,
}

impl KnownVelocity {
    /// A velocity in m/s.
    pub fn new(linear: Vec3) -> Self {
        Self { linear, angular: None }
    }

    /// With an angular velocity in rad/s.
    #[must_use]
    pub fn with_angular(self, angular: Vec3) -> Self {
        Self { angular: Some(angular), ..self }
    }
}

/// Where an entity meets the ground, in its own space, if that is not at its origin. A capsule
/// 1.8 m tall with its origin in the middle has `FootOffset(Vec3::NEG_Y * 0.9)`.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq)]
pub struct FootOffset(pub Vec3);

/// The seconds left on a [`Projectile`](crate::Projectile)'s fuse, which the game counts down.
/// Without it, the fuse burns from when the projectile is spawned.
#[derive(Component, Clone, Copy, Debug, PartialEq)]
pub struct FuseLeft(pub f32);

type Extras =
    (Option<&'static KnownVelocity>, Option<&'static FootOffset>, Option<&'static FuseLeft>);

#[derive(SystemParam)]
pub(crate) struct Bodies<'w, 's> {
    transforms: Query<'w, 's, (&'static Transform, Option<&'static ChildOf>)>,
    extras: Query<'w, 's, Extras>,
}

impl Bodies<'_, '_> {
    /// Where an entity is in the world. `GlobalTransform` would be a frame old in a fixed step.
    pub fn place(&self, entity: Entity) -> Affine3A {
        let (parent, own) = self.frames(entity);
        parent.map_or(own.compute_affine(), |parent| parent * own.compute_affine())
    }

    /// Where its parent is, if it has one, and its own `Transform`.
    fn frames(&self, entity: Entity) -> (Option<Affine3A>, Transform) {
        let own = self.transforms.get(entity).ok();
        let line =
            std::iter::successors(own, |(_, child)| self.transforms.get((*child)?.parent()).ok());
        // A `Transform` cannot hold the shear of a child that is turned in a stretched parent.
        let parents = line.skip(1).map(|(transform, _)| transform.compute_affine());
        (parents.reduce(|below, above| above * below), own.map(|it| *it.0).unwrap_or_default())
    }

    pub fn motion(&self, entity: Entity) -> Motion {
        let (parent, own) = self.frames(entity);
        let (velocity, foot, fuse) = self.extras.get(entity).unwrap_or_default();
        let mut origin = own.translation;
        let mut arm = foot.map_or(Vec3::ZERO, |foot| own.rotation * (own.scale * foot.0));
        let mut rotation = own.rotation;
        if let Some(parent) = parent {
            (origin, arm) = (parent.transform_point3(origin), parent.transform_vector3(arm));
            let [forward, up] =
                [Vec3::NEG_Z, Vec3::Y].map(|it| parent.transform_vector3(rotation * it));
            rotation = Transform::default().looking_to(forward, up).rotation;
        }
        let mut motion =
            Motion::at(origin + arm).with_rotation(Coordinates::BEVY.rotation_in(rotation));
        motion.spin = velocity.and_then(|velocity| velocity.angular);
        motion.velocity = velocity.map(|it| it.linear + motion.spin.unwrap_or_default().cross(arm));
        motion.fuse = fuse.map(|fuse| fuse.0);
        motion
    }
}
