//! Measures from each anchor to the nearest wall or ledge, as the triangles have it and not as
//! the cells do. Spots at the edge of the floor find a piece of it, and pass it inland.

use std::collections::VecDeque;

use glam::{IVec2, Vec2, Vec3Swizzles};

use super::floors::{Floors, Spot};
use super::raster::{Facing, Fragment, FragmentGrid, TOUCHING};
use crate::nav::Grid;
use crate::nav::chunk::SIDES;

/// A smaller gain is not passed on, in meters.
const WORTHWHILE: f32 = 0.001;

/// A short piece of a wall or ledge, in cells.
#[derive(Clone, Copy, Default)]
struct Edge {
    from: Vec2,
    to: Vec2,
    /// Meters of room beyond it, which a navmesh's edge has.
    beyond: f32,
}

impl Edge {
    fn room(&self, at: IVec2, cell_size: f32) -> f32 {
        let along = self.to - self.from;
        let offset = at.as_vec2() - self.from;
        let share = offset.dot(along) / (along.length_squared() + f32::MIN_POSITIVE);
        (offset - along * share.clamp(0.0, 1.0)).length() * cell_size + self.beyond
    }
}

/// Sets every spot's clearance. It is zero where the spot must not carry cells.
pub(super) fn measure(raster: &FragmentGrid, floors: &mut Floors) {
    let cell_size = raster.recipe.cell_size;
    let mut nearest = vec![(Grid::MAX_CLEARANCE, Edge::default()); floors.spots.len()];
    let mut open = VecDeque::new();
    let mut brinks = Vec::new();
    for (index, spot) in floors.spots.iter().enumerate() {
        let best = &mut nearest[index];
        let mut offer = |edge: Edge| {
            let room = edge.room(spot.at, cell_size);
            if room < best.0 {
                *best = (room, edge);
            }
        };
        let [east, south, west, north] = [0, 1, 2, 3].map(|side| spot.beside(side));
        let goes_on = |it: Option<usize>| {
            it.is_some_and(|it| [1, 3].iter().all(|&side| floors.spots[it].beside(side).is_some()))
        };
        if south.and(north).is_some() && goes_on(east) && goes_on(west) {
            continue;
        }
        let mut brink = false;
        for (side, &step) in SIDES.iter().enumerate() {
            let turned = (side + 1) % 4;
            let is_corner =
                || spot.beside(turned).is_some() && floors.diagonal(index, side, turned).is_none();
            if spot.beside(side).is_none() {
                brink |= edges_towards(raster, floors, spot, step, &mut offer);
            } else if is_corner() {
                brink |= edges_towards(raster, floors, spot, step + SIDES[turned], &mut offer);
            }
        }
        brinks.extend(brink.then_some(index));
        open.extend((best.0 < Grid::MAX_CLEARANCE).then_some(index));
    }
    while let Some(index) = open.pop_front() {
        let edge = nearest[index].1;
        for next in (0..4).filter_map(|side| floors.spots[index].beside(side)) {
            let room = edge.room(floors.spots[next].at, cell_size);
            if room < nearest[next].0 - WORTHWHILE {
                nearest[next] = (room, edge);
                open.push_back(next);
            }
        }
    }
    for (spot, (room, _)) in floors.spots.iter_mut().zip(nearest) {
        spot.clearance = room;
    }
    for index in brinks {
        let spot = &mut floors.spots[index];
        spot.clearance = match spot.inset {
            None => 0.0,
            Some(_) if spot.covered => spot.clearance,
            Some(inset) => spot.clearance.min(inset - distance_to_floor(raster, spot)),
        };
    }
    drop_slivers(raster, floors);
}

