//! Bakes a tile map, exactly.

use glam::IVec2;

use super::Recipe;
use crate::level::{Tile, TileMap};
use crate::nav::Grid;
use crate::nav::chunk::{CHUNK, CHUNK_COLUMNS, Cell, Chunk, SIDES, local};

/// Bakes one chunk of a map whose corner lies at the grid's origin.
pub(super) fn bake(map: &TileMap, recipe: &Recipe, at: IVec2) -> Chunk {
    let cell_size = recipe.cell_size;
    let split = IVec2::splat((map.size() / cell_size).round() as i32);
    let floor = |column: IVec2| map.get(column.div_euclid(split)) == Tile::Floor;
    let reach = (Grid::MAX_CLEARANCE / cell_size).ceil() as i32;
    let first = at * CHUNK;
    // The distance transform splits by axis: first along each row, then across the rows.
    let blocked = |corner: IVec2| {
        [IVec2::ZERO, IVec2::X, IVec2::Y, IVec2::ONE].iter().any(|&back| !floor(corner - back))
    };
    let mut along_row = Vec::new();
    for z in -reach..CHUNK + reach {
        let row: Vec<bool> =
            (-reach..CHUNK + reach).map(|x| blocked(first + IVec2::new(x, z))).collect();
        let near =
            |x: i32, gap: i32| row[(x + reach - gap) as usize] || row[(x + reach + gap) as usize];
        along_row.extend((0..CHUNK).map(|x| (0..reach).find(|&gap| near(x, gap)).unwrap_or(reach)));
    }
    let mut cells = Vec::new();
    for column in 0..CHUNK_COLUMNS {
        let here = local(column);
        if floor(first + here) {
            let squared = (-reach..=reach)
                .map(|dz| {
                    dz * dz + along_row[((here.y + dz + reach) * CHUNK + here.x) as usize].pow(2)
                })
                .fold(i32::MAX, i32::min);
            let meters = ((squared as f32).sqrt() * cell_size).min(Grid::MAX_CLEARANCE);
            let open = (0..4).map(|side| u8::from(floor(first + here + SIDES[side])) << side).sum();
            cells.push(Cell::new(column, 0.0, open, Cell::pack_clearance(meters)));
        }
    }
    Chunk::new(at, cells, recipe.climb())
}
