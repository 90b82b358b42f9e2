//! Drawing in pixels: lines, discs and text.

use ab_glyph::{Font, FontRef, ScaleFont, point};
use anyhow::{Context, Result};
use sidestep::glam::Vec2;
use tiny_skia::{
    FillRule, LineCap, LineJoin, Paint, Path, PathBuilder, Pixmap, Rect, Stroke, StrokeDash,
    Transform,
};

/// The height of text, in pixels.
pub const TEXT: f32 = 14.0;

/// A color as 0xRRGGBB, and its opacity.
#[derive(Clone, Copy)]
pub struct Ink(pub u32, pub f32);

impl Ink {
    fn paint(self) -> Paint<'static> {
        let [_, red, green, blue] = self.0.to_be_bytes();
        let mut paint = Paint::default();
        paint.set_color_rgba8(red, green, blue, (self.1 * 255.0) as u8);
        paint
    }
}

#[derive(Clone)]
pub struct Canvas {
    pub pixels: Pixmap,
    font: FontRef<'static>,
}

impl Canvas {
    pub fn new(size: Vec2) -> Result<Self> {
        let pixels =
            Pixmap::new(size.x as u32, size.y as u32).context("the picture has no area")?;
        Ok(Self { pixels, font: FontRef::try_from_slice(epaint_default_fonts::HACK_REGULAR)? })
    }

    /// With hard edges, so that neighbors leave no seam.
    pub fn rectangle(&mut self, min: Vec2, max: Vec2, ink: Ink) {
        let min = min.round();
        let max = max.round();
        if let Some(rect) =
            Rect::from_ltrb(min.x, min.y, max.x, max.y).filter(|_| min.cmplt(max).all())
        {
            let paint = Paint { anti_alias: false, ..ink.paint() };
            self.pixels.fill_rect(rect, &paint, Transform::identity(), None);
        }
    }

    pub fn fill(&mut self, path: Option<Path>, ink: Ink) {
        if let Some(path) = path {
            self.pixels.fill_path(
                &path,
                &ink.paint(),
                FillRule::Winding,
                Transform::identity(),
                None,
            );
        }
    }

    pub fn stroke(&mut self, path: Option<Path>, ink: Ink, width: f32, dashed: bool) {
        let dash = StrokeDash::new(vec![5.0, 5.0], 0.0).filter(|_| dashed);
        let stroke = Stroke {
            width,
            dash,
            line_cap: LineCap::Round,
            line_join: LineJoin::Round,
            ..Stroke::default()
        };
        if let Some(path) = path {
            self.pixels.stroke_path(&path, &ink.paint(), &stroke, Transform::identity(), None);
        }
    }

    pub fn text_width(&self, text: &str) -> f32 {
        let font = self.font.as_scaled(TEXT);
        text.chars().map(|letter| font.h_advance(font.glyph_id(letter))).sum()
    }

    /// Writes from `start`, the middle of the text's left edge, and returns where it ends.
    pub fn text(&mut self, text: &str, start: Vec2, ink: Ink) -> Vec2 {
        let font = self.font.clone();
        let font = font.as_scaled(TEXT);
        let mut pen = start.round();
        for letter in text.chars() {
            let mut glyph = font.scaled_glyph(letter);
            glyph.position = point(pen.x, pen.y + (TEXT * 0.3).round());
            pen.x += font.h_advance(glyph.id);
            let Some(outline) = font.outline_glyph(glyph) else { continue };
            let corner = outline.px_bounds().min;
            outline.draw(|x, y, cover| {
                let at = Vec2::new(corner.x + x as f32, corner.y + y as f32);
                self.rectangle(at, at + 1.0, Ink(ink.0, ink.1 * cover.min(1.0)));
            });
        }
        pen
    }
}

pub fn line(points: impl IntoIterator<Item = Vec2>) -> Option<Path> {
    let mut path = PathBuilder::new();
    for Vec2 { x, y } in points {
        if path.is_empty() { path.move_to(x, y) } else { path.line_to(x, y) }
    }
    path.finish()
}

pub fn circle(center: Vec2, radius: f32) -> Option<Path> {
    PathBuilder::from_circle(center.x, center.y, radius)
}
