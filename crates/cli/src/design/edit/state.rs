//! All that the editor's page shows, as JSON.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::Result;
use serde::Serialize;
use serde_json::{Value, json};
use sidestep::internal::{Lineage, Origin, SettingInfo};

use super::disk::{file_name, key};
use super::step::Step;
use super::tree::tree;
use super::workbench::Workbench;
use crate::scenes::replay::{Plan, Recording};
use crate::unmapped::unmapped;

#[derive(Serialize)]
struct State<'a> {
    revision: u64,
    layout: u64,
    unsaved: usize,
    can_undo: bool,
    can_redo: bool,
    /// `build`, `play`, or `review` of a run that was played.
    mode: &'static str,
    /// Whether routes and forecasts are yet to come.
    sketch: bool,
    broken: Option<&'a String>,
    notice: Option<&'a String>,
    refusal: Option<&'a String>,
    warnings: &'a [String],
    profiles: Vec<Value>,
    scenario: Value,
    /// The position queries that have files, by their names in the scenario.
    queries: BTreeMap<&'a str, Value>,
    level: u64,
    /// Unless the page has that of this level.
    plan: Option<&'a Plan>,
    /// Unless the page is playing, and so has its own.
    replay: Option<&'a Recording>,
}

/// `known` is the level that the page has.
pub(super) fn to_json(bench: &Workbench, known: Option<u64>) -> Result<String> {
    let Workbench { draft, history, built, shown, .. } = bench;
    let changes: BTreeSet<_> = unsaved_steps(bench).map(|it| &it.label).collect();
    let covers = built.scene.script().agents.iter().filter_map(|it| it.take_cover.as_ref());
    let files: BTreeMap<_, _> =
        covers.filter_map(|it| it.query.as_deref().zip(it.file())).collect();
    let query = |(name, file)| Ok((name, tree(&draft.disk.text(&built.files, file)?)));
    Ok(serde_json::to_string(&State {
        revision: bench.revision,
        layout: bench.layout,
        unsaved: if history.now.files.is_empty() { 0 } else { changes.len().max(1) },
        can_undo: !history.past.is_empty(),
        can_redo: !history.future.is_empty(),
        mode: match (&bench.game, &bench.take) {
            (Some(_), _) => "play",
            (_, Some(_)) => "review",
            _ => "build",
        },
        sketch: shown.is_sketch && bench.game.is_none(),
        broken: bench.broken.as_ref(),
        notice: bench.notice.as_ref().ok(),
        refusal: bench.notice.as_ref().err(),
        warnings: &built.warnings,
        profiles: built.profiles.iter().map(|(name, it)| profile(bench, name, it)).collect(),
        scenario: tree(&draft.document(&built.files)?.text),
        queries: files.into_iter().map(query).collect::<Result<_>>()?,
        level: shown.level,
        plan: (known != Some(shown.level)).then_some(&shown.replay.plan),
        replay: bench.game.is_none().then_some(&shown.replay),
    })?)
}

fn unsaved_steps(bench: &Workbench) -> impl Iterator<Item = &Step> {
    let steps = bench.history.now.steps.iter().map(|it| &**it);
    steps.filter(|step| step.tuning.as_ref().is_none_or(|it| !it.is_as_saved))
}

fn profile(bench: &Workbench, name: &str, lineage: &Lineage) -> Value {
    let setting = |SettingInfo { path, help, range, unit, value, choices, .. }| {
        let mut tunings = unsaved_steps(bench).filter_map(|it| it.tuning.as_ref());
        let edited = tunings.any(|it| it.profile == name && it.setting == path);
        // By way of text, since 0.05 as an `f32` would widen to 0.05000000074.
        let range = range.map(|it| [it.start(), it.end()].map(ToString::to_string));
        let list = value.starts_with('[').then(|| tree(&value));
        json!({
            "path": path, "help": help, "range": range, "unit": unit, "value": value,
            "choices": choices, "edited": edited, "list": list,
        })
    };
    let own = chain(lineage).into_iter().next();
    let file = if let Some(Origin::File(path, _)) = &own { Some(file_name(path)) } else { None };
    let heirs: BTreeSet<_> = bench
        .built
        .profiles
        .iter()
        .filter(|it| it.0 != name && extends(it.1, own.as_ref()))
        .map(|it| it.0)
        .collect();
    let agents = &bench.built.scene.script().agents;
    let users = |profile: &str| {
        agents.iter().filter(|it| it.profile == profile).map(|it| &it.name).collect::<Vec<_>>()
    };
    json!({
        "name": name,
        "file": file,
        "agents": users(name),
        "heirs": heirs.into_iter().map(|it| json!({ "name": it, "agents": users(it) })).collect::<Vec<_>>(),
        "settings": lineage.profile.settings().into_iter().map(setting).collect::<Vec<_>>(),
    })
}

/// Whether a change of the profile at `origin` reaches a lineage.
fn extends(lineage: &Lineage, origin: Option<&Origin>) -> bool {
    let chain = chain(lineage);
    let Some(at) = chain.iter().position(|it| Some(it) == origin) else { return false };
    // A shipped profile is changed in the scenario, which only profiles that are written there see.
    !matches!(chain[at], Origin::Shipped(_)) || at > 0 && matches!(chain[at - 1], Origin::Local(_))
}

/// With one name for each file.
fn chain(lineage: &Lineage) -> Vec<Origin> {
    let plain = |origin| match origin {
        Origin::File(path, _) => Origin::File(key(&path), None),
        Origin::Shipped(_) | Origin::Local(_) => origin,
        _ => unmapped(origin),
    };
    lineage.chain().map(plain).collect()
}
