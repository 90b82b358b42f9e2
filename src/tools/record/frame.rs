//! What is kept of one moment. A change to these types, but a new last variant, needs a new version of
//! the format.

use glam::{Vec2, Vec3};
use serde::{Deserialize, Serialize};

use crate::danger::Hazard;
use crate::{Thing, ThreatId};

/// One sample of a world. Places are in meters, from the origin that the level first had in the file.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Frame {
    /// On the recording's clock, in seconds. That is the world's, but it runs on where a save is
    /// loaded or another world begins, so frames are always in its order.
    pub time: f64,
    /// Every agent and player, and each threat that is dangerous.
    pub things: Vec<Sighting>,
    /// What happened since the frame before.
    pub notes: Vec<Note>,
    /// The forecasts that are new since then, and when each began. Danger is derived from them.
    pub(super) hazards: Vec<(ThreatId, f64, Hazard)>,
}

/// Where a [`Frame`] comes from. Compare two to learn what happened between them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Source {
    /// The recording's clock minus the world's, in seconds.
    pub clock_offset: f64,
    /// Rises when a save is loaded.
    pub restores: u64,
    /// Rises when another world takes over, unless that was loaded from a save.
    pub worlds: u64,
    /// Changes with the level.
    pub level: u64,
    /// Changes with the obstacles and streamed parts.
    pub parts: u64,
    pub(super) own_collision: bool,
    /// How many damaged bytes lie between this frame and the one before.
    #[serde(skip)]
    pub lost_bytes: usize,
}

/// One thing in a [`Frame`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Sighting {
    /// Which thing.
    pub thing: Thing,
    /// The game's name for it, if it gave one.
    pub name: Option<String>,
    /// How to draw it.
    pub look: Look,
    /// Where the library took it to be, in meters.
    pub position: Vec3,
    /// In radians: 0 is +Z and a quarter turn is +X.
    pub heading: f32,
    /// An agent's route, or a threat's forecast path.
    pub path: Vec<Vec3>,
    /// What an agent is doing, such as "dodging", and how, on a second line.
    pub doing: String,
    /// The threat or player that it does this about.
    pub about: Option<Thing>,
    /// What an agent makes of the threats that matter most to it.
    pub reasons: Vec<(ThreatId, String)>,
}

/// The shape of a thing. Lengths are in meters.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Look {
    /// An agent or a player, and its radius.
    Body(f32),
    /// A projectile, the radius of its blast, and when that is due on the recording's clock.
    Projectile(f32, Option<f64>),
    /// A vehicle, and half its width and length.
    Vehicle(Vec2),
    /// An area, or a forecast of the game's own.
    Area,
    /// A line of fire or of sight. While it fires, its path is the outline of its cone.
    Gun,
}

/// Something that happened to an agent. It reads as `text`, the name of `about`, then `why`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Note {
    /// On the recording's clock, in seconds.
    pub time: f64,
    /// The agent.
    pub agent: Thing,
    /// What happened, such as "noticed".
    pub text: String,
    /// The threat or player.
    pub about: Option<Thing>,
    /// The damage that the game reported, or 0.
    pub damage: f32,
    /// For damage, what the agent had made of the threat.
    pub why: Option<String>,
}

impl Sighting {
    pub(crate) fn new(thing: impl Into<Thing>, look: Look, position: Vec3, heading: f32) -> Self {
        let thing = thing.into();
        let path = Vec::new();
        let doing = String::new();
        let reasons = Vec::new();
        Self { thing, name: None, look, position, heading, path, doing, about: None, reasons }
    }
}
