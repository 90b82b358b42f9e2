//! Measures a body against the exact shapes of the threats in a view, and against their shadows.

use glam::{Vec3, Vec3Swizzles};

use super::blast::BlastShape;
use super::flight::Flight;
use super::geometry::Geometry;
use super::harm::{Approach, Encounter, Leg, hit_chance};
use super::map::DangerMap;
use super::shelter::{Exposure, Shelter};
use super::spot::Spot;
use super::view::{DangerView, KnownWindow, PerceivedThreat, Role};
use crate::util::work;

/// Halvings that find a moment of contact, to a millisecond within a minute.
const BISECTIONS: usize = 16;
/// A body that is in full sight of a hazard is taken to stay so for this many meters of one leg.
const STILL_IN_SIGHT: f32 = 1.0;
/// Shadows are cast anew each time their source has moved this many meters, but no more often than this.
const SOURCE_STEP: f32 = 0.5;
const MAX_SOURCES: f32 = 16.0;
/// A thing in flight is taken to have passed this many seconds after it came nearest.
const FLIGHT_PASSES: f32 = 0.15;

impl<'a> DangerView<'a> {
    /// Reports the hits and near misses on a leg that stays within about a cell of `feet`.
    pub(crate) fn meet_near(&self, feet: Vec3, leg: &Leg, mut found: impl FnMut(Encounter)) {
        for window in self.windows(feet) {
            if let Some(met) = self.meet(&window, leg) {
                found(met);
            }
        }
    }

    /// Reports the hits and near misses on a leg of any length.
    pub(crate) fn meet_along(&self, leg: &Leg, mut found: impl FnMut(Encounter)) {
        if let Some(threats) = self.few_threats() {
            return threats.iter().for_each(|known| self.meet_threat(known, leg, &mut found));
        }
        for piece in self.pieces(leg) {
            self.meet_near(piece.from.midpoint(piece.to), &piece, &mut found);
        }
    }

    /// Until when a body that walks on from a leg's start at up to `speed` m/s cannot meet a threat.
    #[inline]
    pub(super) fn far_until(&self, known: &PerceivedThreat, leg: &Leg, speed: f32) -> f32 {
        self.count(work::GLANCE_AT_THREAT);
        let Some((stamp, offset)) = self.heeded_stamp(known) else { return f32::INFINITY };
        let here = leg.from.xz();
        let to_ground = (stamp.bounds.min - here).max(here - stamp.bounds.max).max_element();
        let mut until = (leg.start + to_ground / speed).max(stamp.span.0 + offset);
        if let Some(flight) = stamp.hazard.flight() {
            let subject = self.subject_for(known);
            return flight.far_until(leg.start - offset, leg.from, speed, &subject) + offset;
        } else if until <= leg.end
            && let Some(shape) = stamp.hazard.geometry()
        {
            let meters = shape.distance_at(leg.start - offset, leg.from, &self.subject_for(known));
            until = leg.start + meters / (speed + stamp.top_speed);
        }
        if until.max(leg.start) > stamp.span.1 + offset { f32::INFINITY } else { until }
    }

    #[inline]
    pub(super) fn meet_threat(
        &self,
        known: &PerceivedThreat,
        leg: &Leg,
        found: &mut dyn FnMut(Encounter),
    ) {
        if let Some((stamp, offset)) = self.heeded_stamp(known)
            && leg.start - offset <= stamp.span.1
            && leg.end - offset >= stamp.span.0
            && stamp.bounds.overlaps(leg.ground())
        {
            self.count(work::WINDOW * 2);
            let always =
                KnownWindow { from: f32::MIN, until: f32::MAX, stamp, offset, known: *known };
            if stamp.hazard.flight().is_some() {
                let met = self.meet(&always, leg);
                met.into_iter()
                    .for_each(|met| found(Encounter { passed: met.time + FLIGHT_PASSES, ..met }));
            } else if stamp.is_listed() {
                self.meet_listed(&always, leg, found);
            } else {
                self.meet_sweep(&always, leg, found);
            }
        }
    }

    /// `always` is the sweep's, and never closes.
    fn meet_sweep(&self, always: &KnownWindow<'a>, leg: &Leg, found: &mut dyn FnMut(Encounter)) {
        let KnownWindow { stamp, offset, known, .. } = *always;
        let Some(shape) = stamp.hazard.geometry() else { return };
        shape.near_parts(&leg.later(-offset), &self.subject_for(&known), &mut |part| {
            let Some(met) = self.meet(always, &part.later(offset)) else { return };
            let column = DangerMap::column_of(self.terrain().grid(), met.position);
            let is_it = |threat| (threat == known.threat).then_some(());
            let mut ends = self.map.intervals(column, met.position.y, is_it);
            let open = ends.find_map(|it| Some(it.2.until + offset).filter(|&end| end >= met.time));
            found(Encounter { passed: open.unwrap_or(met.time), ..met });
        });
    }

