//! The behavior `InterceptPlayer`: where to go to meet a player.

mod ambush;
mod commitment;
mod meeting;
mod pursuit;
mod search;
mod settings;
mod surround;

use glam::Vec3;
use serde::{Deserialize, Serialize};

pub(super) use meeting::{RUN_ON, straight_course};

use super::context::ThinkContext;
use super::task::{Offers, Proposal, Task, TaskState};
use crate::PlayerId;
use crate::agent::{Activity, AgentState, Behavior, Choice, EventKind, Player, senses_player};
use crate::hunt::{Ambush, Hunt, Member, Role, Sighting};
use ambush::Ambusher;
use commitment::Commitment;
use settings::InterceptSettings;

/// How often a hunter aims just before a meeting, and while it lies in wait, in seconds.
const CLOSING_PERIOD: f32 = 1.0 / 15.0;
/// A hunter that is this many seconds late with its next aim has left its squad.
const ABSENT: f64 = 0.5;
/// How long aiming may wait for more urgent work, in seconds.
const PATIENCE: f32 = 0.25;
/// A teammate's sighting is as good as its own for so many seconds.
const NEWS: f32 = 0.25;

/// One agent's chase.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Intercept {
    pub last_seen: Option<Sighting>,
    /// Whether the player was within reach at the last aim.
    pub in_reach: bool,
    /// The same for the place where it takes them to be.
    is_near: bool,
    /// Whether it has told that it has lost them.
    is_lost: bool,
    aim: Option<Aim>,
    ambusher: Ambusher,
    prospect: Prospect,
    commitment: Commitment,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
struct Aim {
    goal: Proposal,
    /// Seconds until the meeting.
    time_left: f32,
    role: Role,
    look_at: Option<Vec3>,
    /// Until then it is kept though the player is out of sight.
    holds_until: f64,
}

impl Aim {
    fn to(place: Vec3, time_left: f32) -> Self {
        Self {
            goal: Proposal::go_to(place),
            time_left,
            role: Role::Chasing,
            look_at: None,
            holds_until: 0.0,
        }
    }
}

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
enum Prospect {
    #[default]
    CanMeet,
    CannotMeet {
        since: f64,
        chokepoint: Option<Vec3>,
    },
}

impl Task for Intercept {
    type Settings = InterceptSettings;

    fn choice(settings: &InterceptSettings) -> Option<&Choice> {
        settings.enabled.then_some(&settings.choice)
    }

    fn propose(
        &mut self,
        settings: &InterceptSettings,
        agent: &mut AgentState,
        context: &ThinkContext,
        offers: &mut Offers,
    ) {
        let Some(player) = agent.order.player().filter(|_| settings.enabled) else { return };
        offers.request_plan(Behavior::InterceptPlayer, PATIENCE);
        let Some(player) = context.agent.world.players.find(player) else { return };
        // The order itself tells where the player is at that moment.
        let known = self.last_seen.map_or(player.position, |it| it.position);
        let goal = self.aim.map_or(Proposal::go_to(known), |aim| aim.goal);
        let time_left = self.aim.map(|aim| aim.time_left);
        offers.offer(agent, Behavior::InterceptPlayer, &settings.choice, goal, time_left);
    }

    fn plan(
        &mut self,
        settings: &InterceptSettings,
        agent: &mut AgentState,
        context: &mut ThinkContext,
        task: &mut TaskState,
    ) {
        let Some(id) = agent.order.player().filter(|_| settings.enabled) else { return };
        let player = context.agent.world.players.find(id);
        let is_blocked = task.has_failed() && task.is_chosen(Behavior::InterceptPlayer);
        match player.and_then(|it| self.take_aim(settings, agent, context, (id, it), is_blocked)) {
            Some((aim, period)) => {
                self.aim = Some(aim);
                task.retarget(Behavior::InterceptPlayer, aim.goal);
                task.choose_within(agent, period, context.now());
            }
            None => {
                task.finish_order(agent, Behavior::InterceptPlayer, context.now());
                context.tell(EventKind::GaveUp(id));
            }
        }
    }

    #[inline]
    fn check_progress(
        &mut self,
        settings: &InterceptSettings,
        agent: &mut AgentState,
        context: &mut ThinkContext,
        task: &mut TaskState,
        _: bool,
    ) {
        let world = context.agent.world;
        let Some(player) = agent.order.player().and_then(|id| world.players.find(id)) else {
            return;
        };
        if !self.in_reach && player.position.distance(agent.body.position) <= settings.reach {
            task.choose_within(agent, 0.0, world.now);
        }
    }

