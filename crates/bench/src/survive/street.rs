//! A busy street, on which people must ignore the traffic and yet escape a car on the sidewalk.

use std::ops::Range;

use super::trial;
use anyhow::Result;
use sidestep::glam::Vec3;
use sidestep_cli::scenes::physics::{Bodies, DT, Stance, tick_at};
use sidestep_cli::scenes::policy::{Doing, Policy, PolicyName};
use sidestep_cli::scenes::scenario::{Action, Agent, Event, Expect, Scene, Script, Thing, Vehicle};
use sidestep_cli::scenes::sim::{self, Outcome};
use sidestep_cli::scenes::state::State;

use super::future::Future;
use super::oracle::{self, Playback};
use crate::trials::{Dice, Failure, Flags, Map};

pub const PEDESTRIANS: usize = 300;
const CARS: usize = 100;
const SECONDS: f32 = 10.0;

/// The street runs along x. These are meters from its middle: the center of a lane, which leaves
/// 1 m beside a car, then the curb and the house fronts.
const LANE: f32 = 2.0;
const CURB: f32 = 4.0;
const HOUSES: f32 = 8.0;
const CURB_HEIGHT: f32 = 0.15;
const HALF_LENGTH: f32 = 400.0;
/// Where people are along it, and how near the curb and the houses their centers come.
const CROWD: Range<f32> = -200.0..200.0;
const ELBOW_ROOM: f32 = 0.35;
/// Half the people walk this far along the sidewalk.
const STROLL: f32 = 20.0;

/// Cars in a platoon, which stops and starts as one, and the meters from one to the next.
const PLATOON: usize = 5;
const HEADWAY: f32 = 10.0;
/// In m/s.
const SPEED: Range<f32> = 7.0..13.0;
/// In m/s².
const BRAKING: f32 = 5.0;
const STARTING: f32 = 3.0;
/// Cars appear after this many seconds. Otherwise their forecasts hold up the first routes by some
/// frames, after which people pass each other on other sides than they do with no traffic.
const HEAD_START: f32 = 0.4;
/// The share of the followers in a driving platoon that appear in the middle of the scene.
const SPAWNING: f64 = 0.5;

/// How a car mounts the curb: how sharply, to how far from the street's middle, and for how long
/// it then drives along the sidewalk.
const SWERVE_DEG_PER_S: Range<f32> = 30.0..60.0;
const MOUNTED: Range<f32> = 5.0..6.3;
const RAMPAGE_SECONDS: f32 = 2.0;

/// The oracle heeds cars that come this near its start, in meters. Its proof has them all.
const FOCUS: f32 = 12.0;
/// Someone this far from where they would be with no traffic has reacted to it, in meters.
const DISTURBED: f32 = 0.25;
/// Ticks between two looks at what everyone is doing.
const LOOK: u32 = 6;

/// What happened on one street.
pub struct Street {
    /// For each pedestrian, whether they reacted to cars that kept to their lanes.
    pub reacted: Vec<bool>,
    /// For each one in the way of a car on the sidewalk, whether the oracle and they escaped.
    pub in_the_way: Vec<[bool; 2]>,
    pub unwarned: usize,
}

/// A road between two sidewalks and two rows of houses.
pub fn map() -> Result<Map> {
    let end = HALF_LENGTH;
    let back = HOUSES + 1.0;
    let block = |(low, high): (f32, f32), top: f32| {
        format!("(min: (-{end}, -1, {low}), max: ({end}, {top}, {high}))")
    };
    let blocks = [
        block((-CURB, CURB), 0.0),
        block((CURB, HOUSES), CURB_HEIGHT),
        block((-HOUSES, -CURB), CURB_HEIGHT),
        block((HOUSES, back), 6.0),
        block((-back, -HOUSES), 6.0),
    ];
    Map::new("avenue", &format!("Boxes([{}])", blocks.join(", ")))
}

