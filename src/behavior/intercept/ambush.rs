//! Sets an ambush, and says when to spring it or give it up.

use educe::Educe;
use glam::{Vec3, Vec3Swizzles};
use serde::{Deserialize, Serialize};

use super::meeting;
use super::settings::InterceptSettings;
use crate::PlayerId;
use crate::agent::{AgentState, EventKind, Target, has_come};
use crate::behavior::context::ThinkContext;
use crate::danger::Subject;
use crate::hunt::{Ambush, Hunt, Role, Sighting};
use crate::plan::Hunter;
use crate::util::work;

/// It looks for an ambush again after so many seconds, and after so many once it has had one.
const RETRY: f64 = 0.6;
const REST: f64 = 3.0;
/// It comes out so many seconds sooner than a straight run at full speed would need.
const EARLY: f32 = 0.25;
/// It also does if the player is within so many meters of it.
const TOO_NEAR: f32 = 2.0;
/// It sets none for a player within so many meters.
const TOO_LATE: f32 = 6.0;
/// Hiding places are so many meters apart.
const APART: f32 = 2.0;

#[derive(Educe, Debug, Default, Serialize, Deserialize)]
#[educe(Clone)]
pub(super) struct Ambusher {
    pub ambush: Option<Ambush>,
    next_try: f64,
}

impl Ambusher {
    /// Sets, keeps or ends its ambush. `seen` is the player, if that is news.
    pub fn update(
        &mut self,
        settings: &InterceptSettings,
        agent: &AgentState,
        context: &mut ThinkContext,
        (id, target): (PlayerId, &mut Target),
        seen: Option<&Sighting>,
    ) {
        let now = context.now();
        if let Some(ambush) = &self.ambush {
            let is_due = seen.is_some_and(|it| is_due(ambush, agent, context, it));
            let is_stale = !settings.ambush.enabled
                || now > ambush.time + f64::from(settings.ambush.patience)
                || seen.is_some_and(|it| ambush.is_left_by(it.position) || !it.is_running());
            if is_due || is_stale {
                context.tell(if is_due {
                    EventKind::AmbushSprung(id)
                } else {
                    EventKind::AmbushDropped(id)
                });
                (self.ambush, self.next_try) = (None, now + REST);
            }
        } else if let Some(seen) = seen
            .filter(|it| it.is_running() && it.position.distance(agent.body.position) > TOO_LATE)
            && settings.ambush.enabled
            && has_come(self.next_try, now)
        {
            self.next_try = now + RETRY;
            self.ambush = set(settings, agent, context, target, seen);
            self.ambush.iter().for_each(|_| context.tell(EventKind::AmbushSet(id)));
        }
    }
}

fn set(
    settings: &InterceptSettings,
    agent: &AgentState,
    context: &mut ThinkContext,
    target: &mut Target,
    seen: &Sighting,
) -> Option<Ambush> {
    let (id, now) = (context.agent.id, context.now());
    let mut others =
        Hunt::of(&mut target.hunts, agent.team).members(now).filter(|it| it.agent != id);
    let is_left_to_drive =
        others.clone().next().is_some() && others.all(|it| it.role == Role::Ambushing);
    drop(others);
    if is_left_to_drive {
        return None;
    }
    let hunter = meeting::hunter(settings, agent, context);
    let (interceptor, meter) = (&mut context.scratch.interceptor, context.meter);
    let late = meeting::guess(interceptor, context.agent, seen, target);
    meter.add(u64::from(interceptor.take_work()) * work::ROUTE_NODE);
    let body = &context.agent.settings.body;
    let view =
        context.agent.world.danger(Subject { height: body.height, ..Subject::new(body.radius) });
    let courses = (target.guesser.courses(), settings.ambush.chance);
    let found = Ambush::find(
        &view.metered(meter),
        &Hunter { late, ..hunter },
        courses,
        interceptor,
        meter,
    )?;
    let is_taken = |goal: Vec3| goal.distance(found.hide) < APART;
    let mut all = Hunt::of(&mut target.hunts, agent.team).members(now);
    (!all.any(|it| it.role == Role::Ambushing && is_taken(it.goal))).then_some(found)
}

/// Whether the hunter must come out now, to meet the player as they pass.
fn is_due(ambush: &Ambush, agent: &AgentState, context: &ThinkContext, seen: &Sighting) -> bool {
    let (here, speed) = (agent.body.position, agent.mover(context.agent.settings).speed.max(1e-3));
    let own = here.distance(ambush.strike) / speed + EARLY;
    let is_near = seen.position.distance(ambush.strike) <= own * seen.velocity.xz().length();
    is_near || seen.position.distance(here) < TOO_NEAR
}
