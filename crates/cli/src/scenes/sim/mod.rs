//! The simulator, which stands in for a game.
//!
//! It moves grenades with rapier and decides damage from exact geometry. It asks a
//! [`Policy`] how agents want to move, and shows it only the present.

mod driver;
mod evader;
mod events;
mod outcome;
mod pilot;
mod reflexes;
mod strikes;

use std::borrow::Cow;
use std::sync::Arc;

use anyhow::{Context, Result};
use sidestep::glam::{Vec3, Vec3Swizzles};

pub use outcome::{AgentOutcome, Hurt, Outcome};

use super::physics::{Ball, Body, Contacts, DT, FULL_DAMAGE, Solids, Stance, tick_at};
use super::policy::Policy;
use super::scenario::{Actor, Event, Grenade, Scene, Thing, Vehicle};
use super::state::{LiveGrenade, Runner, State};
use events::Events;
use strikes::Strikes;

/// Runs a scene to its end.
pub fn run(scene: &Scene, policy: &mut dyn Policy) -> Result<Outcome> {
    run_watched(scene, policy, |_, _| Ok(()))
}

/// Runs a scene, and calls `watch` on each tick once the policy has decided.
pub fn run_watched(
    scene: &Scene,
    policy: &mut dyn Policy,
    mut watch: impl FnMut(&State, &dyn Policy) -> Result<()>,
) -> Result<Outcome> {
    run_until(scene, policy, |state, policy, _| watch(state, policy).map(|()| false))
}

/// Like [`run_watched`], but ends early once `enough` says so of the outcome so far.
pub fn run_until(
    scene: &Scene,
    policy: &mut dyn Policy,
    mut enough: impl FnMut(&State, &dyn Policy, &Outcome) -> Result<bool>,
) -> Result<Outcome> {
    let mut sim = Sim::new(Cow::Borrowed(scene));
    let last = tick_at(scene.script().seconds);
    loop {
        sim.decide(policy)?;
        if enough(&sim.state, policy, &sim.outcome)? || sim.state.tick == last {
            sim.outcome.check_expectations(scene);
            return Ok(sim.outcome);
        }
        sim.act(policy);
    }
}

/// A run in progress. Each tick is a `decide` and then an `act`.
pub(crate) struct Sim<'a> {
    scene: Cow<'a, Scene>,
    solids: Arc<Solids>,
    state: State,
    /// The velocity that the policy wants for each agent.
    wanted: Vec<Vec3>,
    /// One for each live grenade.
    balls: Vec<Option<Ball>>,
    /// Where a body has set each off, if one has.
    set_off: Vec<Option<Vec3>>,
    /// Where each agent was a tick ago.
    before: Vec<Vec3>,
    contacts: Contacts,
    events: Events,
    outcome: Outcome,
}

impl<'a> Sim<'a> {
    pub fn new(scene: Cow<'a, Scene>) -> Self {
        let script = scene.script();
        let state = State {
            tick: 0,
            agents: scene.agents().iter().map(|agent| agent.body).collect(),
            stunned: vec![0.0; script.agents.len()],
            players: Vec::new(),
            grenades: vec![None; script.grenades.len()],
            vehicles: vec![None; script.vehicles.len()],
            shots: vec![None; script.shots.len()],
            guns: vec![None; script.guns.len()],
            kinds: script.kinds.clone(),
        };
        let balls = script.grenades.iter().map(|_| None).collect();
        let solids = Arc::clone(&scene.stage().solids);
        Self {
            contacts: Contacts::new(script.bodies, &solids, &state.agents),
            wanted: vec![Vec3::ZERO; script.agents.len()],
            solids,
            state,
            balls,
            set_off: vec![None; script.grenades.len()],
            before: Vec::new(),
            events: Events::new(&scene),
            outcome: Outcome::new(&scene),
            scene,
        }
    }

    pub fn scene(&self) -> &Scene {
        &self.scene
    }

    pub fn state(&self) -> &State {
        &self.state
    }

    pub fn outcome(&self) -> &Outcome {
        &self.outcome
    }

