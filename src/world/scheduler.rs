//! Drives the plan step: serves agents' requests, the most urgent first, while the budget lasts.
//!
//! Agents that are about to be hit go first, and those whom the budget leaves out dash away. Every
//! request gets a quick answer before any gets a search. Requests are served in waves, whose
//! members and allowances are fixed before they run, so the number of threads makes no difference.

use std::cmp::{Ordering, Reverse};

use arrayvec::ArrayVec;
use glam::{Vec2, Vec3Swizzles};

use super::agents::Agents;
use super::budget::{Accounts, Stats, units};
use super::pool::WorkerPool;
use super::profiles::StepInputs;
use super::spare::SpareSearches;
use crate::agent::{Outbox, Peril, PlanRequest};
use crate::behavior::{Agent, Scratch};
use crate::plan::Preplan;
use crate::util::work::Meter;
use crate::{AgentId, PlayerId};

/// The work that is set aside for a quick answer, and for a search. An answer is cut short when it
/// has used up its share of a wave, which is never less than the first.
const QUICK_WORK: u64 = 1_200_000;
const SEARCH_WORK: u64 = 2_000_000;
/// Every search is allowed this much, so that it gets somewhere.
const LEAST_SEARCH_WORK: u64 = 200_000;
/// Most requests in a wave, and most that are looked at to fill one.
const MAX_WAVE: usize = 64;
const MAX_SCAN: usize = 4 * MAX_WAVE;
/// Agents nearer than this plan one after the other, to see each other's refuges, in meters.
const APART: f32 = 14.0;

#[derive(Clone, Copy, PartialEq)]
enum Stage {
    /// Quick answers for those that are about to be hit.
    First,
    /// Routes, aims, and the escapes that need no search.
    Quick,
    Search,
    /// Searches for those that are still reacting, with work that nobody else needs.
    Preplan,
    /// For those of the first that the budget has left out.
    Dash,
}

impl Stage {
    fn searches(self) -> bool {
        matches!(self, Self::Search | Self::Preplan)
    }
}

/// A request in a queue.
#[derive(Clone, Copy, Debug)]
struct Queued {
    agent: AgentId,
    request: PlanRequest,
    position: Vec2,
    player: Option<PlayerId>,
}

impl Queued {
    fn least_urgent_first(&self, other: &Self) -> Ordering {
        let by_peril = self.request.peril.cmp(&other.request.peril);
        by_peril
            .then(other.request.due.total_cmp(&self.request.due))
            .then(other.agent.cmp(&self.agent))
    }

    /// Whether one must know what the other has chosen.
    fn clashes(&self, other: &Self) -> bool {
        self.position.distance_squared(other.position) < APART * APART
            || self.player.is_some() && self.player == other.player
    }

    /// More for one that is likely to take longer: a route across the level, then an aim.
    fn weight(&self) -> [bool; 2] {
        [self.request.lacks.is_some_and(|lack| lack.threat.is_none()), self.player.is_some()]
    }
}

/// What serving one request came to.
#[derive(Default)]
struct Served {
    work: u64,
    out: Outbox,
}

#[derive(Default)]
pub(super) struct Scheduler {
    /// For each stage. The next to be served are at the end.
    queues: [Vec<Queued>; 5],
    /// In order of id, and what came of each.
    wave: ArrayVec<Queued, MAX_WAVE>,
    served: Vec<Served>,
    pub spare: SpareSearches,
}

impl Scheduler {
    /// Sets aside memory for so many agents, of `capacity` that there is room for.
    pub fn reserve(&mut self, agents: usize, capacity: usize) {
        self.queues.iter_mut().for_each(|queue| queue.reserve(capacity));
        self.served.resize_with(MAX_WAVE, || {
            let mut served = Served::default();
            served.out.reserve(8);
            served
        });
        self.spare.reserve(agents);
    }

