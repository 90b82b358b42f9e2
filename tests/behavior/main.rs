//! Profiles, and the behaviors that they tune.

mod answers;
mod bad_input;
mod character;
mod choosing;
mod cover;
mod far_danger;
mod fire;
mod footing;
mod game;
mod hunting;
mod levels;
mod obstacles;
mod orders;
mod positions;
mod profiles;
mod searches;
mod senses;
mod settings;
mod throws;