    /// Lets this tick happen, and asks the policy about it.
    pub fn decide(&mut self, policy: &mut dyn Policy) -> Result<()> {
        self.follow_script();
        self.explode(policy);
        self.outcome.measure(&self.scene, &self.state, policy);
        self.wanted.fill(Vec3::ZERO);
        let time = self.state.time();
        policy.decide(&self.state, &mut self.wanted).with_context(|| format!("at {time:.2} s"))
    }

    /// Moves everything on to the next tick.
    pub fn act(&mut self, policy: &dyn Policy) {
        self.events.apply_lag_and_stun(&self.state, &mut self.wanted);
        self.advance(policy);
        self.take_throws(policy);
    }

    /// Adds a throw that starts on a later tick.
    pub fn add_grenade(&mut self, grenade: Grenade) {
        self.outcome.grenades.push(grenade.clone());
        self.outcome.explosions.push(None);
        self.state.grenades.push(None);
        self.balls.push(None);
        self.set_off.push(None);
        self.scene.to_mut().add_grenade(grenade);
    }

    /// The same for a drive.
    pub fn add_vehicle(&mut self, vehicle: Vehicle) {
        self.state.vehicles.push(None);
        self.scene.to_mut().add_vehicle(vehicle);
    }

    /// The same for an event.
    pub fn add_event(&mut self, event: Event) -> Result<()> {
        self.scene.to_mut().add_event(event)
    }

    /// Gives an agent the body and the profile of another. The policy is not told.
    pub fn retune(&mut self, agent: usize, like: &Actor) {
        self.state.agents[agent].build = like.body.build;
        self.scene.to_mut().retune(agent, like);
    }

    /// Does whatever the script has for this tick. This is the only reader of its future.
    fn follow_script(&mut self) {
        let script = self.scene.script();
        let tick = self.state.tick;
        let time = self.state.time();
        self.state.players.clear();
        let runners = script.players.iter().map(|it| Runner::along(&it.path, it.speed, time));
        self.state.players.extend(runners);
        for (it, slot) in script.vehicles.iter().zip(&mut self.state.vehicles) {
            if tick_at(it.start) == tick {
                slot.insert(it.car()).tilt(&self.solids);
            }
        }
        let kind = |index| script.kinds.grenades.get(&index);
        for (index, (it, ball)) in self.outcome.grenades.iter().zip(&mut self.balls).enumerate() {
            if tick_at(it.start) == tick {
                let physics = kind(index).map_or(script.physics.into(), |it| it.physics.clone());
                ball.insert(Ball::throw_with(physics, &self.solids, it.at, it.velocity))
                    .set_spin(it.spin);
            }
        }
        strikes::follow_script(script, &mut self.state);
        self.events.happen(&self.scene, &mut self.state, &mut self.balls);
        let slots = self.balls.iter_mut().zip(&mut self.state.grenades);
        for (index, (it, (ball, seen))) in self.outcome.grenades.iter().zip(slots).enumerate() {
            let mut ticks = it.last_tick().saturating_sub(tick);
            if let Some(fuse) = kind(index).map(|it| it.fuse).filter(|it| it.seconds().is_none()) {
                if ball
                    .as_ref()
                    .is_some_and(|ball| ball.has_tripped(fuse) || self.set_off[index].is_some())
                {
                    ticks = 0;
                } else if ticks == 0 {
                    *ball = None;
                }
            }
            *seen = ball.as_ref().map(|ball| LiveGrenade {
                position: self.set_off[index].unwrap_or(ball.position()),
                velocity: ball.velocity(),
                spin: ball.spin(),
                rotation: ball.rotation(),
                fuse: ticks as f32 * DT,
                ..LiveGrenade::new(it, kind(index), script.physics)
            });
        }
    }

    /// Starts the grenades that agents have just let go of.
    fn take_throws(&mut self, policy: &dyn Policy) {
        for it in self.outcome.grenades.iter_mut().filter(|it| it.start == f32::INFINITY) {
            let Some((agent, throw)) =
                it.thrower.and_then(|agent| Some((agent, policy.throw(agent)?)))
            else {
                continue;
            };
            let hand = self.state.agents[agent].position.with_y(throw.from.y);
            (it.at, it.velocity, it.start) = (hand, throw.velocity, self.state.time());
            it.fuse -= throw.cook;
        }
    }

