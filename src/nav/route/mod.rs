//! Plain routes: the shortest way for a round body, with no regard for danger or time.
//!
//! A route is a straight line if it can be. Otherwise [`search`] runs over the gates of a
//! [`network`] of regions, guided by [`landmarks`], and [`taut`] pulls the result straight.
//! [`local`] searches cell by cell: inside one region, and for the shortest routes.

mod cell_map;
mod history;
mod landmarks;
mod local;
mod nearest;
mod network;
mod networks;
mod patch;
mod search;
mod taut;

use glam::Vec3;

use super::{CellId, Grid, Link, LinkId, Terrain, Walker};
use crate::Result;
use crate::util::check;
pub(super) use history::History;
use local::CellSearch;
pub(crate) use network::Network;
pub(super) use networks::Networks;
use search::GateSearch;
use taut::{Corner, StringPuller};

/// Routes of up to this many cells are checked against a search cell by cell. On them, a gate that
/// lies a little off the best line could tip the choice between two ways around an obstacle.
const SHORT: f32 = 64.0;
/// That search looks only for a route that costs less than this share of the one at hand.
const CLEARLY_BETTER: f32 = 0.98;
/// That search stays within this many chunks.
const SHORT_CHUNKS: usize = 16;
/// Few routes have more corners than this when they are found, and before they are pulled taut.
const USUAL_CORNERS: usize = 128;
const USUAL_STEPS: usize = 1024;

/// One corner of a plain route.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct RoutePoint {
    /// Where the feet are, in meters.
    pub position: Vec3,
    /// The link by which to leave this point. The next point is its far end.
    pub link: Option<LinkId>,
}

impl From<Vec3> for RoutePoint {
    fn from(position: Vec3) -> Self {
        Self { position, link: None }
    }
}

/// How a search for a plain route ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum RouteStatus {
    /// The route was found.
    Found,
    /// No way between the two places is wide enough.
    Unreachable,
    /// The start is not on the grid or near it.
    StartOffGrid,
    /// The goal is not on the grid or near it.
    GoalOffGrid,
}

/// Finds plain routes. It holds only scratch memory: keep one for each thread.
#[derive(Clone, Debug, Default)]
pub struct Router {
    search: GateSearch,
    local: CellSearch,
    taut: StringPuller,
    corners: Vec<Corner>,
    work: u32,
}

impl Router {
    /// What it counts for in [`Self::work`] to follow a straight line, to put both ends of a route
    /// on the grid, and to pull it taut around one corner.
    pub(crate) const LINE_WORK: u32 = 8;
    const ENDS_WORK: u32 = 10;
    const CORNER_WORK: u32 = 20;

    /// Fills `route` with straight legs from `from` to `to`. Where the body does not fit at `to`,
    /// the route ends at the nearest place where it does. `route` is left empty unless one is found.
    ///
    /// The radius is rounded up to a multiple of 5 cm. The first route for each such radius,
    /// drop and climb prepares the terrain for it, unless [`Terrain::prepare`] has.
    pub fn find(
        &mut self,
        terrain: &Terrain,
        from: Vec3,
        to: Vec3,
        walker: Walker,
        route: &mut Vec<RoutePoint>,
    ) -> Result<RouteStatus> {
        self.route(terrain, [from, to], walker, true, route)
    }

    /// Like [`Self::find`], for a route that is weighed and not walked. It costs far less to find,
    /// and may be a few percent longer.
    pub(crate) fn sketch(
        &mut self,
        terrain: &Terrain,
        from: Vec3,
        to: Vec3,
        walker: Walker,
        route: &mut Vec<RoutePoint>,
    ) -> bool {
        route.clear();
        self.route(terrain, [from, to], walker, false, route) == Ok(RouteStatus::Found)
    }

