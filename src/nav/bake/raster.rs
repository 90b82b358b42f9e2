//! Cuts triangles into fragments, one for the square around each anchor that they touch.

use glam::{DVec3, IVec2, Vec2, Vec3, Vec3Swizzles};

use super::polygon::Polygon;
use super::{Block, Recipe};
use crate::Result;
use crate::level::{Solid, TileMap};
use crate::nav::chunk::CHUNK;
use crate::nav::scenery::{Placed, Role};
use crate::util::check;

/// Most fragments in one block: some 600 surfaces over every anchor.
const MAX_FRAGMENTS: usize = 1 << 24;
/// Surfaces this close in height touch, in meters.
pub(super) const TOUCHING: f32 = 0.005;
/// Keeps a ramp of exactly the steepest slope walkable, in radians.
const SLOPE_TOLERANCE: f32 = 0.002;
/// Where a square is probed, in cells from its anchor. Levels are often drawn on round numbers, and
/// a probe on the edge between two triangles would meet both or neither.
const PROBE: Vec2 = Vec2::new(0.001_37, 0.000_61);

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
    pub fn new(recipe: &'a Recipe, block: Block, levels: &'a [&'a Placed]) -> Result<Self> {
        let first = block.low * CHUNK - recipe.margin();
        let size = (block.high - block.low + 1) * CHUNK + 2 * recipe.margin() + 1;
        let starts = vec![0; size.element_product() as usize + 1];
        let mut raster =
            Self { recipe, first, size, faces: vec![], levels, starts, fragments: vec![] };
        for (number, _) in (0..).zip(levels).filter(|it| it.1.role != Role::Backdrop) {
            raster.gather(number, block);
        }
        let mut loose = Vec::new();
        for face in 0..raster.faces.len() {
            raster.cut(face, &mut loose);
            check::count("surfaces over one spot of a level", loose.len(), MAX_FRAGMENTS)?;
        }
        raster.sort(&loose);
        Ok(raster)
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

    /// A fragment's height over a point in cells from the anchor at `at`, or NaN if it is not there.
    pub fn height_of(&self, fragment: &Fragment, at: IVec2, offset: Vec2) -> f32 {
        height_at(self.face(fragment).corners, at.as_vec2() + offset + PROBE)
    }

    /// The shape of a fragment in the square around `at`.
    pub fn shape(&self, fragment: &Fragment, at: IVec2) -> Polygon {
        let low = at.as_vec2() - 0.5;
        let high = at.as_vec2() + 0.5;
        Polygon::new(self.face(fragment).corners)
            .between(2, low.y, high.y)
            .between(0, low.x, high.x)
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

    fn gather(&mut self, level: u32, block: Block) {
        let placed = self.levels[level as usize];
        let cell = f64::from(self.recipe.cell_size);
        let first = self.first.as_dvec2();
        let convert = |point: Vec3| {
            let point = (point.as_dvec3() + placed.origin) / DVec3::new(cell, 1.0, cell);
            (point - DVec3::new(first.x, 0.0, first.y)).as_vec3()
        };
        let flattest = (self.recipe.settings.slope + SLOPE_TOLERANCE).cos();
        let inset = if let Role::Navmesh(inset) = placed.role { Some(inset) } else { None };
        for piece in placed.level.pieces_in(self.recipe.surroundings(block, placed.origin)) {
            let bounds = piece.bounds();
            let base = match piece.solid {
                Solid::Triangle(_) => piece.base.filter(|_| inset.is_none()),
                Solid::Cuboid(..) | Solid::Convex(..) => Some(bounds.mins.y),
            };
            let tile_wall =
                placed.level.tiles().is_some() && bounds.maxs.y > TileMap::WALL_HEIGHT / 2.0;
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
        }
    }

    fn cut(&self, face: usize, out: &mut Vec<(u32, Fragment)>) {
        let corners = self.faces[face].corners;
        let triangle = Polygon::new(corners);
        let squares = |low: f32, high: f32, count: i32| {
            ((low - 0.5).ceil() as i32).max(0)..=((high + 0.5).floor() as i32).min(count - 1)
        };
        let (least, most) = triangle.extent();
        for z in squares(least.z, most.z, self.size.y) {
            let row = triangle.between(2, z as f32 - 0.5, z as f32 + 0.5);
            let (left, right) = row.extent();
            for x in squares(left.x, right.x, self.size.x) {
                let (low, top) = if left.y == right.y {
                    (left, right)
                } else {
                    row.between(0, x as f32 - 0.5, x as f32 + 0.5).extent()
                };
                if low.y <= top.y {
                    let at_anchor = height_at(corners, Vec2::new(x as f32, z as f32) + PROBE);
                    let at_anchor = at_anchor.clamp(low.y, top.y);
                    let fragment =
                        Fragment { low: low.y, top: top.y, at_anchor, face: face as u32 };
                    out.push(((z * self.size.x + x) as u32, fragment));
                }
            }
        }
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
        for range in self.starts.windows(2) {
            self.fragments[range[0] as usize..range[1] as usize]
                .sort_unstable_by(|a, b| a.low.total_cmp(&b.low));
        }
    }
}

/// The height of a triangle over a point, or NaN where it is not over it.
fn height_at(corners: [Vec3; 3], point: Vec2) -> f32 {
    let [a, b, c] = corners.map(|corner| corner.xz().as_dvec2() - point.as_dvec2());
    let weights = DVec3::new(b.perp_dot(c), c.perp_dot(a), a.perp_dot(b));
    if weights.min_element() <= 0.0 && weights.max_element() >= 0.0 {
        return f32::NAN;
    }
    let heights = Vec3::from(corners.map(|corner| corner.y)).as_dvec3();
    (weights.dot(heights) / weights.element_sum()) as f32
}
