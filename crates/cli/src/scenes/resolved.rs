//! `sidestep check --resolved`: each merged profile, and where its values came from.

use std::fmt::Write;

use anyhow::Result;
use sidestep::internal::Lineage;
use sidestep::internal::text;

use super::document::{Document, Kind};
use crate::output;

/// Prints a profile, or the profiles of a scenario.
pub(super) fn print_resolved(document: &Document<'_>) -> Result<()> {
    match document.kind() {
        Kind::Profile => output::print(&table(&Lineage::load(document.path)?)?),
        Kind::Scenario => (document.scene()?.script().profiles.keys())
            .try_for_each(|name| output::print(&table(&document.lineage(name, &text::read)?)?)),
        Kind::Threat | Kind::Query => Ok(()),
    }
}

fn table(lineage: &Lineage) -> Result<String> {
    let chain: Vec<_> = lineage.chain().map(|origin| origin.to_string()).collect();
    let mut text = format!("\n{}", chain.join(", which extends "));
    for setting in lineage.profile.settings() {
        let origin = lineage.origin(&setting.path);
        let origin = origin.map_or_else(|| "the default".to_owned(), |it| it.to_string());
        let value = format!("{} {}", setting.value, setting.unit);
        write!(text, "\n  {:<36} {value:<14} {origin}", setting.path)?;
    }
    Ok(text)
}
