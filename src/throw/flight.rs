//! Where a throw ends: by a true forecast, or by a sketch that takes a tenth of the work.

use glam::{Vec2, Vec3, Vec3Swizzles};
use serde::{Deserialize, Serialize};

use crate::level::Collision;
use crate::predict::{BounceLaw, Fuse, Physics, Projectile, ProjectileForecast};
use crate::util::portable;
use crate::util::work::{self, Meter};

/// A sketch flies, and rolls, in straight steps of so many seconds, and takes at most so many.
const FLYING_STEP: f32 = 0.3;
const ROLLING_STEP: f32 = 0.5;
const MAX_STEPS: usize = 32;
/// It rolls once it bounces slower than this, and rests once it rolls slower than that, in m/s.
const SETTLES: f32 = 1.0;
const RESTS: f32 = 0.15;
/// It keeps this many meters off a surface, and finds ground this far below while it rolls.
const SKIN: f32 = 0.05;
const GROUND_REACH: f32 = 0.4;
/// A surface is a wall, or else a floor or a ceiling, by the upward part of its normal.
const WALL: f32 = 0.64;
/// The share of a solid ball's slip that friction takes from its velocity. The rest goes into spin.
const SLIP: f32 = 2.0 / 7.0;
const STEP_WORK: u64 = 3 * work::RAY;

/// What the arm does.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Launch {
    pub velocity: Vec3,
    pub cook: f32,
}

impl Launch {
    /// Turned about the vertical by some radians, and with its speed scaled.
    pub fn varied(self, turn: f32, scale: f32) -> Self {
        Self { velocity: portable::rotate(portable::about_y(turn), self.velocity) * scale, ..self }
    }
}

/// The end of a throw, and what is needed to correct it.
#[derive(Clone, Copy, Debug)]
pub(super) struct Landing {
    pub position: Vec3,
    /// Seconds from now to the blast, and to when it first comes near the target.
    pub time: f32,
    pub warning: f32,
    pub spread: f32,
    /// The level meters that it has gone, and the way that it went last.
    pub length: f32,
    pub direction: Vec2,
    /// The part of that length after its first touch.
    pub run_out: f32,
    pub bounces: u32,
    pub walls: u32,
}

/// Follows throws of one grenade.
pub(super) struct Flights<'a> {
    pub level: &'a dyn Collision,
    pub grenade: &'a Projectile,
    /// The target is warned when the grenade comes within its blast's radius of this.
    pub near: Vec3,
    pub meter: &'a Meter,
}

