//! Checks a script against the limits.

use std::collections::HashMap;

use anyhow::{Context, Result, anyhow, ensure};
use sidestep::glam::Vec3;

use super::faults::Faults;
use super::limits::{
    HEADINGS, MAX_COVER_POINTS, MAX_EVENTS, MAX_GOALS, MAX_NAME_LETTERS, MAX_PATH_POINTS,
    MAX_SECONDS, MAX_SPEED, MAX_STEPS, MAX_THINGS, MAX_THROW, MAX_TURN, count, position, range,
};
use super::{Agent, Expect, Grenade, Gun, Player, Script, Shot, Thing, ThrowAt, Vehicle};
use crate::scenes::physics::tick_at;

/// Checks every name and number that needs no level to be checked.
pub(super) fn script(script: &Script, faults: &mut Faults) {
    let things = script.things().count();
    if faults.keep(range("seconds", script.seconds, 0.0..=MAX_SECONDS, "s")).is_some() {
        let steps =
            count("steps (things × ticks)", things * tick_at(script.seconds) as usize, MAX_STEPS);
        faults.keep(steps.context("shorten the scene or thin it"));
    }
    faults.keep(range(
        "physics.restitution",
        script.physics.restitution,
        0.0..=1.0,
        "of the speed",
    ));
    faults.keep(range("physics.friction", script.physics.friction, 0.0..=10.0, "times the load"));
    faults.keep(count("events", script.events.len(), MAX_EVENTS));
    faults.keep(count("agents, players and threats", things, MAX_THINGS));
    let mut names = HashMap::new();
    for thing in script.things() {
        let name = script.name(thing);
        let (kind, checks) = match thing {
            Thing::Agent(index) => ("agent", agent(&script.agents[index])),
            Thing::Player(index) => ("player", player(&script.players[index])),
            Thing::Vehicle(index) => ("vehicle", vehicle(&script.vehicles[index])),
            Thing::Grenade(index) => ("grenade", grenade(&script.grenades[index])),
            Thing::Shot(index) => ("shot", shot(&script.shots[index], script)),
            Thing::Gun(index) => ("gun", gun(&script.guns[index], script)),
        };
        let unique = require(
            names.insert(name, thing).is_none(),
            "its `name` is used twice; each must be unique",
        );
        let named = [check_name(name), unique];
        faults.keep_all(|| format!("{kind} {name:?}"), named.into_iter().chain(checks));
    }
    for (it, number) in script.events.iter().zip(1..) {
        let checks = [range("time", it.time, 0.0..=MAX_SECONDS, "s"), it.resolve(&names).map(drop)];
        faults.keep_all(|| format!("event {number}"), checks);
    }
    for it in &script.expect {
        faults.keep_all(|| format!("`expect` {it:?}"), [expectation(it, script, &names).map(drop)]);
    }
}

fn require(holds: bool, otherwise: &'static str) -> Result<()> {
    ensure!(holds, otherwise);
    Ok(())
}

fn check_name(name: &str) -> Result<()> {
    ensure!(!name.trim().is_empty(), "its `name` is empty");
    count("letters in a `name`", name.chars().count(), MAX_NAME_LETTERS)?;
    ensure!(!name.contains(char::is_control), "its `name` has a control character");
    ensure!(
        !name.trim_start().starts_with(['=', '+', '-', '@']),
        "its `name` would start a formula in a spreadsheet; begin it with no = + - or @"
    );
    Ok(())
}

fn agent(it: &Agent) -> Vec<Result<()>> {
    let cover = it.take_cover.iter().flat_map(|cover| {
        let points = |field, list: &[Vec3]| {
            count(&format!("points in `{field}`"), list.len(), MAX_COVER_POINTS)?;
            list.iter().try_for_each(|&point| position(field, point))
        };
        [
            require(
                it.go_to.is_none() && it.chase.is_none(),
                "it has `take_cover` and another order; keep one",
            ),
            points("from", &cover.from),
            points("sees", &cover.sees),
            range("within", cover.within, 0.0..=100_000.0, "m"),
        ]
    });
    let own = [
        require(
            it.go_to.is_none() || it.chase.is_none(),
            "it has both `go_to` and `chase`; keep one",
        ),
        position("at", it.at),
        position("go_to", it.go_to.unwrap_or_default()),
        range("heading_deg", it.heading_deg, HEADINGS, "degrees"),
    ];
    let is_alone = it.go_to.is_none() && it.chase.is_none() && it.take_cover.is_none();
    let alone =
        require(is_alone || it.throw_at.is_none(), "it has `throw_at` and another order; keep one");
    own.into_iter()
        .chain(cover)
        .chain([alone])
        .chain(it.throw_at.iter().flat_map(ThrowAt::checks))
        .collect()
}

fn owner(name: &Option<String>, script: &Script) -> Result<()> {
    let unknown = name.as_ref().filter(|_| script.owner(name).is_none());
    unknown
        .map_or(Ok(()), |name| Err(anyhow!("`owner` names {name:?}, but no agent has that name")))
}

