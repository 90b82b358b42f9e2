//! The two phases in which agents have their turns by batches: watching for danger, and being advised.

use super::round::{BATCH, Round, Tray};
use super::stir::{News, Stir};
use super::{Member, World};
use crate::AgentId;
use crate::behavior::Situation;
use crate::util::ids::Batch;
use crate::util::work::Meter;

impl World {
    /// Makes room for as many agents as there are.
    pub(super) fn reserve_for_agents(&mut self) {
        while self.trays.len() * BATCH < self.agents.capacity() {
            self.trays.push(Tray::preallocated());
            let room = self.trays.len() * BATCH;
            self.told.reserve(2 * room);
            self.news.reserve(2 * room);
            self.claims.reserve(room);
            self.schedule.reserve(room);
        }
        self.schedule.reserve_searches(self.agents.len());
    }

    #[inline(never)]
    pub(super) fn watch(&mut self, dt: f32) {
        let heard = self.told.shouts.extract_if(.., |shout| shout.heard_at <= self.now);
        self.news.stirs.extend(heard.map(Stir::Shout));
        self.news.spread();
        self.run_rounds(dt, |round, batch, news| round.watch(batch, news));
        self.news.stirs.clear();
        self.claims.clear();
        for tray in &mut self.trays {
            tray.claims.drain(..).for_each(|claim| self.claims.push(claim));
            self.schedule.take_in(&mut tray.tickets, &mut tray.errands);
            self.stats.looks += std::mem::take(&mut tray.looks);
        }
    }

    #[inline(never)]
    pub(super) fn advise(&mut self, dt: f32) {
        self.run_rounds(dt, |round, batch, _| round.advise(batch));
    }

    fn run_rounds(
        &mut self,
        dt: f32,
        work: impl for<'a> Fn(Round<'a>, Batch<'a, AgentId, Member>, &News) + Sync,
    ) {
        let Self { terrain, map, menaces, players, claims, behaviors, profiles, news, .. } = self;
        let world =
            &Situation { terrain, map, menaces, players, claims, behaviors, now: self.now, dt };
        let jobs = self.agents.batches(BATCH).zip(self.desk.rows(BATCH)).zip(&mut self.trays);
        self.crew.share(jobs, |worker, ((batch, row), tray)| {
            let (scratch, meter) = (&mut worker.scratch, Meter::unlimited());
            work(Round { world, profiles, scratch, tray, row, meter }, batch, news);
        });
        self.trays.iter_mut().for_each(|tray| self.told.take_from(&mut tray.out));
    }
}
