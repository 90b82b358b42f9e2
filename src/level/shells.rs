//! Finds the meshes that enclose a volume, so that no floor is baked inside them.

use glam::Vec3;
use petgraph::unionfind::UnionFind;
use rustc_hash::FxHashMap;

use super::{Piece, Solid};

/// Corners closer than this are one, in meters: exporters repeat a corner for each face.
const WELD: f32 = 1e-4;
/// A mesh that is open only this near its lowest point stands on the ground, in meters.
const OPEN_BOTTOM: f32 = 0.01;

struct MeshEdge {
    triangle: u32,
    /// Uses in one direction minus uses in the other: zero wherever the surface is closed.
    balance: i32,
    top: f32,
}

/// Sets [`Piece::base`] on the triangles of each mesh that is closed, or lacks only its bottom.
pub(super) fn mark(pieces: &mut [Piece]) {
    let mut meshes = UnionFind::<u32>::new(pieces.len());
    let mut corners = FxHashMap::default();
    let mut edges = FxHashMap::<(u32, u32), MeshEdge>::default();
    for (triangle, piece) in (0..).zip(&*pieces) {
        let Solid::Triangle(shape) = &piece.solid else { continue };
        let points = shape.vertices();
        let ids = points.map(|point: Vec3| {
            let next = corners.len() as u32;
            *corners.entry((point / WELD).round().as_ivec3()).or_insert(next)
        });
        for (a, b) in [(0, 1), (1, 2), (2, 0)].into_iter().filter(|&(a, b)| ids[a] != ids[b]) {
            let top = points[a].y.max(points[b].y);
            let key = (ids[a].min(ids[b]), ids[a].max(ids[b]));
            let edge = edges.entry(key).or_insert(MeshEdge { triangle, balance: 0, top });
            edge.balance += if ids[a] < ids[b] { 1 } else { -1 };
            meshes.union(edge.triangle, triangle);
        }
    }
    let mesh_of = meshes.into_labeling();
    let mut lowest = vec![f32::INFINITY; pieces.len()];
    let mut highest = vec![f32::NEG_INFINITY; pieces.len()];
    let mut highest_gap = vec![f32::NEG_INFINITY; pieces.len()];
    for (piece, &mesh) in pieces.iter().zip(&mesh_of) {
        lowest[mesh as usize] = lowest[mesh as usize].min(piece.bounds().mins.y);
        highest[mesh as usize] = highest[mesh as usize].max(piece.bounds().maxs.y);
    }
    for edge in edges.values().filter(|edge| edge.balance != 0) {
        let gap = &mut highest_gap[mesh_of[edge.triangle as usize] as usize];
        *gap = gap.max(edge.top);
    }
    for (piece, mesh) in pieces.iter_mut().zip(mesh_of.into_iter().map(|mesh| mesh as usize)) {
        let bottom = lowest[mesh] + OPEN_BOTTOM;
        let encloses = highest[mesh] > bottom && highest_gap[mesh] <= bottom;
        piece.base = encloses.then_some(lowest[mesh]);
    }
}
