//! The threats' phase: compare observations with forecasts, then forecast and stamp the most urgent
//! of those that disagree.

use std::cmp::Reverse;

use arrayvec::ArrayVec;

use super::World;
use super::budget::units;
use super::stir::Stir;
use super::tracker::Tick;
use crate::ThreatId;
use crate::behavior::EXPLAINED_FOR;
use crate::danger::Stamping;
use crate::util::math2d::Bounds;
use crate::util::prefetch;
use crate::util::work::Meter;

/// Threats are handed to threads this many at a time, removed ones included.
const BATCH: usize = 128;
/// So many are shared out for renewal at once.
const AT_ONCE: usize = 256;

impl World {
    /// Returns the work that it took.
    #[inline(never)]
    pub(super) fn update_threats(&mut self, allowed: u64) -> u64 {
        let Self { terrain, map, threats, doubted, crew, stats, now, .. } = self;
        let tick = Tick { terrain, now: *now, horizon: self.horizon, coverage: *map.coverage() };
        crew.share(threats.batches(BATCH), |_, batch| {
            let live = batch.all().filter(|it| it.1.removed_at.is_none());
            prefetch::pipe(
                live,
                |it| it.1.fetch(),
                |_| {},
                |it| it.1.observe(&tick, map.hazard(it.0)),
            );
        });
        doubted.clear();
        let live = threats.iter().filter(|it| it.1.removed_at.is_none());
        doubted.extend(live.filter_map(|(id, tracker)| Some((tracker.wait()?, id))));
        doubted.sort_unstable_by(|a, b| a.0.due.total_cmp(&b.0.due).then(a.1.cmp(&b.1)));
        let (mut granted, mut expected) = (0, 0);
        while let Some((wait, _)) =
            doubted.get(granted).filter(|_| granted == 0 || expected < allowed)
        {
            (granted, expected) = (granted + 1, expected + wait.cost);
        }
        let (served, waiting) = doubted.split_at_mut(granted);
        stats.deferred_threats = waiting.len() as u32;
        stats.longest_wait =
            waiting.iter().fold(0.0, |most, it| most.max((*now - it.0.since) as f32));
        served.sort_unstable_by_key(|it| it.1);
        for some in served.chunks(AT_ONCE) {
            let mut jobs: ArrayVec<_, AT_ONCE> =
                threats.pick(some.iter().map(|it| it.1)).flatten().collect();
            // Long jobs begin first, so that no thread is left with one at the end.
            jobs.sort_unstable_by_key(|tracker| Reverse(tracker.wait().map(|wait| wait.cost)));
            crew.run(jobs.drain(..), |worker, tracker| tracker.renew(&tick, &mut worker.stamper));
        }
        let (mut forecasting, mut stamping) = (0, 0);
        for &(_, id) in served.iter() {
            let Ok(tracker) = threats.get_mut(id) else { continue };
            let (before, done) = (map.bounds(id), tracker.commit(id, map, *now));
            (forecasting, stamping) = (forecasting + done.forecasting, stamping + done.stamping);
            stats.forecasts += u32::from(done.forecasting > 0);
            if let Some(windows) = done.windows {
                (stats.stamps, stats.windows) =
                    (stats.stamps + 1, stats.windows.saturating_add(windows));
                self.news.stirs.push(Stir::Stamp(id, before.union(map.bounds(id))));
            }
        }
        (stats.forecast_work, stats.stamp_work) = (units(forecasting), units(stamping));
        self.review_threats();
        forecasting + stamping
    }

    pub(super) fn list_menaces(&mut self) {
        self.menaces.clear();
        let menaces = self.threats.iter().filter_map(|(id, it)| it.menace(id, &self.map, self.now));
        menaces.for_each(|menace| self.menaces.push(menace));
    }

    /// Lists the menaces, and drops the threats that are long over.
    fn review_threats(&mut self) {
        let Self { map, now, menaces, .. } = self;
        menaces.clear();
        self.threats.retain(|id, tracker| {
            tracker.menace(id, map, *now).into_iter().for_each(|menace| menaces.push(menace));
            if tracker.removed_at.is_none() && !tracker.is_spent(id, map, *now) {
                tracker.active_at = *now;
            }
            let keep = *now - tracker.removed_at.unwrap_or(tracker.active_at) <= EXPLAINED_FOR;
            if !keep {
                map.take(id);
            }
            keep
        });
    }

    /// Stamps again, as they are, the hazards whose reach is `touched`. So the map always follows
    /// from the hazards and the terrain alone, and a save need not hold it.
    pub(super) fn redraw(&mut self, touched: impl Fn(Bounds) -> bool) {
        let (coverage, meter) = (&{ *self.map.coverage() }, &Meter::unlimited());
        let job = Stamping { terrain: &self.terrain, coverage, meter };
        let ids: Vec<ThreatId> =
            self.threats.iter().map(|it| it.0).filter(|&id| touched(self.map.reach(id))).collect();
        for id in ids {
            let mut stamp = self.map.take(id);
            stamp.draw(&job, &mut self.crew.first.stamper);
            self.map.put(id, stamp);
        }
    }
}
