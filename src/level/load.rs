//! Levels from files.

use std::path::Path;

use super::{Level, TileMap};
use crate::util::check;
use crate::{Coordinates, Error, Result};

/// How a level file is read.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct LoadOptions {
    /// The axes, unit and winding of a mesh: the library's own by default.
    ///
    /// A glTF file states its own, and every engine converts it to the same level. So an engine's
    /// frame, one that is left-handed or clockwise, is not applied to it. `Y_UP` and `Z_UP` with any
    /// unit are, to put right a file that was exported wrongly.
    pub coordinates: Coordinates,
    /// The width of a tile of a `.map` file, in meters: 0.5 by default.
    pub tile_size: f32,
    /// If there are any, only the nodes, meshes and materials with these names are solid. `*`
    /// stands for any letters and `?` for one, and letter case makes no difference.
    pub only: Vec<String>,
    /// Those with these names are not solid.
    pub skip: Vec<String>,
    /// Whether Godot's and Unreal's names for collision choose what is solid: true by default.
    pub collision_names: bool,
}

impl Default for LoadOptions {
    fn default() -> Self {
        Self {
            coordinates: Coordinates::Y_UP,
            tile_size: 0.5,
            only: Vec::new(),
            skip: Vec::new(),
            collision_names: true,
        }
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
    match extension.as_str() {
        "map" if !(options.only.is_empty() && options.skip.is_empty()) => {
            Err(Error::read("a .map file has no names to choose by"))
        }
        "map" => Level::from_tiles(TileMap::load_moving_ai(path, options.tile_size)?),
        #[cfg(feature = "obj")]
        "obj" => {
            let file = super::obj::read(&crate::util::text::read_bytes(path)?)?;
            file.into_level(options.coordinates, &options.choice())
        }
        #[cfg(not(feature = "obj"))]
        "obj" => Err(Error::read("reading OBJ needs the feature `obj` of the crate `sidestep`")),
        #[cfg(feature = "gltf")]
        "gltf" | "glb" => {
            super::gltf::read(path)?.into_level(options.coordinates.for_gltf(), &options.choice())
        }
        #[cfg(not(feature = "gltf"))]
        "gltf" | "glb" => {
            Err(Error::read("reading glTF needs the feature `gltf` of the crate `sidestep`"))
        }
        _ => Err(Error::read("a level's name must end in .map, .obj, .gltf or .glb")),
    }
}

#[cfg(any(feature = "obj", feature = "gltf"))]
impl LoadOptions {
    fn choice(&self) -> super::named::Choice<'_> {
        let Self { only, skip, collision_names, .. } = self;
        super::named::Choice { only, skip, collision_names: *collision_names }
    }
}
