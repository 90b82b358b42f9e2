//! Drives the track step for threats: compares observations with forecasts, then forecasts and
//! stamps the most urgent of those that disagree.

use std::cmp::Reverse;

use arrayvec::ArrayVec;

use super::budget::{Accounts, Stats, units};
use super::pool::WorkerPool;
use super::stimuli::{Stimulus, StimulusQueue};
use crate::ThreatId;
use crate::nav::Terrain;
use crate::threat::{Threats, TrackContext, Wait};
use crate::util::work::Meter;

/// Threats are handed to threads this many at a time.
const BATCH: usize = 256;

/// The threats that wait for a forecast. It is made afresh in each update.
#[derive(Default)]
pub(super) struct ForecastQueue(Vec<(Wait, ThreatId)>);

impl ForecastQueue {
    pub fn reserve(&mut self, threats: usize) {
        self.0.reserve(threats.saturating_sub(self.0.len()));
    }

    /// Threats get up to half of the budget, and at least one is served.
    #[inline(never)]
    pub fn track(
        &mut self,
        threats: &mut Threats,
        (terrain, now): (&Terrain, f64),
        pool: &mut WorkerPool,
        stimuli: &mut StimulusQueue,
        accounts: &mut Accounts,
        stats: &mut Stats,
    ) {
        pool.share(threats.trackers.batches(BATCH), |_, batch| {
            batch.all().for_each(|it| it.1.observe(now))
        });
        threats.renew_obstacles(|ground| stimuli.obstacles.push(ground));
        let Threats { trackers, map, horizon, lessons, solids, .. } = &mut *threats;
        let context =
            &TrackContext { terrain, now, horizon: *horizon, lessons, moving: solids.moving(now) };
        self.0.clear();
        self.0.extend(trackers.iter().filter_map(|(id, tracker)| Some((tracker.wait?, id))));
        let (served, waiting) = self.split(accounts.left() / 2);
        stats.deferred_threats = waiting.len() as u32;
        stats.longest_wait = waiting.iter().map(|it| (now - it.0.since) as f32).fold(0.0, f32::max);

        for batch in served.chunks(BATCH) {
            let picked = trackers.pick(batch.iter().map(|it| it.1));
            let mut jobs: ArrayVec<_, BATCH> = picked.flatten().collect();
            // Long jobs begin first, so that no thread is left with one at the end.
            jobs.sort_unstable_by_key(|tracker| Reverse(tracker.wait.map(|wait| wait.cost)));
            pool.run(jobs.drain(..), |worker, tracker| {
                tracker.forecast(context, map.coverage(), &mut worker.stamper);
            });
        }
        let mut forecast_work = 0;
        let mut stamp_work = 0;
        for &(_, id) in served {
            let Ok(tracker) = trackers.get_mut(id) else { continue };
            let before = map.bounds(id);
            let renewal = tracker.commit(id, map, now);
            solids.renew(id, tracker);
            forecast_work += renewal.forecast_work;
            stamp_work += renewal.stamp_work;
            stats.forecasts += u32::from(renewal.forecast_work > 0);
            if let Some(windows) = renewal.windows {
                stats.stamps += 1;
                stats.windows = stats.windows.saturating_add(windows);
                stimuli.pending.push(Stimulus::Stamp(id, before.union(map.bounds(id))));
            }
        }
        let meter = &Meter::unlimited();
        solids.warn(trackers, now, meter);
        forecast_work += meter.spent();
        stats.forecast_work = units(forecast_work);
        stats.stamp_work = units(stamp_work);
        accounts.spend(forecast_work + stamp_work);
        threats.expire(now);
        threats.reindex(now);
    }

    /// The most urgent that are expected to fit in an allowance, in order of id, and the rest.
    #[expect(clippy::type_complexity, reason = "two halves of one list")]
    fn split(&mut self, allowance: u64) -> (&[(Wait, ThreatId)], &[(Wait, ThreatId)]) {
        self.0.sort_unstable_by(|a, b| a.0.due.total_cmp(&b.0.due).then(a.1.cmp(&b.1)));
        let mut count = 0;
        let mut expected = 0;
        while count < self.0.len() && (count == 0 || expected < allowance) {
            expected += u64::from(self.0[count].0.cost);
            count += 1;
        }
        self.0[..count].sort_unstable_by_key(|it| it.1);
        self.0.split_at(count)
    }
}
