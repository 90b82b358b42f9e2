//! What baking, loading and changing a level cost, and how that grows with its size.

use anyhow::Result;
use rand::Rng;
use sidestep::glam::Vec3;
use sidestep::level::{Level, LoadOptions};
use sidestep::nav::{GridSettings, Terrain};

use super::{RADIUS, best_time, random};
use crate::{Options, Report};

/// The width of one house's lot, in meters.
const LOT: f32 = 16.0;

pub fn memory(terrain: &Terrain, what: &str, report: &mut Report) {
    let bytes = terrain.navigation_bytes() as f64 / terrain.grid().cell_count() as f64;
    report.target(what, &format!("{bytes:.1} bytes"), "≤ 32", bytes <= 32.0);
}

pub fn run(options: &Options, report: &mut Report) -> Result<()> {
    if options.untimed {
        return Ok(());
    }
    report.section("a town of 6 × 6 houses, and one of 19 × 19");
    let settings = GridSettings::default();
    let mut measured = Vec::new();
    for houses in [6, 19] {
        let level = town(houses, options)?;
        let baking = best_time(|| Terrain::new(level.clone(), &settings));
        let mut terrain = Terrain::new(level, &settings)?;
        terrain.prepare(RADIUS)?;
        measured.push((terrain.grid().cell_count() as f64, baking, door_time(&mut terrain)?));
    }
    let [(few, quick, small_door), (many, slow, large_door)] = measured[..] else { return Ok(()) };
    let growth = slow / quick * 10.0 / (many / few);
    let value = format!("{growth:.1} × ({few} cells in {quick:.3} s, {many} in {slow:.3} s)");
    report.target("baking time for 10 × the cells", &value, "≤ 13 ×", growth <= 13.0);
    let value = format!("{:.2} ms, {:.2} ms", small_door * 1e3, large_door * 1e3);
    report.figure("closing or opening a door in each", &value);

    let Some(path) = options.data("levels/zdm2.glb", report) else { return Ok(()) };
    report.section("zdm2.glb");
    let bake = || Terrain::new(Level::load(&path, &LoadOptions::default())?, &settings);
    let bytes = bake()?.to_bytes()?;
    Terrain::from_bytes(&bytes)?;
    let baking = best_time(bake);
    let loading = best_time(|| Terrain::from_bytes(&bytes));
    let value = format!("{:.0} ms, {:.0} ms", baking * 1e3, loading * 1e3);
    report.figure("reading and baking it, or reading its baked file", &value);
    Ok(())
}

/// Houses with a door in the west wall and a flat roof, each with a crate before it.
fn town(houses: usize, options: &Options) -> Result<Level> {
    let mut random = random(options);
    let side = houses as f32 * LOT;
    let mut boxes = vec![(Vec3::new(0.0, -1.0, 0.0), Vec3::new(side, 0.0, side))];
    for index in 0..houses * houses {
        let lot = Vec3::new((index % houses) as f32, 0.0, (index / houses) as f32) * LOT;
        let crate_at = random.random_range(1.0..14.0);
        let parts = [
            ([4.0, 0.0, 4.0], [4.2, 3.0, 7.5]),
            ([4.0, 0.0, 8.5], [4.2, 3.0, 12.0]),
            ([11.8, 0.0, 4.0], [12.0, 3.0, 12.0]),
            ([4.0, 0.0, 4.0], [12.0, 3.0, 4.2]),
            ([4.0, 0.0, 11.8], [12.0, 3.0, 12.0]),
            ([4.0, 3.0, 4.0], [12.0, 3.2, 12.0]),
            ([crate_at, 0.0, 1.0], [crate_at + 1.0, 1.0, 2.0]),
        ];
        boxes.extend(parts.map(|(low, high)| (lot + Vec3::from(low), lot + Vec3::from(high))));
    }
    Ok(Level::from_boxes(boxes)?)
}

/// Seconds for one change to the door of the third house in the third row.
fn door_time(terrain: &mut Terrain) -> Result<f64> {
    let lot = Vec3::new(2.0, 0.0, 2.0) * LOT;
    let door =
        Level::from_boxes([(lot + Vec3::new(4.0, 0.0, 7.5), lot + Vec3::new(4.2, 3.0, 8.5))])?;
    let mut swing = || terrain.add_obstacle(door.clone()).and_then(|id| terrain.remove_part(id));
    swing()?;
    Ok(best_time(swing) / 2.0)
}
