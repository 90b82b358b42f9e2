//! `sidestep bake`.

use std::path::PathBuf;

use anyhow::{Result, bail};
use indicatif::{ProgressBar, ProgressStyle};
use sidestep::Coordinates;
use sidestep::glam::Vec3;
use sidestep::level::{Level, LoadOptions};
use sidestep::nav::{GridSettings, Terrain};
use sidestep::parry3d::bounding_volume::Aabb;

use super::picture;
use crate::output;

const PROGRESS_STEPS: u64 = 1000;

#[derive(Clone, Copy, clap::ValueEnum)]
enum Up {
    Y,
    Z,
}

#[derive(clap::Args)]
pub struct Arguments {
    /// A .map, .obj, .gltf or .glb file.
    level: PathBuf,
    /// Prints the result as one JSON object.
    #[arg(long)]
    json: bool,
    /// Draws the grid from above, one panel for each floor.
    #[arg(long, value_name = "F.png", value_parser = output::destination)]
    picture: Option<PathBuf>,
    /// Saves the baked file, which `Terrain::load` reads.
    #[arg(long, value_name = "F.terrain", value_parser = output::destination)]
    out: Option<PathBuf>,
    /// Meters in one unit of a mesh, such as 0.01 for centimeters.
    #[arg(long, value_name = "METERS", default_value_t = 1.0)]
    unit: f32,
    /// The axis of a mesh that points up.
    #[arg(long, value_enum, ignore_case = true, default_value = "y")]
    up: Up,
    /// The width of a tile of a .map file.
    #[arg(long, value_name = "METERS", default_value_t = LoadOptions::default().tile_size)]
    tile: f32,
    /// The width of a cell [default: 0.25, or 0.5 for a .map file]
    #[arg(long, value_name = "METERS")]
    cell_size: Option<f32>,
    /// The headroom that agents need.
    #[arg(long, value_name = "METERS", default_value_t = GridSettings::default().height)]
    height: f32,
    /// The highest step that agents take.
    #[arg(long, value_name = "METERS", default_value_t = GridSettings::default().step)]
    step: f32,
    /// The steepest floor.
    #[arg(long, value_name = "DEGREES", default_value_t = GridSettings::default().slope.to_degrees())]
    slope_deg: f32,
    /// The radius of the smallest agent.
    #[arg(long, value_name = "METERS", default_value_t = GridSettings::default().radius)]
    radius: f32,
    /// Bakes only the floor between two corners, in meters with Y up.
    #[arg(long, value_name = "X,Y,Z,X,Y,Z", allow_hyphen_values = true, value_parser = bounds)]
    bounds: Option<Aabb>,
}

fn bounds(text: &str) -> Result<Aabb> {
    let numbers: Result<Vec<f32>, _> = text.split(',').map(|part| part.trim().parse()).collect();
    match numbers {
        Ok(numbers) if numbers.len() == 6 => {
            let a = Vec3::from_slice(&numbers);
            let b = Vec3::from_slice(&numbers[3..]);
            Ok(Aabb::new(a.min(b), a.max(b)))
        }
        _ => bail!("give six numbers, such as -50,-5,-50,50,20,50"),
    }
}

pub fn run(arguments: &Arguments) -> Result<()> {
    if let Some(path) = &arguments.picture
        && !path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("png"))
    {
        bail!("the picture's name must end in .png, unlike {}", path.display());
    }
    let level = arguments.level.canonicalize().ok();
    if let Some(out) = &arguments.out
        && level.is_some()
        && out.canonicalize().ok() == level
    {
        bail!("`--out` would overwrite the level {}; give another name", out.display());
    }
    let terrain = bake(arguments)?;
    let grid = terrain.grid();
    let cells = grid.cell_count();
    let layers = grid.cells().map(|cell| cell.floor + 1).max().unwrap_or(0);
    let area = (cells as f64 * f64::from(grid.cell_size()).powi(2) * 1e4).round() / 1e4;
    if let Some(path) = &arguments.picture {
        output::write_file(path, &picture::draw(&terrain, layers)?)?;
    }
    if let Some(path) = &arguments.out {
        output::write_file(path, &terrain.to_bytes()?)?;
    }
    output::print(&if arguments.json {
        serde_json::json!({ "cells": cells, "layers": layers, "area_m2": area }).to_string()
    } else {
        let size = grid.cell_size();
        format!("cells:  {cells}, each {size} m wide\nlayers: {layers}\narea:   {area:.1} m²")
    })
}

fn bake(arguments: &Arguments) -> Result<Terrain> {
    if !(0.0..=80.0).contains(&arguments.slope_deg) {
        bail!("`--slope-deg` must be from 0 to 80, not {}", arguments.slope_deg);
    }
    let mut options = LoadOptions::default();
    options.tile_size = arguments.tile;
    let axes = match arguments.up {
        Up::Y => Coordinates::Y_UP,
        Up::Z => Coordinates::Z_UP,
    };
    options.coordinates = axes.with_unit(arguments.unit)?;
    let mut settings = GridSettings::default();
    settings.cell_size = arguments.cell_size;
    settings.height = arguments.height;
    settings.step = arguments.step;
    settings.slope = arguments.slope_deg.to_radians();
    settings.radius = arguments.radius;
    settings.bounds = arguments.bounds;
    let level = Level::load(&arguments.level, &options)?;
    // The bar shows only on a terminal.
    let bar = ProgressBar::new(PROGRESS_STEPS)
        .with_style(ProgressStyle::with_template("baking {wide_bar} {percent} %, {eta} left")?);
    let terrain = Terrain::with_progress(level, &settings, |done| {
        bar.set_position((done * PROGRESS_STEPS as f32) as u64);
    });
    bar.finish_and_clear();
    Ok(terrain.map_err(|error| error.in_file(&arguments.level))?)
}
