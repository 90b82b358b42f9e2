//! The rough shape of a danger on the ground, for planning that must be quick.

use glam::Vec2;

use super::subject::Subject;

/// Where a body's feet must not be, walls and floors aside.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Outline {
    Disc {
        center: Vec2,
        radius: f32,
    },
    /// `half_size` is across `forward`, and along it.
    Box {
        center: Vec2,
        forward: Vec2,
        half_size: Vec2,
    },
}

/// What an outline is asked for. Times are the hazard's own.
pub(super) struct Keepout {
    pub from: f32,
    pub until: f32,
    pub subject: Subject,
    /// The share of the room that the subject wants.
    pub share: f32,
}