    fn meet_listed(&self, always: &KnownWindow<'a>, leg: &Leg, found: &mut dyn FnMut(Encounter)) {
        let KnownWindow { stamp, offset, known, .. } = *always;
        let Some(leg) = leg.cut(stamp.span.0 + offset, stamp.span.1 + offset) else { return };
        let mut seen_at = Vec3::INFINITY;
        for piece in self.pieces(&leg) {
            let middle = piece.from.midpoint(piece.to);
            let is_seen = middle.distance_squared(seen_at) < STILL_IN_SIGHT * STILL_IN_SIGHT;
            let view = if is_seen { &self.in_the_open() } else { self };
            self.count(u64::from(stamp.hazard.is_timed()) * 2 * work::WINDOW);
            let mut next = self.listed_window(known, stamp, middle, piece.start);
            for count in 1.. {
                let Some(window) = next else { break };
                if let Some(met) = view.meet(&window, &piece) {
                    // A step behind cover ends a line of fire's damage.
                    if !is_seen && met.exposure == 1.0 && stamp.hazard.line_of_fire().is_none() {
                        seen_at = middle;
                    }
                    found(met);
                }
                next = (window.until < piece.end)
                    .then(|| self.window_after(&window, count, middle))
                    .flatten();
            }
        }
    }

    /// A leg cut into pieces of at most half a cell.
    pub(super) fn pieces(&self, leg: &Leg) -> impl Iterator<Item = Leg> + use<> {
        let halves = 2.0 * leg.from.distance(leg.to) / self.terrain().grid().cell_size();
        let leg = *leg;
        let count = (halves as u32).saturating_add(1) as f32;
        (0..count as u32).map(move |index| {
            if count == 1.0 {
                return leg;
            }
            let [a, b] = [index as f32 / count, (index + 1) as f32 / count];
            let from = leg.from.lerp(leg.to, a);
            let to = leg.from.lerp(leg.to, b);
            let time = |share: f32| leg.start + (leg.end - leg.start) * share;
            Leg { from, to, start: time(a), end: time(b) }
        })
    }

    /// The hit or near miss that one window holds for a leg.
    #[inline]
    pub(crate) fn meet(&self, window: &KnownWindow, leg: &Leg) -> Option<Encounter> {
        (leg.start <= window.until && window.from <= leg.end).then(|| self.measure(window, leg))?
    }

    fn measure(&self, window: &KnownWindow, leg: &Leg) -> Option<Encounter> {
        let KnownWindow { stamp, offset, known, .. } = *window;
        let still = leg.from == leg.to;
        let stays = leg.end == f32::INFINITY;
        self.count(if still && !stamp.is_listed() { 3 * work::MEETING } else { work::MEETING });
        let leg = leg.cut(window.from, window.until)?.later(-offset);
        if let Some(flight) = stamp.hazard.flight() {
            return self.measure_flight(window, flight, &leg);
        }
        let shape = stamp.hazard.geometry()?;
        if stamp.spot.is_some() && stamp.top_speed > 0.0 {
            return self.measure_moving_source(window, shape, &leg);
        }
        let mut approach = shape.approach(&leg, &self.subject_for(&known))?;
        // Being seen is a cost of the way, and no reason to leave a place.
        approach.toll = if stays { 0.0 } else { approach.toll };
        self.judge(window, approach, stamp.spot.as_ref(), still)
    }

    /// The flying body and its blasts together.
    fn measure_flight(
        &self,
        window: &KnownWindow,
        flight: &Flight,
        leg: &Leg,
    ) -> Option<Encounter> {
        let (role, subject) = (window.known.role, self.subject_for(&window.known));
        let still = leg.from == leg.to;
        let blasted = |blast: &BlastShape, spot: Option<&Spot>| {
            let (from, until) = blast.span();
            self.judge(window, blast.approach(&leg.cut(from, until)?, &subject)?, spot, still)
        };
        let struck = (role != Role::Owner).then(|| flight.approach(leg, &subject)).flatten();
        let struck = struck.and_then(|it| self.judge(window, it, None, still));
        let on_body = flight.on_body.as_ref().filter(|_| role != Role::Struck);
        let on_body = on_body.and_then(|it| blasted(it, Some(&Spot::new(it.center, 0.0))));
        let end = flight.end.as_ref().and_then(|it| blasted(it, window.stamp.spot.as_ref()));
        [struck, on_body, end].into_iter().flatten().reduce(Encounter::and)
    }

