//! Timed events: what happens to a thing in the middle of a scene, which no forecast foresees.

use std::collections::HashMap;

use anyhow::{Context, Result, bail, ensure};
use serde::{Deserialize, Serialize};
use sidestep::glam::Vec3;

use super::Thing;
use super::limits::{MAX_SECONDS, MAX_SPEED, MAX_THROW, MAX_TURN, range};
use crate::scenes::physics::tick_at;

/// The longest that an agent may lag, in seconds. What it wanted is kept for as long.
const MAX_LAG: f32 = 10.0;

/// One event, as it is written.
#[derive(Clone, Debug, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub struct Event {
    /// Seconds from the start of the scene.
    pub time: f32,
    /// The name of the grenade, vehicle, agent or player.
    pub who: String,
    /// What happens to it.
    pub does: Action,
}

/// What an event does. Units are meters and seconds.
#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub enum Action {
    /// A grenade is sent off anew.
    Kick {
        /// Its new velocity.
        velocity: Vec3,
    },
    /// A driver takes another turn and holds it.
    Swerve {
        /// Positive raises the heading.
        turn_deg_per_s: f32,
    },
    /// A driver brakes or speeds up, on the same arc.
    ChangeSpeed {
        /// The speed to reach and hold; negative reverses.
        to: f32,
        /// How fast the speed changes.
        acceleration: f32,
    },
    /// A driver steers at an agent, until the next `Swerve`.
    SteerAt {
        /// The agent's name.
        agent: String,
        /// The sharpest turn.
        turn_deg_per_s: f32,
    },
    /// A driver holds the pedals and the wheel like this, even after a crash.
    Drive {
        /// The speed to reach and hold; negative reverses.
        speed: f32,
        /// Degrees by which the heading rises with each meter forward.
        turn_deg_per_m: f32,
    },
    /// An agent cannot move. The policy is told.
    Stun {
        /// For how long.
        seconds: f32,
    },
    /// An agent cannot reach its top speed from now on. The policy is told.
    Slow {
        /// Its speed at most.
        speed: f32,
    },
    /// An agent acts on old advice from now on. The policy is not told.
    Lag {
        /// How old.
        seconds: f32,
    },
    /// A player leaves their path, and makes for its end while they veer from agents.
    Evade {
        /// Agents farther than this are ignored.
        distance: f32,
    },
    /// A player leaves their path or vehicle, and runs like this. Walls stop them.
    Run {
        /// It is held to their speed.
        velocity: Vec3,
    },
    /// A player goes with a vehicle, until the next `Run`.
    Ride {
        /// The vehicle's name.
        vehicle: String,
    },
    /// From now on a player runs from grenades that come near.
    Dodge,
    /// From now on a player runs from any agent that they see.
    Flee {
        /// For how long after they last saw one.
        seconds: f32,
    },
    /// A player makes for the nearest place that no agent has in sight, and stays there.
    Hide {
        /// The farthest that it may be.
        within: f32,
    },
}

/// An event with its names looked up.
#[derive(Clone, Debug)]
pub struct ScheduledEvent {
    /// When it happens.
    pub tick: u32,
    /// The index of its subject, among things of the kind that the action is for.
    pub index: usize,
    /// The index of the agent that a driver steers at, or of the vehicle that a player rides.
    pub target: Option<usize>,
    /// What happens.
    pub action: Action,
}

impl Event {
    /// An event `time` seconds into the scene.
    pub fn new(time: f32, who: &str, does: Action) -> Self {
        Self { time, who: who.to_owned(), does }
    }

