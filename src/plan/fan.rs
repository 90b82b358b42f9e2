//! Looks for a refuge along straight lines. Most escapes are one, at a small part of the cost of a
//! search.

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::search::EFFORT;
use super::{Candidate, RouteEvaluator, Waypoint, ledge};
use crate::danger::{Encounter, Leg};
use crate::nav::CellId;
use crate::util::{math2d, portable, work};

/// How closely the ground around a body is looked at.
struct Fan {
    rays: usize,
    /// Places are looked at this far apart deep inside a danger, and near its edge, in meters.
    strides: (f32, f32),
    /// How far a ray goes, in meters.
    longest: f32,
    /// How many of the most promising rays get a rollout.
    tried: usize,
    /// Whether places behind cover are looked for, which takes rays through the level.
    seeks_cover: bool,
}

const THOROUGH: Fan =
    Fan { rays: 16, strides: (0.9, 0.3), longest: f32::INFINITY, tried: 4, seeks_cover: true };
const HASTY: Fan =
    Fan { rays: 8, strides: (2.0, 0.8), longest: 16.0, tried: 3, seeks_cover: false };
/// Deep inside a danger, a stride is at least this share of the way so far.
const STRIDE_SHARE: f32 = 0.06;
/// A ray is checked for walls this many meters at a time.
const STRETCH: f32 = 16.0;
/// A ray is followed while it may come within this many seconds of the best so far.
const SLACK: f32 = 0.1;
/// Room kept from walls, beyond the body's radius, in meters.
const WALL_ROOM: f32 = 0.1;

/// The best place on one ray.
#[derive(Clone, Copy)]
struct Refuge {
    /// In seconds, if nothing is met on the way.
    cost: f32,
    /// The part of that which is neither risk nor the cost of the refuge.
    time: f32,
    place: Vec3,
}

/// Leaves the best straight escape in `best`, and returns whether there is any.
pub(super) fn escape(
    evaluator: &RouteEvaluator,
    best: &mut Candidate,
    other: &mut Candidate,
) -> bool {
    best.rollout.score = f32::INFINITY;
    let on_foot = RouteEvaluator { max_drop: 0.0, ..*evaluator };
    try_rays(&THOROUGH, &on_foot, best, other);
    // There may be no way back up, so a drop is the last resort.
    let is_hit = best.rollout.score.is_finite() && best.rollout.harm.damage() > 0.0;
    if is_hit && evaluator.max_drop > 0.0 && !evaluator.grid().is_flat_near(evaluator.body.position)
    {
        try_rays(&THOROUGH, evaluator, best, other);
    }
    best.rollout.score.is_finite()
}

/// The same from a glance around, at a small part of the work.
pub(super) fn dash(
    evaluator: &RouteEvaluator,
    best: &mut Candidate,
    other: &mut Candidate,
) -> bool {
    best.rollout.score = f32::INFINITY;
    try_rays(&HASTY, &RouteEvaluator { max_drop: 0.0, ..*evaluator }, best, other);
    best.rollout.score.is_finite()
}

/// Puts a better straight escape than `best` in its place.
fn try_rays(fan: &Fan, evaluator: &RouteEvaluator, best: &mut Candidate, other: &mut Candidate) {
    let body = &evaluator.body;
    let grid = evaluator.grid();
    let radius = evaluator.view.radius();
    let stop = body.stopping_place(grid, radius);
    let from = if body.reaction > 0.0 { stop } else { body.position };
    let fits = |&cell: &CellId| grid.clearance_in(cell, from.xz()) >= radius * 0.9;
    let Some(cell) = grid.cell_at(from).filter(fits) else { return };
    let stopped = body.reaction + body.braking_time();
    let (risk_cost, worst) = staying(evaluator, stop, stopped);
    let danger = worst.and_then(|met| evaluator.view.source(met.threat, met.time));
    let cost = stopped + risk_cost + evaluator.refuge_cost(stop);
    let stay = Refuge { cost, time: stopped, place: stop };
    let mut refuges = [stay; THOROUGH.rays + 1];
    let refuges = &mut refuges[..=fan.rays];
    let view = if fan.seeks_cover { evaluator.view } else { evaluator.view.in_the_open() };
    let looker = &RouteEvaluator { view, ..*evaluator };
    let mut bound = stay.cost;
    let away = danger.and_then(|source| (from - source).xz().try_normalize()).unwrap_or(Vec2::X);
    for (index, refuge) in refuges[1..].iter_mut().enumerate() {
        if index > 0 && evaluator.meter.is_at_limit() {
            refuge.cost = f32::INFINITY;
            continue;
        }
        // Straight away from the danger first, so that the other rays are cut short.
        let turn = index.div_ceil(2) as f32 * if index % 2 == 0 { 1.0 } else { -1.0 };
        let way = away.rotate(portable::from_angle(turn * std::f32::consts::TAU / fan.rays as f32));
        *refuge = follow(fan, looker, cell, from, way, bound + SLACK);
        bound = bound.min(refuge.cost);
    }
    refuges.sort_unstable_by(|a, b| a.cost.total_cmp(&b.cost));
    for refuge in refuges.iter().take(fan.tried).take_while(|refuge| refuge.cost.is_finite()) {
        other.route.set([Waypoint::at(body.position)]);
        if body.reaction > 0.0 {
            other.route.points.push(Waypoint::waiting(stop, body.reaction));
        }
        other.route.points.push(Waypoint::at(refuge.place));
        if other.evaluate(evaluator) < best.rollout.score {
            std::mem::swap(best, other);
            if best.rollout.score - best.rollout.arrival <= refuge.cost - refuge.time + SLACK {
                break;
            }
        }
        if evaluator.meter.is_at_limit() {
            break;
        }
    }
}

