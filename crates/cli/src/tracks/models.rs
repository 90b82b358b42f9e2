//! The models that are scored, each fed one track's rows in order.

use anyhow::Result;
use sidestep::glam::{Quat, Vec3};
use sidestep::level::{Collision, Empty, Hit};
use sidestep::predict::{
    Character, CharacterForecast, Estimate, Estimator, Projectile, ProjectileForecast, Tracking,
    Tuning, Vehicle, VehicleForecast, plain,
};

use super::Question;
use super::read::Row;

/// The rounds that the plain vehicle model takes.
const PLAIN_ROUNDS: usize = 30;
/// A car's width, height and length in meters. With no level it only sets the forecast's step.
const CAR: Vec3 = Vec3::new(2.0, 1.6, 4.5);
/// A projectile whose height changes slower than this, in m/s, may be lying on something.
const LYING_SPEED: f32 = 0.15;
/// One that is this many meters below its last bounce has missed that floor.
const MISSED_FLOOR: f32 = 0.3;
/// In rad/s.
const MAX_SPIN: f32 = 10_000.0;

/// What a recording shows.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Kind {
    /// People on foot.
    Character,
    /// Things that drive.
    Vehicle,
    /// Things that are thrown or fired.
    Projectile,
}

impl Kind {
    /// The library's defaults for this kind.
    pub fn defaults(self) -> Tuning {
        Tuning::new(match self {
            Self::Character => Tracking::character(),
            Self::Vehicle => Tracking::vehicle(),
            Self::Projectile => Tracking::projectile(),
        })
    }
}

/// A way to guess where a track will be.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Model {
    /// Constant velocity, from the last two rows as they stand.
    LastTwoRows,
    /// Constant velocity, from a line through the samples that Sidestep's model uses.
    ConstantVelocity,
    /// Constant acceleration or, for a vehicle, constant speed and turn rate.
    Plain,
    /// The library's predictor.
    Sidestep,
}

impl Model {
    /// Every model, in the table's order.
    pub const ALL: [Self; 4] =
        [Self::LastTwoRows, Self::ConstantVelocity, Self::Plain, Self::Sidestep];

    /// Its name in the table.
    pub fn name(self) -> &'static str {
        match self {
            Self::LastTwoRows => "constant velocity, last two rows",
            Self::ConstantVelocity => "constant velocity, estimated",
            Self::Plain => "plain model",
            Self::Sidestep => "sidestep",
        }
    }
}

pub(super) struct Guess {
    pub position: Vec3,
    /// The half axes of the spread across and along `heading`, if the model has one.
    pub spread: Option<[f32; 2]>,
    pub heading: f32,
}

impl From<Vec3> for Guess {
    fn from(position: Vec3) -> Self {
        Self { position, spread: None, heading: 0.0 }
    }
}

/// One model following one track.
pub(super) struct Follower<'a> {
    model: Model,
    question: &'a Question,
    tuning: &'a Tuning,
    estimator: Estimator,
    last: Option<Row>,
    last_velocity: Vec3,
    /// The height at which it last bounced, which stands in for a level that is not known.
    bounced_at: Option<f32>,
    vehicle: Vehicle,
    forecasts: (CharacterForecast, VehicleForecast, ProjectileForecast),
}

impl<'a> Follower<'a> {
    pub fn new(model: Model, question: &'a Question, tuning: &'a Tuning) -> Result<Self> {
        let mut vehicle = Vehicle::new(Vec3::ZERO, 0.0, 0.0, CAR);
        vehicle.handling = tuning.handling;
        Ok(Self {
            model,
            question,
            tuning,
            estimator: Estimator::new(tuning.tracking)?,
            last: None,
            last_velocity: Vec3::ZERO,
            bounced_at: None,
            vehicle,
            forecasts: Default::default(),
        })
    }

    pub fn see(&mut self, row: &Row) -> Result<()> {
        if let Some(last) = self.last.replace(*row).filter(|last| last.time < row.time) {
            let velocity = (row.position - last.position) / (row.time - last.time) as f32;
            if self.last_velocity.y < -LYING_SPEED && velocity.y > LYING_SPEED {
                self.bounced_at = Some(last.position.y);
            }
            self.bounced_at.take_if(|height| row.position.y < *height - MISSED_FLOOR);
            self.last_velocity = velocity;
        }
        Ok(self.estimator.push(row.time, row.position, row.heading)?)
    }

