//! Cuts triangles into fragments, one for the square around each anchor that they touch.

use glam::{DVec3, IVec2, Vec3};

use super::plane::{PROBE, Plane};
use super::polygon::Polygon;
use super::scan::Scanner;
use super::{Block, Recipe};
use crate::Result;
use crate::level::{Solid, TileMap};
use crate::nav::chunk::CHUNK;
use crate::nav::grid::{larger, smaller};
use crate::nav::scenery::{Placed, Role};
use crate::util::pause::{Step, pause};
use crate::util::work::{self, Meter};
use crate::util::{check, portable};

/// Most fragments in one block: some 600 surfaces over every anchor.
const MAX_FRAGMENTS: usize = 1 << 24;
/// So few fragments in a square are sorted sooner by insertion than by a call.
const SHORT_PILE: usize = 32;
/// Surfaces this close in height touch, in meters.
pub(super) const TOUCHING: f32 = 0.005;
/// Keeps a ramp of exactly the steepest slope walkable, in radians.
const SLOPE_TOLERANCE: f32 = 0.002;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Facing {
    Floor,
    /// Level enough, but wound to face down.
    Flipped,
    Other,
}

pub(super) struct Face {
    /// x and z in cells from the window's first anchor, y in meters.
    pub corners: [Vec3; 3],
    pub facing: Facing,
    pub faces_up: bool,
    /// On a solid's surface: the height of that solid's lowest point.
    pub base: Option<f32>,
    /// On a navmesh: meters between its edges and the true walls.
    pub inset: Option<f32>,
    /// On a one-sided mesh that encloses nothing: which of the grid's levels it is from.
    pub sheet: Option<u32>,
    /// The sine of its normal's angle to the ground, either way.
    pub flatness: f32,
}

#[derive(Clone, Copy, Default)]
pub(super) struct Fragment {
    pub low: f32,
    pub top: f32,
    /// The height at the anchor, or NaN if the face is not over it.
    pub at_anchor: f32,
    pub face: u32,
}

/// The fragments over a block and its margin.
pub(super) struct FragmentGrid<'a> {
    pub recipe: &'a Recipe,
    /// The grid column of the first anchor.
    pub first: IVec2,
    pub size: IVec2,
    pub faces: Vec<Face>,
    levels: &'a [&'a Placed],
    starts: Vec<u32>,
    fragments: Vec<Fragment>,
}

