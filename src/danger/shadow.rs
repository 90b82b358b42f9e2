//! Stamps a hazard that spreads from a point, leaving out the cells that the level shields.

use glam::{IVec2, Vec2, Vec3, Vec3Swizzles};

use super::raster::{Block, Cover, Mark, Raster, center_of};
use super::subject::Coverage;
use crate::flat::{self, Bounds};
use crate::level::Collision;
use crate::nav::{Grid, Terrain};

/// Rays stop this short of a corner, which may lie on a wall's face, in meters.
const SHORT_OF_CORNER: f32 = 0.01;
/// Gaps narrower than this let no blast through, in meters.
const NARROWEST_GAP: f32 = 0.03;
/// A spread below this moves no shadow by more than the fringe covers, in meters.
const TRIFLING_SPREAD: f32 = 0.15;
/// Cells whose floors differ by more than this are not neighbors, in meters.
const SAME_FLOOR: f32 = 1.0;
/// A corner's ray serves every cell whose floor is this close to its own, in meters.
const SAME_HEIGHT: f32 = 0.02;

/// A hazard that travels in straight lines from `source`.
pub(super) struct Glare<'a> {
    pub source: Vec3,
    /// How far off the source may be, in meters.
    pub doubt: f32,
    pub bounds: Bounds,
    pub span: (f32, f32),
    /// Whether it reaches the cell with this center and floor height, walls aside.
    pub reaches: &'a dyn Fn(Vec2, f32) -> bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Ray {
    Clear,
    Blocked { at: Vec3, piece: Option<u32> },
}

/// Scratch memory for casting shadows.
#[derive(Clone, Debug, Default)]
pub(super) struct Shadows {
    /// The last ray to each corner, and the height it went to.
    corners: Vec<Option<(f32, Ray)>>,
    /// The floor and cover of each column's cell in the layer at hand.
    cells: Vec<Option<(f32, Option<Cover>)>>,
}

impl Shadows {
    pub fn stamp(
        &mut self,
        terrain: &Terrain,
        coverage: &Coverage,
        glare: &Glare,
        out: &mut Raster,
    ) {
        let grid = terrain.grid();
        let block = Block::over(grid, glare.bounds);
        // One column of padding on each side spares the neighbor lookups a bounds check.
        let size = block.high - block.low + 3;
        let index = |column: IVec2| (column - block.low + 1).dot(IVec2::new(1, size.x)) as usize;
        self.corners.clear();
        self.corners.resize(size.element_product() as usize, None);
        let caster = Caster::new(terrain, coverage, glare);
        let mut layers = 1;
        let mut layer = 0;
        while layer < layers {
            self.cells.clear();
            self.cells.resize(self.corners.len(), None);
            for column in block.columns() {
                let center = center_of(grid, column);
                let floors = grid.cells_in(column).map(|cell| grid.height(cell));
                let mut reached = floors.filter(|&floor| (glare.reaches)(center, floor));
                let Some(floor) = reached.nth(layer) else { continue };
                layers = layers.max(layer + 1 + reached.count());
                let corners = [IVec2::ZERO, IVec2::X, IVec2::ONE, IVec2::Y].map(|offset| {
                    let point = flat::lift(grid.corner(column + offset), floor + coverage.chest);
                    let known = &mut self.corners[index(column + offset)];
                    known.take_if(|(height, _)| (*height - point.y).abs() > SAME_HEIGHT);
                    (point, known.get_or_insert_with(|| (point.y, caster.ray(point))).1)
                });
                self.cells[index(column)] = Some((floor, caster.cover(&corners)));
            }
            for column in block.tiles().flat_map(Block::columns) {
                let Some((floor, cover)) = self.cells[index(column)] else { continue };
                let exposed = |other: IVec2| {
                    self.cells[index(other)].is_some_and(|(height, cover)| {
                        (height - floor).abs() < SAME_FLOOR
                            && cover.is_some_and(|c| c <= Cover::Edge)
                    })
                };
                let fringe = || Block { low: column - 1, high: column + 1 }.columns().any(exposed);
                if let Some(cover) = cover.or_else(|| fringe().then_some(Cover::Fringe)) {
                    out.push(
                        column,
                        Mark { floor, from: glare.span.0, until: glare.span.1, cover },
                    );
                }
            }
            layer += 1;
        }
    }
}

