//! The grid from above, with a panel for each floor.

use anyhow::{Context, Result};
use sidestep::glam::{Vec2, Vec3, Vec3Swizzles};
use sidestep::nav::{GridCell, Terrain};
use tiny_skia::{Color, Paint, Pixmap, Rect, Transform};

/// About how many pixels the picture's longer side has.
const SIZE: f32 = 1800.0;
/// Most pixels along a cell, so that a small level gives a small picture.
const LARGEST_CELL: f32 = 12.0;
/// Pixels around each panel.
const GAP: f32 = 12.0;
/// Cells without room for a body of this radius are darker, in meters.
const BODY: f32 = 0.3;
const PAGE: Vec3 = Vec3::new(0.05, 0.06, 0.08);
const PANEL: Vec3 = Vec3::new(0.10, 0.11, 0.14);
/// The rest of the level, behind the floor that a panel shows.
const OUTLINE: Vec3 = Vec3::new(0.18, 0.19, 0.23);
/// From the lowest floor to the highest.
const HEIGHTS: [Vec3; 3] =
    [Vec3::new(0.30, 0.55, 0.90), Vec3::new(0.35, 0.82, 0.60), Vec3::new(0.98, 0.80, 0.30)];

/// Returns a PNG file. Panel `n`, in reading order, shows the cells that have `n` under them.
pub fn draw(terrain: &Terrain, floors: usize) -> Result<Vec<u8>> {
    let grid = terrain.grid();
    let (low, high) =
        grid.cells().fold((Vec3::INFINITY, Vec3::NEG_INFINITY), |(low, high), cell| {
            (low.min(cell.center), high.max(cell.center))
        });
    let cells = ((high - low).xz() / grid.cell_size()).round() + 1.0;
    let layout = |across: usize| Vec2::new(across as f32, floors.div_ceil(across) as f32);
    let longest = |across: &usize| (layout(*across) * cells).max_element();
    let across = (1..=floors).min_by(|a, b| longest(a).total_cmp(&longest(b)));
    let across = across.context("there is no floor to draw")?;
    let scale = (SIZE / longest(&across)).min(LARGEST_CELL);
    // Whole pixels keep cells the same size.
    let scale = if scale > 1.0 { scale.floor() } else { scale };
    let panel = (cells * scale).ceil();
    let size = layout(across) * (panel + GAP) + GAP;
    let mut pixmap =
        Pixmap::new(size.x as u32, size.y as u32).context("the picture is too large")?;
    let mut fill = |at: Vec2, size: Vec2, color: Vec3| {
        let mut paint = Paint { anti_alias: false, ..Paint::default() };
        paint.set_color(Color::from_rgba(color.x, color.y, color.z, 1.0).unwrap_or(Color::WHITE));
        if let Some(rect) = Rect::from_xywh(at.x, at.y, size.x, size.y) {
            pixmap.fill_rect(rect, &paint, Transform::identity(), None);
        }
    };
    let corner = |floor: usize| {
        Vec2::new((floor % across) as f32, (floor / across) as f32) * (panel + GAP) + GAP
    };
    let within =
        |cell: &GridCell| (((cell.center - low).xz() / grid.cell_size()).round() * scale).floor();
    let dot = Vec2::splat(scale.max(1.0));
    fill(Vec2::ZERO, size, PAGE);
    (0..floors).for_each(|floor| fill(corner(floor), panel, PANEL));
    for cell in grid.cells().filter(|cell| cell.floor == 0) {
        (1..floors).for_each(|floor| fill(corner(floor) + within(&cell), dot, OUTLINE));
    }
    for cell in grid.cells() {
        let share = 2.0 * (cell.center.y - low.y) / (high.y - low.y).max(1.0);
        let color =
            HEIGHTS[0].lerp(HEIGHTS[1], share.min(1.0)).lerp(HEIGHTS[2], (share - 1.0).max(0.0));
        let fits = grid.clearance_at(cell.center).is_some_and(|room| room >= BODY);
        let light = if fits { 1.0 } else { 0.55 };
        fill(corner(cell.floor) + within(&cell), dot, color * light);
    }
    Ok(pixmap.encode_png()?)
}
