//! The benchmark `survive`.

mod dither;
mod draw;
pub mod future;
mod gas;
mod oracle;
mod street;
#[cfg(test)]
mod tests;
pub mod trial;
mod varied;

use anyhow::Result;
use sidestep_cli::scenes::policy::PolicyName;
use sidestep_cli::scenes::scenario::Scene;
use sidestep_cli::scenes::sim;

use crate::trials::{Dice, Failure, Map, Results, Share, name_of};
use crate::{Options, Report};
use draw::Threats;
use street::Street;
use trial::Trial;
use varied::Varied;

/// Scenes in a row unless the command line says. Rows with few threats are quick, and have more.
const SCENES: usize = 500;
const QUICK_SCENES: usize = 1000;
/// An agent that goes farther than this from its start has moved, in meters.
const MOVED: f32 = 0.5;
/// About this many people are in the way of a car on each street, and each counts as a scene.
const SCENES_A_STREET: usize = 90;
const CROSSFIRE: Threats = Threats::new(6, 3);

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Row {
    Grenade,
    Vehicle,
    Crossfire,
    Capsules,
    Wayward,
    Varied,
    Calm,
    Street,
    Ranks,
}

pub fn run(options: &Options, report: &mut Report) -> Result<()> {
    let rows = options.trials.rows::<Row>()?;
    let maps = Map::chosen(options, report)?;
    let mut bench = Bench { options, report, maps: &maps, dithered: Vec::new() };
    for row in rows {
        match row {
            Row::Grenade => bench.lone(row, Threats::new(1, 0))?,
            Row::Vehicle => bench.lone(row, Threats::new(0, 1))?,
            Row::Crossfire => bench.crossfire()?,
            Row::Capsules => bench.capsules()?,
            Row::Wayward => bench.wayward()?,
            Row::Varied => bench.varied()?,
            Row::Calm => bench.calm()?,
            Row::Street => bench.street()?,
            Row::Ranks => bench.ranks()?,
        }
    }
    if !bench.dithered.is_empty() {
        let share: Share = bench.dithered.into_iter().collect();
        report.section("all dodges above");
        share.at_most(1.0, "turned back with no new forecast or passed window", report);
    }
    Ok(())
}

fn none_unwarned(hits: usize, report: &mut Report) {
    report.target(
        "hits on agents that were told they were safe",
        &hits.to_string(),
        "none",
        hits == 0,
    );
}

struct Bench<'a> {
    options: &'a Options,
    report: &'a mut Report,
    maps: &'a [Map],
    /// For each dodge so far, whether it turned back for no reason.
    dithered: Vec<bool>,
}

impl<'a> Bench<'a> {
    fn gather<T: Send>(
        &self,
        row: Row,
        trial: impl Fn(&mut Dice<'_>) -> Result<T> + Sync,
    ) -> Result<Results<'a, T>> {
        let quick = matches!(row, Row::Grenade | Row::Vehicle | Row::Calm);
        let scenes = self.options.trials.scenes(if quick { QUICK_SCENES } else { SCENES });
        Results::gather(self.maps, (self.options.seed, &name_of(&row)), scenes, trial)
    }

    /// Runs a row of dangerous scenes. Returns how `sidestep`, `steer` and `static` did in those
    /// that the oracle survives.
    fn contest(&mut self, row: Row, threats: Threats, floor: f64) -> Result<[Share; 3]> {
        let flags = &self.options.trials;
        let name = name_of(&row);
        let results = self.gather(row, |dice| {
            let drawn = draw::dangerous(dice, threats)?;
            Trial::run(&drawn, &name, flags, dice)
        })?;
        self.dithered.extend(results.all().filter_map(|it| it.dithered));
        let report = &mut *self.report;
        report.figure("the oracle survives", &results.share(|it| Some(it.oracle)).to_string());
        results.share(|it| it.any_policy().then_some(it.oracle)).at_least(
            99.0,
            "the oracle, of the scenes that any policy survives",
            report,
        );
        let steer = results.share(|it| it.oracle.then_some(it.steer));
        let timeless = results.share(|it| it.oracle.then_some(it.timeless));
        report.figure("`steer` unhurt, of the scenes that the oracle survives", &steer.to_string());
        report.figure("`static` unhurt, of those", &timeless.to_string());
        let unhurt = |it: &Trial| it.oracle.then_some(it.sidestep);
        results.share(unhurt).at_least(floor, "`sidestep` unhurt, of those", report);
        report.figure("  on each map", &results.on_each_map(unhurt));
        if threats.capsules {
            let told = results.share(|it| it.told.filter(|_| it.oracle));
            report.figure("  if it is told the physics", &told.to_string());
        }
        none_unwarned(results.all().map(|it| it.unwarned).sum(), report);
        Ok([results.share(unhurt), steer, timeless])
    }

    fn lone(&mut self, row: Row, threats: Threats) -> Result<()> {
        self.report.section(&format!("{}: one, which hurts whoever stands still", name_of(&row)));
        self.contest(row, threats, 99.0).map(drop)
    }

    fn crossfire(&mut self) -> Result<()> {
        self.report.section("crossfire: six thrown grenades and three vehicles");
        let [ours, _, theirs] = self.contest(Row::Crossfire, CROSSFIRE, 97.0)?.map(Share::misses);
        let value = format!("{ours} against {theirs}");
        let what = "scenes with an avoidable hit, against `static`";
        self.report.target(what, &value, "at most half", 2 * ours <= theirs);
        Ok(())
    }

