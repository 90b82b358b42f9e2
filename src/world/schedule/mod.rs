//! The planning phase: agents that have asked to plan get their turns, the most urgent first.
//!
//! Turns are granted in waves. A wave's agents and allowances are fixed before it runs, and its
//! results are taken in afterwards, so the number of threads makes no difference.

mod ticket;

use std::cmp::Reverse;

use arrayvec::ArrayVec;
use glam::Vec3;

use super::World;
use crate::behavior::{Outbox, Quarry, Situation, Turn};
use crate::plan::SlicedSearch;
use crate::util::work::Meter;
pub(super) use ticket::Ticket;

/// The work that is set aside for a turn without a search, and for one with.
const QUICK: u64 = 200_000;
const DEEP: u64 = 2_000_000;
/// Every search is allowed this much, so that it gets somewhere.
const LEAST_DEEP: u64 = 200_000;
/// Most turns in a wave, and most tickets that are looked at to fill one.
const MAX_WAVE: usize = 64;
const MAX_SCAN: usize = 4 * MAX_WAVE;
/// The memory of this many searches is kept for later ones.
const MAX_SPARE: usize = 64;
/// That of one is set aside for every so many agents, and of at most so many.
const READY_SEARCHES: (usize, usize) = (16, 8);

/// One granted turn.
struct Job {
    ticket: Ticket,
    spent: u64,
    out: Outbox,
    /// The player's own, for the time of the turn, if `hunts`.
    quarry: Quarry,
    hunts: bool,
    errand: Option<Box<SlicedSearch>>,
}

#[derive(Default)]
pub(super) struct Schedule {
    /// Those that need no search, and those that do. The next to be served are at the end.
    queues: [Vec<Ticket>; 2],
    /// Quick turns that are held back, to keep other threads busy beside the searches.
    fillers: Vec<Ticket>,
    wave: Vec<Ticket>,
    jobs: Vec<Job>,
    #[expect(clippy::vec_box, reason = "they go back and forth whole")]
    spare: Vec<Box<SlicedSearch>>,
}

impl Schedule {
    pub fn reserve(&mut self, agents: usize) {
        self.queues.iter_mut().chain([&mut self.fillers]).for_each(|queue| queue.reserve(agents));
        self.wave.reserve(MAX_WAVE);
        self.jobs.reserve(MAX_WAVE.saturating_sub(self.jobs.len()));
        self.spare.reserve(MAX_SPARE.saturating_sub(self.spare.len()));
    }

    /// Sets aside memory for the searches that so many agents are likely to have under way at once.
    pub fn reserve_searches(&mut self, agents: usize) {
        let wanted = agents.div_ceil(READY_SEARCHES.0).min(READY_SEARCHES.1);
        self.spare
            .resize_with(wanted.max(self.spare.len()), || Box::new(SlicedSearch::preallocated()));
    }

    #[expect(clippy::vec_box, reason = "they go back and forth whole")]
    pub fn take_in(&mut self, tickets: &mut Vec<Ticket>, errands: &mut Vec<Box<SlicedSearch>>) {
        tickets
            .drain(..)
            .for_each(|ticket| self.queues[usize::from(ticket.request.deep)].push(ticket));
        for mut errand in errands.drain(..) {
            errand.end_turn();
            self.keep(errand);
        }
    }

    fn keep(&mut self, errand: Box<SlicedSearch>) {
        if self.spare.len() < MAX_SPARE {
            self.spare.push(errand);
        }
    }

    fn sort(&mut self, deep: bool) {
        self.queues[usize::from(deep)].sort_unstable_by(|a, b| {
            b.request.due.total_cmp(&a.request.due).then(b.agent.cmp(&a.agent))
        });
    }

    /// Takes up to `most` of the next tickets that do not clash, and returns how many. Searches are
    /// joined by fillers. All are put in order of id.
    fn fill_wave(&mut self, deep: bool, most: u64) -> u64 {
        self.wave.clear();
        draw(
            &mut self.queues[usize::from(deep)],
            &mut self.wave,
            most.clamp(1, MAX_WAVE as u64) as usize,
        );
        let count = self.wave.len() as u64;
        if deep {
            draw(&mut self.fillers, &mut self.wave, MAX_WAVE);
        }
        self.wave.sort_unstable_by_key(|ticket| ticket.agent);
        while let Some(&ticket) = self.wave.get(self.jobs.len()) {
            let (mut out, quarry) = (Outbox::default(), Quarry::new(Vec3::ZERO));
            out.reserve(16);
            self.jobs.push(Job { ticket, spent: 0, out, quarry, hunts: false, errand: None });
        }
        count
    }
}

/// Moves tickets that clash with none in a wave from the end of a queue, until the wave has `most`.
fn draw(queue: &mut Vec<Ticket>, wave: &mut Vec<Ticket>, most: usize) {
    for index in (0..queue.len()).rev().take(MAX_SCAN) {
        if wave.len() == most {
            break;
        }
        if !wave.iter().any(|other| other.clashes(&queue[index])) {
            wave.push(queue.remove(index));
        }
    }
}

