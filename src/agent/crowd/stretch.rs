//! The line that one route takes through a narrow place, and whether another runs against it.

use glam::{Vec2, Vec3, Vec3Swizzles};
use serde::{Deserialize, Serialize};

use crate::plan::{Narrows, Waypoint};
use crate::util::math2d::{self, Bounds};

/// The most corners that are kept.
const BENDS: usize = 4;
/// A corner that is this near the last one is left out, in meters.
const SAME_CORNER: f32 = 0.7;
/// Ends this near each other are the same, and lines this near are in the same passage, in meters.
const SAME_END: f32 = 1.0;
const SAME_LINE: f32 = 0.7;
/// The longest door, in meters.
const SHORT: f32 = 2.0;

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) struct Stretch {
    pub entry: Vec3,
    /// Those that are not needed lie at the exit.
    bends: [Vec3; BENDS],
    pub exit: Vec3,
    through: Vec2,
    /// Whether it is a door, where the line tells nothing of the way through.
    is_short: bool,
}

impl Stretch {
    /// Of narrows that were found on the way from `here` through `ahead`.
    pub fn new(narrows: &Narrows, here: Vec3, ahead: &[Waypoint]) -> Self {
        let Narrows { entry, exit, distance, length, through } = *narrows;
        let mut bends = [exit; BENDS];
        let mut free = bends.iter_mut();
        let (mut from, mut kept, mut along) = (here, entry, -distance);
        for corner in ahead.iter().map(|it| it.position) {
            along += std::mem::replace(&mut from, corner).xz().distance(corner.xz());
            if along >= length {
                break;
            } else if along > 0.0 && corner.distance(kept) > SAME_CORNER {
                kept = corner;
                free.next().into_iter().for_each(|bend| *bend = corner);
            }
        }
        Self { entry, bends, exit, through, is_short: length < SHORT }
    }

    fn legs(&self) -> impl Iterator<Item = (Vec3, Vec3)> {
        let starts = [self.entry].into_iter().chain(self.bends);
        starts.zip(self.bends.into_iter().chain([self.exit])).filter(|(from, to)| from != to)
    }

    pub fn has_exit_of(&self, other: &Self) -> bool {
        self.exit.distance(other.exit) < SAME_END
    }

    /// Whether bodies on the two would meet head-on.
    pub fn opposes(&self, other: &Self) -> bool {
        if self.is_short || other.is_short {
            let gap = self.entry.distance(other.exit).min(self.exit.distance(other.entry));
            return gap < SAME_END && self.through.dot(other.through) < 0.0;
        } else if self.has_exit_of(other) {
            return false;
        }
        // Either may have begun anywhere inside.
        let runs_against = |a: &Self, b: &Self| {
            b.legs().any(|(start, end)| {
                a.legs().any(|(from, to)| {
                    let is_on = |point: Vec3| {
                        let share = math2d::closest_share(from.xz(), to.xz(), point.xz());
                        from.lerp(to, share).distance(point) < SAME_LINE
                    };
                    (end - start).dot(to - from) < -0.5 * start.distance(end) * from.distance(to)
                        && (is_on(start) || is_on(end))
                })
            })
        };
        runs_against(self, other) || runs_against(other, self)
    }

    pub fn ground(&self) -> Bounds {
        let ends = Bounds::between(self.entry.xz(), self.exit.xz());
        let bends = self.bends.map(|it| Bounds::around(it.xz(), 0.0));
        bends.into_iter().fold(ends, Bounds::union).widened(SAME_END / 2.0)
    }

    pub fn shift(&mut self, by: Vec3) {
        self.entry += by;
        self.bends.iter_mut().for_each(|bend| *bend += by);
        self.exit += by;
    }
}
