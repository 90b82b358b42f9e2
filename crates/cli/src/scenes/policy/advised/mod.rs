//! The policy `sidestep`: tells a [`World`] what a game would know, and takes its advice.

mod words;

use std::collections::HashMap;
use std::sync::Arc;

use anyhow::Result;
use sidestep::debug::Shape;
use sidestep::glam::Vec3;
use sidestep::nav::Link;
use sidestep::position::Points;
use sidestep::throw::Throw;
use sidestep::{
    Action, AgentId, EventKind, Motion, Outcome, PlayerId, Profile, ProfileId, Prop, Reason,
    Settings, Thing as Owner, Threat, ThreatId, World,
};

use super::{Doing, Note, Policy, threats};
use crate::scenes::physics::{DT, Reported, Solids, Stage, Stance};
use crate::scenes::scenario::{Actor, Order, Thing};
use crate::scenes::state::State;
use crate::unmapped::unmapped;

/// Moves agents as the library advises. An agent with no advice stands.
pub struct Advised {
    world: World,
    update: fn(&mut World, f32) -> sidestep::Result<()>,
    agents: Vec<(AgentId, Order)>,
    actors: Vec<Actor>,
    /// For each agent, the seconds of stun left and the top speed, as of the last tick.
    conditions: Vec<(f32, f32)>,
    /// When each agent last had an outcome other than `Safe`.
    warned_at: Vec<f64>,
    /// Whether each agent was moving on the last tick.
    is_moving: Vec<bool>,
    profiles: Vec<ProfileId>,
    players: Vec<PlayerId>,
    solids: Arc<Solids>,
    /// The live threats.
    threats: HashMap<Thing, ThreatId>,
    things: HashMap<Owner, Thing>,
}

impl Advised {
    /// A policy for these agents on this stage.
    pub fn new(stage: &Stage, actors: &[Actor], seed: u64) -> Result<Self> {
        let mut settings = Settings::default();
        settings.seed = seed;
        let mut world = World::with_terrain(Arc::clone(&stage.terrain), settings)?;
        let mut profiles = HashMap::new();
        let mut agents = Vec::new();
        let mut things = HashMap::new();
        for (index, actor) in actors.iter().enumerate() {
            let profile = profiles.entry(Arc::as_ptr(&actor.profile));
            let profile = *profile.or_insert_with(|| world.add_profile((*actor.profile).clone()));
            let id = world.add_agent(profile, actor.body.position)?;
            world.observe(id, Motion::at(actor.body.position).with_heading(actor.heading))?;
            world.set_team(id, actor.team)?;
            if let Some((cover, query)) = &actor.cover {
                world.take_position(id, query, &Points::new(&cover.from, &cover.sees))?;
            }
            agents.push((id, actor.order));
            things.insert(id.into(), Thing::Agent(index));
        }
        let conditions = actors.iter().map(|actor| (0.0, actor.body.build.speed)).collect();
        let warned_at = vec![f64::MIN; agents.len()];
        Ok(Self {
            world,
            update: World::update,
            agents,
            actors: actors.to_vec(),
            conditions,
            warned_at,
            is_moving: Vec::new(),
            profiles: actors.iter().map(|actor| profiles[&Arc::as_ptr(&actor.profile)]).collect(),
            players: Vec::new(),
            solids: Arc::clone(&stage.solids),
            threats: HashMap::new(),
            things,
        })
    }

    /// Readies it for another scene with the same agents and players, some `seconds` later. The world
    /// keeps what it has learned.
    pub fn start_over(&mut self, actors: &[Actor], seconds: f32) -> Result<()> {
        self.agents.iter().try_for_each(|it| self.world.cancel_order(it.0))?;
        self.world.update(seconds)?;
        for (&(id, _), actor) in self.agents.iter().zip(actors) {
            let motion = Motion::new(actor.body.position, Vec3::ZERO).with_heading(actor.heading);
            self.world.observe(id, motion)?;
        }
        actors.clone_into(&mut self.actors);
        Ok(())
    }

    /// Replaces an agent's profile, for all who share it.
    pub fn retune(&mut self, agent: usize, profile: Profile) -> Result<()> {
        Ok(self.world.replace_profile(self.profiles[agent], profile)?)
    }

    /// Tells of a threat that is not in the scene, and that the caller judges.
    pub fn announce(&mut self, threat: impl Into<Threat>) -> Result<()> {
        Ok(self.world.add_threat(threat).map(drop)?)
    }

