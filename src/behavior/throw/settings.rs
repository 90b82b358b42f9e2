//! How an agent throws. The doc comments are the designer's help.

use crate::agent::schema::plain;
use crate::agent::{Choice, section};
use crate::throw::Purpose;

plain!(Purpose);

section! {
    pub(crate) struct ThrowSettings, ThrowPatch as "Throw" {
        /// How the order competes with other behaviors. Its cooldown is the time between throws.
        choice: Choice;
        /// `Hurt`: it throws for the most damage. `Flush`: to drive the player out into its sight.
        purpose: Purpose;
        /// How high above its feet the grenade leaves its hand.
        hand_height: f32 => 0.0..=50.0, "m";
        /// Each throw is off to either side by up to this much.
        aim_error_deg: f32 => 0.0..=45.0, "°";
        /// Each throw is faster or slower by up to this share.
        speed_error: f32 => 0.0..=0.9, "";
        /// The longest that it lets a fuse burn in its hand.
        cook: f32 => 0.0..=60.0, "s";
        /// It throws only if it expects this share of the blast's damage.
        min_damage: f32 => 0.0..=1.0, "";
        /// How soon it expects a player to run from a grenade that has come near.
        player_reaction: f32 => 0.0..=60.0, "s";
        /// It waits this long after a teammate has thrown at the same player.
        squad_interval: f32 => 0.0..=600.0, "s";
        /// How long it waits to try again when it has no throw.
        retry: f32 => 0.0..=600.0, "s";
    }
}
