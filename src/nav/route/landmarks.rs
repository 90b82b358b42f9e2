//! Lower bounds on the cost of a route, from each gate's distances to a few far-flung landmarks.
//!
//! The bound holds as long as no two neighboring gates differ by more than the way between them.
//! Closing a way never breaks that, and opening one only lowers distances, so a change is mended
//! from where it happened.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use glam::Vec4;
use serde::{Deserialize, Serialize};

use super::network::Network;
use crate::nav::Grid;
use crate::util::pause::pause;
use crate::util::work::{self, Meter};

const GROUPS: usize = 4;
const LANDMARKS: usize = 4 * GROUPS;
/// A smaller gain is rounding, and is not passed on, in meters.
const WORTHWHILE: f32 = 0.002;

/// Meters to each landmark.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Distances([Vec4; GROUPS]);

impl Distances {
    pub const UNKNOWN: Self = Self([Vec4::INFINITY; GROUPS]);

    /// Whether distances that were read from a save can be worked with.
    pub fn is_valid(&self) -> bool {
        self.0.iter().all(|group| group.cmpge(Vec4::ZERO).all())
    }

    fn get(&self, landmark: usize) -> f32 {
        self.0[landmark / 4][landmark % 4]
    }

    fn set(&mut self, landmark: usize, meters: f32) {
        self.0[landmark / 4][landmark % 4] = meters;
    }
}

/// What the gates around a goal say about its distances.
#[derive(Clone, Copy, Debug)]
pub(super) struct GoalBounds {
    least: [Vec4; GROUPS],
    most: [Vec4; GROUPS],
}

impl GoalBounds {
    pub const NONE: Self =
        Self { least: [Vec4::INFINITY; GROUPS], most: [Vec4::NEG_INFINITY; GROUPS] };

    /// Adds a gate from which the goal is at least `rest` meters away.
    pub fn include(&mut self, gate: &Distances, rest: f32) {
        for group in 0..GROUPS {
            self.least[group] = self.least[group].min(gate.0[group] + rest);
            self.most[group] = self.most[group].max(gate.0[group] - rest);
        }
    }

    /// The goal is at least this many meters from a gate that is `straight` meters from it in a line.
    #[inline]
    pub fn from(&self, gate: &Distances, straight: f32) -> f32 {
        let bound = |at: usize| (self.least[at] - gate.0[at]).max(gate.0[at] - self.most[at]);
        (0..GROUPS).map(bound).fold(Vec4::splat(straight), Vec4::max).max_element()
    }
}

/// Makes the distances hold again after the ways at `touched` gates have changed.
pub(super) async fn mend(grid: &Grid, network: &mut Network, touched: &[u32], meter: &Meter) {
    let in_use = |id: &u32| !network.gates[*id as usize].memberships.is_empty();
    let touched: Vec<u32> = touched.iter().copied().filter(in_use).collect();
    let mut flood = Flood::default();
    for landmark in 0..LANDMARKS {
        flood.spread(grid, network, landmark, &touched);
        pause(meter, work::ROUTE_NODE * flood.reached.len() as u64).await;
    }
    for &gate in &touched {
        if network.gates[gate as usize].distances.get(0) == f32::INFINITY {
            flood.choose(grid, network, gate, meter).await;
        }
    }
}

#[derive(Default)]
struct Flood {
    open: BinaryHeap<Reverse<(u32, u32)>>,
    reached: Vec<u32>,
    ways: Vec<(u32, f32)>,
}

impl Flood {
    /// Gives landmarks to gates that nothing joins to the rest, each as far as can be from those
    /// before it.
    async fn choose(&mut self, grid: &Grid, network: &mut Network, seed: u32, meter: &Meter) {
        self.spread_from(grid, network, 0, seed);
        let gates = std::mem::take(&mut self.reached);
        let mut gaps: Vec<f32> =
            gates.iter().map(|&it| network.gates[it as usize].distances.get(0)).collect();
        gates.iter().for_each(|&it| network.gates[it as usize].distances = Distances::UNKNOWN);
        for landmark in 0..LANDMARKS {
            let farthest = gaps.iter().zip(&gates).max_by(|a, b| a.0.total_cmp(b.0));
            self.spread_from(grid, network, landmark, farthest.map_or(seed, |(_, &gate)| gate));
            for (gap, &gate) in gaps.iter_mut().zip(&gates) {
                let meters = network.gates[gate as usize].distances.get(landmark);
                *gap = if landmark == 0 { meters } else { gap.min(meters) };
            }
            pause(meter, work::ROUTE_NODE * gates.len() as u64).await;
        }
    }

    fn spread_from(&mut self, grid: &Grid, network: &mut Network, landmark: usize, gate: u32) {
        network.gates[gate as usize].distances.set(landmark, 0.0);
        self.spread(grid, network, landmark, &[gate]);
    }

    fn spread(&mut self, grid: &Grid, network: &mut Network, landmark: usize, from: &[u32]) {
        self.reached.clear();
        let known = from.iter().map(|&id| (network.gates[id as usize].distances.get(landmark), id));
        self.open
            .extend(known.filter(|it| it.0.is_finite()).map(|it| Reverse((it.0.to_bits(), it.1))));
        while let Some(Reverse((bits, id))) = self.open.pop() {
            let gate = &network.gates[id as usize];
            let meters = f32::from_bits(bits);
            if meters > gate.distances.get(landmark) {
                continue;
            }
            self.reached.push(id);
            for member in &gate.memberships {
                self.ways.extend(network.regions[member.region as usize].ways_from(member.index));
            }
            // Whatever the body's speed, a link counts for no less than the ground it covers.
            let links = gate.has_links.then(|| network.link_ends(grid, gate.anchor.cell));
            self.ways.extend(links.into_iter().flatten().filter_map(|way| {
                let far = *network.gate_at.get(&way.step.to)?;
                Some((far, network.gates[far as usize].distance(grid, gate.anchor.column)))
            }));
            for (next, cost) in self.ways.drain(..) {
                let distances = &mut network.gates[next as usize].distances;
                if meters + cost + WORTHWHILE < distances.get(landmark) {
                    distances.set(landmark, meters + cost);
                    self.open.push(Reverse(((meters + cost).to_bits(), next)));
                }
            }
        }
    }
}
