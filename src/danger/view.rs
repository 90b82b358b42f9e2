//! The map as one body sees it: its own size, and only the threats that it knows.

use glam::{Vec3, Vec3Swizzles};
use serde::{Deserialize, Serialize};

use super::geometry::Geometry;
use super::harm::{Encounter, Leg, hit_chance};
use super::map::{DangerMap, Window};
use super::shelter::{Exposure, Shelter, Sightlines};
use super::stamp::Stamp;
use super::subject::Subject;
use crate::ThreatId;
use crate::nav::{Floor, Obstacles, Terrain};
use crate::util::math2d::Bounds;
use crate::util::work::{self, Meter};

/// Halvings that find a moment of contact, to a millisecond within a minute.
const BISECTIONS: usize = 16;
/// A body that is in full sight of a hazard is taken to stay so for this many meters of one leg.
const STILL_IN_SIGHT: f32 = 1.0;

/// How a body takes one threat.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct PerceivedThreat {
    pub threat: ThreatId,
    /// Multiplies the damage; 0 ignores the threat.
    pub weight: f32,
    /// Seconds by which the body wrongly expects it later.
    pub late: f32,
    pub margin: f32,
    pub caution: f32,
}

/// A [`DangerMap`] as it concerns one body at one moment. Times are seconds from that moment.
#[derive(Clone, Copy)]
pub struct DangerView<'a> {
    map: &'a DangerMap,
    terrain: &'a Terrain,
    obstacles: Obstacles<'a>,
    now: f64,
    subject: Subject,
    known: &'a [PerceivedThreat],
    /// Whether threats that are not in `known` count.
    knows_the_rest: bool,
    /// Whether it may be asked about places that are on no floor. Those have no cell, so every sweep
    /// is tried there.
    off_floor: bool,
    /// Whether the level and obstacles are asked for cover.
    seeks_cover: bool,
    /// Counts the work of measuring.
    meter: Option<&'a Meter>,
}

impl<'a> DangerView<'a> {
    pub(crate) fn new(
        map: &'a DangerMap,
        terrain: &'a Terrain,
        now: f64,
        subject: Subject,
    ) -> Self {
        let obstacles = Obstacles::default();
        Self {
            map,
            terrain,
            obstacles,
            now,
            subject,
            known: &[],
            knows_the_rest: true,
            off_floor: false,
            seeks_cover: true,
            meter: None,
        }
    }

    /// The same view, with obstacles that are in the way and give cover.
    pub(crate) fn among(self, obstacles: Obstacles<'a>) -> Self {
        Self { obstacles, ..self }
    }

    pub(crate) fn metered(self, meter: &'a Meter) -> Self {
        Self { meter: Some(meter), ..self }
    }

    /// The same view, as if nothing gave cover. It casts no rays.
    pub(crate) fn in_the_open(self) -> Self {
        Self { seeks_cover: false, ..self }
    }

