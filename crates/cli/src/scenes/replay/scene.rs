//! Records a simulated scene, tick by tick.

use sidestep::debug::{Meaning, Shape};
use sidestep::glam::{Vec2, Vec3};

use super::geometry::centimeters;
use super::plan::Plan;
use super::recording::{Event, EventKind, Recording};
use super::track::{Kind, Track, push_change};
use crate::scenes::physics::{LiveGun, Solids, tick_at};
use crate::scenes::policy::Policy;
use crate::scenes::scenario::{Order, Scene, Thing};
use crate::scenes::sim::Outcome;
use crate::scenes::state::State;

/// Ticks between two samples of the policy's shapes and states.
const SAMPLE_TICKS: u32 = 4;
/// Longer runs are sampled more sparsely, to keep to this many samples.
const MAX_SAMPLES: u32 = 600;
/// Reasons are long and change slowly, so only every so many samples has them.
const SAMPLES_PER_REASON: u32 = 4;
/// An agent's reasons are kept for this many of the threats nearest to it.
const MAX_REASONS: usize = 3;
/// An agent slower than this keeps facing as it did, in m/s.
const TURNING_SPEED: f32 = 0.2;

impl Recording {
    /// Starts an empty recording of a scene.
    pub fn new(title: &str, policy: &str, scene: &Scene) -> Self {
        Self::on(Plan::new(scene.stage()), title, policy, scene)
    }

    /// The same, with the plan of the scene's level already drawn.
    pub(crate) fn on(plan: Plan, title: &str, policy: &str, scene: &Scene) -> Self {
        let script = scene.script();
        let track = |thing| {
            let (kind, half_size, start) = match thing {
                Thing::Agent(n) => {
                    (Kind::Agent, Vec2::splat(scene.agents()[n].body.build.radius), 0.0)
                }
                Thing::Player(_) => (Kind::Player, Vec2::splat(0.3), 0.0),
                Thing::Vehicle(n) => {
                    let it = &script.vehicles[n];
                    (Kind::Vehicle, Vec2::new(it.size.x, it.size.z) / 2.0, it.start)
                }
                Thing::Grenade(n) => (
                    Kind::Grenade,
                    Vec2::splat(script.grenades[n].blast_radius),
                    script.grenades[n].start,
                ),
                Thing::Shot(n) => {
                    (Kind::Shot, Vec2::splat(script.shots[n].radius), script.shots[n].start)
                }
                Thing::Gun(n) => (Kind::Gun, Vec2::splat(0.3), script.guns[n].start),
            };
            Track::new(
                script.name(thing).to_owned(),
                kind,
                half_size,
                tick_at(start).min(tick_at(script.seconds) + 1),
            )
        };
        Self {
            last_tick: tick_at(script.seconds),
            things: script.things().map(track).collect(),
            indices: script.things().zip(0..).collect(),
            ..Self::empty(title, policy, plan)
        }
    }

    /// Records one tick.
    pub fn add(&mut self, scene: &Scene, state: &State, policy: &dyn Policy) {
        self.sketch(scene, state, policy);
        let tick = state.tick;
        let every = self.sample_ticks();
        if tick.is_multiple_of(every) {
            let mut add = |owner, shape: Shape| {
                self.marks.add(self.indices[&owner], shape, tick, tick + every)
            };
            // A gun's true cone is drawn, whatever the policy.
            policy.shapes(&mut |owner, shape| {
                if !matches!((owner, shape), (Thing::Gun(_), Shape::Line { .. })) {
                    add(owner, shape);
                }
            });
            for (index, gun) in state.guns.iter().enumerate() {
                let Some(gun) = gun else { continue };
                let meaning = if gun.fires() { Meaning::Fire } else { Meaning::Aim };
                add(
                    Thing::Gun(index),
                    Shape::Line { meaning, points: &cone(gun, &scene.stage().solids) },
                );
            }
            self.marks.close(tick);
        }
    }

    /// Records all of one tick but the policy's shapes, which take longer than the run itself.
    pub(crate) fn sketch(&mut self, scene: &Scene, state: &State, policy: &dyn Policy) {
        let tick = state.tick;
        for (thing, position) in state.positions() {
            let Track { first, poses, .. } = &mut self.things[self.indices[&thing]];
            // Until an agent throws its grenade, nobody knows when that begins.
            *first = tick.min(*first);
            let facing = |velocity: Vec3, at_first: f32| match poses.last() {
                _ if velocity.with_y(0.0).length() > TURNING_SPEED => velocity.x.atan2(velocity.z),
                Some(last) => (last.w as f32).to_radians(),
                None => at_first,
            };
            let heading = match thing {
                Thing::Agent(n) => policy
                    .heading(n)
                    .unwrap_or_else(|| facing(state.agents[n].velocity, scene.agents()[n].heading)),
                Thing::Player(n) => facing(state.players[n].velocity, 0.0),
                Thing::Vehicle(n) => state.vehicles[n].map_or(0.0, |car| car.heading),
                Thing::Gun(n) => state.guns[n].map_or(0.0, |gun| gun.heading()),
                Thing::Grenade(_) | Thing::Shot(_) => 0.0,
            };
            poses.push(centimeters(position).extend(heading.to_degrees().round() as i32));
        }
        for note in policy.notes() {
            let text = self.about(note.text, note.about);
            self.event(tick, EventKind::Note, Thing::Agent(note.agent), text, 0.0);
        }
        let every = self.sample_ticks();
        if tick.is_multiple_of(every) {
            self.sample_doing(state, policy);
        }
        if tick.is_multiple_of(every * SAMPLES_PER_REASON) {
            self.sample_reasons(state, policy);
        }
    }

