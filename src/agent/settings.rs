//! The settings that every agent has. The doc comments are the designer's help.

use std::collections::BTreeMap;

use serde::Deserialize;

use super::advice::Behavior;
use super::schema::{Weight, plain, section};
use crate::danger::Subject;
use crate::nav::Walker;
use crate::util::text::same_name;

/// A profile, as far as it concerns what every agent does.
#[derive(Clone, Debug)]
pub(crate) struct AgentSettings {
    pub body: Body,
    pub senses: Senses,
    pub threats: Threats,
    pub character: Character,
    pub planning: Planning,
    pub dodge: Wariness,
    pub flee_vehicle: Wariness,
}

/// How an agent takes one class of threats. The behavior that avoids them has the settings' help.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Wariness {
    pub enabled: bool,
    pub look_ahead: f32,
    pub margin: f32,
    pub caution: f32,
}

impl AgentSettings {
    /// For the threats that `Dodge` or `FleeVehicle` avoids.
    pub fn wariness(&self, behavior: Behavior) -> &Wariness {
        if behavior == Behavior::FleeVehicle { &self.flee_vehicle } else { &self.dodge }
    }

    /// What the map must be stamped for.
    pub fn subject(&self) -> Subject {
        let Body { radius, height, can_crouch, .. } = self.body;
        let body = Subject { can_crouch, height, ..Subject::new(radius) };
        let wary = |wariness: &Wariness| body.wary(wariness.margin, wariness.caution);
        wary(&self.dodge).max(wary(&self.flee_vehicle))
    }
}

section! {
    /// An agent's size and how it moves.
    pub struct Body, BodyPatch as "Body" {
        /// The radius of the agent's capsule.
        radius: f32 => 0.05..=3.0, "m";
        /// How tall it stands. It crouches to half of that. Bake the level for the tallest body.
        height: f32 => 0.1..=50.0, "m";
        /// Its top speed.
        speed: f32 => 0.0..=100.0, "m/s";
        /// How fast it speeds up, brakes and changes direction.
        acceleration: f32 => 0.1..=10000.0, "m/s²";
        /// How fast it turns, if it can only move the way it faces. 0 lets it move any way at once.
        turn_deg_per_s: f32 => 0.0..=3600.0, "°/s";
        /// The highest ledge that it drops from on its way.
        drop: f32 => 0.0..=10.0, "m";
        /// The highest ledge that it runs off to escape, when nothing else would save it.
        escape_drop: f32 => 0.0..=10.0, "m";
        /// The highest ledge that it climbs. The game must play the climb.
        climb: f32 => 0.0..=10.0, "m";
        /// Whether it can shelter behind low cover.
        can_crouch: bool;
    }
}

impl Body {
    /// It, for plain routes.
    pub fn walker(&self) -> Walker {
        Walker::new(self.radius, self.speed).with_ledges(self.drop, self.climb)
    }
}

/// Who decides what an agent has noticed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize)]
pub(crate) enum Perception {
    #[default]
    All,
    Senses,
    Game,
}

plain!(Perception);

section! {
    pub(crate) struct Senses, SensesPatch as "Senses" {
        /// `All`: it knows every threat and player at once. `Senses`: it must see or hear them.
        /// `Game`: the game says what it has noticed.
        perception: Perception;
        /// The time from noticing a threat to acting on it.
        reaction: f32 => 0.0..=60.0, "s";
        /// Each reaction is longer or shorter by up to this share.
        reaction_variation: f32 => 0.0..=1.0, "";
        /// How far it sees. Walls block sight.
        sight_range: f32 => 0.0..=1000.0, "m";
        /// The whole width of its view.
        sight_cone_deg: f32 => 0.0..=360.0, "°";
        /// How far it hears threats and running players, in any direction.
        hearing_range: f32 => 0.0..=1000.0, "m";
        /// The share of the hearing range that is left behind a wall.
        hearing_through_walls: f32 => 0.0..=1.0, "";
        /// How long it remembers a threat or player that it no longer senses.
        memory: f32 => 0.0..=3600.0, "s";
        /// The chance that it overlooks a threat. A shouted warning still reaches it.
        miss_chance: f32 => 0.0..=1.0, "";
        /// It misjudges each fuse by up to this much, either way.
        fuse_error: f32 => 0.0..=10.0, "s";
        /// How far its warning about a threat carries to its team. 0 keeps it silent.
        shout_range: f32 => 0.0..=200.0, "m";
        /// The time from noticing a threat until its team has heard the warning.
        shout_delay: f32 => 0.0..=60.0, "s";
    }
}

section! {
    pub(crate) struct Threats, ThreatsPatch as "Threats" {
        /// Vehicles that are forecast to stay slower than this are ignored.
        min_vehicle_speed: f32 => 0.0..=100.0, "m/s";
        /// Multiplies the damage it expects from its own team's threats. 0 ignores them.
        friendly: f32 => 0.0..=100.0, "";
        /// Multiplies the damage it expects from threats with a tag, as in `{"gas": 0}`. 0 ignores
        /// them. Letter case makes no difference.
        tags: BTreeMap<String, Weight>;
    }
}

impl Threats {
    pub fn weight_of(&self, tag: &str) -> Option<f32> {
        let in_any_case = || self.tags.iter().find(|it| same_name(it.0, tag)).map(|it| it.1);
        self.tags.get(tag).or_else(in_any_case).map(|weight| weight.0)
    }
}

section! {
    pub(crate) struct Character, CharacterPatch as "Character" {
        /// Each agent's reaction, spare time and fleeing distance differ from the profile's by up
        /// to this share, for life.
        variation: f32 => 0.0..=1.0, "";
        /// The chance that a threat makes it freeze before it runs.
        freeze_chance: f32 => 0.0..=1.0, "";
        /// How long it stays frozen.
        freeze_time: f32 => 0.0..=60.0, "s";
        /// It avoids refuges this close to one that another agent has claimed. Among four or
        /// more threats, one that keeps apart wants twice this.
        spacing: f32 => 0.0..=10.0, "m";
        /// Whether it steers round other bodies, and takes turns with them at narrow places. Turn it
        /// off if the game has crowd avoidance of its own.
        keep_apart: bool;
    }
}

section! {
    pub(crate) struct Planning, PlanningPatch as "Planning" {
        /// A new plan replaces a safe one only if it is better by this much time.
        stickiness: f32 => 0.0..=10.0, "s";
        /// How often it looks for a better plan while forecasts change.
        reconsider: f32 => 0.0..=60.0, "s";
        /// A body this far from its route gets a new one.
        stray_distance: f32 => 0.1..=100.0, "m";
        /// How long it remembers something that it has run into.
        blockage_memory: f32 => 0.0..=3600.0, "s";
        /// It would spend this much time to avoid the narrowest of near misses.
        near_miss_cost: f32 => 0.0..=100.0, "s";
        /// It takes up to this much damage to get through fire, gas or a line of fire, if going round
        /// or waiting would cost more.
        crossing_damage: f32 => 0.0..=1000000.0, "";
    }
}