    /// Whether an agent has had an outcome other than `Safe` in the last half second.
    pub fn is_warned(&self, agent: usize) -> bool {
        self.world.time() - self.warned_at[agent] <= 0.5
    }

    /// Adds the players and gives the orders, on the first tick.
    fn begin(&mut self, state: &State) -> Result<()> {
        for (index, player) in state.players.iter().enumerate().skip(self.players.len()) {
            let id = self.world.add_player(player.position)?;
            self.players.push(id);
            self.things.insert(id.into(), Thing::Player(index));
        }
        for (&(agent, order), actor) in self.agents.iter().zip(&self.actors) {
            match order {
                Order::Stand | Order::TakeCover => {}
                Order::GoTo(goal) => self.world.go_to(agent, goal)?,
                Order::Chase(player) => {
                    self.world.set_player_goals(self.players[player], &actor.player_goals)?;
                    self.world.chase(agent, self.players[player])?;
                }
                Order::Throw(player) => {
                    let Some(it) = &actor.throw else { continue };
                    self.world.throw_at(
                        agent,
                        self.players[player],
                        &threats::grenade_of(it),
                        it.max_speed,
                    )?;
                }
            }
        }
        Ok(())
    }

    /// Observes a threat, which `describe` makes known first if it is new.
    fn report(
        &mut self,
        thing: Thing,
        motion: Motion,
        team: Option<u32>,
        describe: impl FnOnce() -> Threat,
    ) -> Result<()> {
        if let Some(&id) = self.threats.get(&thing) {
            return Ok(self.world.observe(id, motion)?);
        }
        let id = self.world.add_threat(team.into_iter().fold(describe(), Threat::with_team))?;
        self.threats.insert(thing, id);
        self.things.insert(id.into(), thing);
        Ok(())
    }

    /// Tells of agents that have been stunned or slowed since the last tick.
    fn report_conditions(&mut self, state: &State) -> Result<()> {
        for (index, (&(id, _), known)) in self.agents.iter().zip(&mut self.conditions).enumerate() {
            let stunned = state.stunned[index];
            let speed = state.agents[index].build.speed;
            if stunned != known.0 {
                // The world counts from its last update, which was a tick ago.
                let since = if stunned > 0.0 && state.tick > 0 { DT } else { 0.0 };
                self.world.set_busy(id, stunned + since)?;
            }
            if speed != known.1 {
                self.world.limit_speed(id, Some(speed))?;
            }
            *known = (stunned, speed);
        }
        Ok(())
    }

    fn report_threats(&mut self, state: &State) -> Result<()> {
        for (index, grenade) in state.grenades.iter().enumerate() {
            let thing = Thing::Grenade(index);
            let kind = state.kinds.grenades.get(&index);
            if let Some(it) = grenade.as_ref().filter(|it| !it.is_exploding()) {
                let motion = Motion::new(it.position, it.velocity)
                    .with_spin(it.spin)
                    .with_rotation(it.rotation)
                    .with_fuse(it.fuse);
                self.report(thing, motion, it.team, || threats::projectile_of(it, kind).into())?;
            } else {
                self.forget(thing)?;
            }
        }
        for (index, car) in state.vehicles.iter().enumerate() {
            let Some(it) = car.as_ref().filter(|it| it.reported != Reported::Never) else {
                continue;
            };
            let motion = Motion::new(it.position, it.velocity())
                .with_heading(it.heading)
                .with_spin(Vec3::Y * it.turn_rate);
            let describe = || match it.reported {
                Reported::AsProp => Prop::new(it.position, it.heading, it.size).into(),
                Reported::AsVehicle | Reported::Never => {
                    threats::vehicle_of(it, state.kinds.vehicles.get(&index)).into()
                }
            };
            self.report(Thing::Vehicle(index), motion, it.team, describe)?;
        }
        self.report_fire(state)
    }

