//! Who means to escape through which door and when, and so how long another would wait there.

use arrayvec::ArrayVec;
use educe::Educe;
use glam::{Vec3, Vec3Swizzles};
use serde::{Deserialize, Serialize};

use super::{Narrows, Waypoint};
use crate::AgentId;
use crate::nav::Floor;
use crate::util::broadphase::Broadphase;
use crate::util::math2d::{self, Bounds};

/// A way that comes this near a door's middle goes through it, in meters.
const REACH: f32 = 1.0;
/// A door is looked for on this many meters of a route.
const RANGE: f32 = 16.0;
/// A running body takes up this many radii of a lane's length, and of its width.
const FOLLOWING: f32 = 3.0;
const LANE: f32 = 2.35;
/// The most bodies that count at one door.
const MAX_QUEUE: usize = 32;

/// A place on a route where at most two pass at once.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Door {
    pub position: Vec3,
    /// The seconds that one body takes it up for.
    headway: f32,
}

impl Door {
    /// The narrowest on a route, for a body of some radius and speed.
    pub fn on(floor: Floor, points: &[Waypoint], radius: f32, speed: f32) -> Option<Self> {
        let (start, ahead) = points.split_first()?;
        let with_lanes = |lanes: f32| {
            let width = (lanes + 1.0) * LANE * radius;
            let Narrows { entry, exit, .. } =
                Narrows::find(floor, start.position, ahead, width, 0.0..RANGE)?;
            let position = entry.move_towards(exit, REACH.min(entry.distance(exit)) / 2.0);
            Some(Self { position, headway: FOLLOWING * radius / (lanes * speed.max(0.1)) })
        };
        let wide = with_lanes(2.0)?;
        with_lanes(1.0).or(Some(wide))
    }
}

/// An agent that is on its way to a door.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Arrival {
    pub agent: AgentId,
    pub door: Door,
    /// When it would be there with nobody in the way, on the world's clock.
    pub time: f64,
}

#[derive(Educe, Debug, Default)]
#[educe(Clone)]
pub(crate) struct Doors {
    arrivals: Vec<Option<Arrival>>,
    broadphase: Broadphase<8>,
}

impl Doors {
    pub fn reserve(&mut self, places: usize) {
        self.arrivals.reserve(places.saturating_sub(self.arrivals.len()));
        self.broadphase.reserve(places);
    }

    pub fn clear(&mut self) {
        self.arrivals.clear();
        self.broadphase.clear();
    }

    /// Sets or takes back the arrival that has some place in the list.
    pub fn set(&mut self, place: usize, mut arrival: Option<Arrival>) {
        if let Some(Arrival { door, .. }) = &mut arrival {
            // Each route finds the same door at a slightly different place.
            let own = door.position;
            self.visit(own, own, REACH, |other| door.position = other.door.position);
            self.broadphase.insert(place, Bounds::around(door.position.xz(), 0.0));
            self.arrivals.resize(self.arrivals.len().max(place + 1), None);
        }
        self.arrivals.get_mut(place).into_iter().for_each(|old| *old = arrival);
    }

    /// Visits the arrivals at doors within `range` meters of a straight walk.
    fn visit(&self, from: Vec3, to: Vec3, range: f32, mut each: impl FnMut(&Arrival)) {
        self.broadphase.visit(Bounds::between(from.xz(), to.xz()).widened(range), |index| {
            let Some(arrival) = &self.arrivals[index] else { return };
            let door = arrival.door.position;
            if from.lerp(to, math2d::closest_share(from.xz(), to.xz(), door.xz())).distance(door)
                < range
            {
                each(arrival);
            }
        });
    }

    /// Whether another agent is bound for a door that an escape from some place might take.
    pub fn are_near(&self, agent: AgentId, place: Vec3) -> bool {
        self.distance(agent, place, RANGE) < RANGE
    }

    /// The seconds that an agent waits if a straight walk brings it to a door at some time.
    pub fn wait(&self, agent: AgentId, from: Vec3, to: Vec3, time: f64, speed: f32) -> f32 {
        let mut before = ArrayVec::<(f32, f32), MAX_QUEUE>::new();
        self.visit(from, to, REACH, |other| {
            let distance = from.distance(other.door.position);
            let sooner = (time - other.time) as f32 + distance / speed;
            if other.agent != agent && distance >= REACH && sooner > 0.0 {
                before.try_push((-sooner, other.door.headway)).ok();
            }
        });
        before.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
        let free =
            before.iter().fold(f32::MIN, |free, (comes, headway)| free.max(*comes) + headway);
        free.max(0.0)
    }

    /// Meters from a place to the nearest door that another has yet to pass, up to `range`.
    pub fn distance(&self, agent: AgentId, place: Vec3, range: f32) -> f32 {
        let mut least = range;
        self.visit(place, place, range, |other| {
            if other.agent != agent {
                least = least.min(place.distance(other.door.position));
            }
        });
        least
    }
}
