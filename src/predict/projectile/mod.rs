//! Things that are thrown or fired.

mod aim;
mod body;
mod file;
mod flight;
mod forecast;
mod laws;
mod learn;
mod movers;
mod physics;
mod presets;
mod riding;
mod shape;
mod solver;
mod spread;
mod surroundings;
mod trace;

use educe::Educe;
use glam::{Quat, Vec3};
use serde::{Deserialize, Serialize};

pub use aim::{Aim, Shot};
pub use forecast::{Bounce, Explosion, ProjectileForecast, ProjectileState};
pub use learn::{Learner, Sighting};
pub use physics::{BounceLaw, Integrator, Material, Physics};
pub use presets::Engine;
pub use shape::{BodyAxis, BodyShape};

pub(crate) use file::PhysicsFile;
pub(crate) use learn::Watch;
pub(crate) use movers::Mover;
pub(crate) use riding::Moving;

use super::{Blast, MAX_DAMAGE, MAX_SECONDS, check_motion, check_seconds};
use crate::Result;
use crate::level::Collision;
use crate::util::check;

/// Fastest spin, in rad/s: a rifle bullet's, several times over.
const MAX_SPIN: f32 = 100_000.0;
/// The damage of the projectiles that the constructors make.
const DAMAGE: f32 = 100.0;
/// How long a projectile that hits nothing is followed at first, in seconds.
const LIFETIME: f32 = 10.0;

/// What sets a projectile off.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Fuse {
    /// It goes off after this many seconds.
    Timed(f32),
    /// It goes off at the first thing it touches.
    Impact,
    /// It goes off at this bounce, counted from 1, or once it has no bounce left in it.
    Bounces(u32),
    /// It sticks to the first thing it touches, and goes off this many seconds from now.
    Sticky(f32),
}

impl Fuse {
    /// The seconds left, if the fuse runs on time.
    pub fn seconds(self) -> Option<f32> {
        match self {
            Self::Timed(seconds) | Self::Sticky(seconds) => Some(seconds),
            Self::Impact | Self::Bounces(_) => None,
        }
    }

    fn check(self) -> Result<()> {
        match self {
            Self::Timed(seconds) | Self::Sticky(seconds) => check_seconds("fuse", seconds),
            Self::Bounces(count) => check::range("fuse", count as f32, 1.0..=1000.0, "bounces"),
            Self::Impact => Ok(()),
        }
    }
}

/// A body in flight, rolling or at rest, and the blast it ends in.
#[derive(Educe, Debug, PartialEq, Serialize, Deserialize)]
#[educe(Clone)]
#[non_exhaustive]
pub struct Projectile {
    /// Its center, in meters.
    pub position: Vec3,
    /// In m/s.
    pub velocity: Vec3,
    /// Angular velocity in world space, in rad/s.
    pub spin: Vec3,
    /// Turns the body's frame into the world's. A ball has no use for it.
    #[serde(default)]
    pub rotation: Quat,
    /// What sets it off.
    pub fuse: Fuse,
    /// What it does then.
    pub blast: Blast,
    /// The game's own words for it, by which a profile may weigh it.
    pub tags: Vec<String>,
    /// How it moves.
    pub physics: Physics,
    /// The seconds after which a fuse that waits for contact is taken for a dud; 10 at first.
    pub lifetime: f32,
    /// What it deals to a body that it flies or rolls into, beside any blast.
    #[serde(default)]
    pub touch_damage: f32,
}

impl Projectile {
    /// A timed grenade of 100 damage with the default [`Physics`]. Units are meters and seconds.
    pub fn grenade(from: Vec3, velocity: Vec3, fuse_seconds: f32, blast_radius: f32) -> Self {
        Self {
            position: from,
            velocity,
            spin: Vec3::ZERO,
            rotation: Quat::IDENTITY,
            fuse: Fuse::Timed(fuse_seconds),
            blast: Blast::new(blast_radius, DAMAGE),
            tags: Vec::new(),
            physics: Physics::default(),
            lifetime: LIFETIME,
            touch_damage: 0.0,
        }
    }

    /// A rocket of 100 damage that flies straight and goes off on impact, be it on a body.
    pub fn rocket(from: Vec3, velocity: Vec3, blast_radius: f32) -> Self {
        Self {
            fuse: Fuse::Impact,
            physics: Physics { gravity: Vec3::ZERO, ..Physics::exact() },
            ..Self::grenade(from, velocity, 0.0, blast_radius)
        }
    }

