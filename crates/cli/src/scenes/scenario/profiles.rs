//! Looks up the profiles that a scenario writes in place or names.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::sync::Arc;

use anyhow::Context;
use sidestep::Profile;
use sidestep::internal::{Lineage, ProfileFile};

use super::faults::Faults;
use super::{Agent, Read, limits};

/// Each takes milliseconds to merge.
const MAX_PROFILES: usize = 256;

/// Resolves every profile written in place, used or not, and every other one that an agent names.
pub(super) fn gather(
    local: &BTreeMap<String, ProfileFile>,
    agents: &[Agent],
    folder: &Path,
    read: Read,
    faults: &mut Faults,
) -> BTreeMap<String, Arc<Profile>> {
    let written = local.keys().map(|name| (name, "profile", name));
    let named = agents.iter().map(|agent| (&agent.profile, "agent", &agent.name));
    let mut found = BTreeMap::new();
    let mut tried = BTreeSet::new();
    let wanted: Vec<_> = written.chain(named).filter(|it| tried.insert(it.0)).collect();
    if faults.keep(limits::count("profiles", wanted.len(), MAX_PROFILES)).is_none() {
        return found;
    }
    for (name, kind, user) in wanted {
        let profile = Lineage::find(name, folder, local, read)
            .map(|found| found.profile)
            .with_context(|| format!("{kind} {user:?}"));
        found.extend(faults.keep(profile).map(|it| (name.clone(), Arc::new(it))));
    }
    found
}
