//! Makes agents, players and threats from the durable schema. They have no plans or forecasts yet.

use std::collections::BTreeMap;

use super::exact::Things;
use super::file::damaged;
use super::schema;
use crate::agent::{AgentState, Attack, GamePath, KnownThreat, Order, Overrides, Player, Shout};
use crate::behavior::{Agent, Inquiry};
use crate::hunt::{Hunt, Sighting};
use crate::nav::TerrainEdits;
use crate::plan::{Cursor, Via, Waypoint};
use crate::position::{Points, Question};
use crate::predict::{Calibration, Learner, Projectile, Vehicle};
use crate::threat::{Lessons, Solids, Tracker, Watches};
use crate::util::ids::{Id, Slots};
use crate::world::agents::AgentSlot;
use crate::{Error, Motion, ProfileId, Result, Threat};

pub(super) fn edits(saved: &schema::Edits) -> TerrainEdits {
    TerrainEdits {
        shift: saved.origin_shift,
        parts: saved.parts.clone().into(),
        links: saved.links.clone().into(),
        costs: saved.costs.clone().into(),
    }
}

/// Each agent's profile is left as its place among the save's.
pub(super) fn things(
    saved: &schema::Durable,
    learned: &schema::Lessons,
    tactics: &schema::Tactics,
    hunts: &schema::Hunts,
) -> Result<Things> {
    let scales: BTreeMap<_, _> = learned.players.iter().map(|it| (it.0.index(), it.1)).collect();
    let mut things = Things {
        lessons: lessons(learned)?,
        watches: Watches::default(),
        solids: Solids::default(),
        agents: Slots::from_table(&saved.agents, |_, it| agent(it, saved.now).map(AgentSlot::new))?,
        players: Slots::from_table(&saved.players, |id, it| {
            let schema::Body { position, velocity, observed_at, pending } = it.body;
            let mut player =
                Player::new(position, saved.seed, id, observed_at.unwrap_or(saved.now));
            player.velocity = velocity;
            player.spread = Calibration::new(scales.get(&id.index()).copied().unwrap_or(1.0));
            player.pending = pending.map(motion);
            player.target().guesser.set_goals(&it.goals)?;
            Ok(player)
        })?,
        trackers: Slots::from_table(&saved.threats, |_, it| threat(it))?,
    };
    for &(threat, owner) in &tactics.owners {
        things.trackers.get_mut(threat).map_err(|_| damaged())?.owner = Some(owner);
    }
    for (agent, asked) in &tactics.asked {
        let slot = things.agents.get_mut(*agent).map_err(|_| damaged())?;
        slot.agent.tasks.take_position.asked = Some(Box::new(Inquiry::new(question(asked)?)));
    }
    resume_hunts(&mut things, hunts).map_err(|_| damaged())?;
    Ok(things)
}

/// Searches start over from their last sightings, and ambushes are set anew.
fn resume_hunts(things: &mut Things, saved: &schema::Hunts) -> Result<()> {
    for (player, route) in &saved.routes {
        things.players.get(*player)?.target().guesser.add_route(route)?;
    }
    for &(player, team, last_seen, threw_at) in &saved.teams {
        let hunts = &mut things.players.get(player)?.target().hunts;
        let hunt = Hunt::of(hunts, team);
        (hunt.last_seen, hunt.threw_at) = (last_seen.map(sighting), threw_at);
    }
    for &(agent, seen) in &saved.throwers {
        things.agents.get_mut(agent)?.agent.tasks.throw.last_seen = Some(sighting(seen));
    }
    for (agent, throw, until) in &saved.cooking {
        things.agents.get_mut(*agent)?.agent.tasks.throw.cook(parse(throw)?, *until);
    }
    Ok(())
}

fn sighting((position, velocity, time): schema::Sighting) -> Sighting {
    Sighting { position, velocity, time }
}

fn question(saved: &schema::Question) -> Result<Question> {
    let points = Points { friends: saved.friends.clone(), ..Points::new(&saved.from, &saved.sees) };
    Ok(Question { query: parse(&saved.query)?, points, start: saved.start })
}

