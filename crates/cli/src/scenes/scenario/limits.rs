//! What a scenario may ask for, so that every run ends and every number stays finite.

use std::collections::HashMap;
use std::ops::RangeInclusive;

use anyhow::{Context, Result, ensure};
use sidestep::glam::Vec3;

use super::{Agent, Faults, Grenade, Player, Script, Vehicle};
use crate::scenes::sim::{Thing, tick_at};

pub(super) const MAX_BLOCKS: usize = 100_000;
pub(super) const MAX_SECONDS: f32 = 3600.0;
const MAX_THINGS: usize = 20_000;
/// Things × ticks. This many take minutes to run and gigabytes to trace.
const MAX_STEPS: usize = 50_000_000;
const MAX_PATH_POINTS: usize = 10_000;
const MAX_NAME_LETTERS: usize = 100;
/// In meters. An `f32` resolves only 8 mm out here.
const MAX_COORDINATE: f32 = 100_000.0;
/// In m/s. rapier holds bodies to this speed.
pub(super) const MAX_THROW: f32 = 400.0;
/// In m/s.
pub(super) const MAX_SPEED: f32 = 200.0;
/// In degrees a second.
pub(super) const MAX_TURN: f32 = 720.0;
const MAX_EVENTS: usize = 100_000;
const HEADINGS: RangeInclusive<f32> = -3600.0..=3600.0;

pub(super) fn range(field: &str, value: f32, range: RangeInclusive<f32>, unit: &str) -> Result<()> {
    let (low, high) = (range.start(), range.end());
    ensure!(range.contains(&value), "`{field}` must be from {low} to {high} {unit}, not {value}");
    Ok(())
}

pub(super) fn position(field: &str, value: Vec3) -> Result<()> {
    let axis = |value| range(field, value, -MAX_COORDINATE..=MAX_COORDINATE, "m on each axis");
    value.to_array().into_iter().try_for_each(axis)
}

pub(super) fn count(what: &str, found: usize, limit: usize) -> Result<()> {
    ensure!(found <= limit, "too many {what}: {found} is past the limit of {limit}");
    Ok(())
}

/// Checks every name and number that needs no level to be judged.
pub(super) fn check(script: &Script, faults: &mut Faults) {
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
    faults.keep(count("agents, players, vehicles and grenades", things, MAX_THINGS));
    let mut names = HashMap::new();
    for thing in script.things() {
        let name = script.name(thing);
        let (kind, checks) = match thing {
            Thing::Agent(index) => ("agent", agent(&script.agents[index])),
            Thing::Player(index) => ("player", player(&script.players[index])),
            Thing::Vehicle(index) => ("vehicle", vehicle(&script.vehicles[index])),
            Thing::Grenade(index) => ("grenade", grenade(&script.grenades[index])),
        };
        let unique = require(
            names.insert(name, thing).is_none(),
            "its `name` is used twice; each must be unique",
        );
        let named = [check_name(name), unique];
        faults.keep_all(|| format!("{kind} {name:?}"), named.into_iter().chain(checks));
    }
    for (it, number) in script.events.iter().zip(1..) {
        let checks = [range("time", it.time, 0.0..=MAX_SECONDS, "s"), it.cue(&names).map(drop)];
        faults.keep_all(|| format!("event {number}"), checks);
    }
    for it in &script.expect {
        faults.keep_all(|| format!("`expect` {it:?}"), [it.subject(script, &names).map(drop)]);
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
    vec![
        require(
            it.go_to.is_none() || it.chase.is_none(),
            "it has both `go_to` and `chase`; keep one",
        ),
        position("at", it.at),
        position("go_to", it.go_to.unwrap_or_default()),
        range("heading_deg", it.heading_deg, HEADINGS, "degrees"),
    ]
}

fn grenade(it: &Grenade) -> Vec<Result<()>> {
    vec![
        position("at", it.at),
        range("fuse", it.fuse, 0.0..=MAX_SECONDS, "s"),
        range("blast_radius", it.blast_radius, 0.01..=100.0, "m"),
        range("start", it.start, 0.0..=MAX_SECONDS, "s"),
        range("velocity", it.velocity.length(), 0.0..=MAX_THROW, "m/s"),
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
    ]
}
