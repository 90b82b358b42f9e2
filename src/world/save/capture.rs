//! Writes a world into the durable schema.

use super::schema;
use crate::agent::{self, KnownThreat, Order, PathFollower, Player};
use crate::behavior::Agent;
use crate::hunt::Sighting;
use crate::plan::Via;
use crate::position::{Points, Question};
use crate::threat::Tracker;
use crate::util::ids::Id;
use crate::{Motion, World};

pub(super) fn durable(world: &World) -> schema::Durable {
    let terrain = &world.terrain;
    let edits = world.terrain.edits();
    let profiles = world.profiles.iter().map(|it| it.1);
    let shout = |&agent::Shout { threat, position, team, range, heard_at }| schema::Shout {
        threat,
        position,
        team,
        range,
        heard_at,
    };
    schema::Durable {
        seed: world.seed,
        now: world.now,
        level: Some(schema::Level {
            fingerprint: terrain.fingerprint(),
            cell_size: terrain.grid().cell_size(),
            landmarks: terrain.grid().landmarks(),
        }),
        edits: schema::Edits {
            origin_shift: edits.shift,
            parts: edits.parts.into(),
            links: edits.links.into(),
            costs: edits.costs.into(),
        },
        profiles: profiles
            .map(|it| schema::Profile { name: it.name.clone(), checksum: it.checksum })
            .collect(),
        behaviors: world.customs.iter().map(|(name, it)| (name.clone(), it.save())).collect(),
        agents: world.agents.slots.to_table(|index, slot| {
            agent(&slot.agent, world.agents.io.observations[index].map(Motion::from))
        }),
        players: world.players.to_table(|_, it| player(it)),
        threats: world.threats.trackers.to_table(|_, it| threat(it)),
        events: world.outbox.events.iter().map(|it| (it.agent, it.kind)).collect(),
        shouts: world.outbox.shouts.iter().map(shout).collect(),
    }
}

pub(super) fn lessons(world: &World) -> schema::Lessons {
    let lessons = &world.threats.lessons;
    let projectiles = lessons.projectiles.iter();
    schema::Lessons {
        projectiles: projectiles
            .map(|it| (text(&it.told), text(it.learned.physics()), it.learned.throws()))
            .collect(),
        vehicles: lessons.vehicles.iter().map(|it| (text(&it.told), it.learned.scale)).collect(),
        players: world.players.iter().map(|(id, it)| (id, it.spread.scale)).collect(),
    }
}

pub(super) fn tactics(world: &World) -> schema::Tactics {
    let asked = |(id, agent): (_, &Agent)| {
        Some((id, question(&agent.tasks.take_position.asked.as_ref()?.question)))
    };
    schema::Tactics {
        owners: world
            .threats
            .trackers
            .iter()
            .filter_map(|(id, it)| Some((id, it.owner?)))
            .collect(),
        asked: world.agents.iter().filter_map(asked).collect(),
    }
}

pub(super) fn hunts(world: &World) -> schema::Hunts {
    let mut hunts = schema::Hunts::default();
    for (id, player) in world.players.iter() {
        let target = player.target();
        hunts.routes.extend(target.guesser.habits.routes().map(|it| (id, it.clone())));
        hunts.teams.extend(
            target.hunts.iter().map(|it| (id, it.team, it.last_seen.map(sighting), it.threw_at)),
        );
    }
    for (id, agent) in world.agents.iter().filter(|it| !it.1.state.has_new_order()) {
        let throwing = &agent.tasks.throw;
        hunts.throwers.extend(throwing.last_seen.map(|it| (id, sighting(it))));
        let cooking = throwing.answer.and_then(Result::ok).zip(throwing.released_at());
        hunts.cooking.extend(cooking.map(|(throw, until)| (id, text(&throw), until)));
    }
    hunts
}

fn sighting(Sighting { position, velocity, time }: Sighting) -> schema::Sighting {
    (position, velocity, time)
}

