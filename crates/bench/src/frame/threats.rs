//! Grenades that are thrown at agents, and vehicles whose drivers steer clear of walls.

use std::f32::consts::TAU;
use std::ops::Range;

use anyhow::{Context, Result};
use rand::Rng;
use rand_pcg::Pcg64;
use sidestep::glam::{Quat, Vec3};
use sidestep_cli::scenes::physics::{Ball, Body, Car, DT, GRAVITY, RATE, tick_at};
use sidestep_cli::scenes::state::LiveGrenade;

use super::city::{City, offset};

/// Draws of one threat before the map is taken to have no room for it.
const TRIES: usize = 10_000;

/// The height from which grenades are thrown, and how far from their mark, in meters.
const HAND: f32 = 1.5;
const THROW: Range<f32> = 4.0..18.0;
const FLIGHT_SECONDS: Range<f32> = 0.5..1.2;
/// A throw first lands this share of the way to its mark, since it bounces and rolls on.
const LANDING: Range<f32> = 0.3..0.6;
const FUSE_SECONDS: Range<f32> = 2.0..4.0;
const BLAST_RADIUS: Range<f32> = 4.0..6.0;

const SIZE: Vec3 = Vec3::new(2.0, 1.6, 4.5);
/// In m/s.
const SPEED: Range<f32> = 6.0..14.0;
/// The gentlest turn, and the sharpest that is made for no reason or to miss a wall, in rad/s.
const LEAST_TURN: f32 = 0.05;
const TURNS: [f32; 3] = [0.35, 0.7, 1.2];
/// How long a driver holds a turn that meets no wall.
const HOLD_SECONDS: Range<f32> = 1.0..3.0;
/// How far ahead a driver looks in seconds, and how often in ticks.
const LOOK_AHEAD: f32 = 1.5;
const GLANCE: u32 = 15;
/// The driver looks for walls this many meters at a time.
const STRIDE: f32 = 0.5;
/// No vehicle appears nearer than this to an agent, in meters. In a crowd with no such place, it
/// appears anywhere and hurts nobody for this many ticks.
const SPAWN_GAP: f32 = 6.0;
const GRACE: u32 = 2 * RATE;

/// A grenade in flight.
pub struct Grenade {
    pub seen: LiveGrenade,
    /// Ticks since it was thrown.
    pub age: u32,
    last_tick: u32,
    ball: Ball,
}

impl Grenade {
    /// Throws at one of `marks`, from a place that sees it.
    pub fn throw(city: &City, marks: &[Body], random: &mut Pcg64) -> Result<Self> {
        let solids = &city.stage.solids;
        let last_tick = tick_at(random.random_range(FUSE_SECONDS));
        let blast_radius = random.random_range(BLAST_RADIUS);
        let share = random.random_range(LANDING);
        let flight = random.random_range(FLIGHT_SECONDS);
        let aim = |_| {
            let mark = marks[random.random_range(0..marks.len())].position + Vec3::Y * HAND;
            let hand = mark + offset(random, THROW);
            let behind = hand + (hand - mark).normalize() * 0.3;
            (city.is_open(hand) && solids.is_clear(behind, mark)).then_some((hand, mark))
        };
        let (position, mark) = (0..TRIES).find_map(aim).context("no room to throw a grenade")?;
        let landing = position.lerp(mark, share).with_y(mark.y - HAND);
        let velocity = (landing - position) / flight + Vec3::Y * GRAVITY * flight / 2.0;
        let spin = Vec3::ZERO;
        let fuse = last_tick as f32 * DT;
        let damage = 100.0;
        let falloff = Default::default();
        let team = None;
        let seen = LiveGrenade {
            position,
            velocity,
            spin,
            rotation: sidestep::glam::Quat::IDENTITY,
            is_untold: false,
            fuse,
            blast_radius,
            damage,
            falloff,
            team,
        };
        Ok(Self { seen, age: 0, last_tick, ball: Ball::throw(solids, position, velocity) })
    }

    pub fn step(&mut self, city: &City) {
        let Self { seen, ball, .. } = self;
        ball.step(&city.stage.solids);
        self.age += 1;
        seen.position = ball.position();
        seen.velocity = ball.velocity();
        seen.spin = ball.spin();
        seen.fuse = (self.last_tick - self.age) as f32 * DT;
    }
}

/// A vehicle and its driver.
pub struct Truck {
    pub car: Car,
    /// Ticks since it appeared.
    pub age: u32,
    /// The age from which it hurts.
    pub armed_at: u32,
    /// The agents that it has hit, each of which it hurts once, and those that it has endangered.
    pub struck: Vec<usize>,
    pub endangered: Vec<usize>,
    hold_until: u32,
    random: Pcg64,
}

impl Truck {
    /// Puts a vehicle on a clear stretch of street.
    pub fn spawn(city: &City, district: usize, agents: &[Body], mut random: Pcg64) -> Result<Self> {
        let mut draw = |gap: f32| {
            let at = city.place(district, &mut random);
            let heading = random.random_range(0.0..TAU);
            let speed = random.random_range(SPEED);
            let turn = turn(&mut random, TURNS[0]);
            let car = Car::new(at, heading, speed, turn, SIZE);
            let fits = has_room(city, &car) && !car.is_in_wall(&city.stage.solids);
            (fits && agents.iter().all(|it| it.position.distance(at) > gap)).then_some(car)
        };
        let mut attempt = |(gap, armed_at)| Some(((0..TRIES).find_map(|_| draw(gap))?, armed_at));
        let (car, armed_at) = attempt((SPAWN_GAP, 0))
            .or_else(|| attempt((0.0, GRACE)))
            .context("no room for a vehicle")?;
        let hold_until = tick_at(random.random_range(HOLD_SECONDS));
        Ok(Self {
            car,
            age: 0,
            armed_at,
            struck: Vec::new(),
            endangered: Vec::new(),
            hold_until,
            random,
        })
    }

    /// Takes another turn when it has held this one long enough, or sees a wall coming.
    pub fn steer(&mut self, city: &City) {
        self.age += 1;
        if !self.age.is_multiple_of(GLANCE)
            || self.age < self.hold_until && has_room(city, &self.car)
        {
            return;
        }
        let mut trial = self.car;
        for sharpest in TURNS.into_iter().flat_map(|it| [it; 6]) {
            trial.turn_rate = turn(&mut self.random, sharpest);
            if has_room(city, &trial) {
                self.car = trial;
                self.hold_until = self.age + tick_at(self.random.random_range(HOLD_SECONDS));
                return;
            }
        }
    }
}

fn turn(random: &mut Pcg64, sharpest: f32) -> f32 {
    random.random_range(LEAST_TURN..sharpest) * if random.random() { 1.0 } else { -1.0 }
}

/// Whether the bumper stays clear of walls for as far as the driver looks.
fn has_room(city: &City, car: &Car) -> bool {
    let step = STRIDE / car.speed;
    let turn = Quat::from_rotation_y(car.turn_rate * step);
    let mut at = car.position;
    let mut facing = Quat::from_rotation_y(car.heading) * Vec3::Z;
    (0..(LOOK_AHEAD / step) as usize).all(|_| {
        at += facing * car.speed * step;
        at.y = city.floor(at).unwrap_or(at.y);
        facing = turn * facing;
        let nose = at + facing * SIZE.z / 2.0;
        let side = facing.cross(Vec3::Y) * SIZE.x * 0.6;
        [nose - side, nose, nose + side].into_iter().all(|point| city.is_open(point))
    })
}
