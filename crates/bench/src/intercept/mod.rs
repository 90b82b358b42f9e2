//! The benchmark `intercept`.

mod draw;
mod oracle;

use std::sync::Arc;

use anyhow::Result;
use sidestep::Profile;
use sidestep_cli::scenes::policy::PolicyName;
use sidestep_cli::scenes::scenario::Scene;
use sidestep_cli::scenes::sim;

use crate::trials::{self, Dice, Failure, Flags, Map, Results, Share, gap_closed, name_of};
use crate::{Options, Report};
use draw::Run;

/// Scenes in a row unless the command line says.
const SCENES: usize = 1000;
/// A hunter that aims at where the player's present velocity leads, and guesses no routes.
const LEADING: &str = r#"(extends: "reference", intercept_player: (guess_routes: false))"#;
/// The maps on which guessing routes must beat that hunter.
const WINDING: [&str; 2] = ["indoor", "street"];

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Row {
    One,
    Three,
    Fickle,
}

/// Who caught the player before they arrived.
struct Trial {
    none: bool,
    leading: bool,
    sidestep: bool,
    oracle: bool,
}

pub fn run(options: &Options, report: &mut Report) -> Result<()> {
    let (flags, leading) = (&options.trials, Arc::new(Profile::parse(LEADING)?));
    let rows = flags.rows::<Row>()?;
    let policy = trials::policy("sidestep", report);
    let maps = Map::chosen(options, report)?;
    for row in rows {
        let (hunters, run, title) = match row {
            Row::One => (1, Run::Direct, "a hunter, and a player as fast with a hidden goal"),
            Row::Three => (3, Run::Direct, "three hunters, and the same kind of player"),
            Row::Fickle => (1, Run::Fickle, "a hunter, and a player who changes goal midway"),
        };
        let name = name_of(&row);
        report.section(&format!("{name}: {title}"));
        let results =
            Results::gather(&maps, (options.seed, &name), flags.scenes(SCENES), |dice| {
                Trial::run(&draw::chase(dice, hunters, run)?, policy, &leading, &name, flags, dice)
            })?;
        judge(row, &results, report);
    }
    Ok(())
}

impl Trial {
    fn run(
        scene: &Scene,
        policy: PolicyName,
        leading: &Arc<Profile>,
        row: &str,
        flags: &Flags,
        dice: &Dice<'_>,
    ) -> Result<Self> {
        let catches = |scene: &Scene, policy: PolicyName| -> Result<bool> {
            let outcome = sim::run(scene, policy.start(scene, dice.number as u64)?.as_mut())?;
            Ok(outcome.agents.iter().any(|hunter| hunter.done_at.is_some()))
        };
        let mut script = scene.script().clone();
        script.profiles.values_mut().for_each(|profile| *profile = Arc::clone(leading));
        let path = oracle::catch(scene)?;
        let trial = Self {
            none: catches(scene, PolicyName::None)?,
            leading: catches(&Scene::new(scene.stage(), script)?, policy)?,
            sidestep: catches(scene, policy)?,
            oracle: path.is_some(),
        };
        if trial.oracle && !trial.sidestep {
            let Self { none, leading, .. } = trial;
            let what =
                format!("The player gets away. Caught by `none`: {none}; by leading: {leading}.");
            Failure { row, script: scene.script(), what, path: &path.unwrap_or_default() }
                .write(flags, dice)?;
        }
        Ok(trial)
    }
}

fn judge(row: Row, results: &Results<'_, Trial>, report: &mut Report) {
    let rate = |caught: fn(&Trial) -> bool| results.share(|it| Some(caught(it)));
    let (none, leading) = (rate(|it| it.none), rate(|it| it.leading));
    let ours = rate(|it| it.sidestep);
    report.figure("`none` catches", &none.to_string());
    report.figure("leading by velocity catches", &leading.to_string());
    report.figure("`sidestep` catches", &ours.to_string());
    report.figure("the oracle catches", &rate(|it| it.oracle).to_string());
    results.share(|it| (it.none || it.leading || it.sidestep).then_some(it.oracle)).at_least(
        99.0,
        "the oracle, of the scenes that any policy wins",
        report,
    );
    match row {
        Row::One => {
            for (map, trials) in results.by_map() {
                closes(&format!("gap closed on {}", map.name), trials.iter(), 80.0, report);
            }
            for (map, trials) in results.by_map().filter(|it| WINDING.contains(&&*it.0.name)) {
                let ours = trials.iter().map(|it| it.sidestep).collect();
                let theirs = trials.iter().map(|it| it.leading).collect();
                beats(&format!("leading by velocity on {}", map.name), ours, theirs, report);
            }
        }
        Row::Three => closes("gap closed on all maps", results.all(), 90.0, report),
        Row::Fickle => {
            beats("`none`", ours, none, report);
            beats("leading by velocity", ours, leading, report);
        }
    }
}

/// Reports how much of the gap between `none` and the oracle `sidestep` closes.
fn closes<'a>(
    what: &str,
    trials: impl Iterator<Item = &'a Trial> + Clone,
    floor: f64,
    report: &mut Report,
) {
    let (ours, error) = gap_closed(trials.clone().map(|it| [it.none, it.sidestep, it.oracle]));
    let (theirs, _) = gap_closed(trials.map(|it| [it.none, it.leading, it.oracle]));
    let value = format!("{ours:.1} ± {error:.1} % (leading by velocity: {theirs:.1} %)");
    report.target(what, &value, &format!("≥ {floor} %"), ours >= floor);
}

fn beats(whom: &str, ours: Share, theirs: Share, report: &mut Report) {
    let value = format!("{} against {} of {}", ours.hits, theirs.hits, ours.total);
    report.target(&format!("catches against {whom}"), &value, "more", ours.hits > theirs.hits);
}
