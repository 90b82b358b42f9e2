//! Straight walks over the grid.

use std::f32::consts::SQRT_2;

use glam::{IVec2, Vec2, Vec3, Vec3Swizzles, Vec4};

use super::chunk::{self, CHUNK_BITS, CLEARANCE_STEP, COST_STEP};
use super::walk::{CORNER_ROOM, FIT_TOLERANCE};
use super::{CellId, Grid};

/// How far a blend of four clearances may fall short of the true one, in cells.
const BLEND_ERROR: f32 = 0.5;
/// A leap over fewer cells than this saves nothing.
const SHORTEST_LEAP: f32 = 1.25;

/// How a straight walk ended.
pub(super) struct Walked {
    pub cell: CellId,
    /// The share of the way that was free: exactly 1 on arrival.
    pub share: f32,
    /// The mean cost of the cells on the way, if it arrived.
    pub cost: f32,
}

fn blend(corners: Vec4, share: Vec2) -> f32 {
    let share = share.max(Vec2::ZERO).min(Vec2::ONE);
    let near = corners.x + (corners.y - corners.x) * share.x;
    let far = corners.z + (corners.w - corners.z) * share.x;
    near + (far - near) * share.y
}

impl Grid {
    /// The clearances at a cell's four corners, row after row.
    #[inline]
    fn corner_clearances(&self, cell: CellId) -> Vec4 {
        let (east, south) = (self.beside(cell, 0), self.beside(cell, 1));
        let far = east.and_then(|east| self.beside(east, 1));
        let room = |id: Option<CellId>| id.map_or(0.0, |id| self.clearance(id));
        Vec4::new(self.clearance(cell), room(east), room(south), room(far))
    }

    /// Meters from a point (x, z) in `cell` to the nearest wall or ledge, blended from the
    /// cell's corners.
    pub(crate) fn clearance_in(&self, cell: CellId, point: Vec2) -> f32 {
        let share = (point - self.corner(self.column(cell))) / self.cell_size();
        blend(self.corner_clearances(cell), share)
    }

    /// Meters from `feet` to the nearest wall or ledge, up to [`Self::MAX_CLEARANCE`], or `None`
    /// off the grid.
    pub fn clearance_at(&self, feet: Vec3) -> Option<f32> {
        let cell = self.cell_at(feet).filter(|_| feet.is_finite())?;
        Some(self.clearance_in(cell, feet.xz()))
    }

    /// Walks straight from `from`, which lies in `cell`, towards `to`, while there is room for
    /// `radius`. Returns the last cell reached and the share of the way that was free, which is
    /// exactly 1 on arrival. A body that starts with less room may keep what it has.
    pub(crate) fn walk(&self, cell: CellId, from: Vec2, to: Vec2, radius: f32) -> (CellId, f32) {
        let walked = self.trace(cell, from, to, radius.min(self.clearance_in(cell, from)));
        (walked.cell, walked.share)
    }

    /// Whether a body can walk straight from `from`, in `cell`, to `to` and arrive on its floor.
    pub(crate) fn can_walk(&self, cell: CellId, from: Vec3, to: Vec3, radius: f32) -> bool {
        let (end, share) = self.walk(cell, from.xz(), to.xz(), radius);
        share == 1.0 && self.is_floor_of(end, to)
    }

    /// Whether a straight leg is walkable with a little room at corners, where its ends have it.
    pub(crate) fn is_shortcut(&self, from: Vec3, to: Vec3, radius: f32) -> bool {
        let room = self.clearance_at(to).unwrap_or(0.0).clamp(radius, radius + CORNER_ROOM);
        self.cell_at(from).is_some_and(|cell| self.can_walk(cell, from, to, room))
    }

