//! What was left out of a level, or put right, when it was made.

use std::fmt;

/// Why a mesh of a file is not solid.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Exclusion {
    /// `LoadOptions::only` or `skip` says so.
    Chosen,
    /// Its name ends in Godot's `-noimp`, `-occonly` or `-navmesh`.
    NotCollision,
    /// Other meshes have Godot's suffixes for collision, and it has none.
    Unmarked,
    /// Meshes that are named for it in Unreal's way, such as `UCX_`, are its collision.
    Replaced,
}

impl fmt::Display for Exclusion {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Chosen => "as asked",
            Self::NotCollision => "for Godot's `-noimp`, `-occonly` or `-navmesh`",
            Self::Unmarked => "since others have Godot's `-col` or the like",
            Self::Replaced => "for Unreal's `UCX_` meshes or the like",
        })
    }
}

/// See [`Level::notes`](super::Level::notes).
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct LoadNotes {
    /// The names of the meshes that are not solid, in order of the cause.
    pub excluded: Vec<(Exclusion, String)>,
    /// The numbers of the lines of an OBJ file that were not understood.
    pub skipped_lines: Vec<usize>,
    /// Whether the ground faced down, so that every face was turned over.
    pub turned_over: bool,
    /// Whether most of the floor was in meshes that are [`Exclusion::Unmarked`].
    pub(crate) lost_most_floor: bool,
}
