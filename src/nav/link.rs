//! Drops, jumps and ladders: ways between two places that are not walked.

use glam::Vec3;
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

impl Grid {
    /// The links that a body may take from this cell.
    #[inline]
    pub(crate) fn links_from(&self, cell: CellId, radius: f32) -> impl Iterator<Item = LinkStep> {
        self.ways_at(cell, radius).filter(|way| way.leaves).map(|way| way.step)
    }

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
        for (cell, to, start, end, leaves) in [
            (first, last, link.start, link.end, true),
            (last, first, link.end, link.start, link.both_ways),
        ] {
            let step = LinkStep { id, start, end, to, duration: link.duration };
            let ways = self.ways.entry(cell).or_default();
            ways.push(LinkEnd { step, max_radius: link.max_radius, leaves });
            ways.sort_by_key(|way| way.step.id);
        }
        Some([first, last])
    }

    pub(super) fn untie(&mut self, id: LinkId, cells: [CellId; 2]) {
        for cell in cells {
            let Some(ways) = self.ways.get_mut(&cell) else { continue };
            ways.retain(|way| way.step.id != id);
            if ways.is_empty() {
                self.ways.remove(&cell);
            }
        }
    }
}