    #[inline]
    fn pose(&self, _: &AgentState, activity: &mut Activity) {
        if activity.behavior == Behavior::InterceptPlayer {
            let look_at = self.aim.and_then(|aim| aim.look_at);
            activity.faces = look_at.or(self.ambush().map(|it| it.strike));
            activity.strafes = look_at.is_some();
        }
    }

    fn order_changed(&mut self, told: Option<Sighting>) {
        *self = Self { last_seen: told, ..Self::default() };
    }

    fn shift(&mut self, by: Vec3) {
        self.last_seen.iter_mut().for_each(|seen| seen.position += by);
        if let Some(aim) = &mut self.aim {
            aim.goal.destination += by;
            aim.look_at.iter_mut().for_each(|it| *it += by);
        }
        self.ambusher.ambush.iter_mut().for_each(|it| it.shift(by));
        if let Prospect::CannotMeet { chokepoint: Some(place), .. } = &mut self.prospect {
            *place += by;
        }
    }
}

impl Intercept {
    /// What it is doing about its player.
    pub fn role(&self) -> Role {
        self.aim.map_or(Role::Chasing, |aim| aim.role)
    }

    pub fn ambush(&self) -> Option<&Ambush> {
        self.ambusher.ambush.as_ref()
    }

    pub fn is_valid(&self) -> bool {
        self.ambush().is_none_or(Ambush::is_valid) && self.last_seen.is_none_or(|it| it.is_valid())
    }

    /// Also returns the seconds until the next aim. `None` gives up the chase. `is_blocked` is whether
    /// it found no way to its last goal.
    fn take_aim(
        &mut self,
        settings: &InterceptSettings,
        agent: &AgentState,
        context: &mut ThinkContext,
        (id, player): (PlayerId, &Player),
        is_blocked: bool,
    ) -> Option<(Aim, f32)> {
        let now = context.now();
        let in_sight = senses_player(agent, context.agent, player);
        let mut seen = self.last_seen.filter(|_| !in_sight).unwrap_or(player.sighting(now));
        let target = &mut *player.target();
        if settings.is_teamwork() {
            seen = Hunt::of(&mut target.hunts, agent.team).share(seen);
        }
        self.last_seen = Some(seen);
        let age = (now - seen.time) as f32;
        let is_news = in_sight || settings.is_teamwork() && age <= NEWS;
        let until = now + f64::from(settings.replan) + ABSENT;
        let slot = target.squad.report(context.agent.id, is_news, now, until);
        if is_news && settings.learn_routes {
            meeting::learn(context, &seen, target);
        }
        if is_news && age > 0.0 {
            seen.position = meeting::straight_course(context, &seen, RUN_ON).position_at(age);
        }
        self.ambusher.update(settings, agent, context, (id, target), is_news.then_some(&seen));
        let (aim, period) = if let Some(ambush) = self.ambush() {
            let aim = Aim::to(ambush.hide, (ambush.time - now).max(0.0) as f32);
            (Aim { role: Role::Ambushing, ..aim }, settings.replan.min(CLOSING_PERIOD))
        } else if is_news {
            self.pursue(settings, agent, context, (target, slot), &seen)?
        } else {
            self.look_for(settings, agent, context, (target, &seen), is_blocked)?
        };
        self.tell_of(aim.role, age, (id, in_sight && self.is_near), context);
        if settings.is_teamwork() {
            let (position, goal) = (agent.body.position, aim.goal.destination);
            let member = Member { agent: context.agent.id, role: aim.role, position, goal, until };
            Hunt::of(&mut target.hunts, agent.team).report(member, now);
        }
        Some((aim, period))
    }

    /// Raises the events that a new aim means.
    fn tell_of(
        &mut self,
        role: Role,
        age: f32,
        (id, in_reach): (PlayerId, bool),
        context: &mut ThinkContext,
    ) {
        let searches = matches!(role, Role::Searching | Role::Guarding);
        let is_lost = searches || self.is_lost && age > NEWS;
        let in_reach = if age > 0.0 { self.in_reach } else { in_reach };
        let events = [
            (is_lost && !self.is_lost, EventKind::PlayerLost(id)),
            (!is_lost && self.is_lost, EventKind::PlayerFound(id)),
            (role == Role::Guarding && self.role() != role, EventKind::GuardsExit(id)),
            (in_reach && !self.in_reach, EventKind::PlayerReached(id)),
        ];
        events.into_iter().filter(|it| it.0).for_each(|it| context.tell(it.1));
        (self.is_lost, self.in_reach) = (is_lost, in_reach);
    }
}
