//! The simulator's level and the things that move in it. None of them knows of a script.

mod body;
mod constants;
mod contacts;
mod controller;
mod fire;
mod grenade;
mod obstructions;
mod solids;
mod stage;
mod vehicle;

pub use body::{BODY_HEIGHT, Body, Build, Stance};
pub(crate) use constants::{CHEST, HEAD, MIN_FLATNESS};
pub use constants::{DT, FULL_DAMAGE, GRAVITY, RATE, tick_at};
pub use contacts::{Bodies, Contacts, slide_alone};
pub use fire::{LiveGun, LiveShot, is_in_sight};
pub use grenade::{Ball, BallPhysics};
pub(crate) use solids::Solid;
pub use solids::{Ground, Solids};
pub use stage::Stage;
pub use vehicle::{Car, Reported};
