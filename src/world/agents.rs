//! Holds the agents, and drives their perceive, decide and steer steps.
//!
//! All that makes those steps fast is here, apart from their rules: agents go to threads in batches,
//! idle ones are passed over, and the others' memory is fetched ahead.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::agent_io::AgentIo;
use super::pool::WorkerPool;
use super::profiles::StepInputs;
use super::stimuli::StimulusQueue;
use crate::agent::{AgentState, Claims, Observation, Outbox};
use crate::behavior::Agent;
use crate::util::ids::{Batch, Id, Slots};
use crate::util::prefetch;
use crate::util::work::Meter;
use crate::{AgentId, Result};

/// Agents are handed to threads this many at a time.
const BATCH: usize = 128;

#[derive(Serialize, Deserialize)]
#[repr(C)] // Keeps `active` beside the body, so that an idle agent costs few cache lines.
pub(super) struct AgentSlot {
    /// [`Agent::is_active`] after the last update. Whatever else could change that wakes the agent.
    active: bool,
    pub agent: Agent,
}

impl AgentSlot {
    pub fn new(agent: Agent) -> Self {
        Self { active: agent.is_active(), agent }
    }
}

/// What the steps of one update hand on about a batch of agents.
#[derive(Default)]
struct BatchOutput {
    /// Those that are steered, and of those the ones that perceive and decide. In order of id.
    active: Vec<AgentId>,
    awake: Vec<AgentId>,
    /// Those that may have a claim or a request.
    claimants: Vec<AgentId>,
    out: Outbox,
}

pub(super) struct Agents {
    pub slots: Slots<AgentId, AgentSlot>,
    pub io: AgentIo,
    pub claims: Claims,
    batches: Vec<BatchOutput>,
}

impl Agents {
    pub fn new(slots: Slots<AgentId, AgentSlot>) -> Self {
        let io = AgentIo::new(slots.owners().clone());
        let mut agents = Self { slots, io, claims: Claims::default(), batches: Vec::new() };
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
                out,
            });
            self.claims.reserve(self.capacity());
        }
    }

    /// How many agents there is room for.
    pub fn capacity(&self) -> usize {
        self.batches.len() * BATCH
    }

    pub fn remove(&mut self, id: AgentId) -> Result<()> {
        self.slots.remove(id).map(|_| self.io.remove(id))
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
        let claims = &self.claims;
        let now = inputs.world.now;
        let batches = self.slots.batches(BATCH).zip(self.io.observations.chunks_mut(BATCH));
        pool.share(batches.zip(&mut self.batches), |worker, ((mut batch, seen), output)| {
            let BatchOutput { active, awake, claimants, out } = output;
            list_active(batch.reborrow(), seen, stimuli, now, active);
            awake.clear();
            claimants.clear();
            let meter = &Meter::unlimited();
            for_each_listed(batch, active, |id, AgentSlot { agent, .. }| {
                let Some(profile) = inputs.profiles.find(agent.state.profile) else { return };
                let is_due = agent.is_due(&profile.agent, inputs.world.terrain.grid(), now);
                if is_due {
                    agent.perceive(&mut inputs.context(
                        id,
                        profile,
                        claims,
                        meter,
                        &mut worker.scratch,
                        out,
                    ));
                    awake.push(id);
                }
                if is_due || agent.has_claim() {
                    claimants.push(id);
                }
            });
        });
        self.collect(out);
        self.batches.iter().map(|output| output.awake.len() as u32).sum()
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
        let claims = &self.claims;
        pool.share(self.slots.batches(BATCH).zip(&mut self.batches), |worker, (batch, output)| {
            let BatchOutput { awake, out, .. } = output;
            let meter = &Meter::unlimited();
            for_each_listed(batch, awake, |id, AgentSlot { agent, .. }| {
                let Some(profile) = inputs.profiles.find(agent.state.profile) else { return };
                let mut context =
                    inputs.context(id, profile, claims, meter, &mut worker.scratch, out);
                agent.decide(&profile.profile.settings, &mut context);
            });
        });
        self.collect(out);
        self.claims.clear();
        for &id in self.batches.iter().flat_map(|output| &output.claimants) {
            let Ok(AgentSlot { agent, .. }) = self.slots.get_mut(id) else { continue };
            if agent.has_claim() {
                self.claims.push(agent.claim(id));
            }
            ask(id, agent);
        }
    }

    #[inline(never)]
    pub fn steer(&mut self, inputs: &StepInputs, pool: &mut WorkerPool, out: &mut Outbox) {
        let claims = &self.claims;
        let batches = self.slots.batches(BATCH).zip(self.io.advice.chunks_mut(BATCH));
        pool.share(batches.zip(&mut self.batches), |worker, ((batch, advice), output)| {
            let BatchOutput { active, out, .. } = output;
            let meter = &Meter::unlimited();
            for_each_listed(batch, active, |id, AgentSlot { agent, active }| {
                let Some(profile) = inputs.profiles.find(agent.state.profile) else { return };
                if agent.is_active() {
                    let mut context =
                        inputs.context(id, profile, claims, meter, &mut worker.scratch, out);
                    agent.steer(&profile.profile.settings, &mut context);
                    advice[id.index() % BATCH] = agent.state.advice;
                }
                *active = agent.is_active();
            });
        });
        self.collect(out);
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
    stimuli: &StimulusQueue,
    now: f64,
    list: &mut Vec<AgentId>,
) {
    list.clear();
    for (id, slot) in batch.all() {
        prefetch::fetch_ahead(slot, Slots::<AgentId, AgentSlot>::STRIDE);
        let state = &mut slot.agent.state;
        let seen = &mut observations[id.index() % BATCH];
        if let Some(observation) = seen {
            state.body.observe(observation, || slot.active && state.advice.is_some(), now);
            *seen = None;
        } else if state.body.stop_if_unobserved(now) {
            state.wake.soon();
        }
        stimuli.deliver(state, now);
        if slot.active || state.wake.is_due(&state.body, false, now) {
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
