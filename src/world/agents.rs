//! Holds the agents, and drives their perceive, decide and steer steps.
//!
//! All that makes those steps fast is here, apart from their rules: agents go to threads in batches,
//! idle ones are passed over, and the others' memory is fetched ahead.

use educe::Educe;
use glam::{Vec3, Vec3Swizzles};
use serde::{Deserialize, Serialize};

use super::agent_io::AgentIo;
use super::pool::WorkerPool;
use super::profiles::StepInputs;
use super::stimuli::StimulusQueue;
use crate::agent::{
    AgentContext, AgentState, Claims, Crowd, Neighbor, Observation, Outbox, Situation, Ticket,
};
use crate::behavior::Agent;
use crate::util::ids::{Batch, Id, Slots};
use crate::util::math2d::Bounds;
use crate::util::prefetch;
use crate::util::work::Meter;
use crate::{AgentId, Result};

/// Agents are handed to threads this many at a time.
const BATCH: usize = 128;
/// The most changes of obstacles in one update that are told apart.
const MAX_CHANGES: usize = 16;

#[derive(Educe, Serialize, Deserialize)]
#[educe(Clone)]
#[repr(C)] // Keeps `active` beside the body, so that an idle agent costs few cache lines.
pub(super) struct AgentSlot {
    /// Whether it was awake or [active](Agent::is_active) in the last update, so that others have yet
    /// to see what came of that. Whatever else could make it active wakes the agent.
    active: bool,
    pub agent: Agent,
}

impl AgentSlot {
    pub fn new(agent: Agent) -> Self {
        Self { active: agent.is_active(), agent }
    }
}

/// What the steps of one update hand on about a batch of agents.
#[derive(Educe, Default)]
#[educe(Clone)]
struct BatchOutput {
    /// Those that are steered, and of those the ones that perceive and decide. In order of id.
    active: Vec<AgentId>,
    awake: Vec<AgentId>,
    /// Those that may have a claim or a request.
    claimants: Vec<AgentId>,
    /// Those that are new, or have come into another square of the crowd's grid.
    moved: Vec<AgentId>,
    tickets: Vec<Ticket>,
    out: Outbox,
}

#[derive(Educe)]
#[educe(Clone)]
pub(super) struct Agents {
    pub slots: Slots<AgentId, AgentSlot>,
    pub io: AgentIo,
    pub claims: Claims,
    pub crowd: Crowd,
    /// Whether the crowd has yet to be told of the agents that were restored.
    is_restored: bool,
    batches: Vec<BatchOutput>,
}

impl Agents {
    pub fn new(slots: Slots<AgentId, AgentSlot>) -> Self {
        let io = AgentIo::new(slots.owners().clone());
        let mut agents = Self {
            slots,
            io,
            claims: Claims::default(),
            crowd: Crowd::default(),
            is_restored: true,
            batches: Vec::new(),
        };
        let ids: Vec<_> = agents.slots.iter().map(|it| it.0).collect();
        ids.into_iter().for_each(|id| agents.make_room(id));
        agents
    }

    /// `make` is given the new agent's id.
    pub fn add(&mut self, make: impl FnOnce(AgentId) -> AgentState) -> AgentId {
        let id = self.slots.insert_with(|id| AgentSlot::new(Agent::new(make(id))));
        self.make_room(id);
        id
    }

    fn make_room(&mut self, id: AgentId) {
        let slots = self.slots.capacity();
        let Ok(AgentSlot { agent, .. }) = self.slots.get_mut(id) else { return };
        agent.reserve();
        self.io.insert(id, agent.state.advice, slots);
        while self.batches.len() * BATCH < slots {
            let list = || Vec::with_capacity(BATCH);
            let mut out = Outbox::default();
            out.reserve(BATCH);
            self.batches.push(BatchOutput {
                active: list(),
                awake: list(),
                claimants: list(),
                moved: list(),
                tickets: Vec::with_capacity(BATCH),
                out,
            });
            self.claims.reserve(self.capacity());
            self.crowd.tickets.reserve(self.capacity());
            self.crowd.neighbors.agents.reserve(self.capacity());
        }
    }

    /// How many agents there is room for.
    pub fn capacity(&self) -> usize {
        self.batches.len() * BATCH
    }

    pub fn remove(&mut self, id: AgentId) -> Result<()> {
        self.slots.remove(id)?;
        self.io.remove(id);
        self.crowd.neighbors.agents.remove(id.index());
        Ok(())
    }

