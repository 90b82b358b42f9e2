//! Keeps the plain route of a pursuit, and tells when its end is reached.

use glam::Vec3Swizzles;

use super::{Order, PATIENCE, Pursuit, RETRY, Task};
use crate::behavior::{Agent, Behavior, EventKind, Request, Turn};
use crate::plan::{Outcome, Via, Waypoint};

impl Agent {
    /// Makes the guide lead from where a plan has taken the agent, and returns whether it could.
    pub(in crate::behavior) fn resume_guide(&mut self, turn: &mut Turn) -> bool {
        let (grid, guide, here) =
            (turn.world.terrain.grid(), &mut self.brain.task.guide, self.position);
        if self.brain.task.unrouted
            || self.brain.task.failure.is_some()
            || matches!(self.brain.task.order, Order::Follow(_))
        {
            return self.renew_guide(turn);
        }
        let points = &mut guide.route.points;
        let in_sight = |to: &Waypoint| {
            grid.cell_at(here)
                .is_some_and(|cell| grid.can_walk(cell, here, to.position, turn.tuning.body.radius))
        };
        let mut next = guide.cursor.next.max(1);
        while let Some([corner, after]) = points.get(next..next + 2)
            && corner.via == Via::Walk
            && (here - corner.position).dot(after.position - corner.position) > 0.0
            && in_sight(after)
        {
            next += 1;
        }
        if !points.get(next).is_some_and(|to| points[next - 1].via == Via::Walk && in_sight(to)) {
            return self.renew_guide(turn);
        }
        points.drain(1..next);
        points[0] = Waypoint::at(here);
        guide.restart(turn.world.now);
        true
    }

    /// Finds the guide's route from where the agent is, and returns whether it could in this turn.
    pub(super) fn renew_guide(&mut self, turn: &mut Turn) -> bool {
        let (body, follows) = (self.mover(turn.tuning), self.brain.task.follows_path());
        let nearest = match &mut self.brain.task.order {
            Order::Follow(path) if follows => {
                Some(path.locate(turn.world.terrain.grid(), body.position))
            }
            _ => None,
        };
        let stray = turn.tuning.planning.stray_distance;
        let off_path = nearest.is_none_or(|it| it.xz().distance(body.position.xz()) > stray);
        if let Some(pursuit) = self.brain.task.pursuit.filter(|_| off_path) {
            let lacks = self.brain.evading.is_none().then_some((pursuit.behavior, None));
            if !self.may_plan(turn, Request::new(turn.world.now, PATIENCE.1, lacks)) {
                return false;
            }
        }
        let (view, planner) =
            (self.brain.mind.view(turn.tuning, turn.world), &mut turn.scratch.planner);
        let Task { guide, order, pursuit, .. } = &mut self.brain.task;
        let outcome = match (*pursuit, order) {
            (Some(_), Order::Follow(path)) if follows => {
                let nearest = nearest.unwrap_or(body.position);
                if !off_path
                    || planner.plain(
                        &view,
                        &body,
                        nearest,
                        path.speed,
                        &mut guide.route,
                        turn.meter,
                    ) != Outcome::Safe
                {
                    guide.route.set([Waypoint::at(body.position)]);
                }
                let onward = |&point| Waypoint { speed: path.speed, ..Waypoint::at(point) };
                guide.route.points.extend(path.ahead().iter().map(onward));
                Outcome::Safe
            }
            (Some(Pursuit { goal, .. }), _) => planner.plain(
                &view,
                &body,
                goal.destination,
                body.speed * goal.pace,
                &mut guide.route,
                turn.meter,
            ),
            (None, _) => {
                guide.route.points.clear();
                Outcome::Safe
            }
        };
        guide.restart(turn.world.now);
        (self.brain.task.unrouted, self.brain.task.failure) =
            (false, Some(outcome).filter(|&it| it != Outcome::Safe));
        if self.brain.task.is_blocked() {
            self.choose_within(RETRY as f32, turn.world.now);
        }
        true
    }

    /// Ends a `go_to` or `follow` order whose end is reached, and returns whether it did.
    pub(in crate::behavior) fn finish_order(&mut self, turn: &mut Turn) -> bool {
        if self.brain.evading.is_some()
            || self.brain.task.unrouted
            || self.brain.task.pursuit.is_none_or(|it| it.behavior != Behavior::Travel)
        {
            return false;
        }
        let ahead = self.brain.task.guide.ahead();
        if let Order::Follow(path) = &mut self.brain.task.order {
            path.passed(ahead.len());
        }
        let there = |end: &Waypoint| {
            let gap = end.position - self.position;
            gap.xz().length() <= turn.tuning.travel.arrival
                && gap.y.abs() < turn.world.map.coverage().height
        };
        if !matches!(ahead, [end] if there(end)) || self.brain.task.guide.cursor.crossing.is_some()
        {
            return false;
        }
        self.set_order(Order::None);
        self.take_up(turn, None);
        self.brain.task.guide.route.points.clear();
        self.brain.task.guide.restart(turn.world.now);
        turn.tell(EventKind::Arrived);
        true
    }
}
