//! The grid from above, in panels.

use anyhow::{Context, Result};
use sidestep::glam::{Vec2, Vec3, Vec3Swizzles};
use sidestep::nav::{BakeReport, Fate, Grid, Omission, RoutePoint};

use crate::canvas::{self, Canvas, Ink, TEXT};
use crate::unmapped::unmapped;

/// About how many pixels the picture's longer side has.
const SIZE: f32 = 1800.0;
/// Most pixels along a cell, so that a small level gives a small picture.
const LARGEST_CELL: f32 = 12.0;
/// Pixels around each panel, for a line of text, and the least width of a panel and of the picture.
const GAP: f32 = 12.0;
const LINE: f32 = TEXT + 8.0;
const NARROWEST: (f32, f32) = (80.0, 300.0);
/// Cells without room for a body of this radius are darker, in meters.
const BODY: f32 = 0.3;
const PAGE: Ink = Ink(0x0D_0F14, 1.0);
const PANEL: Ink = Ink(0x1A_1C24, 1.0);
/// The rest of the level, behind what a panel shows.
const OUTLINE: Ink = Ink(0x2E_303B, 1.0);
const WORDS: Ink = Ink(0xE0_E0E0, 1.0);
const ROUTE: u32 = 0xFF_3B6B;
/// From the lowest floor to the highest.
const HEIGHTS: [Vec3; 3] =
    [Vec3::new(0.30, 0.55, 0.90), Vec3::new(0.35, 0.82, 0.60), Vec3::new(0.98, 0.80, 0.30)];
/// The largest islands, and all the others.
const ISLANDS: [u32; 8] =
    [0x4C_8CE6, 0x59_D199, 0xFA_CC4C, 0xE6_6B9E, 0x9B_7BEA, 0x4C_D3E0, 0xF0_8C42, 0xB5_D94A];
const OTHER_ISLANDS: u32 = 0x8A_8F9E;

/// The most floors in one column.
pub fn layers(grid: &Grid) -> usize {
    grid.cells().map(|cell| cell.floor + 1).max().unwrap_or(0)
}

/// Returns a PNG file: each floor, the islands, and what was left out.
pub fn of_bake(grid: &Grid, report: &BakeReport, mut fates: Vec<(Vec3, Fate)>) -> Result<Vec<u8>> {
    fates.retain(|it| it.1 != Fate::LeftOut(Omission::OutOfBounds));
    let mut page = Page::new(
        grid,
        fates.iter().map(|it| it.0),
        &["islands", "left out"],
        report.left_out.len(),
    )?;
    let islands = layers(grid);
    // The highest is seen, but what is buried or a ceiling hides nothing that may be missed.
    let is_usual =
        |fate| matches!(fate, Fate::LeftOut(Omission::InsideSolid | Omission::FacingDown));
    fates.sort_by(|a, b| is_usual(b.1).cmp(&is_usual(a.1)).then(a.0.y.total_cmp(&b.0.y)));
    for (place, fate) in fates {
        match fate {
            Fate::Floor(island) => {
                page.dot(islands, place, Ink(*ISLANDS.get(island).unwrap_or(&OTHER_ISLANDS), 1.0))
            }
            Fate::LeftOut(why) => page.dot(islands + 1, place, ink_of(why)),
            _ => unmapped(fate),
        }
    }
    for (number, island) in (1..=ISLANDS.len()).zip(&report.islands) {
        let at = page.pixel(islands, island.place) - Vec2::X * TEXT / 4.0;
        page.canvas.rectangle(
            at - Vec2::new(2.0, TEXT / 2.0),
            at + Vec2::new(10.0, TEXT / 2.0),
            Ink(0, 0.7),
        );
        page.canvas.text(&number.to_string(), at, WORDS);
    }
    let mut pen = Vec2::new(GAP, page.legend);
    for (&why, area) in &report.left_out {
        page.canvas.rectangle(
            pen - Vec2::Y * TEXT / 2.0,
            pen + Vec2::new(TEXT, TEXT / 2.0),
            ink_of(why),
        );
        page.canvas.text(&format!("{why}: {area:.1} m²"), pen + Vec2::X * LINE, WORDS);
        pen.y += LINE;
    }
    Ok(page.canvas.pixels.encode_png()?)
}

/// Returns a PNG file: each floor, with the route bright where it is on that floor.
pub fn of_route(grid: &Grid, ends: [Vec3; 2], route: &[RoutePoint]) -> Result<Vec<u8>> {
    let mut page = Page::new(grid, std::iter::empty(), &[], 0)?;
    let walked = footprints(grid, route);
    for panel in 0..layers(grid) {
        let all = route.iter().map(|point| page.pixel(panel, point.position));
        let all = canvas::line(all);
        page.canvas.stroke(all, Ink(ROUTE, 0.6), 1.5, true);
        for run in walked.chunk_by(|a, b| a.1 == b.1).filter(|run| run[0].1 == Some(panel)) {
            let line = canvas::line(run.iter().map(|it| page.pixel(panel, it.0)));
            page.canvas.stroke(line, Ink(ROUTE, 1.0), 3.5, false);
        }
        for (end, name) in ends.into_iter().zip(["from", "to"]) {
            let at = page.pixel(panel, end);
            page.canvas.fill(canvas::circle(at, 5.0), WORDS);
            page.canvas.text(name, at + Vec2::X * 8.0, WORDS);
        }
    }
    Ok(page.canvas.pixels.encode_png()?)
}