impl<'a> FragmentGrid<'a> {
    pub async fn new(
        recipe: &'a Recipe,
        block: Block,
        levels: &'a [&'a Placed],
        meter: &Meter,
    ) -> Result<Self> {
        let first = block.low * CHUNK - recipe.margin();
        let size = (block.high - block.low + 1) * CHUNK + 2 * recipe.margin() + 1;
        let starts = vec![0; size.element_product() as usize + 1];
        let mut raster =
            Self { recipe, first, size, faces: vec![], levels, starts, fragments: vec![] };
        for (number, placed) in (0..).zip(levels) {
            if placed.role != Role::Backdrop {
                raster.gather(number, block, meter).await;
            }
        }
        let mut loose = Vec::with_capacity(raster.starts.len() + 4 * raster.faces.len());
        let mut scanner = Scanner::default();
        let mut step = Step::new(meter);
        for face in 0..raster.faces.len() {
            let before = loose.len();
            raster.cut(face, &mut scanner, &mut loose);
            check::count("surfaces over one spot of a level", loose.len(), MAX_FRAGMENTS)?;
            step.add(work::FACE + work::FRAGMENT * (loose.len() - before) as u64).await;
        }
        step.end().await;
        raster.sort(&loose);
        pause(meter, work::FRAGMENT / 2 * loose.len() as u64).await;
        Ok(raster)
    }

    pub fn fragment_count(&self) -> usize {
        self.fragments.len()
    }

    /// The number of an anchor, if it lies in the window.
    pub fn square(&self, at: IVec2) -> Option<usize> {
        let inside = at.as_uvec2().cmplt(self.size.as_uvec2()).all();
        inside.then(|| (at.y * self.size.x + at.x) as usize)
    }

    /// The fragments in a square, in order of their lowest points.
    pub fn fragments(&self, square: usize) -> &[Fragment] {
        &self.fragments[self.starts[square] as usize..self.starts[square + 1] as usize]
    }

    pub fn face(&self, fragment: &Fragment) -> &Face {
        &self.faces[fragment.face as usize]
    }

    /// The shape of a fragment in the square around `at`.
    #[inline(always)]
    pub fn shape(&self, fragment: &Fragment, at: IVec2) -> Polygon {
        // A triangle that only touches the square must not be lost to rounding.
        const HALF: f32 = 0.501;
        let low = at.as_vec2() - HALF;
        let high = at.as_vec2() + HALF;
        let mut shape = Polygon::new(self.face(fragment).corners);
        shape.keep_between(2, low.y, high.y);
        shape.keep_between(0, low.x, high.x);
        shape
    }

    /// Whether a point over an anchor is behind the faces of one of the levels.
    pub fn is_behind_faces(&self, level: u32, at: IVec2, height: f32) -> bool {
        let placed = self.levels[level as usize];
        let anchor =
            ((self.first + at).as_dvec2() + PROBE.as_dvec2()) * f64::from(self.recipe.cell_size);
        placed.level.is_behind_faces(
            (DVec3::new(anchor.x, height.into(), anchor.y) - placed.origin).as_vec3(),
        )
    }

    async fn gather(&mut self, level: u32, block: Block, meter: &Meter) {
        let placed = self.levels[level as usize];
        let cell = f64::from(self.recipe.cell_size);
        let first = self.first.as_dvec2();
        let convert = |point: Vec3| {
            let point = (point.as_dvec3() + placed.origin) / DVec3::new(cell, 1.0, cell);
            (point - DVec3::new(first.x, 0.0, first.y)).as_vec3()
        };
        let flattest = portable::cos(self.recipe.settings.slope + SLOPE_TOLERANCE);
        let inset = if let Role::Navmesh(inset) = placed.role { Some(inset) } else { None };
        let mut step = Step::new(meter);
        for piece in placed.level.pieces_in(self.recipe.surroundings(block, placed.origin)) {
            let before = self.faces.len();
            let base = match piece.solid {
                Solid::Triangle(_) => piece.base.filter(|_| inset.is_none()),
                Solid::Cuboid(..) | Solid::Convex(..) => Some(piece.bounds().mins.y),
            };
            let tile_wall = placed.level.tiles().is_some()
                && piece.bounds().maxs.y > TileMap::WALL_HEIGHT / 2.0;
            for [a, b, c] in piece.triangles() {
                let Some(normal) = (b - a).cross(c - a).try_normalize() else { continue };
                let flatness = if tile_wall { 0.0 } else { normal.y.abs() };
                let faces_up = normal.y > 0.0;
                let facing =
                    if inset.is_some() || flatness >= flattest && (faces_up || piece.two_sided) {
                        Facing::Floor
                    } else if flatness >= flattest && piece.as_triangle().is_some() {
                        Facing::Flipped
                    } else {
                        Facing::Other
                    };
                let corners = [a, b, c].map(convert);
                let base = base.map(|base| base + placed.origin.y as f32);
                let sheet =
                    (base.is_none() && inset.is_none() && !piece.two_sided).then_some(level);
                self.faces.push(Face { corners, facing, faces_up, base, inset, sheet, flatness });
            }
            step.add(work::FACE * (self.faces.len() - before) as u64).await;
        }
        step.end().await;
    }

    fn cut(&self, face: usize, scanner: &mut Scanner, out: &mut Vec<(u32, Fragment)>) {
        let corners = self.faces[face].corners;
        let plane = Plane::new(corners);
        scanner.scan(corners, self.size, |at, (low, top)| {
            let height = plane.as_ref().map_or(f32::NAN, |it| it.height_at(at.as_vec2()));
            let at_anchor = smaller(top, larger(low, height));
            let fragment = Fragment { low, top, at_anchor, face: face as u32 };
            out.push(((at.y * self.size.x + at.x) as u32, fragment));
        });
    }

    fn sort(&mut self, loose: &[(u32, Fragment)]) {
        for &(square, _) in loose {
            self.starts[square as usize] += 1;
        }
        let mut total = 0;
        for start in &mut self.starts {
            total += *start;
            *start = total;
        }
        self.fragments = vec![Fragment::default(); loose.len()];
        for &(square, fragment) in loose {
            self.starts[square as usize] -= 1;
            self.fragments[self.starts[square as usize] as usize] = fragment;
        }
        for range in self.starts.windows(2).filter(|range| range[1] - range[0] > 1) {
            let pile = &mut self.fragments[range[0] as usize..range[1] as usize];
            if pile.len() > SHORT_PILE {
                pile.sort_unstable_by(|a, b| a.low.total_cmp(&b.low));
                continue;
            }
            for next in 1..pile.len() {
                let fragment = pile[next];
                let mut slot = next;
                while slot > 0 && pile[slot - 1].low > fragment.low {
                    pile[slot] = pile[slot - 1];
                    slot -= 1;
                }
                pile[slot] = fragment;
            }
        }
    }
}
