//! The benchmark `predict`: forecasts against rapier and against recorded movement.

mod engine;
mod recordings;
mod scenes;
mod throws;

use anyhow::Result;

use crate::{Options, Report};

pub fn run(options: &Options, report: &mut Report) -> Result<()> {
    throws::in_room(options, report)?;
    for file in ["levels/dungeon.obj", "levels/zdm2.glb"] {
        if let Some(path) = options.data(file, report) {
            throws::in_mesh(&path, options, report)?;
        }
    }
    recordings::run(options, report)
}

/// Reports the share of cases that a 90 % spread held.
fn coverage(report: &mut Report, what: &str, share: f32) {
    let met = (0.85..=0.95).contains(&share);
    report.target(what, &format!("{:.1} %", 100.0 * share), "85 to 95 %", met);
}
