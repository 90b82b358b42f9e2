//! The benchmark `predict`: forecasts against rapier and against recorded movement.

mod engine;
mod engines;
mod recordings;
mod scenes;
mod throws;

use std::time::Duration;

use anyhow::Result;

use crate::{Options, Report};

pub fn run(options: &Options, report: &mut Report) -> Result<()> {
    throws::in_room(options, report)?;
    for file in ["levels/dungeon.obj", "levels/zdm2.glb"] {
        if let Some(path) = options.data(file, report) {
            throws::in_mesh(&path, options, report)?;
        }
    }
    engines::run(options, report)?;
    recordings::run(options, report)
}

/// Reports the share of cases that a 90 % spread held.
fn coverage(report: &mut Report, what: &str, share: f32) {
    let met = (0.85..=0.95).contains(&share);
    report.target(what, &format!("{:.1} %", 100.0 * share), "85 to 95 %", met);
}

/// Reports our time and rapier's for so many throws.
fn speed(report: &mut Report, [ours, theirs]: [Duration; 2], throws: usize, least: f64) {
    let each = |all: Duration| all.as_secs_f64() * 1e6 / throws as f64;
    let what = format!("time a throw: {:.1} µs, rapier {:.0} µs", each(ours), each(theirs));
    let ratio = theirs.div_duration_f64(ours);
    report.target(&what, &format!("{ratio:.1} × faster"), &format!("≥ {least} ×"), ratio >= least);
}
