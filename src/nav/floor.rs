//! The grid together with the obstacles that stand on it.

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::obstacle::Obstacles;
use super::walk::CORNER_ROOM;
use super::{CellId, Grid};
use crate::util::math2d;

/// The slope of the clearance is measured over this far to either side, in meters.
const PROBE: f32 = 0.1;
/// Blended clearances fall short of the true ones by up to this share of a cell.
const BLEND_SHORTFALL: f32 = 0.25;

/// Where one body can walk.
#[derive(Clone, Copy)]
pub(crate) struct Floor<'a> {
    pub grid: &'a Grid,
    pub obstacles: Obstacles<'a>,
}

impl Floor<'_> {
    /// Like [`Grid::walk`].
    #[inline]
    pub fn walk(&self, cell: CellId, from: Vec2, to: Vec2, radius: f32) -> (CellId, f32) {
        let (end, share) = self.grid.walk(cell, from, to, radius);
        if self.obstacles.is_empty() {
            return (end, share);
        }
        let start = math2d::lift(from, self.grid.height(cell));
        let stop = math2d::lift(from.lerp(to, share), self.grid.height(end));
        match self.obstacles.free_share(start, stop, radius) {
            1.0 => (end, share),
            free => {
                let (end, _) = self.grid.walk(cell, from, from.lerp(to, share * free), radius);
                (end, share * free)
            }
        }
    }

    /// Whether a body can walk straight from one place to another, and arrive on its floor.
    pub fn can_walk(&self, from: Vec3, to: Vec3, radius: f32) -> bool {
        self.grid.cell_at(from).is_some_and(|cell| self.grid.can_walk(cell, from, to, radius))
            && !self.obstacles.block(from, to, radius)
    }

    /// Like [`Grid::is_shortcut`].
    pub fn is_shortcut(&self, from: Vec3, to: Vec3, radius: f32) -> bool {
        let at_end = self.obstacles.nearest(to, radius + CORNER_ROOM);
        let room = at_end.map_or(radius + CORNER_ROOM, |it| it.1.max(radius));
        !self.obstacles.block(from, to, room) && self.grid.is_shortcut(from, to, radius)
    }

    /// Meters to the nearest wall, ledge or obstacle, up to `range`.
    pub fn room_at(&self, feet: Vec3, range: f32) -> f32 {
        let room = self.grid.clearance_at(feet).unwrap_or(0.0).min(range);
        self.obstacles.nearest(feet, room).map_or(room, |it| it.1)
    }

    /// The direction away from the nearest wall, ledge or obstacle within `range` meters, and its
    /// distance. In the very middle of a passage the direction is zero.
    pub fn nearest_edge(&self, feet: Vec3, range: f32) -> Option<(Vec2, f32)> {
        let room = self.grid.clearance_at(feet)?;
        let wall = || {
            let at = |by: Vec3| self.grid.clearance_at(feet + by * PROBE).unwrap_or(0.0);
            let slope = Vec2::new(at(Vec3::X) - at(-Vec3::X), at(Vec3::Z) - at(-Vec3::Z));
            (if slope.length() < PROBE / 2.0 { Vec2::ZERO } else { slope.normalize() }, room)
        };
        self.obstacles.nearest(feet, room.min(range)).or_else(|| (room < range).then(wall))
    }

    /// How many meters one can go from a place and surely meet no edges on both sides that are less
    /// than `width` meters apart. `None` if the place itself lies between such edges.
    pub fn wide_for(&self, feet: Vec3, width: f32) -> Option<f32> {
        let half = width / 2.0;
        let room = self.room_at(feet, Grid::MAX_CLEARANCE);
        let edge = (room < half).then(|| self.nearest_edge(feet, half)).flatten();
        let Some((away, _)) = edge else { return Some((room - half).max(0.0)) };
        let middle = feet + math2d::lift(away * (half - room), 0.0);
        let is_wide = self.room_at(middle, half) >= half - BLEND_SHORTFALL * self.grid.cell_size();
        is_wide.then_some(0.0)
    }

    /// The place at a share of a leg. One from a floor onto stairs does not follow the ground.
    pub fn on_leg(&self, from: Vec3, to: Vec3, share: f32) -> Vec3 {
        let place = from.lerp(to, share);
        let walk = |cell| self.grid.walk(cell, from.xz(), place.xz(), 0.0).0;
        self.grid.cell_at(from).map_or(place, |cell| place.with_y(self.grid.height(walk(cell))))
    }

    /// The place `meters` along a leg, on the floor that a body at `before` has come along.
    pub fn along(&self, from: Vec3, to: Vec3, meters: f32, before: Vec3) -> Vec3 {
        let point = math2d::lift(from.xz().move_towards(to.xz(), meters), before.y);
        point.with_y(self.grid.floor_at(point).unwrap_or(before.y))
    }
}
