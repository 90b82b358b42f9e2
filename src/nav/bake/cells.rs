//! Lays a cell wherever one of its corners has room, so that cells reach up to walls and ledges.

use glam::IVec2;

use super::floors::Floors;
use super::raster::FragmentGrid;
use crate::Result;
use crate::nav::chunk::{CHUNK, CHUNK_COLUMNS, Cell, Chunk, MAX_FLOORS, local};
use crate::util::check;

/// A cell's corners. Bit 0 of the index is a step along x, and bit 1 along z.
const CORNERS: [IVec2; 4] = [IVec2::ZERO, IVec2::X, IVec2::Y, IVec2::ONE];
/// The corners on each side of a cell, as bits.
const SIDE_CORNERS: [u8; 4] = [0b1010, 0b1100, 0b0101, 0b0011];

pub(super) fn lay(raster: &FragmentGrid, floors: &Floors, at: IVec2) -> Result<Chunk> {
    let has_room = |spot: usize| floors.spots[spot].clearance > 0.0;
    // Two cells of one column that are nearer than this are the two sides of a low wall.
    let apart = (raster.recipe.settings.height + raster.recipe.settings.step) / 2.0;
    let mut cells: Vec<Cell> = Vec::new();
    for column in 0..CHUNK_COLUMNS {
        let first = cells.len();
        for (corner, &offset) in CORNERS.iter().enumerate() {
            let square = raster.square(at * CHUNK + local(column) + offset - raster.first);
            for spot in square.map_or(0..0, |square| floors.of(square)).filter(|&it| has_room(it)) {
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
