//! Where a body must keep out of the dangers that it heeds, from moment to moment.

use std::ops::Range;

use super::outline::{Keepout, Outline};
use super::view::DangerView;
use crate::util::math2d::Bounds;
use crate::util::work;

/// There is no time to gain room from what strikes at once, so it wants less within these seconds.
const SOON: f32 = 0.4;
/// A body is never taken to be later than this, in seconds.
const LONGEST_DELAY: f32 = 0.6;

/// Moments that are evenly spaced.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Moments {
    /// Seconds until the first, and from one to the next.
    pub first: f32,
    pub step: f32,
    pub count: usize,
}

impl Moments {
    pub fn time(&self, index: usize) -> f32 {
        self.first + self.step * index as f32
    }

    /// Those within a span of time.
    fn within(&self, from: f32, until: f32) -> Range<usize> {
        let after = |time: f32| (((time - self.first) / self.step + 1.0) as usize).min(self.count);
        after(from)..after(until)
    }
}

/// How wide a berth a body gives a danger.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Berth {
    /// The share that it keeps of the room that it wants.
    pub room: f32,
    /// It may be this share of a step early or late, and this share of the time so far later still.
    pub slack: f32,
    pub delay: f32,
}

impl DangerView<'_> {
    /// How many of the threats that it heeds may reach some ground.
    pub(crate) fn count_on(&self, ground: Bounds) -> usize {
        self.heeded().filter(|it| it.0.overlaps(ground) && it.1 > 0.0).count()
    }

    /// Passes on the outlines of the threats that it heeds on some `ground`, each with the number
    /// of the moment at which the body must keep out of it.
    pub(crate) fn outlines(
        &self,
        ground: Bounds,
        moments: Moments,
        berth: Berth,
        mut each: impl FnMut(usize, Outline),
    ) {
        let slack = berth.slack * moments.step;
        let delay = |time: f32| (time * berth.delay).clamp(0.0, LONGEST_DELAY);
        for known in self.known() {
            self.count(work::GLANCE_AT_THREAT);
            let heeded = self.heeded_stamp(known).filter(|it| it.0.bounds.overlaps(ground));
            let Some((stamp, offset)) = heeded else { continue };
            let Some(shape) = stamp.hazard.geometry() else { continue };
            let subject = self.subject_for(known);
            let (begins, ends) = (stamp.span.0 + offset, stamp.span.1 + offset);
            for index in moments.within(begins - slack - delay(begins), ends + slack) {
                self.count(work::OUTLINE);
                let time = moments.time(index);
                let (from, until) = (time - offset - slack, time - offset + slack + delay(time));
                let keepout =
                    Keepout { from, until, subject, share: berth.room * (time / SOON).min(1.0) };
                shape.outlines(&keepout, &mut |outline| each(index, outline));
            }
        }
    }
}
