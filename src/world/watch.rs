//! The two phases in which every agent has a turn: watching for danger, and being advised.
//!
//! Each first passes over a batch of agents without reading a brain, and then turns to the few that
//! need theirs, fetching it ahead.

use arrayvec::ArrayVec;

use super::World;
use super::schedule::Ticket;
use super::stir::{Stir, visit_near};
use crate::behavior::{Agent, Claim, Outbox, Situation, Turn};
use crate::plan::Errand;
use crate::work::Meter;
use crate::{Profile, cache};

/// Agents are handed to threads this many at a time.
const BATCH: usize = 128;

/// What one batch of agents hands back.
#[derive(Default)]
pub(super) struct Tray {
    out: Outbox,
    claims: Vec<Claim>,
    tickets: Vec<Ticket>,
    /// Searches that are no longer wanted.
    #[expect(clippy::vec_box, reason = "they go back and forth whole")]
    errands: Vec<Box<Errand>>,
    looks: u32,
}

impl World {
    /// Makes room for as many agents as there are.
    pub(super) fn reserve_for_agents(&mut self) {
        let count = self.agents.capacity();
        while self.trays.len() * BATCH < count {
            let mut tray = Tray::default();
            tray.out.reserve(2 * BATCH);
            tray.claims.reserve(BATCH);
            tray.tickets.reserve(BATCH);
            tray.errands.reserve(BATCH);
            self.trays.push(tray);
            let room = self.trays.len() * BATCH;
            self.told.reserve(2 * room);
            self.stirs.reserve(2 * room);
            self.stirred.reserve(self.stirs.capacity());
            self.claims.reserve(room);
            self.schedule.reserve(room);
        }
    }

    /// Agents take in their observations, look around if there is cause to, and ask to plan. Those
    /// without a claim are steered too.
    #[inline(never)]
    pub(super) fn watch(&mut self, dt: f32) {
        let Self {
            terrain,
            map,
            menaces,
            players,
            claims,
            behaviors,
            profiles,
            stirs,
            stirred,
            told,
            ..
        } = self;
        let now = self.now;
        stirs.extend(told.shouts.extract_if(.., |shout| shout.heard_at <= now).map(Stir::Shout));
        stirred.clear();
        stirs.iter().enumerate().for_each(|(index, stir)| stirred.insert(index, stir.ground()));
        let world = &Situation { terrain, map, menaces, players, claims, behaviors, now, dt };
        let (stirs, stirred, profiles) = (&mut *stirs, &*stirred, &*profiles);
        self.crew.run(self.agents.batches(BATCH).zip(&mut self.trays), |worker, (batch, tray)| {
            let (Tray { out, claims, tickets, errands, looks }, meter) =
                (tray, &Meter::unlimited());
            let (scratch, mut roused) = (&mut worker.scratch, ArrayVec::<_, BATCH>::new());
            claims.clear();
            for (id, member) in batch.all() {
                cache::fetch_beyond(member);
                member.take_observation(now);
                let agent = &mut member.agent;
                let Some(Profile(tuning)) = profiles.find(agent.profile) else { continue };
                let mut touched = false;
                if !stirs.is_empty() {
                    visit_near(stirs, stirred, agent.range(), |stir| {
                        touched |= stir.concerns(agent)
                    });
                }
                if touched || agent.waits_to_plan() || agent.is_due(tuning, now) {
                    roused.push((id, agent, tuning, touched));
                } else if agent.has_claim() {
                    claims.push(agent.claim(id));
                } else if !agent.is_idle()
                    && !agent.keep_routine(&Turn::plain(id, tuning, world, scratch, out, meter))
                {
                    roused.push((id, agent, tuning, false));
                }
            }
            let think = |(id, agent, tuning, touched): (_, &mut Agent, _, _)| {
                if touched {
                    visit_near(stirs, stirred, agent.range(), |stir| stir.reach(agent, now));
                }
                let turn = &mut Turn::plain(id, tuning, world, scratch, out, meter);
                if agent.is_due(tuning, now) {
                    agent.think(turn);
                    *looks += 1;
                    errands.extend(agent.brain.errand.take_if(|_| agent.brain.request.is_none()));
                }
                if agent.has_claim() {
                    claims.push(agent.claim(id));
                    tickets.extend(Ticket::of(id, agent));
                } else if !agent.is_idle() {
                    agent.advise(turn);
                }
            };
            cache::pipe(
                roused.drain(..),
                |it| cache::fetch(&*it.1.brain),
                |it| it.1.brain.fetch_lists(),
                think,
            );
            claims.sort_unstable_by_key(|claim| claim.agent);
        });
        stirs.clear();
        claims.clear();
        for tray in &mut self.trays {
            told.take_from(&mut tray.out);
            tray.claims.iter().for_each(|&claim| claims.push(claim));
            self.schedule.take_in(&mut tray.tickets, &mut tray.errands);
            self.stats.looks += std::mem::take(&mut tray.looks);
        }
    }

    /// Steers the agents with claims, whose plans may have changed and who mind each other.
    #[inline(never)]
    pub(super) fn advise(&mut self, dt: f32) {
        let Self { terrain, map, menaces, players, claims, behaviors, profiles, .. } = self;
        let world =
            &Situation { terrain, map, menaces, players, claims, behaviors, now: self.now, dt };
        self.crew.run(self.agents.batches(BATCH).zip(&mut self.trays), |worker, (batch, tray)| {
            let (scratch, meter) = (&mut worker.scratch, &Meter::unlimited());
            let ids = tray.claims.iter().map(|claim| claim.agent);
            let members =
                ids.clone().zip(batch.pick(ids)).filter_map(|(id, it)| Some((id, &mut it?.agent)));
            let mut afresh = ArrayVec::<_, BATCH>::new();
            for (id, agent) in members {
                let Some(Profile(tuning)) = profiles.find(agent.profile) else { continue };
                if !agent.keep_routine(&Turn::plain(
                    id,
                    tuning,
                    world,
                    scratch,
                    &mut tray.out,
                    meter,
                )) {
                    afresh.push((id, agent, tuning));
                }
            }
            cache::pipe(
                afresh.drain(..),
                |it| cache::fetch(&*it.1.brain),
                |it| it.1.brain.fetch_routes(),
                |(id, agent, tuning)| {
                    agent.advise(&mut Turn::plain(
                        id,
                        tuning,
                        world,
                        scratch,
                        &mut tray.out,
                        meter,
                    ));
                },
            );
        });
        self.trays.iter_mut().for_each(|tray| self.told.take_from(&mut tray.out));
    }
}
