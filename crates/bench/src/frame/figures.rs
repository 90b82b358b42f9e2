//! Sums up the frames of a battle.

use sidestep::Stats;

use super::battle::Score;
use crate::Report;

pub fn describe_work(frames: &[Stats], report: &mut Report) {
    let each = |count: fn(&Stats) -> u32| {
        frames.iter().map(|it| f64::from(count(it))).sum::<f64>() / frames.len() as f64
    };
    let mut row = |what, count, work| {
        report.figure(what, &format!("{:.2} a frame, {:.0} units", each(count), each(work)));
    };
    row("forecasts", |it| it.forecasts, |it| it.forecast_work);
    row("stamps", |it| it.stamps, |it| it.stamp_work);
    row("plans", |it| it.plans, |it| it.plan_work);
    let (learning, baking) = (each(|it| it.learn_work), each(|it| it.bake_work));
    report.figure("learning; baking", &format!("{learning:.0}; {baking:.0} units a frame"));
    report.figure(
        "looks; searches; dashes",
        &format!(
            "{:.1}; {:.2}; {:.2} a frame",
            each(|it| it.looks),
            each(|it| it.searches),
            each(|it| it.dashes)
        ),
    );
    let most = frames.iter().map(Stats::work).max().unwrap_or(0);
    report.figure("the most work in one update", &format!("{most} units"));
    let short = 100.0 * each(|it| u32::from(it.deferred_agents + it.deferred_threats > 0));
    let longest = frames.iter().map(|it| it.longest_wait).fold(0.0, f32::max);
    report.figure("frames that defer; longest wait", &format!("{short:.1} %; {longest:.2} s"));
}

pub fn describe(who: &str, score: &Score, report: &mut Report) {
    let times = score.times();
    let value = format!("{:.3} ms, {:.3} ms", mean(&times), percentile(&times, 99));
    report.figure(&format!("{who}: mean frame, 99th percentile"), &value);
    let value = format!("{}; {}", harm(score), score.arrivals);
    report.figure(&format!("{who}: damage; arrivals"), &value);
    report.figure(&format!("{who}: hurt"), &super::harm::hurt(score));
}

pub fn harm(score: &Score) -> String {
    format!("{:.0} by blasts, {:.0} by vehicles", score.blast_damage, score.vehicle_damage)
}

pub fn mean(values: &[f64]) -> f64 {
    values.iter().sum::<f64>() / values.len() as f64
}

/// The least of the values that `percent` % of them do not exceed.
pub fn percentile(values: &[f64], percent: usize) -> f64 {
    let mut sorted = values.to_vec();
    sorted.sort_by(f64::total_cmp);
    sorted[(sorted.len() * percent).div_ceil(100) - 1]
}
