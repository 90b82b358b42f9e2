//! Keeps a route up to date as a body moves, so that it need seldom be found again.

use glam::{Vec2, Vec3, Vec3Swizzles};
use serde::{Deserialize, Serialize};

use super::route::via_of;
use crate::nav::{RoutePoint, Terrain};
use crate::util::math2d;

/// How many of a route's first corners a [`CachedPath`] remembers.
const BENDS: usize = 4;
/// A body this near the leg that leaves a corner has rounded it, in meters.
const ON_THE_LEG: f32 = 0.4;
/// A corner nearer than this does not tell the direction, in meters.
const UNDERFOOT: f32 = 0.7;
/// A target that has jumped this far is another target, in meters.
const JUMP: f32 = 4.0;

/// How many of `corners` a body that went from `before` to `here` has no more need to round. That
/// is never the last.
pub(super) fn rounded(mut before: Vec3, here: Vec3, corners: &[Vec3]) -> usize {
    let is_rounded = |leg: &&[Vec3]| {
        let onward = (leg[1] - leg[0]).xz();
        let from = std::mem::replace(&mut before, leg[0]);
        let [was, is] = [from, here].map(|at| (at - leg[0]).xz());
        let aside = onward.perp_dot(is);
        aside * onward.perp_dot(was) < 0.0
            || onward.dot(is) >= 0.0 && aside.abs() <= ON_THE_LEG * onward.length()
    };
    corners.windows(2).take_while(is_rounded).count()
}

/// Meters by which a step from `before` to `here` left the line to `corner`.
pub(super) fn drift(before: Vec3, here: Vec3, corner: Vec3) -> f32 {
    let step = (here - before).xz();
    step.distance((corner - before).xz().normalize_or_zero() * step.length())
}

/// The direction in which a body at `from` sets off through `corners`.
pub(super) fn direction(from: Vec3, corners: impl IntoIterator<Item = Vec3>) -> Vec2 {
    let mut ahead = corners.into_iter().map(|corner| (corner - from).xz());
    ahead
        .find(|way| way.length_squared() > UNDERFOOT * UNDERFOOT)
        .map_or(Vec2::ZERO, Vec2::normalize)
}

/// The level length of straight legs, in meters.
pub(super) fn length(points: &[Vec3]) -> f32 {
    points.windows(2).map(|leg| leg[0].xz().distance(leg[1].xz())).sum()
}

/// The point of straight legs that is nearest to `place`, with the index of the corner after it.
pub(super) fn nearest(points: &[Vec3], place: Vec3) -> Option<(usize, Vec3)> {
    let on_leg = |[a, b]: &[Vec3; 2]| a.lerp(*b, math2d::closest_share(a.xz(), b.xz(), place.xz()));
    let distance = |it: &(usize, Vec3)| it.1.distance_squared(place);
    (1..).zip(points.array_windows().map(on_leg)).min_by(|a, b| distance(a).total_cmp(&distance(b)))
}

/// The length of a route in meters, where a link counts for what could be run in its time.
pub(super) fn effort(terrain: &Terrain, route: &[RoutePoint], speed: f32) -> f32 {
    let leg = |pair: &[RoutePoint]| match via_of(terrain, &pair[0]).duration() {
        Some(seconds) => seconds * speed,
        None => pair[0].position.xz().distance(pair[1].position.xz()),
    };
    route.windows(2).map(leg).sum()
}

/// The beginning of a route, and its length. The default one is not known.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(super) struct CachedPath {
    /// The body, the first corners and the target.
    points: [Vec3; BENDS + 2],
    /// How many of the points are in use: 0 if the way is not known.
    count: u8,
    /// Whether corners are left out before the target.
    cut: bool,
    /// Meters that the points do not show. Infinite if no route was found.
    beyond: f32,
    /// Meters by which the ends have strayed since the route was found.
    strayed: f32,
}

impl CachedPath {
    /// Remembers `route`, which is empty if none leads from `from` to `to`.
    pub fn new(from: Vec3, to: Vec3, route: &[RoutePoint], effort: f32) -> Self {
        let inner = route.get(1..route.len().saturating_sub(1)).unwrap_or_default();
        let mut points = [to; BENDS + 2];
        let bends = inner.len().min(BENDS);
        points[0] = from;
        points[1..=bends].iter_mut().zip(inner).for_each(|(point, it)| *point = it.position);
        let beyond = if route.is_empty() { f32::INFINITY } else { effort - length(&points) };
        Self { points, count: bends as u8 + 2, cut: inner.len() > BENDS, beyond, strayed: 0.0 }
    }

    fn points(&self) -> &[Vec3] {
        self.points.get(..self.count.into()).unwrap_or_default()
    }

    /// Moves both ends. It forgets a way that no longer tells enough.
    pub fn follow(&mut self, here: Vec3, target: Vec3) {
        let points = self.points();
        let &[before, ref bends @ .., old] = points else { return };
        let passed = rounded(before, here, &points[1..]);
        let moved = old.distance(target);
        if moved > JUMP || self.cut && passed == bends.len() {
            self.count = 0;
            return;
        }
        let drift = drift(before, here, points[1]).min(drift(before, here, points[1 + passed]));
        self.strayed += moved + drift;
        self.points.copy_within(passed.., 0);
        self.count -= passed as u8;
        self.points[0] = here;
        self.points[usize::from(self.count) - 1] = target;
    }

    /// Meters by which it may be wrong, or `None` if it is not known.
    pub fn doubt(&self) -> Option<f32> {
        (self.points().len() > 1).then_some(self.strayed)
    }

    /// Its length in meters and its first direction, if it is known to lead there.
    pub fn measure(&self) -> Option<(f32, Vec2)> {
        let (&from, corners) = self.points().split_first().filter(|_| self.beyond.is_finite())?;
        Some((length(self.points()) + self.beyond, direction(from, corners.iter().copied())))
    }

    pub fn shift(&mut self, by: Vec3) {
        self.points.iter_mut().for_each(|point| *point += by);
    }
}
