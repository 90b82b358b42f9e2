//! Bakes a tile map, exactly.

use glam::{IVec2, Vec3};

use super::grid::{CHUNK, CHUNK_COLUMNS, Cell, Chunk, Grid, MAX_CHUNKS, NO_CELL, SIDES};
use crate::level::{Tile, TileMap};
use crate::{Result, check};

/// Fine enough for a person in a doorway one meter wide.
const DEFAULT_CELL_SIZE: f32 = 0.5;

pub(super) fn bake(map: &TileMap, widest: Option<f32>) -> Result<Grid> {
    let split = (map.size() / widest.unwrap_or(DEFAULT_CELL_SIZE) - 1e-3).ceil().max(1.0) as i32;
    let cell_size = map.size() / split as f32;
    let span = |tiles: usize| (tiles * split as usize).div_ceil(CHUNK as usize);
    let (wide, deep) = (span(map.columns()), span(map.rows()));
    check::count("grid chunks", wide.saturating_mul(deep), MAX_CHUNKS)?;
    let floor = |column: IVec2| map.get(column.div_euclid(IVec2::splat(split))) == Tile::Floor;
    let mut chunks: Vec<Chunk> = (0..wide * deep)
        .map(|index| IVec2::new((index % wide) as i32, (index / wide) as i32))
        .map(|at| bake_chunk(at, cell_size, &floor))
        .collect();
    for index in 0..chunks.len() {
        join(&mut chunks, index, wide, &floor);
    }
    chunks.retain(|chunk| !chunk.cells.is_empty());
    Ok(Grid::new(Vec3::ZERO, cell_size, chunks))
}

fn local(column: usize) -> IVec2 {
    IVec2::new(column as i32 % CHUNK, column as i32 / CHUNK)
}

fn bake_chunk(at: IVec2, cell_size: f32, floor: &impl Fn(IVec2) -> bool) -> Chunk {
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
    let (mut starts, mut cells) = (vec![0], Vec::new());
    for column in 0..CHUNK_COLUMNS {
        let here = local(column);
        if floor(first + here) {
            let squared = (-reach..=reach)
                .map(|dz| {
                    dz * dz + along_row[((here.y + dz + reach) * CHUNK + here.x) as usize].pow(2)
                })
                .fold(i32::MAX, i32::min);
            let meters = ((squared as f32).sqrt() * cell_size).min(Grid::MAX_CLEARANCE);
            cells.push(Cell {
                height: 0.0,
                sides: [NO_CELL; 4],
                column: column as u16,
                clearance: Cell::pack_clearance(meters),
            });
        }
        starts.push(cells.len() as u16);
    }
    cells.shrink_to_fit();
    Chunk { at, starts, cells, beside: [None; 4] }
}

/// Links each cell of one chunk to the floor beside it.
fn join(chunks: &mut [Chunk], index: usize, wide: usize, floor: &impl Fn(IVec2) -> bool) {
    let size = IVec2::splat(CHUNK);
    for cell in 0..chunks[index].cells.len() {
        let column = chunks[index].at * CHUNK + local(chunks[index].cells[cell].column.into());
        chunks[index].cells[cell].sides = SIDES.map(|side| {
            let (chunk, within) = ((column + side) / size, (column + side) % size);
            if !floor(column + side) {
                return NO_CELL;
            }
            chunks[chunk.y as usize * wide + chunk.x as usize].starts
                [(within.y * CHUNK + within.x) as usize]
        });
    }
}
