//! The behavior `InterceptPlayer`: where to go to meet a player.

mod commitment;
mod meeting;
mod settings;
mod surround;

use glam::Vec3;
use serde::{Deserialize, Serialize};

pub(crate) use meeting::Sighting;

use super::context::ThinkContext;
use super::task::{Offers, Proposal, Task, TaskState};
use crate::PlayerId;
use crate::agent::{
    ALERT_PERIOD, AgentContext, AgentState, Behavior, Choice, EventKind, Perception, Player,
    senses_point,
};
use crate::danger::Subject;
use commitment::Commitment;
use meeting::RUN_ON;
use settings::{InterceptSettings, NoMeeting};

/// Within this many seconds of a meeting, the hunter aims again this often.
const CLOSING_IN: f32 = 0.8;
const CLOSING_PERIOD: f32 = 1.0 / 15.0;
/// A hunter that is this many seconds late with its next aim has left its squad.
const ABSENT: f64 = 0.5;
/// A player who was within reach stays so up to this multiple of it.
const STILL_IN_REACH: f32 = 1.5;
/// A hunter gives up only when no meeting has been possible for this long, in seconds.
const GIVE_UP_AFTER: f64 = 1.0;
/// How long aiming may wait for more urgent work, in seconds.
const PATIENCE: f32 = 0.25;

/// One agent's chase.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Intercept {
    pub last_seen: Option<Sighting>,
    /// Whether the player was within reach at the last aim.
    pub in_reach: bool,
    aim: Option<Aim>,
    prospect: Prospect,
    commitment: Commitment,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
struct Aim {
    goal: Proposal,
    /// Seconds until the meeting.
    time_left: f32,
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
        let goal = self.aim.map_or(Proposal::go_to(player.position), |aim| aim.goal);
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
        match player.and_then(|player| self.take_aim(settings, agent, context, id, player)) {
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

    fn order_changed(&mut self) {
        *self = Self::default();
    }

    fn shift(&mut self, by: Vec3) {
        self.last_seen.iter_mut().for_each(|seen| seen.position += by);
        self.aim.iter_mut().for_each(|aim| aim.goal.destination += by);
        if let Prospect::CannotMeet { chokepoint: Some(place), .. } = &mut self.prospect {
            *place += by;
        }
    }
}

impl Intercept {
    /// Also returns the seconds until the next aim. `None` gives up the chase.
    fn take_aim(
        &mut self,
        settings: &InterceptSettings,
        agent: &AgentState,
        context: &mut ThinkContext,
        id: PlayerId,
        player: &Player,
    ) -> Option<(Aim, f32)> {
        let here = agent.body.position;
        let now = context.now();
        let truth = Sighting { position: player.position, velocity: player.velocity, time: now };
        let in_sight = is_sensed(agent, context.agent, &truth);
        let seen = *self.last_seen.insert(self.last_seen.filter(|_| !in_sight).unwrap_or(truth));
        let target = &mut *player.target();
        let until = now + f64::from(settings.replan) + ABSENT;
        let slot = target.squad.report(context.agent.id, in_sight, now, until);
        if !in_sight {
            let place = meeting::straight_course(context, &seen, RUN_ON).position_at(RUN_ON);
            let time_left =
                here.distance(place) / agent.mover(context.agent.settings).speed.max(1e-3);
            let remembers = now - seen.time <= f64::from(context.agent.settings.senses.memory);
            let aim = Aim { goal: Proposal::go_to(place), time_left };
            return remembers.then_some((aim, settings.replan.min(ALERT_PERIOD as f32)));
        }

        let (found, is_sure) = meeting::find(settings, agent, context, &seen, target, slot);
        let closing_in = is_sure && found.is_some_and(|it| it.in_time && it.time < CLOSING_IN);
        let period = if closing_in { settings.replan.min(CLOSING_PERIOD) } else { settings.replan };
        self.weigh_prospect(settings, here, context, found.is_some_and(|it| it.in_time));
        let distance = here.distance(seen.position);
        let was_in_reach = self.in_reach;
        self.in_reach =
            distance <= settings.reach * if was_in_reach { STILL_IN_REACH } else { 1.0 };
        if self.in_reach && !was_in_reach {
            context.tell(EventKind::PlayerReached(id));
        }
        let stay_close = if !seen.is_running() {
            let place = surround::place(
                agent,
                context,
                seen.position,
                settings.reach,
                target.squad.size(now),
            );
            place.or((distance <= settings.reach).then_some(here)).map(Proposal::go_to)
        } else {
            self.in_reach.then(|| meeting::keep_pace(settings, agent, context, &seen)).flatten()
        };
        if let Some(goal) = stay_close {
            return Some((Aim { goal, time_left: 0.0 }, period));
        }
        let chokepoint = match self.prospect {
            Prospect::CanMeet => None,
            Prospect::CannotMeet { since, chokepoint } => match settings.no_meeting {
                NoMeeting::GiveUp if now - since >= GIVE_UP_AFTER => return None,
                NoMeeting::GiveUp | NoMeeting::Follow => None,
                NoMeeting::HoldChokepoint => chokepoint,
            },
        };
        let place = chokepoint.or(found.map(|it| it.position)).unwrap_or(seen.position);
        let places = self.aim.map(|old| [old.goal.destination, place]);
        let place = places
            .and_then(|it| self.commitment.overrules(agent, context, it, &seen))
            .unwrap_or(place);
        let time_left = found.map_or(settings.look_ahead, |it| it.time);
        Some((Aim { goal: Proposal::go_to(place), time_left }, period))
    }

    fn weigh_prospect(
        &mut self,
        settings: &InterceptSettings,
        here: Vec3,
        context: &ThinkContext,
        can_meet: bool,
    ) {
        if can_meet {
            self.prospect = Prospect::CanMeet;
        } else if let Prospect::CanMeet = self.prospect {
            let holds = settings.no_meeting == NoMeeting::HoldChokepoint;
            let chokepoint = holds.then(|| meeting::chokepoint(context, here).unwrap_or(here));
            self.prospect = Prospect::CannotMeet { since: context.now(), chokepoint };
        }
    }
}

fn is_sensed(agent: &AgentState, context: AgentContext, player: &Sighting) -> bool {
    let chest = player.position + Vec3::Y * Subject::USUAL_HEIGHT * Subject::CHEST;
    match context.settings.senses.perception {
        Perception::All => true,
        Perception::Senses => senses_point(&agent.body, context, chest, player.is_running()),
        Perception::Game => !agent.overrides.player_hidden,
    }
}
