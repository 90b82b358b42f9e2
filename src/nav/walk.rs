//! How a round body moves over the grid: where it stands, its steps, and straight walks.

use std::f32::consts::FRAC_1_SQRT_2;

use glam::{IVec2, Vec3, Vec3Swizzles};

use super::chunk::{CHUNK_BITS, CLEARANCE_STEP};
use super::grid::{CellId, Grid, GridCell};
use crate::util::math2d::{Bounds, rectangle};

/// Forgives the rounding of stored clearances, in meters.
pub(super) const FIT_TOLERANCE: f32 = 0.002;
/// Feet this far above a floor still belong to it: a jump, in meters.
const ABOVE_FLOOR: f32 = 1.5;
/// Feet this far below a floor still belong to it: the error of a cell on stairs, in meters.
const BELOW_FLOOR: f32 = 0.6;
/// How far from the grid a body is still put on it, in meters.
const SNAP_DISTANCE: f32 = 1.0;
/// How much a meter of height counts against a meter sideways in choosing a floor.
const HEIGHT_WEIGHT: f32 = 0.5;
/// A share of a cell that is safely more than the rounding of a position.
pub(super) const INSIDE: f32 = 0.02;
/// An anchor with this many cells of clearance can be walked to from all around it.
const OPEN: f32 = 2.0;
/// Room kept between a body and the corners it rounds, where there is that much, in meters.
pub(super) const CORNER_ROOM: f32 = 0.1;

impl Grid {
    /// The cell that a pair of feet stands on, if any.
    pub fn cell_under(&self, feet: Vec3) -> Option<GridCell> {
        self.cell_at(feet).filter(|_| feet.is_finite()).map(|cell| self.describe(cell))
    }

    pub(crate) fn cell_at(&self, feet: Vec3) -> Option<CellId> {
        self.cells_in(self.column_at(feet.xz())).rfind(|&cell| self.is_floor_of(cell, feet))
    }

    /// The height and the cost of [`Self::cell_at`]. On plain, level ground it reads no cell, which
    /// would seldom be in a cache.
    #[inline(always)]
    pub(crate) fn footing_at(&self, feet: Vec3) -> Option<(f32, f32)> {
        let column = self.column_at(feet.xz());
        let chunk = &self.chunks[self.slot(column >> CHUNK_BITS)? as usize];
        let Some(level) = chunk.level.as_ref().filter(|_| !chunk.near_costs) else {
            return self.cell_at(feet).map(|cell| (self.height(cell), self.cost(cell)));
        };
        let floor = self.above_origin(level.height);
        (level.has(column) && self.is_on(floor, feet)).then_some((floor, 1.0))
    }

    #[inline(always)]
    pub(crate) fn floor_at(&self, feet: Vec3) -> Option<f32> {
        self.footing_at(feet).map(|(floor, _)| floor)
    }

    /// The highest floor that lies at most `depth` meters under a pair of feet.
    pub(crate) fn floor_under(&self, feet: Vec3, depth: f32) -> Option<f32> {
        let floors = self.cells_in(self.column_at(feet.xz())).map(|cell| self.height(cell));
        floors.rev().find(|floor| (0.0..=depth).contains(&(feet.y - floor)))
    }

    #[inline]
    pub(super) fn is_floor_of(&self, cell: CellId, feet: Vec3) -> bool {
        self.is_on(self.height(cell), feet)
    }

    #[inline]
    fn is_on(&self, floor: f32, feet: Vec3) -> bool {
        // Half of a coarse cell's climb is error too, since its height is that of one corner.
        let below = BELOW_FLOOR.max(self.climb / 2.0);
        (-below..=ABOVE_FLOOR.max(below)).contains(&(feet.y - floor))
    }

    /// The nearest cell around `feet` whose anchor has room for `radius` and passes `accept`.
    pub(crate) fn nearest(
        &self,
        feet: Vec3,
        radius: f32,
        accept: impl Fn(CellId) -> bool,
    ) -> Option<CellId> {
        let reach = radius + SNAP_DISTANCE + self.cell_size();
        let middle = self.column_at(feet.xz() + self.cell_size() / 2.0);
        let mut best = (reach * reach, None);
        for ring in 0..=(reach / self.cell_size()) as i32 + 1 {
            if ring > 0 && ((ring as f32 - 0.5) * self.cell_size()).powi(2) >= best.0 {
                break;
            }
            let on_ring = |column: &IVec2| (*column - middle).abs().max_element() == ring;
            for column in rectangle(middle - ring, middle + ring).filter(on_ring) {
                let distance = self.corner(column).distance_squared(feet.xz());
                if distance >= best.0 {
                    continue;
                }
                let usable = |&cell: &CellId| {
                    self.is_floor_of(cell, feet) && self.fits(cell, radius) && accept(cell)
                };
                if let Some(cell) = self.cells_in(column).rfind(usable) {
                    best = (distance, Some(cell));
                }
            }
        }
        best.1
    }

    /// The anchor where a body at `feet` joins the grid, never one behind a wall.
    pub(crate) fn foothold(&self, feet: Vec3, radius: f32) -> Option<CellId> {
        let under = self.cell_at(feet);
        if let Some(near) = under.and_then(|cell| self.open_corner(cell, feet, radius)) {
            return Some(near);
        }
        // A cell at the edge of the floor may reach through a thin wall.
        let inland = |&cell: &CellId| self.clearance_in(cell, feet.xz()) >= self.cell_size() / 2.0;
        let (cell, from) = match under.filter(inland) {
            Some(cell) => (cell, feet),
            None => self.same_side(feet).map(|cell| (cell, self.anchor(cell)))?,
        };
        let joined = |other| {
            let to = self.anchor(other);
            // The anchor itself lies on the edge of four cells.
            let inside = to + Vec3::new(INSIDE, 0.0, INSIDE) * self.cell_size();
            other == cell || self.can_walk(cell, from, inside, radius.min(self.cell_size() / 2.0))
        };
        self.nearest(feet, radius, joined)
    }

