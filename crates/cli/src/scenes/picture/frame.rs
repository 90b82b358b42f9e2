//! One moment of a recording, on one floor.

use std::collections::BTreeMap;

use anyhow::Result;
use sidestep::glam::{IVec3, IVec4, Vec2, Vec3, Vec3Swizzles, Vec4Swizzles};

use crate::canvas::{Canvas, Ink, TEXT, circle, line};
use crate::scenes::physics::{FULL_DAMAGE, RATE};
use crate::scenes::replay::{
    EventKind, Figure, Heat, Kind, Mark, PALETTE, Patch, Recording, Track, meters, outline,
};

/// The height of the bars over and under the map, in pixels.
const BAR: f32 = 32.0;
/// Room shown around the action, in meters.
const MARGIN: f32 = 8.0;
/// A blast is drawn for this many ticks.
const FLASH: u32 = 24;
/// With more things than this, names would hide the scene.
const MAX_NAMED: usize = 24;
/// The smallest radius at which a body is drawn, in pixels.
const MIN_BODY: f32 = 4.0;

pub(super) struct Painter<'a> {
    recording: &'a Recording,
    floor: usize,
    /// The (x, z) in the middle of the picture.
    center: Vec2,
    /// Pixels to a meter.
    scale: f32,
    size: Vec2,
    /// The level, which every frame starts from.
    ground: Canvas,
}

