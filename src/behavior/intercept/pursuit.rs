//! A hunter's aim at a player whose place it knows.

use glam::Vec3;

use super::settings::{InterceptSettings, NoMeeting};
use super::{Aim, CLOSING_PERIOD, Intercept, Prospect, meeting, surround};
use crate::agent::{AgentState, Target};
use crate::behavior::context::ThinkContext;
use crate::behavior::task::Proposal;
use crate::hunt::Sighting;

/// A hunter closes in within this many seconds of a meeting.
const CLOSING_IN: f32 = 0.8;
/// A player who was within reach stays so up to this multiple of it.
const STILL_IN_REACH: f32 = 1.5;
/// A hunter gives up only when no meeting has been possible for this long, in seconds.
const GIVE_UP_AFTER: f64 = 1.0;
/// It waits so many seconds for an unseen player who is expected on a known route.
const OVERDUE: f32 = 0.5;

impl Intercept {
    /// For the hunter that has `slot` in the target's squad.
    pub(super) fn pursue(
        &mut self,
        settings: &InterceptSettings,
        agent: &AgentState,
        context: &mut ThinkContext,
        (target, slot): (&mut Target, usize),
        &seen: &Sighting,
    ) -> Option<(Aim, f32)> {
        let (here, now) = (agent.body.position, context.now());
        let (found, is_sure) = meeting::find(settings, agent, context, &seen, target, slot);
        let closing_in = is_sure && found.is_some_and(|it| it.in_time && it.time < CLOSING_IN);
        let period = if closing_in { settings.replan.min(CLOSING_PERIOD) } else { settings.replan };
        self.weigh_prospect(settings, here, context, found.is_some_and(|it| it.in_time));
        let distance = here.distance(seen.position);
        self.is_near =
            distance <= settings.reach * if self.in_reach { STILL_IN_REACH } else { 1.0 };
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
            self.is_near.then(|| meeting::keep_pace(settings, agent, context, &seen)).flatten()
        };
        if let Some(goal) = stay_close {
            return Some((Aim { goal, ..Aim::to(here, 0.0) }, period));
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
        let is_expected =
            settings.is_teamwork() && found.is_some_and(|it| target.guesser.is_known(it.course));
        let holds_until = if is_expected { now + f64::from(time_left + OVERDUE) } else { 0.0 };
        Some((Aim { holds_until, ..Aim::to(place, time_left) }, period))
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
