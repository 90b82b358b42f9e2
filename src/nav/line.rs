//! Straight walks over the grid.

use std::f32::consts::SQRT_2;

use glam::{IVec2, IVec4, Vec2, Vec3, Vec3Swizzles, Vec4};

use super::chunk::{
    self, CHUNK, CHUNK_BITS, CLEARANCE_STEP, COST_STEP, Cell, PLOT_BITS, PLOTS, SIDES,
};
use super::grid::floor;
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

/// A straight line, in cells from the anchor of the column that it starts in.
struct Line {
    home: IVec2,
    start: Vec2,
    way: Vec2,
    /// The column that it ends in.
    last: IVec2,
    per_cell: Vec2,
    per_length: f32,
}

impl Line {
    fn new(grid: &Grid, home: IVec2, from: Vec2, to: Vec2) -> Self {
        let start = (from - grid.corner(home)) / grid.cell_size();
        let way = (to - from) / grid.cell_size();
        let last = grid.column_at(to) - home;
        Self { home, start, way, last, per_cell: way.recip(), per_length: way.length_recip() }
    }

    /// The column at a share of the way. Rounding never puts it back before `reached`, so every
    /// walk ends.
    #[inline]
    fn column(&self, share: f32, reached: IVec2) -> IVec2 {
        let column = if share == 1.0 { self.last } else { floor(self.start + self.way * share) };
        column.max(self.last.min(reached)).min(self.last.max(reached))
    }

    /// The share of the way at which the line leaves the square of columns from `low` to
    /// `low + more`, and by which side. The share is infinite if it ends there.
    #[inline]
    fn exit(&self, low: IVec2, more: i32) -> (f32, usize) {
        let forwards = self.last.cmpgt(low + more);
        let backwards = self.last.cmplt(low);
        let edge = IVec2::select(forwards, low + more + 1, low).as_vec2();
        let moves = (forwards | backwards) & self.way.cmpne(Vec2::ZERO);
        let share = Vec2::select(moves, (edge - self.start) * self.per_cell, Vec2::INFINITY);
        let sides = (if forwards.x { 0 } else { 2 }, if forwards.y { 1 } else { 3 });
        if share.y < share.x { (share.y, sides.1) } else { (share.x, sides.0) }
    }
}

/// Blends over the two triangles on either side of the diagonal along which clearance changes most.
/// That is exact in the corner of a room, where a blend of all four falls far short.
#[inline]
pub(super) fn blend(corners: Vec4, share: Vec2) -> f32 {
    let Vec2 { x, y } = share.max(Vec2::ZERO).min(Vec2::ONE);
    let twist = corners.x - corners.y - corners.z + corners.w;
    let is_main = (corners.w - corners.x).abs() >= (corners.z - corners.y).abs();
    let far = if is_main { x.min(y) } else { (x + y - 1.0).max(0.0) };
    corners.x + (corners.y - corners.x) * x + (corners.z - corners.x) * y + twist * far
}

impl Grid {
    /// The clearances at a cell's four corners, row after row.
    #[inline(always)]
    fn corner_clearances(&self, cell: CellId) -> Vec4 {
        let cells = &self.chunks[cell.slot()].cells;
        let here = &cells[cell.index()];
        if here.local().max_element() == CHUNK - 1 {
            return self.corner_clearances_at_seam(cell);
        }
        // The index of a side that leads nowhere is past the end.
        let [east, south] = [0, 1].map(|side| cells.get(usize::from(here.sides[side])));
        let far = east.and_then(|east| cells.get(usize::from(east.sides[1])));
        let room = |cell: Option<&Cell>| cell.map_or(0, |cell| cell.clearance.into());
        IVec4::new(here.clearance.into(), room(east), room(south), room(far)).as_vec4()
            * CLEARANCE_STEP
    }

    #[cold]
    fn corner_clearances_at_seam(&self, cell: CellId) -> Vec4 {
        let east = self.beside(cell, 0);
        let south = self.beside(cell, 1);
        let far = east.and_then(|east| self.beside(east, 1));
        let room = |id: Option<CellId>| id.map_or(0.0, |id| self.clearance(id));
        Vec4::new(self.clearance(cell), room(east), room(south), room(far))
    }

