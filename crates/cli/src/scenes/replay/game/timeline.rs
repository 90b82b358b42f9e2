//! The frames that a page shows, on its ticks, and what interrupts them.

use std::ops::{Range, RangeInclusive};

use anyhow::{Result, ensure};
use sidestep::record::{Frame, Recording, Source};

use crate::scenes::physics::RATE;

/// Saves loaded this soon after each other are marked once, unless the clock jumps, in seconds.
const ROLLBACK_PAUSE: f64 = 1.0;
/// Nothing is drawn across damage that has cost more time than this, in seconds.
const MAX_BRIDGED: f64 = 0.25;

pub(super) struct Timeline<'a> {
    pub game: &'a Recording,
    pub frames: &'a [Frame],
    pub sources: &'a [Source],
    /// The indices of the frames on the page.
    pub shown: Range<usize>,
}

impl<'a> Timeline<'a> {
    pub fn new(game: &'a Recording, times: &RangeInclusive<f64>) -> Result<Self> {
        let frames = game.frames();
        let start = frames.partition_point(|frame| frame.time < *times.start());
        let count = frames[start..].partition_point(|frame| times.contains(&frame.time));
        ensure!(count > 0, "nothing was recorded at the time asked for");
        Ok(Self { game, frames, sources: game.sources(), shown: start..start + count })
    }

    pub fn tick_at(&self, time: f64) -> u32 {
        ((time - self.frames[self.shown.start].time) * f64::from(RATE)).round() as u32
    }

    pub fn tick(&self, index: usize) -> u32 {
        self.tick_at(self.frames[index].time)
    }

    /// The first tick on which a frame's shapes no longer show, if the next are `stride` frames on.
    pub fn end_of(&self, index: usize, stride: usize) -> u32 {
        for next in index + 1..=index + stride {
            if next == self.shown.end || self.is_gap(next) {
                return self.tick(next - 1).saturating_add(1);
            }
            if self.is_cut(next) {
                return self.tick(next);
            }
        }
        self.tick(index + stride)
    }

    /// Whether the game jumps to this frame, rather than moves on from the one before.
    pub fn is_cut(&self, index: usize) -> bool {
        let before = self.sources[index.saturating_sub(1)];
        let now = self.sources[index];
        before.clock_offset != now.clock_offset
            || before.worlds != now.worlds
            || before.level != now.level
    }

    /// Whether damage hides what led up to this frame.
    pub fn is_gap(&self, index: usize) -> bool {
        let seconds = self.frames[index].time - self.frames[index.saturating_sub(1)].time;
        self.sources[index].lost_bytes > 0 && seconds > MAX_BRIDGED
    }
}

/// Each frame that follows a loaded save, another world or level, or damage, with words for that.
pub(crate) fn interruptions(game: &Recording) -> Vec<(usize, String)> {
    let frames = game.frames();
    let sources = game.sources();
    let clock = |index: usize| frames[index].time - sources[index].clock_offset;
    let mut found = Vec::new();
    let mut loaded_at: Option<f64> = None;
    for (index, now) in sources.iter().enumerate() {
        let previous = index.saturating_sub(1);
        let before = &sources[previous];
        let time = frames[index].time;
        if now.lost_bytes > 0 {
            let seconds = time - frames[previous].time;
            let place = match index {
                0 => "before the first frame".to_owned(),
                _ => format!("between two frames {seconds:.2} s apart"),
            };
            found.push((index, format!("{} damaged bytes were skipped {place}", now.lost_bytes)));
        }
        let jump = format!("the clock went from {:.2} s to {:.2} s", clock(previous), clock(index));
        let loaded = now.restores != before.restores;
        let rolling_back = loaded_at.is_some_and(|last| time - last <= ROLLBACK_PAUSE);
        if loaded && (now.clock_offset != before.clock_offset || !rolling_back) {
            found.push((index, format!("a save was loaded: {jump}")));
        } else if now.worlds != before.worlds {
            found.push((index, format!("another world began: {jump}")));
        } else if now.level != before.level {
            found.push((index, "the level was replaced".to_owned()));
        }
        if loaded {
            loaded_at = Some(time);
        }
    }
    found
}
