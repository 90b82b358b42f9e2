//! Pictures of a recording: a PNG of one moment, or a GIF of the whole run.

mod canvas;
mod frame;

use std::path::Path;

use anyhow::{Result, bail, ensure};
use sidestep::glam::Vec4Swizzles;

use super::replay::{Patch, Recording, meters};
use super::sim::RATE;
use frame::Painter;

const PNG_WIDTH: f32 = 1200.0;
const GIF_WIDTH: f32 = 800.0;
/// Ticks between a GIF's frames: a tenth of a second.
const GIF_TICKS: u32 = 6;
/// A longer run skips more ticks, and so plays faster.
const MAX_FRAMES: u32 = 300;
/// How carelessly a GIF's colors are chosen, from 1 to 30.
const QUANTIZER_SPEED: i32 = 10;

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
            animate(&Painter::new(recording, floor - 1, GIF_WIDTH)?, recording.last_tick)
        }
    }
}

fn busiest_floor(recording: &Recording) -> usize {
    let mut visits = vec![0_usize; recording.plan.floors.len()];
    for pose in recording.things.iter().flat_map(|thing| &thing.poses) {
        visits[recording.plan.floor_at(meters(pose.xyz()).y)] += 1;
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

fn animate(painter: &Painter<'_>, last_tick: u32) -> Result<Vec<u8>> {
    let mut before = Vec::new();
    let first = painter.frame(0).pixels;
    let (width, height) = (first.width() as u16, first.height() as u16);
    let mut encoder = gif::Encoder::new(Vec::new(), width, height, &[])?;
    encoder.set_repeat(gif::Repeat::Infinite)?;
    for tick in (0..=last_tick).step_by(GIF_TICKS.max(last_tick.div_ceil(MAX_FRAMES)) as usize) {
        let now = painter.frame(tick).pixels.take();
        let mut change = now.clone();
        // Pixels that stay as they were are left clear, which packs many times smaller.
        for (pixel, old) in change.chunks_exact_mut(4).zip(before.chunks_exact(4)) {
            if pixel == old {
                pixel.fill(0);
            }
        }
        let mut frame = gif::Frame::from_rgba_speed(width, height, &mut change, QUANTIZER_SPEED);
        frame.delay = (GIF_TICKS * 100 / RATE) as u16;
        frame.dispose = gif::DisposalMethod::Keep;
        encoder.write_frame(&frame)?;
        before = now;
    }
    Ok(encoder.into_inner()?)
}
