//! Finds how near a body can get to a place.

use std::f32::consts::TAU;

use glam::{Vec3, Vec3Swizzles};

use crate::nav::{Grid, Terrain, Walker};
use crate::util::work::{self, Meter};
use crate::util::{math2d, portable};

/// Places on a ring around the goal, and the rings, are a cell apart, or this share of its radius.
const SPACING: f32 = 0.1;
/// Halvings that find where a body stops fitting, to a centimeter in 40 m.
const BISECTIONS: usize = 12;
/// A last step is tried this far to each side, and must then end this much nearer, in meters.
const ASIDE: [f32; 2] = [0.4, 0.2];
const NEARER: f32 = 0.01;

impl Terrain {
    /// About the nearest place to `goal` that has a route from `from`, unless that is off the grid.
    pub(crate) fn nearest_reachable(
        &self,
        from: Vec3,
        goal: Vec3,
        walker: Walker,
        meter: &Meter,
    ) -> Option<Vec3> {
        let grid = &self.grid;
        let network = self.network(walker).ok()?;
        let start = grid.foothold(from, network.body.radius)?;
        // Another place must be clearly nearer, or a body that is there would never settle.
        let mut best = (from.distance(goal) - grid.cell_size(), from);
        let mut ring = 0.0;
        while ring < best.0 {
            let spacing = grid.cell_size().max(ring * SPACING);
            let count = (TAU * ring / spacing) as u32 + 1;
            meter.add(u64::from(count) * work::WINDOW);
            for index in 0..count {
                let point =
                    goal.xz() + portable::from_angle(TAU * index as f32 / count as f32) * ring;
                for cell in grid.cells_in(grid.column_at(point + grid.cell_size() / 2.0)) {
                    let distance = grid.anchor(cell).distance(goal);
                    if distance < best.0
                        && grid.fits(cell, network.body.radius)
                        && network.leads(start, cell)
                    {
                        best = (distance, grid.anchor(cell));
                    }
                }
            }
            ring += spacing;
        }
        Some(best.1)
    }
}

impl Grid {
    /// About the nearest place to `goal` that a body can walk straight to from `from`.
    pub(crate) fn last_step(&self, from: Vec3, goal: Vec3, radius: f32) -> Vec3 {
        let mut best = self.edge_toward(from, goal, radius);
        let across = math2d::lift((goal - from).xz().normalize_or_zero().perp(), 0.0);
        // A wall that is met aslant is nearest to the goal a little to one side.
        for aside in ASIDE.into_iter().flat_map(|it| [it, -it]) {
            let ahead = best.move_towards(goal, radius) + across * aside;
            let place = self.edge_toward(from, ahead, radius);
            if place.xz().distance(goal.xz()) < best.xz().distance(goal.xz()) - NEARER {
                best = place;
            }
        }
        best
    }

    /// Where a body that walks straight from `from` toward `goal` comes up against a wall or a ledge.
    fn edge_toward(&self, from: Vec3, goal: Vec3, radius: f32) -> Vec3 {
        let Some(cell) = self.cell_at(from) else { return from };
        let mut reached = from;
        let mut blocked = goal.xz();
        for _ in 0..BISECTIONS {
            let middle = reached.xz().midpoint(blocked);
            match self.walk(cell, from.xz(), middle, radius) {
                (end, 1.0) => reached = math2d::lift(middle, self.height(end)),
                _ => blocked = middle,
            }
        }
        reached
    }
}
