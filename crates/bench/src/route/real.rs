//! The public levels, as they are and as an exporter might have left them.

use anyhow::Result;
use sidestep::glam::{Quat, Vec3, vec3};
use sidestep::level::{Level, LoadOptions};
use sidestep::nav::GridSettings;
use sidestep::parry3d::bounding_volume::Aabb;
use sidestep_cli::scenes::physics::Stage;

use super::{baking, recast, walks};
use crate::{Options, Report};

pub const LEVELS: [&str; 6] =
    ["dungeon.obj", "nav_test.obj", "zdm2.glb", "dive_level.glb", "dive_navmesh.glb", TOWN];
/// It stands on a plane that is past the grid's limit, so what lies farther out than this is cut
/// off, in meters.
const TOWN: &str = "town_model.gltf";
const TOWN_REACH: f32 = 150.0;
const TURN_DEG: f32 = 17.0;

type Triangle = [Vec3; 3];
type Spoil = fn(Triangle) -> Triangle;

/// Each way to spoil a level. A mirror leaves the corners in their order, and so turns faces over.
const VARIANTS: [(&str, Spoil); 4] = [
    ("as it is", |corners| corners),
    ("mirrored", |corners| corners.map(|it| it * vec3(-1.0, 1.0, 1.0))),
    ("turned by 17°", |corners| {
        corners.map(|it| Quat::from_rotation_y(TURN_DEG.to_radians()) * it)
    }),
    ("wound the other way", |[a, b, c]| [a, c, b]),
];

pub fn settings(name: &str) -> GridSettings {
    let mut settings = GridSettings::default();
    let reach = Vec3::splat(TOWN_REACH);
    settings.bounds = (name == TOWN).then(|| Aabb::new(-reach, reach));
    settings
}

pub fn run(options: &Options, report: &mut Report) -> Result<()> {
    for name in LEVELS {
        let Some(path) = options.data(&format!("levels/{name}"), report) else { continue };
        report.section(name);
        let original: Vec<Triangle> =
            Level::load(path, &LoadOptions::default())?.triangles().collect();
        let settings = settings(name);
        let mut whole = None;
        for (variant, spoil) in VARIANTS {
            let corners: Vec<Vec3> = original.iter().copied().flat_map(spoil).collect();
            let faces: Vec<_> =
                (0..original.len() as u32).map(|it| [0, 1, 2].map(|at| 3 * it + at)).collect();
            let stage = Stage::from_level(Level::from_triangles(&corners, &faces)?, &settings)?;
            let grid = stage.terrain.grid();
            // A circle is the same part of the town however that is turned.
            let counted = grid
                .cells()
                .filter(|it| name != TOWN || it.center.with_y(0.0).length() < TOWN_REACH);
            let area = counted.count() as f32 * grid.cell_size().powi(2);
            walks::run(&stage, variant, options, report)?;
            let Some(whole) = whole else {
                whole = Some(area);
                baking::memory(&stage.terrain, "memory a cell", report);
                recast::compare(&stage, &original, options, report)?;
                continue;
            };
            let change = 100.0 * (area / whole - 1.0);
            let value = format!("{change:+.2} % of {whole:.0} m²");
            report.target(&format!("{variant}: floor"), &value, "within 2 %", change.abs() <= 2.0);
        }
    }
    Ok(())
}
