//! Carries out a script's timed events, and what lasts from them.

use std::collections::VecDeque;

use sidestep::glam::Vec3;

use super::driver::Driver;
use super::evader::Evader;
use crate::scenes::physics::{Ball, DT, tick_at};
use crate::scenes::scenario::{Action, Scene, ScheduledEvent};
use crate::scenes::state::State;

/// What an agent wanted on recent ticks and has yet to act on.
#[derive(Clone, Default)]
struct LagBuffer {
    ticks: usize,
    wanted: VecDeque<Vec3>,
    /// What it acted on last.
    last: Vec3,
}

pub(super) struct Events<'a> {
    scene: &'a Scene,
    /// Those still to come, in order.
    schedule: &'a [ScheduledEvent],
    drivers: Vec<Driver>,
    evaders: Vec<Option<Evader>>,
    lag_buffers: Vec<LagBuffer>,
    /// The tick on which each agent can move again.
    stunned_until: Vec<u32>,
}

impl<'a> Events<'a> {
    pub fn new(scene: &'a Scene) -> Self {
        let script = scene.script();
        Self {
            scene,
            schedule: scene.schedule(),
            drivers: vec![Driver::default(); script.vehicles.len()],
            evaders: script.players.iter().map(|_| None).collect(),
            lag_buffers: vec![LagBuffer::default(); script.agents.len()],
            stunned_until: vec![0; script.agents.len()],
        }
    }

    /// Changes this tick's state before any policy sees it.
    pub fn happen(&mut self, state: &mut State, balls: &mut [Option<Ball>]) {
        for (evader, runner) in self.evaders.iter_mut().zip(&mut state.players) {
            if let Some(evader) = evader {
                evader.step(self.scene.stage(), &state.agents);
                *runner = evader.runner();
            }
        }
        while let [scheduled, later @ ..] = self.schedule
            && scheduled.tick == state.tick
        {
            self.schedule = later;
            self.begin(scheduled, state, balls);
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

    fn begin(&mut self, scheduled: &ScheduledEvent, state: &mut State, balls: &mut [Option<Ball>]) {
        let index = scheduled.index;
        match scheduled.action {
            Action::Kick { velocity } => {
                if let Some(ball) = &mut balls[index] {
                    ball.kick(velocity);
                }
            }
            Action::Swerve { turn_deg_per_s } => {
                self.drivers[index].target = None;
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
            Action::Stun { seconds } => self.stunned_until[index] = state.tick + tick_at(seconds),
            Action::Slow { speed } => {
                state.agents[index].build.speed =
                    speed.min(self.scene.agents()[index].body.build.speed);
            }
            Action::Lag { seconds } => self.lag_buffers[index].ticks = tick_at(seconds) as usize,
            Action::Evade { distance } => {
                let player = &self.scene.script().players[index];
                let from = state.players[index];
                let goal = player.path.last().copied().unwrap_or(from.position);
                self.evaders[index] =
                    Evader::new(self.scene.stage(), from, player.speed, goal, distance);
            }
        }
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
