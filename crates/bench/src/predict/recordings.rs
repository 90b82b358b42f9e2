//! Forecasts against recorded players, cars and grenades.
//!
//! The defaults were fitted to the even tracks of each file, as `--fit` is here. Targets are judged
//! on the odd tracks.

use anyhow::Result;
use sidestep::predict::{BounceLaw, Tuning};
use sidestep_cli::tracks::{Kind, Model, Question, Recording, fit};

use super::coverage;
use crate::{Options, Report};

/// A Rocket League car's origin is 0.17 m up while it is on its wheels.
const ON_THE_GROUND: f32 = 0.25;

pub fn run(options: &Options, report: &mut Report) -> Result<()> {
    let open = |name: &str, report: &mut Report| {
        let path = options.data(&format!("tracks/{name}"), report)?;
        report.section(name);
        Some(Recording::load(&path))
    };
    let files =
        [("players_cs2.csv", Kind::Character, 8.0), ("cars_kitti.csv", Kind::Vehicle, 40.0)];
    for (name, kind, least) in files {
        if let Some(recording) = open(name, report) {
            let question = Question::new(kind, 1.0);
            let [_, unseen] = recording?.halves();
            let tuning = kind.defaults();
            compare(report, &question, &unseen, &tuning, (Model::LastTwoRows, least))?;
        }
    }
    if let Some(recording) = open("cars_rocket_league.csv", report) {
        let question = Question { below: Some(ON_THE_GROUND), ..Question::new(Kind::Vehicle, 1.0) };
        let [seen, unseen] = recording?.halves();
        let tuning = fit(&question, &seen, &question.kind.defaults())?;
        compare(report, &question, &unseen, &tuning, (Model::ConstantVelocity, 12.0))?;
    }
    if let Some(recording) = open("grenades_cs2.csv", report) {
        let question = Question::new(Kind::Projectile, 1.0);
        for (half, tracks) in ["even", "odd"].into_iter().zip(recording?.halves()) {
            let physics = fit(&question, &tracks, &question.kind.defaults())?.physics;
            let gravity = physics.gravity.length();
            let factor = physics.restitution;
            let what = format!("gravity, {half} tracks");
            let value = format!("{gravity:.3} m/s²");
            report.target(&what, &value, "8.1 ± 2 %", (gravity / 8.1 - 1.0).abs() <= 0.02);
            let met = (factor - 0.45).abs() <= 0.03 && physics.bounce == BounceLaw::Scaled;
            let value = format!("{factor:.3}, {:?}", physics.bounce);
            report.target(&format!("bounce, {half} tracks"), &value, "0.45 ± 0.03, Scaled", met);
        }
    }
    Ok(())
}

fn compare(
    report: &mut Report,
    question: &Question,
    recording: &Recording,
    tuning: &Tuning,
    (baseline, least): (Model, f32),
) -> Result<()> {
    let cases = question.cases(recording);
    let score = |model| cases.score(model, tuning);
    for model in Model::ALL {
        let errors = score(model)?.errors;
        let mean = errors.mean();
        let high = errors.percentile(0.9);
        report.figure(model.name(), &format!("mean {mean:.3} m, 90th {high:.3} m"));
    }
    let ours = score(Model::Sidestep)?;
    let gain = 100.0 * (1.0 - ours.errors.mean() / score(baseline)?.errors.mean());
    let what = format!("below {}", baseline.name());
    report.target(&what, &format!("{gain:.1} %"), &format!("≥ {least} %"), gain >= least);
    coverage(report, &format!("the spread holds, of {} cases", cases.count()), ours.held());
    Ok(())
}
