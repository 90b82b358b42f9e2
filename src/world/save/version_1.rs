//! Reads a save of version 1 as one of version 2. It held the private types of its time field by field. These
//! mirror them, and never change. What the durable schema has no use for is only stepped over, so
//! it is written as tuples, with a unit enum as its `u32`.

use std::collections::BTreeMap;

use glam::{IVec2, Quat, Vec3};
use serde::{Deserialize, Serialize};

use super::schema::{self, Observation, Table};
use super::version_2::Projectile;
use crate::behavior::Standing;
use crate::danger::Hazard;
use crate::plan::Via;
use crate::util::ids::Id;
use crate::{Action, AgentId, Behavior, EventKind, PlayerId, ProfileId, ThreatId};

type Cell = (IVec2, u8);
type Layout = (Vec<Option<IVec2>>, Vec<u32>);
type Network = (f32, Vec<Option<(Cell, [f32; 16])>>, Vec<u32>, u32);
type Coverage = ([f32; 3], bool, [f32; 3]);
type Stats = ([u32; 12], f32);
type Report = (Vec3, Option<Vec3>, Option<Quat>);
type Claim = (AgentId, Option<Vec3>, Option<Vec3>);
type Estimator = ([f32; 7], [(f64, Vec3, Option<f32>); 16], [usize; 2], f64, [f32; 3]);
type Advice = ([f32; 8], Behavior, Action, u32, f64, Option<ThreatId>, f32, u32, Option<u32>);
type Request = ([f64; 2], bool, Option<(Behavior, Option<ThreatId>)>);
type Evading = (u32, Vec3, f64, usize, [bool; 2], [f64; 2], [bool; 3], f32, [f64; 3]);
type Route = Vec<(Vec3, f32, Via, f32)>;
type Label = ([f32; 5], [Option<(ThreatId, f32)>; 2], u32, bool, Via, u32, bool, u32, bool);
type Search = (Vec<Label>, Vec<[u32; 2]>, Option<(f32, u32)>, u32, f32);
type SearchStart = Option<(u32, f64, [f32; 9], Option<f32>, f32, SearchGoal)>;
type SlicedSearch = (Search, SearchStart, [(SearchStart, Route); 3]);
type Guesses = (Vec<Option<[f32; 7]>>, Vec<(Vec<Vec3>, [f32; 2])>, Vec<Vec3>, f64);
type SquadMember = (AgentId, bool, f64, Vec<([Vec3; 6], u8, bool, [f32; 2])>, Vec<[f32; 2]>);
type Flight = (Vec<([f32; 10], bool, u32, f32)>, Vec<([f32; 8], u16)>, Option<[f32; 5]>);
type Sweep = (Vec<[f32; 7]>, Vec<[f32; 6]>);

#[derive(Deserialize)]
#[expect(dead_code, reason = "it is only stepped over")]
enum SearchGoal {
    Refuge,
    Pass(Vec3),
    Stay(Vec3),
}

#[derive(Deserialize)]
#[expect(dead_code, reason = "it is only stepped over")]
enum Stimulus {
    Stamp(ThreatId, [f32; 4]),
    Shout(schema::Shout),
}

#[derive(Deserialize)]
struct State {
    edits: schema::Edits,
    _edit_history: (Layout, Vec<Network>),
    seed: u64,
    now: f64,
    _settings_and_budget: (f32, Coverage, [u64; 2], Stats),
    agents: Table<Agent>,
    reports: BTreeMap<AgentId, Report>,
    _searches: Vec<(AgentId, Vec<Cell>)>,
    players: Table<Player>,
    tracked: BTreeMap<PlayerId, (Estimator, Option<Observation>, f64)>,
    threats: Table<Tracker>,
    _hazards_and_claims: (Vec<(ThreatId, Hazard, f64)>, Vec<Claim>),
    events: Vec<(AgentId, EventKind)>,
    shouts: Vec<schema::Shout>,
    _stimuli: Vec<Stimulus>,
    behaviors: Vec<(String, Vec<u8>)>,
}