    fn capsules(&mut self) -> Result<()> {
        self.report.section("capsules: the crossfire, with capsules whose physics nobody is told");
        self.contest(Row::Capsules, Threats { capsules: true, ..CROSSFIRE }, 93.0).map(drop)
    }

    fn wayward(&mut self) -> Result<()> {
        self.report.section("wayward: the crossfire, with wrong physics and drivers who swerve");
        let threats = Threats { wayward: true, ..CROSSFIRE };
        let [ours, steer, timeless] = self.contest(Row::Wayward, threats, 85.0)?;
        ours.beats(steer, "unhurt, against `steer`", self.report);
        ours.beats(timeless, "unhurt, against `static`", self.report);
        Ok(())
    }

    fn varied(&mut self) -> Result<()> {
        let flags = &self.options.trials;
        let report = &mut *self.report;
        report.section("varied: one threat and one body, each of any size, on real levels");
        let own = if flags.names_maps() { Vec::new() } else { varied::maps(self.options, report)? };
        let maps = if own.is_empty() { self.maps } else { &own };
        let draw = (self.options.seed, "varied");
        let results =
            Results::gather(maps, draw, flags.scenes(SCENES), |dice| Varied::run(dice, flags))?;
        report.figure("the oracle survives", &results.share(|it| Some(it.oracle)).to_string());
        let matched = results.share(|it| it.sidestep.then_some(it.oracle));
        report.figure("the oracle, of the scenes that `sidestep` survives", &matched.to_string());
        let unhurt = |it: &Varied| it.oracle.then_some(it.sidestep);
        results.share(unhurt).at_least(99.0, "`sidestep` unhurt, of the oracle's", report);
        let alike = results.share(|it| unhurt(it).filter(|_| !it.plunges));
        report
            .figure("  of those that it wins with no fall over `escape_drop`", &alike.to_string());
        report.figure("  on each map", &results.on_each_map(unhurt));
        none_unwarned(results.all().map(|it| it.unwarned).sum(), report);
        Ok(())
    }

    fn street(&mut self) -> Result<()> {
        let flags = &self.options.trials;
        let report = &mut *self.report;
        report.section("street: 300 civilians beside 100 cars");
        let maps = [street::map()?];
        let scenes = flags.scenes(SCENES);
        let draw = (self.options.seed, "street");
        let results = Results::gather(&maps, draw, scenes.div_ceil(SCENES_A_STREET), |dice| {
            Street::run(dice, dice.number * street::PEDESTRIANS < scenes, flags)
        })?;
        let reacted: Share = results.all().flat_map(|it| it.reacted.iter().copied()).collect();
        reacted.at_most(1.0, "react to cars that keep to their lanes", report);
        let hit = results.all().flat_map(|it| it.in_the_way.iter().copied());
        let possible: Share = hit.clone().map(|[oracle, _]| oracle).collect();
        report.figure("the oracle escapes a car on the sidewalk", &possible.to_string());
        let matched: Share =
            hit.clone().filter_map(|[oracle, ours]| ours.then_some(oracle)).collect();
        matched.at_least(99.0, "the oracle, of those that `sidestep` gets out", report);
        let escaped: Share = hit.filter_map(|[oracle, ours]| oracle.then_some(ours)).collect();
        escaped.at_least(90.0, "`sidestep` escapes, of those that the oracle gets out", report);
        none_unwarned(results.all().map(|it| it.unwarned).sum(), report);
        Ok(())
    }

    fn calm(&mut self) -> Result<()> {
        self.report.section("calm: two grenades and a vehicle, each 3 to 7 m short of hurting");
        let flags = &self.options.trials;
        let results = self.gather(Row::Calm, |dice| {
            let scene = draw::harmless(dice, Threats::new(2, 1))?;
            let mut policy = PolicyName::Sidestep.start(&scene, dice.number as u64)?;
            let strayed = sim::run(&scene, policy.as_mut())?.agents[0].strayed;
            if strayed > MOVED {
                let what = format!("It moves {strayed:.2} m for nothing.");
                Failure { row: "calm", script: scene.script(), what, path: &[] }
                    .write(flags, dice)?;
            }
            Ok(strayed > MOVED)
        })?;
        results.share(|&moved| Some(moved)).at_most(5.0, "agents that move", self.report);
        self.report.figure("  on each map", &results.on_each_map(|&moved| Some(moved)));
        Ok(())
    }

    fn ranks(&mut self) -> Result<()> {
        const RANKS: [&str; 3] = ["recruit", "soldier", "veteran"];
        self.report.section("ranks: shipped profiles in the scenes of the crossfire");
        let results = self.gather(Row::Crossfire, |dice| {
            let (scene, _) = draw::dangerous(dice, CROSSFIRE)?;
            let unhurt = |rank: &str| {
                let mut script = scene.script().clone();
                rank.clone_into(&mut script.agents[0].profile);
                let scene = Scene::new(scene.stage(), script)?;
                trial::unhurt(&scene, PolicyName::Sidestep, dice.number)
            };
            RANKS.into_iter().map(unhurt).collect::<Result<Vec<bool>>>()
        })?;
        let shares = [0, 1, 2].map(|rank| results.share(|unhurt| Some(unhurt[rank])));
        for (rank, share) in RANKS.iter().zip(shares) {
            self.report.figure(&format!("`{rank}` unhurt"), &share.to_string());
        }
        for rank in 1..RANKS.len() {
            let rise = shares[rank].percent() - shares[rank - 1].percent();
            let what = format!("`{}` over `{}`", RANKS[rank], RANKS[rank - 1]);
            self.report.target(&what, &format!("{rise:+.1} points"), "≥ 10", rise >= 10.0);
        }
        Ok(())
    }
}
