//! What happens in a scenario, and how it is written back as text.

use std::collections::{BTreeMap, HashSet};
use std::fmt::Write;
use std::sync::Arc;

use anyhow::{Result, ensure};
use ron::Options;
use ron::extensions::Extensions;
use ron::ser::PrettyConfig;
use serde::Serialize;
use sidestep::Profile;

use super::{Agent, Event, Expect, Grenade, Gun, Kinds, Player, Shot, Thing, Vehicle};
use crate::scenes::physics::{BallPhysics, Bodies};

/// Everything in a scenario but its level.
#[derive(Clone, Debug, Default)]
pub struct Script {
    /// How long to simulate.
    pub seconds: f32,
    /// How grenades really bounce and roll. No policy is told.
    pub physics: BallPhysics,
    /// What happens when agents meet.
    pub bodies: Bodies,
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
    /// The shots.
    pub shots: Vec<Shot>,
    /// The guns.
    pub guns: Vec<Gun>,
    /// The players.
    pub players: Vec<Player>,
    /// What happens on the way.
    pub events: Vec<Event>,
    /// What must hold.
    pub expect: Vec<Expect>,
}

impl Script {
    /// Every agent, player, vehicle, grenade, shot and gun, in that order.
    pub fn things(&self) -> impl Iterator<Item = Thing> {
        (0..self.agents.len())
            .map(Thing::Agent)
            .chain((0..self.players.len()).map(Thing::Player))
            .chain((0..self.vehicles.len()).map(Thing::Vehicle))
            .chain((0..self.grenades.len()).map(Thing::Grenade))
            .chain((0..self.shots.len()).map(Thing::Shot))
            .chain((0..self.guns.len()).map(Thing::Gun))
    }

    /// The name of a thing in this script.
    pub fn name(&self, thing: Thing) -> &str {
        match thing {
            Thing::Agent(index) => &self.agents[index].name,
            Thing::Player(index) => &self.players[index].name,
            Thing::Vehicle(index) => &self.vehicles[index].name,
            Thing::Grenade(index) => &self.grenades[index].name,
            Thing::Shot(index) => &self.shots[index].name,
            Thing::Gun(index) => &self.guns[index].name,
        }
    }

    /// A word and a number that nothing is named.
    pub fn free_name(&self, word: &str) -> String {
        let taken: HashSet<&str> = self.things().map(|thing| self.name(thing)).collect();
        (1..)
            .map(|n| format!("{word} {n}"))
            .find(|it| !taken.contains(it.as_str()))
            .unwrap_or_default()
    }

    /// Adds the grenades that agents are to throw, in place of any that it has.
    pub(super) fn arm_throwers(&mut self) {
        self.grenades.retain(|it| it.thrower.is_none());
        self.grenades
            .extend(self.agents.iter().enumerate().filter_map(|(index, it)| it.grenade(index)));
    }

    /// The index of the grenade that an agent is to throw.
    pub fn grenade_of(&self, agent: usize) -> Option<usize> {
        self.grenades.iter().position(|it| it.thrower == Some(agent))
    }

    /// The index of the agent that a threat names as its owner.
    pub fn owner(&self, name: &Option<String>) -> Option<usize> {
        let name = name.as_ref()?;
        self.agents.iter().position(|agent| agent.name == *name)
    }

    /// A scenario that plays this script bit for bit, on the level written as `level`.
    /// Profiles are only named, so each must be a shipped one or a path.
    pub fn to_ron(&self, level: &str) -> Result<String> {
        ensure!(self.kinds.is_empty(), "a script with threat kinds cannot be written");
        let mut text = format!("Scenario(\n    version: 1,\n    seconds: {:?},\n", self.seconds);
        writeln!(text, "    physics: {},", line(&self.physics)?)?;
        writeln!(text, "    bodies: {:?},", self.bodies)?;
        list(&mut text, "agents", &self.agents)?;
        let scripted: Vec<_> = self.grenades.iter().filter(|it| it.thrower.is_none()).collect();
        list(&mut text, "grenades", &scripted)?;
        list(&mut text, "vehicles", &self.vehicles)?;
        list(&mut text, "shots", &self.shots)?;
        list(&mut text, "guns", &self.guns)?;
        list(&mut text, "players", &self.players)?;
        list(&mut text, "events", &self.events)?;
        list(&mut text, "expect", &self.expect)?;
        writeln!(text, "    level: {level},\n)")?;
        Ok(text)
    }
}

/// An entry of a list, as RON on one line.
pub(crate) fn line(value: &impl Serialize) -> Result<String> {
    let options = Options::default().with_default_extension(Extensions::IMPLICIT_SOME);
    Ok(options.to_string_pretty(value, PrettyConfig::new().depth_limit(0))?)
}

fn list(text: &mut String, field: &str, items: &[impl Serialize]) -> Result<()> {
    if !items.is_empty() {
        writeln!(text, "    {field}: [")?;
        for item in items {
            writeln!(text, "        {},", line(item)?)?;
        }
        writeln!(text, "    ],")?;
    }
    Ok(())
}
