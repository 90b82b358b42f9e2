//! Pulls a chain of points taut, leaving only the corners that a body has to round.

use std::f32::consts::SQRT_2;

use crate::util::math2d;
use glam::{IVec2, Vec3, Vec3Swizzles};

use super::ground::Ground;
use crate::nav::walk::{CORNER_ROOM, FIT_TOLERANCE, INSIDE};
use crate::nav::{CellId, Grid, LinkId};

/// A shortcut may cost this much more than what it replaces, which forgives rounding.
pub(super) const ROUNDING: f32 = 1.001;
/// Most corners of a stretch beside which a line is tried before it is followed.
const MAX_SUSPECTS: usize = 8;
/// A corner slides only if each step saves this share of the whole route.
const WORTHWHILE: f32 = 0.002;
/// Most cells that a corner slides, which is about the way to the next gate.
const MAX_SLIDES: usize = 12;

/// A point of a route in the making.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Corner {
    pub at: Vec3,
    pub cell: CellId,
    /// Its clearance in meters. Zero keeps every shortcut from starting or ending here.
    pub room: f32,
    /// From the route's start, in meters of plain floor.
    pub cost: f32,
    pub link: Option<LinkId>,
    /// The region that the leg to it crosses, where that is known.
    pub region: u32,
    /// Whether the route is known to need it where it is.
    pub is_taut: bool,
}

/// What a [`Corner`] needs of a cell, which would seldom be in a cache.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Anchor {
    pub cell: CellId,
    pub column: IVec2,
    /// As the cell stores it.
    height: f32,
    room: f32,
}

impl Anchor {
    pub fn new(grid: &Grid, cell: CellId) -> Self {
        let height = grid.cell(cell).height;
        Self { cell, column: grid.column(cell), height, room: grid.clearance(cell) }
    }

    #[inline]
    pub fn corner(&self, grid: &Grid) -> Corner {
        let at = math2d::lift(grid.corner(self.column), grid.above_origin(self.height));
        Corner::new(at, self.cell, self.room)
    }
}

impl Corner {
    #[inline]
    fn new(at: Vec3, cell: CellId, room: f32) -> Self {
        Self { at, cell, room, cost: 0.0, link: None, region: u32::MAX, is_taut: false }
    }

    #[inline]
    pub fn on(grid: &Grid, cell: CellId) -> Self {
        Anchor::new(grid, cell).corner(grid)
    }

    /// A point that may lie off the grid, beside its foothold.
    pub fn near(grid: &Grid, at: Vec3, foothold: CellId) -> Self {
        let under = grid.cell_at(at);
        let room = under.map_or(0.0, |cell| grid.clearance_in(cell, at.xz()));
        Self::new(at, under.unwrap_or(foothold), room)
    }

    /// One end of a route, and its foothold.
    pub fn end(grid: &Grid, at: Vec3, radius: f32) -> Option<(Self, CellId)> {
        if let Some(under) = grid.cell_at(at)
            && let Some(foothold) = grid.open_corner(under, at, radius)
        {
            return Some((Self::new(at, under, grid.clearance_in(under, at.xz())), foothold));
        }
        grid.foothold(at, radius).map(|foothold| (Self::near(grid, at, foothold), foothold))
    }

    pub fn fits(&self, radius: f32) -> bool {
        self.room + FIT_TOLERANCE >= radius
    }

    /// The cost from the route's start to a point a short step on.
    pub fn cost_of_step(&self, grid: &Grid, to: &Self) -> f32 {
        if !grid.chunks[self.cell.slot()].near_costs {
            return self.cost + self.distance(to);
        }
        // A step along the edge of two cells costs what the one of greater x or z does.
        let middle = self.at.midpoint(to.at) + Vec3::new(INSIDE, 0.0, INSIDE) * grid.cell_size();
        self.cost + self.distance(to) * grid.cost(grid.cell_at(middle).unwrap_or(self.cell))
    }

