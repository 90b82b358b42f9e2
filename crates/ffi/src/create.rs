//! Making a world from a level.

use sidestep::level::{Level, Tile, TileMap};
use sidestep::nav::{GridSettings, Terrain};
use sidestep::{Coordinates, Settings, World};

use crate::memory::{self, Input, Output, growing};
use crate::session::{self, SidestepWorld, with};
use crate::status::{Fault, Result, SidestepStatus, guard};
use crate::values::{SidestepVec3, choose};

/// A game's axes, unit, forward direction and winding.
#[repr(u32)]
pub enum SidestepCoordinates {
    /// Meters, right-handed, Y up, facing +Z, counterclockwise.
    YUp = 0,
    /// Meters, right-handed, Z up, facing +X, counterclockwise.
    ZUp = 1,
    /// Meters, right-handed, Y up, facing -Z, counterclockwise.
    Bevy = 2,
    /// Meters, right-handed, Y up, facing -Z, clockwise.
    Godot = 3,
    /// Meters, left-handed, Y up, facing +Z, clockwise.
    Unity = 4,
    /// Centimeters, left-handed, Z up, facing +X, counterclockwise.
    Unreal = 5,
    /// 2D with +Y up the screen, facing +X. Z is height above the floor.
    Xy = 6,
    /// 2D with +Y down the screen, facing +X. Z is height above the floor.
    XyDown = 7,
}

/// The order of a triangle's corners on the screen, seen from outside.
#[repr(u32)]
#[allow(missing_docs)]
pub enum SidestepWinding {
    /// That of the coordinates.
    Usual = 0,
    Clockwise = 1,
    Counterclockwise = 2,
}

/// What fills one square of a tile map.
#[repr(u32)]
pub enum SidestepTile {
    /// Ground at height 0.
    Floor = 0,
    /// A block 3 m high.
    Wall = 1,
    /// No ground.
    Pit = 2,
}

/// How a world is set up. A field that is 0 takes its default.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct SidestepSettings {
    /// The struct's sizeof.
    pub size: u32,
    /// A SidestepCoordinates. The next three fields adjust it.
    pub coordinates: u32,
    /// The length of the game's unit, such as 1/32 for 32 pixels to the meter.
    pub meters_per_unit: f32,
    /// The level axis that a body faces along until it is rotated.
    pub forward: SidestepVec3,
    /// A SidestepWinding.
    pub winding: u32,
    /// The width of the grid's cells: 0.25 m, or 0.5 m for tiles.
    pub cell_size: f32,
    /// The headroom that agents need: 1.8 m.
    pub height: f32,
    /// The highest step that agents take: 0.4 m.
    pub step: f32,
    /// The steepest floor: 45 degrees, in radians.
    pub slope: f32,
    /// The radius of the smallest agent: 0.2 m.
    pub radius: f32,
    /// Decides every random draw.
    pub seed: u64,
}
growing!(SidestepSettings, 56);

impl SidestepSettings {
    fn game(&self) -> Result<Coordinates> {
        let mut game = choose!("coordinates", self.coordinates, SidestepCoordinates {
            YUp => Coordinates::Y_UP,
            ZUp => Coordinates::Z_UP,
            Bevy => Coordinates::BEVY,
            Godot => Coordinates::GODOT,
            Unity => Coordinates::UNITY,
            Unreal => Coordinates::UNREAL,
            Xy => Coordinates::XY,
            XyDown => Coordinates::XY_DOWN,
        })?;
        if self.meters_per_unit != 0.0 {
            game = game.with_unit(self.meters_per_unit)?;
        }
        if self.forward != SidestepVec3::default() {
            game = game.with_forward(self.forward.raw())?;
        }
        choose!("winding", self.winding, SidestepWinding {
            Usual => game,
            Clockwise => game.with_clockwise(true),
            Counterclockwise => game.with_clockwise(false),
        })
    }

    fn library(&self, game: Coordinates) -> Settings {
        let length = |value: f32| (value != 0.0).then(|| game.length_in(value));
        let mut settings = Settings::default();
        settings.seed = self.seed;
        let grid = &mut settings.grid;
        grid.cell_size = length(self.cell_size);
        grid.height = length(self.height).unwrap_or(grid.height);
        grid.step = length(self.step).unwrap_or(grid.step);
        grid.radius = length(self.radius).unwrap_or(grid.radius);
        grid.slope = if self.slope == 0.0 { grid.slope } else { self.slope };
        settings
    }
}