    /// Adds how the run ended.
    pub fn finish(&mut self, scene: &Scene, outcome: &Outcome) {
        for (n, _) in outcome.explosions.iter().enumerate().filter(|(_, place)| place.is_some()) {
            let track = &self.things[self.indices[&Thing::Grenade(n)]];
            let tick = track.first + track.poses.len() as u32 - 1;
            self.event(tick, EventKind::Blast, Thing::Grenade(n), "exploded".to_owned(), 0.0);
        }
        let of_agents = outcome.agents.iter().zip(0..).map(|(it, n)| (Thing::Agent(n), &it.hurts));
        for (victim, hurts) in of_agents.chain((0..).map(Thing::Player).zip(&outcome.players)) {
            for hurt in hurts {
                let cause = hurt.by.map_or("a fall", |threat| scene.script().name(threat));
                let why = hurt.why.as_ref().map_or_else(String::new, |why| format!(": {why}"));
                let text = format!("took {:.1} from {cause}{why}", hurt.damage);
                self.event(tick_at(hurt.time), EventKind::Hurt, victim, text, hurt.damage);
            }
        }
        for (n, agent) in outcome.agents.iter().enumerate() {
            if let Some(time) = agent.done_at {
                let text = match scene.agents()[n].order {
                    Order::Chase(player) => {
                        self.about("caught".to_owned(), Some(Thing::Player(player)))
                    }
                    Order::Stand | Order::GoTo(_) | Order::Throw(_) => "arrived".to_owned(),
                    Order::TakeCover => "took cover".to_owned(),
                };
                self.event(tick_at(time), EventKind::Done, Thing::Agent(n), text, 0.0);
            }
        }
        self.events.sort_by_key(|event| event.tick);
        self.failed.clone_from(&outcome.failed);
    }

    fn sample_ticks(&self) -> u32 {
        SAMPLE_TICKS.max(self.last_tick / MAX_SAMPLES)
    }

    fn sample_doing(&mut self, state: &State, policy: &dyn Policy) {
        for agent in 0..state.agents.len() {
            let doing = policy.doing(agent);
            let text = format!("{}\n{}", self.about(doing.action, doing.about), doing.detail);
            let text = self.intern(text);
            push_change(&mut self.things[agent].doing, state.tick, text);
        }
    }

    fn sample_reasons(&mut self, state: &State, policy: &dyn Policy) {
        let is_threat =
            |(thing, _): &(Thing, Vec3)| !matches!(thing, Thing::Agent(_) | Thing::Player(_));
        let mut threats: Vec<_> = state.positions().filter(is_threat).collect();
        for (agent, body) in state.agents.iter().enumerate() {
            threats.sort_by(|a, b| {
                a.1.distance(body.position).total_cmp(&b.1.distance(body.position))
            });
            let mut reasons = Vec::new();
            for &(threat, _) in threats.iter().take(MAX_REASONS) {
                if let Some(text) = policy.explain(agent, threat) {
                    reasons.push((self.indices[&threat], self.intern(text)));
                }
            }
            reasons.sort_unstable();
            push_change(&mut self.things[agent].reasons, state.tick, reasons);
        }
    }

    fn about(&self, text: String, thing: Option<Thing>) -> String {
        match thing {
            Some(thing) => format!("{text} {}", self.things[self.indices[&thing]].name),
            None => text,
        }
    }

    fn event(&mut self, tick: u32, kind: EventKind, thing: Thing, text: String, damage: f32) {
        self.events.push(Event { tick, kind, thing: Some(self.indices[&thing]), text, damage });
    }
}

/// The outline of a gun's cone, level with its muzzle and cut short by walls.
fn cone(gun: &LiveGun, solids: &Solids) -> Vec<Vec3> {
    let rays = (gun.cone.to_degrees() / 1.5).ceil().max(1.0);
    let rim = (0..=rays as u32).map(|ray| {
        let (sin, cos) = (gun.heading() + gun.cone * (ray as f32 / rays - 0.5)).sin_cos();
        let way = Vec3::new(sin, 0.0, cos) * gun.range;
        gun.muzzle + way * solids.sweep(gun.muzzle, way, 0.0).unwrap_or(1.0)
    });
    [gun.muzzle].into_iter().chain(rim).chain([gun.muzzle]).collect()
}
