//! Quantities that die away exponentially.

use crate::Result;
use crate::util::{check, portable};

/// The seconds in which something falls to 1/e of itself, or `None` if it holds.
#[derive(Clone, Copy)]
pub(super) struct Fade(pub Option<f32>);

impl Fade {
    pub fn check(self, name: &str) -> Result<()> {
        self.0.map_or(Ok(()), |seconds| check::range(name, seconds, 0.001..=1000.0, "s"))
    }

    /// The share that is left after `time`.
    pub fn left(self, time: f32) -> f32 {
        self.0.map_or(1.0, |fade| portable::exp(-time / fade))
    }

    /// The integral of [`Self::left`] up to `time`.
    pub fn total(self, time: f32) -> f32 {
        self.0.map_or(time, |fade| -fade * portable::exp_m1(-time / fade))
    }

    /// When [`Self::total`] reaches `total`, or infinity if it never does.
    pub fn time_of(self, total: f32) -> f32 {
        match self.0 {
            None => total,
            Some(fade) if total < fade => -fade * portable::ln_1p(-total / fade),
            Some(_) => f32::INFINITY,
        }
    }
}