    /// Follows a line while it has `room` meters. It goes cell by cell near walls, and elsewhere
    /// leaps as far as the clearance proves to be free.
    pub(super) fn trace(&self, mut cell: CellId, from: Vec2, to: Vec2, room: f32) -> Walked {
        let (size, need) = (self.cell_size(), room - FIT_TOLERANCE);
        // From here on, lengths are in cells and places count from the first cell's anchor.
        let home = self.column(cell);
        let (start, way) = ((from - self.corner(home)) / size, (to - from) / size);
        let last = self.column_at(to) - home;
        let (per_cell, per_length) = (way.recip(), way.length_recip());
        let exit = Vec2::select(way.cmpgt(Vec2::ZERO), Vec2::ONE, Vec2::ZERO) - start;
        let (spare_per_step, spare_at_none) = (CLEARANCE_STEP / size, -need / size);
        let (lowest, highest) = (last.min(IVec2::ZERO), last.max(IVec2::ZERO));
        let (mut column, mut entered, mut extra) = (IVec2::ZERO, 0.0f32, 0.0);
        let stopped =
            |cell, share: f32| Walked { cell, share: share.min(1.0 - f32::EPSILON), cost: 0.0 };
        loop {
            let chunk = &self.chunks[cell.slot()];
            let here = &chunk.cells[cell.index()];
            let spare = f32::from(here.clearance) * spare_per_step + spare_at_none;
            let offset = start - column.as_vec2();
            if spare > SHORTEST_LEAP + BLEND_ERROR && !chunk.near_costs && column != last {
                let leap = spare - BLEND_ERROR - (offset + way * entered).length();
                let share = (entered + leap * per_length).min(1.0);
                let point = start + way * share;
                let cut = point.as_ivec2();
                let floor = cut - IVec2::from(cut.as_vec2().cmpgt(point));
                let landing = if share == 1.0 { last } else { floor.max(lowest).min(highest) };
                if leap > SHORTEST_LEAP
                    && landing != column
                    && let Some(next) = self.leap(cell, home + column, home + landing)
                {
                    (cell, column, entered) = (next, landing, share);
                    continue;
                }
            }
            let moves = column.cmpne(last) & way.cmpne(Vec2::ZERO);
            let crossing =
                Vec2::select(moves, (column.as_vec2() + exit) * per_cell, Vec2::INFINITY);
            let along_z = crossing.y < crossing.x;
            let next = if along_z { crossing.y } else { crossing.x };
            let left = next.max(entered).min(1.0);
            if spare < SQRT_2 {
                let corners = self.corner_clearances(cell);
                let tight = |share: f32| blend(corners, offset + way * share) < need;
                if tight((entered + left) / 2.0) || tight(left) {
                    return stopped(cell, entered);
                }
            }
            extra += f32::from(here.cost) * (left - entered);
            if next == f32::INFINITY {
                return Walked { cell, share: 1.0, cost: 1.0 + extra * COST_STEP };
            }
            let side = match along_z {
                true => {
                    if last.y > column.y {
                        1
                    } else {
                        3
                    }
                }
                false => {
                    if last.x > column.x {
                        0
                    } else {
                        2
                    }
                }
            };
            let Some(beside) = self.beside(cell, side) else { return stopped(cell, left) };
            (cell, column, entered) = (beside, column + chunk::SIDES[side], left);
        }
    }

    /// The cell in column `to` on the floor of `cell`, which is in `from` and has room that far.
    #[inline]
    fn leap(&self, mut cell: CellId, from: IVec2, to: IVec2) -> Option<CellId> {
        let at = to >> CHUNK_BITS;
        let slot = if at == from >> CHUNK_BITS { cell.slot() as u32 } else { self.slot(at)? };
        let floors = self.chunks[slot as usize].column(chunk::number(to));
        if floors.len() == 1 {
            return Some(CellId::new(slot, floors.start));
        }
        for axis in 0..2 {
            let gap = to[axis] - from[axis];
            for _ in 0..gap.abs() {
                cell = self.beside(cell, axis + if gap < 0 { 2 } else { 0 })?;
            }
        }
        Some(cell)
    }
}
