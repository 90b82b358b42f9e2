//! What differs between the baselines.

use sidestep::glam::Vec3;

use super::zone::Zone;
use crate::scenes::physics::{Body, Stage};

/// What one agent has to go by on one tick.
pub struct Situation<'a> {
    pub(super) stage: &'a Stage,
    pub(super) tick: u32,
    pub(super) body: &'a Body,
    /// The threats that it has reacted to.
    pub(super) zones: &'a [&'a Zone],
    /// Where its order leads, and the velocity that would take it there.
    pub(super) goal: Option<Vec3>,
    pub(super) heedless: Vec3,
}

/// One agent's way of avoiding danger.
pub trait Avoid: Default {
    /// The velocity to take in place of the heedless one, if danger calls for another.
    fn avoid(&mut self, situation: &Situation<'_>) -> Option<Vec3>;
}
