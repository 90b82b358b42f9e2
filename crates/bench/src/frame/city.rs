//! The battle's ground: one or more copies of a street map, joined at their edges.

use std::f32::consts::TAU;
use std::ops::Range;

use anyhow::Result;
use rand::Rng;
use rand_pcg::Pcg64;
use sidestep::glam::{IVec2, Quat, Vec3, Vec3Swizzles};
use sidestep::level::{Tile, TileMap};
use sidestep_cli::scenes::physics::Stage;

/// The most districts in one row of a city.
const ROW: usize = 5;

/// Districts, each a copy of one map.
pub struct City {
    pub stage: Stage,
    pub tiles: TileMap,
    /// The tiles of one district.
    side: IVec2,
    /// The tiles of the first district that have room to stand and lead to each other.
    places: Vec<IVec2>,
}

impl City {
    /// Every other copy is mirrored, so that the streets join. A wall runs around the whole.
    pub fn new(map: &TileMap, districts: usize) -> Result<Self> {
        let side = IVec2::new(map.columns() as i32, map.rows() as i32);
        let size = side * IVec2::new(districts.min(ROW) as i32, districts.div_ceil(ROW) as i32);
        let tile = |at: IVec2| {
            let block = at / side;
            let edge = at.min_element() == 0 || (size - at).min_element() == 1;
            if edge || block.y as usize * ROW + block.x as usize >= districts {
                Tile::Wall
            } else {
                map.get(mirror(at % side, block, side))
            }
        };
        let tiles = TileMap::new(map.size(), size.x as usize, all(size).map(tile).collect())?;
        let places = streets(map, side);
        anyhow::ensure!(!places.is_empty(), "the map has no room to stand");
        Ok(Self { stage: Stage::from_tiles(tiles.clone())?, tiles, side, places })
    }

    /// A place to stand in a district.
    pub fn place(&self, district: usize, random: &mut Pcg64) -> Vec3 {
        let block = IVec2::new((district % ROW) as i32, (district / ROW) as i32);
        let tile = self.places[random.random_range(0..self.places.len())];
        let tile = (block * self.side + mirror(tile, block, self.side)).as_vec2();
        let [x, z] = [tile.x, tile.y].map(|at| at + random.random_range(0.0..1.0));
        Vec3::new(x, 0.0, z) * self.tiles.size()
    }

    /// The tile under a point.
    pub fn tile(&self, point: Vec3) -> IVec2 {
        (point.xz() / self.tiles.size()).floor().as_ivec2()
    }

    /// Whether a point lies over a floor.
    pub fn is_open(&self, point: Vec3) -> bool {
        self.tiles.get(self.tile(point)) == Tile::Floor
    }
}

/// A level step of some length, in any direction.
pub fn offset(random: &mut Pcg64, length: Range<f32>) -> Vec3 {
    Quat::from_rotation_y(random.random_range(0.0..TAU)) * Vec3::Z * random.random_range(length)
}

/// Every tile of a rectangle, row after row.
pub fn all(size: IVec2) -> impl Iterator<Item = IVec2> {
    (0..size.y).flat_map(move |z| (0..size.x).map(move |x| IVec2::new(x, z)))
}

fn mirror(tile: IVec2, block: IVec2, side: IVec2) -> IVec2 {
    IVec2::select((block % 2).cmpeq(IVec2::ONE), side - 1 - tile, tile)
}

/// The largest connected set of tiles with floor all around them.
fn streets(map: &TileMap, side: IVec2) -> Vec<IVec2> {
    let has_clearance = |&at: &IVec2| {
        let inside = at.min_element() > 1 && (side - at).min_element() > 2;
        inside && all(IVec2::splat(3)).all(|step| map.get(at + step - 1) == Tile::Floor)
    };
    let index = |at: IVec2| (at.y * side.x + at.x) as usize;
    let mut seen = vec![false; map.columns() * map.rows()];
    let mut largest = Vec::new();
    for start in all(side).filter(has_clearance) {
        let mut found = vec![start];
        let mut next = 0;
        if std::mem::replace(&mut seen[index(start)], true) {
            continue;
        }
        while let Some(&at) = found.get(next) {
            let around = [IVec2::X, IVec2::Y, IVec2::NEG_X, IVec2::NEG_Y].map(|step| at + step);
            let open = around.into_iter().filter(has_clearance);
            found.extend(open.filter(|&at| !std::mem::replace(&mut seen[index(at)], true)));
            next += 1;
        }
        if found.len() > largest.len() {
            largest = found;
        }
    }
    largest
}
