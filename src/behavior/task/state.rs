//! The task that an agent has chosen, and its base path.

use educe::Educe;
use glam::{Vec3, Vec3Swizzles};
use serde::{Deserialize, Serialize};

use super::offers::{ChosenTask, Offers, Proposal};
use crate::agent::{
    Activity, AgentContext, AgentState, Behavior, Change, Lack, Order, PathFollower, PathUse,
    PlanRequest, Purpose, Standing, has_come,
};
use crate::behavior::context::ThinkContext;
use crate::plan::{Outcome, Via, Waypoint, is_obstructed};

/// How often a destination that could not be reached is tried again, in seconds.
const RETRY: f32 = 1.0;
/// A destination that moves less than this keeps its route, in meters.
const SAME_DESTINATION: f32 = 0.05;
/// How long finding a route may wait for more urgent work, in seconds.
const ROUTE_PATIENCE: f32 = 0.5;

#[derive(Educe, Debug, Default, Serialize, Deserialize)]
#[educe(Clone)]
pub(crate) struct TaskState {
    pub chosen: Option<ChosenTask>,
    /// Empty if there is none.
    pub base_path: PathFollower,
    status: PathStatus,
    /// How many waypoints at the end of the base path are the game's own, if not all.
    rejoins_game_path: Option<usize>,
    /// When the tasks are next asked.
    choose_at: f64,
    /// What a task has asked for, until the plan step serves it.
    task_request: Option<PlanRequest>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
enum PathStatus {
    #[default]
    Current,
    /// It must be found again. Meanwhile the old one is followed.
    Outdated,
    Failed(Outcome),
}

impl TaskState {
    /// Takes up a task that was saved without its goal, until the next choice.
    pub fn carry_on(&mut self, behavior: Behavior, place: Vec3) {
        let goal = Proposal::go_to(place);
        self.chosen =
            Some(ChosenTask { behavior, goal, score: 0.0, committed_until: None, cooldown: 0.0 });
    }

    pub fn has_path(&self) -> bool {
        !self.base_path.route.points.is_empty()
    }

    pub fn is_outdated(&self) -> bool {
        self.status == PathStatus::Outdated
    }

    pub fn has_failed(&self) -> bool {
        matches!(self.status, PathStatus::Failed(_))
    }

    pub fn is_chosen(&self, behavior: Behavior) -> bool {
        self.chosen.as_ref().is_some_and(|it| it.behavior == behavior)
    }

    /// What the base path is for.
    #[inline]
    pub fn purpose(&self) -> Option<Purpose> {
        Some(match self.chosen.as_ref()?.behavior {
            Behavior::Travel => Purpose::Travel,
            Behavior::StepAside => Purpose::Aside,
            Behavior::InterceptPlayer
            | Behavior::TakePosition
            | Behavior::Throw
            | Behavior::Custom(_)
            | Behavior::Dodge
            | Behavior::FleeVehicle => Purpose::Post,
        })
    }

    /// Whether the base path is the game's own.
    pub fn follows_game_path(&self, agent: &AgentState) -> bool {
        matches!(agent.order, Order::Follow(_)) && self.is_chosen(Behavior::Travel)
    }

    /// Has the task chosen again, and its base path found again.
    pub fn reconsider(&mut self, change: Change) {
        self.status = PathStatus::Outdated;
        self.choose_at = 0.0;
        if let (Change::Order, Some(chosen)) = (change, &mut self.chosen) {
            chosen.committed_until = None;
        }
    }

    /// Has the tasks asked again within so many seconds.
    pub fn choose_within(&mut self, agent: &mut AgentState, seconds: f32, now: f64) {
        self.choose_at = self.choose_at.min(now + f64::from(seconds));
        agent.wake.by(self.choose_at);
    }

    /// The tasks' part of the decide step. `propose` collects their offers, when it is time to.
    pub fn decide(
        &mut self,
        agent: &mut AgentState,
        context: AgentContext,
        evading: bool,
        propose: impl FnOnce(&mut AgentState, &mut Offers),
    ) {
        let stray_distance = context.settings.planning.stray_distance;
        let grid = context.world.terrain.grid();
        if !evading && self.base_path.is_off(grid, agent.body.position, stray_distance) {
            self.reconsider(Change::Conditions);
        }
        if has_come(self.choose_at, context.world.now) {
            self.choose(agent, context, propose);
        }
        agent.wake.by(self.choose_at);
        self.task_request.into_iter().for_each(|request| agent.request_plan(request));
        // An escape has the agent elsewhere, so it asks for a base path when it needs one.
        if self.is_outdated() && !evading {
            self.renew_or_request(agent, context, false);
        }
    }

