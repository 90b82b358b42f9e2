//! A hunter's part in the search for a player that its team has lost.

use glam::Vec3;

use super::meeting::{self, RUN_ON};
use super::settings::{InterceptSettings, SearchSettings};
use super::{Aim, Intercept};
use crate::agent::{ALERT_PERIOD, AgentState, Target};
use crate::behavior::context::ThinkContext;
use crate::danger::Subject;
use crate::hunt::{Eye, Hunt, Lead, Role, Sighting};
use crate::nav::Walk;
use crate::plan::Guesser;

/// The room that the map takes a player to need, in meters. With more, its coarse places would miss
/// narrow passages.
const SQUEEZING: f32 = 0.15;
/// A player is lost after so many seconds.
const LOST: f32 = 0.8;
/// A hunter that searches looks around at least this often, in seconds.
const SEARCH_PERIOD: f32 = 0.25;

impl Intercept {
    /// The aim at a player who is out of sight.
    pub(super) fn look_for(
        &self,
        settings: &InterceptSettings,
        agent: &AgentState,
        context: &mut ThinkContext,
        (target, seen): (&mut Target, &Sighting),
        is_blocked: bool,
    ) -> Option<(Aim, f32)> {
        let (own, now, search) = (context.agent.settings, context.now(), &settings.search);
        let age = (now - seen.time) as f32;
        if age > if search.enabled { search.give_up } else { own.senses.memory } {
            return None;
        }
        let earlier = self
            .aim
            .filter(|it| it.role == Role::Searching)
            .map(|it| (it.goal.destination, is_blocked));
        let hunt = search.enabled.then(|| Hunt::of(&mut target.hunts, agent.team));
        let lead = hunt.and_then(|hunt| lead(search, agent, context, (hunt, seen), earlier));
        let speed = agent.mover(own).speed.max(1e-3);
        let to = |place: Vec3| Aim::to(place, agent.body.position.distance(place) / speed);
        let aim = match (self.aim.filter(|it| now < it.holds_until), lead.filter(|_| age > LOST)) {
            (Some(expected), _) => expected,
            (None, Some(lead)) => {
                Aim { role: lead.role, look_at: Some(lead.look_at), ..to(lead.goal) }
            }
            (None, None) => to(meeting::straight_course(context, seen, RUN_ON).position_at(RUN_ON)),
        };
        let period = if search.enabled { SEARCH_PERIOD } else { ALERT_PERIOD as f32 };
        Some((aim, settings.replan.min(period)))
    }
}

/// Brings the team's map up to date with what the agent sees, and chooses where it looks next.
/// `earlier` is its last goal in the search, and whether it found no way there.
fn lead(
    settings: &SearchSettings,
    agent: &AgentState,
    context: &mut ThinkContext,
    (hunt, seen): (&mut Hunt, &Sighting),
    earlier: Option<(Vec3, bool)>,
) -> Option<Lead> {
    let (own, meter, now) = (context.agent.settings, context.meter, context.now());
    let view = context.agent.world.danger(Subject::new(Guesser::PLAYER_RADIUS)).metered(meter);
    let walk = Walk { floor: view.floor(), radius: SQUEEZING, meter };
    let (map, others) = hunt.split(context.agent.id, now);
    if !map.is_from(seen.time) {
        map.begin(walk, (seen.position, seen.velocity, seen.time), settings.player_speed);
    }
    map.spread(walk, now);
    let eye = Eye {
        position: agent.body.position + Vec3::Y * own.body.height * Subject::HEAD,
        heading: agent.body.heading,
        range: own.senses.sight_range,
        cone: own.senses.sight_cone_deg.to_radians(),
    };
    map.look(eye, &view.sightlines(), meter);
    earlier.filter(|it| it.1).into_iter().for_each(|it| map.dismiss(it.0));
    context.scratch.leads.find(
        map,
        walk,
        (agent.body.position, agent.body.velocity),
        earlier.map(|it| it.0),
        others,
    )
}
