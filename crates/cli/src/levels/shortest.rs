//! Exact shortest routes for a point between tile centers, in eight directions and cutting no
//! corner: jump point search (Harabor and Grastien, 2011) with a table of the straight jumps.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashMap};
use std::f64::consts::SQRT_2;

use sidestep::glam::IVec2;
use sidestep::level::{Tile, TileMap};

const SIDES: [IVec2; 4] = [IVec2::X, IVec2::Y, IVec2::NEG_X, IVec2::NEG_Y];

/// A map, prepared for many searches.
pub struct Shortest<'a> {
    map: &'a TileMap,
    /// For each tile and side: the steps to the next turning point, or minus those that are free.
    jumps: Vec<[i32; 4]>,
}

fn octile(gap: IVec2) -> f64 {
    let gap = gap.abs();
    f64::from(gap.max_element()) + (SQRT_2 - 1.0) * f64::from(gap.min_element())
}

impl<'a> Shortest<'a> {
    /// Fills the table.
    pub fn new(map: &'a TileMap) -> Self {
        let count = map.columns() * map.rows();
        let mut this = Self { map, jumps: vec![[0; 4]; count] };
        for (side, &way) in SIDES.iter().enumerate() {
            // Each tile builds on the one ahead of it.
            for index in (0..count).map(|index| if side < 2 { count - 1 - index } else { index }) {
                let next =
                    IVec2::new((index % map.columns()) as i32, (index / map.columns()) as i32)
                        + way;
                if this.is_floor(next) {
                    let ahead = this.jumps[this.index(next)][side];
                    let turns =
                        this.opens(next, way, way.perp()) || this.opens(next, way, -way.perp());
                    this.jumps[index][side] = match ahead {
                        _ if turns => 1,
                        1.. => ahead + 1,
                        _ => ahead - 1,
                    };
                }
            }
        }
        this
    }

    /// In tiles, or `None` if there is no route.
    pub fn length(&self, start: IVec2, goal: IVec2) -> Option<f64> {
        if !(self.is_floor(start) && self.is_floor(goal)) {
            return None;
        }
        let mut best = HashMap::from([(start, (0.0, IVec2::ZERO))]);
        let mut open =
            BinaryHeap::from([Reverse((octile(goal - start).to_bits(), start.to_array()))]);
        while let Some(Reverse((estimate, at))) = open.pop() {
            let at = IVec2::from(at);
            let (length, came) = best[&at];
            if at == goal {
                return Some(length);
            }
            if f64::from_bits(estimate) > length + octile(goal - at) {
                continue;
            }
            let ways = (0..9).map(|index| IVec2::new(index % 3 - 1, index / 3 - 1));
            for way in ways.filter(|&way| way != IVec2::ZERO && self.follows(at, came, way)) {
                let Some(next) = self.jump(at, way, goal) else { continue };
                let length = length + octile(next - at);
                if best.get(&next).is_none_or(|known| length < known.0) {
                    best.insert(next, (length, way));
                    open.push(Reverse(((length + octile(goal - next)).to_bits(), next.to_array())));
                }
            }
        }
        None
    }

    fn is_floor(&self, at: IVec2) -> bool {
        self.map.get(at) == Tile::Floor
    }

    fn index(&self, at: IVec2) -> usize {
        at.y as usize * self.map.columns() + at.x as usize
    }

    /// Whether a wall beside a straight way has just ended.
    fn opens(&self, at: IVec2, way: IVec2, aside: IVec2) -> bool {
        self.is_floor(at + aside) && !self.is_floor(at - way + aside)
    }

    /// Whether a shortest route that `came` one way may need to go on another `way`.
    fn follows(&self, at: IVec2, came: IVec2, way: IVec2) -> bool {
        match came.length_squared() {
            0 => true,
            1 => {
                way == came
                    || (way.dot(came) >= 0 && self.opens(at, came, way - came * way.dot(came)))
            }
            _ => way.dot(came) > 0,
        }
    }

    /// The next tile along `way` at which a route may turn or end.
    fn jump(&self, mut at: IVec2, way: IVec2, goal: IVec2) -> Option<IVec2> {
        if let Some(side) = SIDES.iter().position(|&side| side == way) {
            let steps = self.jumps[self.index(at)][side];
            let gap = goal - at;
            let passes_goal = gap.perp_dot(way) == 0 && (1..=steps.abs()).contains(&gap.dot(way));
            return if passes_goal { Some(goal) } else { (steps > 0).then(|| at + way * steps) };
        }
        let parts = [way.with_y(0), way.with_x(0)];
        while parts.iter().chain([&way]).all(|&step| self.is_floor(at + step)) {
            at += way;
            if at == goal || parts.iter().any(|&part| self.jump(at, part, goal).is_some()) {
                return Some(at);
            }
        }
        None
    }
}
