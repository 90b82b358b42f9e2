//! Completes an observation of a projectile from the one before.

use glam::Vec3;

use super::motion::Motion;
use crate::predict::Sighting;
use crate::util::portable;

/// Observations tell a spin if they are so many seconds apart. Over longer, a body may
/// have turned the other way round.
const APART: std::ops::RangeInclusive<f32> = 0.001..=0.06;
/// A body that is said to be still but goes at such a speed, in m/s, is fixed to something.
const CARRIED: std::ops::Range<f32> = 0.5..100.0;

/// `None` if it is older than the `last`, as a packet out of order is.
pub(super) fn after(last: Option<&Sighting>, seen: &Motion, now: f64) -> Option<Sighting> {
    let Motion { position, mut velocity, mut spin, rotation, .. } = *seen;
    let time = seen.time(now);
    let seconds = last.map_or(0.0, |last| (time - last.time) as f32);
    if let Some(last) = last.filter(|_| APART.contains(&seconds)) {
        // A game that does not turn its grenade says nothing of the spin.
        let turned = rotation
            .zip(last.rotation)
            .filter(|(new, old)| new != old)
            .map(|(new, old)| portable::product(new, old.conjugate()));
        let shortest = turned.map(|it| if it.w < 0.0 { -it } else { it });
        spin = spin.or(shortest.map(|it| portable::to_scaled_axis(it) / seconds));
    }
    if let Some(last) = last.filter(|_| seconds >= *APART.start()) {
        // Engines give no velocity for a body that is the child of another.
        let implied = (position - last.position) / seconds;
        let is_steady = last.velocity.is_some_and(|it| {
            it == Vec3::ZERO || it.abs_diff_eq(implied, CARRIED.start + implied.length() / 4.0)
        });
        if velocity == Some(Vec3::ZERO) && is_steady && CARRIED.contains(&implied.length()) {
            velocity = Some(implied);
        }
    }
    (seconds >= 0.0).then_some(Sighting { time, position, velocity, spin, rotation })
}
