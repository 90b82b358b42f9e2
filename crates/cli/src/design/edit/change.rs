//! What the page may ask for, and the step that each change makes.

use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use serde::Deserialize;
use sidestep::glam::{Vec2, Vec3, Vec3Swizzles};
use sidestep::internal::Origin;
use sidestep::internal::text::{self, Outline};
use sidestep::position::PositionQuery;

use super::disk::{Unsaved, file_name, key};
use super::draft::{Built, Draft};
use super::saved::Saved;
use super::step::{Action, Edit, Step, Tuning};
use crate::scenes::physics::Stage;
use crate::scenes::scenario::TakeCover;
use crate::unmapped::unmapped;

/// A point this little under the ground stands on it, in meters.
const SUNK: f32 = 0.5;

#[derive(Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
pub(super) enum Change {
    /// Gives a profile's setting a value, as RON.
    Set {
        profile: String,
        setting: String,
        value: String,
        gesture: Option<u64>,
    },
    Edit(Edits),
    /// Gives the agent of this index a file of its own in place of a shipped position query.
    CopyQuery(usize),
    Undo,
    Redo,
    Save,
    Revert,
    /// Takes the part of the player of this name, or of a new one near a place.
    Play {
        player: Option<String>,
        near: Vec3,
    },
    Stop,
    Keep,
    Discard,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Edits {
    label: String,
    of: Subject,
    /// Each is done at a path within the subject.
    operations: Vec<(String, Operation)>,
    /// The workbench's `layout` that the paths are of.
    pub layout: Option<u64>,
    pub gesture: Option<u64>,
}

#[derive(Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
enum Subject {
    Scenario,
    /// A setting that is a list.
    List {
        profile: String,
        setting: String,
    },
    /// The position query of the agent of this index.
    Query(usize),
}

#[derive(Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
enum Operation {
    Set(String),
    Push(String),
    Remove,
    /// Moves a point over the highest ground under `below`. It keeps its height over the ground, unless
    /// that is given.
    Stand {
        x: f32,
        z: f32,
        below: f32,
        rise: Option<f32>,
    },
}

/// What a change is made to.
pub(super) struct Base<'a> {
    pub draft: &'a Draft,
    pub built: &'a Built,
    pub files: &'a Unsaved,
}

impl Edits {
    /// Whether an index may mean another entry afterward.
    pub fn shifts(&self) -> bool {
        self.operations.iter().any(|it| matches!(it.1, Operation::Remove))
    }
}

