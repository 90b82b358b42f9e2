//! Turns geometry into chunks of cells.
//!
//! Meshes are baked in blocks of chunks, each with a margin as wide as the greatest clearance, so
//! that any chunk can be baked again on its own. [`raster`] cuts triangles into a square around
//! each anchor, [`floors`] finds where one can stand there, [`clearance`] measures from the
//! triangles themselves, and [`cells`] lays cells between the anchors.

mod cells;
mod clearance;
mod floors;
mod plane;
mod polygon;
mod raster;
mod scan;
mod stairs;
mod survey;
mod tiles;

use glam::{DVec3, IVec2, Vec2, Vec3, Vec3Swizzles};
use parry3d::bounding_volume::{Aabb, BoundingVolume};

use super::chunk::{CHUNK, CHUNK_BITS, CHUNK_COLUMNS, Chunk};
use super::grid::MAX_CHUNKS;
use super::scenery::{Placed, Role};
use super::threads::Threads;
use super::{Grid, GridSettings, advice};
use crate::level::TileMap;
use crate::util::math2d::rectangle;
use crate::util::pause::{at_once, pause};
use crate::util::work::{self, Meter};
use crate::util::{check, portable};
use crate::{Error, Result};
use rustc_hash::FxHashMap;
pub use survey::Omission;

/// Fine enough for a body of radius 0.3 m in a doorway 0.9 m wide, however the door is turned.
const MESH_CELL_SIZE: f32 = 0.25;
/// Fine enough for the same body in a doorway of one 1 m tile.
const TILE_CELL_SIZE: f32 = 0.5;
/// Chunks along one side of a block.
const BLOCK: i32 = 4;
/// A whole level is baked in groups of blocks with this many chunks along one side. Larger groups
/// waste less on margins, but outgrow the cache and leave threads idle.
const GROUP: i32 = 2 * BLOCK;
/// Above and below all geometry, in meters.
const SKY: f32 = 1e9;

/// Settings that were checked, with the cell size chosen. Bounds are in the grid's frame.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Recipe {
    pub settings: GridSettings,
    pub cell_size: f32,
}

/// The chunks from `low` to `high` inclusive.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Block {
    pub low: IVec2,
    pub high: IVec2,
}

impl Block {
    /// The smallest block that holds all of `chunks`.
    pub fn around(chunks: impl Iterator<Item = IVec2>) -> Option<Self> {
        let merge = |a: Self, b: Self| Self { low: a.low.min(b.low), high: a.high.max(b.high) };
        chunks.map(|at| Self { low: at, high: at }).reduce(merge)
    }

    pub fn chunks(self) -> impl Iterator<Item = IVec2> + Clone {
        rectangle(self.low, self.high)
    }

    pub fn contains(self, at: IVec2) -> bool {
        at.cmpge(self.low).all() && at.cmple(self.high).all()
    }
}

impl Recipe {
    pub fn new(settings: &GridSettings, tiles: Option<&TileMap>) -> Result<Self> {
        settings.check()?;
        let cell_size = match tiles {
            Some(map) => {
                let widest = settings.cell_size.unwrap_or(TILE_CELL_SIZE);
                // The nudge keeps an exact multiple from being split once more.
                map.size() / (map.size() / widest - 1e-3).ceil().max(1.0)
            }
            None => settings.cell_size.unwrap_or(MESH_CELL_SIZE),
        };
        check::range("cell_size", cell_size, 0.05..=100.0, "m, once tiles are split evenly")?;
        let settings = GridSettings { cell_size: Some(cell_size), ..settings.clone() };
        Ok(Self { settings, cell_size })
    }

    /// The greatest difference in height between cells that are joined. A cell at the floor's edge
    /// has the height of another of its corners, hence two cells of slope.
    pub fn climb(&self) -> f32 {
        self.settings.step + 2.0 * self.cell_size * portable::tan(self.settings.slope)
    }

    pub fn empty_grid(&self) -> Grid {
        Grid::new(self.cell_size, self.climb())
    }

    /// How many columns away geometry can still change a cell.
    fn margin(&self) -> i32 {
        (Grid::MAX_CLEARANCE / self.cell_size).ceil() as i32 + 3
    }

    /// The chunks that geometry in `area` can change, which is in the frame at `frame`.
    pub fn reach(&self, area: &Aabb, frame: DVec3) -> Block {
        let column = |point: Vec3| {
            ((point.as_dvec3() + frame).xz() / f64::from(self.cell_size)).floor().as_ivec2()
        };
        let low = column(area.mins) - self.margin();
        let high = column(area.maxs) + self.margin();
        Block { low: low >> CHUNK_BITS, high: high >> CHUNK_BITS }
    }

    /// The box in which geometry can change a block, in the frame at `frame`.
    pub fn surroundings(&self, block: Block, frame: DVec3) -> Aabb {
        let margin = self.margin() + 1;
        let corner = |column: IVec2| -> Vec2 {
            (column.as_dvec2() * f64::from(self.cell_size) - frame.xz()).as_vec2()
        };
        let low = corner(block.low * CHUNK - margin);
        let high = corner((block.high + 1) * CHUNK + margin);
        Aabb::new(Vec3::new(low.x, -SKY, low.y), Vec3::new(high.x, SKY, high.y))
    }

