//! The ways in which a scenario gives its level.

use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use rapier3d::parry::bounding_volume::Aabb;
use serde::Deserialize;
use sidestep::glam::Vec3;
use sidestep::level::TileMap;
use sidestep::nav::{GridSettings, Link};

use super::limits;
use crate::level_options::{self, LevelOptions, Up};
use crate::scenes::physics::Stage;

/// The highest step that stairs are cut into, in meters.
const RISER: f32 = 0.2;

#[derive(Clone, PartialEq, Deserialize)]
#[serde(deny_unknown_fields, rename = "Level")]
pub(super) enum LevelSource {
    Tiles {
        size: f32,
        rows: Vec<String>,
    },
    /// With the fields of [`LevelOptions`].
    File {
        path: String,
        unit: Option<f32>,
        up: Option<Up>,
        tile: Option<f32>,
        #[serde(default)]
        only: Vec<String>,
        #[serde(default)]
        skip: Vec<String>,
        #[serde(default)]
        no_collision_names: bool,
        cell_size: Option<f32>,
        height: Option<f32>,
        step: Option<f32>,
        slope_deg: Option<f32>,
        radius: Option<f32>,
        bounds: Option<(Vec3, Vec3)>,
    },
    Boxes(Vec<Block>),
}

#[derive(Clone, PartialEq, Deserialize)]
#[serde(deny_unknown_fields, rename = "Box")]
pub(super) struct Block {
    min: Vec3,
    max: Vec3,
    /// Cuts the box into a flight of stairs that rises this way.
    stairs: Option<Toward>,
}

#[derive(Clone, Copy, PartialEq, Deserialize)]
enum Toward {
    PlusX,
    MinusX,
    PlusZ,
    MinusZ,
}

/// A ladder, a jump or a lift.
#[derive(Clone, PartialEq, Deserialize)]
#[serde(deny_unknown_fields, rename = "Link")]
pub(super) struct WrittenLink {
    from: Vec3,
    to: Vec3,
    seconds: f32,
    #[serde(default)]
    both_ways: bool,
}

impl WrittenLink {
    pub fn add_to(&self, stage: &mut Stage) -> Result<()> {
        let terrain = Arc::make_mut(&mut stage.terrain);
        for (name, end) in [("from", self.from), ("to", self.to)] {
            limits::position(name, end)?;
            ensure!(terrain.grid().clearance_at(end).is_some(), "`{name}` {end} is not on a floor");
        }
        limits::range("seconds", self.seconds, 0.01..=3600.0, "s")?;
        let mut link = Link::one_way(self.from, self.to, self.seconds);
        link.both_ways = self.both_ways;
        Ok(terrain.add_link(link).map(drop)?)
    }
}

impl LevelSource {
    /// Prepares the level. Paths are relative to `folder`, and `tallest` is a body's height.
    pub fn prepare(self, folder: &Path, tallest: Option<f32>) -> Result<Stage> {
        let mut settings = GridSettings::default();
        settings.height = tallest.unwrap_or(settings.height).max(settings.step);
        match self {
            Self::Tiles { size, rows } => Stage::from_tiles(TileMap::from_rows(size, &rows)?),
            Self::File {
                path,
                unit,
                up,
                tile,
                only,
                skip,
                no_collision_names,
                cell_size,
                height,
                step,
                slope_deg,
                radius,
                bounds,
            } => {
                let options = LevelOptions {
                    unit,
                    up,
                    tile,
                    only,
                    skip,
                    no_collision_names,
                    cell_size,
                    height,
                    step,
                    slope_deg,
                    radius,
                    bounds,
                };
                // A scenario written on Windows must run elsewhere too.
                from_file(&folder.join(path.replace('\\', "/")), &options, settings)
            }
            Self::Boxes(boxes) => {
                let mut blocks = Vec::new();
                for (number, block) in (1..).zip(boxes) {
                    block.split(&mut blocks).with_context(|| format!("box {number}"))?;
                    limits::count("boxes and steps", blocks.len(), limits::MAX_BLOCKS)?;
                }
                Stage::from_blocks(&blocks, &settings)
            }
        }
    }
}

fn from_file(path: &Path, options: &LevelOptions, usual: GridSettings) -> Result<Stage> {
    if level_options::is_baked(path) {
        return Stage::from_terrain(options.load_baked(path)?);
    }
    options.tile.map_or(Ok(()), |tile| limits::range("tile", tile, 0.05..=100.0, "m"))?;
    let level = options.load(path)?;
    ensure!(options.tile.is_none() || level.tiles().is_some(), "`tile` is only for a .map file");
    Stage::from_level(level, &options.settings(usual)?)
}

impl Block {
    fn split(&self, blocks: &mut Vec<Aabb>) -> Result<()> {
        let Self { min, max, stairs } = *self;
        limits::position("min", min)?;
        limits::position("max", max)?;
        ensure!(min.cmplt(max).all(), "`min` {min} must be less than `max` {max} on each axis");
        let steps = stairs.map_or(1.0, |_| ((max.y - min.y) / RISER).ceil());
        for step in 0..steps as u32 {
            let start = step as f32 / steps;
            let end = (step + 1) as f32 / steps;
            let mut low = min;
            let mut high = max.with_y(min.lerp(max, end).y);
            match stairs {
                Some(Toward::PlusX) => low.x = min.lerp(max, start).x,
                Some(Toward::PlusZ) => low.z = min.lerp(max, start).z,
                Some(Toward::MinusX) => high.x = max.lerp(min, start).x,
                Some(Toward::MinusZ) => high.z = max.lerp(min, start).z,
                None => {}
            }
            blocks.push(Aabb::new(low, high));
        }
        Ok(())
    }
}