    /// Meters from a point (x, z) in `cell` to the nearest wall or ledge, blended from the
    /// cell's corners.
    #[inline]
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
        let end = self.cell_at(to).filter(|&cell| to.is_finite() && !self.is_narrow(cell, radius));
        let room = end.map_or(0.0, |cell| self.clearance_in(cell, to.xz()));
        let room = room.clamp(radius, radius + CORNER_ROOM);
        self.cell_at(from).is_some_and(|cell| self.can_walk(cell, from, to, room))
    }

    /// Whether a cell lies in a passage that has no room to spare for a body. Between anchors, the
    /// clearance along its middle comes out up to half a cell short.
    pub(super) fn is_narrow(&self, cell: CellId, radius: f32) -> bool {
        let is_tight = |cell| self.clearance(cell) < radius + CORNER_ROOM + self.cell_size() / 2.0;
        // The sides alone settle it nearly always, and far sooner.
        is_tight(cell)
            && (0..4).filter_map(|side| self.beside(cell, side)).all(is_tight)
            && self.steps(cell, radius).into_iter().flatten().all(is_tight)
    }

    /// Follows a line while it has `room` meters. It goes cell by cell near walls. Elsewhere it
    /// strides from plot to plot, or leaps as far as the clearance proves to be free.
    pub(super) fn trace(&self, mut cell: CellId, from: Vec2, to: Vec2, room: f32) -> Walked {
        let size = self.cell_size();
        let need = room - FIT_TOLERANCE;
        let line = Line::new(self, self.column(cell), from, to);
        // With this much stored clearance at its anchor, no point of a cell is tight.
        let ample = (((need + SQRT_2 * size) / CLEARANCE_STEP) as u8).saturating_add(1);
        let mut column = IVec2::ZERO;
        let mut entered = 0.0f32;
        let mut extra = 0.0;
        let stopped =
            |cell, share: f32| Walked { cell, share: share.min(1.0 - f32::EPSILON), cost: 0.0 };
        loop {
            let chunk = &self.chunks[cell.slot()];
            let here = &chunk.cells[cell.index()];
            let offset = line.start - column.as_vec2();
            if here.clearance >= ample && !chunk.near_costs && column != line.last {
                let at = line.home + column;
                let ahead = if chunk.plot(at >> PLOT_BITS) >= ample {
                    self.stride(&line, cell.slot(), at, ample)
                } else {
                    let spare = (f32::from(here.clearance) * CLEARANCE_STEP - need) / size;
                    let leap = spare - BLEND_ERROR - (offset + line.way * entered).length();
                    let share = (entered + leap * line.per_length).min(1.0);
                    let landing = (leap > SHORTEST_LEAP).then(|| line.column(share, column));
                    landing.and_then(|to| Some((self.leap(cell, at, line.home + to)?, to, share)))
                };
                if let Some((next, landing, share)) = ahead.filter(|ahead| ahead.1 != column) {
                    cell = next;
                    column = landing;
                    entered = share.max(entered);
                    continue;
                }
            }
            let (next, side) = line.exit(column, 0);
            let left = next.max(entered).min(1.0);
            if here.clearance < ample {
                let corners = self.corner_clearances(cell);
                let tight = |share: f32| blend(corners, offset + line.way * share) < need;
                if corners.min_element() < need && (tight((entered + left) / 2.0) || tight(left)) {
                    return stopped(cell, entered);
                }
            }
            extra += f32::from(here.cost) * (left - entered);
            if next == f32::INFINITY {
                return Walked { cell, share: 1.0, cost: 1.0 + extra * COST_STEP };
            }
            let Some(beside) = self.beside(cell, side) else { return stopped(cell, left) };
            cell = beside;
            column += SIDES[side];
            entered = left;
        }
    }

    /// Crosses plots of `ample` clearance from the one that holds column `at`. Returns the last
    /// cell in them, its column and the share of the line at which it is left.
    #[inline]
    fn stride(
        &self,
        line: &Line,
        mut slot: usize,
        at: IVec2,
        ample: u8,
    ) -> Option<(CellId, IVec2, f32)> {
        let mut plot = at >> PLOT_BITS;
        let share = loop {
            let (share, side) = line.exit((plot << PLOT_BITS) - line.home, (1 << PLOT_BITS) - 1);
            let next = plot + SIDES[side];
            let crosses = (next ^ plot).as_uvec2().max_element() >= PLOTS as u32;
            let beyond = if crosses { self.chunks[slot].beside[side] } else { Some(slot as u32) };
            let is_free = |&slot: &u32| {
                let chunk = &self.chunks[slot as usize];
                chunk.plot(next) >= ample && !chunk.near_costs
            };
            match beyond.filter(is_free) {
                Some(beyond) if share != f32::INFINITY => {
                    slot = beyond as usize;
                    plot = next;
                }
                _ => break share.min(1.0),
            }
        };
        let low = (plot << PLOT_BITS) - line.home;
        let column = line.column(share, at - line.home).max(low).min(low + (1 << PLOT_BITS) - 1);
        let index = self.chunks[slot].column(chunk::number(line.home + column)).next()?;
        Some((CellId::new(slot as u32, index), column, share))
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

#[cfg(test)]
mod tests {
    use glam::vec3;
    use rand::{Rng, SeedableRng};

    use crate::level::Level;
    use crate::nav::{GridSettings, Terrain};

    #[test]
    fn strides_and_leaps_agree_with_looking_at_every_centimeter() {
        let mut random = rand_pcg::Pcg64::seed_from_u64(1);
        let mut place = || vec3(random.random(), 0.0, random.random()) * 40.0;
        let roof = (vec3(5.0, 3.0, 5.0), vec3(25.0, 3.2, 20.0));
        let mut boxes = vec![(vec3(0.0, -1.0, 0.0), vec3(40.0, 0.0, 40.0)), roof];
        boxes.extend((0..25).map(|_| place()).map(|at| (at, at + vec3(0.05, 2.5, 0.6))));
        let level = Level::from_boxes(boxes).unwrap();
        let terrain = Terrain::new(level, &GridSettings::default()).unwrap();
        let grid = terrain.grid();
        let mut outcomes = [0; 2];
        for round in 0..1500 {
            // Lines between anchors run along edges and through corners, where rounding decides.
            let ends = [place(), place()];
            let [from, to] = ends.map(|at| if round % 2 == 0 { at.round() } else { at });
            let room = |share| grid.clearance_at(from.lerp(to, share)).unwrap_or(0.0);
            let Some(cell) = grid.cell_at(from).filter(|_| room(0.0) >= 0.4) else { continue };
            let least =
                (0..=4000u16).map(|step| room(f32::from(step) / 4000.0)).fold(3.0, f32::min);
            let free = grid.can_walk(cell, from, to, 0.4);
            assert!(if free { least > 0.38 } else { least < 0.41 }, "{from} to {to}: {least}");
            outcomes[usize::from(free)] += 1;
        }
        assert!(outcomes.iter().all(|&count| count > 200), "{outcomes:?}");
    }
}
