//! The rows `cover` and `query`: a place that two points do not see and that has a third in sight.

use std::hint::black_box;

use anyhow::Result;
use sidestep::danger::{Coverage, DangerMap, DangerView, Subject};
use sidestep::glam::Vec3;
use sidestep::nav::Terrain;
use sidestep::plan::Mover;
use sidestep::position::{Points, PositionFinder, PositionQuery};
use sidestep_cli::scenes::physics::Stance;
use sidestep_cli::scenes::policy::PolicyName;
use sidestep_cli::scenes::scenario::{Agent, Scene, Script, TakeCover};
use sidestep_cli::scenes::sim;

use super::{Bench, CHEST, Counted, HEAD, vantage};
use crate::trials::{Dice, Failure, Map, Results};
use crate::{Report, callgrind};

const WITHIN: f32 = 15.0;
const RADIUS: f32 = 0.3;
/// Testing every cell is slow under callgrind, so it is counted in only so many scenes.
const SCANNED: usize = 100;
/// An agent has this many seconds to get to its place, and must then stay for this many.
const SECONDS: f32 = 40.0;
const STAYS: f32 = 1.0;

struct Trial {
    exists: bool,
    /// If the query found a place: whether it does, and whether an agent that is ordered to ends there.
    holds: Option<(bool, bool)>,
}

/// Two enemies see the agent, and the target is anywhere around.
fn draw(dice: &mut Dice<'_>) -> Result<Option<(Vec3, TakeCover)>> {
    let mut draw = || {
        let start = dice.anywhere()?;
        let from = [vantage(dice, start, 6.0..22.0, HEAD)?, vantage(dice, start, 6.0..22.0, HEAD)?];
        let target = dice.around(start, 6.0..22.0)? + Vec3::Y * HEAD;
        Some((start, TakeCover::new(&from, &[target], WITHIN)))
    };
    Ok(draw())
}

#[inline(never)]
fn library_query(
    finder: &mut PositionFinder,
    view: &DangerView,
    start: Vec3,
    query: &PositionQuery,
    points: &Points,
) -> Result<Option<Vec3>> {
    Ok(finder.find(view, &Mover::new(start, 4.5, 30.0), query, points)?.first().map(|it| it.place))
}

/// What a game would do: the nearest of the `cells` that passes, by the library's own rays.
#[inline(never)]
fn every_cell(terrain: &Terrain, cells: &[Vec3], start: Vec3, points: &Points) -> Option<Vec3> {
    let sees =
        |point: Vec3, feet: Vec3, up: f32| terrain.collision().sight(point, feet + Vec3::Y * up);
    let passes = |&&feet: &&Vec3| {
        points.sees.iter().all(|&it| sees(it, feet, HEAD))
            && !points.from.iter().any(|&it| sees(it, feet, HEAD) || sees(it, feet, CHEST))
            && terrain.reachable(start, feet, RADIUS) == Ok(true)
    };
    cells
        .iter()
        .filter(passes)
        .min_by(|a, b| a.distance(start).total_cmp(&b.distance(start)))
        .copied()
}

pub(super) fn measure(bench: &Bench, report: &mut Report) -> Result<()> {
    let map = &DangerMap::new(Coverage::default())?;
    let query = &PositionQuery::shipped("cover")?.within(WITHIN)?;
    let results =
        Results::gather(&bench.maps, (bench.options.seed, "cover"), bench.scenes, |dice| {
            let stage = &dice.map.stage;
            // Only scenes that have such a place count, so few others are kept.
            let (scene, cover, exists) = dice.until(|dice| {
                let Some((start, cover)) = draw(dice)? else { return Ok(None) };
                let agents =
                    vec![Agent { take_cover: Some(cover.clone()), ..Agent::new("guard", start) }];
                let scene =
                    Scene::new(stage, Script { seconds: SECONDS, agents, ..Script::default() })?;
                let exists = cover.nearest(stage, &scene.agents()[0].body).is_some();
                Ok((exists || dice.chance(0.1)).then_some((scene, cover, exists)))
            })?;
            let body = scene.agents()[0].body;
            let (view, points) = (
                map.view(&stage.terrain, 0.0, Subject::new(RADIUS))?,
                Points::new(&cover.from, &cover.sees),
            );
            let found = library_query(
                &mut PositionFinder::default(),
                &view,
                body.position,
                query,
                &points,
            )?;
            let judge = |place| {
                let mut policy = PolicyName::Sidestep.start(&scene, dice.number as u64)?;
                let outcome = sim::run_until(&scene, policy.as_mut(), |state, _, so_far| {
                    Ok(so_far.agents[0].done_at.is_some_and(|then| state.time() > then + STAYS))
                })?;
                let is_met = cover.is_met(
                    body.position,
                    &body.at(place),
                    Stance::Upright,
                    &stage.solids,
                    &[],
                );
                anyhow::Ok((is_met, outcome.agents[0].done_at.is_some()))
            };
            let holds = found.map(judge).transpose()?;
            if holds.map_or(exists, |it| it != (true, true)) {
                let what = format!(
                    "The query found {found:?}. It does, and an agent ends there: {holds:?}."
                );
                Failure { row: "cover", script: scene.script(), what, path: &[] }
                    .write(&bench.options.trials, dice)?;
            }
            Ok(Trial { exists, holds })
        })?;
    let found = |it: &Trial| it.exists.then_some(it.holds.is_some());
    results.share(found).at_least(99.0, "found, of the scenes that have such a place", report);
    report.figure("on each map", &results.on_each_map(found));
    results.share(|it| Some(it.holds?.0)).at_least(
        100.0,
        "the place is hidden, and has its sight",
        report,
    );
    report.figure(
        "an agent that is ordered to ends in such a place",
        &results.share(|it| Some(it.holds?.1)).to_string(),
    );
    Ok(())
}

