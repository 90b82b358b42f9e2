//! The map as one body sees it: its own size, and only the threats that it knows.

use glam::{Vec3, Vec3Swizzles};
use serde::{Deserialize, Serialize};

use super::geometry::Geometry;
use super::harm::Leg;
use super::map::{DangerMap, Window};
use super::shelter::Sightlines;
use super::stamp::Stamp;
use super::subject::Subject;
use crate::ThreatId;
use crate::nav::{Floor, Obstacles, Terrain};
use crate::util::math2d::Bounds;
use crate::util::work::Meter;

/// A threat has at most so many windows at a place. The last holds all that follow.
const MAX_WINDOWS: u8 = 6;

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
    pub role: Role,
}

/// What a body is to a thing in flight.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) enum Role {
    #[default]
    Bystander,
    /// It fired it, so only the blasts concern it.
    Owner,
    /// It is the first in its way, so there is no blast there once it has stepped aside.
    Struck,
}

/// A [`DangerMap`] as it concerns one body at one moment. Times are seconds from that moment.
#[derive(Clone, Copy)]
pub struct DangerView<'a> {
    pub(super) map: &'a DangerMap,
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
    pub(super) seeks_cover: bool,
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

    pub(crate) fn subject(&self) -> &Subject {
        &self.subject
    }

    pub(crate) fn radius(&self) -> f32 {
        self.subject.radius
    }

    #[inline]
    pub(super) fn perceived(&self, threat: ThreatId) -> Option<PerceivedThreat> {
        let Subject { margin, caution, .. } = self.subject;
        let role = Role::Bystander;
        let usual = PerceivedThreat { threat, weight: 1.0, late: 0.0, margin, caution, role };
        let known = self.known.iter().find(|it| it.threat == threat).copied();
        known.or(self.knows_the_rest.then_some(usual)).filter(|it| it.weight > 0.0)
    }

    /// The windows at a place that the body knows of.
    #[inline]
    pub(crate) fn windows(
        &self,
        feet: Vec3,
    ) -> impl Iterator<Item = KnownWindow<'a>> + use<'a, '_> {
        self.windows_with(feet, |stamp| stamp.hazard.is_timed())
    }

    /// The same, with only the first window of a threat unless it `recurs`.
    #[inline(always)]
    pub(super) fn windows_with<F: Fn(&Stamp) -> bool>(
        &self,
        feet: Vec3,
        recurs: F,
    ) -> impl Iterator<Item = KnownWindow<'a>> + use<'a, '_, F> {
        let column = DangerMap::column_of(self.terrain.grid(), feet);
        let mut intervals = self.map.intervals(column, feet.y, |threat| self.perceived(threat));
        let mut listed = self.map.listed(column);
        // The last window of a threat that may have more, and how many it has had.
        let mut recurring: Option<(KnownWindow, u8)> = None;
        // The next stamp to try, once the cell's windows are used up.
        let mut next = 0;
        std::iter::from_fn(
            #[inline(always)]
            move || {
                if let Some((last, count)) = recurring.take() {
                    recurring = self.window_after(&last, count, feet).map(|it| (it, count + 1));
                    if let Some((window, _)) = recurring {
                        return Some(window);
                    }
                }
                // What is listed comes first, since it is the quickest to measure.
                let first = listed.find_map(|(threat, stamp)| {
                    self.listed_window(self.perceived(threat)?, stamp, feet, 0.0)
                });
                recurring = first.filter(|it| recurs(it.stamp)).map(|it| (it, 1));
                first.or_else(|| match intervals.next() {
                    Some((known, stamp, it)) => {
                        Some(self.known_window(known, stamp, (it.from, it.until)))
                    }
                    None if self.off_floor => self.next_window_off_floor(feet, &mut next),
                    None => None,
                })
            },
        )
    }

    /// The first window of a listed threat at a place. Of several, the first to end later than `after`.
    #[inline]
    pub(super) fn listed_window(
        &self,
        known: PerceivedThreat,
        stamp: &'a Stamp,
        feet: Vec3,
        after: f32,
    ) -> Option<KnownWindow<'a>> {
        let (subject, grid) = (self.subject_for(&known), self.terrain.grid());
        let whole = self.known_window(known, stamp, stamp.span);
        if !stamp.hazard.is_timed() {
            return stamp.reaches(grid, feet, &subject).then_some(whole);
        }
        let shape = stamp.hazard.geometry()?;
        let times = shape.window(feet, grid.cell_size(), &subject, after - whole.offset)?;
        Some(self.known_window(known, stamp, times))
    }

    /// The window that follows a threat's `last` at a place, where it has had `count`.
    pub(super) fn window_after(
        &self,
        last: &KnownWindow<'a>,
        count: u8,
        feet: Vec3,
    ) -> Option<KnownWindow<'a>> {
        if count >= MAX_WINDOWS || !last.stamp.hazard.is_timed() {
            return None;
        }
        // Rounding must not bring the same one back.
        let next = self.listed_window(last.known, last.stamp, feet, last.until + 1e-3)?;
        let until =
            if count + 1 == MAX_WINDOWS { next.stamp.span.1 + next.offset } else { next.until };
        Some(KnownWindow { from: next.from.max(last.until), until, ..next })
    }

    /// The whole span of the `next` sweep or a later one, as a window for feet that are on no floor.
    #[cold]
    fn next_window_off_floor(&self, feet: Vec3, next: &mut usize) -> Option<KnownWindow<'a>> {
        if DangerMap::is_on_floor(self.terrain.grid(), feet) {
            return None;
        }
        self.map.stamps()[*next..].iter().find_map(|stamp| {
            *next += 1;
            let sweep = stamp.threat.filter(|_| !stamp.is_listed() && !stamp.bounds.is_empty())?;
            Some(self.known_window(self.perceived(sweep)?, stamp, stamp.span))
        })
    }

    /// The ground of each threat that it heeds, and the seconds until that is over.
    pub(crate) fn heeded(&self) -> impl Iterator<Item = (Bounds, f32)> {
        self.known.iter().filter(|it| it.weight > 0.0).filter_map(|it| {
            Some((self.map.bounds(it.threat), self.map.time_left(it.threat, self.now)? + it.late))
        })
    }

    /// Seconds until all that it may know of is over.
    pub(crate) fn horizon(&self) -> f32 {
        let all = if self.knows_the_rest { self.map.stamps() } else { &[] };
        let rest = all.iter().filter_map(|it| self.map.time_left(it.threat?, self.now));
        self.heeded().map(|it| it.1).chain(rest).fold(0.0, f32::max)
    }

    /// Where the danger of each threat that it knows comes from, if cover can be had from that.
    pub(crate) fn sources(&self) -> impl Iterator<Item = Vec3> {
        let heeded = self.known.iter().filter_map(|it| Some(self.heeded_stamp(it)?.0));
        let is_unlisted = |id| self.known.iter().all(|it| it.threat != id);
        let all = if self.knows_the_rest { self.map.stamps() } else { &[] };
        let rest = all.iter().filter(move |it| it.threat.is_some_and(is_unlisted));
        let live = heeded.chain(rest).filter(|it| it.start + f64::from(it.span.1) >= self.now);
        live.filter_map(|it| Some(it.spot.as_ref()?.source))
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

    #[inline]
    pub(super) fn count(&self, work: u64) {
        self.meter.inspect(|meter| meter.add(work));
    }

    pub(crate) fn sightlines(&self) -> Sightlines<'a> {
        Sightlines::new(self.terrain, self.obstacles, self.meter)
    }

    /// Whether neither the level nor an obstacle lies between a source of danger and a point.
    pub(crate) fn is_in_sight(&self, source: Vec3, point: Vec3) -> bool {
        self.sightlines().sees(source, point)
    }

    /// Whether any of a body that stands at `feet` is open to a window's threat.
    pub(super) fn is_exposed(&self, window: &KnownWindow, feet: Vec3) -> bool {
        let shielded = window.stamp.spot.as_ref().filter(|_| !window.stamp.has_moving_source());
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
            !stamp.has_moving_source()
                && stamp.hazard.geometry().is_some_and(would_hurt)
                && !self.is_in_sight(spot.source, head)
        })
    }
}

/// A window in a view's own time.
#[derive(Clone, Copy)]
pub(crate) struct KnownWindow<'a> {
    pub from: f32,
    pub until: f32,
    pub(super) stamp: &'a Stamp,
    /// Added to the hazard's times, it gives the view's.
    pub(super) offset: f32,
    pub(super) known: PerceivedThreat,
}

impl From<KnownWindow<'_>> for Window {
    fn from(KnownWindow { from, until, known, .. }: KnownWindow) -> Self {
        Self { threat: known.threat, from, until }
    }
}