fn shot(it: &Shot, script: &Script) -> Vec<Result<()>> {
    vec![
        position("at", it.at),
        range("velocity", it.velocity.length(), 0.1..=5000.0, "m/s"),
        range("start", it.start, 0.0..=MAX_SECONDS, "s"),
        range("radius", it.radius, 0.0..=10.0, "m"),
        range("damage", it.damage, 0.0..=1e6, "points"),
        owner(&it.owner, script),
    ]
}

fn gun(it: &Gun, script: &Script) -> Vec<Result<()>> {
    let (burst, pause) = it.bursts.unwrap_or((1.0, 1.0));
    vec![
        position("at", it.at),
        range("heading_deg", it.heading_deg, HEADINGS, "degrees"),
        range("cone_deg", it.cone_deg, 0.0..=360.0, "degrees"),
        range("range", it.range, 0.0..=500.0, "m"),
        range("damage_per_second", it.damage_per_second, 0.0..=1e6, "points"),
        range("start", it.start, 0.0..=MAX_SECONDS, "s"),
        range("seconds", it.seconds, 0.0..=100_000.0, "s"),
        range("turn_deg_per_s", it.turn_deg_per_s, -MAX_TURN..=MAX_TURN, "degrees a second"),
        range("sweep_deg", it.sweep_deg.unwrap_or(1.0), 0.1..=360.0, "degrees"),
        [burst, pause].into_iter().try_for_each(|it| range("bursts", it, 0.0..=MAX_SECONDS, "s")),
        owner(&it.owner, script),
    ]
}

fn grenade(it: &Grenade) -> Vec<Result<()>> {
    if it.thrower.is_some() {
        return Vec::new();
    }
    vec![
        position("at", it.at),
        range("fuse", it.fuse, 0.0..=MAX_SECONDS, "s"),
        range("blast_radius", it.blast_radius, 0.01..=100.0, "m"),
        range("start", it.start, 0.0..=MAX_SECONDS, "s"),
        range("velocity", it.velocity.length(), 0.0..=MAX_THROW, "m/s"),
        range("spin", it.spin.length(), 0.0..=1000.0, "rad/s"),
    ]
}

fn vehicle(it: &Vehicle) -> Vec<Result<()>> {
    let side = |value| range("size", value, 0.05..=100.0, "m on each axis");
    vec![
        position("at", it.at),
        range("heading_deg", it.heading_deg, HEADINGS, "degrees"),
        range("speed", it.speed, -MAX_SPEED..=MAX_SPEED, "m/s"),
        range("turn_deg_per_s", it.turn_deg_per_s, -MAX_TURN..=MAX_TURN, "degrees a second"),
        range("start", it.start, 0.0..=MAX_SECONDS, "s"),
        it.size.to_array().into_iter().try_for_each(side),
    ]
}

fn player(it: &Player) -> Vec<Result<()>> {
    vec![
        range("speed", it.speed, 0.0..=MAX_SPEED, "m/s"),
        require(!it.path.is_empty(), "`path` is empty; it needs at least the place to stand"),
        count("points in `path`", it.path.len(), MAX_PATH_POINTS),
        it.path.iter().try_for_each(|&point| position("path", point)),
        count("points in `goals`", it.goals.len(), MAX_GOALS),
        it.goals.iter().try_for_each(|&point| position("goals", point)),
        range("range", it.eyes.range, 0.0..=1000.0, "m"),
        range("cone_deg", it.eyes.cone_deg, 0.0..=360.0, "degrees"),
        range("reaction", it.eyes.reaction, 0.0..=MAX_SECONDS, "s"),
    ]
}

/// Checks an expectation, and finds the index of its agent.
pub(super) fn expectation(
    it: &Expect,
    script: &Script,
    names: &HashMap<&str, Thing>,
) -> Result<usize> {
    let (Expect::Unhurt(name)
    | Expect::HurtAtMost(name, _)
    | Expect::StaysPut(name)
    | Expect::Arrives(name, _)
    | Expect::Catches(name, _)
    | Expect::Deals(name, _)
    | Expect::TakesCover(name, _)) = it;
    let Some(&Thing::Agent(agent)) = names.get(name.as_str()) else {
        return Err(anyhow!("no agent is named {name:?}"));
    };
    let deadline = |by| range("by", by, 0.0..=MAX_SECONDS, "s");
    match *it {
        Expect::Unhurt(_) | Expect::StaysPut(_) => {}
        Expect::HurtAtMost(_, most) => {
            ensure!(most.is_finite() && most >= 0.0, "the damage must be 0 or more, not {most}");
        }
        Expect::Arrives(_, by) => {
            ensure!(script.agents[agent].go_to.is_some(), "that agent has no `go_to`");
            deadline(by)?;
        }
        Expect::TakesCover(_, by) => {
            ensure!(script.agents[agent].take_cover.is_some(), "that agent has no `take_cover`");
            deadline(by)?;
        }
        Expect::Deals(_, least) => {
            ensure!(script.agents[agent].throw_at.is_some(), "that agent has no `throw_at`");
            ensure!(least.is_finite() && least >= 0.0, "the damage must be 0 or more, not {least}");
        }
        Expect::Catches(_, by) => {
            ensure!(script.agents[agent].chase.is_some(), "that agent has no `chase`");
            deadline(by)?;
        }
    }
    Ok(agent)
}
