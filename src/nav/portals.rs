//! Doors and the mouths of corridors: where the floor narrows between two wider places.

use glam::{IVec2, Vec2, Vec3, Vec3Swizzles};

use super::chunk::{CHUNK_BITS, ChunkPortal, SIDES};
use super::{CellId, Grid, Terrain};
use crate::util::math2d::rectangle;

/// Half the width of the narrowest and the widest portal, in meters.
const HALF_WIDTHS: std::ops::RangeInclusive<f32> = 0.25..=2.5;
/// How much more room there must be on one side, in meters. Less is a bump in a wall.
const WIDENING: f32 = 0.25;
/// How far each side is followed beyond the portal's half width, in meters.
const DEPTH: f32 = 0.75;
/// Clearance must fall at least this fast towards both walls. It falls at 1 square to a wall.
const WALL_SLOPE: f32 = 0.6;
/// Lines across a passage. The way through is square to each.
const ACROSS: [IVec2; 4] = [IVec2::X, IVec2::Y, IVec2::ONE, IVec2::new(1, -1)];

/// A chokepoint: a door, a gap between obstacles, or the mouth of a corridor.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Portal {
    /// Its middle, on the floor, in meters.
    pub position: Vec3,
    /// From wall to wall in meters, to within a cell.
    pub width: f32,
    /// A unit (x, z) along the way through, to the nearest 45°. Its sign means nothing.
    pub through: Vec2,
}

impl Terrain {
    /// Every portal from 0.5 to 5 m wide. The first call after a change looks through the chunks
    /// that changed; later calls only list what it found.
    pub fn portals(&self) -> impl Iterator<Item = Portal> + '_ {
        self.grid.used_slots().flat_map(|slot| self.grid.portals_in(slot))
    }

    /// The portals within `distance` meters of `point`, on any floor. It looks only at the chunks
    /// there, and finds nothing for a number that is not finite.
    pub fn portals_near(&self, point: Vec3, distance: f32) -> impl Iterator<Item = Portal> + '_ {
        let grid = &self.grid;
        let center = point.xz();
        let [low, high] = [-distance, distance].map(|by| grid.column_at(center + by) >> CHUNK_BITS);
        grid.slots_in(low, high).flat_map(|slot| grid.portals_in(slot)).filter(move |portal| {
            distance.is_finite() && portal.position.xz().distance(center) <= distance
        })
    }
}

impl Grid {
    fn portals_in(&self, slot: u32) -> impl Iterator<Item = Portal> {
        let found = self.chunks[slot as usize].portals.get_or_init(|| self.find_portals(slot));
        found.iter().map(move |portal| {
            let cell = CellId::new(slot, portal.index);
            let through = portal.through.as_vec2().normalize();
            Portal { position: self.anchor(cell), width: 2.0 * self.clearance(cell), through }
        })
    }

    fn find_portals(&self, slot: u32) -> Box<[ChunkPortal]> {
        let found = self.cells_of(slot).filter_map(|cell| {
            let through = self.way_through(cell)?;
            (!self.has_better_twin(cell)).then_some(ChunkPortal { index: cell.index(), through })
        });
        found.collect()
    }

    /// Whether a neighboring anchor marks the same portal and is narrower, or as narrow and first.
    fn has_better_twin(&self, cell: CellId) -> bool {
        let rank = |cell| (self.cell(cell).clearance, self.column(cell).to_array());
        let reach = (self.clearance(cell) / self.cell_size()).ceil() as i32 + 1;
        rectangle(IVec2::splat(-reach), IVec2::splat(reach))
            .filter_map(|offset| self.moved(cell, offset))
            .any(|other| rank(other) < rank(cell) && self.way_through(other).is_some())
    }

    /// The way through a portal at this anchor: walls lie on both sides of it, and along it the
    /// floor goes on no narrower both ways and widens one way.
    fn way_through(&self, cell: CellId) -> Option<IVec2> {
        let room = Some(self.clearance(cell)).filter(|room| HALF_WIDTHS.contains(room))?;
        let room_at = |offset| self.moved(cell, offset).map_or(0.0, |cell| self.clearance(cell));
        let is_portal = |across: IVec2| {
            let stride = across.as_vec2().length() * self.cell_size();
            // The true midline may lie up to half a stride from the anchor.
            let walled = |way: IVec2| {
                let fallen = (room - WALL_SLOPE * stride).max(0.0);
                room_at(way) <= room && room_at(2 * way) <= fallen
            };
            if !(walled(across) && walled(-across)) {
                return false;
            }
            let strides = ((room + DEPTH) / stride).ceil() as i32;
            let sides = [across.perp(), -across.perp()];
            let widest = |middle: IVec2| [-1, 0, 1].map(|by| room_at(middle + by * across));
            let holds = |way: &IVec2| {
                let holds_at =
                    |step| widest(step * *way).iter().any(|&it| it + stride / 3.0 >= room);
                (1..=strides).all(holds_at)
            };
            let widens = |way: &IVec2| room_at(strides * *way) >= room + WIDENING;
            sides.iter().all(holds) && sides.iter().any(widens)
        };
        ACROSS.into_iter().find(|&across| is_portal(across)).map(IVec2::perp)
    }

    /// The cell that one comes to by stepping along a line.
    fn moved(&self, mut cell: CellId, offset: IVec2) -> Option<CellId> {
        let mut rest = offset;
        while rest != IVec2::ZERO {
            let axis =
                usize::from((rest.y * offset.x).abs() > (rest.x * offset.y).abs() || rest.x == 0);
            let side = axis + if rest[axis] < 0 { 2 } else { 0 };
            cell = self.beside(cell, side)?;
            rest -= SIDES[side];
        }
        Some(cell)
    }
}
