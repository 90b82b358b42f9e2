//! The row `varied`: threats and bodies of all sizes, on real levels and on a harbor.

use std::fmt::Write;
use std::ops::Range;
use std::sync::Arc;

use anyhow::Result;
use rand::{Rng, SeedableRng};
use sidestep::Profile;
use sidestep::glam::{Vec3, vec3};
use sidestep_cli::scenes::physics::{DT, tick_at};
use sidestep_cli::scenes::policy::Advised;
use sidestep_cli::scenes::scenario::{Agent, Expect, Grenade, Scene, Script, Vehicle};

use super::future::{Future, gap};
use super::gas::{Gas, InGas};
use super::oracle::{self, Playback, Turning};
use super::trial;
use crate::trials::{Dice, Failure, Flags, Map};
use crate::{Options, Report};

const LEVELS: [&str; 3] = ["dungeon.obj", "zdm2.glb", "nav_test.obj"];
const NAME: &str = "guard";

/// In m/s and degrees a second. Half of the bodies have a turn rate.
const BODY_SPEED: Range<f32> = 1.0..8.0;
const TURN_RATE: Range<f32> = 90.0..540.0;
/// In meters and seconds. Small and large ones are drawn evenly by their logarithm.
const BLAST_RADIUS: Range<f32> = 2.0..40.0;
const FUSE: Range<f32> = 1.0..20.0;
const VEHICLE_SHARE: f64 = 0.3;
/// Of the rest. Its radius and its delay are those of a blast.
const GAS_SHARE: f64 = 0.3;
const GAS_SECONDS: Range<f32> = 2.0..10.0;
const VEHICLE_LENGTH: Range<f32> = 4.0..20.0;
const VEHICLE_SPEED: Range<f32> = 4.0..16.0;
const WARNING: Range<f32> = 1.0..12.0;

/// Who came through unhurt.
pub struct Varied {
    pub oracle: bool,
    pub sidestep: bool,
    /// Whether the oracle's way has a fall that is higher than the profile allows.
    pub plunges: bool,
    /// See [`trial::unwarned`].
    pub unwarned: usize,
}

/// The real levels that are present, and the seed's harbor.
pub fn maps(options: &Options, report: &mut Report) -> Result<Vec<Map>> {
    let mut maps = Vec::new();
    for file in LEVELS {
        let path = options.data(&format!("levels/{file}"), report);
        let name = file.split('.').next().unwrap_or(file);
        maps.extend(path.map(|path| Map::from_file(name, &path)).transpose()?);
    }
    maps.push(Map::new("harbor", &harbor(options.seed)?)?);
    Ok(maps)
}

/// Three quays along X, with docks on them. Tunnels join the first two, and catwalks the last two.
fn harbor(seed: u64) -> Result<String> {
    let mut random = rand_pcg::Pcg64::seed_from_u64(seed);
    let mut boxes = Vec::new();
    for x in [0.0, 60.0, 120.0] {
        boxes.push((vec3(x, -1.0, 0.0), vec3(x + 24.0, 0.0, 24.0)));
        for (dx, z) in [(2.0, 2.0), (13.0, 2.0), (2.0, 14.0), (13.0, 14.0)] {
            let [width, depth] = [(); 2].map(|()| random.random_range(3.0..8.0));
            let corner = vec3(x + dx, 0.0, z);
            boxes.push((corner, corner + vec3(width, random.random_range(0.3..1.2), depth)));
        }
    }
    for z in [2.0, 10.5, 19.0] {
        let width = random.random_range(2.4..3.4);
        boxes.push((vec3(24.0, -1.0, z), vec3(60.0, 0.0, z + width)));
        boxes.push((vec3(24.0, 0.0, z - 0.5), vec3(60.0, 3.0, z)));
        boxes.push((vec3(24.0, 0.0, z + width), vec3(60.0, 3.0, z + width + 0.5)));
        boxes.push((vec3(24.0, 3.0, z - 0.5), vec3(60.0, 3.3, z + width + 0.5)));
        let width = random.random_range(1.6..3.2);
        boxes.push((vec3(84.0, -0.3, z), vec3(120.0, 0.0, z + width)));
    }
    let mut text = "Boxes([\n".to_owned();
    for (min, max) in boxes {
        writeln!(
            text,
            "        (min: {:?}, max: {:?}),",
            <(_, _, _)>::from(min),
            <(_, _, _)>::from(max)
        )?;
    }
    Ok(text + "    ])")
}

