//! Projectiles and vehicles.

use bevy_asset::Handle;
use bevy_ecs::prelude::*;
use bevy_transform::components::Transform;
use sidestep::Motion;
use sidestep::glam::Vec3;
use sidestep::predict::{self, ThreatKind};

use super::{Defined, Records, Source, Table};
use crate::ThreatKindAsset;

#[derive(Clone, Debug, PartialEq)]
enum Definition<T> {
    Kind(Handle<ThreatKindAsset>),
    Own(T),
}

impl<T: Clone> Definition<T> {
    fn handle(&self) -> Option<&Handle<ThreatKindAsset>> {
        match self {
            Self::Kind(handle) => Some(handle),
            Self::Own(_) => None,
        }
    }

    /// `None` while its kind is loading.
    fn resolve(&self, of_kind: Option<sidestep::Result<T>>) -> Option<sidestep::Result<T>> {
        match self {
            Self::Kind(_) => of_kind,
            Self::Own(own) => Some(Ok(own.clone())),
        }
    }
}

/// A grenade or rocket that the game moves. Despawn it when it goes off.
///
/// For full control, convert a [`sidestep::predict::Projectile`] into this; the `Transform`
/// replaces its position. Changing the component lights the fuse anew, unless the entity has a
/// [`FuseLeft`](crate::FuseLeft).
#[derive(Component, Clone, Debug, PartialEq)]
#[require(Transform)]
pub struct Projectile {
    definition: Definition<predict::Projectile>,
    /// The team that threw it. Profiles say how they take their own team's threats.
    pub team: Option<u32>,
    /// The agent that causes it. It is of that agent's team, and that agent avoids only its blast.
    pub owner: Option<Entity>,
}

impl Projectile {
    /// A projectile of a kind that a designer wrote.
    pub fn new(kind: Handle<ThreatKindAsset>) -> Self {
        Self { definition: Definition::Kind(kind), team: None, owner: None }
    }

    /// A timed grenade of 100 damage with the default physics. Units are seconds and meters.
    pub fn grenade(fuse_seconds: f32, blast_radius: f32) -> Self {
        predict::Projectile::grenade(Vec3::ZERO, Vec3::ZERO, fuse_seconds, blast_radius).into()
    }

    /// The same projectile, thrown by a team.
    #[must_use]
    pub fn with_team(self, team: u32) -> Self {
        Self { team: Some(team), ..self }
    }

    /// The same, caused by an agent.
    #[must_use]
    pub fn with_owner(self, owner: Entity) -> Self {
        Self { owner: Some(owner), ..self }
    }
}

impl From<predict::Projectile> for Projectile {
    fn from(projectile: predict::Projectile) -> Self {
        Self { definition: Definition::Own(projectile), team: None, owner: None }
    }
}

impl Source for Projectile {
    fn records(all: &mut Records) -> &mut Table<Self> {
        &mut all.projectiles
    }

    fn cause(&self) -> (Option<u32>, Option<Entity>) {
        (self.team, self.owner)
    }

    fn kind(&self) -> Option<&Handle<ThreatKindAsset>> {
        self.definition.handle()
    }

    fn define(&self, kind: Option<&ThreatKind>, motion: &mut Motion, late: f32) -> Defined {
        let of_kind = kind.map(|kind| kind.projectile(Vec3::ZERO, Vec3::ZERO));
        Some(self.definition.resolve(of_kind)?.map(|mut projectile| {
            projectile.position = motion.position;
            projectile.velocity = motion.velocity.unwrap_or(projectile.velocity);
            projectile.rotation = motion.rotation.unwrap_or_default();
            motion.fuse = motion.fuse.or(projectile.fuse.seconds().map(|fuse| fuse - late));
            projectile.into()
        }))
    }
}

/// A vehicle that the game drives. Its nose is the `Transform`'s forward, −Z, whatever its
/// definition says, and its origin is the middle of its footprint unless it has a
/// [`FootOffset`](crate::FootOffset).
///
/// For full control, as over a known path, convert a [`sidestep::predict::Vehicle`] into this; the
/// `Transform` replaces its position and rotation.
#[derive(Component, Clone, Debug, PartialEq)]
#[require(Transform)]
pub struct Vehicle {
    definition: Definition<predict::Vehicle>,
    /// The team that drives it.
    pub team: Option<u32>,
    /// The agent that drives it, and does not avoid it. It is of that agent's team.
    pub owner: Option<Entity>,
}

impl Vehicle {
    /// A vehicle of a kind that a designer wrote.
    pub fn new(kind: Handle<ThreatKindAsset>) -> Self {
        Self { definition: Definition::Kind(kind), team: None, owner: None }
    }

    /// A box that deals 100 damage, of this width, height and length in meters, whatever the scale.
    pub fn cuboid(size: Vec3) -> Self {
        predict::Vehicle::new(Vec3::ZERO, 0.0, 0.0, size).into()
    }

    /// The same vehicle, driven by a team.
    #[must_use]
    pub fn with_team(self, team: u32) -> Self {
        Self { team: Some(team), ..self }
    }

    /// The same, caused by an agent.
    #[must_use]
    pub fn with_owner(self, owner: Entity) -> Self {
        Self { owner: Some(owner), ..self }
    }
}

impl From<predict::Vehicle> for Vehicle {
    fn from(vehicle: predict::Vehicle) -> Self {
        Self { definition: Definition::Own(vehicle), team: None, owner: None }
    }
}

impl Source for Vehicle {
    fn records(all: &mut Records) -> &mut Table<Self> {
        &mut all.vehicles
    }

    fn cause(&self) -> (Option<u32>, Option<Entity>) {
        (self.team, self.owner)
    }

    fn kind(&self) -> Option<&Handle<ThreatKindAsset>> {
        self.definition.handle()
    }

    fn define(&self, kind: Option<&ThreatKind>, motion: &mut Motion, _: f32) -> Defined {
        let of_kind = kind.map(|kind| kind.vehicle(Vec3::ZERO, 0.0, 0.0));
        Some(self.definition.resolve(of_kind)?.map(|mut vehicle| {
            vehicle.position = motion.position;
            vehicle.forward = Vec3::Z;
            vehicle.rotation = motion.rotation.unwrap_or_default();
            vehicle.velocity = motion.velocity.unwrap_or(vehicle.velocity);
            vehicle.into()
        }))
    }
}