    pub fn get(&self, id: AgentId) -> Result<&Agent> {
        self.slots.get(id).map(|slot| &slot.agent)
    }

    pub fn get_mut(&mut self, id: AgentId) -> Result<&mut Agent> {
        self.slots.get_mut(id).map(|slot| &mut slot.agent)
    }

    pub fn iter(&self) -> impl Iterator<Item = (AgentId, &Agent)> {
        self.slots.iter().map(|(id, slot)| (id, &slot.agent))
    }

    pub fn iter_mut(&mut self) -> impl Iterator<Item = &mut Agent> {
        self.slots.iter_mut().map(|(_, slot)| &mut slot.agent)
    }

    /// Every agent takes in its observation and the stimuli. Those that have cause look around, and
    /// their number is returned.
    #[inline(never)]
    pub fn perceive(
        &mut self,
        inputs: &StepInputs,
        stimuli: &StimulusQueue,
        pool: &mut WorkerPool,
        out: &mut Outbox,
    ) -> u32 {
        let now = inputs.world.now;
        if std::mem::take(&mut self.is_restored) {
            self.slots.iter_mut().for_each(|(_, slot)| slot.active = true);
        }
        let bodies = self.crowd.neighbors.agents.bodies.chunks_mut(BATCH);
        let batches =
            self.slots.batches(BATCH).zip(self.io.observations.chunks_mut(BATCH)).zip(bodies);
        pool.share(batches.zip(&mut self.batches), |_, (((mut batch, seen), bodies), output)| {
            let BatchOutput { active, awake, claimants, moved, tickets, out } = output;
            awake.clear();
            claimants.clear();
            list_active(batch.reborrow(), seen, bodies, stimuli, &inputs.world, active);
            for_each_listed(batch, active, |id, AgentSlot { agent, active }| {
                let Some(profile) = inputs.profiles.find(agent.state.profile) else { return };
                let is_due = agent.is_due(&profile.agent, inputs.world.terrain.grid(), now);
                if is_due {
                    agent.perceive(
                        AgentContext { id, settings: &profile.agent, world: &inputs.world },
                        out,
                    );
                    awake.push(id);
                }
                if is_due || agent.has_claim() {
                    claimants.push(id);
                }
                *active = is_due || agent.is_active();
                let body = agent.as_neighbor(&profile.profile.settings, now);
                if std::mem::replace(&mut bodies[id.index() % BATCH], body)
                    .is_filed_apart_from(body.position)
                {
                    moved.push(id);
                }
                tickets.extend(agent.state.crowd.ticket());
            });
        });
        self.collect(out);
        self.renew_crowd(inputs);
        self.batches.iter().map(|output| output.awake.len() as u32).sum()
    }

    /// Files the bodies that have moved, and lists the tickets.
    fn renew_crowd(&mut self, inputs: &StepInputs) {
        let Crowd { neighbors, tickets } = &mut self.crowd;
        tickets.clear();
        for output in &mut self.batches {
            output.moved.drain(..).for_each(|id| neighbors.agents.file(id.index()));
            output.tickets.drain(..).for_each(|ticket| tickets.push(ticket));
        }
        for (id, player) in inputs.world.players.iter() {
            neighbors.players.bodies[id.index()] =
                Neighbor::player(player.position, player.velocity);
            neighbors.players.file(id.index());
        }
    }

    /// Has the agents plan again whose ways obstacles have `changed`, and empties that list.
    pub fn obstacles_changed(&mut self, changed: &mut Vec<Bounds>) {
        // Every agent is told of each, so many are taken as one.
        if changed.len() > MAX_CHANGES {
            let all = changed.drain(..).fold(Bounds::default(), Bounds::union);
            changed.push(all);
        }
        for ground in changed.drain(..) {
            self.iter_mut().for_each(|agent| agent.obstacle_changed(ground));
        }
    }

    /// Those that looked around decide. `ask` is then given each agent that may have a request.
    #[inline(never)]
    pub fn decide(
        &mut self,
        inputs: &StepInputs,
        pool: &mut WorkerPool,
        out: &mut Outbox,
        mut ask: impl FnMut(AgentId, &mut Agent),
    ) {
        let others = (&self.claims, &self.crowd);
        pool.share(self.slots.batches(BATCH).zip(&mut self.batches), |worker, (batch, output)| {
            let BatchOutput { awake, out, .. } = output;
            let meter = &Meter::unlimited();
            for_each_listed(batch, awake, |id, AgentSlot { agent, .. }| {
                let Some(profile) = inputs.profiles.find(agent.state.profile) else { return };
                let mut context =
                    inputs.context(id, profile, others, meter, &mut worker.scratch, out);
                agent.decide(&profile.profile.settings, &mut context);
            });
        });
        self.collect(out);
        self.claims.clear();
        for &id in self.batches.iter().flat_map(|output| &output.claimants) {
            let Ok(AgentSlot { agent, .. }) = self.slots.get_mut(id) else { continue };
            if agent.has_claim() {
                self.claims.push(agent.claim(id, inputs.world.now));
            }
            ask(id, agent);
        }
    }

