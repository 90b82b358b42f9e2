//! Vectors and rotations, and enums as C passes them.

use sidestep::Coordinates;
use sidestep::glam::{Quat, Vec3};
use sidestep::internal::portable;

/// 0 for no. Any other number is yes, and the library writes 1.
pub type SidestepBool = u32;

/// A position, a velocity or a direction.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[allow(missing_docs)]
pub struct SidestepVec3 {
    pub x: f32,
    pub y: f32,
    pub z: f32,
}

/// A rotation, as a unit quaternion.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
#[allow(missing_docs)]
pub struct SidestepQuat {
    pub x: f32,
    pub y: f32,
    pub z: f32,
    pub w: f32,
}

impl SidestepVec3 {
    pub(crate) fn raw(self) -> Vec3 {
        Vec3::new(self.x, self.y, self.z)
    }

    pub(crate) fn inward(self, game: Coordinates) -> Vec3 {
        game.vector_in(self.raw())
    }

    pub(crate) fn outward(game: Coordinates, vector: Vec3) -> Self {
        let Vec3 { x, y, z } = game.vector_out(vector);
        Self { x, y, z }
    }

    /// The game's unit vector for a heading of the library's.
    pub(crate) fn facing(game: Coordinates, heading: f32) -> Self {
        let (x, z) = portable::sin_cos(heading);
        Self::outward(game, Vec3::new(x, 0.0, z) * game.length_in(1.0))
    }
}

impl SidestepQuat {
    pub(crate) fn raw(self) -> Quat {
        Quat::from_xyzw(self.x, self.y, self.z, self.w)
    }
}

/// The library's turn rate for one about the game's up axis.
pub(crate) fn turn_rate_in(game: Coordinates, rate: f32) -> f32 {
    game.spin_in(game.vector_out(Vec3::Y).normalize() * rate).y
}

/// A field that is 0 was left out.
pub(crate) fn given(value: f32) -> Option<f32> {
    (value != 0.0).then_some(value)
}

/// Matches a number against an enum's values. Inputs are numbers, since C may pass any.
macro_rules! choose {
    ($name:literal, $number:expr, $choices:ident { $($choice:ident => $result:expr,)* }) => {
        match u32::from($number) {
            $(number if number == $choices::$choice as u32 => Ok($result),)*
            number => Err($crate::status::Fault::invalid(
                $name,
                format!("is {number}, which is not a {}", stringify!($choices)),
            )),
        }
    };
}
pub(crate) use choose;
