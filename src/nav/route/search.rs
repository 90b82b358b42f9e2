//! A* over a network's gates.
//!
//! The ways from the start to the gates of its region, and from those of the goal's region to the
//! goal, are taken to be straight until the search is about to use one.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use glam::{IVec2, Vec3Swizzles};

use super::landmarks::GoalBounds;
use super::local::CellSearch;
use super::network::Network;
use super::taut::{self, Corner};
use crate::nav::{CellId, Grid, LinkStep};

/// Trades this share of the route's cost, at worst, for far fewer gates to look at.
const EAGERNESS: f32 = 1.02;
const NONE: u32 = u32::MAX;

/// What an entry of the queue stands for, kept in the top bits of its gate's number.
const KIND: u32 = 3 << 30;
const EXPAND: u32 = 0;
const ENTER: u32 = 1 << 30;
const LEAVE: u32 = 2 << 30;

#[derive(Clone, Copy, Debug, Default)]
struct GateVisit {
    round: u32,
    settled: bool,
    cost: f32,
    rest: f32,
    /// [`NONE`] after the start.
    parent: u32,
    /// The region crossed since the parent, or [`NONE`] for a link.
    via: u32,
}

#[derive(Clone, Debug, Default)]
pub(super) struct GateSearch {
    visits: Vec<GateVisit>,
    round: u32,
    open: BinaryHeap<Reverse<u64>>,
    /// From the start, and from the goal.
    ends: [CellSearch; 2],
    scratch: Vec<Corner>,
    chain: Vec<u32>,
    work: u32,
}

struct Query<'a> {
    grid: &'a Grid,
    network: &'a Network,
    target: IVec2,
    bounds: GoalBounds,
    speed: f32,
}

impl Query<'_> {
    /// A link's cost from anchor to anchor. It counts for no less than the ground it covers.
    fn link_cost(&self, from: CellId, step: &LinkStep) -> f32 {
        let start = step.start.xz();
        let end = step.end.xz();
        self.grid.anchor(from).xz().distance(start)
            + start.distance(end).max(step.duration * self.speed)
            + end.distance(self.grid.anchor(step.to).xz())
    }
}

impl GateSearch {
    pub fn make_room(&mut self, grid: &Grid, network: &Network) {
        self.visits.reserve(network.gates.len());
        self.open.reserve(4 * network.gates.len());
        // A patch has cells of four chunks.
        self.ends.iter_mut().for_each(|end| end.make_room(grid, 4));
        self.scratch.reserve(super::USUAL_STEPS);
        self.chain.reserve(super::USUAL_STEPS);
    }

    pub fn work(&self) -> u32 {
        self.work + self.ends[0].work() + self.ends[1].work()
    }

    /// Appends a way from anchor to anchor to `out`, if there is one.
    pub fn run(
        &mut self,
        grid: &Grid,
        network: &Network,
        [start, goal]: [CellId; 2],
        speed: f32,
        out: &mut Vec<Corner>,
    ) -> bool {
        self.begin(network);
        for (end, cell) in self.ends.iter_mut().zip([start, goal]) {
            end.begin(grid, cell, network.body.radius, Some(grid.chunks[cell.slot()].at));
        }
        let first = network.region_of(start);
        let last = network.region_of(goal);
        let source = grid.column(start);
        let target = grid.column(goal);
        let mut query = Query { grid, network, target, bounds: GoalBounds::NONE, speed };
        for &id in &network.regions[last as usize].gates {
            let gate = &network.gates[id as usize];
            query.bounds.include(&gate.distances, gate.distance(grid, target));
        }
        let mut best = (f32::INFINITY, NONE);
        if first == last {
            best.0 = self.try_end(grid, 0, goal);
        }
        for &id in &network.regions[first as usize].gates {
            let straight = network.gates[id as usize].distance(grid, source);
            let estimate = straight + self.visit(&query, id).rest;
            self.push(estimate, ENTER | id);
        }
        while let Some(Reverse(key)) = self.open.pop()
            && f32::from_bits((key >> 32) as u32) < best.0
        {
            let id = key as u32 & !KIND;
            let gate = &network.gates[id as usize];
            let visit = self.visits[id as usize];
            match key as u32 & KIND {
                ENTER if !visit.settled => {
                    let cost = self.try_end(grid, 0, gate.cell);
                    self.relax(&query, id, cost, NONE, first);
                }
                LEAVE => {
                    let cost = visit.cost + self.try_end(grid, 1, gate.cell);
                    best = if cost < best.0 { (cost, id) } else { best };
                }
                EXPAND if !visit.settled => self.expand(&query, id, last),
                _ => {}
            }
        }
        best.0.is_finite() && self.unfold(&query, best.1, goal, out).is_some()
    }

    fn begin(&mut self, network: &Network) {
        debug_assert!(network.gates.len() <= !KIND as usize, "numbers leave the top bits free");
        self.round = self.round.checked_add(1).unwrap_or_else(|| {
            self.visits.clear();
            1
        });
        if self.visits.len() < network.gates.len() {
            self.visits.resize(network.gates.len(), GateVisit::default());
        }
        self.open.clear();
        self.work = 0;
    }

