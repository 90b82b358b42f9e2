//! A level together with its grid.

use std::sync::{Arc, OnceLock};

use glam::{DVec3, Vec3};
use parry3d::bounding_volume::Aabb;

use super::backlog::Backlog;
use super::bake::Recipe;
use super::edit::{CostArea, TiedLink};
use super::keyed::KeyedList;
use super::route::Networks;
use super::scenery::{Blocker, Placed, Role, Scenery};
use super::threads::Threads;
use super::{Grid, GridSettings, advice};
use crate::level::{Collision, Level, TileMap};
use crate::util::shared::Shared;
use crate::{Coordinates, Error, Result};

/// The ground that agents act on: a level's collision geometry and the grid baked from it.
#[derive(Clone, Debug)]
pub struct Terrain {
    pub(super) recipe: Recipe,
    pub(super) scenery: Scenery,
    pub(super) grid: Shared<Grid>,
    /// The scenery's slot for each obstacle and part.
    pub(super) added: KeyedList<u32>,
    pub(super) links: KeyedList<TiedLink>,
    pub(super) costs: KeyedList<CostArea>,
    /// Where it has changed since the world last looked.
    pub(super) log: Vec<Aabb>,
    /// Set while a world lends it out for editing, which tells if another was put in its place.
    pub(crate) lent: bool,
    /// Set while it may leave the baking of an obstacle for later.
    pub(crate) defers: bool,
    pub(super) backlog: Backlog,
    pub(super) networks: Shared<Networks>,
    pub(super) fingerprint: OnceLock<u32>,
}

impl Terrain {
    /// Bakes the grid for a level. It fails if the level has no floor that an agent can stand on.
    pub fn new(level: Level, settings: &GridSettings) -> Result<Self> {
        Self::with_progress(level, settings, |_| {})
    }

    /// Like [`Self::new`], and tells `progress` the share that is done, from 0 to 1.
    pub fn with_progress(
        level: Level,
        settings: &GridSettings,
        mut progress: impl FnMut(f32),
    ) -> Result<Self> {
        Self::bake(level, Role::Solid, settings, Threads::One, &mut progress)
    }

    /// Like [`Self::new`], on the threads of the rayon pool that it is called in. The result is the
    /// same, bit for bit.
    #[cfg(feature = "parallel")]
    pub fn new_parallel(level: Level, settings: &GridSettings) -> Result<Self> {
        Self::bake(level, Role::Solid, settings, Threads::Pool, &mut |_| {})
    }

    /// Bakes tiles that start at the game's origin, with columns along its +X and rows along its
    /// other level axis. The tiles' size and the settings are in meters, as always.
    pub fn from_tiles_in(
        game: Coordinates,
        tiles: TileMap,
        settings: &GridSettings,
    ) -> Result<Self> {
        // A tile map lies along the library's +X and +Z, so another is mirrored and then moved back.
        let back = -game.quadrant().min(Vec3::ZERO);
        let size = Vec3::new(tiles.columns() as f32, 0.0, tiles.rows() as f32) * tiles.size();
        let level = Level::from_tiles(tiles.mirrored(back.x > 0.0, back.z > 0.0))?;
        let mut settings = settings.clone();
        settings.bounds = settings.bounds.map(|bounds| bounds.translated(back * size));
        let mut terrain = Self::new(level, &settings)?;
        terrain.shift_origin(back * size)?;
        Ok(terrain)
    }

    /// Lets agents walk on the triangles of a game's own navmesh, whatever their slope, while
    /// `collision` answers sweeps and sight lines: a [`Level`], or the game's own physics.
    ///
    /// A body of `radius` meters may stand on the navmesh's very edge, and a larger one keeps the
    /// difference from it. Give the radius of the agents that the navmesh was made for.
    pub fn from_navmesh(
        navmesh: Level,
        radius: f32,
        collision: impl Collision + 'static,
        settings: &GridSettings,
    ) -> Result<Self> {
        Role::Navmesh(radius).check()?;
        let mut terrain =
            Self::bake(navmesh, Role::Navmesh(radius), settings, Threads::One, &mut |_| {})?;
        let collision = Arc::new(collision);
        // A level has to move when the origin shifts; the game moves its own physics.
        match (collision.clone() as Arc<dyn std::any::Any + Send + Sync>).downcast::<Level>() {
            Ok(level) => {
                terrain.scenery.insert(Placed::new(level, Role::Backdrop, DVec3::ZERO));
            }
            Err(_) => terrain.scenery.own = Some(collision),
        }
        Ok(terrain)
    }

