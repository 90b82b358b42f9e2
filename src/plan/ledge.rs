//! Finds where a body that runs straight on can step off a ledge.

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::RouteEvaluator;
use crate::nav::{CellId, GRAVITY, is_open_drop};
use crate::util::{math2d, work};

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
    let landing = math2d::lift(point, grid.height(cell));
    let is_open = || is_open_drop(view.terrain().collision(), brink, landing, view.radius());
    (lands && is_open()).then_some((cell, along))
}
