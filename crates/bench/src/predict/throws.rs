//! Forecasts of throws against rapier: error, spread and time.

use std::hint::black_box;
use std::path::Path;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use rand::{Rng, SeedableRng};
use rand_pcg::Pcg64;
use sidestep::glam::Vec3;
use sidestep::parry3d::query::Ray;
use sidestep::predict::{Explosion, Physics, Projectile, ProjectileForecast, plain};
use sidestep_cli::tracks::Errors;

use super::coverage;
use super::engine::{self, Engine};
use super::scenes::{SECONDS, Scene, Throw};
use crate::{Options, Report};

const THROWS: usize = 1000;
/// Times are the best of this many passes, on both sides.
const PASSES: usize = 3;

/// A scene, its throws, and what rapier made of them.
struct Trial {
    scene: Scene,
    throws: Vec<Throw>,
    flights: Vec<Vec<Throw>>,
    truth: Vec<Vec3>,
}

pub fn in_room(options: &Options, report: &mut Report) -> Result<()> {
    report.section(&format!("{THROWS} throws of {SECONDS} s in a room of cuboids, against rapier"));
    let mut random = Pcg64::seed_from_u64(options.seed);
    let trial = Trial::new(Scene::room(&mut random)?, &mut random)?;
    trial.peers(report)?;
    let capped = Engine { spin_cap: true, ..Engine::USUAL }.ends(&trial.scene, &trial.throws);
    report.figure("rapier with its spin cap", &summary(&apart(&capped, &trial.truth)));
    let ends = trial.ends(&Physics::rapier(60.0, true))?;
    report.figure("the capped preset, against capped rapier", &summary(&apart(&ends, &capped)));
    trial.accuracy(report, [0.15, 0.5])?;
    trial.wrong_numbers(report, &mut random)?;
    trial.speed(options, report, 20.0)
}

pub fn in_mesh(path: &Path, options: &Options, report: &mut Report) -> Result<()> {
    let name = path.file_name().unwrap_or_default().display();
    report.section(&format!("{THROWS} throws of {SECONDS} s in {name}, against rapier"));
    let trial = Trial::new(Scene::mesh(path)?, &mut Pcg64::seed_from_u64(options.seed))?;
    let own = trial.peers(report)?;
    trial.accuracy(report, [own.percentile(0.5), own.percentile(0.9)])?;
    let crossings = trial.crossings()?;
    report.target("arcs that cross a triangle", &crossings.to_string(), "0", crossings == 0);
    trial.speed(options, report, 15.0)
}

fn apart(these: &[Vec3], those: &[Vec3]) -> Errors {
    these.iter().zip(those).map(|(a, b)| a.distance(*b)).collect()
}

/// The share of explosions whose spread holds the truth.
fn held(explosions: &[Explosion], truth: &[Vec3]) -> f32 {
    let pairs = explosions.iter().zip(truth);
    pairs.filter(|(e, truth)| e.position.distance(**truth) <= e.spread).count() as f32
        / truth.len() as f32
}

fn summary(errors: &Errors) -> String {
    format!("median {:.3} m, 90th {:.3} m", errors.percentile(0.5), errors.percentile(0.9))
}

fn grenade(throw: &Throw, seconds: usize, physics: &Physics) -> Projectile {
    let mut grenade = Projectile::grenade(throw.from, throw.velocity, seconds as f32, 5.0);
    grenade.spin = throw.spin;
    grenade.physics = physics.clone();
    grenade
}

impl Trial {
    fn new(scene: Scene, random: &mut Pcg64) -> Result<Self> {
        let throws = scene.throws(THROWS, random)?;
        let (flights, _) = Engine::USUAL.run(&scene, &throws);
        Ok(Self { truth: engine::ends(&flights), scene, throws, flights })
    }

    fn explosions(&self, throws: &[Throw], left: usize, with: &Physics) -> Result<Vec<Explosion>> {
        let explode = |throw| {
            let forecast = grenade(throw, left, with).forecast(&self.scene.level)?;
            forecast.explosion().context("a timed grenade did not go off")
        };
        throws.iter().map(explode).collect()
    }

    fn ends(&self, physics: &Physics) -> Result<Vec<Vec3>> {
        let explosions = self.explosions(&self.throws, SECONDS, physics)?;
        Ok(explosions.iter().map(|explosion| explosion.position).collect())
    }