    pub fn distance(&self, to: &Self) -> f32 {
        self.at.xz().distance(to.at.xz())
    }

    /// The room that a leg needs: a little more than the body's, where both ends have it.
    pub fn room_towards(&self, to: &Self, radius: f32) -> f32 {
        self.room.min(to.room).clamp(radius, radius + CORNER_ROOM)
    }
}

/// Appends a point that is a leg over plain floor from the last.
pub(super) fn extend_plainly(corners: &mut Vec<Corner>, next: Corner) {
    let cost = corners.last().map_or(0.0, |last| last.cost + last.distance(&next));
    corners.push(Corner { cost, ..next });
}

/// Appends a point that is a short step from the last.
pub(super) fn extend(grid: &Grid, corners: &mut Vec<Corner>, next: Corner) {
    let cost = corners.last().map_or(0.0, |last| last.cost_of_step(grid, &next));
    corners.push(Corner { cost, ..next });
}

#[derive(Clone, Debug, Default)]
pub(super) struct StringPuller {
    /// The far ends of the stretches still to pull, nearest last.
    pending: Vec<usize>,
    kept: Vec<Corner>,
}

impl StringPuller {
    pub fn make_room(&mut self) {
        self.pending.reserve(super::USUAL_CORNERS);
        self.kept.reserve(super::USUAL_CORNERS);
    }

    /// Pulls `corners[first..]`, keeping both ends, the ends of links and what is taut already.
    ///
    /// A stretch that cannot be one leg is split at its farthest point from that leg, of those
    /// beside a wall: a string would touch there too.
    pub fn pull(&mut self, ground: &Ground, corners: &mut Vec<Corner>, first: usize) {
        let Ground { grid, radius, .. } = *ground;
        let chain = &corners[first..];
        let Some(&start) = chain.first() else { return };
        let is_fixed = |&index: &usize| {
            index == chain.len() - 1
                || chain[index].is_taut
                || chain[index].link.or(chain[index - 1].link).is_some()
        };
        self.pending.clear();
        self.pending.extend((1..chain.len()).rev().filter(is_fixed));
        self.kept.clear();
        self.kept.push(start);
        let beside_wall = radius + CORNER_ROOM + grid.cell_size();
        let mut from = 0;
        while let Some(&to) = self.pending.last() {
            ground.add_work(u32::from(to > from + 1));
            let known = chain[to].cost - chain[from].cost;
            let mut leg = known;
            if to > from + 1 {
                let stretch = &chain[from..=to];
                let split = farthest(stretch, beside_wall);
                let suspects = stretch.iter().filter(|corner| corner.room < beside_wall);
                let suspects = [&stretch[split]].into_iter().chain(suspects.take(MAX_SUSPECTS));
                let ends =
                    ends_past(grid, radius, &stretch[1..to - from], [chain[from], chain[to]]);
                let Some(cost) = shortcut(ground, ends, known, suspects) else {
                    self.pending.push(from + split);
                    continue;
                };
                leg = cost;
            }
            self.keep(ground, chain[to], leg);
            self.pending.pop();
            from = to;
        }
        corners.truncate(first);
        corners.extend_from_slice(&self.kept);
    }

    /// Adds a corner, and drops the one before it if that has become needless.
    fn keep(&mut self, ground: &Ground, mut next: Corner, leg: f32) {
        let Ground { grid, radius, .. } = *ground;
        next.cost = self.kept.last().map_or(0.0, |last| last.cost) + leg;
        if let [.., before, last] = &self.kept[..]
            && !last.is_taut
            && before.link.or(last.link).is_none()
            && let ends = ends_past(grid, radius, &[*last], [*before, next])
            && let Some(cost) = shortcut(ground, ends, next.cost - before.cost, [last])
        {
            next.cost = before.cost + cost;
            self.kept.pop();
        }
        self.kept.push(next);
    }
}

