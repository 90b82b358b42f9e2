//! What the order of past changes has left in a network: the numbers of its gates, and their
//! distances to the landmarks. These decide between routes of one length, so a save holds them.

use serde::{Deserialize, Serialize};

use super::landmarks::Distances;
use super::network::{Gate, Network};
use super::networks::Networks;
use crate::level::Collision;
use crate::nav::threads::Threads;
use crate::nav::{CellName, Grid, Walker};

/// Of one network that has changed since it was made.
#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub(in crate::nav) struct History {
    body: Walker,
    /// `None` for a number that is free.
    gates: Vec<Option<(CellName, Distances)>>,
    free: Vec<u32>,
    turnover: u32,
}

impl Networks {
    pub fn history(&self, grid: &Grid) -> Vec<History> {
        let gate = |it: &Gate| {
            (!it.memberships.is_empty()).then(|| (grid.name_of(it.anchor.cell), it.distances))
        };
        let history = |it: &Network| History {
            body: it.body,
            gates: it.gates.iter().map(gate).collect(),
            free: it.free_gates.clone(),
            turnover: it.turnover as u32,
        };
        self.iter().filter(|it| it.changed).map(history).collect()
    }

    /// Prepares a network for each of `bodies`, with a saved history or none.
    pub fn rewrite(
        &mut self,
        grid: &Grid,
        level: &dyn Collision,
        bodies: &[Walker],
        saved: &[History],
    ) {
        let history_of = |network: &Network| saved.iter().find(|it| it.body == network.body);
        self.retain(|network| !network.changed || history_of(network).is_some());
        for &body in bodies.iter().chain(saved.iter().map(|it| &it.body)) {
            // A body that is out of range has no network.
            self.get(grid, level, body, Threads::One).ok();
        }
        self.for_each(|network| {
            // One that does not fit, as when the level was patched, costs only a tie here and there.
            if let Some(history) = history_of(network) {
                history.apply(grid, network);
            }
        });
    }

    /// The bodies that are prepared for.
    pub fn bodies(&self) -> Vec<Walker> {
        self.iter().map(|it| it.body).collect()
    }
}

impl History {
    fn apply(&self, grid: &Grid, network: &mut Network) -> Option<()> {
        let mut numbers = vec![None; network.gates.len()];
        let mut gates = Vec::new();
        for (number, saved) in (0..).zip(&self.gates) {
            let Some((name, distances)) = *saved else {
                gates.push(Gate::default());
                continue;
            };
            let old = *network.gate_at.get(&grid.cell_named(name)?)? as usize;
            (distances.is_valid() && numbers[old].replace(number).is_none()).then_some(())?;
            gates.push(Gate { distances, ..network.gates[old].clone() });
        }
        let mut free = self.free.clone();
        free.sort_unstable();
        let unused = (0..).zip(&self.gates).filter(|it| it.1.is_none()).map(|it| it.0);
        (numbers.iter().flatten().count() == network.gate_at.len() && unused.eq(free))
            .then_some(())?;
        let listed = network.regions.iter_mut().flat_map(|region| &mut region.gates);
        for gate in listed.chain(network.gate_at.values_mut()) {
            *gate = numbers[*gate as usize].unwrap_or(*gate);
        }
        network.gates = gates;
        network.free_gates = self.free.clone();
        network.turnover = self.turnover as usize;
        network.changed = true;
        Some(())
    }
}
