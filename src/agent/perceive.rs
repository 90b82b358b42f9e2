//! The perceive step: an agent looks at the threats nearby, and sets how seriously it takes each.

use glam::{Vec3, Vec3Swizzles};

use super::advice::{Behavior, EventKind};
use super::body::BodyState;
use super::context::{AgentContext, Outbox, Shout};
use super::explain::Reason;
use super::order::Order;
use super::player::Player;
use super::settings::{AgentSettings, Perception, Senses, Wariness};
use super::state::{AgentState, Draw, Quirk};
use super::wake::{ALERT_PERIOD, CALM_PERIOD, LANE_VIEW, Wake, has_come};
use crate::danger::{PerceivedThreat, Role, Subject};
use crate::threat::ThreatInfo;
use crate::util::math2d;

/// How often an idle agent looks at threats that it has noticed already, in seconds.
const IDLE_PERIOD: f64 = 2.0;

/// `has_task` is whether it is going anywhere of its own accord.
#[inline(never)] // A profile shows it as a stage.
pub(crate) fn perceive(
    agent: &mut AgentState,
    context: AgentContext,
    has_task: bool,
    out: &mut Outbox,
) {
    let AgentContext { settings, world, .. } = context;
    let pace =
        if agent.order == Order::None { agent.body.velocity.length() } else { settings.body.speed };
    let look_ahead = settings.dodge.look_ahead.max(settings.flee_vehicle.look_ahead);
    agent.wake = Wake::new(&agent.body, pace, look_ahead);
    agent.perception.since.get_or_insert(world.now);

    let idle = agent.body.velocity == Vec3::ZERO && !has_task;
    let heeded_before = agent.perception.heeded_count();
    agent.perception.in_view.clear();
    world.threats.visit(agent.wake.ground, |threat| {
        if threat.lane.is_some_and(|lane| lane.gap(agent.body.position, pace) > LANE_VIEW) {
            return;
        }
        if threat.owner == Some(context.id) && !threat.has_blast {
            return;
        }
        let index = agent.perception.bring_into_view(threat.id, world.now);
        sense(agent, context, threat, index, out);
        let perceived = weigh(agent, context, threat, index);
        agent.wake.by(world.now + next_look(agent, context, threat, index, idle));
        if perceived.weight > 0.0 {
            agent.perception.changed_at = agent.perception.changed_at.max(threat.stamped_at);
        }
        agent.perception.in_view.push(perceived);
    });
    if agent.perception.heeded_count() != heeded_before {
        agent.perception.changed_at = world.now;
    }
    agent.wake.threats_in_view = !agent.perception.in_view.is_empty();
    agent.perception.prune(world.threats, world.now);
}

/// The behavior that avoids a threat.
pub(crate) fn behavior_against(threat: &ThreatInfo) -> Behavior {
    if threat.is_vehicle { Behavior::FleeVehicle } else { Behavior::Dodge }
}

/// Whether an agent knows where a player is now.
pub(crate) fn senses_player(agent: &AgentState, context: AgentContext, player: &Player) -> bool {
    let chest = player.position + Vec3::Y * Subject::USUAL_HEIGHT * Subject::CHEST;
    let is_running = player.sighting(context.world.now).is_running();
    match context.settings.senses.perception {
        Perception::All => true,
        Perception::Senses => senses_point(&agent.body, context, chest, is_running),
        Perception::Game => !agent.overrides.player_hidden,
    }
}

/// Whether a body sees a point or, if the point is `noisy`, hears it.
fn senses_point(body: &BodyState, context: AgentContext, point: Vec3, noisy: bool) -> bool {
    let senses = &context.settings.senses;
    let world = context.world;
    let eye = body.position + Vec3::Y * context.settings.body.height * Subject::HEAD;
    let distance = body.position.distance(point);
    let hearing = if noisy { senses.hearing_range } else { 0.0 };
    let in_cone = || {
        let bearing = math2d::quick_heading((point - eye).xz());
        math2d::turn(body.heading, bearing).abs() <= senses.sight_cone_deg.to_radians() / 2.0
    };
    let in_range = distance < hearing || distance < senses.sight_range && in_cone();
    distance < hearing * senses.hearing_through_walls
        || in_range && world.terrain.collision().sight(eye, point)
}

/// Notices or forgets a threat, which is at `index` in the agent's memory.
#[inline]
fn sense(
    agent: &mut AgentState,
    context: AgentContext,
    threat: &ThreatInfo,
    index: usize,
    out: &mut Outbox,
) {
    let senses = &context.settings.senses;
    let now = context.world.now;
    let overlooked = agent.draw(threat.id, Draw::Miss) < senses.miss_chance;
    let known = &mut agent.perception.known[index];
    let fresh = known.noticed_at.is_some() && now - known.sensed_at < fresh_for(senses);
    let sensed_since = match senses.perception {
        Perception::All => Some(threat.born_at.max(agent.perception.since.unwrap_or(now))),
        Perception::Senses => {
            let looks = !overlooked && !fresh;
            (looks && senses_point(&agent.body, context, threat.position, true)).then_some(now)
        }
        Perception::Game => None,
    };
    let sensed_since = sensed_since.filter(|_| !overlooked);
    if let Some(since) = sensed_since {
        known.noticed_at.get_or_insert(since);
        known.sensed_at = now;
    } else if senses.perception == Perception::Senses
        && now - known.sensed_at > f64::from(senses.memory)
    {
        known.forget();
    }
    if known.noticed_at.is_none() {
        known.reason = if overlooked { Reason::Overlooked } else { Reason::NotNoticed };
    } else if !known.announced {
        known.announced = true;
        out.tell(context.id, EventKind::ThreatNoticed(threat.id));
        if sensed_since.is_some() || senses.perception == Perception::Game {
            shout(agent, context, threat, out);
        }
    }
}

