//! The meshes of a file with their names, which choose the solid ones.

use glam::Vec3;
use parry3d::bounding_volume::{Aabb, BoundingVolume};
use rustc_hash::FxHashSet;
use wildmatch::WildMatch;

use super::piece::hull_of;
use super::{Exclusion, Level, Piece};
use crate::util::{check, text};
use crate::{Coordinates, Error, Result};

/// Godot's suffixes, from its manual's "Node type customization using name suffixes".
const GODOT_SOLID: [&str; 2] = ["col", "colonly"];
const GODOT_CONVEX: [&str; 2] = ["convcol", "convcolonly"];
const GODOT_NOT_SOLID: [&str; 3] = ["noimp", "occonly", "navmesh"];
/// Unreal's prefixes for a box, a capsule, a sphere and a convex shape.
const UNREAL: [&str; 4] = ["ubx_", "ucp_", "usp_", "ucx_"];
/// Marked meshes are a level's whole collision if they have this share of the others' floor.
const ENOUGH_FLOOR: f32 = 0.25;
/// If the others have this many times their floor, that is probably not meant.
const LOST_FLOOR: f32 = 2.0;
/// A mesh that reaches this far above and beyond all collision is the sky, in meters.
const SKY: f32 = 2.0;
/// A name is cut to this many letters, since each use keeps a copy.
const LONGEST_NAME: usize = 256;
const MAX_PATTERNS: usize = 256;

/// A node, a mesh or a material. What is said of it holds for all that is under it.
pub(super) struct Name {
    pub text: String,
    /// It comes earlier in the list.
    pub parent: Option<usize>,
    pub is_material: bool,
}

pub(super) struct NamedMesh {
    /// The last of its names.
    pub name: usize,
    pub two_sided: bool,
    pub triangles: Vec<[Vec3; 3]>,
}

#[derive(Default)]
pub(super) struct MeshFile {
    pub names: Vec<Name>,
    pub meshes: Vec<NamedMesh>,
    pub skipped_lines: Vec<usize>,
}

/// Which meshes are wanted: see the same fields of [`LoadOptions`](super::LoadOptions).
pub(super) struct Choice<'a> {
    pub only: &'a [String],
    pub skip: &'a [String],
    pub collision_names: bool,
}

impl MeshFile {
    /// Adds a name, and returns its number.
    pub fn name(&mut self, text: &str, parent: Option<usize>, is_material: bool) -> usize {
        self.names.push(Name {
            text: text.chars().take(LONGEST_NAME).collect(),
            parent,
            is_material,
        });
        self.names.len() - 1
    }

    pub fn into_level(mut self, game: Coordinates, choice: &Choice) -> Result<Level> {
        self.meshes.retain(|mesh| !mesh.triangles.is_empty());
        if self.meshes.is_empty() {
            return Err(Error::read(
                "it has no triangles; export the level's faces, not only points or lines",
            ));
        }
        for triangle in self.meshes.iter_mut().flat_map(|mesh| &mut mesh.triangles) {
            *triangle = game.winding_in(triangle.map(|corner| game.vector_in(corner)));
            triangle.iter().try_for_each(|&corner| check::position("vertices", corner))?;
        }
        let (exclusions, lost_most_floor) = self.exclusions(choice)?;
        let convex = self.meshes_of(|name| {
            choice.collision_names && has_suffix(name, &GODOT_CONVEX, &['-', '$'])
        });
        let labels = self.labels();
        let mut pieces = Vec::new();
        let mut excluded = Vec::new();
        for ((mesh, exclusion), is_convex) in self.meshes.iter().zip(exclusions).zip(convex) {
            let hull = is_convex.then(|| hull(&mesh.triangles)).flatten();
            let piece = |&corners| Piece { two_sided: mesh.two_sided, ..Piece::triangle(corners) };
            match exclusion {
                Some(why) => excluded.push((why, labels[mesh.name])),
                None => pieces.extend(hull.as_ref().unwrap_or(&mesh.triangles).iter().map(piece)),
            }
        }
        if pieces.is_empty() {
            return Err(Error::read("every mesh in it is left out by name, so nothing is solid"));
        }
        excluded.sort_unstable();
        excluded.dedup();
        let mut level = Level::from_mesh(pieces)?;
        level.notes.excluded =
            excluded.into_iter().map(|(why, name)| (why, name.to_owned())).collect();
        level.notes.lost_most_floor = lost_most_floor;
        level.notes.skipped_lines = self.skipped_lines;
        Ok(level)
    }

