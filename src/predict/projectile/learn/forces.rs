//! Reads gravity and linear damping from spans of free flight.

use glam::Vec3;

use super::constants::{Constants, rounded};
use super::span::{KEPT, Span};
use crate::predict::MAX_ACCELERATION;
use crate::util::ring::quantile;

/// Fewer spans than this prove nothing.
const FEWEST: usize = 6;
/// Damping shows in a level speed of at least this many m/s.
const LEAST_SPEED: f32 = 1.0;
/// Smaller differences are those of rounding and of integrators: per second, and m/s².
const DAMPING_TOLERANCE: f32 = 0.004;
const GRAVITY_TOLERANCE: f32 = 0.02;

/// Changes what the flights clearly contradict.
pub(super) fn refine(constants: &mut Constants, quadratic_drag: f32, flights: &[Span]) {
    let through_air = |span: &Span| span.start.velocity.midpoint(span.end.velocity) - span.wind;
    // The acceleration, but for the drag that is known.
    let pull = |span: &Span| {
        let air = through_air(span);
        (span.end.velocity - span.start.velocity) / span.seconds
            + air * (air.length() * quadratic_drag)
    };
    let down = constants.gravity.normalize_or(Vec3::NEG_Y);
    let dampings = flights.iter().filter_map(|span| {
        let level = through_air(span).reject_from_normalized(down);
        (level.length() > LEAST_SPEED).then(|| -pull(span).dot(level) / level.length_squared())
    });
    if let Some(damping) = contrary(dampings, constants.linear_damping, DAMPING_TOLERANCE) {
        constants.linear_damping = rounded(damping, 1000.0).clamp(0.0, 100.0);
    }
    for axis in 0..3 {
        let damping = constants.linear_damping;
        let pulls = flights.iter().map(|span| (pull(span) + through_air(span) * damping)[axis]);
        if let Some(gravity) = contrary(pulls, constants.gravity[axis], GRAVITY_TOLERANCE) {
            let most = MAX_ACCELERATION / 2.0;
            constants.gravity[axis] = rounded(gravity, 100.0).clamp(-most, most);
        }
    }
}

/// The median of some values, if `held` lies outside its confidence interval of three deviations.
fn contrary(values: impl Iterator<Item = f32> + Clone, held: f32, tolerance: f32) -> Option<f32> {
    let count = values.clone().count();
    let doubt = (1.5 / (count as f32).sqrt()).min(0.5);
    let at = |share| quantile::<KEPT>(values.clone(), share);
    let plausible = at(0.5 - doubt)? - tolerance..=at(0.5 + doubt)? + tolerance;
    at(0.5).filter(|_| count >= FEWEST && !plausible.contains(&held))
}