    #[inline(never)]
    pub fn steer(&mut self, inputs: &StepInputs, pool: &mut WorkerPool, out: &mut Outbox) {
        let others = (&self.claims, &self.crowd);
        let batches = self.slots.batches(BATCH).zip(self.io.advice.chunks_mut(BATCH));
        pool.share(batches.zip(&mut self.batches), |worker, ((batch, advice), output)| {
            let BatchOutput { active, out, .. } = output;
            let meter = &Meter::unlimited();
            for_each_listed(batch, active, |id, AgentSlot { agent, active }| {
                let Some(profile) = inputs.profiles.find(agent.state.profile) else { return };
                if agent.is_active() {
                    let mut context =
                        inputs.context(id, profile, others, meter, &mut worker.scratch, out);
                    agent.steer(&profile.profile.settings, &mut context);
                    advice[id.index() % BATCH] = agent.state.advice;
                }
                *active |= agent.is_active();
            });
        });
        self.collect(out);
        for slot in out.asked.drain(..) {
            let asked = self.io.id_of(slot as usize).and_then(|id| self.slots.get_mut(id).ok());
            asked.into_iter().for_each(|slot| slot.agent.ask_to_step_aside(inputs.world.now));
        }
    }

    fn collect(&mut self, out: &mut Outbox) {
        self.batches.iter_mut().for_each(|output| out.take_from(&mut output.out));
    }

    pub fn shift(&mut self, by: Vec3) {
        self.iter_mut().for_each(|agent| agent.shift(by));
        self.io.observations.iter_mut().flatten().for_each(|seen| seen.position += by);
        self.io.advice.iter_mut().flatten().for_each(|advice| advice.destination += by);
    }
}

/// Takes in each agent's observation and stimuli, and lists those that are not idle.
#[inline(always)]
fn list_active(
    batch: Batch<AgentId, AgentSlot>,
    observations: &mut [Option<Observation>],
    bodies: &mut [Neighbor],
    stimuli: &StimulusQueue,
    world: &Situation,
    list: &mut Vec<AgentId>,
) {
    let now = world.now;
    list.clear();
    for (id, slot) in batch.all() {
        prefetch::fetch_ahead(slot, Slots::<AgentId, AgentSlot>::STRIDE);
        let state = &mut slot.agent.state;
        let seen = &mut observations[id.index() % BATCH];
        let mut has_moved = false;
        if let Some(observation) = seen {
            if state.body.is_still_at(observation) {
                state.body.observed_at = Some(now);
            } else {
                state.body.observe(observation, || slot.active && state.advice.is_some(), now);
                has_moved = true;
                let body = &mut bodies[id.index() % BATCH];
                // One that is listed is shown to others in full.
                slot.active = slot.active || body.is_filed_apart_from(state.body.position);
                if !slot.active {
                    body.position = state.body.position;
                    body.velocity = state.body.velocity.xz();
                }
            }
            *seen = None;
        } else if state.body.stop_if_unobserved(now) {
            state.wake.soon();
        }
        stimuli.deliver(state, world);
        let wake = &state.wake;
        if slot.active || wake.is_time(now) || has_moved && wake.is_due(&state.body, false, now) {
            list.push(id);
        }
    }
}

/// Runs a step for some agents of a batch, while the next ones' memory is fetched.
#[inline(always)]
fn for_each_listed(
    batch: Batch<AgentId, AgentSlot>,
    ids: &[AgentId],
    mut step: impl FnMut(AgentId, &mut AgentSlot),
) {
    let slots = ids.iter().zip(batch.pick(ids.iter().copied()));
    prefetch::pipeline(
        slots.filter_map(|(&id, slot)| Some((id, slot?))),
        |(_, slot)| prefetch::fetch(&**slot),
        |(_, slot)| slot.agent.path().ahead().first().into_iter().for_each(prefetch::fetch),
        |(id, slot)| step(id, slot),
    );
}
