//! Profiles, threat kinds and position queries, from texts that the game has read itself.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::ffi::c_char;
use std::path::{Component, Path, PathBuf};

use sidestep::position::PositionQuery;
use sidestep::predict::ThreatKind;
use sidestep::{Profile, ProfileId, World};

use crate::ids::{Id, KindId, QueryId, SidestepId, not_a};
use crate::memory::{self, Output};
use crate::session::{Session, SidestepWorld, with};
use crate::status::{Result, SidestepStatus};

#[derive(Default)]
pub(crate) struct Files {
    profiles: BTreeMap<PathBuf, Loaded>,
    kinds: Vec<(PathBuf, ThreatKind)>,
    queries: Vec<(PathBuf, PositionQuery)>,
}

struct Loaded {
    id: ProfileId,
    /// `None` for a shipped profile.
    text: Option<String>,
    /// Every file that it was merged from.
    sources: Vec<PathBuf>,
}

/// One spelling for each file, as `extends` will ask for it.
fn key(name: &str) -> PathBuf {
    let mut key = PathBuf::new();
    for part in Path::new(&name.replace('\\', "/")).components() {
        match part {
            Component::CurDir => {}
            Component::ParentDir if key.file_name().is_some() => drop(key.pop()),
            Component::Prefix(_)
            | Component::RootDir
            | Component::ParentDir
            | Component::Normal(_) => key.push(part),
        }
    }
    key
}

/// Reads a text, or finds a shipped file, and returns its place in a list. A name keeps its place.
fn keep<T>(
    list: &mut Vec<(PathBuf, T)>,
    (name, text): (&str, Option<&str>),
    [parse, shipped]: [fn(&str) -> sidestep::Result<T>; 2],
) -> Result<usize> {
    let path = key(name);
    let read = match text {
        Some(text) => parse(text).map_err(|error| error.in_file(&path))?,
        None => shipped(name)?,
    };
    let index = list.iter().position(|(known, _)| *known == path);
    match index {
        Some(index) => list[index].1 = read,
        None => list.push((path, read)),
    }
    Ok(index.unwrap_or(list.len() - 1))
}

impl Files {
    pub fn kind(&self, id: SidestepId) -> Result<&ThreatKind> {
        let found = self.kinds.get(KindId::unpack(id)?.0);
        found.map(|(_, kind)| kind).ok_or_else(|| not_a("a threat kind", id))
    }

    pub fn query(&self, id: SidestepId) -> Result<&PositionQuery> {
        let found = self.queries.get(QueryId::unpack(id)?.0);
        found.map(|(_, query)| query).ok_or_else(|| not_a("a position query", id))
    }

    fn load_profile(
        &mut self,
        world: &mut World,
        name: &str,
        text: Option<&str>,
    ) -> Result<ProfileId> {
        let path = key(name);
        let merge = |start: &Path| -> Result<_> {
            let sources = RefCell::new(Vec::new());
            let profile = Profile::load_with(start, |asked| {
                sources.borrow_mut().push(asked.to_owned());
                if asked == path {
                    text.map(str::to_owned)
                } else {
                    self.profiles.get(asked)?.text.clone()
                }
            })?;
            Ok((profile, sources.into_inner()))
        };
        let (profile, sources) =
            if text.is_some() { merge(&path)? } else { (Profile::shipped(name)?, Vec::new()) };
        // All are merged before any is replaced, so that a fault leaves the last good ones in force.
        let heirs =
            self.profiles.iter().filter(|(heir, it)| **heir != path && it.sources.contains(&path));
        let heirs: Vec<_> =
            heirs.map(|(heir, _)| Ok((heir.clone(), merge(heir)?))).collect::<Result<_>>()?;
        for (heir, (profile, sources)) in heirs {
            if let Some(loaded) = self.profiles.get_mut(&heir) {
                world.replace_profile(loaded.id, profile)?;
                loaded.sources = sources;
            }
        }
        let id = match self.profiles.get(&path) {
            Some(loaded) => world.replace_profile(loaded.id, profile).map(|()| loaded.id)?,
            None => world.add_profile(profile),
        };
        self.profiles.insert(path, Loaded { id, text: text.map(str::to_owned), sources });
        Ok(id)
    }
}

unsafe fn load(
    world: *mut SidestepWorld,
    (name, text): (*const c_char, *const c_char),
    id: *mut SidestepId,
    load: impl FnOnce(&mut Session, &str, Option<&str>) -> Result<SidestepId>,
) -> SidestepStatus {
    with(world, |session| {
        // SAFETY: the rule for pointers.
        let (name, text, mut out) = unsafe {
            let text = memory::optional_text("text", text)?;
            (memory::text("name", name)?, text, Output::plain("id", id, 1)?)
        };
        out.set(0, load(session, name, text)?);
        Ok(())
    })
}

/// Loads a profile from the RON `text` of the file `name`, or a shipped one if `text` is NULL.
/// Its `extends` may name a shipped profile or a file that was loaded before; the disk is not read.
///
/// Loading a name again keeps its id, and changes every agent that has it or a profile that extends
/// it. After a fault the last good ones stay in force.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sidestep_load_profile(
    world: *mut SidestepWorld,
    name: *const c_char,
    text: *const c_char,
    id: *mut SidestepId,
) -> SidestepStatus {
    // SAFETY: the rule for pointers.
    unsafe {
        load(world, (name, text), id, |session, name, text| {
            session.files.load_profile(&mut session.world, name, text).map(Id::pack)
        })
    }
}

/// Loads a kind of projectile or vehicle from the RON `text` of the file `name`, or a shipped one
/// if `text` is NULL. Loading a name again keeps its id, and changes the threats added from then on.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sidestep_load_threat_kind(
    world: *mut SidestepWorld,
    name: *const c_char,
    text: *const c_char,
    id: *mut SidestepId,
) -> SidestepStatus {
    // SAFETY: the rule for pointers.
    unsafe {
        load(world, (name, text), id, |session, name, text| {
            let read = [ThreatKind::parse, ThreatKind::shipped];
            Ok(KindId(keep(&mut session.files.kinds, (name, text), read)?).pack())
        })
    }
}

/// Loads a position query from the RON `text` of the file `name`, or "cover", "flank" or "retreat" if
/// `text` is NULL. Loading a name again keeps its id, and changes the orders given from then on.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sidestep_load_position_query(
    world: *mut SidestepWorld,
    name: *const c_char,
    text: *const c_char,
    id: *mut SidestepId,
) -> SidestepStatus {
    // SAFETY: the rule for pointers.
    unsafe {
        load(world, (name, text), id, |session, name, text| {
            let read = [PositionQuery::parse, PositionQuery::shipped];
            Ok(QueryId(keep(&mut session.files.queries, (name, text), read)?).pack())
        })
    }
}
