//! The trace: a row of CSV for each thing that can move, on each tick.

use anyhow::Result;

use super::physics::RATE;
use super::scenario::{Script, Thing};
use super::state::State;

pub(super) struct Trace(csv::Writer<Vec<u8>>);

impl Trace {
    pub fn new() -> Result<Self> {
        let mut rows = csv::Writer::from_writer(Vec::new());
        rows.write_record(["t", "name", "x", "y", "z"])?;
        Ok(Self(rows))
    }

    pub fn add(&mut self, script: &Script, state: &State) -> Result<()> {
        let time = format!("{:.6}", f64::from(state.tick) / f64::from(RATE));
        for (thing, position) in state.positions().filter(|it| !matches!(it.0, Thing::Gun(_))) {
            // In full, since speeds and accelerations are taken from their differences.
            let [x, y, z] = position.to_array().map(|value| (value + 0.0).to_string());
            self.0.write_record([&time, script.name(thing), &x, &y, &z])?;
        }
        Ok(())
    }

    pub fn finish(self) -> Result<Vec<u8>> {
        Ok(self.0.into_inner()?)
    }
}
