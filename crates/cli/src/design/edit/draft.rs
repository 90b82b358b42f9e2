//! A scenario's files as they were last read, and the edits that lie on top of them.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::SystemTime;

use anyhow::{Context, Result, bail};
use sidestep::internal::text::{self, Outline};
use sidestep::internal::{Lineage, Origin};

use super::saved::Saved;
use crate::scenes::document::Document;
use crate::scenes::replay::Plan;
use crate::scenes::scenario::Scene;
use crate::unmapped::unmapped;

/// An unsaved value. It names its target and not a line, so that it outlives other changes.
#[derive(Clone, PartialEq)]
pub(super) enum Edit {
    Setting { profile: String, setting: String, value: String },
    Start { name: String, x: f32, z: f32 },
}

impl Edit {
    /// What it changes, in words. Edits of one thing have the same.
    pub fn target(&self) -> String {
        match self {
            Self::Setting { profile, setting, .. } => format!("`{setting}` of {profile:?}"),
            Self::Start { name, .. } => format!("the start of {name:?}"),
        }
    }
}

/// The files of a scenario that loads. Only these are ever written.
pub(super) struct Draft {
    path: PathBuf,
    /// The scenario and its profiles, by their canonical paths.
    files: BTreeMap<PathBuf, Saved>,
    /// The files of the level and the threat kinds, and when each was written.
    watched: Vec<(PathBuf, Option<SystemTime>)>,
    /// Where each profile that the scenario uses is written.
    pub origins: BTreeMap<String, Origin>,
    scene: Scene,
    pub plan: Plan,
}

impl Draft {
    pub fn load(path: &Path) -> Result<Self> {
        let files = RefCell::new(BTreeMap::new());
        let read = |path: &Path| {
            let saved = Saved::read(path)?;
            let text = files.borrow_mut().entry(key(path)).or_insert(saved).decode();
            text.map_err(|error| error.in_file(path))
        };
        let document = Document { path, text: read(path)? };
        let level = Outline::new(&document.text).get("level.path").map(text::parse_ron::<String>);
        let level = level.and_then(Result::ok).map(|name| {
            let file = document.folder().join(name.replace('\\', "/"));
            let written = modified(&file);
            (file, written)
        });
        let scene = document.scene()?;
        let kinds = scene.script().kinds.files.iter().map(|file| (file.clone(), modified(file)));
        let watched = level.into_iter().chain(kinds).collect();
        let mut origins = BTreeMap::new();
        for name in scene.script().profiles.keys() {
            origins
                .extend(document.lineage(name, &read)?.chain().next().map(|it| (name.clone(), it)));
        }
        let path = path.to_owned();
        let plan = Plan::new(scene.stage());
        Ok(Self { path, files: files.into_inner(), watched, origins, scene, plan })
    }

    /// Whether any file has changed since it was read.
    pub fn is_stale(&self) -> bool {
        self.files.iter().any(|(path, saved)| Saved::read(path).ok().as_ref() != Some(saved))
            || self.watched.iter().any(|(path, written)| modified(path) != *written)
    }

    /// What the files say where an edit would write.
    pub fn under(&self, edit: &Edit) -> Option<Vec<Option<String>>> {
        let (file, values) = self.values(edit).ok()?;
        let text = self.files.get(&file)?.decode().ok()?;
        let outline = Outline::new(&text);
        Some(values.iter().map(|(path, _)| outline.get(path).map(str::to_owned)).collect())
    }

    /// The scenario and its profiles as they would be once saved.
    pub fn profiles(&self, edits: &[Edit]) -> Result<(Document<'_>, BTreeMap<String, Lineage>)> {
        let files = self.edited(edits)?;
        let read =
            |path: &Path| files.get(&key(path)).map_or_else(|| text::read(path), Saved::decode);
        let document = Document { path: &self.path, text: read(&self.path)? };
        let find = |name: &String| Ok((name.clone(), document.lineage(name, &read)?));
        let lineages = self.origins.keys().map(find).collect::<Result<_>>()?;
        Ok((document, lineages))
    }

