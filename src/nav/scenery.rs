//! All the geometry of a terrain: its level, and the parts and obstacles added since.

use std::fmt;
use std::sync::Arc;

use glam::{DVec3, Vec3};
use parry3d::bounding_volume::{Aabb, BoundingVolume};
use parry3d::partitioning::Bvh;
use serde::{Deserialize, Serialize};

use super::Grid;
use crate::Result;
use crate::level::{Collision, Hit, Level, Piece, leaves_in};
use crate::util::{check, insert_reusing, work};

/// What a level is used for.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) enum Role {
    /// Walked on and collided with.
    Solid,
    /// Only walked on. Its edges keep this many meters from the true walls.
    Navmesh(f32),
    /// Only collided with.
    Backdrop,
}

impl Role {
    pub fn check(self) -> Result<()> {
        let Self::Navmesh(radius) = self else { return Ok(()) };
        check::range("radius", radius, 0.0..=Grid::MAX_CLEARANCE, "m")
    }
}

/// A level in its place. It keeps its own coordinates, so a shift of the origin rounds nothing.
#[derive(Clone, Debug)]
pub(super) struct Placed {
    pub level: Arc<Level>,
    pub role: Role,
    /// The level's origin in the frame that the grid was baked in.
    pub origin: DVec3,
    /// Added to the numbers of the level's pieces, so that no two levels of a scenery share one.
    first_piece: u32,
}

impl Placed {
    pub fn new(level: impl Into<Arc<Level>>, role: Role, origin: DVec3) -> Self {
        Self { level: level.into(), role, origin, first_piece: 0 }
    }

    /// The level's box, in a frame whose origin lies at `frame` in the grid's.
    pub fn bounds(&self, frame: DVec3) -> Aabb {
        self.level.bounds().translated((self.origin - frame).as_vec3())
    }
}

/// What has stopped a ray.
#[derive(Clone, Copy)]
pub(crate) enum Blocker<'a> {
    /// With the origin of its level.
    Piece(&'a Piece, Vec3),
    /// Something in the game's own physics.
    Own,
}

impl Blocker<'_> {
    /// Whether it surely stops another ray too.
    pub fn stops(self, from: Vec3, to: Vec3) -> bool {
        matches!(self, Self::Piece(piece, origin) if piece.stops(from - origin, to - origin))
    }
}

#[derive(Clone, Default)]
pub(super) struct Scenery {
    entries: Vec<Option<Placed>>,
    free: Vec<u32>,
    /// Leaf `i` bounds `entries[i]`, in the world's frame.
    tree: Bvh,
    pieces: u32,
    /// The world's origin in the frame that the grid was baked in.
    shift: DVec3,
    /// The game's own queries, which follow its origin by themselves.
    pub own: Option<Arc<dyn Collision>>,
}

impl fmt::Debug for Scenery {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Scenery").field("entries", &self.entries).finish_non_exhaustive()
    }
}

impl Scenery {
    pub fn insert(&mut self, mut placed: Placed) -> u32 {
        let bounds = placed.bounds(self.shift);
        placed.first_piece = self.pieces;
        self.pieces = self.pieces.wrapping_add(placed.level.piece_count() as u32);
        let slot = insert_reusing(&mut self.entries, &mut self.free, Some(placed));
        self.tree.insert(bounds, slot);
        slot
    }

    pub fn remove(&mut self, slot: u32) -> Option<Placed> {
        let placed = self.entries.get_mut(slot as usize)?.take()?;
        self.tree.remove(slot);
        self.free.push(slot);
        Some(placed)
    }

    pub fn get(&self, slot: u32) -> Option<&Placed> {
        self.entries.get(slot as usize)?.as_ref()
    }

    pub fn iter(&self) -> impl Iterator<Item = (u32, &Placed)> {
        (0..self.entries.len() as u32).filter_map(|slot| Some((slot, self.get(slot)?)))
    }

    /// The levels whose boxes meet `area`, which is in the world's frame.
    pub fn near(&self, area: Aabb) -> impl Iterator<Item = &Placed> {
        leaves_in(&self.tree, area).filter_map(|slot| self.entries[slot as usize].as_ref())
    }

    pub fn shift(&self) -> DVec3 {
        self.shift
    }

    pub fn set_shift(&mut self, shift: DVec3) {
        self.shift = shift;
        self.tree = Bvh::new();
        for (slot, entry) in (0..).zip(&self.entries) {
            if let Some(placed) = entry {
                self.tree.insert(placed.bounds(shift), slot);
            }
        }
    }

    /// The cheapest thing that answers for all of the scenery.
    pub fn collision(&self) -> &dyn Collision {
        self.only_level().map_or(self, |level| level)
    }

    /// The level that is all there is to collide with, if it lies in the world's frame.
    #[inline]
    fn only_level(&self) -> Option<&Level> {
        let ([Some(placed)], None) = (self.entries.as_slice(), &self.own) else { return None };
        (placed.origin == self.shift && !matches!(placed.role, Role::Navmesh(_)))
            .then_some(&*placed.level)
    }

    /// Anything that lies between two points. It adds what that takes to `work`.
    pub fn blocker(&self, from: Vec3, to: Vec3, work: &mut u64) -> Option<Blocker<'_>> {
        if let Some(level) = self.only_level() {
            return level.blocker(from, to, work).map(|piece| Blocker::Piece(piece, Vec3::ZERO));
        }
        *work += if self.own.is_some() { work::RAY } else { work::SIGHT };
        let mut solids = self.solids(Aabb::new(from.min(to), from.max(to)));
        let piece = solids.find_map(|(placed, origin)| {
            Some(Blocker::Piece(placed.level.blocker(from - origin, to - origin, work)?, origin))
        });
        piece.or_else(|| self.own.as_ref().filter(|own| !own.sight(from, to)).map(|_| Blocker::Own))
    }

    /// The levels that things collide with in `area`, each with its origin in the world's frame.
    fn solids(&self, area: Aabb) -> impl Iterator<Item = (&Placed, Vec3)> {
        self.near(area)
            .filter(|placed| !matches!(placed.role, Role::Navmesh(_)))
            .map(|placed| (placed, (placed.origin - self.shift).as_vec3()))
    }
}

impl Collision for Scenery {
    fn sweep(&self, from: Vec3, to: Vec3, radius: f32) -> Option<Hit> {
        let area = Aabb::new(from.min(to), from.max(to)).loosened(radius.max(0.0));
        let hits = self.solids(area).filter_map(|(placed, origin)| {
            let mut hit = placed.level.sweep(from - origin, to - origin, radius)?;
            // The game's own numbers could be the same.
            let piece = hit.piece.filter(|_| self.own.is_none());
            hit.piece = piece.map(|piece| piece.wrapping_add(placed.first_piece));
            Some(hit)
        });
        let own = self.own.as_ref().and_then(|own| own.sweep(from, to, radius));
        hits.chain(own).min_by(|a, b| a.fraction.total_cmp(&b.fraction))
    }

    fn sight(&self, from: Vec3, to: Vec3) -> bool {
        self.blocker(from, to, &mut 0).is_none()
    }
}
