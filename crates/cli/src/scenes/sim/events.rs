//! Carries out a script's timed events, and what lasts from them.

use std::collections::VecDeque;

use sidestep::glam::Vec3;

use super::driver::Driver;
use super::evader::Evader;
use super::pilot::Pilot;
use super::reflexes::Reflexes;
use crate::scenes::physics::{Ball, Body, DT, Stance, tick_at};
use crate::scenes::scenario::{Action, Scene, ScheduledEvent, TakeCover};
use crate::scenes::state::State;

/// What an agent wanted on recent ticks and has yet to act on.
#[derive(Clone, Default)]
struct LagBuffer {
    ticks: usize,
    wanted: VecDeque<Vec3>,
    /// What it acted on last.
    last: Vec3,
}

pub(super) struct Events {
    /// How many of the scene's events have happened.
    past: usize,
    drivers: Vec<Driver>,
    evaders: Vec<Option<Evader>>,
    pilots: Vec<Option<Pilot>>,
    reflexes: Vec<Reflexes>,
    lag_buffers: Vec<LagBuffer>,
    /// The tick on which each agent can move again.
    stunned_until: Vec<u32>,
}

impl Events {
    pub fn new(scene: &Scene) -> Self {
        let script = scene.script();
        Self {
            past: 0,
            drivers: Vec::new(),
            pilots: vec![None; script.players.len()],
            evaders: script.players.iter().map(|_| None).collect(),
            reflexes: script.players.iter().map(|_| Reflexes::default()).collect(),
            lag_buffers: vec![LagBuffer::default(); script.agents.len()],
            stunned_until: vec![0; script.agents.len()],
        }
    }

    /// Changes this tick's state before any policy sees it.
    pub fn happen(&mut self, scene: &Scene, state: &mut State, balls: &mut [Option<Ball>]) {
        self.drivers.resize(state.vehicles.len(), Driver::default());
        for index in 0..state.players.len() {
            let pilot = self.pilots[index].as_mut();
            if let Some(runner) =
                pilot.and_then(|it| it.step(&scene.stage().solids, &state.vehicles))
            {
                state.players[index] = runner;
                continue;
            }
            let (stage, eyes) = (scene.stage(), scene.script().players[index].eyes);
            let runner = self.evaders[index].as_ref().map_or(state.players[index], Evader::runner);
            let refuge = self.reflexes[index].refuge(stage, state, (runner, eyes));
            let evader = if refuge.is_some() {
                self.leave_path(scene, index, state)
            } else {
                self.evaders[index].as_mut()
            };
            if let Some(evader) = evader {
                evader.step(stage, &state.agents, refuge);
                state.players[index] = evader.runner();
            }
        }
        while let Some(scheduled) =
            scene.schedule().get(self.past).filter(|it| it.tick == state.tick)
        {
            self.past += 1;
            self.begin(scene, scheduled, state, balls);
        }
        for (driver, car) in self.drivers.iter_mut().zip(&mut state.vehicles) {
            if let Some(car) = car {
                driver.drive(car, &state.agents);
            }
        }
        for (left, until) in state.stunned.iter_mut().zip(&self.stunned_until) {
            *left = until.saturating_sub(state.tick) as f32 * DT;
        }
    }

    fn begin(
        &mut self,
        scene: &Scene,
        scheduled: &ScheduledEvent,
        state: &mut State,
        balls: &mut [Option<Ball>],
    ) {
        let index = scheduled.index;
        match scheduled.action {
            Action::Kick { velocity } => {
                if let Some(ball) = &mut balls[index] {
                    ball.kick(velocity);
                }
            }
            Action::Swerve { turn_deg_per_s } => {
                self.drivers[index].target = None;
                self.drivers[index].wheel = None;
                if let Some(car) = state.vehicles[index].as_mut().filter(|car| car.is_moving()) {
                    car.turn_rate = turn_deg_per_s.to_radians();
                }
            }
            Action::ChangeSpeed { to, acceleration } => {
                self.drivers[index].throttle = Some((to, acceleration));
            }
            Action::SteerAt { turn_deg_per_s, .. } => {
                self.drivers[index].target =
                    scheduled.target.map(|it| (it, turn_deg_per_s.to_radians()));
            }
            Action::Drive { speed, turn_deg_per_m } => {
                let driver = &mut self.drivers[index];
                driver.throttle = Some((speed, Driver::ACCELERATION));
                driver.wheel = Some(turn_deg_per_m.to_radians());
                driver.target = None;
            }
            Action::Run { velocity } => {
                let (from, speed) = (state.players[index], scene.script().players[index].speed);
                let pilot = &mut self.pilots[index];
                if let Some(Pilot::Running(_, wanted)) = pilot {
                    *wanted = velocity;
                } else if let Some(new) =
                    Pilot::take_over(&scene.stage().solids, from, speed, velocity)
                {
                    *pilot = Some(new);
                }
            }
            Action::Ride { .. } => self.pilots[index] = scheduled.target.map(Pilot::Riding),
            Action::Stun { seconds } => self.stunned_until[index] = state.tick + tick_at(seconds),
            Action::Slow { speed } => {
                state.agents[index].build.speed = speed.min(scene.agents()[index].body.build.speed);
            }
            Action::Lag { seconds } => self.lag_buffers[index].ticks = tick_at(seconds) as usize,
            Action::Evade { distance } => {
                self.leave_path(scene, index, state)
                    .into_iter()
                    .for_each(|it| it.distance = distance);
            }
            Action::Dodge => self.reflexes[index].dodges = true,
            Action::Flee { seconds } => self.reflexes[index].flees = Some(seconds),
            Action::Hide { within } => {
                let eyes: Vec<Vec3> =
                    state.agents.iter().map(|it| it.head(Stance::Upright)).collect();
                let body = Body::of_player(state.players[index].position);
                let place = TakeCover::new(&eyes, &[], within).nearest(scene.stage(), &body);
                if let Some((place, evader)) =
                    place.and_then(|it| Some((it, self.leave_path(scene, index, state)?)))
                {
                    evader.goal = place;
                }
            }
        }
    }

    /// Has a player make for the end of their path by themselves, unless they are inside a wall.
    fn leave_path(&mut self, scene: &Scene, index: usize, state: &State) -> Option<&mut Evader> {
        let (player, from) = (&scene.script().players[index], state.players[index]);
        let goal = player.path.last().copied().unwrap_or(from.position);
        let evader = &mut self.evaders[index];
        if self.pilots[index].take().is_some() || evader.is_none() {
            *evader = Evader::new(scene.stage(), from, player.speed, goal);
        }
        evader.as_mut()
    }

    /// Turns what the policy wants into what lagging and stunned agents do.
    pub fn apply_lag_and_stun(&mut self, state: &State, wanted: &mut [Vec3]) {
        for ((wanted, buffer), &stunned) in
            wanted.iter_mut().zip(&mut self.lag_buffers).zip(&state.stunned)
        {
            buffer.wanted.push_back(*wanted);
            let due = buffer.wanted.len().saturating_sub(buffer.ticks);
            buffer.last = buffer.wanted.drain(..due).next_back().unwrap_or(buffer.last);
            *wanted = if stunned > 0.0 { Vec3::ZERO } else { buffer.last };
        }
    }
}
