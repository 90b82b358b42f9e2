//! The [`World`] owns everything, and runs the frame.

mod agents;
mod budget;
mod crew;
mod desk;
mod draw;
mod edit;
mod inspect;
mod member;
mod motion;
mod queries;
mod renew;
mod round;
mod save;
mod schedule;
mod stir;
mod things;
mod threat;
mod tracker;
mod update;
mod watch;

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

pub use budget::{Budget, Stats};
pub use motion::Motion;
pub use things::Thing;
pub use threat::Threat;

use crate::behavior::{Behavior, Claims, CustomBehavior, Event, Menaces, Outbox, Quarry};
use crate::danger::{Coverage, DangerMap};
use crate::level::Level;
use crate::nav::{GridSettings, Terrain};
use crate::predict::Estimator;
use crate::util::check;
use crate::util::ids::Slots;
use crate::{AgentId, Error, PlayerId, Profile, ProfileId, Result, ThreatId};
use crew::Crew;
use desk::Desk;
use member::Member;
use round::Tray;
use schedule::Schedule;
use stir::News;
use tracker::{Tracker, Wait};

/// How a [`World`] is set up.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Settings {
    /// How the level is baked, for [`World::new`].
    pub grid: GridSettings,
    /// The bodies that [`World::danger`] can be asked about. It grows to hold every profile.
    pub coverage: Coverage,
    /// Decides every random draw.
    pub seed: u64,
    /// The work that one update may do.
    pub budget: Budget,
    /// Whether to stamp with AVX where the processor has it. The results are the same without.
    pub vectors: bool,
}

impl Default for Settings {
    fn default() -> Self {
        let coverage = Coverage::new(crate::danger::Subject::new(0.5));
        Self {
            grid: GridSettings::default(),
            coverage,
            seed: 0,
            budget: Budget::default(),
            vectors: true,
        }
    }
}

/// What is needed to follow a player, beside what its hunters share.
#[derive(Clone, Serialize, Deserialize)]
struct Tracked {
    estimator: Estimator,
    pending: Option<Motion>,
    observed_at: f64,
}

/// A level with its agents, players and threats.
///
/// Each frame, [`observe`](Self::observe) what has moved, call [`update`](Self::update), and read
/// each agent's [`advice`](Self::advice). Whatever is added, observed or ordered describes the
/// moment of the next update, and takes effect in it.
pub struct World {
    terrain: Arc<Terrain>,
    /// Rises whenever the terrain may have changed.
    terrain_revision: u64,
    map: DangerMap,
    seed: u64,
    now: f64,
    /// How far ahead vehicles are forecast, in seconds.
    horizon: f32,
    profiles: Slots<ProfileId, Profile>,
    agents: Slots<AgentId, Member>,
    desk: Desk,
    players: Slots<PlayerId, Quarry>,
    tracked: BTreeMap<PlayerId, Tracked>,
    threats: Slots<ThreatId, Tracker>,
    behaviors: Vec<(String, Box<dyn CustomBehavior>)>,
    /// The last update's events, and the shouts that are on their way.
    told: Outbox,
    news: News,
    budget: Budget,
    /// By how much the last update overdrew the budget.
    debt: u64,
    /// How much of the budget's reserve is used up.
    drawn: u64,
    stats: Stats,
    /// Agents that run side by side veer by the last update's.
    claims: Claims,
    // The rest is made afresh in each update.
    menaces: Menaces,
    doubted: Vec<(Wait, ThreatId)>,
    trays: Vec<Tray>,
    schedule: Schedule,
    crew: Crew,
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
        Ok(Self {
            terrain: terrain.into(),
            terrain_revision: 0,
            map: DangerMap::new(settings.coverage)?,
            seed: settings.seed,
            now: 0.0,
            horizon: update::LEAST_HORIZON,
            profiles: Slots::default(),
            agents: Slots::default(),
            desk: Desk::default(),
            players: Slots::default(),
            tracked: BTreeMap::new(),
            threats: Slots::default(),
            behaviors: Vec::new(),
            told: Outbox::default(),
            news: News::new(),
            budget: settings.budget,
            debt: 0,
            drawn: 0,
            stats: Stats::default(),
            menaces: Menaces::default(),
            claims: Claims::default(),
            doubted: Vec::new(),
            trays: Vec::new(),
            schedule: Schedule::default(),
            crew: Crew::new(),
        })
    }

    /// The sum of all updates' `dt`, in seconds.
    pub fn time(&self) -> f64 {
        self.now
    }

    /// The level and its grid.
    pub fn terrain(&self) -> &Terrain {
        &self.terrain
    }

    /// What happened in the last update.
    pub fn events(&self) -> &[Event] {
        &self.told.events
    }

    /// What the last update did, and what it had to put off.
    pub fn stats(&self) -> &Stats {
        &self.stats
    }

    /// Changes the work that each update may do.
    pub fn set_budget(&mut self, budget: Budget) {
        self.budget = budget;
    }

    /// Makes a profile available to agents. A new radius prepares routes, which takes up to a second
    /// on a large level.
    pub fn add_profile(&mut self, profile: Profile) -> ProfileId {
        self.cover(&profile);
        self.profiles.insert_unchecked(profile)
    }

    /// Replaces a profile, for every agent that has it.
    pub fn replace_profile(&mut self, id: ProfileId, profile: Profile) -> Result<()> {
        self.profiles.get(id)?;
        self.cover(&profile);
        *self.profiles.get_mut(id)? = profile;
        let users = self.agents.iter_mut().filter(|(_, member)| member.agent.profile == id);
        users.for_each(|(_, member)| member.agent.unsettle());
        Ok(())
    }

    /// Adds a behavior of the game's own, for profiles that list `name` under `custom`.
    pub fn add_behavior(
        &mut self,
        name: &str,
        behavior: impl CustomBehavior + 'static,
    ) -> Result<Behavior> {
        if self.behaviors.iter().any(|(taken, _)| taken == name) {
            return Err(Error::invalid(
                "name",
                format!("is taken: there is a behavior {name:?} already"),
            ));
        }
        check::count("custom behaviors", self.behaviors.len() + 1, u16::MAX.into())?;
        self.behaviors.push((name.to_owned(), Box::new(behavior)));
        self.agents.iter_mut().for_each(|(_, member)| member.agent.unsettle());
        Ok(Behavior::Custom(self.behaviors.len() as u16 - 1))
    }

    /// Readies the routes, the map and its horizon for a profile.
    fn cover(&mut self, Profile(tuning): &Profile) {
        // Its radius is in range, and the first route would otherwise pay for this mid-game.
        self.terrain.prepare(tuning.body.radius).ok();
        let old = (*self.map.coverage(), self.horizon);
        let coverage = Coverage { largest: old.0.largest.max(tuning.subject()), ..old.0 };
        self.horizon = self.horizon.max(tuning.flee_vehicle.look_ahead + update::HORIZON_SLACK);
        if (coverage, self.horizon) != old {
            self.map.set_coverage(coverage);
            self.threats.iter_mut().for_each(|(_, tracker)| tracker.invalidate());
            self.redraw(|_| true);
        }
    }
}