impl World {
    /// Returns the work that it took.
    #[inline(never)]
    pub(super) fn plan(&mut self, allowed: u64, reserve: u64) -> u64 {
        let Schedule { queues: [quick, deep], fillers, .. } = &mut self.schedule;
        // Everyone gets a plain answer before anyone gets a search, but searches are not starved.
        let for_searches = if deep.is_empty() { 0 } else { allowed / 3 };
        if quick.len() as u64 * QUICK <= allowed / 2 {
            fillers.extend(quick.extract_if(.., |ticket| ticket.is_about_an_order()));
        }
        let held = fillers.len() as u64 * QUICK;
        let mut spent = self.serve(false, (allowed - for_searches).saturating_sub(held), 0);
        spent += self.serve(true, allowed.saturating_sub(spent + held), reserve);
        self.schedule.queues[0].append(&mut self.schedule.fillers);
        if spent < allowed || held > 0 {
            spent += self.serve(false, allowed.saturating_sub(spent).max(held), 0);
        }
        if spent < allowed && held > 0 {
            spent += self.serve(true, allowed - spent, reserve);
        }
        for ticket in self.schedule.queues.iter_mut().flat_map(|queue| queue.drain(..)) {
            self.stats.deferred_agents += 1;
            self.stats.suspended_searches += u32::from(ticket.suspended);
            self.stats.longest_wait =
                self.stats.longest_wait.max((self.now - ticket.request.since) as f32);
        }
        spent
    }

    /// Serves one queue until `allowed` is spent, and always its first ticket.
    fn serve(&mut self, deep: bool, allowed: u64, reserve: u64) -> u64 {
        let mut spent = 0;
        self.schedule.sort(deep);
        while !self.schedule.queues[usize::from(deep)].is_empty() && (spent == 0 || spent < allowed)
        {
            let left = allowed.saturating_sub(spent);
            let count = self.schedule.fill_wave(deep, left / if deep { DEEP } else { QUICK });
            self.lend();
            self.run_wave((left / count).max(LEAST_DEEP), reserve / count);
            spent += self.collect().max(1);
            if deep {
                self.schedule.sort(deep);
            }
        }
        spent
    }

    /// Hands each job what it alone may change.
    fn lend(&mut self) {
        let Schedule { wave, jobs, spare, .. } = &mut self.schedule;
        for (job, &ticket) in jobs.iter_mut().zip(&*wave) {
            job.ticket = ticket;
            let quarry = ticket.player.and_then(|player| self.players.get_mut(player).ok());
            job.hunts = quarry.map(|quarry| std::mem::swap(quarry, &mut job.quarry)).is_some();
            let own =
                self.agents.get_mut(ticket.agent).ok().and_then(|it| it.agent.brain.errand.take());
            job.errand = own.or_else(|| {
                ticket
                    .request
                    .deep
                    .then(|| spare.pop().unwrap_or_else(|| Box::new(SlicedSearch::preallocated())))
            });
        }
    }

    /// The allowance and the reserve are for each search.
    fn run_wave(&mut self, allowance: u64, reserve: u64) {
        let Self { terrain, map, menaces, players, claims, behaviors, profiles, schedule, .. } =
            self;
        let world = &Situation {
            terrain,
            map,
            menaces,
            players,
            claims,
            behaviors,
            now: self.now,
            dt: 0.0,
        };
        let members = self.agents.pick(schedule.wave.iter().map(|ticket| ticket.agent));
        let mut jobs: ArrayVec<_, MAX_WAVE> = members.zip(&mut schedule.jobs).collect();
        // Long turns begin first, so that no thread is left with one at the end.
        jobs.sort_unstable_by_key(|(_, job)| Reverse(job.ticket.weight()));
        self.crew.run(jobs.drain(..), |worker, (member, job)| {
            let Some(agent) = member.map(|member| &mut member.agent) else { return };
            let Ok(profile) = profiles.get(agent.profile) else { return };
            let (id, tuning, scratch) = (job.ticket.agent, &profile.0, &mut worker.scratch);
            let (meter, quarry) = (
                &if job.ticket.request.deep {
                    Meter::new(allowance).with_reserve(reserve)
                } else {
                    Meter::new(0)
                },
                job.hunts.then_some(&mut job.quarry),
            );
            job.errand.iter_mut().for_each(|it| std::mem::swap(it, &mut scratch.planner.sliced));
            agent.think(&mut Turn {
                id,
                tuning,
                world,
                scratch,
                out: &mut job.out,
                meter,
                granted: true,
                quarry,
            });
            let unfinished = scratch.planner.sliced.end_turn();
            job.errand.iter_mut().for_each(|it| std::mem::swap(it, &mut scratch.planner.sliced));
            (agent.brain.errand, job.spent) = (job.errand.take_if(|_| unfinished), meter.spent());
        });
    }

    /// Takes in a wave's results, and returns its work.
    fn collect(&mut self) -> u64 {
        let mut spent = 0;
        for index in 0..self.schedule.wave.len() {
            let job = &mut self.schedule.jobs[index];
            let Ticket { agent: id, player, request, .. } = job.ticket;
            if let Some(quarry) = player.and_then(|player| self.players.get_mut(player).ok()) {
                std::mem::swap(quarry, &mut job.quarry);
            }
            spent += std::mem::take(&mut job.spent);
            self.told.take_from(&mut job.out);
            self.stats.plans += 1;
            self.stats.searches += u32::from(request.deep);
            if let Some(errand) = job.errand.take() {
                self.schedule.keep(errand);
            }
            if let Ok(member) = self.agents.get(id) {
                self.claims.change(member.agent.claim(id));
                self.schedule.queues[1].extend(Ticket::of(id, &member.agent));
            }
        }
        spent
    }
}