    /// Queues an agent's request, or takes back its search if it no longer has one.
    pub fn enqueue(&mut self, id: AgentId, agent: &mut Agent) {
        let preplan = || agent.evade.preplans_until().map(|time| PlanRequest::new(time, 0.0, None));
        let Some(request) = agent.state.request.or_else(preplan) else {
            return self.spare.take_back(agent);
        };
        let stage = match request {
            _ if agent.state.request.is_none() => Stage::Preplan,
            PlanRequest { peril: Peril::Unanswered, .. } => Stage::First,
            PlanRequest { needs_search: true, .. } => Stage::Search,
            PlanRequest { .. } => Stage::Quick,
        };
        let position = agent.state.body.position.xz();
        let player = agent.state.order.target();
        self.queues[stage as usize].push(Queued { agent: id, request, position, player });
    }

    #[inline(never)]
    pub fn plan(
        &mut self,
        agents: &mut Agents,
        inputs: &StepInputs,
        pool: &mut WorkerPool,
        out: &mut Outbox,
        accounts: &mut Accounts,
        stats: &mut Stats,
    ) {
        // No stage is starved by those before it.
        let waiting = |stage: Stage| self.queues[stage as usize].len() as u64;
        let for_searches = (accounts.left() / 3).min(waiting(Stage::Search) * SEARCH_WORK);
        let for_others =
            for_searches + (accounts.left() / 4).min(waiting(Stage::Quick) * QUICK_WORK);
        let mut work = 0;
        let now = inputs.world.now;
        for (stage, held_back) in
            [(Stage::First, for_others), (Stage::Quick, for_searches), (Stage::Search, 0)]
        {
            self.queues[stage as usize].sort_unstable_by(Queued::least_urgent_first);
            // However small the budget, it serves the most urgent request of each stage.
            let must_wait = accounts.left() == 0 && work >= QUICK_WORK
                || stage == Stage::Search && accounts.is_deep_in_debt;
            while !must_wait && !self.queues[stage as usize].is_empty() {
                let left = accounts.left().saturating_sub(held_back);
                self.fill_wave(stage, left);
                self.run_wave(stage, left, agents, inputs, pool);
                let spent = self.collect(stage, agents, out, stats, now);
                accounts.spend(spent);
                work += spent;
                if accounts.left() <= held_back {
                    break;
                }
            }
        }
        self.queues[Stage::Preplan as usize].sort_unstable_by(Queued::least_urgent_first);
        while accounts.left() >= Preplan::LEAST_WORK
            && !self.queues[Stage::Preplan as usize].is_empty()
        {
            self.fill_wave(Stage::Preplan, accounts.left());
            self.run_wave(Stage::Preplan, accounts.left(), agents, inputs, pool);
            let spent = self.collect(Stage::Preplan, agents, out, stats, now);
            accounts.spend(spent);
            work += spent;
        }
        stats.plan_work = units(work);
    }

    /// Those that are about to be hit and have not been served dash away. All that are left wait.
    #[inline(never)]
    pub fn finish(
        &mut self,
        agents: &mut Agents,
        inputs: &StepInputs,
        pool: &mut WorkerPool,
        out: &mut Outbox,
        stats: &mut Stats,
    ) {
        let now = inputs.world.now;
        let [first, .., dashing] = &mut self.queues;
        std::mem::swap(first, dashing);
        stats.dashes = dashing.len() as u32;
        while !self.queues[Stage::Dash as usize].is_empty() {
            self.fill_wave(Stage::Dash, u64::MAX);
            self.run_wave(Stage::Dash, u64::MAX, agents, inputs, pool);
            self.collect(Stage::Dash, agents, out, stats, now);
        }
        for queued in self.queues.iter_mut().flat_map(|queue| queue.drain(..)) {
            agents.get(queued.agent).into_iter().for_each(|agent| note_deferred(agent, now, stats));
        }
    }

    /// Takes as many of the next requests that do not clash as are likely to fit, and at least one.
    fn fill_wave(&mut self, stage: Stage, left: u64) {
        let queue = &mut self.queues[stage as usize];
        let most = left / if stage.searches() { SEARCH_WORK } else { QUICK_WORK };
        self.wave.clear();
        for index in (0..queue.len()).rev().take(MAX_SCAN) {
            if !self.wave.iter().any(|other| other.clashes(&queue[index])) {
                self.wave.push(queue.remove(index));
                if self.wave.is_full() || self.wave.len() as u64 >= most {
                    break;
                }
            }
        }
        self.wave.sort_unstable_by_key(|queued| queued.agent);
    }

