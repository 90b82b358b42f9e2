//! The `pathfinding` crate's A* on tiles, as a game would set it up.

use pathfinding::directed::astar::astar;
use sidestep::glam::IVec2;
use sidestep::level::{Tile, TileMap};

/// The crate needs whole numbers: these are a straight and a diagonal step.
const STRAIGHT: u32 = 1000;
const DIAGONAL: u32 = 1414;
const STEPS: [(i32, i32); 8] =
    [(1, 0), (0, 1), (-1, 0), (0, -1), (1, 1), (-1, 1), (-1, -1), (1, -1)];

/// Floors of tiles, one meter each. A tile is known by its index.
pub struct Tiles {
    /// With a blocked border, so that a step needs no test of bounds.
    size: IVec2,
    /// What a meter on each tile costs, or 0 where it is blocked.
    costs: Vec<u8>,
    /// For each tile at the end of a ramp, the other end and the meters to it.
    ramps: Vec<Option<(u32, u8)>>,
}

impl Tiles {
    /// Stacks maps of one size.
    pub fn new(floors: &[&TileMap]) -> Self {
        let size = IVec2::new(floors[0].columns() as i32, floors[0].rows() as i32) + 2;
        let tile = |index| IVec2::new(index % size.x, index / size.x) - 1;
        let costs = floors.iter().flat_map(|map| {
            (0..size.element_product())
                .map(move |index| u8::from(map.get(tile(index)) == Tile::Floor))
        });
        Self { size, costs: costs.collect(), ramps: Vec::new() }
    }

    pub fn index(&self, at: IVec2, floor: usize) -> u32 {
        ((floor as i32 * self.size.y + at.y + 1) * self.size.x + at.x + 1) as u32
    }

    pub fn cost(&self, at: IVec2, floor: usize) -> u8 {
        self.costs[self.index(at, floor) as usize]
    }

    pub fn set_cost(&mut self, at: IVec2, floor: usize, cost: u8) {
        let index = self.index(at, floor);
        self.costs[index as usize] = cost;
    }

    pub fn add_ramp(&mut self, foot: u32, head: u32, meters: u8) {
        self.ramps.resize(self.costs.len(), None);
        self.ramps[foot as usize] = Some((head, meters));
        self.ramps[head as usize] = Some((foot, meters));
    }

    /// The cost in meters of the best route in eight directions that cuts no corner.
    pub fn search(&self, start: u32, goal: u32) -> Option<f64> {
        let place = |tile: u32| {
            IVec2::new(tile as i32 % self.size.x, tile as i32 / self.size.x % self.size.y)
        };
        let target = place(goal);
        let estimate = |&tile: &u32| {
            let gap = (place(tile) - target).abs().as_uvec2();
            STRAIGHT * gap.max_element() + (DIAGONAL - STRAIGHT) * gap.min_element()
        };
        let successors = |&tile: &u32| {
            let beside = move |x: i32, z: i32| tile.wrapping_add_signed(z * self.size.x + x);
            let cost = move |x, z| u32::from(self.costs[beside(x, z) as usize]);
            let steps = STEPS.into_iter().filter_map(move |(x, z)| {
                let length = if x == 0 || z == 0 { STRAIGHT } else { DIAGONAL };
                let free = cost(x, z) > 0 && cost(x, 0) > 0 && cost(0, z) > 0;
                free.then(|| (beside(x, z), length * (cost(0, 0) + cost(x, z)) / 2))
            });
            let ramp = self.ramps.get(tile as usize).copied().flatten();
            steps.chain(ramp.map(|(end, meters)| (end, u32::from(meters) * STRAIGHT)))
        };
        let (_, cost) = astar(&start, successors, estimate, |&tile| tile == goal)?;
        Some(f64::from(cost) / f64::from(STRAIGHT))
    }
}
