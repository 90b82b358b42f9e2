//! Tells planners when a place is unsafe, and how things fly past one, in plain numbers.

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::fire::LineOfFire;
use super::geometry::Geometry;
use super::harm::Leg;
use super::subject::Subject;
use super::view::{DangerView, Role};
use crate::ThreatId;
use crate::util::math2d::{self, Bounds};
use crate::util::work;

/// A threat's spans at one place are told apart up to so many. The last holds all that follow.
const MAX_SPANS: usize = 32;
/// A place is in cover if it is at least this many meters inside a shadow.
const SHADOW_EDGE: f32 = 0.1;
/// Feet may get this many meters higher or lower while they dodge.
const UNEVEN: f32 = 0.15;

/// A time in which a body at some place would be hurt or seen.
#[derive(Clone, Copy, Debug)]
pub(crate) struct UnsafeSpan {
    pub from: f32,
    pub until: f32,
    /// Seconds that each second of it costs.
    pub cost: f32,
}

/// A stretch of a flight at a body's height.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Pass {
    /// Seen from above: where it would be now, had it always flown so, and its velocity.
    pub origin: Vec2,
    pub velocity: Vec2,
    /// The same for its height over the body's middle, and half the length of the capsule's axis.
    pub height: f32,
    pub climb: f32,
    pub half_axis: f32,
    pub from: f32,
    pub until: f32,
    /// From a body's axis to where it hits, and the room that the body wants beyond, in meters.
    pub reach: f32,
    pub room: f32,
}

impl DangerView<'_> {
    /// Whether a threat is a line of fire, or an area that moves.
    pub(crate) fn sweeps_ground(&self, threat: ThreatId) -> bool {
        self.map.hazard(threat).is_some_and(|it| it.0.is_timed() && it.0.flight().is_none())
    }

    /// Whether it may know of any such threat.
    pub(crate) fn has_swept_ground(&self) -> bool {
        self.few_threats()
            .is_none_or(|all| all.iter().any(|it| it.weight > 0.0 && self.sweeps_ground(it.threat)))
    }

    /// Passes on the times at which a standing body within `pad` meters of `feet` is unsafe, in no order.
    pub(crate) fn unsafe_spans(&self, feet: Vec3, pad: f32, mut each: impl FnMut(UnsafeSpan)) {
        let body = Subject { can_crouch: false, ..self.subject().wary(pad, 0.0) };
        for window in self.windows_with(feet, |stamp| stamp.hazard.flight().is_some()) {
            let (stamp, offset, known) = (window.stamp, window.offset, window.known);
            self.count(work::WINDOW);
            let shape = stamp.hazard.geometry().filter(|_| self.sweeps_ground(known.threat));
            let Some(shape) = shape else {
                let met = self.meet(&window, &Leg::still(feet, 0.0, f32::INFINITY));
                if let Some(met) =
                    met.filter(|met| met.closeness * known.margin < pad || met.crouched)
                {
                    each(UnsafeSpan { from: window.from, until: window.until, cost: met.damage });
                }
                continue;
            };
            let line = stamp.hazard.line_of_fire();
            if line.is_some_and(|it| !self.is_open_to(it.muzzle, feet, pad + SHADOW_EDGE)) {
                continue;
            }
            let cost = known.weight * stamp.hazard.cost_per_second();
            let mut after = -offset;
            for count in 1..=MAX_SPANS {
                self.count(2 * work::WINDOW);
                let Some((from, until)) = shape.window(feet, 0.0, &body, after) else { break };
                let until = if count == MAX_SPANS { stamp.span.1 } else { until };
                let is_level =
                    |it: &LineOfFire| it.approach(&Leg::still(feet, from, from), &body).is_some();
                if line.is_none_or(|it| it.vertical_cone.is_none() || is_level(it)) {
                    each(UnsafeSpan { from: from + offset, until: until + offset, cost });
                }
                after = until + 1e-3;
            }
        }
    }

    /// Whether a point sees the chest of a body, or its head if that is `aside` meters to either side.
    fn is_open_to(&self, muzzle: Vec3, feet: Vec3, aside: f32) -> bool {
        let body = self.subject();
        let across = math2d::lift((feet - muzzle).xz().perp().normalize_or_zero(), 0.0) * aside;
        let [chest, head] =
            [Subject::CHEST, Subject::HEAD].map(|it| feet + Vec3::Y * (it * body.height));
        let rays = self.sightlines();
        [head + across, head - across, chest].into_iter().any(|part| rays.sees(muzzle, part))
    }

    /// Passes on the stretches of the flights that it heeds within `range` meters of `feet`. Returns
    /// whether nothing else threatens that ground.
    pub(crate) fn passes(&self, feet: Vec3, range: f32, mut each: impl FnMut(Pass)) -> bool {
        let ground = Bounds::around(feet.xz(), range);
        let mut only_flights = true;
        for known in self.known() {
            self.count(work::GLANCE_AT_THREAT);
            let heeded = self.heeded_stamp(known).filter(|it| it.0.bounds.overlaps(ground));
            let Some((stamp, offset)) = heeded else { continue };
            only_flights &= stamp.lane.is_some();
            let Some(flight) = stamp.hazard.flight().filter(|_| known.role != Role::Owner) else {
                continue;
            };
            let body = self.subject_for(known);
            let middle = feet + Vec3::Y * (body.height / 2.0);
            let half_height = body.height / 2.0 + flight.radius + UNEVEN;
            for [a, b] in flight.pairs(-offset, f32::INFINITY) {
                self.count(work::GLANCE_AT_THREAT);
                let (start, way) = (a.position - middle, b.position - a.position);
                let (enter, leave) =
                    math2d::rectangle_span(start.xz(), way.xz(), Vec2::splat(range));
                let (rises, sinks) =
                    math2d::rectangle_span(start.yy(), way.yy(), Vec2::splat(half_height));
                let shares = [enter.max(rises).max(0.0), leave.min(sinks).min(1.0)];
                let [from, until] = shares.map(|share| a.time + (b.time - a.time) * share + offset);
                if from <= until && until >= 0.0 {
                    let velocity = way.xz() / (b.time - a.time);
                    let origin = a.position.xz() - velocity * (a.time + offset);
                    let (reach, room) =
                        (flight.radius + body.radius, body.room(a.spread.max(b.spread)));
                    let climb = way.y / (b.time - a.time);
                    let height = start.y - climb * (a.time + offset);
                    let (half_axis, from) =
                        ((body.height / 2.0 - body.radius).max(0.0), from.max(0.0));
                    each(Pass {
                        origin,
                        velocity,
                        height,
                        climb,
                        half_axis,
                        from,
                        until,
                        reach,
                        room,
                    });
                }
            }
        }
        only_flights
    }
}
