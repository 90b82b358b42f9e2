//! How a level file is read and baked, for the commands and for scenarios alike.

use std::path::Path;

use anyhow::{Result, bail, ensure};
use serde::Deserialize;
use sidestep::Coordinates;
use sidestep::glam::Vec3;
use sidestep::level::{Level, LoadOptions};
use sidestep::nav::{GridSettings, Terrain};
use sidestep::parry3d::bounding_volume::Aabb;

/// The axis of a mesh that points up.
#[derive(Clone, Copy, PartialEq, Deserialize, clap::ValueEnum)]
pub enum Up {
    /// As in the library.
    #[serde(alias = "y")]
    Y,
    /// As in Blender.
    #[serde(alias = "z")]
    Z,
}

/// What is not given has the library's default.
#[derive(Clone, Default, PartialEq, clap::Args)]
#[command(next_help_heading = "Reading and baking the level")]
pub struct LevelOptions {
    /// Meters in one unit of a mesh, such as 0.01 for centimeters [default: 1]
    #[arg(long, value_name = "METERS")]
    pub unit: Option<f32>,
    /// The axis of a mesh that points up [default: y]
    #[arg(long, value_enum, ignore_case = true)]
    pub up: Option<Up>,
    /// The width of a tile of a .map file [default: 0.5]
    #[arg(long, value_name = "METERS")]
    pub tile: Option<f32>,
    /// Only the nodes, meshes and materials of this name are solid. `*` stands for any letters.
    /// May be repeated.
    #[arg(long, value_name = "NAME")]
    pub only: Vec<String>,
    /// Those of this name are not solid. May be repeated.
    #[arg(long, value_name = "NAME")]
    pub skip: Vec<String>,
    /// Pays no heed to Godot's and Unreal's names for collision.
    #[arg(long)]
    pub no_collision_names: bool,
    /// The width of a cell [default: 0.25, or 0.5 for a .map file]
    #[arg(long, value_name = "METERS")]
    pub cell_size: Option<f32>,
    /// The headroom that agents need [default: 1.8]
    #[arg(long, value_name = "METERS")]
    pub height: Option<f32>,
    /// The highest step that agents take [default: 0.4]
    #[arg(long, value_name = "METERS")]
    pub step: Option<f32>,
    /// The steepest floor [default: 45]
    #[arg(long, value_name = "DEGREES")]
    pub slope_deg: Option<f32>,
    /// The radius of the smallest agent [default: 0.2]
    #[arg(long, value_name = "METERS")]
    pub radius: Option<f32>,
    /// Bakes only the floor between two corners, in meters with Y up.
    #[arg(long, value_name = "X,Y,Z,X,Y,Z", allow_hyphen_values = true, value_parser = corners)]
    pub bounds: Option<(Vec3, Vec3)>,
}

/// Reads numbers with commas between them.
pub fn numbers<const N: usize>(text: &str) -> Option<[f32; N]> {
    let parts = text.trim_matches(['(', ')', '[', ']', ' ']).split(',');
    parts.map(|part| part.trim().parse().ok()).collect::<Option<Vec<f32>>>()?.try_into().ok()
}

fn corners(text: &str) -> Result<(Vec3, Vec3)> {
    let Some(all) = numbers::<6>(text) else {
        bail!("give six numbers, such as -50,-5,-50,50,20,50")
    };
    Ok((Vec3::from_slice(&all), Vec3::from_slice(&all[3..])))
}

/// Whether a level's name is that of a baked file.
pub fn is_baked(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("terrain"))
}

impl LevelOptions {
    /// Reads a baked file, for which no option may be given.
    pub fn load_baked(&self, path: &Path) -> Result<Terrain> {
        ensure!(
            *self == Self::default(),
            "{} is baked already, so it takes no options",
            path.display()
        );
        Ok(Terrain::load(path)?)
    }

    /// Reads any other level.
    pub fn load(&self, path: &Path) -> Result<Level> {
        let mut options = LoadOptions::default();
        options.tile_size = self.tile.unwrap_or(options.tile_size);
        let axes = if self.up == Some(Up::Z) { Coordinates::Z_UP } else { Coordinates::Y_UP };
        options.coordinates = axes.with_unit(self.unit.unwrap_or(1.0))?;
        options.only.clone_from(&self.only);
        options.skip.clone_from(&self.skip);
        options.collision_names = !self.no_collision_names;
        Ok(Level::load(path, &options)?)
    }

    /// `usual`, with what these options say.
    pub fn settings(&self, mut usual: GridSettings) -> Result<GridSettings> {
        if let Some(slope) = self.slope_deg {
            ensure!(
                (0.0..=80.0).contains(&slope),
                "the slope must be from 0 to 80 degrees, not {slope}"
            );
            usual.slope = slope.to_radians();
        }
        usual.cell_size = self.cell_size.or(usual.cell_size);
        usual.height = self.height.unwrap_or(usual.height);
        usual.step = self.step.unwrap_or(usual.step);
        usual.radius = self.radius.unwrap_or(usual.radius);
        usual.bounds = self.bounds.map(|(a, b)| Aabb::new(a.min(b), a.max(b)));
        Ok(usual)
    }
}
