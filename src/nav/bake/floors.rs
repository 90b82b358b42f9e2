//! Finds where one can stand around each anchor, and which of those spots are joined.

use std::ops::Range;

use glam::{IVec2, Vec3};

use super::raster::{Facing, Fragment, FragmentGrid, TOUCHING};
use super::stairs;
use crate::nav::chunk::SIDES;
use crate::nav::grid::{larger, smaller};
use crate::util::math2d::rectangle;

const NO_SPOT: u32 = u32::MAX;

/// Floor with headroom over the whole square around an anchor.
pub(super) struct Spot {
    /// The anchor, within the window.
    pub at: IVec2,
    /// The floor's height at the anchor.
    pub height: f32,
    /// The highest point in the square, and the lowest that it slopes or steps down to.
    pub top: f32,
    low: f32,
    /// The highest point that is flat enough to stand on, where a step up begins.
    tread: f32,
    ceiling: f32,
    /// Whether the floor reaches the anchor itself.
    pub covered: bool,
    pub inset: Option<f32>,
    sides: [u32; 4],
    /// Meters to the nearest wall or ledge.
    pub clearance: f32,
}

impl Spot {
    pub fn beside(&self, side: usize) -> Option<usize> {
        (self.sides[side] != NO_SPOT).then_some(self.sides[side] as usize)
    }
}

pub(super) struct Floors {
    pub spots: Vec<Spot>,
    starts: Vec<u32>,
}

impl Floors {
    pub fn new(raster: &FragmentGrid) -> Self {
        let squares = raster.size.element_product() as usize;
        let mut floors =
            Self { spots: Vec::with_capacity(squares), starts: Vec::with_capacity(squares + 1) };
        floors.starts.push(0);
        let mut found = Vec::new();
        for (square, at) in rectangle(IVec2::ZERO, raster.size - 1).enumerate() {
            let fragments = raster.fragments(square);
            let mut first = 0;
            let mut top = f32::NEG_INFINITY;
            for (index, fragment) in fragments.iter().enumerate() {
                top = larger(fragment.top, top);
                let ceiling = fragments.get(index + 1).map_or(f32::INFINITY, |next| next.low);
                if ceiling - top + TOUCHING >= raster.recipe.settings.height {
                    let pile = first..index + 1;
                    if let Some(spot) =
                        spot(raster, at, fragments, pile, (top, ceiling), &mut found)
                    {
                        floors.spots.push(spot);
                    }
                    first = index + 1;
                }
            }
            floors.starts.push(floors.spots.len() as u32);
        }
        floors.join(raster);
        floors.part_at_gaps();
        floors
    }

    /// The spots of a square, lowest first.
    pub fn of(&self, square: usize) -> Range<usize> {
        self.starts[square] as usize..self.starts[square + 1] as usize
    }

    /// The spot across the corner between two sides, by way of either.
    pub fn diagonal(&self, spot: usize, one: usize, other: usize) -> Option<usize> {
        let via = |first, second| self.spots[self.spots[spot].beside(first)?].beside(second);
        via(one, other).or_else(|| via(other, one))
    }

    /// Two squares that each hold only the rim of a floor are joined across a gap of up to two
    /// cells. Feet bridge a crack, but not that.
    fn part_at_gaps(&mut self) {
        let spots = &self.spots;
        let is_open = |spot: &Spot| !spot.covered && spot.inset.is_none();
        let ground = |spot: &Spot, side| spot.beside(side).is_some_and(|it| spots[it].covered);
        let is_crack =
            |spot: &Spot| (0..2).any(|side| ground(spot, side) && ground(spot, side + 2));
        let mut gaps = Vec::new();
        for (index, here) in spots.iter().enumerate().filter(|it| is_open(it.1) && !is_crack(it.1))
        {
            for (side, other) in (0..2).filter_map(|side| Some((side, here.beside(side)?))) {
                let there = &spots[other];
                if is_open(there)
                    && !is_crack(there)
                    && ground(here, side + 2)
                    && ground(there, side)
                {
                    gaps.push((index, side, other));
                }
            }
        }
        for (index, side, other) in gaps {
            self.spots[index].sides[side] = NO_SPOT;
            self.spots[other].sides[side + 2] = NO_SPOT;
        }
    }

    fn join(&mut self, raster: &FragmentGrid) {
        let settings = &raster.recipe.settings;
        for index in 0..self.spots.len() {
            for (side, &step) in SIDES[..2].iter().enumerate() {
                let here = &self.spots[index];
                let Some(square) = raster.square(here.at + step) else { continue };
                let joined = self.of(square).find(|&other| {
                    let there = &self.spots[other];
                    let rise = larger(there.low - here.tread, here.low - there.tread);
                    let headroom =
                        smaller(here.ceiling, there.ceiling) - larger(here.top, there.top);
                    rise <= settings.step + TOUCHING
                        && headroom + TOUCHING >= settings.height
                        && there.sides[side + 2] == NO_SPOT
                });
                if let Some(other) = joined {
                    self.spots[index].sides[side] = other as u32;
                    self.spots[other].sides[side + 2] = index as u32;
                }
            }
        }
    }
}

