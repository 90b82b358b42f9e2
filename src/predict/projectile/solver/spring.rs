//! rapier's soft contact with the level.

use std::f32::consts::TAU;

/// A contact is a spring of this frequency, in rad/s, and this damping ratio.
const STIFFNESS: f32 = 60.0 * TAU;
const DAMPING_RATIO: f32 = 10.0;
/// The fastest that it pushes a sunk body out, in m/s.
const MAX_CORRECTION: f32 = 3.0;

pub(super) struct Spring {
    /// Substeps in a second.
    pub rate: f32,
    correction: f32,
    softness: f32,
}

impl Spring {
    /// For substeps of so many seconds.
    #[inline]
    pub fn new(seconds: f32) -> Self {
        let spring = seconds * STIFFNESS + 2.0 * DAMPING_RATIO;
        let softness = (1.0 + (seconds * STIFFNESS * spring).recip()).recip();
        Self { rate: seconds.recip(), correction: STIFFNESS / spring, softness }
    }

    /// The impulse at a gap. `needed` gives the one that would make the point leave at a speed.
    #[inline]
    pub fn impulse(&self, gap: f32, needed: impl Fn(f32) -> f32) -> f32 {
        let impulse = if gap > 0.0 {
            needed(-gap * self.rate)
        } else {
            self.softness * needed((-gap * self.correction).min(MAX_CORRECTION))
        };
        impulse.max(0.0)
    }
}
