//! A* over a network's gates.
//!
//! The ways from the start to the gates of its region, and from those of the goal's region to the
//! goal, are taken to be straight until the search is about to use one.

use glam::{IVec2, Vec3Swizzles};

use super::end::EndSearch;
use super::ground::Ground;
use super::landmarks::GoalBounds;
use super::network::{Gate, Network};
use super::queue::Queue;
use super::taut::{self, Corner};
use crate::nav::{CellId, Grid, LinkStep};

/// Trades this share of the route's cost, at worst, for far fewer gates to look at.
const EAGERNESS: f32 = 1.02;
/// It counts as one unit of work to reach so many gates, and to try so many ways between them.
const GATES_PER_WORK: u32 = 3;
const WAYS_PER_WORK: u32 = 30;
/// A way that costs more than this share of another is no better, but for rounding.
const TIE: f32 = 0.9999;
const NONE: u32 = u32::MAX;

/// What an entry of the queue stands for, kept in the top bits of its gate's number.
const KIND: u32 = 3 << 30;
const EXPAND: u32 = 0;
const ENTER: u32 = 1 << 30;
const LEAVE: u32 = 2 << 30;

#[derive(Clone, Copy, Debug, Default)]
struct GateVisit {
    /// Meters from the start, once it is settled.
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
    /// The cost that a way to each gate has to beat: infinite at first, and negative once settled.
    to_beat: Vec<f32>,
    /// The gates whose cost is no longer infinite.
    reached: Vec<u32>,
    /// How many ways were tried.
    ways: u32,
    open: Queue,
    /// From the start, and from the goal.
    ends: [EndSearch; 2],
    chain: Vec<u32>,
}

struct Query<'a> {
    grid: &'a Grid,
    ground: &'a Ground<'a>,
    network: &'a Network,
    target: IVec2,
    bounds: GoalBounds,
    speed: f32,
}

