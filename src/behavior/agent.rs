//! An agent with its behaviors, and what it does in each step of an update.

use educe::Educe;
use glam::{Vec3, Vec3Swizzles};
use serde::{Deserialize, Serialize};

use super::context::ThinkContext;
use super::evade::Evade;
use super::task::TaskState;
use super::{ProfileSettings, Tasks};
use crate::AgentId;
use crate::agent::{
    self, Activity, AgentContext, AgentSettings, AgentState, Behavior, Body, BodyState, Change,
    Claim, Manner, Neighbor, Order, Outbox, PathFollower, Reason, has_come,
};
use crate::nav::Grid;
use crate::plan::{Arrival, Outcome, SlicedSearch};
use crate::util::math2d::Bounds;
use crate::util::work;

/// Once the game has declined to step aside, it is not advised again for this many seconds.
const DECLINED_FOR: f64 = 5.0;

#[derive(Educe, Debug, Serialize, Deserialize)]
#[educe(Clone)]
#[repr(C)] // Keeps the first fields of `state` at the front.
pub(crate) struct Agent {
    pub state: AgentState,
    pub task: TaskState,
    pub evade: Evade,
    pub tasks: Tasks,
    /// Its unfinished search, which the scheduler lends and takes back.
    pub search: Option<Box<SlicedSearch>>,
}

impl Agent {
    pub fn new(state: AgentState) -> Self {
        let (task, evade, tasks) = Default::default();
        Self { state, task, evade, tasks, search: None }
    }

    /// Sets aside the memory that it is likely to need, so that updates allocate nothing.
    pub fn reserve(&mut self) {
        self.state.selector.reserve();
        self.state.perception.reserve();
        self.state.progress.reserve();
        self.task.base_path.reserve();
        self.evade.reserve();
    }

    /// Whether it has advice, or needs some.
    pub fn is_active(&self) -> bool {
        self.state.advice.is_some() || self.task.chosen.is_some() || self.has_claim()
    }

    /// Whether it has cause to perceive and decide in this update.
    #[inline]
    pub fn is_due(&self, settings: &AgentSettings, grid: &Grid, now: f64) -> bool {
        let AgentState { body, wake, advice, request, .. } = &self.state;
        wake.is_due(body, advice.is_some(), now)
            // One that waits to plan knows that it has strayed.
            || request.is_none() && self.path().is_off(grid, body.position, settings.planning.stray_distance)
    }

    pub fn perceive(&mut self, context: AgentContext, out: &mut Outbox) {
        agent::perceive(&mut self.state, context, self.task.chosen.is_some(), out);
    }

    /// Its body and its intentions, as others see them.
    #[inline]
    pub fn as_neighbor(&self, profile: &ProfileSettings, now: f64) -> Neighbor {
        let state = &self.state;
        let steps_aside = || {
            profile.step_aside.enabled
                && state.crowd.declined_until.is_none()
                && !state.overrides.switched_off.contains(&Behavior::StepAside)
        };
        let manner = match &state.advice {
            _ if !profile.character.keep_apart || state.is_busy(now) => Manner::Heedless,
            None if self.is_active() || steps_aside() => Manner::Idle,
            Some(_) if !state.crowd.is_at_work() => Manner::Heedless,
            Some(_) if !self.task.is_chosen(Behavior::StepAside) => Manner::Avoiding,
            // The game may be ignoring the advice.
            Some(_) if !state.progress.is_stuck() => Manner::Aside,
            None | Some(_) => Manner::Heedless,
        };
        let Body { radius, height, .. } = profile.body;
        let BodyState { position, velocity, .. } = state.body;
        Neighbor {
            position,
            velocity: velocity.xz(),
            radius,
            height,
            team: state.team,
            manner,
            signal: state.crowd.signal,
        }
    }

    /// Another agent needs it to step aside.
    pub fn ask_to_step_aside(&mut self, now: f64) {
        if !self.is_active() {
            self.state.crowd.needed_at = Some(now);
            self.state.reconsider();
        }
    }

    /// Chooses a task and checks it against the danger. Whatever needs planning, it requests.
    pub fn decide(&mut self, profile: &ProfileSettings, context: &mut ThinkContext) {
        let earlier = self.state.request.take();
        let now = context.now();
        self.take_in_change(context.agent);
        let in_link_or_move = self.path().cursor.crossing.is_some() || self.evade.is_in_move(now);
        let Self { state, task, evade, tasks, .. } = self;
        state.crowd.declined_until.take_if(|until| has_come(*until, now));
        state.wake.by(state.crowd.declined_until.unwrap_or(f64::INFINITY));
        if state.is_busy(now) {
            evade.stop(profile.evade(), state, task, context);
            evade.reconsider();
            task.base_path.clear(now);
            task.reconsider(Change::Conditions);
            state.wake.by(state.overrides.busy_until);
            state.perception.heeded_mut().for_each(|(_, known)| known.reason = Reason::Busy);
        } else if in_link_or_move {
            state.wake.soon();
        } else {
            task.decide(state, context.agent, evade.is_active(), |state, offers| {
                tasks.propose(profile, state, context, offers);
            });
            evade.decide(profile.evade(), state, task, context);
        }
        // A plan that has got worse may have a quick answer, so that comes before its search.
        let needs_search = earlier.is_some_and(|it| it.needs_search) && !self.evade.has_worsened();
        self.keep_place_in_queue(earlier.map(|it| agent::PlanRequest { needs_search, ..it }));
    }

