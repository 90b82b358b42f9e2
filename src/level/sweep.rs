//! Rays and balls cast against a level's pieces.

mod convex;
mod cuboid;
mod triangle;

use std::cell::Cell;

use glam::{Vec3, Vec3A, Vec3Swizzles};

use super::bins::BinEntry;
use super::{Collision, Hit, Level, Piece, Solid};
use crate::util::work;

/// Bounds are widened by this share of the coordinates, so rounding never hides a piece.
const BOUNDS_SLACK: f32 = 4.0 * f32::EPSILON;
/// Stands in for one over zero, since infinity times zero is NaN.
const NEVER: f32 = 1e30;

/// A ball's move, in some piece's frame. A ray has no radius.
#[derive(Clone, Copy)]
struct Cast {
    from: Vec3A,
    step: Vec3A,
    radius: f32,
}

/// A cast's first contact with one piece.
#[derive(Clone, Copy)]
struct Touch {
    /// The fraction of the step that is free. For a ball that starts sunk it is minus the depth,
    /// so that the face it lies on wins over a neighbor's edge.
    when: f32,
    /// Points at the ball, and may have any length.
    normal: Vec3A,
}

impl Cast {
    fn new(from: Vec3, to: Vec3, radius: f32) -> Option<Self> {
        let step = Vec3A::from(to - from);
        let valid = step.is_finite() && radius.is_finite() && step != Vec3A::ZERO;
        valid.then_some(Self { from: from.into(), step, radius: radius.max(0.0) })
    }

    fn inverse_step(&self) -> Vec3A {
        self.step.recip().clamp(Vec3A::splat(-NEVER), Vec3A::splat(NEVER))
    }

    /// How far from its line a cast may touch something, rounding included.
    fn reach(&self) -> Vec3A {
        self.radius + (self.from.abs() + self.step.abs() + 1.0) * BOUNDS_SLACK
    }

    /// Returns a test for the fraction at which the cast enters a box, if it does by `limit`.
    fn entry(&self) -> impl Fn(Vec3, Vec3, f32) -> Option<f32> {
        let inverse = self.inverse_step();
        let high = self.from + self.reach();
        let low = self.from - self.reach();
        move |mins, maxs, limit| {
            let a = (Vec3A::from(mins) - high) * inverse;
            let b = (Vec3A::from(maxs) - low) * inverse;
            let enter = a.min(b).max(Vec3A::ZERO).max_element();
            (enter <= a.max(b).min(Vec3A::splat(limit)).min_element()).then_some(enter)
        }
    }

    /// The contact of a ball that starts `away` from a piece's nearest point, within its radius.
    fn sunk(&self, away: Vec3A) -> Option<Touch> {
        // Distance from a convex piece never falls again once it has stopped falling.
        (self.step.dot(away) < 0.0)
            .then(|| Touch { when: (away.length() - self.radius).min(0.0), normal: away })
    }

    #[inline]
    fn against(&self, solid: &Solid) -> Option<Touch> {
        let touch = match solid {
            Solid::Triangle(corners) if self.radius == 0.0 => triangle::ray(self, corners),
            Solid::Triangle(corners) => triangle::ball(self, corners),
            Solid::Cuboid(pose, shape) => cuboid::cast(self, pose, shape.half_extents.into()),
            Solid::Convex(pose, shape) => convex::cast(self, pose, shape.as_ref()),
        };
        touch.filter(|touch| touch.when < 1.0)
    }
}

/// When a point that starts at `from` and moves by `step` comes within `radius` of the origin.
fn reach_origin(from: Vec3A, step: Vec3A, radius: f32) -> Option<f32> {
    let closing = -from.dot(step);
    let square = step.length_squared();
    if closing <= 0.0 || square == 0.0 {
        return None;
    }
    // Working from the nearest approach keeps the digits that the usual discriminant cancels.
    let nearest = closing / square;
    let room = radius * radius - (from + step * nearest).length_squared();
    (room >= 0.0).then(|| (nearest - (room / square).sqrt()).max(0.0))
}

impl Piece {
    /// Whether it lies between two points.
    pub fn stops(&self, from: Vec3, to: Vec3) -> bool {
        Cast::new(from, to, 0.0).is_some_and(|ray| ray.against(&self.solid).is_some())
    }
}

/// As [`Collision::sweep`], against a box of these half sizes around the origin.
pub(crate) fn sweep_box(from: Vec3, to: Vec3, radius: f32, half: Vec3) -> Option<Hit> {
    let touch = cuboid::centered(&Cast::new(from, to, radius)?, half.into())?;
    let normal = touch.normal.try_normalize().filter(|_| touch.when < 1.0)?;
    Some(Hit::new(touch.when.max(0.0), normal.into()))
}

impl Collision for Level {
    fn sweep(&self, from: Vec3, to: Vec3, radius: f32) -> Option<Hit> {
        let cast = Cast::new(from, to, radius)?;
        let entry = cast.entry();
        let best = Cell::new(None::<(u32, Touch)>);
        let try_piece = |index: u32| {
            let touch = cast.against(&self.pieces[index as usize].solid)?;
            if best.get().is_none_or(|(_, best)| touch.when < best.when) {
                best.set(Some((index, touch)));
            }
            Some(touch.when)
        };
        let end = cast.from + cast.step;
        let reach = cast.reach();
        let low = cast.from.min(end) - reach;
        let high = cast.from.max(end) + reach;
        if let Some(lists) = self.bins.as_ref().and_then(|bins| bins.over(low.xz(), high.xz())) {
            for list in lists {
                let is_near = |it: &&BinEntry| {
                    (low.cmple(it.bounds.maxs.into()) & high.cmpge(it.bounds.mins.into())).all()
                };
                for &BinEntry { piece, bounds } in list.iter().filter(is_near) {
                    let limit = best.get().map_or(1.0, |(_, best)| best.when.max(0.0));
                    if entry(bounds.mins, bounds.maxs, limit).is_some() {
                        try_piece(piece);
                    }
                }
            }
        } else {
            self.tree.find_best(
                1.0,
                // Every node around the start is visited, as any may hold a deeper contact.
                |node, limit| match entry(node.mins(), node.maxs(), limit.max(0.0)) {
                    Some(enter) if enter > 0.0 => enter,
                    Some(_) => f32::MIN,
                    None => f32::MAX,
                },
                |index, _| try_piece(index),
            );
        }
        let (piece, Touch { when, normal }) = best.get()?;
        let normal = normal.try_normalize().or_else(|| (-cast.step).try_normalize());
        Some(Hit {
            fraction: when.max(0.0),
            normal: normal.map_or(Vec3::Y, Vec3::from),
            surface: self.pieces[piece as usize].surface,
            piece: Some(piece),
        })
    }

    fn sight(&self, from: Vec3, to: Vec3) -> bool {
        self.blocker(from, to, &mut 0).is_none()
    }
}

impl Level {
    /// Any piece that lies between two points. It adds what that takes to `work`.
    #[inline]
    pub(crate) fn blocker(&self, from: Vec3, to: Vec3, work: &mut u64) -> Option<&Piece> {
        let cast = Cast::new(from, to, 0.0)?;
        *work += work::SIGHT;
        let piece = |index: u32| &self.pieces[index as usize];
        let stops = |index| cast.against(&piece(index).solid).is_some();
        self.wide.find([cast.from, cast.inverse_step(), cast.reach()], work, &stops).map(piece)
    }
}
