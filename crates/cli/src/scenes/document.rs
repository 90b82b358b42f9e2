//! Reads a designer's file so that each message points at the line to change.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::Result;
use sidestep::Error;
use sidestep::internal::text::{self, Outline};
use sidestep::internal::{Lineage, ProfileFile};

use super::scenario::{Baked, Read, Scene, faults};

/// Finding a line reads the whole file, so only this many warnings get theirs.
const MAX_LOCATED: usize = 20;

/// What a RON file holds.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Kind {
    Profile,
    Scenario,
    Threat,
    Query,
}

/// A file's text, which may differ from what is on disk.
pub(crate) struct Document<'a> {
    pub path: &'a Path,
    pub text: String,
}

impl<'a> Document<'a> {
    pub fn read(path: &'a Path) -> Result<Self> {
        Ok(Self { path, text: text::read(path)? })
    }

    pub fn folder(&self) -> &'a Path {
        self.path.parent().unwrap_or(Path::new(""))
    }

    /// Goes by the outer name or by fields that only one kind has. A broken file is told apart
    /// too, since the reader that it was meant for says best what is wrong.
    pub fn kind(&self) -> Kind {
        let outline = Outline::new(&self.text);
        let name = outline.get("").unwrap_or_default().split('(').next().unwrap_or_default();
        let has = |fields: &[&str]| fields.iter().any(|field| outline.get(field).is_some());
        match text::nearest(name.trim(), ["Profile", "Scenario", "ThreatKind", "PositionQuery"]) {
            Some("Scenario") => Kind::Scenario,
            Some("ThreatKind") => Kind::Threat,
            Some("PositionQuery") => Kind::Query,
            None if has(&["within", "when", "curves"]) => Kind::Query,
            None if has(&["seconds", "level", "agents"]) => Kind::Scenario,
            None if has(&["projectile", "vehicle"]) => Kind::Threat,
            _ => Kind::Profile,
        }
    }

    pub fn scene(&self) -> Result<Scene> {
        self.scene_with(&text::read, &mut Baked::default())
    }

    /// See [`Scene::parse_with`].
    pub fn scene_with(&self, read: Read, baked: &mut Baked) -> Result<Scene> {
        Scene::parse_with(&self.text, self.path, read, baked).map_err(|error| self.locate(error))
    }

    /// The profile that a name means in this scenario. `read` gives the text of each file.
    pub fn lineage(&self, name: &str, read: Read) -> Result<Lineage> {
        let written = Outline::new(&self.text).get("profiles").unwrap_or("{}");
        let local: BTreeMap<String, ProfileFile> = text::parse_ron(written)?;
        Ok(Lineage::find(name, self.folder(), &local, read)?)
    }

    /// The warnings about this scenario and about its profiles.
    pub fn warnings<'b>(
        &self,
        scene: &Scene,
        profiles: impl IntoIterator<Item = &'b Lineage>,
    ) -> Vec<String> {
        let of_profiles = profiles.into_iter().flat_map(Lineage::warnings).map(Into::into);
        let all = scene.warnings().into_iter().map(anyhow::Error::msg).chain(of_profiles);
        let word = |(index, warning)| match index {
            ..MAX_LOCATED => self.locate(warning).to_string(),
            _ => format!("{}: {warning}", self.path.display()),
        };
        all.enumerate().map(word).collect()
    }

    /// Gives a fault of this file its line. Checks on a scene know names and not lines, so this
    /// goes by the thing and the field that the message names.
    fn locate(&self, error: anyhow::Error) -> anyhow::Error {
        let outline = Outline::new(&self.text);
        let place = |fault: Error| {
            let mut message = fault.to_string();
            if let Error::Read { place, problem, .. } = &fault
                && let Some(file) = &place.file
            {
                if place.line.is_some() || **file != *self.path {
                    return fault;
                }
                message.clone_from(problem);
            }
            let place = paths(&outline, &message).iter().find_map(|path| outline.place(path));
            place.unwrap_or_default().error(message).in_file(self.path)
        };
        Error::all(faults::split(&error).into_iter().map(place)).map_or(error, Into::into)
    }
}

/// The values that a message may be about, the likeliest first.
fn paths(outline: &Outline, message: &str) -> Vec<String> {
    let entries = |list: &'static str| {
        let all = (0..).map(move |index| format!("{list}[{index}]"));
        all.take_while(|entry| outline.get(entry).is_some())
    };
    let mut thing = None;
    for part in message.split(": ") {
        let Some((kind, rest)) = part.split_once(' ') else { continue };
        let name = rest.split_inclusive('"').take(2).collect::<String>();
        let named =
            |list| entries(list).find(|entry| outline.get(&format!("{entry}.name")) == Some(&name));
        let found = match kind {
            "profile" => Some(format!("profiles[{name}]")),
            "agent" => named("agents"),
            "grenade" => named("grenades"),
            "vehicle" => named("vehicles"),
            "shot" => named("shots"),
            "gun" => named("guns"),
            "player" => named("players"),
            "box" => rest.parse::<usize>().ok().map(|n| format!("level[0][{}]", n.max(1) - 1)),
            "link" => rest.parse::<usize>().ok().map(|n| format!("links[{}]", n.max(1) - 1)),
            "event" => rest.parse::<usize>().ok().map(|n| format!("events[{}]", n.max(1) - 1)),
            "`expect`" => entries("expect")
                .find(|entry| outline.get(entry).is_some_and(|written| written.starts_with(&name))),
            _ => None,
        };
        thing = found.or(thing);
    }
    let field = message.split('`').nth(1).filter(|_| !message.contains("there is no profile"));
    let Some(thing) = thing else { return field.into_iter().map(str::to_owned).collect() };
    let fields = field.map_or(vec!["extends", "profile"], |field| vec![field]);
    let within = |field| {
        ["", "does.", "take_cover.", "throw_at.", "eyes."]
            .map(|part| format!("{thing}.{part}{field}"))
    };
    let mut paths: Vec<_> = fields.iter().flat_map(within).collect();
    paths.push(thing);
    paths
}
