//! Pictures of a recording: a PNG of one moment, or a GIF of the whole run.

mod animation;
mod frame;

use std::path::Path;

use anyhow::{Result, bail, ensure};
use sidestep::glam::Vec4Swizzles;

use super::physics::RATE;
use super::replay::{Patch, Recording, meters};
use frame::Painter;

const PNG_WIDTH: f32 = 1200.0;
const GIF_WIDTH: f32 = 800.0;

/// The kinds of picture.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    /// One moment.
    Png,
    /// The whole run.
    Gif,
}

impl Format {
    /// The format that a file's name asks for.
    pub fn of(path: &Path) -> Result<Self> {
        match path.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
            Some("png") => Ok(Self::Png),
            Some("gif") => Ok(Self::Gif),
            _ => bail!("{}: a picture's name must end in .png or .gif", path.display()),
        }
    }
}

/// Draws a recording. `floor` counts from 1 and defaults to the one that is used most. `tick` is a
/// PNG's moment, and defaults to the one with the most danger in view.
pub fn draw(
    recording: &Recording,
    format: Format,
    floor: Option<usize>,
    tick: Option<u32>,
) -> Result<Vec<u8>> {
    let floors = recording.plan.floors.len();
    let floor = floor.unwrap_or_else(|| busiest_floor(recording) + 1);
    ensure!((1..=floors).contains(&floor), "`--floor` must be from 1 to {floors}, not {floor}");
    match format {
        Format::Png => {
            let tick = tick.unwrap_or_else(|| busiest_tick(recording));
            Ok(Painter::new(recording, floor - 1, PNG_WIDTH)?.frame(tick).pixels.encode_png()?)
        }
        Format::Gif => {
            animation::encode(&Painter::new(recording, floor - 1, GIF_WIDTH)?, recording.last_tick)
        }
    }
}

fn busiest_floor(recording: &Recording) -> usize {
    let mut visits = vec![0_usize; recording.plan.floors.len()];
    for pose in recording.things.iter().flat_map(|thing| &thing.poses) {
        visits[recording.plan.floor_under(meters(pose.xyz()))] += 1;
    }
    (0..visits.len()).rev().max_by_key(|&floor| visits[floor]).unwrap_or(0)
}

/// Agents have had time to react a second into the run, so earlier ticks are passed over.
fn busiest_tick(recording: &Recording) -> u32 {
    let last = recording.last_tick;
    let mut changes = vec![0_i64; last as usize + 2];
    for &Patch(shown, hidden, ..) in &recording.marks.danger {
        changes[shown as usize] += 1;
        changes[hidden.min(last + 1) as usize] -= 1;
    }
    let counts = (0..=last).scan(0, |count, tick| {
        *count += changes[tick as usize];
        Some((*count, std::cmp::Reverse(tick)))
    });
    let busiest = counts.skip(RATE as usize).max().filter(|&(count, _)| count > 0);
    busiest.map_or(last, |(_, tick)| tick.0)
}
