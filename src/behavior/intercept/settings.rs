//! How an agent cuts off a player. The doc comments are the designer's help.

use serde::Deserialize;

use crate::agent::schema::plain;
use crate::agent::{Choice, section};

/// What a hunter does when it cannot get ahead of its player.
#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize)]
pub(crate) enum NoMeeting {
    #[default]
    Follow,
    HoldChokepoint,
    GiveUp,
}

plain!(NoMeeting);

section! {
    pub(crate) struct InterceptSettings, InterceptionPatch as "Interception" {
        /// Whether it chases players at all.
        enabled: bool;
        /// How the behavior competes with others.
        choice: Choice;
        /// It has reached its player at this distance, center to center.
        reach: f32 => 0.1..=50.0, "m";
        /// It plans no meeting further off than this.
        look_ahead: f32 => 0.0..=60.0, "s";
        /// How often it picks a new meeting point.
        replan: f32 => 0.0..=10.0, "s";
        /// Whether it guesses the player's routes from the level. If not, it leads by velocity.
        guess_routes: bool;
        /// When no meeting is possible: `Follow`, `HoldChokepoint` or `GiveUp`.
        no_meeting: NoMeeting;
    }
}
