//! The benchmark `route`.

mod baking;
#[cfg(feature = "detour")]
mod detour;
mod flat;
mod layered;
mod navmesh;
mod peer;
#[cfg(feature = "polyanya")]
mod polyanya;
mod race;
mod real;
mod recast;
mod walks;

use std::hint::black_box;
use std::time::Instant;

use anyhow::{Result, ensure};
use rand::SeedableRng;
use rand_pcg::Pcg64;
use sidestep::glam::{IVec2, Vec3, Vec3Swizzles};
use sidestep::nav::{RoutePoint, RouteStatus, Router, Terrain, Walker};

use crate::{Options, Report};

/// The body of the profile `reference`, in meters and m/s.
const RADIUS: f32 = 0.3;
const SPEED: f32 = 4.5;
/// How many pairs are timed on each map. The peers take too long for all of them.
const TIMED_PAIRS: usize = 250;
/// Everything is timed at least this often and for this many seconds, and its best time counts,
/// since a busy machine only adds time.
const ROUNDS: usize = 3;
const SECONDS: f64 = 0.5;

#[derive(Clone, Copy, clap::ValueEnum)]
enum Row {
    Flat,
    Layered,
    Navmesh,
    Real,
    Race,
    Baking,
}

pub fn run(options: &Options, report: &mut Report) -> Result<()> {
    options.trials.rows::<Row>()?.into_iter().try_for_each(|row| match row {
        Row::Flat => flat::run(options, report),
        Row::Layered => layered::run(options, report),
        Row::Navmesh => navmesh::run(options, report),
        Row::Real => real::run(options, report),
        Row::Race => race::run(options, report),
        Row::Baking => baking::run(options, report),
    })
}

fn random(options: &Options) -> Pcg64 {
    Pcg64::seed_from_u64(options.seed)
}

/// Seconds that `work` takes, and its result. Time spent waiting for a processor is left out
/// where the system reports it: long searches wait more often than short ones, which would flatter.
fn timed<T>(work: impl FnOnce() -> T) -> (f64, T) {
    let waited = || {
        let text = std::fs::read_to_string("/proc/thread-self/schedstat").ok()?;
        text.split(' ').nth(1)?.parse::<f64>().ok().map(|nanoseconds| nanoseconds * 1e-9)
    };
    let start = Instant::now();
    let before = waited();
    let result = black_box(work());
    let waiting = before.zip(waited()).map_or(0.0, |(before, after)| after - before);
    (start.elapsed().as_secs_f64() - waiting, result)
}

/// Seconds that `work` takes at best.
fn best_time<T>(mut work: impl FnMut() -> T) -> f64 {
    let mut times = Vec::new();
    while times.len() < ROUNDS || times.iter().sum::<f64>() < SECONDS {
        times.push(timed(&mut work).0);
    }
    times.into_iter().fold(f64::INFINITY, f64::min)
}

/// Mean microseconds for one item.
fn time_each<T, R>(items: &[T], mut work: impl FnMut(&T) -> R) -> f64 {
    let all = || items.iter().for_each(|item| drop(black_box(work(item))));
    best_time(all) * 1e6 / items.len() as f64
}

/// The middle of a tile one meter wide.
fn center(tile: IVec2, height: f32) -> Vec3 {
    Vec3::new(tile.x as f32 + 0.5, height, tile.y as f32 + 0.5)
}

fn length(route: &[RoutePoint]) -> f64 {
    route.windows(2).map(|leg| f64::from(leg[0].position.xz().distance(leg[1].position.xz()))).sum()
}

/// Asks for routes as an agent does.
#[derive(Default)]
struct Agent {
    router: Router,
    route: Vec<RoutePoint>,
}

impl Agent {
    /// The route between two places that are known to be joined.
    fn route(&mut self, terrain: &Terrain, from: Vec3, to: Vec3) -> Result<&[RoutePoint]> {
        let walker = Walker::new(RADIUS, SPEED);
        let status = self.router.find(terrain, from, to, walker, &mut self.route)?;
        ensure!(status == RouteStatus::Found, "no route from {from} to {to}: {status:?}");
        Ok(&self.route)
    }

    fn time(&mut self, terrain: &Terrain, pairs: &[(Vec3, Vec3)]) -> f64 {
        time_each(pairs, |&(from, to)| self.route(terrain, from, to).map(<[_]>::len))
    }
}

fn faster(report: &mut Report, what: &str, ours: f64, theirs: f64, target: Option<f64>) {
    let value = format!("{:.1} × ({ours:.1} against {theirs:.1} µs)", theirs / ours);
    match target {
        Some(least) => report.target(what, &value, &format!("≥ {least} ×"), theirs / ours >= least),
        None => report.figure(what, &value),
    }
}
