//! What a team knows of a player that it hunts, where to look for one who is lost, and where to wait
//! for one who is coming.

mod ambush;
mod lead;
mod team;
mod whereabouts;

pub(crate) use ambush::Ambush;
pub(crate) use lead::{Lead, LeadFinder};
pub use team::Role;
pub(crate) use team::{Hunt, Member, Sighting};
pub(crate) use whereabouts::{Eye, Whereabouts};