impl Query<'_> {
    /// About the meters from a gate to the goal.
    #[inline]
    fn rest(&self, gate: &Gate) -> f32 {
        self.bounds.from(&gate.distances, gate.distance(self.grid, self.target)) * EAGERNESS
    }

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
        self.to_beat.reserve(network.gates.len());
        self.reached.reserve(network.gates.len());
        self.open.reserve(4 * network.gates.len());
        self.ends.iter_mut().for_each(|end| end.make_room(grid));
        self.chain.reserve(super::USUAL_STEPS);
    }

    /// Appends a way from anchor to anchor to `out`, if there is one.
    pub fn run(
        &mut self,
        ground: &Ground,
        network: &Network,
        [start, goal]: [CellId; 2],
        speed: f32,
        out: &mut Vec<Corner>,
    ) -> bool {
        let grid = ground.grid;
        self.begin(network);
        for (end, cell) in self.ends.iter_mut().zip([start, goal]) {
            end.begin(grid, cell);
        }
        let first = network.region_of(start);
        let last = network.region_of(goal);
        let source = grid.column(start);
        let target = grid.column(goal);
        let mut query = Query { grid, ground, network, target, bounds: GoalBounds::NONE, speed };
        for &id in &network.regions[last as usize].gates {
            let gate = &network.gates[id as usize];
            query.bounds.include(&gate.distances, gate.distance(grid, target));
        }
        let mut best = (f32::INFINITY, NONE);
        if first == last {
            best.0 = self.ends[0].connect(
                ground,
                &network.regions[first as usize],
                Corner::on(grid, goal),
                None,
            );
        }
        for &id in &network.regions[first as usize].gates {
            let gate = &network.gates[id as usize];
            let estimate = gate.distance(grid, source) + query.rest(gate);
            self.open.push(estimate, ENTER | id);
        }
        while let Some(key) = self.open.pop_under(best.0) {
            let id = key & !KIND;
            let gate = &network.gates[id as usize];
            let is_settled = self.to_beat[id as usize] < 0.0;
            match key & KIND {
                ENTER if !is_settled => {
                    let cost = self.try_end(&query, 0, first, gate);
                    self.relax(&query, id, cost, NONE, first);
                }
                LEAVE => {
                    let cost = self.visits[id as usize].cost + self.try_end(&query, 1, last, gate);
                    best = if cost < best.0 { (cost, id) } else { best };
                }
                EXPAND if !is_settled => self.expand(&query, id, last),
                _ => {}
            }
        }
        ground.add_work(self.reached.len() as u32 / GATES_PER_WORK + self.ways / WAYS_PER_WORK);
        best.0.is_finite() && self.unfold(&query, best.1, goal, [first, last], out).is_some()
    }

    fn begin(&mut self, network: &Network) {
        debug_assert!(network.gates.len() <= !KIND as usize, "numbers leave the top bits free");
        self.reached.drain(..).for_each(|id| self.to_beat[id as usize] = f32::INFINITY);
        if self.visits.len() < network.gates.len() {
            self.visits.resize(network.gates.len(), GateVisit::default());
            self.to_beat.resize(network.gates.len(), f32::INFINITY);
        }
        self.open.clear();
        self.ways = 0;
    }

    fn try_end(&mut self, query: &Query, end: usize, region: u32, gate: &Gate) -> f32 {
        let index = gate.index_in(region);
        self.ends[end].connect(
            query.ground,
            &query.network.regions[region as usize],
            gate.anchor.corner(query.grid),
            index,
        )
    }

    #[inline]
    fn relax(&mut self, query: &Query, id: u32, cost: f32, parent: u32, via: u32) {
        let known = self.to_beat[id as usize];
        if cost < known {
            let visit = &mut self.visits[id as usize];
            if known == f32::INFINITY {
                visit.rest = query.rest(&query.network.gates[id as usize]);
                self.reached.push(id);
            }
            *visit = GateVisit { cost, parent, via, ..*visit };
            self.to_beat[id as usize] = cost * TIE;
            let estimate = cost + visit.rest;
            self.open.push(estimate, EXPAND | id);
        }
    }

    fn expand(&mut self, query: &Query, id: u32, last: u32) {
        let Query { grid, network, .. } = *query;
        let gate = &network.gates[id as usize];
        self.to_beat[id as usize] = -1.0;
        let GateVisit { cost, parent, via, .. } = self.visits[id as usize];
        for member in &gate.memberships {
            // The parent has offered a way to everything in the region that it was crossing.
            if member.region != via || parent == NONE {
                let region = &network.regions[member.region as usize];
                self.ways = self.ways.saturating_add(region.gates.len() as u32);
                for (next, way) in region.ways_from(member.index) {
                    self.relax(query, next, cost + way, id, member.region);
                }
            }
            if member.region == last {
                self.open.push(cost + gate.distance(grid, query.target), LEAVE | id);
            }
        }
        if !gate.has_links {
            return;
        }
        for step in network.links_from(grid, gate.anchor.cell) {
            if let Some(&next) = network.gate_at.get(&step.to) {
                self.relax(query, next, cost + query.link_cost(gate.anchor.cell, &step), id, NONE);
            }
        }
    }

    /// Spells out the way that leaves the network at gate `last`, or never enters it.
    fn unfold(
        &mut self,
        query: &Query,
        last: u32,
        goal: CellId,
        regions: [u32; 2],
        out: &mut Vec<Corner>,
    ) -> Option<()> {
        let Query { grid, network, .. } = *query;
        if last == NONE {
            return append(grid, self.ends[0].way_to(goal)?, regions[0], out);
        }
        let parent = |&id: &u32| Some(self.visits[id as usize].parent).filter(|&it| it != NONE);
        self.chain.clear();
        self.chain.extend(std::iter::successors(Some(last), parent));
        self.chain.reverse();
        append(
            grid,
            self.ends[0].way_to(network.gates[self.chain[0] as usize].anchor.cell)?,
            regions[0],
            out,
        )?;
        for pair in self.chain.windows(2) {
            let [from, to] = [0, 1].map(|at| &network.gates[pair[at] as usize]);
            let [before, after] = [0, 1].map(|at| self.visits[pair[at] as usize]);
            let cost = out.last()?.cost + (after.cost - before.cost);
            if after.via == NONE {
                let steps =
                    network.links_from(grid, from.anchor.cell).filter(|it| it.to == to.anchor.cell);
                let cost_of = |step: &LinkStep| query.link_cost(from.anchor.cell, step);
                let step = steps.min_by(|a, b| cost_of(a).total_cmp(&cost_of(b)))?;
                let near = Corner {
                    link: Some(step.id),
                    ..Corner::near(grid, step.start, from.anchor.cell)
                };
                taut::extend(grid, out, near);
                let far = Corner::near(grid, step.end, to.anchor.cell);
                out.push(Corner { cost: cost - far.distance(&to.anchor.corner(grid)), ..far });
            } else {
                let region = &network.regions[after.via as usize];
                for bend in region.bends(from.index_in(after.via)?, to.index_in(after.via)?) {
                    let last = out.last()?;
                    let bend = Corner { region: after.via, ..region.corner(grid, bend) };
                    let costly = grid.chunks[bend.cell.slot()].near_costs;
                    let leg = costly.then(|| query.ground.line(last, &bend)).flatten();
                    let cost = last.cost + leg.unwrap_or(last.distance(&bend));
                    out.push(Corner { cost, ..bend });
                }
            }
            out.push(Corner { cost, region: after.via, ..to.anchor.corner(grid) });
        }
        let gate = *out.last()?;
        let way = self.ends[1].way_to(gate.cell)?;
        let total = gate.cost + way.last()?.cost;
        out.extend(way.iter().rev().skip(1).map(|it| Corner {
            cost: total - it.cost,
            region: regions[1],
            ..*it
        }));
        Some(())
    }
}

/// Appends a way across a region that begins a short step from the last corner.
fn append(grid: &Grid, way: &[Corner], region: u32, out: &mut Vec<Corner>) -> Option<()> {
    let first = way.first()?;
    let offset = out.last()?.cost_of_step(grid, first) - first.cost;
    out.push(Corner { cost: first.cost + offset, ..*first });
    out.extend(way[1..].iter().map(|it| Corner { cost: it.cost + offset, region, ..*it }));
    Some(())
}
