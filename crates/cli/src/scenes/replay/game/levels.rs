//! The plan of each level, with the changes that doors and streamed parts make to it.

use anyhow::{Result, ensure};

use super::timeline::Timeline;
use crate::scenes::replay::plan::{Extent, Plan};

/// Each change means baking, so a level that changes more often is sampled.
const MAX_CHANGES: usize = 600;
/// Most pixels in all plans together.
const MAX_PIXELS: usize = 1 << 28;

/// Each level's first tick and its plan. There is at least one.
pub(super) fn plans(timeline: &Timeline) -> Result<Vec<(u32, Plan)>> {
    let sources = timeline.sources;
    let changes = changes(timeline);
    let mut plans = Vec::new();
    let mut pixels = 0;
    for frames in changes.chunk_by(|&a, &b| sources[a].level == sources[b].level) {
        let plan = plan(timeline, frames);
        pixels += plan.floors.len() * plan.columns * plan.rows;
        ensure!(pixels <= MAX_PIXELS, "too many levels for one page; ask for fewer `--seconds`");
        plans.push((timeline.tick(frames[0]), plan));
    }
    Ok(plans)
}

/// The first frame, and those whose terrain is new.
fn changes(timeline: &Timeline) -> Vec<usize> {
    let terrain = |index: usize| (timeline.sources[index].level, timeline.sources[index].parts);
    let every = |stride: usize| {
        let mut frames: Vec<_> = timeline.shown.clone().step_by(stride).collect();
        frames.dedup_by_key(|index| terrain(*index));
        frames
    };
    let all = every(1);
    if all.len() <= MAX_CHANGES { all } else { every(timeline.shown.len().div_ceil(MAX_CHANGES)) }
}

fn plan(timeline: &Timeline, frames: &[usize]) -> Plan {
    // Baking twice spares keeping the cells of every change.
    let mut extent = Extent::default();
    timeline.game.floors(frames.iter().copied(), |_, size, centers| extent.add(size, centers));
    let mut plan = Plan::blank(&extent);
    let mut before: Vec<Vec<u8>> = Vec::new();
    timeline.game.floors(frames.iter().copied(), |index, _, centers| {
        let after = plan.rasterize(centers);
        for (number, floor) in plan.floors.iter_mut().enumerate() {
            match before.get(number) {
                Some(before) => floor.change(timeline.tick(index), before, &after[number]),
                None => floor.pixels.clone_from(&after[number]),
            }
        }
        before = after;
    });
    timeline.game.triangles(frames.iter().copied(), |index, triangles| {
        plan.scenery.change(timeline.tick(index), &triangles);
    });
    plan
}
