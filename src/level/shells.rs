//! Finds the meshes that enclose a volume, so that no floor is baked inside them.

use glam::Vec3;
use parry3d::bounding_volume::{Aabb, BoundingVolume};
use parry3d::partitioning::{Bvh, BvhBuildStrategy};
use petgraph::unionfind::UnionFind;
use rustc_hash::FxHashMap;

use super::{Piece, leaves_in};

/// Corners closer than this are one, in meters: exporters repeat a corner for each face.
const WELD: f32 = 1e-4;
/// A mesh that is open only this near its lowest point stands on the ground, in meters.
const OPEN_BOTTOM: f32 = 0.01;
/// A room is at least this high and wide, and has this much air over what is in it, in meters.
const SMALLEST_ROOM: f32 = 1.5;
const OVERHEAD: f32 = 0.5;
/// Meshes this near each other touch, in meters.
const TOUCHING: f32 = 0.05;
/// A mesh is judged by at most this many of its neighbors.
const NEIGHBORS: usize = 256;

struct MeshEdge {
    triangle: u32,
    /// Uses in one direction minus uses in the other: zero wherever the surface is closed.
    balance: i32,
    top: f32,
}

/// Triangles that edges join.
#[derive(Clone)]
struct Shell {
    bounds: Aabb,
    /// The height of its highest open edge.
    highest_gap: f32,
    /// Six times what it encloses: negative if it is wound inward.
    volume: f64,
    two_sided: bool,
}

impl Shell {
    /// Whether it is closed, or lacks only its bottom.
    fn encloses(&self) -> bool {
        let bottom = self.bounds.mins.y + OPEN_BOTTOM;
        self.bounds.maxs.y > bottom && self.highest_gap <= bottom
    }

    fn is_roomy(&self) -> bool {
        self.encloses() && self.bounds.extents().min_element() >= SMALLEST_ROOM
    }

    fn may_be_room(&self) -> bool {
        self.is_roomy() && self.volume < 0.0
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Role {
    /// An open sheet, or a room: its faces are floors and ceilings as they point.
    Surface,
    Solid,
    /// A solid that must be turned right side out.
    InsideOut,
}

pub(super) struct Shells {
    shells: Vec<Shell>,
    /// For each piece.
    shell_of: Vec<u32>,
}

impl Shells {
    pub fn find(pieces: &[Piece]) -> Self {
        let mut joined = UnionFind::<u32>::new(pieces.len());
        let mut corners = FxHashMap::default();
        let mut edges = FxHashMap::<(u32, u32), MeshEdge>::default();
        for (triangle, piece) in (0..).zip(pieces) {
            let Some(points) = piece.as_triangle() else { continue };
            let ids = points.map(|point: Vec3| {
                let next = corners.len() as u32;
                *corners.entry((point / WELD).round().as_ivec3()).or_insert(next)
            });
            for (a, b) in [(0, 1), (1, 2), (2, 0)].into_iter().filter(|&(a, b)| ids[a] != ids[b]) {
                let top = points[a].y.max(points[b].y);
                let key = (ids[a].min(ids[b]), ids[a].max(ids[b]));
                let edge = edges.entry(key).or_insert(MeshEdge { triangle, balance: 0, top });
                edge.balance += if ids[a] < ids[b] { 1 } else { -1 };
                joined.union(edge.triangle, triangle);
            }
        }
        let mut numbers = FxHashMap::default();
        let mut shells = Vec::<Shell>::new();
        let mut shell_of = joined.into_labeling();
        for (label, piece) in shell_of.iter_mut().zip(pieces) {
            let bounds = piece.bounds();
            *label = *numbers.entry(*label).or_insert_with(|| {
                shells.push(Shell {
                    bounds,
                    highest_gap: f32::NEG_INFINITY,
                    volume: 0.0,
                    two_sided: true,
                });
                shells.len() as u32 - 1
            });
            shells[*label as usize].bounds.merge(&bounds);
            shells[*label as usize].two_sided &= piece.two_sided;
        }
        for edge in edges.values().filter(|edge| edge.balance != 0) {
            let gap = &mut shells[shell_of[edge.triangle as usize] as usize].highest_gap;
            *gap = gap.max(edge.top);
        }
        for (piece, &shell) in pieces.iter().zip(&shell_of) {
            let shell = &mut shells[shell as usize];
            // Seen from a point of the bottom, it makes no difference whether that is there.
            let from_bottom = |corner: Vec3| (corner - shell.bounds.mins).as_dvec3();
            let [a, b, c] = piece.as_triangle().unwrap_or_default().map(from_bottom);
            shell.volume += a.dot(b.cross(c));
        }
        Self { shells, shell_of }
    }

    /// Whether the piece at `index` is part of a mesh that encloses nothing.
    pub fn is_open(&self, index: usize) -> bool {
        !self.shells[self.shell_of[index] as usize].encloses()
    }

    /// Makes every triangle face the other way.
    pub fn turn_over(&mut self, pieces: &mut [Piece]) {
        pieces.iter_mut().for_each(Piece::turn_over);
        self.shells.iter_mut().for_each(|shell| shell.volume = -shell.volume);
    }

    /// Sets [`Piece::base`] on the triangles of solids, and turns those right side out that need it.
    pub fn mark(&self, pieces: &mut [Piece]) {
        let bounds: Vec<_> = self.shells.iter().map(|shell| shell.bounds).collect();
        let tree = Bvh::from_leaves(BvhBuildStrategy::Binned, &bounds);
        let roles: Vec<_> = (0..self.shells.len()).map(|index| self.role(index, &tree)).collect();
        for (piece, &shell) in pieces.iter_mut().zip(&self.shell_of) {
            let role = roles[shell as usize];
            if role != Role::Surface {
                piece.base = Some(self.shells[shell as usize].bounds.mins.y);
                piece.two_sided = false;
            }
            if role == Role::InsideOut {
                piece.turn_over();
            }
        }
    }

    fn role(&self, index: usize, tree: &Bvh) -> Role {
        let shell = &self.shells[index];
        let near = || {
            let others =
                leaves_in(tree, shell.bounds.loosened(TOUCHING)).filter(|&it| it as usize != index);
            others.take(NEIGHBORS).map(|other| &self.shells[other as usize])
        };
        let is_furniture = |other: &Shell| {
            shell.bounds.loosened(TOUCHING).contains(&other.bounds)
                && other.bounds.maxs.y + OVERHEAD < shell.bounds.maxs.y
                && !(other.encloses() && other.volume < 0.0)
        };
        let has_inside = shell.may_be_room() || shell.is_roomy() && shell.two_sided;
        if !shell.encloses() || has_inside && near().any(is_furniture) {
            Role::Surface
        } else if shell.volume < 0.0 && (!shell.is_roomy() || near().any(|it| !it.may_be_room())) {
            Role::InsideOut
        } else {
            // One that is wound inward and stands alone may be a room or a solid. Baking gives it
            // a floor inside and one on top.
            Role::Solid
        }
    }
}
