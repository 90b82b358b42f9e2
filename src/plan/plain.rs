//! Plain routes: the shortest way for a body, with no regard for danger.

use glam::Vec3;

use super::{Mover, ROOM, Route, RouteEvaluator};
use crate::Result;
use crate::danger::DangerView;
use crate::nav::{RoutePoint, RouteStatus, Router};
use crate::util::work::{self, Meter};

/// Scratch memory for plain routes.
#[derive(Clone, Debug, Default)]
pub(super) struct PlainRouter {
    router: Router,
    corners: Vec<RoutePoint>,
}

impl PlainRouter {
    pub fn reserve(&mut self) {
        self.corners.reserve(ROOM);
    }

    /// Writes the way to `goal`, to be walked at `pace` m/s.
    pub fn find(
        &mut self,
        view: &DangerView,
        body: &Mover,
        goal: Vec3,
        pace: f32,
        route: &mut Route,
        meter: &Meter,
    ) -> Result<RouteStatus> {
        let Self { router, corners } = self;
        let walker = body.walker(view.radius());
        let status = router.find(view.terrain(), body.position, goal, walker, corners);
        meter.add(u64::from(router.work()) * work::ROUTE_NODE);
        route.set_plain(view.terrain(), corners, pace);
        status
    }

    /// Writes the way to `refuge` at full speed, and returns whether there is one.
    pub fn run_to(&mut self, evaluator: &RouteEvaluator, refuge: Vec3, route: &mut Route) -> bool {
        let RouteEvaluator { view, body, meter, .. } = evaluator;
        self.find(view, body, refuge, f32::MAX, route, meter) == Ok(RouteStatus::Found)
    }
}