    /// Whether any piece of a level is near enough to a block to change it.
    pub fn can_change(&self, placed: &Placed, block: Block) -> bool {
        placed.level.pieces_in(self.surroundings(block, placed.origin)).next().is_some()
    }

    /// Blocks that cover every chunk that a level can change, found without baking any.
    pub fn blocks(&self, placed: &Placed) -> Result<Vec<Block>> {
        let mut open = vec![self.reach(&placed.level.bounds(), placed.origin)];
        let mut blocks = Vec::new();
        let mut covered = 0;
        while let Some(block) = open.pop() {
            let meets = |bounds: Aabb| bounds.intersects(&self.surroundings(block, DVec3::ZERO));
            if !self.settings.bounds.is_none_or(meets) || !self.can_change(placed, block) {
                continue;
            }
            let size = block.high - block.low + 1;
            if size.max_element() > BLOCK {
                let axis = usize::from(size.y > size.x);
                let mut first = block;
                let mut second = block;
                second.low[axis] += (size[axis] + BLOCK) / (2 * BLOCK) * BLOCK;
                first.high[axis] = second.low[axis] - 1;
                open.extend([second, first]);
                continue;
            }
            covered += size.element_product() as usize;
            if covered > MAX_CHUNKS {
                return Err(self.too_large(placed));
            }
            blocks.push(block);
        }
        Ok(blocks)
    }

    fn too_large(&self, placed: &Placed) -> Error {
        let size = placed.level.bounds().extents();
        let hint = advice::frame_hint(&placed.level);
        let problem = format!(
            "is {:.0} by {:.0} m, and at {} m a cell it is past the limit of {MAX_CHUNKS} chunks of \
             {CHUNK} by {CHUNK} cells; bake only the playable part by giving bounds, choose a \
             larger cell size, or check the level's units{hint}",
            size.x, size.z, self.cell_size
        );
        Error::invalid("level", problem)
    }

    /// Bakes every chunk of a block, the empty ones too, from the levels around it.
    pub async fn bake(
        &self,
        block: Block,
        levels: &[&Placed],
        out: &mut Vec<Chunk>,
        meter: &Meter,
    ) -> Result<()> {
        if let [Placed { level, role: Role::Solid, origin: DVec3::ZERO, .. }] = levels
            && let Some(map) = level.tiles()
            && self.splits_evenly(map.size())
            && self.settings.bounds.is_none()
        {
            for at in block.chunks() {
                out.push(tiles::bake(map, self, at));
                pause(meter, 2 * work::SPOT * CHUNK_COLUMNS as u64).await;
            }
            return Ok(());
        }
        let raster = raster::FragmentGrid::new(self, block, levels, meter).await?;
        let mut floors = floors::Floors::new(&raster);
        let work = work::SPOT * floors.spots.len() as u64;
        pause(meter, work + work::FRAGMENT / 2 * raster.fragment_count() as u64).await;
        clearance::measure(&raster, &mut floors);
        pause(meter, work).await;
        for at in block.chunks() {
            let chunk = cells::lay(&raster, &floors, at)?;
            pause(meter, work::SPOT * (CHUNK_COLUMNS + chunk.cells.len()) as u64).await;
            out.push(chunk);
        }
        Ok(())
    }

    fn splits_evenly(&self, tile: f32) -> bool {
        tile / (tile / self.cell_size).round() == self.cell_size
    }

    /// Bakes one level alone. `progress` hears the share that is done.
    pub fn bake_all(
        &self,
        placed: &Placed,
        threads: Threads,
        progress: &mut dyn FnMut(f32),
    ) -> Result<Grid> {
        let blocks = self.blocks(placed)?;
        let first = self.reach(&placed.level.bounds(), placed.origin).low;
        let group_of = |block: &Block| ((block.low - first) / GROUP).to_array();
        let mut sorted = blocks.clone();
        sorted.sort_by_key(group_of);
        let groups: Vec<_> = sorted.chunk_by(|a, b| group_of(a) == group_of(b)).collect();
        let mut baked = FxHashMap::default();
        for (done, chunks) in
            (1..).zip(threads.map(&groups, |(), group| self.bake_group(group, placed)))
        {
            baked.extend(chunks?.into_iter().map(|chunk| (chunk.at, chunk)));
            progress(done as f32 / groups.len() as f32);
        }
        let mut grid = self.empty_grid();
        for at in blocks.into_iter().flat_map(Block::chunks) {
            baked.remove(&at).into_iter().for_each(|chunk| grid.replace(chunk));
        }
        Ok(grid)
    }

    /// The chunks that have cells, in and between some blocks.
    fn bake_group(&self, group: &[Block], placed: &Placed) -> Result<Vec<Chunk>> {
        let mut chunks = Vec::new();
        let whole = Block::around(group.iter().flat_map(|block| [block.low, block.high]));
        let bake = |block, out: &mut Vec<Chunk>| {
            at_once(async |meter| self.bake(block, &[placed], out, meter).await)
        };
        // Geometry that is too dense for the group may still do for each block.
        if whole.is_none_or(|whole| bake(whole, &mut chunks).is_err()) {
            chunks.clear();
            group.iter().try_for_each(|&block| bake(block, &mut chunks))?;
        }
        chunks.retain(|chunk| !chunk.cells.is_empty());
        Ok(chunks)
    }
}