pub(crate) unsafe fn create(
    settings: *const SidestepSettings,
    world: *mut *mut SidestepWorld,
    terrain: impl FnOnce(Coordinates, &GridSettings) -> Result<Terrain>,
) -> SidestepStatus {
    guard(|| {
        // SAFETY: the rule for pointers.
        let mut out = unsafe { Output::plain("world", world, 1)? };
        out.set(0, std::ptr::null_mut());
        // SAFETY: the rule for pointers.
        let given = (!settings.is_null()).then(|| unsafe { Input::one("settings", settings) });
        let given = given.transpose()?.unwrap_or_default();
        let game = given.game()?;
        let settings = given.library(game);
        let world = World::with_terrain(terrain(game, &settings.grid)?, settings)?;
        out.set(0, session::open(world, game));
        Ok(())
    })
}

pub(crate) unsafe fn mesh(
    game: Coordinates,
    (vertices, vertex_count): (*const SidestepVec3, usize),
    (indices, index_count): (*const u32, usize),
) -> Result<Level> {
    // SAFETY: the rule for pointers.
    let (vertices, indices) = unsafe {
        (
            memory::slice("vertices", vertices, vertex_count)?,
            memory::slice("indices", indices, index_count)?,
        )
    };
    let (triangles, []) = indices.as_chunks() else {
        return Err(Fault::invalid(
            "index_count",
            format!("must be a multiple of 3, not {index_count}"),
        ));
    };
    let vertices: Vec<_> = vertices.iter().map(|vertex| vertex.raw()).collect();
    Ok(Level::from_triangles_in(game, &vertices, triangles)?)
}

/// Bakes a world from a mesh, with three indices to a triangle. `settings` may be NULL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sidestep_world_from_triangles(
    settings: *const SidestepSettings,
    vertices: *const SidestepVec3,
    vertex_count: usize,
    indices: *const u32,
    index_count: usize,
    world: *mut *mut SidestepWorld,
) -> SidestepStatus {
    // SAFETY: the rule for pointers.
    unsafe {
        create(settings, world, |game, grid| {
            Ok(Terrain::new(mesh(game, (vertices, vertex_count), (indices, index_count))?, grid)?)
        })
    }
}

/// Bakes a world from SidestepTile values, row after row. The first has a corner at the origin.
/// Columns run along +X, and rows along the other level axis. `settings` may be NULL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sidestep_world_from_tiles(
    settings: *const SidestepSettings,
    tiles: *const u8,
    tile_count: usize,
    columns: usize,
    tile_size: f32,
    world: *mut *mut SidestepWorld,
) -> SidestepStatus {
    let tile = |&tile: &u8| choose!("tiles", tile, SidestepTile { Floor => Tile::Floor, Wall => Tile::Wall, Pit => Tile::Pit, });
    // SAFETY: the rule for pointers.
    unsafe {
        create(settings, world, |game, grid| {
            let tiles = memory::slice("tiles", tiles, tile_count)?.iter().map(tile);
            let map =
                TileMap::new(game.length_in(tile_size), columns, tiles.collect::<Result<_>>()?)?;
            Ok(Terrain::from_tiles_in(game, map, grid)?)
        })
    }
}

/// Makes a world from what `sidestep bake` or sidestep_world_to_baked wrote. The file brings its own
/// grid, whatever `settings` says of it. `settings` may be NULL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sidestep_world_from_baked(
    settings: *const SidestepSettings,
    bytes: *const u8,
    byte_count: usize,
    world: *mut *mut SidestepWorld,
) -> SidestepStatus {
    // SAFETY: the rule for pointers.
    unsafe {
        create(settings, world, |_, _| {
            Ok(Terrain::from_bytes(memory::slice("bytes", bytes, byte_count)?)?)
        })
    }
}

/// Lists the bytes of a baked file that holds the world's level, grid and obstacles.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sidestep_world_to_baked(
    world: *mut SidestepWorld,
    bytes: *mut u8,
    capacity: usize,
    count: *mut usize,
) -> SidestepStatus {
    with(world, |session| {
        // SAFETY: the rule for pointers.
        let list = unsafe { Output::plain("bytes", bytes, capacity)?.counted(count)? };
        list.fill(session.world.terrain().to_bytes()?)
    })
}

/// Makes a world with no ground yet, for a level that is streamed in parts. `settings` may be NULL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sidestep_world_empty(
    settings: *const SidestepSettings,
    world: *mut *mut SidestepWorld,
) -> SidestepStatus {
    // SAFETY: the rule for pointers.
    unsafe { create(settings, world, |_, grid| Ok(Terrain::empty(grid)?)) }
}
