//! The questions that a game asks of the danger map.

use glam::{IVec2, Vec3};

use super::geometry::MAX_TIME;
use super::harm::{Encounter, Leg};
use super::listing;
use super::map::{DangerMap, Window, check_clock};
use super::raster::center_of;
use super::subject::Subject;
use super::view::DangerView;
use crate::debug::Shape;
use crate::nav::Terrain;
use crate::util::{check, math2d};
use crate::{Result, ThreatId};

/// The longest path that is checked, in meters.
const MAX_PATH_LENGTH: f32 = 100_000.0;

/// A threat that reaches a body, or comes within the room that the body wants.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Danger {
    /// The threat.
    pub threat: ThreatId,
    /// Where the body's feet are then.
    pub position: Vec3,
    /// Seconds from now.
    pub time: f32,
    /// The damage if the forecast is exact: 0 for a near miss. A lingering area gives its damage
    /// over the time asked about, up to 30 s, and a line of fire that of its worst burst or pass.
    pub damage: f32,
}

impl From<Encounter> for Danger {
    fn from(Encounter { threat, position, time, damage, .. }: Encounter) -> Self {
        Self { threat, position, time, damage }
    }
}

impl DangerMap {
    /// The windows at `feet`, maybe with past ones. A threat that the level shields them from has none.
    pub fn windows_at(
        &self,
        terrain: &Terrain,
        now: f64,
        feet: Vec3,
    ) -> impl Iterator<Item = Window> {
        let view = DangerView::new(self, terrain, now, self.coverage().largest);
        let mut found = Vec::new();
        if feet.is_finite() && check_clock(now).is_ok() {
            let exposed = view.windows(feet).filter(|it| view.is_exposed(it, feet));
            found.extend(exposed.map(Window::from));
        }
        found.sort_by_key(|window| window.threat);
        found.into_iter()
    }

    /// The map as it concerns one body, at one moment. `subject` must be within the coverage.
    pub fn view<'a>(
        &'a self,
        terrain: &'a Terrain,
        now: f64,
        subject: Subject,
    ) -> Result<DangerView<'a>> {
        check_clock(now)?;
        self.coverage().admit(subject)?;
        Ok(DangerView::new(self, terrain, now, subject))
    }

    /// Passes on a [`Shape::Danger`] for each cell in which a body of `radius` would yet be hurt.
    pub fn debug_shapes(
        &self,
        terrain: &Terrain,
        now: f64,
        radius: f32,
        mut draw: impl FnMut(ThreatId, Shape),
    ) {
        if check_clock(now).and(Subject::new(radius).check()).is_err() {
            return;
        }
        for (threat, ()) in self.ids.iter() {
            self.draw(terrain, now, radius, threat, &mut |shape| draw(threat, shape));
        }
    }

    pub(crate) fn draw(
        &self,
        terrain: &Terrain,
        now: f64,
        radius: f32,
        threat: ThreatId,
        draw: &mut dyn FnMut(Shape),
    ) {
        let Some(stamp) = self.stamp_of(threat) else { return };
        let grid = terrain.grid();
        let view = DangerView::new(self, terrain, now, Subject::new(radius));
        let Some(known) = view.perceived(threat) else { return };
        let mut draw_cell = |column: IVec2, floor: f32, span: (f32, f32)| {
            let center = math2d::lift(center_of(grid, column), floor);
            let window = view.known_window(known, stamp, span);
            let stay = Leg::still(center, 0.0, MAX_TIME);
            if stamp.reaches(grid, center, &Subject::new(radius))
                && let Some(Encounter { damage, .. }) = view.meet(&window, &stay)
            {
                let [from, until] = match stamp.hazard.is_timed() {
                    true => [window.from.max(0.0), window.until],
                    false => [false, true].map(|last| view.edge_of(&window, &stay, last)),
                };
                draw(Shape::Danger { center, size: grid.cell_size(), from, until, damage });
            }
        };
        if !stamp.is_listed() {
            let intervals = stamp.raster.iter();
            return intervals.for_each(|(at, it)| draw_cell(at, it.floor, (it.from, it.until)));
        }
        let Some(shape) = stamp.hazard.geometry() else { return };
        let age = (now - stamp.start) as f32;
        for column in listing::columns(&stamp.raster) {
            for floor in grid.cells_in(column).map(|cell| grid.height(cell)) {
                let center = math2d::lift(center_of(grid, column), floor);
                let span = match stamp.hazard.is_timed() {
                    true => shape.window(center, 0.0, &Subject::new(radius), age),
                    false => Some(stamp.span),
                };
                span.into_iter().for_each(|span| draw_cell(column, floor, span));
            }
        }
    }
}