impl Varied {
    pub fn run(dice: &mut Dice<'_>, flags: &Flags) -> Result<Self> {
        let speed = dice.between(BODY_SPEED);
        let turn_rate = if dice.chance(0.5) { dice.between(TURN_RATE) } else { 0.0 };
        let profile = format!("Profile(body: (speed: {speed}, turn_deg_per_s: {turn_rate}))\n");
        let file = format!("body_{}.ron", dice.label());
        let parsed = Arc::new(Profile::parse(&profile)?);
        let by_vehicle = dice.chance(VEHICLE_SHARE);
        let by_gas = !by_vehicle && dice.chance(GAS_SHARE);
        let (scene, future) = dice.until(|dice| {
            let Some(mut script) = script(dice, by_vehicle) else { return Ok(None) };
            let gas = by_gas.then(|| gas_for_bomb(dice, &mut script));
            script.agents[0].profile.clone_from(&file);
            script.profiles.insert(file.clone(), Arc::clone(&parsed));
            let scene = Scene::new(&dice.map.stage, script)?;
            let mut future = Future::rehearse(&scene, &mut Playback(Vec::new()))?;
            future.gas = gas;
            let is_gassed = gas.is_some_and(|gas| gas.holds(&scene.agents()[0].body));
            Ok((is_gassed || future.outcome.damage() > 0.0).then_some((scene, future)))
        })?;

        let agent = &scene.agents()[0];
        let turning = (turn_rate > 0.0)
            .then(|| Turning { heading: agent.heading, rate: turn_rate.to_radians() });
        let tick = tick_at(agent.reaction()) as usize;
        let moves = oracle::escape_far(&scene.stage().solids, &future, agent.body, turning, tick);
        let way_out =
            moves.map(|moves| trial::bear_out(&scene, tick, moves)).transpose()?.flatten();
        let (hurt, unwarned) = play(&scene, future.gas, dice)?;
        if let Some(what) = hurt.clone().filter(|_| way_out.is_some() || unwarned > 0) {
            let row = if unwarned > 0 { "unwarned_varied" } else { "varied" };
            let path = way_out.as_deref().unwrap_or_default();
            Failure { row, script: scene.script(), what, path }.write(flags, dice)?;
            flags.write_with_failures(&file, &profile)?;
        }
        let plunges =
            way_out.as_ref().is_some_and(|path| highest_fall(path) > parsed.body().escape_drop);
        Ok(Self { plunges, oracle: way_out.is_some(), sidestep: hurt.is_none(), unwarned })
    }
}

/// In meters, given a body's place on each tick. In a fall, it sinks faster on every tick.
fn highest_fall(path: &[Vec3]) -> f32 {
    let sinking: Vec<f32> = path.windows(2).map(|pair| pair[0].y - pair[1].y).collect();
    let falls = sinking.chunk_by(|before, after| after > before && *before > 0.0);
    falls.map(|fall| fall.iter().sum()).fold(0.0, f32::max)
}

/// What first hurt the library's agent, if anything, and how many hits came with no warning.
fn play(scene: &Scene, gas: Option<Gas>, dice: &Dice<'_>) -> Result<(Option<String>, usize)> {
    let mut policy = Advised::new(scene.stage(), scene.agents(), dice.number as u64)?;
    let (ours, gassed) = match gas {
        Some(gas) => {
            let mut policy = InGas::new(policy, gas)?;
            (trial::follow(scene, &mut policy)?.0, policy.hurt)
        }
        None => (trial::follow(scene, &mut policy)?.0, None),
    };
    let hit = ours.hurts.first().map(|hurt| trial::describe(scene.script(), hurt));
    let in_gas = gassed.zip(gas).map(|((time, _), gas)| format!("In {gas:?} at {time:.2} s."));
    let unwarned = usize::from(gassed.is_some_and(|(_, warned)| !warned));
    Ok((hit.or(in_gas), unwarned + trial::unwarned(scene.script(), &ours)))
}

/// Takes the bomb out of a script, and gives a cloud of its size that comes when it would go off.
fn gas_for_bomb(dice: &mut Dice<'_>, script: &mut Script) -> Gas {
    let Grenade { at, fuse, blast_radius, .. } = script.grenades.remove(0);
    let until = fuse + dice.between(GAS_SECONDS);
    script.seconds = until + 1.0;
    Gas { at, radius: blast_radius, from: fuse, until }
}

fn script(dice: &mut Dice<'_>, by_vehicle: bool) -> Option<Script> {
    let at = dice.anywhere()?;
    let agent = Agent { heading_deg: dice.between(0.0..360.0), ..Agent::new(NAME, at) };
    let expect = vec![Expect::Unhurt(NAME.to_owned())];
    let mut script = Script { agents: vec![agent], expect, ..Script::default() };
    if by_vehicle {
        let (vehicle, warning) = drive(dice, at)?;
        script.seconds = warning + vehicle.size.z / vehicle.speed + 6.0;
        script.vehicles.push(vehicle);
    } else {
        let blast_radius = by_logarithm(dice, BLAST_RADIUS);
        let fuse = by_logarithm(dice, FUSE);
        let at = dice.around(at, 0.0..blast_radius)? + Vec3::Y * 0.05;
        script.grenades.push(Grenade::new("bomb", at, Vec3::ZERO, fuse, blast_radius));
        script.seconds = fuse + 1.0;
    }
    Some(script)
}

fn by_logarithm(dice: &mut Dice<'_>, range: Range<f32>) -> f32 {
    dice.between(range.start.ln()..range.end.ln()).exp()
}

/// A straight drive through the agent, found by backing away from it, and the seconds until then.
fn drive(dice: &mut Dice<'_>, agent: Vec3) -> Option<(Vehicle, f32)> {
    let solids = &dice.map.stage.solids;
    let size = vec3(2.0, 1.6, dice.between(VEHICLE_LENGTH));
    let speed = dice.between(VEHICLE_SPEED);
    // Tunnels and catwalks lie along the axes.
    let heading = dice.between(0.0..360.0);
    let heading = if dice.chance(0.5) { (heading / 90.0).floor() * 90.0 } else { heading };
    let back = Vehicle { size, ..Vehicle::new("vehicle", agent, heading, -speed) };
    let mut car = back.car();
    let mut start = car;
    for _ in 0..tick_at(dice.between(WARNING)) {
        car.step(solids, DT, |_, _| {});
        if !car.is_moving() || solids.ground(car.position + Vec3::Y, 2.0).is_none() {
            break;
        }
        start = car;
    }
    let warning = gap(&start, agent) / speed;
    (warning >= WARNING.start).then_some((Vehicle { at: start.position, speed, ..back }, warning))
}
