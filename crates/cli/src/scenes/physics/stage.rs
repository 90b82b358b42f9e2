//! A level prepared once, for any number of scenes.

use std::sync::Arc;

use anyhow::Result;
use rapier3d::parry::bounding_volume::Aabb;
use rapier3d::parry::math::Pose;
use rapier3d::parry::shape::SharedShape;
use sidestep::glam::{Vec2, Vec3};
use sidestep::level::{Level, TileMap};
use sidestep::nav::{GridSettings, Terrain};

use super::MIN_FLATNESS;
use super::solids::Solids;

/// A point this far over the ground is clear of it, in meters.
const SKIN: f32 = 0.05;
/// Ground lies within so many meters of the height of its cell.
const STEP: f32 = 0.5;

/// One level twice over: as the simulator collides with it and as the library sees it.
/// Clones share both.
#[derive(Clone)]
pub struct Stage {
    /// What bodies, grenades and vehicles collide with.
    pub solids: Arc<Solids>,
    /// What policies plan on.
    pub terrain: Arc<Terrain>,
    /// The tiles that it was made from, if it was.
    pub tiles: Option<Arc<TileMap>>,
}

impl Stage {
    fn new(solids: Solids, level: Level, settings: &GridSettings) -> Result<Self> {
        let tiles = level.tiles().cloned().map(Arc::new);
        let terrain = Arc::new(Terrain::new(level, settings)?);
        Ok(Self { solids: Arc::new(solids), terrain, tiles })
    }

    /// Prepares a tile map.
    pub fn from_tiles(tiles: TileMap) -> Result<Self> {
        Self::from_level(Level::from_tiles(tiles)?, &GridSettings::default())
    }

    /// Prepares a level from its tiles if it has them, or else from its triangles.
    pub fn from_level(level: Level, settings: &GridSettings) -> Result<Self> {
        let solids = match level.tiles() {
            Some(tiles) => Solids::from_tiles(tiles),
            None => Solids::from_triangles(level.triangles())?,
        };
        Self::new(solids, level, settings)
    }

    /// Prepares a terrain that is baked already.
    pub fn from_terrain(terrain: Terrain) -> Result<Self> {
        let solids = Arc::new(Solids::from_triangles(terrain.triangles())?);
        Ok(Self { solids, terrain: Arc::new(terrain), tiles: None })
    }

    /// Prepares solid boxes that lie along the axes.
    pub fn from_blocks(blocks: &[Aabb], settings: &GridSettings) -> Result<Self> {
        let level = Level::from_shapes(blocks.iter().map(|block| {
            let half = block.half_extents();
            (Pose::from_translation(block.center()), SharedShape::cuboid(half.x, half.y, half.z))
        }))?;
        Self::new(Solids::from_blocks(blocks), level, settings)
    }

    /// The heights over a spot at which there is ground that agents can use, highest first.
    pub fn floors_at(&self, spot: Vec2) -> Vec<f32> {
        let (grid, bounds) = (self.terrain.grid(), self.solids.bounds());
        let at = |height| Vec3::new(spot.x, height, spot.y);
        let is_usable = |&height: &f32| {
            // The grid stops a cell short of walls and ledges.
            let around = [Vec3::ZERO, Vec3::X, Vec3::Z, Vec3::NEG_X, Vec3::NEG_Z];
            let mut cells = around
                .iter()
                .filter_map(|side| grid.cell_under(at(height) + side * grid.cell_size()));
            cells.any(|it| (it.center.y - height).abs() <= STEP)
                && !self.solids.contains(at(height + SKIN))
        };
        let column = Aabb::new(at(bounds.mins.y), at(bounds.maxs.y));
        let tops = self.solids.tops(&column).filter(|top| top.flatness >= MIN_FLATNESS);
        let mut heights: Vec<f32> = tops.map(|top| top.height).filter(is_usable).collect();
        heights.sort_by(|a, b| b.total_cmp(a));
        heights.dedup_by(|below, above| *above - *below < self.terrain.settings().height - SKIN);
        heights
    }
}
