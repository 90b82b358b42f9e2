//! All that an agent needs only when it thinks.

use serde::{Deserialize, Serialize};

use super::choose::Chooser;
use super::evade::Evading;
use super::senses::Mind;
use super::task::Task;
use super::{Behavior, Request};
use crate::plan::{Cursor, Route, Segment, SlicedSearch, Waypoint};
use crate::util::prefetch;

/// The waypoints that its routes have room for at first.
const WAYPOINTS: usize = 48;

/// A route and how far along it a body is.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Trip {
    pub route: Route,
    pub cursor: Cursor,
    /// The world's time when the route's own is zero.
    pub start: f64,
}

impl Trip {
    pub fn restart(&mut self, now: f64) {
        (self.cursor, self.start) = (Cursor::default(), now);
    }

    pub fn age(&self, now: f64) -> f32 {
        (now - self.start) as f32
    }

    pub fn lane(&self) -> Option<Segment> {
        self.cursor.segment(&self.route)
    }

    #[inline]
    fn fetch(&self) {
        let from_last = self.route.points.get(self.cursor.next.saturating_sub(1)..);
        prefetch::fetch_first(from_last.unwrap_or_default(), 3);
        self.route.points.last().inspect(|end| prefetch::fetch(&end.position));
    }

    pub fn ahead(&self) -> &[Waypoint] {
        self.route.points.get(self.cursor.next..).unwrap_or_default()
    }
}

/// What the game has said about an agent.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Overrides {
    pub speed_limit: Option<f32>,
    pub busy_until: f64,
    pub switched_off: Vec<Behavior>,
    pub facts: Vec<(String, f32)>,
}

impl Overrides {
    pub fn fact(&self, name: &str) -> f32 {
        self.facts.iter().find(|fact| fact.0 == name).map_or(0.0, |fact| fact.1)
    }
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Brain {
    pub seed: u64,
    /// When it first thought.
    pub(super) born: Option<f64>,
    pub overrides: Overrides,
    pub(super) actions: u32,
    pub(super) mind: Mind,
    pub(super) chooser: Chooser,
    pub(super) task: Task,
    pub(super) evading: Option<Evading>,
    /// The route of `evading`, kept apart from it for the sake of its memory.
    pub(super) plan: Trip,
    /// When each of its moves can next be made.
    pub(super) moves_ready: Vec<f64>,
    pub request: Option<Request>,
    /// Its unfinished search.
    pub errand: Option<Box<SlicedSearch>>,
}

impl Brain {
    /// Fetches what it knows and makes of the threats in view.
    #[inline]
    pub fn fetch_threats(&self) {
        prefetch::fetch(&self.mind.regards[..]);
        prefetch::fetch_first(&self.mind.known, self.mind.regards.len() + 1);
    }

    /// Fetches the behaviors that it has weighed, and the legs that it is on.
    #[inline]
    pub fn fetch_routes(&self) {
        prefetch::fetch(&self.chooser.considered[..]);
        self.task.guide.fetch();
        if self.evading.is_some() {
            self.plan.fetch();
        }
    }

    /// Sets aside the memory that it is likely to need.
    pub(super) fn reserve(&mut self) {
        // What every thought reads comes first, so that it tends to share a page with the brain.
        self.chooser.reserve();
        self.mind.reserve();
        self.task.guide.route.points.reserve(WAYPOINTS);
        self.plan.route.points.reserve(WAYPOINTS);
        self.moves_ready.reserve(8);
    }
}