impl Street {
    /// Plays one street with no traffic, then with lawful traffic if `calm`, and then with cars
    /// that mount the curb.
    pub fn run(dice: &mut Dice<'_>, calm: bool, flags: &Flags) -> Result<Self> {
        let mut script = Script { seconds: SECONDS, ..Script::default() };
        script.agents = (1..=PEDESTRIANS).map(|number| pedestrian(dice, number)).collect();
        let undisturbed = StreetRun::of(&Scene::new(&dice.map.stage, script.clone())?, dice, None)?;

        let leaders = traffic(dice, &mut script);
        let mut reacted = Vec::new();
        if calm {
            let scene = Scene::new(&dice.map.stage, script.clone())?;
            reacted = StreetRun::of(&scene, dice, Some(&undisturbed))?.reacted;
        }
        if reacted.contains(&true) {
            let names = script.agents.iter().zip(&reacted).filter(|it| *it.1);
            let what = names.map(|(it, _)| format!("{} reacts.\n", it.name)).collect();
            Failure { row: "street_calm", script: &script, what, path: &[] }.write(flags, dice)?;
        }

        let mut swerves = vec![0.0; CARS];
        for car in leaders {
            swerves[car] = mount(dice, &mut script, car);
        }
        let scene = Scene::new(&dice.map.stage, script.clone())?;
        let ours = StreetRun::of(&scene, dice, None)?.outcome;
        let mut in_the_way = Vec::new();
        // The oracle saves each as if the others were not there.
        let ghosts =
            Scene::new(&dice.map.stage, Script { bodies: Bodies::Ghosts, ..script.clone() })?;
        for (agent, possible) in escapes(&ghosts, undisturbed.moves, &swerves)? {
            let escaped = ours.agents[agent].hurts.is_empty();
            in_the_way.push([possible, escaped]);
            if possible && !escaped {
                script.expect.push(Expect::Unhurt(script.agents[agent].name.clone()));
            }
        }
        if !script.expect.is_empty() {
            let what = "Those under `expect` are hurt, and could escape.".to_owned();
            Failure { row: "street", script: &script, what, path: &[] }.write(flags, dice)?;
        }
        let unwarned = ours.agents.iter().map(|it| trial::unwarned(&script, it)).sum();
        Ok(Self { reacted, in_the_way, unwarned })
    }
}

/// Each agent that is hit if it goes on as it did with no traffic, and whether the oracle gets it
/// out, starting as the car leaves its lane. Reaction time is owed once for a threat, and an agent
/// may have noticed this one long before.
fn escapes(scene: &Scene, moves: Vec<Vec<Vec3>>, swerves: &[f32]) -> Result<Vec<(usize, bool)>> {
    let mut playback = Playback(moves);
    let mut future = Future::rehearse(scene, &mut playback)?;
    let mut hit = Vec::new();
    for (agent, moves) in playback.0.iter_mut().enumerate() {
        let first = future.outcome.agents[agent].hurts.first().and_then(|hurt| hurt.by);
        let Some(Thing::Vehicle(car)) = first else { continue };
        hit.push(agent);
        let tick = tick_at(swerves[car]) as usize;
        let body = future.states[tick].agents[agent];
        future.focus(body.position, FOCUS);
        if let Some(way_out) = oracle::escape(&scene.stage().solids, &future, body, tick) {
            moves.splice(tick.., way_out);
        }
    }
    let proof = sim::run(scene, &mut playback)?;
    Ok(hit.into_iter().map(|agent| (agent, proof.agents[agent].hurts.is_empty())).collect())
}

/// One run of the library on a street.
struct StreetRun {
    outcome: Outcome,
    /// For each agent, the velocity that it wanted on each tick.
    moves: Vec<Vec<Vec3>>,
    /// For each tick, where each agent was.
    places: Vec<Vec<Vec3>>,
    /// Whether each agent did anything about a vehicle, or strayed from an earlier take.
    reacted: Vec<bool>,
}

impl StreetRun {
    fn of(scene: &Scene, dice: &Dice<'_>, earlier: Option<&Self>) -> Result<Self> {
        struct Recorder(Box<dyn Policy>, Vec<Vec<Vec3>>);

        impl Policy for Recorder {
            fn decide(&mut self, state: &State, wanted: &mut [Vec3]) -> Result<()> {
                self.0.decide(state, wanted)?;
                self.1.iter_mut().zip(wanted).for_each(|(moves, wanted)| moves.push(*wanted));
                Ok(())
            }

            fn stance(&self, agent: usize) -> Stance {
                self.0.stance(agent)
            }

            fn feels_safe(&self, agent: usize, threat: Thing) -> bool {
                self.0.feels_safe(agent, threat)
            }

            fn doing(&self, agent: usize) -> Doing {
                self.0.doing(agent)
            }
        }

        let policy = PolicyName::Sidestep.start(scene, dice.number as u64)?;
        let mut recorder = Recorder(policy, vec![Vec::new(); PEDESTRIANS]);
        let mut places = Vec::new();
        let mut reacted = vec![false; PEDESTRIANS];
        let outcome = sim::run_watched(scene, &mut recorder, |state, policy| {
            if let Some(earlier) = earlier.filter(|_| state.tick.is_multiple_of(LOOK)) {
                let pairs = state.agents.iter().zip(&earlier.places[places.len()]);
                for (agent, (body, before)) in pairs.enumerate() {
                    reacted[agent] |= body.position.distance(*before) > DISTURBED
                        || matches!(policy.doing(agent).about, Some(Thing::Vehicle(_)));
                }
            }
            places.push(state.agents.iter().map(|body| body.position).collect());
            Ok(())
        })?;
        Ok(Self { outcome, moves: recorder.1, places, reacted })
    }
}

