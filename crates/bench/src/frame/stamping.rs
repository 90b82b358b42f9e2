//! The rate at which threats are stamped, beside a plain fill of as many bytes.

use std::hint::black_box;
use std::time::Instant;

use anyhow::Result;
use sidestep::Settings;
use sidestep::danger::{DangerMap, Hazard, Window};
use sidestep::glam::{IVec2, Vec3};
use sidestep::predict::Blast;
use sidestep_cli::scenes::physics::FULL_DAMAGE;
use sidestep_cli::scenes::policy;

use super::battle::Battle;
use super::city::{City, all};
use crate::Report;

/// The fastest of this many rounds counts.
const ROUNDS: usize = 50;
const BLASTS: usize = 48;
const BLAST_RADIUS: f32 = 5.0;
const SECONDS: f32 = 3.0;

/// Stamps blasts at agents' feet, and the battle's vehicles.
pub fn run(battle: &Battle<'_>, report: &mut Report) -> Result<()> {
    let city = battle.city;
    let blast = Blast::new(BLAST_RADIUS, FULL_DAMAGE);
    let feet = battle.agents.iter().take(BLASTS).map(|body| body.position + Vec3::Y * 0.05);
    let blasts: Vec<_> = feet.map(|at| Hazard::blast(at, SECONDS, blast, 0.0)).collect();
    measure("blasts, with their shadows", city, &blasts, report)?;
    let mut sweeps = Vec::new();
    for truck in &battle.trucks {
        let level = city.stage.terrain.collision();
        let forecast = policy::vehicle(&truck.car).forecast(level, SECONDS)?;
        sweeps.push(Hazard::vehicle(&forecast, FULL_DAMAGE));
    }
    measure("vehicles", city, &sweeps, report)
}

fn measure(what: &str, city: &City, hazards: &[Hazard], report: &mut Report) -> Result<()> {
    let terrain = &city.stage.terrain;
    let tiles = &city.tiles;
    let mut map = DangerMap::new(Settings::default().coverage)?;
    let ids = hazards.iter().map(|hazard| map.add(terrain, 0.0, hazard.clone()));
    let ids = ids.collect::<sidestep::Result<Vec<_>>>()?;
    let middles = all(IVec2::new(tiles.columns() as i32, tiles.rows() as i32))
        .map(|tile| Vec3::new(tile.x as f32 + 0.5, 0.0, tile.y as f32 + 0.5) * tiles.size());
    let windows: usize = middles.map(|feet| map.windows_at(terrain, 0.0, feet).count()).sum();
    let mut bytes = vec![0u8; windows * size_of::<Window>()];
    let mut stamping = f64::MAX;
    let mut filling = f64::MAX;
    for round in 0..ROUNDS {
        let copies = hazards.to_vec();
        let start = Instant::now();
        ids.iter().zip(copies).try_for_each(|(&id, hazard)| map.set(terrain, 0.0, id, hazard))?;
        stamping = stamping.min(start.elapsed().as_secs_f64());
        let start = Instant::now();
        black_box(&mut bytes).fill(round as u8);
        black_box(&mut bytes);
        filling = filling.min(start.elapsed().as_secs_f64());
    }
    let rate = |seconds: f64| bytes.len() as f64 / seconds / 1e9;
    let value = format!(
        "{:.1} µs each, {:.0} million windows/s, {:.2} GB/s; a fill: {:.1} GB/s",
        stamping * 1e6 / hazards.len() as f64,
        windows as f64 / stamping / 1e6,
        rate(stamping),
        rate(filling),
    );
    report.figure(what, &value);
    Ok(())
}
