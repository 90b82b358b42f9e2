//! A level together with its grid.

use super::{Grid, GridSettings, tile_bake};
use crate::level::{Collision, Level};
use crate::{Error, Result};

/// The ground that agents act on: a level's collision geometry and the grid baked from it.
#[derive(Clone, Debug)]
pub struct Terrain {
    level: Level,
    grid: Grid,
}

impl Terrain {
    /// Bakes the grid for a level.
    pub fn new(level: Level, settings: &GridSettings) -> Result<Self> {
        settings.check()?;
        let tiles = level.tiles().ok_or_else(|| Error::invalid("level", "must be a tile map"))?;
        let grid = tile_bake::bake(tiles, settings.cell_size)?;
        Ok(Self { level, grid })
    }

    /// Where agents can walk.
    pub fn grid(&self) -> &Grid {
        &self.grid
    }

    /// What projectiles bounce off and what blocks sight.
    pub fn collision(&self) -> &dyn Collision {
        &self.level
    }
}