/// The spot on top of a pile of fragments that has headroom, if one can stand there.
/// `found` is scratch memory.
fn spot(
    raster: &FragmentGrid,
    at: IVec2,
    all: &[Fragment],
    pile: Range<usize>,
    (top, ceiling): (f32, f32),
    found: &mut Vec<Fragment>,
) -> Option<Spot> {
    let settings = &raster.recipe.settings;
    let above = &all[pile.end..];
    // Nothing stands on top of a wall.
    let step = settings.step + TOUCHING;
    let may_be_tread =
        |it: &Fragment| it.top >= top - step && raster.face(it).facing != Facing::Other;
    if pile.len() > 1 && !all[pile.clone()].iter().any(may_be_tread) {
        return None;
    }
    found.clear();
    found.extend(all[pile.clone()].iter().filter(|it| is_floor(raster, it, all, above)));
    let floors = found.iter();
    let highest = floors.clone().max_by(|a, b| a.top.total_cmp(&b.top))?;
    if highest.top < top - settings.step - TOUCHING || is_buried(raster, at, above, top) {
        return None;
    }
    let mut low = if highest.top + TOUCHING >= top { highest.low } else { top };
    for fragment in floors.clone().rev() {
        if fragment.top + TOUCHING >= low {
            low = smaller(low, fragment.low);
        }
    }
    let is_next_tread =
        |it: &&Fragment| (TOUCHING..=settings.step + TOUCHING).contains(&(low - it.top));
    if floors.clone().any(|it| is_next_tread(&it)) {
        low = low.min(stairs::lowest_tread(raster, at, &all[pile], low));
    }
    let at_anchor = floors.map(|fragment| fragment.at_anchor).fold(f32::NAN, f32::max);
    let covered = at_anchor >= low - settings.step - TOUCHING;
    let height = if covered { at_anchor } else { highest.top };
    let anchor = (raster.first + at).as_vec2() * raster.recipe.cell_size;
    let anchor = Vec3::new(anchor.x, height, anchor.y);
    let inset = raster.face(highest).inset;
    settings.bounds.is_none_or(|bounds| bounds.contains_local_point(anchor)).then_some(Spot {
        at,
        height,
        top,
        low,
        tread: highest.top,
        ceiling,
        covered,
        inset,
        sides: [NO_SPOT; 4],
        clearance: 0.0,
    })
}

/// Whether a fragment is a floor, given all in its square and those above its headroom.
fn is_floor(
    raster: &FragmentGrid,
    fragment: &Fragment,
    all: &[Fragment],
    above: &[Fragment],
) -> bool {
    let face = raster.face(fragment);
    match face.facing {
        Facing::Floor => true,
        // It is the top of a solid that is inside out, unless it is an underside.
        Facing::Flipped if face.base.is_some() => {
            (above.is_empty() || !fragment.at_anchor.is_nan())
                && depth(raster, above, fragment.top) == 0
        }
        // It is a floor wound the wrong way, unless it is a ceiling or an underside.
        Facing::Flipped => {
            fragment.low <= all[0].low + raster.recipe.settings.step
                && !above.iter().any(|it| raster.face(it).faces_up)
        }
        Facing::Other => false,
    }
}

/// Whether a floor at `height` lies inside a solid, given the fragments above it.
pub(super) fn is_buried(raster: &FragmentGrid, at: IVec2, above: &[Fragment], height: f32) -> bool {
    // Only under the back of a face is it worth looking around for a mesh with holes.
    let lid = above.iter().find(|it| !it.at_anchor.is_nan()).map(|it| raster.face(it));
    let sheet = lid.filter(|face| face.faces_up).and_then(|face| face.sheet);
    let middle = height + raster.recipe.settings.height / 2.0;
    depth(raster, above, height) > 0
        || sheet.is_some_and(|level| raster.is_behind_faces(level, at, middle))
}

/// How much more often a ray down to `height` enters solids than it leaves them.
fn depth(raster: &FragmentGrid, above: &[Fragment], height: f32) -> i32 {
    let crossed = above.iter().filter(|fragment| !fragment.at_anchor.is_nan());
    // A solid with no bottom is never left. It fills the space down to its base, and a gap too low
    // to stand in counts as filled.
    let reach = height + raster.recipe.settings.height - TOUCHING;
    let faces = crossed.map(|fragment| raster.face(fragment));
    let solids = faces.filter(|face| face.base.is_some_and(|base| base < reach));
    solids.map(|face| if face.faces_up { 1 } else { -1 }).sum()
}
