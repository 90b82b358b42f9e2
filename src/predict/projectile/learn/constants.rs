//! The part of a [`Physics`] that is learned. Unlike the whole, it is copied without allocating.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use crate::predict::{BodyShape, BounceLaw, Integrator, Physics};

macro_rules! constants {
    ($($name:ident: $type:ty,)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
        pub(super) struct Constants {
            $(pub $name: $type,)*
        }

        impl Constants {
            pub fn of(physics: &Physics) -> Self {
                Self { $($name: physics.$name,)* }
            }

            pub fn set_in(&self, physics: &mut Physics) {
                $(physics.$name = self.$name;)*
            }
        }
    };
}

constants! {
    shape: BodyShape,
    radius: f32,
    gravity: Vec3,
    restitution: f32,
    bounce_threshold: f32,
    friction: f32,
    rolling_resistance: f32,
    linear_damping: f32,
    angular_damping: f32,
    spin_limit: Option<f32>,
    bounce: BounceLaw,
    integrator: Integrator,
}

/// To the nearest of so many parts of a unit, as a person would write it.
pub(super) fn rounded(value: f32, parts: f32) -> f32 {
    // Adding zero turns -0 into 0.
    (value * parts).round() / parts + 0.0
}
