//! Follows stairs whose treads are shorter than a cell, and whose risers would add up to a wall.

use glam::{IVec2, Vec2};

use super::plane::Plane;
use super::raster::{Facing, Fragment, FragmentGrid, TOUCHING};

/// Samples along a side of the square around an anchor. A tread must be as deep as their spacing.
const SIDE: usize = 3;
const SAMPLES: usize = SIDE * SIDE;
/// If more samples than this find no tread, it is a ladder or a ribbed wall, which no capsule climbs.
const MOST_STEEP: usize = 3;

/// The lowest tread in a square that steps lead down to from the height `from`. Only what is seen
/// from above counts, so the hidden tops in a stack of boxes are no stairs.
pub(super) fn lowest_tread(raster: &FragmentGrid, at: IVec2, pile: &[Fragment], from: f32) -> f32 {
    let step = raster.recipe.settings.step + TOUCHING;
    // The highest surface at each sample, and whether it is a tread.
    let mut tops = [(f32::NEG_INFINITY, false); SAMPLES];
    for fragment in pile.iter().rev() {
        let face = raster.face(fragment);
        let Some(plane) = Plane::new(face.corners) else { continue };
        for (sample, top) in
            tops.iter_mut().enumerate().filter(|it| fragment.top + TOUCHING > it.1.0)
        {
            let offset = Vec2::new((sample % SIDE) as f32, (sample / SIDE) as f32);
            let height = plane.height_at(at.as_vec2() + ((offset + 0.5) / SIDE as f32 - 0.5));
            if height > top.0 {
                *top = (height, face.facing != Facing::Other);
            }
        }
    }
    let treads = tops.map(|(height, is_tread)| if is_tread { height } else { f32::NAN });
    if treads.iter().filter(|height| height.is_nan()).count() > MOST_STEEP {
        return from;
    }
    let mut reached = treads.map(|height| height >= from - step);
    for _ in 0..SIDE {
        if (0..SAMPLES).all(|at| reached[at] || treads[at].is_nan()) {
            break;
        }
        for a in 0..SAMPLES {
            let row = [(a % SIDE > 0).then(|| a - 1), (a % SIDE < SIDE - 1).then_some(a + 1)];
            let column = [a.checked_sub(SIDE), Some(a + SIDE).filter(|&b| b < SAMPLES)];
            for b in [row, column].into_iter().flatten().flatten() {
                reached[b] |= reached[a] && (treads[a] - treads[b]).abs() <= step;
            }
        }
    }
    treads.into_iter().zip(reached).filter(|it| it.1).fold(from, |lowest, it| lowest.min(it.0))
}
