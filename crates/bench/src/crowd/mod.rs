//! The benchmark `crowd`: solid bodies in doors, corridors and crowds, beside ghosts and peers.

mod cost;
#[cfg(feature = "detour")]
mod detour;
mod draw;
mod landmass;
mod play;
mod shortest;

use anyhow::Result;
use clap::ValueEnum;
use sidestep::level::{Level, LoadOptions};
use sidestep::nav::GridSettings;
use sidestep_cli::scenes::physics::{Bodies, Reported, Stage};
use sidestep_cli::scenes::policy::PolicyName;

use crate::recast::{self, Navmesh};
use crate::trials::{Share, in_parallel, name_of};
use crate::{Options, Report};
use draw::{Drawn, Sketch};
use play::{Steerer, Tally, play};

const SCENES: usize = 200;
/// The share of its top speed at which a soldier travels. Peers are given the same.
const PACE: f32 = 0.8;
/// The simulator counts an arrival from this far off, in meters.
const ARRIVED: f32 = 0.5;

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Row {
    Room,
    Hall,
    Corridor,
    Circle,
    Streams,
    Dungeon,
    Truck,
    Block,
    Instructions,
}

/// How solid bodies are moved.
#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Solid {
    Sliding,
    Sticky,
    Rapier,
}

/// The flags of `crowd`.
#[derive(clap::Args)]
#[group(id = "crowd")]
#[command(next_help_heading = "crowd")]
pub struct Flags {
    /// Runs only with these bodies. May be repeated.
    #[arg(long, value_name = "KIND")]
    bodies: Vec<Solid>,
    /// Leaves out the peers, which take most of the time.
    #[arg(long)]
    no_peers: bool,
    /// Plays 300 walkers with this steerer alone, for a profiler, in place of the rows.
    #[arg(long, value_name = "NAME")]
    walkers_alone: Option<Steerer>,
}

struct Dungeon {
    stage: Stage,
    navmesh: Navmesh,
}

impl Dungeon {
    fn load(options: &Options, report: &mut Report) -> Result<Option<Self>> {
        let Some(path) = options.data("levels/dungeon.obj", report) else { return Ok(None) };
        let level = Level::load(path, &LoadOptions::default())?;
        let stage = Stage::from_level(level, &GridSettings::default())?;
        Ok(Some(Self { navmesh: navmesh_of(&stage)?, stage }))
    }
}

fn navmesh_of(stage: &Stage) -> Result<Navmesh> {
    recast::navmesh(stage, &stage.terrain.triangles().collect::<Vec<_>>())
}

pub fn run(options: &Options, report: &mut Report) -> Result<()> {
    if let Some(steerer) = options.crowd.walkers_alone {
        let dungeon = Dungeon::load(options, report)?;
        return dungeon.map_or(Ok(()), |it| cost::play_alone(steerer, &it, options.seed));
    }
    let mut bench = Bench { options, report, walks: Tally::default() };
    for row in options.trials.rows()? {
        bench.report.section(&name_of(&row));
        match row {
            Row::Room => bench.room()?,
            Row::Hall => bench.hall()?,
            Row::Corridor => bench.corridors()?,
            Row::Circle => bench.beside_peers(None, Sketch::circle)?,
            Row::Streams => bench.beside_peers(None, Sketch::streams)?,
            Row::Dungeon => {
                let Some(it) = Dungeon::load(options, bench.report)? else { continue };
                bench.beside_peers(Some(&it.navmesh), |sketch| sketch.across(&it.stage, 200))?;
            }
            Row::Truck => bench.truck()?,
            Row::Block => bench.block()?,
            Row::Instructions => {
                if Dungeon::load(options, bench.report)?.is_some() {
                    cost::compare(options.seed, bench.report)?;
                }
            }
        }
    }
    let Tally { agents: total, reversed, reversed_alone, .. } = bench.walks;
    if total > 0 {
        report.section("reversals, in the rows of walkers that know what is in their way");
        report.figure("agents that reverse", &Share { hits: reversed, total }.to_string());
        Share { hits: reversed_alone, total }.at_most(1.0, "with nobody near", report);
    }
    if cfg!(not(feature = "detour")) {
        report.skip("Detour's crowd, which takes `--features detour`");
    }
    Ok(())
}

struct Bench<'a> {
    options: &'a Options,
    report: &'a mut Report,
    /// The library's walks so far.
    walks: Tally,
}

