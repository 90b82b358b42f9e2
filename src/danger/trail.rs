//! Stamps a sweep: each cell gets the time at which a widened box enters it and leaves it.

use glam::{IVec2, Vec2, Vec3, Vec3Swizzles};
use serde::{Deserialize, Serialize};

use super::raster::{Interval, Raster, Stamping, TILE, center_of, half_diagonal, tiles_over};
use super::simd::{Pass, Spans};
use super::tilt;
use crate::nav::{Grid, TileLayer};
use crate::predict::VehicleBox;
use crate::util::math2d::{self, Bounds};
use crate::util::work;

/// Frames are left out where that widens the box by no more than this share of the room that it
/// is widened by anyway.
const SLACK: f32 = 0.2;
/// The most frames that one stretch stands for.
const LONGEST: usize = 4;
/// A box that has turned by less than 20°, whose cosine this is, gives each cell one window.
const STRAIGHT: f32 = 0.94;

/// A sweep's pose at one time. Part of the stored format of a [`Hazard`](super::Hazard).
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename = "Frame")]
pub(super) struct Keyframe {
    pub time: f32,
    pub position: Vec3,
    pub forward: Vec2,
    /// Across and along the heading.
    pub spread: Vec2,
    /// See [`VehiclePose::slope`](crate::predict::VehiclePose::slope).
    #[serde(skip)]
    pub slope: Vec2,
}

impl Keyframe {
    #[inline]
    pub fn lerp(&self, other: &Self, share: f32) -> Self {
        Self {
            time: self.time + (other.time - self.time) * share,
            position: self.position.lerp(other.position, share),
            forward: self.forward.lerp(other.forward, share),
            spread: self.spread.lerp(other.spread, share),
            slope: self.slope.lerp(other.slope, share),
        }
    }

    /// A point as seen from the center of one of the boxes.
    #[inline]
    pub fn local(&self, point: Vec2, part: &VehicleBox) -> Vec2 {
        math2d::seen_along(point - self.position.xz(), self.forward) - part.center.xz()
    }
}

/// One box's steady motion between two frames, widened for stamping.
#[derive(Clone, Copy, Debug)]
struct Stretch {
    ends: [Keyframe; 2],
    half_size: Vec2,
    /// The floors from which a body reaches the box.
    floors: (f32, f32),
}

/// Scratch memory for stamping sweeps.
#[derive(Clone, Debug, Default)]
pub(super) struct Stretches {
    all: Vec<Stretch>,
    /// Which stretch may touch which tile: the tile's z and x, and the stretch's index.
    touches: Vec<(i32, i32, u32)>,
}

impl Stretches {
    pub fn reserve(&mut self, stretches: usize) {
        self.all.reserve(stretches);
        self.touches.reserve(16 * stretches);
    }

    pub fn stamp(
        &mut self,
        path: &[Keyframe],
        boxes: &[VehicleBox],
        job: &Stamping,
        out: &mut Raster,
    ) {
        let grid = job.terrain.grid();
        for part in boxes {
            self.all.clear();
            self.touches.clear();
            let mut frames = path;
            while frames.len() > 1 {
                let fitting = |count: usize| {
                    let (stretch, lean) = Stretch::new(&frames[..=count], part, job);
                    (count == 1 || lean).then_some((count, stretch))
                };
                let Some((count, stretch)) = (1..frames.len().min(LONGEST)).rev().find_map(fitting)
                else {
                    break;
                };
                let index = self.all.len() as u32;
                self.touches.extend(stretch.tiles(grid, part).map(|tile| (tile.y, tile.x, index)));
                self.all.push(stretch);
                frames = &frames[count..];
            }
            self.touches.sort_unstable();
            job.meter.add(work::PASS * self.touches.len() as u64);
            let mut rest = &self.touches[..];
            while let [(z, x, first), ..] = *rest {
                // A box that goes away or turns back gives a second window, with a gap to cross in.
                let stays = |&(&touch, next): &(&(i32, i32, u32), u32)| {
                    touch == (z, x, next)
                        && self.all[next as usize].goes_on_from(&self.all[first as usize])
                };
                let count = rest[1..].iter().zip(first + 1..).take_while(stays).count() + 1;
                stamp_tile(job, IVec2::new(x, z), part, &self.all[first as usize..][..count], out);
                rest = &rest[count..];
            }
        }
    }
}

fn stamp_tile(job: &Stamping, tile: IVec2, part: &VehicleBox, run: &[Stretch], out: &mut Raster) {
    let grid = job.terrain.grid();
    let center = center_of(grid, tile * TILE);
    grid.visit_layers(tile, |layer| {
        job.meter.add(work::TILE);
        if layer.columns == 0 {
            return;
        }
        // A turning box may leave a cell with one corner and come back with another.
        let mut first = (Spans::NEVER, 0);
        let mut again = None;
        let mut last = 0;
        let mut left = 0;
        for stretch in run {
            let pass = stretch.pass(center, grid.cell_size(), part);
            let level = stretch.level_with(layer);
            let turned = stretch.ends[1].forward.dot(run[0].ends[0].forward) < STRAIGHT;
            left |= if turned { first.1 & !last } else { 0 };
            last = pass.cover(level & !left, &mut first.0);
            first.1 |= last;
            if level & left != 0 {
                let (spans, covered) = again.get_or_insert((Spans::NEVER, 0));
                *covered |= pass.cover(level & left, spans);
            }
        }
        for (spans, covered) in std::iter::once(&first).chain(&again) {
            out.push(tile, *covered, |bit| Interval {
                floor: layer.floors[bit],
                from: spans.from[bit],
                until: spans.until[bit],
            });
        }
    });
}

