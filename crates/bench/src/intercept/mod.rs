//! The benchmark `intercept`.

pub mod draw;
mod oracle;
mod sensed;
#[cfg(test)]
mod tests;

use std::sync::Arc;

use anyhow::Result;
use sidestep::Profile;
use sidestep_cli::scenes::policy::PolicyName;
use sidestep_cli::scenes::scenario::{Scene, Script};
use sidestep_cli::scenes::sim::{self, Outcome};

use crate::trials::{Dice, Failure, Flags, Map, Results, Share, gap_closed, name_of};
use crate::{Options, Report};
use draw::Run;

/// Scenes in a row unless the command line says. The first is judged map by map, and has more.
const SCENES: usize = 1000;
const SCENES_OF_ONE: usize = 2000;
const SENSED_SCENES: usize = 500;
/// A hunter that aims at where the player's present velocity leads, and guesses no routes.
const LEADING: &str = r#"(extends: "reference", intercept_player: (guess_routes: false))"#;
/// A player this near the goal has got away, in meters.
const ARRIVED: f32 = 0.5;
/// A hunter turns back if its ways in two such spans of ticks differ by more than 120°.
const STRIDE_TICKS: u32 = 30;
/// The maps on which guessing routes must beat that hunter.
const WINDING: [&str; 2] = ["indoor", "street"];

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Row {
    One,
    Three,
    Fickle,
    Wary,
    Ambush,
    Driven,
    Habit,
    Unsettled,
}

/// Who caught the player before they arrived.
struct Trial {
    none: bool,
    leading: bool,
    sidestep: bool,
    oracle: bool,
    /// How often the first hunter turned back, under `none` and under `sidestep`.
    reversals: [usize; 2],
}

pub fn run(options: &Options, report: &mut Report) -> Result<()> {
    let flags = &options.trials;
    let leading = Arc::new(Profile::parse(LEADING)?);
    let rows = flags.rows::<Row>()?;
    let all_maps = Map::with_meshes(options, report)?;
    let setup = &sensed::Setup {
        maps: &all_maps,
        flags,
        seed: options.seed,
        scenes: flags.scenes(SENSED_SCENES),
    };
    let is_usual = |map: &&Map| flags.names_maps() || Map::MESHES.iter().all(|it| it.0 != map.name);
    let maps = &all_maps[..all_maps.iter().take_while(is_usual).count()];
    for row in rows {
        let (hunters, run, title) = match row {
            Row::Ambush | Row::Driven => {
                let who = if row == Row::Ambush { "a hunter ahead" } else { "one more behind" };
                report.section(&format!(
                    "{}: {who}, and a player who flees any in sight",
                    name_of(&row)
                ));
                sensed::ambush(setup, row == Row::Driven, report)?;
                continue;
            }
            Row::Habit | Row::Unsettled => {
                let who = if row == Row::Habit { "keeps to" } else { "turns off" };
                report.section(&format!(
                    "{}: a hunter, and a player who {who} one of three routes",
                    name_of(&row)
                ));
                sensed::habit(setup, row == Row::Unsettled, report)?;
                continue;
            }
            Row::One => (1, Run::Direct, "a hunter, and a player as fast with a hidden goal"),
            Row::Three => (3, Run::Direct, "three hunters, and the same kind of player"),
            Row::Fickle => (1, Run::Fickle, "a hunter, and a player who changes goal midway"),
            Row::Wary => (1, Run::Wary, "a hunter, and a player who steers away from it"),
        };
        let name = name_of(&row);
        let scenes = flags.scenes(if row == Row::One { SCENES_OF_ONE } else { SCENES });
        report.section(&format!("{name}: {title}"));
        let results = Results::gather(maps, (options.seed, &name), scenes, |dice| {
            Trial::run(&draw::chase(dice, hunters, run)?, &leading, row, flags, dice)
        })?;
        check_targets(row, &results, report);
    }
    Ok(())
}

