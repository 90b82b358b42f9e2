//! All that the editor's page shows, as JSON.

use anyhow::Result;
use serde::Serialize;
use serde_json::{Value, json};
use sidestep::internal::{Lineage, Origin, SettingInfo};

use super::draft::Edit;
use super::workbench::Workbench;
use crate::scenes::replay::Recording;
use crate::unmapped::unmapped;

#[derive(Serialize)]
struct State<'a> {
    revision: u64,
    unsaved: usize,
    /// Whether routes and forecasts are yet to come.
    sketch: bool,
    broken: Option<&'a String>,
    notice: Option<&'a String>,
    refusal: Option<&'a String>,
    warnings: &'a [String],
    profiles: Vec<Value>,
    /// Where each thing that can be dragged starts.
    starts: Vec<Value>,
    replay: &'a Recording,
}

pub(super) fn to_json(bench: &Workbench) -> Result<String> {
    let script = bench.shown.scene.script();
    let agents = script.agents.iter().map(|it| (&it.name, it.at));
    let starts = agents.chain(
        script.grenades.iter().filter(|it| it.thrower.is_none()).map(|it| (&it.name, it.at)),
    );
    Ok(serde_json::to_string(&State {
        revision: bench.revision,
        unsaved: bench.edits.len(),
        sketch: bench.shown.is_sketch,
        broken: bench.broken.as_ref(),
        notice: bench.notice.as_ref().ok(),
        refusal: bench.notice.as_ref().err(),
        warnings: &bench.shown.warnings,
        profiles: bench.shown.profiles.iter().map(|(name, it)| profile(bench, name, it)).collect(),
        starts: starts.map(|(name, at)| json!({ "name": name, "at": at })).collect(),
        replay: &bench.shown.replay,
    })?)
}

fn profile(bench: &Workbench, name: &str, lineage: &Lineage) -> Value {
    let setting = |SettingInfo { path, help, range, unit, value, choices, .. }| {
        let edited = bench.edits.iter().any(|edit| {
            matches!(edit, Edit::Setting { profile, setting, .. } if profile == name && *setting == path)
        });
        // By way of text, since 0.05 as an `f32` would widen to 0.05000000074.
        let range = range.map(|it| [it.start(), it.end()].map(ToString::to_string));
        json!({
            "path": path, "help": help, "range": range, "unit": unit, "value": value,
            "choices": choices, "edited": edited,
        })
    };
    let file = bench.draft.origins.get(name).and_then(|origin| match origin {
        Origin::File(path, _) => path.file_name().map(|it| it.to_string_lossy()),
        Origin::Shipped(_) | Origin::Local(_) => None,
        _ => unmapped(origin),
    });
    let users = bench.shown.scene.script().agents.iter().filter(|it| it.profile == name);
    json!({
        "name": name,
        "file": file,
        "agents": users.map(|it| &it.name).collect::<Vec<_>>(),
        "settings": lineage.profile.settings().into_iter().map(setting).collect::<Vec<_>>(),
    })
}
