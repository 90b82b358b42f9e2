//! Carries out a script's timed events, and what lasts from them.

use std::collections::VecDeque;

use sidestep::glam::Vec3;

use super::driver::Driver;
use super::evader::Evader;
use crate::scenes::physics::{Ball, DT, tick_at};
use crate::scenes::scenario::{Action, Cue, Scene};
use crate::scenes::state::State;

/// What an agent wanted on recent ticks and has yet to act on.
#[derive(Clone, Default)]
struct Backlog {
    ticks: usize,
    wanted: VecDeque<Vec3>,
    /// What it acted on last.
    last: Vec3,
}

pub(super) struct Events<'a> {
    scene: &'a Scene,
    /// Those still to come, in order.
    cues: &'a [Cue],
    drivers: Vec<Driver>,
    evaders: Vec<Option<Evader>>,
    backlogs: Vec<Backlog>,
    /// The tick on which each agent can move again.
    stunned_until: Vec<u32>,
}

impl<'a> Events<'a> {
    pub fn new(scene: &'a Scene) -> Self {
        let script = scene.script();
        Self {
            scene,
            cues: scene.cues(),
            drivers: vec![Driver::default(); script.vehicles.len()],
            evaders: script.players.iter().map(|_| None).collect(),
            backlogs: vec![Backlog::default(); script.agents.len()],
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
        while let [cue, later @ ..] = self.cues
            && cue.tick == state.tick
        {
            self.cues = later;
            self.begin(cue, state, balls);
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

    fn begin(&mut self, cue: &Cue, state: &mut State, balls: &mut [Option<Ball>]) {
        let index = cue.index;
        match cue.action {
            Action::Kick { velocity } => {
                if let Some(ball) = &mut balls[index] {
                    ball.kick(velocity);
                }
            }
            Action::Swerve { turn_deg_per_s } => {
                self.drivers[index].prey = None;
                if let Some(car) = state.vehicles[index].as_mut().filter(|car| car.is_moving()) {
                    car.turn_rate = turn_deg_per_s.to_radians();
                }
            }
            Action::ChangeSpeed { to, acceleration } => {
                self.drivers[index].throttle = Some((to, acceleration));
            }
            Action::SteerAt { turn_deg_per_s, .. } => {
                self.drivers[index].prey = cue.target.map(|it| (it, turn_deg_per_s.to_radians()));
            }
            Action::Stun { seconds } => self.stunned_until[index] = state.tick + tick_at(seconds),
            Action::Slow { speed } => {
                state.agents[index].build.speed =
                    speed.min(self.scene.agents()[index].body.build.speed);
            }
            Action::Lag { seconds } => self.backlogs[index].ticks = tick_at(seconds) as usize,
            Action::Evade { distance } => {
                let (player, from) = (&self.scene.script().players[index], state.players[index]);
                let goal = player.path.last().copied().unwrap_or(from.position);
                self.evaders[index] =
                    Evader::new(self.scene.stage(), from, player.speed, goal, distance);
            }
        }
    }

    /// Turns what the policy wants into what lagging and stunned agents do.
    pub fn hinder(&mut self, state: &State, wanted: &mut [Vec3]) {
        for ((wanted, backlog), &stunned) in
            wanted.iter_mut().zip(&mut self.backlogs).zip(&state.stunned)
        {
            backlog.wanted.push_back(*wanted);
            let due = backlog.wanted.len().saturating_sub(backlog.ticks);
            backlog.last = backlog.wanted.drain(..due).next_back().unwrap_or(backlog.last);
            *wanted = if stunned > 0.0 { Vec3::ZERO } else { backlog.last };
        }
    }
}
