//! Settings that are each in range, but cannot work together.

use crate::agent::{Choice, Condition, Input, Perception};
use crate::behavior::ProfileSettings;

/// The settings that cause it, at least one, and what is wrong.
pub(super) type Doubt = (Vec<String>, String);

pub(super) fn doubts(profile: &ProfileSettings) -> Vec<Doubt> {
    let ProfileSettings { body, senses, .. } = profile;
    let mut found = Vec::new();
    let mut doubt = |holds: bool, settings: &[&str], text: &str| {
        if holds {
            found.push((settings.iter().map(|&it| it.to_owned()).collect(), text.to_owned()));
        }
    };
    doubt(body.speed == 0.0, &["body.speed"], "`body.speed` is 0, so it can never run");
    doubt(
        senses.perception == Perception::Senses
            && senses.hearing_range == 0.0
            && senses.sight_range * senses.sight_cone_deg == 0.0,
        &["senses.hearing_range", "senses.sight_range", "senses.sight_cone_deg"],
        "with `senses.hearing_range` 0 and no sight, it notices only what it is told",
    );
    let tasks: Vec<_> = profile.task_choices().map(|(name, it)| (name.to_owned(), it)).collect();
    let mut behaviors = tasks.clone();
    let evasions = [("dodge", &profile.dodge), ("flee_vehicle", &profile.flee_vehicle)];
    for (name, evasion) in evasions.into_iter().filter(|(_, it)| it.enabled) {
        behaviors.push((name.to_owned(), &evasion.choice));
        let reaction = senses.reaction;
        let look_ahead = evasion.look_ahead;
        doubt(
            reaction > look_ahead,
            &["senses.reaction", &format!("{name}.look_ahead")],
            &format!(
                "`senses.reaction` is {reaction} s, slower than `{name}.look_ahead` of {look_ahead} s: \
                 danger that it notices within its look-ahead strikes before it can act"
            ),
        );
        let best = score(&evasion.choice, f32::max);
        for (task, choice) in tasks.iter().filter(|(_, choice)| choice.when.is_empty()) {
            let least = score(choice, f32::min);
            doubt(
                best > 0.0 && best <= least,
                &[&format!("{name}.choice.priority"), &format!("{task}.choice.priority")],
                &format!(
                    "`{name}.choice.priority` gives a score of at most {best}, so it can never win \
                     against `{task}`, which scores at least {least}"
                ),
            );
        }
    }
    let custom = profile.custom.iter().map(|(name, it)| (format!("custom[{name:?}]"), &it.choice));
    for (name, choice) in behaviors.into_iter().chain(custom) {
        let field = if choice.priority == 0.0 { "priority" } else { "curves" };
        let cause = format!("{name}.choice.{field}");
        let when = format!("{name}.choice.when");
        let text = format!("`{cause}` keeps its score at 0, so it can never win");
        doubt(score(choice, f32::max) == 0.0, &[&cause], &text);
        let text = format!("`{when}` can never hold, so it can never win");
        doubt(is_impossible(&choice.when), &[&when], &text);
    }
    found
}

/// The highest or the lowest score that a behavior can have.
fn score(choice: &Choice, pick: fn(f32, f32) -> f32) -> f32 {
    let factors = choice.curves.iter().filter_map(|it| it.points.iter().map(|p| p.1).reduce(pick));
    factors.fold(choice.priority, |score, factor| score * factor)
}

fn is_impossible(conditions: &[Condition]) -> bool {
    conditions.iter().any(|condition| {
        let Condition::Below(input, top) = condition else { return false };
        let excludes =
            |other: &Condition| matches!(other, Condition::Above(it, low) if it == input && low >= top);
        (*top <= 0.0 && matches!(input, Input::Distance | Input::Damage))
            || conditions.iter().any(excludes)
    })
}
