//! A short stretch of an observed throw, and how well some physics explains it.
//!
//! A whole throw is chaotic, so its end says little of what is wrong. A twentieth of a second with
//! one bounce in it says much.

use arrayvec::ArrayVec;
use educe::Educe;
use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::super::body::MAX_PLANES;
use super::super::trace::{self, Launch};
use crate::level::{Collision, Hit};
use crate::predict::{Fuse, Physics, ProjectileForecast, ProjectileState};
use crate::util::portable;
use crate::util::ring::Ring;
use crate::util::work::Meter;

/// The spans of each sort that are kept.
pub(super) const KEPT: usize = 96;
/// Errors well over this, in m/s, all count much the same, so that a few strange spans weigh little.
const FAIR_ERROR: f32 = 0.02;
/// An error of spin counts as that of a point this many meters from the axis.
const LEVER: f32 = 0.035;

/// A surface near a span, taken to be flat and endless.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) struct Face {
    pub normal: Vec3,
    /// From it to the span's start, in meters.
    pub height: f32,
    pub surface: u16,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Faces(pub ArrayVec<Face, MAX_PLANES>);

impl Collision for Faces {
    fn sweep(&self, from: Vec3, to: Vec3, radius: f32) -> Option<Hit> {
        let hits = (0..).zip(&self.0).filter_map(|(piece, &Face { normal, height, surface })| {
            let gap = (height + from.dot(normal) - radius).max(0.0);
            let closing = (from - to).dot(normal);
            (gap < closing).then(|| Hit {
                fraction: gap / closing,
                normal,
                surface,
                piece: Some(piece),
            })
        });
        hits.min_by(|a, b| a.fraction.total_cmp(&b.fraction))
    }
}

/// Its places count from its start, so it outlives changes of the level and of the origin.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Span {
    pub start: ProjectileState,
    pub end: ProjectileState,
    pub seconds: f32,
    pub wind: Vec3,
    pub faces: Faces,
    /// Whether the spin and the rotation were observed.
    pub has_spin: bool,
    pub has_rotation: bool,
    /// Whether the body had touched anything before.
    pub has_touched: bool,
    /// Its losses under the guesses of these numbers.
    pub losses: [(u32, f32); 3],
}

impl Span {
    /// Where `physics` has it end. That takes the span's wind.
    pub fn replay(
        &self,
        physics: &mut Physics,
        out: &mut ProjectileForecast,
        meter: &Meter,
    ) -> ProjectileState {
        physics.wind = self.wind;
        let (mut state, seconds) = (self.start, self.seconds);
        if !self.has_spin && self.has_touched {
            state.spin = physics.rolling(state.velocity);
        }
        let launch = Launch { state, fuse: Fuse::Timed(seconds), seconds, physics };
        meter.add(trace::path(&launch, &self.faces, &[], out).work);
        out.state_at(seconds)
    }

    /// How badly a replay that ends in `state` fits: 0 if it is exact.
    pub fn loss(&self, state: &ProjectileState) -> f32 {
        let lever = if self.has_spin { LEVER } else { 0.0 };
        let square = state.velocity.distance_squared(self.end.velocity)
            + state.position.distance_squared(self.end.position) / self.seconds.powi(2)
            + state.spin.distance_squared(self.end.spin) * lever * lever;
        portable::ln_1p((square / (FAIR_ERROR * FAIR_ERROR)).min(f32::MAX))
    }
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Sort {
    Impact,
    /// Rolling or sliding.
    Ground,
    Flight,
}

/// The latest spans. Each sort has its own room, lest long rolls crowd out the bounces.
#[derive(Educe, Debug, Default, Serialize, Deserialize)]
#[educe(Clone)]
pub(super) struct Spans([Ring<Span, KEPT>; 3]);

impl Spans {
    /// The most that there are.
    pub const PLACES: usize = 3 * KEPT;

    pub fn reserve(&mut self) {
        self.0.iter_mut().for_each(Ring::reserve);
    }

    pub fn of(&self, sort: Sort) -> &Ring<Span, KEPT> {
        &self.0[sort as usize]
    }

    pub fn push(&mut self, sort: Sort, span: Span) {
        self.0[sort as usize].push(span);
    }

    pub fn iter(&self) -> impl Iterator<Item = &Span> + Clone {
        self.0.iter().flat_map(|ring| ring.iter())
    }

    /// The span at one of the places, in which the sorts take turns. `first` says where each begins.
    pub fn at(&mut self, place: usize, first: usize) -> Option<&mut Span> {
        let ring = &mut self.0[place % 3];
        let (index, count) = (place / 3, ring.len());
        (index < count).then(|| &mut ring[(first % count + index) % count])
    }
}
