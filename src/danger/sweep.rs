//! Boxes swept along a path: the danger of a vehicle.

use glam::{Vec2, Vec3, Vec3Swizzles};
use serde::{Deserialize, Serialize};

use super::harm::{Approach, Leg};
use super::hazard::{MAX_DAMAGE, MAX_REACH, MAX_TIME};
use super::raster::{Block, Cover, Mark, Raster, center_of, half_diagonal};
use super::subject::{Coverage, Subject};
use crate::flat::{self, Bounds};
use crate::nav::Grid;
use crate::predict::{VehicleBox, VehiclePose};
use crate::{Error, Result, check};

/// The most that a box turns between frames, in radians, so that motion between them is straight
/// to within a centimeter or two.
const MAX_TURN: f32 = 0.1;
const MAX_FRAMES: usize = 1 << 16;
const MAX_BOXES: usize = 64;
/// The longest path that is stamped, in meters.
const MAX_LENGTH: f32 = 10_000.0;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
struct Frame {
    time: f32,
    position: Vec3,
    forward: Vec2,
    /// Across and along the heading.
    spread: Vec2,
}

impl Frame {
    fn lerp(&self, other: &Self, share: f32) -> Self {
        Self {
            time: self.time + (other.time - self.time) * share,
            position: self.position.lerp(other.position, share),
            forward: self.forward.lerp(other.forward, share),
            spread: self.spread.lerp(other.spread, share),
        }
    }

