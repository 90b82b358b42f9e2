//! How much work an update may do, and what it did.

use serde::{Deserialize, Serialize};

/// The counted instructions in a unit of work.
const UNIT: u64 = 1000;
/// The reserve for plans against a hit, and the most that one update draws on it, in budgets.
const RESERVE: u64 = 14;
const DRAW: u64 = 2;
/// No search runs while the debt is over this many budgets, and one over this many is forgiven.
const DEEP_DEBT: u64 = 2;
const MAX_DEBT: u64 = 4;
/// It fills again in this many seconds: so slowly that a fight which never lets up has few long frames.
const REFILL: f64 = 300.0;

/// The work that one update may spend on forecasting, stamping, planning and learning.
///
/// A unit is about 1,000 instructions. Work is counted and never timed, so results are the same on
/// a slow machine. The most urgent goes first, and what is left waits for a later update. A step
/// that has begun may overdraw the budget, which the next updates make up for. A plan against a hit
/// may take twice the budget more, from a reserve of 14 budgets that fills again in five minutes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Budget(u32);

impl Budget {
    /// Nothing is ever deferred.
    pub const UNLIMITED: Self = Self(u32::MAX);

    /// However few the `units`, each update forecasts one threat and takes one plan further.
    pub const fn new(units: u32) -> Self {
        Self(units)
    }

    /// What [`Self::new`] was given.
    pub const fn units(self) -> u32 {
        self.0
    }
}

impl Default for Budget {
    /// 7,500 units, which serve 1,000 agents in a heavy fight.
    fn default() -> Self {
        Self(7500)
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
    /// The windows in those stamps.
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
}

impl Stats {
    /// All the work that the budget limits.
    pub fn work(&self) -> u32 {
        let parts = [self.forecast_work, self.stamp_work, self.plan_work, self.learn_work];
        parts.into_iter().fold(0, u32::saturating_add)
    }
}

pub(super) fn units(work: u64) -> u32 {
    u32::try_from(work.div_ceil(UNIT)).unwrap_or(u32::MAX)
}

/// Keeps the budget's accounts, in counted instructions.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub(super) struct Accounts {
    /// By how much the last updates overdrew their allowance and the reserve.
    debt: u64,
    pub is_deep_in_debt: bool,
    /// How much of the reserve is used up.
    drawn: u64,
    /// What this update may spend, what more it may draw for plans against a hit, and its spending.
    allowance: u64,
    reserve: u64,
    spent: u64,
}

impl Accounts {
    /// Begins an update, `dt` seconds after the last.
    pub fn open(&mut self, budget: Budget, dt: f32) {
        let budget = u64::from(budget.0) * UNIT;
        let full = RESERVE * budget;
        let refill = (full as f64 * f64::from(dt) / REFILL) as u64;
        self.drawn = self.drawn.min(full).saturating_sub(refill);
        self.reserve = (full - self.drawn).min(DRAW * budget);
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

    /// What this update may draw from the reserve.
    pub fn reserve(&self) -> u64 {
        self.reserve
    }

    pub fn spend(&mut self, work: u64) {
        self.spent += work;
    }

    /// Ends an update. An overdraft comes out of the reserve first.
    pub fn close(&mut self) {
        let overdraft = self.spent.saturating_sub(self.allowance);
        self.drawn += overdraft.min(self.reserve);
        self.debt += overdraft.saturating_sub(self.reserve);
    }
}
