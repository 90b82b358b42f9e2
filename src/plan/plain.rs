//! Plain routes: the shortest way for a body, with no regard for danger.

use glam::Vec3;

use super::round::{self, Bent, Rounder, Rounding};
use super::{Mover, Outcome, ROOM, Route, RouteEvaluator};
use crate::danger::DangerView;
use crate::nav::{RoutePoint, RouteStatus, Router};
use crate::util::work::{self, Meter};

/// Scratch memory for plain routes.
#[derive(Clone, Debug, Default)]
pub(super) struct PlainRouter {
    router: Router,
    corners: Vec<RoutePoint>,
    rounder: Rounder,
    /// The two halves of a route by way of a far point.
    halves: [Route; 2],
}

impl PlainRouter {
    pub fn reserve(&mut self) {
        self.corners.reserve(ROOM);
        self.rounder.reserve();
        self.halves.iter_mut().for_each(|half| half.points.reserve(ROOM));
    }

    /// Writes the way to `goal`, to be walked at `pace` m/s. One that is blocked ends before the obstacle.
    pub fn find(
        &mut self,
        view: &DangerView,
        body: &Mover,
        goal: Vec3,
        pace: f32,
        route: &mut Route,
        meter: &Meter,
    ) -> Outcome {
        let Self { router, corners, rounder, halves } = self;
        let mut over_grid = |from: Vec3, to: Vec3, route: &mut Route| {
            let status = router.find(view.terrain(), from, to, body.walker(view.radius()), corners);
            meter.add(u64::from(router.work()) * work::ROUTE_NODE);
            route.set_plain(view.terrain(), corners, pace);
            match status {
                Ok(RouteStatus::Found) => Outcome::Safe,
                Ok(RouteStatus::StartOffGrid | RouteStatus::GoalOffGrid) => Outcome::OffGrid,
                Ok(RouteStatus::Unreachable) | Err(_) => Outcome::NoRoute,
            }
        };
        let outcome = over_grid(body.position, goal, route);
        match bend(rounder, view, body, route, meter) {
            Bent::Blocked => return Outcome::Blocked,
            // A way by another door need not come back to the route at all.
            Bent::Round { far_point: Some(point) } => {
                let mut is_free = |from, to, half: &mut Route| {
                    over_grid(from, to, half) == Outcome::Safe
                        && !round::is_obstructed(view.floor(), &half.points, view.radius())
                };
                let [first, second] = halves;
                if is_free(body.position, point, first) && is_free(point, goal, second) {
                    route.set(first.points.iter().chain(second.points.iter().skip(1)).copied());
                }
            }
            Bent::Round { far_point: None } | Bent::Unchanged => {}
        }
        outcome
    }

    /// Bends a route of the game's own round obstacles, and returns whether it still gets there.
    pub fn go_round(
        &mut self,
        view: &DangerView,
        body: &Mover,
        route: &mut Route,
        meter: &Meter,
    ) -> bool {
        bend(&mut self.rounder, view, body, route, meter) != Bent::Blocked
    }

    /// Writes the way to `refuge` at full speed, and returns whether there is one.
    pub fn run_to(&mut self, evaluator: &RouteEvaluator, refuge: Vec3, route: &mut Route) -> bool {
        let RouteEvaluator { view, body, meter, .. } = evaluator;
        self.find(view, body, refuge, f32::MAX, route, meter) == Outcome::Safe
    }
}

fn bend(
    rounder: &mut Rounder,
    view: &DangerView,
    body: &Mover,
    route: &mut Route,
    meter: &Meter,
) -> Bent {
    let floor = view.floor();
    let radius = view.radius();
    if floor.obstacles.is_empty() {
        return Bent::Unchanged;
    }
    let Ok(network) = view.terrain().network(body.walker(radius)) else { return Bent::Unchanged };
    rounder.bend(&Rounding { floor, network, radius, speed: body.speed, meter }, route)
}
