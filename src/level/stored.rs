//! A level as the baked file holds it. Changing these types changes that file's version.

use glam::{Quat, Vec3};
use parry3d::math::Pose;
use parry3d::shape::{SharedShape, TypedShape};
use serde::{Deserialize, Serialize};

use super::{Level, Piece, Tile, TileMap, shapes};
use crate::util::check;
use crate::{Error, Result};

const TILES: [Tile; 3] = [Tile::Floor, Tile::Wall, Tile::Pit];

#[derive(Serialize, Deserialize)]
pub(crate) enum StoredLevel {
    Tiles(StoredTiles),
    Pieces(Vec<(StoredSolid, u16)>),
    TilesWithSurfaces(StoredTiles, Vec<(StoredSolid, u16)>),
}

#[derive(Serialize, Deserialize)]
pub(crate) struct StoredTiles {
    size: f32,
    columns: usize,
    tiles: Vec<u8>,
}

#[derive(Serialize, Deserialize)]
pub(crate) enum StoredSolid {
    Triangle([Vec3; 3], Option<f32>),
    Convex(Vec3, Quat, StoredShape),
    /// Since version 2.
    TwoSided([Vec3; 3]),
}

#[derive(Serialize, Deserialize)]
pub(crate) enum StoredShape {
    Cuboid(Vec3),
    Capsule(Vec3, Vec3, f32),
    Cylinder(f32, f32),
    Cone(f32, f32),
    Hull(Vec<Vec3>),
}

impl From<&Level> for StoredLevel {
    fn from(level: &Level) -> Self {
        let pieces = || level.pieces.iter().map(|it| (store(it), it.surface)).collect();
        let Some(map) = level.tiles() else { return Self::Pieces(pieces()) };
        let code = |tile| TILES.iter().position(|known| known == tile).unwrap_or(0) as u8;
        let tiles = map.all().iter().map(code).collect();
        let tiles = StoredTiles { size: map.size(), columns: map.columns(), tiles };
        if level.pieces.iter().all(|piece| piece.surface == 0) {
            return Self::Tiles(tiles);
        }
        Self::TilesWithSurfaces(tiles, pieces())
    }
}

#[expect(clippy::wildcard_enum_match_arm, reason = "any other convex shape of parry3d's is a hull")]
fn store(piece: &Piece) -> StoredSolid {
    let (pose, shape) = piece.shape();
    let form = match shape.as_typed_shape() {
        TypedShape::Triangle(it) if piece.two_sided => {
            return StoredSolid::TwoSided(*it.vertices());
        }
        TypedShape::Triangle(it) => return StoredSolid::Triangle(*it.vertices(), piece.base),
        TypedShape::Cuboid(it) => StoredShape::Cuboid(it.half_extents),
        TypedShape::Ball(it) => StoredShape::Capsule(Vec3::ZERO, Vec3::ZERO, it.radius),
        TypedShape::Capsule(it) => StoredShape::Capsule(it.segment.a, it.segment.b, it.radius),
        TypedShape::Cylinder(it) => StoredShape::Cylinder(it.half_height, it.radius),
        TypedShape::Cone(it) => StoredShape::Cone(it.half_height, it.radius),
        TypedShape::Segment(it) => StoredShape::Capsule(it.a, it.b, 0.0),
        _ => StoredShape::Hull(super::piece::hull(shape).0),
    };
    StoredSolid::Convex(pose.translation, pose.rotation, form)
}

impl StoredLevel {
    pub fn restore(self) -> Result<Level> {
        match self {
            Self::Tiles(tiles) => Level::from_tiles(tiles.restore()?),
            Self::Pieces(pieces) => Level::from_pieces(restore_all(pieces)?, None),
            Self::TilesWithSurfaces(tiles, pieces) => {
                Level::from_pieces(restore_all(pieces)?, Some(tiles.restore()?))
            }
        }
    }
}

impl StoredTiles {
    fn restore(self) -> Result<TileMap> {
        let tiles = self.tiles.iter().map(|&code| TILES.get(usize::from(code)).copied());
        let tiles = tiles.collect::<Option<_>>().ok_or(Error::read("a tile is unknown"))?;
        TileMap::new(self.size, self.columns, tiles)
    }
}

fn restore_all(stored: Vec<(StoredSolid, u16)>) -> Result<Vec<Piece>> {
    let mut pieces = Vec::with_capacity(stored.len());
    for (solid, surface) in stored {
        let first = pieces.len();
        restore(solid, &mut pieces)?;
        pieces[first..].iter_mut().for_each(|piece| piece.surface = surface);
    }
    Ok(pieces)
}

fn restore(solid: StoredSolid, out: &mut Vec<Piece>) -> Result<()> {
    let finite = |points: &[Vec3]| points.iter().try_for_each(|&it| check::position("level", it));
    let (pose, form) = match solid {
        StoredSolid::Triangle(corners, base) => {
            out.push(Piece { base, ..Piece::triangle(corners) });
            return finite(&corners);
        }
        StoredSolid::TwoSided(corners) => {
            out.push(Piece { two_sided: true, ..Piece::triangle(corners) });
            return finite(&corners);
        }
        StoredSolid::Convex(at, turn, form) => (Pose::from_parts(at, turn), form),
    };
    let shape = match form {
        StoredShape::Cuboid(half) => SharedShape::cuboid(half.x, half.y, half.z),
        StoredShape::Capsule(Vec3::ZERO, Vec3::ZERO, radius) => SharedShape::ball(radius),
        StoredShape::Capsule(a, b, radius) => {
            finite(&[a, b]).map(|()| SharedShape::capsule(a, b, radius))?
        }
        StoredShape::Cylinder(half, radius) | StoredShape::Cone(half, radius)
            if !(half >= 0.0 && radius >= 0.0) =>
        {
            return Err(Error::read("a shape has a size below zero"));
        }
        StoredShape::Cylinder(half, radius) => SharedShape::cylinder(half, radius),
        StoredShape::Cone(half, radius) => SharedShape::cone(half, radius),
        StoredShape::Hull(points) => {
            finite(&points)?;
            super::piece::hull_of(&points)
                .and_then(|(corners, faces)| SharedShape::convex_mesh(corners, &faces))
                .ok_or(Error::read("a convex shape has no volume"))?
        }
    };
    shapes::split("level", pose, &shape, out)
}
