//! What every agent has, whatever its behaviors: a body, settings, perception, the selection among
//! behaviors, and path following.

mod advice;
mod body;
mod choice;
mod claims;
mod context;
mod crowd;
mod explain;
mod maneuver;
mod memory;
mod order;
mod path;
mod perceive;
mod player;
mod progress;
mod request;
pub mod schema;
mod selection;
mod settings;
mod state;
mod steer;
mod wake;

pub use advice::{Action, Advice, Behavior, Event, EventKind, PathAnswer};
pub(crate) use body::{BodyState, Observation};
pub(crate) use choice::{Choice, Condition, Input};
pub(crate) use claims::{Claim, Claims};
pub(crate) use context::{AgentContext, Outbox, Shout, Situation};
pub(crate) use crowd::{Crowd, Manner, Neighbor, Purpose, Ticket, Who};
pub use explain::{Delay, Explanation, Reason};
pub(crate) use maneuver::{follow, watch};
pub(crate) use memory::{KnownThreat, Lead, USUAL_IN_VIEW};
pub(crate) use order::{Attack, GamePath, Order, Overrides};
pub(crate) use path::PathFollower;
pub(crate) use perceive::{behavior_against, perceive, reacting_to, senses_player};
pub(crate) use player::{Player, Target};
pub(crate) use request::{Lack, Peril, PlanRequest};
pub(crate) use schema::section;
pub(crate) use selection::Inputs;
pub use selection::{Considered, Standing};
pub use settings::Body;
pub(crate) use settings::{
    AgentSettings, Character, Perception, Planning, Senses, Threats, Wariness,
};
pub(crate) use state::{AgentState, Change, Draw, Quirk};
pub(crate) use steer::{Activity, PathUse, Posture, advise};
pub(crate) use wake::{ALERT_PERIOD, has_come};
