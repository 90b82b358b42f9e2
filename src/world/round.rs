//! One batch of agents' turns in a phase.
//!
//! A first pass reads no brain. The few agents that need theirs then follow, while the next ones'
//! are fetched.

use arrayvec::ArrayVec;

use super::Member;
use super::desk::Row;
use super::schedule::Ticket;
use super::stir::News;
use crate::behavior::{Agent, Claim, Outbox, ProfileSettings, Scratch, Situation, Turn};
use crate::plan::SlicedSearch;
use crate::util::ids::{Batch, Slots};
use crate::util::prefetch;
use crate::util::work::Meter;
use crate::{AgentId, Profile, ProfileId};

/// Agents are handed to threads this many at a time.
pub(super) const BATCH: usize = 128;

/// What one batch of agents hands back.
#[derive(Default)]
pub(super) struct Tray {
    pub out: Outbox,
    /// In order of id.
    pub claims: Vec<Claim>,
    /// Those that wait to plan, and are advised after that. In order of id.
    waiting: Vec<AgentId>,
    pub tickets: Vec<Ticket>,
    /// Searches that are no longer wanted.
    #[expect(clippy::vec_box, reason = "they go back and forth whole")]
    pub errands: Vec<Box<SlicedSearch>>,
    pub looks: u32,
}

impl Tray {
    pub fn preallocated() -> Self {
        let mut tray = Self::default();
        tray.out.reserve(2 * BATCH);
        tray.claims.reserve(BATCH);
        tray.waiting.reserve(BATCH);
        tray.tickets.reserve(BATCH);
        tray.errands.reserve(BATCH);
        tray
    }
}

struct Seat<'a> {
    id: AgentId,
    agent: &'a mut Agent,
    tuning: &'a ProfileSettings,
}

type Queue<'a> = ArrayVec<Seat<'a>, BATCH>;

pub(super) struct Round<'a> {
    pub world: &'a Situation<'a>,
    pub profiles: &'a Slots<ProfileId, Profile>,
    pub scratch: &'a mut Scratch,
    pub tray: &'a mut Tray,
    pub row: Row<'a>,
    pub meter: Meter,
}

impl<'a> Round<'a> {
    /// Agents take in their observations and the news, look around if there is cause to, and ask to
    /// plan. The others are advised too.
    #[inline(never)]
    pub fn watch(mut self, batch: Batch<'a, AgentId, Member>, news: &News) {
        let (now, mut roused) = (self.world.now, Queue::new());
        for (id, member) in batch.all() {
            prefetch::fetch_beyond(member);
            member.take_in(self.row.report(id), now);
            news.tell(&mut member.agent, now);
            if !member.agent.is_at_ease(now)
                && let Some(seat) = self.seat(id, &mut member.agent)
            {
                self.sort(seat, &mut roused);
            }
        }
        let near = |seat: &Seat| {
            seat.agent.brain.fetch_threats();
            seat.agent.brain.fetch_routes();
        };
        prefetch::pipe(roused.drain(..), Seat::fetch, near, |seat| self.look(seat));
        self.tray.claims.sort_unstable_by_key(|claim| claim.agent);
    }

    /// Advises the agents that have asked to plan.
    #[inline(never)]
    pub fn advise(mut self, batch: Batch<'a, AgentId, Member>) {
        let mut waiting = std::mem::take(&mut self.tray.waiting);
        for (&id, member) in waiting.iter().zip(batch.pick(waiting.iter().copied())) {
            if let Some(seat) = member.and_then(|it| self.seat(id, &mut it.agent)) {
                seat.agent.claimed = seat.agent.position;
                self.advise_afresh(seat);
            }
        }
        waiting.clear();
        self.tray.waiting = waiting;
    }

    #[inline(always)]
    fn seat(&self, id: AgentId, agent: &'a mut Agent) -> Option<Seat<'a>> {
        Some(Seat { id, tuning: &self.profiles.find(agent.profile)?.0, agent })
    }

    #[inline(always)]
    fn turn<'b>(&'b mut self, &Seat { id, tuning, .. }: &Seat<'a>) -> Turn<'b> {
        let Self { world, scratch, tray, meter, .. } = self;
        Turn { id, tuning, world, scratch, out: &mut tray.out, meter, granted: false, quarry: None }
    }

    /// Is done with an agent, unless it needs its brain.
    #[inline(always)]
    fn sort(&mut self, mut seat: Seat<'a>, roused: &mut Queue<'a>) {
        let due = seat.agent.waits_to_plan() || seat.agent.is_due(seat.tuning, self.world.now);
        if due || !seat.agent.is_idle() && !self.keep_routine(&mut seat) {
            // One line is enough to have its page looked up meanwhile.
            prefetch::fetch(&seat.agent.brain.seed);
            roused.push(seat);
        } else {
            self.note_claim(&seat);
        }
    }

    #[inline(always)]
    fn note_claim(&mut self, seat: &Seat) {
        if seat.agent.has_claim() {
            self.tray.claims.push(seat.agent.claim(seat.id));
        }
    }

    fn look(&mut self, seat: Seat<'a>) {
        if seat.agent.is_due(seat.tuning, self.world.now) {
            let mut turn = self.turn(&seat);
            seat.agent.think(&mut turn);
            let brain = &mut *seat.agent.brain;
            self.tray.looks += 1;
            self.tray.errands.extend(brain.errand.take_if(|_| brain.request.is_none()));
        }
        self.note_claim(&seat);
        if let Some(ticket) = Ticket::of(seat.id, seat.agent) {
            self.tray.tickets.push(ticket);
            self.tray.waiting.push(seat.id);
        } else if !seat.agent.is_idle() {
            self.advise_afresh(seat);
        }
    }

    #[inline(never)] // A profile shows it as a stage.
    fn keep_routine(&mut self, seat: &mut Seat<'a>) -> bool {
        let turn = self.turn(seat);
        let kept = seat.agent.keep_routine(&turn);
        if kept {
            self.row.post(seat.id, &seat.agent.advice);
        }
        kept
    }

    #[inline(never)] // A profile shows it as a stage.
    fn advise_afresh(&mut self, seat: Seat<'a>) {
        let mut turn = self.turn(&seat);
        seat.agent.advise(&mut turn);
        self.row.post(seat.id, &seat.agent.advice);
    }
}

impl Seat<'_> {
    #[inline(always)]
    fn fetch(&self) {
        prefetch::fetch(&*self.agent.brain);
    }
}