    /// Serves its request, as far as the context's meter allows.
    pub fn plan(&mut self, profile: &ProfileSettings, context: &mut ThinkContext) {
        let Self { state, task, evade, tasks, .. } = self;
        let served = state.request.take();
        context.meter.add(work::REQUEST);
        if task.take_request() {
            tasks.plan(profile, state, context, task);
        }
        let reroutes = task.is_outdated() && evade.needs_base_path();
        if reroutes {
            task.find_path(state, context);
        }
        evade.plan(profile.evade(), state, task, context, reroutes);
        debug_assert!(state.request.is_none_or(|it| it.needs_search), "only a search is left over");
        self.keep_place_in_queue(served);
    }

    /// Follows its route for one frame, and gives the advice.
    #[inline(never)] // A profile shows it as a stage.
    pub fn steer(&mut self, profile: &ProfileSettings, context: &mut ThinkContext) {
        let now = context.now();
        let evading = self.evade.is_active();
        let Self { state, task, evade, tasks, .. } = self;
        if state.is_busy(now) {
            return state.rest();
        }
        let purpose = if evading { evade.purpose(now) } else { task.purpose() };
        let path = if evading { &mut evade.path } else { &mut task.base_path };
        let maneuver =
            agent::follow(state, context.agent, context.crowd, path, purpose, context.out);
        tasks.check_progress(profile, state, context, task, evading);

        let evasion = evade.activity(profile.evade(), task.follows_game_path(state), now);
        let mut activity = evasion.or_else(|| task.activity(state));
        activity.iter_mut().for_each(|it| tasks.pose(state, it));
        if let Some(lack) = state.request.as_ref().and_then(|request| request.lacks) {
            let activity = activity.get_or_insert(Activity::calm(lack.behavior, Outcome::Deferred));
            activity.outcome = Outcome::Deferred;
            activity.threat = activity.threat.or(lack.threat);
        }
        let path = if evading { &evade.path } else { &task.base_path };
        let Some(activity) = activity else { return state.rest() };
        agent::advise(state, context.agent, context.crowd, activity, path, maneuver);
        agent::watch(state, context.agent);
    }

    fn take_in_change(&mut self, AgentContext { world, .. }: AgentContext) {
        let Some(change) = self.state.change.take() else { return };
        if change == Change::Order {
            let player = self.state.order.target().and_then(|id| world.players.find(id));
            self.tasks.order_changed(player.map(|it| it.sighting(world.now)));
            self.state.crowd.rest();
            self.state.progress.start_over();
        }
        self.task.reconsider(change);
        self.evade.reconsider();
        // What it was searching for may no longer be wanted. The level only changes the ways there.
        if let Some(search) = self.search.as_mut().filter(|_| change != Change::Level) {
            search.end_request();
        }
    }

    fn keep_place_in_queue(&mut self, earlier: Option<agent::PlanRequest>) {
        if let (Some(request), Some(earlier)) = (&mut self.state.request, earlier) {
            request.succeed(&earlier);
        }
    }

    /// The route that it follows.
    #[inline]
    pub fn path(&self) -> &PathFollower {
        if self.evade.is_active() { &self.evade.path } else { &self.task.base_path }
    }

    /// Whether it is avoiding something, may be about to, or takes a position.
    #[inline]
    pub fn has_claim(&self) -> bool {
        self.evade.is_active()
            || self.state.request.is_some()
            || self.evade.preplans_until().is_some()
            || self.tasks.take_position.place().is_some()
    }

    pub fn claim(&self, id: AgentId, now: f64) -> Claim {
        let arrival = self.evade.door.filter(|_| self.evade.is_active());
        let arrival = arrival.map(|(door, speed)| {
            let seconds = self.state.body.position.distance(door.position) / speed;
            Arrival { agent: id, door, time: now + f64::from(seconds) }
        });
        let refuge = self.evade.refuge().or(self.tasks.take_position.place());
        Claim { agent: id, team: self.state.team, refuge, arrival }
    }

    /// The game will not follow the advice: leaves that threat be, stays in the way, or drops the order.
    pub fn decline(&mut self, now: f64) {
        let Some(advice) = self.state.advice.take() else { return };
        match advice.threat {
            Some(threat) => self.state.perception.entry(threat, now).declined = true,
            None if advice.behavior == Behavior::StepAside => {
                self.state.crowd.needed_at = None;
                self.state.crowd.declined_until = Some(now + DECLINED_FOR);
            }
            None => self.state.set_order(Order::None),
        }
        self.evade.decline();
        self.evade.path.cursor.crossing = None;
        self.task.base_path.cursor.crossing = None;
        self.state.reconsider();
    }

    /// Takes note that the level has changed on some ground.
    pub fn level_changed(&mut self, ground: Bounds) {
        if self.state.wake.ground.overlaps(ground)
            || self.task.has_failed()
            || self.path().crosses(self.state.body.position, ground)
        {
            self.state.note_change(Change::Level);
        }
        self.search.take_if(|search| search.has_reached(ground));
    }

    /// Takes note that an obstacle has come or gone on some ground.
    pub fn obstacle_changed(&mut self, ground: Bounds) {
        if self.task.has_failed() || self.path().crosses(self.state.body.position, ground) {
            self.level_changed(ground);
        } else if self.state.wake.ground.overlaps(ground)
            && self.state.perception.heeded_count() > 0
        {
            // It may have been cover.
            self.state.wake.soon();
        }
    }

    /// Whether one that was read from a save can be updated.
    pub fn is_valid(&self) -> bool {
        self.state.is_valid()
            && self.task.base_path.is_valid()
            && self.evade.path.is_valid()
            && self.tasks.take_position.is_valid()
            && self.tasks.intercept_player.is_valid()
            && self.tasks.throw.is_valid()
    }

    pub fn shift(&mut self, by: Vec3) {
        self.state.shift(by);
        self.task.shift(by);
        self.evade.shift(by);
        self.tasks.shift(by);
    }
}
