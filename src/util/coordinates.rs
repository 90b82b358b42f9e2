//! Converts between a game's axes and units and the library's.

use std::f32::consts::{FRAC_PI_2, PI};

use glam::{Quat, Vec3};

use crate::util::{check, math2d, portable};
use crate::{Error, Result};

/// A game's axes, unit of length, forward direction and winding.
///
/// The library works in meters, right-handed with Y up, and its bodies face +Z. Methods that end in
/// `_in` take the game's value and give the library's, and those that end in `_out` go back. A
/// number that is not finite stays so, for the call that receives it to refuse.
///
/// ```
/// use sidestep::{Coordinates, glam::vec3};
///
/// let two_meters_up = Coordinates::UNREAL.vector_in(vec3(0.0, 0.0, 200.0));
/// assert_eq!(two_meters_up, vec3(0.0, 2.0, 0.0));
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Coordinates {
    z_up: bool,
    left_handed: bool,
    clockwise: bool,
    meters_per_unit: f32,
    /// The library's heading for a body that the game has not rotated.
    forward: f32,
}

impl Default for Coordinates {
    fn default() -> Self {
        Self::Y_UP
    }
}

impl Coordinates {
    /// The library's own, and glTF's. It converts nothing.
    pub const Y_UP: Self = Self {
        z_up: false,
        left_handed: false,
        clockwise: false,
        meters_per_unit: 1.0,
        forward: 0.0,
    };
    /// Right-handed with Z up, facing +X. (x, y, z) becomes (x, z, -y).
    pub const Z_UP: Self = Self { z_up: true, forward: FRAC_PI_2, ..Self::Y_UP };
    /// Right-handed with Y up, facing -Z.
    pub const BEVY: Self = Self { forward: PI, ..Self::Y_UP };
    /// Right-handed with Y up, facing -Z, wound clockwise.
    pub const GODOT: Self = Self { clockwise: true, ..Self::BEVY };
    /// Left-handed with Y up, facing +Z, wound clockwise. (x, y, z) becomes (-x, y, z).
    pub const UNITY: Self = Self { left_handed: true, clockwise: true, ..Self::Y_UP };
    /// Left-handed with Z up, facing +X, in centimeters. (x, y, z) becomes (x, z, y) / 100.
    pub const UNREAL: Self = Self { left_handed: true, meters_per_unit: 0.01, ..Self::Z_UP };
    /// A 2D game seen from above, with +Y up the screen, facing +X. Z is height above the floor.
    pub const XY: Self = Self::Z_UP;
    /// Like [`Self::XY`], with +Y down the screen.
    pub const XY_DOWN: Self = Self { left_handed: true, ..Self::XY };

    /// The same, with a unit that is `meters` long (1e-6 to 1e6): 1/32 for 32 pixels to the meter.
    pub fn with_unit(self, meters: f32) -> Result<Self> {
        check::range("meters_per_unit", meters, 1e-6..=1e6, "")?;
        Ok(Self { meters_per_unit: meters, ..self })
    }

    /// The same, for bodies that face along `axis` until they are rotated. It must be level.
    pub fn with_forward(self, axis: Vec3) -> Result<Self> {
        let nose = self.axes_in(axis).normalize_or_zero();
        if nose == Vec3::ZERO || nose.y.abs() > 1e-3 {
            let up = if self.z_up { "z" } else { "y" };
            let problem = format!("must be a level direction, whose {up} is 0, not {axis}");
            return Err(Error::invalid("forward", problem));
        }
        Ok(Self { forward: portable::atan2(nose.x, nose.z), ..self })
    }

    /// The same, for triangles whose corners run clockwise on the screen when seen from outside, or
    /// else counterclockwise.
    #[must_use]
    pub fn with_clockwise(self, clockwise: bool) -> Self {
        Self { clockwise, ..self }
    }

    /// Converts a length or a speed.
    pub fn length_in(self, length: f32) -> f32 {
        length * self.meters_per_unit
    }

    /// Undoes [`Self::length_in`].
    pub fn length_out(self, meters: f32) -> f32 {
        meters / self.meters_per_unit
    }

    /// Converts a position, a velocity or an acceleration.
    pub fn vector_in(self, vector: Vec3) -> Vec3 {
        self.axes_in(vector) * self.meters_per_unit
    }

    /// Undoes [`Self::vector_in`].
    pub fn vector_out(self, vector: Vec3) -> Vec3 {
        self.axes_out(vector) / self.meters_per_unit
    }

    /// Converts an angular velocity in world space, in rad/s.
    pub fn spin_in(self, spin: Vec3) -> Vec3 {
        self.axes_in(spin) * self.sense()
    }

    /// Undoes [`Self::spin_in`].
    pub fn spin_out(self, spin: Vec3) -> Vec3 {
        self.axes_out(spin) * self.sense()
    }

    /// Converts a body's rotation. The result turns +Z to where the body faces.
    pub fn rotation_in(self, rotation: Quat) -> Quat {
        let Vec3 { x, y, z } = self.spin_in(rotation.xyz());
        portable::product(Quat::from_xyzw(x, y, z, rotation.w), portable::about_y(self.forward))
    }

    /// Undoes [`Self::rotation_in`].
    pub fn rotation_out(self, rotation: Quat) -> Quat {
        let rotation = portable::product(rotation, portable::about_y(-self.forward));
        let Vec3 { x, y, z } = self.spin_out(rotation.xyz());
        Quat::from_xyzw(x, y, z, rotation.w)
    }

    /// The heading of a body that the game has turned by `yaw` radians about its up axis.
    pub fn heading_in(self, yaw: f32) -> f32 {
        math2d::turn(0.0, self.forward + yaw * self.sense())
    }

    /// Undoes [`Self::heading_in`]. The yaw is within half a turn of 0.
    pub fn heading_out(self, heading: f32) -> f32 {
        math2d::turn(self.forward, heading) * self.sense()
    }

    /// Puts a triangle's corners, or their indices, in the library's order.
    pub fn winding_in<T>(self, [a, b, c]: [T; 3]) -> [T; 3] {
        if self.clockwise { [a, c, b] } else { [a, b, c] }
    }

    /// The library's directions for the game's two level axes, summed: each of x and z is ±1.
    pub(crate) fn quadrant(self) -> Vec3 {
        self.axes_in(Vec3::ONE).with_y(0.0)
    }

    /// What converts a glTF file: nothing, if these are an engine's.
    #[cfg(feature = "gltf")]
    pub(crate) fn for_gltf(self) -> Self {
        if self.left_handed || self.clockwise { Self::Y_UP } else { self }
    }

    /// A mirror reverses every turn.
    fn sense(self) -> f32 {
        if self.left_handed { -1.0 } else { 1.0 }
    }

    fn axes_in(self, Vec3 { x, y, z }: Vec3) -> Vec3 {
        if self.z_up {
            Vec3::new(x, z, -y * self.sense())
        } else {
            Vec3::new(x * self.sense(), y, z)
        }
    }

    fn axes_out(self, Vec3 { x, y, z }: Vec3) -> Vec3 {
        if self.z_up {
            Vec3::new(x, -z * self.sense(), y)
        } else {
            Vec3::new(x * self.sense(), y, z)
        }
    }
}

#[cfg(doctest)]
#[doc = include_str!("../../docs/engines/coordinates.md")]
struct Manual;
