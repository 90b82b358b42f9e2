//! Packs frames into a GIF.

use std::collections::HashMap;

use anyhow::Result;
use sidestep::glam::{U8Vec3, Vec3};

use super::frame::Painter;
use crate::scenes::physics::RATE;
use crate::scenes::replay::{PALETTE, Palette};

/// Ticks between frames: a tenth of a second.
const FRAME_TICKS: u32 = 6;
/// A longer run skips more ticks, and so plays faster.
const MAX_FRAMES: u32 = 300;
/// The index of pixels that stay as they were, which pack many times smaller than any color.
const UNCHANGED: u8 = 255;

pub(super) fn encode(painter: &Painter<'_>, last_tick: u32) -> Result<Vec<u8>> {
    let colors = colors();
    let table: Vec<u8> = colors.iter().flat_map(|color| color.as_u8vec3().to_array()).collect();
    let first = painter.frame(0).pixels;
    let width = first.width() as u16;
    let height = first.height() as u16;
    let mut encoder = gif::Encoder::new(Vec::new(), width, height, &table)?;
    encoder.set_repeat(gif::Repeat::Infinite)?;
    let mut nearest = HashMap::new();
    let mut before = Vec::new();
    for tick in (0..=last_tick).step_by(FRAME_TICKS.max(last_tick.div_ceil(MAX_FRAMES)) as usize) {
        let now = painter.frame(tick).pixels.pixels().to_vec();
        let indices = now.iter().enumerate().map(|(at, pixel)| {
            if before.get(at) == Some(pixel) {
                return UNCHANGED;
            }
            let color = U8Vec3::new(pixel.red(), pixel.green(), pixel.blue());
            *nearest.entry(color).or_insert_with(|| {
                let gap = |index: &u8| {
                    colors[usize::from(*index)].distance_squared(color.as_vec3()) as u32
                };
                (0..colors.len() as u8).min_by_key(gap).unwrap_or(0)
            })
        });
        let indices: Vec<u8> = indices.collect();
        let mut frame = gif::Frame::from_indexed_pixels(width, height, indices, Some(UNCHANGED));
        frame.delay = (FRAME_TICKS * 100 / RATE) as u16;
        frame.dispose = gif::DisposalMethod::Keep;
        encoder.write_frame(&frame)?;
        before = now;
    }
    Ok(encoder.into_inner()?)
}

/// The ground's colors, and each ink over the floor at rising opacity. One table serves all frames,
/// since with one for each, a patch of ground that is drawn again comes back in another shade.
fn colors() -> Vec<Vec3> {
    const OPACITIES: [f32; 13] =
        [0.06, 0.12, 0.2, 0.26, 0.32, 0.38, 0.44, 0.5, 0.56, 0.62, 0.75, 0.88, 1.0];
    let rgb = |color: u32| U8Vec3::from_slice(&color.to_be_bytes()[1..]).as_vec3();
    let Palette {
        panel,
        text,
        ground,
        danger,
        agent,
        hurt,
        player,
        vehicle,
        grenade,
        forecast,
        route,
        ..
    } = PALETTE;
    let floor = rgb(ground[3]);
    let inks = danger
        .into_iter()
        .chain([panel, text, agent, hurt, player, vehicle, grenade, forecast, route]);
    let blends =
        inks.flat_map(|ink| OPACITIES.map(|opacity| floor.lerp(rgb(ink), opacity).round()));
    ground.into_iter().map(rgb).chain(blends).collect()
}
