//! Forecasts of where characters, projectiles and vehicles will be.
//!
//! Each predictor is a plain function of a definition and a [`Collision`](crate::level::Collision).
//! Times are seconds from the forecast's start. A heading of zero faces +Z, and a quarter turn
//! faces +X. A *spread* is the distance from the forecast that holds the truth 90 % of the time.

mod blast;
mod calibration;
mod character;
mod estimator;
mod fade;
mod kind;
mod meeting;
mod moments;
pub mod plain;
mod projectile;
mod reckoner;
mod timeline;
mod tuning;
mod vehicle;

pub use blast::{Blast, Falloff};
pub(crate) use calibration::{Calibration, Checks};
pub use character::{Character, CharacterForecast, CharacterPoint, Gait};
pub(crate) use estimator::is_flip;
pub use estimator::{Estimate, Estimator, Tracking};
pub use kind::ThreatKind;
pub use meeting::{Meeting, meeting_point};
pub use projectile::{
    Aim, BodyAxis, BodyShape, Bounce, BounceLaw, Engine, Explosion, Fuse, Integrator, Learner,
    Material, Physics, Projectile, ProjectileForecast, ProjectileState, Shot, Sighting,
};
pub(crate) use projectile::{Mover, Moving, Watch};
pub use reckoner::Reckoner;
pub use tuning::Tuning;
pub use vehicle::{Handling, PathPoint, Vehicle, VehicleBox, VehicleForecast, VehiclePose};

use glam::Vec3;
use ron::extensions::Extensions;
use ron::ser::PrettyConfig;

use crate::util::{check, math2d, text};
use crate::{Error, Result};

/// Longest forecast, in seconds.
pub const MAX_SECONDS: f32 = 120.0;
/// Largest acceleration, in m/s²: a thousand times gravity.
const MAX_ACCELERATION: f32 = 10_000.0;
/// Largest damage, in the game's own points.
pub(crate) const MAX_DAMAGE: f32 = 1e9;
/// Ground is steeper than this, the cosine of 50°, only where it is a wall.
const GROUND_NORMAL_Y: f32 = 0.64;

/// The share of cases in which a spread holds the truth.
const HELD: f32 = 0.9;

/// The latest version of the files that hold threat kinds and tunings.
const FILE_VERSION: u32 = 2;

/// Looks at the version alone, so that a newer file is not blamed for its new fields.
fn check_version(file: &str) -> Result<()> {
    #[derive(serde::Deserialize)]
    struct Versioned {
        version: u32,
    }
    if file.trim().is_empty() {
        return Err(Error::read("the file is empty"));
    }
    // Other faults are left to the full reading, which knows where they are.
    let value = text::parse_ron::<ron::Value>(file).ok();
    let found = value.and_then(|value| value.into_rust::<Versioned>().ok());
    let Some(Versioned { version }) = found.filter(|it| !(1..=FILE_VERSION).contains(&it.version))
    else {
        return Ok(());
    };
    let problem =
        format!("is {version}, but this Sidestep reads only versions 1 to {FILE_VERSION}");
    Err(text::locate(file, "", Error::invalid("version", problem)))
}

/// The text of such a file.
fn file_text(name: &str, file: &impl serde::Serialize) -> String {
    let options = ron::Options::default().with_default_extension(Extensions::IMPLICIT_SOME);
    // Plain numbers and names always serialize.
    let fields = options.to_string_pretty(file, PrettyConfig::default()).unwrap_or_default();
    format!("{name}{fields}\n")
}

fn check_seconds(name: &str, seconds: f32) -> Result<()> {
    check::range(name, seconds, 0.0..=MAX_SECONDS, "s")
}

fn check_time(time: f64) -> Result<()> {
    let problem = || Error::invalid("time", format!("must be finite, not {time}"));
    time.is_finite().then_some(()).ok_or_else(problem)
}

fn check_motion(position: Vec3, velocity: Vec3) -> Result<()> {
    check::position("position", position)?;
    check::vector("velocity", velocity, check::MAX_SPEED, "m/s")
}

/// The level unit vector that a heading faces.
fn facing(heading: f32) -> Vec3 {
    math2d::lift(math2d::direction(heading), 0.0)
}

/// The level vector whose heading is a quarter turn above that of `forward`.
fn sideways(forward: Vec3) -> Vec3 {
    Vec3::new(forward.z, 0.0, -forward.x)
}
