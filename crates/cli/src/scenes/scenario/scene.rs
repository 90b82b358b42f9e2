//! A script checked against its level, and ready to run.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use anyhow::{Context, Result, anyhow, ensure};
use sidestep::Profile;
use sidestep::glam::Vec3;

use super::{Agent, Cue, Event, Expect, Faults, Grenade, Kinds, Player, Vehicle, limits};
use crate::scenes::sim::{BallPhysics, Body, Build, Stage, Thing};

/// Everything in a scenario but its level.
#[derive(Clone, Debug, Default)]
pub struct Script {
    /// How long to simulate.
    pub seconds: f32,
    /// How grenades really bounce and roll. No policy is told.
    pub physics: BallPhysics,
    /// The profiles that agents name. Shipped ones need not be listed.
    pub profiles: BTreeMap<String, Arc<Profile>>,
    /// The threat kinds that grenades and vehicles name.
    pub kinds: Arc<Kinds>,
    /// The NPCs.
    pub agents: Vec<Agent>,
    /// The throws.
    pub grenades: Vec<Grenade>,
    /// The drives.
    pub vehicles: Vec<Vehicle>,
    /// The players.
    pub players: Vec<Player>,
    /// What happens on the way.
    pub events: Vec<Event>,
    /// What must hold.
    pub expect: Vec<Expect>,
}

impl Script {
    /// Every agent, player, vehicle and grenade, in that order.
    pub fn things(&self) -> impl Iterator<Item = Thing> {
        (0..self.agents.len())
            .map(Thing::Agent)
            .chain((0..self.players.len()).map(Thing::Player))
            .chain((0..self.vehicles.len()).map(Thing::Vehicle))
            .chain((0..self.grenades.len()).map(Thing::Grenade))
    }

    /// The name of a thing in this script.
    pub fn name(&self, thing: Thing) -> &str {
        match thing {
            Thing::Agent(index) => &self.agents[index].name,
            Thing::Player(index) => &self.players[index].name,
            Thing::Vehicle(index) => &self.vehicles[index].name,
            Thing::Grenade(index) => &self.grenades[index].name,
        }
    }
}

/// What an agent has been told to do.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Order {
    /// Nothing.
    Stand,
    /// Go to this place.
    GoTo(Vec3),
    /// Catch the player with this index.
    Chase(usize),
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
}

impl Actor {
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
    cues: Vec<Cue>,
}

impl Scene {
    /// Checks a script against a stage, which is shared and not copied.
    pub fn new(stage: &Stage, mut script: Script) -> Result<Self> {
        let mut faults = Faults::default();
        limits::check(&script, &mut faults);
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
        let subjects = script.expect.iter().map(|it| it.subject(&script, &names));
        let subjects = subjects.collect::<Result<_>>()?;
        let mut cues = script.events.iter().map(|it| it.cue(&names)).collect::<Result<Vec<_>>>()?;
        cues.sort_by_key(|cue| cue.tick);
        Ok(Self { stage: stage.clone(), script, agents, subjects, cues })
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
    pub fn cues(&self) -> &[Cue] {
        &self.cues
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
    let build =
        Build::new(profile.body().radius, profile.body().speed, profile.body().acceleration);
    let body = Body::place(&stage.solids, build, it.at)
        .ok_or_else(|| anyhow!("`at` {} is inside a wall, or too tight for its body", it.at))?;
    let order = match (it.go_to, &it.chase) {
        (Some(goal), _) => Order::GoTo(goal),
        (None, Some(name)) => match names.get(name.as_str()) {
            Some(&Thing::Player(player)) => Order::Chase(player),
            _ => return Err(anyhow!("`chase` names {name:?}, but no player has that name")),
        },
        (None, None) => Order::Stand,
    };
    Ok(Actor { body, heading: it.heading_deg.to_radians(), profile, team: it.team, order })
}

impl Expect {
    /// Checks it, and finds the index of its agent.
    pub(super) fn subject(&self, script: &Script, names: &HashMap<&str, Thing>) -> Result<usize> {
        let (Self::Unhurt(name)
        | Self::HurtAtMost(name, _)
        | Self::StaysPut(name)
        | Self::Arrives(name, _)
        | Self::Catches(name, _)) = self;
        let Some(&Thing::Agent(agent)) = names.get(name.as_str()) else {
            return Err(anyhow!("no agent is named {name:?}"));
        };
        let deadline = |by| limits::range("by", by, 0.0..=limits::MAX_SECONDS, "s");
        match *self {
            Self::Unhurt(_) | Self::StaysPut(_) => {}
            Self::HurtAtMost(_, most) => {
                ensure!(
                    most.is_finite() && most >= 0.0,
                    "the damage must be 0 or more, not {most}"
                );
            }
            Self::Arrives(_, by) => {
                ensure!(script.agents[agent].go_to.is_some(), "that agent has no `go_to`");
                deadline(by)?;
            }
            Self::Catches(_, by) => {
                ensure!(script.agents[agent].chase.is_some(), "that agent has no `chase`");
                deadline(by)?;
            }
        }
        Ok(agent)
    }
}
