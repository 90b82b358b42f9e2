//! Matches a save with the level, the profiles and the behaviors that a game has loaded.

use std::collections::{BTreeMap, BTreeSet};

use super::schema;
use crate::behavior::CustomBehaviors;
use crate::nav::Terrain;
use crate::util::ids::Slots;
use crate::world::profiles::LoadedProfile;
use crate::{Error, ProfileId, Result};

/// A level that has less than this share of a save's landmarks is another level, not a patch.
const LEAST_KEPT: f32 = 0.6;

/// How a save fitted the world that it was restored into.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct RestoreReport {
    /// Whether the world goes on bit for bit. If not, every agent plans again in the next update.
    pub exact: bool,
    /// What differs from when it was saved, a sentence each.
    pub differences: Vec<String>,
}

/// Notes how a level that is not the save's differs, and refuses an unrelated one unless
/// `any_level`. `loaded` is the terrain before it got the save's edits.
pub(super) fn level(
    saved: &schema::Durable,
    loaded: &Terrain,
    terrain: &Terrain,
    any_level: bool,
    differences: &mut Vec<String>,
) -> Result<()> {
    let grid = terrain.grid();
    if let Some(schema::Level { cell_size, landmarks, .. }) = &saved.level {
        let kept = landmarks.iter().filter(|&&it| grid.has_landmark(it, *cell_size)).count();
        let share = if landmarks.is_empty() { 1.0 } else { kept as f32 / landmarks.len() as f32 };
        let likeness =
            format!("{:.0} % of its walls and ledges are where they were", 100.0 * share);
        if share < LEAST_KEPT && !any_level {
            return Err(Error::invalid("save", format!("is of another level: only {likeness}")));
        }
        differences.push(format!("the level has changed: {likeness}"));
    }
    for key in loaded.link_keys().filter(|key| !saved.edits.links.0.contains_key(key)) {
        differences.push(format!("the link {key} is not in the save, and was removed"));
    }
    for (index, (generation, agent)) in saved.agents.0.iter().enumerate() {
        let Some(schema::Agent { body, crossing: None, .. }) = agent else { continue };
        if grid.floor_at(body.position).is_none() {
            differences
                .push(format!("agent {index}v{generation} has no floor at {}", body.position));
        }
    }
    Ok(())
}

/// Finds this world's profile for each of the save's that an agent has.
pub(super) fn profiles(
    saved: &schema::Durable,
    loaded: &Slots<ProfileId, LoadedProfile>,
    differences: &mut Vec<String>,
) -> Result<BTreeMap<usize, ProfileId>> {
    let used: BTreeSet<usize> =
        saved.agents.0.iter().flat_map(|it| &it.1).map(|it| it.profile).collect();
    let matches = match_profiles(&saved.profiles, loaded);
    let mut found = BTreeMap::new();
    for index in used {
        let name = saved.profiles.get(index).and_then(|it| it.name.as_ref());
        let label = name.map_or(format!("number {}", index + 1), |name| format!("{name:?}"));
        // Version 1 knew profiles by their order alone.
        let Some((id, profile)) = matches.get(index).map_or(loaded.iter().nth(index), |it| *it)
        else {
            let problem =
                format!("needs the profile {label}, which this world lacks; add profiles first");
            return Err(Error::invalid("save", problem));
        };
        if saved.profiles.get(index).is_some_and(|it| it.checksum != profile.checksum) {
            differences.push(format!("the profile {label} has other settings"));
        }
        found.insert(index, id);
    }
    Ok(found)
}

/// How a saved profile compares with a loaded one.
struct Likeness {
    has_name: bool,
    same_name: bool,
    same_settings: bool,
    /// Whether no other saved profile has been matched with the loaded one.
    is_free: bool,
}

/// For each saved profile, the loaded one that it most surely is.
fn match_profiles<'a>(
    saved: &[schema::Profile],
    loaded: &'a Slots<ProfileId, LoadedProfile>,
) -> Vec<Option<(ProfileId, &'a LoadedProfile)>> {
    // Surest first. Ties go by the order in which they were added.
    let rules: [fn(Likeness) -> bool; 5] = [
        |it| it.same_name && it.same_settings && it.is_free,
        |it| it.same_name && it.same_settings,
        |it| it.same_name && it.has_name && it.is_free,
        |it| it.same_settings,
        |it| it.same_name && it.is_free,
    ];
    let mut matches = vec![None; saved.len()];
    let mut taken = BTreeSet::new();
    for rule in rules {
        for (old, found) in saved.iter().zip(&mut matches).filter(|it| it.1.is_none()) {
            *found = loaded.iter().find(|(id, new)| {
                rule(Likeness {
                    has_name: old.name.is_some(),
                    same_name: old.name == new.name,
                    same_settings: old.checksum == new.checksum,
                    is_free: !taken.contains(id),
                })
            });
            taken.extend(found.map(|(id, _)| id));
        }
    }
    matches
}

/// Gives each custom behavior its data, or none of them.
pub(super) fn behaviors(saved: &[(String, Vec<u8>)], customs: &mut CustomBehaviors) -> Result<()> {
    for (index, (name, _)) in saved.iter().enumerate() {
        if customs.get(index).is_none_or(|own| own.0 != *name) {
            let problem = format!("needs {name:?} as behavior number {}; add it first", index + 1);
            return Err(Error::invalid("save", problem));
        }
    }
    let before: Vec<_> = customs.iter().map(|it| it.1.save()).collect();
    for (index, (name, data)) in saved.iter().enumerate() {
        if let Err(problem) = customs[index].1.restore(data) {
            for (own, data) in customs.iter_mut().zip(&before).take(index) {
                // It wrote these bytes a moment ago.
                own.1.restore(data).ok();
            }
            return Err(Error::invalid(
                "save",
                format!("has data that {name:?} refuses: {problem}"),
            ));
        }
    }
    Ok(())
}
