//! How much work an update may do, and what it did.

use serde::{Deserialize, Serialize};

/// The counted steps in a unit of work.
const UNIT: u64 = 1000;

/// The work that one update may spend on forecasting, stamping and planning.
///
/// A unit is about 1,000 instructions. Work is counted and never timed, so results are the same on
/// a slow machine. The most urgent goes first, and what is left waits for a later update. A step
/// that has begun may overdraw the budget, which the next update makes up for. A plan against a hit
/// may take twice the budget more, from a reserve of 14 budgets that fills again in five minutes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Budget(u32);

impl Budget {
    /// Nothing is ever deferred.
    pub const UNLIMITED: Self = Self(u32::MAX);

    /// However few the `units`, each update renews one threat and takes one plan further.
    pub const fn new(units: u32) -> Self {
        Self(units)
    }

    /// What [`Self::new`] was given.
    pub const fn units(self) -> u32 {
        self.0
    }

    pub(super) fn steps(self) -> u64 {
        u64::from(self.0) * UNIT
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
    /// Turns in which an agent made a route or a plan, or aimed at a player.
    pub plans: u32,
    /// Of those, the turns that needed a search in space and time.
    pub searches: u32,
    /// The work of all those turns.
    pub plan_work: u32,
    /// Threats that wait for a new forecast.
    pub deferred_threats: u32,
    /// Agents that wait to plan.
    pub deferred_agents: u32,
    /// Of those, the ones in the midst of a search.
    pub suspended_searches: u32,
    /// Seconds for which the longest of those threats and agents has waited.
    pub longest_wait: f32,
}

impl Stats {
    /// All the work that the budget limits.
    pub fn work(&self) -> u32 {
        self.forecast_work.saturating_add(self.stamp_work).saturating_add(self.plan_work)
    }
}

pub(super) fn units(steps: u64) -> u32 {
    u32::try_from(steps.div_ceil(UNIT)).unwrap_or(u32::MAX)
}
