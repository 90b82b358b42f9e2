//! Threats that lie where their entities are: areas, lines of fire and props.

use bevy_ecs::prelude::*;
use bevy_transform::components::Transform;
use sidestep::Motion;
use sidestep::danger::{Area, LineOfFire};
use sidestep::glam::{Vec3, Vec3Swizzles};
use sidestep::internal::portable;
use sidestep::predict::ThreatKind;

use super::{Defined, Records, Source, Table};

/// The heading and the pitch of an entity's forward.
fn aim(motion: &Motion) -> (f32, f32) {
    let ahead = portable::rotate(motion.rotation.unwrap_or_default(), Vec3::Z);
    (portable::atan2(ahead.x, ahead.z), portable::atan2(ahead.y, ahead.xz().length()))
}

/// Fire, gas or a telegraphed attack. It points along the `Transform`'s forward, and is forecast to
/// move and turn as the entity has. Changing the component starts its times anew.
#[derive(Component, Clone, Debug, PartialEq)]
#[require(Transform)]
#[non_exhaustive]
pub struct DangerArea {
    /// Its shape, times and damage. The `Transform` replaces its position and heading.
    pub area: Area,
    /// How fast its edge moves outward once it hurts, in m/s.
    pub growth: f32,
    /// The team that caused it.
    pub team: Option<u32>,
    /// The agent that causes it, and does not avoid it. It is of that agent's team.
    pub owner: Option<Entity>,
}

impl DangerArea {
    /// An area of no team.
    pub fn new(area: Area) -> Self {
        Self { area, growth: 0.0, team: None, owner: None }
    }

    /// The same area, with an edge that moves outward at `growth` m/s.
    #[must_use]
    pub fn growing(self, growth: f32) -> Self {
        Self { growth, ..self }
    }

    /// The same area, caused by a team.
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

impl Source for DangerArea {
    fn records(all: &mut Records) -> &mut Table<Self> {
        &mut all.areas
    }

    fn cause(&self) -> (Option<u32>, Option<Entity>) {
        (self.team, self.owner)
    }

    fn define(&self, _: Option<&ThreatKind>, motion: &mut Motion, _: f32) -> Defined {
        let mut area = self.area.clone().facing(aim(motion).0);
        area.position = motion.position;
        Some(Ok(if self.growth == 0.0 { area.into() } else { area.growing(self.growth).into() }))
    }
}

/// A gun or a pair of eyes, at the entity's origin and along its forward. Its turning is forecast.
#[derive(Component, Clone, Debug, PartialEq)]
#[require(Transform)]
#[non_exhaustive]
pub struct Muzzle {
    /// Its cone, range, damage and bursts. The `Transform` replaces its muzzle and aim, and is taken
    /// to begin in the middle of its sweep.
    pub line: LineOfFire,
    /// The team that fires it.
    pub team: Option<u32>,
    /// The agent that fires it, and does not avoid it.
    pub owner: Option<Entity>,
}

impl Muzzle {
    /// A line of no team.
    pub fn new(line: LineOfFire) -> Self {
        Self { line, team: None, owner: None }
    }

    /// The same line, fired by a team.
    #[must_use]
    pub fn with_team(self, team: u32) -> Self {
        Self { team: Some(team), ..self }
    }

    /// The same line, fired by an agent.
    #[must_use]
    pub fn with_owner(self, owner: Entity) -> Self {
        Self { owner: Some(owner), ..self }
    }
}

impl Source for Muzzle {
    fn records(all: &mut Records) -> &mut Table<Self> {
        &mut all.muzzles
    }

    fn cause(&self) -> (Option<u32>, Option<Entity>) {
        (self.team, self.owner)
    }

    fn define(&self, _: Option<&ThreatKind>, motion: &mut Motion, _: f32) -> Defined {
        let mut line = self.line.clone();
        line.muzzle = motion.position;
        (line.heading, line.pitch) = aim(motion);
        line.sweep = line.sweep.map(|(_, arc)| (line.heading, arc));
        Some(Ok(line.into()))
    }
}

/// A crate or a barrel that is pushed about. Agents walk round it and shelter behind it, and nothing
/// is baked. Its origin is the middle of its bottom, unless it has a [`FootOffset`](crate::FootOffset).
#[derive(Component, Clone, Copy, Debug, PartialEq)]
#[require(Transform)]
#[non_exhaustive]
pub struct Prop {
    /// Its width, height and length in meters, whatever the scale.
    pub size: Vec3,
}

impl Prop {
    /// A box of this size.
    pub fn cuboid(size: Vec3) -> Self {
        Self { size }
    }
}

impl Source for Prop {
    fn records(all: &mut Records) -> &mut Table<Self> {
        &mut all.props
    }

    fn define(&self, _: Option<&ThreatKind>, motion: &mut Motion, _: f32) -> Defined {
        Some(Ok(sidestep::Prop::new(motion.position, aim(motion).0, self.size).into()))
    }
}