    fn choose(
        &mut self,
        agent: &mut AgentState,
        context: AgentContext,
        propose: impl FnOnce(&mut AgentState, &mut Offers),
    ) {
        let now = context.world.now;
        self.choose_at = f64::INFINITY;
        if self.has_failed() {
            let walker = context.settings.body.walker();
            let is_cut_off = |task: ChosenTask| {
                context.world.terrain.reachable_by(
                    agent.body.position,
                    task.goal.destination,
                    walker,
                ) != Ok(true)
            };
            // The way toward a goal that is still cut off need not be found again.
            // Nor need one past obstacles, which tell when they move.
            let is_blocked = self.status == PathStatus::Failed(Outcome::Blocked)
                && agent.progress.blockages().is_empty();
            if self.has_path() && (is_blocked || self.chosen.is_some_and(is_cut_off)) {
                self.choose_within(agent, RETRY, now);
            } else {
                self.status = PathStatus::Outdated;
            }
        }
        let is_evasion = |behavior| matches!(behavior, Behavior::Dodge | Behavior::FleeVehicle);
        agent.selector.considered.retain(|it| is_evasion(it.behavior));
        let mut offers = Offers::new(context.settings, now, self.chosen);
        propose(agent, &mut offers);
        self.choose_at = self.choose_at.min(offers.next_round_at);
        if offers.wants_next_round {
            self.choose_within(agent, context.settings.planning.reconsider, now);
        }
        self.task_request = offers.plan_request.map(|(behavior, patience)| {
            let lacks = behavior
                .filter(|_| !self.has_path())
                .map(|behavior| Lack { behavior, threat: None });
            PlanRequest::new(now, patience, lacks)
        });
        self.switch_to(agent, offers.best, now);
    }

    fn switch_to(&mut self, agent: &mut AgentState, new: Option<ChosenTask>, now: f64) {
        match (self.chosen, new) {
            (None, None) => {}
            (Some(old), Some(new)) if old.behavior == new.behavior => {
                self.chosen = Some(ChosenTask { goal: old.goal, ..new });
                self.retarget(new.behavior, new.goal);
            }
            (old, _) => {
                old.inspect(|old| agent.selector.ended(old.behavior, old.cooldown, now));
                self.chosen = new;
                self.status = PathStatus::Outdated;
            }
        }
        let Some(new) = new else { return };
        for rival in &mut agent.selector.considered {
            if rival.standing == Standing::Outscored && rival.score > new.score {
                rival.standing = Standing::Committed;
            }
        }
        agent.selector.mark(new.behavior, Standing::Chosen);
    }

    /// Gives a behavior a new goal, if it is the chosen one.
    pub fn retarget(&mut self, behavior: Behavior, goal: Proposal) {
        let Some(chosen) = self.chosen.as_mut().filter(|it| it.behavior == behavior) else {
            return;
        };
        chosen.goal.pace = goal.pace;
        // A goal is compared with the base path's own, or it could creep away.
        let moved = chosen.goal.destination.distance(goal.destination) >= SAME_DESTINATION;
        if moved || self.status == PathStatus::Outdated {
            chosen.goal.destination = goal.destination;
            self.status = PathStatus::Outdated;
        }
    }

    /// Ends the agent's order, and the behavior that carried it out.
    pub fn finish_order(&mut self, agent: &mut AgentState, behavior: Behavior, now: f64) {
        agent.set_order(Order::None);
        if self.is_chosen(behavior) {
            self.switch_to(agent, None, now);
            self.base_path.clear(now);
        }
    }

    /// Returns whether a task had asked to plan, which it now may.
    pub fn take_request(&mut self) -> bool {
        self.task_request.take().is_some()
    }

    /// Makes the base path lead on from where an escape has taken the agent. Returns whether it
    /// could; if not, a new one has been requested.
    pub fn resume(&mut self, agent: &mut AgentState, context: AgentContext) -> bool {
        let may_skip =
            self.status == PathStatus::Current && !matches!(agent.order, Order::Follow(_));
        may_skip && self.skip_ahead(agent, context) || self.renew_or_request(agent, context, true)
    }

    /// Drops the corners that are behind the agent, if the next one can be walked to straight.
    fn skip_ahead(&mut self, agent: &AgentState, context: AgentContext) -> bool {
        let here = agent.body.position;
        let floor = agent.progress.floor(context.world);
        let radius = context.settings.body.radius;
        let in_reach = |to: &Waypoint| floor.can_walk(here, to.position, radius);
        let points = &mut self.base_path.route.points;
        let mut next = self.base_path.cursor.next.max(1);
        while let Some([corner, after]) = points.get(next..next + 2)
            && corner.via == Via::Walk
            && (here - corner.position).dot(after.position - corner.position) > 0.0
            && in_reach(after)
        {
            next += 1;
        }
        if !points.get(next).is_some_and(|to| points[next - 1].via == Via::Walk && in_reach(to)) {
            return false;
        }
        points.drain(1..next);
        points[0] = Waypoint::at(here);
        self.base_path.restart(context.world.now);
        true
    }

