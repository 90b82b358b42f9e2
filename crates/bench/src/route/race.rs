//! Routes and baking on the public levels, against Recast, Detour and the crate `polyanya`.

use anyhow::Result;
use sidestep::glam::Vec3;
use sidestep::level::{Level, LoadOptions};
use sidestep::nav::{RoutePoint, Router, Terrain};
use sidestep_cli::scenes::physics::Stage;

use super::real::{self, LEVELS};
use super::recast::{pairs, walker};
use super::{ROUNDS, SECONDS, faster, length, timed};
use crate::recast::{self, Navmesh};
use crate::{Options, Report};

/// Finds the routes between the same pairs of places, again and again.
pub trait Contender {
    /// Of each route in meters, or NaN where it finds none.
    fn lengths(&mut self) -> Result<Vec<f64>>;
    /// Seconds for all of them.
    fn round(&mut self) -> Result<f64>;
}

/// A peer's name, and whether the length of its routes is a target.
type Peer<'a> = (&'static str, bool, Box<dyn Contender + 'a>);

struct Ours<'a> {
    terrain: &'a Terrain,
    pairs: &'a [[Vec3; 2]],
    router: Router,
    route: Vec<RoutePoint>,
}

impl Ours<'_> {
    fn find(&mut self, [from, to]: [Vec3; 2]) -> Result<&[RoutePoint]> {
        self.router.find(self.terrain, from, to, walker(), &mut self.route)?;
        Ok(&self.route)
    }
}

impl Contender for Ours<'_> {
    fn lengths(&mut self) -> Result<Vec<f64>> {
        let meters = |route: &[RoutePoint]| if route.is_empty() { f64::NAN } else { length(route) };
        self.pairs.iter().map(|&pair| self.find(pair).map(meters)).collect()
    }

    fn round(&mut self) -> Result<f64> {
        let (seconds, done) =
            timed(|| self.pairs.iter().try_for_each(|&it| self.find(it).map(drop)));
        done.map(|()| seconds)
    }
}

pub fn run(options: &Options, report: &mut Report) -> Result<()> {
    for (built, feature) in
        [(cfg!(feature = "detour"), "detour"), (cfg!(feature = "polyanya"), "polyanya")]
    {
        if !built {
            report.skip(&format!("a peer on the public levels: it takes `--features {feature}`"));
        }
    }
    if !cfg!(any(feature = "detour", feature = "polyanya")) {
        return Ok(());
    }
    for name in LEVELS {
        let Some(path) = options.data(&format!("levels/{name}"), report) else { continue };
        let level = Level::load(path, &LoadOptions::default())?;
        let triangles: Vec<_> = level.triangles().collect();
        let stage = Stage::from_level(level, &real::settings(name))?;
        let terrain = &stage.terrain;
        let navmesh = recast::navmesh(&stage, &triangles)?;
        let mut pairs = pairs(&navmesh, options)?;
        // A refusal takes no search, and would flatter.
        pairs.retain(|&[from, to]| terrain.reachable_by(from, to, walker()) == Ok(true));
        let polygons = navmesh.polygons.polygon_count();
        report
            .section(&format!("{name}: {} pairs, {polygons} polygons for the peers", pairs.len()));
        let ours = Ours { terrain, pairs: &pairs, router: Router::default(), route: Vec::new() };
        race(ours, peers(&navmesh, &pairs)?, options, report)?;
        #[cfg(feature = "detour")]
        if !options.untimed {
            super::detour::compare_baking(&triangles, terrain.settings(), report)?;
        }
    }
    Ok(())
}

#[allow(unused_variables, reason = "every peer is behind a feature")]
fn peers<'a>(navmesh: &Navmesh, pairs: &'a [[Vec3; 2]]) -> Result<Vec<Peer<'a>>> {
    Ok(vec![
        #[cfg(feature = "detour")]
        ("Detour", true, Box::new(super::detour::Detour::new(navmesh, pairs)?)),
        #[cfg(feature = "polyanya")]
        ("`polyanya`", false, Box::new(super::polyanya::Polyanya::new(navmesh, pairs)?)),
    ])
}

fn race(
    mut ours: Ours,
    mut peers: Vec<Peer>,
    options: &Options,
    report: &mut Report,
) -> Result<()> {
    let own = ours.lengths()?;
    for (name, is_target, peer) in &mut peers {
        let both = own.iter().copied().zip(peer.lengths()?);
        let both: Vec<_> = both.filter(|it| it.1 > 0.0).collect();
        let total =
            both.iter().map(|it| it.0).sum::<f64>() / both.iter().map(|it| it.1).sum::<f64>();
        let mut each: Vec<_> = both.iter().map(|it| 100.0 * (it.0 / it.1 - 1.0)).collect();
        each.sort_by(f64::total_cmp);
        let [median, high] =
            [50, 99].map(|it| each.get(each.len() * it / 100).unwrap_or(&f64::NAN));
        let total = 100.0 * (total - 1.0);
        let value = format!(
            "{total:+.2} % (median {median:+.2} %, 99th percentile {high:+.2} %; it finds {})",
            both.len()
        );
        let what = format!("length of all routes against {name}'s");
        if *is_target {
            report.target(&what, &value, "≤ +1 %", total <= 1.0);
        } else {
            report.figure(&what, &value);
        }
    }
    if options.untimed {
        return Ok(());
    }
    // They take turns, so that a busy spell falls on all alike.
    let mut best = vec![f64::INFINITY; 1 + peers.len()];
    let mut spent = 0.0;
    let mut rounds = 0;
    while rounds < ROUNDS || spent < SECONDS * best.len() as f64 {
        let theirs = peers.iter_mut().map(|peer| peer.2.round());
        for (best, seconds) in best.iter_mut().zip([ours.round()].into_iter().chain(theirs)) {
            let seconds = seconds?;
            *best = best.min(seconds);
            spent += seconds;
        }
        rounds += 1;
    }
    let each = 1e6 / own.len() as f64;
    for ((name, ..), theirs) in peers.iter().zip(&best[1..]) {
        faster(report, &format!("faster than {name}"), best[0] * each, theirs * each, Some(1.0));
    }
    Ok(())
}