    /// A ball of `radius` meters that flies straight, and deals `damage` to the body that it meets.
    /// For an arrow, give its physics gravity.
    pub fn shot(from: Vec3, velocity: Vec3, radius: f32, damage: f32) -> Self {
        let rocket = Self::rocket(from, velocity, Blast::NONE.radius);
        let physics = Physics { radius, frozen: true, ..rocket.physics };
        Self { blast: Blast::NONE, touch_damage: damage, physics, ..rocket }
    }

    /// Whether it goes off on a body that it meets.
    pub(crate) fn goes_off_on_bodies(&self) -> bool {
        self.fuse == Fuse::Impact && self.blast.damage > 0.0
    }

    /// All that a body in its way takes.
    pub(crate) fn damage_in_flight(&self) -> f32 {
        self.touch_damage + if self.goes_off_on_bodies() { self.blast.damage } else { 0.0 }
    }

    /// Follows the projectile until it goes off.
    pub fn forecast(&self, level: &dyn Collision) -> Result<ProjectileForecast> {
        let mut forecast = ProjectileForecast::default();
        self.forecast_into(level, &mut forecast)?;
        Ok(forecast)
    }

    /// Like [`Self::forecast`], reusing the buffers of `out`. An error leaves `out` as it was.
    pub fn forecast_into(&self, level: &dyn Collision, out: &mut ProjectileForecast) -> Result<()> {
        self.check()?;
        trace::run(&self.launch(&self.physics), level, &[], out);
        Ok(())
    }

    /// Forecasts a throw of one that has been checked, after `cook` seconds of its fuse. Returns the work.
    pub(crate) fn forecast_throw(
        &self,
        level: &dyn Collision,
        velocity: Vec3,
        cook: f32,
        out: &mut ProjectileForecast,
    ) -> u64 {
        let mut launch = self.launch(&self.physics);
        launch.state.velocity = velocity;
        launch.seconds -= cook;
        trace::run(&launch, level, &[], out)
    }

    fn launch<'a>(&self, physics: &'a Physics) -> trace::Launch<'a> {
        let seconds = self.fuse.seconds().unwrap_or(self.lifetime);
        trace::Launch { state: self.state(), fuse: self.fuse, seconds, physics }
    }

    /// Its motion now.
    pub fn state(&self) -> ProjectileState {
        let Self { position, velocity, spin, rotation, .. } = *self;
        ProjectileState { position, velocity, spin, rotation }
    }

    /// Gives it another motion, such as one from its forecast.
    pub fn set_state(&mut self, state: ProjectileState) {
        let ProjectileState { position, velocity, spin, rotation } = state;
        (self.position, self.velocity, self.spin, self.rotation) =
            (position, velocity, spin, rotation);
    }

    /// Burns the fuse by `seconds` and `bounces`. The last bounce is left for the forecast.
    pub(crate) fn age(&mut self, seconds: f32, bounces: u32) {
        match &mut self.fuse {
            Fuse::Timed(left) | Fuse::Sticky(left) => {
                *left = (*left - seconds).clamp(0.0, MAX_SECONDS)
            }
            Fuse::Bounces(left) => *left = left.saturating_sub(bounces).max(1),
            Fuse::Impact => {}
        }
    }

    /// Sets the seconds left on a fuse that runs on time, or the lifetime of any other.
    pub(crate) fn set_remaining(&mut self, seconds: f32) {
        match &mut self.fuse {
            Fuse::Timed(left) | Fuse::Sticky(left) => *left = seconds,
            Fuse::Impact | Fuse::Bounces(_) => self.lifetime = seconds,
        }
    }

    pub(crate) fn check(&self) -> Result<()> {
        check::all([
            check_motion(self.position, self.velocity),
            check::vector("spin", self.spin, MAX_SPIN, "rad/s"),
            check::rotation("rotation", self.rotation).map(drop),
            check_seconds("lifetime", self.lifetime),
            check::range("touch_damage", self.touch_damage, 0.0..=MAX_DAMAGE, ""),
            self.fuse.check(),
            self.blast.check(),
            self.physics.check(),
        ])
    }
}
