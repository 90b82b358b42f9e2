//! `sidestep bake`.

use std::fmt::Write;
use std::path::PathBuf;

use anyhow::{Result, bail};
use serde_json::{Map, Value, json};
use sidestep::level::LoadNotes;
use sidestep::nav::{BakeReport, Grid, Omission};

use super::picture;
use super::source::{self, rounded};
use crate::level_options::LevelOptions;
use crate::output;

/// The text names this many islands, and this many meshes for each cause.
const LISTED: usize = 8;

#[derive(clap::Args)]
pub struct Arguments {
    /// A .map, .obj, .gltf, .glb or .terrain file.
    level: PathBuf,
    /// Prints the result as one JSON object.
    #[arg(long)]
    json: bool,
    /// Draws the grid from above: each floor, the islands, and what was left out.
    #[arg(long, value_name = "F.png", value_parser = output::destination)]
    picture: Option<PathBuf>,
    /// Saves the baked file, which `Terrain::load` reads.
    #[arg(long, value_name = "F.terrain", value_parser = output::destination)]
    out: Option<PathBuf>,
    #[command(flatten)]
    options: LevelOptions,
}

pub fn run(arguments: &Arguments) -> Result<()> {
    source::check_picture(arguments.picture.as_deref())?;
    let level = arguments.level.canonicalize().ok();
    if let Some(out) = &arguments.out
        && level.is_some()
        && out.canonicalize().ok() == level
    {
        bail!("`--out` would overwrite the level {}; give another name", out.display());
    }
    let (terrain, notes) = source::open(&arguments.level, &arguments.options)?;
    let mut fates = Vec::new();
    let report = terrain.report_with(|place, fate| {
        fates.extend(arguments.picture.is_some().then_some((place, fate)))
    })?;
    if let Some(path) = &arguments.picture {
        output::write_file(path, &picture::of_bake(terrain.grid(), &report, fates)?)?;
    }
    if let Some(path) = &arguments.out {
        output::write_file(path, &terrain.to_bytes()?)?;
    }
    let grid = terrain.grid();
    output::print(&if arguments.json {
        as_json(grid, &report, &notes).to_string()
    } else {
        as_text(grid, &report, &notes)?
    })?;
    report.warnings.iter().for_each(output::warn);
    Ok(())
}

fn as_json(grid: &Grid, report: &BakeReport, notes: &LoadNotes) -> Value {
    let left_out = report
        .left_out
        .iter()
        .map(|(why, &area)| (why.to_string().replace(' ', "_"), rounded(area).into()));
    let islands = report
        .islands
        .iter()
        .map(|it| json!({ "area_m2": rounded(it.area), "at": it.place.to_array().map(rounded) }));
    json!({
        "cells": grid.cell_count(),
        "layers": picture::layers(grid),
        "area_m2": rounded(report.floor),
        "left_out_m2": left_out.collect::<Map<_, _>>(),
        "islands": islands.collect::<Value>(),
        "not_solid": notes.excluded.iter().map(|it| it.1.as_str()).collect::<Value>(),
        "warnings": report.warnings,
    })
}

fn as_text(grid: &Grid, report: &BakeReport, notes: &LoadNotes) -> Result<String> {
    // The user cut that off, and it may be far larger than the level.
    let missed = || report.left_out.iter().filter(|it| *it.0 != Omission::OutOfBounds);
    let surface = report.floor + missed().map(|it| it.1).sum::<f32>();
    let line = |what: &str, area: f32| {
        format!("{what:<18}{area:>10.1} m² {:>4.0} %", 100.0 * area / surface)
    };
    let mut text = format!("cells:  {}, each {} m wide\n", grid.cell_count(), grid.cell_size());
    writeln!(text, "layers: {}\n\n{}", picture::layers(grid), line("floor", report.floor))?;
    for (why, &area) in missed() {
        writeln!(text, "{}", line(&why.to_string(), area))?;
    }
    write!(text, "\nislands: {}", report.islands.len())?;
    for (number, island) in (1..).zip(&report.islands).take(LISTED) {
        let [x, y, z] = island.place.to_array();
        write!(text, "\n{number:>4} {:>10.1} m² around {x:.1},{y:.1},{z:.1}", island.area)?;
    }
    if let Some(rest) = report.islands.get(LISTED..).filter(|rest| !rest.is_empty()) {
        let area: f32 = rest.iter().map(|it| it.area).sum();
        write!(text, "\n     {area:>10.1} m² in {} more", rest.len())?;
    }
    for group in notes.excluded.chunk_by(|a, b| a.0 == b.0) {
        let names: Vec<_> = group.iter().take(LISTED).map(|it| format!("{:?}", it.1)).collect();
        write!(text, "\n\nnot solid, {}: {}", group[0].0, names.join(", "))?;
        if group.len() > LISTED {
            write!(text, " and {} more", group.len() - LISTED)?;
        }
    }
    Ok(text)
}
