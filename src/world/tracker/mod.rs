//! Follows one threat: compares each observation with its forecast, and stamps it again only when
//! they disagree.

mod projectile;
mod vehicle;

use std::sync::Arc;

use glam::Vec3;

use super::Motion;
use super::threat::{Source, Threat};
use crate::ThreatId;
use crate::behavior::{Behavior, Menace};
use crate::danger::{DangerMap, Form, Hazard};
use crate::flat::Bounds;
use crate::nav::Terrain;
pub(super) use projectile::Flight;
pub(super) use vehicle::Drive;

pub(super) enum Followed {
    Projectile(Box<Flight>),
    Vehicle(Box<Drive>),
    Fixed(Hazard),
}

/// What a tracker needs of the world in an update.
pub(super) struct Tick<'a> {
    pub terrain: &'a Terrain,
    pub now: f64,
    pub horizon: f32,
}

pub(super) struct Tracker {
    pub followed: Followed,
    pub pending: Option<Motion>,
    /// When the game removed it. It is kept a while so that it can be explained.
    pub removed_at: Option<f64>,
    /// When it was last observed or dangerous.
    pub active_at: f64,
    team: Option<u32>,
    tags: Arc<[String]>,
    born: Option<f64>,
    stamped_at: Option<f64>,
    top_speed: f32,
    stale: bool,
}

impl Tracker {
    pub fn new(Threat { source, team, tags }: Threat) -> Self {
        Self {
            followed: match source {
                Source::Projectile(projectile) => {
                    Followed::Projectile(Box::new(Flight::new(projectile)))
                }
                Source::Vehicle(vehicle) => Followed::Vehicle(Box::new(Drive::new(vehicle))),
                Source::Fixed(hazard) => Followed::Fixed(hazard),
            },
            pending: None,
            removed_at: None,
            active_at: f64::INFINITY,
            team,
            tags: tags.into(),
            born: None,
            stamped_at: None,
            top_speed: 0.0,
            stale: true,
        }
    }

    /// Takes a new definition, and stays the threat that agents already know.
    pub fn replace(&mut self, threat: Threat) {
        *self = Self { born: self.born, ..Self::new(threat) };
    }

    /// Has it forecast and stamped again in the next update.
    pub fn invalidate(&mut self) {
        self.stale = true;
    }

    /// Whether it flies over some ground on the way to where it does harm.
    pub fn passes_over(&self, ground: Bounds) -> bool {
        matches!(&self.followed, Followed::Projectile(flight) if flight.ground().overlaps(ground))
    }

    /// Brings the map up to date, and returns whether it stamped.
    pub fn update(&mut self, id: ThreatId, tick: &Tick, map: &mut DangerMap) -> bool {
        let (seen, stale) = (self.pending.take(), std::mem::take(&mut self.stale));
        if seen.is_some() || self.born.is_none() {
            self.active_at = tick.now;
        }
        self.born.get_or_insert(tick.now);
        let mut start = tick.now;
        match &mut self.followed {
            Followed::Projectile(flight) => {
                if !flight.update(tick, seen, stale) {
                    return false;
                }
                map.stamp(tick.terrain, start, id, |hazard| *hazard = flight.hazard());
            }
            Followed::Vehicle(drive) => {
                if !drive.update(tick, seen, stale) {
                    return false;
                }
                map.stamp(tick.terrain, start, id, |hazard| drive.write(hazard));
            }
            Followed::Fixed(fixed) => {
                let moved = seen
                    .zip(fixed.ground_position())
                    .map_or(Vec3::ZERO, |(seen, old)| seen.position - old);
                if !stale && moved == Vec3::ZERO {
                    return false;
                }
                fixed.shift(moved);
                start = map
                    .hazard(id)
                    .filter(|_| self.stamped_at.is_some())
                    .map_or(start, |(_, start)| start);
                map.stamp(tick.terrain, start, id, |hazard| hazard.clone_from(fixed));
            }
        }
        self.stamped_at = Some(tick.now);
        if let Some((Hazard(Form::Sweep(sweep)), _)) = map.hazard(id) {
            self.top_speed = sweep.top_speed();
        }
        true
    }

    /// What agents can know of it, while it has windows that are not over.
    pub fn menace(&self, id: ThreatId, map: &DangerMap, now: f64) -> Option<Menace> {
        let (hazard, start) = map.hazard(id)?;
        let (age, bounds) = ((now - start) as f32, map.bounds(id));
        if age > hazard.end() || bounds.is_empty() {
            return None;
        }
        let position = match &self.followed {
            Followed::Projectile(flight) => flight.position(now),
            _ => hazard.source(age)?,
        };
        Some(Menace {
            id,
            behavior: if matches!(hazard.0, Form::Sweep(_)) {
                Behavior::FleeVehicle
            } else {
                Behavior::Dodge
            },
            position,
            bounds,
            born: self.born?,
            changed: self.stamped_at?,
            top_speed: self.top_speed,
            has_fuse: matches!(hazard.0, Form::Blast(_)),
            team: self.team,
            tags: Arc::clone(&self.tags),
        })
    }

    /// Whether it can never hurt again, unless the game says otherwise.
    pub fn is_spent(&self, id: ThreatId, map: &DangerMap, now: f64) -> bool {
        let over = map.hazard(id).is_none_or(|(hazard, start)| (now - start) as f32 > hazard.end());
        over && !matches!(self.followed, Followed::Vehicle(_))
    }

    pub fn shift(&mut self, by: Vec3) {
        self.pending.iter_mut().for_each(|motion| motion.position += by);
        match &mut self.followed {
            Followed::Projectile(flight) => flight.shift(by),
            Followed::Vehicle(drive) => drive.shift(by),
            Followed::Fixed(hazard) => hazard.shift(by),
        }
    }
}
