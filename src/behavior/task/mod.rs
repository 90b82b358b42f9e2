//! Tasks: the behaviors that say where an agent would go if there were no danger. The one that
//! scores highest is chosen, and gets a base path: a route that takes no notice of threats.

mod offers;
mod state;

use glam::Vec3;

pub(crate) use offers::Offers;
pub use offers::Proposal;
pub(crate) use state::TaskState;

use super::context::ThinkContext;
use crate::agent::schema::Setting;
use crate::agent::{Activity, AgentState, Choice};
use crate::hunt::Sighting;

/// One agent's state for one task. Only `choice` and `propose` are required.
pub(crate) trait Task {
    /// Its section of a profile.
    type Settings: Setting;

    /// How it competes, or `None` if the profile switches it off.
    fn choice(settings: &Self::Settings) -> Option<&Choice>;

    /// In the decide step, offers a destination if it has one. It must be cheap, since no budget
    /// limits it. It is asked after each change to the agent, and as [`Offers`] is told.
    fn propose(
        &mut self,
        settings: &Self::Settings,
        agent: &mut AgentState,
        context: &ThinkContext,
        offers: &mut Offers,
    );

    /// In the plan step, does the costly work that it asked for with [`Offers::request_plan`], and
    /// adds it to the context's meter. It is also called when another task asked.
    fn plan(
        &mut self,
        _settings: &Self::Settings,
        _agent: &mut AgentState,
        _context: &mut ThinkContext,
        _task: &mut TaskState,
    ) {
    }

    /// In the steer step of every update, sees whether it has got there. While the agent is
    /// `evading`, it is not on its base path.
    #[inline]
    fn check_progress(
        &mut self,
        _settings: &Self::Settings,
        _agent: &mut AgentState,
        _context: &mut ThinkContext,
        _task: &mut TaskState,
        _evading: bool,
    ) {
    }

    /// In the steer step, says how the agent holds itself if the activity is this task's.
    #[inline]
    fn pose(&self, _agent: &AgentState, _activity: &mut Activity) {}

    /// Forgets what belonged to the last order. One about a player has `told` where they are.
    fn order_changed(&mut self, _told: Option<Sighting>) {}

    /// Moves every place that it remembers, when the origin shifts.
    fn shift(&mut self, _by: Vec3) {}
}
