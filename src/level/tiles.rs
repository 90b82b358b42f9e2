//! Flat levels made of square tiles.

use glam::{IVec2, Vec3};

use super::{Level, Piece};
use crate::util::check;
use crate::{Error, Result};

/// How thick the slab under a tile map is, in meters.
const FLOOR_THICKNESS: f32 = 1.0;

/// What fills one square of a [`TileMap`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Tile {
    /// Ground at y = 0.
    Floor,
    /// A block [`TileMap::WALL_HEIGHT`] high.
    Wall,
    /// No ground.
    Pit,
}

/// A rectangle of tiles. Column `c` of row `r` starts at x = c · size, z = r · size.
#[derive(Clone, Debug, PartialEq)]
pub struct TileMap {
    size: f32,
    columns: usize,
    tiles: Vec<Tile>,
}

impl TileMap {
    /// The height of a wall, in meters.
    pub const WALL_HEIGHT: f32 = 3.0;
    /// Most tiles in one map.
    pub const MAX_TILES: usize = 1 << 26;

    /// Takes `tiles` row after row, `columns` to a row, each `size` meters wide (0.05 to 100).
    pub fn new(size: f32, columns: usize, tiles: Vec<Tile>) -> Result<Self> {
        check::range("size", size, 0.05..=100.0, "m")?;
        check::count("tiles", tiles.len(), Self::MAX_TILES)?;
        if tiles.is_empty() {
            return Err(Error::invalid("tiles", "is empty: a map needs at least one tile"));
        }
        if !tiles.len().is_multiple_of(columns) {
            let problem = format!("has {} tiles, which do not fill rows of {columns}", tiles.len());
            return Err(Error::invalid("tiles", problem));
        }
        Ok(Self { size, columns, tiles })
    }

    /// Reads rows of `.` (floor), `#` (wall) and `_` (pit), each `size` meters wide.
    pub fn from_rows(size: f32, rows: &[impl AsRef<str>]) -> Result<Self> {
        let columns = rows.first().map_or(0, |row| row.as_ref().chars().count());
        check::count("tiles", columns.saturating_mul(rows.len()), Self::MAX_TILES)?;
        let mut tiles = Vec::new();
        for (index, row) in rows.iter().enumerate() {
            let fault = |problem| Error::invalid("rows", format!("row {}: {problem}", index + 1));
            for (column, letter) in row.as_ref().chars().enumerate() {
                tiles.push(match letter {
                    '.' => Tile::Floor,
                    '#' => Tile::Wall,
                    '_' => Tile::Pit,
                    _ => {
                        return Err(fault(format!(
                            "tile {} is {letter:?}; use `.` for floor, `#` for wall, `_` for pit",
                            column + 1
                        )));
                    }
                });
            }
            let found = tiles.len() - index * columns;
            if found != columns {
                return Err(fault(format!("it has {found} tiles, but the first has {columns}")));
            }
        }
        Self::new(size, columns, tiles)
    }

    /// The width of one tile, in meters.
    pub fn size(&self) -> f32 {
        self.size
    }

    /// How many tiles lie along X.
    pub fn columns(&self) -> usize {
        self.columns
    }

    /// How many tiles lie along Z.
    pub fn rows(&self) -> usize {
        self.tiles.len() / self.columns
    }

    /// The tile at (column, row). Beyond the map's edge lies a pit.
    pub fn get(&self, at: IVec2) -> Tile {
        let column = at.x as usize;
        let row = at.y as usize;
        if column >= self.columns || row >= self.rows() {
            return Tile::Pit;
        }
        self.tiles[row * self.columns + column]
    }

    /// The same tiles with the columns, the rows or both in reverse order.
    pub(crate) fn mirrored(mut self, columns: bool, rows: bool) -> Self {
        if rows {
            self.tiles.reverse();
        }
        if columns != rows {
            self.tiles.chunks_mut(self.columns).for_each(<[Tile]>::reverse);
        }
        self
    }

    pub(super) fn all(&self) -> &[Tile] {
        &self.tiles
    }

    /// Covers the tiles that `wanted` picks with few blocks, from height `bottom` to `top`.
    fn blocks(&self, wanted: fn(Tile) -> bool, bottom: f32, top: f32, out: &mut Vec<Piece>) {
        let mut open: Vec<bool> = self.tiles.iter().map(|&tile| wanted(tile)).collect();
        for start in 0..open.len() {
            let column = start % self.columns;
            let row = start / self.columns;
            let rest_of_row = &open[start..(row + 1) * self.columns];
            let width = rest_of_row.iter().take_while(|&&open| open).count();
            if width == 0 {
                continue;
            }
            let mut depth = 0;
            while let Some(run) = open.get_mut(start + depth * self.columns..)
                && let Some(run) = run.get_mut(..width)
                && run.iter().all(|&open| open)
            {
                run.fill(false);
                depth += 1;
            }
            let corner = |column: usize, y: f32, row: usize| {
                Vec3::new(column as f32 * self.size, y, row as f32 * self.size)
            };
            out.push(Piece::block(
                corner(column, bottom, row),
                corner(column + width, top, row + depth),
            ));
        }
    }
}

impl Level {
    /// Builds a level from tiles. It fails if they are all pits.
    pub fn from_tiles(tiles: TileMap) -> Result<Self> {
        let mut pieces = Vec::new();
        tiles.blocks(|tile| tile != Tile::Pit, -FLOOR_THICKNESS, 0.0, &mut pieces);
        tiles.blocks(|tile| tile == Tile::Wall, 0.0, TileMap::WALL_HEIGHT, &mut pieces);
        Self::from_pieces(pieces, Some(tiles))
    }
}
