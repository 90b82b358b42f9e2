//! How a round body moves over the grid: where it stands, its steps, and straight walks.

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::grid::{CellId, Grid};

/// Forgives the rounding of stored clearances, in meters.
const FIT_TOLERANCE: f32 = 0.002;
/// Feet this far above a floor still belong to it: a jump, in meters.
const ABOVE_FLOOR: f32 = 1.5;
/// Feet this far below a floor still belong to it: the error of a cell on stairs, in meters.
const BELOW_FLOOR: f32 = 0.6;
/// How far from the grid a body is still put on it, in meters.
const SNAP_DISTANCE: f32 = 1.0;

impl Grid {
    /// The cell under a pair of feet.
    pub(crate) fn cell_at(&self, feet: Vec3) -> Option<CellId> {
        let cells = self.cells_in(self.column_at(feet.xz()));
        cells.filter(|&cell| self.is_floor_of(cell, feet)).last()
    }

    fn is_floor_of(&self, cell: CellId, feet: Vec3) -> bool {
        (-BELOW_FLOOR..=ABOVE_FLOOR).contains(&(feet.y - self.height(cell)))
    }

    /// The nearest cell around `feet` whose anchor has room for `radius` and passes `accept`.
    pub(crate) fn nearest(
        &self,
        feet: Vec3,
        radius: f32,
        accept: impl Fn(CellId) -> bool,
    ) -> Option<CellId> {
        let reach = radius + SNAP_DISTANCE + self.cell_size();
        let (low, high) = (self.column_at(feet.xz() - reach), self.column_at(feet.xz() + reach));
        let mut best = (reach * reach, None);
        for column in (low.y..=high.y).flat_map(|z| (low.x..=high.x).map(move |x| (x, z).into())) {
            let distance = self.corner(column).distance_squared(feet.xz());
            for cell in self.cells_in(column) {
                if distance < best.0
                    && self.is_floor_of(cell, feet)
                    && self.fits(cell, radius)
                    && accept(cell)
                {
                    best = (distance, Some(cell));
                }
            }
        }
        best.1
    }

    /// Whether a body can stand on the cell's anchor.
    pub(crate) fn fits(&self, cell: CellId, radius: f32) -> bool {
        self.clearance(cell) + FIT_TOLERANCE >= radius
    }

    /// The up to eight anchors that a body can step to from this one, cutting no corner.
    pub(crate) fn steps(&self, cell: CellId, radius: f32) -> [Option<CellId>; 8] {
        let step = |from, side| self.beside(from, side).filter(|&to| self.fits(to, radius));
        let mut found = [None; 8];
        for (side, slot) in found[..4].iter_mut().enumerate() {
            *slot = step(cell, side);
        }
        for side in 0..4 {
            let turned = (side + 1) % 4;
            if let (Some(a), Some(b)) = (found[side], found[turned]) {
                found[4 + side] = step(a, turned).filter(|&to| self.beside(b, side) == Some(to));
            }
        }
        found
    }

    /// Meters from a point (x, z) in `cell` to the nearest wall or ledge, blended from the
    /// cell's corners.
    pub(crate) fn clearance_in(&self, cell: CellId, point: Vec2) -> f32 {
        let (east, south) = (self.beside(cell, 0), self.beside(cell, 1));
        let far = east.and_then(|east| self.beside(east, 1));
        let [a, b, c, d] =
            [Some(cell), east, south, far].map(|id| id.map_or(0.0, |id| self.clearance(id)));
        let share = (point - self.corner(self.column(cell))) / self.cell_size();
        let share = share.clamp(Vec2::ZERO, Vec2::ONE);
        let row = Vec2::new(a, c).lerp(Vec2::new(b, d), share.x);
        row.x + (row.y - row.x) * share.y
    }

    /// Walks straight from `from`, which lies in `cell`, towards `to`, while there is room for
    /// `radius`. Returns the last cell reached and the share of the way that was free, which is
    /// exactly 1 on arrival. A body that starts with less room may keep what it has.
    pub(crate) fn walk(
        &self,
        mut cell: CellId,
        from: Vec2,
        to: Vec2,
        radius: f32,
    ) -> (CellId, f32) {
        let need = radius.min(self.clearance_in(cell, from)) - FIT_TOLERANCE;
        let roomy = need + self.cell_size() * std::f32::consts::SQRT_2;
        let (way, last) = (to - from, self.column_at(to));
        let mut column = self.column(cell);
        let mut entered = 0.0;
        loop {
            let exit = self.corner(column)
                + Vec2::select(way.cmpgt(Vec2::ZERO), Vec2::splat(self.cell_size()), Vec2::ZERO);
            let crossing = |axis: usize| {
                let moves = column[axis] != last[axis] && way[axis] != 0.0;
                if moves { (exit[axis] - from[axis]) / way[axis] } else { f32::INFINITY }
            };
            let (along_x, along_z) = (crossing(0), crossing(1));
            let left = along_x.min(along_z).clamp(entered, 1.0);
            let tight = |share: f32| self.clearance_in(cell, from + way * share) < need;
            if self.clearance(cell) < roomy && (tight(entered.midpoint(left)) || tight(left)) {
                return (cell, entered.min(1.0 - f32::EPSILON));
            }
            if along_x.min(along_z) == f32::INFINITY {
                return (cell, 1.0);
            }
            let axis = usize::from(along_z < along_x);
            let forwards = last[axis] > column[axis];
            let Some(next) = self.beside(cell, axis + if forwards { 0 } else { 2 }) else {
                return (cell, left.min(1.0 - f32::EPSILON));
            };
            column[axis] += if forwards { 1 } else { -1 };
            (cell, entered) = (next, left);
        }
    }

    /// Whether a body can walk straight from `from`, in `cell`, to `to` and arrive on its floor.
    pub(crate) fn can_walk(&self, cell: CellId, from: Vec3, to: Vec3, radius: f32) -> bool {
        let (end, share) = self.walk(cell, from.xz(), to.xz(), radius);
        share == 1.0 && self.is_floor_of(end, to)
    }

    /// Meters from `feet` to the nearest wall or ledge, up to [`Self::MAX_CLEARANCE`], or `None`
    /// off the grid.
    pub fn clearance_at(&self, feet: Vec3) -> Option<f32> {
        let cell = self.cell_at(feet).filter(|_| feet.is_finite())?;
        Some(self.clearance_in(cell, feet.xz()))
    }
}
