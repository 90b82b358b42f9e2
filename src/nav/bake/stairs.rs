//! Follows stairs whose treads are shorter than a cell, and whose risers would add up to a wall.

use glam::IVec2;

use super::raster::{Facing, Fragment, FragmentGrid, TOUCHING};
use crate::util::math2d::rectangle;

/// Samples along a side of the square around an anchor. A tread must be as deep as their spacing.
const SIDE: i32 = 3;
/// If more samples than this find no tread, it is a ladder or a ribbed wall, which no capsule climbs.
const MOST_STEEP: usize = 3;

/// The lowest tread in a square that steps lead down to from the height `from`. Only what is seen
/// from above counts, so the hidden tops in a stack of boxes are no stairs.
pub(super) fn lowest_tread(raster: &FragmentGrid, at: IVec2, pile: &[Fragment], from: f32) -> f32 {
    let step = raster.recipe.settings.step + TOUCHING;
    let samples = || rectangle(IVec2::ZERO, IVec2::splat(SIDE - 1));
    let number = |sample: IVec2| (sample.y * SIDE + sample.x) as usize;
    let mut treads = [f32::NAN; (SIDE * SIDE) as usize];
    for sample in samples() {
        let offset = (sample.as_vec2() + 0.5) / SIDE as f32 - 0.5;
        let heights =
            pile.iter().map(|it| (raster.height_of(it, at, offset), raster.face(it).facing));
        let top = heights.filter(|it| !it.0.is_nan()).max_by(|a, b| a.0.total_cmp(&b.0));
        treads[number(sample)] = top.filter(|it| it.1 != Facing::Other).map_or(f32::NAN, |it| it.0);
    }
    if treads.iter().filter(|height| height.is_nan()).count() > MOST_STEEP {
        return from;
    }
    let mut reached = treads.map(|height| height >= from - step);
    for _ in 0..SIDE {
        for (a, b) in samples().flat_map(|a| samples().map(move |b| (a, b))) {
            let is_step = (a - b).length_squared() == 1
                && (treads[number(a)] - treads[number(b)]).abs() <= step;
            reached[number(b)] |= is_step && reached[number(a)];
        }
    }
    treads.into_iter().zip(reached).filter(|it| it.1).fold(from, |lowest, it| lowest.min(it.0))
}