    /// Renews the base path if that takes no search, and returns whether it did.
    fn renew_or_request(
        &mut self,
        agent: &mut AgentState,
        context: AgentContext,
        evading: bool,
    ) -> bool {
        let now = context.world.now;
        let Some(ChosenTask { behavior, .. }) = self.chosen else {
            self.base_path.clear(now);
            self.status = PathStatus::Current;
            return true;
        };
        let here = agent.body.position;
        let is_near = |point: Vec3| {
            point.xz().distance(here.xz()) <= context.settings.planning.stray_distance
        };
        if self.nearest_on_game_path(agent, context).is_some_and(|(point, _)| is_near(point)) {
            self.base_path.route.set([Waypoint::at(here)]);
            self.append_game_path(agent, now);
            let points = &self.base_path.route.points;
            if !is_obstructed(
                agent.progress.floor(context.world),
                points,
                context.settings.body.radius,
            ) {
                return true;
            }
        }
        self.status = PathStatus::Outdated;
        let lacks = (!evading).then_some(Lack { behavior, threat: None });
        agent.request_plan(PlanRequest::new(now, ROUTE_PATIENCE, lacks));
        false
    }

    /// The tasks' part of the plan step: finds the base path from where the agent is.
    pub fn find_path(&mut self, agent: &mut AgentState, context: &mut ThinkContext) {
        let AgentContext { settings, world, .. } = context.agent;
        let body = agent.mover(settings);
        let way_back = self.nearest_on_game_path(agent, context.agent);
        let goal = self.chosen.map(|it| (it.goal.destination, body.speed * it.goal.pace));
        self.base_path.clear(world.now);
        self.status = PathStatus::Current;
        let Some((place, speed)) = way_back.or(goal) else { return };
        let view = agent.heeded_danger(settings, world);
        let route = &mut self.base_path.route;
        let planner = &mut context.scratch.planner;
        let outcome = if way_back.is_some() {
            if planner.plain(&view, &body, place, speed, route, context.meter) != Outcome::Safe {
                route.set([Waypoint::at(body.position)]);
            }
            self.append_game_path(agent, world.now);
            self.bend_game_path(agent, context)
        } else {
            planner.toward(&view, &body, place, speed, route, context.meter)
        };
        if outcome == Outcome::Blocked {
            context.found_no_way(agent);
        } else {
            agent.progress.found_way();
        }
        if outcome != Outcome::Safe {
            self.status = PathStatus::Failed(outcome);
            self.choose_within(agent, RETRY, world.now);
        }
    }

    /// Bends the game's own path round obstacles.
    fn bend_game_path(&mut self, agent: &AgentState, context: &mut ThinkContext) -> Outcome {
        let AgentContext { settings, world, .. } = context.agent;
        let view = agent.heeded_danger(settings, world);
        let route = &mut self.base_path.route;
        let Order::Follow(path) = &agent.order else { return Outcome::Safe };
        if !is_obstructed(view.floor(), &route.points, view.radius()) {
            return Outcome::Safe;
        }
        let gets_there =
            context.scratch.planner.go_round(&view, &agent.mover(settings), route, context.meter);
        let pairs = route.points.iter().rev().zip(path.ahead().iter().rev());
        self.rejoins_game_path = Some(pairs.take_while(|it| it.0.position == *it.1).count());
        if gets_there { Outcome::Safe } else { Outcome::Blocked }
    }

    /// Whether the game's own path is left, to get round an obstacle.
    pub fn is_off_game_path(&self) -> bool {
        self.rejoins_game_path.is_some_and(|tail| self.base_path.ahead().len() >= tail)
    }

    /// Also returns the speed at which the game walks its path.
    fn nearest_on_game_path(
        &self,
        agent: &mut AgentState,
        context: AgentContext,
    ) -> Option<(Vec3, f32)> {
        let Order::Follow(path) = &mut agent.order else { return None };
        let grid = context.world.terrain.grid();
        self.is_chosen(Behavior::Travel)
            .then(|| (path.locate(grid, agent.body.position), path.speed))
    }

    fn append_game_path(&mut self, agent: &AgentState, now: f64) {
        let Order::Follow(path) = &agent.order else { return };
        let onward = |&point| Waypoint { speed: path.speed, ..Waypoint::at(point) };
        self.base_path.route.points.extend(path.ahead().iter().map(onward));
        self.base_path.restart(now);
        self.rejoins_game_path = None;
        self.status = PathStatus::Current;
    }

    /// What the agent is doing while it follows its base path.
    #[inline]
    pub fn activity(&self, agent: &AgentState) -> Option<Activity> {
        let outcome = match self.status {
            PathStatus::Failed(outcome) => outcome,
            PathStatus::Current | PathStatus::Outdated => Outcome::Safe,
        };
        let path_use = || if self.is_off_game_path() { PathUse::Leaves } else { PathUse::Follows };
        let game_path = self.follows_game_path(agent).then(path_use);
        Some(Activity { game_path, ..Activity::calm(self.chosen.as_ref()?.behavior, outcome) })
    }

    pub fn shift(&mut self, by: Vec3) {
        self.base_path.shift(by);
        self.chosen.iter_mut().for_each(|chosen| chosen.goal.destination += by);
    }
}