    pub fn guess(&mut self) -> Result<Guess> {
        let Question { kind, ahead, .. } = *self.question;
        let mut estimate = self.estimator.estimate();
        if let Some(Row { position, velocity: Some(velocity), .. }) = self.last {
            (estimate.position, estimate.velocity) = (position, velocity);
        }
        let Estimate { position, velocity, acceleration, .. } = estimate;
        let straight = |from, velocity| plain::character(from, velocity, Vec3::ZERO, ahead).into();
        Ok(match (self.model, kind) {
            (Model::LastTwoRows, _) => {
                straight(self.last.map_or(position, |row| row.position), self.last_velocity)
            }
            (Model::ConstantVelocity, _) => straight(position, velocity),
            (Model::Plain, Kind::Vehicle) => {
                let facing = Quat::from_rotation_y(estimate.heading.unwrap_or(0.0));
                let spin = Vec3::Y * estimate.turn_rate;
                plain::vehicle(position, facing, velocity, spin, ahead, PLAIN_ROUNDS)?.0.into()
            }
            (Model::Plain, _) => plain::character(position, velocity, acceleration, ahead).into(),
            (Model::Sidestep, Kind::Character) => self.character(&estimate)?,
            (Model::Sidestep, Kind::Vehicle) => self.vehicle(&estimate)?,
            (Model::Sidestep, Kind::Projectile) => self.projectile(&estimate)?,
        })
    }

    fn character(&mut self, estimate: &Estimate) -> Result<Guess> {
        let ahead = self.question.ahead;
        let forecast = &mut self.forecasts.0;
        let mut character = Character::new(Vec3::ZERO, Vec3::ZERO);
        character.gait = self.tuning.gait;
        character.set_motion(estimate);
        character.forecast_into(level_of(self.question), ahead, forecast)?;
        let spread = Some([forecast.spread_at(ahead); 2]);
        Ok(Guess { spread, ..forecast.position_at(ahead).into() })
    }

    fn vehicle(&mut self, estimate: &Estimate) -> Result<Guess> {
        let ahead = self.question.ahead;
        let forecast = &mut self.forecasts.1;
        self.vehicle.set_motion(estimate);
        self.vehicle.forecast_into(level_of(self.question), ahead, forecast)?;
        let pose = forecast.pose_at(ahead);
        // With no level to follow, the road is taken to keep its slope.
        let climb = if self.question.level.is_none() { estimate.velocity.y } else { 0.0 };
        let position = pose.position + Vec3::Y * (climb * pose.time);
        let spread = Some([pose.spread_across, pose.spread_along]);
        Ok(Guess { position, spread, heading: pose.heading })
    }

    fn projectile(&mut self, estimate: &Estimate) -> Result<Guess> {
        let ahead = self.question.ahead;
        let forecast = &mut self.forecasts.2;
        let mut ball = Projectile::grenade(estimate.position, estimate.velocity, ahead, 1.0);
        ball.physics.clone_from(&self.tuning.physics);
        let radius = ball.physics.radius;
        let held_up = estimate.acceleration.y > ball.physics.gravity.y / 2.0;
        let lies = held_up && estimate.velocity.y.abs() < LYING_SPEED;
        let rolling =
            if lies { Vec3::Y.cross(ball.velocity) / radius.max(0.01) } else { Vec3::ZERO };
        ball.spin =
            self.last.and_then(|row| row.spin).unwrap_or(rolling.clamp_length_max(MAX_SPIN));
        ball.rotation = self.last.and_then(|row| row.rotation).unwrap_or_default();
        let height = estimate.position.y;
        let floor = if lies { Some(height) } else { self.bounced_at.map(|it| it.min(height)) };
        let is_known = self.question.level.is_some();
        match floor.filter(|_| !is_known) {
            Some(height) => ball.forecast_into(&Floor(height - radius), forecast)?,
            None => ball.forecast_into(level_of(self.question), forecast)?,
        }
        // The spread allows for bounces off a known level, so it says nothing without one.
        let spread = is_known.then(|| [forecast.spread_at(ahead); 2]);
        Ok(Guess { spread, ..forecast.state_at(ahead).position.into() })
    }
}

fn level_of(question: &Question) -> &dyn Collision {
    question.level.as_deref().unwrap_or(&Empty)
}

/// Level ground at this height, without end.
struct Floor(f32);

impl Collision for Floor {
    fn sweep(&self, from: Vec3, to: Vec3, radius: f32) -> Option<Hit> {
        let gap = (from.y - radius - self.0).max(0.0);
        let fall = from.y - to.y;
        (gap < fall).then(|| Hit::new(gap / fall, Vec3::Y))
    }
}
