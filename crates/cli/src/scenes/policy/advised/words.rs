//! Puts the library's advice and events into words, for the replay.

use sidestep::behavior::Role;
use sidestep::{Action, Behavior, Event, EventKind, Outcome};

use super::Advised;
use crate::scenes::policy::{Doing, Note};
use crate::scenes::scenario::{Order, Thing};
use crate::unmapped::unmapped;

impl Advised {
    pub(super) fn describe(&self, agent: usize) -> Doing {
        let (id, order) = self.agents[agent];
        let Some(advice) = self.world.advice(id) else {
            let is_moving = self.is_moving.get(agent) == Some(&true);
            let action = if is_moving { "coming to a stop" } else { "standing" };
            return Doing { action: action.to_owned(), ..Doing::default() };
        };
        let threat = advice.threat.and_then(|threat| self.thing(threat));
        let (action, about) = match advice.behavior {
            Behavior::Dodge => ("dodging", threat),
            Behavior::FleeVehicle => ("fleeing", threat),
            Behavior::InterceptPlayer | Behavior::Travel | Behavior::Throw => match order {
                Order::Chase(player) => {
                    (verb(self.world.role_of(id).unwrap_or_default()), Some(Thing::Player(player)))
                }
                Order::Throw(player) => ("aiming at", Some(Thing::Player(player))),
                Order::Stand | Order::GoTo(_) | Order::TakeCover => ("going to its goal", None),
            },
            Behavior::TakePosition => ("taking its position", None),
            Behavior::StepAside => ("stepping aside", None),
            Behavior::Custom(_) => ("running a custom behavior", threat),
            _ => unmapped(advice.behavior),
        };
        let how = match advice.action {
            Action::Wait => "Waits for its moment",
            Action::Hold => "Stays where it is",
            Action::Crouch => "Crouches",
            Action::Freeze => "Frozen with fright",
            Action::Move(_) => "Makes one of its moves",
            Action::Run => "Follows its route",
            Action::Link(_) => "Takes a drop, a climb or a link",
            _ => unmapped(advice.action),
        };
        let outlook = match advice.outcome {
            Outcome::LeastHarm => "; no way is safe, so it takes the least harm",
            Outcome::NoRoute if advice.action != Action::Freeze => {
                "; no safe way leads to its goal"
            }
            Outcome::Uncertain => "; no way is sure, since a forecast may be off",
            Outcome::OffGrid => "; it or its goal is off the grid",
            Outcome::Safe | Outcome::NoRoute | Outcome::Deferred | Outcome::Blocked => "",
            _ => unmapped(advice.outcome),
        };
        let delay = self.world.delay(id).map(|it| format!("; {it}")).unwrap_or_default();
        let position =
            self.world.position_of(id).map(|it| format!(" Its position {it}.")).unwrap_or_default();
        let refusal = self.world.throw_of(id).and_then(Result::err);
        let refusal = refusal.map(|why| format!(" It has no throw: {why}.")).unwrap_or_default();
        Doing {
            action: action.to_owned(),
            about,
            detail: format!("{how}{outlook}{delay}.{position}{refusal}"),
        }
    }

    pub(super) fn note(&self, event: &Event) -> Option<Note> {
        let (text, about) = match event.kind {
            EventKind::ThreatNoticed(threat) => ("noticed", self.thing(threat)),
            EventKind::Shouted(threat) => ("warned of", self.thing(threat)),
            EventKind::DodgeBegun(threat) => ("began to evade", self.thing(threat)),
            EventKind::DodgeEnded(_) => ("stopped evading", None),
            EventKind::Trapped(threat) => ("is trapped by", self.thing(threat)),
            EventKind::GaveUp(player) => ("gave up on", self.thing(player)),
            EventKind::Blocked => ("is blocked", None),
            EventKind::PositionLost => ("gave up its position", None),
            EventKind::NoPosition => ("found no position", None),
            EventKind::Threw(player) => ("threw a grenade at", self.thing(player)),
            EventKind::NoThrow(player) => ("has no throw at", self.thing(player)),
            EventKind::PlayerLost(player) => ("lost", self.thing(player)),
            EventKind::PlayerFound(player) => ("found", self.thing(player)),
            EventKind::GuardsExit(player) => ("guards an exit against", self.thing(player)),
            EventKind::AmbushSet(player) => ("lies in wait for", self.thing(player)),
            EventKind::AmbushSprung(player) => ("sprang at", self.thing(player)),
            EventKind::AmbushDropped(player) => ("stopped waiting for", self.thing(player)),
            EventKind::PlayerReached(_)
            | EventKind::ThrowBegun(_)
            | EventKind::Arrived
            | EventKind::PositionTaken
            | EventKind::PositionsFound => return None,
            _ => unmapped(event.kind),
        };
        let Thing::Agent(agent) = self.thing(event.agent)? else { return None };
        Some(Note { agent, text: text.to_owned(), about })
    }
}

fn verb(role: Role) -> &'static str {
    match role {
        Role::Chasing => "intercepting",
        Role::Searching => "searching for",
        Role::Guarding => "guarding an exit against",
        Role::Ambushing => "lying in wait for",
        _ => unmapped(role),
    }
}
