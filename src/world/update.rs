//! The frame, phase by phase.

use glam::Vec3;

use super::budget::units;
use super::member::AT_REST;
use super::{Stats, Tracked, World};
use crate::Result;
use crate::util::check;

/// Vehicles are forecast at least this far ahead, and this much beyond any look-ahead, in seconds.
pub(super) const LEAST_HORIZON: f32 = 3.0;
pub(super) const HORIZON_SLACK: f32 = 1.0;
/// The longest frame, in seconds.
const MAX_DT: f32 = 3600.0;
/// Steering assumes that the next frame is like the last, but no longer than this, in seconds.
const LONGEST_STEP: f32 = 0.1;

/// The reserve for plans against a hit, and the most that one update draws on it, in budgets.
const RESERVE: u64 = 14;
const DRAW: u64 = 2;
/// It fills again in this many seconds: so slowly that a fight which never lets up has few long frames.
const REFILL: f64 = 300.0;

impl World {
    /// Moves the clock on by `dt` seconds, which may be 0, and renews all advice.
    pub fn update(&mut self, dt: f32) -> Result<()> {
        check::range("dt", dt, 0.0..=MAX_DT, "s")?;
        self.now += f64::from(dt);
        self.told.events.clear();
        self.stats = Stats::default();
        // An overdraft is paid off by halves, so that urgent work is never kept waiting by it.
        let budget = self.budget.steps();
        let allowed = budget - self.debt.min(budget / 2);
        let on_threats = self.update_threats(allowed / 2);
        self.update_players();
        let step = dt.min(LONGEST_STEP);
        self.watch(step);
        let full = RESERVE * budget;
        let refill = (full as f64 * f64::from(dt) / REFILL) as u64;
        self.drawn = self.drawn.min(full).saturating_sub(refill);
        let reserve = (full - self.drawn).min(DRAW * budget);
        let on_plans = self.plan(allowed.saturating_sub(on_threats), reserve);
        self.stats.plan_work = units(on_plans);
        let over = (on_threats + on_plans).saturating_sub(allowed);
        self.drawn += over.min(reserve);
        self.debt = over.saturating_sub(reserve);
        self.advise(step);
        Ok(())
    }

    /// Like [`Self::update`], with the same result bit for bit, on the threads of a rayon pool: the
    /// one that this is called in, with `ThreadPool::install`, or else the global one.
    #[cfg(feature = "parallel")]
    pub fn update_parallel(&mut self, dt: f32) -> Result<()> {
        self.crew.threads = rayon::current_num_threads();
        let result = self.update(dt);
        self.crew.threads = 1;
        result
    }

    fn update_players(&mut self) {
        for (&id, Tracked { estimator, pending, observed_at }) in &mut self.tracked {
            let Ok(quarry) = self.players.get_mut(id) else { continue };
            let Some(seen) = pending.take() else {
                if self.now - *observed_at > AT_REST {
                    quarry.velocity = Vec3::ZERO;
                }
                continue;
            };
            (quarry.position, *observed_at) = (seen.position, self.now);
            quarry.velocity = seen.velocity.unwrap_or_else(|| {
                // A refused sample only leaves the estimate as it was.
                estimator.push(self.now, seen.position, None).ok();
                estimator.estimate().velocity
            });
        }
    }
}
