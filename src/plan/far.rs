//! Looks for a way out of a hazard that is too wide to search through: it picks safe places all
//! around, and takes plain routes to them.

use std::f32::consts::TAU;

use arrayvec::ArrayVec;
use glam::{Vec2, Vec3, Vec3Swizzles};

use super::plain::PlainRouter;
use super::search::MAX_AREA;
use super::{COMFORTABLE, Candidate, Route, RouteEvaluator, fan};
use crate::util::math2d::Bounds;
use crate::util::{portable, work};

const RAYS: usize = 32;
/// Each ray is this many on from the last, so that the first few already point all around.
const SKIP: usize = 13;
const FEWEST_RAYS: usize = 3;
/// A route is tried only if it takes less than this share of the best one's time.
const WORTHWHILE: f32 = 0.98;
/// Places on a ray are at least this far apart, in meters, and at least this share of their distance.
const STRIDE: f32 = 1.0;
const STRIDE_SHARE: f32 = 0.03;

/// Puts a better escape than `best` in its place, if the body stands in a wide hazard and there is
/// one. Returns whether it did.
pub(super) fn escape(
    evaluator: &RouteEvaluator,
    router: &mut PlainRouter,
    best: &mut Candidate,
    other: &mut Candidate,
) -> bool {
    let RouteEvaluator { view, body, meter, .. } = evaluator;
    let hit = fan::staying(evaluator, body.position, 0.0).1.filter(|met| met.damage > 0.0);
    let ground = hit.and_then(|met| view.fixed_ground(met.threat));
    let Some(ground) = ground.filter(|ground| ground.area() > MAX_AREA) else { return false };
    // Half of the work that is left goes to looking, and the rest to routes.
    let enough = meter.spent().saturating_add(meter.left() / 2);
    let rays = (0..RAYS).take_while(|&ray| ray < FEWEST_RAYS || meter.spent() < enough);
    let ways = rays.map(|ray| portable::from_angle((ray * SKIP) as f32 * TAU / RAYS as f32));
    let mut places: ArrayVec<_, RAYS> =
        ways.filter_map(|way| first_safe_place(evaluator, way, ground)).collect();
    let distance = |place: &Vec3| place.distance(body.position);
    places.sort_unstable_by(|a, b| distance(a).total_cmp(&distance(b)));

    let end = best.route.destination().filter(|_| best.rollout.score.is_finite());
    let gets_out = end.is_some_and(|end| fan::staying(evaluator, end, 0.0).0 < COMFORTABLE);
    let mut soonest = if gets_out { best.rollout.arrival } else { f32::INFINITY };
    let mut improved = false;
    for place in places {
        if distance(&place) / body.speed >= soonest * WORTHWHILE || improved && meter.is_at_limit()
        {
            break;
        }
        let is_found = router.run_to(evaluator, place, &mut other.route);
        let seconds = Route::time_through(&other.route.points, body.position, 0.0, body.speed);
        if is_found
            && seconds < soonest * WORTHWHILE
            && other.evaluate(evaluator) < best.rollout.score
        {
            std::mem::swap(best, other);
            soonest = seconds;
            improved = true;
        }
    }
    improved
}

/// The nearest place along `way`, through any walls, that the body can get to and stay at.
fn first_safe_place(evaluator: &RouteEvaluator, way: Vec2, ground: Bounds) -> Option<Vec3> {
    let RouteEvaluator { view, body, meter, .. } = evaluator;
    let grid = evaluator.grid();
    let farthest = ground.min.distance(ground.max);
    let next = |&along: &f32| Some(along + STRIDE.max(along * STRIDE_SHARE));
    let mut distances = std::iter::successors(Some(STRIDE), next).take_while(|&it| it < farthest);
    distances.find_map(|along| {
        meter.add(work::HOP);
        let cells = grid.cells_in(grid.column_at(body.position.xz() + way * along));
        let fitting = cells.filter(|&cell| grid.fits(cell, view.radius()));
        fitting.map(|cell| grid.anchor(cell)).find(|&place| {
            fan::staying_within(evaluator, place, 0.0, COMFORTABLE).0 < COMFORTABLE
                && view.terrain().reachable_by(body.position, place, body.walker(view.radius()))
                    == Ok(true)
        })
    })
}
