//! The region graph for one class of body: regions, the gates that they share, and what leads where.

use arrayvec::ArrayVec;
use glam::IVec2;
use petgraph::graph::DiGraph;
use petgraph::unionfind::UnionFind;
use petgraph::visit::{Dfs, Walker as _};
use rustc_hash::{FxHashMap, FxHashSet};

use super::ground::Ground;
use super::landmarks::{self, Distances};
use super::patch::{Crossings, RegionFinder, Survey};
use super::sheet::Sheets;
use super::taut::{Anchor, Corner};
use super::turns::Turns;
use crate::level::Collision;
use crate::nav::ledge::Ledges;
use crate::nav::link::LinkEnd;
use crate::nav::threads::Threads;
use crate::nav::{CellId, Grid, LinkStep, Walker};
use crate::util::insert_reusing;
use crate::util::math2d::rectangle;
use crate::util::pause::{at_once, pause};
use crate::util::work::{self, Meter};

/// A gate's place in one region.
#[derive(Clone, Copy, Debug)]
pub(super) struct Membership {
    pub region: u32,
    pub index: u32,
}

/// An anchor where routes pass from one region to another, or onto a link.
#[derive(Clone, Debug, Default)]
pub(super) struct Gate {
    pub distances: Distances,
    pub anchor: Anchor,
    /// Whether a link begins or ends here.
    pub has_links: bool,
    /// Four patches meet at a chunk's corner. A gate in no region is free for reuse.
    pub memberships: ArrayVec<Membership, 4>,
}

impl Gate {
    /// Its place among the gates of a region.
    pub fn index_in(&self, region: u32) -> Option<u32> {
        self.memberships.iter().find(|it| it.region == region).map(|it| it.index)
    }

    /// Meters to a column, as the crow flies.
    pub fn distance(&self, grid: &Grid, to: IVec2) -> f32 {
        (self.anchor.column - to).as_vec2().length() * grid.cell_size()
    }
}

#[derive(Clone, Debug, Default)]
pub(super) struct Region {
    pub gates: Box<[u32]>,
    costs: Box<[f32]>,
    bends: Box<[(u32, CellId)]>,
    pub turns: Turns,
    /// The z and x of its patch.
    patch: (i32, i32),
    /// Regions of one island lead to each other.
    island: u32,
}

impl Region {
    /// Each gate, and the meters to it from the one at `index`.
    pub fn ways_from(&self, index: u32) -> impl Iterator<Item = (u32, f32)> {
        let costs = &self.costs[index as usize * self.gates.len()..];
        self.gates.iter().copied().zip(costs.iter().copied())
    }

    /// One of its [`Self::bends`]. Most are turns, which need no look at the cell.
    pub fn corner(&self, grid: &Grid, bend: CellId) -> Corner {
        let turn = self.turns.all.iter().find(|it| it.anchor.cell == bend);
        turn.map_or_else(|| Corner::on(grid, bend), |it| it.anchor.corner(grid))
    }

    /// The corners between two gates, in order.
    pub fn bends(&self, from: u32, to: u32) -> impl Iterator<Item = CellId> {
        let key = from.min(to) * self.gates.len() as u32 + from.max(to);
        let rest = &self.bends[self.bends.partition_point(|bend| bend.0 < key)..];
        let count = rest.iter().take_while(|bend| bend.0 == key).count();
        (0..count).map(move |index| rest[if from < to { index } else { count - 1 - index }].1)
    }
}

#[derive(Clone, Debug, Default)]
struct Patch {
    regions: Box<[u32]>,
    /// Each cell's index into `regions`. Empty if there is only one.
    labels: Box<[u16]>,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Network {
    pub(super) body: Walker,
    pub(in crate::nav) ledges: Ledges,
    pub(super) gates: Vec<Gate>,
    pub(super) regions: Vec<Region>,
    pub(super) gate_at: FxHashMap<CellId, u32>,
    /// Indexed by chunk slot.
    patches: Vec<Patch>,
    sheets: Vec<Sheets>,
    /// The slot that each patch was surveyed in, which the grid may have given away since.
    surveyed: FxHashMap<IVec2, u32>,
    pub(super) free_gates: Vec<u32>,
    free_regions: Vec<u32>,
    /// Pairs of islands of which the first leads to the second by one-way links.
    downstream: FxHashSet<(u32, u32)>,
    /// How many gates have come or gone since the landmarks were chosen.
    pub(super) turnover: usize,
    /// Whether it was renewed since it was made.
    pub(super) changed: bool,
}

impl Network {
    pub(super) fn new(grid: &Grid, level: &dyn Collision, body: Walker, threads: Threads) -> Self {
        let mut network = Self { body, ..Self::default() };
        let chunks = grid.used_slots().map(|slot| grid.chunks[slot as usize].at);
        at_once(async |meter| network.renew(grid, level, chunks.collect(), threads, meter).await);
        network.gates.shrink_to_fit();
        network.regions.shrink_to_fit();
        network
    }