/// Whether any hunter catches the player before they arrive, and how often the first turns back.
fn chase(scene: &Scene, policy: PolicyName, seed: usize) -> Result<(bool, usize)> {
    let mut places = Vec::new();
    let caught = |outcome: &Outcome| outcome.agents.iter().any(|it| it.done_at.is_some());
    let Script { players, events, .. } = scene.script();
    // A player who keeps to the path arrives as the scene ends, and may pass the goal before.
    let goal = players[0].path.last().filter(|_| !events.is_empty());
    let mut policy = policy.start(scene, seed as u64)?;
    let outcome = sim::run_until(scene, policy.as_mut(), |state, _, so_far| {
        places.extend(state.tick.is_multiple_of(STRIDE_TICKS).then_some(state.agents[0].position));
        let arrived = goal.is_some_and(|goal| goal.distance(state.players[0].position) <= ARRIVED);
        Ok(arrived || caught(so_far))
    })?;
    let strides = places.windows(2).map(|pair| (pair[1] - pair[0]).with_y(0.0));
    let ways: Vec<_> =
        strides.filter(|it| it.length() > ARRIVED).map(|it| it.normalize()).collect();
    Ok((caught(&outcome), ways.windows(2).filter(|pair| pair[0].dot(pair[1]) < -0.5).count()))
}

impl Trial {
    fn run(
        scene: &Scene,
        leading: &Arc<Profile>,
        row: Row,
        flags: &Flags,
        dice: &Dice<'_>,
    ) -> Result<Self> {
        let mut script = scene.script().clone();
        script.profiles.values_mut().for_each(|profile| *profile = Arc::clone(leading));
        let path = if row == Row::Wary { None } else { oracle::catch(scene)? };
        let (none, plain_reversals) = chase(scene, PolicyName::None, dice.number)?;
        let (leading, _) =
            chase(&Scene::new(scene.stage(), script)?, PolicyName::Sidestep, dice.number)?;
        let (sidestep, reversals) = chase(scene, PolicyName::Sidestep, dice.number)?;
        let oracle = path.is_some();
        if !sidestep && (oracle || none || leading) {
            let what = format!("The player gets away. `none` catches: {none}; leading: {leading}.");
            let row = &name_of(&row);
            let path = &path.unwrap_or_default();
            Failure { row, script: scene.script(), what, path }.write(flags, dice)?;
        }
        Ok(Self { none, leading, sidestep, oracle, reversals: [plain_reversals, reversals] })
    }
}

fn check_targets(row: Row, results: &Results<'_, Trial>, report: &mut Report) {
    let rate = |caught: fn(&Trial) -> bool| results.share(|it| Some(caught(it)));
    let none = rate(|it| it.none);
    let leading = rate(|it| it.leading);
    let ours = rate(|it| it.sidestep);
    report.figure("`none` catches", &none.to_string());
    report.figure("leading by velocity catches", &leading.to_string());
    report.figure("`sidestep` catches", &ours.to_string());
    let [plain, own] = [0, 1].map(|at| results.all().map(|it| it.reversals[at]).sum::<usize>());
    report.figure("turns back, against `none`", &format!("{own} times against {plain}"));
    // A wary player has no path that could be known beforehand.
    if row != Row::Wary {
        report.figure("the oracle catches", &rate(|it| it.oracle).to_string());
        results.share(|it| (it.none || it.leading || it.sidestep).then_some(it.oracle)).at_least(
            99.0,
            "the oracle, of the scenes that any policy wins",
            report,
        );
    }
    match row {
        Row::One => {
            for (map, trials) in results.by_map() {
                closes(&format!("gap closed on {}", map.name), trials.iter(), 80.0, report);
            }
            for (map, trials) in results.by_map().filter(|it| WINDING.contains(&&*it.0.name)) {
                let ours: Share = trials.iter().map(|it| it.sidestep).collect();
                let what = format!("catches on {}, against leading by velocity", map.name);
                ours.beats(trials.iter().map(|it| it.leading).collect(), &what, report);
            }
        }
        Row::Three => closes("gap closed on all maps", results.all(), 90.0, report),
        Row::Ambush | Row::Driven | Row::Habit | Row::Unsettled => {}
        Row::Fickle | Row::Wary => {
            ours.beats(none, "catches, against `none`", report);
            ours.beats(leading, "catches, against leading by velocity", report);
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