#[derive(Deserialize)]
struct Agent {
    profile: ProfileId,
    team: u32,
    position: Vec3,
    velocity: Vec3,
    heading: f32,
    _advice_and_wake: (bool, Option<Advice>, [f64; 2], [f32; 10]),
    seed: u64,
    aware_since: Option<f64>,
    speed_limit: Option<f32>,
    busy_until: f64,
    switched_off: Vec<Behavior>,
    facts: Vec<(String, f32)>,
    action_id: u32,
    knowledge: Vec<schema::Knowledge>,
    _in_view: (Vec<(ThreatId, [f32; 4])>, [f64; 2]),
    _considered: Vec<(Behavior, f32, Standing)>,
    cooldowns: Vec<(Behavior, f64)>,
    order: schema::Order,
    task: Option<(Behavior, f32, f64, [f32; 4])>,
    base_path: Path,
    _path_status: (Option<u32>, [bool; 2]),
    chase: schema::Chase,
    _prospect: (Option<f64>, Option<Vec3>, f64),
    /// The behavior, the present threat and the first.
    evasion: Option<(Behavior, ThreatId, ThreatId, Evading)>,
    escape: Path,
    moves_ready_at: Vec<f64>,
    _planning: (Option<Request>, Option<SlicedSearch>),
    observed_at: Option<f64>,
    _rotation: Option<Quat>,
}

#[derive(Deserialize)]
struct Path {
    route: Route,
    next: usize,
    crossing: Option<f32>,
    start: f64,
}

#[derive(Deserialize)]
struct Player {
    position: Vec3,
    velocity: Vec3,
    _draws: [u64; 2],
    goals: Vec<Vec3>,
    _hunters: (Guesses, Vec<SquadMember>),
}

#[derive(Deserialize)]
struct Tracker {
    removed_at: Option<f64>,
    active_at: f64,
    model: Model,
    pending: Option<Observation>,
    team: Option<u32>,
    tags: Option<Vec<String>>,
    _position: Option<Vec3>,
    born_at: Option<f64>,
    defined_at: Option<f64>,
    _stamp: (Option<f64>, f32, bool),
    _wait: (Option<([f64; 2], u64)>, u32),
}

#[derive(Deserialize)]
#[expect(clippy::type_complexity, reason = "the parts that are skipped need no names")]
enum Model {
    Projectile {
        projectile: Projectile,
        _forecast: Flight,
        since: Option<f64>,
        /// An observation that waits for a forecast: when, the motion and the fuse.
        next: Option<(f64, [Vec3; 3], Option<f32>)>,
        _rest: Box<(Estimator, Vec3, Option<([f32; 5], f64)>)>,
    },
    Vehicle {
        vehicle: Vehicle,
        _forecast: Sweep,
        since: Option<f64>,
        known_at: Option<f64>,
        _rest: Box<(bool, Estimator, Option<(f32, f64)>)>,
    },
    Fixed(Hazard),
    Gone,
}

/// This and the types below it are written out again as RON, so their names matter.
#[derive(Serialize)]
enum Definition {
    Projectile(Projectile),
    Vehicle(Vehicle),
    Fixed(Hazard),
}

#[derive(Serialize, Deserialize)]
struct Vehicle {
    position: Vec3,
    rotation: Quat,
    forward: Vec3,
    velocity: Vec3,
    turn_rate: f32,
    acceleration: f32,
    jitter: f32,
    damage: f32,
    tags: Vec<String>,
    boxes: Vec<crate::predict::VehicleBox>,
    handling: Handling,
    path: Vec<crate::predict::PathPoint>,
}

#[derive(Serialize, Deserialize)]
struct Handling {
    turn_fade: Option<f32>,
    acceleration_fade: Option<f32>,
    slide_fade: Option<f32>,
    swerve: f32,
    surge: f32,
    blur: f32,
    stops_at_walls: bool,
}

