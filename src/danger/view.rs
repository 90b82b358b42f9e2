//! The map as one body sees it: its own size, and only the threats that it knows.

use glam::{Vec3, Vec3Swizzles};
use serde::{Deserialize, Serialize};

use super::geometry::Geometry;
use super::harm::{Encounter, Leg, hit_chance};
use super::map::DangerMap;
use super::raster::{Cover, Interval};
use super::shelter::{NEGLIGIBLE_SPREAD, Shelter, Sightlines};
use super::stamp::Stamp;
use super::subject::Subject;
use crate::ThreatId;
use crate::nav::{Floor, Obstacles, Terrain};
use crate::util::math2d::Bounds;

/// Halvings that find a moment of contact, to a millisecond within a minute.
const BISECTIONS: usize = 16;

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
    /// Whether it may be asked about places that are on no floor. Those have no cell, so every threat
    /// is tried there.
    off_floor: bool,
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
        }
    }

    /// The same view, with obstacles that are in the way and give cover.
    pub(crate) fn among(self, obstacles: Obstacles<'a>) -> Self {
        Self { obstacles, ..self }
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
        // The next stamp to try, once the cell's windows are used up.
        let mut next = 0;
        std::iter::from_fn(
            #[inline(always)]
            move || match intervals.next() {
                Some((known, stamp, interval)) => Some(self.known_window(known, stamp, interval)),
                None if self.off_floor => self.next_window_off_floor(feet, &mut next),
                None => None,
            },
        )
    }

    /// The whole span of the `next` threat or a later one, as a window for feet that are on no floor.
    #[cold]
    fn next_window_off_floor(&self, feet: Vec3, next: &mut usize) -> Option<KnownWindow<'a>> {
        if DangerMap::is_on_floor(self.terrain.grid(), feet) {
            return None;
        }
        self.map.stamps()[*next..].iter().find_map(|stamp| {
            *next += 1;
            let known = self.perceived(stamp.threat.filter(|_| !stamp.bounds.is_empty())?)?;
            let cover = stamp.hazard.geometry()?.cover_off_floor(feet)?;
            let (from, until) = stamp.span;
            Some(self.known_window(known, stamp, &Interval { floor: feet.y, from, until, cover }))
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
        interval: &Interval,
    ) -> KnownWindow<'a> {
        let offset = (stamp.start - self.now) as f32 + known.late;
        let from = interval.from + offset;
        let until = interval.until + offset;
        KnownWindow { from, until, stamp, offset, cover: interval.cover, known }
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
        if self.knows_the_rest || self.off_floor {
            for piece in self.pieces(leg) {
                self.meet_near(piece.from.midpoint(piece.to), &piece, &mut found);
            }
            return;
        }
        // Asking its few threats is quicker than asking every cell on the way.
        let ground = leg.ground();
        for &known in self.known.iter().filter(|known| known.weight > 0.0) {
            let Some(stamp) = self.map.stamp_of(known.threat) else { continue };
            let offset = (stamp.start - self.now) as f32 + known.late;
            if leg.start - offset <= stamp.span.1
                && leg.end - offset >= stamp.span.0
                && stamp.bounds.overlaps(ground)
            {
                self.meet_threat(known, stamp, offset, leg, &mut found);
            }
        }
    }

    fn meet_threat(
        &self,
        known: PerceivedThreat,
        stamp: &'a Stamp,
        offset: f32,
        leg: &Leg,
        found: &mut dyn FnMut(Encounter),
    ) {
        let windows = |feet: Vec3| {
            let column = DangerMap::column_of(self.terrain.grid(), feet);
            let intervals =
                self.map.intervals(column, feet.y, |threat| (threat == known.threat).then_some(()));
            intervals.map(|it| self.known_window(known, stamp, it.2))
        };
        let subject = self.subject.wary(known.margin, known.caution);
        let Some(shape) = stamp.hazard.geometry() else { return };
        let mut meet_part = |part: &Leg| {
            let from = f32::MIN;
            let until = f32::MAX;
            let always = KnownWindow { from, until, stamp, offset, cover: Cover::Open, known };
            let Some(met) = self.meet(&always, &part.later(offset)) else { return };
            let open = windows(met.position).map(|it| it.until).find(|&end| end >= met.time);
            found(Encounter { passed: open.unwrap_or(met.time), ..met });
        };
        if shape.near_parts(&leg.later(-offset), &subject, &mut meet_part) {
            return;
        }
        let leg = leg.cut(stamp.span.0 + offset, stamp.span.1 + offset);
        let Some(leg) = leg.filter(|leg| shape.may_reach(leg.ground(), &subject)) else { return };
        for piece in self.pieces(&leg) {
            windows(piece.from.midpoint(piece.to))
                .filter_map(|it| self.meet(&it, &piece))
                .for_each(&mut *found);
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
        let leg = leg.cut(window.from, window.until)?.later(-offset);
        let subject = self.subject.wary(known.margin, known.caution);
        let approach = stamp.hazard.geometry()?.approach(&leg, &subject)?;
        if approach.closeness() >= 1.0 {
            return None;
        }
        let rays = || Some(self.sightlines(stamp.hazard.source(approach.time)?, approach.position));
        // Stamps know nothing of obstacles, so rays decide behind one.
        let is_behind_obstacle = !self.obstacles.is_empty()
            && matches!(window.cover, Cover::Open | Cover::Edge)
            && stamp.hazard.geometry()?.cover_off_floor(approach.position) == Some(Cover::Partial)
            && rays().is_some_and(|it| it.meet_obstacle(subject.height));
        let cover = if is_behind_obstacle { Cover::Partial } else { window.cover };
        let shelter = Shelter::in_cell(cover, || {
            let is_sure = approach.room - known.margin <= NEGLIGIBLE_SPREAD;
            Some(rays()?.shelter(cover, &subject, still, is_sure))
        });
        let hidden = shelter.closeness();
        if hidden.is_some() && approach.room <= 0.0 {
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

    fn sightlines(&self, source: Vec3, feet: Vec3) -> Sightlines<'a> {
        Sightlines { level: self.terrain.collision(), obstacles: self.obstacles, source, feet }
    }

    /// Whether neither the level nor an obstacle lies between a source of danger and a point.
    pub(crate) fn is_in_sight(&self, source: Vec3, point: Vec3) -> bool {
        self.sightlines(source, point).sees(source, point)
    }

    /// Whether only the level keeps a threat that stays in one place from hurting a body at `feet`.
    pub(crate) fn is_behind_cover(&self, threat: ThreatId, feet: Vec3) -> bool {
        let Some((hazard, _)) = self.map.hazard(threat) else { return false };
        let would_hurt = |shape: &dyn Geometry| {
            let (from, until) = shape.span();
            let approach = shape.approach(&Leg::still(feet, from, until), &self.subject);
            approach.is_some_and(|it| it.gap < 0.0)
                && shape.cover_off_floor(feet) == Some(Cover::Partial)
        };
        let head = feet + Vec3::Y * self.subject.height * Subject::HEAD;
        let is_hidden = |source| !self.is_in_sight(source, head);
        hazard.ground_position().is_some()
            && hazard.geometry().is_some_and(would_hurt)
            && hazard.source(0.0).is_some_and(is_hidden)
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
    cover: Cover,
    known: PerceivedThreat,
}
