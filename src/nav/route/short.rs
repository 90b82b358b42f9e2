//! Checks a short route against a search that needs no gates. On such a route, a gate that lies a
//! little off the best line could tip the choice between two ways around an obstacle.

use arrayvec::ArrayVec;
use glam::{IVec2, Vec2};

use super::ground::Ground;
use super::local::CellSearch;
use super::network::Network;
use super::taut::{self, Corner};
use super::turns::{self, MAX_TURNS, Turn, distance};
use crate::nav::chunk::CHUNK_BITS;
use crate::nav::{CellId, Grid};
use crate::util::math2d::rectangle;

/// The longest route that is checked, in cells.
const SHORT: f32 = 64.0;
/// Another must cost less than this share of it.
const CLEARLY_BETTER: f32 = 0.98;
/// The search stays within this many chunks.
const CHUNKS: usize = 16;

#[derive(Clone, Debug, Default)]
pub(super) struct ShortSearch(CellSearch);

impl ShortSearch {
    pub fn make_room(&mut self, grid: &Grid) {
        self.0.make_room(grid, CHUNKS);
    }

    /// Puts a clearly better way between two anchors in place of all corners but the first, and
    /// returns whether there is one.
    pub fn improve(
        &mut self,
        ground: &Ground,
        network: &Network,
        [start, goal]: [CellId; 2],
        corners: &mut Vec<Corner>,
    ) -> bool {
        let grid = ground.grid;
        let length: f32 = corners.windows(2).map(|leg| leg[0].distance(&leg[1])).sum();
        if length > SHORT * grid.cell_size() || corners.iter().any(|it| it.link.is_some()) {
            return false;
        }
        let limit = corners.last().map_or(0.0, |last| last.cost) * CLEARLY_BETTER;
        let cells = limit / grid.cell_size();
        let ends = [start, goal].map(|cell| grid.column(cell));
        if distance(ends[0], ends[1]) >= cells {
            return false;
        }
        let Some(near) = turns_near(grid, network, ends, cells.min(SHORT)) else {
            self.0.begin(grid, start, None);
            let is_better = self.0.reach(ground, goal, limit);
            if is_better {
                corners.truncate(1);
                self.0.append(grid, goal, corners);
            }
            return is_better;
        };
        ground.add_work(1);
        let [first, last] = [start, goal].map(|cell| Corner::on(grid, cell));
        let corner = |turn: usize| near[turn].anchor.corner(grid);
        let every = u64::MAX.unbounded_shr((MAX_TURNS - near.len()) as u32);
        let sees = |from: Option<usize>, to| {
            ground.line(&from.map_or(last, corner), &corner(to)).is_some()
        };
        let arrives = |turn| ground.line(&corner(turn), &first).is_some();
        let found = turns::search(&near, [ends[1], ends[0]], cells, |_| every, sees, arrives);
        let Some((way, _)) = found else { return false };
        corners.truncate(1);
        let way = [first].into_iter().chain(way.into_iter().map(|at| corner(at.into())));
        way.chain([last]).for_each(|next| taut::extend_plainly(corners, next));
        true
    }
}

/// The turns that a way of under `limit` cells could take. `None` if they are too many, or if costs
/// could bend it elsewhere.
fn turns_near(
    grid: &Grid,
    network: &Network,
    [from, to]: [IVec2; 2],
    limit: f32,
) -> Option<ArrayVec<Turn, MAX_TURNS>> {
    // The box around an ellipse.
    let gap = (to - from).as_vec2();
    let half = |other: f32| (limit * limit - other * other).max(0.0).sqrt() / 2.0 + 1.0;
    let reach = Vec2::new(half(gap.y), half(gap.x));
    let [low, high] = [-reach, reach].map(|by| (from + (gap / 2.0 + by).as_ivec2()) >> CHUNK_BITS);
    let mut near = ArrayVec::new();
    for slot in rectangle(low, high).filter_map(|at| grid.slot(at)) {
        if grid.chunks[slot as usize].near_costs {
            return None;
        }
        for &turn in network.regions_in(slot).flat_map(|region| &region.turns.all) {
            if distance(from, turn.anchor.column) + distance(to, turn.anchor.column) < limit {
                near.try_push(turn).ok()?;
            }
        }
    }
    Some(near)
}