fn shout(agent: &AgentState, context: AgentContext, threat: &ThreatInfo, out: &mut Outbox) {
    let senses = &context.settings.senses;
    if senses.shout_range > 0.0 && weight(context.settings, agent.team, threat) > 0.0 {
        out.shouts.push(Shout {
            threat: threat.id,
            position: agent.body.position,
            team: agent.team,
            range: senses.shout_range,
            heard_at: context.world.now + f64::from(senses.shout_delay),
        });
        out.tell(context.id, EventKind::Shouted(threat.id));
    }
}

/// How it takes a threat. If that is not at all, it notes why.
#[inline]
fn weigh(
    agent: &mut AgentState,
    context: AgentContext,
    threat: &ThreatInfo,
    index: usize,
) -> PerceivedThreat {
    let settings = context.settings;
    let behavior = behavior_against(threat);
    let Wariness { enabled, margin, caution, .. } = *settings.wariness(behavior);
    let role = match Some(context.id) {
        id if id == threat.owner => Role::Owner,
        id if id == threat.strikes => Role::Struck,
        _ => Role::Bystander,
    };
    let ignored =
        PerceivedThreat { threat: threat.id, weight: 0.0, late: 0.0, margin, caution, role };
    let known = &agent.perception.known[index];
    let Some(noticed_at) = known.noticed_at else { return ignored };
    let acts_at = noticed_at + reaction_to(agent, settings, threat);
    let weight = weight(settings, agent.team, threat);
    agent.perception.known[index].reason = if weight == 0.0 {
        Reason::Ignored
    } else if !enabled || agent.overrides.switched_off.contains(&behavior) {
        Reason::SwitchedOff
    } else if known.declined {
        Reason::Declined
    } else if !has_come(acts_at, context.world.now) {
        agent.wake.by(acts_at);
        Reason::StillReacting
    } else {
        return PerceivedThreat { weight, late: fuse_error(agent, settings, threat), ..ignored };
    };
    ignored
}

/// In seconds.
fn reaction_to(agent: &AgentState, settings: &AgentSettings, threat: &ThreatInfo) -> f64 {
    let Senses { reaction, reaction_variation, .. } = settings.senses;
    let variation = reaction_variation * (2.0 * agent.draw(threat.id, Draw::Reaction) - 1.0);
    f64::from(reaction * agent.quirk(settings, Quirk::Reaction) * (1.0 + variation))
}

/// The seconds by which it wrongly expects a threat later.
fn fuse_error(agent: &AgentState, settings: &AgentSettings, threat: &ThreatInfo) -> f32 {
    let either_way = || 2.0 * agent.draw(threat.id, Draw::Fuse) - 1.0;
    if threat.has_fuse { settings.senses.fuse_error * either_way() } else { 0.0 }
}

/// The threats that it is still reacting to: when it will act on each, and how it will take it then.
pub(crate) fn reacting_to<'a>(
    agent: &'a AgentState,
    AgentContext { settings, world, .. }: AgentContext<'a>,
) -> impl Iterator<Item = (f64, PerceivedThreat)> {
    let in_view = agent.perception.in_view.iter().zip(&agent.perception.known);
    in_view.filter(|it| it.1.reason == Reason::StillReacting).filter_map(|(perceived, known)| {
        let threat = world.threats.get(known.threat)?;
        let (weight, late) =
            (weight(settings, agent.team, threat), fuse_error(agent, settings, threat));
        let acts_at = known.noticed_at? + reaction_to(agent, settings, threat);
        Some((acts_at, PerceivedThreat { weight, late, ..*perceived }))
    })
}

/// Seconds until a threat in view is cause to look again. A change of its stamp may be one sooner.
#[inline]
fn next_look(
    agent: &AgentState,
    context: AgentContext,
    threat: &ThreatInfo,
    index: usize,
    idle: bool,
) -> f64 {
    let known = &agent.perception.known[index];
    let world = context.world;
    if known.noticed_at.is_none() {
        let underfoot =
            || world.map.has_window(world.terrain.grid(), threat.id, agent.body.position);
        if agent.is_near(threat.bounds) && (!idle || underfoot()) {
            ALERT_PERIOD
        } else {
            CALM_PERIOD
        }
    } else if idle {
        let fresh_until = known.sensed_at + fresh_for(&context.settings.senses);
        (fresh_until - world.now).clamp(CALM_PERIOD, IDLE_PERIOD)
    } else {
        CALM_PERIOD
    }
}

/// For so many seconds after a threat was sensed, sight is not checked again.
fn fresh_for(senses: &Senses) -> f64 {
    f64::from(senses.memory) / 4.0
}

/// How seriously a profile takes a threat; 0 ignores it.
fn weight(settings: &AgentSettings, team: u32, threat: &ThreatInfo) -> f32 {
    let rules = &settings.threats;
    if threat.is_vehicle && threat.top_speed < rules.min_vehicle_speed {
        return 0.0;
    }
    let by_team = if threat.team == Some(team) { rules.friendly } else { 1.0 };
    if rules.tags.is_empty() {
        return by_team;
    }
    let by_tag = threat.tags().iter().filter_map(|tag| rules.weight_of(tag));
    by_tag.fold(by_team, |all, weight| (all * weight).min(1e6))
}
