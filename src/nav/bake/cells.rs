//! Lays a cell wherever one of its corners has room, so that cells reach up to walls and ledges.

use glam::IVec2;

use super::floors::{Floors, Spot};
use super::raster::FragmentGrid;
use crate::Result;
use crate::nav::chunk::{CHUNK, CHUNK_COLUMNS, Cell, Chunk, MAX_FLOORS, local};
use crate::util::check;

/// The corners on each side of a cell, as bits. Bit 0 of a corner's number is a step along x, and
/// bit 1 along z.
const SIDE_CORNERS: [u8; 4] = [0b1010, 0b1100, 0b0101, 0b0011];
const ALL_SIDES: u8 = 0b1111;

pub(super) fn lay(raster: &FragmentGrid, floors: &Floors, at: IVec2) -> Result<Chunk> {
    let has_room = |spot: usize| floors.spots[spot].clearance > 0.0;
    // Two cells of one column that are nearer than this are the two sides of a low wall.
    let apart = (raster.recipe.settings.height + raster.recipe.settings.step) / 2.0;
    let mut cells: Vec<Cell> = Vec::with_capacity(CHUNK_COLUMNS);
    let origin = raster.square(at * CHUNK - raster.first).unwrap_or_default();
    let width = raster.size.x as usize;
    for column in 0..CHUNK_COLUMNS {
        let first = cells.len();
        let square = origin + local(column).y as usize * width + local(column).x as usize;
        let around = [0, 1, width, width + 1].map(|by| floors.of(square + by));
        // Away from the floor's edges, each spot at the anchor has one at each other corner.
        let is_inland = |spot: usize| {
            let [east, south] = [0, 1].map(|side| floors.spots[spot].beside(side));
            let far = east.and_then(|east| floors.spots[east].beside(1));
            let is_near =
                |it: usize| (floors.spots[it].height - floors.spots[spot].height).abs() < apart;
            has_room(spot)
                && [east, south, far]
                    .iter()
                    .all(|it| it.is_some_and(|it| has_room(it) && is_near(it)))
        };
        let count = around[0].len();
        if count <= MAX_FLOORS
            && around.iter().all(|it| it.len() == count)
            && around[0].clone().all(is_inland)
        {
            let cell = |it: &Spot| {
                Cell::new(column, it.height, ALL_SIDES, Cell::pack_clearance(it.clearance))
            };
            cells.extend(floors.spots[around[0].clone()].iter().map(cell));
            continue;
        }
        for (corner, spots) in around.into_iter().enumerate() {
            for spot in spots.filter(|&it| has_room(it)) {
                let height = floors.spots[spot].height;
                if cells[first..].iter().any(|cell| (cell.height - height).abs() < apart) {
                    continue;
                }
                let spots = corners_from(floors, spot, corner);
                let with_room: u8 =
                    (0..4).map(|at| u8::from(spots[at].is_some_and(has_room)) << at).sum();
                if (with_room.trailing_zeros() as usize) < corner {
                    continue;
                }
                let open =
                    (0..4).map(|side| u8::from(with_room & SIDE_CORNERS[side] != 0) << side).sum();
                let clearance = if corner == 0 { floors.spots[spot].clearance } else { 0.0 };
                cells.push(Cell::new(column, height, open, Cell::pack_clearance(clearance)));
            }
        }
        check::count("floors above one another", cells.len() - first, MAX_FLOORS)?;
        cells[first..].sort_by(|a, b| a.height.total_cmp(&b.height));
    }
    Ok(Chunk::new(at, cells, raster.recipe.climb()))
}

/// The spots at a cell's corners that are joined to `spot`, which lies at `corner`.
fn corners_from(floors: &Floors, spot: usize, corner: usize) -> [Option<usize>; 4] {
    let along_x = 2 * (corner & 1);
    let along_z = 1 + (corner & 2);
    let mut spots = [None; 4];
    spots[corner] = Some(spot);
    spots[corner ^ 1] = floors.spots[spot].beside(along_x);
    spots[corner ^ 2] = floors.spots[spot].beside(along_z);
    spots[corner ^ 3] = floors.diagonal(spot, along_x, along_z);
    spots
}
