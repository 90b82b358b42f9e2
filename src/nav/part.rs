//! Geometry that comes and goes while the world runs: obstacles, and streamed parts of the level.

use glam::{DVec3, IVec2};
use serde::{Deserialize, Serialize};

use super::bake::{Block, Recipe};
use super::chunk::Chunk;
use super::grid::MAX_CHUNKS;
use super::scenery::{Placed, Role};
use super::threads::Threads;
use super::{Grid, Terrain};
use crate::level::Level;
use crate::util::check;
use crate::util::pause::at_once;
use crate::util::work::Meter;
use crate::{Error, Result};

/// Names an obstacle or a streamed part of one [`Terrain`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct PartId(pub(super) u64);

impl PartId {
    /// The id as a number, for a script or another language.
    pub fn to_bits(self) -> u64 {
        self.0
    }

    /// Undoes [`Self::to_bits`].
    pub fn from_bits(bits: u64) -> Self {
        Self(bits)
    }
}

/// Bakes [`Part`]s for one terrain. It borrows nothing, so it can go to another thread.
#[derive(Clone, Debug)]
pub struct Baker {
    recipe: Recipe,
    origin: DVec3,
}

/// A piece of a level with its cells baked, ready for [`Terrain::add_part`].
#[derive(Clone, Debug)]
pub struct Part {
    recipe: Recipe,
    placed: Placed,
    grid: Grid,
}

impl Baker {
    /// Bakes a level whose coordinates are the world's at the time of [`Terrain::baker`]. The
    /// origin may shift before the part is added.
    pub fn bake(&self, level: Level) -> Result<Part> {
        self.bake_as(level, Role::Solid)
    }

    /// Bakes a tile of the game's own navmesh, which is walked on and not collided with. For
    /// `radius`, see [`Terrain::from_navmesh`].
    pub fn bake_navmesh(&self, tile: Level, radius: f32) -> Result<Part> {
        self.bake_as(tile, Role::Navmesh(radius))
    }

    /// Makes a part that is collided with and not walked on, to go with tiles of a navmesh.
    pub fn bake_collision(&self, level: Level) -> Result<Part> {
        self.bake_as(level, Role::Backdrop)
    }

    fn bake_as(&self, level: Level, role: Role) -> Result<Part> {
        role.check()?;
        let placed = Placed::new(level, role, self.origin);
        let grid = self.recipe.bake_all(&placed, Threads::One, &mut |_| {})?;
        Ok(Part { recipe: self.recipe.clone(), placed, grid })
    }
}

impl Terrain {
    /// Adds a closed door, a wall that can break or a parked vehicle. It changes walking, bounces
    /// and sight. The chunks within [`Grid::MAX_CLEARANCE`] of it are baked again: in this call, or
    /// in a running world [over the next updates](Self::is_baking).
    pub fn add_obstacle(&mut self, shape: Level) -> Result<PartId> {
        self.bake_in(Placed::new(shape, Role::Solid, self.shifted()))
    }

    pub(super) fn bake_in(&mut self, placed: Placed) -> Result<PartId> {
        let blocks = self.recipe.blocks(&placed)?;
        if self.may_wait(&placed, &blocks) {
            let id = self.list(placed.clone());
            self.bake_later(id, placed, true, blocks);
            return Ok(id);
        }
        let chunks = at_once(async |meter| self.bake_blocks(blocks, Some(&placed), meter).await)?;
        self.place(placed, chunks)
    }

    /// What bakes parts for this terrain, on any thread.
    pub fn baker(&self) -> Baker {
        Baker { recipe: self.recipe.clone(), origin: self.shifted() }
    }

