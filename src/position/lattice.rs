//! The places that a query looks at: the grid's anchors, by blocks, and from coarse to fine.

use glam::{IVec2, Vec2, Vec3, Vec3Swizzles};
use serde::{Deserialize, Serialize};

use super::judge::Judge;
use crate::nav::{CellId, Grid, Network};
use crate::util::math2d::{Bounds, rectangle};
use crate::util::work;

/// The coarsest places are at most this many meters apart, and a block has so many on a side.
const COARSEST: f32 = 1.0;
const SIDE: i32 = 4;
/// Routes are prepared for radii that are multiples of this many meters.
const RADIUS_STEP: f32 = 0.05;
/// Looking up the cells of a column.
const COLUMN_WORK: u64 = 6 * work::GLANCE;

/// Some places in a square of ground: at `fineness` 0 the coarsest, and at each next one those halfway
/// between the earlier.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) struct Block {
    /// In blocks.
    at: IVec2,
    pub fineness: u8,
}

pub(super) struct Lattice<'a, 'b> {
    judge: &'b Judge<'a>,
    grid: &'a Grid,
    network: &'a Network,
    foothold: CellId,
    /// The coarsest places are two to this power columns apart.
    bits: u8,
}

impl<'a, 'b> Lattice<'a, 'b> {
    /// `None` if the body is off the grid.
    pub fn new(judge: &'b Judge<'a>) -> Option<Self> {
        let (view, body, grid) =
            (&judge.evaluator.view, &judge.evaluator.body, judge.evaluator.grid());
        let network = view.terrain().network(body.walker(view.radius())).ok()?;
        let foothold = grid.foothold(body.position, rounded_up(view.radius()))?;
        let bits = ((COARSEST / grid.cell_size() + 1e-3) as u32).max(1).ilog2() as u8;
        Some(Self { judge, grid, network, foothold, bits })
    }

    /// The coarsest blocks within the query's reach.
    pub fn blocks(&self) -> impl Iterator<Item = Block> {
        let (start, within) = (self.judge.question.start.xz(), self.judge.rules.within);
        let Bounds { min, max } = Bounds::around(start, within + self.grid.cell_size());
        let block = |point| {
            (self.grid.column_at(point) - self.offset()).div_euclid(IVec2::splat(self.side()))
        };
        let all = rectangle(block(min), block(max)).map(|at| Block { at, fineness: 0 });
        all.filter(move |it| self.circle(*it).0.distance(start) <= within + self.circle(*it).1)
    }

    pub fn finer(&self, block: Block) -> Option<Block> {
        (block.fineness < self.bits).then(|| Block { fineness: block.fineness + 1, ..block })
    }

    /// Meters between the places of a block and the coarser ones.
    pub fn spacing(&self, block: Block) -> f32 {
        self.grid.cell_size() * (1 << self.bits.saturating_sub(block.fineness)) as f32
    }

    /// In columns.
    fn side(&self) -> i32 {
        SIDE << self.bits
    }

    /// Keeps the coarsest places off the edges of tiles, along which shadows run.
    fn offset(&self) -> i32 {
        (1 << self.bits) / 2
    }

    fn first_column(&self, block: Block) -> IVec2 {
        // One that was read from a save may lie anywhere.
        let farthest = IVec2::splat((1 << 29) / self.side());
        block.at.clamp(-farthest, farthest) * self.side() + self.offset()
    }

    /// The middle and the radius of a block.
    pub fn circle(&self, block: Block) -> (Vec2, f32) {
        let half = (self.side() - 1) as f32 * self.grid.cell_size() / 2.0;
        let first = self.grid.corner(self.first_column(block));
        (first + half, half * std::f32::consts::SQRT_2)
    }

    /// Visits a block's places that are within reach, and that the body can get to and stand on.
    #[inline]
    pub fn visit(&self, block: Block, mut each: impl FnMut(Vec3)) {
        let Self { judge, grid, .. } = *self;
        let (view, start, within) =
            (&judge.evaluator.view, judge.question.start, judge.rules.within);
        let (radius, obstacles) = (rounded_up(view.radius()), view.floor().obstacles);
        let fineness = block.fineness.min(self.bits);
        let first = self.first_column(block);
        let steps = rectangle(IVec2::ZERO, IVec2::splat((SIDE << fineness) - 1));
        for step in steps.filter(|it| fineness == 0 || (it.x | it.y) & 1 == 1) {
            judge.evaluator.meter.add(COLUMN_WORK);
            let cells = grid.cells_in(first + (step << i32::from(self.bits - fineness)));
            for cell in cells.filter(|&it| grid.fits(it, radius)) {
                let feet = grid.anchor(cell);
                if feet.distance_squared(start) <= within * within
                    && self.network.leads(self.foothold, cell)
                    && (obstacles.is_empty() || obstacles.nearest(feet, radius).is_none())
                {
                    each(feet);
                }
            }
        }
    }
}

fn rounded_up(radius: f32) -> f32 {
    (radius / RADIUS_STEP - 1e-3).ceil() * RADIUS_STEP
}