/// Offers the edges that stop a spot's floor in one direction. Returns whether it ends in a ledge.
fn edges_towards(
    raster: &FragmentGrid,
    floors: &Floors,
    spot: &Spot,
    step: IVec2,
    offer: &mut impl FnMut(Edge),
) -> bool {
    let settings = &raster.recipe.settings;
    let Some(square) = raster.square(spot.at + step) else { return false };
    let knee = spot.top + settings.step + TOUCHING;
    let head = spot.top + settings.height - TOUCHING;
    let others = raster.fragments(square);
    let mut walled = false;
    for fragment in others.iter().filter(|other| other.top > knee && other.low < head) {
        let mut shape = raster.shape(fragment, spot.at + step);
        shape.keep_between(1, knee, head);
        for (from, to) in shape.edges() {
            offer(Edge { from: from.xz(), to: to.xz(), beyond: 0.0 });
            walled = true;
        }
    }
    if walled {
        return false;
    }
    // Since the floor ends on this side, its farthest points that way and half-way round to each
    // side lie on the ledge.
    let aside = if step.x == 0 || step.y == 0 { step.perp() } else { IVec2::ZERO };
    let ways = [step - aside, step, step + aside].map(|way| way.as_vec2());
    let mut farthest = [(f32::NEG_INFINITY, spot.at.as_vec2()); 3];
    visit_floor_edges(raster, spot, |corner, _| {
        for (best, way) in farthest.iter_mut().zip(ways) {
            if corner.dot(way) > best.0 {
                *best = (corner.dot(way), corner);
            }
        }
    });
    for pair in farthest.windows(2) {
        offer(Edge { from: pair[0].1, to: pair[1].1, beyond: spot.inset.unwrap_or(0.0) });
    }
    // Ground that goes on, but too steep or out of bounds, is no ledge.
    let goes_on = others.iter().any(|other| is_underfoot(raster, spot, other));
    !goes_on || floors.of(square).any(|other| floors.spots[other].top <= knee)
}

fn is_underfoot(raster: &FragmentGrid, spot: &Spot, fragment: &Fragment) -> bool {
    (fragment.top - spot.top).abs() <= raster.recipe.settings.step + TOUCHING
}

/// Hands over the edges of the pieces of floor in a spot's square.
fn visit_floor_edges(raster: &FragmentGrid, spot: &Spot, mut each: impl FnMut(Vec2, Vec2)) {
    for fragment in raster.square(spot.at).map_or(&[][..], |own| raster.fragments(own)) {
        if is_underfoot(raster, spot, fragment) && raster.face(fragment).facing != Facing::Other {
            let shape = raster.shape(fragment, spot.at);
            shape.edges().for_each(|(from, to)| each(from.xz(), to.xz()));
        }
    }
}

/// Meters from an anchor just off a navmesh to the navmesh.
fn distance_to_floor(raster: &FragmentGrid, spot: &Spot) -> f32 {
    let mut least = f32::INFINITY;
    visit_floor_edges(raster, spot, |from, to| {
        least = least.min(Edge { from, to, beyond: 0.0 }.room(spot.at, raster.recipe.cell_size));
    });
    least
}

/// Clears the spots that the smallest agent cannot come near.
fn drop_slivers(raster: &FragmentGrid, floors: &mut Floors) {
    let radius = raster.recipe.settings.radius;
    let mut kept: Vec<bool> = floors.spots.iter().map(|spot| spot.clearance >= radius).collect();
    let mut rest: Vec<usize> = (0..kept.len()).filter(|&index| !kept[index]).collect();
    // A room's corner is a radius along each axis from where the agent can stand.
    for _ in 0..(2.0 * radius / raster.recipe.cell_size).ceil() as usize + 1 {
        let touches = |&mut index: &mut usize| {
            (0..4).filter_map(|side| floors.spots[index].beside(side)).any(|next| kept[next])
        };
        let reached: Vec<usize> = rest.extract_if(.., touches).collect();
        reached.into_iter().for_each(|index| kept[index] = true);
    }
    rest.into_iter().for_each(|index| floors.spots[index].clearance = 0.0);
}
