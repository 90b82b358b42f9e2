//! The levels that battles are fought on.

use std::f32::consts::TAU;

use anyhow::Result;
use rand::{Rng, SeedableRng};
use rand_pcg::Pcg64;
use sidestep::glam::{IVec2, Quat, Vec3, Vec3Swizzles, vec3};
use sidestep::level::{Level, LoadOptions, TileMap};

use super::city::{City, all};

/// The width of a tile of Paris, in meters.
const TILE: f32 = 0.5;
/// The open field's width, in meters.
const FIELD: usize = 100;
/// The hills have this many squares on a side, of two triangles each, and each this wide in meters.
const SQUARES: i32 = 708;
const SQUARE: f32 = 0.25;
/// Houses, walls and crates on the hills: how many, and half their size in meters.
const CLUTTER: [(usize, Vec3); 3] =
    [(30, vec3(4.0, 4.0, 3.0)), (60, vec3(3.0, 1.2, 0.15)), (120, vec3(0.6, 1.0, 0.6))];

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
pub enum Ground {
    Paris,
    Field,
    Dungeon,
    Zdm2,
    Hills,
}

impl Ground {
    pub const MESHES: [Self; 3] = [Self::Dungeon, Self::Zdm2, Self::Hills];

    /// Its file in the data folder, unless it is generated.
    pub fn file(self) -> Option<&'static str> {
        match self {
            Self::Paris => Some("grids/Paris_1_512.map"),
            Self::Dungeon => Some("levels/dungeon.obj"),
            Self::Zdm2 => Some("levels/zdm2.glb"),
            Self::Field | Self::Hills => None,
        }
    }

    /// Only tiles are laid out in several `districts`.
    pub fn city(self, districts: usize) -> Result<City> {
        let Some(file) = self.file() else {
            return match self {
                Self::Field => City::new(
                    &TileMap::from_rows(1.0, &vec![".".repeat(FIELD + 2); FIELD + 2])?,
                    districts,
                ),
                _ => City::on_mesh(hills()?),
            };
        };
        let path = sidestep_cli::public_data(file)?;
        match self {
            Self::Paris => City::new(&TileMap::load_moving_ai(path, TILE)?, districts),
            _ => City::on_mesh(Level::load(path, &LoadOptions::default())?),
        }
    }
}

/// A million triangles of rolling ground, with things on it to hide behind.
fn hills() -> Result<Level> {
    let height = |at: Vec3| {
        1.5 * (at.x / 14.0).sin() * (at.z / 17.0).cos() + 0.1 * (at.x + at.z / 2.0).sin()
    };
    let on_ground = |at: Vec3| at.with_y(height(at));
    let corner = |at: IVec2| on_ground((at.as_vec2() * SQUARE).extend(0.0).xzy());
    let mut corners: Vec<Vec3> = all(IVec2::splat(SQUARES + 1)).map(corner).collect();
    let number = |at: IVec2| (at.y * (SQUARES + 1) + at.x) as u32;
    let square = |at: IVec2| {
        [[IVec2::ZERO, IVec2::Y, IVec2::X], [IVec2::X, IVec2::Y, IVec2::ONE]]
            .map(|face| face.map(|step| number(at + step)))
    };
    let mut faces: Vec<[u32; 3]> = all(IVec2::splat(SQUARES)).flat_map(square).collect();
    let mut random = Pcg64::seed_from_u64(0);
    for half in CLUTTER.into_iter().flat_map(|(count, half)| std::iter::repeat_n(half, count)) {
        let middle =
            on_ground(vec3(random.random(), 0.0, random.random()) * SQUARES as f32 * SQUARE);
        let turn = Quat::from_rotation_y(random.random_range(0.0..TAU));
        let (own, sides) = sidestep::parry3d::shape::Cuboid::new(half).to_trimesh();
        faces.extend(sides.iter().map(|face| face.map(|it| it + corners.len() as u32)));
        corners.extend(own.iter().map(|&it| middle + turn * it));
    }
    Ok(Level::from_triangles(&corners, &faces)?)
}