    /// A shape whose shadows move with it.
    fn measure_moving_source(
        &self,
        window: &KnownWindow,
        shape: &dyn Geometry,
        leg: &Leg,
    ) -> Option<Encounter> {
        let subject = self.subject_for(&window.known);
        let way = shape.source(leg.start)?.xz().distance(shape.source(leg.end)?.xz());
        let count = (way / SOURCE_STEP).ceil().clamp(1.0, MAX_SOURCES);
        // It may stop long before the leg ends.
        let step = (way / window.stamp.top_speed).min(leg.end - leg.start) / count;
        let parts = (0..count as u32).filter_map(|index| {
            self.count(work::MEETING);
            let start = leg.start + step * index as f32;
            let end = if index + 1 == count as u32 { leg.end } else { start + step };
            let approach = shape.approach(&leg.cut(start, end)?, &subject)?;
            let spot = Spot::new(shape.source(approach.time)?, 0.0);
            self.judge(window, approach, Some(&spot), leg.from == leg.to)
        });
        parts.reduce(Encounter::and)
    }

    /// What an approach comes to, given the cover from its `spot`. `still` is whether the body could
    /// crouch.
    #[inline]
    fn judge(
        &self,
        window: &KnownWindow,
        approach: Approach,
        spot: Option<&Spot>,
        still: bool,
    ) -> Option<Encounter> {
        let KnownWindow { stamp, offset, known, .. } = *window;
        let severity = approach.severity(known.weight);
        if approach.closeness() >= 1.0 || severity + approach.toll == 0.0 {
            return None;
        }
        let shelter = match spot {
            _ if approach.ducks => Shelter::Crouched,
            Some(spot) if self.seeks_cover => {
                let (feet, spread) = (approach.position, approach.room - known.margin);
                let body = &self.subject_for(&known);
                let exposure = Exposure { rays: &self.sightlines(), spot, body, feet, spread };
                match stamp.hazard.line_of_fire() {
                    Some(_) => exposure.shelter_from_aim(still),
                    None => exposure.shelter(still),
                }
            }
            Some(_) | None => Shelter::None,
        };
        let hidden = shelter.closeness();
        let is_unseen = hidden.is_some() && severity == 0.0 && shelter != Shelter::Crouched;
        if shelter == Shelter::Full || is_unseen || hidden.is_some() && approach.room <= 0.0 {
            return None;
        }
        let (closeness, gap) = match hidden {
            Some(least) => {
                let closeness = approach.closeness().max(least);
                (closeness, closeness * approach.room)
            }
            None if shelter == Shelter::Chest => {
                (approach.closeness().max(0.0), approach.gap.max(0.0))
            }
            None => (approach.closeness(), approach.gap),
        };
        // Fading to nothing at the edge of the room spares the costs a step there.
        let chance = hit_chance(gap, approach.room - known.margin) * (1.0 - closeness.max(0.0));
        let weight = if hidden.is_some() { 0.0 } else { known.weight };
        Some(Encounter {
            threat: known.threat,
            position: approach.position,
            time: approach.time + offset,
            passed: window.until,
            closeness,
            chance: chance * severity,
            damage: approach.damage * weight,
            exposure: shelter.exposure(),
            adds_up: approach.per_second.is_some(),
            severity,
            toll: approach.toll * weight,
            crouched: shelter == Shelter::Crouched,
        })
    }

    /// When the encounter that `window` holds for `leg` begins, or with `last`, ends.
    pub(crate) fn edge_of(&self, window: &KnownWindow, leg: &Leg, last: bool) -> f32 {
        let start = leg.start.max(window.from);
        let end = leg.end.min(window.until);
        if leg.from == leg.to && window.stamp.hazard.ground_position().is_some() {
            return if last { end } else { start };
        }
        let mut low = start;
        let mut high = end;
        for _ in 0..BISECTIONS {
            let middle = low.midpoint(high);
            let part = if last { leg.cut(middle, end) } else { leg.cut(start, middle) };
            if part.and_then(|part| self.meet(window, &part)).is_some() == last {
                low = middle;
            } else {
                high = middle;
            }
        }
        if last { high } else { low }
    }
}