impl DangerView<'_> {
    /// The worst danger to a body that stands at `feet`, `time` seconds from now. A blast lasts
    /// 0.02 s, so to ask about a span use [`Self::danger_during`].
    pub fn danger_at(&self, feet: Vec3, time: f32) -> Result<Option<Danger>> {
        check::range("time", time, 0.0..=MAX_TIME, "s")?;
        self.danger_during(feet, time, time)
    }

    /// The worst danger to a body that stands at `feet` between two times, in seconds from now. Its
    /// time is when that threat first hurts.
    pub fn danger_during(&self, feet: Vec3, from: f32, until: f32) -> Result<Option<Danger>> {
        check::position("feet", feet)?;
        check::range("from", from, 0.0..=MAX_TIME, "s")?;
        check::range("until", until, from..=f32::INFINITY, "s")?;
        let stay = Leg::still(feet, from, until);
        let view = self.standing_at(feet);
        let meet = |window| self.meet(&window, &stay).filter(|it| !it.crouched);
        let worse = |a: &Encounter, b: &Encounter| {
            a.damage.total_cmp(&b.damage).then(b.closeness.total_cmp(&a.closeness))
        };
        let Some(mut worst) = view.windows(feet).filter_map(meet).max_by(worse) else {
            return Ok(None);
        };
        // A gun that sweeps comes back, and its worst stretch may be a late one.
        let own = view.windows(feet).filter(|window| window.known.threat == worst.threat);
        let hits = own.filter_map(meet).filter(|it| it.damage > 0.0);
        worst.time = hits.map(|it| it.time).fold(worst.time, f32::min);
        Ok(Some(worst.into()))
    }

    /// Seconds until a body that stands at `feet` is in danger, or `None` if it never is.
    pub fn seconds_until_unsafe(&self, feet: Vec3) -> Result<Option<f32>> {
        check::position("feet", feet)?;
        Ok(self.first_danger(&Leg::still(feet, 0.0, f32::INFINITY)).map(|danger| danger.time))
    }

    /// The first danger to a body that sets off now along `path` at `speed` m/s, or `None` if it
    /// gets to the end safely. The path's points must lie on the floor, with one wherever the
    /// slope changes.
    pub fn check_path(&self, path: &[Vec3], speed: f32) -> Result<Option<Danger>> {
        check::range("speed", speed, 0.01..=check::MAX_SPEED, "m/s")?;
        path.iter().try_for_each(|&point| check::position("path", point))?;
        let length = path.windows(2).map(|pair| pair[0].distance(pair[1])).sum();
        check::range("the length of path", length, 0.0..=MAX_PATH_LENGTH, "m")?;
        let mut start = 0.0;
        for (index, &to) in path.iter().enumerate() {
            let from = path[index.saturating_sub(1)];
            let leg = Leg { from, to, start, end: start + from.distance(to) / speed };
            if let Some(danger) = self.pieces(&leg).find_map(|piece| self.first_danger(&piece)) {
                return Ok(Some(danger));
            }
            start = leg.end;
        }
        Ok(None)
    }

    /// Where and when a short or still leg is first in danger.
    fn first_danger(&self, leg: &Leg) -> Option<Danger> {
        let middle = leg.from.midpoint(leg.to);
        let view = self.standing_at(middle);
        let dangers = view.windows(middle).filter_map(|window| {
            let met = self.meet(&window, leg).filter(|met| !met.crouched)?;
            let time = self.edge_of(&window, leg, false);
            Some(Danger { time, position: leg.at(time), ..met.into() })
        });
        dangers.min_by(|a, b| a.time.total_cmp(&b.time))
    }
}
