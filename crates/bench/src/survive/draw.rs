//! Draws scenes of one standing agent and the threats around it.

use std::ops::Range;

use anyhow::Result;
use sidestep::glam::Vec3;
use sidestep_cli::scenes::physics::{Ball, BallPhysics, DT, GRAVITY, tick_at};
use sidestep_cli::scenes::scenario::{
    Action, Agent, Event, Expect, Grenade, Scene, Script, Vehicle,
};

use super::future::{Future, gap};
use super::oracle::Playback;
use crate::trials::Dice;

const NAME: &str = "guard";
/// Long enough for every fuse to end and every vehicle to pass.
const SECONDS: f32 = 4.5;
/// Draws of one threat before the agent is put elsewhere.
const TRIES: usize = 60;

/// The height from which grenades are thrown, and how far from their mark, in meters.
const HAND: f32 = 1.5;
const THROW: Range<f32> = 4.0..18.0;
const FLIGHT_SECONDS: Range<f32> = 0.5..1.2;
/// A throw first lands this share of the way to its mark, since it bounces and rolls on.
const LANDING: Range<f32> = 0.4..0.9;
const FUSE_SECONDS: Range<f32> = 1.2..3.2;
const BLAST_RADIUS: Range<f32> = 4.0..6.0;
/// A capsule's spin about each axis, in rad/s.
const SPIN: Range<f32> = -10.0..10.0;

/// In m/s.
const SPEED: Range<f32> = 6.0..16.0;
const TURN_DEG_PER_S: Range<f32> = -20.0..20.0;
/// How long before it reaches its mark a vehicle appears.
const WARNING_SECONDS: Range<f32> = 0.7..3.0;
const REVERSING_SHARE: f64 = 0.1;

/// Threats that only crowd the agent are aimed this near it, in meters.
const CROWDING: f32 = 7.0;
/// A lone vehicle is aimed this near the agent, which is a hit, in meters.
const HEAD_ON: f32 = 1.3;
/// Harmless threats stay this far from hurting, in meters. The far end keeps them worth a look.
const HARMLESS: Range<f32> = 3.0..7.0;

/// Real friction and restitution, as shares of what policies are told.
const MISJUDGED: Range<f32> = 0.75..1.25;
/// When a wayward driver first swerves and how much later again, in seconds, and how sharply.
const SWERVE_SECONDS: Range<f32> = 0.3..1.5;
const SWERVE_DEG_PER_S: Range<f32> = -40.0..40.0;

/// The threats of a scene.
#[derive(Clone, Copy)]
pub struct Threats {
    pub grenades: usize,
    pub vehicles: usize,
    /// Whether they do other than is forecast.
    pub wayward: bool,
    /// Whether the grenades are capsules, of whose physics no policy is told.
    pub capsules: bool,
}

impl Threats {
    /// So many balls and vehicles, which do as they are forecast to.
    pub const fn new(grenades: usize, vehicles: usize) -> Self {
        Self { grenades, vehicles, wayward: false, capsules: false }
    }

    fn physics(self) -> BallPhysics {
        // Not the materials that the library assumes.
        let capsules =
            BallPhysics { restitution: 0.3, friction: 0.6, cap_spin: true, capsules: true };
        if self.capsules { capsules } else { BallPhysics::default() }
    }
}

/// A scene in which standing still is hurt.
pub fn dangerous(dice: &mut Dice<'_>, threats: Threats) -> Result<(Scene, Future)> {
    let lane = if threats.vehicles == 1 { HEAD_ON } else { CROWDING };
    dice.until(|dice| {
        let drawn = script(
            dice,
            threats,
            |dice, agent| {
                throw(dice, threats.physics(), agent, 0.0..CROWDING, |miss| miss < HARMLESS.start)
            },
            |dice, agent| drive(dice, agent, 0.0..lane),
        );
        let Some(mut script) = drawn else { return Ok(None) };
        script.expect.push(Expect::Unhurt(NAME.to_owned()));
        if threats.wayward {
            mislead(dice, &mut script);
        }
        let scene = Scene::new(&dice.map.stage, script)?;
        let future = Future::rehearse(&scene, &mut Playback(Vec::new()))?;
        Ok((future.outcome.damage() > 0.0).then_some((scene, future)))
    })
}

/// Changes the physics behind the policies' backs, and makes each driver swerve twice.
fn mislead(dice: &mut Dice<'_>, script: &mut Script) {
    script.physics.friction *= dice.between(MISJUDGED);
    script.physics.restitution *= dice.between(MISJUDGED);
    script.physics.cap_spin = true;
    for vehicle in &script.vehicles {
        let first = dice.between(SWERVE_SECONDS);
        for time in [first, first + dice.between(SWERVE_SECONDS)] {
            let swerve = Action::Swerve { turn_deg_per_s: dice.between(SWERVE_DEG_PER_S) };
            script.events.push(Event::new(time, &vehicle.name, swerve));
        }
    }
}

