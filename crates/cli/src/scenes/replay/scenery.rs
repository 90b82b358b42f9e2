//! The level's solids, for the page's 3D view. Lengths are centimeters.

use std::collections::{BTreeMap, HashMap, HashSet};

use serde::{Serialize, Serializer};
use sidestep::glam::{IVec3, Vec3};

use super::geometry::centimeters;
use crate::scenes::physics::{Solid, Solids};

/// A mesh with more triangles than this is made coarser.
const MAX_TRIANGLES: usize = 200_000;

type Triangle = [IVec3; 3];

#[derive(Clone, Default, Serialize)]
pub(super) struct Scenery {
    /// The lowest and the highest corner of each box.
    blocks: Vec<[IVec3; 2]>,
    meshes: Vec<Mesh>,
}

/// Triangles that are there from the tick `shown` to just before `hidden`.
#[derive(Clone, Serialize)]
struct Mesh {
    shown: u32,
    hidden: u32,
    #[serde(rename = "steps", serialize_with = "as_steps")]
    triangles: Vec<Triangle>,
}

impl Scenery {
    pub fn of(solids: &Solids) -> Self {
        let (mut blocks, mut faces) = (Vec::new(), Vec::new());
        for part in solids.parts() {
            match part {
                Solid::Block(block) => blocks.push([block.mins, block.maxs].map(centimeters)),
                Solid::Face(face) => faces.push([face.a, face.b, face.c]),
            }
        }
        Self { blocks, meshes: vec![Mesh { shown: 0, hidden: u32::MAX, triangles: fit(&faces) }] }
    }

    /// Takes the triangles that the level has from a tick on. Those that stay are not kept twice.
    pub fn change(&mut self, tick: u32, triangles: &[[Vec3; 3]]) {
        let triangles = fit(triangles);
        let mut new: HashSet<Triangle> = triangles.iter().copied().collect();
        let mut spans: BTreeMap<(u32, u32), Vec<Triangle>> = BTreeMap::new();
        for mesh in self.meshes.extract_if(.., |it| it.hidden == u32::MAX) {
            for triangle in mesh.triangles {
                let hidden = if new.remove(&triangle) { u32::MAX } else { tick };
                spans.entry((mesh.shown, hidden)).or_default().push(triangle);
            }
        }
        for triangle in triangles.into_iter().filter(|it| new.remove(it)) {
            spans.entry((tick, u32::MAX)).or_default().push(triangle);
        }
        let mesh = |((shown, hidden), triangles)| Mesh { shown, hidden, triangles };
        self.meshes.extend(spans.into_iter().map(mesh));
    }
}

/// Merges the corners within ever larger cubes, until few enough triangles are left.
fn fit(triangles: &[[Vec3; 3]]) -> Vec<Triangle> {
    let mut triangles: Vec<Triangle> = triangles.iter().map(|it| it.map(centimeters)).collect();
    let mut cube = 8;
    while triangles.len() > MAX_TRIANGLES {
        let mut firsts = HashMap::new();
        triangles.retain_mut(|triangle| {
            *triangle =
                triangle.map(|it| *firsts.entry(it.div_euclid(IVec3::splat(cube))).or_insert(it));
            let [a, b, c] = *triangle;
            a != b && b != c && c != a
        });
        cube = cube.saturating_mul(2);
    }
    triangles
}

/// Writes each corner as its difference from the last, which is short.
fn as_steps<S: Serializer>(triangles: &[Triangle], to: S) -> Result<S::Ok, S::Error> {
    let corners = triangles.as_flattened();
    let before = std::iter::once(&IVec3::ZERO).chain(corners);
    to.collect_seq(
        corners.iter().zip(before).flat_map(|(it, before)| it.wrapping_sub(*before).to_array()),
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_door_is_shown_only_while_it_is_shut() {
        let (floor, door) = ([Vec3::ZERO, Vec3::X, Vec3::Z], [Vec3::ZERO, Vec3::X, Vec3::Y]);
        let mut scenery = Scenery::default();
        scenery.change(0, &[floor]);
        scenery.change(5, &[floor, door]);
        scenery.change(9, &[floor]);
        let spans: Vec<_> =
            scenery.meshes.iter().map(|it| (it.shown, it.hidden, it.triangles.len())).collect();
        assert_eq!(spans, [(0, u32::MAX, 1), (5, 9, 1)]);
    }

    #[test]
    fn a_fine_mesh_keeps_its_area() {
        let at = |x: i32, z: i32| Vec3::new(x as f32, 0.0, z as f32) / 10.0;
        let squares = (0..400).flat_map(|x| (0..400).map(move |z| (x, z)));
        let halves = |(x, z)| {
            [[at(x, z), at(x, z + 1), at(x + 1, z)], [at(x + 1, z), at(x, z + 1), at(x + 1, z + 1)]]
        };
        let fitted = fit(&squares.flat_map(halves).collect::<Vec<_>>());
        let doubled: i32 = fitted.iter().map(|&[a, b, c]| (b - a).cross(c - a).y).sum();
        assert!(fitted.len() <= MAX_TRIANGLES && (doubled as f32 / 2e4 - 1600.0).abs() < 16.0);
    }
}
