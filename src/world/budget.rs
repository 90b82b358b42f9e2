//! How much work an update may do, and what it did.

use serde::{Deserialize, Serialize};

/// The counted instructions in a unit of work.
const UNIT: u64 = 1000;
/// The default budget has this many units for so many agents, and no fewer for less.
const USUAL_UNITS: u32 = 7500;
const USUAL_AGENTS: u64 = 1000;
/// No search runs while the debt is over this many budgets, and one over this many is forgiven.
const DEEP_DEBT: u64 = 2;
const MAX_DEBT: u64 = 4;
/// Baking gets one over this of the budget before anything else does, and never less than this.
const BAKING_SHARE: u64 = 5;
const LEAST_BAKING: u64 = 50_000;

/// The work that one update may spend on forecasting, stamping, planning, baking and learning.
///
/// A unit is about 1,000 instructions. Work is counted and never timed, so results are the same on
/// a slow machine. The most urgent goes first, and what is left waits for a later update. A step
/// that has begun may overdraw the budget, which the next updates make up for. An agent that is
/// about to be hit never waits: if the budget has run out, it dashes away and plans later.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Budget(u32);

impl Budget {
    /// Nothing is ever deferred.
    pub const UNLIMITED: Self = Self(u32::MAX);
    const BY_AGENTS: Self = Self(u32::MAX - 1);

    /// The same `units` for any number of agents. However few they are, each update forecasts one
    /// threat and takes one plan further.
    pub const fn new(units: u32) -> Self {
        if units == Self::BY_AGENTS.0 { Self::UNLIMITED } else { Self(units) }
    }

    /// What [`Self::new`] was given. For the default, the units of up to 1,000 agents.
    pub const fn units(self) -> u32 {
        if self.0 == Self::BY_AGENTS.0 { USUAL_UNITS } else { self.0 }
    }

    /// In counted instructions.
    fn work_for(self, agents: usize) -> u64 {
        let agents = if self == Self::BY_AGENTS { agents as u64 } else { 0 };
        u64::from(self.units()) * UNIT * agents.max(USUAL_AGENTS) / USUAL_AGENTS
    }
}

impl Default for Budget {
    /// It follows the number of agents: 7.5 units for each, and at least 7,500.
    fn default() -> Self {
        Self::BY_AGENTS
    }
}

/// What the last update did. Work is in the units of a [`Budget`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Stats {
    /// Threats that were forecast.
    pub forecasts: u32,
    /// The work of that.
    pub forecast_work: u32,
    /// Threats that were stamped.
    pub stamps: u32,
    /// The windows in those stamps. A blast or an area has one.
    pub windows: u32,
    /// The work of that.
    pub stamp_work: u32,
    /// Agents that looked at the threats around them. The budget does not limit this.
    pub looks: u32,
    /// Requests that were served: for a route, a plan or an aim at a player.
    pub plans: u32,
    /// Of those, the ones that needed a search in space and time.
    pub searches: u32,
    /// The work of all those requests.
    pub plan_work: u32,
    /// Threats that wait for a new forecast.
    pub deferred_threats: u32,
    /// Agents that wait to plan.
    pub deferred_agents: u32,
    /// Of those, the ones in the midst of a search.
    pub suspended_searches: u32,
    /// Seconds for which the longest of those threats and agents has waited.
    pub longest_wait: f32,
    /// The work of learning the game's physics.
    #[serde(default)]
    pub learn_work: u32,
    /// The work of baking the grid and mending the routes after an edit of the terrain.
    #[serde(default)]
    pub bake_work: u32,
    /// Agents that dashed away from a hit, for want of the budget to plan. It does not limit this.
    #[serde(default)]
    pub dashes: u32,
}

impl Stats {
    /// All the work that the budget limits.
    pub fn work(&self) -> u32 {
        let parts =
            [self.forecast_work, self.stamp_work, self.plan_work, self.learn_work, self.bake_work];
        parts.into_iter().fold(0, u32::saturating_add)
    }
}

pub(super) fn units(work: u64) -> u32 {
    u32::try_from(work.div_ceil(UNIT)).unwrap_or(u32::MAX)
}

/// Keeps the budget's accounts, in counted instructions.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub(super) struct Accounts {
    /// By how much the last updates overdrew their allowance.
    debt: u64,
    pub is_deep_in_debt: bool,
    /// By how much baking has overdrawn its share. It makes up for that alone, so that its long
    /// steps hold up no search.
    baking_debt: u64,
    /// What this update may spend, and its spending.
    allowance: u64,
    spent: u64,
}

impl Accounts {
    /// Begins an update of so many agents.
    pub fn open(&mut self, budget: Budget, agents: usize) {
        let budget = budget.work_for(agents);
        // A debt takes at most half of an update, so that urgent work never waits for it.
        let repaid = self.debt.min(budget / 2);
        self.allowance = budget - repaid;
        self.debt = (self.debt - repaid).min(MAX_DEBT * budget);
        self.is_deep_in_debt = self.debt > DEEP_DEBT * budget;
        self.spent = 0;
    }

    pub fn left(&self) -> u64 {
        self.allowance.saturating_sub(self.spent)
    }

    pub fn spend(&mut self, work: u64) {
        self.spent += work;
    }

    /// Lets `bake` use its share of the update, if it has not overdrawn that. It returns its work.
    pub fn lend_to_baking(&mut self, bake: impl FnOnce(u64) -> u64) {
        let share = (self.allowance / BAKING_SHARE).max(LEAST_BAKING);
        let work = share.checked_sub(self.baking_debt).map_or(0, bake);
        self.baking_debt = (self.baking_debt + work).saturating_sub(share);
        self.spend(work.min(self.allowance / 2));
    }

    /// Ends an update.
    pub fn close(&mut self) {
        self.debt += self.spent.saturating_sub(self.allowance);
    }
}