/// Slides each corner from anchor to anchor while that makes the route clearly cheaper. A corner
/// may be a gate that happened to lie near the wall that the route really turns around.
pub(super) fn slide(ground: &Ground, corners: &mut [Corner]) {
    let Ground { grid, radius, .. } = *ground;
    let worthwhile = corners.last().map_or(0.0, |last| last.cost) * WORTHWHILE;
    for index in 1..corners.len().saturating_sub(1) {
        for _ in 0..MAX_SLIDES {
            let [before, here, after] = [index - 1, index, index + 1].map(|at| corners[at]);
            if here.is_taut || before.link.or(here.link).is_some() {
                break;
            }
            ground.add_work(1);
            let known = after.cost - before.cost;
            let better = |cell| {
                let moved = Corner::on(grid, cell);
                let straight = moved.distance(&before) + moved.distance(&after);
                if straight > known - worthwhile || !moved.fits(here.room.min(radius + CORNER_ROOM))
                {
                    return None;
                }
                let back = ground.line(&moved, &before)?;
                let gain = known - back - ground.line(&moved, &after)?;
                (gain > worthwhile).then_some((Corner { cost: before.cost + back, ..moved }, gain))
            };
            let mut steps = grid.steps(here.cell, radius).into_iter().flatten();
            let Some((moved, gain)) = steps.find_map(better) else { break };
            corners[index] = moved;
            corners[index + 1..].iter_mut().for_each(|corner| corner.cost -= gain);
        }
    }
}

/// The ends of a leg in place of some `inner` corners. Along a narrow passage it asks for no room to
/// spare, or the route would zigzag from anchor to anchor.
fn ends_past(grid: &Grid, radius: f32, inner: &[Corner], ends: [Corner; 2]) -> [Corner; 2] {
    let is_narrow = inner.iter().all(|corner| grid.is_narrow(corner.cell, radius));
    ends.map(|end| Corner { room: if is_narrow { end.room.min(radius) } else { end.room }, ..end })
}

/// The cost of one leg in place of a stretch that costs `known`, if it is free and no dearer.
///
/// Off the sheets, following a long line is most of the work of a route. A line that is blocked at all is nearly
/// always blocked beside one of the stretch's corners, so those spots are looked at first.
fn shortcut<'a>(
    ground: &Ground,
    [from, to]: [Corner; 2],
    known: f32,
    suspects: impl IntoIterator<Item = &'a Corner>,
) -> Option<f32> {
    let Ground { grid, radius, .. } = *ground;
    let start = from.at.xz();
    let way = (to.at - from.at).xz();
    let need = from.room_towards(&to, radius) - FIT_TOLERANCE;
    let ample = need + SQRT_2 * grid.cell_size();
    let per_length = way.length_squared().recip();
    let blocks = |suspect: &Corner| {
        let share = (suspect.at.xz() - start).dot(way) * per_length;
        let spot = start + way * share;
        share > 0.0
            && share < 1.0
            && grid
                .cells_in(grid.column_at(spot))
                .all(|cell| grid.clearance(cell) < ample && grid.clearance_in(cell, spot) < need)
    };
    if !ground.has_sheet(from.cell) && suspects.into_iter().any(blocks) {
        return None;
    }
    ground.line(&from, &to).filter(|&cost| cost <= known * ROUNDING)
}

/// The inner point of a stretch at which to split it.
fn farthest(stretch: &[Corner], beside_wall: f32) -> usize {
    let from = stretch[0].at.xz();
    let to = stretch[stretch.len() - 1].at.xz();
    let mut best = ((false, 0.0), stretch.len() / 2);
    for (index, corner) in stretch[..stretch.len() - 1].iter().enumerate().skip(1) {
        let aside = (corner.at.xz() - from).perp_dot(to - from).abs();
        let rank = (corner.room < beside_wall && aside > 0.0, aside);
        if rank > best.0 {
            best = (rank, index);
        }
    }
    best.1
}