impl Bench<'_> {
    fn solid_bodies(&self) -> Vec<Bodies> {
        let asked = &self.options.crowd.bodies;
        let all =
            Solid::value_variants().iter().filter(|it| asked.is_empty() || asked.contains(it));
        let bodies = |it: &Solid| match it {
            Solid::Sliding => Bodies::Sliding,
            Solid::Sticky => Bodies::Sticky,
            Solid::Rapier => Bodies::Rapier,
        };
        all.map(bodies).collect()
    }

    /// Does something with each scene of a row, and its number.
    fn each<T: Send>(
        &self,
        draw: impl Fn(Sketch) -> Result<Drawn> + Sync,
        work: impl Fn(&Drawn, u64) -> Result<T> + Sync,
    ) -> Result<Vec<T>> {
        let seed = self.options.seed;
        in_parallel(self.options.trials.scenes(SCENES), |number| {
            work(&draw(Sketch::new(seed, number))?, number as u64)
        })
    }

    /// The library's sums as ghosts, and with each kind of solid body.
    fn own(
        &self,
        draw: impl Fn(Sketch) -> Result<Drawn> + Sync,
    ) -> Result<(Tally, Vec<(Bodies, Tally)>)> {
        let solid = self.solid_bodies();
        let results = self.each(draw, |drawn, seed| {
            let all = [&Bodies::Ghosts].into_iter().chain(&solid);
            all.map(|&bodies| play_own(drawn, bodies, seed)).collect::<Result<Vec<_>>>()
        })?;
        let sum = |index: usize| Tally::of(results.iter().map(|it| it[index]));
        Ok((sum(0), solid.iter().zip(1..).map(|(&bodies, index)| (bodies, sum(index))).collect()))
    }

    fn room(&mut self) -> Result<()> {
        for fuse in [3.5, 3.0] {
            let (ghosts, solid) = self.own(|sketch| sketch.room(fuse))?;
            self.report.figure(&format!("{fuse} s, Ghosts: hurt"), &hurt(&ghosts).to_string());
            for (bodies, tally) in solid {
                let what = format!("{fuse} s, {bodies:?}: hurt");
                if fuse > 3.0 {
                    hurt(&tally).at_most(3.0, &what, self.report);
                } else {
                    self.report.figure(&what, &hurt(&tally).to_string());
                }
            }
        }
        Ok(())
    }

    fn hall(&mut self) -> Result<()> {
        let (ghosts, solid) = self.own(Sketch::hall)?;
        self.report.figure("Ghosts: hurt", &hurt(&ghosts).to_string());
        for (bodies, tally) in solid {
            let met = hurt(&tally).percent() <= hurt(&ghosts).percent() + 3.0;
            let value = hurt(&tally).to_string();
            self.report.target(&format!("{bodies:?}: hurt"), &value, "ghosts' + 3 points", met);
        }
        Ok(())
    }

    fn corridors(&mut self) -> Result<()> {
        for width in [2.0, 1.0] {
            let (ghosts, solid) = self.own(|sketch| sketch.corridor(width))?;
            for (bodies, tally) in solid {
                let name = format!("{width} m, {bodies:?}");
                completed(&tally).at_least(99.0, &format!("{name}: all arrive"), self.report);
                let what = format!("{name}: the last arrival, against ghosts'");
                let ratio = tally.seconds() / ghosts.seconds();
                let value = format!("{ratio:.2} ×; {:.2} contacts each", tally.contacts_each());
                if width > 1.0 {
                    self.report.target(&what, &value, "≤ 1.3 ×", ratio <= 1.3);
                } else {
                    self.report.figure(&what, &value);
                }
                self.walks = Tally::of([self.walks, tally]);
            }
            self.peers(None, |sketch| sketch.corridor(width))?;
        }
        Ok(())
    }

    /// Reports the peers' sums, and returns them for each kind of solid body.
    fn peers(
        &mut self,
        shared: Option<&Navmesh>,
        draw: impl Fn(Sketch) -> Result<Drawn> + Sync,
    ) -> Result<Vec<(Bodies, Tally)>> {
        if self.options.crowd.no_peers {
            return Ok(Vec::new());
        }
        let peers = &Steerer::value_variants()[1..];
        let pair = |bodies| peers.iter().map(move |&peer| (bodies, peer));
        let pairs: Vec<_> = self.solid_bodies().into_iter().flat_map(pair).collect();
        let results = self.each(draw, |drawn, seed| {
            let navmesh = match shared {
                Some(navmesh) => navmesh,
                None => &navmesh_of(&drawn.stage)?,
            };
            let one = |&(bodies, peer): &(Bodies, Steerer)| {
                let scene = drawn.scene(bodies)?;
                play(&scene, peer.start(&scene, navmesh, seed)?.as_mut())
            };
            pairs.iter().map(one).collect::<Result<Vec<_>>>()
        })?;
        let mut sums = Vec::new();
        for (index, (bodies, peer)) in pairs.into_iter().enumerate() {
            let tally = Tally::of(results.iter().map(|it| it[index]));
            self.report.figure(&format!("{bodies:?}, `{}`", name_of(&peer)), &describe(&tally));
            sums.push((bodies, tally));
        }
        Ok(sums)
    }

    fn beside_peers(
        &mut self,
        shared: Option<&Navmesh>,
        draw: impl Fn(Sketch) -> Result<Drawn> + Sync,
    ) -> Result<()> {
        let (ghosts, solid) = self.own(&draw)?;
        self.report.figure("Ghosts", &describe(&ghosts));
        let peers = self.peers(shared, draw)?;
        for (bodies, tally) in solid {
            self.walks = Tally::of([self.walks, tally]);
            let all = tally.completed == tally.scenes;
            self.report.target(&format!("{bodies:?}"), &describe(&tally), "all arrive", all);
            let rivals = peers.iter().filter(|it| it.0 == bodies).map(|it| it.1);
            let Some(best) = rivals.min_by(|a, b| a.seconds().total_cmp(&b.seconds())) else {
                continue;
            };
            let ratio = tally.seconds() / best.seconds();
            let what = format!("{bodies:?}: the last arrival, against the best peer's");
            self.report.target(&what, &format!("{ratio:.2} ×"), "≤ 1 ×", ratio <= 1.0);
            let each = tally.contacts_each();
            let met = each < 1.0 || 10 * tally.contacts <= best.contacts;
            let what = format!("{bodies:?}: contacts for each agent");
            self.report.target(&what, &format!("{each:.2}"), "< 1, or a tenth of that peer's", met);
        }
        Ok(())
    }

    fn truck(&mut self) -> Result<()> {
        for bodies in self.solid_bodies() {
            let draw = |sketch: Sketch| sketch.walk_past(Reported::AsVehicle);
            let results = self.each(draw, |drawn, seed| {
                let body = drawn.scene(bodies)?.agents()[0].body;
                let goal = drawn.script.agents[0].go_to.unwrap_or(body.position);
                let truck = &drawn.script.vehicles[0];
                let length = shortest::round(truck, body.build.radius, body.position, goal);
                let speed = PACE * body.build.speed;
                let least = (length - ARRIVED) / speed + speed / (2.0 * body.build.acceleration);
                let tally = play_own(drawn, bodies, seed)?;
                Ok((tally, tally.seconds() / least))
            })?;
            let worst = results.iter().map(|it| it.1).fold(0.0, f32::max);
            let what = format!("{bodies:?}: the worst time, against the shortest");
            self.report.target(&what, &format!("{worst:.3} ×"), "≤ 1.1 ×", worst <= 1.1);
            self.walks = Tally::of(results.iter().map(|it| it.0).chain([self.walks]));
        }
        Ok(())
    }

    fn block(&mut self) -> Result<()> {
        let (_, solid) = self.own(|sketch| sketch.walk_past(Reported::Never))?;
        for (bodies, tally) in solid {
            let all = tally.completed == tally.scenes;
            self.report.target(&format!("{bodies:?}"), &describe(&tally), "all arrive", all);
        }
        Ok(())
    }
}

fn play_own(drawn: &Drawn, bodies: Bodies, seed: u64) -> Result<Tally> {
    let scene = drawn.scene(bodies)?;
    play(&scene, PolicyName::Sidestep.start(&scene, seed)?.as_mut())
}

fn hurt(tally: &Tally) -> Share {
    Share { hits: tally.hurt, total: tally.agents }
}

fn completed(tally: &Tally) -> Share {
    Share { hits: tally.completed, total: tally.scenes }
}

fn describe(tally: &Tally) -> String {
    let Tally { arrived, agents, completed, scenes, .. } = *tally;
    format!(
        "{arrived}/{agents} arrive, all in {completed}/{scenes}; the last at {:.2} s, the mean at \
         {:.2} s; {:.2} contacts each",
        tally.seconds(),
        tally.arrivals / agents as f32,
        tally.contacts_each()
    )
}
