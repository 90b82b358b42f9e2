//! A route with times: where to go, and when to wait.

use educe::Educe;
use glam::{Vec3, Vec3Swizzles};
use serde::{Deserialize, Serialize};

use crate::nav::{LinkId, RoutePoint, Terrain};

/// The waypoints that scratch routes have room for at first.
pub(crate) const ROOM: usize = 512;

/// How a body gets from a waypoint to the next.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Via {
    /// On foot, in a straight line.
    Walk,
    /// By a drop, a jump or a ladder.
    Link {
        /// Which one.
        link: LinkId,
        /// How long it takes, in seconds.
        duration: f32,
    },
    /// By one of its profile's moves.
    Move {
        /// The move's place in the profile's list.
        index: usize,
        /// How long it takes, in seconds.
        duration: f32,
    },
}

impl Via {
    /// The fixed time of a crossing, which nothing interrupts.
    pub(crate) fn duration(self) -> Option<f32> {
        match self {
            Self::Walk => None,
            Self::Link { duration, .. } | Self::Move { duration, .. } => Some(duration),
        }
    }
}

/// One corner of a [`Route`].
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Waypoint {
    /// Where the feet are, in meters.
    pub position: Vec3,
    /// A body that is here sooner waits until this many seconds after the route's start.
    pub leave: f32,
    /// How it goes on from here.
    pub via: Via,
    /// The fastest it walks toward this point, in m/s.
    pub speed: f32,
}

impl Waypoint {
    pub(crate) fn at(position: Vec3) -> Self {
        Self { position, leave: 0.0, via: Via::Walk, speed: f32::MAX }
    }

    /// The fixed seconds from here to the next waypoint, unless that is a walk.
    pub(super) fn crossing_time(&self, next: &Self, speed: f32) -> Option<f32> {
        match self.via {
            Via::Link { link, duration } => {
                Some(link.seconds(duration, next.position - self.position, speed))
            }
            Via::Walk | Via::Move { .. } => self.via.duration(),
        }
    }

    pub(crate) fn waiting(position: Vec3, leave: f32) -> Self {
        Self { leave, ..Self::at(position) }
    }
}

/// Straight legs between waypoints. The first is where the body was when the route was made.
#[derive(Educe, Debug, Default, PartialEq, Serialize, Deserialize)]
#[educe(Clone)]
pub struct Route {
    pub(crate) points: Vec<Waypoint>,
}

impl Route {
    /// The corners, in order.
    pub fn waypoints(&self) -> &[Waypoint] {
        &self.points
    }

    /// Where it ends, unless it is empty.
    pub fn destination(&self) -> Option<Vec3> {
        self.points.last().map(|point| point.position)
    }

    pub(crate) fn set(&mut self, points: impl IntoIterator<Item = Waypoint>) {
        self.points.clear();
        self.points.extend(points);
    }

    pub(crate) fn set_plain(&mut self, terrain: &Terrain, points: &[RoutePoint], speed: f32) {
        self.set(points.iter().map(|point| Waypoint {
            via: via_of(terrain, point),
            speed,
            ..Waypoint::at(point.position)
        }));
    }

    /// Seconds from `position` through `points`, setting off at `time`, with no loss to
    /// acceleration.
    pub(super) fn time_through(
        points: &[Waypoint],
        mut position: Vec3,
        mut time: f32,
        speed: f32,
    ) -> f32 {
        let mut via = Via::Walk;
        for point in points {
            let walk =
                || position.xz().distance(point.position.xz()) / point.speed.min(speed).max(1e-3);
            time = (time + via.duration().unwrap_or_else(walk)).max(point.leave);
            position = point.position;
            via = point.via;
        }
        time
    }

    /// Whether a route that was read from a save can be followed.
    pub(crate) fn is_valid(&self) -> bool {
        self.points.iter().all(|point| {
            crate::util::check::position("", point.position).is_ok()
                && point.speed >= 0.0
                && (0.0..1e9).contains(&point.leave)
                && point.via.duration().is_none_or(|seconds| (0.0..1e9).contains(&seconds))
        })
    }

    pub(crate) fn shift(&mut self, by: Vec3) {
        self.points.iter_mut().for_each(|point| point.position += by);
    }
}

pub(super) fn via_of(terrain: &Terrain, point: &RoutePoint) -> Via {
    let link = |link| Some(Via::Link { link, duration: terrain.link(link)?.duration });
    point.link.and_then(link).unwrap_or(Via::Walk)
}
