//! What a world has learned of each kind of projectile and vehicle.
//!
//! Threats are of one kind if they have the same tags and were given the same physics, wind aside, or
//! the same handling.

use educe::Educe;
use glam::Vec3;
use serde::{Deserialize, Serialize};

use crate::level::Collision;
use crate::predict::{Calibration, Learner, Physics, Projectile, ThreatKind, Vehicle};
use crate::util::work::Meter;

/// Most kinds of projectile, and of vehicle. A further one replaces the one unused for longest.
const MAX_KINDS: usize = 64;

/// Names a kind for as long as the world knows it.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct KindId(u64);

#[derive(Educe, Serialize, Deserialize)]
#[educe(Clone)]
pub(crate) struct Kind<T, L> {
    id: KindId,
    /// The first of its kind, as the game gave it.
    pub told: T,
    pub learned: L,
}

/// What a [`World`](crate::World) has learned of one kind of threat.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Learned {
    /// The first threat of the kind, with the physics or the handling that forecasts now use.
    /// [`ThreatKind::to_ron`] makes a file of it.
    pub kind: ThreatKind,
    /// The throws that it was learned from; 0 for a vehicle.
    pub throws: u32,
}

#[derive(Educe, Default, Serialize, Deserialize)]
#[educe(Clone)]
pub(crate) struct Lessons {
    /// The one that was used last is at the end.
    pub projectiles: Vec<Kind<Projectile, Learner>>,
    pub vehicles: Vec<Kind<Vehicle, Calibration>>,
    last_id: u64,
    /// The kinds take turns to think.
    turn: usize,
}

/// Moves the kind that `is_it` to the end, or else adds the one that `make` gives.
fn find_or_add<T, L>(
    kinds: &mut Vec<Kind<T, L>>,
    last_id: &mut u64,
    is_it: impl Fn(&T) -> bool,
    make: impl FnOnce() -> (T, L),
) -> KindId {
    let kind = if let Some(place) = kinds.iter().rposition(|kind| is_it(&kind.told)) {
        kinds.remove(place)
    } else {
        kinds.drain(..(kinds.len() + 1).saturating_sub(MAX_KINDS));
        *last_id = last_id.wrapping_add(1);
        let (told, learned) = make();
        Kind { id: KindId(*last_id), told, learned }
    };
    let id = kind.id;
    kinds.push(kind);
    id
}

pub(super) fn learned_mut<T, L>(kinds: &mut [Kind<T, L>], id: Option<KindId>) -> Option<&mut L> {
    kinds.iter_mut().rfind(|kind| Some(kind.id) == id).map(|kind| &mut kind.learned)
}

fn is_of_kind(first: &Projectile, physics: &Physics, tags: &[String]) -> bool {
    first.tags == tags && first.physics == Physics { wind: first.physics.wind, ..physics.clone() }
}

impl Lessons {
    /// Gives a projectile that is yet to be thrown what has been learned of its kind.
    pub fn teach(&self, it: &mut Projectile) {
        let kind =
            self.projectiles.iter().rfind(|kind| is_of_kind(&kind.told, &it.physics, &it.tags));
        kind.inspect(|kind| kind.learned.teach(&mut it.physics));
    }

    /// The kind of a projectile. A new one starts with what `learner` gives.
    pub fn projectile_kind(
        &mut self,
        told: &Projectile,
        tags: &[String],
        learner: impl FnOnce() -> Learner,
    ) -> KindId {
        let is_it = |it: &Projectile| is_of_kind(it, &told.physics, tags);
        let make = || (Projectile { tags: tags.to_vec(), ..told.clone() }, learner());
        find_or_add(&mut self.projectiles, &mut self.last_id, is_it, make)
    }

    /// The kind of a vehicle. A new one starts with this factor on its spread.
    pub fn vehicle_kind(&mut self, told: &Vehicle, tags: &[String], scale: f32) -> KindId {
        let is_it = |it: &Vehicle| it.tags == tags && it.handling == told.handling;
        let make = || {
            let told = Vehicle { tags: tags.to_vec(), path: Vec::new(), ..told.clone() };
            (told, Calibration::new(scale))
        };
        find_or_add(&mut self.vehicles, &mut self.last_id, is_it, make)
    }

    /// Sets aside memory, for lessons that were read from a save.
    pub fn reserve(&mut self) {
        self.projectiles.iter_mut().for_each(|kind| kind.learned.reserve());
        self.vehicles.iter_mut().for_each(|kind| kind.learned.reserve());
    }

    pub fn is_valid(&self) -> bool {
        self.projectiles.iter().all(|it| it.told.check().is_ok() && it.learned.is_valid())
            && self.vehicles.iter().all(|it| it.told.check().is_ok())
    }

    pub fn learner(&self, kind: Option<KindId>) -> Option<&Learner> {
        self.projectiles.iter().rfind(|it| Some(it.id) == kind).map(|it| &it.learned)
    }

    pub fn spread_scale(&self, kind: Option<KindId>) -> Option<f32> {
        self.vehicles.iter().rfind(|it| Some(it.id) == kind).map(|it| it.learned.scale)
    }

    /// What is known of each kind, or only of one, in the order in which they were first seen.
    pub fn learned(&self, only: Option<KindId>) -> Vec<Learned> {
        let wanted = |id| only.is_none_or(|only| only == id);
        let projectiles = self.projectiles.iter().filter(|it| wanted(it.id)).map(|kind| {
            let mut projectile = kind.told.clone();
            kind.learned.teach(&mut projectile.physics);
            (kind.id, Learned { kind: (&projectile).into(), throws: kind.learned.throws() })
        });
        let vehicles = self.vehicles.iter().filter(|it| wanted(it.id)).map(|kind| {
            let mut vehicle = kind.told.clone();
            vehicle.handling.spread_scale = kind.learned.scale;
            (kind.id, Learned { kind: (&vehicle).into(), throws: 0 })
        });
        let mut all: Vec<_> = projectiles.chain(vehicles).collect();
        all.sort_by_key(|it| it.0.0);
        all.into_iter().map(|it| it.1).collect()
    }

    /// Whether some kind's forecasts are still guesses, so that learning is pressing.
    pub fn is_guessing(&self) -> bool {
        self.projectiles.iter().any(|it| it.learned.is_guessing() && !it.learned.is_resting())
    }

    /// Lets the next kind that has work to do think, until the meter is out.
    pub fn think(&mut self, level: &dyn Collision, meter: &Meter) {
        let count = self.projectiles.len();
        let mut turns = (1..=count).map(|later| (self.turn % count + later) % count);
        if let Some(turn) = turns.find(|&turn| !self.projectiles[turn].learned.is_resting()) {
            self.turn = turn;
            self.projectiles[turn].learned.think(level, meter);
        }
    }

    pub fn shift(&mut self, by: Vec3) {
        self.projectiles.iter_mut().for_each(|kind| kind.learned.shift(by));
    }
}
