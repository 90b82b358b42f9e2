//! Levels from files.

use std::path::Path;

use glam::Vec3;

use super::{Level, TileMap};
use crate::util::check;
use crate::{Coordinates, Error, Result};

/// How a level file is read.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct LoadOptions {
    /// The axes, unit and winding of a mesh: the library's own by default.
    pub coordinates: Coordinates,
    /// The width of a tile of a `.map` file, in meters: 0.5 by default.
    pub tile_size: f32,
}

impl Default for LoadOptions {
    fn default() -> Self {
        Self { coordinates: Coordinates::Y_UP, tile_size: 0.5 }
    }
}

impl Level {
    /// Reads a Moving AI `.map` file, an `.obj` file (feature `obj`), or a `.gltf` or `.glb` file
    /// (feature `gltf`).
    pub fn load(path: impl AsRef<Path>, options: &LoadOptions) -> Result<Self> {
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
        "obj" => super::obj::read(&crate::util::text::read_bytes(path)?),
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
    let game = options.coordinates;
    let convert = |corners: [Vec3; 3]| game.winding_in(corners.map(|it| game.vector_in(it)));
    Level::from_corners(triangles.into_iter().map(convert))
}
