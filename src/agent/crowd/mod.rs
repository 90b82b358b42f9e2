//! Local avoidance: how an agent gets along its route among other bodies.
//!
//! Ten times a second it looks around, ranks itself, takes its turn at narrow places, and chooses a
//! velocity. On every frame that velocity is limited so that it touches nobody.

mod avoid;
mod choice;
mod contact;
mod holdup;
mod neighbors;
mod precedence;
mod rank;
mod stretch;
mod surroundings;
mod swerve;
mod turns;

pub(crate) use avoid::Avoidance;
pub(crate) use contact::Brakes;
pub(crate) use neighbors::{Manner, Neighbor, Neighbors, Who};
pub(crate) use surroundings::{Crowd, Purpose, Surroundings};
pub(crate) use turns::Ticket;
