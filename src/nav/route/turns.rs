//! The anchors at which routes turn around walls, and A* from one to the next by sight.

use std::f32::consts::FRAC_1_SQRT_2;

use arrayvec::ArrayVec;
use glam::{IVec2, Vec2, Vec4};

use super::ground::Ground;
use super::taut::{Anchor, Corner};
use crate::nav::chunk::SIDES;
use crate::nav::walk::{CORNER_ROOM, FIT_TOLERANCE};
use crate::nav::{CellId, Grid};

/// A search takes no more turns than a mask has bits.
pub(super) const MAX_TURNS: usize = u64::BITS as usize;
/// A wall has a corner where [`bulges`] over this many cells finds more than this.
const SHARP: (usize, f32) = (1, 0.09);
/// A blunt corner shows only from farther away.
const BLUNT: (usize, f32) = (3, 0.12);
/// Where it finds this much less than zero, a second wall is near.
const RIDGE: f32 = 0.15;
/// A turn at an unclear corner is needless within this many cells of another.
const APART: f32 = 2.0;

#[derive(Clone, Copy, Debug)]
pub(super) struct Turn {
    pub anchor: Anchor,
    /// Meters to the wall's corner. Zero in a narrow passage, which has walls on both sides.
    pub to_wall: Vec2,
}

impl Turn {
    fn new(grid: &Grid, cell: CellId, radius: f32) -> Self {
        let ample = radius + CORNER_ROOM;
        let room = |side| grid.beside(cell, side).map_or(0.0, |it| grid.clearance(it));
        let to_wall = match closed_corner(grid, cell, ample) {
            None => Vec2::ZERO,
            Some(_) if !grid.fits(cell, ample) => Vec2::ZERO,
            Some((side, room)) if is_between_walls(grid, cell) => {
                (SIDES[side] + SIDES[(side + 1) % 4]).as_vec2()
                    * (grid.cell_size() + room * FRAC_1_SQRT_2)
            }
            Some(_) => {
                Vec2::new(room(2) - room(0), room(3) - room(1)).normalize_or_zero()
                    * grid.clearance(cell)
            }
        };
        Self { anchor: Anchor::new(grid, cell), to_wall }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Bulge {
    Sharp,
    /// A blunt corner, or one that another wall hides.
    Unclear,
}

/// Whether an anchor that the body fits juts out from the floor that it keeps to, at a wall's corner.
pub(super) fn bulge_at(grid: &Grid, cell: CellId, radius: f32) -> Option<Bulge> {
    let ample = radius + CORNER_ROOM;
    if grid.fits(cell, ample + 1.5 * grid.cell_size()) {
        return None;
    }
    let need = match grid.fits(cell, ample) {
        true => ample,
        false if grid.is_narrow(cell, radius) => radius,
        false => return None,
    };
    let juts = closed_corner(grid, cell, need).is_some();
    if !juts && need != radius {
        None
    } else if bulges(grid, cell, SHARP.0).any(|it| it > SHARP.1) {
        Some(Bulge::Sharp)
    } else {
        let is_blunt = || bulges(grid, cell, BLUNT.0).any(|it| it > BLUNT.1);
        (juts && (is_between_walls(grid, cell) || is_blunt())).then_some(Bulge::Unclear)
    }
}

/// A diagonal neighbor without `need` meters of room, between two sides that have it: the first of
/// those sides, and that neighbor's clearance.
fn closed_corner(grid: &Grid, cell: CellId, need: f32) -> Option<(usize, f32)> {
    let open = |side: usize| grid.beside(cell, side % 4).filter(|&it| grid.fits(it, need));
    (0..4).find_map(|side| {
        let diagonal = grid.beside(open(side + 1).and(open(side))?, (side + 1) % 4);
        let room = diagonal.map_or(0.0, |it| grid.clearance(it));
        (room + FIT_TOLERANCE < need).then_some((side, room))
    })
}

/// Along each axis and diagonal, by how many cells an anchor's clearance falls short of the mean of
/// those `cells` to either side. Beside a straight wall, that is zero.
fn bulges(grid: &Grid, cell: CellId, cells: usize) -> impl Iterator<Item = f32> {
    const AXES: [[&[usize]; 2]; 4] =
        [[&[0], &[2]], [&[1], &[3]], [&[0, 1], &[2, 3]], [&[1, 2], &[3, 0]]];
    let room = move |path: &[usize]| {
        let mut steps = path.iter().cycle().take(cells * path.len());
        steps
            .try_fold(cell, |cell, &side| grid.beside(cell, side))
            .map_or(0.0, |it| grid.clearance(it))
    };
    AXES.iter().map(move |[one, other]| {
        (room(one).midpoint(room(other)) - grid.clearance(cell)) / grid.cell_size()
    })
}

/// Whether two walls are about as near, so that the clearance says little of either.
fn is_between_walls(grid: &Grid, cell: CellId) -> bool {
    bulges(grid, cell, 1).take(2).any(|it| it < -RIDGE)
}

/// Takes every sharp bulge for a turn, and each unclear one that no other turn stands in for.
pub(super) fn choose(grid: &Grid, bulges: &[(CellId, Bulge)]) -> Vec<CellId> {
    let of = |kind: Bulge| bulges.iter().filter(move |it| it.1 == kind).map(|it| it.0);
    let mut turns: Vec<_> = of(Bulge::Sharp).collect();
    let mut unclear: Vec<_> = of(Bulge::Unclear).collect();
    unclear.sort_by_key(|&cell| grid.cell(cell).clearance);
    for cell in unclear {
        let is_near = |&other: &CellId| distance(grid.column(cell), grid.column(other)) < APART;
        if !turns.iter().any(is_near) {
            turns.push(cell);
        }
    }
    turns
}

/// The turns of one region, and which of them each can walk straight to.
#[derive(Clone, Debug, Default)]
pub(super) struct Turns {
    pub all: Box<[Turn]>,
    /// The x and z of their walls' corners, four at a time, in meters from the first one's anchor.
    /// NaN where there is none.
    pub walls: Box<[[Vec4; 2]]>,
    /// A mask of turns for each turn, and then for each gate.
    sights: Box<[u64]>,
}

impl Turns {
    /// There are none if there would be too many.
    pub fn new(ground: &Ground, turns: &[CellId], gates: &[CellId]) -> Self {
        if turns.is_empty() || turns.len() > MAX_TURNS {
            return Self::default();
        }
        let all: Vec<_> =
            turns.iter().chain(gates).map(|&it| Corner::on(ground.grid, it)).collect();
        let mut sights = vec![0; all.len()];
        for (a, from) in all[..turns.len()].iter().enumerate() {
            for (b, to) in all.iter().enumerate().skip(a + 1) {
                if ground.line(from, to).is_some() {
                    sights[b] |= 1 << a;
                    sights[a] |= if b < turns.len() { 1 << b } else { 0 };
                }
            }
        }
        let all: Box<[Turn]> =
            turns.iter().map(|&cell| Turn::new(ground.grid, cell, ground.radius)).collect();
        let wall = |at: usize| {
            let turn = all.get(at).filter(|it| it.to_wall != Vec2::ZERO);
            let offset = |it: &Turn| (it.anchor.column - all[0].anchor.column).as_vec2();
            turn.map_or(Vec2::NAN, |it| offset(it) * ground.grid.cell_size() + it.to_wall)
        };
        let four =
            |first: usize| [0, 1].map(|axis| [0, 1, 2, 3].map(|at| wall(first + at)[axis]).into());
        Self { walls: (0..all.len()).step_by(4).map(four).collect(), all, sights: sights.into() }
    }

    /// Those in sight of the region's gate at `index`.
    pub fn seen_from_gate(&self, index: usize) -> u64 {
        self.sights.get(self.all.len() + index).copied().unwrap_or(0)
    }

    pub fn seen_from_turn(&self, index: usize) -> u64 {
        self.sights[index]
    }

    pub fn heap_bytes(&self) -> usize {
        size_of_val(&*self.all) + size_of_val(&*self.walls) + size_of_val(&*self.sights)
    }
}

/// The numbers of the bits that are set.
pub(super) fn bits(mut mask: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lowest = (mask != 0).then(|| mask.trailing_zeros() as usize);
        mask &= mask.wrapping_sub(1);
        lowest
    })
}