struct Caster<'a> {
    level: &'a dyn Collision,
    source: Vec3,
    /// Other places the source may be, in eight directions, if it is in doubt.
    strays: Option<[Vec3; 8]>,
    /// How much lower a crouching chest is, if anyone crouches.
    crouch: Option<f32>,
}

impl<'a> Caster<'a> {
    fn new(terrain: &'a Terrain, coverage: &Coverage, glare: &Glare) -> Self {
        let (level, source) = (terrain.collision(), glare.source);
        let stray = |index: usize| {
            let way = flat::lift(flat::direction(index as f32 * EIGHTH_TURN), 0.0);
            let hit = level.sweep(source, source + way * glare.doubt, 0.0);
            let free = hit.map_or(glare.doubt, |hit| hit.fraction * glare.doubt - NARROWEST_GAP);
            source + way * free.max(0.0)
        };
        let strays = (glare.doubt > TRIFLING_SPREAD).then(|| std::array::from_fn(stray));
        let crouch =
            coverage.largest.can_crouch.then_some(coverage.chest - coverage.crouched_chest);
        Self { level, source, strays, crouch }
    }

    fn ray(&self, to: Vec3) -> Ray {
        let to = to.move_towards(self.source, SHORT_OF_CORNER);
        self.level.sweep(self.source, to, 0.0).map_or(Ray::Clear, |hit| Ray::Blocked {
            at: self.source.lerp(to, hit.fraction),
            piece: hit.piece,
        })
    }

    /// The cover of a cell, given the rays to its corners in turning order.
    fn cover(&self, corners: &[(Vec3, Ray); 4]) -> Option<Cover> {
        let center = corners[0].0.midpoint(corners[2].0);
        let lit = corners.iter().filter(|corner| corner.1 == Ray::Clear).count();
        if lit == corners.len() {
            let hides = |drop: f32| {
                let hidden = |point: Vec3| self.ray(point - Vec3::Y * drop) != Ray::Clear;
                hidden(center) && corners.iter().all(|corner| hidden(corner.0))
            };
            return Some(if self.crouch.is_some_and(hides) { Cover::Low } else { Cover::Open });
        }
        if lit > 0 || (0..4).any(|side| self.leaks(corners[side], corners[(side + 1) % 4])) {
            return Some(Cover::Edge);
        }
        // A shadow moves most when its source moves across the line of sight.
        let strays = self.strays?;
        let ahead = (flat::heading((center - self.source).xz()) / EIGHTH_TURN).round() as i32;
        let sees =
            |turn: i32| self.level.sight(strays[(ahead + turn).rem_euclid(8) as usize], center);
        (sees(2) || sees(-2)).then_some(Cover::Doubtful)
    }

    /// Whether light falls between two shadowed points, through a gap between their blockers.
    fn leaks(&self, a: (Vec3, Ray), b: (Vec3, Ray)) -> bool {
        let (Ray::Blocked { at: stop_a, piece }, Ray::Blocked { at: stop_b, piece: other }) =
            (a.1, b.1)
        else {
            return true;
        };
        // The shadow of one convex piece is convex.
        if piece.is_some() && piece == other {
            return false;
        }
        let (way_a, way_b) = (a.0 - self.source, b.0 - self.source);
        let sine = way_a.normalize_or_zero().cross(way_b.normalize_or_zero()).length();
        let gap = sine * self.source.distance(stop_a).max(self.source.distance(stop_b));
        if gap < NARROWEST_GAP || a.0.distance(b.0) < NARROWEST_GAP {
            return false;
        }
        let middle = a.0.midpoint(b.0);
        let middle = (middle, self.ray(middle));
        self.leaks(a, middle) || self.leaks(middle, b)
    }
}

const EIGHTH_TURN: f32 = std::f32::consts::FRAC_PI_4;

/// Stamps a hazard that walls do not stop.
pub(super) fn stamp_unshielded(grid: &Grid, glare: &Glare, out: &mut Raster) {
    for column in Block::over(grid, glare.bounds).tiles().flat_map(Block::columns) {
        for floor in grid.cells_in(column).map(|cell| grid.height(cell)) {
            if (glare.reaches)(center_of(grid, column), floor) {
                let (from, until) = glare.span;
                out.push(column, Mark { floor, from, until, cover: Cover::Open });
            }
        }
    }
}