impl Stretch {
    /// Also returns whether it is hardly wider for having left out the frames between the ends.
    fn new(frames: &[Keyframe], part: &VehicleBox, job: &Stamping) -> (Self, bool) {
        let first = frames[0];
        let last = frames[frames.len() - 1];
        let subject = job.coverage.largest;
        let mut spread = Vec2::ZERO;
        let mut heights = (f32::MAX, f32::MIN);
        let mut off_course = 0.0f32;
        let mut off_heading = 0.0f32;
        let mut steepest = Vec2::ZERO;
        let mut overhang = Vec2::ZERO;
        for frame in frames {
            if frame.slope != Vec2::ZERO {
                steepest = steepest.max(frame.slope.abs());
                overhang = overhang.max(tilt::overhang(part, frame.slope, subject.height));
            }
            spread = spread.max(frame.spread);
            heights = (heights.0.min(frame.position.y), heights.1.max(frame.position.y));
        }
        for frame in &frames[1..frames.len() - 1] {
            let share = (frame.time - first.time) / (last.time - first.time).max(f32::MIN_POSITIVE);
            let steady = first.lerp(&last, share);
            off_course = off_course.max(steady.position.xz().distance(frame.position.xz()));
            off_heading = off_heading.max(steady.forward.distance(frame.forward));
        }
        let room = subject.room(spread.max_element());
        let widened = part.half_size.xz()
            + overhang
            + subject.radius
            + room
            + half_diagonal(job.terrain.grid());
        // Seen from a turning box a point moves on a curve, which strays this far from its chord.
        let turn = first.forward.distance(last.forward);
        let reach = widened.length() + part.center.xz().length();
        let travel = first.position.distance(last.position);
        let bend = (reach + travel) * turn * turn / 8.0 + travel * turn / 4.0;
        let error = bend + off_course + off_heading * reach;
        // A tilted box is taller, and its ends lie above and below its middle.
        let taller = steepest.length_squared() / 2.0 * (part.center.y.abs() + part.half_size.y);
        let tilted = taller + steepest.dot(widened + part.center.xz().abs());
        let floors = (
            heights.0 + part.center.y - part.half_size.y - tilted - job.coverage.largest.height,
            heights.1 + part.center.y + part.half_size.y + tilted,
        );
        let grown = room - subject.room(frames[1].spread.max_element());
        let waste = error + grown / 2.0 + (heights.1 - heights.0);
        (Self { ends: [first, last], half_size: widened + error, floors }, waste <= SLACK * room)
    }

    fn way(&self) -> Vec2 {
        (self.ends[1].position - self.ends[0].position).xz()
    }

    fn goes_on_from(&self, earlier: &Self) -> bool {
        self.way().dot(earlier.way()) >= 0.0
            && self.ends[1].forward.dot(earlier.ends[0].forward) >= 0.0
    }

    /// The columns of a layer from whose floor a body reaches the box.
    fn level_with(&self, layer: &TileLayer) -> u64 {
        let floors = self.floors.0..=self.floors.1;
        if floors.contains(&layer.heights.0) && floors.contains(&layer.heights.1) {
            return layer.columns;
        }
        TileLayer::select(layer.columns, |bit| floors.contains(&layer.floors[bit]))
    }

    /// As the tile whose first column is around `center` sees it.
    fn pass(&self, center: Vec2, cell_size: f32, part: &VehicleBox) -> Pass {
        let [first, last] = &self.ends;
        let slopes = |frame: &Keyframe| {
            let per = |axis: Vec2| math2d::seen_along(axis * cell_size, frame.forward);
            [frame.local(center, part), per(Vec2::X), per(Vec2::Y)]
        };
        let from = slopes(first);
        let to = slopes(last);
        let axis = |axis: usize| {
            let way = [0, 1, 2].map(|term| to[term][axis] - from[term][axis]);
            (from.map(|term| term[axis]), way, self.half_size[axis])
        };
        Pass { axes: [axis(0), axis(1)], start: first.time, duration: last.time - first.time }
    }

    /// The tiles that it may touch.
    fn tiles(&self, grid: &Grid, part: &VehicleBox) -> impl Iterator<Item = IVec2> {
        let [first, last] = self.ends;
        let turn = first.forward.distance(last.forward);
        let around = |frame: Keyframe| {
            let ahead = frame.forward.abs();
            let half = self.half_size + part.center.xz().abs();
            let reach =
                ahead * half.y + Vec2::new(ahead.y, ahead.x) * half.x + half.length() * turn * turn;
            Bounds { min: frame.position.xz() - reach, max: frame.position.xz() + reach }
        };
        // From a tile's middle to its outermost cells' centers.
        let inner = grid.cell_size() * (TILE - 1) as f32 / 2.0;
        let aslant = first.forward.abs().element_sum().max(last.forward.abs().element_sum());
        let half_size = self.half_size + inner * aslant;
        tiles_over(grid, around(first).union(around(last))).filter(move |&tile| {
            let middle = center_of(grid, tile * TILE) + inner;
            let from = first.local(middle, part);
            let (enter, leave) =
                math2d::rectangle_span(from, last.local(middle, part) - from, half_size);
            enter.max(0.0) <= leave.min(1.0)
        })
    }
}
