//! Records a simulated scene, tick by tick.

use std::sync::Arc;

use sidestep::debug::{Meaning, Shape};
use sidestep::glam::{Vec3, Vec3Swizzles};

use super::geometry::centimeters;
use super::plan::Plan;
use super::recording::{Event, EventKind, Recording};
use super::sampling::{Due, Sampling};
use super::track::{Kind, Track, push_change};
use crate::scenes::physics::{BODY_HEIGHT, LiveGun, Solids, Stance, tick_at};
use crate::scenes::policy::Policy;
use crate::scenes::scenario::{Order, Scene, Thing};
use crate::scenes::sim::{Outcome, Sim};
use crate::scenes::state::State;

/// An agent's reasons are kept for this many of the threats nearest to it.
const MAX_REASONS: usize = 3;
/// An agent slower than this keeps facing as it did, in m/s.
const TURNING_SPEED: f32 = 0.2;
/// A run that is being played remembers so many ticks of each track, and of its notes.
const TRAIL: usize = 60;
const NOTES: u32 = 300;

impl Recording {
    /// Starts an empty recording of a scene.
    pub fn new(title: &str, policy: &str, scene: &Scene) -> Self {
        Self::on(Plan::new(scene.stage()).into(), title, policy, scene)
    }

    /// The same, with the plan of the scene's level already drawn.
    pub(crate) fn on(plan: Arc<Plan>, title: &str, policy: &str, scene: &Scene) -> Self {
        let last_tick = tick_at(scene.script().seconds);
        let mut blank = Self {
            last_tick,
            sampling: Sampling::new(last_tick),
            ..Self::empty(title, policy, plan)
        };
        blank.add_tracks(scene);
        blank
    }

    /// Begins a track for each thing that has none.
    pub(crate) fn add_tracks(&mut self, scene: &Scene) {
        for thing in scene.script().things() {
            self.indices.entry(thing).or_insert_with(|| {
                self.things.push(track(scene, thing));
                self.things.len() - 1
            });
        }
    }

    /// Records one tick.
    pub fn add(&mut self, scene: &Scene, state: &State, policy: &dyn Policy) {
        if self.add_all_but_shapes(scene, state, policy) != Due::Nothing {
            self.sample_shapes(scene, state, policy);
        }
    }

    /// Records all of one tick but the policy's shapes, which take longer than the run itself.
    pub(crate) fn sketch(&mut self, scene: &Scene, state: &State, policy: &dyn Policy) {
        self.add_all_but_shapes(scene, state, policy);
    }

    /// For a run that is being played: forgets all but the last moments, and samples this one.
    pub(crate) fn show_present(&mut self, sim: &Sim, policy: &dyn Policy) {
        let (scene, state) = (sim.scene(), sim.state());
        for (&thing, &index) in &self.indices {
            let it = &mut self.things[index];
            let old = it.poses.len().saturating_sub(TRAIL);
            it.poses.drain(..old);
            let (first, poses) = (it.first + old as u32, std::mem::take(&mut it.poses));
            let crouches = it.crouches.pop().into_iter().collect();
            *it = Track { first, poses, crouches, ..track(scene, thing) };
        }
        self.last_tick = state.tick;
        (self.marks, self.texts, self.text_indices) = Default::default();
        self.events.retain(|it| it.kind == EventKind::Note && it.tick + NOTES > state.tick);
        self.sample_doing(state, policy);
        self.sample_reasons(state, policy);
        self.sample_shapes(scene, state, policy);
        self.finish(scene, sim.outcome());
    }

    fn add_all_but_shapes(&mut self, scene: &Scene, state: &State, policy: &dyn Policy) -> Due {
        let has_notes = self.add_poses_and_notes(scene, state, policy);
        let due = self.sampling.next(state, has_notes);
        if due != Due::Nothing {
            self.sample_doing(state, policy);
        }
        if due == Due::ShapesAndReasons {
            self.sample_reasons(state, policy);
        }
        due
    }

    fn sample_shapes(&mut self, scene: &Scene, state: &State, policy: &dyn Policy) {
        let (tick, next) = (state.tick, state.tick + self.sampling.sparsest);
        self.marks.open(tick);
        let mut add = |owner, shape: Shape| self.marks.add(self.indices[&owner], shape, tick, next);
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

    /// Returns whether there were notes.
    pub(crate) fn add_poses_and_notes(
        &mut self,
        scene: &Scene,
        state: &State,
        policy: &dyn Policy,
    ) -> bool {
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
        for (agent, track) in self.things[..state.agents.len()].iter_mut().enumerate() {
            push_change(&mut track.crouches, tick, policy.stance(agent) == Stance::Crouched);
        }
        let before = self.events.len();
        for note in policy.notes() {
            let text = self.about(note.text, note.about);
            self.event(tick, EventKind::Note, Thing::Agent(note.agent), text, 0.0);
        }
        self.events.len() > before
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

fn track(scene: &Scene, thing: Thing) -> Track {
    let script = scene.script();
    let round = |radius, height| Vec3::new(2.0 * radius, height, 2.0 * radius);
    let (kind, size, start) = match thing {
        Thing::Agent(n) => {
            let build = scene.agents()[n].body.build;
            (Kind::Agent, round(build.radius, build.height), 0.0)
        }
        Thing::Player(_) => (Kind::Player, round(0.3, BODY_HEIGHT), 0.0),
        Thing::Vehicle(n) => (Kind::Vehicle, script.vehicles[n].size, script.vehicles[n].start),
        Thing::Grenade(n) => {
            (Kind::Grenade, round(script.grenades[n].blast_radius, 0.0), script.grenades[n].start)
        }
        Thing::Shot(n) => (Kind::Shot, round(script.shots[n].radius, 0.0), script.shots[n].start),
        Thing::Gun(n) => (Kind::Gun, round(0.3, 0.0), script.guns[n].start),
    };
    let first = tick_at(start).min(tick_at(script.seconds) + 1);
    Track {
        height: size.y,
        ..Track::new(script.name(thing).to_owned(), kind, size.xz() / 2.0, first)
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
