//! What a timed search knows of one way to a place.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::Via;
use crate::ThreatId;
use crate::danger::Encounter;
use crate::nav::CellId;

/// A costlier way to a cell is kept too if it is this many seconds sooner.
const SOONER: f32 = 0.08;

/// The harm so far. It remembers the last threats paid for, so that one is not paid again in each
/// cell.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(super) struct RiskCost {
    pub total: f32,
    paid: [Option<(ThreatId, f32)>; 2],
}

impl RiskCost {
    pub fn add(&mut self, met: &Encounter, near_miss: f32) {
        let (once, each) = met.cost(near_miss);
        let is_it =
            |entry: Option<(ThreatId, f32)>| entry.is_some_and(|entry| entry.0 == met.threat);
        if !is_it(self.paid[0]) {
            self.paid = [self.paid[1].filter(|_| is_it(self.paid[1])), self.paid[0]];
        }
        let paid = &mut self.paid[0].get_or_insert((met.threat, 0.0)).1;
        self.total += (once - *paid).max(0.0) + each;
        *paid = paid.max(once);
    }
}

/// One way of reaching a place.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) struct Label {
    /// Ids of cells do not last, so a save names it apart.
    #[serde(skip)]
    pub cell: CellId,
    pub position: Vec3,
    pub time: f32,
    pub risk: RiskCost,
    pub parent: u32,
    /// Whether it is its parent, later.
    pub waited: bool,
    pub via: Via,
    /// How many of the cell's windows are over. Labels compete only within one phase.
    pub phase: u32,
    /// Whether it is in the contest for its cell, and the one that entered before it.
    pub competes: bool,
    pub next_in_cell: u32,
    pub beaten: bool,
}

impl Label {
    pub fn cost(&self) -> f32 {
        self.time + self.risk.total
    }

    pub fn beats(&self, other: &Self) -> bool {
        self.phase == other.phase
            && self.cost() <= other.cost() + 1e-4
            && self.time <= other.time + SOONER
    }
}