    #[inline]
    pub(crate) fn floor(&self) -> Floor<'a> {
        Floor { grid: self.terrain.grid(), obstacles: self.obstacles }
    }

    pub(crate) fn knowing(self, known: &'a [PerceivedThreat], the_rest: bool) -> Self {
        Self { known, knows_the_rest: the_rest, ..self }
    }

    /// The same view, for a body that is at `feet`, whether or not that is on a floor.
    #[inline]
    pub(crate) fn standing_at(self, feet: Vec3) -> Self {
        Self { off_floor: !DangerMap::is_on_floor(self.terrain.grid(), feet), ..self }
    }

    /// The same view, for a body that falls or is on a link.
    pub(crate) fn airborne(self) -> Self {
        Self { off_floor: true, ..self }
    }

    pub(crate) fn is_off_floor(&self) -> bool {
        self.off_floor
    }

    /// The same view from another moment.
    pub(crate) fn at(self, now: f64) -> Self {
        Self { now, ..self }
    }

    pub(crate) fn now(&self) -> f64 {
        self.now
    }

    /// Where a threat's danger comes from at some time.
    pub(crate) fn source(&self, threat: ThreatId, time: f32) -> Option<Vec3> {
        let (hazard, start) = self.map.hazard(threat)?;
        hazard.source(time + (self.now - start) as f32)
    }

    /// The ground of a threat that stays in one place.
    pub(crate) fn fixed_ground(&self, threat: ThreatId) -> Option<Bounds> {
        self.map.hazard(threat)?.0.ground_position().map(|_| self.map.bounds(threat))
    }

    pub(crate) fn terrain(&self) -> &'a Terrain {
        self.terrain
    }

    pub(crate) fn radius(&self) -> f32 {
        self.subject.radius
    }

    #[inline]
    pub(super) fn perceived(&self, threat: ThreatId) -> Option<PerceivedThreat> {
        let Subject { margin, caution, .. } = self.subject;
        let usual = PerceivedThreat { threat, weight: 1.0, late: 0.0, margin, caution };
        let known = self.known.iter().find(|it| it.threat == threat).copied();
        known.or(self.knows_the_rest.then_some(usual)).filter(|it| it.weight > 0.0)
    }

    /// The windows at a place that the body knows of.
    #[inline]
    pub(crate) fn windows(
        &self,
        feet: Vec3,
    ) -> impl Iterator<Item = KnownWindow<'a>> + use<'a, '_> {
        let column = DangerMap::column_of(self.terrain.grid(), feet);
        let mut intervals = self.map.intervals(column, feet.y, |threat| self.perceived(threat));
        let mut spots = self.map.spots(column);
        // The next stamp to try, once the cell's windows are used up.
        let mut next = 0;
        std::iter::from_fn(
            #[inline(always)]
            move || {
                // Spots come first, since they are the quickest to measure.
                let spot = spots.find_map(|(threat, stamp)| {
                    self.spot_window(self.perceived(threat)?, stamp, feet)
                });
                spot.or_else(|| match intervals.next() {
                    Some((known, stamp, it)) => {
                        Some(self.known_window(known, stamp, (it.from, it.until)))
                    }
                    None if self.off_floor => self.next_window_off_floor(feet, &mut next),
                    None => None,
                })
            },
        )
    }

    #[inline]
    fn spot_window(
        &self,
        known: PerceivedThreat,
        stamp: &'a Stamp,
        feet: Vec3,
    ) -> Option<KnownWindow<'a>> {
        let subject = self.subject_for(&known);
        let is_near = stamp.reaches(self.terrain.grid(), feet, &subject);
        is_near.then(|| self.known_window(known, stamp, stamp.span))
    }

    /// The whole span of the `next` sweep or a later one, as a window for feet that are on no floor.
    #[cold]
    fn next_window_off_floor(&self, feet: Vec3, next: &mut usize) -> Option<KnownWindow<'a>> {
        if DangerMap::is_on_floor(self.terrain.grid(), feet) {
            return None;
        }
        self.map.stamps()[*next..].iter().find_map(|stamp| {
            *next += 1;
            let sweep =
                stamp.threat.filter(|_| stamp.spot.is_none() && !stamp.bounds.is_empty())?;
            Some(self.known_window(self.perceived(sweep)?, stamp, stamp.span))
        })
    }

    /// The ground of each threat that it heeds, and the seconds until that is over.
    pub(crate) fn heeded(&self) -> impl Iterator<Item = (Bounds, f32)> {
        self.known.iter().filter(|it| it.weight > 0.0).filter_map(|it| {
            Some((self.map.bounds(it.threat), self.map.time_left(it.threat, self.now)? + it.late))
        })
    }

    /// Whether it knows of any window at a place. Its few threats mostly tell without the map.
    pub(crate) fn has_windows(&self, feet: Vec3) -> bool {
        let place = Bounds::around(feet.xz(), self.terrain.grid().cell_size() / 2.0);
        (self.knows_the_rest || self.off_floor || self.heeded().any(|it| it.0.overlaps(place)))
            && self.windows(feet).next().is_some()
    }

    #[inline]
    pub(super) fn known_window(
        &self,
        known: PerceivedThreat,
        stamp: &'a Stamp,
        (from, until): (f32, f32),
    ) -> KnownWindow<'a> {
        let offset = (stamp.start - self.now) as f32 + known.late;
        KnownWindow { from: from + offset, until: until + offset, stamp, offset, known }
    }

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

    pub(super) fn known(&self) -> &'a [PerceivedThreat] {
        self.known
    }

    /// The body, with the room that it wants from one threat.
    #[inline]
    pub(super) fn subject_for(&self, known: &PerceivedThreat) -> Subject {
        self.subject.wary(known.margin, known.caution)
    }

    /// The threats that it knows, if asking those is quicker than asking every cell on the way.
    #[inline]
    pub(super) fn few_threats(&self) -> Option<&'a [PerceivedThreat]> {
        (!self.knows_the_rest && !self.off_floor).then_some(self.known)
    }

    /// A threat's stamp if it is heeded, and what is added to its times to give the view's.
    #[inline]
    pub(super) fn heeded_stamp(&self, known: &PerceivedThreat) -> Option<(&'a Stamp, f32)> {
        let stamp = self.map.stamp_of(known.threat).filter(|_| known.weight > 0.0)?;
        Some((stamp, (stamp.start - self.now) as f32 + known.late))
    }

    /// Until when a body that walks on from a leg's start at up to `speed` m/s cannot meet a threat.
    #[inline]
    pub(super) fn far_until(&self, known: &PerceivedThreat, leg: &Leg, speed: f32) -> f32 {
        self.count(work::GLANCE_AT_THREAT);
        let Some((stamp, offset)) = self.heeded_stamp(known) else { return f32::INFINITY };
        let here = leg.from.xz();
        let to_ground = (stamp.bounds.min - here).max(here - stamp.bounds.max).max_element();
        let mut until = (leg.start + to_ground / speed).max(stamp.span.0 + offset);
        if until <= leg.end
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
            match stamp.spot {
                Some(_) => self.meet_spot(*known, stamp, offset, leg, found),
                None => self.meet_sweep(*known, stamp, offset, leg, found),
            }
        }
    }

    #[inline]
    pub(super) fn count(&self, work: u64) {
        self.meter.inspect(|meter| meter.add(work));
    }

    fn meet_sweep(
        &self,
        known: PerceivedThreat,
        stamp: &'a Stamp,
        offset: f32,
        leg: &Leg,
        found: &mut dyn FnMut(Encounter),
    ) {
        let subject = self.subject_for(&known);
        let Some(shape) = stamp.hazard.geometry() else { return };
        let always = KnownWindow { from: f32::MIN, until: f32::MAX, stamp, offset, known };
        shape.near_parts(&leg.later(-offset), &subject, &mut |part| {
            let Some(met) = self.meet(&always, &part.later(offset)) else { return };
            let column = DangerMap::column_of(self.terrain.grid(), met.position);
            let is_it = |threat| (threat == known.threat).then_some(());
            let mut ends = self.map.intervals(column, met.position.y, is_it);
            let open = ends.find_map(|it| Some(it.2.until + offset).filter(|&end| end >= met.time));
            found(Encounter { passed: open.unwrap_or(met.time), ..met });
        });
    }

    fn meet_spot(
        &self,
        known: PerceivedThreat,
        stamp: &'a Stamp,
        offset: f32,
        leg: &Leg,
        found: &mut dyn FnMut(Encounter),
    ) {
        let Some(leg) = leg.cut(stamp.span.0 + offset, stamp.span.1 + offset) else { return };
        let mut seen_at = Vec3::INFINITY;
        for piece in self.pieces(&leg) {
            let middle = piece.from.midpoint(piece.to);
            let is_seen = middle.distance_squared(seen_at) < STILL_IN_SIGHT * STILL_IN_SIGHT;
            let view = if is_seen { &self.in_the_open() } else { self };
            let window = self.spot_window(known, stamp, middle);
            if let Some(met) = window.and_then(|window| view.meet(&window, &piece)) {
                if !is_seen && met.exposure == 1.0 {
                    seen_at = middle;
                }
                found(met);
            }
        }
    }

    /// A leg cut into pieces of at most half a cell.
    pub(super) fn pieces(&self, leg: &Leg) -> impl Iterator<Item = Leg> + use<> {
        let halves = 2.0 * leg.from.distance(leg.to) / self.terrain.grid().cell_size();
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
        self.count(if still && stamp.spot.is_none() { 3 * work::MEETING } else { work::MEETING });
        let leg = leg.cut(window.from, window.until)?.later(-offset);
        let subject = self.subject_for(&known);
        let approach = stamp.hazard.geometry()?.approach(&leg, &subject)?;
        if approach.closeness() >= 1.0 {
            return None;
        }
        let shelter = match &stamp.spot {
            Some(spot) if spot.stopped_by_walls && self.seeks_cover => {
                let (feet, spread) = (approach.position, approach.room - known.margin);
                Exposure { rays: self.sightlines(), spot, body: &subject, feet, spread }
                    .shelter(still)
            }
            Some(_) | None => Shelter::None,
        };
        let hidden = shelter.closeness();
        if shelter == Shelter::Full || hidden.is_some() && approach.room <= 0.0 {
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
        Some(Encounter {
            threat: known.threat,
            position: approach.position,
            time: approach.time + offset,
            passed: window.until,
            closeness,
            chance,
            damage: if hidden.is_some() { 0.0 } else { approach.damage * known.weight },
            exposure: shelter.exposure(),
            adds_up: approach.adds_up,
            crouched: shelter == Shelter::Crouched,
        })
    }

    fn sightlines(&self) -> Sightlines<'a> {
        Sightlines::new(self.terrain, self.obstacles, self.meter)
    }

    /// Whether neither the level nor an obstacle lies between a source of danger and a point.
    pub(crate) fn is_in_sight(&self, source: Vec3, point: Vec3) -> bool {
        self.sightlines().sees(source, point)
    }

    /// Whether any of a body that stands at `feet` is open to a window's threat.
    pub(super) fn is_exposed(&self, window: &KnownWindow, feet: Vec3) -> bool {
        let shielded = window.stamp.spot.as_ref().filter(|spot| spot.stopped_by_walls);
        let heights = [self.subject.height, self.map.coverage().shortest];
        shielded.is_none_or(|spot| {
            heights.into_iter().any(|height| self.sightlines().sees_body(spot.source, feet, height))
        })
    }

    /// Whether only the level keeps a threat that stays in one place from hurting a body at `feet`.
    pub(crate) fn is_behind_cover(&self, threat: ThreatId, feet: Vec3) -> bool {
        let Some(stamp) = self.map.stamp_of(threat) else { return false };
        let would_hurt = |shape: &dyn Geometry| {
            let stay = Leg::still(feet, stamp.span.0, stamp.span.1);
            shape.reaches(feet, 0.0, &self.subject)
                && shape.approach(&stay, &self.subject).is_some_and(|it| it.gap < 0.0)
        };
        let head = feet + Vec3::Y * self.subject.height * Subject::HEAD;
        stamp.spot.as_ref().is_some_and(|spot| {
            spot.stopped_by_walls
                && stamp.hazard.geometry().is_some_and(would_hurt)
                && !self.is_in_sight(spot.source, head)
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

/// A window in a view's own time.
#[derive(Clone, Copy)]
pub(crate) struct KnownWindow<'a> {
    pub from: f32,
    pub until: f32,
    stamp: &'a Stamp,
    /// Added to the hazard's times, it gives the view's.
    offset: f32,
    known: PerceivedThreat,
}

impl From<KnownWindow<'_>> for Window {
    fn from(KnownWindow { from, until, known, .. }: KnownWindow) -> Self {
        Self { threat: known.threat, from, until }
    }
}