fn either_way(dice: &mut Dice<'_>) -> f32 {
    if dice.chance(0.5) { 1.0 } else { -1.0 }
}

fn pedestrian(dice: &mut Dice<'_>, number: usize) -> Agent {
    let across = dice.between(CURB + ELBOW_ROOM..HOUSES - ELBOW_ROOM) * either_way(dice);
    let at = Vec3::new(dice.between(CROWD), CURB_HEIGHT, across);
    let way = either_way(dice);
    let go_to = dice.chance(0.5).then_some(at + Vec3::X * way * STROLL);
    let heading_deg = if go_to.is_some() { 90.0 * way } else { dice.between(0.0..360.0) };
    let agent = Agent::new(format!("pedestrian {number}"), at);
    Agent { profile: "civilian".to_owned(), heading_deg, go_to, ..agent }
}

/// Fills both lanes. Of each four platoons one stops and starts again, one starts from rest and two
/// drive on. Returns the first car of each that drives on.
fn traffic(dice: &mut Dice<'_>, script: &mut Script) -> Vec<usize> {
    let mut leaders = Vec::new();
    for way in [1.0, -1.0] {
        let speed = dice.between(SPEED);
        for platoon in 0..CARS / 2 / PLATOON {
            let kind = platoon % 4;
            let light = dice.between(0.5..4.0);
            for place in 0..PLATOON {
                let name = format!("car {}", script.vehicles.len() + 1);
                let along = CROWD.end - (platoon * PLATOON + place) as f32 * HEADWAY;
                let at = Vec3::new(along * way, 0.0, LANE * way);
                let mut car = Vehicle::new(&name, at, 90.0 * way, speed);
                let mut change = |time, to, acceleration| {
                    let action = Action::ChangeSpeed { to, acceleration };
                    script.events.push(Event::new(time, &name, action));
                };
                if kind == 0 {
                    change(light, 0.0, BRAKING);
                    change(light + SECONDS / 2.0, speed, STARTING);
                } else if kind == 2 {
                    car.speed = 0.0;
                    change(light, speed, STARTING);
                } else if place == 0 {
                    leaders.push(script.vehicles.len());
                } else if dice.chance(SPAWNING) {
                    car.start = dice.between(0.0..SECONDS);
                }
                car.start = car.start.max(HEAD_START);
                car.at.x += way * car.speed * car.start;
                script.vehicles.push(car);
            }
        }
    }
    leaders
}

/// Makes a car swing onto its sidewalk, drive along it and stop. Returns when it leaves its lane.
fn mount(dice: &mut Dice<'_>, script: &mut Script, car: usize) -> f32 {
    let Vehicle { name, speed, .. } = &script.vehicles[car];
    let start = dice.between(1.0..4.0);
    let rate = dice.between(SWERVE_DEG_PER_S);
    // Two opposite arcs of one angle move it 2 · radius · (1 − cos angle) to the side.
    let radius = speed / rate.to_radians();
    let angle = (1.0 - (dice.between(MOUNTED) - LANE) / (2.0 * radius)).acos();
    // Whole ticks, so that it ends up straight.
    let arc = tick_at(angle / rate.to_radians()) as f32 * DT;
    let start = tick_at(start) as f32 * DT;
    for (after, turn_deg_per_s) in [(0.0, -rate), (arc, rate), (2.0 * arc, 0.0)] {
        script.events.push(Event::new(start + after, name, Action::Swerve { turn_deg_per_s }));
    }
    let stop = Action::ChangeSpeed { to: 0.0, acceleration: BRAKING };
    script.events.push(Event::new(start + 2.0 * arc + RAMPAGE_SECONDS, name, stop));
    start
}
