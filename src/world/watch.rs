//! The two phases in which every agent has a turn: watching for danger, and being advised.

use glam::{Vec3, Vec3Swizzles};
use serde::{Deserialize, Serialize};

use super::schedule::Ticket;
use super::{Member, World};
use crate::ThreatId;
use crate::bands::Bands;
use crate::behavior::{Agent, Claim, Outbox, Shout, Situation, Turn};
use crate::flat::{self, Bounds};
use crate::plan::{Errand, STANDING};
use crate::work::Meter;

/// Agents are handed to threads this many at a time.
const BATCH: usize = 128;
/// An agent whose position implies more than this has been teleported, in m/s.
const TELEPORT: f32 = 100.0;
/// An agent or a player that has not been observed for this many seconds has stopped.
pub(super) const AT_REST: f64 = 0.75;
/// Most agents mind nothing that is further off than this, in meters.
const USUAL_WATCH: f32 = 32.0;

/// Something that the agents near it must hear of.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) enum Stir {
    /// A threat's windows have changed on some ground.
    Stamp(ThreatId, Bounds),
    Shout(Shout),
}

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

    /// Agents take in their observations, look around if there is cause to, and ask to plan.
    #[inline(never)]
    pub(super) fn watch(&mut self) {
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
        let world = &Situation { terrain, map, menaces, players, claims, behaviors, now, dt: 0.0 };
        self.crew.run(self.agents.batches(BATCH).zip(&mut self.trays), |worker, (batch, tray)| {
            let (scratch, meter) = (&mut worker.scratch, &Meter::unlimited());
            for (id, member) in batch {
                member.take_observation(now);
                let agent = &mut member.agent;
                if !stirs.is_empty() {
                    pass_on(stirs, stirred, agent, now);
                }
                let Some(profile) = profiles.find(agent.profile) else { continue };
                if agent.is_due(&profile.0, now) {
                    let (tuning, out) = (&profile.0, &mut tray.out);
                    agent.think(&mut Turn {
                        id,
                        tuning,
                        world,
                        scratch,
                        out,
                        meter,
                        granted: false,
                        quarry: None,
                    });
                    tray.looks += 1;
                    tray.errands.extend(agent.errand.take_if(|_| agent.request.is_none()));
                }
                if agent.has_claim() {
                    tray.claims.push(agent.claim(id));
                    tray.tickets.extend(Ticket::of(id, agent));
                }
            }
        });
        stirs.clear();
        claims.clear();
        for tray in &mut self.trays {
            told.take_from(&mut tray.out);
            tray.claims.drain(..).for_each(|claim| claims.push(claim));
            self.schedule.take_in(&mut tray.tickets, &mut tray.errands);
            self.stats.looks += std::mem::take(&mut tray.looks);
        }
    }

    /// Steers each agent along its route.
    #[inline(never)]
    pub(super) fn advise(&mut self, dt: f32) {
        let Self { terrain, map, menaces, players, claims, behaviors, profiles, .. } = self;
        let world =
            &Situation { terrain, map, menaces, players, claims, behaviors, now: self.now, dt };
        self.crew.run(self.agents.batches(BATCH).zip(&mut self.trays), |worker, (batch, tray)| {
            let (scratch, meter) = (&mut worker.scratch, &Meter::unlimited());
            for (id, Member { agent, .. }) in batch.filter(|it| !it.1.agent.is_idle()) {
                let Some(profile) = profiles.find(agent.profile) else { continue };
                let (tuning, out) = (&profile.0, &mut tray.out);
                agent.advise(&mut Turn {
                    id,
                    tuning,
                    world,
                    scratch,
                    out,
                    meter,
                    granted: false,
                    quarry: None,
                });
            }
        });
        self.trays.iter_mut().for_each(|tray| self.told.take_from(&mut tray.out));
    }
}

/// Tells an agent of what concerns it. `stirred` holds each stir's ground.
#[inline]
fn pass_on(stirs: &[Stir], stirred: &Bands, agent: &mut Agent, now: f64) {
    if agent.watches_within(USUAL_WATCH) {
        stirred.visit_point(agent.position.xz(), |index| stirs[index].reach(agent, now));
    } else {
        stirs.iter().for_each(|stir| stir.reach(agent, now));
    }
}

impl Stir {
    /// Where the agents are that it may concern, but for those that watch unusually far.
    fn ground(&self) -> Bounds {
        match self {
            Self::Stamp(_, ground) => ground.widened(USUAL_WATCH),
            Self::Shout(shout) => Bounds::around(shout.position.xz(), shout.range),
        }
    }

    fn reach(&self, agent: &mut Agent, now: f64) {
        match self {
            Self::Stamp(threat, ground) => agent.stamp_changed(*threat, *ground, now),
            Self::Shout(shout) => {
                if agent.team == shout.team
                    && agent.position.distance(shout.position) <= shout.range
                {
                    agent.notice(shout.threat, now);
                }
            }
        }
    }

    pub fn shift(&mut self, by: Vec3) {
        match self {
            Self::Stamp(_, ground) => {
                *ground = Bounds { min: ground.min + by.xz(), max: ground.max + by.xz() }
            }
            Self::Shout(shout) => shout.position += by,
        }
    }
}

impl Member {
    #[inline]
    fn take_observation(&mut self, now: f64) {
        let Some(seen) = &self.pending else {
            if self.agent.velocity != Vec3::ZERO
                && self.observed_at.is_some_and(|then| now - then > AT_REST)
            {
                self.agent.velocity = Vec3::ZERO;
                self.agent.wake_by(now);
            }
            return;
        };
        let (agent, then) = (&mut self.agent, self.observed_at.replace(now));
        let implied = || {
            let elapsed = then.map(|then| (now - then) as f32).filter(|&elapsed| elapsed > 0.0)?;
            let velocity = (seen.position - agent.position) / elapsed;
            Some(if velocity.length() > TELEPORT { Vec3::ZERO } else { velocity })
        };
        (agent.position, agent.velocity) =
            (seen.position, seen.velocity.or_else(implied).unwrap_or(agent.velocity));
        agent.heading_observed = seen.rotation.is_some();
        if seen.rotation.is_some() {
            // Most bodies do not turn on most frames, and an arc tangent costs as much as the rest.
            if std::mem::replace(&mut self.rotation, seen.rotation) != seen.rotation {
                agent.heading = seen.heading(Vec3::Z).unwrap_or(agent.heading);
            }
        } else {
            self.rotation = None;
            if agent.advice.is_none() && agent.velocity.xz().length_squared() >= STANDING * STANDING
            {
                agent.heading = flat::heading(agent.velocity.xz());
            }
        }
        self.pending = None;
    }
}