/// `None` if the body is damaged.
pub(super) fn migrate(body: &[u8]) -> Option<schema::Durable> {
    let state: State = postcard::from_bytes(body).ok()?;
    let reports: BTreeMap<_, _> = state.reports.iter().map(|(id, it)| (id.index(), *it)).collect();
    let tracked: BTreeMap<_, _> =
        state.tracked.iter().map(|(id, it)| (id.index(), (it.1, it.2))).collect();
    Some(schema::Durable {
        seed: state.seed,
        now: state.now,
        level: None,
        edits: state.edits,
        profiles: Vec::new(),
        behaviors: state.behaviors,
        agents: convert(state.agents, |index, it| agent(it, reports.get(&index))),
        players: convert(state.players, |index, Player { position, velocity, goals, .. }| {
            let (pending, observed_at) = tracked.get(&index).copied().unzip();
            let body = schema::Body { position, velocity, observed_at, pending: pending.flatten() };
            schema::Player { body, goals }
        }),
        threats: convert(state.threats, |_, it| threat(it)),
        events: state.events,
        shouts: state.shouts,
    })
}

fn convert<T, U>((slots, free): Table<T>, each: impl Fn(usize, T) -> U) -> Table<U> {
    let slot =
        |(index, (generation, it)): (_, (_, Option<T>))| (generation, it.map(|it| each(index, it)));
    (slots.into_iter().enumerate().map(slot).collect(), free)
}

fn agent(old: Agent, report: Option<&Report>) -> schema::Agent {
    let Agent { position, velocity, observed_at, .. } = old;
    let pending = report.map(|&(position, velocity, rotation)| Observation {
        position,
        velocity,
        rotation,
        spin: None,
        fuse: None,
    });
    schema::Agent {
        profile: old.profile.index(),
        team: old.team,
        seed: old.seed,
        body: schema::Body { position, velocity, observed_at, pending },
        heading: old.heading,
        order: old.order,
        speed_limit: old.speed_limit,
        busy_until: old.busy_until,
        switched_off: old.switched_off,
        facts: old.facts,
        aware_since: old.aware_since,
        knowledge: old.knowledge,
        chase: old.chase,
        cooldowns: old.cooldowns,
        moves_ready_at: old.moves_ready_at,
        action_id: old.action_id,
        task: old.task.map(|it| it.0),
        evasion: old.evasion.map(|it| (it.0, it.2)),
        crossing: crossing(if old.evasion.is_some() { &old.escape } else { &old.base_path }),
    }
}

fn crossing(path: &Path) -> Option<schema::Crossing> {
    let began_at = path.start + f64::from(path.crossing?);
    let &[from, to] = path.route.get(path.next.checked_sub(1)?..)?.first_chunk()?;
    let Via::Link { link, duration } = from.2 else { return None };
    Some(schema::Crossing { link, ends: [from.0, to.0], began_at, duration })
}

fn threat(old: Tracker) -> schema::Threat {
    let mut pending = old.pending;
    let (definition, defined_at) = match old.model {
        Model::Projectile { projectile, since, next, .. } => {
            pending = pending.or(next.filter(|_| since.is_some()).map(
                |(_, [position, velocity, spin], fuse)| Observation {
                    position,
                    velocity: Some(velocity),
                    rotation: None,
                    spin: Some(spin),
                    fuse,
                },
            ));
            (Some(Definition::Projectile(projectile)), since.or(old.defined_at))
        }
        Model::Vehicle { mut vehicle, since, known_at, .. } => {
            // Its path counted from its last forecast.
            let age = known_at.zip(since).map_or(0.0, |(new, old)| (new - old) as f32);
            vehicle.path.iter_mut().for_each(|point| point.time -= age);
            vehicle.path.retain(|point| point.time > 0.0);
            (Some(Definition::Vehicle(vehicle)), known_at)
        }
        Model::Fixed(hazard) => (Some(Definition::Fixed(hazard)), old.defined_at),
        Model::Gone => (None, None),
    };
    schema::Threat {
        definition: definition.map(|it| ron::to_string(&it).unwrap_or_default()),
        defined_at,
        team: old.team,
        tags: old.tags.unwrap_or_default(),
        born_at: old.born_at,
        active_at: old.removed_at.unwrap_or(old.active_at),
        pending,
    }
}
