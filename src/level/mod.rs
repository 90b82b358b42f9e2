//! Collision geometry: what projectiles bounce off and what blocks sight.

mod bins;
mod collision;
#[cfg(feature = "gltf")]
mod gltf;
mod load;
mod mesh;
mod movingai;
#[cfg(any(feature = "obj", feature = "gltf"))]
mod named;
mod notes;
#[cfg(feature = "obj")]
mod obj;
mod piece;
mod shapes;
mod shells;
mod stored;
mod surfaces;
mod sweep;
mod tiles;
mod wide;
mod winding;

use glam::Vec3;
use parry3d::bounding_volume::Aabb;
use parry3d::partitioning::{Bvh, BvhBuildStrategy, BvhNode};

pub use collision::{Collision, Empty, Hit};
pub use load::LoadOptions;
pub use notes::{Exclusion, LoadNotes};
pub(crate) use piece::{Piece, Solid};
pub(crate) use stored::StoredLevel;
pub(crate) use sweep::sweep_box;
pub use tiles::{Tile, TileMap};

use crate::util::check;
use crate::{Error, Result};

/// Most triangles and convex shapes in one level.
pub const MAX_PIECES: usize = 1 << 24;

/// A level's static geometry, checked once and ready for queries through [`Collision`].
#[derive(Clone, Debug)]
pub struct Level {
    pieces: Vec<Piece>,
    /// Leaf `i` bounds `pieces[i]`.
    tree: Bvh,
    bins: Option<bins::Bins>,
    wide: wide::WideTree,
    /// Kept where the level came from tiles, which bake exactly and far faster than shapes.
    tiles: Option<TileMap>,
    notes: LoadNotes,
}

/// The ways to find pieces by their boxes. They are made together, since they must agree.
fn index(bounds: &[Aabb]) -> (Bvh, Option<bins::Bins>, wide::WideTree) {
    let tree = Bvh::from_leaves(BvhBuildStrategy::Binned, bounds);
    let bins = bins::Bins::new(bounds, tree.root_aabb());
    let wide = wide::WideTree::new(&tree);
    (tree, bins, wide)
}

/// As [`Bvh::intersect_aabb`], which would borrow `area` for as long as the tree.
pub(crate) fn leaves_in(tree: &Bvh, area: Aabb) -> impl Iterator<Item = u32> {
    let area = BvhNode::leaf(area, 0);
    tree.leaves(move |node| node.intersects(&area))
}

impl Level {
    pub(crate) fn from_pieces(pieces: Vec<Piece>, tiles: Option<TileMap>) -> Result<Self> {
        if pieces.is_empty() {
            return Err(Error::invalid("level", "is empty: it needs at least one floor"));
        }
        check::count("triangles and shapes in a level", pieces.len(), MAX_PIECES)?;
        let bounds: Vec<Aabb> = pieces.iter().map(Piece::bounds).collect();
        for bound in &bounds {
            check::position("level", bound.mins)?;
            check::position("level", bound.maxs)?;
        }
        let (tree, bins, wide) = index(&bounds);
        Ok(Self { bins, wide, tree, pieces, tiles, notes: LoadNotes::default() })
    }

    /// The box around all the geometry, in meters.
    pub fn bounds(&self) -> Aabb {
        self.tree.root_aabb()
    }

    /// The level's surface in meters, counterclockwise seen from outside. Round shapes are
    /// approximated.
    pub fn triangles(&self) -> impl Iterator<Item = [Vec3; 3]> + '_ {
        self.pieces.iter().flat_map(Piece::triangles)
    }

    pub(crate) fn piece_count(&self) -> usize {
        self.pieces.len()
    }

    /// The pieces whose boxes meet `area`.
    pub(crate) fn pieces_in(&self, area: Aabb) -> impl Iterator<Item = &Piece> {
        leaves_in(&self.tree, area).map(|index| &self.pieces[index as usize])
    }

    /// What was left out or put right when it was made. A baked file does not keep this.
    pub fn notes(&self) -> &LoadNotes {
        &self.notes
    }

    /// The tiles that the level was made from, if it was.
    pub fn tiles(&self) -> Option<&TileMap> {
        self.tiles.as_ref()
    }
}