impl Flights<'_> {
    fn start(&self, launch: Launch) -> Landing {
        Landing {
            position: self.grenade.position,
            time: launch.cook,
            warning: f32::INFINITY,
            spread: 0.0,
            length: 0.0,
            direction: launch.velocity.xz().normalize_or(Vec2::X),
            run_out: 0.0,
            bounces: 0,
            walls: 0,
        }
    }

    fn go_to(&self, landing: &mut Landing, position: Vec3, time: f32) {
        let (way, length) = (position - landing.position).xz().normalize_and_length();
        landing.run_out += if landing.bounces > 0 { length } else { 0.0 };
        landing.direction = if length > SKIN { way } else { landing.direction };
        (landing.position, landing.time, landing.length) =
            (position, time, landing.length + length);
        if position.distance(self.near) < self.grenade.blast.radius {
            landing.warning = landing.warning.min(time);
        }
    }

    /// `None` for a dud.
    pub fn forecast(&self, launch: Launch, out: &mut ProjectileForecast) -> Option<Landing> {
        self.meter.add(self.grenade.forecast_throw(self.level, launch.velocity, launch.cook, out));
        let mut landing = self.start(launch);
        for (time, position, _) in out.timed_arc() {
            self.go_to(&mut landing, position, launch.cook + time);
            landing.bounces = u32::from(out.bounces().first().is_some_and(|it| it.time <= time));
        }
        let walls = out.bounces().iter().filter(|it| it.normal.y.abs() < WALL).count() as u32;
        let bounces = out.bounces().len() as u32;
        out.explosion().map(|it| Landing { spread: it.spread, bounces, walls, ..landing })
    }

    /// The throw of a small solid ball with the grenade's constants. If it `gives_up`, it ends as soon as
    /// it can no longer get near the target.
    pub fn sketch(&self, launch: Launch, gives_up: bool) -> Landing {
        let Projectile { physics, fuse, lifetime, .. } = self.grenade;
        let end = fuse.seconds().unwrap_or(*lifetime);
        let mut landing = self.start(launch);
        let mut ball = Ball { velocity: launch.velocity, spin: Vec3::ZERO, ground: None };
        for _ in 0..MAX_STEPS {
            let step = if ball.ground.is_some() { ROLLING_STEP } else { FLYING_STEP };
            let step = step.min(end - landing.time);
            if step <= 0.0 || ball.ground.is_some() && ball.velocity.length() < RESTS {
                break;
            }
            // Most throws at random are soon lost, and need not be followed to their end.
            let reach =
                ball.velocity.xz().length() * (end - landing.time) + self.grenade.blast.radius;
            if gives_up
                && landing.bounces > 0
                && reach < landing.position.xz().distance(self.near.xz())
            {
                break;
            }
            self.meter.add(STEP_WORK);
            let (from, acceleration) = (landing.position, ball.acceleration(physics, step));
            let to = from + (ball.velocity + acceleration * step / 2.0) * step;
            let hit = self.level.sweep(from, to, 0.0);
            let share = hit.map_or(1.0, |it| it.fraction);
            let reached = from.lerp(to, share) + hit.map_or(Vec3::ZERO, |it| it.normal * SKIN);
            let time = landing.time + step * share;
            self.go_to(&mut landing, reached, time);
            ball.advance(physics, acceleration, step * share);
            if let Some(hit) = hit {
                ball.bounce(physics, hit.normal);
                landing.bounces += 1;
                landing.walls += u32::from(hit.normal.y.abs() < WALL);
                match *fuse {
                    Fuse::Timed(_) => {}
                    Fuse::Bounces(count) if landing.bounces < count && ball.ground.is_none() => {}
                    Fuse::Bounces(_) | Fuse::Impact | Fuse::Sticky(_) => break,
                }
            } else if ball.ground.is_some() {
                self.meter.add(2 * work::RAY);
                let below = self.level.sweep(to, to - Vec3::Y * GROUND_REACH, 0.0);
                ball.ground = below.map(|it| it.normal);
                landing.position.y -= below.map_or(0.0, |it| it.fraction * GROUND_REACH - SKIN);
            }
        }
        Landing { time: fuse.seconds().unwrap_or(landing.time), ..landing }
    }
}

struct Ball {
    velocity: Vec3,
    /// Its angular velocity times its radius.
    spin: Vec3,
    /// The normal of what it rolls on.
    ground: Option<Vec3>,
}

impl Ball {
    /// Over the next so many seconds.
    fn acceleration(&self, physics: &Physics, seconds: f32) -> Vec3 {
        let air = self.velocity - physics.wind;
        let slowing = |rate: f32| rate / (1.0 + rate * seconds / 2.0).max(rate * seconds);
        let drag = air * slowing(physics.linear_damping + physics.quadratic_drag * air.length());
        let Some(normal) = self.ground else { return physics.gravity - drag };
        let resistance = physics.rolling_resistance * physics.gravity.length();
        let rate = SLIP * physics.angular_damping + resistance / self.velocity.length().max(RESTS);
        let slope = physics.gravity.reject_from_normalized(normal);
        (slope - drag) * (1.0 - SLIP) - self.velocity * slowing(rate)
    }

    fn advance(&mut self, physics: &Physics, acceleration: Vec3, seconds: f32) {
        self.velocity += acceleration * seconds;
        let damped = self.spin / (1.0 + physics.angular_damping * seconds);
        self.spin = self.ground.map_or(damped, |normal| normal.cross(self.velocity));
    }

    fn bounce(&mut self, physics: &Physics, normal: Vec3) {
        let speed = (-self.velocity.dot(normal)).max(0.0);
        let settles = normal.y > WALL && speed * physics.restitution < SETTLES;
        let along = self.velocity + normal * speed;
        let back = if settles { Vec3::ZERO } else { normal * speed * physics.restitution };
        self.ground = Some(normal).filter(|_| settles);
        if physics.bounce == BounceLaw::Scaled {
            self.velocity = along * if settles { 0.0 } else { physics.restitution } + back;
            return;
        }
        let grip = physics.friction * (1.0 + physics.restitution) * speed;
        let slip = (along - self.spin.cross(normal)) * SLIP;
        let friction = if settles { slip } else { slip.clamp_length_max(grip) };
        self.velocity = along - friction + back;
        self.spin += normal.cross(friction) * (1.0 / SLIP - 1.0);
    }
}
