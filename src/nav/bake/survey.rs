//! Says why a surface did not become floor.

use glam::{IVec2, Vec3};

use super::floors::is_buried;
use super::raster::{Facing, Fragment, FragmentGrid, TOUCHING};
use super::{Block, Recipe};
use crate::Result;
use crate::nav::Grid;
use crate::nav::chunk::CHUNK;
use crate::nav::scenery::Placed;
use crate::util::math2d::{self, rectangle};
use crate::util::pause::at_once;

/// What is steeper than 70° is a wall, and not missed as floor: the sine of the rest of a right angle.
const NEAR_LEVEL: f32 = 0.34;
/// Faces that lie this close over each other are one surface, in meters.
const SAME_SURFACE: f32 = 0.05;

/// Why a near-level surface is not floor.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Omission {
    /// It is steeper than the settings' `slope`.
    TooSteep,
    /// Something hangs lower over it than their `height`.
    NoHeadroom,
    /// A body of their `radius` cannot come near it.
    TooNarrow,
    /// It faces down, and so is taken for a ceiling.
    FacingDown,
    /// It lies inside a solid, or under one that stands on it.
    InsideSolid,
    /// It lies outside their `bounds`.
    OutOfBounds,
}

impl Recipe {
    /// Hands over each near-level surface over the anchors of a block that has no cell in `grid`.
    pub fn survey(
        &self,
        block: Block,
        levels: &[&Placed],
        grid: &Grid,
        each: &mut dyn FnMut(IVec2, f32, Omission),
    ) -> Result<()> {
        let raster = at_once(async |meter| FragmentGrid::new(self, block, levels, meter).await)?;
        for column in rectangle(block.low * CHUNK, (block.high + 1) * CHUNK - 1) {
            let at = column - raster.first;
            let all = raster.square(at).map_or(&[][..], |square| raster.fragments(square));
            let mut crossed: Vec<Fragment> =
                all.iter().copied().filter(|it| !it.at_anchor.is_nan()).collect();
            crossed.sort_by(|a, b| a.at_anchor.total_cmp(&b.at_anchor));
            let mut last = f32::NEG_INFINITY;
            for fragment in &crossed {
                let face = raster.face(fragment);
                let height = fragment.at_anchor;
                let is_underside = !face.faces_up && face.base.is_some();
                let is_floor = |cell| {
                    (grid.height(cell) - grid.above_origin(height)).abs() <= grid.climb / 2.0
                };
                if face.flatness < NEAR_LEVEL || is_underside || height - last < SAME_SURFACE {
                    continue;
                }
                last = height;
                if !grid.cells_in(column).any(is_floor) {
                    let above = &crossed
                        [crossed.partition_point(|it| it.at_anchor < height + SAME_SURFACE)..];
                    each(column, height, self.omission(&raster, at, fragment, above));
                }
            }
        }
        Ok(())
    }

    fn omission(
        &self,
        raster: &FragmentGrid,
        at: IVec2,
        fragment: &Fragment,
        above: &[Fragment],
    ) -> Omission {
        let height = fragment.at_anchor;
        let anchor: Vec3 = math2d::lift((raster.first + at).as_vec2() * self.cell_size, height);
        let is_low = |lid: &Fragment| lid.at_anchor - height + TOUCHING < self.settings.height;
        let is_covered = above
            .first()
            .map(|it| raster.face(it))
            .is_some_and(|lid| lid.faces_up && lid.base.is_some());
        if self.settings.bounds.is_some_and(|bounds| !bounds.contains_local_point(anchor)) {
            Omission::OutOfBounds
        } else if raster.face(fragment).facing == Facing::Flipped {
            // Most often it is the underside of a mesh with holes, and so has the inside above it.
            Omission::FacingDown
        } else if is_covered || is_buried(raster, at, above, height) {
            Omission::InsideSolid
        } else if raster.face(fragment).facing == Facing::Other {
            Omission::TooSteep
        } else if above.first().is_some_and(is_low) {
            Omission::NoHeadroom
        } else {
            Omission::TooNarrow
        }
    }
}
