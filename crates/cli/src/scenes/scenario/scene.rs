//! A script checked against its level, and ready to run.

use std::collections::HashMap;
use std::sync::Arc;

use anyhow::{Context, Result, anyhow};
use sidestep::Profile;
use sidestep::glam::Vec3;
use sidestep::position::PositionQuery;

use super::faults::Faults;
use super::{
    Agent, Event, Expect, Grenade, ScheduledEvent, Script, TakeCover, Thing, ThrowAt, Vehicle,
    validate,
};
use crate::scenes::physics::{Body, Build, Stage};

/// What an agent has been told to do.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Order {
    /// Nothing.
    Stand,
    /// Go to this place.
    GoTo(Vec3),
    /// Catch the player with this index.
    Chase(usize),
    /// Take its actor's `cover`.
    TakeCover,
    /// Throw its actor's grenade at the player with this index.
    Throw(usize),
}

/// An agent with its names looked up and its body placed.
#[derive(Clone, Debug)]
pub struct Actor {
    /// As it starts.
    pub body: Body,
    /// Where it faces at first, in radians.
    pub heading: f32,
    /// Agents that name one profile share it.
    pub profile: Arc<Profile>,
    /// Its team.
    pub team: u32,
    /// Its order.
    pub order: Order,
    /// The cover that it is to take, and the query that chooses it.
    pub cover: Option<(TakeCover, PositionQuery)>,
    /// The grenade that it is to throw.
    pub throw: Option<ThrowAt>,
    /// The places that it is told its player may head for.
    pub player_goals: Vec<Vec3>,
}

impl Actor {
    /// Its order for a policy that cannot choose cover, which goes to the nearest.
    pub fn plain_order(&self, stage: &Stage) -> Order {
        let nearest =
            |it: &(TakeCover, _)| it.0.nearest(stage, &self.body).map_or(Order::Stand, Order::GoTo);
        self.cover.as_ref().map_or(self.order, nearest)
    }

    /// The reaction time in its profile, in seconds.
    pub fn reaction(&self) -> f32 {
        let setting = self.profile.settings().into_iter().find(|it| it.path == "senses.reaction");
        setting.and_then(|it| it.value.parse().ok()).expect("every profile has a reaction time")
    }
}

/// A script on a stage. It has been checked, and can be run any number of times.
#[derive(Clone)]
pub struct Scene {
    stage: Stage,
    script: Script,
    agents: Vec<Actor>,
    /// The agent that each expectation names.
    subjects: Vec<usize>,
    schedule: Vec<ScheduledEvent>,
}

impl Scene {
    /// Checks a script against a stage, which is shared and not copied.
    pub fn new(stage: &Stage, mut script: Script) -> Result<Self> {
        let mut faults = Faults::default();
        script.arm_throwers();
        validate::script(&script, &mut faults);
        faults.finish()?;
        for Agent { name, profile, .. } in &script.agents {
            if !script.profiles.contains_key(profile) {
                let shipped =
                    Profile::shipped(profile).with_context(|| format!("agent {name:?}"))?;
                script.profiles.insert(profile.clone(), Arc::new(shipped));
            }
        }
        let names = script.things().map(|thing| (script.name(thing), thing)).collect();
        let place = |it: &Agent| {
            actor(it, stage, &script, &names).with_context(|| format!("agent {:?}", it.name))
        };
        let mut faults = Faults::default();
        let agents = script.agents.iter().filter_map(|it| faults.keep(place(it))).collect();
        faults.finish()?;
        let subjects = script.expect.iter().map(|it| validate::expectation(it, &script, &names));
        let subjects = subjects.collect::<Result<_>>()?;
        let mut schedule =
            script.events.iter().map(|it| it.resolve(&names)).collect::<Result<Vec<_>>>()?;
        schedule.sort_by_key(|scheduled| scheduled.tick);
        Ok(Self { stage: stage.clone(), script, agents, subjects, schedule })
    }

    /// The level.
    pub fn stage(&self) -> &Stage {
        &self.stage
    }

    /// What happens and when. A policy must not see this.
    pub fn script(&self) -> &Script {
        &self.script
    }

    /// The agents, in the script's order.
    pub fn agents(&self) -> &[Actor] {
        &self.agents
    }

    /// The events, in the order in which they happen. A policy must not see these.
    pub fn schedule(&self) -> &[ScheduledEvent] {
        &self.schedule
    }

    /// Adds a throw to a scene that is being played.
    pub(crate) fn add_grenade(&mut self, grenade: Grenade) {
        self.script.grenades.push(grenade);
    }

    /// The same for a drive.
    pub(crate) fn add_vehicle(&mut self, vehicle: Vehicle) {
        self.script.vehicles.push(vehicle);
    }

    /// The same for an event, which comes after all others of its tick.
    pub(crate) fn add_event(&mut self, event: Event) -> Result<()> {
        let names = self.script.things().map(|thing| (self.script.name(thing), thing)).collect();
        let scheduled = event.resolve(&names)?;
        self.schedule
            .insert(self.schedule.partition_point(|it| it.tick <= scheduled.tick), scheduled);
        self.script.events.push(event);
        Ok(())
    }

    /// Gives an agent the profile of another, and the body that goes with it.
    pub(crate) fn retune(&mut self, agent: usize, like: &Actor) {
        self.agents[agent].profile = Arc::clone(&like.profile);
        self.agents[agent].body.build = like.body.build;
    }

    /// Each expectation, with the index of its agent.
    pub fn expectations(&self) -> impl Iterator<Item = (&Expect, usize)> {
        self.script.expect.iter().zip(self.subjects.iter().copied())
    }
}

fn actor(
    it: &Agent,
    stage: &Stage,
    script: &Script,
    names: &HashMap<&str, Thing>,
) -> Result<Actor> {
    let profile = Arc::clone(&script.profiles[&it.profile]);
    let body = profile.body();
    let usual = Build::new(body.radius, body.speed, body.acceleration);
    let step = usual.step.max(stage.terrain.settings().step);
    let build = Build { step, ..usual }.with_height(body.height);
    let body = Body::place(&stage.solids, build, it.at)
        .ok_or_else(|| anyhow!("`at` {} is inside a wall, or too tight for its body", it.at))?;
    let player = |field: &str, name: &str| match names.get(name) {
        Some(&Thing::Player(player)) => Ok(player),
        _ => Err(anyhow!("`{field}` names {name:?}, but no player has that name")),
    };
    let order = match (it.go_to, &it.chase, &it.throw_at) {
        (Some(goal), ..) => Order::GoTo(goal),
        (_, Some(name), _) => Order::Chase(player("chase", name)?),
        (.., Some(throw)) => Order::Throw(player("target", &throw.target)?),
        _ if it.take_cover.is_some() => Order::TakeCover,
        _ => Order::Stand,
    };
    let player_goals = if let Order::Chase(player) = order {
        script.players[player].goals.clone()
    } else {
        Vec::new()
    };
    let with_query = |it: &TakeCover| anyhow::Ok((it.clone(), it.query().context("`take_cover`")?));
    let cover = it.take_cover.as_ref().map(with_query).transpose()?;
    Ok(Actor {
        body,
        heading: it.heading_deg.to_radians(),
        profile,
        team: it.team,
        order,
        cover,
        throw: it.throw_at.clone(),
        player_goals,
    })
}
