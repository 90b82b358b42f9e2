//! One thing over time.

use serde::{Serialize, Serializer};
use sidestep::glam::{IVec4, Vec2};

use crate::scenes::physics::BODY_HEIGHT;

/// Where one thing was on each tick of its life.
#[derive(Serialize)]
pub(crate) struct Track {
    pub name: String,
    pub kind: Kind,
    /// Half a vehicle's width and length, or twice over the radius of a body or blast, in meters.
    pub half_size: Vec2,
    /// Of a body or a vehicle, in meters.
    pub(super) height: f32,
    /// Its first tick.
    pub first: u32,
    /// x, y and z in centimeters, and the heading in degrees.
    #[serde(rename = "steps", serialize_with = "as_steps")]
    pub poses: Vec<IVec4>,
    /// It is absent from the first tick to just before the second. Equal ticks mark a jump.
    pub(super) gaps: Vec<(u32, u32)>,
    /// Each tick on which an agent crouches, or stops to.
    pub(super) crouches: Vec<(u32, bool)>,
    /// Each change of what an agent does: the tick, and the index of the text.
    pub(super) doing: Vec<(u32, usize)>,
    /// Each change of an agent's reasons: the tick, and each threat with the index of the text.
    pub(super) reasons: Vec<(u32, Vec<(usize, usize)>)>,
}

impl Track {
    pub(super) fn new(name: String, kind: Kind, half_size: Vec2, first: u32) -> Self {
        Self {
            name,
            kind,
            half_size,
            height: BODY_HEIGHT,
            first,
            crouches: vec![],
            poses: vec![],
            gaps: vec![],
            doing: vec![],
            reasons: vec![],
        }
    }
}

#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Kind {
    Agent,
    Player,
    Vehicle,
    Grenade,
    Shot,
    Gun,
}

pub(super) fn push_change<T: PartialEq>(changes: &mut Vec<(u32, T)>, tick: u32, value: T) {
    if changes.last().is_none_or(|last| last.1 != value) {
        changes.push((tick, value));
    }
}

/// Writes each pose as its difference from the last, which is a digit or two.
fn as_steps<S: Serializer>(poses: &[IVec4], to: S) -> Result<S::Ok, S::Error> {
    let before = std::iter::once(&IVec4::ZERO).chain(poses);
    to.collect_seq(
        poses.iter().zip(before).flat_map(|(pose, before)| pose.wrapping_sub(*before).to_array()),
    )
}
