//! The baked file: a signature, a version, a CRC-32 of the rest, and the rest in postcard's format.

use std::path::Path;

use glam::{DVec3, IVec2, Vec3};
use parry3d::bounding_volume::Aabb;
use serde::{Deserialize, Serialize};

use super::bake::Recipe;
use super::chunk::{CHUNK, CHUNK_COLUMNS, Cell, Chunk, MAX_FLOORS};
use super::edit::{CostArea, MAX_SHIFT, TiedLink};
use super::grid::MAX_CHUNKS;
use super::keyed::KeyedList;
use super::link::StoredLink;
use super::scenery::{Placed, Role};
use super::settings::check_box;
use super::{GridSettings, Link, Terrain};
use crate::level::StoredLevel;
use crate::util::{check, text};
use crate::{Error, Result};

const SIGNATURE: &[u8] = b"SIDESTEP TERRAIN";
/// Version 2 only adds two-sided triangles, so one reader serves both.
const VERSION: u32 = 2;

#[derive(Serialize, Deserialize)]
struct Stored {
    settings: StoredSettings,
    shift: DVec3,
    levels: Vec<StoredPlaced>,
    added: KeyedList<StoredPlaced>,
    chunks: Vec<(IVec2, Vec<StoredCell>)>,
    links: KeyedList<StoredLink>,
    costs: KeyedList<([Vec3; 2], u8)>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct StoredSettings {
    cell_size: f32,
    height: f32,
    step: f32,
    slope: f32,
    radius: f32,
    bounds: Option<[Vec3; 2]>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct StoredPlaced {
    level: StoredLevel,
    role: Role,
    origin: DVec3,
}

#[derive(Serialize, Deserialize)]
struct StoredCell {
    /// Columns since the cell before.
    advance: u16,
    height: f32,
    open: u8,
    clearance: u8,
}

impl Terrain {
    /// Writes the terrain as a baked file, with its geometry, obstacles, parts, links and costs
    /// under their ids. It fails if the game's own [`Collision`](crate::level::Collision) is in use.
    pub fn to_bytes(&self) -> Result<Vec<u8>> {
        if self.has_own_collision() {
            let problem = "uses the game's own collision, which no file holds";
            return Err(Error::invalid("terrain", problem));
        }
        self.to_bytes_without_own_collision()
    }

    pub(crate) fn has_own_collision(&self) -> bool {
        self.scenery.own.is_some()
    }

    pub(crate) fn to_bytes_without_own_collision(&self) -> Result<Vec<u8>> {
        if self.is_baking() {
            let mut baked = self.clone();
            baked.finish_baking();
            return baked.to_bytes_without_own_collision();
        }
        let used = self.grid.chunks.iter().filter(|chunk| !chunk.cells.is_empty());
        let stored = Stored {
            settings: self.stored_settings(),
            shift: self.shifted(),
            levels: self.stored_levels(),
            added: self.added.filter_map(|&slot| self.scenery.get(slot).map(store_level)),
            chunks: used.map(|chunk| (chunk.at, store_cells(&chunk.cells))).collect(),
            links: self.links.filter_map(|tied| Some(tied.link.store())),
            costs: self.costs.filter_map(|it| Some(([it.area.mins, it.area.maxs], it.steps))),
        };
        let body = postcard::to_allocvec(&stored)
            .map_err(|error| Error::invalid("terrain", format!("cannot be written: {error}")))?;
        let checksum = crc32fast::hash(&body).to_le_bytes();
        Ok([SIGNATURE, &VERSION.to_le_bytes(), &checksum, &body].concat())
    }

    pub(super) fn stored_settings(&self) -> StoredSettings {
        let GridSettings { height, step, slope, radius, bounds, .. } = self.recipe.settings;
        let bounds = bounds.map(|it| [it.mins, it.maxs]);
        StoredSettings { cell_size: self.recipe.cell_size, height, step, slope, radius, bounds }
    }

    /// The levels that the terrain was made from, without obstacles and parts.
    pub(super) fn stored_levels(&self) -> Vec<StoredPlaced> {
        let is_added = |slot| self.added.iter().any(|(_, &added)| added == slot);
        self.scenery.iter().filter(|it| !is_added(it.0)).map(|it| store_level(it.1)).collect()
    }

    /// Reads a baked file from disk.
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        Self::from_bytes(&text::read_bytes(path)?).map_err(|error| error.in_file(path))
    }

    /// Reads what [`Self::to_bytes`] wrote.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        let damaged = || Error::read("this baked file is cut short or damaged; bake it again");
        let rest = bytes.strip_prefix(SIGNATURE);
        let rest = rest.ok_or_else(|| Error::read("this is not a baked Sidestep terrain"))?;
        let (version, rest) = rest.split_first_chunk().ok_or_else(damaged)?;
        let (checksum, body) = rest.split_first_chunk().ok_or_else(damaged)?;
        let version = u32::from_le_bytes(*version);
        if !(1..=VERSION).contains(&version) {
            return Err(Error::read(format!(
                "this baked file has version {version}, and this build reads 1 to {VERSION}; bake it again"
            )));
        }
        if crc32fast::hash(body) != u32::from_le_bytes(*checksum) {
            return Err(damaged());
        }
        postcard::from_bytes::<Stored>(body).map_err(|_| damaged())?.restore()
    }
}

