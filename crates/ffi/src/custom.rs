//! Behaviors of the game's own. The game says where an agent should go whenever it likes, so that no
//! call goes back into a script.

use std::collections::BTreeMap;
use std::ffi::c_char;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use sidestep::behavior::{Context, CustomBehavior, Proposal};
use sidestep::glam::Vec3;
use sidestep::{AgentId, Motion};

use crate::ids::{CustomId, Id, SidestepId, not_a};
use crate::memory::{self, give};
use crate::session::{Session, SidestepWorld, with};
use crate::status::{Fault, Result, SidestepStatus};
use crate::values::SidestepVec3;

/// The first byte of a behavior's data in a save.
const VERSION: u8 = 1;

/// A behavior's name, and each agent's proposal. The world holds a clone.
#[derive(Clone)]
pub(crate) struct Custom {
    name: String,
    proposals: Arc<Mutex<BTreeMap<AgentId, Proposal>>>,
}

impl Custom {
    pub fn proposals(&self) -> MutexGuard<'_, BTreeMap<AgentId, Proposal>> {
        self.proposals.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl CustomBehavior for Custom {
    fn propose(&self, context: &Context) -> Option<Proposal> {
        self.proposals().get(&context.agent).copied()
    }

    fn save(&self) -> Vec<u8> {
        postcard::to_extend(&*self.proposals(), vec![VERSION]).unwrap_or_default()
    }

    fn restore(&mut self, data: &[u8]) -> std::result::Result<(), String> {
        *self.proposals() = match data {
            [] => BTreeMap::new(),
            [VERSION, rest @ ..] => {
                postcard::from_bytes(rest).map_err(|error| error.to_string())?
            }
            [version, ..] => return Err(format!("its proposals are of version {version}")),
        };
        Ok(())
    }
}

impl Session {
    fn custom(&self, id: SidestepId) -> Result<&Custom> {
        self.customs.get(CustomId::unpack(id)?.0).ok_or_else(|| not_a("a custom behavior", id))
    }

    /// Moves the proposals with the world's origin.
    pub(crate) fn shift_proposals(&self, by: Vec3) {
        for custom in &self.customs {
            custom.proposals().values_mut().for_each(|proposal| proposal.destination -= by);
        }
    }
}

/// Adds a behavior of the game's own, for the profiles that list `name` under `custom`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sidestep_add_behavior(
    world: *mut SidestepWorld,
    name: *const c_char,
    custom: *mut SidestepId,
) -> SidestepStatus {
    with(world, |Session { world, customs, .. }| {
        // SAFETY: the rule for pointers.
        let name = unsafe { memory::text("name", name)? };
        let add = || {
            let added = Custom { name: name.to_owned(), proposals: Arc::default() };
            world.add_behavior(name, added.clone())?;
            customs.push(added);
            Ok(CustomId(customs.len() - 1).pack())
        };
        // SAFETY: the rule for pointers.
        unsafe { give("custom", custom, add) }
    })
}

/// Says where such a behavior would have an agent go and stay, at a `pace` from 0.05 to 1 of its top
/// speed. It competes as the profile says, from the agent's next choice until it is withdrawn.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sidestep_propose(
    world: *mut SidestepWorld,
    agent: SidestepId,
    custom: SidestepId,
    destination: *const SidestepVec3,
    pace: f32,
) -> SidestepStatus {
    with(world, |session| {
        // SAFETY: the rule for pointers.
        let destination = unsafe { memory::vector("destination", destination, session.game)? };
        Motion::at(destination).checked()?;
        if !(0.05..=1.0).contains(&pace) {
            return Err(Fault::invalid("pace", format!("must be from 0.05 to 1, not {pace}")));
        }
        let mut proposal = Proposal::go_to(destination);
        proposal.pace = pace;
        session.custom(custom)?.proposals().insert(session.agent(agent)?, proposal);
        Ok(())
    })
}

/// Takes back what sidestep_propose said.
#[unsafe(no_mangle)]
pub extern "C" fn sidestep_withdraw(
    world: *mut SidestepWorld,
    agent: SidestepId,
    custom: SidestepId,
) -> SidestepStatus {
    with(world, |session| {
        session.custom(custom)?.proposals().remove(&session.agent(agent)?);
        Ok(())
    })
}

/// Reads one of such a behavior's `settings` in an agent's profile.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sidestep_custom_setting(
    world: *mut SidestepWorld,
    agent: SidestepId,
    custom: SidestepId,
    name: *const c_char,
    value: *mut f32,
) -> SidestepStatus {
    with(world, |session| {
        // SAFETY: the rule for pointers.
        let name = unsafe { memory::text("name", name)? };
        let behavior = &session.custom(custom)?.name;
        let found =
            session.world.profile_of(AgentId::unpack(agent)?)?.custom_setting(behavior, name);
        let problem =
            || format!("is {name:?}, which the agent's profile does not set for {behavior:?}");
        // SAFETY: the rule for pointers.
        unsafe { give("value", value, || found.ok_or_else(|| Fault::invalid("name", problem()))) }
    })
}
