//! Reads a scenario file into a scene.

use std::collections::BTreeMap;
use std::fmt;
use std::marker::PhantomData;
use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result};
use serde::Deserialize;
use serde::de::{Deserializer, Error as _, MapAccess, Visitor};
use sidestep::Error;
use sidestep::internal::{ProfileFile, text};

use super::faults::{self, Faults};
use super::kinds::{self, WrittenGrenade, WrittenVehicle};
use super::level::{LevelSource, WrittenLink};
use super::{
    Agent, Event, Expect, Gun, Player, Read, Scene, Script, Shot, limits, profiles, validate,
};
use crate::scenes::physics::{BODY_HEIGHT, BallPhysics, Bodies, Stage};

/// A level, its links and the height of the tallest body.
type Recipe = (LevelSource, Vec<WrittenLink>, Option<f32>);

/// The level of the last scenario that was read, for the next to use if it asks for the same.
#[derive(Clone, Default)]
pub(crate) struct Baked(Option<(Recipe, Stage)>);

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Scenario {
    #[serde(default = "first_version", deserialize_with = "known_version")]
    #[expect(dead_code, reason = "it is checked as it is read, before any field that it changes")]
    version: u32,
    seconds: f32,
    level: LevelSource,
    #[serde(default)]
    links: Vec<WrittenLink>,
    #[serde(default)]
    physics: BallPhysics,
    #[serde(default)]
    bodies: Bodies,
    #[serde(default, deserialize_with = "without_repeats")]
    profiles: BTreeMap<String, ProfileFile>,
    #[serde(default)]
    agents: Vec<Agent>,
    #[serde(default)]
    grenades: Vec<WrittenGrenade>,
    #[serde(default)]
    vehicles: Vec<WrittenVehicle>,
    #[serde(default)]
    shots: Vec<Shot>,
    #[serde(default)]
    guns: Vec<Gun>,
    #[serde(default)]
    players: Vec<Player>,
    #[serde(default)]
    events: Vec<Event>,
    #[serde(default)]
    expect: Vec<Expect>,
}

impl Scene {
    /// Reads and checks a scenario file, with the level and profiles that it names.
    pub fn load(path: &Path) -> Result<Self> {
        Self::parse(&text::read(path)?, path)
    }

    /// Reads a scenario's text as if it were the file at `path`.
    pub fn parse(text: &str, path: &Path) -> Result<Self> {
        Self::parse_with(text, path, &text::read, &mut Baked::default())
    }

    /// The same for an editor. `read` gives the text of each profile and position query.
    pub(crate) fn parse_with(
        text: &str,
        path: &Path,
        read: Read,
        baked: &mut Baked,
    ) -> Result<Self> {
        let file = text::parse_ron(text).map_err(|error| error.in_file(path))?;
        Self::build(file, path.parent().unwrap_or(Path::new("")), read, baked).map_err(|error| {
            let faults = Error::all(faults::split(&error));
            faults.map_or(error, |it| it.in_file(path).into())
        })
    }

    fn build(file: Scenario, folder: &Path, read: Read, baked: &mut Baked) -> Result<Self> {
        let Scenario {
            seconds,
            physics,
            bodies,
            mut agents,
            shots,
            guns,
            players,
            events,
            expect,
            ..
        } = file;
        let mut faults = Faults::default();
        let profiles = profiles::gather(&file.profiles, &agents, folder, read, &mut faults);
        let (grenades, vehicles, kinds) =
            kinds::resolve(file.grenades, file.vehicles, folder, &mut faults);
        for Agent { name, take_cover, .. } in &mut agents {
            if let Some(cover) = take_cover {
                faults.keep(cover.load(folder, read).with_context(|| format!("agent {name:?}")));
            }
        }
        let script = Script {
            seconds,
            physics,
            bodies,
            profiles,
            kinds: Arc::new(kinds),
            agents,
            grenades,
            vehicles,
            shots,
            guns,
            players,
            events,
            expect,
        };
        validate::script(&script, &mut faults);
        let height = |agent: &Agent| {
            script.profiles.get(&agent.profile).map_or(BODY_HEIGHT, |it| it.body().height)
        };
        let tallest = script.agents.iter().map(height).reduce(f32::max);
        let recipe = (file.level, file.links, tallest);
        let stage = match &baked.0 {
            Some((same, stage)) if *same == recipe => Some(stage.clone()),
            _ => bake(&recipe, folder, &mut faults),
        };
        faults.finish()?;
        let stage = stage.context("there is no level")?;
        Self::new(&baked.0.insert((recipe, stage)).1, script)
    }
}

fn bake((level, links, tallest): &Recipe, folder: &Path, faults: &mut Faults) -> Option<Stage> {
    let mut stage = faults.keep(level.clone().prepare(folder, *tallest).context("`level`"))?;
    faults.keep(limits::count("links", links.len(), limits::MAX_THINGS))?;
    for (link, number) in links.iter().zip(1..) {
        faults.keep_all(|| format!("link {number}"), [link.add_to(&mut stage)]);
    }
    Some(stage)
}

fn first_version() -> u32 {
    1
}

fn known_version<'de, D: Deserializer<'de>>(from: D) -> Result<u32, D::Error> {
    match u32::deserialize(from)? {
        1 => Ok(1),
        other => Err(D::Error::custom(format!("`version` is {other}, but this program reads 1"))),
    }
}

/// Reads a map, which by itself would let a repeated key win silently.
fn without_repeats<'de, D: Deserializer<'de>, T: Deserialize<'de>>(
    from: D,
) -> Result<BTreeMap<String, T>, D::Error> {
    struct Entries<T>(PhantomData<T>);

    impl<'de, T: Deserialize<'de>> Visitor<'de> for Entries<T> {
        type Value = BTreeMap<String, T>;

        fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
            f.write_str("a map from names to profiles")
        }

        fn visit_map<A: MapAccess<'de>>(self, mut entries: A) -> Result<Self::Value, A::Error> {
            let mut map = BTreeMap::new();
            while let Some(name) = entries.next_key::<String>()? {
                if map.contains_key(&name) {
                    return Err(A::Error::custom(format!("the profile {name:?} is given twice")));
                }
                map.insert(name, entries.next_value()?);
            }
            Ok(map)
        }
    }

    from.deserialize_map(Entries(PhantomData))
}