    fn explode(&mut self, policy: &dyn Policy) {
        for (index, grenade) in self.state.grenades.iter().enumerate() {
            let Some(grenade) = grenade.filter(LiveGrenade::is_exploding) else { continue };
            self.balls[index] = None;
            self.outcome.explosions[index] = Some(grenade.position);
            for (hurts, player) in self.outcome.players.iter_mut().zip(&self.state.players) {
                let body = Body::of_player(player.position);
                let damage =
                    self.state.blast_damage(&grenade, &body, Stance::Upright, &self.solids);
                let (time, by) = (self.state.time(), Some(Thing::Grenade(index)));
                hurts.extend(damage.map(|damage| Hurt {
                    time,
                    by,
                    damage,
                    why: None,
                    unwarned: false,
                }));
            }
            for (agent, body) in self.state.agents.iter().enumerate() {
                let stance = policy.stance(agent);
                if let Some(damage) = self.state.blast_damage(&grenade, body, stance, &self.solids)
                {
                    self.outcome.add(
                        agent,
                        Thing::Grenade(index),
                        damage,
                        self.state.time(),
                        policy,
                    );
                }
            }
        }
    }

    fn advance(&mut self, policy: &dyn Policy) {
        self.state.tick += 1;
        let time = self.state.time();
        self.before.clear();
        let State { agents, vehicles, .. } = &mut self.state;
        self.before.extend(agents.iter().map(|body| body.position));
        let intent = |agent: usize| (self.wanted[agent], policy.stance(agent));
        self.contacts.step(&self.solids, agents, vehicles, intent);
        for (agent, body) in agents.iter().enumerate() {
            self.outcome.agents[agent].contacts = self.contacts.counts[agent];
            if body.has_fallen() {
                self.outcome.hurt(agent, None, FULL_DAMAGE, time, policy);
            }
        }
        let kinds = &self.scene.script().kinds;
        let is_stuck = |index: usize, ball: &Ball| {
            let kind = kinds.grenades.get(&index);
            kind.is_some_and(|it| ball.has_tripped(it.fuse) && it.fuse.seconds().is_some())
        };
        let (solids, before) = (&*self.solids, &self.before[..]);
        let mut strikes = Strikes { solids, before, policy, outcome: &mut self.outcome };
        strikes.move_shots(&mut self.state);
        strikes.fire_guns(&self.state);
        for (index, ball) in self.balls.iter_mut().enumerate() {
            if let Some(ball) = ball.as_mut().filter(|ball| !is_stuck(index, ball)) {
                let from = ball.position();
                ball.heed(&self.state.vehicles);
                ball.step(&self.solids);
                let way = (from, ball.position() - from);
                let kind = kinds.grenades.get(&index);
                self.set_off[index] =
                    kind.and_then(|it| strikes.by_grenade(&self.state, index, it, way));
            }
        }
        for (index, car) in self.state.vehicles.iter_mut().enumerate() {
            let Some(car) = car else { continue };
            let damage = kinds.vehicles.get(&index).map_or(FULL_DAMAGE, |kind| kind.damage);
            car.step(&self.solids, DT, |car, share| {
                let reach = car.reach();
                for (agent, (&body, before)) in
                    self.state.agents.iter().zip(&self.before).enumerate()
                {
                    let mut body = body;
                    body.position = before.lerp(body.position, share);
                    let near = (body.position - car.position).xz().abs().max_element()
                        <= reach + body.build.radius;
                    if near && damage > 0.0 && car.touches(&body) {
                        let by = Some(Thing::Vehicle(index));
                        self.outcome.hurt(agent, by, damage, time, policy);
                    }
                }
            });
        }
        for (index, ball) in self.balls.iter_mut().enumerate() {
            if let Some(ball) = ball.as_mut().filter(|ball| is_stuck(index, ball)) {
                ball.stick(&self.state.vehicles);
            }
        }
    }
}