    pub(in crate::nav) fn body(&self) -> Walker {
        self.body
    }

    /// The ends of the game's links, and of drops and climbs, that lie on a cell.
    pub(super) fn link_ends<'a>(
        &'a self,
        grid: &'a Grid,
        cell: CellId,
    ) -> impl Iterator<Item = &'a LinkEnd> {
        grid.ways_at(cell, self.body.radius).chain(self.ledges.ends_at(cell))
    }

    /// The links that may be taken from a cell.
    #[inline]
    pub fn links_from<'a>(
        &'a self,
        grid: &'a Grid,
        cell: CellId,
    ) -> impl Iterator<Item = LinkStep> {
        self.link_ends(grid, cell).filter(|end| end.leaves).map(|end| end.step)
    }

    /// The region of a cell that the body fits.
    pub(super) fn region_of(&self, cell: CellId) -> u32 {
        let patch = &self.patches[cell.slot()];
        patch.regions[patch.labels.get(cell.index()).map_or(0, |&label| label.into())]
    }

    /// The regions of the patch of the chunk in a slot.
    pub(super) fn regions_in(&self, slot: u32) -> impl Iterator<Item = &Region> {
        self.patches[slot as usize].regions.iter().map(|&it| &self.regions[it as usize])
    }

    pub(super) fn ground<'a>(&'a self, grid: &'a Grid) -> Ground<'a> {
        Ground::new(grid, self.body.radius, &self.sheets)
    }

    /// Whether there is a route between two cells that the body fits.
    pub fn leads(&self, from: CellId, to: CellId) -> bool {
        let [from, to] = [from, to].map(|cell| self.regions[self.region_of(cell) as usize].island);
        from == to || self.downstream.contains(&(from, to))
    }

    /// Surveys again every patch that holds cells of the chunks that changed.
    pub(super) async fn renew(
        &mut self,
        grid: &Grid,
        level: &dyn Collision,
        mut changed: Vec<IVec2>,
        threads: Threads,
        meter: &Meter,
    ) {
        self.ledges.renew(grid, level, self.body, &mut changed, threads, meter).await;
        let mut patches: Vec<_> = changed.iter().flat_map(|&at| rectangle(at - 1, at)).collect();
        patches.sort_unstable_by_key(|at| (at.y, at.x));
        patches.dedup();
        let before = self.gate_at.len();
        patches.iter().for_each(|&at| self.forget(at));
        self.patches.resize_with(grid.chunks.len(), Patch::default);
        self.sheets.resize_with(grid.chunks.len(), Sheets::default);
        let slots: Vec<u32> = patches.iter().filter_map(|&at| grid.slot(at)).collect();
        let survey = |finder: &mut RegionFinder, &slot: &u32| self.survey(grid, finder, slot);
        let surveys = threads.in_steps(&slots, meter, survey).await;
        let mut touched = Vec::new();
        for (slot, Survey { regions: found, labels, sheets, .. }) in slots.into_iter().zip(surveys)
        {
            let at = grid.chunks[slot as usize].at;
            let regions: Box<_> =
                found.into_iter().map(|it| self.add_region(grid, at, it)).collect();
            touched.extend(regions.iter().flat_map(|&it| &self.regions[it as usize].gates));
            self.patches[slot as usize] = Patch { regions, labels };
            self.sheets[slot as usize] = sheets;
            self.surveyed.insert(at, slot);
        }
        self.find_islands(grid);
        pause(meter, work::GATE * self.gates.len() as u64).await;
        self.turnover += before.abs_diff(self.gate_at.len());
        if 2 * self.turnover > self.gate_at.len() {
            self.turnover = 0;
            self.gates.iter_mut().for_each(|gate| gate.distances = Distances::UNKNOWN);
            touched = (0..self.gates.len() as u32).collect();
        }
        landmarks::mend(grid, self, &touched, meter).await;
    }

    /// Also returns about the work of it.
    fn survey(&self, grid: &Grid, finder: &mut RegionFinder, slot: u32) -> (Survey, u64) {
        let link_ends =
            grid.cells_of(slot).filter(|&cell| self.link_ends(grid, cell).next().is_some());
        let survey = finder.survey(grid, slot, self.body.radius, link_ends.collect());
        let pairs: usize = survey.regions.iter().map(|it| it.gates.len().pow(2) / 2).sum();
        let cells = grid.chunks[slot as usize].cells.len();
        let nodes = cells as u64 + u64::from(survey.work);
        (survey, work::CROSSING * pairs as u64 + work::ROUTE_NODE * nodes)
    }

    fn forget(&mut self, at: IVec2) {
        let Some(slot) = self.surveyed.remove(&at) else { return };
        self.sheets[slot as usize] = Sheets::default();
        for region in std::mem::take(&mut self.patches[slot as usize]).regions {
            for id in std::mem::take(&mut self.regions[region as usize]).gates {
                let gate = &mut self.gates[id as usize];
                gate.memberships.retain(|member| member.region != region);
                if gate.memberships.is_empty() {
                    self.gate_at.remove(&gate.anchor.cell);
                    self.free_gates.push(id);
                }
            }
            self.free_regions.push(region);
        }
    }

    fn add_region(&mut self, grid: &Grid, at: IVec2, found: Crossings) -> u32 {
        let Crossings { gates, costs, bends, turns } = found;
        let region = Region { costs, bends, turns, patch: (at.y, at.x), ..Region::default() };
        let region = insert_reusing(&mut self.regions, &mut self.free_regions, region);
        let join = |(index, cell)| self.join_gate(grid, cell, Membership { region, index });
        self.regions[region as usize].gates = (0..).zip(gates).map(join).collect();
        region
    }

    fn join_gate(&mut self, grid: &Grid, cell: CellId, member: Membership) -> u32 {
        let id = *self.gate_at.entry(cell).or_insert_with(|| {
            let gate = Gate { distances: Distances::UNKNOWN, ..Gate::default() };
            insert_reusing(&mut self.gates, &mut self.free_gates, gate)
        });
        let has_links = self.link_ends(grid, cell).next().is_some();
        let gate = &mut self.gates[id as usize];
        gate.anchor = Anchor::new(grid, cell);
        gate.has_links = has_links;
        debug_assert_eq!(gate.index_in(member.region), None);
        gate.memberships.push(member);
        // Their order breaks ties, and must not depend on which patch was renewed last.
        gate.memberships.sort_by_key(|it| self.regions[it.region as usize].patch);
        id
    }

    fn find_islands(&mut self, grid: &Grid) {
        let mut islands = UnionFind::<u32>::new(self.regions.len());
        let mut links = FxHashSet::default();
        for gate in self.gates.iter().filter(|gate| !gate.memberships.is_empty()) {
            for pair in gate.memberships.windows(2) {
                islands.union(pair[0].region, pair[1].region);
            }
            if !gate.has_links {
                continue;
            }
            for step in self.links_from(grid, gate.anchor.cell) {
                links.insert((self.region_of(gate.anchor.cell), self.region_of(step.to)));
            }
        }
        for &(from, to) in links.iter().filter(|&&(from, to)| links.contains(&(to, from))) {
            islands.union(from, to);
        }
        for (region, index) in self.regions.iter_mut().zip(0..) {
            region.island = islands.find_mut(index);
        }
        let edges = links.iter().map(|&(from, to)| (islands.find(from), islands.find(to)));
        let graph = DiGraph::<(), ()>::from_edges(edges);
        self.downstream.clear();
        for from in graph.node_indices().filter(|&it| graph.neighbors(it).next().is_some()) {
            let reached = Dfs::new(&graph, from).iter(&graph);
            self.downstream.extend(reached.map(|to| (from.index() as u32, to.index() as u32)));
        }
    }

    pub(super) fn heap_bytes(&self) -> usize {
        let region = |it: &Region| {
            size_of_val(&*it.gates)
                + size_of_val(&*it.costs)
                + size_of_val(&*it.bends)
                + it.turns.heap_bytes()
        };
        let patch = |it: &Patch| size_of_val(&*it.regions) + size_of_val(&*it.labels);
        self.ledges.heap_bytes()
            + self.gates.capacity() * size_of::<Gate>()
            + self.regions.capacity() * size_of::<Region>()
            + self.patches.capacity() * size_of::<Patch>()
            + self.regions.iter().map(region).sum::<usize>()
            + self.patches.iter().map(patch).sum::<usize>()
            + self.sheets.capacity() * size_of::<Sheets>()
            + self.sheets.iter().map(Sheets::heap_bytes).sum::<usize>()
            + self.gate_at.capacity() * size_of::<(CellId, u32)>()
            + self.surveyed.capacity() * size_of::<(IVec2, u32)>()
    }
}