/// A scene in which no threat comes within 3 m of hurting, whatever walls are in between.
pub fn harmless(dice: &mut Dice<'_>, threats: Threats) -> Result<Scene> {
    let marks = HARMLESS.start..HARMLESS.end + BLAST_RADIUS.end;
    let radius = sidestep::Profile::shipped("reference")?.body().radius;
    let passes = |dice: &Dice<'_>, vehicle: &Vehicle, agent| {
        let mut car = vehicle.car();
        let mut nearest = f32::INFINITY;
        car.step(&dice.map.stage.solids, SECONDS, |car, _| nearest = nearest.min(gap(car, agent)));
        HARMLESS.contains(&(nearest - radius))
    };
    dice.until(|dice| {
        let drawn = script(
            dice,
            threats,
            |dice, agent| {
                throw(dice, threats.physics(), agent, marks.clone(), |miss| {
                    HARMLESS.contains(&(miss - radius))
                })
            },
            |dice, agent| drive(dice, agent, marks.clone()).filter(|it| passes(dice, it, agent)),
        );
        let Some(mut script) = drawn else { return Ok(None) };
        script.expect.push(Expect::StaysPut(NAME.to_owned()));
        Scene::new(&dice.map.stage, script).map(Some)
    })
}

fn script(
    dice: &mut Dice<'_>,
    threats: Threats,
    throw: impl Fn(&mut Dice<'_>, Vec3) -> Option<Grenade>,
    drive: impl Fn(&mut Dice<'_>, Vec3) -> Option<Vehicle>,
) -> Option<Script> {
    let at = dice.anywhere()?;
    let agent = Agent { heading_deg: dice.between(0.0..360.0), ..Agent::new(NAME, at) };
    let mut script = Script {
        seconds: SECONDS,
        agents: vec![agent],
        physics: threats.physics(),
        ..Script::default()
    };
    for number in 1..=threats.vehicles {
        let vehicle = dice.attempt(TRIES, |dice| drive(dice, at))?;
        script.vehicles.push(Vehicle { name: format!("vehicle {number}"), ..vehicle });
    }
    for number in 1..=threats.grenades {
        let grenade = dice.attempt(TRIES, |dice| throw(dice, at))?;
        script.grenades.push(Grenade { name: format!("grenade {number}"), ..grenade });
    }
    Some(script)
}

/// A throw at a mark near the agent. `keep` is told by how many meters the blast's edge misses it.
fn throw(
    dice: &mut Dice<'_>,
    physics: BallPhysics,
    agent: Vec3,
    marks: Range<f32>,
    keep: impl Fn(f32) -> bool,
) -> Option<Grenade> {
    let solids = &dice.map.stage.solids;
    let mark = dice.around(agent, marks)?;
    let at = dice.around(mark, THROW)? + Vec3::Y * HAND;
    if !solids.is_clear(at, mark + Vec3::Y * HAND) {
        return None;
    }
    let landing = at.lerp(mark, dice.between(LANDING)).with_y(mark.y);
    let flight = dice.between(FLIGHT_SECONDS);
    let velocity = (landing - at) / flight + Vec3::Y * GRAVITY * flight / 2.0;
    let fuse = dice.between(FUSE_SECONDS);
    let blast_radius = dice.between(BLAST_RADIUS);
    let mut grenade = Grenade::new("", at, velocity, fuse, blast_radius);
    if physics.capsules {
        grenade.spin = Vec3::from([(); 3].map(|()| dice.between(SPIN)));
    }
    let mut ball = Ball::throw_with(physics.into(), solids, at, velocity);
    ball.set_spin(grenade.spin);
    (0..tick_at(fuse)).for_each(|_| ball.step(solids));
    let end = ball.position();
    let miss = end.distance(agent.with_y(end.y.clamp(agent.y, agent.y + HAND))) - blast_radius;
    keep(miss).then_some(grenade)
}

/// A drive through a mark near the agent, found by backing away from the mark.
fn drive(dice: &mut Dice<'_>, agent: Vec3, marks: Range<f32>) -> Option<Vehicle> {
    let solids = &dice.map.stage.solids;
    let mark = dice.around(agent, marks)?;
    let speed = dice.between(SPEED) * if dice.chance(REVERSING_SHARE) { -1.0 } else { 1.0 };
    let turn_deg_per_s = dice.between(TURN_DEG_PER_S);
    let back = Vehicle::new("", mark, dice.between(0.0..360.0), -speed);
    let mut car = Vehicle { turn_deg_per_s: -turn_deg_per_s, ..back.clone() }.car();
    let mut start = None;
    for tick in 1..=tick_at(dice.between(WARNING_SECONDS)) {
        car.step(solids, DT, |_, _| {});
        // Where there is less room than was drawn, it starts at the wall or the edge.
        if !car.is_moving() || solids.ground(car.position + Vec3::Y, 2.0).is_none() {
            break;
        }
        start = Some(car).filter(|_| tick >= tick_at(WARNING_SECONDS.start));
    }
    let (at, heading_deg) = start.map(|car| (car.position, car.heading.to_degrees()))?;
    let vehicle = Vehicle { at, heading_deg, speed, turn_deg_per_s, ..back };
    // It must not appear on top of the agent.
    (gap(&vehicle.car(), agent) > HEAD_ON).then_some(vehicle)
}