impl Base<'_> {
    pub fn set(&self, profile: String, setting: String, value: String) -> Result<Step> {
        let (mut step, file, path) = self.tuning(profile, setting, Some(value.clone()))?;
        step.edits.push(Edit::new(file, path, Action::Set(value)));
        Ok(step)
    }

    /// A step that makes room for a setting, and the file and the path of that.
    fn tuning(
        &self,
        profile: String,
        setting: String,
        value: Option<String>,
    ) -> Result<(Step, PathBuf, String)> {
        let lineage =
            self.built.profiles.get(&profile).context("this scenario has no such profile")?;
        value.as_ref().map(|value| lineage.profile.with(&setting, value)).transpose()?;
        let mut step = Step::new(format!("`{setting}` of {profile:?}"), Vec::new());
        let entry = format!("profiles[{profile:?}]");
        let origin = lineage.chain().next().context("the profile is written nowhere")?;
        let (file, path) = match &origin {
            Origin::File(file, _) => (key(file), setting.clone()),
            Origin::Shipped(_) | Origin::Local(_) => {
                // A shipped profile has no file, so the scenario gets its own of that name.
                let own = format!("(extends: {:?})", profile.to_lowercase());
                step.edits.push(self.draft.edit(&entry, Action::SetIfAbsent(own)));
                (key(&self.draft.path), format!("{entry}.{setting}"))
            }
            _ => unmapped(origin),
        };
        let mut tuning = Tuning { profile, setting, value, is_as_saved: false };
        tuning.is_as_saved = self.draft.has_value(&Unsaved::new(), &tuning);
        step.tuning = Some(tuning);
        Ok((step, file, path))
    }

    pub fn edit(&self, Edits { label, of, operations, .. }: Edits) -> Result<Step> {
        let plain = |file| (Step::new(label, Vec::new()), key(file), String::new());
        let (mut step, file, prefix) = match of {
            Subject::Scenario => plain(&self.draft.path),
            Subject::Query(agent) => {
                let file = self.cover(agent).and_then(TakeCover::file);
                plain(file.context("that position query has no file")?)
            }
            Subject::List { profile, setting } => {
                let settings = self.draft.lineage(self.files, &profile)?.profile.settings();
                let list = settings
                    .into_iter()
                    .find(|it| it.path == setting)
                    .context("there is no such setting")?;
                let (mut step, file, path) = self.tuning(profile, setting, None)?;
                // A list replaces the one that it extends, so it starts as a copy of that.
                step.edits.push(Edit::new(&file, &path, Action::SetIfAbsent(list.value)));
                (step, file, path)
            }
        };
        let mut files = self.files.clone();
        step.apply(&self.draft.disk, &mut files)?;
        for (path, operation) in operations {
            let path = prefix.clone() + &path;
            let actions = match operation {
                Operation::Set(value) => vec![(path, Action::Set(one_value(value)?))],
                Operation::Push(value) => vec![(path, Action::Push(vec![one_value(value)?]))],
                Operation::Remove => vec![(path, Action::Remove)],
                Operation::Stand { x, z, below, rise } => {
                    let text = self.draft.disk.text(&files, &file)?;
                    let old = text::parse_ron(
                        Outline::new(&text).get(&path).context("that point is gone")?,
                    )?;
                    let new = stand(self.built.scene.stage(), old, Vec2::new(x, z), below, rise);
                    let set =
                        |axis| (format!("{path}[{axis}]"), Action::Set(format!("{:?}", new[axis])));
                    (0..3).filter(|&axis| new[axis] != old[axis]).map(set).collect()
                }
            };
            for (path, action) in actions {
                let edit = Edit::new(&file, path, action);
                edit.apply(&self.draft.disk, &mut files)?;
                step.edits.push(edit);
            }
        }
        Ok(step)
    }

    fn cover(&self, agent: usize) -> Option<&TakeCover> {
        self.built.scene.script().agents.get(agent)?.take_cover.as_ref()
    }

    pub fn copy_query(&self, agent: usize) -> Result<Step> {
        let cover = self.cover(agent).context("that agent takes no cover")?;
        let name = cover.query.as_deref().unwrap_or("cover");
        let text = PositionQuery::shipped_text(name)
            .context("that position query is not a shipped one")?;
        let file = self.draft.free_name(self.files, name);
        let name = file_name(&file);
        let edits = vec![
            Edit::new(file, "", Action::ReplaceFile(Saved(text.into()))),
            self.draft.edit(
                format!("agents[{agent}].take_cover.query"),
                Action::Set(format!("{name:?}")),
            ),
        ];
        Ok(Step::new(format!("the position query {name}"), edits))
    }
}

fn one_value(value: String) -> Result<String> {
    ensure!(Outline::new(&value).get("") == Some(&value), "{value:?} is not one value");
    Ok(value)
}

fn stand(stage: &Stage, old: Vec3, spot: Vec2, below: f32, rise: Option<f32>) -> Vec3 {
    let ground = |spot, below| {
        let floors = stage.floors_at(spot);
        floors.iter().find(|&&it| it < below).or(floors.last()).copied()
    };
    let rise =
        rise.or_else(|| Some((old.y - ground(old.xz(), old.y + SUNK)?).max(0.0))).unwrap_or(0.0);
    let height =
        ground(spot, below).map_or(old.y, |it| ((it + rise) * 100.0).round() / 100.0 + 0.0);
    Vec3::new(spot.x, height, spot.y)
}
