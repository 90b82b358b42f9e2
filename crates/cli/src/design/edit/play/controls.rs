//! Turns keys and clicks into the events, throws and drives of a script.

use anyhow::{Result, ensure};
use serde::Deserialize;
use sidestep::glam::{Vec2, Vec3, Vec3Swizzles};
use sidestep::predict::Projectile;
use sidestep::throw::{ThrowPlanner, ThrowRequest};

use crate::scenes::physics::{BallPhysics, Car, GRAVITY, RATE};
use crate::scenes::scenario::{Action, Event, Grenade, Script, Vehicle};
use crate::scenes::sim::Sim;

/// The player's grenade, in meters and seconds.
const HAND: f32 = 1.6;
const ARM: f32 = 18.0;
const FUSE: f32 = 2.5;
const BLAST: f32 = 5.0;
/// The flight of a throw for which there is no plan, in seconds.
const LOB: f32 = 1.0;
/// The player gets into a vehicle within so many meters.
const REACH: f32 = 4.5;
/// In m/s, and in degrees a meter.
const FORWARD: f32 = 11.0;
const REVERSE: f32 = 4.0;
const FULL_LOCK: f32 = 11.0;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(in super::super) struct Input {
    /// How many to play.
    pub ticks: u32,
    /// Along x and z, as shares of the player's speed.
    run: Vec2,
    /// From -1 to 1: back or forward, and right or left.
    pedals: f32,
    wheel: f32,
    /// The ground under the pointer.
    aim: Vec3,
    throws: bool,
    /// Gets into or out of a vehicle.
    swaps: bool,
}

pub(super) struct Controls {
    pub player: usize,
    /// The one that they are in.
    pub vehicle: Option<usize>,
    /// The last `Run` or `Drive`, which still holds.
    held: Option<Action>,
    /// All that they have added to the script.
    pub played: Script,
}

impl Controls {
    pub fn new(player: usize) -> Self {
        Self { player, vehicle: None, held: None, played: Script::default() }
    }

    /// Schedules the input for the next tick.
    pub fn obey(&mut self, input: &Input, sim: &mut Sim) -> Result<()> {
        ensure!(input.aim.is_finite() && input.run.is_finite(), "The input is out of range.");
        if input.throws {
            self.throw(input.aim, sim)?;
        }
        match self.vehicle {
            Some(_) if input.swaps => {
                self.hold(Action::Drive { speed: 0.0, turn_deg_per_m: 0.0 }, sim)?;
                self.vehicle = None;
            }
            None if input.swaps => self.get_in(input.aim, sim)?,
            _ => {}
        }
        let action = if self.vehicle.is_some() {
            let top = if input.pedals < 0.0 { REVERSE } else { FORWARD };
            Action::Drive {
                speed: top * input.pedals.clamp(-1.0, 1.0),
                turn_deg_per_m: FULL_LOCK * input.wheel.clamp(-1.0, 1.0),
            }
        } else {
            let run =
                input.run.clamp_length_max(1.0) * sim.scene().script().players[self.player].speed;
            Action::Run { velocity: rounded(Vec3::new(run.x, 0.0, run.y)) }
        };
        self.hold(action, sim)
    }

    fn hold(&mut self, action: Action, sim: &mut Sim) -> Result<()> {
        if self.held.replace(action.clone()).as_ref() == Some(&action) {
            return Ok(());
        }
        self.add_event(action, sim)
    }

    /// It happens to their vehicle, or else to them.
    fn add_event(&mut self, action: Action, sim: &mut Sim) -> Result<()> {
        let script = sim.scene().script();
        let who =
            self.vehicle.map_or(&script.players[self.player].name, |it| &script.vehicles[it].name);
        let event = Event::new(next_time(sim), who, action);
        sim.add_event(event.clone())?;
        self.played.events.push(event);
        Ok(())
    }

    /// Takes the nearest vehicle, or else a new one that faces `aim`.
    fn get_in(&mut self, aim: Vec3, sim: &mut Sim) -> Result<()> {
        let feet = sim.state().players[self.player].position;
        let gap = |(index, car): (usize, &Option<Car>)| {
            Some((index, car.as_ref()?.position.distance(feet)))
        };
        let gaps = sim.state().vehicles.iter().enumerate().filter_map(gap);
        let nearest = gaps.filter(|it| it.1 <= REACH).min_by(|a, b| a.1.total_cmp(&b.1));
        let index = nearest.map_or(sim.state().vehicles.len(), |it| it.0);
        if nearest.is_none() {
            let heading = (aim.x - feet.x).atan2(aim.z - feet.z).to_degrees().round();
            let car = Vehicle {
                start: next_time(sim),
                ..Vehicle::new(free_name("car", sim), rounded(feet), heading, 0.0)
            };
            ensure!(
                !car.car().is_in_wall(&sim.scene().stage().solids),
                "There is no room for a car here."
            );
            sim.add_vehicle(car.clone());
            self.played.vehicles.push(car);
        }
        self.add_event(
            Action::Ride { vehicle: sim.scene().script().vehicles[index].name.clone() },
            sim,
        )?;
        self.vehicle = Some(index);
        Ok(())
    }

    /// The grenade goes off at `aim` if any throw gets it there. If not, it is lobbed that way.
    fn throw(&mut self, aim: Vec3, sim: &mut Sim) -> Result<()> {
        let hand = rounded(sim.state().players[self.player].position + Vec3::Y * HAND);
        let mut sample = Projectile::grenade(hand, Vec3::ZERO, FUSE, BLAST);
        sample.physics = BallPhysics { capsules: false, ..sim.scene().script().physics }.into();
        let request = ThrowRequest::new(sample, ARM, aim);
        let planned = ThrowPlanner::default().plan(&sim.scene().stage().terrain, &request)?;
        let level = (aim - hand).xz().clamp_length_max(ARM * LOB / 2.0) / LOB;
        let lob = Vec3::new(level.x, GRAVITY * LOB / 2.0, level.y);
        let (velocity, cook) = planned.map_or((lob, 0.0), |it| (it.velocity, it.cook));
        let grenade =
            Grenade::new(free_name("grenade", sim), hand, rounded(velocity), FUSE - cook, BLAST);
        let grenade = Grenade { start: next_time(sim), ..grenade };
        sim.add_grenade(grenade.clone());
        self.played.grenades.push(grenade);
        Ok(())
    }
}

/// The time of a tick in few digits. It is rounded down, since a time between two ticks means the later.
pub(super) fn time_of(tick: u32) -> f32 {
    (tick * 100 / RATE) as f32 / 100.0
}

fn next_time(sim: &Sim) -> f32 {
    time_of(sim.state().tick + 1)
}

/// To the centimeter, which is short to write.
pub(super) fn rounded(value: Vec3) -> Vec3 {
    (value * 100.0).round() / 100.0 + 0.0
}

fn free_name(word: &str, sim: &Sim) -> String {
    sim.scene().script().free_name(word)
}
