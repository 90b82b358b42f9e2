//! How an agent avoids threats. The doc comments are the designer's help.

use serde::{Deserialize, Serialize};

use crate::Error;
use crate::agent::schema::Entry;
use crate::agent::{Behavior, Choice, Wariness, section};
use crate::util::check;

/// The parts of a profile that avoiding threats reads.
#[derive(Clone, Copy)]
pub(crate) struct EvadeSettings<'a> {
    pub dodge: &'a EvasionSettings,
    pub flee_vehicle: &'a EvasionSettings,
    pub moves: &'a [Move],
    /// A detour has reached the end of its base path when it is this close, in meters.
    pub arrival: f32,
    /// Seconds that a refuge costs if the points that its order hides from see it.
    pub keep_cover: f32,
}

impl<'a> EvadeSettings<'a> {
    /// Those of `Dodge` or `FleeVehicle`.
    pub fn of(self, behavior: Behavior) -> &'a EvasionSettings {
        if behavior == Behavior::FleeVehicle { self.flee_vehicle } else { self.dodge }
    }
}

section! {
    pub(crate) struct EvasionSettings, EvasionPatch as "Evasion" {
        /// Whether it avoids these threats at all.
        enabled: bool;
        /// How the behavior competes with others. A threat whose behavior loses to the agent's
        /// task is ignored.
        choice: Choice;
        /// Danger further off than this does not set it moving yet, unless its escape takes longer.
        look_ahead: f32 => 0.1..=20.0, "s";
        /// The gap it likes between its body and the danger.
        margin: f32 => 0.05..=5.0, "m";
        /// The share of a forecast's spread that it adds to the margin.
        caution: f32 => 0.0..=5.0, "";
        /// It acts when danger will come closer than this share of the margin. 0 waits for a hit.
        alarm: f32 => 0.0..=0.9, "";
        /// It leaves so as to be safe this long before it must. Small values make last-moment
        /// escapes; 60 leaves at once.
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

impl EvasionSettings {
    pub fn wariness(&self) -> Wariness {
        let Self { enabled, look_ahead, margin, caution, .. } = *self;
        Wariness { enabled, look_ahead, margin, caution }
    }
}

/// An animated move that covers a fixed distance in a fixed time.
#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Move {
    pub tag: String,
    /// From the facing: 0 is forward, 90 is to the agent's left.
    pub direction_deg: f32,
    pub distance: f32,
    pub duration: f32,
    #[serde(default)]
    pub wind_up: f32,
    #[serde(default)]
    pub recovery: f32,
    #[serde(default)]
    pub cooldown: f32,
    /// Seconds by which a run must be better before it is chosen over the move.
    #[serde(default)]
    pub preference: f32,
}

impl Move {
    /// From the start of its wind-up to the end of its recovery.
    pub fn seconds(&self) -> f32 {
        self.wind_up + self.duration + self.recovery
    }
}

impl Entry for Move {
    fn check(&self, path: &str, faults: &mut Vec<Error>) {
        for (field, value, range, unit) in [
            ("direction_deg", self.direction_deg, -360.0..=360.0, "°"),
            ("distance", self.distance, 0.1..=20.0, "m"),
            ("duration", self.duration, 0.05..=10.0, "s"),
            ("wind_up", self.wind_up, 0.0..=10.0, "s"),
            ("recovery", self.recovery, 0.0..=10.0, "s"),
            ("cooldown", self.cooldown, 0.0..=3600.0, "s"),
            ("preference", self.preference, 0.0..=10.0, "s"),
        ] {
            faults.extend(check::range(&format!("{path}.{field}"), value, range, unit).err());
        }
    }
}
