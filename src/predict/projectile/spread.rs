//! How far a projectile may be from its forecast.

use super::{Physics, ProjectileForecast};

/// The error of a ball that does not move, in meters: engines let it sink this far.
const AT_REST: f32 = 0.005;
/// The share of the distance traveled that each earlier bounce adds to the error.
const PER_BOUNCE: f32 = 0.01;

/// Gives each key its spread.
pub(super) fn fill(physics: &Physics, forecast: &mut ProjectileForecast) {
    let mut spread = AT_REST;
    for index in 1..forecast.keys.len() {
        let (before, key) = (forecast.keys[index - 1], &mut forecast.keys[index]);
        let bounces = forecast.bounces.partition_point(|bounce| bounce.time < key.time) as f32;
        let distance = before.state.position.distance(key.state.position);
        spread += distance * (PER_BOUNCE * bounces + physics.uncertainty * bounces.min(1.0));
        key.spread = spread;
    }
}