impl<'a> Painter<'a> {
    /// Frames the action in a picture `width` pixels wide.
    pub fn new(recording: &'a Recording, floor: usize, width: f32) -> Result<Self> {
        let plan = &recording.plan;
        let start = plan.origin;
        let end = plan.origin + plan.size();
        let poses = recording.things.iter().flat_map(|thing| &thing.poses);
        let places = poses.map(|pose| meters(pose.xyz()).xz().clamp(start, end));
        let action = places.map(|at| (at, at)).reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)));
        let (low, high) = action.map_or((start, end), |(low, high)| {
            ((low - MARGIN).max(start), (high + MARGIN).min(end))
        });
        let scale = width / (high - low).max_element();
        let size = Vec2::new(width, ((high - low).y * scale).ceil() + 2.0 * BAR);
        let mut ground = Canvas::new(size)?;
        let center = low.midpoint(high);
        for (index, pixel) in ground.pixels.data_mut().chunks_exact_mut(4).enumerate() {
            let at =
                Vec2::new((index % width as usize) as f32, (index / width as usize) as f32) + 0.5;
            let spot = (center + (at - size / 2.0) / scale - start) / plan.pixel;
            let column = spot.x as usize;
            let row = spot.y as usize;
            let inside = spot.min_element() >= 0.0 && column < plan.columns && row < plan.rows;
            let shade =
                if inside { plan.floors[floor].pixels[row * plan.columns + column] } else { 0 };
            pixel.copy_from_slice(&(PALETTE.ground[usize::from(shade)] << 8 | 0xFF).to_be_bytes());
        }
        Ok(Self { recording, floor, center, scale, size, ground })
    }

    pub fn frame(&self, tick: u32) -> Canvas {
        let mut canvas = self.ground.clone();
        self.heat(&mut canvas, tick);
        self.danger(&mut canvas, tick);
        for Mark(shown, hidden, figure) in &self.recording.marks.figures {
            if (*shown..*hidden).contains(&tick) {
                self.figure(&mut canvas, figure);
            }
        }
        for (index, thing) in self.recording.things.iter().enumerate().rev() {
            self.thing(&mut canvas, index, thing, tick);
        }
        self.bars(&mut canvas, tick);
        canvas
    }

    fn place(&self, point: Vec3) -> Vec2 {
        (point.xz() - self.center) * self.scale + self.size / 2.0
    }

    fn is_here(&self, point: IVec3) -> bool {
        self.recording.plan.floor_under(meters(point)) == self.floor
    }

    fn heat(&self, canvas: &mut Canvas, tick: u32) {
        // Each square shows the best score that any agent gives it.
        let mut best = BTreeMap::new();
        for &Heat(shown, hidden, owner, center, size, tenths) in &self.recording.marks.heat {
            if (shown..hidden).contains(&tick) && self.is_here(center) {
                let known = best
                    .entry((
                        center.x,
                        center.z,
                        size,
                        self.recording.things[owner].kind == Kind::Player,
                    ))
                    .or_insert(tenths);
                *known = tenths.max(*known);
            }
        }
        for ((x, z, size, is_player), tenths) in best {
            let (center, half) = (meters(IVec3::new(x, 0, z)), size as f32 / 200.0);
            let ink = Ink(
                if is_player { PALETTE.player } else { PALETTE.route },
                0.05 + 0.045 * f32::from(tenths),
            );
            canvas.rectangle(self.place(center - half), self.place(center + half), ink);
        }
    }

    fn danger(&self, canvas: &mut Canvas, tick: u32) {
        // Each square shows the window that opens first.
        let mut soonest = BTreeMap::new();
        for &Patch(shown, hidden, center, size, from, until, damage) in &self.recording.marks.danger
        {
            if (shown..hidden).contains(&tick) && until >= tick as i32 && self.is_here(center) {
                let window = ((from - tick as i32).max(0), -damage, size);
                let known = soonest.entry((center.x, center.z)).or_insert(window);
                *known = window.min(*known);
            }
        }
        for ((x, z), (left, damage, size)) in soonest {
            let last = PALETTE.danger.len() - 1;
            let shade = left as f32 / RATE as f32 / PALETTE.danger_seconds * last as f32;
            let opacity = 0.22 + 0.4 * (-damage as f32 / FULL_DAMAGE).min(1.0);
            let center = meters(IVec3::new(x, 0, z));
            let half = size as f32 / 200.0;
            let ink = Ink(PALETTE.danger[(shade.round() as usize).min(last)], opacity);
            canvas.rectangle(self.place(center - half), self.place(center + half), ink);
        }
    }

    fn figure(&self, canvas: &mut Canvas, figure: &Figure) {
        if !figure.points.iter().any(|&point| self.is_here(point)) {
            return;
        }
        let (ink, width, dashed) = match figure.meaning {
            "route" | "wait" | "refuge" | "destination" | "position" => {
                (Ink(PALETTE.route, 0.95), 2.0, false)
            }
            "player" | "meeting" | "target" => {
                (Ink(PALETTE.player, 0.9), 1.5, figure.points.len() > 1)
            }
            "fire" | "enemy" => (Ink(PALETTE.gun, 0.95), 2.0, false),
            "aim" => (Ink(PALETTE.gun, 0.5), 1.0, true),
            "obstacle" => (Ink(PALETTE.vehicle, 0.9), 1.5, false),
            "blockage" => (Ink(PALETTE.hurt, 0.9), 1.5, true),
            "spread" | "sweep" => (Ink(PALETTE.forecast, 0.45), 1.0, true),
            _ => (Ink(PALETTE.forecast, 0.9), 1.5, figure.meaning != "bounce"),
        };
        let path = match figure.points[..] {
            [center] => circle(
                self.place(meters(center)),
                (figure.radius as f32 / 100.0 * self.scale).max(3.0),
            ),
            _ => line(figure.points.iter().map(|&point| self.place(meters(point)))),
        };
        if figure.meaning == "fire" {
            canvas.fill(path.clone(), Ink(PALETTE.gun, 0.35));
        }
        canvas.stroke(path, ink, width, dashed);
    }

    fn thing(&self, canvas: &mut Canvas, index: usize, thing: &Track, tick: u32) {
        let Some(age) = tick.checked_sub(thing.first) else { return };
        let past = &thing.poses[..thing.poses.len().min(age as usize + 1)];
        let Some(pose) = past.last() else { return };
        let gone = age + 1 - past.len() as u32;
        let here = self.is_here(pose.xyz());
        let happened = |kind| {
            self.recording
                .events
                .iter()
                .any(|it| it.thing == Some(index) && it.kind == kind && it.tick <= tick)
        };
        let color = match thing.kind {
            Kind::Agent if happened(EventKind::Hurt) => PALETTE.hurt,
            Kind::Agent => PALETTE.agent,
            Kind::Player => PALETTE.player,
            Kind::Vehicle => PALETTE.vehicle,
            Kind::Grenade => PALETTE.grenade,
            Kind::Shot => PALETTE.shot,
            Kind::Gun => PALETTE.gun,
        };
        if gone >= if matches!(thing.kind, Kind::Shot | Kind::Gun) { 1 } else { FLASH } {
            return;
        }
        // What is on another floor shows faintly.
        let opacity = if here { 1.0 } else { 0.25 };
        let center = meters(pose.xyz());
        let heading = (pose.w as f32).to_radians();
        let at = self.place(center);
        let radius = (thing.half_size.x * self.scale).max(MIN_BODY);
        let trail = past
            .iter()
            .rev()
            .take(3 * RATE as usize)
            .map(|pose: &IVec4| self.place(meters(pose.xyz())));
        canvas.stroke(line(trail), Ink(color, 0.45 * opacity), 1.5, false);
        let ahead = Vec2::from(heading.sin_cos());
        let ink = Ink(color, opacity);
        let dark = Ink(PALETTE.panel, opacity);
        let reach = match thing.kind {
            Kind::Grenade if happened(EventKind::Blast) => {
                let fade = opacity * (1.0 - gone as f32 / FLASH as f32);
                canvas.fill(circle(at, radius), Ink(color, 0.35 * fade));
                canvas.stroke(circle(at, radius), Ink(color, fade), 2.0, false);
                return;
            }
            Kind::Grenade | Kind::Shot => {
                canvas.fill(circle(at, MIN_BODY + 1.0), dark);
                canvas.fill(circle(at, MIN_BODY - 0.5), ink);
                MIN_BODY
            }
            Kind::Vehicle => {
                let corners =
                    outline(center, thing.half_size, heading).map(|corner| self.place(corner));
                canvas.fill(line(corners), ink);
                let nose = at + ahead * thing.half_size.y * self.scale * 0.7;
                let wing = |side: f32| nose + (ahead.perp() * side - ahead) * radius * 0.6;
                canvas.stroke(line([wing(-1.0), nose, wing(1.0)]), dark, 2.0, false);
                corners.iter().fold(0.0, |reach, corner| (at.y - corner.y).max(reach))
            }
            Kind::Agent | Kind::Player | Kind::Gun => {
                canvas.fill(circle(at, radius + 1.5), dark);
                canvas.fill(circle(at, radius), ink);
                canvas.stroke(line([at, at + ahead * (radius + 3.0)]), ink, 2.5, false);
                radius
            }
        };
        if here && thing.kind != Kind::Shot && self.recording.things.len() <= MAX_NAMED {
            let start = at - Vec2::new(canvas.text_width(&thing.name) / 2.0, reach + TEXT * 0.75);
            canvas.text(&thing.name, start + 1.0, dark);
            canvas.text(&thing.name, start, ink);
        }
    }

    fn bars(&self, canvas: &mut Canvas, tick: u32) {
        let Recording { title, policy, plan, last_tick, .. } = self.recording;
        let text = Ink(PALETTE.text, 1.0);
        let size = self.size;
        canvas.rectangle(Vec2::ZERO, size.with_y(BAR), Ink(PALETTE.panel, 1.0));
        canvas.rectangle(Vec2::new(0.0, size.y - BAR), size, Ink(PALETTE.panel, 1.0));
        let gone = size.x * tick as f32 / (*last_tick).max(1) as f32;
        canvas.rectangle(Vec2::new(0.0, BAR - 2.0), Vec2::new(gone, BAR), Ink(PALETTE.agent, 1.0));
        let mut heading = format!("{:5.2} s  {title}  policy {policy}", tick as f32 / RATE as f32);
        if plan.floors.len() > 1 {
            heading += &format!("  floor {} of {}", self.floor + 1, plan.floors.len());
        }
        canvas.text(&heading, Vec2::new(10.0, BAR / 2.0), text);
        let gap = Vec2::X * 6.0;
        let mut pen = canvas.text("danger now", Vec2::new(10.0, size.y - BAR / 2.0), text) + gap;
        for color in PALETTE.danger {
            canvas.rectangle(pen - Vec2::Y * 5.0, pen + Vec2::new(9.0, 5.0), Ink(color, 1.0));
            pen.x += 9.0;
        }
        pen = canvas.text(&format!("in {} s", PALETTE.danger_seconds), pen + gap, text);
        for (name, color, is_line) in [
            ("agent", PALETTE.agent, false),
            ("hurt", PALETTE.hurt, false),
            ("player", PALETTE.player, false),
            ("route", PALETTE.route, true),
            ("forecast", PALETTE.forecast, true),
            ("truth", PALETTE.grenade, true),
        ] {
            pen.x += 22.0;
            if is_line {
                canvas.stroke(
                    line([pen - gap, pen + gap * 1.5]),
                    Ink(color, 1.0),
                    2.0,
                    name == "forecast",
                );
            } else {
                canvas.fill(circle(pen + gap * 0.7, MIN_BODY), Ink(color, 1.0));
            }
            pen = canvas.text(name, pen + gap * 2.5, text);
        }
    }
}
