//! How much work an update may do, and what it did.

use sidestep::Budget;

use crate::memory::{Output, growing};
use crate::session::{SidestepWorld, with};
use crate::status::SidestepStatus;

/// The budget with which nothing is ever deferred.
pub const SIDESTEP_UNLIMITED: u32 = 0xFFFF_FFFF;

/// What the last update did. Work is in the budget's units.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct SidestepStats {
    /// The struct's sizeof.
    pub size: u32,
    /// All the work that the budget limits.
    pub work: u32,
    /// Threats that were forecast.
    pub forecasts: u32,
    /// Threats that were stamped on the danger map.
    pub stamps: u32,
    /// Turns in which an agent made a route or a plan, or aimed at a player.
    pub plans: u32,
    /// Threats that wait for a new forecast.
    pub deferred_threats: u32,
    /// Agents that wait to plan.
    pub deferred_agents: u32,
    /// Seconds for which the longest of those has waited.
    pub longest_wait: f32,
}
growing!(SidestepStats, 32);

/// Sets the work that each update may spend on forecasting, stamping and planning, in units of about
/// 1,000 instructions. The most urgent goes first, and the rest waits for a later update.
#[unsafe(no_mangle)]
pub extern "C" fn sidestep_set_budget(world: *mut SidestepWorld, units: u32) -> SidestepStatus {
    with(world, |session| {
        let unlimited = units == SIDESTEP_UNLIMITED;
        session.world.set_budget(if unlimited { Budget::UNLIMITED } else { Budget::new(units) });
        Ok(())
    })
}

/// Reads what the last update did, and what it had to put off.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sidestep_stats(
    world: *mut SidestepWorld,
    stats: *mut SidestepStats,
) -> SidestepStatus {
    with(world, |session| {
        // SAFETY: the rule for pointers.
        let mut out = unsafe { Output::growing("stats", stats, 1)? };
        let stats = session.world.stats();
        out.set(
            0,
            SidestepStats {
                size: 0,
                work: stats.work(),
                forecasts: stats.forecasts,
                stamps: stats.stamps,
                plans: stats.plans,
                deferred_threats: stats.deferred_threats,
                deferred_agents: stats.deferred_agents,
                longest_wait: stats.longest_wait,
            },
        );
        Ok(())
    })
}
