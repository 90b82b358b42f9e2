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
        /// Whether it remembers the routes on which it has sensed the player, and expects them again.
        learn_routes: bool;
        /// When no meeting is possible: `Follow`, `HoldChokepoint` or `GiveUp`.
        no_meeting: NoMeeting;
        /// How it looks for a player that it has lost.
        search: SearchSettings;
        /// How it lies in wait for a player that it is ahead of.
        ambush: AmbushSettings;
    }
}

impl InterceptSettings {
    /// Whether it tells its team what it senses of the player, and is told.
    pub fn is_teamwork(&self) -> bool {
        self.search.enabled || self.ambush.enabled
    }
}

section! {
    pub(crate) struct SearchSettings, SearchPatch as "Search" {
        /// Whether it searches. If not, it goes to where the player was heading, and waits until it
        /// forgets them.
        enabled: bool;
        /// It drops the chase when nobody of its team has sensed the player for this long.
        give_up: f32 => 0.0..=3600.0, "s";
        /// How fast it takes the player to run while out of sight.
        player_speed: f32 => 0.1..=100.0, "m/s";
    }
}

section! {
    pub(crate) struct AmbushSettings, AmbushPatch as "Ambush" {
        /// Whether it sets ambushes. One of a squad always goes on chasing.
        enabled: bool;
        /// It waits only where the player passes with at least this chance.
        chance: f32 => 0.0..=1.0, "";
        /// It gives an ambush up when the player is this late.
        patience: f32 => 0.0..=600.0, "s";
    }
}