    fn route(
        &mut self,
        terrain: &Terrain,
        [from, to]: [Vec3; 2],
        walker: Walker,
        polish: bool,
        route: &mut Vec<RoutePoint>,
    ) -> Result<RouteStatus> {
        check::position("from", from)?;
        check::position("to", to)?;
        let grid = terrain.grid();
        let network = terrain.network(walker)?;
        let radius = network.body.radius;
        self.make_room(grid, network, polish);
        route.clear();
        route.reserve(USUAL_CORNERS);
        self.work = Self::ENDS_WORK + Self::LINE_WORK;
        let Some(start) = grid.foothold(from, radius) else { return Ok(RouteStatus::StartOffGrid) };
        let Some(goal) = grid.foothold(to, radius) else { return Ok(RouteStatus::GoalOffGrid) };
        if !network.leads(start, goal) {
            return Ok(RouteStatus::Unreachable);
        }
        let first = Corner::near(grid, from, start);
        let last = Corner::near(grid, to, goal);
        let last = Some(last).filter(|last| last.fits(radius));
        self.corners.clear();
        self.corners.push(first);
        if let Some(last) = last.filter(|last| first.plain_line(grid, last, radius).is_some()) {
            self.corners.push(last);
        } else {
            let found =
                self.search.run(grid, network, [start, goal], walker.speed, &mut self.corners);
            self.work += self.search.work();
            if !found {
                return Ok(RouteStatus::Unreachable);
            }
            self.finish(grid, last, radius);
            if polish {
                taut::slide(grid, radius, &mut self.corners);
                self.improve(grid, [start, goal], last, radius);
            }
        }
        route.extend(self.corners.iter().map(|it| RoutePoint { position: it.at, link: it.link }));
        route.dedup_by(|next, kept| {
            let repeats = next.position == kept.position && kept.link.is_none();
            kept.link = if repeats { next.link } else { kept.link };
            repeats
        });
        if let [only] = route[..] {
            route.push(only);
        }
        Ok(RouteStatus::Found)
    }

    /// The work of the last route: the gates and cells that it touched, and a few more for each
    /// line that it followed. The same question always takes the same work.
    pub fn work(&self) -> u32 {
        self.work
    }

    /// Takes more memory than routes need as a rule, so that a game that is under way takes none.
    fn make_room(&mut self, grid: &Grid, network: &Network, polish: bool) {
        if self.corners.capacity() == 0 {
            self.corners.reserve(USUAL_STEPS);
            self.taut.make_room();
            self.search.make_room(grid, network);
        }
        if polish {
            self.local.make_room(grid, SHORT_CHUNKS);
        }
    }

    /// Ends the route at `last`, and pulls it taut.
    fn finish(&mut self, grid: &Grid, last: Option<Corner>, radius: f32) {
        if let Some(last) = last {
            taut::extend(grid, &mut self.corners, last);
        }
        self.taut.pull(grid, radius, &mut self.corners, 0);
        self.work += Self::CORNER_WORK * self.corners.len() as u32;
    }

    /// Replaces a short route if a search cell by cell finds a clearly better one.
    fn improve(&mut self, grid: &Grid, ends: [CellId; 2], last: Option<Corner>, radius: f32) {
        let [start, goal] = ends;
        let Some(&Corner { cost, .. }) = self.corners.last() else { return };
        let length: f32 = self.corners.windows(2).map(|leg| leg[0].distance(&leg[1])).sum();
        if length > SHORT * grid.cell_size() || self.corners.iter().any(|it| it.link.is_some()) {
            return;
        }
        self.local.begin(grid, start, radius, None);
        if self.local.reach(grid, goal, cost * CLEARLY_BETTER) {
            self.corners.truncate(1);
            self.local.append(grid, goal, false, &mut self.corners);
            self.finish(grid, last, radius);
            taut::slide(grid, radius, &mut self.corners);
        }
        self.work += self.local.work();
    }
}

impl Terrain {
    /// Prepares routes for bodies of `radius` meters, which takes about as long as baking. Call it
    /// while loading, or the first route for that radius does it. Changes keep them prepared.
    pub fn prepare(&self, radius: f32) -> Result<()> {
        self.prepare_for(Walker::new(radius, 0.0))
    }

    /// The same for a body with its own drop and climb.
    pub fn prepare_for(&self, walker: Walker) -> Result<()> {
        self.network(walker).map(drop)
    }

    /// Whether [`Router::find`] would find a route for a body of `radius` meters. It takes no search.
    pub fn reachable(&self, from: Vec3, to: Vec3, radius: f32) -> Result<bool> {
        self.reachable_by(from, to, Walker::new(radius, 0.0))
    }

    /// The same for a body with its own drop and climb.
    pub fn reachable_by(&self, from: Vec3, to: Vec3, walker: Walker) -> Result<bool> {
        check::position("from", from)?;
        check::position("to", to)?;
        let network = self.network(walker)?;
        let [start, goal] = [from, to].map(|at| self.grid.foothold(at, network.body.radius));
        Ok(start.zip(goal).is_some_and(|(start, goal)| network.leads(start, goal)))
    }

    /// The drops and climbs that a body can take, tagged [`Link::DROP`] and [`Link::CLIMB`]. They
    /// are found when the terrain is prepared for it.
    pub fn ledges(&self, walker: Walker) -> Result<impl Iterator<Item = (LinkId, &Link)>> {
        Ok(self.network(walker)?.ledges.iter())
    }

    pub(crate) fn network(&self, walker: Walker) -> Result<&Network> {
        self.networks.get(&self.grid, self.collision(), walker)
    }
}
