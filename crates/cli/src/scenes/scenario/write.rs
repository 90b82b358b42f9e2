//! Turns a script back into the text of a scenario.

use std::fmt::Write;

use anyhow::{Result, ensure};
use ron::Options;
use ron::extensions::Extensions;
use ron::ser::PrettyConfig;
use serde::Serialize;

use super::Script;

impl Script {
    /// A scenario that plays this script bit for bit, on the level written as `level`.
    /// Profiles are only named, so each must be a shipped one or a path.
    pub fn to_ron(&self, level: &str) -> Result<String> {
        ensure!(self.kinds.is_empty(), "a script with threat kinds cannot be written");
        let mut text = format!("Scenario(\n    version: 1,\n    seconds: {:?},\n", self.seconds);
        writeln!(text, "    physics: {},", line(&self.physics)?)?;
        list(&mut text, "agents", &self.agents)?;
        list(&mut text, "grenades", &self.grenades)?;
        list(&mut text, "vehicles", &self.vehicles)?;
        list(&mut text, "players", &self.players)?;
        list(&mut text, "events", &self.events)?;
        list(&mut text, "expect", &self.expect)?;
        writeln!(text, "    level: {level},\n)")?;
        Ok(text)
    }
}

fn line(value: &impl Serialize) -> Result<String> {
    let options = Options::default().with_default_extension(Extensions::IMPLICIT_SOME);
    Ok(options.to_string_pretty(value, PrettyConfig::new().depth_limit(0))?)
}

fn list(text: &mut String, field: &str, items: &[impl Serialize]) -> Result<()> {
    if !items.is_empty() {
        writeln!(text, "    {field}: [")?;
        for item in items {
            writeln!(text, "        {},", line(item)?)?;
        }
        writeln!(text, "    ],")?;
    }
    Ok(())
}