    /// Reports the other models, and returns rapier's disagreement with itself.
    fn peers(&self, report: &mut Report) -> Result<Errors> {
        let point = |throw: &Throw| {
            let point = plain::Point::new(throw.from, throw.velocity, Engine::ball().restitution);
            plain::projectile(&self.scene.level, &point, SECONDS as f32, &mut Vec::new())
        };
        let points: Vec<Vec3> = self.throws.iter().map(point).collect::<Result<_, _>>()?;
        report.figure("the plain point model", &summary(&apart(&points, &self.truth)));
        let exact = self.ends(&Physics::exact())?;
        report.figure("the exact preset", &summary(&apart(&exact, &self.truth)));
        let finer = Engine { hz: 240.0, ..Engine::USUAL }.ends(&self.scene, &self.throws);
        let own = apart(&finer, &self.truth);
        report.figure("rapier itself at 240 Hz", &summary(&own));
        Ok(own)
    }

    fn accuracy(&self, report: &mut Report, most: [f32; 2]) -> Result<()> {
        let physics = Engine::ball();
        let errors = apart(&self.ends(&physics)?, &self.truth);
        let rows = [("median error", 0.5), ("90th-percentile error", 0.9)];
        for ((what, share), most) in rows.into_iter().zip(most) {
            let error = errors.percentile(share);
            report.target(what, &format!("{error:.3} m"), &format!("≤ {most:.3} m"), error <= most);
        }
        for elapsed in 0..SECONDS {
            let seen: Vec<Throw> = match elapsed {
                0 => self.throws.clone(),
                _ => self.flights.iter().map(|flight| flight[elapsed - 1]).collect(),
            };
            let explosions = self.explosions(&seen, SECONDS - elapsed, &physics)?;
            let share = held(&explosions, &self.truth);
            let spreads: Errors = explosions.iter().map(|explosion| explosion.spread).collect();
            let median = spreads.percentile(0.5);
            let what = format!("the spread holds, seen after {elapsed} s (median {median:.3} m)");
            match elapsed {
                0 => coverage(report, &what, share),
                _ => report.figure(&what, &format!("{:.1} %", 100.0 * share)),
            }
        }
        Ok(())
    }

    /// Lets the real restitution and friction be up to a quarter off, and says so to the forecast.
    fn wrong_numbers(&self, report: &mut Report, random: &mut Pcg64) -> Result<()> {
        let mut physics = Engine::ball();
        physics.uncertainty = 0.25;
        let mut truth = Vec::new();
        for throws in self.throws.chunks(10) {
            let off = [(); 2].map(|()| random.random_range(0.75..1.25));
            truth.extend(Engine { off, ..Engine::USUAL }.ends(&self.scene, throws));
        }
        let share = held(&self.explosions(&self.throws, SECONDS, &physics)?, &truth);
        let what = "the spread holds, with the materials up to 25 % off";
        report.figure(what, &format!("{:.1} %", 100.0 * share));
        Ok(())
    }

    /// Counts the arcs in which parry's own ray cast finds a triangle between two points.
    fn crossings(&self) -> Result<usize> {
        let blocked = |pair: &[Vec3]| {
            let ray = Ray::new(pair[0], pair[1] - pair[0]);
            let mut shapes = self.scene.shapes.iter();
            pair[0] != pair[1] && shapes.any(|(pose, shape)| shape.intersects_ray(pose, &ray, 1.0))
        };
        let mut count = 0;
        for throw in &self.throws {
            let forecast = grenade(throw, SECONDS, &Engine::ball()).forecast(&self.scene.level)?;
            count += usize::from(forecast.arc().collect::<Vec<_>>().windows(2).any(blocked));
        }
        Ok(count)
    }

    fn speed(&self, options: &Options, report: &mut Report, least: f64) -> Result<()> {
        if options.untimed {
            return Ok(());
        }
        let physics = Engine::ball();
        let grenades: Vec<_> = self.throws.iter().map(|t| grenade(t, SECONDS, &physics)).collect();
        let mut forecast = ProjectileForecast::default();
        let mut ours = Duration::MAX;
        let mut theirs = Duration::MAX;
        for _ in 0..PASSES {
            theirs = theirs.min(Engine::USUAL.run(&self.scene, &self.throws).1);
            let start = Instant::now();
            for grenade in &grenades {
                grenade.forecast_into(&self.scene.level, black_box(&mut forecast))?;
            }
            ours = ours.min(start.elapsed());
        }
        super::speed(report, [ours, theirs], THROWS, least);
        Ok(())
    }
}