    /// The nearest corner of the cell under `feet`, if the body fits there and no wall is near.
    #[inline]
    pub(super) fn open_corner(&self, cell: CellId, feet: Vec3, radius: f32) -> Option<CellId> {
        let step = self.column_at(feet.xz() + self.cell_size() / 2.0) - self.column(cell);
        let cell = if step.x > 0 { self.beside(cell, 0)? } else { cell };
        let cell = if step.y > 0 { self.beside(cell, 1)? } else { cell };
        let is_open = self.fits(cell, radius.max(OPEN * self.cell_size()));
        (is_open && self.is_floor_of(cell, feet)).then_some(cell)
    }

    /// An anchor on the same side of every wall as `feet`. No wall enters the disk that an anchor's
    /// clearance spans, so this is the anchor whose disk `feet` lies deepest in, or nearest to.
    fn same_side(&self, feet: Vec3) -> Option<CellId> {
        let reach = SNAP_DISTANCE + self.cell_size();
        let outside = |cell| {
            let gap = self.anchor(cell) - feet;
            gap.xz().length() - self.clearance(cell) + gap.y.abs() * HEIGHT_WEIGHT
        };
        self.columns_over(Bounds::around(feet.xz(), reach))
            .flat_map(|column| self.cells_in(column))
            .filter(|&cell| self.clearance(cell) > 0.0 && self.is_floor_of(cell, feet))
            .map(|cell| (outside(cell), cell))
            .min_by(|a, b| a.0.total_cmp(&b.0))
            .map(|(_, cell)| cell)
            .or_else(|| self.cell_at(feet))
    }

    /// Whether all the floor in the chunks around a place is at one height.
    pub(crate) fn is_flat_near(&self, place: Vec3) -> bool {
        self.is_flat_around(self.column_at(place.xz()) >> CHUNK_BITS, 1)
    }

    /// The same, within `reach` chunks of one.
    pub(super) fn is_flat_around(&self, middle: IVec2, reach: i32) -> bool {
        let chunks = rectangle(middle - reach, middle + reach).filter_map(|at| self.slot(at));
        let mut heights =
            chunks.map(|slot| self.chunks[slot as usize].level.as_ref().map(|it| it.height));
        heights.next().is_none_or(|first| first.is_some() && heights.all(|other| other == first))
    }

    /// Whether a body can stand on the cell's anchor.
    #[inline]
    pub(crate) fn fits(&self, cell: CellId, radius: f32) -> bool {
        self.clearance(cell) + FIT_TOLERANCE >= radius
    }

    /// The up to eight anchors that a body can step to from this one, cutting no corner: first
    /// across each side, then between each side and the next.
    #[inline]
    pub(crate) fn steps(&self, cell: CellId, radius: f32) -> [Option<CellId>; 8] {
        // A diagonal step passes the other two anchors of its square at half the diagonal, so they
        // need that much less room. This is what lets a body through a door that stands askew.
        let passing = (radius - self.cell_size() * FRAC_1_SQRT_2).max(radius.min(CLEARANCE_STEP));
        let sides = [0, 1, 2, 3].map(|side| self.beside(cell, side));
        let passed = sides.map(|side| side.filter(|&side| self.fits(side, passing)));
        let mut found = [None; 8];
        for side in 0..4 {
            found[side] = sides[side].filter(|&to| self.fits(to, radius));
            let turned = (side + 1) % 4;
            if let (Some(a), Some(b)) = (passed[side], passed[turned]) {
                found[4 + side] = self
                    .beside(a, turned)
                    .filter(|&to| self.fits(to, radius) && self.beside(b, side) == Some(to));
            }
        }
        found
    }
}

#[cfg(test)]
mod tests {
    use glam::vec3;
    use parry3d::bounding_volume::Aabb;
    use rand::{Rng, SeedableRng};

    use crate::level::Level;
    use crate::nav::{GridSettings, Terrain};
    use crate::util::math2d;

    #[test]
    fn the_short_ways_to_a_floor_agree_with_its_cell() {
        let mut random = rand_pcg::Pcg64::seed_from_u64(1);
        let level = Level::from_boxes([
            (vec3(0.0, -1.0, 0.0), vec3(70.0, 0.0, 70.0)),
            (vec3(31.0, 0.0, 0.0), vec3(70.0, 0.2, 33.0)),
            (vec3(3.0, 3.0, 40.0), vec3(12.0, 3.2, 50.0)),
        ]);
        let mut terrain = Terrain::new(level.unwrap(), &GridSettings::default()).unwrap();
        terrain.add_cost(Aabb::new(vec3(50.0, -1.0, 50.0), vec3(55.0, 1.0, 55.0)), 3.0).unwrap();
        terrain.shift_origin(vec3(-20.0, 5.0, 8.0)).unwrap();
        let grid = terrain.grid();
        let cells: Vec<_> = grid.cells().map(|cell| cell.center).collect();
        for _ in 0..400 {
            let mut feet = cells[random.random_range(0..cells.len())];
            feet.y += random.random_range(-1.0..2.0);
            let step = math2d::lift(math2d::direction(random.random_range(0.0..6.3)), 0.0);
            for _ in 0..150 {
                feet += step * 0.2;
                let footing = grid.cell_at(feet).map(|cell| (grid.height(cell), grid.cost(cell)));
                assert_eq!(grid.footing_at(feet), footing, "{feet}");
                feet.y = footing.map_or(feet.y, |it| it.0);
            }
        }
    }
}