    fn report_fire(&mut self, state: &State) -> Result<()> {
        let solids = Arc::clone(&self.solids);
        for (index, shot) in state.shots.iter().enumerate() {
            let Some(it) = shot else { continue };
            if it.is_spent {
                self.forget(Thing::Shot(index))?;
                continue;
            }
            let owner = it.owner.map(|owner| self.agents[owner].0);
            let describe =
                || owner.into_iter().fold(threats::shot_of(it, &solids).into(), Threat::with_owner);
            self.report(Thing::Shot(index), Motion::new(it.position, it.velocity), None, describe)?;
        }
        for (index, gun) in state.guns.iter().enumerate() {
            let Some(it) = gun else {
                self.forget(Thing::Gun(index))?;
                continue;
            };
            let owner = it.owner.map(|owner| self.agents[owner].0);
            let describe =
                || owner.into_iter().fold(threats::line_of(it).into(), Threat::with_owner);
            self.report(
                Thing::Gun(index),
                Motion::at(it.muzzle).with_heading(it.heading()),
                None,
                describe,
            )?;
        }
        Ok(())
    }

    fn forget(&mut self, threat: Thing) -> Result<()> {
        Ok(self.threats.remove(&threat).map_or(Ok(()), |id| self.world.remove(id))?)
    }

    fn thing(&self, id: impl Into<Owner>) -> Option<Thing> {
        self.things.get(&id.into()).copied()
    }
}

impl Policy for Advised {
    fn use_threads(&mut self) {
        self.update = World::update_parallel;
    }

    fn decide(&mut self, state: &State, wanted: &mut [Vec3]) -> Result<()> {
        if state.tick == 0 {
            self.begin(state)?;
        } else {
            // Bodies have no heading of their own: after the first tick they face as advised.
            for (&(id, _), body) in self.agents.iter().zip(&state.agents) {
                self.world.observe(id, Motion::new(body.position, body.velocity))?;
            }
        }
        for (&id, player) in self.players.iter().zip(&state.players) {
            self.world.observe(id, Motion::new(player.position, player.velocity))?;
        }
        self.is_moving.clear();
        self.is_moving.extend(state.agents.iter().map(|it| it.velocity != Vec3::ZERO));
        self.report_conditions(state)?;
        self.report_threats(state)?;
        (self.update)(&mut self.world, if state.tick == 0 { 0.0 } else { DT })?;
        for ((&(id, _), wanted), warned_at) in
            self.agents.iter().zip(wanted).zip(&mut self.warned_at)
        {
            let Some(advice) = self.world.advice(id) else { continue };
            *wanted = advice.velocity;
            if advice.outcome != Outcome::Safe {
                *warned_at = self.world.time();
            }
        }
        Ok(())
    }

    fn heading(&self, agent: usize) -> Option<f32> {
        self.world.advice(self.agents[agent].0).map(|it| it.heading)
    }

    fn throw(&self, agent: usize) -> Option<Throw> {
        let id = self.agents[agent].0;
        self.world
            .events()
            .iter()
            .find(|it| it.agent == id && matches!(it.kind, EventKind::Threw(_)))?;
        self.world.throw_of(id)?.ok()
    }

    fn explain(&self, agent: usize, threat: Thing) -> Option<String> {
        Some(self.world.explain(self.agents[agent].0, *self.threats.get(&threat)?).to_string())
    }

    fn feels_safe(&self, agent: usize, threat: Thing) -> bool {
        use Reason::{Avoided, Avoiding, BehindCover, NotYet, OutOfReach};
        let reason = |&threat| self.world.explain(self.agents[agent].0, threat).reason;
        let reason = self.threats.get(&threat).map(reason);
        matches!(reason, Some(OutOfReach | BehindCover | NotYet | Avoiding | Avoided))
            && !self.is_warned(agent)
    }

    fn stance(&self, agent: usize) -> Stance {
        let Some(advice) = self.world.advice(self.agents[agent].0) else { return Stance::Upright };
        match advice.action {
            Action::Crouch => Stance::Crouched,
            Action::Move(_) => Stance::Animated,
            Action::Link(id) => match self.world.terrain().link(id) {
                Some(link) if link.tag != Link::DROP => Stance::Carried,
                _ => Stance::Upright,
            },
            Action::Run | Action::Wait | Action::Hold | Action::Freeze => Stance::Upright,
            _ => unmapped(advice.action),
        }
    }

    fn doing(&self, agent: usize) -> Doing {
        self.describe(agent)
    }

    fn notes(&self) -> Vec<Note> {
        self.world.events().iter().filter_map(|it| self.note(it)).collect()
    }

    fn shapes(&self, draw: &mut dyn FnMut(Thing, Shape<'_>)) {
        self.world.debug_shapes(|owner, shape| {
            if let Some(thing) = self.thing(owner) {
                draw(thing, shape);
            }
        });
    }
}