    /// Adds a streamed part. Only the chunks where it meets other geometry are baked in this call.
    pub fn add_part(&mut self, part: Part) -> Result<PartId> {
        let Part { recipe, placed, mut grid } = part;
        if recipe != self.recipe {
            return Err(Error::invalid("part", "was baked for a terrain with other settings"));
        }
        self.finish_baking();
        let mut baked = std::mem::take(&mut grid.chunks);
        let mut seams = Vec::new();
        let mut chunks = Vec::new();
        for block in recipe.blocks(&placed)? {
            let shared = block.chunks().filter(|&at| self.has_geometry_near(at));
            let seam = Block::around(shared);
            let alone = block.chunks().filter(|&at| seam.is_none_or(|seam| !seam.contains(at)));
            for slot in alone.filter_map(|at| grid.slot(at)) {
                chunks.push(std::mem::take(&mut baked[slot as usize]));
            }
            seams.extend(seam);
        }
        chunks.extend(at_once(async |meter| self.bake_blocks(seams, Some(&placed), meter).await)?);
        self.place(placed, chunks)
    }

    /// Removes an obstacle or a streamed part: a door opens, a wall breaks, a district unloads.
    pub fn remove_part(&mut self, id: PartId) -> Result<()> {
        let unknown = Error::UnknownId { what: "obstacle or part" };
        let listed =
            self.added.get(id.0).and_then(|&slot| Some((slot, self.scenery.get(slot)?.clone())));
        let (slot, placed) = listed.ok_or(unknown)?;
        let blocks = self.recipe.blocks(&placed)?;
        let may_wait = self.may_wait(&placed, &blocks);
        self.scenery.remove(slot);
        if may_wait {
            self.bake_later(id, placed, false, blocks);
            return self.added.remove(id.0, "obstacle or part").map(drop);
        }
        let baked = at_once(async |meter| self.bake_blocks(blocks, None, meter).await);
        match baked.and_then(|chunks| self.check_room(&chunks).map(|()| chunks)) {
            Ok(chunks) => {
                self.note_change(placed.bounds(self.shifted()));
                at_once(async |meter| self.install(chunks, meter).await);
                self.added.remove(id.0, "obstacle or part").map(drop)
            }
            Err(error) => {
                let slot = self.scenery.insert(placed);
                debug_assert_eq!(self.added.get(id.0), Some(&slot), "the freed slot is reused");
                Err(error)
            }
        }
    }

    fn place(&mut self, placed: Placed, chunks: Vec<Chunk>) -> Result<PartId> {
        self.check_room(&chunks)?;
        self.note_change(placed.bounds(self.shifted()));
        let id = self.list(placed);
        at_once(async |meter| self.install(chunks, meter).await);
        Ok(id)
    }

    /// Makes a level part of the scenery.
    fn list(&mut self, placed: Placed) -> PartId {
        let bounds = placed.bounds(self.shifted());
        let slot = self.scenery.insert(placed);
        PartId(self.added.insert(slot, [bounds.mins, bounds.maxs]))
    }

    fn check_room(&self, chunks: &[Chunk]) -> Result<()> {
        let gone = chunks.iter().filter(|chunk| self.grid.slot(chunk.at).is_some()).count();
        let come = chunks.iter().filter(|chunk| !chunk.cells.is_empty()).count();
        check::count("chunks of cells", self.grid.chunk_count() - gone + come, MAX_CHUNKS)
    }

    fn has_geometry_near(&self, at: IVec2) -> bool {
        let block = Block { low: at, high: at };
        let mut near = self.scenery.near(self.recipe.surroundings(block, self.shifted()));
        near.any(|placed| placed.role != Role::Backdrop && self.recipe.can_change(placed, block))
    }

    /// Bakes blocks from the scenery and one more level, and changes nothing.
    pub(super) async fn bake_blocks(
        &self,
        blocks: Vec<Block>,
        extra: Option<&Placed>,
        meter: &Meter,
    ) -> Result<Vec<Chunk>> {
        let mut chunks = Vec::new();
        for block in blocks {
            let area = self.recipe.surroundings(block, self.shifted());
            let levels: Vec<&Placed> = self.scenery.near(area).chain(extra).collect();
            self.recipe.bake(block, &levels, &mut chunks, meter).await?;
        }
        Ok(chunks)
    }
}
