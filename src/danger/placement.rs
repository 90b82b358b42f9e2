//! Reads and changes how an area or a line of fire lies and moves, for one that is observed.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::area::Area;
use super::fire::LineOfFire;
use super::geometry::{MAX_REACH, MAX_TIME};
use super::hazard::{Hazard, HazardShape};
use super::moving::MovingArea;
use crate::util::math2d;

/// How a hazard lies at one moment, in meters and radians.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Placement {
    pub position: Vec3,
    pub heading: f32,
    pub pitch: f32,
    /// The length that grows.
    pub size: f32,
}

/// How a [`Placement`] changes each second.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Drift {
    pub velocity: Vec3,
    pub turn_rate: f32,
    pub growth: f32,
}

impl Hazard {
    fn as_moving(&self) -> Option<MovingArea> {
        if let HazardShape::Area(area) = &self.0 {
            return Some(MovingArea::from(area.clone()).for_seconds(0.0));
        }
        if let HazardShape::Moving(area) = &self.0 { Some(area.clone()) } else { None }
    }

    /// How an area or a line of fire lies and moves at some time, and its reach in meters.
    pub(crate) fn placement(&self, time: f32) -> Option<(Placement, Drift, f32)> {
        if let Some(line) = self.line_of_fire() {
            let (heading, turn_rate, _) = line.aim_at(time);
            let at = Placement { position: line.muzzle, heading, pitch: line.pitch, size: 0.0 };
            return Some((at, Drift { turn_rate, ..Drift::default() }, line.range));
        }
        let moving = self.as_moving()?;
        let MovingArea { velocity, turn_rate, growth, seconds, .. } = moving;
        let area = moving.at(time);
        let Area { position, heading, shape, .. } = area;
        let drift =
            if time < seconds { Drift { velocity, turn_rate, growth } } else { Drift::default() };
        Some((
            Placement { position, heading, pitch: 0.0, size: shape.size() },
            drift,
            area.radius(),
        ))
    }

    /// Makes `time` its zero, at which it lies as `at` says. A `drift` replaces its own for so many
    /// seconds. One that is over by then stays as it is, and returns false.
    pub(crate) fn place(&mut self, time: f32, at: Placement, drift: Option<(Drift, f32)>) -> bool {
        if self.geometry().is_none_or(|shape| shape.span().1 < time) {
            return false;
        }
        let heading = math2d::turn(0.0, at.heading);
        if let HazardShape::Fire(line) = &mut self.0 {
            *line =
                LineOfFire { muzzle: at.position, heading, pitch: at.pitch, ..line.after(time) };
            // One that is seen outside its sweep has left it.
            line.sweep
                .take_if(|(middle, arc)| math2d::turn(*middle, heading).abs() > *arc / 2.0 + 0.05);
            if let Some((drift, seconds)) = drift {
                line.turn_rate = drift.turn_rate.clamp(-100.0, 100.0);
                line.turns_for = if line.sweep.is_some() { MAX_TIME } else { seconds };
            }
            return true;
        }
        let Some(mut moving) = self.as_moving() else { return false };
        let now = moving.at(time);
        moving.area = Area {
            shape: now.shape.grown(at.size - now.shape.size()),
            position: at.position,
            heading,
            from: (now.from - time).max(0.0),
            until: (now.until - time).max(0.0),
            ..now
        };
        moving.seconds = (moving.seconds - time).max(0.0);
        if let Some((Drift { velocity, turn_rate, growth }, seconds)) = drift {
            moving.velocity = velocity.clamp_length_max(MAX_REACH / seconds);
            moving.turn_rate = turn_rate.clamp(-100.0, 100.0);
            moving.growth = growth.clamp(-1000.0, 0.99 * (MAX_REACH - at.size).max(0.0) / seconds);
            moving.seconds =
                if drift.is_some_and(|it| it.0 == Drift::default()) { 0.0 } else { seconds };
        }
        *self = if moving.seconds > 0.0 { moving.into() } else { moving.area.into() };
        true
    }
}
