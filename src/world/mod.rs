//! The [`World`] owns everything. Setting it up is here, what a game tells it in `calls`, what a
//! game asks in `queries`, the frame in `update`, and saves in `save`.

mod agent_io;
mod agents;
mod budget;
mod calls;
mod draw;
mod hunting;
mod pool;
mod profiles;
mod queries;
mod save;
mod scheduler;
mod settings;
mod spare;
mod stimuli;
mod tactics;
mod thing;
mod track;
mod update;

use std::sync::Arc;

use glam::{Vec3, Vec3Swizzles};

pub use budget::{Budget, Stats};
pub use save::{RestoreReport, Snapshot};
pub use settings::Settings;
pub use thing::Thing;

use crate::agent::{AgentSettings, Behavior, Outbox, Player};
use crate::behavior::CustomBehavior;
use crate::level::Level;
use crate::nav::{Grid, PartPatches, Terrain};
use crate::threat::Threats;
use crate::util::check;
use crate::util::ids::{Owners, Slots};
use crate::util::math2d::Bounds;
use crate::{Error, PlayerId, Profile, ProfileId, Result};
use agents::Agents;
use budget::Accounts;
use pool::WorkerPool;
use profiles::LoadedProfile;
use scheduler::Scheduler;
use stimuli::StimulusQueue;
use track::ForecastQueue;

/// A level with its agents, players and threats.
///
/// Each frame, [`observe`](Self::observe) what has moved, call [`update`](Self::update), and read
/// each agent's [`advice`](Self::advice). Whatever is added, observed or ordered describes the
/// moment of the next update, and takes effect in it.
pub struct World {
    // What a game loads.
    terrain: Arc<Terrain>,
    profiles: Slots<ProfileId, LoadedProfile>,
    customs: Vec<(String, Box<dyn CustomBehavior>)>,
    budget: Budget,
    learning: bool,
    // What a save holds.
    seed: u64,
    now: f64,
    agents: Agents,
    players: Slots<PlayerId, Player>,
    threats: Threats,
    /// The last update's events, and the shouts that are on their way.
    outbox: Outbox,
    stimuli: StimulusQueue,
    accounts: Accounts,
    stats: Stats,
    // Working memory.
    forecast_queue: ForecastQueue,
    scheduler: Scheduler,
    pool: WorkerPool,
    /// Rises whenever the terrain may have changed.
    terrain_revision: u64,
    restores: u32,
    rollbacks: u32,
    part_patches: PartPatches,
    restore_report: Option<RestoreReport>,
}

impl World {
    /// The most agents in a world.
    pub const MAX_AGENTS: usize = 1 << 18;
    /// The most players in a world.
    pub const MAX_PLAYERS: usize = 1 << 12;
    /// The most threats in a world, counting those removed within the last ten seconds.
    pub const MAX_THREATS: usize = 1 << 16;

    /// Bakes a level's grid, and makes an empty world on it.
    pub fn new(level: Level, settings: Settings) -> Result<Self> {
        Self::with_terrain(Terrain::new(level, &settings.grid)?, settings)
    }

    /// Makes an empty world on terrain that is already baked. Worlds may share one in an [`Arc`]; the
    /// first edit then copies it.
    pub fn with_terrain(terrain: impl Into<Arc<Terrain>>, settings: Settings) -> Result<Self> {
        let owners = Owners::default();
        Ok(Self {
            terrain: terrain.into(),
            profiles: Slots::default().owned_by(&owners),
            customs: Vec::new(),
            budget: settings.budget,
            learning: settings.learning,
            seed: settings.seed,
            now: 0.0,
            agents: Agents::new(Slots::default().owned_by(&owners)),
            players: Slots::default().owned_by(&owners),
            threats: Threats::new(Slots::default().owned_by(&owners), settings.coverage)?,
            outbox: Outbox::default(),
            stimuli: StimulusQueue::default(),
            accounts: Accounts::default(),
            stats: Stats::default(),
            forecast_queue: ForecastQueue::default(),
            scheduler: Scheduler::default(),
            pool: WorkerPool::new(),
            terrain_revision: 0,
            restores: 0,
            rollbacks: 0,
            part_patches: PartPatches::new(),
            restore_report: None,
        })
    }

    /// Changes the work that each update may do.
    pub fn set_budget(&mut self, budget: Budget) {
        self.budget = budget;
    }

    /// Stops or resumes learning. What has been learned stays in use.
    pub fn set_learning(&mut self, learning: bool) {
        self.learning = learning;
    }

    /// Makes a profile available to agents. A new radius prepares routes, which takes up to a second
    /// on a large level.
    pub fn add_profile(&mut self, profile: Profile) -> ProfileId {
        let profile = self.load(profile);
        self.profiles.insert_with(|_| profile)
    }

