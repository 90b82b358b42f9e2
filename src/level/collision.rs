//! The questions that the library asks of a level, which a game may answer itself.

use glam::Vec3;

/// Where a sweep first touches the level.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Hit {
    /// How much of the sweep was free, from 0 to 1.
    pub fraction: f32,
    /// The surface's unit normal, pointing at the ball.
    pub normal: Vec3,
    /// Which surface material was hit; 0 is the default one.
    pub surface: u16,
    /// A number for the convex piece that was hit, if it has one. Two rays stopped by one convex
    /// piece prove that no gap lies between them, which saves rays.
    pub piece: Option<u32>,
}

impl Hit {
    /// A hit on the default surface.
    pub fn new(fraction: f32, normal: Vec3) -> Self {
        Self { fraction, normal, surface: 0, piece: None }
    }
}

/// Sweep and sight queries. [`Level`](super::Level) answers them, and so can a game's own physics.
pub trait Collision: Send + Sync {
    /// Moves a ball's center in a straight line and returns its first contact. Units are meters.
    ///
    /// A `radius` of zero casts a ray. A ball that starts in contact is stopped only if it moves
    /// further in. A sweep of no length, or with a number that is not finite, hits nothing.
    fn sweep(&self, from: Vec3, to: Vec3, radius: f32) -> Option<Hit>;

    /// Whether nothing lies between two points.
    fn sight(&self, from: Vec3, to: Vec3) -> bool {
        self.sweep(from, to, 0.0).is_none()
    }
}

/// No geometry at all, for forecasts in open space.
#[derive(Clone, Copy, Debug, Default)]
pub struct Empty;

impl Collision for Empty {
    fn sweep(&self, _: Vec3, _: Vec3, _: f32) -> Option<Hit> {
        None
    }
}
