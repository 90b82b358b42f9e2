//! How a vehicle is driven.

use serde::{Deserialize, Serialize};

use crate::Result;
use crate::predict::fade::Fade;
use crate::util::check;

/// How long a driver keeps doing what they do now, and what else they might do.
///
/// A fade is the seconds, from 0.001 to 1,000, in which something falls to 37 % of itself.
/// `None` holds it for good. The default suits road cars.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Handling {
    /// The fade of the turn rate.
    pub turn_fade: Option<f32>,
    /// The fade of the acceleration.
    pub acceleration_fade: Option<f32>,
    /// The fade of a sideways slide.
    pub slide_fade: Option<f32>,
    /// The unforeseen sideways acceleration that the spread allows for, from 0 to 1,000 m/s².
    pub swerve: f32,
    /// The unforeseen braking or speeding up that the spread allows for, from 0 to 1,000 m/s².
    pub surge: f32,
    /// The meters of spread a second, from 0 to 1,000, for each meter of a vehicle's jitter.
    pub blur: f32,
    /// Whether the forecast ends where the vehicle runs into a wall.
    pub stops_at_walls: bool,
    /// Whether projectiles bounce off it and stick to it while it moves, as well as while it stands.
    pub solid_while_moving: bool,
    /// A factor on the whole spread, from 0.01 to 100. A [`World`](crate::World) learns it.
    pub spread_scale: f32,
    /// Whether a world leaves that as it is.
    pub frozen: bool,
}

impl Default for Handling {
    fn default() -> Self {
        Self {
            turn_fade: Some(5.0),
            acceleration_fade: Some(1.5),
            slide_fade: Some(0.7),
            swerve: 0.41,
            surge: 0.69,
            blur: 50.0,
            stops_at_walls: true,
            solid_while_moving: true,
            spread_scale: 1.0,
            frozen: false,
        }
    }
}

impl Handling {
    /// Nothing fades: the vehicle holds its turn, acceleration and slide, as a scripted one does.
    pub fn steady() -> Self {
        Self { turn_fade: None, acceleration_fade: None, slide_fade: None, ..Self::default() }
    }

    pub(crate) fn check(&self) -> Result<()> {
        check::all([
            Fade(self.turn_fade).check("handling.turn_fade"),
            Fade(self.acceleration_fade).check("handling.acceleration_fade"),
            Fade(self.slide_fade).check("handling.slide_fade"),
            check::range("handling.swerve", self.swerve, 0.0..=1000.0, "m/s²"),
            check::range("handling.blur", self.blur, 0.0..=1000.0, "per second"),
            check::range("handling.spread_scale", self.spread_scale, 0.01..=100.0, ""),
            check::range("handling.surge", self.surge, 0.0..=1000.0, "m/s²"),
        ])
    }
}