fn agent(saved: &schema::Agent, now: f64) -> Result<Agent> {
    let profile = ProfileId::from_bits(saved.profile as u64);
    let mut agent = Agent::new(AgentState::new(profile, saved.body.position, saved.seed));
    let state = &mut agent.state;
    let chase = &mut agent.tasks.intercept_player;
    state.team = saved.team;
    state.body.velocity = saved.body.velocity;
    state.body.heading = saved.heading;
    state.body.observed_at = saved.body.observed_at;
    state.order = match saved.order {
        schema::Order::None => Order::None,
        schema::Order::GoTo(place) => Order::GoTo(place),
        schema::Order::Follow { ref points, speed, next } => {
            Order::Follow(GamePath { points: points.clone(), speed, next })
        }
        schema::Order::Chase(player) => Order::Chase(player),
        schema::Order::TakePosition(ref it) => Order::TakePosition(Box::new(question(it)?)),
        schema::Order::Throw(player, ref grenade, max_speed) => {
            Order::Throw(Box::new(Attack { player, grenade: parse(grenade)?, max_speed }))
        }
    };
    state.overrides = Overrides {
        speed_limit: saved.speed_limit,
        busy_until: saved.busy_until,
        switched_off: saved.switched_off.clone(),
        facts: saved.facts.iter().map(|(name, value)| (name.as_str().into(), *value)).collect(),
        player_hidden: saved.chase.hidden,
    };
    state.perception.since = saved.aware_since;
    state.perception.known = saved.knowledge.iter().map(known_threat).collect();
    state.selector.cooling.clone_from(&saved.cooldowns);
    state.action_id = saved.action_id;
    state.reconsider();
    chase.last_seen = saved.chase.last_seen.map(sighting);
    chase.in_reach = saved.chase.in_reach;
    agent.evade.moves.ready_at.clone_from(&saved.moves_ready_at);
    saved.task.inspect(|&behavior| agent.task.carry_on(behavior, saved.body.position));
    saved.evasion.inspect(|&(behavior, threat)| {
        agent.evade.carry_on(behavior, threat, saved.body.position, now)
    });
    if let Some(schema::Crossing { link, ends: [from, to], began_at, duration }) = saved.crossing {
        let path =
            if agent.evade.is_active() { &mut agent.evade.path } else { &mut agent.task.base_path };
        path.route.set([
            Waypoint { via: Via::Link { link, duration }, ..Waypoint::at(from) },
            Waypoint::at(to),
        ]);
        path.cursor = Cursor { next: 1, crossing: Some(0.0) };
        path.start = began_at;
    }
    Ok(agent)
}

fn known_threat(saved: &schema::Knowledge) -> KnownThreat {
    KnownThreat {
        threat: saved.threat,
        noticed_at: saved.noticed_at,
        sensed_at: saved.sensed_at,
        on_map_at: saved.on_map_at,
        announced: saved.announced,
        declined: saved.declined,
        startled: saved.startled,
        reason: saved.reason,
        advised_from: saved.advised_from,
        lead: None,
    }
}

fn threat(saved: &schema::Threat) -> Result<Tracker> {
    let mut tracker = Tracker::removed(saved.active_at);
    if let Some(text) = &saved.definition {
        let definition = parse(text)?;
        tracker.define(Threat {
            definition,
            team: saved.team,
            owner: None,
            tags: saved.tags.clone(),
        });
    }
    tracker.born_at = saved.born_at;
    tracker.pending = saved.pending.map(motion);
    saved.defined_at.is_none_or(f64::is_finite).then_some(tracker).ok_or_else(damaged)
}

fn parse<T: serde::de::DeserializeOwned>(text: &str) -> Result<T> {
    ron::from_str(text).map_err(|error| {
        Error::invalid(
            "save",
            format!("has a threat or a query that this build cannot read: {}", error.code),
        )
    })
}

/// The kinds start from what was learned, and gather their evidence anew.
pub(super) fn lessons(saved: &schema::Lessons) -> Result<Lessons> {
    let mut lessons = Lessons::default();
    for (told, physics, throws) in &saved.projectiles {
        let (told, physics): (Projectile, _) = (parse(told)?, parse(physics)?);
        lessons.projectile_kind(&told, &told.tags, || Learner::resume(physics, *throws));
    }
    for (told, scale) in &saved.vehicles {
        let told: Vehicle = parse(told)?;
        lessons.vehicle_kind(&told, &told.tags, *scale);
    }
    Ok(lessons)
}

pub(super) fn motion(saved: schema::Observation) -> Motion {
    let schema::Observation { position, velocity, rotation, spin, fuse } = saved;
    Motion { position, velocity, rotation, spin, fuse, age: 0.0 }
}

pub(super) fn shout(saved: &schema::Shout) -> Shout {
    let schema::Shout { threat, position, team, range, heard_at } = *saved;
    Shout { threat, position, team, range, heard_at }
}