    /// A terrain with no ground yet, for a world that is streamed in [`Part`](super::Part)s.
    pub fn empty(settings: &GridSettings) -> Result<Self> {
        let recipe = Recipe::new(settings, None)?;
        Ok(Self::assemble(recipe.empty_grid(), recipe, []))
    }

    /// The same, for a navmesh that is streamed while the game's own physics answers sweeps and
    /// sight lines. See [`Baker::bake_navmesh`](super::Baker::bake_navmesh).
    pub fn empty_with_collision(
        collision: impl Collision + 'static,
        settings: &GridSettings,
    ) -> Result<Self> {
        let mut terrain = Self::empty(settings)?;
        terrain.scenery.own = Some(Arc::new(collision));
        Ok(terrain)
    }

    fn bake(
        level: Level,
        role: Role,
        settings: &GridSettings,
        threads: Threads,
        progress: &mut dyn FnMut(f32),
    ) -> Result<Self> {
        let recipe = Recipe::new(settings, level.tiles())?;
        let placed = Placed::new(level, role, DVec3::ZERO);
        let grid = recipe.bake_all(&placed, threads, progress)?;
        if grid.chunk_count() == 0 {
            let size = placed.level.bounds().extents();
            let within = if settings.bounds.is_some() { " within the bounds" } else { "" };
            let hint = advice::frame_hint(&placed.level);
            let problem = format!(
                "has no floor to stand on{within}: it measures {:.1} by {:.1} m and is {:.1} m \
                 high; check its units and its up axis{hint}",
                size.x, size.z, size.y
            );
            return Err(Error::invalid("level", problem));
        }
        Ok(Self::assemble(grid, recipe, [placed]))
    }

    pub(super) fn assemble(
        grid: Grid,
        recipe: Recipe,
        levels: impl IntoIterator<Item = Placed>,
    ) -> Self {
        let mut scenery = Scenery::default();
        for placed in levels {
            scenery.insert(placed);
        }
        let (added, links, costs, log, lent, defers, backlog, networks, fingerprint) =
            Default::default();
        let grid = Shared::new(grid);
        Self {
            recipe,
            scenery,
            grid,
            added,
            links,
            costs,
            log,
            lent,
            defers,
            backlog,
            networks,
            fingerprint,
        }
    }

    /// Where agents can walk.
    pub fn grid(&self) -> &Grid {
        &self.grid
    }

    /// The grid as it is now, which later edits leave as it is.
    pub(crate) fn shared_grid(&self) -> &Shared<Grid> {
        &self.grid
    }

    /// Those that it was baked with.
    pub fn settings(&self) -> &GridSettings {
        &self.recipe.settings
    }

    /// Bytes of memory that the grid and the prepared routes take. Geometry is not counted.
    pub fn navigation_bytes(&self) -> usize {
        self.grid.heap_bytes() + self.networks.heap_bytes()
    }

    /// What projectiles bounce off and what blocks sight, obstacles and parts included.
    pub fn collision(&self) -> &dyn Collision {
        self.scenery.collision()
    }

    /// The triangles of [`Self::collision`], but for those of the game's own physics.
    pub fn triangles(&self) -> impl Iterator<Item = [Vec3; 3]> {
        let solid =
            self.scenery.iter().map(|it| it.1).filter(|it| !matches!(it.role, Role::Navmesh(_)));
        solid.flat_map(|placed| {
            let origin = (placed.origin - self.shifted()).as_vec3();
            placed.level.triangles().map(move |corners| corners.map(|it| it + origin))
        })
    }

    /// Anything of [`Self::collision`] that lies between two points. It adds what that takes to `work`.
    pub(crate) fn blocker(&self, from: Vec3, to: Vec3, work: &mut u64) -> Option<Blocker<'_>> {
        self.scenery.blocker(from, to, work)
    }
}
