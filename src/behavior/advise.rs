//! Turns an agent's route into this frame's advice.

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::profile::ProfileSettings;
use super::{Action, Advice, Agent, Behavior, PathAnswer, Turn};
use crate::plan::{Mover, Outcome, STANDING, Steering, Via};
use crate::util::math2d;

/// Agents veer apart when their bodies are closer than this, in meters.
const ELBOW_ROOM: f32 = 0.4;
/// The most that an agent veers, as a share of its speed: it loses 4 % of its progress.
const VEER: f32 = 0.3;
/// It veers only into room that is free for this long, in seconds.
const VEER_AHEAD: f32 = 0.3;

impl Agent {
    pub fn advise(&mut self, turn: &mut Turn) {
        let steering = self.steer(turn);
        self.sum_up();
        self.gist.routine = steering.and_then(|steering| self.find_routine(turn, steering));
    }

    /// Returns how it is steered, if it gets any advice.
    fn steer(&mut self, turn: &mut Turn) -> Option<Steering> {
        let (now, dt) = (turn.world.now, turn.world.dt);
        let lacks = self.brain.request.and_then(|request| request.lacks);
        let about = self.brain.evading.as_ref().map(|it| it.behavior).or(self
            .brain
            .task
            .pursuit
            .map(|it| it.behavior));
        let about = about.or(lacks.map(|it| it.0));
        let Some(behavior) =
            about.filter(|_| now + super::agent::CLOCK_SLACK >= self.brain.overrides.busy_until)
        else {
            self.advice = None;
            return None;
        };
        let body = self.mover(turn.tuning);
        let trip = if self.brain.evading.is_some() {
            &mut self.brain.plan
        } else {
            &mut self.brain.task.guide
        };
        let age = trip.age(now);
        let steering = trip.cursor.steer(&trip.route, &body, age, dt);
        let via = trip.route.points.get(trip.cursor.next.wrapping_sub(1)).map(|before| before.via);
        let destination = trip.route.destination().unwrap_or(self.position);
        if self.finish_order(turn) {
            self.advice = None;
            return None;
        }
        if self.is_on(self.player_to_reach(), turn) {
            self.choose_within(0.0, now);
        }
        let playing = self.begin_move(turn).map(Action::Move);
        let evading = self.brain.evading.as_ref();
        let (mut heading, mut velocity, mut leave_in) = (self.heading, Vec3::ZERO, 0.0);
        let mut action = match steering {
            Steering::Walk(wanted) if playing.is_none() => {
                (heading, velocity) = self.run(turn, &body, wanted, self.veers(turn.tuning));
                Action::Run
            }
            Steering::Cross(carried, _) => {
                velocity = carried;
                match via {
                    Some(Via::Link { link, .. }) => Action::Link(link),
                    _ => Action::Run,
                }
            }
            Steering::Wait(until) => {
                leave_in = (until - age).max(0.0);
                Action::Wait
            }
            Steering::Walk(_) | Steering::Arrived => Action::Hold,
        };
        if evading.is_some_and(|it| it.crouch) && matches!(action, Action::Wait | Action::Hold) {
            action = Action::Crouch;
        }
        if evading.is_some_and(|it| now < it.frozen_until) {
            (action, velocity) = (Action::Freeze, Vec3::ZERO);
        }
        let action = playing.unwrap_or(action);
        let same = self.advice.filter(|old| old.action == action && old.behavior == behavior);
        self.brain.actions = self.brain.actions.wrapping_add(u32::from(same.is_none()));

        let braking_to_wait = || {
            self.brain.plan.ahead().first().is_some_and(|next| {
                let reach = body.velocity.length_squared() / (2.0 * body.acceleration)
                    + body.velocity.length() * dt;
                next.leave > age
                    && next.position.xz().distance(self.position.xz()) <= reach + ELBOW_ROOM
            })
        };
        self.advice = Some(Advice {
            velocity,
            heading,
            destination,
            leave_in,
            behavior,
            action,
            action_id: self.brain.actions,
            action_start: same.map_or(now, |old| old.action_start),
            threat: evading.map(|it| it.threat).or(lacks.and_then(|it| it.1)),
            urgency: urgency(evading.map(|it| it.strikes_at), turn.tuning, behavior, now),
            outcome: lacks
                .map(|_| Outcome::Deferred)
                .or(evading.map(|it| it.outcome))
                .or(self.brain.task.failure)
                .unwrap_or(Outcome::Safe),
            path: self.brain.task.follows_path().then_some(match evading {
                None => PathAnswer::Go,
                Some(it) if it.on_path && !braking_to_wait() && action == Action::Run => {
                    PathAnswer::Go
                }
                Some(it) if it.on_path => PathAnswer::Wait,
                Some(_) => PathAnswer::Detour,
            }),
        });
        self.take_to_heart(heading, velocity, now);
        Some(steering)
    }

    /// The heading and the velocity with which it runs toward `wanted`.
    #[inline]
    pub(super) fn run(&self, turn: &Turn, body: &Mover, wanted: Vec2, veers: bool) -> (f32, Vec3) {
        let way = if veers { self.veer(turn, wanted) } else { wanted };
        let (turned, allowed) = body.turn_toward(way, turn.world.dt);
        let free = body.turn_rate.is_none() && wanted.length() >= STANDING;
        (if free { math2d::quick_heading(wanted) } else { turned }, math2d::lift(allowed, 0.0))
    }

    #[inline]
    pub(super) fn take_to_heart(&mut self, heading: f32, velocity: Vec3, now: f64) {
        if velocity != Vec3::ZERO {
            self.advised_at = now;
        }
        if !self.heading_observed {
            self.heading = heading;
        }
    }

    /// Whether it is at ease enough to keep apart from others.
    pub(super) fn veers(&self, tuning: &ProfileSettings) -> bool {
        tuning.character.keep_apart
            && self
                .brain
                .evading
                .as_ref()
                .is_some_and(|it| it.outcome == Outcome::Safe && !it.on_path)
    }

    /// Bends a running agent's velocity away from others that run beside it.
    fn veer(&self, turn: &Turn, wanted: Vec2) -> Vec2 {
        let (radius, left) = (turn.tuning.body.radius, wanted.perp());
        let room = 2.0 * radius + ELBOW_ROOM;
        // Claims may be a frame old. Against its new place, each of two would seem to lead the other.
        let (claims, own) = (turn.world.claims, self.claimed);
        let push = claims.sum_runners(turn.id, own, room, |agent, position| {
            let side = (own - position).xz().dot(left);
            // Two in single file part by id.
            let away = if side.abs() > 1e-3 { side > 0.0 } else { turn.id < agent };
            (1.0 - position.distance(own) / room) * if away { 2.0 } else { -2.0 }
        });
        if push == 0.0 {
            return wanted;
        }
        let bent = (wanted + left * push.clamp(-1.0, 1.0) * VEER).clamp_length_max(wanted.length());
        let (grid, from) = (turn.world.terrain.grid(), self.position.xz());
        let free = grid
            .cell_at(self.position)
            .is_some_and(|cell| grid.walk(cell, from, from + bent * VEER_AHEAD, radius).1 == 1.0);
        if free { bent } else { wanted }
    }
}

/// See [`Advice::urgency`].
#[inline]
pub(super) fn urgency(
    strikes_at: Option<f64>,
    tuning: &ProfileSettings,
    behavior: Behavior,
    now: f64,
) -> f32 {
    let look_ahead = tuning.evasion(behavior).look_ahead;
    strikes_at.map_or(0.0, |time| 1.0 - ((time - now) as f32 / look_ahead).clamp(0.0, 1.0))
}
