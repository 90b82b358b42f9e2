//! Says how far ahead a vehicle must be forecast. A step aside takes a moment, but leaving a bridge
//! or an alley that the vehicle fills may take far longer.

use glam::{Vec2, Vec3, Vec3Swizzles};

use crate::nav::Grid;
use crate::predict::Vehicle;
use crate::util::work::{self, Meter};

/// The way ahead is looked at this often, in meters, and at most so many times.
const STRIDE: f32 = 3.0;
const MAX_STRIDES: usize = 700;
/// No forecast is longer than this, in seconds.
const LONGEST: f32 = 120.0;
/// The body that must get out of the way: its radius in meters, and its speed in m/s.
const RADIUS: f32 = 0.5;
const SLOW_WALK: f32 = 0.5;

/// The `usual` seconds, or as many as it takes to pass each stretch with no room beside it that a
/// body could not walk through first.
pub(super) fn of(vehicle: &Vehicle, grid: &Grid, usual: f32, meter: &Meter) -> f32 {
    let sides = vehicle.boxes.iter().map(|part| part.center.x.abs() + part.half_size.x);
    let aside = sides.fold(0.0, f32::max) + RADIUS;
    let stops_at_walls = vehicle.path.is_empty() && vehicle.handling.stops_at_walls;
    let mut horizon = usual;
    // When it gets to the present narrow stretch, and how long that is so far.
    let mut narrow = None;
    let mut floor = None;
    for (time, place, direction) in way_ahead(vehicle).take(MAX_STRIDES) {
        meter.add(work::RAY);
        // With no path to go by, its height follows the floor.
        let height = floor.filter(|_| vehicle.path.is_empty()).unwrap_or(place.y);
        let cell = grid.cell_at(place.with_y(height));
        if time > LONGEST || cell.is_none() && floor.is_some() && stops_at_walls {
            break;
        }
        floor = cell.map(|cell| grid.height(cell)).or(floor);
        let has_room = |cell, side: f32| {
            let beside = place.xz() + direction.perp() * side * aside;
            grid.walk(cell, place.xz(), beside, RADIUS).1 == 1.0
        };
        if cell.is_none_or(|cell| has_room(cell, 1.0) || has_room(cell, -1.0)) {
            narrow = None;
            continue;
        }
        let (entered, length) = narrow.get_or_insert((time, 0.0));
        *length += STRIDE;
        if *entered < usual + *length / SLOW_WALK {
            horizon = horizon.max(time + usual);
        }
    }
    horizon
}

/// Times, places and directions a stride apart: along its path, or else straight on.
fn way_ahead(vehicle: &Vehicle) -> impl Iterator<Item = (f32, Vec3, Vec2)> {
    let straight = (LONGEST, vehicle.position + vehicle.velocity.with_y(0.0) * LONGEST);
    let path = vehicle.path.iter().map(|point| (point.time, point.position));
    let mut last = (0.0, vehicle.position);
    let mut due = 0.0;
    path.chain(vehicle.path.is_empty().then_some(straight)).flat_map(move |(end, to)| {
        let (start, from) = std::mem::replace(&mut last, (end, to));
        let (direction, length) = (to - from).xz().normalize_and_length();
        let first = due;
        let count = ((length - first) / STRIDE).ceil().max(0.0);
        due = first + count * STRIDE - length;
        (0..count as u32).map(move |stride| {
            let share = (first + stride as f32 * STRIDE) / length;
            (start + (end - start) * share, from.lerp(to, share), direction)
        })
    })
}
