//! Finds the doors and corridors on a route.

use std::ops::Range;

use glam::{Vec2, Vec3, Vec3Swizzles};
use serde::{Deserialize, Serialize};

use super::{Via, Waypoint};
use crate::nav::Floor;

/// Near walls, the width is measured this often, in meters.
const SPACING: f32 = 0.25;
/// Narrow places with less than this between them are one, in meters.
const GAP: f32 = 1.0;
/// One is followed for at most this many meters.
const LONGEST: f32 = 40.0;

/// A stretch of a route that has edges close on both sides.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Narrows {
    pub entry: Vec3,
    pub exit: Vec3,
    /// Meters from where the route was looked at to the entry.
    pub distance: f32,
    /// Meters along the route from the entry to the exit.
    pub length: f32,
    /// The way through, along its edges. A route may cross a door at any angle.
    pub through: Vec2,
}

impl Narrows {
    /// The first that is under `width` meters wide, on the way from `from` through `ahead`. Its entry
    /// is looked for within a `range` of meters.
    pub fn find(
        floor: Floor,
        mut from: Vec3,
        ahead: &[Waypoint],
        width: f32,
        range: Range<f32>,
    ) -> Option<Self> {
        let mut found: Option<Self> = None;
        let mut end = range.end;
        let mut along = range.start;
        let mut leg_start = 0.0;
        let mut place = from;
        for to in ahead {
            let leg_end = leg_start + from.xz().distance(to.position.xz());
            if along == range.start && along > 0.0 && along <= leg_end {
                place =
                    floor.on_leg(from, to.position, (along - leg_start) / (leg_end - leg_start));
            }
            while along <= leg_end.min(end) {
                place = floor.along(from, to.position, along - leg_start, place);
                if let Some(free) = floor.wide_for(place, width) {
                    along += free.max(SPACING);
                    continue;
                }
                let narrows = found.get_or_insert(Self {
                    entry: place,
                    exit: place,
                    distance: along,
                    length: 0.0,
                    through: Vec2::ZERO,
                });
                let way = (to.position - from).xz().normalize_or_zero();
                let across = floor.nearest_edge(place, width).map_or(Vec2::ZERO, |it| it.0);
                narrows.through += way - across * way.dot(across);
                narrows.exit = place;
                narrows.length = along - narrows.distance;
                end = (along + GAP).min(narrows.distance + LONGEST);
                along += SPACING;
            }
            if along > end || to.via != Via::Walk {
                break;
            }
            from = to.position;
            leg_start = leg_end;
        }
        found
    }
}
