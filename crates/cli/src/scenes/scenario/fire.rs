//! Shots and guns as a script lists them. Units are meters and seconds, with Y up.

use serde::{Deserialize, Serialize};
use sidestep::glam::Vec3;

use crate::scenes::physics::{FULL_DAMAGE, LiveGun, LiveShot, tick_at};

/// A ball that flies straight until it meets the level or a body.
#[derive(Clone, Debug, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub struct Shot {
    /// Unique in the scenario.
    pub name: String,
    /// Where its center starts.
    pub at: Vec3,
    /// How it flies.
    pub velocity: Vec3,
    /// When it is fired.
    #[serde(default)]
    pub start: f32,
    /// Of the ball.
    #[serde(default = "usual_radius")]
    pub radius: f32,
    /// What the body that it meets takes.
    #[serde(default = "full_damage")]
    pub damage: f32,
    /// The name of the agent that fires it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub owner: Option<String>,
}

impl Shot {
    /// One of the usual size and damage that is fired on the first tick.
    pub fn new(name: impl Into<String>, at: Vec3, velocity: Vec3) -> Self {
        let (name, radius) = (name.into(), usual_radius());
        Self { name, at, velocity, start: 0.0, radius, damage: FULL_DAMAGE, owner: None }
    }

    /// As it is fired, by the agent of this index.
    pub fn live(&self, owner: Option<usize>) -> LiveShot {
        let Self { at: position, velocity, radius, damage, .. } = *self;
        LiveShot { position, velocity, radius, damage, owner, is_spent: false }
    }
}

/// A cone that hurts by the second whoever is in sight of its muzzle.
#[derive(Clone, Debug, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub struct Gun {
    /// Unique in the scenario.
    pub name: String,
    /// The muzzle.
    pub at: Vec3,
    /// At first: 0 is +Z and 90 is +X.
    #[serde(default)]
    pub heading_deg: f32,
    /// Its whole width, seen from above.
    pub cone_deg: f32,
    /// Over the ground.
    pub range: f32,
    /// What it deals while it fires.
    pub damage_per_second: f32,
    /// When it opens fire. It is absent before.
    #[serde(default)]
    pub start: f32,
    /// For how long it is there.
    pub seconds: f32,
    /// Positive raises the heading.
    #[serde(default)]
    pub turn_deg_per_s: f32,
    /// The arc around its first heading within which it turns back and forth.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub sweep_deg: Option<f32>,
    /// The seconds of each burst, and of the pause after it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub bursts: Option<(f32, f32)>,
    /// The name of the agent that fires it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub owner: Option<String>,
}

impl Gun {
    /// As it is on some tick, fired by the agent of this index, unless it is absent.
    pub fn live(&self, tick: u32, owner: Option<usize>) -> Option<LiveGun> {
        let (first, end) = (tick_at(self.start), tick_at(self.start + self.seconds));
        (first..end).contains(&tick).then(|| LiveGun {
            muzzle: self.at,
            first_heading: self.heading_deg.to_radians(),
            cone: self.cone_deg.to_radians(),
            range: self.range,
            damage_per_second: self.damage_per_second,
            turn_rate: self.turn_deg_per_s.to_radians(),
            sweep: self.sweep_deg.map(f32::to_radians),
            bursts: self.bursts.map(|(burst, pause)| LiveGun::rhythm(burst, pause)),
            owner,
            age: tick - first,
            ticks: end - first,
        })
    }
}

fn usual_radius() -> f32 {
    0.05
}

fn full_damage() -> f32 {
    FULL_DAMAGE
}