    /// Replaces a profile, for every agent that has it.
    pub fn replace_profile(&mut self, id: ProfileId, profile: Profile) -> Result<()> {
        let name = self.profiles.get(id)?.name.clone();
        *self.profiles.get_mut(id)? = LoadedProfile { name, ..self.load(profile) };
        let users = self.agents.iter_mut().filter(|agent| agent.state.profile == id);
        users.for_each(|agent| agent.state.reconsider());
        Ok(())
    }

    /// Adds a behavior of the game's own, for profiles that list `name` under `custom`.
    pub fn add_behavior(
        &mut self,
        name: &str,
        behavior: impl CustomBehavior + 'static,
    ) -> Result<Behavior> {
        if self.customs.iter().any(|(taken, _)| taken == name) {
            let problem = format!("is taken: there is a behavior {name:?} already");
            return Err(Error::invalid("name", problem));
        }
        check::count("custom behaviors", self.customs.len() + 1, u16::MAX.into())?;
        self.customs.push((name.to_owned(), Box::new(behavior)));
        self.agents.iter_mut().for_each(|agent| agent.state.reconsider());
        Ok(Behavior::Custom(self.customs.len() as u16 - 1))
    }

    /// Changes the terrain: doors, streamed parts, links, costs or the origin, or puts another in its
    /// place. Forecasts and routes that the change touches are renewed in the next update. A shift of
    /// the origin moves everything in the world at once.
    ///
    /// Once the clock runs, an obstacle that comes or goes changes collision at once, and walking when
    /// the budget has [baked](Terrain::is_baking) it.
    pub fn edit_terrain<T>(&mut self, edit: impl FnOnce(&mut Terrain) -> T) -> T {
        // An edit gives new ids to the cells of the chunks that it bakes again, and searches hold those.
        let is_searched = self.agents.iter().any(|it| it.1.search.is_some());
        let searched = is_searched.then(|| self.terrain.shared_grid().clone());
        let terrain = Arc::make_mut(&mut self.terrain);
        let before = terrain.shifted();
        terrain.lent = true;
        terrain.defers = self.now > 0.0 && self.budget != Budget::UNLIMITED;
        let result = edit(terrain);
        terrain.defers = false;
        let replaced = !std::mem::take(&mut terrain.lent);
        let shift = (before - terrain.shifted()).as_vec3();
        let mut edits = Vec::new();
        terrain.take_changes(&mut edits);
        let around = edits.iter().map(|edit| Bounds::between(edit.mins.xz(), edit.maxs.xz()));
        let mut changed: Vec<_> = around.map(|it| it.widened(Grid::MAX_CLEARANCE)).collect();
        if replaced {
            changed = vec![Bounds::EVERYWHERE];
        } else if shift != Vec3::ZERO {
            self.shift(shift);
        } else if changed.is_empty() {
            return result;
        }
        self.terrain_revision += 1;
        self.threats.level_changed(&changed, &self.terrain, &mut self.pool.first.stamper);
        for agent in self.agents.iter_mut() {
            changed.iter().for_each(|&ground| agent.level_changed(ground));
        }
        let grid = self.terrain.shared_grid();
        if let Some(old) = searched.filter(|old| !old.is(grid)) {
            for agent in self.agents.iter_mut() {
                agent
                    .search
                    .take_if(|it| shift != Vec3::ZERO || !it.relink(grid, &it.cell_names(&old)));
            }
        }
        result
    }

    fn shift(&mut self, by: Vec3) {
        self.agents.shift(by);
        self.players.iter_mut().for_each(|(_, player)| player.shift(by));
        self.threats.shift(by, &self.terrain, &mut self.pool.first.stamper);
        self.stimuli.shift(by);
        self.outbox.shouts.iter_mut().for_each(|shout| shout.position += by);
    }

    fn load(&mut self, profile: Profile) -> LoadedProfile {
        let loaded = LoadedProfile::new(profile);
        self.make_ready_for(&loaded.agent);
        loaded
    }

    /// Readies the routes, the map and its horizon for a profile.
    fn make_ready_for(&mut self, settings: &AgentSettings) {
        // Its body is in range, and the first route would otherwise pay for this mid-game.
        self.terrain.prepare_for(settings.body.walker()).ok();
        let look_ahead = settings.flee_vehicle.look_ahead;
        let scratch = &mut self.pool.first.stamper;
        self.threats.cover(settings.subject(), look_ahead, &self.terrain, scratch);
    }

    /// Sets aside the memory that updates are likely to need, so that they allocate nothing.
    fn reserve(&mut self) {
        let agents = self.agents.capacity();
        let threats = self.threats.trackers.capacity();
        self.agents.crowd.neighbors.players.reserve(self.players.capacity());
        self.threats.solids.carriers.reserve(self.players.capacity());
        self.outbox.reserve(agents);
        self.stimuli.reserve(2 * agents + threats);
        self.scheduler.reserve(self.agents.slots.len(), agents);
        self.forecast_queue.reserve(threats);
    }
}
