//! Looks up the profiles that a scenario writes in place or names.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result};
use sidestep::Profile;
use sidestep::behavior::ProfileFile;

use super::Agent;

/// Resolves every profile written in place, used or not, and every other one that an agent names.
pub(super) fn gather(
    local: &BTreeMap<String, ProfileFile>,
    agents: &[Agent],
    folder: &Path,
) -> Result<BTreeMap<String, Arc<Profile>>> {
    let written = local.keys().map(|name| (name, "profile", name));
    let named = agents.iter().map(|agent| (&agent.profile, "agent", &agent.name));
    let mut found = BTreeMap::new();
    for (name, kind, user) in written.chain(named) {
        if !found.contains_key(name) {
            let profile = Profile::find(name, folder, local);
            found.insert(
                name.clone(),
                Arc::new(profile.with_context(|| format!("{kind} {user:?}"))?),
            );
        }
    }
    Ok(found)
}
