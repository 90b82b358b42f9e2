//! What a world believes and intends, as shapes.

use glam::Vec3;

use super::agents::Agents;
use super::profiles::LoadedProfile;
use super::thing::Thing;
use crate::ProfileId;
use crate::agent::{Behavior, Situation};
use crate::behavior::Agent;
use crate::danger::DangerView;
use crate::debug::{Meaning, Shape};
use crate::hunt::{Role, Whereabouts};
use crate::nav::Obstacle;
use crate::plan::Mover;
use crate::position::{PositionFinder, Question};
use crate::threat::Threats;
use crate::util::ids::Slots;
use crate::util::math2d;

/// Danger is drawn for a body of this radius, in meters.
const DRAWN_RADIUS: f32 = 0.3;
/// A player's course is drawn if it has this share of the belief.
const LIKELY: f32 = 0.04;

pub(super) fn shapes(
    world: &Situation,
    threats: &Threats,
    agents: &Agents,
    profiles: &Slots<ProfileId, LoadedProfile>,
    draw: &mut dyn FnMut(Thing, Shape),
) {
    for id in world.threats.iter().map(|threat| threat.id) {
        let draw = &mut |shape: Shape| draw(id.into(), shape);
        world.map.draw(world.terrain, world.now, DRAWN_RADIUS, id, draw);
        threats.model(id).inspect(|model| model.get().draw(world.now, draw));
    }
    for (id, tracker) in threats.trackers.iter() {
        tracker.obstacles(|it| draw(id.into(), footprint(Meaning::Obstacle, &it)));
    }
    for (id, player) in world.players.iter() {
        if agents.iter().any(|(_, agent)| agent.state.order.player() == Some(id)) {
            // The game's closure may call back into the world, so it is not run under the lock.
            let courses = player.target().guesser.courses().to_vec();
            for course in courses.iter().filter(|course| course.weight >= LIKELY) {
                draw(
                    id.into(),
                    Shape::Line { meaning: Meaning::PlayerForecast, points: &course.points },
                );
            }
        }
        let target = player.target();
        let maps = target.hunts.iter().filter_map(|it| it.map_in_use(world.now));
        let places: Vec<_> = maps.flat_map(Whereabouts::shares).collect();
        drop(target);
        let most = places.iter().map(|it| it.1).fold(0.0, f32::max);
        for (feet, share) in places {
            // Places near walls lie off the lattice, and their squares would overlap.
            let center =
                (((feet / Whereabouts::STRIDE).floor() + 0.5) * Whereabouts::STRIDE).with_y(feet.y);
            draw(
                id.into(),
                Shape::Score { center, size: Whereabouts::STRIDE, score: (share / most).sqrt() },
            );
        }
    }
    for (id, agent) in agents.iter() {
        let draw = &mut |shape: Shape| draw(id.into(), shape);
        route(agent, world.now, draw);
        if let Some(ambush) = agent.tasks.intercept_player.ambush() {
            draw(Shape::Circle { meaning: Meaning::Meeting, center: ambush.strike, radius: 0.0 });
        }
        cooked_throw(agent, world, draw);
        let asked = agent.tasks.take_position.asked.as_ref().map(|it| &it.question);
        if let Some((question, profile)) =
            agent.state.order.question().or(asked).zip(profiles.find(agent.state.profile))
        {
            let view = agent.state.heeded_danger(&profile.agent, world);
            scores(question, &view, &agent.state.mover(&profile.agent), draw);
        }
    }
}

/// The points and the heat map of a position query, as they are from where it was asked.
fn scores(question: &Question, view: &DangerView, body: &Mover, draw: &mut dyn FnMut(Shape)) {
    let Question { query, points, start } = question;
    for (meaning, list) in [(Meaning::Enemy, &points.from), (Meaning::Target, &points.sees)] {
        list.iter().for_each(|&center| draw(Shape::Circle { meaning, center, radius: 0.0 }));
    }
    // What a world has taken is in range.
    PositionFinder::heat_map(view, &Mover { position: *start, ..*body }, query, points, draw).ok();
}

/// Where a grenade that is still in the hand will go.
fn cooked_throw(agent: &Agent, world: &Situation, draw: &mut dyn FnMut(Shape)) {
    let throwing = &agent.tasks.throw;
    let attack = agent.state.order.attack().filter(|_| throwing.released_at().is_some());
    let Some((attack, Ok(throw))) = attack.zip(throwing.answer) else { return };
    let mut grenade = throw.launch(&attack.grenade);
    world.lessons.teach(&mut grenade);
    let arc: Vec<Vec3> =
        grenade.forecast(world.terrain.collision()).unwrap_or_default().arc().collect();
    draw(Shape::Line { meaning: Meaning::Arc, points: &arc });
    draw(Shape::Circle {
        meaning: Meaning::Blast,
        center: throw.blast_at,
        radius: grenade.blast.radius,
    });
}

fn footprint(meaning: Meaning, it: &Obstacle) -> Shape<'static> {
    let heading = math2d::heading(it.forward);
    Shape::Footprint { meaning, center: it.base, half_size: it.half_size, heading }
}

fn route(agent: &Agent, now: f64, draw: &mut dyn FnMut(Shape)) {
    let Some(advice) = agent.state.advice else { return };
    agent.state.progress.blockages().iter().for_each(|it| draw(footprint(Meaning::Blockage, it)));
    let corners = agent.path().ahead().iter().map(|point| point.position);
    let points: Vec<Vec3> = [agent.state.body.position].into_iter().chain(corners).collect();
    draw(Shape::Line { meaning: Meaning::Route, points: &points });
    for point in agent.path().ahead_from(now).filter(|point| point.leave > 0.0) {
        draw(Shape::Circle { meaning: Meaning::Wait, center: point.position, radius: 0.0 });
    }
    let meaning = if agent.evade.refuge().is_some() {
        Meaning::Refuge
    } else if agent.task.is_chosen(Behavior::TakePosition)
        || agent.tasks.intercept_player.role() == Role::Ambushing
    {
        Meaning::Position
    } else if agent.task.is_chosen(Behavior::InterceptPlayer)
        && agent.tasks.intercept_player.role() == Role::Chasing
    {
        Meaning::Meeting
    } else {
        Meaning::Destination
    };
    draw(Shape::Circle { meaning, center: advice.destination, radius: 0.0 });
}
