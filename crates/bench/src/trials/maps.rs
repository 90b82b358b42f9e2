//! The levels that scenes are drawn on.

use std::path::Path;

use anyhow::{Context, Result, ensure};
use sidestep::glam::Vec3;
use sidestep_cli::scenes::physics::Stage;
use sidestep_cli::scenes::scenario::Scene;

use crate::{Options, Report};

/// The public maps, each with what it stands for.
const PUBLIC: [(&str, &str); 3] = [
    ("open", "grids/arena.map"),
    ("indoor", "grids/den312d.map"),
    ("street", "grids/Berlin_0_256.map"),
];
const FLOORS: &str = "floors";
/// Room around every place that is drawn, in meters.
pub(super) const ROOM: f32 = 0.5;

/// A level, ready for any number of scenes.
pub struct Map {
    pub name: String,
    pub stage: Stage,
    /// The level as a scenario writes it.
    pub source: String,
    /// The middle of each cell with room to stand.
    pub(super) places: Vec<Vec3>,
}

impl Map {
    pub const MESHES: [(&str, &str); 2] =
        [("dungeon", "levels/dungeon.obj"), ("zdm2", "levels/zdm2.glb")];

    /// Prepares a level from the text of a scenario's `level`.
    pub fn new(name: &str, source: &str) -> Result<Self> {
        let empty = format!("Scenario(seconds: 0, level: {source})");
        let stage = Scene::parse(&empty, Path::new(name))?.stage().clone();
        let cells = stage.terrain.grid().cells();
        let mut places: Vec<Vec3> =
            cells.filter(|cell| cell.clearance >= ROOM).map(|cell| cell.center).collect();
        ensure!(!places.is_empty(), "{name}: the level has no room to stand");
        // The grid promises no order, and a seed must always draw the same scenes.
        places.sort_by_key(|place| place.to_array().map(f32::to_bits));
        Ok(Self { name: name.to_owned(), stage, source: source.to_owned(), places })
    }

    /// A parking garage of three floors.
    pub fn floors() -> Result<Self> {
        Self::new(FLOORS, include_str!("garage.ron").trim_end())
    }

    pub fn from_file(name: &str, path: &Path) -> Result<Self> {
        let path = std::path::absolute(path)?;
        let tile = if path.extension().is_some_and(|it| it == "map") { ", tile: 1" } else { "" };
        Self::new(name, &format!("File(path: {:?}{tile})", path.to_string_lossy()))
    }

    /// Like [`Self::chosen`], with two meshes more unless maps were asked for.
    pub fn with_meshes(options: &Options, report: &mut Report) -> Result<Vec<Self>> {
        let mut maps = Self::chosen(options, report)?;
        for (name, file) in Self::MESHES.into_iter().filter(|_| !options.trials.names_maps()) {
            maps.extend(
                options.data(file, report).map(|path| Self::from_file(name, &path)).transpose()?,
            );
        }
        Ok(maps)
    }

    /// The maps that were asked for, or all that are present.
    pub fn chosen(options: &Options, report: &mut Report) -> Result<Vec<Self>> {
        let usual = PUBLIC.iter().map(|it| it.0).chain([FLOORS]).map(str::to_owned).collect();
        let asked = &options.trials.map;
        let mut maps = Vec::new();
        for name in if asked.is_empty() { &usual } else { asked } {
            if name == FLOORS {
                maps.push(Self::floors()?);
            } else if let Some((_, file)) = PUBLIC.iter().find(|it| it.0 == name) {
                let path = options.data(file, report);
                maps.extend(path.map(|path| Self::from_file(name, &path)).transpose()?);
            } else {
                let path = Path::new(name);
                let stem = path.file_stem().filter(|_| path.is_file()).with_context(|| {
                    format!("`--map` {name:?} is neither open, indoor, street, floors nor a file")
                })?;
                maps.push(Self::from_file(&stem.to_string_lossy(), path)?);
            }
        }
        ensure!(!maps.is_empty(), "none of the maps that were asked for is present");
        Ok(maps)
    }
}
