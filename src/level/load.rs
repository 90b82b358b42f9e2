//! Levels from files.

use std::path::Path;

use glam::Vec3;

use super::{Level, TileMap};
use crate::{Error, Result, check};

/// Which axis of a file points up. Both are right-handed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum UpAxis {
    /// As glTF requires, and as the library works.
    #[default]
    Y,
    /// The file's (x, y, z) becomes (x, z, -y).
    Z,
}

/// How a level file is read.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct LoadOptions {
    /// Meters in one unit of a mesh: 1 by default, 0.01 for centimeters.
    pub meters_per_unit: f32,
    /// Which axis of a mesh points up.
    pub up: UpAxis,
    /// The width of a tile of a `.map` file, in meters: 0.5 by default.
    pub tile_size: f32,
}

impl Default for LoadOptions {
    fn default() -> Self {
        Self { meters_per_unit: 1.0, up: UpAxis::Y, tile_size: 0.5 }
    }
}

impl Level {
    /// Reads a Moving AI `.map` file, an `.obj` file (feature `obj`), or a `.gltf` or `.glb` file
    /// (feature `gltf`).
    pub fn load(path: impl AsRef<Path>, options: &LoadOptions) -> Result<Self> {
        check::range("meters_per_unit", options.meters_per_unit, 1e-6..=1e6, "")?;
        check::range("tile_size", options.tile_size, 0.05..=100.0, "m")?;
        let path = path.as_ref();
        read(path, options).map_err(|error| error.in_file(path))
    }
}

fn read(path: &Path, options: &LoadOptions) -> Result<Level> {
    let extension = path.extension().unwrap_or_default().to_string_lossy().to_ascii_lowercase();
    let triangles: Result<Vec<[Vec3; 3]>> = match extension.as_str() {
        "map" => return Level::from_tiles(TileMap::load_moving_ai(path, options.tile_size)?),
        #[cfg(feature = "obj")]
        "obj" => super::obj::read(&crate::text::read_bytes(path)?),
        #[cfg(not(feature = "obj"))]
        "obj" => Err(Error::read("reading OBJ needs the feature `obj` of the crate `sidestep`")),
        #[cfg(feature = "gltf")]
        "gltf" | "glb" => super::gltf::read(path),
        #[cfg(not(feature = "gltf"))]
        "gltf" | "glb" => {
            Err(Error::read("reading glTF needs the feature `gltf` of the crate `sidestep`"))
        }
        _ => Err(Error::read("a level's name must end in .map, .obj, .gltf or .glb")),
    };
    let triangles = triangles?;
    if triangles.is_empty() {
        return Err(Error::read(
            "it has no triangles; export the level's faces, not only points or lines",
        ));
    }
    let convert = |point: Vec3| match options.up {
        UpAxis::Y => point * options.meters_per_unit,
        UpAxis::Z => Vec3::new(point.x, point.z, -point.y) * options.meters_per_unit,
    };
    Level::from_corners(triangles.into_iter().map(|corners| corners.map(convert)))
}
