//! Draws a player's run and the hunters around it.

use std::ops::Range;

use anyhow::Result;
use sidestep::glam::Vec3;
use sidestep::nav::{RouteStatus, Router, Walker};
use sidestep_cli::scenes::physics::Stage;
use sidestep_cli::scenes::scenario::{Action, Agent, Event, Expect, Player, Scene, Script};
use sidestep_cli::scenes::state::Runner;

use crate::trials::Dice;

/// The body of the profile `reference`, in meters and m/s. Players have the same.
const RADIUS: f32 = 0.3;
pub const SPEED: f32 = 4.5;
/// That of the profile `hunter`, and of the players that it hunts.
pub const HUNTER_SPEED: f32 = 5.5;
/// The length of the shortest way to a goal, in meters.
pub const RUN: Range<f32> = 25.0..60.0;
/// The length of the way to a second goal, and the share of the first run after which it is chosen.
const SECOND_RUN: Range<f32> = 15.0..40.0;
const MIDWAY: Range<f32> = 0.3..0.7;
/// The length of the shortest way from a hunter to the player at the start, in meters.
pub const HEAD_START: Range<f32> = 10.0..40.0;
/// A wary player veers from hunters this near, in meters, and has this many times as long to arrive.
const WARY: f32 = 8.0;
const DETOURS: f32 = 2.0;
/// The ground is looked for this often along a path, and is level if it differs by less, in meters.
const STRIDE: f32 = 0.5;
const LEVEL: f32 = 0.01;
/// Draws of one place before the player is put elsewhere. Most miss on a large map.
const TRIES: usize = 2000;

/// How the player runs.
#[derive(Clone, Copy, PartialEq)]
pub enum Run {
    /// The shortest way to a goal.
    Direct,
    /// To one goal, and from midway to another.
    Fickle,
    /// To a goal, veering from hunters.
    Wary,
}

/// A scene that lasts until the player arrives. Hunters are placed with no regard to the goal.
pub fn chase(dice: &mut Dice<'_>, hunters: usize, run: Run) -> Result<Scene> {
    let mut router = Router::default();
    let script = dice.until(|dice| Ok(script(dice, &mut router, hunters, run)))?;
    Scene::new(&dice.map.stage, script)
}

fn script(dice: &mut Dice<'_>, router: &mut Router, hunters: usize, run: Run) -> Option<Script> {
    let start = dice.anywhere()?;
    let mut path = trip(dice, router, start, RUN)?;
    if run == Run::Fickle {
        path = turn_midway(dice, router, path)?;
    }
    let mut script = Script { seconds: length(&path) / SPEED, ..Script::default() };
    if run == Run::Wary {
        script.seconds *= DETOURS;
        script.events.push(Event::new(0.0, "player", Action::Evade { distance: WARY }));
    }
    for number in 1..=hunters {
        let at = trip(dice, router, start, HEAD_START)?.pop()?;
        let agent = Agent::new(format!("hunter {number}"), at);
        script.agents.push(Agent { chase: Some("player".to_owned()), ..agent });
    }
    if let [hunter] = &script.agents[..] {
        script.expect.push(Expect::Catches(hunter.name.clone(), script.seconds));
    }
    script.players.push(Player::new("player", SPEED, path));
    Some(script)
}

/// The first part of a path, and from there the way to another goal.
pub fn turn_midway(
    dice: &mut Dice<'_>,
    router: &mut Router,
    mut path: Vec<Vec3>,
) -> Option<Vec<Vec3>> {
    let gone = length(&path) * dice.between(MIDWAY);
    let turn = Runner::along(&path, 1.0, gone).position;
    path.truncate((1..=path.len()).take_while(|&n| length(&path[..n]) < gone).count());
    path.extend(trip(dice, router, turn, SECOND_RUN)?);
    Some(path)
}

/// The shortest way to a random place on any floor, of a length within `lengths`.
pub fn trip(
    dice: &mut Dice<'_>,
    router: &mut Router,
    from: Vec3,
    lengths: Range<f32>,
) -> Option<Vec<Vec3>> {
    let stage = &dice.map.stage;
    dice.attempt(TRIES, |dice| {
        let to = dice.anywhere().filter(|to| to.distance(from) < lengths.end)?;
        let way = route(stage, router, from, to)?;
        Some(on_the_ground(stage, &way)).filter(|way| lengths.contains(&length(way)))
    })
}

/// Adds points wherever the ground is not level, since a leg may run from a floor onto stairs.
fn on_the_ground(stage: &Stage, way: &[Vec3]) -> Vec<Vec3> {
    let grounded = |at: Vec3| {
        at.with_y(stage.solids.ground(at + Vec3::Y, 2.0).map_or(at.y, |ground| ground.height))
    };
    let way: Vec<Vec3> = way.iter().copied().map(grounded).collect();
    let mut path: Vec<Vec3> = way.first().copied().into_iter().collect();
    for leg in way.windows(2) {
        let strides = (leg[0].distance(leg[1]) / STRIDE).ceil();
        let mut before = leg[0];
        for stride in 1..strides as u32 {
            let at = grounded(leg[0].lerp(leg[1], stride as f32 / strides).with_y(before.y));
            if (at.y - before.y).abs() > LEVEL {
                path.extend([before, at]);
            }
            before = at;
        }
        path.push(leg[1]);
    }
    path.dedup();
    path
}

/// The shortest way between two places, if there is one.
pub fn route(stage: &Stage, router: &mut Router, from: Vec3, to: Vec3) -> Option<Vec<Vec3>> {
    let mut points = Vec::new();
    let status = router.find(
        &stage.terrain,
        from,
        to,
        Walker::new(RADIUS, SPEED).with_ledges(0.0, 0.0),
        &mut points,
    );
    (status == Ok(RouteStatus::Found)).then(|| points.iter().map(|it| it.position).collect())
}

pub fn length(path: &[Vec3]) -> f32 {
    path.windows(2).map(|leg| leg[0].distance(leg[1])).sum()
}