    /// Its requests share what is `left` of the budget.
    fn run_wave(
        &mut self,
        stage: Stage,
        left: u64,
        agents: &mut Agents,
        inputs: &StepInputs,
        pool: &mut WorkerPool,
    ) {
        let count = self.wave.len() as u64;
        let share = left / count;
        let allowed = if stage.searches() { share.max(LEAST_SEARCH_WORK) } else { 0 };
        let meter = || Meter::new(allowed).with_limit(share.max(QUICK_WORK));
        let slots = agents.slots.pick(self.wave.iter().map(|queued| queued.agent));
        let mut jobs = ArrayVec::<_, MAX_WAVE>::new();
        for ((slot, queued), served) in slots.zip(&self.wave).zip(&mut self.served) {
            let Some(agent) = slot.map(|slot| &mut slot.agent) else { continue };
            if stage.searches() {
                self.spare.lend(agent);
            }
            jobs.push((agent, queued, served));
        }
        // Long jobs begin first, so that no thread is left with one at the end.
        jobs.sort_unstable_by_key(|job| Reverse(job.1.weight()));
        let others = (&agents.claims, &agents.crowd);
        pool.run(jobs.drain(..), |worker, (agent, queued, served)| {
            let Some(profile) = inputs.profiles.find(agent.state.profile) else { return };
            let meter = &meter();
            let scratch = &mut worker.scratch;
            swap_search(agent, stage, scratch);
            let mut context =
                inputs.context(queued.agent, profile, others, meter, scratch, &mut served.out);
            let settings = &profile.profile.settings;
            match stage {
                Stage::Dash => agent.evade.dash(&mut agent.state, &mut context),
                Stage::Preplan => agent.evade.preplan(settings.evade(), &agent.state, &mut context),
                Stage::First | Stage::Quick | Stage::Search => agent.plan(settings, &mut context),
            }
            scratch.planner.sliced.end_request();
            swap_search(agent, stage, scratch);
            served.work = meter.spent();
        });
    }

    /// Takes in a wave's results in order of id, and returns its work.
    fn collect(
        &mut self,
        stage: Stage,
        agents: &mut Agents,
        out: &mut Outbox,
        stats: &mut Stats,
        now: f64,
    ) -> u64 {
        let mut work = 0;
        for index in 0..self.wave.len() {
            let id = self.wave[index].agent;
            let served = &mut self.served[index];
            work += std::mem::take(&mut served.work);
            out.take_from(&mut served.out);
            stats.plans += u32::from(!matches!(stage, Stage::Dash | Stage::Preplan));
            stats.searches += u32::from(stage == Stage::Search);
            let Ok(slot) = agents.slots.get_mut(id) else { continue };
            agents.claims.change(slot.agent.claim(id, now));
            if matches!(stage, Stage::Search | Stage::Dash) && slot.agent.state.request.is_some() {
                note_deferred(&slot.agent, now, stats);
            } else if stage != Stage::Preplan || slot.agent.evade.preplans_until().is_none() {
                self.enqueue(id, &mut slot.agent);
            }
        }
        work
    }
}

/// Hands an agent's search to the planner, or back. A dash leaves it as it is.
fn swap_search(agent: &mut Agent, stage: Stage, scratch: &mut Scratch) {
    if let Some(own) = agent.search.as_mut().filter(|_| stage != Stage::Dash) {
        std::mem::swap(own, &mut scratch.planner.sliced);
    }
}

fn note_deferred(agent: &Agent, now: f64, stats: &mut Stats) {
    let Some(request) = agent.state.request else { return };
    stats.deferred_agents += 1;
    stats.suspended_searches += u32::from(agent.search.is_some());
    stats.longest_wait = stats.longest_wait.max((now - request.since) as f32);
}
