//! How far a projectile may be from its forecast.
//!
//! Each thing that the ball meets turns it by an angle that is not known, and the error then grows
//! by that angle for each meter traveled. The angles add in squares. They were fitted to throws in
//! rapier, drawn from other seeds than the benchmark's.

use glam::Vec3;

use super::forecast::Footing;
use super::{Bounce, Physics, ProjectileForecast};
use crate::level::Collision;

/// The error of a ball that does not move, in meters: engines let it sink about this far.
const AT_REST: f32 = 0.008;
/// The angles, in radians, for free flight and for having touched anything at all.
const FLIGHT: f32 = 0.001;
const TOUCH: f32 = 0.001;
/// The angles for a bounce off a flat surface, and off an edge, a corner or bumpy ground.
const FLAT_BOUNCE: f32 = 0.001;
const UNEVEN_BOUNCE: f32 = 0.32;
/// The angle for rolling from one piece of the level to another, where engines trip.
const SEAM: f32 = 0.04;
/// The angle for each unit of [`Physics::uncertainty`], from the first touch on.
const PER_UNCERTAINTY: f32 = 0.55;
/// A surface is tested for flatness this many radii, plus the spread, around a bounce.
const FOOTPRINT_RADII: f32 = 2.0;
/// It is flat if its normal stays within 1°, whose cosine this is.
const FLAT: f32 = 0.99985;
/// Bounces after this many are taken to be flat, which bounds the rays that are cast.
const MAX_TESTED: usize = 8;

/// Gives each key its spread.
pub(super) fn fill(physics: &Physics, level: &dyn Collision, forecast: &mut ProjectileForecast) {
    let ProjectileForecast { keys, bounces, .. } = forecast;
    let mut bounces = bounces.iter().enumerate().peekable();
    let mut spread = AT_REST;
    let mut square = FLIGHT.powi(2);
    let mut touched = false;
    let mut position = keys.first().map_or(Vec3::ZERO, |key| key.state.position);
    for key in keys {
        if key.footing != Footing::Air && !std::mem::replace(&mut touched, true) {
            square += TOUCH.powi(2) + (PER_UNCERTAINTY * physics.uncertainty).powi(2);
        }
        spread += position.distance(key.state.position) * square.sqrt();
        key.spread = spread;
        position = key.state.position;
        if key.footing == Footing::Seam {
            square += SEAM.powi(2);
        }
        while let Some((index, bounce)) = bounces.next_if(|(_, bounce)| bounce.time <= key.time) {
            let flat = index >= MAX_TESTED || is_flat(level, bounce, physics.radius, spread);
            square += if flat { FLAT_BOUNCE } else { UNEVEN_BOUNCE }.powi(2);
        }
    }
}

fn is_flat(level: &dyn Collision, bounce: &Bounce, radius: f32, spread: f32) -> bool {
    let Bounce { position, normal, .. } = *bounce;
    let reach = FOOTPRINT_RADII * radius + spread;
    let (a, b) = normal.any_orthonormal_pair();
    // Three points around the bounce. One inside a neighboring wall is no sign of a bump.
    [a, b * 0.87 - a * 0.5, b * -0.87 - a * 0.5].into_iter().all(|way| {
        let from = position + way * reach;
        let hit = level.sweep(from, from - normal * (2.0 * radius + AT_REST), 0.0);
        hit.is_some_and(|hit| hit.fraction == 0.0 || hit.normal.dot(normal) > FLAT)
    })
}
