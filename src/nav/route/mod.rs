//! Plain routes: the shortest way for a round body, with no regard for danger or time.
//!
//! A route is a straight line if it can be. Otherwise [`search`] runs over the gates of a
//! [`network`] of regions, guided by [`landmarks`], and each [`end`] joins it by the [`turns`] of
//! its region. [`wrap`] and [`taut`] pull the result straight, and [`short`] checks a short one.
//! [`ground`] follows lines over each patch's [`sheet`]s. [`local`] searches cell by cell: among
//! costs, and where turns find no way.

mod cell_map;
mod end;
mod ground;
mod history;
mod landmarks;
mod local;
mod nearest;
mod network;
mod networks;
mod patch;
mod posts;
mod queue;
mod search;
mod sheet;
mod short;
mod taut;
mod turns;
mod wrap;

use glam::Vec3;

use super::threads::Threads;
use super::{Grid, Link, LinkId, Terrain, Walker};
use crate::Result;
use crate::util::check;
use ground::Ground;
pub(super) use history::History;
pub(crate) use network::Network;
pub(super) use networks::Networks;
use search::GateSearch;
use short::ShortSearch;
use taut::{Corner, StringPuller};
use wrap::Wrapper;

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
    short: ShortSearch,
    wrapper: Wrapper,
    taut: StringPuller,
    corners: Vec<Corner>,
    work: u32,
}

impl Router {
    /// What it counts for in [`Self::work`] to follow a straight line over the cells, and to put both
    /// ends of a route on the grid.
    pub(crate) const LINE_WORK: u32 = 8;
    const ENDS_WORK: u32 = 3;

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

    /// Like [`Self::find`], for a route that is weighed and not walked. It costs less to find,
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
        self.work = Self::ENDS_WORK;
        let Some((first, start)) = Corner::end(grid, from, radius) else {
            return Ok(RouteStatus::StartOffGrid);
        };
        let Some((last, goal)) = Corner::end(grid, to, radius) else {
            return Ok(RouteStatus::GoalOffGrid);
        };
        if !network.leads(start, goal) {
            return Ok(RouteStatus::Unreachable);
        }
        let last = Some(last).filter(|last| last.fits(radius));
        self.corners.clear();
        self.corners.push(first);
        let ground = network.ground(grid);
        if let Some(last) = last.filter(|last| ground.plain_line(&first, last).is_some()) {
            self.corners.push(last);
        } else if self.search.run(&ground, network, [start, goal], walker.speed, &mut self.corners)
        {
            self.finish(&ground, Some(network), last, polish);
            if polish && self.short.improve(&ground, network, [start, goal], &mut self.corners) {
                self.finish(&ground, None, last, polish);
            }
        } else {
            self.work += ground.work();
            return Ok(RouteStatus::Unreachable);
        }
        self.work += ground.work();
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

    /// The work of the last route, counted from the gates, cells and lines that it looked at. A unit
    /// is about 700 instructions. The same question always takes the same work.
    pub fn work(&self) -> u32 {
        self.work
    }

    /// Takes more memory than routes need as a rule, so that a game that is under way takes none.
    fn make_room(&mut self, grid: &Grid, network: &Network, polish: bool) {
        if self.corners.capacity() == 0 {
            self.corners.reserve(USUAL_STEPS);
            self.wrapper.make_room();
            self.taut.make_room();
            self.search.make_room(grid, network);
        }
        if polish {
            self.short.make_room(grid);
        }
    }

    /// Ends the route at `last`, and pulls it taut. `crossed` is the network that it came from.
    fn finish(
        &mut self,
        ground: &Ground,
        crossed: Option<&Network>,
        last: Option<Corner>,
        polish: bool,
    ) {
        if let Some(last) = last {
            taut::extend(ground.grid, &mut self.corners, last);
        }
        if let Some(network) = crossed {
            self.wrapper.wrap(ground, network, &mut self.corners);
        }
        if let [_, inner @ .., _] = &self.corners[..]
            && inner.iter().all(|corner| corner.is_taut)
        {
            return;
        }
        self.taut.pull(ground, &mut self.corners, 0);
        if polish {
            taut::slide(ground, &mut self.corners);
        }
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

    /// Like [`Self::prepare_for`], on the threads of the rayon pool that it is called in. Routes
    /// are the same, bit for bit.
    #[cfg(feature = "parallel")]
    pub fn prepare_parallel(&self, walker: Walker) -> Result<()> {
        self.networks.get(&self.grid, self.collision(), walker, Threads::Pool).map(drop)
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
        self.networks.get(&self.grid, self.collision(), walker, Threads::One)
    }
}