    /// For each mesh, why it is not solid, and whether most of the floor is unmarked and so left out.
    fn exclusions(&self, choice: &Choice) -> Result<(Vec<Option<Exclusion>>, bool)> {
        let mut lost_most_floor = false;
        let mut found = vec![None; self.meshes.len()];
        let exclude = |found: &mut Vec<Option<_>>, which: Vec<bool>, why| {
            found.iter_mut().zip(which).filter(|it| it.1).for_each(|it| *it.0 = it.0.or(Some(why)));
        };
        let others = |which: Vec<bool>| which.into_iter().map(|it| !it).collect();
        exclude(&mut found, self.matching("skip", choice.skip)?, Exclusion::Chosen);
        if !choice.only.is_empty() {
            exclude(&mut found, others(self.matching("only", choice.only)?), Exclusion::Chosen);
        } else if choice.collision_names {
            let unwanted =
                self.meshes_of(|name| has_suffix(name, &GODOT_NOT_SOLID, &['-', '$', '_']));
            // A file of nothing but a navmesh is loaded for that.
            if unwanted.contains(&false) {
                exclude(&mut found, unwanted, Exclusion::NotCollision);
            }
            // Godot takes `_col` too, but so is many a column named.
            let marked = self.meshes_of(|name| {
                has_suffix(name, &[GODOT_SOLID, GODOT_CONVEX].concat(), &['-', '$'])
            });
            if let Some([kept, lost]) = self.floor_areas(&marked, &found)
                && kept >= ENOUGH_FLOOR * lost
            {
                lost_most_floor = lost > LOST_FLOOR * kept;
                exclude(&mut found, others(marked), Exclusion::Unmarked);
            }
            exclude(&mut found, self.replaced(), Exclusion::Replaced);
        }
        Ok((found, lost_most_floor))
    }

    /// For each mesh, whether one of its names passes a test.
    fn meshes_of(&self, test: impl Fn(&Name) -> bool) -> Vec<bool> {
        let mut passes: Vec<bool> = Vec::with_capacity(self.names.len());
        for name in &self.names {
            passes.push(name.parent.is_some_and(|parent| passes[parent]) || test(name));
        }
        self.meshes.iter().map(|mesh| passes[mesh.name]).collect()
    }

    /// For each name, that of the nearest node or mesh that has any.
    fn labels(&self) -> Vec<&str> {
        let mut labels: Vec<&str> = Vec::with_capacity(self.names.len());
        for name in &self.names {
            let is_telling = !name.text.is_empty() && !name.is_material;
            labels.push(if is_telling {
                &name.text
            } else {
                name.parent.map_or("(no name)", |it| labels[it])
            });
        }
        labels
    }

    fn matching(&self, option: &str, patterns: &[String]) -> Result<Vec<bool>> {
        check::count("patterns of names", patterns.len(), MAX_PATTERNS)?;
        let mut any = vec![false; self.meshes.len()];
        for pattern in patterns {
            let matcher = WildMatch::new_case_insensitive(pattern.trim());
            let matches = self.meshes_of(|name| matcher.matches(&name.text));
            if !matches.contains(&true) {
                let near = text::nearest(pattern, self.names.iter().map(|name| name.text.as_str()));
                let hint = near.map(|name| format!("; did you mean {name:?}?")).unwrap_or_default();
                let problem =
                    format!("has {pattern:?}, which names no node, mesh or material{hint}");
                return Err(Error::invalid(option, problem));
            }
            any.iter_mut().zip(matches).for_each(|(any, matches)| *any |= matches);
        }
        Ok(any)
    }

