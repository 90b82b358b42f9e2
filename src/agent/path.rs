//! Follows a route.

use educe::Educe;
use glam::{Vec3, Vec3Swizzles};
use serde::{Deserialize, Serialize};

use crate::nav::Grid;
use crate::plan::{Cursor, Mover, Route, Steering, Via, Waypoint};
use crate::util::math2d::Bounds;

/// The waypoints that a route has room for at first.
const WAYPOINTS: usize = 48;
/// A change of the level this near a leg may block it, in meters.
const LEG_WIDTH: f32 = 1.0;

/// A route, and how far along it a body is.
#[derive(Educe, Debug, Default, Serialize, Deserialize)]
#[educe(Clone)]
pub(crate) struct PathFollower {
    pub route: Route,
    pub cursor: Cursor,
    /// The world's time when the route's own is zero.
    pub start: f64,
    /// Where a body that was put off its route heads for the waypoint of this index from.
    rejoins: Option<(usize, Vec3)>,
    is_known: bool,
}

impl PathFollower {
    pub fn reserve(&mut self) {
        self.route.points.reserve(WAYPOINTS);
    }

    /// Begins the route, which has been changed.
    pub fn restart(&mut self, now: f64) {
        self.cursor = Cursor::default();
        self.start = now;
        self.rejoins = None;
        self.is_known = false;
    }

    /// Whether the route has been begun since the last call.
    #[inline]
    pub fn take_is_new(&mut self) -> bool {
        !std::mem::replace(&mut self.is_known, true)
    }

    /// Heads straight for a waypoint, from a place beside the route.
    pub fn go_on_from(&mut self, place: Vec3, next: usize) {
        self.cursor.next = next;
        self.rejoins = Some((next, place));
    }

    /// Moves the route's end.
    pub fn end_at(&mut self, place: Vec3) {
        self.route.points.last_mut().into_iter().for_each(|end| end.position = place);
        self.rejoins = Some((self.cursor.next, place));
    }

    pub fn shift(&mut self, by: Vec3) {
        self.route.shift(by);
        self.rejoins.iter_mut().for_each(|it| it.1 += by);
    }

    pub fn clear(&mut self, now: f64) {
        self.route.points.clear();
        self.restart(now);
    }

    pub fn age(&self, now: f64) -> f32 {
        (now - self.start) as f32
    }

    #[inline]
    pub fn steer(&mut self, body: &Mover, now: f64, dt: f32) -> Steering {
        debug_assert!(self.cursor.next <= self.route.points.len());
        self.cursor.steer(&self.route, body, (now - self.start) as f32, dt)
    }

    pub fn ahead(&self) -> &[Waypoint] {
        self.route.points.get(self.cursor.next..).unwrap_or_default()
    }

    /// The waypoints ahead, with their times counted from `now`.
    pub fn ahead_from(&self, now: f64) -> impl Iterator<Item = Waypoint> {
        let age = self.age(now);
        self.ahead().iter().map(move |it| Waypoint { leave: (it.leave - age).max(0.0), ..*it })
    }

    /// How the present leg is traveled.
    pub fn via(&self) -> Option<Via> {
        Some(self.route.points.get(self.cursor.next.checked_sub(1)?)?.via)
    }

    /// Whether a body is more than `distance` meters from the leg that it should be on, or has fallen
    /// from it.
    #[inline]
    pub fn is_off(&self, grid: &Grid, position: Vec3, distance: f32) -> bool {
        let Some(mut leg) = self.cursor.segment(&self.route) else { return false };
        leg.from = self.rejoins.filter(|it| it.0 == self.cursor.next).map_or(leg.from, |it| it.1);
        leg.is_left(grid, position, distance)
    }

    /// Whether the rest of the way from `position` may pass over some ground.
    pub fn crosses(&self, mut position: Vec3, ground: Bounds) -> bool {
        self.ahead().iter().any(|to| {
            let from = std::mem::replace(&mut position, to.position);
            Bounds::between(from.xz(), to.position.xz()).widened(LEG_WIDTH).overlaps(ground)
        })
    }

    /// Whether one that was read from a save can be followed.
    pub fn is_valid(&self) -> bool {
        self.route.is_valid()
            && self.cursor.next <= self.route.points.len()
            && self.start.is_finite()
    }
}