    /// Checks the action's numbers and looks up the names.
    pub(super) fn resolve(&self, names: &HashMap<&str, Thing>) -> Result<ScheduledEvent> {
        let who = &self.who;
        let thing =
            *names.get(who.as_str()).with_context(|| format!("nothing is named {who:?}"))?;
        let turn =
            |value, least| range("turn_deg_per_s", value, least..=MAX_TURN, "degrees a second");
        let mut target = None;
        match (&self.does, thing) {
            (Action::Kick { velocity }, Thing::Grenade(_)) => {
                range("velocity", velocity.length(), 0.0..=MAX_THROW, "m/s")?;
            }
            (&Action::Swerve { turn_deg_per_s }, Thing::Vehicle(_)) => {
                turn(turn_deg_per_s, -MAX_TURN)?
            }
            (&Action::ChangeSpeed { to, acceleration }, Thing::Vehicle(_)) => {
                range("to", to, -MAX_SPEED..=MAX_SPEED, "m/s")?;
                range("acceleration", acceleration, 0.01..=1000.0, "m/s²")?;
            }
            (Action::SteerAt { agent, turn_deg_per_s }, Thing::Vehicle(_)) => {
                turn(*turn_deg_per_s, 0.0)?;
                if let Some(&Thing::Agent(index)) = names.get(agent.as_str()) {
                    target = Some(index);
                }
                ensure!(target.is_some(), "no agent is named {agent:?}");
            }
            (&Action::Drive { speed, turn_deg_per_m }, Thing::Vehicle(_)) => {
                range("speed", speed, -MAX_SPEED..=MAX_SPEED, "m/s")?;
                range("turn_deg_per_m", turn_deg_per_m, -90.0..=90.0, "degrees a meter")?;
            }
            (Action::Run { velocity }, Thing::Player(_)) => {
                range("velocity", velocity.length(), 0.0..=MAX_SPEED, "m/s")?;
            }
            (Action::Ride { vehicle }, Thing::Player(_)) => {
                if let Some(&Thing::Vehicle(index)) = names.get(vehicle.as_str()) {
                    target = Some(index);
                }
                ensure!(target.is_some(), "no vehicle is named {vehicle:?}");
            }
            (&Action::Stun { seconds }, Thing::Agent(_)) => {
                range("seconds", seconds, 0.0..=MAX_SECONDS, "s")?;
            }
            (&Action::Slow { speed }, Thing::Agent(_)) => {
                range("speed", speed, 0.0..=MAX_SPEED, "m/s")?;
            }
            (&Action::Lag { seconds }, Thing::Agent(_)) => {
                range("seconds", seconds, 0.0..=MAX_LAG, "s")?;
            }
            (&Action::Evade { distance }, Thing::Player(_)) => {
                range("distance", distance, 0.1..=100.0, "m")?;
            }
            (Action::Dodge, Thing::Player(_)) => {}
            (&Action::Flee { seconds }, Thing::Player(_)) => {
                range("seconds", seconds, 0.0..=MAX_SECONDS, "s")?;
            }
            (&Action::Hide { within }, Thing::Player(_)) => {
                range("within", within, 0.0..=100.0, "m")?;
            }
            (action, _) => bail!("that happens only to {}, which {who:?} is not", action.subject()),
        }
        let (Thing::Agent(index)
        | Thing::Player(index)
        | Thing::Vehicle(index)
        | Thing::Grenade(index)
        | Thing::Shot(index)
        | Thing::Gun(index)) = thing;
        Ok(ScheduledEvent { tick: tick_at(self.time), index, target, action: self.does.clone() })
    }
}

impl Action {
    fn subject(&self) -> &'static str {
        match self {
            Self::Kick { .. } => "a grenade",
            Self::Swerve { .. }
            | Self::ChangeSpeed { .. }
            | Self::SteerAt { .. }
            | Self::Drive { .. } => "a vehicle",
            Self::Stun { .. } | Self::Slow { .. } | Self::Lag { .. } => "an agent",
            Self::Evade { .. }
            | Self::Run { .. }
            | Self::Ride { .. }
            | Self::Dodge
            | Self::Flee { .. }
            | Self::Hide { .. } => "a player",
        }
    }
}