fn store_level(Placed { level, role, origin, .. }: &Placed) -> StoredPlaced {
    StoredPlaced { level: StoredLevel::from(&**level), role: *role, origin: *origin }
}

fn store_cells(cells: &[Cell]) -> Vec<StoredCell> {
    let mut column = 0;
    let store = |cell: &Cell| StoredCell {
        advance: (cell.column() - std::mem::replace(&mut column, cell.column())) as u16,
        height: cell.height,
        open: cell.open(),
        clearance: cell.clearance,
    };
    cells.iter().map(store).collect()
}

/// A checksum guards against accidents only, so every number is checked as a caller's would be.
impl Stored {
    fn restore(self) -> Result<Terrain> {
        let StoredSettings { cell_size, height, step, slope, radius, bounds } = self.settings;
        let bounds = bounds.map(|[low, high]| Aabb::new(low, high));
        let settings =
            GridSettings { cell_size: Some(cell_size), height, step, slope, radius, bounds };
        let recipe = Recipe::new(&settings, None)?;
        let within =
            |at: DVec3| at.abs().cmple(DVec3::splat(MAX_SHIFT * f64::from(cell_size))).all();
        require(within(self.shift), "the origin")?;
        let place = |StoredPlaced { level, role, origin }| {
            require(within(origin), "a level's origin")?;
            Role::check(role)?;
            Ok(Placed::new(level.restore()?, role, origin))
        };
        let levels = self.levels.into_iter().map(place).collect::<Result<Vec<_>>>()?;
        check::count("chunks of cells", self.chunks.len(), MAX_CHUNKS)?;
        let mut grid = recipe.empty_grid();
        for (at, cells) in self.chunks {
            let columns = at.as_dvec2().abs().max_element() * f64::from(CHUNK);
            require(columns <= 2.0 * MAX_SHIFT, "a chunk's place")?;
            grid.replace(Chunk::new(at, restore_cells(&cells)?, recipe.climb()));
        }
        let mut terrain = Terrain::assemble(grid, recipe, levels);
        terrain.added = self.added.try_map(|level| Ok(terrain.scenery.insert(place(level)?)))?;
        terrain.scenery.set_shift(self.shift);
        terrain.grid.set_shift(self.shift);
        terrain.links = self.links.try_map(|stored| {
            let link = Link::restore(stored);
            link.check().map(|()| TiedLink { link, cells: None })
        })?;
        terrain.costs = self.costs.try_map(|([low, high], steps)| {
            let area = Aabb::new(low, high);
            check_box("area", &area).map(|()| CostArea { area, steps })
        })?;
        terrain.apply_links_and_costs();
        Ok(terrain)
    }
}

fn restore_cells(stored: &[StoredCell]) -> Result<Vec<Cell>> {
    let mut column = 0;
    let mut floors = 0;
    let mut cells = Vec::with_capacity(stored.len());
    for cell in stored {
        column += usize::from(cell.advance);
        floors = if cell.advance == 0 { floors + 1 } else { 1 };
        require(column < CHUNK_COLUMNS && floors <= MAX_FLOORS, "a cell")?;
        require(cell.height.is_finite(), "a cell")?;
        cells.push(Cell::new(column, cell.height, cell.open, cell.clearance));
    }
    Ok(cells)
}

fn require(holds: bool, what: &str) -> Result<()> {
    if holds {
        return Ok(());
    }
    Err(Error::read(format!("{what} in this baked file is out of range; bake it again")))
}