    /// A point as seen from the center of one of the boxes.
    fn local(&self, point: Vec2, part: &VehicleBox) -> Vec2 {
        flat::seen_along(point - self.position.xz(), self.forward) - part.center.xz()
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Sweep {
    frames: Vec<Frame>,
    boxes: Vec<VehicleBox>,
    damage: f32,
}

/// One box's motion between two frames, widened for stamping.
#[derive(Clone, Copy, Debug)]
pub(super) struct Stretch {
    ends: [Frame; 2],
    half_size: Vec2,
    bounds: Bounds,
    /// The floors from which a body reaches the box.
    floors: (f32, f32),
}

/// Scratch memory for stamping sweeps.
#[derive(Clone, Debug, Default)]
pub(super) struct Stretches {
    all: Vec<Stretch>,
    near: Vec<Stretch>,
    tiles: Vec<(i32, i32)>,
}

impl Sweep {
    pub(super) fn set(&mut self, poses: &[VehiclePose], boxes: &[VehicleBox], damage: f32) {
        self.damage = damage;
        self.boxes.clear();
        self.boxes.extend_from_slice(boxes);
        self.frames.clear();
        let frame = |pose: &VehiclePose| Frame {
            time: pose.time,
            position: pose.position,
            forward: flat::direction(pose.heading),
            spread: Vec2::new(pose.spread_across, pose.spread_along),
        };
        self.frames.extend(poses.first().map(frame));
        for pair in poses.windows(2).take(MAX_FRAMES) {
            let turn = flat::turn(pair[0].heading, pair[1].heading);
            let steps = (turn.abs() / MAX_TURN).ceil().max(1.0) as u32;
            let (from, to) = (frame(&pair[0]), frame(&pair[1]));
            self.frames.extend((1..steps).map(|step| step as f32 / steps as f32).map(|share| {
                Frame {
                    forward: flat::direction(pair[0].heading + turn * share),
                    ..from.lerp(&to, share)
                }
            }));
            self.frames.push(to);
        }
    }

    pub(super) fn check(&self) -> Result<()> {
        check::range("damage", self.damage, 0.0..=MAX_DAMAGE, "")?;
        check::count("poses", self.frames.len(), MAX_FRAMES)?;
        check::count("boxes", self.boxes.len(), MAX_BOXES)?;
        for part in &self.boxes {
            check::vector("boxes.center", part.center, MAX_REACH, "m")?;
            check::vector("boxes.half_size", part.half_size, MAX_REACH, "m")?;
            check::range("boxes.half_size", part.half_size.min_element(), 0.0..=MAX_REACH, "m")?;
        }
        for frame in &self.frames {
            check::range("poses.time", frame.time, 0.0..=MAX_TIME, "s")?;
            check::position("poses.position", frame.position)?;
            // In a frame that was read from a file it may have any length.
            if !(0.5..=1.01).contains(&frame.forward.length_squared()) {
                return Err(Error::invalid("poses.heading", "must be finite"));
            }
            for spread in frame.spread.to_array() {
                check::range("poses.spread", spread, 0.0..=check::MAX_COORDINATE, "m")?;
            }
        }
        if !self.frames.is_sorted_by(|a, b| a.time <= b.time) {
            return Err(Error::invalid("poses", "must be in rising order of time"));
        }
        check::range("the length of poses", self.length(), 0.0..=MAX_LENGTH, "m")
    }

    fn length(&self) -> f32 {
        self.frames.windows(2).map(|pair| pair[0].position.distance(pair[1].position)).sum()
    }

    /// From the pose to the farthest corner of any box.
    fn radius(&self) -> f32 {
        self.boxes
            .iter()
            .map(|part| (part.center.abs() + part.half_size).xz().length())
            .fold(0.0, f32::max)
    }

    /// About the ground that it covers, in square meters.
    pub(super) fn area(&self) -> f32 {
        (self.length() + 2.0 * self.radius()) * 2.0 * self.radius()
    }

    pub(super) fn reach(&self, fringe: f32) -> Bounds {
        let reach = self.radius() + fringe;
        self.frames
            .iter()
            .map(|frame| Bounds::around(frame.position.xz(), reach))
            .fold(Bounds::default(), Bounds::union)
    }

    pub(super) fn end(&self) -> f32 {
        self.frames.last().map_or(0.0, |frame| frame.time)
    }

    pub(super) fn shift(&mut self, by: Vec3) {
        self.frames.iter_mut().for_each(|frame| frame.position += by);
    }

    pub(super) fn center_at(&self, time: f32) -> Option<Vec3> {
        let ground = self.between(time, time).next().map(|ends| ends[0].position);
        let ground = ground.or(self.frames.last().map(|frame| frame.position))?;
        Some(ground + Vec3::Y * self.boxes.first()?.center.y)
    }

    /// The greatest speed on the path, in m/s.
    pub(crate) fn top_speed(&self) -> f32 {
        let moving = self.frames.windows(2).filter(|pair| pair[1].time > pair[0].time);
        let speed = |pair: &[Frame]| {
            pair[0].position.distance(pair[1].position) / (pair[1].time - pair[0].time)
        };
        moving.map(speed).fold(0.0, f32::max)
    }

    pub(super) fn gap(&self, point: Vec2) -> f32 {
        let gaps = self.frames.windows(2).flat_map(|pair| {
            self.boxes.iter().map(move |part| {
                let (from, to) = (pair[0].local(point, part), pair[1].local(point, part));
                let half_size = part.half_size.xz();
                flat::rectangle_distance(from.lerp(to, closest(from, to, half_size)), half_size)
            })
        });
        gaps.fold(f32::INFINITY, f32::min)
    }

    /// The pairs of frames that cover a span of time, cut to it.
    fn between(&self, start: f32, end: f32) -> impl Iterator<Item = [Frame; 2]> {
        let first = self.frames.partition_point(|frame| frame.time < start).saturating_sub(1);
        let pairs = self.frames[first..].windows(2).take_while(move |pair| pair[0].time <= end);
        pairs.map(move |pair| {
            let duration = (pair[1].time - pair[0].time).max(f32::MIN_POSITIVE);
            let at = |time: f32| {
                pair[0].lerp(&pair[1], ((time - pair[0].time) / duration).clamp(0.0, 1.0))
            };
            [at(start), at(end)]
        })
    }

    pub(super) fn approach(&self, leg: &Leg, subject: &Subject, height: f32) -> Option<Approach> {
        let mut worst: Option<Approach> = None;
        for [first, last] in self.between(leg.start, leg.end) {
            let (from, to) = (leg.at(first.time), leg.at(last.time));
            for part in &self.boxes {
                let half_size = part.half_size.xz();
                let (a, b) = (first.local(from.xz(), part), last.local(to.xz(), part));
                let share = closest(a, b, half_size);
                let (point, frame, position) =
                    (a.lerp(b, share), first.lerp(&last, share), from.lerp(to, share));
                let rise = frame.position.y + part.center.y - position.y - height / 2.0;
                if rise.abs() > part.half_size.y + height / 2.0 {
                    continue;
                }
                let gap = flat::rectangle_distance(point, half_size) - subject.radius;
                let outward = (point.abs() - half_size).max(Vec2::ZERO).normalize_or(Vec2::X);
                let room = subject.room((outward * frame.spread).length());
                let damage = if gap < 0.0 { self.damage } else { 0.0 };
                let approach =
                    Approach { position, time: frame.time, gap, room, damage, adds_up: false };
                if worst.is_none_or(|worst| approach.closeness() < worst.closeness()) {
                    worst = Some(approach);
                }
            }
        }
        worst
    }

    pub(super) fn stamp(
        &self,
        grid: &Grid,
        coverage: &Coverage,
        scratch: &mut Stretches,
        out: &mut Raster,
    ) {
        let Stretches { all, near, tiles } = scratch;
        for part in &self.boxes {
            all.clear();
            all.extend(self.frames.windows(2).map(|pair| Stretch::new(pair, part, grid, coverage)));
            tiles.clear();
            for stretch in all.iter() {
                stretch.tiles(grid, part, tiles);
            }
            tiles.sort_unstable();
            tiles.dedup();
            for &(z, x) in tiles.iter() {
                let tile = Block::tile((x, z).into());
                let bounds = Bounds { min: grid.corner(tile.low), max: grid.corner(tile.high + 1) };
                near.clear();
                near.extend(all.iter().filter(|stretch| stretch.bounds.overlaps(bounds)));
                tile.columns().for_each(|column| stamp_column(grid, column, part, near, out));
            }
        }
    }
}

fn stamp_column(
    grid: &Grid,
    column: glam::IVec2,
    part: &VehicleBox,
    near: &[Stretch],
    out: &mut Raster,
) {
    let center = center_of(grid, column);
    for floor in grid.cells_in(column).map(|cell| grid.height(cell)) {
        let level =
            near.iter().filter(|stretch| (stretch.floors.0..=stretch.floors.1).contains(&floor));
        let mut open: Option<Mark> = None;
        for (from, until) in level.filter_map(|stretch| stretch.span(center, part, 0.0)) {
            match &mut open {
                Some(mark) if from <= mark.until => mark.until = until,
                _ => {
                    let ended = open.replace(Mark { floor, from, until, cover: Cover::Open });
                    ended.into_iter().for_each(|mark| out.push(column, mark));
                }
            }
        }
        open.into_iter().for_each(|mark| out.push(column, mark));
    }
}

impl Stretch {
    fn new(pair: &[Frame], part: &VehicleBox, grid: &Grid, coverage: &Coverage) -> Self {
        let (first, last) = (pair[0], pair[1]);
        let subject = coverage.largest;
        let room = subject.room(first.spread.max(last.spread).max_element());
        let widened = part.half_size.xz() + subject.radius + room + half_diagonal(grid);
        // Seen from a turning box a point moves on a curve, which strays this far from its chord.
        let turn = first.forward.distance(last.forward);
        let reach = widened.length() + part.center.xz().length();
        let travel = first.position.distance(last.position);
        let bend = (reach + travel) * turn * turn / 8.0 + travel * turn / 4.0;
        let around = |frame: Frame| Bounds::around(frame.position.xz(), reach + 2.0 * bend);
        let (low, high) =
            (first.position.y.min(last.position.y), first.position.y.max(last.position.y));
        Self {
            ends: [first, last],
            half_size: widened + bend,
            bounds: around(first).union(around(last)),
            floors: (
                low + part.center.y - part.half_size.y - coverage.height,
                high + part.center.y + part.half_size.y,
            ),
        }
    }

    /// When the widened box, grown by `extra` more, is over a point.
    fn span(&self, point: Vec2, part: &VehicleBox, extra: f32) -> Option<(f32, f32)> {
        let [first, last] = &self.ends;
        let from = first.local(point, part);
        let (enter, leave) =
            flat::rectangle_span(from, last.local(point, part) - from, self.half_size + extra);
        let duration = last.time - first.time;
        // Counting the end back from the last frame makes it equal the next stretch's start.
        (enter.max(0.0) <= leave.min(1.0)).then(|| {
            (first.time + enter.max(0.0) * duration, last.time - (1.0 - leave.min(1.0)) * duration)
        })
    }

    /// Adds the tiles, as (z, x), that the stretch may touch.
    fn tiles(&self, grid: &Grid, part: &VehicleBox, out: &mut Vec<(i32, i32)>) {
        let reach = half_diagonal(grid) * super::raster::TILE as f32;
        for tile in Block::over(grid, self.bounds).tile_numbers() {
            let block = Block::tile(tile);
            let center = grid.corner(block.low).midpoint(grid.corner(block.high + 1));
            if self.span(center, part, reach).is_some() {
                out.push((tile.y, tile.x));
            }
        }
    }
}

/// The share of the way from `a` to `b` at which it is nearest to a rectangle around the origin.
fn closest(a: Vec2, b: Vec2, half_size: Vec2) -> f32 {
    let way = b - a;
    let (enter, leave) = flat::rectangle_span(a, way, half_size);
    if enter <= leave {
        return enter.midpoint(leave).clamp(0.0, 1.0);
    }
    // A line that misses is nearest to the corner that leans its way.
    let toward_line = way.perp() * way.perp().dot(a);
    flat::closest_share(a, b, half_size.copysign(toward_line))
}
