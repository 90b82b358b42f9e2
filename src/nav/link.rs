//! Drops, jumps and ladders: ways between two places that are not walked.

use glam::{Vec3, Vec3Swizzles};
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::{CellId, Grid};
use crate::Result;
use crate::util::check;

/// The longest that a link may take, in seconds.
const MAX_DURATION: f32 = 3600.0;
/// A link that takes no time would make a body's speed on it infinite.
const MIN_DURATION: f32 = 0.001;
/// An end that lacks room for the widest body is tried again for one this much narrower, in meters.
const NARROWER: f32 = 0.1;

/// Names a [`Link`] of one [`Terrain`](super::Terrain).
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct LinkId(pub(super) u64);

impl LinkId {
    /// Set in the ids of the drops and climbs that the library finds, and in no other.
    pub(super) const LEDGE: u64 = 1 << 63;

    /// The id as a number, for a script or another language.
    pub fn to_bits(self) -> u64 {
        self.0
    }

    /// Undoes [`Self::to_bits`].
    pub fn from_bits(bits: u64) -> Self {
        Self(bits)
    }

    /// Whether it is a drop or a climb that the library found, and not a link that the game added.
    pub fn is_ledge(self) -> bool {
        self.0 & Self::LEDGE != 0
    }

    /// The seconds that the link takes over `span`. At a ledge, a body is no faster than on foot.
    pub(crate) fn seconds(self, duration: f32, span: Vec3, speed: f32) -> f32 {
        if self.is_ledge() { duration.max(span.xz().length() / speed.max(0.01)) } else { duration }
    }
}

/// A drop, a jump or a ladder. The game animates it; routes say when to take it.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Link {
    /// Where the feet leave the floor, in meters.
    pub start: Vec3,
    /// Where they land, in meters.
    pub end: Vec3,
    /// Seconds from one end to the other (0.001 to 3600).
    pub duration: f32,
    /// Whether it may also be taken from `end` to `start`.
    pub both_ways: bool,
    /// The widest body that may take it, in meters: 0.5 by default.
    pub max_radius: f32,
    /// The game's own name for the move, such as `"ladder"`. Empty by default.
    pub tag: String,
}

/// A link as files hold it: the ends, the duration, whether it leads both ways, the widest body
/// and the tag.
pub(super) type StoredLink = ([Vec3; 2], f32, bool, f32, String);

impl Link {
    /// The tag of the drops that the library finds.
    pub const DROP: &str = "drop";
    /// The tag of the climbs that it finds.
    pub const CLIMB: &str = "climb";

    /// A link that leads only from `start` to `end`, such as a drop.
    pub fn one_way(start: Vec3, end: Vec3, duration: f32) -> Self {
        Self { start, end, duration, both_ways: false, max_radius: 0.5, tag: String::new() }
    }

    /// A link that leads both ways, such as a ladder.
    pub fn two_way(start: Vec3, end: Vec3, duration: f32) -> Self {
        Self { both_ways: true, ..Self::one_way(start, end, duration) }
    }

    pub(super) fn store(&self) -> StoredLink {
        ([self.start, self.end], self.duration, self.both_ways, self.max_radius, self.tag.clone())
    }

    pub(super) fn restore(
        ([start, end], duration, both_ways, max_radius, tag): StoredLink,
    ) -> Self {
        Self { start, end, duration, both_ways, max_radius, tag }
    }

    pub(super) fn check(&self) -> Result<()> {
        check::position("start", self.start)?;
        check::position("end", self.end)?;
        check::range("duration", self.duration, MIN_DURATION..=MAX_DURATION, "s")?;
        check::range("max_radius", self.max_radius, 0.0..=Grid::MAX_CLEARANCE, "m")
    }
}

/// A link as it is taken from one cell.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct LinkStep {
    pub id: LinkId,
    /// The near end, a short walk from the cell's anchor.
    pub start: Vec3,
    /// The far end, a short walk from the anchor of `to`.
    pub end: Vec3,
    pub to: CellId,
    pub duration: f32,
}

/// One end of a link, tied to a cell.
#[derive(Clone, Copy, Debug)]
pub(super) struct LinkEnd {
    pub step: LinkStep,
    pub max_radius: f32,
    /// False at the far end of a one-way link.
    pub leaves: bool,
}

impl LinkEnd {
    /// The ends of a link that is tied to two cells, each with its cell.
    pub fn both(id: LinkId, link: &Link, [first, last]: [CellId; 2]) -> [(CellId, Self); 2] {
        let end = |to, start, end, leaves| {
            let step = LinkStep { id, start, end, to, duration: link.duration };
            Self { step, max_radius: link.max_radius, leaves }
        };
        [
            (first, end(last, link.start, link.end, true)),
            (last, end(first, link.end, link.start, link.both_ways)),
        ]
    }

    pub fn remove(all: &mut FxHashMap<CellId, Vec<Self>>, cell: CellId, id: LinkId) {
        let Some(ends) = all.get_mut(&cell) else { return };
        ends.retain(|end| end.step.id != id);
        if ends.is_empty() {
            all.remove(&cell);
        }
    }
}

impl Grid {
    /// The ends of the game's links that a body may take at this cell.
    #[inline]
    pub(super) fn ways_at(&self, cell: CellId, radius: f32) -> impl Iterator<Item = &LinkEnd> {
        self.ways.get(&cell).map_or(&[][..], Vec::as_slice).iter().filter(move |way| {
            radius <= way.max_radius && self.fits(cell, radius) && self.fits(way.step.to, radius)
        })
    }

    /// Ties a link to the cells at its ends, if both have floor, and returns them.
    pub(super) fn tie(&mut self, id: LinkId, link: &Link) -> Option<[CellId; 2]> {
        let hold = |end| {
            let narrower = |&radius: &f32| Some(radius - NARROWER).filter(|&radius| radius > 0.0);
            std::iter::successors(Some(link.max_radius), narrower)
                .find_map(|radius| self.foothold(end, radius))
        };
        let first = hold(link.start)?;
        let last = hold(link.end)?;
        for (cell, end) in LinkEnd::both(id, link, [first, last]) {
            let ways = self.ways.entry(cell).or_default();
            ways.push(end);
            ways.sort_by_key(|way| way.step.id);
        }
        Some([first, last])
    }

    pub(super) fn untie(&mut self, id: LinkId, cells: [CellId; 2]) {
        cells.into_iter().for_each(|cell| LinkEnd::remove(&mut self.ways, cell, id));
    }
}
