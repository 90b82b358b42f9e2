//! The battle's ground: a mesh, or copies of a street map that are joined at their edges.

use std::f32::consts::TAU;
use std::ops::Range;

use anyhow::{Context, Result};
use rand::Rng;
use rand_pcg::Pcg64;
use sidestep::glam::{IVec2, Quat, Vec3, Vec3Swizzles};
use sidestep::level::{Level, Tile, TileMap};
use sidestep::nav::GridSettings;
use sidestep_cli::scenes::physics::Stage;

/// The most districts in one row of a city.
const ROW: usize = 5;
/// Places on a mesh have this much room, in meters.
const ROOM: f32 = 0.6;
/// The main floor of a mesh is the one that most of so many places have a way to and from.
const SAMPLES: usize = 40;
/// Something this high over a floor is still over it, in meters.
const OVER: f32 = 1.6;

pub struct City {
    pub stage: Stage,
    /// Those that have room to stand and lead to each other.
    places: Places,
}

enum Places {
    /// Of the first district, which has `side` tiles of `size` meters.
    Tiles {
        tiles: Vec<IVec2>,
        side: IVec2,
        size: f32,
    },
    Points(Vec<Vec3>),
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
        let places = Places::Tiles { tiles: places, side, size: tiles.size() };
        Ok(Self { stage: Stage::from_tiles(tiles)?, places })
    }

    /// One district.
    pub fn on_mesh(level: Level) -> Result<Self> {
        let stage = Stage::from_level(level, &GridSettings::default())?;
        let terrain = &stage.terrain;
        let roomy = terrain.grid().cells().filter(|cell| cell.clearance >= ROOM);
        let mut places: Vec<Vec3> = roomy.map(|cell| cell.center).step_by(7).collect();
        let leads = |from, to| terrain.reachable(from, to, ROOM / 2.0) == Ok(true);
        let are_joined = |a: Vec3, b: Vec3| leads(a, b) && leads(b, a);
        let samples = places.iter().copied().step_by(places.len() / SAMPLES + 1);
        let company = |&place: &Vec3| samples.clone().filter(|&it| are_joined(place, it)).count();
        let middle =
            samples.clone().max_by_key(company).context("the level has no room to stand")?;
        places.retain(|&place| are_joined(middle, place));
        Ok(Self { stage, places: Places::Points(places) })
    }

    /// A place to stand in a district.
    pub fn place(&self, district: usize, random: &mut Pcg64) -> Vec3 {
        match self.places {
            Places::Points(ref points) => points[random.random_range(0..points.len())],
            Places::Tiles { ref tiles, side, size } => {
                let block = IVec2::new((district % ROW) as i32, (district / ROW) as i32);
                let tile = tiles[random.random_range(0..tiles.len())];
                let tile = (block * side + mirror(tile, block, side)).as_vec2();
                let [x, z] = [tile.x, tile.y].map(|at| at + random.random_range(0.0..1.0));
                Vec3::new(x, 0.0, z) * size
            }
        }
    }

    /// The height of the floor that a point is on or just over.
    pub fn floor(&self, point: Vec3) -> Option<f32> {
        if let Some(tiles) = &self.stage.tiles {
            let tile = (point.xz() / tiles.size()).floor().as_ivec2();
            return (tiles.get(tile) == Tile::Floor).then_some(0.0);
        }
        let grid = self.stage.terrain.grid();
        let cell = grid.cell_under(point).or_else(|| grid.cell_under(point - Vec3::Y * OVER / 2.0));
        cell.map(|cell| cell.center.y)
    }

    pub fn is_open(&self, point: Vec3) -> bool {
        self.floor(point).is_some()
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
