//! Threats as a designer defines them, in RON.

use std::path::Path;

use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::projectile::PhysicsFile;
use super::{
    Blast, FILE_VERSION, Fuse, Handling, Projectile, Vehicle, VehicleBox, check_version, file_text,
};
use crate::util::text;
use crate::{Error, Result};

const SHIPPED: [(&str, &str); 7] = [
    ("frag", include_str!("../../behaviors/threats/frag.ron")),
    ("canister", include_str!("../../behaviors/threats/canister.ron")),
    ("truck", include_str!("../../behaviors/threats/truck.ron")),
    ("rocket", include_str!("../../behaviors/threats/rocket.ron")),
    ("arrow", include_str!("../../behaviors/threats/arrow.ron")),
    ("fireball", include_str!("../../behaviors/threats/fireball.ron")),
    ("boulder", include_str!("../../behaviors/threats/boulder.ron")),
];

/// A kind of projectile or of vehicle: all about it but where it is and how it moves now.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ThreatKind {
    version: u32,
    #[serde(default)]
    tags: Vec<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    projectile: Option<ProjectileKind>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    vehicle: Option<VehicleKind>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct ProjectileKind {
    fuse: Fuse,
    #[serde(default)]
    blast: Option<Blast>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    touch_damage: Option<f32>,
    #[serde(default)]
    lifetime: Option<f32>,
    #[serde(default, skip_serializing_if = "PhysicsFile::is_empty")]
    physics: PhysicsFile,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct VehicleKind {
    damage: f32,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    size: Option<Vec3>,
    #[serde(default)]
    boxes: Vec<VehicleBox>,
    #[serde(default)]
    forward: Option<Vec3>,
    #[serde(default)]
    handling: Handling,
}

impl ThreatKind {
    /// The names of the kinds that are built into the library.
    pub fn shipped_names() -> impl Iterator<Item = &'static str> {
        SHIPPED.into_iter().map(|(name, _)| name)
    }

    /// The commented text of a shipped kind, for a designer to start from.
    pub fn shipped_text(name: &str) -> Option<&'static str> {
        SHIPPED
            .into_iter()
            .find(|(shipped, _)| shipped.eq_ignore_ascii_case(name))
            .map(|(_, text)| text)
    }

    /// A kind that is built into the library: see [`Self::shipped_names`].
    pub fn shipped(name: &str) -> Result<Self> {
        Self::parse(Self::shipped_text(name).ok_or_else(|| {
            let names = Self::shipped_names().collect::<Vec<_>>().join(", ");
            Error::invalid(name, format!("is not a shipped threat kind; those are {names}"))
        })?)
    }

    /// Reads and checks a RON file.
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        Self::parse(&text::read(path)?).map_err(|error| error.in_file(path))
    }

    /// Reads and checks RON text.
    pub fn parse(text: &str) -> Result<Self> {
        check_version(text)?;
        let kind: Self = text::parse_ron(text)?;
        let (group, checked) = match (&kind.projectile, &kind.vehicle) {
            (Some(_), None) => ("projectile.", kind.projectile(Vec3::ZERO, Vec3::ZERO).map(drop)),
            (None, Some(_)) => ("vehicle.", kind.vehicle(Vec3::ZERO, 0.0, 0.0).map(drop)),
            _ => return Err(Error::read("a threat kind needs one of `projectile` and `vehicle`")),
        };
        checked.map_err(|error| text::locate(text, group, error))?;
        Ok(kind)
    }

    /// The text of a file that [`Self::load`] reads back.
    pub fn to_ron(&self) -> String {
        file_text("ThreatKind", self)
    }

    /// The words by which a profile may weigh threats of this kind.
    pub fn tags(&self) -> &[String] {
        &self.tags
    }

    /// Whether it is a kind of vehicle, rather than of projectile.
    pub fn is_vehicle(&self) -> bool {
        self.vehicle.is_some()
    }

    /// A projectile of this kind, just launched. Units are meters and m/s.
    pub fn projectile(&self, from: Vec3, velocity: Vec3) -> Result<Projectile> {
        let ProjectileKind { fuse, blast, touch_damage, lifetime, physics } =
            (self.projectile.clone())
                .ok_or_else(|| Error::invalid("kind", "is a vehicle, not a projectile"))?;
        if blast.is_none() && touch_damage.is_none() {
            return Err(Error::invalid("blast", "is missing: state it, or a `touch_damage`"));
        }
        let (blast, touch_damage) = (blast.unwrap_or(Blast::NONE), touch_damage.unwrap_or(0.0));
        let usual = Projectile::grenade(from, velocity, 0.0, blast.radius);
        let tags = self.tags.clone();
        let physics = physics.resolve(self.version);
        let lifetime = lifetime.unwrap_or(usual.lifetime);
        let projectile = Projectile { fuse, blast, tags, physics, lifetime, touch_damage, ..usual };
        projectile.check().map(|()| projectile)
    }

    /// A vehicle of this kind; the arguments are those of [`Vehicle::new`].
    pub fn vehicle(&self, position: Vec3, heading: f32, speed: f32) -> Result<Vehicle> {
        let VehicleKind { damage, size, mut boxes, forward, handling } = (self.vehicle.clone())
            .ok_or_else(|| Error::invalid("kind", "is a projectile, not a vehicle"))?;
        boxes.extend(size.map(VehicleBox::standing));
        if boxes.is_empty() {
            return Err(Error::invalid("vehicle", "needs a `size` or some `boxes`"));
        }
        let mut vehicle = Vehicle {
            forward: forward.unwrap_or(Vec3::Z),
            damage,
            tags: self.tags.clone(),
            boxes,
            handling,
            ..Vehicle::new(position, heading, speed, Vec3::ONE)
        };
        vehicle.check()?;
        vehicle.face(heading);
        Ok(vehicle)
    }
}

impl From<&Projectile> for ThreatKind {
    fn from(projectile: &Projectile) -> Self {
        let Projectile { fuse, blast, lifetime, ref physics, ref tags, .. } = *projectile;
        let touch_damage = Some(projectile.touch_damage).filter(|&it| it != 0.0);
        let blast = Some(blast).filter(|&it| it != Blast::NONE || touch_damage.is_none());
        let (lifetime, physics) = (Some(lifetime), physics.into());
        let kind = ProjectileKind { fuse, blast, touch_damage, lifetime, physics };
        Self { version: FILE_VERSION, tags: tags.clone(), projectile: Some(kind), vehicle: None }
    }
}

impl From<&Vehicle> for ThreatKind {
    fn from(vehicle: &Vehicle) -> Self {
        let Vehicle { damage, forward, handling, ref boxes, ref tags, .. } = *vehicle;
        let boxes = boxes.clone();
        let kind = VehicleKind { damage, size: None, boxes, forward: Some(forward), handling };
        Self { version: FILE_VERSION, tags: tags.clone(), projectile: None, vehicle: Some(kind) }
    }
}
