//! The entries of a script's lists. Units are meters and seconds, with Y up.

use serde::{Deserialize, Serialize};
use sidestep::glam::Vec3;

use super::cover::TakeCover;
use super::throw::ThrowAt;
use crate::scenes::physics::{Car, Reported, tick_at};

/// An NPC.
#[derive(Clone, Debug, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub struct Agent {
    /// Unique in the scenario.
    pub name: String,
    /// Where its feet start.
    pub at: Vec3,
    /// A profile of the scenario, a shipped one, or a path.
    #[serde(default = "reference")]
    pub profile: String,
    /// Where it faces at first: 0 is +Z and 90 is +X.
    #[serde(default)]
    pub heading_deg: f32,
    /// Its team, which hears its warnings.
    #[serde(default)]
    pub team: u32,
    /// A place to go to.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub go_to: Option<Vec3>,
    /// The name of a player to catch.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub chase: Option<String>,
    /// Cover to take.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub take_cover: Option<TakeCover>,
    /// A grenade to throw.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub throw_at: Option<ThrowAt>,
}

impl Agent {
    /// An agent of the profile `reference` with no order.
    pub fn new(name: impl Into<String>, at: Vec3) -> Self {
        let name = name.into();
        Self {
            name,
            at,
            profile: reference(),
            heading_deg: 0.0,
            team: 0,
            go_to: None,
            chase: None,
            take_cover: None,
            throw_at: None,
        }
    }

    /// The grenade that it is to throw, given its own index. That has no start until it is thrown.
    pub(super) fn grenade(&self, index: usize) -> Option<Grenade> {
        let ThrowAt { fuse, blast_radius, .. } = *self.throw_at.as_ref()?;
        let grenade =
            Grenade::new(format!("{}_grenade", self.name), self.at, Vec3::ZERO, fuse, blast_radius);
        Some(Grenade {
            start: f32::INFINITY,
            team: Some(self.team),
            thrower: Some(index),
            ..grenade
        })
    }
}

/// A throw.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Grenade {
    /// Unique in the scenario.
    pub name: String,
    /// Where its center starts.
    pub at: Vec3,
    /// Seconds from `start` to the blast.
    pub fuse: f32,
    /// How far the blast reaches.
    pub blast_radius: f32,
    /// When it is thrown.
    pub start: f32,
    /// How it is thrown.
    pub velocity: Vec3,
    /// In rad/s, about the world's axes.
    pub spin: Vec3,
    /// The team that it belongs to, if any.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub team: Option<u32>,
    /// The index of the agent whose `throw_at` it stands for. A scene adds those after all others.
    #[serde(skip)]
    pub thrower: Option<usize>,
}

impl Grenade {
    /// One of no team that is thrown on the first tick, with no spin.
    pub fn new(
        name: impl Into<String>,
        at: Vec3,
        velocity: Vec3,
        fuse: f32,
        blast_radius: f32,
    ) -> Self {
        let name = name.into();
        Self {
            name,
            at,
            fuse,
            blast_radius,
            start: 0.0,
            velocity,
            spin: Vec3::ZERO,
            team: None,
            thrower: None,
        }
    }

    /// The tick on which its fuse runs out.
    pub fn last_tick(&self) -> u32 {
        tick_at(self.start + self.fuse)
    }
}

/// A drive.
#[derive(Clone, Debug, Serialize)]
pub struct Vehicle {
    /// Unique in the scenario.
    pub name: String,
    /// Where its footprint's center starts.
    pub at: Vec3,
    /// 0 faces +Z and 90 faces +X.
    pub heading_deg: f32,
    /// Negative reverses.
    pub speed: f32,
    /// Positive raises the heading.
    pub turn_deg_per_s: f32,
    /// When it appears.
    pub start: f32,
    /// Width, height and length.
    pub size: Vec3,
    /// The team that it belongs to, if any.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub team: Option<u32>,
    /// What the policy `sidestep` is told of it.
    pub reported: Reported,
    /// Whether grenades meet it while it moves too.
    pub solid: bool,
}

impl Vehicle {
    /// A vehicle of the usual size that drives straight from the first tick.
    pub fn new(name: impl Into<String>, at: Vec3, heading_deg: f32, speed: f32) -> Self {
        let name = name.into();
        Self {
            name,
            at,
            heading_deg,
            speed,
            turn_deg_per_s: 0.0,
            start: 0.0,
            size: usual_size(),
            team: None,
            reported: Reported::AsVehicle,
            solid: false,
        }
    }

    /// The vehicle as it appears.
    pub fn car(&self) -> Car {
        let heading = self.heading_deg.to_radians();
        let turn = self.turn_deg_per_s.to_radians();
        let mut car = Car::new(self.at, heading, self.speed, turn, self.size);
        car.team = self.team;
        car.reported = self.reported;
        car.solid = self.solid;
        car
    }
}

/// Someone who follows a script, and whom agents may chase.
#[derive(Clone, Debug, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub struct Player {
    /// Unique in the scenario.
    pub name: String,
    /// Along the path.
    pub speed: f32,
    /// The corners of straight legs. The player stands still at the last.
    pub path: Vec<Vec3>,
    /// What they notice, once an event has them dodge or flee.
    #[serde(default)]
    pub eyes: Eyes,
    /// Places that the library is told they may head for.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub goals: Vec<Vec3>,
}

impl Player {
    /// One with the usual eyes, of whose goals nothing is told.
    pub fn new(name: impl Into<String>, speed: f32, path: Vec<Vec3>) -> Self {
        Self { name: name.into(), speed, path, eyes: Eyes::default(), goals: Vec::new() }
    }
}

/// What a player sees, and how soon they act on it. They look the way that they last ran.
#[derive(Clone, Copy, Debug, Deserialize, Serialize)]
#[serde(default, deny_unknown_fields)]
pub struct Eyes {
    /// In meters.
    pub range: f32,
    /// The whole width of their view.
    pub cone_deg: f32,
    /// In seconds.
    pub reaction: f32,
}

impl Default for Eyes {
    fn default() -> Self {
        Self { range: 40.0, cone_deg: 120.0, reaction: 0.35 }
    }
}

/// Something that must hold for the agent it names.
#[derive(Clone, Debug, Deserialize, Serialize)]
pub enum Expect {
    /// It takes no damage.
    Unhurt(String),
    /// It takes at most this much.
    HurtAtMost(String, f32),
    /// It stays within 0.5 m of its start.
    StaysPut(String),
    /// It comes within 0.5 m of its `go_to` by this time.
    Arrives(String, f32),
    /// It comes within 1 m of its player by this time.
    Catches(String, f32),
    /// It has the cover and the sight of its `take_cover` from this time to the end.
    TakesCover(String, f32),
    /// The grenade of its `throw_at` deals at least this much to its target.
    Deals(String, f32),
}

fn reference() -> String {
    "reference".to_owned()
}

pub(super) fn usual_size() -> Vec3 {
    Vec3::new(2.0, 1.6, 4.5)
}
