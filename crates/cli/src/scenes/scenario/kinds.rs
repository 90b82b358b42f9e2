//! Grenades and vehicles as they are written, and the threat kinds that fill in the rest.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use serde::Deserialize;
use sidestep::glam::Vec3;
use sidestep::internal::text;
use sidestep::predict::{self, Physics, Projectile, ThreatKind};

use super::entries::usual_size;
use super::faults::Faults;
use super::{Grenade, Vehicle};
use crate::scenes::physics::{BallPhysics, Reported};

/// A [`Grenade`], whose kind may stand in for its fuse and blast radius.
#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename = "Grenade")]
pub(super) struct WrittenGrenade {
    name: String,
    kind: Option<String>,
    at: Vec3,
    fuse: Option<f32>,
    blast_radius: Option<f32>,
    #[serde(default)]
    start: f32,
    #[serde(default)]
    velocity: Vec3,
    #[serde(default)]
    spin: Vec3,
    team: Option<u32>,
}

/// A [`Vehicle`], whose kind may stand in for its size.
#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename = "Vehicle")]
pub(super) struct WrittenVehicle {
    name: String,
    kind: Option<String>,
    at: Vec3,
    #[serde(default)]
    heading_deg: f32,
    speed: f32,
    #[serde(default)]
    turn_deg_per_s: f32,
    #[serde(default)]
    start: f32,
    size: Option<Vec3>,
    team: Option<u32>,
    #[serde(default)]
    reported: Reported,
    #[serde(default)]
    solid: bool,
}

/// A sample of the kind of each grenade and vehicle that names one, by its index in the script.
#[derive(Debug, Default)]
pub struct Kinds {
    /// Of grenades.
    pub grenades: BTreeMap<usize, Projectile>,
    /// Of vehicles.
    pub vehicles: BTreeMap<usize, predict::Vehicle>,
    /// The files that they were read from.
    pub files: Vec<PathBuf>,
}

impl Kinds {
    /// Whether nothing names a kind.
    pub fn is_empty(&self) -> bool {
        self.grenades.is_empty() && self.vehicles.is_empty()
    }
}

/// Reads the kinds, with paths relative to `folder`, and completes each thing from its own.
pub(super) fn resolve(
    grenades: Vec<WrittenGrenade>,
    vehicles: Vec<WrittenVehicle>,
    folder: &Path,
    faults: &mut Faults,
) -> (Vec<Grenade>, Vec<Vehicle>, Kinds) {
    let mut resolver = KindResolver { folder, read: BTreeMap::new(), kinds: Kinds::default() };
    let grenades =
        (0..).zip(grenades).map(|(index, it)| resolver.grenade(index, it, faults)).collect();
    let vehicles =
        (0..).zip(vehicles).map(|(index, it)| resolver.vehicle(index, it, faults)).collect();
    (grenades, vehicles, resolver.kinds)
}

struct KindResolver<'a> {
    folder: &'a Path,
    read: BTreeMap<String, ThreatKind>,
    kinds: Kinds,
}

impl KindResolver<'_> {
    fn grenade(&mut self, index: usize, it: WrittenGrenade, faults: &mut Faults) -> Grenade {
        let WrittenGrenade { name, kind, at, fuse, blast_radius, start, velocity, spin, team } = it;
        let mut complete = || {
            let Some(kind) = &kind else {
                let missing = |field| format!("it needs `{field}` or a `kind`");
                return Ok((
                    fuse.context(missing("fuse"))?,
                    blast_radius.context(missing("blast_radius"))?,
                ));
            };
            let mut sample = self.find(kind)?.projectile(Vec3::ZERO, Vec3::ZERO)?;
            // A kind that leaves its physics to the game gets the simulator's.
            if sample.physics == Physics::default() {
                sample.physics = BallPhysics::default().into();
            }
            let seconds = sample.fuse.seconds().unwrap_or(sample.lifetime);
            let numbers = (fuse.unwrap_or(seconds), blast_radius.unwrap_or(sample.blast.radius));
            self.kinds.grenades.insert(index, sample);
            anyhow::Ok(numbers)
        };
        // After a fault, harmless numbers let the other checks go on.
        let numbers = faults.keep(complete().with_context(|| format!("grenade {name:?}")));
        let (fuse, blast_radius) = numbers.unwrap_or((1.0, 1.0));
        Grenade { thrower: None, name, at, fuse, blast_radius, start, velocity, spin, team }
    }

    fn vehicle(&mut self, index: usize, it: WrittenVehicle, faults: &mut Faults) -> Vehicle {
        let WrittenVehicle {
            name,
            kind,
            at,
            heading_deg,
            speed,
            turn_deg_per_s,
            start,
            size,
            team,
            reported,
            solid,
        } = it;
        let sample = kind.and_then(|kind| {
            let sample = self.find(&kind).and_then(|it| Ok(it.vehicle(Vec3::ZERO, 0.0, 0.0)?));
            faults.keep(sample.with_context(|| format!("vehicle {name:?}")))
        });
        let size = size.or(sample.as_ref().map(outer_size)).unwrap_or_else(usual_size);
        self.kinds.vehicles.extend(sample.map(|it| (index, it)));
        Vehicle { name, at, heading_deg, speed, turn_deg_per_s, start, size, team, reported, solid }
    }

    fn find(&mut self, name: &str) -> Result<&ThreatKind> {
        if !self.read.contains_key(name) {
            let kind = self.open(name)?;
            self.read.insert(name.to_owned(), kind);
        }
        Ok(&self.read[name])
    }

    fn open(&mut self, name: &str) -> Result<ThreatKind> {
        if ThreatKind::shipped_names().any(|shipped| shipped == name) {
            return Ok(ThreatKind::shipped(name)?);
        }
        let path = self.folder.join(name.replace('\\', "/"));
        let spellings = [path.clone(), path.with_added_extension("ron")];
        if let Some(file) = spellings.into_iter().find(|it| it.is_file()) {
            self.kinds.files.push(file.clone());
            return Ok(ThreatKind::load(file)?);
        }
        if let Ok(in_another_case) = ThreatKind::shipped(name) {
            return Ok(in_another_case);
        }
        match text::nearest(name, ThreatKind::shipped_names())
            .filter(|_| !name.contains(['/', '\\', '.']))
        {
            Some(near) => bail!("there is no `kind` {name:?}; did you mean {near:?}?"),
            None => bail!(
                "there is no `kind` {name:?}: the shipped ones are {}, and {} is not a file",
                ThreatKind::shipped_names().collect::<Vec<_>>().join(", "),
                path.display()
            ),
        }
    }
}

/// The least box that stands on the middle of the footprint and holds every part.
fn outer_size(vehicle: &predict::Vehicle) -> Vec3 {
    let corners = vehicle.boxes.iter().map(|part| part.center.abs() + part.half_size);
    corners.fold(Vec3::ZERO, Vec3::max) * Vec3::new(2.0, 1.0, 2.0)
}