/// In cells.
#[inline]
pub(super) fn distance(from: IVec2, to: IVec2) -> f32 {
    (to - from).as_vec2().length()
}

/// A way by turns, from its far end back, and its length in cells.
pub(super) type Way = (ArrayVec<u8, MAX_TURNS>, f32);

/// The shortest way between two columns by at least one turn, if it is under `limit` cells.
///
/// `may_see` gives a mask of the turns to try from a turn, or from the start for `None`. `sees` is
/// asked about each that would gain, and `arrives` whether a turn is in sight of the goal.
pub(super) fn search(
    turns: &[Turn],
    [from, to]: [IVec2; 2],
    limit: f32,
    may_see: impl Fn(Option<usize>) -> u64,
    mut sees: impl FnMut(Option<usize>, usize) -> bool,
    mut arrives: impl FnMut(usize) -> bool,
) -> Option<Way> {
    let mut costs = [f32::INFINITY; MAX_TURNS];
    let mut estimates = [0.0f32; MAX_TURNS];
    let mut parents = [None::<u8>; MAX_TURNS];
    let mut open = 0u64;
    let mut settled = 0u64;
    let mut here = None;
    loop {
        let (column, cost) =
            here.map_or((from, 0.0), |at: usize| (turns[at].anchor.column, costs[at]));
        for next in bits(may_see(here) & !settled) {
            let cost = cost + distance(column, turns[next].anchor.column);
            let estimate = cost + distance(to, turns[next].anchor.column);
            if cost < costs[next] && estimate < limit && sees(here, next) {
                costs[next] = cost;
                estimates[next] = estimate;
                parents[next] = here.map(|at| at as u8);
                open |= 1 << next;
            }
        }
        let best = bits(open).min_by_key(|&at| estimates[at].to_bits())?;
        if arrives(best) {
            let way = std::iter::successors(Some(best as u8), |&at| parents[usize::from(at)]);
            return Some((way.collect(), estimates[best]));
        }
        open &= !(1 << best);
        settled |= 1 << best;
        here = Some(best);
    }
}