    fn push(&mut self, estimate: f32, entry: u32) {
        self.open.push(Reverse(u64::from(estimate.to_bits()) << 32 | u64::from(entry)));
    }

    fn try_end(&mut self, grid: &Grid, end: usize, to: CellId) -> f32 {
        self.scratch.clear();
        self.ends[end].connect(grid, to, false, &mut self.scratch).unwrap_or(f32::INFINITY)
    }

    #[inline]
    fn visit(&mut self, query: &Query, id: u32) -> &mut GateVisit {
        let visit = &mut self.visits[id as usize];
        if visit.round != self.round {
            let gate = &query.network.gates[id as usize];
            let rest =
                query.bounds.from(&gate.distances).max(gate.distance(query.grid, query.target));
            let round = self.round;
            let rest = rest * EAGERNESS;
            let cost = f32::INFINITY;
            *visit = GateVisit { round, settled: false, cost, rest, parent: NONE, via: NONE };
            self.work += 1;
        }
        visit
    }

    #[inline]
    fn relax(&mut self, query: &Query, id: u32, cost: f32, parent: u32, via: u32) {
        let visit = self.visit(query, id);
        if cost < visit.cost && !visit.settled {
            visit.cost = cost;
            visit.parent = parent;
            visit.via = via;
            let estimate = cost + visit.rest;
            self.push(estimate, EXPAND | id);
        }
    }

    fn expand(&mut self, query: &Query, id: u32, last: u32) {
        let Query { grid, network, .. } = *query;
        let gate = &network.gates[id as usize];
        self.visits[id as usize].settled = true;
        let GateVisit { cost, parent, via, .. } = self.visits[id as usize];
        for member in &gate.memberships {
            // The parent has offered a way to everything in the region that it was crossing.
            if member.region != via || parent == NONE {
                for (next, way) in network.regions[member.region as usize].ways_from(member.index) {
                    self.relax(query, next, cost + way, id, member.region);
                }
            }
            if member.region == last {
                self.push(cost + gate.distance(grid, query.target), LEAVE | id);
            }
        }
        for step in network.links_from(grid, gate.cell) {
            if let Some(&next) = network.gate_at.get(&step.to) {
                self.relax(query, next, cost + query.link_cost(gate.cell, &step), id, NONE);
            }
        }
    }

    /// Spells out the way that leaves the network at gate `last`, or never enters it.
    fn unfold(
        &mut self,
        query: &Query,
        last: u32,
        goal: CellId,
        out: &mut Vec<Corner>,
    ) -> Option<()> {
        let Query { grid, network, .. } = *query;
        if last == NONE {
            return self.ends[0].connect(grid, goal, false, out).map(drop);
        }
        let parent = |&id: &u32| Some(self.visits[id as usize].parent).filter(|&it| it != NONE);
        self.chain.clear();
        self.chain.extend(std::iter::successors(Some(last), parent));
        self.chain.reverse();
        self.ends[0].connect(grid, network.gates[self.chain[0] as usize].cell, false, out)?;
        for pair in self.chain.windows(2) {
            let [from, to] = [0, 1].map(|at| &network.gates[pair[at] as usize]);
            let [before, after] = [0, 1].map(|at| self.visits[pair[at] as usize]);
            let cost = out.last()?.cost + (after.cost - before.cost);
            if after.via == NONE {
                let steps = network.links_from(grid, from.cell).filter(|it| it.to == to.cell);
                let cost_of = |step: &LinkStep| query.link_cost(from.cell, step);
                let step = steps.min_by(|a, b| cost_of(a).total_cmp(&cost_of(b)))?;
                let near =
                    Corner { link: Some(step.id), ..Corner::near(grid, step.start, from.cell) };
                taut::extend(grid, out, near);
                let far = Corner::near(grid, step.end, to.cell);
                out.push(Corner { cost: cost - far.distance(&Corner::on(grid, to.cell)), ..far });
            } else {
                let region = &network.regions[after.via as usize];
                for bend in region.bends(from.index_in(after.via)?, to.index_in(after.via)?) {
                    let last = out.last()?;
                    let bend = Corner::on(grid, bend);
                    let costly = grid.chunks[bend.cell.slot()].near_costs;
                    let leg = costly.then(|| last.line(grid, &bend, network.body.radius)).flatten();
                    let cost = last.cost + leg.unwrap_or(last.distance(&bend));
                    out.push(Corner { cost, ..bend });
                }
            }
            out.push(Corner { cost, ..Corner::on(grid, to.cell) });
        }
        // The last gate comes again as the first point of the way to the goal.
        let gate = out.pop()?;
        let first = out.len();
        self.ends[1].connect(grid, gate.cell, true, out)?;
        let offset = gate.cost - out[first].cost;
        out[first..].iter_mut().for_each(|corner| corner.cost += offset);
        Some(())
    }
}