/// Asks the query of each scene on the first map, or else `scans` every cell for it.
pub(super) fn ask_all(bench: &Bench, scans: bool) -> Result<()> {
    let (map, terrain) = (&bench.maps[0], &bench.maps[0].stage.terrain);
    let danger = DangerMap::new(Coverage::default())?;
    let view = danger.view(terrain, 0.0, Subject::new(RADIUS))?;
    let (query, finder) =
        (PositionQuery::shipped("cover")?.within(WITHIN)?, &mut PositionFinder::default());
    let cells: Vec<Vec3> =
        terrain.grid().cells().filter(|it| it.clearance >= RADIUS).map(|it| it.center).collect();
    terrain.prepare_for(sidestep::nav::Walker::new(RADIUS, 4.5))?;
    let scenes = (0..bench.scenes)
        .map(|number| Dice::new(map, bench.options.seed, "query", number).until(draw));
    let scenes = scenes.collect::<Result<Vec<_>>>()?;
    callgrind::begin()?;
    for (start, cover) in scenes {
        let points = Points::new(&cover.from, &cover.sees);
        black_box(if scans {
            let near: Vec<Vec3> =
                cells.iter().copied().filter(|it| it.distance(start) <= WITHIN).collect();
            every_cell(terrain, &near, start, &points)
        } else {
            library_query(finder, &view, start, &query, &points)?
        });
    }
    Ok(())
}

pub(super) fn count(bench: &Bench, report: &mut Report) -> Result<()> {
    let Some(path) = bench.options.data(Map::MESHES[1].1, report) else { return Ok(()) };
    let count = |function, counted, scenes| {
        let arguments = bench.arguments(counted, &path.to_string_lossy(), scenes);
        let calls =
            callgrind::calls_and_parts(function, &[], &[callgrind::BEGINS_LATER], &arguments)?;
        anyhow::Ok(calls.map(|calls| calls.iter().map(|it| it.whole / 1e6).collect::<Vec<_>>()))
    };
    let Some(mut ours) =
        count("sidestep_bench::tactics::cover::library_query", Counted::Queries, bench.scenes)?
    else {
        report.skip("valgrind is not installed");
        return Ok(());
    };
    let scans = count(
        "sidestep_bench::tactics::cover::every_cell",
        Counted::Scans,
        bench.scenes.min(SCANNED),
    )?
    .unwrap_or_default();
    let mean = |calls: &[f64]| calls.iter().sum::<f64>() / calls.len() as f64;
    let (all, ratio) = (mean(&ours), mean(&scans) / mean(&ours[..scans.len()]));
    report.target(
        "the mean query",
        &format!("{all:.2} million instructions"),
        "≤ 1 million",
        all <= 1.0,
    );
    let value = format!("{ratio:.1} ×, at {:.1} million", mean(&scans));
    report.target("testing every cell, over the query", &value, "≥ 20 ×", ratio >= 20.0);
    ours.sort_by(f64::total_cmp);
    let value = format!("{:.2} million; {:.2} million", ours[ours.len() / 2], ours[ours.len() - 1]);
    report.figure("the median query; the worst", &value);
    Ok(())
}