/// The best place along `way` that costs less than `bound`.
fn follow(
    fan: &Fan,
    evaluator: &RouteEvaluator,
    mut cell: CellId,
    from: Vec3,
    way: Vec2,
    mut bound: f32,
) -> Refuge {
    let body = &evaluator.body;
    let grid = evaluator.grid();
    let mut best = Refuge { cost: f32::INFINITY, time: 0.0, place: from };
    let start = body.reaction + body.start_up(way);
    let (long, short) = fan.strides;
    let length = (bound - start) * body.speed / (1.0 + EFFORT);
    if length.is_nan() || length < short {
        return best;
    }
    let length = length.min(fan.longest);
    let room = evaluator.view.radius() + WALL_ROOM;
    let mut free = 0.0;
    let mut blocked = false;
    let mut dropped = false;
    let mut along = 0.0;
    let mut walked = 0.0;
    let mut floor = from.y;
    let mut stride = short;
    while along < length {
        if along >= free && !blocked {
            evaluator.meter.add(work::RAY);
            let stretch = STRETCH.min(length - free);
            let begin = from.xz() + way * free;
            let (end, share) =
                evaluator.view.floor().walk(cell, begin, begin + way * stretch, room);
            cell = end;
            free += stretch * share;
            blocked = share < 1.0;
        }
        if along >= free {
            let brink = math2d::lift(from.xz() + way * free, floor);
            // One drop is all that a ray takes.
            let may_drop = evaluator.max_drop > 0.0 && !std::mem::replace(&mut dropped, true);
            let Some((below, gap)) =
                may_drop.then(|| ledge::landing(evaluator, brink, way, room)).flatten()
            else {
                break;
            };
            cell = below;
            floor = grid.height(below);
            free += gap;
            along = free;
            walked += gap / body.speed * (EFFORT + 1.0);
            blocked = false;
            continue;
        }
        let step = stride.min(free - along);
        along = if step < stride { free } else { along + step };
        let point = from.xz() + way * along;
        let Some((height, cost)) = grid.footing_at(math2d::lift(point, floor)) else { break };
        floor = height;
        walked += step / body.speed * (EFFORT + cost);
        let place = math2d::lift(point, floor);
        let time = start + walked;
        if time >= bound {
            break;
        }
        let (risk_cost, worst) =
            staying_within(evaluator, place, start + along / body.speed, bound - time);
        let is_deep = worst.is_some_and(|met| met.closeness < -0.5);
        stride = if is_deep { long.max(along * STRIDE_SHARE) } else { short };
        if time + risk_cost < bound {
            let cost = time + risk_cost + evaluator.refuge_cost(place);
            if cost < bound {
                best = Refuge { cost, time, place };
                bound = cost;
            }
        }
    }
    best
}

/// The risk cost of standing at a place from some time on, and the closest encounter there.
pub(super) fn staying(
    evaluator: &RouteEvaluator,
    place: Vec3,
    from: f32,
) -> (f32, Option<Encounter>) {
    staying_within(evaluator, place, from, f32::INFINITY)
}

/// The same, but it looks at no more threats once the cost is over `limit`.
pub(super) fn staying_within(
    evaluator: &RouteEvaluator,
    place: Vec3,
    from: f32,
    limit: f32,
) -> (f32, Option<Encounter>) {
    let RouteEvaluator { view, meter, near_miss, .. } = evaluator;
    let stay = Leg::still(place, from, f32::INFINITY);
    let mut risk_cost = 0.0;
    let mut worst = None::<Encounter>;
    meter.add(work::MEETING);
    for window in view.windows(place) {
        meter.add(work::WINDOW);
        let Some(met) = view.meet(&window, &stay) else { continue };
        risk_cost += met.total_cost(*near_miss);
        if worst.is_none_or(|worst| met.closeness < worst.closeness) {
            worst = Some(met);
        }
        if risk_cost >= limit {
            break;
        }
    }
    (risk_cost, worst)
}