fn question(Question { query, points, start }: &Question) -> schema::Question {
    let Points { from, sees, friends } = points.clone();
    schema::Question { query: text(query), from, sees, friends, start: *start }
}

/// Plain numbers and names always serialize.
fn text(value: &impl serde::Serialize) -> String {
    ron::to_string(value).unwrap_or_default()
}

fn agent(agent: &Agent, pending: Option<Motion>) -> schema::Agent {
    let state = &agent.state;
    let chase = &agent.tasks.intercept_player;
    let agent::BodyState { position, velocity, heading, observed_at, .. } = state.body;
    schema::Agent {
        profile: state.profile.index(),
        team: state.team,
        seed: state.seed,
        body: schema::Body { position, velocity, observed_at, pending: pending.map(observation) },
        heading,
        order: match state.order.clone() {
            Order::None => schema::Order::None,
            Order::GoTo(place) => schema::Order::GoTo(place),
            Order::Follow(agent::GamePath { points, speed, next }) => {
                schema::Order::Follow { points, speed, next }
            }
            Order::Chase(player) => schema::Order::Chase(player),
            Order::TakePosition(it) => schema::Order::TakePosition(question(&it)),
            Order::Throw(it) => schema::Order::Throw(it.player, text(&it.grenade), it.max_speed),
        },
        speed_limit: state.overrides.speed_limit,
        busy_until: state.overrides.busy_until,
        switched_off: state.overrides.switched_off.clone(),
        facts: state
            .overrides
            .facts
            .iter()
            .map(|(name, value)| (name.to_string(), *value))
            .collect(),
        aware_since: state.perception.since,
        knowledge: state.perception.known.iter().map(knowledge).collect(),
        chase: schema::Chase {
            last_seen: chase.last_seen.filter(|_| !state.has_new_order()).map(sighting),
            hidden: state.overrides.player_hidden,
            in_reach: chase.in_reach && !state.has_new_order(),
        },
        cooldowns: state.selector.cooling.clone(),
        moves_ready_at: agent.evade.moves.ready_at.clone(),
        action_id: state.action_id,
        task: agent.task.chosen.map(|it| it.behavior),
        evasion: agent.evade.episode(),
        crossing: crossing(agent.path()),
    }
}

fn knowledge(known: &KnownThreat) -> schema::Knowledge {
    schema::Knowledge {
        threat: known.threat,
        noticed_at: known.noticed_at,
        sensed_at: known.sensed_at,
        on_map_at: known.on_map_at,
        announced: known.announced,
        declined: known.declined,
        startled: known.startled,
        reason: known.reason,
        advised_from: known.advised_from,
    }
}

fn crossing(path: &PathFollower) -> Option<schema::Crossing> {
    let began_at = path.start + f64::from(path.cursor.crossing?);
    let Via::Link { link, duration } = path.via()? else { return None };
    let [from, to] = path.route.points.get(path.cursor.next - 1..)?.first_chunk()?;
    Some(schema::Crossing { link, ends: [from.position, to.position], began_at, duration })
}

fn player(player: &Player) -> schema::Player {
    let Player { position, velocity, observed_at, pending, .. } = *player;
    let pending = pending.map(observation);
    let body = schema::Body { position, velocity, observed_at: Some(observed_at), pending };
    schema::Player { body, goals: player.target().guesser.goals().to_vec() }
}

fn threat(tracker: &Tracker) -> schema::Threat {
    let (definition, defined_at) = tracker.model.as_ref().map(|it| it.definition()).unzip();
    schema::Threat {
        definition: definition.map(|it| text(&it)),
        defined_at: defined_at.flatten(),
        team: tracker.team,
        tags: tracker.tags.as_deref().unwrap_or_default().to_vec(),
        born_at: tracker.born_at,
        active_at: tracker.active_at,
        pending: tracker.pending.map(observation),
    }
}

fn observation(motion: Motion) -> schema::Observation {
    let Motion { position, velocity, rotation, spin, fuse, .. } = motion.brought_up_to_date();
    schema::Observation { position, velocity, rotation, spin, fuse }
}
