//! Finds where a body that runs straight on can step off a ledge.

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::RouteEvaluator;
use crate::nav::CellId;
use crate::util::{math2d, work};

/// A body's way is checked for walls and railings at these heights over the ledge, in meters.
const HEIGHTS: [f32; 2] = [0.15, 1.0];
/// Gravity, in m/s².
const GRAVITY: f32 = 9.81;

/// For a body that has come up against something at `brink`: if that is a ledge that it may drop
/// from, the cell that it lands in, and how many meters further along `way` that is.
pub(super) fn landing(
    evaluator: &RouteEvaluator,
    brink: Vec3,
    way: Vec2,
    room: f32,
) -> Option<(CellId, f32)> {
    let grid = evaluator.grid();
    let RouteEvaluator { view, body, meter, max_drop, .. } = evaluator;
    meter.add(8 * work::RAY);
    // It stands `room` short of the ledge, and needs as much beyond. Aslant, both are further.
    let distances = (1..=6).map(|step| step as f32 * room.max(grid.cell_size()));
    let (cell, along) = distances.into_iter().find_map(|along| {
        let point = brink.xz() + way * along;
        let is_below = |&cell: &CellId| (0.05..=*max_drop).contains(&(brink.y - grid.height(cell)));
        let cell = grid.cells_in(grid.column_at(point)).rfind(is_below)?;
        (grid.clearance_in(cell, point) >= room).then_some((cell, along))
    })?;
    let point = brink.xz() + way * along;

    // It cannot stop in the air, so there must be floor for its whole flight.
    let flight = body.speed * (2.0 * (brink.y - grid.height(cell)) / GRAVITY).sqrt();
    let lands = grid.walk(cell, point, point + way * flight, view.radius()).1 == 1.0;
    let level = view.terrain().collision();
    let is_open = |height: f32, side: f32| {
        let from = brink + math2d::lift(way.perp() * side * view.radius(), height);
        level.sight(from, from + math2d::lift(way * along, 0.0))
    };
    let passes = HEIGHTS.iter().all(|&up| [-1.0, 0.0, 1.0].iter().all(|&side| is_open(up, side)));
    // A gap between the two floors would be a pit.
    let has_floor = |step: u8| {
        let over = brink + math2d::lift(way * along * f32::from(step) / 8.0, HEIGHTS[0]);
        !level.sight(over, over.with_y(brink.y - max_drop - HEIGHTS[0]))
    };
    (lands && passes && (1..8).all(has_floor)).then_some((cell, along))
}
