//! The profiles of a world, as updates and saves need them.

use crate::agent::{AgentContext, AgentSettings, Claims, Crowd, Outbox, Situation};
use crate::behavior::{CustomBehaviors, Scratch, ThinkContext};
use crate::util::ids::Slots;
use crate::util::work::Meter;
use crate::{AgentId, Profile, ProfileId};

pub(super) struct LoadedProfile {
    pub profile: Profile,
    pub agent: AgentSettings,
    /// That of the profile that was added. Replacing it keeps the name, so that saves still match.
    pub name: Option<String>,
    /// Tells a save whether the settings are the same.
    pub checksum: u32,
}

impl LoadedProfile {
    pub fn new(profile: Profile) -> Self {
        Self {
            agent: profile.settings.for_agent(),
            name: profile.name().map(str::to_owned),
            checksum: crc32fast::hash(format!("{:?}", profile.settings).as_bytes()),
            profile,
        }
    }
}

/// What the agents' steps read, and none of them changes.
pub(super) struct StepInputs<'a> {
    pub world: Situation<'a>,
    pub profiles: &'a Slots<ProfileId, LoadedProfile>,
    pub customs: &'a CustomBehaviors,
}

impl StepInputs<'_> {
    #[inline(always)]
    pub fn context<'a>(
        &'a self,
        id: AgentId,
        profile: &'a LoadedProfile,
        (claims, crowd): (&'a Claims, &'a Crowd),
        meter: &'a Meter,
        scratch: &'a mut Scratch,
        out: &'a mut Outbox,
    ) -> ThinkContext<'a> {
        let agent = AgentContext { id, settings: &profile.agent, world: &self.world };
        ThinkContext { agent, claims, crowd, customs: self.customs, meter, scratch, out }
    }
}