    /// The scene with the edits, on the level that is already baked.
    pub fn scene(&self, edits: &[Edit], profiles: &BTreeMap<String, Lineage>) -> Result<Scene> {
        let mut script = self.scene.script().clone();
        let share = |(name, it): (&String, &Lineage)| (name.clone(), Arc::new(it.profile.clone()));
        script.profiles = profiles.iter().map(share).collect();
        for edit in edits {
            let Edit::Start { name, x, z } = edit else { continue };
            let agents = script.agents.iter_mut().map(|it| (&it.name, &mut it.at));
            let starts = agents.chain(script.grenades.iter_mut().map(|it| (&it.name, &mut it.at)));
            starts.filter(|it| it.0 == name).for_each(|(_, at)| {
                at.x = *x;
                at.z = *z;
            });
        }
        Scene::new(self.scene.stage(), script)
    }

    /// Writes the files that the edits change, and returns their names. It writes none if one of
    /// them has been changed elsewhere.
    pub fn save(&self, edits: &[Edit]) -> Result<Vec<String>> {
        let mut changed = self.edited(edits)?;
        changed.retain(|path, new| self.files[path] != *new);
        changed.keys().try_for_each(|path| self.files[path].check_replaceable(path))?;
        changed.iter().try_for_each(|(path, new)| new.write(path))?;
        Ok(changed
            .keys()
            .filter_map(|path| Some(path.file_name()?.display().to_string()))
            .collect())
    }

    fn edited(&self, edits: &[Edit]) -> Result<BTreeMap<PathBuf, Saved>> {
        let mut files = self.files.clone();
        for edit in edits {
            let (file, values) = self.values(edit)?;
            let saved = files.get_mut(&file).context("that file is not of this scenario")?;
            for (path, value) in values {
                let refusal = || format!("cannot edit {}", file.display());
                *saved = saved.with_value(&path, &value).with_context(refusal)?;
            }
        }
        Ok(files)
    }

    /// The file that an edit goes into, and each path in it with its new value.
    fn values(&self, edit: &Edit) -> Result<(PathBuf, Vec<(String, String)>)> {
        let values = match edit {
            Edit::Setting { profile, setting, value } => {
                let in_place = |field, value| (format!("profiles[{profile:?}].{field}"), value);
                let Some(origin) = self.origins.get(profile) else {
                    bail!("this scenario uses no profile {profile:?}")
                };
                match origin {
                    Origin::File(file, _) => {
                        return Ok((key(file), vec![(setting.clone(), value.clone())]));
                    }
                    // A shipped profile has no file, so the scenario gets its own of that name.
                    Origin::Shipped(name) => vec![
                        in_place("extends", format!("{name:?}")),
                        in_place(setting, value.clone()),
                    ],
                    Origin::Local(_) => vec![in_place(setting, value.clone())],
                    _ => unmapped(origin),
                }
            }
            Edit::Start { name, x, z } => {
                let script = self.scene.script();
                let agent = script.agents.iter().position(|it| it.name == *name);
                let grenade = script.grenades.iter().position(|it| it.name == *name);
                let at = (agent.map(|index| format!("agents[{index}].at")))
                    .or(grenade.map(|index| format!("grenades[{index}].at")))
                    .with_context(|| format!("no agent or grenade is named {name:?}"))?;
                vec![(format!("{at}[0]"), format!("{x:?}")), (format!("{at}[2]"), format!("{z:?}"))]
            }
        };
        Ok((key(&self.path), values))
    }
}

/// One name for a file, however it is spelled.
fn key(path: &Path) -> PathBuf {
    path.canonicalize().unwrap_or_else(|_| path.to_owned())
}

fn modified(path: &Path) -> Option<SystemTime> {
    path.metadata().and_then(|it| it.modified()).ok()
}
