//! A player who is moved by the events `Run` and `Ride`, as a person at the keys would move them.

use sidestep::glam::Vec3;

use crate::scenes::physics::{Body, Build, Car, Solids, slide_alone};
use crate::scenes::state::Runner;

/// In meters and m/s².
const RADIUS: f32 = 0.3;
const ACCELERATION: f32 = 30.0;

#[derive(Clone)]
pub(super) enum Pilot {
    /// With the velocity that they want.
    Running(Body, Vec3),
    /// With the index of the vehicle.
    Riding(usize),
}

impl Pilot {
    /// Takes over from a player who is no faster than `speed`. `None` if they are inside a wall.
    pub fn take_over(solids: &Solids, from: Runner, speed: f32, wanted: Vec3) -> Option<Self> {
        let mut body = Body::place(solids, Build::new(RADIUS, speed, ACCELERATION), from.position)?;
        body.velocity = from.velocity.with_y(0.0).clamp_length_max(speed);
        Some(Self::Running(body, wanted))
    }

    /// Moves on by one tick. `None` while their vehicle has yet to appear.
    pub fn step(&mut self, solids: &Solids, cars: &[Option<Car>]) -> Option<Runner> {
        match self {
            Self::Running(body, wanted) => {
                slide_alone(body, solids, cars, *wanted);
                Some(Runner { position: body.position, velocity: body.velocity })
            }
            Self::Riding(vehicle) => cars[*vehicle]
                .map(|car| Runner { position: car.position, velocity: car.velocity() }),
        }
    }
}
