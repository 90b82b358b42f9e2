//! Collision geometry: what projectiles bounce off and what blocks sight.

mod collision;
mod movingai;
mod piece;
mod shapes;
mod sweep;
mod tiles;

use parry3d::bounding_volume::Aabb;
use parry3d::partitioning::{Bvh, BvhBuildStrategy};

pub use collision::{Collision, Empty, Hit};
pub(crate) use piece::{Piece, Solid};
pub use tiles::{Tile, TileMap};

use crate::{Error, Result, check};

/// Most triangles and convex shapes in one level.
pub const MAX_PIECES: usize = 1 << 24;

/// A level's static geometry, checked once and ready for queries through [`Collision`].
#[derive(Clone, Debug)]
pub struct Level {
    pieces: Vec<Piece>,
    /// Leaf `i` bounds `pieces[i]`.
    tree: Bvh,
    /// Kept where the level came from tiles, which bake exactly and far faster than shapes.
    tiles: Option<TileMap>,
}

impl Level {
    fn from_pieces(pieces: Vec<Piece>, tiles: Option<TileMap>) -> Result<Self> {
        if pieces.is_empty() {
            return Err(Error::invalid("level", "is empty: it needs at least one floor"));
        }
        check::count("triangles and shapes in a level", pieces.len(), MAX_PIECES)?;
        let bounds: Vec<Aabb> = pieces.iter().map(Piece::bounds).collect();
        for bound in &bounds {
            check::position("level", bound.mins)?;
            check::position("level", bound.maxs)?;
        }
        Ok(Self { tree: Bvh::from_leaves(BvhBuildStrategy::Binned, &bounds), pieces, tiles })
    }

    /// The box around all the geometry, in meters.
    pub fn bounds(&self) -> Aabb {
        self.tree.root_aabb()
    }

    /// The tiles that the level was made from, if it was.
    pub fn tiles(&self) -> Option<&TileMap> {
        self.tiles.as_ref()
    }
}