/// Places along a route, each with the number of the floor that it is on.
fn footprints(grid: &Grid, route: &[RoutePoint]) -> Vec<(Vec3, Option<usize>)> {
    let mut places = Vec::new();
    for leg in route.windows(2) {
        let [mut place, end] = [leg[0].position, leg[1].position];
        let steps = (2.0 * place.distance(end) / grid.cell_size()).ceil();
        let step = (end - place).with_y(0.0) / steps.max(1.0);
        for _ in 0..=steps as u32 {
            let cell = grid.cell_under(place);
            place.y = cell.map_or(place.y, |it| it.center.y);
            places.push((place, cell.map(|it| it.floor)));
            place += step;
        }
    }
    places
}

fn ink_of(why: Omission) -> Ink {
    let color = match why {
        Omission::TooSteep => 0xF0_8C42,
        Omission::NoHeadroom => 0xE8_4A5F,
        Omission::TooNarrow => 0xFA_E04C,
        Omission::FacingDown => 0x7B_62C4,
        Omission::InsideSolid => 0x5C_6478,
        Omission::OutOfBounds => PANEL.0,
        _ => unmapped(why),
    };
    Ink(color, 1.0)
}

/// Panel `n`, in reading order, shows the cells that have `n` under them. Others may follow.
struct Page {
    canvas: Canvas,
    /// The middle of the first cell, pixels for each meter, and for each cell.
    low: Vec2,
    scale: f32,
    dot: f32,
    panel: Vec2,
    across: usize,
    /// The middle of the first line under the panels.
    legend: f32,
}

impl Page {
    /// `places` must be seen too. `more` names the panels after the floors, and `lines` follow those.
    fn new(
        grid: &Grid,
        places: impl Iterator<Item = Vec3>,
        more: &[&str],
        lines: usize,
    ) -> Result<Self> {
        let grow = |(low, high): (Vec3, Vec3), place: Vec3| (low.min(place), high.max(place));
        let floor =
            grid.cells().map(|cell| cell.center).fold((Vec3::INFINITY, Vec3::NEG_INFINITY), grow);
        let (low, high) = places.fold(floor, grow);
        let floors =
            Some(layers(grid)).filter(|&it| it > 0).context("there is no floor to draw")?;
        let count = floors + more.len();
        let cells = ((high - low).xz() / grid.cell_size()).round() + 1.0;
        let layout = |across: usize| Vec2::new(across as f32, count.div_ceil(across) as f32);
        let longest = |across: &usize| (layout(*across) * cells).max_element();
        let across = (1..=count).min_by(|a, b| longest(a).total_cmp(&longest(b))).unwrap_or(1);
        let dot = (SIZE / longest(&across)).min(LARGEST_CELL);
        // Whole pixels keep cells the same size.
        let dot = if dot > 2.0 { dot.floor() } else { dot };
        let panel = (cells * dot).ceil().max(Vec2::X * NARROWEST.0);
        let panels = layout(across) * (panel + Vec2::new(GAP, GAP + LINE)) + GAP;
        let size = Vec2::new(panels.x.max(NARROWEST.1), panels.y + lines as f32 * LINE);
        let canvas = Canvas::new(size)?;
        let mut page = Self {
            canvas,
            low: low.xz(),
            scale: dot / grid.cell_size(),
            dot,
            panel,
            across,
            legend: panels.y + TEXT / 2.0,
        };
        page.canvas.rectangle(Vec2::ZERO, size, PAGE);
        let titles = (1..=floors)
            .map(|floor| format!("floor {floor}"))
            .chain(more.iter().map(|&it| it.to_owned()));
        for (index, title) in titles.enumerate() {
            let corner = page.corner(index);
            page.canvas.rectangle(corner, corner + panel, PANEL);
            page.canvas.text(&title, corner - Vec2::Y * LINE / 2.0, WORDS);
        }
        for cell in grid.cells().filter(|cell| cell.floor == 0) {
            (1..count).for_each(|index| page.dot(index, cell.center, OUTLINE));
        }
        for cell in grid.cells() {
            let share = 2.0 * (cell.center.y - floor.0.y) / (floor.1.y - floor.0.y).max(1.0);
            let color = HEIGHTS[0]
                .lerp(HEIGHTS[1], share.min(1.0))
                .lerp(HEIGHTS[2], (share - 1.0).max(0.0));
            let fits = grid.clearance_at(cell.center).is_some_and(|room| room >= BODY);
            let [red, green, blue] =
                (color * if fits { 255.0 } else { 140.0 }).to_array().map(|it| it as u8);
            page.dot(cell.floor, cell.center, Ink(u32::from_be_bytes([0, red, green, blue]), 1.0));
        }
        Ok(page)
    }

    fn corner(&self, panel: usize) -> Vec2 {
        let place = Vec2::new((panel % self.across) as f32, (panel / self.across) as f32);
        place * (self.panel + Vec2::new(GAP, GAP + LINE)) + Vec2::new(GAP, GAP + LINE)
    }

    fn pixel(&self, panel: usize, place: Vec3) -> Vec2 {
        self.corner(panel) + (place.xz() - self.low) * self.scale + self.dot / 2.0
    }

    fn dot(&mut self, panel: usize, place: Vec3, ink: Ink) {
        // The nudge keeps rounding from leaving seams.
        let low = self.pixel(panel, place) - self.dot / 2.0 + 0.01;
        self.canvas.rectangle(low, low + self.dot.max(1.0), ink);
    }
}
