//! Every setting of a profile. The doc comments are the designer's help.

use std::collections::BTreeMap;

use serde::Deserialize;

use super::lists::{Condition, Curve, Move, Weight};
use super::resolve::Version;
use super::schema::{Setting, SettingInfo, join, plain, section};

section! {
    pub(crate) struct ProfileSettings, ProfilePatch as "Profile" with {
        #[serde(default, rename = "version")]
        _version: Version,
        pub(super) extends: Option<String>,
    } {
        /// The agent's size and how it moves.
        body: Body;
        /// How it notices things.
        senses: Senses;
        /// Which threats it takes seriously.
        threats: Threats;
        /// Its temperament, and how it keeps to itself in a group.
        character: Character;
        /// How firmly it keeps to a plan.
        planning: Planning;
        /// How it carries out `go_to` and `follow` orders.
        travel: Travel;
        /// How it avoids blasts and dangerous areas.
        dodge: Evasion;
        /// How it avoids vehicles.
        flee_vehicle: Evasion;
        /// How it cuts off a player it is ordered to chase.
        intercept_player: Interception;
        /// Animated moves it may escape with, such as a roll.
        moves: Vec<Move>;
        /// The game's own behaviors, by name.
        custom: BTreeMap<String, Custom>;
    }
}

section! {
    /// An agent's size and how it moves.
    pub struct Body, BodyPatch as "Body" {
        /// The radius of the agent's capsule.
        radius: f32 => 0.05..=3.0, "m";
        /// Its top speed.
        speed: f32 => 0.0..=100.0, "m/s";
        /// How fast it speeds up, brakes and changes direction.
        acceleration: f32 => 0.1..=10000.0, "m/s²";
        /// How fast it turns, if it can only move the way it faces. 0 lets it move any way at once.
        turn_deg_per_s: f32 => 0.0..=3600.0, "°/s";
        /// Whether it can shelter behind low cover.
        can_crouch: bool;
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
        /// them.
        tags: BTreeMap<String, Weight>;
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
        /// It avoids refuges this close to one that another agent has claimed.
        spacing: f32 => 0.0..=10.0, "m";
        /// Whether it veers away from others while running. Turn it off if the game has crowd
        /// avoidance.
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
        /// It would spend this much time to avoid the narrowest of near misses.
        near_miss_cost: f32 => 0.0..=100.0, "s";
    }
}

section! {
    pub(crate) struct Choice, ChoicePatch as "Choice" {
        /// The behavior's score before curves. The highest score wins.
        priority: f32 => 0.0..=1000.0, "";
        /// Conditions that must all hold, as in `[Below(Distance, 20)]`.
        when: Vec<Condition>;
        /// Curves that multiply the score, as in `[(input: TimeLeft, points: [(0, 1), (3, 0)])]`.
        curves: Vec<Curve>;
        /// Once begun, it is not dropped for another behavior for this long.
        commitment: f32 => 0.0..=60.0, "s";
        /// Once ended, it is not begun again for this long.
        cooldown: f32 => 0.0..=3600.0, "s";
    }
}

section! {
    pub(crate) struct Travel, TravelPatch as "Travel" {
        /// How the order competes with other behaviors.
        choice: Choice;
        /// The share of its top speed that it uses for `go_to` when nothing threatens it.
        pace: f32 => 0.05..=1.0, "";
        /// It has arrived when it is this close.
        arrival: f32 => 0.05..=10.0, "m";
    }
}

section! {
    pub(crate) struct Evasion, EvasionPatch as "Evasion" {
        /// Whether it avoids these threats at all.
        enabled: bool;
        /// How the behavior competes with others. A threat whose behavior loses to the agent's
        /// task is ignored.
        choice: Choice;
        /// Danger further off than this does not set it moving yet.
        look_ahead: f32 => 0.1..=20.0, "s";
        /// The gap it likes between its body and the danger.
        margin: f32 => 0.05..=5.0, "m";
        /// The share of a forecast's spread that it adds to the margin.
        caution: f32 => 0.0..=5.0, "";
        /// It acts when danger will come closer than this share of the margin. 0 waits for a hit.
        alarm: f32 => 0.0..=0.9, "";
        /// It leaves so as to be safe this long before it must. Small values make last-moment
        /// escapes; anything past `look_ahead` leaves at once.
        spare_time: f32 => 0.0..=60.0, "s";
        /// How far beyond the danger it would like to run.
        distance: f32 => 0.0..=20.0, "m";
        /// It would run this much longer to get out of the threat's sight.
        prefer_cover: f32 => 0.0..=10.0, "s";
        /// It would run this much longer to get out of the threat's reach, cover or not.
        prefer_distance: f32 => 0.0..=10.0, "s";
        /// It avoids refuges this close to a drop.
        ledge_distance: f32 => 0.0..=3.0, "m";
        /// It takes up to this much damage rather than break off what it is doing.
        accepted_damage: f32 => 0.0..=1000000.0, "";
        /// How long it stays at its refuge once the danger has passed.
        stay_down: f32 => 0.0..=60.0, "s";
    }
}

/// What a hunter does when it cannot get ahead of its player.
#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize)]
pub(crate) enum NoMeeting {
    #[default]
    Follow,
    HoldChokepoint,
    GiveUp,
}

plain!(Perception, NoMeeting);

section! {
    pub(crate) struct Interception, InterceptionPatch as "Interception" {
        /// Whether it chases players at all.
        enabled: bool;
        /// How the behavior competes with others.
        choice: Choice;
        /// It has reached its player at this distance, center to center.
        reach: f32 => 0.1..=50.0, "m";
        /// It plans no meeting further off than this.
        look_ahead: f32 => 0.0..=60.0, "s";
        /// How often it picks a new meeting point.
        replan: f32 => 0.0..=10.0, "s";
        /// Whether it guesses the player's routes from the level. If not, it leads by velocity.
        guess_routes: bool;
        /// When no meeting is possible: `Follow`, `HoldChokepoint` or `GiveUp`.
        no_meeting: NoMeeting;
    }
}

section! {
    pub(crate) struct Custom, CustomPatch as "Custom" {
        /// How the behavior competes with others.
        choice: Choice;
        /// Numbers that the behavior reads, by name.
        settings: BTreeMap<String, super::lists::Number>;
    }
}
