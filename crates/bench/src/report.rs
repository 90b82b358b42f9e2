//! The table that every benchmark prints.

use anyhow::Result;
use sidestep_cli::{Status, output};

/// Prints rows as they come, and counts the targets.
#[derive(Default)]
pub struct Report {
    met: usize,
    missed: usize,
    skipped: usize,
    broken: Option<anyhow::Error>,
}

impl Report {
    /// Starts a group of rows.
    pub fn section(&mut self, title: &str) {
        self.line(&format!("\n{title}"));
    }

    /// A figure that has no target, such as a peer's.
    pub fn figure(&mut self, what: &str, value: &str) {
        self.line(&format!("          {what:<58} {value}"));
    }

    /// A figure beside its target.
    pub fn target(&mut self, what: &str, value: &str, target: &str, met: bool) {
        *(if met { &mut self.met } else { &mut self.missed }) += 1;
        let verdict = if met { "met" } else { "MISSED" };
        self.line(&format!("  {verdict:<7} {what:<58} {value}  (target: {target})"));
    }

    /// Says why something was not measured.
    pub fn skip(&mut self, why: &str) {
        self.skipped += 1;
        self.line(&format!("  skipped {why}"));
    }

    /// Prints the totals.
    pub fn finish(mut self) -> Result<Status> {
        let Self { met, missed, skipped, .. } = self;
        self.line(&format!("\ntargets: {met} met, {missed} missed, {skipped} skipped"));
        let status = if missed == 0 { Status::Done } else { Status::Failed };
        self.broken.map_or(Ok(status), Err)
    }

    fn line(&mut self, text: &str) {
        if let Err(error) = output::print(text) {
            self.broken = Some(error);
        }
    }
}