    /// The floor of the marked meshes, if there are any, and that of the others but for a sky.
    fn floor_areas(&self, marked: &[bool], excluded: &[Option<Exclusion>]) -> Option<[f32; 2]> {
        let with = |wanted: bool| {
            let all = self.meshes.iter().zip(marked).zip(excluded);
            all.filter(move |it| *it.0.1 == wanted && it.1.is_none()).map(|it| it.0.0)
        };
        let collision = with(true).map(NamedMesh::bounds).reduce(|a, b| a.merged(&b))?;
        let airspace = Aabb::new(collision.mins, collision.maxs + Vec3::splat(SKY));
        let is_sky = |mesh: &NamedMesh| mesh.bounds().contains(&airspace) && mesh.has_roof();
        let others: f32 = with(false).filter(|mesh| !is_sky(mesh)).map(NamedMesh::floor_area).sum();
        Some([with(true).map(NamedMesh::floor_area).sum(), others])
    }

    /// For each mesh, whether another is named `UCX_`, then its name, then perhaps a number.
    fn replaced(&self) -> Vec<bool> {
        let owner = |name: &Name| {
            let lower = name.text.to_lowercase();
            UNREAL.iter().find_map(|prefix| lower.strip_prefix(prefix)).map(str::to_owned)
        };
        let mut owners = FxHashSet::default();
        for owner in self.names.iter().filter_map(owner) {
            let unnumbered = owner.rsplit_once(['_', '.']).filter(|it| it.1.parse::<u32>().is_ok());
            owners.extend(unnumbered.map(|it| it.0.to_owned()));
            owners.insert(owner);
        }
        let is_collision = self.meshes_of(|name| owner(name).is_some());
        // Only its own node and mesh count: what hangs under a replaced node has its own collision.
        let is_owner = |mesh: &NamedMesh| {
            let chain = std::iter::successors(Some(&self.names[mesh.name]), |it| {
                Some(&self.names[it.parent?])
            });
            chain.skip(1).take(2).any(|name| owners.contains(&name.text.to_lowercase()))
        };
        self.meshes
            .iter()
            .zip(is_collision)
            .map(|(mesh, is_collision)| !is_collision && is_owner(mesh))
            .collect()
    }
}

impl NamedMesh {
    fn bounds(&self) -> Aabb {
        Aabb::from_points(self.triangles.as_flattened().iter().copied())
    }

    /// Of the faces that point up, seen from above, in square meters.
    fn floor_area(&self) -> f32 {
        self.triangles.iter().map(|&[a, b, c]| (b - a).cross(c - a).y.max(0.0) / 2.0).sum()
    }

    fn has_roof(&self) -> bool {
        let ceiling: f32 =
            self.triangles.iter().map(|&[a, b, c]| (c - a).cross(b - a).y.max(0.0) / 2.0).sum();
        ceiling > self.floor_area() / 2.0
    }
}

/// Whether a name ends in a suffix, but for the number that a copy gets.
fn has_suffix(name: &Name, suffixes: &[&str], separators: &[char]) -> bool {
    let is_number = |letter: char| letter.is_ascii_digit() || ". _".contains(letter);
    let last = name.text.trim_end_matches(is_number).rsplit_once(separators);
    !name.is_material
        && last.is_some_and(|it| suffixes.iter().any(|suffix| it.1.eq_ignore_ascii_case(suffix)))
}

fn hull(triangles: &[[Vec3; 3]]) -> Option<Vec<[Vec3; 3]>> {
    let (corners, faces) = hull_of(triangles.as_flattened())?;
    Some(faces.iter().map(|face| face.map(|index| corners[index as usize])).collect())
}
